//! Where a saved row keeps each attribute of a new kind. That is worked out once for each pair of
//! kinds, and not for every thing.

use rustc_hash::FxHashMap;

use crate::model::{AttributeId, KindId};
use crate::save;
use crate::sim::saving::{Capture, Translation};

pub struct Columns {
    /// In the order of the new kind's attributes. `None` for one that the old kind lacked.
    pub by_attribute: Vec<Option<Column>>,
    /// The names of the old kind's attributes that the new one lacks, or has with another type.
    pub lost: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Column {
    pub position: usize,
    pub id: save::AttributeId,
    pub has_same_type: bool,
    /// The old starting value, if it was fixed.
    pub old_start: Option<save::Value>,
    pub has_new_formula: bool,
    /// Its starting value reads the thing's other attributes.
    pub follows_others: bool,
}

impl Columns {
    pub fn new(by: &Translation, old: save::KindId, new: KindId) -> Self {
        let (old, model) = (&by.old.kinds[usize::from(old)], by.model);
        let named = old.attributes.iter().enumerate().filter_map(|(position, &id)| {
            Some((&*by.old.attributes.get(id as usize)?.0, (position, id)))
        });
        let by_name: FxHashMap<&str, _> = named.clone().collect();
        let starts = |kind: &save::Kind| -> FxHashMap<_, _> {
            kind.starts.iter().map(|&(id, formula, fixed)| (id, (formula, fixed))).collect()
        };
        let (old_starts, new_starts) = (starts(old), starts(&by.new.kinds[new.index()]));
        let following: Vec<AttributeId> = model[new]
            .starts
            .iter()
            .filter(|start| start.value.low.free != 0)
            .map(|start| start.attribute)
            .collect();
        let column = |&attribute: &AttributeId| {
            let &(position, id) = by_name.get(&*model[attribute].name)?;
            let (old_formula, old_start) = old_starts.get(&id).copied().unzip();
            let new_formula = new_starts.get(&attribute.capture()).map(|&(formula, _)| formula);
            Some(Column {
                position,
                id,
                has_same_type: by.attribute(new, id).is_some(),
                old_start: old_start.flatten(),
                has_new_formula: old_formula != new_formula,
                follows_others: following.contains(&attribute),
            })
        };
        let lost = named.filter(|&(_, (_, id))| by.attribute(new, id).is_none());
        Self {
            by_attribute: model[new].attributes.iter().map(column).collect(),
            lost: lost.map(|(name, _)| name.to_owned()).collect(),
        }
    }
}
