//! What a goal was worth, what the policy made of it, and what has held it up.

use super::{Answer, Dated, Era, listed};
use crate::base::{Time, describe_duration};
use crate::model::{Reading, Value};
use crate::narrate::spaced;
use crate::planner::Verdict;
use crate::sim::Remark;
use crate::sim::tracing::{Note, Rival, Score, Thought};

/// How many of the venues that lost are named.
const RUNNERS_UP: usize = 3;

fn rival(era: &Era, rival: &Rival) -> String {
    let value = rival.value.map(|own| format!(", which holds the lead with {}", own.rounded()));
    format!("{}{}", era.narrator().aim(&rival.rule, &rival.args), value.unwrap_or_default())
}

impl Answer<'_> {
    fn remarks(&mut self, topic: &'static str, era: &Era, remarks: &[Remark]) {
        for Remark { label, value, span } in remarks {
            self.say(topic, None, format!("{label}: {value}."), era.at(*span));
        }
    }

    fn scores(&mut self, (era, note): &Dated<Note>, scores: &[Score]) -> Option<()> {
        let (narrator, model) = (era.narrator(), &*era.scenario.world.model);
        let mut ranked: Vec<&Score> = scores.iter().collect();
        ranked.sort_by_key(|own| std::cmp::Reverse(own.value));
        let (best, others) = ranked.split_first()?;
        let venue = |own: &Score| {
            own.venue.map(|own| format!(" at {}", narrator.noun(own))).unwrap_or_default()
        };
        let text = format!(
            "{} is worth {}{}.",
            narrator.aim(&note.rule, &note.args),
            best.value.rounded(),
            venue(best)
        );
        self.say("score", note.time, text, era.at(best.priority_span));
        self.beneath(|own| {
            if best.value != best.priority || best.weight.is_some() {
                own.say(
                    "score",
                    None,
                    format!("Its priority is {}.", best.priority.rounded()),
                    era.at(best.priority_span),
                );
            }
            if let Some((factor, group, span)) = best.weight {
                let text = format!(
                    "The group \"{}\" weighs it by {factor}.",
                    spaced(&model.groups[group].name)
                );
                own.say("score", None, text, era.at(span));
            }
            for &(layer, value, reading) in
                best.readings.iter().filter(|own| own.2 != Reading::Unknown)
            {
                let value = narrator.value(value, model[layer].ty, crate::narrate::Narrator::noun);
                let text = format!(
                    "The {} there is {}, which seems {}.",
                    spaced(&model[layer].name),
                    spaced(&value),
                    reading.as_str()
                );
                own.say("score", None, text, era.at(model[layer].span));
            }
            own.remarks("score", era, &best.remarks);
            if !others.is_empty() {
                let others = others
                    .iter()
                    .take(RUNNERS_UP)
                    .map(|own| format!("{}{}", own.value.rounded(), venue(own)));
                own.say(
                    "score",
                    None,
                    format!("It would be worth {}.", listed(others)),
                    era.at(best.priority_span),
                );
            }
        });
        Some(())
    }

    /// The last weighing of an entry up to some time, and the policy's word on it.
    pub(super) fn weighing(&mut self, entry: u32, until: Time) {
        let notes = || self.notes_on(entry).filter(move |own| own.1.time <= until);
        let weighed = notes().find(|own| matches!(own.1.thought, Thought::Weighed(_)));
        let decided =
            notes().find(|own| matches!(own.1.thought, Thought::Decided { delay: 0, .. }));
        for dated @ (era, note) in weighed.into_iter().chain(decided) {
            match &note.thought {
                Thought::Weighed(scores) => _ = self.scores(dated, scores),
                Thought::Decided { remarks, .. } if !remarks.is_empty() => {
                    self.say(
                        "policy",
                        note.time,
                        "The policy says to go ahead.".to_owned(),
                        era.at(remarks[remarks.len() - 1].span),
                    );
                    self.beneath(|own| own.remarks("policy", era, remarks));
                }
                _ => {}
            }
        }
    }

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
        let (narrator, model, who) = (era.narrator(), &*era.scenario.world.model, self.who.clone());
        let (topic, clause, span) = match &note.thought {
            Thought::Weighed(scores) => {
                return self
                    .scores(dated, scores)
                    .map(|()| format!("it is worth nothing to {who}"));
            }
            Thought::Outranked { value, by } => (
                "queue",
                format!("at {}, it does not beat {}", value.rounded(), rival(era, by)),
                by.rule.span,
            ),
            Thought::GaveWay(by) => {
                ("queue", format!("it has given way to {}", rival(era, by)), by.rule.span)
            }
            &Thought::Rebuffed(action, other, until) => {
                let (rule, other) = (&model[action].signature, narrator.noun(other));
                (
                    "need",
                    format!(
                        "\"{}\" with {other} has come to nothing, and {who} will not try it again before {until}",
                        spaced(&rule.name)
                    ),
                    rule.span,
                )
            }
            Thought::NoVenue(affordance, opens) => {
                let until = Some(opens)
                    .filter(|&&own| own != Time::NEVER)
                    .map(|own| format!(" until {own}"));
                (
                    "need",
                    format!(
                        "nowhere that {who} could go offers {}{}",
                        spaced(&model[*affordance]),
                        until.unwrap_or_default()
                    ),
                    note.rule.span,
                )
            }
            Thought::Decided { delay, instead, remarks } => {
                let instead = instead
                    .iter()
                    .map(|&own| format!("\"{}\"", spaced(&model[own].signature.name)));
                let instead = Some(instead)
                    .filter(|own| own.len() > 0)
                    .map(|own| format!(", in favour of {}", listed(own)));
                let clause = format!(
                    "the policy has put it off for {}{}",
                    describe_duration(*delay),
                    instead.unwrap_or_default()
                );
                (
                    "policy",
                    clause,
                    remarks.last().and_then(|own| own.span).unwrap_or(note.rule.span),
                )
            }
            Thought::NoPlan(verdict, chain) => {
                let worded = chain.iter().rev().find_map(|own| narrator.authors_reason(&own.1));
                let last = chain
                    .last()
                    .map(|own| narrator.phrase(&own.1.need.condition, &own.1.bindings, false));
                let lead = match verdict {
                    None => format!("{who} will not"),
                    Some(Verdict::Impossible) => format!("{who} sees no way"),
                    Some(Verdict::OutOfBudget) => format!("{who} has not thought of a way"),
                };
                let clause =
                    worded.or(last).map_or(lead.clone(), |reason| format!("{lead}: {reason}"));
                (
                    if verdict.is_some() { "need" } else { "norm" },
                    clause,
                    chain.last().map_or(note.rule.span, |own| own.1.need.span),
                )
            }
            _ => return None,
        };
        self.say(topic, note.time, format!("{clause}."), era.at(span));
        self.beneath(|own| match &note.thought {
            Thought::Decided { remarks, .. } => own.remarks("policy", era, remarks),
            Thought::NoPlan(Some(_), chain) => {
                for (work, reason, _) in chain {
                    let rule = work.map_or(&note.rule, |own| model.signature(own.task()));
                    let amounts =
                        reason.amounts.filter(|own| !own.contains(&Value::NOTHING)).map(|own| {
                            let [left, right] = own.map(|own| {
                                narrator.value(
                                    own,
                                    reason.need.condition.literal().0.args[0].ty,
                                    crate::narrate::Narrator::noun,
                                )
                            });
                            format!(" ({left} against {right})")
                        });
                    let need = narrator.phrase(&reason.need.condition, &reason.bindings, true);
                    let text = format!(
                        "\"{}\" needs that {need}{}.",
                        spaced(&rule.name),
                        amounts.unwrap_or_default()
                    );
                    own.say("need", None, text, era.at(reason.need.span));
                }
                own.beneath(|own| {
                    chain
                        .last()
                        .into_iter()
                        .flat_map(|own| &own.2)
                        .for_each(|ground| own.belief(era, ground))
                });
            }
            _ => {}
        });
        Some(clause)
    }
}
