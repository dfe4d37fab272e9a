//! Why an action or an event has not come about.

use super::undone::Status;
use super::{Answer, MAX_GOALS, Versioned};
use crate::model::*;
use crate::narrate::spaced;
use crate::planner::actions_for;
use crate::sim::{Record, RecordKind};

/// Whether some steps name a task, directly or through events.
fn lists(model: &Model, calls: &[Call], task: Task, depth: usize) -> bool {
    calls.iter().any(|call| match call.task {
        _ if call.task == task => true,
        Task::Event(event) if depth > 0 => {
            model[event].methods.iter().any(|method| lists(model, &method.steps, task, depth - 1))
        }
        Task::Event(_) | Task::Action(_) => false,
    })
}

/// Whether an effect changes what a goal's own wants read.
fn bears_on(effect: &Effect, goal: &Goal) -> bool {
    let mut is_read = |part: &Expr| match effect.change {
        Change::Set { attribute, .. } | Change::Add { attribute, .. } => {
            part.op == Op::Attribute(attribute)
        }
        Change::Relate { relation, .. } | Change::Tie { relation, .. } => {
            part.op.input() == OpInput::Relation(relation)
        }
        Change::Create { .. } => matches!(part.op, Op::Gather(..)),
        Change::Afford { .. } | Change::Remove(_) => false,
    };
    goal.wants.iter().any(|want| want.condition.contains(&mut is_read))
}

impl Answer<'_> {
    /// The goals for this agent that name a task, or failing that, whose plans could have it.
    pub(super) fn goals_with(&self, task: Task) -> Vec<GoalId> {
        let model = &*self.town.model;
        let possible = || {
            (0..model.goals.len()).map(GoalId::new).filter(|&goal| {
                model.is_a(self.agent.kind(), model[goal].signature.parameters[0].kind)
            })
        };
        let mut goals: Vec<GoalId> =
            possible().filter(|&goal| lists(model, &model[goal].steps, task, 4)).collect();
        if let (Task::Action(action), true) = (task, goals.is_empty()) {
            // Many goals could need the action on the way, so only the likeliest is named.
            let reach = possible()
                .map(|goal| (goal, actions_for(model, &model[goal])))
                .filter(|(_, actions)| actions.contains(&action));
            let has_never_arisen =
                |goal: GoalId| self.records_about(&model[goal].signature.name).next().is_none();
            let is_direct = |goal: GoalId| {
                model[action].effects.iter().any(|effect| bears_on(effect, &model[goal]))
            };
            goals.extend(
                reach
                    .min_by_key(|(goal, actions)| {
                        (!is_direct(*goal), has_never_arisen(*goal), actions.len())
                    })
                    .map(|(goal, _)| goal),
            );
        }
        // The goals that the agent has had come before those that never arose.
        goals.sort_by_key(|&goal| self.records_about(&model[goal].signature.name).next().is_none());
        goals
    }

    pub(super) fn task(&mut self, task: Task) -> Status {
        let (town, version, who) = (self.town, self.version, self.who.clone());
        let (model, signature) = (&*town.model, town.model.signature(task));
        let (name, position) = (spaced(&signature.name), version.position(signature.span));
        let is_done = |(_, record): &&Versioned<Record>| {
            matches!(record.kind, RecordKind::Done(_) | RecordKind::Event(_))
        };
        if let Some(versioned @ (_, record)) = self.records_about(&signature.name).find(is_done) {
            self.tell("action", versioned);
            if let Some((_, start)) = self.inquiry.first_cause(record) {
                self.raised_by_script(&signature.name, &start.args, start.time);
            }
            self.chain([record.id]);
            let verb = if let Task::Event(_) = task { "begin" } else { "finish" };
            return Status::Done(format!("did {verb} \"{name}\", at {}", record.time));
        }
        if let Task::Action(action) = task
            && model[action].is_turn
        {
            return Status::Undone(self.reply_not_made(action));
        }
        if !model.may_perform(self.agent.kind(), task) {
            let why = format!(
                "it is not something that {} can do",
                model.describe(Type::Thing(self.agent.kind()))
            );
            self.say("action", None, format!("{why}."), position);
            return Status::Undone(why);
        }
        let queue = town.queue(self.agent);
        let planned = queue
            .iter()
            .find(|entry| entry.actions.iter().any(|&(action, _)| Task::Action(action) == task));
        if let Some(entry) = planned.filter(|entry| entry.state.has_turn()) {
            let purpose = self.pursuit(entry);
            return Status::Undone(format!("it is not finished yet: {who} is {purpose}"));
        }
        let is_failure = |(_, record): &&Versioned<Record>| {
            matches!(
                record.kind,
                RecordKind::Setback(..) | RecordKind::Interrupted(_) | RecordKind::Refused(..)
            )
        };
        let failure = self.records_about(&signature.name).find(is_failure).map(|setback| {
            let cause = self.inquiry.underlying_cause(setback);
            self.tell("need", cause);
            format!("it came to nothing: {}", self.sentence(cause).trim_end_matches('.'))
        });
        let upon = if let Task::Action(action) = task { &model[action].upon[..] } else { &[] };
        let reflex =
            self.unseen_trigger(upon).or_else(|| self.unraised_by_scripts(&signature.name));
        let mut reasons = Vec::new();
        for goal in self.goals_with(task).into_iter().take(MAX_GOALS) {
            let aim = spaced(&model[goal].signature.name);
            reasons.extend(self.other_goal(goal, "It would be a step towards").map(|status| {
                match status {
                    Status::Done(_) => format!("{who} has found a way to \"{aim}\" without it"),
                    Status::Undone(why) => format!("it is a step towards \"{aim}\", and {why}"),
                }
            }));
        }
        for (id, norm) in model
            .norms
            .iter()
            .enumerate()
            .filter(|(_, norm)| norm.requires.steps().any(|step| step.call.task == task))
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
            self.say("norm", None, format!("{why}."), version.position(norm.signature.span));
            reasons.push(why);
        }
        Status::Undone(failure.or(reflex).or(reasons.into_iter().next()).unwrap_or_else(|| {
            let why = match upon {
                [] => format!("no goal that {who} can have calls for it"),
                _ => format!("it is a reflex, and what {who} saw was about someone else, or came when its needs or parts did not allow it"),
            };
            self.say("action", None, format!("{why}."), position);
            why
        }))
    }
}
