//! Actions, and mishaps, which are actions that nobody performs.

use super::{Access, ActionId, AttributeId, Effect, Expr, Need, RelationId, Says, Signature};
use super::{EntityId, Moment, Occasion, Slot, Spread, Usage, Value, Values};

#[derive(Clone, Debug, Default)]
pub struct Action {
    pub signature: Signature,
    pub access: Access,
    /// The performer's, and then each partner's. A mishap has none.
    pub roles: Vec<Role>,
    pub needs: Vec<Need>,
    pub effects: Vec<Effect>,
    pub by_elapsed: Option<Box<super::ByElapsed>>,
    pub occupies: Vec<Expr>,
    pub takes: Option<Spread>,
    pub costs: Option<Expr>,
    pub says: Vec<(Moment, Says)>,
    /// It takes its performer through the way that is its second parameter. The need to be at
    /// that way and the move are its last need and last effect.
    pub crosses: bool,
    /// After an interruption it goes on from where it was, and does not start again.
    pub resumes: bool,
    /// Once it has begun, the entries that it serves hold their turn with at least this much.
    pub gives_way_above: Option<Expr>,
    /// The actions that it is made of, if it is composite.
    pub components: Vec<ActionId>,
    pub travel: Option<Travel>,
    /// Of its travel or its throw, in metres a second.
    pub speed: Option<Expr>,
    pub terms: Terms,
    pub heard_within: Option<Expr>,
    pub seen_within: Option<Expr>,
    pub dulling: Option<Dulling>,
    pub tells: Vec<Telling>,
    pub stops: Vec<Expr>,
    pub chances: Vec<Chance>,
    /// If it throws, its last effect says where the thing should end up.
    pub throws: Option<Throw>,
    pub dodges: Option<Expr>,
    /// An action is taken by reflex on perceiving one of these. A mishap simply follows them.
    pub upon: Vec<Upon>,
    /// The mean time between two of this mishap, for each thing that can be its first parameter.
    pub about_every: Option<Expr>,
    pub is_notable: bool,
    pub occasion: Option<Occasion>,
    pub shows: Vec<super::Showing>,
    /// Those that it needs, and then those that it prefers, the best first.
    pub spots: Vec<super::SpotWish>,
    pub emotions: Vec<super::Emotion>,
    pub remembrance: super::Remembrance,
    /// Only for a mishap.
    pub upon_stirs: Vec<super::UponStir>,
    pub conversation: Option<super::Conversation>,
    /// It is one turn of a conversation, and is never taken alone.
    pub is_turn: bool,
}

impl Action {
    pub fn says(&self, moment: Moment) -> Option<&Says> {
        self.says.iter().find(|(when, _)| *when == moment).map(|(_, says)| says)
    }

    /// The part that an agent plays, if it plays one.
    pub fn role_of(&self, agent: EntityId, args: &[Value]) -> Option<&Role> {
        self.roles.iter().find(|role| args[role.slot] == agent.into())
    }

    /// It ends with its performer in another place.
    pub fn moves(&self) -> bool {
        self.crosses || matches!(self.travel, Some(Travel::To(_)))
    }

    /// A turn that is not a choice has only a number.
    pub fn is_nameless(&self) -> bool {
        self.is_turn && self.signature.name.contains('.')
    }

    /// Whether anyone says anything as it starts.
    pub fn is_spoken(&self) -> bool {
        self.says(Moment::Start)
            .is_some_and(|says| says.lines.iter().any(|line| line.voice != super::Voice::Narrator))
    }

    /// The parameter that its `upon` lines name after `from`.
    pub fn answered(&self) -> Option<Slot> {
        self.upon_stirs.iter().find_map(|upon| upon.other)
    }

    pub fn is_mishap(&self) -> bool {
        self.roles.is_empty()
    }
}

/// What an action takes from its performer's senses while it runs.
#[derive(Clone, Debug, Default)]
pub struct Dulling {
    /// In millimetres. At 0, the sense is shut off.
    pub sight: Option<i64>,
    pub hearing: Option<i64>,
    pub is_woken_by_sounds: bool,
    /// These patterns name no parameter but the performer.
    pub woken_by: Vec<Upon>,
}

