//! Why an agent has not done something, and how a goal of its stands.

use super::{Answer, Dated};
use crate::model::{GoalId, Task};
use crate::narrate::spaced;
use crate::sim::tracing::Thought;
use crate::sim::{Record, RecordKind};

const MOST_SETBACKS: usize = 3;
/// How deep in the outline one goal may still be explained by another.
const DEEPEST: usize = 3;

/// How a goal or a task stands.
pub(super) enum Standing {
    /// It has been done, or is being done.
    Done(String),
    /// Why it has not.
    Undone(String),
}

impl<'a> Answer<'a> {
    /// Gives the summary. Where a goal and an action share the name, it is about the goal.
    pub(super) fn undone(&mut self, name: &str) -> Option<String> {
        let names = &self.town.model.names;
        let (standing, verb) = match names.goals.get(name) {
            Some(goal) => (self.goal(goal), "achieved"),
            None => match names.tasks.get(name)? {
                Task::Action(id) if self.town.model[id].is_mishap() => {
                    return Some(self.mishap(id));
                }
                task => (self.task(task), "done"),
            },
        };
        Some(match standing {
            Standing::Done(how) => format!("{} {how}.", self.who),
            Standing::Undone(why) => {
                let stretch =
                    self.inquiry.since.map_or("By".to_owned(), |own| format!("From {own} to"));
                format!(
                    "{stretch} {}, {} has not {verb} \"{}\", because {why}.",
                    self.town.now,
                    self.who,
                    spaced(name)
                )
            }
        })
    }

    fn goal(&mut self, id: GoalId) -> Standing {
        let (town, goal) = (self.town, &self.town.model[id]);
        let name = &goal.signature.name;
        self.explained.push(name.clone());
        let queue = town.queue(self.agent);
        let entry = queue.iter().find(|own| own.goal == Some(id));
        if let Some(entry) = entry.filter(|own| own.state.has_turn()) {
            let purpose = self.pursuit(entry);
            return Standing::Done(format!("is {purpose}"));
        }
        let achieved = self.deeds(name).find(|own| matches!(own.1.kind, RecordKind::Achieved(_)));
        let noted = self
            .inquiry
            .notes
            .iter()
            .rev()
            .find(|own| own.1.entry != 0 && own.1.rule.name == *name);
        let is_latest = |own: &&Dated<Record>| {
            entry.is_none() && noted.is_none_or(|note| note.1.time <= own.1.time)
        };
        if let Some(dated @ (_, record)) = achieved.filter(is_latest) {
            self.tell("goal", dated);
            self.chain([record.id]);
            return Standing::Done(format!("did achieve \"{}\", at {}", spaced(name), record.time));
        }
        achieved.into_iter().for_each(|own| self.tell("goal", own));
        let why = match entry.map(|own| own.serial).or(noted.map(|own| own.1.entry)) {
            Some(serial) => self.held_up(serial, name, entry.is_some()),
            None => self.never_arose(id),
        };
        match achieved {
            Some(own) => Standing::Done(format!(
                "did achieve \"{}\" at {}, and has not since, because {why}",
                spaced(name),
                own.1.time
            )),
            None => Standing::Undone(why),
        }
    }

    /// The setbacks among what an entry has followed from, oldest first.
    pub(super) fn setbacks(&mut self, last: Option<u64>) {
        let inquiry = self.inquiry;
        let earlier = |own: &&'a Dated<Record>| inquiry.first_cause(&own.1);
        let line = std::iter::successors(last.and_then(|own| inquiry.record(own)), earlier);
        let own = line
            .take_while(|own| own.1.agent == own.0.agent)
            .filter(|own| matches!(own.1.kind, RecordKind::Setback(..)));
        own.take(MOST_SETBACKS)
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .for_each(|own| self.tell("need", inquiry.behind(own)));
    }

    fn held_up(&mut self, serial: u32, name: &str, is_queued: bool) -> String {
        self.motive(serial);
        let last =
            self.deeds(name).next().filter(|own| !matches!(own.1.kind, RecordKind::Achieved(_)));
        self.setbacks(last.map(|own| own.1.id));
        if self
            .notes_on(serial)
            .any(|own| matches!(own.1.thought, Thought::Outranked { .. } | Thought::Decided { .. }))
        {
            self.weighing(serial, self.town.now);
        }
        let queue = self.town.queue(self.agent);
        let leader = queue.iter().find(|own| is_queued && own.state.has_turn());
        let hindrance = self.hindrance(serial).map(|why| {
            match leader.map(|own| self.era.narrator().aim(own.signature, own.args)) {
                Some(aim) if !why.contains(&aim) => {
                    format!("{why}; and now {} is busy with {aim}", self.who)
                }
                _ => why,
            }
        });
        let lapse = self.notes_on(serial).find(|own| matches!(own.1.thought, Thought::Lapsed));
        if let Some((era, note)) = lapse {
            self.say(
                "goal",
                note.time,
                "The goal lapses: it has waited too long, or the reason for it is gone.".to_owned(),
                era.at(note.rule.span),
            );
        } else if let Some(last) = last.filter(|_| !is_queued || hindrance.is_none()) {
            self.tell("goal", last);
        }
        hindrance.unwrap_or_else(|| match (is_queued, last.map(|own| &own.1.kind)) {
            (true, Some(RecordKind::Stuck(..))) => "its plans keep falling through".to_owned(),
            (true, _) => "it is still waiting for its turn".to_owned(),
            (false, _) => "the goal was given up".to_owned(),
        })
    }

    pub(super) fn other_goal(&mut self, id: GoalId, lead: &str) -> Option<Standing> {
        let signature = &self.town.model[id].signature;
        (self.depth <= DEEPEST && !self.explained.contains(&signature.name)).then_some(())?;
        self.say(
            "goal",
            None,
            format!("{lead} the goal \"{}\".", spaced(&signature.name)),
            self.era.at(signature.span),
        );
        Some(self.beneath(|own| own.goal(id)))
    }
}
