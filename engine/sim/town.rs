//! The town: its parts, and the narrow contexts in which it lends them to each other.

use std::sync::{Arc, OnceLock};

use super::deliberation::{Deliberated, Scratch, View, glance};
use super::mind::{Entry, EntryId, Mind, Percept};
use super::parts::*;
use super::policy::Policy;
use super::present::Present;
use super::scenario::{RuleIndex, Scenario};
use super::sensing::{Recorder, Senses};
use super::tracing::{Observers, Tracer};
use super::world::World;
use crate::base::{HOUR, Millis, Problem, Time};
use crate::logic::Fault;
use crate::model::*;
use crate::save::Baseline;

const MORNING: Millis = 6 * HOUR;

/// How much work a run has taken. The same run always gives the same counts.
#[derive(Clone, Copy, Debug, Default, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Counts {
    /// Times that a resident woke to think.
    pub wake_ups: u64,
    /// Searches for a plan, successful or not.
    pub plans: u64,
    /// Nodes in all those searches.
    pub plan_nodes: u64,
    /// Actions started, walks included.
    pub actions: u64,
    /// Calls of a script's hooks.
    pub script_calls: u64,
    /// Things, facts and entries gone through, since the run was started or resumed. `==` leaves
    /// this out, so a resumed run has the same counts as an unbroken one.
    pub looks: u64,
}

impl PartialEq for Counts {
    fn eq(&self, other: &Self) -> bool {
        let kept =
            |&Self { wake_ups, plans, plan_nodes, actions, script_calls, looks: _ }: &Self| {
                [wake_ups, plans, plan_nodes, actions, script_calls]
            };
        kept(self) == kept(other)
    }
}

pub struct Town {
    pub scenario: Arc<Scenario>,
    pub model: Arc<Model>,
    pub world: World,
    pub now: Time,
    /// How many steps it has taken, which places an input exactly in a replay.
    pub steps: u64,
    pub chronicle: Chronicle,
    pub observers: Observers,

    pub(super) minds: Minds,
    pub(super) schedule: Schedule,
    pub(super) claims: Claims,
    pub(super) requests: Requests,
    pub(super) reservations: Reservations,
    pub(super) occasions: Occasions,
    pub(super) missiles: Missiles,
    pub(super) lines: Lines,
    pub(super) crowds_judged: CrowdsJudged,
    pub(super) spots: Spots,
    pub(super) talks: Talks,
    pub(super) plots: Plots,
    /// The last minute at which goals with `about every` were thought of.
    pub(super) mused_at: Time,
    pub(super) player: Option<Player>,
    pub(super) problems: RunProblems,
    pub(super) policy: Box<dyn Policy>,
    pub(super) counts: Counts,

    // The rest can be made afresh at any time, and is not saved.
    pub(super) rules: RuleIndex,
    pub(super) meetings: Meetings,
    /// Worked out when the first snapshot is taken.
    pub(super) baseline: OnceLock<Arc<Baseline>>,
    scratch: Scratch,
}

// These are macros because a method would borrow the whole town, and each is lent beside a part
// that is being changed.
macro_rules! present {
    ($town:ident) => {
        Present {
            scenario: &$town.scenario,
            model: &$town.model,
            rules: &$town.rules,
            world: &$town.world,
            now: $town.now,
            faults: $town.problems.faults(),
        }
    };
}

macro_rules! view {
    ($town:ident) => {{
        let Present { scenario, model, rules, world, now, faults } = present!($town);
        let Town { minds, requests, claims, reservations, .. } = $town;
        let policy = &*$town.policy;
        View {
            scenario,
            model,
            rules,
            world,
            now,
            faults,
            minds,
            requests,
            claims,
            reservations,
            policy,
        }
    }};
}

