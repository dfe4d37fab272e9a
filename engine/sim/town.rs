//! The discrete-event loop, and the services that agents' turns draw on.

use std::sync::{Arc, OnceLock};

use fast_paths::PathCalculator;
use rustc_hash::{FxHashMap, FxHashSet};

use super::acting::{Claims, Missile, Request};
use super::culture::Gathering;
use super::digest::Digest;
use super::mind::{Activity, Course, EntryId, Intention, Mind};
use super::per_thing::PerThing;
use super::playing::Player;
use super::schedule::{Due, Schedule};
use super::{Cue, Deliberation, Notice, Part, Policy, Record, RecordKind, Roster, Trace, World};
use crate::base::{Dice, Millis, Problem, Span, Time, stable_hash};
use crate::logic::{Bindings, Evaluator, Fault, take_fault};
use crate::model::*;
use crate::planner::{Budget, Catalog};
use crate::save::Baseline;

/// A scene, built for one seed. It never changes, and is what every agent expects of the town.
#[derive(Clone)]
pub struct Scenario {
    pub world: World,
    pub catalog: Arc<Catalog>,
    pub roster: Arc<Roster>,
    pub outdoors: EntityId,
    /// Each agent with a thing whose secrets it knows.
    pub known_to: FxHashSet<(EntityId, EntityId)>,
    /// Each attribute that one of the scene's facts sets, and a hash of that fact.
    pub stated: Vec<(EntityId, AttributeId, u64)>,
    /// In order of time.
    pub cues: Vec<Arc<Cue>>,
    pub part: Option<Arc<Part>>,
    pub start: Time,
    pub seed: u64,
}

/// How much work a run has taken. The same run always gives the same counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
}

pub struct Town {
    pub scenario: Arc<Scenario>,
    pub model: Arc<Model>,
    pub world: World,
    pub now: Time,
    /// What has happened and has not been taken yet.
    pub records: Vec<Record>,
    /// The agent whose next decision is to be kept, and that decision.
    pub observed: Option<(EntityId, Option<Deliberation>)>,
    /// For a decision that someone has asked to see, if the resident's own is not enough.
    pub spare_budget: Budget,
    /// The town cannot go on. A problem says why.
    pub halted: bool,
    /// How many steps it has taken, which places an input exactly in a replay.
    pub steps: u64,
    /// Kept only while a run is replayed to explain it.
    pub trace: Option<Box<Trace>>,
    pub player: Option<Player>,
    /// Worked out when the first snapshot is taken.
    pub(super) baseline: OnceLock<Arc<Baseline>>,
    pub(super) minds: PerThing<Box<Mind>>,
    /// Whose turn it is. That agent needs no waking.
    pub(super) in_turn: Option<EntityId>,
    pub(super) schedule: Schedule,
    pub(super) claims: Claims,
    pub(super) requests: FxHashMap<u64, Request>,
    pub(super) last_request: u64,
    /// The occasions that are on, by the happening that began each.
    pub(super) occasions: FxHashMap<u64, Gathering>,
    /// How long before the scene's start the occasion that is being opened began.
    pub(super) lateness: Millis,
    /// For goals that only so many may pursue at one venue: who has, though some may have stopped.
    pub(super) takers: FxHashMap<(GoalId, Value), Vec<EntryId>>,
    pub(super) missiles: Vec<Missile>,
    /// The mishaps that have set each other off in this instant, outermost first.
    pub(super) cascade: Vec<ActionId>,
    /// Agents from whom something of theirs has just been removed, out of their sight.
    pub(super) unaware: Vec<EntityId>,
    pub(super) policy: Box<dyn Policy>,
    pub(super) policy_scratch: super::PolicyScratch,
    pub(super) calculator: PathCalculator,
    pub(super) counts: Counts,
    pub(super) digest: Digest,
    pub(super) next_cue: usize,
    problems: Vec<Problem>,
    reported: FxHashSet<Span>,
    pub last_id: u64,
}

impl Town {
    pub fn new(scenario: Arc<Scenario>, policy: Box<dyn Policy>) -> Self {
        let mut town = Self::deserted(scenario.world.clone(), scenario, policy);
        let agents: Vec<EntityId> = town.world.entities(town.model.core.agent).collect();
        agents.into_iter().for_each(|agent| town.enlist(agent));
        take_fault();
        town.schedule_first_mishaps(|_| true);
        town.open_calendar(|_| true);
        town.spread_news();
        take_fault().into_iter().for_each(|own| town.report(own));
        town
    }

