//! Why a norm has not been broken, and why a breach has given no offence.

use super::mishaps::times;
use super::{Answer, Versioned, listed, quoted};
use crate::model::*;
use crate::narrate::spaced;
use crate::sim::tracing::{Attempted, Note, Thought};
use crate::sim::{Record, RecordKind};

/// `"demur", then "accept" or "decline"`. `None` if the norm requires no steps.
fn required_steps(model: &Model, norm: &Norm) -> Option<String> {
    let stage = |steps: &Vec<RequiredStep>| {
        let names: Vec<_> =
            steps.iter().map(|step| quoted(&model[step.action].signature)).collect();
        names.join(" or ")
    };
    norm.requires.stages.iter().map(stage).reduce(|earlier, next| format!("{earlier}, then {next}"))
}

impl Answer<'_> {
    /// Gives the summary.
    pub(super) fn breach(&mut self, id: NormId) -> String {
        let name = &self.town.model[id].signature.name;
        let is_breach =
            |(_, record): &&Versioned<Record>| matches!(record.kind, RecordKind::Breach(_));
        let (who, custom) = (self.who.clone(), spaced(name));
        match self.records_about(name).find(is_breach) {
            Some(versioned @ (_, record)) => {
                self.tell("norm", versioned);
                let offence = self.offence(versioned);
                self.bounds(0, name);
                self.chain([record.id]);
                format!("{who} did break \"{custom}\", at {}, and {offence}.", record.time)
            }
            None => {
                let why = self.unbroken(id);
                format!("{}, {who} has not broken \"{custom}\", because {why}.", self.stretch())
            }
        }
    }

    /// Who took offence at a breach, or why nobody did, as a clause.
    fn offence(&mut self, (version, breach): &Versioned<Record>) -> String {
        let narrator = version.narrator();
        let offences = self.inquiry.records.iter().filter(|(_, record)| {
            matches!(record.kind, RecordKind::Offended(_)) && record.causes.contains(&breach.id)
        });
        let offended: Vec<EntityId> = offences.filter_map(|(_, record)| record.agent).collect();
        let witnesses = self.inquiry.judges.get(&breach.id).map_or(&[][..], Vec::as_slice);
        let unmoved: Vec<EntityId> =
            witnesses.iter().copied().filter(|witness| !offended.contains(witness)).collect();
        let names = |agents: &[EntityId]| listed(agents.iter().map(|&agent| narrator.noun(agent)));
        let position = version.position(version.rule(breach).map(|rule| rule.span));
        let text = format!("Seen by: {}. Offended: {}.", names(witnesses), names(&offended));
        self.indented(|answer| answer.say("witnesses", breach.time, text, position));
        match (&offended[..], &unmoved[..]) {
            ([], []) => "nobody took offence, since nobody saw it".to_owned(),
            ([], _) => format!("nobody took offence, since it is no custom of {}", names(&unmoved)),
            _ => format!("{} took offence", names(&offended)),
        }
    }

    fn unbroken(&mut self, id: NormId) -> String {
        let (model, who) = (&*self.town.model, self.who.clone());
        let norm @ Norm { signature, .. } = &model[id];
        let attempts = self.attempts(|model, about| {
            matches!(about, Attempted::Norm(norm, _) if model[norm].signature.name == signature.name)
        });
        // One time that it applied says more than any number when it did not.
        let telling = attempts.iter().rfind(|(_, attempt)| attempt.obstacle.is_none());
        let triggers = norm.triggers.iter().map(|upon| quoted(&model[upon.action].signature));
        let lying = norm.lying.map(|_| "lying".to_owned());
        let triggers = triggers.chain(lying).collect::<Vec<_>>().join(" or ");
        let is_kept_from = |(_, note): &&Versioned<Note>| matches!(&note.thought, Thought::NoPlan(None, _, Some(reason)) if reason.need.span == norm.span);
        let bound = signature.parameters[0].kind;
        let (why, time) = match telling.or(attempts.last()) {
            _ if !model.is_a(self.agent.kind(), bound) => {
                let [bound, actual] =
                    [bound, self.agent.kind()].map(|kind| model.describe(Type::Thing(kind)));
                (format!("it binds {bound}, and {who} is {actual}"), None)
            }
            None if self.town.owes(self.agent, id) => {
                ("there is still time for what it requires".to_owned(), None)
            }
            None if let Some(condition) = &norm.arises => {
                let condition = self.version.narrator().as_written(condition, signature);
                (
                    format!(
                        "{who} has done what it requires whenever `{condition}` has held, if it ever has"
                    ),
                    None,
                )
            }
            None if let Some((version, note)) = self.inquiry.notes.iter().rfind(is_kept_from) => {
                let aim = version.narrator().aim(&note.rule, &note.args);
                (
                    format!("{who} keeps it, and has left {aim} undone sooner than break it"),
                    Some(note.time),
                )
            }
            None if norm.timing == Timing::Never
                && self.town.with_truth(|truth| truth.keeps(self.agent, id)) =>
            {
                (
                    format!(
                        "{who} keeps it, and has stayed clear of {triggers} wherever it applied"
                    ),
                    None,
                )
            }
            None => (
                format!("it is about {triggers}, which {who} has not done in a way that it covers"),
                None,
            ),
            Some((version, attempt)) => {
                let Attempted::Norm(_, action) = attempt.about else { return String::new() };
                let deed =
                    version.narrator().aim(&version.model()[action].signature, &attempt.args);
                let required = required_steps(model, norm);
                let outcome = match (&attempt.obstacle, required) {
                    (Some(obstacle), _) => {
                        format!("it did not apply: {}", self.obstacle(version, obstacle).0)
                    }
                    (None, Some(required)) if self.town.owes(self.agent, id) => {
                        format!("there is still time for {required}")
                    }
                    (None, Some(required)) if self.has_done(norm) => {
                        format!("{who} kept it with {required}")
                    }
                    (None, _) => "it is judged only once that is done".to_owned(),
                };
                let count = times(attempts.len());
                let clause = format!(
                    "it came into question {count}, and when {who} began {deed}, {outcome}"
                );
                (clause, Some(attempt.time))
            }
        };
        self.say("norm", time, format!("{why}."), self.version.position(norm.span));
        why
    }

    /// Whether the agent has taken the step that a norm requires.
    fn has_done(&self, norm: &Norm) -> bool {
        norm.requires.steps().any(|step| {
            let mut records = self.records_about(&self.town.model[step.action].signature.name);
            records.any(|(_, record)| matches!(record.kind, RecordKind::Done(_)))
        })
    }
}