impl Town {
    /// A town in which nobody has a mind yet, and nothing is due.
    pub(super) fn deserted(
        mut world: World,
        scenario: Arc<Scenario>,
        policy: Box<dyn Policy>,
    ) -> Self {
        world.start_announcing();
        let model = world.model.clone();
        Self {
            now: scenario.start,
            steps: 0,
            chronicle: Chronicle::default(),
            observers: Observers::default(),
            minds: Minds::default(),
            schedule: Schedule::new(world.lots.clone()),
            claims: Claims::default(),
            requests: Requests::default(),
            reservations: Reservations::default(),
            occasions: Occasions::default(),
            missiles: Missiles::default(),
            lines: Lines::default(),
            crowds_judged: CrowdsJudged::default(),
            meetings: Meetings::default(),
            spots: Spots::default(),
            talks: Talks::default(),
            plots: Plots::default(),
            mused_at: Time(-1),
            player: None,
            problems: RunProblems::new(scenario.world.count(model.core.thing)),
            counts: Counts::default(),
            rules: RuleIndex::new(&model),
            baseline: OnceLock::new(),
            scratch: Scratch::new(&*policy),
            scenario,
            model,
            world,
            policy,
        }
    }

    pub fn counts(&self) -> Counts {
        Counts { script_calls: self.policy.calls(), looks: self.problems.looks(), ..self.counts }
    }

    pub fn slow_script_calls(&self) -> u64 {
        self.policy.slow_calls()
    }

    /// The town cannot go on. A problem says why.
    pub fn is_halted(&self) -> bool {
        self.problems.is_halted()
    }

    pub fn take_problems(&mut self) -> Vec<Problem> {
        let mut problems = self.problems.take();
        problems.extend(self.policy.take_problems());
        problems
    }

    pub fn is_played(&self, agent: EntityId) -> bool {
        self.player.as_ref().is_some_and(|player| player.agent() == agent)
    }

    /// Whether the engine is moving an agent on foot, or has asked its host to.
    pub fn is_walking(&self, agent: EntityId) -> bool {
        let has_walk = |mind: &Mind| mind.agenda.activities().any(|activity| activity.moves);
        self.world.trip(agent).is_some()
            || self.world.stride(agent).is_some()
            || (self.world.is_hosted(agent) && self.minds.get(agent).is_some_and(has_walk))
    }

