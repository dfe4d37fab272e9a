//! Why a goal has never arisen: what the agent did not see, believe or hear of.

use super::causes::is_mistaken;
use super::{Answer, Dated, Era, MOST_GOALS, listed};
use crate::base::Time;
use crate::logic::Fact;
use crate::model::*;
use crate::narrate::spaced;
use crate::sim::tracing::{Condition, Note, Thought};
use crate::sim::{Record, RecordKind};

/// How many missed happenings one reason goes into.
const MOST_MISSED: usize = 2;

impl Answer<'_> {
    pub(super) fn never_arose(&mut self, id: GoalId) -> String {
        let (town, era, who) = (self.town, self.era, self.who.clone());
        let (model, goal) = (&*town.model, &town.model[id]);
        let wanted = goal.signature.parameters[0].kind;
        // The last time that it came nearest to arising says most.
        let nearness = |own: &&Dated<Note>| match &own.1.thought {
            Thought::Dormant(conditions) => conditions.first().map_or(0, |own| own.index),
            _ => usize::MAX,
        };
        let notes = self
            .inquiry
            .notes
            .iter()
            .filter(|own| own.1.entry == 0 && own.1.rule.name == goal.signature.name);
        let noted = notes.max_by_key(nearness);
        let time = noted.map(|own| own.1.time).filter(|&own| own != town.now);
        let why = if !model.is_a(self.agent.kind(), wanted) {
            let [wanted, own] =
                [wanted, self.agent.kind()].map(|own| model.describe(Type::Thing(own)));
            format!("it is a goal for {wanted}, and {who} is {own}")
        } else if !town.world.evaluator(town.now).may_have(self.agent, id) {
            format!("it is only for groups or kinds that {who} is not in")
        } else if let Some(why) = self.unperceived(&goal.upon) {
            return why;
        } else {
            match noted.map(|own| (&own.0, &own.1.thought)) {
                Some((era, Thought::Dormant(conditions))) => {
                    let reasons: Vec<String> =
                        conditions.iter().map(|own| self.blocked(era, own, time)).collect();
                    return time
                        .map(|own| format!("at {own}, when it came nearest, "))
                        .unwrap_or_default()
                        + listed(reasons).as_str();
                }
                Some((_, Thought::Resting(until))) => {
                    format!("it cannot arise again until {until}")
                }
                _ if goal.when.is_some() && goal.upon.is_empty() => {
                    "what it wants is so already".to_owned()
                }
                _ => "it has no `when` to raise it, and no script, occasion or timeline has"
                    .to_owned(),
            }
        };
        self.say("goal", None, format!("{why}."), era.at(goal.signature.span));
        why
    }

    /// `None` unless a rule waits for something to be seen, and the agent has seen no such thing.
    pub(super) fn unperceived(&mut self, upon: &[Upon]) -> Option<String> {
        let names: Vec<&str> =
            upon.iter().map(|own| &*self.town.model[own.action].signature.name).collect();
        let is_awaited = |(era, own): &&Dated<Record>| {
            matches!(
                own.kind,
                RecordKind::Done(_) | RecordKind::Mishap(_) | RecordKind::Occasion(_)
            ) && era.rule(own).is_some_and(|own| names.contains(&&*own.name))
        };
        let happened: Vec<_> = self.inquiry.records.iter().filter(is_awaited).collect();
        let is_seen = |(era, own): &&Dated<Record>| {
            self.inquiry
                .onlookers
                .get(&own.id)
                .is_some_and(|own| own.saw.iter().any(|&own| Some(own) == era.agent))
        };
        let awaited =
            names.iter().map(|own| format!("\"{}\"", spaced(own))).collect::<Vec<_>>().join(" or ");
        let position = self.era.at(self.town.model[upon.first()?.action].signature.span);
        (!happened.iter().any(is_seen)).then_some(())?;
        self.say("condition", None, format!("It comes of seeing {awaited}."), position);
        self.beneath(|own| {
            happened
                .iter()
                .rev()
                .take(MOST_MISSED)
                .rev()
                .for_each(|dated| _ = own.tell_missed(dated.1.id))
        });
        Some(if happened.is_empty() {
            format!("{awaited} has not happened")
        } else {
            format!("{} has not seen {awaited} happen", self.who)
        })
    }

    /// A part of a `when` that does not hold by the agent's lights. Gives that as a clause.
    fn blocked(
        &mut self,
        era: &Era,
        Condition { expr, crux, span, bindings, grounds, .. }: &Condition,
        time: Option<Time>,
    ) -> String {
        let (narrator, model) = (era.narrator(), era.model());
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
        let is_wrong = grounds.iter().any(|own| is_mistaken(model, own));
        let text = match is_wrong || hearsay.is_some() {
            true => format!("It would arise if {} believed that {so}.", self.who),
            false => format!("It would arise only if {so}."),
        };
        self.say("condition", time, text, era.at(*span));
        self.beneath(|own| {
            grounds.iter().for_each(|ground| own.belief(era, ground));
            hearsay.into_iter().for_each(|name| _ = own.untold(name));
        });
        if is_wrong || hearsay.is_some() {
            format!("{} has not learnt that {so}", self.who)
        } else {
            not_so
        }
    }

    /// Who else was told of some relation, and why the agent has not found it out for itself.
    fn untold(&mut self, relation: &str) -> Option<()> {
        let model = &*self.town.model;
        let is_it = |(era, own): &&Dated<Record>| match &own.kind {
            RecordKind::Told(fact @ Fact::Related(..), Value::YES, _) => {
                fact.name(era.model()) == relation
            }
            _ => false,
        };
        let tellings: Vec<_> = self.inquiry.records.iter().filter(is_it).collect();
        let Predicate::Relation(id) = model.names.predicates.get(relation)? else { return None };
        let position = self.era.at(model[id].signature.span);
        if let Some(heard) = tellings.iter().rev().find(|own| own.1.to == own.0.agent) {
            self.tell("cause", heard);
            self.say(
                "belief",
                None,
                format!("{} has since forgotten it, or come to think otherwise.", self.who),
                position,
            );
            return Some(());
        }
        self.say("belief", None, format!("Nobody has told {} so.", self.who), position);
        let mut occasions: Vec<u64> =
            tellings.iter().filter_map(|own| own.1.causes.first().copied()).collect();
        occasions.dedup();
        self.beneath(|own| {
            occasions.into_iter().take(MOST_MISSED).for_each(|id| _ = own.tell_missed(id))
        });
        let is_concluded = |own: &Telling| {
            matches!(&own.message, Message::That(Subject::Related(own, _), _) if *own == id)
                && own.listener.as_ref().is_some_and(|own| own.slot() == Some(0))
        };
        let actions = (0..model.actions.len())
            .map(ActionId::new)
            .filter(|&own| model[own].tells.iter().any(is_concluded));
        let goals: Vec<GoalId> =
            actions.flat_map(|own| self.goals_with(Task::Action(own))).collect();
        goals
            .into_iter()
            .take(MOST_GOALS)
            .for_each(|goal| _ = self.other_goal(goal, "It could be found out through"));
        Some(())
    }
}
