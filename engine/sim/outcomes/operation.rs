//! What can follow from a happening, as data, and the stack of what has yet to.

use smallvec::SmallVec;

use crate::base::{Millis, Span};
use crate::logic::Updates;
use crate::model::*;
use crate::sim::deliberation::Impasse;
use crate::sim::mind::{EntryId, Glimpse, RequestId};
use crate::sim::parts::{Reason, SetbackCause};
use crate::sim::sensing::Witness;

/// Each looks its entry or agent up afresh, and does nothing if an earlier one has removed it.
/// A `cause` is the happening that the operation follows from.
pub enum Operation {
    /// Sees an entry's action through.
    Finish(EntryId),
    /// Gives an action that has run its time its effects, if its needs still hold.
    Complete(Box<Deed>),
    /// Breaks an entry's action off, unless it is due to end anyway.
    CutShort {
        entry: EntryId,
        cause: Option<u64>,
    },
    /// Takes an entry's turn from it. It keeps its plan and its place in any line.
    Suspend {
        entry: EntryId,
        cause: Option<u64>,
    },
    /// Breaks off whatever an entry is doing or asking for, and then drops it.
    GiveUp {
        entry: EntryId,
        cause: Option<u64>,
    },
    Drop {
        entry: EntryId,
        cause: Option<u64>,
    },
    Wake(EntityId),
    /// Breaks off whatever an agent is doing that it can be woken from.
    Rouse {
        agent: EntityId,
        cause: u64,
    },

    /// Ends an action that cannot go on, for everyone who has a share in it.
    FailForEveryone(Option<RequestId>, Setback),
    /// The same for the entry whose step it is, once the others have been let go.
    FailForOwner(Setback),
    /// An entry's next step has fallen through.
    FailNextStep(Setback),
    /// Mends an entry's plan, or shelves the entry. `failed` is the step at fault, by position.
    RepairOrShelve {
        entry: EntryId,
        failed: Option<(usize, SetbackCause)>,
        cause: Option<u64>,
    },
    Replan(Repair),
    /// Leaves an entry alone for a while, as its plan has gone wrong too often.
    Shelve {
        entry: EntryId,
        venue: Option<EntityId>,
    },
    /// Disables an entry until something changes.
    GetStuck(Box<Stuck>),
    LoseTurn(EntryId),

    /// Takes back whatever an entry is asking for.
    Withdraw(EntryId),
    /// Says no to the request that an entry stands for.
    Refuse {
        entry: EntryId,
        reason: Option<Box<Reason>>,
    },
    /// Ends a request, and takes it out of the agendas of those who were asked.
    CloseRequest(RequestId),
    Dismiss {
        entry: EntryId,
        request: RequestId,
    },

    /// Brings an occurrence to its witnesses, and sees to whatever its effects have touched.
    TellWitnesses(Box<Occurrence>),
    /// Starts the throw, the occasion and the mishaps that an occurrence leads to.
    TriggerFollowers(Box<Occurrence>),
    /// Those who took an action remember it, and its entry moves on.
    AdvanceOwner(Box<Occurrence>),
    /// An entry moves on, since another's step has done for its own.
    Advance {
        entry: EntryId,
        outcome: u64,
    },

    /// Fills in a mishap's blank arguments by chance, and has it strike if any fit.
    DrawMishap(Box<Mishap>),
    TryChance(Box<ChanceAttempt>),
    /// `replaces` is the entry whose action would have ended instead.
    Strike {
        mishap: Box<Mishap>,
        replaces: Option<EntryId>,
    },
    EndMishap,

    StopWalks {
        agent: EntityId,
        cause: u64,
    },
    StopActions {
        agent: EntityId,
        cause: u64,
    },
    AlertEveryone,
    /// Ends every action in which a removed thing had a part, and all that it was doing itself.
    AfterRemoval {
        thing: EntityId,
        cause: u64,
    },
    FailForGoneThing {
        entry: EntryId,
        gone: EntityId,
        cause: u64,
    },
    /// Commits what an entry's action has earned so far, as it is about to fail.
    GiveShare {
        entry: EntryId,
        cause: u64,
    },
    RemoveMind(EntityId),
    /// Gives a new thing its mind, if it is an agent, and its mishaps.
    AfterCreation(EntityId),

    FindOutLies(EntityId),
    JudgeAttempt(Box<BoundAction>),
    Owe(Box<BoundNorm>),
    Breach(Box<BoundNorm>),
    /// The norm's `cause` is the breach.
    Offend {
        witness: EntityId,
        breach: Box<BoundNorm>,
    },
}

/// An action that has run its time.
pub struct Deed {
    pub action: ActionId,
    pub args: Values,
    /// The happening of its start.
    pub started: u64,
    pub doers: Doers,
}

pub struct Doers {
    /// The entry whose step the action is.
    pub owner: EntryId,
    /// Whom its agent had asked to share in it.
    pub parties: SmallVec<[EntityId; 1]>,
    /// How long they were at it.
    pub elapsed: Millis,
}

