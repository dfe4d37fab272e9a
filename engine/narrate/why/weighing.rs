//! What a goal was worth, and what the policy made of it.

use super::{Answer, Dated, Era, listed};
use crate::base::Time;
use crate::model::Reading;
use crate::narrate::{Narrator, spaced};
use crate::sim::Remark;
use crate::sim::tracing::{Note, Score, Thought};

/// How many of the venues that lost are named.
const RUNNERS_UP: usize = 3;

impl Answer<'_> {
    pub(super) fn remarks(&mut self, topic: &'static str, era: &Era, remarks: &[Remark]) {
        for Remark { label, value, span } in remarks {
            self.say(topic, None, format!("{label}: {value}."), era.at(*span));
        }
    }

    pub(super) fn scores(&mut self, (era, note): &Dated<Note>, scores: &[Score]) -> Option<()> {
        let (narrator, model) = (era.narrator(), era.model());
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
                let value = narrator.value(value, model[layer].ty, Narrator::noun);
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
}
