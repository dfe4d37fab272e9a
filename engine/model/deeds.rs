//! Deeds: how they are remembered and tagged, and the rules that ask about them.

use super::*;

/// What can be remembered, asked about and told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum DeedName {
    /// Also a mishap or an occasion.
    Action(ActionId),
    Breach(NormId),
    /// Whatever counts as this.
    Tag(TagId),
}

/// What an action, a mishap or a norm says of its deeds.
#[derive(Clone, Debug, Default)]
pub struct Remembrance {
    /// From 0 to 100. The variable after the parameters is whoever remembers.
    pub weight: Option<Expr>,
    /// Those who see it do not know it for what it is.
    pub is_secret: bool,
    pub recalled: Says,
    pub tags: Vec<Tagging>,
}

impl Remembrance {
    pub fn is_empty(&self) -> bool {
        self.weight.is_none() && self.tags.is_empty()
    }
}

#[derive(Clone, Debug)]
pub struct Tagging {
    pub tag: TagId,
    pub args: Vec<Expr>,
    pub condition: Option<Expr>,
}

/// The operator of `remembers` and `doubts`. Its arguments are an agent, an age, and one for each
/// of the deed's. Where any will do, that is the literal `nothing`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recall {
    pub deed: DeedName,
    pub doubts: bool,
}

impl Recall {
    /// How many of its arguments come before the deed's.
    pub const LEADING: usize = 2;
}

/// An `upon` that waits for what its rule's first parameter makes of a deed.
#[derive(Clone, Debug)]
pub struct UponStir {
    pub stir: Stir,
    pub deed: DeedName,
    /// For each of the deed's arguments, the parameter that takes it.
    pub slots: Vec<Option<Slot>>,
    /// The one that takes the teller, or whoever refuses.
    pub other: Option<Slot>,
}

/// Gives values to variables that have none. False if one has another already.
pub fn bind_slots(slots: &[Option<Slot>], values: &[Value], variables: &mut [Value]) -> bool {
    slots.iter().zip(values).all(|(slot, &value)| {
        slot.is_none_or(|slot| {
            let old = std::mem::replace(&mut variables[slot], value);
            value != Value::NOTHING && [Value::NOTHING, value].contains(&old)
        })
    })
}

impl Model {
    pub fn deed_named(&self, name: &str) -> Option<DeedName> {
        match self.names.tasks.get(name) {
            Some(Task::Action(action)) => Some(DeedName::Action(action)),
            Some(Task::Event(_)) | None => {
                let tag = self.names.tags.get(name).map(DeedName::Tag);
                tag.or_else(|| self.names.norms.get(name).map(DeedName::Breach))
            }
        }
    }

    /// In no particular order.
    pub fn deed_names(&self) -> impl Iterator<Item = &str> {
        let actions = self.actions.iter().filter(|action| !action.is_nameless());
        let actions = actions.map(|action| &*action.signature.name);
        actions.chain(self.names.tags.names()).chain(self.names.norms.names())
    }

    pub fn deed_signature(&self, deed: DeedName) -> &Signature {
        match deed {
            DeedName::Action(action) => &self[action].signature,
            DeedName::Breach(norm) => &self.names.norm_signatures[norm.index()],
            DeedName::Tag(tag) => &self[tag],
        }
    }

    pub fn remembrance(&self, deed: DeedName) -> Option<&Remembrance> {
        match deed {
            DeedName::Action(action) => Some(&self[action].remembrance),
            DeedName::Breach(norm) => Some(&self[norm].remembrance),
            DeedName::Tag(_) => None,
        }
    }
}