    #[inline]
    pub(super) fn present(&self) -> Present<'_> {
        present!(self)
    }

    #[inline]
    pub(super) fn view(&self) -> View<'_> {
        view!(self)
    }

    #[inline]
    pub(super) fn recorder(&mut self) -> Recorder<'_> {
        Recorder {
            present: present!(self),
            chronicle: &mut self.chronicle,
            player: self.player.as_mut(),
        }
    }

    #[inline]
    pub(super) fn senses(&mut self) -> Senses<'_> {
        let (present, player) = (present!(self), self.player.as_mut());
        Senses {
            present,
            policy: &*self.policy,
            minds: &mut self.minds,
            schedule: &mut self.schedule,
            meetings: &mut self.meetings,
            omissions: self.observers.trace_mut().map(|trace| &mut trace.omissions),
            recorder: Recorder { present, chronicle: &mut self.chronicle, player },
        }
    }

    /// Has notes taken, if the run is being traced.
    #[inline]
    pub(super) fn trace(&mut self, take_notes: impl FnOnce(&mut Tracer)) {
        if let Some(trace) = self.observers.trace_mut() {
            // Taking notes must not use up what the run itself may do.
            let faults = &self.problems.log_for_question();
            take_notes(&mut Tracer {
                view: View { faults, ..view!(self) },
                talks: &self.talks,
                trace,
            });
        }
    }

    /// Runs a deliberation, and commits its faults and script calls. `None` if the agent is gone,
    /// or one of its searches has run away.
    #[inline]
    pub(super) fn deliberate<T>(
        &mut self,
        agent: EntityId,
        think: impl for<'s> FnOnce(&View, &Mind, &'s mut Scratch) -> Option<Deliberated<'s, T>>,
    ) -> Option<T> {
        let view = view!(self);
        self.scratch.keep_calls(self.observers.is_traced(agent));
        // Nothing is reused yet, so the town itself has no use for the reads.
        let Deliberated { result, reads: _, fault, effort, mut scripts } =
            think(&view, view.minds.get(agent)?, &mut self.scratch)?;
        if let Some(fault) = fault {
            self.problems.faults().note(fault);
        }
        self.problems.faults().add_effort(effort);
        self.trace(|tracer| tracer.note_calls(std::mem::take(&mut scripts.traced)));
        self.policy.commit(scripts);
        effort.runaway.is_none().then_some(result)
    }

    /// The same for a deliberation about one entry. `None` if that is gone.
    #[inline]
    pub(super) fn deliberate_on<T>(
        &mut self,
        id: EntryId,
        think: impl for<'s> FnOnce(&View, &Mind, &Entry, &'s mut Scratch) -> Deliberated<'s, T>,
    ) -> Option<T> {
        self.deliberate(id.agent, |view, mind, scratch| {
            Some(think(view, mind, mind.agenda.entry(id)?, scratch))
        })
    }

    /// Adds to the chronicle. The first of `args`, if it is an agent, is whose happening it is.
    pub(super) fn record(
        &mut self,
        kind: RecordKind,
        args: &[Value],
        causes: impl IntoIterator<Item = u64>,
    ) -> u64 {
        let source = args.first().and_then(|first| first.entity());
        self.recorder().record(source, None, kind, args, causes)
    }

    /// Counts things, facts or entries that a loop has gone through. Code that has no town counts
    /// them in the `faults` of its `Present`, `View`, `Situation` or `Evaluator`.
    #[inline]
    pub(super) fn count_looks(&self, looks: usize) {
        self.problems.faults().count_looks(looks);
    }

    /// Reports a line that could not take effect.
    pub(super) fn report(&mut self, fault: Fault) {
        self.problems.report(fault, self.now);
    }

    /// Gives an agent a mind, and its first turn.
    pub(super) fn enlist(&mut self, agent: EntityId) {
        self.minds.add(Mind::new(agent, self.scenario.roster.key(&self.model, agent)));
        self.wake(agent);
        self.await_morning(agent);
    }

    /// Has a script's `each_morning` called for an agent at the next such time, unless it will be.
    pub(super) fn await_morning(&mut self, agent: EntityId) {
        if self.policy.keeps_mornings()
            && self.minds.get(agent).is_some_and(|mind| !mind.attention.awaits_morning())
        {
            let from = if self.steps == 0 { self.now + -1 } else { self.now };
            let delay = from.next(MORNING) - self.now;
            self.senses().perceive(agent, Percept::Morning, delay);
        }
    }

    /// Has an agent think at once.
    pub(super) fn wake(&mut self, agent: EntityId) {
        self.wake_at(agent, self.now);
    }

    pub(super) fn wake_at(&mut self, agent: EntityId, time: Time) {
        if let Some(mind) = self.minds.get_mut(agent) {
            self.schedule.wake(mind, time);
        }
    }

    /// Wakes whoever has been changed, or has been watching something that changed.
    pub(super) fn spread_news(&mut self) {
        let sightings = (!self.meetings.is_idle()).then(|| self.senses().find_sightings());
        if !self.world.news().is_empty() {
            self.senses().spread_news();
            self.world.clear_news();
        }
        sightings.into_iter().for_each(|sightings| self.spread_sightings(sightings));
    }

    /// Has each viewer meet those whom it has sighted, and think if one of them may matter to it.
    pub(super) fn spread_sightings(&mut self, mut sightings: Vec<Sighting>) {
        sightings.sort_unstable_by_key(|sighting| (sighting.viewer, sighting.other, sighting.kind));
        for sightings in sightings.chunk_by(|a, b| a.viewer == b.viewer) {
            let viewer = sightings[0].viewer;
            self.senses().meet(viewer, sightings);
            if self.meetings.interest(viewer).looks_for.is_some()
                && let Some((time, glimpses)) = self.deliberate(viewer, |view, mind, scratch| {
                    Some(glance(view, mind, sightings, scratch))
                })
            {
                self.senses().heed_glance(viewer, sightings, time, &glimpses);
            }
        }
    }
}
