//! The clauses of a block, as they were written. Those of only one sort of block have an enum of
//! their own, so that the compiler handles a new one in one place.

use crate::base::{Number, Span};
use crate::syntax::testing::{Pattern, Step};
use crate::syntax::tree::*;

#[derive(Clone, Debug)]
pub enum Clause {
    When(Expr),
    Upon(Call),
    /// With the parameter that takes the teller, or whoever refuses.
    UponStir(Stir, Call, Option<Name>),
    OnlyFor(Vec<Name>),
    OnlyWithin(Vec<Name>),
    Needs(Expr),
    Otherwise(Wording),
    Costs(Expr),
    Priority(Expr),
    Effect(Effect),
    Says(Moment, Wording),
    Notable,
    Look(LookClause),
    OfDeed(DeedClause),
    OfStory(StoryClause),
    OfAction(ActionClause),
    OfGoal(GoalClause),
    OfEvent(EventClause),
    OfGroup(GroupClause),
    OfNorm(NormClause),
    OfQuestion(QuestionClause),
    OfOccasion(OccasionClause),
    OfMotion(MotionClause),
    OfPhase(PhaseClause),
}

/// Mishaps, the outcomes of `sometimes` and occasions are compiled as actions, and have some of these.
#[derive(Clone, Debug)]
pub enum ActionClause {
    Occupies(Expr),
    Takes(Spread),
    Uses(PartChoices),
    Prefers(Vec<Name>),
    Together(Vec<Call>),
    Resumes(bool),
    GivesWayAbove(Expr),
    With(Name, Option<PartChoices>),
    RefusedIf(Expr),
    FromAfar,
    Waits(Expr),
    Follows(Expr, Spread),
    Speed(Expr),
    Stops(Expr),
    Throws {
        thing: Expr,
        target: Expr,
        scatter: Option<Expr>,
    },
    Dodges(Expr),
    AboutEvery(Expr),
    Heard(Expr),
    Seen(Expr),
    /// How far the performer sees or hears meanwhile. With no distance, not at all.
    Sight(Option<Expr>),
    Hearing(Option<Expr>),
    Woken {
        by_sounds: bool,
        by: Vec<Call>,
    },
    /// With no listener, it is anyone who sees or hears.
    Tells(Option<Expr>, Message),
    Asks(Expr, Message),
    /// Which partner shows it, if not the performer.
    Shows(Option<Name>, Call),
    Spot(SpotWish),
    /// Whose face it is, if not that of the first parameter.
    Looks(Option<Name>, Mood, Option<Expr>),
    Sometimes {
        percent: Expr,
        instead: bool,
        outcome: Block,
    },
    /// The action is a conversation.
    Talk(Vec<Beat>),
    /// The action is one turn of a conversation.
    Turn,
}

#[derive(Clone, Debug)]
pub enum GoalClause {
    Seeks {
        affordance: Name,
        venue: Name,
        kind: Option<Name>,
    },
    Considers(Number),
    ClaimedBy(Number),
    While(Expr),
    /// Each with its deadline, if it has one.
    Wants(Expr, Option<Expr>),
    WantsDone(Call, Option<Expr>),
    /// With the parameters that follow `for any`.
    Again(Expr, Vec<Name>),
    Lapses(Expr),
    AboutEvery(Expr),
    GoesBy(Name),
    Compulsory,
    LooksFor {
        person: Expr,
        places: Vec<Expr>,
    },
}

/// Of an event, or of one of its methods.
#[derive(Clone, Debug)]
pub enum EventClause {
    Steps(Vec<Call>),
    Method(Block),
}

#[derive(Clone, Debug)]
pub enum GroupClause {
    Members(Expr),
    Weighs(Vec<(Name, Number)>),
    /// Whether it is friendly, the layer, and its values.
    Stance(bool, Name, Vec<Name>),
    Avoids,
    Policy(Name),
    Gloss(Gloss),
    Tendency(Name, Spread),
}

#[derive(Clone, Debug)]
pub enum NormClause {
    Among(Vec<Name>),
    JudgesAnyone,
    JudgedWhenFoundOut,
    JudgedBy(Vec<Name>),
    Trigger(Timing, Call),
    /// With the name after `to`.
    ForbidsLying(Option<Name>),
    Upon(Expr),
    Again(Expr),
    /// This and the next two have their `within`.
    Requires(Vec<Due>, Option<Expr>),
    RequiresState(Expr, Option<Expr>),
    MendedBy(Vec<Due>, Option<Expr>),
    Offence(Expr),
    Explain(Wording),
    Advice(Wording),
    Called(Wording),
    Worth(Number),
    Source(String),
}

/// One stage of what a norm requires: any of some actions, some number of times.
#[derive(Clone, Debug)]
pub struct Due {
    pub calls: Vec<Call>,
    pub times: Option<(Number, Span)>,
}

/// A question also has `when`, and a norm's `explain`, `worth` and `source`.
#[derive(Clone, Debug)]
pub enum QuestionClause {
    AfterThePlay,
    /// With no brackets, any arguments will do.
    After(Name, Option<Call>),
    Asks(Wording),
    /// Whether it is right, and its words in each language.
    Answer(bool, Vec<Wording>),
}

#[derive(Clone, Debug)]
pub enum OccasionClause {
    /// A weekday, `day` or a duration, and a time of day.
    Calendar(Expr, i64),
    Lasts(Expr),
    Role(Parameter, Option<Expr>, Call),
}

/// How an action, a mishap or a breach is remembered, and what it counts as.
#[derive(Clone, Debug)]
pub enum DeedClause {
    Memorable { weight: Expr, is_secret: bool },
    Recalled(Wording),
    CountsAs(Call, Option<Expr>),
}

#[derive(Clone, Debug)]
pub enum StoryClause {
    Steps(Vec<Step>),
    Unless(Pattern),
    Stakes(Expr),
}
