//! Puts the kinds into one tree under `Thing`, and numbers them depth first.

use rustc_hash::FxHashMap;

use super::Compiler;
use crate::model::names::{Namespace, undeclared};
use crate::model::{Kind, KindId};
use crate::syntax::tree;

/// Half the range of an id, which keeps every entity's bits positive.
const MAX_KINDS: usize = i16::MAX as usize;

impl<'a> Compiler<'a> {
    /// Gives the declarations in the order of their ids.
    pub(super) fn order_kinds(&mut self) -> Option<Vec<&'a tree::Kind>> {
        let mut positions = Namespace::default();
        let mut declared: Vec<&tree::Kind> = Vec::new();
        for kind in self.files.iter().flat_map(|file| &file.kinds) {
            if positions.declare(&kind.name, declared.len(), self.sources, self.problems).is_ok() {
                declared.push(kind);
            } else {
                self.mark_damaged(kind);
            }
        }
        if let Some(extra) = declared.get(MAX_KINDS) {
            let hint = format!("a knowledge base may have {MAX_KINDS}");
            return self.problems.fail(extra.name.span, "there are too many kinds", hint);
        }
        let root = positions.get("Thing").or_else(|| self.missing_from_core("kind Thing"))?;
        let mut children: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        let mut orphans = Vec::new();
        for (index, kind) in declared.iter().enumerate().filter(|&(index, _)| index != root) {
            match kind.parent.as_ref().map_or(Some(root), |parent| positions.get(&parent.text)) {
                Some(parent) => children.entry(parent).or_default().push(index),
                None => orphans.push(index),
            }
        }

        let mut ordered = Vec::new();
        let mut pending = vec![(root, None)];
        while let Some((index, parent)) = pending.pop() {
            let (id, name) = (KindId::new(ordered.len()), &declared[index].name);
            // Duplicates were refused above.
            _ = self.model.names.kinds.declare(name, id, self.sources, self.problems);
            let is_record = declared[index].is_record
                || parent.is_some_and(|parent: KindId| self.model[parent].is_record);
            let kind = Kind {
                name: name.text.clone(),
                span: name.span,
                parent,
                is_record,
                ..Kind::default()
            };
            self.model.kinds.push(kind);
            ordered.push(declared[index]);
            let below = children.remove(&index).unwrap_or_default();
            pending.extend(below.into_iter().rev().map(|child| (child, Some(id))));
        }
        for index in (0..ordered.len()).rev() {
            let kind = &mut self.model.kinds[index];
            kind.end = kind.end.max(KindId::new(index + 1));
            if let (end, Some(parent)) = (kind.end, kind.parent) {
                let parent = &mut self.model.kinds[parent.index()];
                parent.end = parent.end.max(end);
            }
        }

        let mut stranded: Vec<usize> = children.into_values().flatten().collect();
        stranded.extend(orphans);
        for &index in &stranded {
            self.report_stranded(index, &declared, &positions);
        }
        for index in stranded {
            self.mark_damaged(declared[index]);
        }
        Some(ordered)
    }

    /// Reports a kind outside the tree, if the fault is its own and not an ancestor's.
    fn report_stranded(
        &mut self,
        index: usize,
        declared: &[&tree::Kind],
        positions: &Namespace<usize>,
    ) {
        let Some(parent) = &declared[index].parent else { return };
        let up = |&index: &usize| positions.get(&declared[index].parent.as_ref()?.text);
        if up(&index).is_none() {
            self.model.names.report::<()>(&parent.text, self.problems, || {
                undeclared("kind", parent, positions.names())
            });
        } else if std::iter::successors(up(&index), up).take(declared.len()).any(|at| at == index) {
            let message = format!("`{}` descends from itself", declared[index].name.text);
            self.problems.error(
                parent.span,
                message,
                "one kind in this circle needs another parent",
            );
        }
    }

    fn mark_damaged(&mut self, kind: &tree::Kind) {
        let damaged = &mut self.model.names.damaged;
        damaged.insert(kind.name.text.clone());
        for member in &kind.members {
            if let tree::Member::Attribute { name, ty, .. } = member {
                damaged.insert(name.text.clone());
                if let Some(tree::ValueType::Choice(words)) = ty {
                    damaged.extend(words.iter().map(|word| word.text.clone()));
                }
            }
        }
    }
}
