//! How far each conversation has got, and the choices that have been made lately.

use std::collections::BTreeMap;

use crate::base::Time;
use crate::model::{ActionId, EntityId, Value, Values};
use crate::save;
use crate::sim::mind::EntryId;
use crate::sim::saving::{Capture, Translation, restore_all};

#[derive(Clone)]
pub struct Talk {
    pub action: ActionId,
    pub args: Values,

    /// The beat that it is at.
    pub position: usize,
    /// The happening that its next one follows from.
    pub cause: u64,
    /// The turn at that beat has begun, with `cause`. At a menu, its speaker has been given time.
    pub is_speaking: bool,
    /// The choices that have been made, by the beats that they lead to.
    pub taken: Vec<usize>,
    pub turns: u32,
}

#[derive(Default)]
pub struct Talks {
    /// By the entry whose step it is. One that is broken off stays, to go on from where it was.
    open: BTreeMap<(EntityId, u32), Talk>,
    /// Until when each choice rests, with the same speaker and listeners.
    said: BTreeMap<(ActionId, Values), Time>,
}

impl Talks {
    pub fn get(&self, owner: EntryId) -> Option<&Talk> {
        self.open.get(&(owner.agent, owner.serial))
    }

    pub fn put(&mut self, owner: EntryId, talk: Talk) {
        self.open.insert((owner.agent, owner.serial), talk);
    }

    pub fn take(&mut self, owner: EntryId) -> Option<Talk> {
        self.open.remove(&(owner.agent, owner.serial))
    }

    pub fn rests_until(&self, choice: ActionId, args: &[Value]) -> Option<Time> {
        self.said.get(&(choice, args.into())).copied()
    }

    pub fn rest(&mut self, choice: ActionId, args: Values, until: Time) {
        self.said.insert((choice, args), until);
    }

    /// Drops what can no longer matter.
    pub fn tidy(&mut self, now: Time, is_live: impl Fn(EntryId) -> bool) {
        self.open.retain(|&(agent, serial), _| is_live(EntryId { agent, serial }));
        self.said.retain(|_, until| now < *until);
    }
}

impl Capture for Talks {
    type Saved = (Vec<save::Talk>, Vec<(save::ActionId, Vec<save::Value>, save::Time)>);

    fn capture(&self) -> Self::Saved {
        let talks = self.open.iter().map(|(&(agent, serial), talk)| {
            let Talk { action, ref args, position, cause, is_speaking, ref taken, turns } = *talk;
            save::Talk {
                owner: EntryId { agent, serial }.capture(),
                action: action.capture(),
                args: args.capture(),
                position,
                cause,
                is_speaking,
                taken: taken.clone(),
                turns,
            }
        });
        let said = self
            .said
            .iter()
            .map(|((choice, args), until)| (choice.capture(), args.capture(), until.0));
        (talks.collect(), said.collect())
    }
}

impl Talks {
    /// A conversation that has been edited starts again.
    pub fn restore(saved: &save::Society, by: &Translation) -> Self {
        let open = restore_all(&saved.talks, |talk| {
            let save::Talk {
                owner,
                action,
                ref args,
                position,
                cause,
                is_speaking,
                ref taken,
                turns,
            } = *talk;
            let (owner, (action, args)) =
                (EntryId::restore(owner, by)?, by.action_with_args(action, args)?);
            let talk =
                Talk { action, args, position, cause, is_speaking, taken: taken.clone(), turns };
            (!by.is_edited(&by.model[action].signature))
                .then_some(((owner.agent, owner.serial), talk))
        });
        let said = restore_all(&saved.said, |(choice, args, until)| {
            Some((by.action_with_args(*choice, args)?, Time(*until)))
        });
        Self { open, said }
    }
}