/// An action or a mishap whose effects have been committed.
pub struct Occurrence {
    pub action: ActionId,
    pub args: Values,
    /// `None` for a mishap.
    pub doers: Option<Doers>,
    pub happening: u64,
    pub updates: Updates,
    pub created: Vec<EntityId>,
    /// If it is memorable, has tags, or is awaited by a rule of its doer's.
    pub deed: Option<std::sync::Arc<crate::logic::Deed>>,
    /// `None` if nobody could have a reason to notice it.
    pub witnesses: Option<Vec<Witness>>,
    /// The agents whom it stops in their tracks.
    pub stopped: Values,
    /// Tells this try from others in the same instant, for the dice.
    pub dice_suffix: String,
}

/// A mishap or an occasion, with its things.
pub struct Mishap {
    pub action: ActionId,
    pub args: Values,
    pub cause: Option<u64>,
}

/// One of the chances that an action has of leading to a mishap.
pub struct ChanceAttempt {
    pub action: ActionId,
    pub position: usize,
    pub args: Values,
    pub dice_suffix: String,
    pub cause: u64,
}

pub struct Setback {
    pub entry: EntryId,
    pub why: SetbackCause,
    pub cause: Option<u64>,
}

/// A plan that is to be made again after a setback.
pub struct Repair {
    pub entry: EntryId,
    pub venue: Option<EntityId>,
    /// The position of the step that fell through.
    pub failed: Option<usize>,
    /// How much has gone wrong with it so far.
    pub setbacks: u8,
    /// A need that the chronicle has just given as a reason, and need not give again.
    pub reported_need: Option<Span>,
}

/// An entry for which no plan was found.
pub struct Stuck {
    pub entry: EntryId,
    /// The venue, if the fault may lie with it.
    pub venue: Option<EntityId>,
    pub impasse: Impasse,
    /// What the agent looked at, a change to which is worth another try.
    pub glimpses: Vec<Glimpse>,
    /// A need that the chronicle has just given as a reason, and need not give again.
    pub reported_need: Option<Span>,
}

/// A norm with the values of its parameters, and the happening that brings it to bear.
pub struct BoundNorm {
    pub norm: NormId,
    pub bound: Values,
    pub cause: u64,
}

/// An action that has been asked for, and the happening that the request follows from.
pub struct BoundAction {
    pub asker: EntityId,
    pub action: ActionId,
    pub args: Values,
    pub cause: u64,
}

impl Operation {
    pub fn draw_mishap(action: ActionId, args: Values, cause: Option<u64>) -> Self {
        Operation::DrawMishap(Box::new(Mishap { action, args, cause }))
    }

    pub fn strike(action: ActionId, args: &[Value], cause: Option<u64>) -> Self {
        let mishap = Box::new(Mishap { action, args: args.into(), cause });
        Operation::Strike { mishap, replaces: None }
    }

    pub fn breach(norm: NormId, bound: Values, cause: u64) -> Self {
        Operation::Breach(Box::new(BoundNorm { norm, bound, cause }))
    }
}

pub struct Pending {
    /// Popped from the end. A handler's additions are reversed first, so they run in the order added.
    stack: SmallVec<[Operation; 6]>,
    /// How many were there before the running handler began.
    older: usize,
    /// The mishaps that have set each other off, outermost first.
    cascade: Vec<ActionId>,
    /// How many mishaps have struck in all.
    strikes: usize,
    /// How many things have been made.
    creations: usize,
    lateness: Millis,
}

impl Pending {
    pub fn new(lateness: Millis) -> Self {
        Self {
            stack: SmallVec::new(),
            older: 0,
            cascade: Vec::new(),
            strikes: 0,
            creations: 0,
            lateness,
        }
    }

    /// It comes after what the running handler has added so far, and all that follows from that.
    /// It comes before anything older.
    pub fn then(&mut self, operation: Operation) {
        self.stack.push(operation);
    }

    pub fn take_next(&mut self) -> Option<Operation> {
        self.stack[self.older..].reverse();
        let next = self.stack.pop();
        self.older = self.stack.len();
        next
    }

    pub fn cascade(&self) -> &[ActionId] {
        &self.cascade
    }

    pub fn count_creations(&mut self, things: usize) {
        self.creations += things;
    }

    pub fn creations(&self) -> usize {
        self.creations
    }

    pub fn strikes(&self) -> usize {
        self.strikes
    }

    pub fn enter_mishap(&mut self, mishap: ActionId) {
        self.strikes += 1;
        self.cascade.push(mishap);
    }

    pub fn leave_mishap(&mut self) {
        self.cascade.pop();
    }

    /// How long ago an occasion that is opened now began.
    pub fn lateness(&self) -> Millis {
        self.lateness
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_follows_from_an_operation_comes_before_its_siblings() {
        let close = |id| Operation::CloseRequest(RequestId(id));
        let (mut pending, mut order) = (Pending::new(0), Vec::new());
        [1, 2, 3].into_iter().for_each(|id| pending.then(close(id)));
        while let Some(Operation::CloseRequest(RequestId(id))) = pending.take_next() {
            order.push(id);
            if id == 1 || id == 11 {
                [1, 2].into_iter().for_each(|child| pending.then(close(10 * id + child)));
            }
        }
        assert_eq!(order, [1, 11, 111, 112, 12, 2, 3]);
    }
}
