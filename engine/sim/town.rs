//! The discrete-event loop, and the services that agents' turns draw on.

use std::sync::Arc;

use fast_paths::PathCalculator;
use rustc_hash::FxHashSet;

use super::claims::Claims;
use super::mind::{Glimpse, Mind, Outlook};
use super::per_thing::PerThing;
use super::schedule::Schedule;
use super::{Deliberation, Policy, Record, Roster, What, World};
use crate::base::{Dice, Problem, Span, Time, stable_hash};
use crate::logic::{Bindings, Facts, Fault, Update, commit};
use crate::model::*;
use crate::planner::{Catalog, Step};

/// A line of a scene's timeline.
#[derive(Clone, Debug)]
pub struct Cue {
    pub time: Time,
    pub change: SceneChange,
    pub text: String,
    pub says: Option<String>,
    pub span: Span,
}

/// A scene, built for one seed. It never changes, and is what every agent expects of the town.
pub struct Scenario {
    pub world: World,
    pub catalog: Arc<Catalog>,
    pub roster: Roster,
    pub outdoors: EntityId,
    /// Each agent with a thing whose secrets it knows.
    pub known_to: FxHashSet<(EntityId, EntityId)>,
    /// In order of time.
    pub cues: Vec<Cue>,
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
    /// The town cannot go on. A problem says why.
    pub halted: bool,
    /// A mind is taken out of here for the length of its turn.
    pub(super) minds: PerThing<Box<Mind>>,
    pub(super) schedule: Schedule,
    pub(super) claims: Claims,
    pub(super) policy: Box<dyn Policy>,
    pub(super) calculator: PathCalculator,
    pub(super) counts: Counts,
    /// By goal: its `when`, for any values of its other parameters.
    pub(super) triggers: Vec<Option<Expr>>,
    problems: Vec<Problem>,
    reported: FxHashSet<Span>,
    next_cue: usize,
    last_id: u64,
}

impl Town {
    pub fn new(scenario: Arc<Scenario>, policy: Box<dyn Policy>) -> Self {
        let mut world = scenario.world.clone();
        world.journal = Some(Vec::new());
        let model = world.model.clone();
        let mut town = Self {
            calculator: world.ground.calculator(),
            triggers: model.goals.iter().map(super::deciding::trigger).collect(),
            now: scenario.start,
            scenario,
            model,
            world,
            records: Vec::new(),
            observed: None,
            halted: false,
            minds: PerThing::default(),
            schedule: Schedule::default(),
            claims: Claims::default(),
            policy,
            counts: Counts::default(),
            problems: Vec::new(),
            reported: FxHashSet::default(),
            next_cue: 0,
            last_id: 0,
        };
        let agents: Vec<EntityId> = town.world.entities(town.model.core.agent).collect();
        agents.into_iter().for_each(|agent| town.enlist(agent));
        town
    }

    pub fn counts(&self) -> Counts {
        Counts { script_calls: self.policy.calls(), ..self.counts }
    }

    pub fn take_problems(&mut self) -> Vec<Problem> {
        self.problems.extend(self.policy.take_problems());
        std::mem::take(&mut self.problems)
    }

    /// Takes the next cue or turn that falls before `end`. If there is none, moves the clock to
    /// `end` and gives false.
    pub fn step(&mut self, end: Time) -> bool {
        let cue_time = self.scenario.cues.get(self.next_cue).map_or(Time::NEVER, |cue| cue.time);
        let time = cue_time.min(self.schedule.next_time());
        if self.halted || time >= end {
            self.now = if self.halted { self.now } else { self.now.max(end) };
            return false;
        }
        if time == cue_time {
            self.take_cue();
        } else if let Some((_, agent)) = self.schedule.pop()
            && self.minds.get(agent).is_some_and(|mind| (mind.agent, mind.wakes) == (agent, time))
            && let Some(mut mind) = self.minds.take(agent)
        {
            self.now = time;
            self.counts.wake_ups += 1;
            self.take_turn(&mut mind);
            let wakes = mind.next_wake();
            mind.wakes = Time::NEVER;
            if self.world.exists(agent) {
                self.minds.put(agent, mind);
                self.nudge(agent, wakes);
            } else {
                self.release(&mut mind);
                self.spread_news();
            }
        }
        true
    }

    /// Takes the cues that fall at this very instant, ahead of anyone's turn.
    pub fn take_due_cues(&mut self) {
        while self.scenario.cues.get(self.next_cue).is_some_and(|cue| cue.time <= self.now) {
            self.take_cue();
        }
    }

    fn take_cue(&mut self) {
        let (scenario, index) = (self.scenario.clone(), self.next_cue);
        let cue = &scenario.cues[index];
        (self.now, self.next_cue) = (cue.time, index + 1);
        let (evaluator, bindings) = (self.world.evaluator(self.now), &mut Bindings::new());
        match &cue.change {
            SceneChange::Effect(effect) => {
                match evaluator.resolve(std::slice::from_ref(effect), bindings) {
                    Ok(updates) => {
                        self.record(What::Cue(index), &[], []);
                        self.apply(&updates, Dice::new(&[scenario.seed, stable_hash(&cue.text)]));
                    }
                    Err(fault) => self.report(fault),
                }
            }
            SceneChange::Remark => _ = self.record(What::Cue(index), &[], []),
            SceneChange::Pursue(goal, args) => {
                let Some((agent, args)) =
                    self.arguments(*goal, args).and_then(|args| Some((args[0].entity()?, args)))
                else {
                    return self.report(Fault {
                        span: cue.span,
                        why: "one of its things is gone, or of the wrong kind",
                    });
                };
                let cause = self.record(What::Cue(index), &args, []);
                if let Some(mind) = self.minds.get_mut(agent) {
                    mind.ask(*goal, args, cause, self.now);
                }
                self.wake(agent);
            }
        }
    }