    /// A town in which nobody has a mind yet, and nothing is due.
    pub(super) fn deserted(
        mut world: World,
        scenario: Arc<Scenario>,
        policy: Box<dyn Policy>,
    ) -> Self {
        world.journal = Some(Vec::new());
        let model = world.model.clone();
        Self {
            calculator: world.ground.calculator(),
            digest: Digest::new(&model),
            now: scenario.start,
            scenario,
            model,
            world,
            records: Vec::new(),
            observed: None,
            spare_budget: Budget::THOROUGH,
            halted: false,
            minds: PerThing::default(),
            in_turn: None,
            schedule: Schedule::default(),
            claims: Claims::default(),
            requests: FxHashMap::default(),
            last_request: 0,
            occasions: FxHashMap::default(),
            lateness: 0,
            takers: FxHashMap::default(),
            missiles: Vec::new(),
            cascade: Vec::new(),
            unaware: Vec::new(),
            policy_scratch: policy.scratch(),
            policy,
            counts: Counts::default(),
            problems: Vec::new(),
            reported: FxHashSet::default(),
            next_cue: 0,
            last_id: 0,
            steps: 0,
            trace: None,
            player: None,
            baseline: OnceLock::new(),
        }
    }

    pub fn counts(&self) -> Counts {
        Counts { script_calls: self.policy.calls(), ..self.counts }
    }

    pub fn slow_script_calls(&self) -> u64 {
        self.policy.slow_calls()
    }

    pub fn take_problems(&mut self) -> Vec<Problem> {
        self.problems.extend(self.policy.take_problems());
        std::mem::take(&mut self.problems)
    }

    /// Takes whatever next falls due before `end`. If nothing does, moves the clock to `end` and
    /// gives false. Within one millisecond, cues come first, then contacts, the calendar, turns
    /// and the rest of the agenda.
    pub fn step(&mut self, end: Time) -> bool {
        let (cue, contact, due) =
            (self.next_cue_time(), self.next_contact(), self.schedule.next_due());
        let time = cue.min(contact).min(due).min(self.schedule.next_time());
        if self.halted || time >= end {
            self.now = if self.halted { self.now } else { self.now.max(end) };
            return false;
        }
        (self.now, self.steps) = (time, self.steps + 1);
        take_fault();
        if time == cue {
            self.take_cue();
        } else if time == contact {
            self.make_contact();
        } else if time < self.schedule.next_time()
            || (time == due && self.schedule.is_calendar_next())
        {
            match self.schedule.pop_due() {
                Some(Due::Mishap(mishap, thing)) => self.chance_mishap(mishap, thing),
                Some(Due::Deadline(request)) => _ = self.expire(request),
                Some(Due::Calendar(occasion, line)) => self.keep_calendar(occasion, line),
                Some(Due::Close(start)) => _ = self.close_occasion(start),
                Some(Due::Obligation(agent)) => _ = self.call_in_debts(agent),
                None => {}
            }
        } else if let Some((_, agent)) = self.next_to_wake()
            && self.mind(agent).is_some_and(|mind| mind.wakes == time)
        {
            self.counts.wake_ups += 1;
            self.in_turn = Some(agent);
            self.take_turn(agent);
            self.spread_news();
            self.in_turn = None;
            if let Some(mind) = self.mind_mut(agent) {
                mind.wakes = Time::NEVER;
                let wakes = mind.next_wake();
                self.nudge(agent, wakes);
            }
        }
        self.spread_news();
        self.track_missiles();
        self.attend_to_player();
        take_fault().into_iter().for_each(|own| self.report(own));
        true
    }

    pub(super) fn enlist(&mut self, agent: EntityId) {
        self.minds
            .put(agent, Box::new(Mind::new(agent, self.scenario.roster.key(&self.model, agent))));
        self.wake(agent);
    }

    pub(super) fn mind(&self, agent: EntityId) -> Option<&Mind> {
        self.minds.get(agent).map(|mind| &**mind).filter(|mind| mind.agent == agent)
    }

    pub(super) fn mind_mut(&mut self, agent: EntityId) -> Option<&mut Mind> {
        self.minds.get_mut(agent).map(|mind| &mut **mind).filter(|mind| mind.agent == agent)
    }

    pub(super) fn entry(&self, job: EntryId) -> Option<&Intention> {
        self.mind(job.agent)?.queue.iter().find(|own| own.job.serial == job.serial)
    }

    pub(super) fn entry_mut(&mut self, job: EntryId) -> Option<&mut Intention> {
        self.mind_mut(job.agent)?.queue.iter_mut().find(|own| own.job.serial == job.serial)
    }

    /// An entry's action, unless it has none or is only waiting to start it.
    pub(super) fn running(&self, job: EntryId) -> Option<&Activity> {
        self.entry(job)?.running()
    }

    pub(super) fn course(&self, job: EntryId) -> Option<&Course> {
        self.entry(job)?.course.as_deref()
    }

    pub(super) fn course_mut(&mut self, job: EntryId) -> Option<&mut Course> {
        self.entry_mut(job)?.course.as_deref_mut()
    }

