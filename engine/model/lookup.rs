//! Tables that spare the engine from going through every group and norm.

use std::collections::BTreeSet;

use super::*;

/// A set of groups, one bit each. All groups from the 64th on share the last bit, and their
/// conditions are always evaluated.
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
    /// The norms that are `upon` a state of things.
    pub arising_norms: Vec<NormId>,
    /// Those that forbid lying.
    pub lying_norms: Vec<NormId>,
    /// Whether any rule asks what one agent thinks that another believes.
    pub reads_other_minds: bool,
    /// By action and then by kind: whether it may perform that. Empty if that would be a large table.
    pub performers: Vec<bool>,
    /// The conversations with a choice that some step names.
    pub steered_talks: BTreeSet<ActionId>,
}

pub fn group_bit(index: usize) -> GroupSet {
    1 << index.min(GroupSet::BITS as usize - 1)
}

/// The first group in a set from some index on. With none, it is past every group.
#[inline]
pub fn next_group(groups: GroupSet, from: usize) -> usize {
    match groups >> from.min(GroupSet::BITS as usize - 1) {
        0 => usize::MAX,
        later => from + later.trailing_zeros() as usize,
    }
}

/// How one condition of membership is judged in a run.
#[derive(PartialEq)]
enum Judged {
    ByTables,
    ByEvaluation,
}

impl Lookup {
    pub fn new(model: &Model) -> Self {
        let norms = |(index, action): (usize, &Action)| {
            let touches = |upon: &Upon| match upon.action == model.core.go {
                true => action.moves(),
                false => upon.action.index() == index,
            };
            let may_lie = || {
                let mut tellings = model.sure_tellings(ActionId::new(index));
                tellings.any(|(_, telling)| telling.may_be_a_lie)
            };
            let norms = model.norms.iter().enumerate();
            norms
                .filter(|(_, norm)| {
                    norm.triggers.iter().any(touches) || (norm.lying.is_some() && may_lie())
                })
                .map(|(index, _)| NormId::new(index))
                .collect()
        };
        let is_small = model.actions.len() * model.kinds.len() <= 1 << 16;
        let performers = |(action, _)| {
            let task = Task::Action(ActionId::new(action));
            (0..model.kinds.len()).map(move |kind| model.may_perform(KindId::new(kind), task))
        };
        let steered = model.steps().filter_map(|step| match step.task {
            Task::Action(whole) => step.choice.and(Some(whole)),
            Task::Event(_) => None,
        });
        let mut lookup = Self {
            steered_talks: steered.collect(),
            performers: model
                .actions
                .iter()
                .enumerate()
                .filter(|_| is_small)
                .flat_map(performers)
                .collect(),
            groups_by_kind: vec![GroupSet::MAX; model.kinds.len()],
            groups_by_tag: Vec::new(),
            arising_norms: (0..model.norms.len())
                .map(NormId::new)
                .filter(|&norm| model[norm].arises.is_some())
                .collect(),
            lying_norms: (0..model.norms.len())
                .map(NormId::new)
                .filter(|&norm| model[norm].lying.is_some())
                .collect(),
            reads_other_minds: model.imaginers.is_some()
                && model.rule_parts().any(|(_, parts)| {
                    parts.expressions.iter().any(|(_, expr)| expr.is_about_another_mind())
                }),
            picky_groups: group_bit(usize::MAX),
            norms: model.actions.iter().enumerate().map(norms).collect(),
        };
        for (index, group) in model.groups.iter().enumerate().take(GroupSet::BITS as usize - 1) {
            for part in group.members.conjuncts() {
                if lookup.rule_out(model, part, group_bit(index)) == Judged::ByEvaluation {
                    lookup.picky_groups |= group_bit(index);
                }
            }
        }
        lookup
    }

    /// Takes a group out of the tables for each kind or tag that fails one of its conditions.
    fn rule_out(&mut self, model: &Model, condition: &Expr, group: GroupSet) -> Judged {
        let Some(subject) = condition.args.first() else { return Judged::ByEvaluation };
        match (&condition.op, &subject.op) {
            (&Op::IsKind(wanted), Op::Variable(0)) => {
                let kinds = self.groups_by_kind.iter_mut().enumerate();
                kinds
                    .filter(|&(kind, _)| !model.is_a(KindId::new(kind), wanted))
                    .for_each(|(_, groups)| *groups &= !group);
            }
            (&Op::Within(id, wider), &Op::Layer(read))
                if id == read && subject.args[0].slot() == Some(0) =>
            {
                let Some(layer) = model.layer(id) else { return Judged::ByEvaluation };
                let tables = &mut self.groups_by_tag;
                let position =
                    tables.iter().position(|(layer, _)| *layer == id).unwrap_or_else(|| {
                        tables.push((id, vec![GroupSet::MAX; model.words.len() + 1]));
                        tables.len() - 1
                    });
                let words = tables[position].1.iter_mut().enumerate();
                words
                    .filter(|&(word, _)| !layer.is_within(WordId::new(word), wider))
                    .for_each(|(_, groups)| *groups &= !group);
            }
            _ => return Judged::ByEvaluation,
        }
        Judged::ByTables
    }
}
