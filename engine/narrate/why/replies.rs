//! Why a choice in a conversation has not been made.

use super::mishaps::times;
use super::{Answer, quoted};
use crate::model::*;
use crate::sim::tracing::{Attempted, Closed};

pub(super) fn describe_closure(closed: Closed, who: &str) -> String {
    match closed {
        Closed::Spent => "it had been made once already".to_owned(),
        Closed::RestsUntil(until) => format!("it was resting until {until}"),
        Closed::Unmet => "its `when` did not hold".to_owned(),
        Closed::NothingToTell => format!("{who} had no news for the listener"),
    }
}

impl Answer<'_> {
    /// Tells of the last time that it was open, or else of the last time that it came up.
    pub(super) fn reply_not_made(&mut self, id: ActionId) -> String {
        let (model, who) = (&*self.town.model, &self.who);
        let signature = &model[id].signature;
        let attempts = self.attempts(|model, about| match about {
            Attempted::Reply(reply, _) => model[reply].signature.name == signature.name,
            _ => false,
        });
        let open = attempts.iter().rfind(|(_, attempt)| attempt.obstacle.is_none());
        let last = open.or(attempts.last());
        let count = times(attempts.len());
        let why = match last.map(|(version, last)| (version, last.time, &last.obstacle, last.about))
        {
            Some((version, time, Some(obstacle), _)) => {
                format!("it came up {count}, and at {time} {}", self.obstacle(version, obstacle).0)
            }
            Some((_, time, None, Attempted::Reply(_, weight))) => {
                format!(
                    "it was open at {time}, with a weight of {weight}, and {who} chose otherwise"
                )
            }
            _ => {
                let whole = model.conversation_of(id).map(|(whole, _)| &model[whole].signature);
                let whole = whole.map(quoted).unwrap_or_default();
                format!("no {whole} has come to where {who} could say it")
            }
        };
        let time = last.map(|(_, attempt)| attempt.time);
        self.say("condition", time, format!("{why}."), self.version.position(signature.span));
        why
    }
}
