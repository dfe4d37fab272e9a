//! What a player is asked about a play. No question has any bearing on the town.

use super::{Expr, Says, Signature, Upon};

/// Its first parameter, if it has any, is the player.
#[derive(Debug)]
pub struct Question {
    pub signature: Signature,
    pub cue: QuestionCue,
    pub when: Expr,
    pub asks: Says,
    pub answers: Vec<PossibleAnswer>,
    pub explanation: Says,
    pub source: Option<String>,
    /// Its share in the score.
    pub worth: u32,
}

#[derive(Debug)]
pub enum QuestionCue {
    /// The first time that the player sees one of these end.
    After(Vec<Upon>),
    /// As soon as its `when` holds.
    When,
    End,
}

#[derive(Debug)]
pub struct PossibleAnswer {
    pub words: Says,
    pub is_right: Expr,
}
