//! What has held up an entry of the queue.

use super::{Answer, Dated, Era, listed};
use crate::base::{Span, Time, describe_duration};
use crate::narrate::spaced;
use crate::planner::{Verdict, Work};
use crate::sim::Reason;
use crate::sim::tracing::{Ground, Note, Rival, Thought};

fn rival(era: &Era, rival: &Rival) -> String {
    let value = rival.value.map(|own| format!(", which holds the lead with {}", own.rounded()));
    format!("{}{}", era.narrator().aim(&rival.rule, &rival.args), value.unwrap_or_default())
}

/// A hindrance's topic, its clause, and the place in the files that it points to.
fn worded(era: &Era, note: &Note, who: &str) -> Option<(&'static str, String, Span)> {
    let (narrator, model) = (era.narrator(), era.model());
    Some(match &note.thought {
        Thought::Outranked { value, by } => {
            let clause = format!("at {}, it does not beat {}", value.rounded(), rival(era, by));
            ("queue", clause, by.rule.span)
        }
        Thought::GaveWay(by) => {
            ("queue", format!("it has given way to {}", rival(era, by)), by.rule.span)
        }
        &Thought::Rebuffed(action, other, until) => {
            let (rule, other) = (&model[action].signature, narrator.noun(other));
            let clause = format!(
                "\"{}\" with {other} has come to nothing, and {who} will not try it again before {until}",
                spaced(&rule.name)
            );
            ("need", clause, rule.span)
        }
        &Thought::NoVenue(affordance, opens) => {
            let until =
                if opens == Time::NEVER { String::new() } else { format!(" until {opens}") };
            let sought = spaced(&model[affordance]);
            ("need", format!("nowhere that {who} could go offers {sought}{until}"), note.rule.span)
        }
        Thought::Decided { delay, instead, remarks } => {
            let mut clause = format!("the policy has put it off for {}", describe_duration(*delay));
            if !instead.is_empty() {
                let goals = instead
                    .iter()
                    .map(|&own| format!("\"{}\"", spaced(&model[own].signature.name)));
                clause += &format!(", in favour of {}", listed(goals));
            }
            ("policy", clause, remarks.last().and_then(|own| own.span).unwrap_or(note.rule.span))
        }
        Thought::NoPlan(verdict, chain) => {
            let (topic, lead) = match verdict {
                None => ("norm", format!("{who} will not")),
                Some(Verdict::Impossible) => ("need", format!("{who} sees no way")),
                Some(Verdict::OutOfBudget) => ("need", format!("{who} has not thought of a way")),
            };
            let Some((_, last, _)) = chain.last() else {
                return Some((topic, lead, note.rule.span));
            };
            let said = chain.iter().rev().find_map(|own| narrator.authors_reason(&own.1));
            let reason = said
                .unwrap_or_else(|| narrator.phrase(&last.need.condition, &last.bindings, false));
            (topic, format!("{lead}: {reason}"), last.need.span)
        }
        _ => return None,
    })
}

impl Answer<'_> {
    /// What last kept an entry from going on, as a clause.
    pub(super) fn hindrance(&mut self, entry: u32) -> Option<String> {
        let is_hindrance = |own: &&Dated<Note>| match &own.1.thought {
            Thought::Weighed(scores) => scores.iter().all(|own| own.value.0 <= 0),
            Thought::Decided { delay, .. } => *delay > 0,
            Thought::Outranked { .. }
            | Thought::NoVenue(..)
            | Thought::NoPlan(..)
            | Thought::Rebuffed(..)
            | Thought::GaveWay(_) => true,
            _ => false,
        };
        let last = self.notes_on(entry).find(is_hindrance)?;
        // To have been pushed aside says more than to have been outranked ever since.
        let mut since = self
            .notes_on(entry)
            .filter(is_hindrance)
            .skip_while(|own| matches!(own.1.thought, Thought::Outranked { .. }));
        let dated @ (era, note) =
            since.next().filter(|own| matches!(own.1.thought, Thought::GaveWay(_))).unwrap_or(last);
        if let Thought::Weighed(scores) = &note.thought {
            self.scores(dated, scores)?;
            return Some(format!("it is worth nothing to {}", self.who));
        }
        let (topic, clause, span) = worded(era, note, &self.who)?;
        self.say(topic, note.time, format!("{clause}."), era.at(span));
        self.beneath(|own| match &note.thought {
            Thought::Decided { remarks, .. } => own.remarks("policy", era, remarks),
            Thought::NoPlan(Some(_), chain) => own.unmet_needs(era, note, chain),
            _ => {}
        });
        Some(clause)
    }

    /// Each need from the goal down, and the beliefs by which the last one fails.
    fn unmet_needs(
        &mut self,
        era: &Era,
        note: &Note,
        chain: &[(Option<Work>, Reason, Vec<Ground>)],
    ) {
        let narrator = era.narrator();
        for (work, reason, _) in chain {
            let rule = work.map_or(&note.rule, |own| era.model().signature(own.task()));
            let need = narrator.phrase(&reason.need.condition, &reason.bindings, true);
            let text = format!(
                "\"{}\" needs that {need}{}.",
                spaced(&rule.name),
                narrator.amounts(reason)
            );
            self.say("need", None, text, era.at(reason.need.span));
        }
        let grounds = chain.last().into_iter().flat_map(|own| &own.2);
        self.beneath(|own| grounds.for_each(|ground| own.belief(era, ground)));
    }
}
