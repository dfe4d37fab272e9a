//! What has held up an entry of the queue.

use super::{Answer, Version, Versioned, listed, quoted};
use crate::base::{Span, Time, describe_duration};
use crate::narrate::spaced;
use crate::planner::{Departure, Verdict, Work};
use crate::sim::Reason;
use crate::sim::tracing::{Bound, Ground, Note, Rival, Thought};

fn rival(version: &Version, rival: &Rival) -> String {
    let value = rival.value.map(|value| format!(", which holds the lead with {}", value.rounded()));
    format!("{}{}", version.narrator().aim(&rival.rule, &rival.args), value.unwrap_or_default())
}

/// A hindrance's topic, its clause, and the place in the files that it points to.
fn describe_hindrance(
    version: &Version,
    note: &Note,
    who: &str,
) -> Option<(&'static str, String, Span)> {
    let (narrator, model) = (version.narrator(), version.model());
    Some(match &note.thought {
        Thought::Outranked { value, by } => {
            let clause = format!("at {}, it does not beat {}", value.rounded(), rival(version, by));
            ("queue", clause, by.rule.span)
        }
        Thought::GaveWay(by) => {
            ("queue", format!("it has given way to {}", rival(version, by)), by.rule.span)
        }
        &Thought::Deadline(deadline, departure) => {
            let clause = match departure {
                Some(Departure { time, takes }) => format!(
                    "it takes {}, so {who} means to set about it at {time}, to be in time for {deadline}",
                    describe_duration(takes)
                ),
                None => format!("nothing is left to do for it before {deadline}"),
            };
            ("deadline", clause, note.rule.span)
        }
        Thought::NoPlanYet(deadline) => {
            let clause = format!("{who} has no plan for it yet, and has until {deadline}");
            ("deadline", clause, note.rule.span)
        }
        Thought::WouldBeLate(goal, deadline) => {
            let aim = narrator.aim(&goal.rule, &goal.args);
            let clause = format!("the walk would make {who} late for {aim}, at {deadline}");
            ("deadline", clause, goal.rule.span)
        }
        Thought::WouldUndo(goal) => {
            let aim = narrator.aim(&goal.rule, &goal.args);
            ("queue", format!("the walk would undo {aim}, which is worth more"), goal.rule.span)
        }
        &Thought::ReasonGone(span) => {
            ("condition", "it was given up when the reason for it had gone".to_owned(), span)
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
                let goals = instead.iter().map(|&goal| quoted(&model[goal].signature));
                clause += &format!(", in favour of {}", listed(goals));
            }
            (
                "policy",
                clause,
                remarks.last().and_then(|remark| remark.span).unwrap_or(note.rule.span),
            )
        }
        Thought::NoPlan(verdict, _, given) => {
            let (topic, lead) = match verdict {
                None => ("norm", format!("{who} will not")),
                Some(Verdict::Impossible) => ("need", format!("{who} sees no way")),
                Some(Verdict::OutOfBudget) => ("need", format!("{who} has not thought of a way")),
            };
            let Some(given) = given else { return Some((topic, lead, note.rule.span)) };
            let words = narrator.because(given).map(|words| format!(": {words}"));
            (topic, lead + words.as_deref().unwrap_or_default(), given.need.span)
        }
        Thought::Bounded(Bound::Setbacks(until)) => {
            let clause =
                format!("its plans keep falling through, so {who} leaves it until {until}");
            ("need", clause, note.rule.span)
        }
        Thought::Dormant(_)
        | Thought::Resting(_)
        | Thought::Arose(_)
        | Thought::Weighed(_)
        | Thought::Bounded(_)
        | Thought::NobodyWouldHelp
        | Thought::Lapsed => return None,
    })
}

