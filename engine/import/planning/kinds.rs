//! Types, of which one may have several parents, and the tree of kinds that stands in for them.

use std::collections::BTreeSet;

use super::ReadResult;
use super::lists::Node;
use super::tree::Named;

/// `object`, which every type is.
pub const OBJECT: usize = 0;
const MAX_TYPES: usize = 5_000;

/// The types of which a value has one: several for `either`.
pub type Union = Vec<usize>;

pub struct Types {
    /// Each one's parents.
    pub named: Named<Vec<usize>>,
    /// By type: all that it is, itself included, and the parent that its kind has.
    ancestors: Vec<BTreeSet<usize>>,
    pub parents: Vec<usize>,
}

/// `a b - t c` as each name with its type, if it has one.
pub fn typed_list(items: &[Node]) -> ReadResult<Vec<(&Node, Option<&Node>)>> {
    let (mut all, mut first, mut items) = (Vec::new(), 0, items.iter());
    while let Some(item) = items.next() {
        if item.word != "-" {
            all.push((item, None));
            continue;
        }
        let ty = items.next().ok_or_else(|| item.error("no type follows this dash", "add one"))?;
        all[first..].iter_mut().for_each(|(_, slot)| *slot = Some(ty));
        first = all.len();
    }
    Ok(all)
}

fn members(ty: &Node) -> &[Node] {
    if ty.head() == "either" && ty.items.len() > 1 { ty.rest() } else { std::slice::from_ref(ty) }
}

impl Types {
    pub fn read<'n>(sections: impl Iterator<Item = &'n Node>) -> ReadResult<Self> {
        let (mut named, mut edges) = (Named::<Vec<usize>>::new("type"), Vec::new());
        named.push("object", Vec::new());
        for section in sections {
            for (child, parent) in typed_list(section.rest())? {
                let mut add = |node: &Node| {
                    let name = node.name("the name of a type")?;
                    let id = named.get(name).unwrap_or_else(|| named.push(name, vec![OBJECT]));
                    let error = || {
                        node.error("there are too many types", format!("the limit is {MAX_TYPES}"))
                    };
                    (id < MAX_TYPES).then_some(id).ok_or_else(error)
                };
                let child = add(child)?;
                for parent in parent.map(members).unwrap_or_default() {
                    edges.push((child, add(parent)?, parent));
                }
            }
        }
        let ancestors = (0..named.all.len()).map(|ty| [ty, OBJECT].into()).collect();
        let mut types = Types { named, ancestors, parents: Vec::new() };
        for (child, parent, node) in edges.into_iter().filter(|&(_, parent, _)| parent != OBJECT) {
            if types.ancestors[parent].contains(&child) {
                let message = format!("`{}` would be a subtype of itself", types.name(child));
                let hint = format!("`{}` is already a `{}`", node.word, types.name(child));
                return Err(node.error(message, hint));
            }
            let more = types.ancestors[parent].clone();
            let below = types.ancestors.iter_mut().filter(|ancestors| ancestors.contains(&child));
            below.for_each(|ancestors| ancestors.extend(&more));
            types.named[child].push(parent);
        }
        types.parents =
            (0..types.ancestors.len()).map(|ty| types.narrowest(&types.named[ty])).collect();
        Ok(types)
    }

    pub fn name(&self, ty: usize) -> &str {
        &self.named.all[ty].0
    }

    pub fn describe(&self, union: &[usize]) -> String {
        crate::base::listed(&union.iter().map(|&ty| self.name(ty)).collect::<Vec<_>>())
    }

    fn narrowest(&self, among: &[usize]) -> usize {
        among.iter().rev().copied().max_by_key(|&ty| self.ancestors[ty].len()).unwrap_or(OBJECT)
    }

    pub fn union(&self, ty: Option<&Node>) -> ReadResult<Union> {
        ty.map_or(Ok(vec![OBJECT]), |ty| {
            members(ty).iter().map(|member| self.named.find(member)).collect()
        })
    }

    /// The type of an object that has been given all of these.
    pub fn meet(&mut self, all: &[usize]) -> usize {
        let first = self.narrowest(all);
        let mut ancestors: BTreeSet<usize> =
            all.iter().flat_map(|&ty| &self.ancestors[ty]).copied().collect();
        if ancestors == self.ancestors[first] {
            return first;
        }
        let name = all.iter().map(|&ty| self.name(ty)).collect::<Vec<_>>().join(" ");
        self.named.get(&name).unwrap_or_else(|| {
            ancestors.insert(self.parents.len());
            self.ancestors.push(ancestors);
            self.parents.push(first);
            self.named.push(&name, all.to_vec())
        })
    }

    fn is(&self, ty: usize, union: &[usize]) -> bool {
        union.iter().any(|member| self.ancestors[ty].contains(member))
    }

    /// Whether whatever is an `inner` is an `outer`.
    pub fn includes(&self, outer: &[usize], inner: &[usize]) -> bool {
        inner.iter().all(|&ty| self.is(ty, outer))
    }

    fn subtypes(&self, union: &[usize]) -> impl Iterator<Item = usize> {
        (0..self.parents.len()).filter(move |&ty| self.is(ty, union))
    }

    pub fn overlap(&self, a: &[usize], b: &[usize]) -> bool {
        self.includes(a, b) || self.subtypes(a).any(|ty| self.is(ty, b))
    }

    fn lineage(&self, kind: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(kind), |&child| (child != OBJECT).then(|| self.parents[child]))
    }

    pub fn descends(&self, kind: usize, ancestor: usize) -> bool {
        self.lineage(kind).any(|forebear| forebear == ancestor)
    }

    /// The fewest kinds whose families together are just this.
    pub fn roots(&self, union: &[usize]) -> Vec<usize> {
        let is_root = |&ty: &usize| ty == OBJECT || !self.is(self.parents[ty], union);
        self.subtypes(union).filter(is_root).collect()
    }

    /// The narrowest kind that takes in all of this.
    pub fn kind(&self, union: &[usize]) -> usize {
        let roots = self.roots(union);
        let takes_all = |&kind: &usize| roots.iter().all(|&root| self.descends(root, kind));
        roots.first().and_then(|&root| self.lineage(root).find(takes_all)).unwrap_or(OBJECT)
    }
}
