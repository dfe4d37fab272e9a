//! An action that an entry is taking or waiting to take, and what that action has set aside.

use smallvec::SmallVec;

use super::RequestId;
use crate::base::{MINUTE, Number, SECOND, Time};
use crate::logic::Update;
use crate::model::*;
use crate::sim::space::Spot;

#[derive(Clone)]
pub struct Activity {
    pub action: ActionId,
    pub args: Values,
    pub state: ActivityState,
    pub parts: Parts,
    pub claimed: Claimed,
    /// The happening of its start.
    pub started: u64,
    pub began: Time,
    pub request: Option<RequestId>,
    /// It takes the agent somewhere.
    pub moves: bool,
    /// It is long, and began while the lasting parts of its goal's `when` held.
    pub began_with_reason: bool,
    /// Only the host can see it through. It is broken off like any other.
    pub awaits_host: bool,
}

#[derive(Clone, Copy)]
pub enum ActivityState {
    Acting {
        ends: Time,
    },
    /// `next` is the next threshold, arrival or look at the quarry.
    Moving {
        next: Time,
        speed: Number,
        chase: Option<Chase>,
    },
    /// A conversation, whose turn ends at `next`.
    Talking {
        next: Time,
    },
    /// As a partner. The performer keeps the time.
    Joined,
    /// For a claim, until the deadline. One that waits for others has its deadline in the request.
    Waiting {
        deadline: Time,
    },
}

#[derive(Clone, Copy)]
pub struct Chase {
    pub quarry: EntityId,
    pub until: Time,
    /// Where the quarry was heading when last seen.
    pub heading: Option<Spot>,
    pub target: Option<Spot>,
}

impl ActivityState {
    /// Whether a hosted agent's action in this state is the host's to end: a walk, or one that
    /// takes time and that the agent performs.
    pub fn is_for_a_host(self, now: Time) -> bool {
        match self {
            ActivityState::Acting { ends } => ends > now,
            ActivityState::Moving { .. } => true,
            ActivityState::Talking { .. }
            | ActivityState::Joined
            | ActivityState::Waiting { .. } => false,
        }
    }
}

impl Activity {
    pub fn waiting(
        action: ActionId,
        args: Values,
        deadline: Time,
        request: Option<RequestId>,
    ) -> Box<Self> {
        Box::new(Self {
            action,
            args,
            state: ActivityState::Waiting { deadline },
            parts: Parts::NONE,
            claimed: Claimed::new(),
            started: 0,
            began: deadline,
            request,
            moves: false,
            began_with_reason: false,
            awaits_host: false,
        })
    }

    pub fn due(&self) -> Time {
        match self.state {
            ActivityState::Acting { .. } if self.awaits_host => Time::NEVER,
            ActivityState::Acting { ends: due }
            | ActivityState::Moving { next: due, .. }
            | ActivityState::Talking { next: due }
            | ActivityState::Waiting { deadline: due } => due,
            ActivityState::Joined => Time::NEVER,
        }
    }

    /// When it is due, or if that is up to a host, when to expect it.
    pub fn expected(&self, now: Time) -> Time {
        match self.state {
            _ if !self.awaits_host => self.due(),
            ActivityState::Acting { ends } => ends.max(now + SECOND),
            _ => self.due().min(now + MINUTE),
        }
    }

    /// Gives when it is next due. One that is overdue ends now.
    pub fn leave_to_engine(&mut self, now: Time) -> Time {
        self.awaits_host = false;
        if let ActivityState::Acting { ends } = &mut self.state {
            *ends = now.max(*ends);
        }
        self.due()
    }

    pub fn is_running(&self) -> bool {
        !matches!(self.state, ActivityState::Waiting { .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// The thing is occupied, or about to be removed.
    Whole,
    /// The attribute is about to be set.
    Attribute(AttributeId),
    /// This much of an amount is about to be spent. Others may spend the rest.
    Funds(AttributeId, Number),
    /// The action only needs the thing to go on existing.
    Involved,
}

pub type Claimed = SmallVec<[(EntityId, Claim); 2]>;

impl Claim {
    pub fn conflicts_with(self, other: Claim) -> bool {
        match (self, other) {
            (Claim::Funds(..), Claim::Funds(..)) | (Claim::Involved, _) | (_, Claim::Involved) => {
                false
            }
            (Claim::Whole, _) | (_, Claim::Whole) => true,
            (
                Claim::Attribute(a) | Claim::Funds(a, _),
                Claim::Attribute(b) | Claim::Funds(b, _),
            ) => a == b,
        }
    }

    /// What must be set aside for an update to be made later.
    pub fn of(update: &Update) -> Option<(EntityId, Claim)> {
        match *update {
            Update::Set { entity, attribute, .. } => Some((entity, Claim::Attribute(attribute))),
            Update::Add { entity, attribute, amount } => {
                (amount.0 < 0).then(|| (entity, Claim::Funds(attribute, Number(-amount.0))))
            }
            Update::Remove(entity) => Some((entity, Claim::Whole)),
            Update::Relate { .. }
            | Update::Tie { .. }
            | Update::Afford { .. }
            | Update::Create { .. } => None,
        }
    }
}