impl Dulling {
    /// If so, its performer hears nothing but what wakes it.
    pub fn can_be_woken(&self) -> bool {
        self.is_woken_by_sounds || !self.woken_by.is_empty()
    }

    /// Whether a happening is one of those that are named as waking this performer.
    pub fn names(&self, performer: EntityId, action: ActionId, args: &[Value]) -> bool {
        let fits = |upon: &Upon| upon.bind(args, Values::from_slice(&[performer.into()])).is_some();
        self.woken_by.iter().any(|upon| upon.action == action && fits(upon))
    }
}

/// One agent's share in an action.
#[derive(Clone, Debug, Default)]
pub struct Role {
    pub slot: Slot,
    pub usage: Usage,
    /// Some need is about where this agent is, so it cannot be walking meanwhile.
    pub stays: bool,
    /// The parameters that it must be `at`. It can still walk if it carries them.
    pub stays_by: Vec<Slot>,
}

/// How others are asked to take part.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    /// Whoever is asked refuses unless it believes all of these.
    pub consent: Vec<Need>,
    pub priority: Option<Expr>,
    /// The request arrives wherever they are.
    pub is_remote: bool,
    pub patience: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum Travel {
    To(Expr),
    /// After a thing that may move, for no longer than this.
    After(Expr, Box<Spread>),
}

#[derive(Clone, Debug)]
pub struct Chance {
    pub percent: Expr,
    /// A mishap with the same parameters.
    pub outcome: ActionId,
    /// It takes the place of the action's own effects, and the action fails.
    pub instead: bool,
}

/// By how many millimetres a throw may stray. Its flight is traced in small steps.
pub const WIDEST_SCATTER: i64 = 20_000_000;

#[derive(Clone, Debug)]
pub struct Throw {
    pub thing: Expr,
    pub target: Expr,
    pub scatter: Option<Expr>,
}

/// A happening to wait for, and for each of its arguments, the parameter that takes it.
#[derive(Clone, Debug)]
pub struct Upon {
    pub action: ActionId,
    pub slots: Vec<Option<Slot>>,
}

impl Upon {
    /// A rule's arguments, as far as a happening gives them. `None` if the two do not agree.
    pub fn bind(&self, happened: &[Value], mut args: Values) -> Option<Values> {
        for (slot, &value) in self.slots.iter().zip(happened) {
            let Some(slot) = *slot else { continue };
            if ![Value::NOTHING, value].contains(&args[slot]) {
                return None;
            }
            args[slot] = value;
        }
        Some(args)
    }
}

#[derive(Clone, Debug)]
pub struct Telling {
    /// `None` is the performer, or nobody in a mishap.
    pub teller: Option<Expr>,
    /// `None` is everyone who sees or hears.
    pub listener: Option<Expr>,
    pub message: Message,
    pub span: crate::base::Span,
    /// It states something that its teller may not believe, and the KB has a use for knowing that.
    pub may_be_a_lie: bool,
}

impl Telling {
    /// Whether what is told names one of the action's parameters.
    pub fn is_about(&self, slot: super::Slot) -> bool {
        let names = |things: &[Expr]| things.iter().any(|thing| thing.mentions(slot));
        let is_subject = |subject: &Subject| match subject {
            Subject::Attribute(thing, _) => thing.mentions(slot),
            Subject::Related(_, things) => names(things),
        };
        match &self.message {
            Message::That(subject, value) => is_subject(subject) || value.mentions(slot),
            Message::About(subject) => is_subject(subject),
            Message::Deed(_, things, _) => names(things),
            Message::News | Message::Deeds => false,
        }
    }

    pub fn is_of_deeds(&self) -> bool {
        matches!(self.message, Message::Deeds | Message::Deed(..))
    }
}

#[derive(Clone, Debug)]
pub enum Message {
    /// A statement, which may be false.
    That(Subject, Expr),
    /// Whatever the teller believes.
    About(Subject),
    News,
    /// Whichever of the teller's memories is best worth telling.
    Deeds,
    /// A deed with some arguments. Where any will do, that is the literal `nothing`.
    Deed(super::DeedName, Vec<Expr>, Claiming),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claiming {
    /// That it was done, which may be a lie.
    Done,
    NotDone,
    /// Whatever the teller remembers of it.
    AsRemembered,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Attribute(Expr, AttributeId),
    Related(RelationId, Vec<Expr>),
}
