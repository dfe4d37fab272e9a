//! Finds the things whose attribute is yes, or is some word.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::World;
use crate::base::Time;
use crate::logic::{Facts, Flow, Visit};
use crate::model::*;

/// For one attribute. It is built when it is first asked for, and kept up from then on.
#[derive(Clone, Default)]
pub struct ValueIndex(OnceLock<BTreeSet<(i64, EntityId)>>);

fn is_listed(value: Value) -> bool {
    value != Value::NOTHING && value != Value::NO
}

impl ValueIndex {
    pub fn change(&mut self, thing: EntityId, old: Value, new: Value) {
        if let Some(index) = self.0.get_mut() {
            index.remove(&(old.0, thing));
            index.extend(is_listed(new).then_some((new.0, thing)));
        }
    }
}

impl World {
    pub(super) fn each_listed(
        &self,
        (attribute, value): (AttributeId, Value),
        kinds: KindRange,
        visit: Visit,
    ) -> Flow {
        if !is_listed(value) {
            return self.each_of_kind(kinds, visit);
        }
        let index = self.values[attribute.index()].0.get_or_init(|| {
            let things = self.entities(self.model[attribute].owner);
            let all = things.map(|thing| (self.value(thing, attribute, Time::default()), thing));
            all.filter(|&(value, _)| is_listed(value))
                .map(|(value, thing)| (value.0, thing))
                .collect()
        });
        let first_of = |kind| (value.0, EntityId::new(kind, 0, 0));
        index
            .range(first_of(kinds.first)..first_of(kinds.end))
            .try_for_each(|&(_, thing)| visit(thing))
    }

    /// A thing is about to be removed.
    pub(super) fn unlist_values(&mut self, thing: EntityId) {
        for &attribute in &self.model[thing.kind()].attributes {
            if self.values[attribute.index()].0.get().is_some() {
                let old = self.value(thing, attribute, Time::default());
                self.values[attribute.index()].change(thing, old, Value::NOTHING);
            }
        }
    }
}
