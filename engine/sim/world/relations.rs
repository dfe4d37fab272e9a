//! The tuples of one relation, in order by each of its positions.

use std::collections::BTreeSet;

use crate::logic::{Flow, Tuple, VisitTuple};
use crate::model::Value;

/// Set `n` holds each tuple turned so that its position `n` comes first.
#[derive(Clone, Debug)]
pub struct Tuples(Vec<BTreeSet<Tuple>>);

impl Tuples {
    pub fn new(arity: usize) -> Self {
        Self(vec![BTreeSet::new(); arity.max(1)])
    }

    pub fn contains(&self, args: &[Value]) -> bool {
        self.0[0].contains(args)
    }

    pub fn set(&mut self, args: &[Value], holds: bool) {
        for (position, set) in self.0.iter_mut().enumerate() {
            let mut turned = Tuple::from_slice(args);
            turned.rotate_left(position);
            if holds {
                set.insert(turned)
            } else {
                set.remove(&turned)
            };
        }
    }

    pub fn each(&self, key: Option<(usize, Value)>, visit: VisitTuple) -> Flow {
        let Some((position, value)) = key else {
            return self.0[0].iter().try_for_each(|tuple| visit(tuple));
        };
        let from = self.0[position].range(Tuple::from_slice(&[value])..);
        from.take_while(|turned| turned[0] == value).try_for_each(|turned| {
            let mut tuple = turned.clone();
            tuple.rotate_right(position);
            visit(&tuple)
        })
    }
}
