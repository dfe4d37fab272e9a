//! What a goal was worth, and what the policy made of it.

use super::{Answer, Version, Versioned, listed};
use crate::base::Time;
use crate::model::Reading;
use crate::narrate::{Narrator, spaced};
use crate::sim::Remark;
use crate::sim::tracing::{Note, Score, Thought};

/// How many of the venues that lost are named.
const RUNNERS_UP: usize = 3;

impl Answer<'_> {
    pub(super) fn remarks(&mut self, topic: &'static str, version: &Version, remarks: &[Remark]) {
        for Remark { label, value, span } in remarks {
            self.say(topic, None, format!("{label}: {value}."), version.position(*span));
        }
    }

    pub(super) fn scores(&mut self, (version, note): &Versioned<Note>, scores: &[Score]) {
        let (narrator, model) = (version.narrator(), version.model());
        let mut ranked: Vec<&Score> = scores.iter().collect();
        ranked.sort_by_key(|score| std::cmp::Reverse(score.value));
        let Some((best, others)) = ranked.split_first() else { return };
        let venue = |score: &Score| {
            score.venue.map(|venue| format!(" at {}", narrator.noun(venue))).unwrap_or_default()
        };
        let text = format!(
            "{} is worth {}{}.",
            narrator.aim(&note.rule, &note.args),
            best.value.rounded(),
            venue(best)
        );
        self.say("score", note.time, text, version.position(best.priority_span));
        self.indented(|answer| {
            if best.value != best.priority || best.weight.is_some() {
                answer.say(
                    "score",
                    None,
                    format!("Its priority is {}.", best.priority.rounded()),
                    version.position(best.priority_span),
                );
            }
            if let Some((factor, group, span)) = best.weight {
                let text = format!(
                    "The group \"{}\" weighs it by {factor}.",
                    spaced(&model.groups[group].name)
                );
                answer.say("score", None, text, version.position(span));
            }
            for &(layer, value, reading) in
                best.readings.iter().filter(|(_, _, reading)| *reading != Reading::Unknown)
            {
                let value = narrator.value(value, model[layer].ty, Narrator::noun);
                let text = format!(
                    "The {} there is {}, which seems {}.",
                    spaced(&model[layer].name),
                    spaced(&value),
                    reading.as_str()
                );
                answer.say("score", None, text, version.position(model[layer].span));
            }
            answer.remarks("score", version, &best.remarks);
            if !others.is_empty() {
                let others = others
                    .iter()
                    .take(RUNNERS_UP)
                    .map(|score| format!("{}{}", score.value.rounded(), venue(score)));
                answer.say(
                    "score",
                    None,
                    format!("It would be worth {}.", listed(others)),
                    version.position(best.priority_span),
                );
            }
        });
    }

    /// The last weighing of an entry up to some time, and the policy's word on it.
    pub(super) fn weighing(&mut self, entry: u32, until: Time) {
        let notes = || self.notes_on(entry).filter(move |(_, note)| note.time <= until);
        let weighed = notes().find(|(_, note)| matches!(note.thought, Thought::Weighed(_)));
        let decided =
            notes().find(|(_, note)| matches!(note.thought, Thought::Decided { delay: 0, .. }));
        for versioned @ (version, note) in weighed.into_iter().chain(decided) {
            match &note.thought {
                Thought::Weighed(scores) => self.scores(versioned, scores),
                Thought::Decided { remarks, .. } if !remarks.is_empty() => {
                    self.say(
                        "policy",
                        note.time,
                        "The policy says to go ahead.".to_owned(),
                        version.position(remarks[remarks.len() - 1].span),
                    );
                    self.indented(|answer| answer.remarks("policy", version, remarks));
                }
                _ => {}
            }
        }
    }
}
