//! Why an agent has not done something, and how a goal of its stands.

use super::{Answer, Versioned};
use crate::model::{GoalId, NormId, Task};
use crate::narrate::spaced;
use crate::sim::tracing::Thought;
use crate::sim::{Record, RecordKind};

const MAX_SETBACKS: usize = 3;
/// How deep in the outline one goal may still be explained by another.
const MAX_DEPTH: usize = 3;

/// How a goal or a task stands.
pub(super) enum Status {
    /// It has been done, or is being done.
    Done(String),
    /// Why it has not.
    Undone(String),
}

impl<'a> Answer<'a> {
    /// Gives the summary. Where a goal and an action share the name, it is about the goal.
    pub(super) fn undone(&mut self, name: &str) -> Option<String> {
        let names = &self.town.model.names;
        let (status, verb) = match names.goals.get(name) {
            Some(goal) => (self.goal(goal), "achieved"),
            None => match names.tasks.get(name) {
                Some(Task::Action(id)) if self.town.model[id].is_mishap() => {
                    return Some(self.mishap(id));
                }
                Some(task) => (self.task(task), "done"),
                None => {
                    let mut norms = self.town.model.norms.iter();
                    let norm = norms.position(|norm| norm.signature.name == name)?;
                    return Some(self.breach(NormId::new(norm)));
                }
            },
        };
        Some(match status {
            Status::Done(how) => format!("{} {how}.", self.who),
            Status::Undone(why) => {
                format!(
                    "{}, {} has not {verb} \"{}\", because {why}.",
                    self.stretch(),
                    self.who,
                    spaced(name)
                )
            }
        })
    }

    fn goal(&mut self, id: GoalId) -> Status {
        let (town, goal) = (self.town, &self.town.model[id]);
        let name = &goal.signature.name;
        self.explained.push(name.clone());
        let queue = town.queue(self.agent);
        let entry = queue.iter().find(|entry| entry.goal == Some(id));
        if let Some(entry) = entry.filter(|entry| entry.state.has_turn()) {
            let purpose = self.pursuit(entry);
            return Status::Done(format!("is {purpose}"));
        }
        let achieved = self
            .records_about(name)
            .find(|(_, record)| matches!(record.kind, RecordKind::Achieved(_)));
        let noted = self
            .inquiry
            .notes
            .iter()
            .rev()
            .find(|(_, note)| note.entry != 0 && note.rule.name == *name);
        let is_latest = |(_, record): &&Versioned<Record>| {
            entry.is_none() && noted.is_none_or(|(_, note)| note.time <= record.time)
        };
        if let Some(versioned @ (_, record)) = achieved.filter(is_latest) {
            if let Some(first) = noted.and_then(|(_, note)| self.notes_on(note.entry).last()) {
                self.raised_by_script(name, &first.1.args, first.1.time);
            }
            self.tell("goal", versioned);
            self.chain([record.id]);
            return Status::Done(format!("did achieve \"{}\", at {}", spaced(name), record.time));
        }
        achieved.into_iter().for_each(|versioned| self.tell("goal", versioned));
        let why = match entry.map(|entry| entry.serial).or(noted.map(|(_, note)| note.entry)) {
            Some(serial) => self.held_up(serial, name, entry.is_some()),
            None => {
                let why = self.never_arose(id);
                self.bounds(0, name);
                why
            }
        };
        match achieved {
            Some((_, record)) => Status::Done(format!(
                "did achieve \"{}\" at {}, and has not since, because {why}",
                spaced(name),
                record.time
            )),
            None => Status::Undone(why),
        }
    }

    /// Tells the latest setbacks in the agent's chain of causes that ends with `last`, oldest
    /// first.
    pub(super) fn setbacks(&mut self, last: Option<u64>) {
        let inquiry = self.inquiry;
        let earlier = |(_, record): &&'a Versioned<Record>| inquiry.first_cause(record);
        let line = std::iter::successors(last.and_then(|id| inquiry.record(id)), earlier);
        let setbacks = line
            .take_while(|(version, record)| record.agent == version.agent)
            .filter(|(_, record)| matches!(record.kind, RecordKind::Setback(..)));
        setbacks
            .take(MAX_SETBACKS)
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .for_each(|setback| self.tell("need", inquiry.underlying_cause(setback)));
    }

    fn held_up(&mut self, serial: u32, name: &str, is_queued: bool) -> String {
        let first = self.notes_on(serial).last().map(|(_, note)| note);
        if let (None, Some(first)) = (self.motive(serial), first) {
            self.raised_by_script(name, &first.args, first.time);
        }
        let dropped =
            first.filter(|_| !is_queued).and_then(|first| self.dropped_by_script(name, first.time));
        let last = self
            .records_about(name)
            .next()
            .filter(|(_, record)| !matches!(record.kind, RecordKind::Achieved(_)));
        self.setbacks(last.map(|(_, record)| record.id));
        if self.notes_on(serial).any(|(_, note)| {
            matches!(note.thought, Thought::Outranked { .. } | Thought::Decided { .. })
        }) {
            self.weighing(serial, self.town.now);
        }
        let queue = self.town.queue(self.agent);
        let leader = queue.iter().find(|entry| is_queued && entry.state.has_turn());
        let hindrance = self.hindrance(serial).map(|why| {
            match leader.map(|entry| self.version.narrator().aim(entry.signature, entry.args)) {
                Some(aim) if !why.contains(&aim) => {
                    format!("{why}; and now {} is busy with {aim}", self.who)
                }
                _ => why,
            }
        });
        self.bounds(serial, name);
        let lapse = self.notes_on(serial).find(|(_, note)| matches!(note.thought, Thought::Lapsed));
        if let Some((version, note)) = lapse {
            self.say(
                "goal",
                note.time,
                "The goal lapses: it has waited too long, or the reason for it is gone.".to_owned(),
                version.position(note.rule.span),
            );
        } else if let Some(last) = last.filter(|_| !is_queued || hindrance.is_none()) {
            self.tell("goal", last);
        }
        dropped.or(hindrance).unwrap_or_else(|| {
            match (is_queued, last.map(|(_, record)| &record.kind)) {
                (true, Some(RecordKind::Stuck(..))) => "its plans keep falling through".to_owned(),
                (true, _) => "it is still waiting for its turn".to_owned(),
                (false, _) => "the goal was given up".to_owned(),
            }
        })
    }

    pub(super) fn other_goal(&mut self, id: GoalId, lead: &str) -> Option<Status> {
        let signature = &self.town.model[id].signature;
        if self.depth > MAX_DEPTH || self.explained.contains(&signature.name) {
            return None;
        }
        self.say(
            "goal",
            None,
            format!("{lead} the goal \"{}\".", spaced(&signature.name)),
            self.version.position(signature.span),
        );
        Some(self.indented(|answer| answer.goal(id)))
    }
}
