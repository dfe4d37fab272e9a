//! The course of a conversation. Each turn is an action of its own, with its speaker first.

use super::{ActionId, Expr, Slot, Spread, Value, Values};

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

    pub fn has_turn(&self, action: ActionId) -> bool {
        self.beats.iter().any(|beat| matches!(beat, Beat::Turn(turn) if turn.action == action))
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
