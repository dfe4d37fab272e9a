//! When an agent meant to set about a goal with a deadline, and whether it could be in time.

use super::Answer;
use crate::base::{Time, describe_duration};
use crate::planner::Departure;
use crate::sim::tracing::Thought;

impl Answer<'_> {
    /// For an entry that was taken up at the time `began`.
    pub(super) fn deadline(&mut self, entry: u32, began: Time) {
        let noted = self.notes_on(entry).find_map(|(version, note)| match note.thought {
            Thought::Deadline(deadline, Some(departure)) => {
                Some((version, note, deadline, departure))
            }
            _ => None,
        });
        let Some((version, note, deadline, Departure { time, takes })) = noted else { return };
        let (who, length) = (&self.who, describe_duration(takes));
        let text = if began + takes <= deadline {
            format!(
                "It takes {length}, so {who} meant to set about it by {time}, to be in time for {deadline}."
            )
        } else if note.time <= time {
            format!(
                "{who} could not make it by {deadline}: it takes {length}, and {who} meant to set about it at {time}, but could not until {began}."
            )
        } else {
            format!(
                "{who} could not make it by {deadline}: it takes {length}, and it was {} already.",
                note.time
            )
        };
        let model = version.model();
        let goal = model.names.goals.get(&note.rule.name);
        let span = goal.and_then(|goal| Some(model[goal].deadline.as_ref()?.1));
        self.say("deadline", note.time, text, version.position(span));
    }
}