    /// Has an agent think at once.
    pub(super) fn wake(&mut self, agent: EntityId) {
        self.wake_at(agent, self.now);
    }

    pub(super) fn wake_at(&mut self, agent: EntityId, time: Time) {
        if let Some(mind) = self.mind_mut(agent) {
            mind.thinks = mind.thinks.min(time);
        }
        self.nudge(agent, time);
    }

    /// Gives an agent a turn, in which it thinks only if it finds a reason to.
    pub(super) fn nudge(&mut self, agent: EntityId, time: Time) {
        if let Some(mind) = self.mind_mut(agent).filter(|mind| time < mind.wakes) {
            mind.wakes = time;
            self.schedule.wakes.add(time, agent);
        }
    }

    /// Wakes whoever has been changed, or has been watching something that changed.
    pub(super) fn spread_news(&mut self) {
        let Some(mut journal) = self.world.journal.take_if(|journal| !journal.is_empty()) else {
            return;
        };
        let (now, in_turn) = (self.now, self.in_turn);
        for topic in journal.drain(..) {
            let concerned = topic
                .subject()
                .filter(|&subject| self.model.is_agent(subject))
                .map(|agent| ((agent, !self.unaware.contains(&agent)), false));
            let watchers = self.schedule.take_watchers(topic).map(|own| (own, true));
            for ((agent, may_free_a_goal), watched) in watchers.chain(concerned) {
                if in_turn == Some(agent) {
                    // It knows what it has done itself, and is still watching for what others do.
                    if watched {
                        self.schedule.watch(topic, agent, may_free_a_goal);
                    }
                    continue;
                }
                let Some(mind) = self.mind_mut(agent) else { continue };
                mind.signs &= !(topic.bits()[0] | topic.bits()[1]);
                if may_free_a_goal {
                    mind.retry_stuck_goals(now);
                }
                mind.has_news = true;
                self.wake(agent);
            }
        }
        self.unaware.clear();
        self.world.journal = Some(journal);
    }

    /// Dice for one thing's one purpose at this instant.
    pub(super) fn dice(&self, thing: Option<EntityId>, purpose: &str) -> Dice {
        let key = |thing| {
            self.mind(thing)
                .map_or_else(|| self.scenario.roster.key(&self.model, thing), |mind| mind.key)
        };
        Dice::new(&[
            self.scenario.seed,
            thing.map_or(0, key),
            stable_hash(purpose),
            self.now.0 as u64,
        ])
    }

    /// Adds to the chronicle. The first of `args`, if it is an agent, is whose happening it is.
    pub(super) fn record(
        &mut self,
        kind: RecordKind,
        args: &[Value],
        causes: impl IntoIterator<Item = u64>,
    ) -> u64 {
        self.record_by(args.first().and_then(|first| first.entity()), None, kind, args, causes)
    }

    pub(super) fn record_by(
        &mut self,
        source: Option<EntityId>,
        to: Option<EntityId>,
        kind: RecordKind,
        args: &[Value],
        causes: impl IntoIterator<Item = u64>,
    ) -> u64 {
        self.last_id += 1;
        let draft = self.draft(self.world.evaluator(self.now), source, to, kind, args);
        self.records.push(Record {
            id: self.last_id,
            causes: causes.into_iter().collect(),
            ..draft
        });
        self.bring_to_player();
        self.last_id
    }

    /// A happening with no place in the chronicle yet.
    pub(super) fn draft(
        &self,
        evaluator: Evaluator,
        source: Option<EntityId>,
        to: Option<EntityId>,
        kind: RecordKind,
        args: &[Value],
    ) -> Record {
        let model = &self.model;
        let blanks = kind
            .says(model)
            .map(|says| evaluator.values(&says.blanks, &mut Bindings::from_slice(args)));
        Record {
            id: 0,
            time: self.now,
            kind,
            agent: source.filter(|&own| model.is_agent(own)),
            to,
            parts: Parts::NONE,
            args: Values::from_slice(args),
            place: source
                .and_then(|own| evaluator.outwards(own).find(|&outer| model.is_place(outer))),
            causes: Default::default(),
            blanks: blanks.unwrap_or_default(),
            notice: Notice::Missed,
        }
    }

    /// Reports a line that could not take effect, the first time that it could not.
    pub(super) fn report(&mut self, fault: Fault) {
        // If a sum lies behind it, that says more.
        let is_inside = |own: &Fault| {
            own.span.file == fault.span.file
                && (fault.span.start..fault.span.end).contains(&own.span.start)
        };
        let fault = take_fault().filter(is_inside).unwrap_or(fault);
        if self.reported.insert(fault.span) {
            self.problems.push(Problem::new(
                fault.span,
                format!("at {}, this could not take effect", self.now),
                fault.why,
            ));
        }
    }

    pub(super) fn halt(&mut self, problem: Problem) {
        self.problems.push(problem);
        self.halted = true;
    }
}