impl Answer<'_> {
    /// What last kept an entry from going on, as a clause.
    pub(super) fn hindrance(&mut self, entry: u32) -> Option<String> {
        let is_hindrance = |(_, note): &&Versioned<Note>| match &note.thought {
            Thought::Weighed(scores) => scores.iter().all(|score| score.value.0 <= 0),
            Thought::Decided { delay, .. } => *delay > 0,
            Thought::Deadline(_, departure) => {
                departure.is_none_or(|departure| departure.time > note.time)
            }
            Thought::Bounded(Bound::Setbacks(_))
            | Thought::Outranked { .. }
            | Thought::NoPlanYet(_)
            | Thought::WouldBeLate(..)
            | Thought::WouldUndo(_)
            | Thought::ReasonGone(_)
            | Thought::NoVenue(..)
            | Thought::NoPlan(..)
            | Thought::Rebuffed(..)
            | Thought::GaveWay(_) => true,
            Thought::Dormant(_)
            | Thought::Resting(_)
            | Thought::Arose(_)
            | Thought::Bounded(_)
            | Thought::NobodyWouldHelp
            | Thought::Lapsed => false,
        };
        let last = self.notes_on(entry).find(is_hindrance)?;
        // If it gave way and has been outranked ever since, giving way is the reason to tell.
        let mut since = self
            .notes_on(entry)
            .filter(is_hindrance)
            .skip_while(|(_, note)| matches!(note.thought, Thought::Outranked { .. }));
        let versioned @ (version, note) = since
            .next()
            .filter(|(_, note)| matches!(note.thought, Thought::GaveWay(_)))
            .unwrap_or(last);
        if let Thought::Weighed(scores) = &note.thought {
            if scores.is_empty() {
                return None;
            }
            self.scores(versioned, scores);
            return Some(format!("it is worth nothing to {}", self.who));
        }
        let (topic, clause, span) = describe_hindrance(version, note, &self.who)?;
        self.say(topic, note.time, format!("{clause}."), version.position(span));
        self.indented(|answer| match &note.thought {
            Thought::Decided { remarks, .. } => answer.remarks("policy", version, remarks),
            Thought::NoPlan(Some(_), chain, _) => {
                answer.unmet_needs(version, note, chain);
                answer.rebuff(entry, note.time);
                answer.lack_of_help(entry);
            }
            _ => {}
        });
        Some(clause)
    }

    fn lack_of_help(&mut self, entry: u32) {
        let is_of_schemes = |(_, note): &&Versioned<Note>| {
            matches!(note.thought, Thought::NobodyWouldHelp | Thought::Bounded(Bound::Schemes(_)))
        };
        let last = self.notes_on(entry).find(is_of_schemes);
        if let Some((version, Note { thought: Thought::NobodyWouldHelp, time, .. })) = last {
            let text =
                version.narrator().no_scheme(crate::planner::NoScheme::NobodyWould(0), &self.who);
            self.say("scheme", *time, text, None);
        }
    }

    /// Whom the agent would not ask again, when it found no plan at some time.
    fn rebuff(&mut self, entry: u32, time: Time) {
        let is_rebuff = |(_, note): &&Versioned<Note>| {
            note.time == time && matches!(note.thought, Thought::Rebuffed(..))
        };
        let found = self.notes_on(entry).find(is_rebuff);
        if let Some((version, note)) = found
            && let Some((topic, clause, span)) = describe_hindrance(version, note, &self.who)
        {
            self.say(topic, None, format!("{clause}."), version.position(span));
        }
    }

    /// Each need from the goal down, and the beliefs by which the last one fails.
    fn unmet_needs(
        &mut self,
        version: &Version,
        note: &Note,
        chain: &[(Option<Work>, Reason, Vec<Ground>)],
    ) {
        let narrator = version.narrator();
        for (work, reason, _) in chain.iter().filter(|link| link.1.need.kind_to_differ().is_none())
        {
            let rule = work.map_or(&note.rule, |work| version.model().signature(work.task()));
            let need = narrator.phrase(&reason.need.condition, &reason.bindings, true);
            let text = format!(
                "\"{}\" needs that {need}{}.",
                spaced(&rule.name),
                narrator.amounts(reason)
            );
            self.say("need", None, text, version.position(reason.need.span));
        }
        let grounds = chain.last().into_iter().flat_map(|(_, _, grounds)| grounds);
        self.indented(|answer| grounds.for_each(|ground| answer.belief(version, ground)));
    }
}
