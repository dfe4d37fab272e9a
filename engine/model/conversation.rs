//! The course of a conversation. Each turn is an action of its own, with its speaker first.

use super::{ActionId, Call, Expr, Model, Slot, Spread, Task, Telling, Value, Values};

#[derive(Clone, Debug)]
pub struct Conversation {
    pub beats: Vec<Beat>,
    /// How long each spoken turn lasts.
    pub pace: Spread,
}

/// Each leads to the next, unless it names another by position. Its expressions are about the
/// conversation's parameters.
#[derive(Clone, Debug)]
pub enum Beat {
    Turn(Turn),
    Menu { replies: Vec<Reply>, if_none: usize },
    Unless(Expr, usize),
    Jump(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub action: ActionId,
    /// Among the conversation's parameters.
    pub speaker: Slot,
}

#[derive(Clone, Debug)]
pub struct Reply {
    pub turn: Turn,
    /// The beat that is that turn.
    pub leads_to: usize,
    pub when: Option<Expr>,
    pub priority: Option<Expr>,
    pub is_once: bool,
    pub again_after: Option<Expr>,
}

impl Turn {
    /// Its action's arguments, from the conversation's.
    pub fn args(self, of_conversation: &[Value]) -> Values {
        let mut args = Values::from_slice(of_conversation);
        args[..=self.speaker].rotate_right(1);
        args
    }
}

impl Conversation {
    /// The turns that are sure to come from some beat on, up to the next choice or `if`.
    pub fn turns_from(&self, position: usize) -> impl Iterator<Item = Turn> {
        self.beats[position..].iter().map_while(|beat| match beat {
            Beat::Turn(turn) => Some(*turn),
            Beat::Menu { .. } | Beat::Unless(..) | Beat::Jump(_) => None,
        })
    }

    pub fn replies(&self) -> impl Iterator<Item = &Reply> {
        self.beats.iter().flat_map(|beat| match beat {
            Beat::Menu { replies, .. } => &replies[..],
            Beat::Turn(_) | Beat::Unless(..) | Beat::Jump(_) => &[],
        })
    }

    /// For each beat, whether it can lead to `goal` with no `back to`.
    pub fn leading_to(&self, goal: usize) -> Vec<bool> {
        let mut leads = vec![false; self.beats.len() + 1];
        leads[goal] = true;
        for position in (0..goal).rev() {
            leads[position] = match &self.beats[position] {
                Beat::Turn(_) => leads[position + 1],
                Beat::Menu { replies, if_none } => {
                    leads[*if_none] || replies.iter().any(|reply| leads[reply.leads_to])
                }
                Beat::Unless(_, otherwise) => leads[position + 1] || leads[*otherwise],
                Beat::Jump(target) => *target > position && leads[*target],
            };
        }
        leads
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let of_beats = self.beats.iter().flat_map(|beat| match beat {
            Beat::Menu { replies, .. } => replies
                .iter()
                .flat_map(|reply| [&reply.when, &reply.priority, &reply.again_after])
                .flatten()
                .collect(),
            Beat::Unless(condition, _) => vec![condition],
            Beat::Turn(_) | Beat::Jump(_) => Vec::new(),
        });
        of_beats.chain(self.pace.ends())
    }
}

impl Model {
    /// The conversation that an action is a choice in.
    pub fn conversation_of(&self, choice: ActionId) -> Option<(ActionId, &Reply)> {
        self[choice].is_turn.then_some(())?;
        self.actions.iter().enumerate().find_map(|(index, action)| {
            let mut replies = action.conversation.as_ref()?.replies();
            Some((ActionId::new(index), replies.find(|reply| reply.turn.action == choice)?))
        })
    }

    /// What an action is sure to tell. In a conversation that is what comes before the first menu
    /// or fork, each with its turn.
    pub fn sure_tellings(&self, id: ActionId) -> impl Iterator<Item = (Option<Turn>, &Telling)> {
        let turns = self[id].conversation.iter().flat_map(|talk| talk.turns_from(0));
        let of_turns = turns
            .flat_map(|turn| self[turn.action].tells.iter().map(move |told| (Some(turn), told)));
        self[id].tells.iter().map(|told| (None, told)).chain(of_turns)
    }

    /// Nobody can make a choice on its own, so a step that names one is its whole conversation.
    pub fn with_its_conversation(&self, mut step: Call) -> Call {
        let Task::Action(choice) = step.task else { return step };
        let Some((whole, reply)) = self.conversation_of(choice) else { return step };
        step.args[..=reply.turn.speaker].rotate_left(1);
        Call { task: Task::Action(whole), args: step.args, choice: Some(choice) }
    }
}
