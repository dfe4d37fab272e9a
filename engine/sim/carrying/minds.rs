//! Carries a mind over. What no longer means anything is dropped, and `settling` sees to the gaps.

use super::Differences;
use super::translation::Translation;
use crate::model::*;
use crate::planner::Step;
use crate::sim::acting::Claim;
use crate::sim::mind::*;

/// Keeps the items that can be carried over.
fn carry<T, C>(items: &mut C, carry: impl Fn(&T) -> Option<T>)
where
    C: Default + IntoIterator<Item = T> + FromIterator<T>,
{
    *items = std::mem::take(items).into_iter().filter_map(|own| carry(&own)).collect();
}

impl Translation<'_> {
    pub fn mind(&self, old: &Mind, differences: &mut Differences) -> Option<Mind> {
        let agent = self.thing(old.agent).filter(|&own| self.model.is_agent(own))?;
        let mut mind = old.clone();
        mind.agent = agent;
        mind.queue.retain_mut(|own| {
            let is_kept = self.entry(own, agent, differences).is_some();
            if let (false, Purpose::Goal(goal)) = (is_kept, &own.purpose) {
                let name = self.old.goals.get(goal.index()).map_or("", |own| &own.name);
                differences.lose(format!("a goal `{name}` no longer fits"));
            }
            is_kept
        });
        mind.memory.revise(|own| {
            let is_kept = self.belief(own).is_some();
            if !is_kept && self.now() < own.expires {
                differences.lose("a belief is about something that is gone".to_owned());
            }
            is_kept
        });
        let debts = old.owed.iter().zip(&old.deadlines);
        (mind.owed, mind.deadlines) = debts
            .filter_map(|(own, &deadline)| Some((self.duty(own.0, &own.1)?, deadline)))
            .unzip();
        carry(&mut mind.resting, |own| Some((self.goal(own.0)?.0, own.1)));
        carry(&mut mind.inbox, |own| Some((own.0, self.percept(&own.1)?)));
        carry(&mut mind.reactions, |&(root, response)| match response {
            Response::Goal(goal) => Some((root, Response::Goal(self.goal(goal)?.0))),
            Response::Action(action) => Some((root, Response::Action(self.action(action)?))),
        });
        carry(&mut mind.rebuffs, |own| Some((self.action(own.0)?, self.thing(own.1)?, own.2)));
        carry(&mut mind.preparations, |own| {
            self.call(own.0, &own.1).map(|call| (call.0, call.1, own.2))
        });
        carry(&mut mind.arrivals, |own| {
            self.duty(own.1, &own.2).map(|duty| (own.0, duty.0, duty.1))
        });
        carry(&mut mind.lookout, |own| self.glimpse(own));
        (mind.signs, mind.lulls) = Default::default();
        carry(&mut mind.company, |&own| self.thing(own));
        Some(mind)
    }

    fn knowledge(&self, known: Knowledge, value: Value) -> Knowledge {
        let origin = match known.origin {
            Origin::Told(teller) => self.thing(teller).map_or(Origin::Heard, Origin::Told),
            origin => origin,
        };
        Knowledge { value, origin, ..known }
    }

    fn belief(&self, belief: &mut Belief) -> Option<()> {
        let (about, value) = match &belief.about {
            About::Fact(fact) => self
                .fact_and_value(fact, belief.known.value)
                .map(|own| (About::Fact(own.0), own.1))?,
            About::Contents(holder, kinds) => {
                (About::Contents(self.thing(*holder)?, self.kinds(*kinds)?), belief.known.value)
            }
        };
        (belief.about, belief.known) = (about, self.knowledge(belief.known, value));
        Some(())
    }

    fn percept(&self, percept: &Percept) -> Option<Percept> {
        Some(match *percept {
            Percept::Happening { id, action, is_start, ref args, place, is_seen, root } => {
                let ((action, args), place) =
                    (self.call(action, args)?, place.and_then(|own| self.thing(own)));
                Percept::Happening { id, action, is_start, args, place, is_seen, root }
            }
            Percept::Meeting(other) => Percept::Meeting(self.thing(other)?),
            Percept::News(ref fact, known) => {
                let (fact, value) = self.fact_and_value(fact, known.value)?;
                Percept::News(fact, self.knowledge(known, value))
            }
        })
    }

    fn entry(
        &self,
        own: &mut Intention,
        agent: EntityId,
        differences: &mut Differences,
    ) -> Option<()> {
        let mut is_plan_sound = true;
        let purpose = match &own.purpose {
            Purpose::Goal(goal) => {
                let (goal, has_same_steps) = self.goal(*goal)?;
                is_plan_sound = has_same_steps;
                Purpose::Goal(goal)
            }
            Purpose::Request(old) => {
                let duty =
                    Duty::new(self.model, old.request, self.action(old.action)?, old.share.clone());
                Purpose::Request(Box::new(Duty { value: old.value, ..duty }))
            }
            Purpose::Reflex(action) => Purpose::Reflex(self.action(*action)?),
            Purpose::Choice(action) => Purpose::Choice(self.action(*action)?),
        };
        let parameters = &purpose.signature(self.model).parameters;
        own.args = self.args(&own.args, parameters).filter(|own| own.len() == parameters.len())?;
        (own.purpose, own.job.agent) = (purpose, agent);
        own.complaint = own.complaint.map(|span| self.span(span));
        carry(&mut own.shunned, |own| Some((self.thing(own.0)?, own.1)));
        carry(&mut own.awaits.0, |own| self.glimpse(own));
        own.unfinished = own
            .unfinished
            .take()
            .and_then(|own| self.call(own.0, &own.1).map(|call| Box::new((call.0, call.1, own.2))));

        let given = own.goal().map_or(&parameters[..], |goal| self.model[goal].given());
        let is_edited = self.is_edited(own.signature(self.model));
        let lost = own
            .course
            .take_if(|course| !is_plan_sound || self.course(course, given, is_edited).is_none());
        let is_halted =
            own.activity.as_mut().is_some_and(|own| self.activity(own, agent).is_none());
        if lost.is_some() || is_halted {
            (own.activity, own.turn, own.paused) = (None, None, None);
            let name = &own.signature(self.model).name;
            if lost.is_some_and(|own| !own.is_sketch) {
                differences.lose(format!("a plan for `{name}` no longer fits"));
            }
            (!matches!(own.purpose, Purpose::Reflex(_) | Purpose::Choice(_))).then_some(())?;
        }
        Some(())
    }

    fn course(&self, course: &mut Course, given: &[Parameter], is_edited: bool) -> Option<()> {
        let plan = &mut course.plan;
        course.given = self.args(&course.given, given)?;
        (course.next <= plan.steps.len()).then_some(())?;
        let is_needless = |step: &Step| step.custom.is_some_and(|own| self.norm(own).is_none());
        course.is_outdated |= plan.steps[course.next..].iter().any(is_needless);
        for index in 0..plan.steps.len() {
            self.step(&mut plan.steps[index], index, index < course.next)?;
        }
        let count = plan.steps.len();
        plan.links.retain(|own| !is_edited && (own.giver as usize) < count);
        carry(&mut plan.breaches, |own| self.duty(own.0, &own.1));
        let mut rules = course.to_come().iter().map(|step| self.model.signature(step.work.task()));
        course.is_outdated |= is_edited || rules.any(|own| self.is_edited(own));
        Some(())
    }

    fn step(&self, step: &mut Step, index: usize, is_past: bool) -> Option<()> {
        step.work = self.work(step.work)?;
        step.custom = step.custom.and_then(|own| self.norm(own));
        let variables = step.work.variables(self.model);
        // What has been done stays done, even if its things have been taken away since.
        let gone = |(&arg, own): (&Value, &Parameter)| {
            self.args(&[arg], std::slice::from_ref(own)).map_or(Value::NOTHING, |own| own[0])
        };
        let remains = || {
            (is_past && step.args.len() >= variables.len())
                .then(|| step.args.iter().zip(variables).map(gone).collect())
        };
        step.args = self.args(&step.args, variables).or_else(remains)?;
        let is_edited = self.is_edited(self.model.signature(step.work.task()));
        step.links.retain(|own| !is_edited && (own.giver as usize) < index);
        step.within.is_none_or(|own| (own as usize) < index).then_some(())
    }

    pub fn claim(&self, thing: EntityId, claim: Claim) -> Option<(EntityId, Claim)> {
        let thing = self.thing(thing)?;
        let claim = match claim {
            Claim::Attribute(own) => Claim::Attribute(self.attribute(thing.kind(), own)?),
            Claim::Funds(own, amount) => Claim::Funds(self.attribute(thing.kind(), own)?, amount),
            Claim::Whole | Claim::Involved => claim,
        };
        Some((thing, claim))
    }

    fn activity(&self, own: &mut Activity, agent: EntityId) -> Option<()> {
        (own.action, own.args) = self.call(own.action, &own.args)?;
        own.parts = self
            .parts(own.parts)
            .filter(|&own| (own & !self.model.body(agent.kind())).is_empty())?;
        carry(&mut own.claimed, |own| self.claim(own.0, own.1));
        if let State::Moving { chase: Some(chase), .. } = &mut own.state {
            chase.quarry = self.thing(chase.quarry)?;
            [&mut chase.heading, &mut chase.target]
                .into_iter()
                .for_each(|own| *own = own.and_then(|own| self.spot(own)));
        }
        Some(())
    }
}
