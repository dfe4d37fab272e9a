//! Why an action, an event or a mishap has not come about.

use super::undone::Standing;
use super::{Answer, Dated, MOST_GOALS};
use crate::model::*;
use crate::narrate::spaced;
use crate::planner::actions_for;
use crate::sim::{Record, RecordKind};

/// Whether some steps name a task, directly or through events.
fn lists(model: &Model, calls: &[Call], task: Task, depth: usize) -> bool {
    calls.iter().any(|own| match own.task {
        _ if own.task == task => true,
        Task::Event(event) if depth > 0 => {
            model[event].methods.iter().any(|own| lists(model, &own.steps, task, depth - 1))
        }
        _ => false,
    })
}

/// Whether an effect changes what a goal's own wants read.
fn bears_on(effect: &Effect, goal: &Goal) -> bool {
    let mut is_read = |part: &Expr| match (&effect.change, &part.op) {
        (Change::Set { attribute, .. } | Change::Add { attribute, .. }, Op::Attribute(read)) => {
            attribute == read
        }
        (Change::Relate { relation, .. }, Op::Related(read)) => relation == read,
        (Change::Create { .. }, Op::Gather(..)) => true,
        _ => false,
    };
    goal.wants.iter().any(|own| own.condition.contains(&mut is_read))
}

impl Answer<'_> {
    /// The goals for this agent that name a task, or failing that, whose plans could have it.
    pub(super) fn goals_with(&self, task: Task) -> Vec<GoalId> {
        let model = &*self.town.model;
        let own = || {
            (0..model.goals.len()).map(GoalId::new).filter(|&own| {
                model.is_a(self.agent.kind(), model[own].signature.parameters[0].kind)
            })
        };
        let mut goals: Vec<GoalId> =
            own().filter(|&own| lists(model, &model[own].steps, task, 4)).collect();
        if let (Task::Action(action), true) = (task, goals.is_empty()) {
            // Nearly any goal could call for a walk and all that that takes, so only the likeliest is named.
            let reach = own()
                .map(|own| (own, actions_for(model, &model[own])))
                .filter(|own| own.1.contains(&action));
            let is_strange =
                |goal: GoalId| self.deeds(&model[goal].signature.name).next().is_none();
            let is_direct = |goal: GoalId| {
                model[action].effects.iter().any(|effect| bears_on(effect, &model[goal]))
            };
            goals.extend(
                reach
                    .min_by_key(|own| (!is_direct(own.0), is_strange(own.0), own.1.len()))
                    .map(|own| own.0),
            );
        }
        // Those that the agent has had say more than those that never came up.
        goals.sort_by_key(|&own| self.deeds(&model[own].signature.name).next().is_none());
        goals
    }

    pub(super) fn mishap(&mut self, id: ActionId) -> String {
        let signature = &self.town.model[id].signature;
        let is_it = |(era, own): &&Dated<Record>| {
            matches!(own.kind, RecordKind::Mishap(_) | RecordKind::Occasion(_))
                && era.rule(own).is_some_and(|own| own.name == signature.name)
        };
        let last = self.inquiry.records.iter().rev().find(is_it);
        last.into_iter().for_each(|own| _ = self.tell_missed(own.1.id));
        let lead =
            format!("\"{}\" is not something that anyone chooses to do", spaced(&signature.name));
        last.map_or(format!("{lead}, and it has not come about."), |own| {
            format!("{lead}. It came about at {}.", own.1.time)
        })
    }

    pub(super) fn task(&mut self, task: Task) -> Standing {
        let (town, era, who) = (self.town, self.era, self.who.clone());
        let (model, signature) = (&*town.model, town.model.signature(task));
        let (name, position) = (spaced(&signature.name), era.at(signature.span));
        let is_done =
            |own: &&Dated<Record>| matches!(own.1.kind, RecordKind::Done(_) | RecordKind::Event(_));
        if let Some(dated @ (_, record)) = self.deeds(&signature.name).find(is_done) {
            self.tell("action", dated);
            self.chain([record.id]);
            let verb = if let Task::Event(_) = task { "begin" } else { "finish" };
            return Standing::Done(format!("did {verb} \"{name}\", at {}", record.time));
        }
        if !model.may_perform(self.agent.kind(), task) {
            let why = format!(
                "it is not something that {} can do",
                model.describe(Type::Thing(self.agent.kind()))
            );
            self.say("action", None, format!("{why}."), position);
            return Standing::Undone(why);
        }
        let queue = town.queue(self.agent);
        let planned =
            queue.iter().find(|own| own.actions.iter().any(|own| Task::Action(own.0) == task));
        if let Some(entry) = planned.filter(|own| own.state.has_turn()) {
            let purpose = self.pursuit(entry);
            return Standing::Undone(format!("it is not finished yet: {who} is {purpose}"));
        }
        let is_failure = |own: &&Dated<Record>| {
            matches!(
                own.1.kind,
                RecordKind::Setback(..) | RecordKind::Interrupted(_) | RecordKind::Refused(..)
            )
        };
        let failure = self.deeds(&signature.name).find(is_failure).map(|own| {
            let own = self.inquiry.behind(own);
            self.tell("need", own);
            format!("it came to nothing: {}", self.sentence(own).trim_end_matches('.'))
        });
        let upon = if let Task::Action(action) = task { &model[action].upon[..] } else { &[] };
        let reflex = self.unperceived(upon);
        let mut reasons = Vec::new();
        for goal in self.goals_with(task).into_iter().take(MOST_GOALS) {
            let aim = spaced(&model[goal].signature.name);
            reasons.extend(self.other_goal(goal, "It would be a step towards").map(
                |own| match own {
                    Standing::Done(_) => format!("{who} has found a way to \"{aim}\" without it"),
                    Standing::Undone(why) => format!("it is a step towards \"{aim}\", and {why}"),
                },
            ));
        }
        for (id, norm) in model
            .norms
            .iter()
            .enumerate()
            .filter(|own| own.1.requires.as_ref().is_some_and(|own| own.task == task))
        {
            let custom = spaced(&norm.signature.name);
            let why = match town.world.evaluator(town.now).keeps(self.agent, NormId::new(id)) {
                true => {
                    format!("the norm \"{custom}\" asks for it, but only along with another action")
                }
                false => format!(
                    "the norm \"{custom}\" asks for it, but {who} is not among those who keep that"
                ),
            };
            self.say("norm", None, format!("{why}."), era.at(norm.signature.span));
            reasons.push(why);
        }
        Standing::Undone(failure.or(reflex).or(reasons.into_iter().next()).unwrap_or_else(|| {
            let why = match upon {
                [] => format!("no goal that {who} can have calls for it"),
                _ => format!("it is a reflex, and what {who} saw was about someone else, or came when its needs or parts did not allow it"),
            };
            self.say("action", None, format!("{why}."), position);
            why
        }))
    }
}