    /// The things that a scene names for a goal, if all are still there and of the right kinds.
    pub fn arguments(&self, goal: GoalId, args: &[Expr]) -> Option<Values> {
        let args = self.world.evaluator(self.now).values(args, &mut Bindings::new());
        let fits = |(arg, p): (&Value, &Parameter)| {
            arg.entity().is_some_and(|e| self.model.is_a(e.kind(), p.kind) && self.world.exists(e))
        };
        args.iter().zip(&self.model[goal].signature.parameters).all(fits).then_some(args)
    }

    fn enlist(&mut self, agent: EntityId) {
        self.minds
            .put(agent, Box::new(Mind::new(agent, self.scenario.roster.key(&self.model, agent))));
        self.wake(agent);
    }

    /// Has an agent think at once. It has no effect on one in the middle of its own turn.
    fn wake(&mut self, agent: EntityId) {
        if let Some(mind) = self.minds.get_mut(agent).filter(|mind| mind.agent == agent) {
            mind.thinks = self.now;
        }
        self.nudge(agent, self.now);
    }

    /// Gives an agent a turn, in which it thinks only if it finds a reason to.
    pub(super) fn nudge(&mut self, agent: EntityId, time: Time) {
        if let Some(mind) =
            self.minds.get_mut(agent).filter(|mind| mind.agent == agent && time < mind.wakes)
        {
            mind.wakes = time;
            self.schedule.add(time, agent);
        }
    }

    /// Commits updates, and gives what they created.
    pub(super) fn apply(&mut self, updates: &[Update], mut dice: Dice) -> Vec<EntityId> {
        let created = commit(&self.model, &mut self.world, updates, self.now, Some(&mut dice));
        for update in updates {
            match *update {
                Update::Set { entity, attribute, .. } if attribute == self.model.core.holder => {
                    drop(self.world.underway.take(entity))
                }
                Update::Remove(entity) => {
                    self.minds.take(entity).into_iter().for_each(|mut mind| self.release(&mut mind))
                }
                _ => {}
            }
        }
        for &entity in &created {
            if self.model.is_agent(entity) {
                self.enlist(entity);
            }
        }
        self.spread_news();
        created
    }

    /// Wakes whoever has been changed, or has been watching something that changed.
    pub(super) fn spread_news(&mut self) {
        let mut journal = self.world.journal.take().unwrap_or_default();
        for topic in journal.drain(..) {
            let concerned = topic
                .subject()
                .filter(|&subject| self.model.is_agent(subject))
                .map(|agent| (agent, true));
            for (agent, may_free_a_goal) in self.schedule.take_watchers(topic).chain(concerned) {
                if let Some(mind) = self.minds.get_mut(agent).filter(|_| may_free_a_goal) {
                    mind.retry_stuck_goals(self.now);
                }
                self.wake(agent);
            }
        }
        self.world.journal = Some(journal);
    }

    pub(super) fn outlook<'a>(&'a self, mind: &'a Mind) -> Outlook<'a> {
        Outlook::new(&self.scenario, &self.world, &mind.memory, mind.agent, self.now)
    }

    /// Stores what was news among the things that an agent has just looked at.
    pub(super) fn learn(&self, mind: &mut Mind, glimpses: &[Glimpse], from_the_truth: bool) {
        if glimpses.iter().all(|glimpse| matches!(glimpse, Glimpse::Venues(_))) {
            return;
        }
        let outlook = self.outlook(mind);
        let (learnt, dropped) =
            if from_the_truth { outlook.of_the_truth(None) } else { outlook }.lessons(glimpses);
        dropped.iter().for_each(|about| mind.memory.forget(about));
        learnt.into_iter().for_each(|belief| mind.memory.store(belief));
    }

    pub(super) fn watch(&mut self, agent: EntityId, glimpses: &[Glimpse], is_stuck: bool) {
        glimpses
            .iter()
            .flat_map(Glimpse::topics)
            .for_each(|topic| self.schedule.watch(topic, agent, is_stuck));
    }

    pub(super) fn dice(&self, mind: &Mind, purpose: &str) -> Dice {
        Dice::new(&[self.scenario.seed, mind.key, stable_hash(purpose), self.now.0 as u64])
    }

    /// Adds to the chronicle. `args` begin with the agent, if there is one.
    pub(super) fn record(
        &mut self,
        what: What,
        args: &[Value],
        causes: impl IntoIterator<Item = u64>,
    ) -> u64 {
        let evaluator = self.world.evaluator(self.now);
        let agent = args.first().and_then(|agent| agent.entity());
        let blanks = what
            .says(&self.model)
            .map(|says| evaluator.values(&says.blanks, &mut Bindings::from_slice(args)));
        self.last_id += 1;
        self.records.push(Record {
            id: self.last_id,
            time: self.now,
            what,
            agent,
            args: Values::from_slice(args),
            place: agent.and_then(|agent| evaluator.place_of(agent)),
            causes: causes.into_iter().collect(),
            blanks: blanks.unwrap_or_default(),
        });
        self.last_id
    }

    /// Reports a line that could not take effect, the first time that it could not.
    pub(super) fn report(&mut self, fault: Fault) {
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

    /// The step that an agent is taking, or waiting to take.
    pub fn doing(&self, agent: EntityId) -> Option<Step> {
        self.next_step(self.minds.get(agent)?)
    }
}
