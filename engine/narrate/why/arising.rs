//! Why a goal has never arisen: what the agent did not see, believe or hear of.

use super::causes::is_mistaken;
use super::{Answer, MAX_GOALS, Version, Versioned, listed};
use crate::base::Time;
use crate::logic::Fact;
use crate::model::*;
use crate::narrate::spaced;
use crate::sim::tracing::{Condition, Missed, Note, Thought};
use crate::sim::{Record, RecordKind};

/// How many missed happenings one reason goes into.
const MAX_MISSED: usize = 2;

impl Answer<'_> {
    pub(super) fn never_arose(&mut self, id: GoalId) -> String {
        let (town, version, who) = (self.town, self.version, self.who.clone());
        let (model, goal) = (&*town.model, &town.model[id]);
        let wanted = goal.signature.parameters[0].kind;
        // The most useful note is the latest of those in which it came nearest to arising.
        let nearness = |(_, note): &&Versioned<Note>| match &note.thought {
            Thought::Dormant(conditions) => {
                conditions.first().map_or(0, |condition| condition.index)
            }
            _ => usize::MAX,
        };
        let notes = self
            .inquiry
            .notes
            .iter()
            .filter(|(_, note)| note.entry == 0 && note.rule.name == goal.signature.name)
            .filter(|(_, note)| !matches!(note.thought, Thought::Bounded(_)));
        let noted = notes.max_by_key(nearness);
        let time = noted.map(|(_, note)| note.time).filter(|&time| time != town.now);
        let why = if !model.is_a(self.agent.kind(), wanted) {
            let [wanted, actual] =
                [wanted, self.agent.kind()].map(|kind| model.describe(Type::Thing(kind)));
            format!("it is a goal for {wanted}, and {who} is {actual}")
        } else if !town.world.evaluator(town.now).may_have(self.agent, id) {
            format!("it is only for groups or kinds that {who} is not in")
        } else if let Some(why) = self.unseen_trigger(&goal.upon) {
            return why;
        } else if let Some(why) = self.not_raised_by_others(id) {
            return why;
        } else {
            match noted.map(|(version, note)| (version, &note.thought)) {
                Some((version, Thought::Dormant(conditions))) => {
                    let reasons: Vec<String> = conditions
                        .iter()
                        .map(|condition| self.unmet_condition(version, condition, time))
                        .collect();
                    return time
                        .map(|time| format!("at {time}, when it came nearest, "))
                        .unwrap_or_default()
                        + listed(reasons).as_str();
                }
                Some((_, Thought::Resting(until))) => {
                    format!("it cannot arise again until {until}")
                }
                _ if goal.about_every.is_some() => {
                    let minutes = goal.about_every.unwrap_or_default();
                    format!(
                        "{who} thinks of it only about every {minutes} minutes, and its `when` has never held then"
                    )
                }
                _ if goal.when.is_some() && !goal.is_reaction() => {
                    "what it wants is so already".to_owned()
                }
                _ => "it has no `when` to raise it, and no script, occasion or timeline has"
                    .to_owned(),
            }
        };
        self.say("goal", None, format!("{why}."), version.position(goal.signature.span));
        why
    }

    /// For a goal with no `when`: why the occasions and scripts that could raise it have not.
    fn not_raised_by_others(&mut self, id: GoalId) -> Option<String> {
        let goal = Some(&self.town.model[id]).filter(|goal| goal.when.is_none())?;
        let reasons = [self.not_cast(id), self.unraised_by_scripts(&goal.signature.name)];
        reasons.into_iter().flatten().reduce(|first, second| format!("{first}; and {second}"))
    }

    /// `None` unless a rule waits for something to be seen, and the agent has seen no such thing.
    pub(super) fn unseen_trigger(&mut self, upon: &[Upon]) -> Option<String> {
        let names: Vec<&str> =
            upon.iter().map(|trigger| &*self.town.model[trigger.action].signature.name).collect();
        let is_awaited = |(version, record): &&Versioned<Record>| {
            matches!(
                record.kind,
                RecordKind::Done(_) | RecordKind::Mishap(_) | RecordKind::Occasion(_)
            ) && version.rule(record).is_some_and(|rule| names.contains(&&*rule.name))
        };
        let happened: Vec<_> = self.inquiry.records.iter().filter(is_awaited).collect();
        let is_seen = |(version, record): &&Versioned<Record>| {
            self.inquiry.onlookers.get(&record.id).is_some_and(|onlookers| {
                onlookers.saw.iter().any(|&witness| Some(witness) == version.agent)
            })
        };
        let awaited = names
            .iter()
            .map(|name| format!("\"{}\"", spaced(name)))
            .collect::<Vec<_>>()
            .join(" or ");
        let position = self.version.position(self.town.model[upon.first()?.action].signature.span);
        if happened.iter().any(is_seen) {
            return None;
        }
        self.say("condition", None, format!("It comes of seeing {awaited}."), position);
        self.indented(|answer| {
            happened
                .iter()
                .rev()
                .take(MAX_MISSED)
                .rev()
                .for_each(|(_, record)| answer.tell_missed(record.id))
        });
        Some(if happened.is_empty() {
            format!("{awaited} has not happened")
        } else {
            let dulled_by = |(version, record): &&Versioned<Record>| {
                let Missed::Dulled(action) = self.inquiry.onlookers.get(&record.id)?.missed? else {
                    return None;
                };
                Some(format!(
                    ", being busy with \"{}\"",
                    spaced(&version.model()[action].signature.name)
                ))
            };
            let excuse = happened.iter().rev().find_map(dulled_by).unwrap_or_default();
            format!("{} has not seen {awaited} happen{excuse}", self.who)
        })
    }

    /// A part of a `when` that the agent believes to be false. Gives that as a clause.
    fn unmet_condition(
        &mut self,
        version: &Version,
        Condition { expr, crux, span, bindings, grounds, .. }: &Condition,
        time: Option<Time>,
    ) -> String {
        let (narrator, model) = (version.narrator(), version.model());
        let (so, not_so) =
            (narrator.phrase(expr, bindings, true), narrator.phrase(crux, bindings, false));
        let hearsay = match expr.literal() {
            (Expr { op: Op::Related(id), .. }, true)
                if model[*id].is_told && model[*id].is_secret =>
            {
                Some(&model[*id].signature.name)
            }
            _ => None,
        };
        let is_wrong = grounds.iter().any(|ground| is_mistaken(model, ground));
        let text = match is_wrong || hearsay.is_some() {
            true => format!("It would arise if {} believed that {so}.", self.who),
            false => format!("It would arise only if {so}."),
        };
        self.say("condition", time, text, version.position(*span));
        self.indented(|answer| {
            grounds.iter().for_each(|ground| answer.belief(version, ground));
            hearsay.into_iter().for_each(|name| answer.explain_not_told(name));
        });
        if is_wrong || hearsay.is_some() {
            format!("{} has not learnt that {so}", self.who)
        } else {
            not_so
        }
    }

    /// Who else was told of some relation, and why the agent has not found it out for itself.
    fn explain_not_told(&mut self, relation: &str) {
        let model = &*self.town.model;
        let tells_relation = |(version, record): &&Versioned<Record>| match &record.kind {
            RecordKind::Told(fact @ Fact::Related(..), Value::YES, _) => {
                fact.name(version.model()) == relation
            }
            _ => false,
        };
        let tellings: Vec<_> = self.inquiry.records.iter().filter(tells_relation).collect();
        let Some(Predicate::Relation(id)) = model.names.predicates.get(relation) else { return };
        let position = self.version.position(model[id].signature.span);
        if let Some(heard) =
            tellings.iter().rev().find(|(version, record)| record.to == version.agent)
        {
            self.tell("cause", heard);
            self.say(
                "belief",
                None,
                format!("{} has since forgotten it, or come to think otherwise.", self.who),
                position,
            );
            return;
        }
        self.say("belief", None, format!("Nobody has told {} so.", self.who), position);
        let mut occasions: Vec<u64> =
            tellings.iter().filter_map(|(_, record)| record.causes.first().copied()).collect();
        occasions.dedup();
        self.indented(|answer| {
            occasions.into_iter().take(MAX_MISSED).for_each(|id| answer.tell_missed(id))
        });
        let is_concluded = |telling: &Telling| {
            matches!(&telling.message, Message::That(Subject::Related(told, _), _) if *told == id)
                && telling.listener.as_ref().is_some_and(|listener| listener.slot() == Some(0))
        };
        let actions = (0..model.actions.len())
            .map(ActionId::new)
            .filter(|&action| model[action].tells.iter().any(is_concluded));
        let goals: Vec<GoalId> =
            actions.flat_map(|action| self.goals_with(Task::Action(action))).collect();
        goals
            .into_iter()
            .take(MAX_GOALS)
            .for_each(|goal| _ = self.other_goal(goal, "It could be found out through"));
    }
}
