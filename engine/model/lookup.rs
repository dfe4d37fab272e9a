//! Tables that spare the engine from going through every group and norm.

use super::*;

/// A set of groups. Those past the last bit share it, and are always asked in full.
pub type GroupSet = u64;

#[derive(Debug, Default)]
pub struct Lookup {
    /// By kind: the groups that it does not rule out.
    pub groups_by_kind: Vec<GroupSet>,
    /// The same for each layer that some group asks about: by word, and last for having none.
    pub groups_by_tag: Vec<(AttributeId, Vec<GroupSet>)>,
    /// The groups that ask more of a member than its kind and its tags.
    pub picky_groups: GroupSet,
    /// By action: the norms that it could touch.
    pub norms: Vec<Vec<NormId>>,
    /// By action and then by kind: whether it may perform that. Empty if that would be a large table.
    pub performers: Vec<bool>,
}

pub fn group_bit(index: usize) -> GroupSet {
    1 << index.min(GroupSet::BITS as usize - 1)
}

impl Lookup {
    pub fn new(model: &Model) -> Self {
        let norms = |(index, action): (usize, &Action)| {
            let touches = |upon: &Upon| match upon.action == model.core.go {
                true => action.moves(),
                false => upon.action.index() == index,
            };
            let norms = model.norms.iter().enumerate();
            norms
                .filter(|own| own.1.triggers.iter().any(touches))
                .map(|own| NormId::new(own.0))
                .collect()
        };
        let is_small = model.actions.len() * model.kinds.len() <= 1 << 16;
        let performers = |(action, _)| {
            let task = Task::Action(ActionId::new(action));
            (0..model.kinds.len()).map(move |kind| model.may_perform(KindId::new(kind), task))
        };
        let mut lookup = Self {
            performers: model
                .actions
                .iter()
                .enumerate()
                .filter(|_| is_small)
                .flat_map(performers)
                .collect(),
            groups_by_kind: vec![GroupSet::MAX; model.kinds.len()],
            groups_by_tag: Vec::new(),
            picky_groups: group_bit(usize::MAX),
            norms: model.actions.iter().enumerate().map(norms).collect(),
        };
        for (index, group) in model.groups.iter().enumerate().take(GroupSet::BITS as usize - 1) {
            for part in group.members.conjuncts() {
                if lookup.rule_out(model, part, group_bit(index)).is_none() {
                    lookup.picky_groups |= group_bit(index);
                }
            }
        }
        lookup
    }

    /// `None` if the condition is not one that the tables can hold.
    fn rule_out(&mut self, model: &Model, condition: &Expr, group: GroupSet) -> Option<()> {
        let subject = condition.args.first()?;
        match (&condition.op, &subject.op) {
            (&Op::IsKind(wanted), Op::Variable(0)) => {
                let kinds = self.groups_by_kind.iter_mut().enumerate();
                kinds
                    .filter(|own| !model.is_a(KindId::new(own.0), wanted))
                    .for_each(|own| *own.1 &= !group);
            }
            (&Op::Within(id, wider), &Op::Layer(read))
                if id == read && subject.args[0].slot() == Some(0) =>
            {
                let (layer, all) = (model.layer(id)?, &mut self.groups_by_tag);
                if all.iter().all(|own| own.0 != id) {
                    all.push((id, vec![GroupSet::MAX; model.words.len() + 1]));
                }
                let words = all.iter_mut().find(|own| own.0 == id)?.1.iter_mut().enumerate();
                words
                    .filter(|own| !layer.is_within(WordId::new(own.0), wider))
                    .for_each(|own| *own.1 &= !group);
            }
            _ => return None,
        }
        Some(())
    }
}
