//! Which happenings follow from which, for `because of it`. Only chosen roots are traced.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Record, RecordKind};

/// A deed may lead to a goal, and what is done for that to another. Any further, and in a town
/// everything would follow from everything.
const MOST_GOALS_BETWEEN: u8 = 2;
/// Of more, the latest are kept.
const MOST_ROOTS: usize = 12;

/// Each with the number of goals that lie between.
type Roots = SmallVec<[(u64, u8); 2]>;

#[derive(Default)]
pub struct Descent(FxHashMap<u64, Roots>);

impl Descent {
    /// Call it for each happening in turn.
    pub fn note(&mut self, record: &Record) {
        // What is retold follows from how the teller knew it, and not from why the two were talking.
        let skipped =
            usize::from(matches!(record.kind, RecordKind::Retold(_)) && record.causes.len() > 1);
        let goals = u8::from(matches!(record.kind, RecordKind::Goal(_)));
        let inherited =
            record.causes[skipped..].iter().filter_map(|cause| self.0.get(cause)).flatten();
        let mut roots: Roots = inherited
            .map(|&(root, between)| (root, between + goals))
            .filter(|root| root.1 <= MOST_GOALS_BETWEEN)
            .collect();
        if roots.is_empty() {
            return;
        }
        roots.sort_unstable_by_key(|&(root, between)| (!root, between));
        roots.dedup_by_key(|root| root.0);
        roots.truncate(MOST_ROOTS);
        self.0.insert(record.id, roots);
    }

    /// What follows from the happening that has just been noted is traced from now on.
    pub fn trace_from(&mut self, id: u64) {
        let roots = self.0.entry(id).or_default();
        if roots.first() != Some(&(id, 0)) {
            roots.insert(0, (id, 0));
        }
    }

    pub fn follows(&self, id: u64, root: u64) -> bool {
        id != root && self.0.get(&id).is_some_and(|roots| roots.iter().any(|known| known.0 == root))
    }

    pub fn keep_roots(&mut self, is_kept: impl Fn(u64) -> bool) {
        self.0.retain(|_, roots| {
            roots.retain(|root| is_kept(root.0));
            !roots.is_empty()
        });
    }

    pub(super) fn capture(&self) -> Vec<(u64, Vec<(u64, u8)>)> {
        let mut all: Vec<_> = self.0.iter().map(|(&id, roots)| (id, roots.to_vec())).collect();
        all.sort_unstable();
        all
    }

    pub(super) fn restore(saved: &[(u64, Vec<(u64, u8)>)]) -> Self {
        let kept = |roots: &Vec<(u64, u8)>| {
            roots.iter().copied().filter(|root| root.1 <= MOST_GOALS_BETWEEN).collect()
        };
        Self(saved.iter().map(|(id, roots)| (*id, kept(roots))).collect())
    }
}
