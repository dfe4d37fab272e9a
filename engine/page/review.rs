//! The debrief, with the words that go round it.

use serde::{Deserialize, Serialize};

use super::visit::Visit;
use crate::marking::Headings;
use crate::protocol::{Failure, json};

#[derive(Deserialize)]
pub struct Learner {
    learner: Option<String>,
}

/// Each list has one item for each of the debrief's customs, conduct or questions.
#[derive(Serialize)]
pub struct Review {
    debrief: json::Debrief,
    headings: Headings,
    verdicts: Vec<String>,
    offences: Vec<String>,
    choice_headings: Vec<String>,
    answer_verdicts: Vec<String>,
    common_source: Option<String>,
    result: Option<String>,
}

impl Visit<'_> {
    pub fn review(&mut self, Learner { learner }: Learner) -> Result<Review, Failure> {
        let simulation = &mut self.show.playback.simulation;
        learner.iter().for_each(|name| simulation.set_learner(name));
        let debrief =
            simulation.debrief().ok_or_else(|| Failure::refused("nobody is being played"))?;
        let (words, conduct) = (simulation.interface(), debrief.conduct.iter());
        Ok(Review {
            headings: debrief.headings(words),
            verdicts: debrief.customs.iter().map(|custom| debrief.verdict(custom, words)).collect(),
            offences: conduct.clone().map(|conduct| conduct.offence(words)).collect(),
            choice_headings: conduct.map(|conduct| words.line(conduct.choice_heading())).collect(),
            answer_verdicts: debrief
                .questions
                .iter()
                .map(|answered| answered.verdict(words))
                .collect(),
            common_source: debrief.common_source().cloned(),
            result: simulation.result(),
            debrief: debrief.into(),
        })
    }
}
