//! Remembers why each need is being worked on, to stop circles and to explain a failure.

use std::borrow::Cow;

use super::{Frame, Search};
use crate::base::Span;
use crate::logic::{Bindings, Fault};
use crate::model::{EntityId, Expr, Need, Op, Type};
use crate::planner::{Obstacle, UnmetNeed, Work};

const MAX_OBSTACLES: usize = 8;
/// A longer chain keeps the needs nearest to its dead end.
const MAX_CHAIN: usize = 16;

/// One link of the chain from the aim down to the job at hand.
#[derive(Clone, Copy, Default)]
pub struct Cause<'a> {
    pub need: Option<(&'a Need, Option<Work>)>,
    pub frame: Frame,
    pub destination: Option<EntityId>,
    /// The fingerprint of what is being brought about.
    pub pursuit: Option<u64>,
    pub parent: Option<u32>,
}

struct DeadEnd<'a> {
    /// From the dead end up.
    chain: Vec<(Cow<'a, Need>, Option<Work>, Bindings)>,
    circular: bool,
    fault: Option<Fault>,
}

#[derive(Default)]
pub struct Blame<'a> {
    ends: Vec<DeadEnd<'a>>,
    /// Needs that one alternative has met, so that another's failing is no reason.
    excused: Vec<Span>,
}

impl Blame<'_> {
    pub fn excuse(&mut self, need: Span) {
        if !self.excused.contains(&need) {
            self.excused.push(need);
        }
    }

    /// Those that got furthest come first, and those that only went in a circle last.
    pub fn into_obstacles(mut self) -> Vec<Obstacle> {
        let is_excused =
            |end: &DeadEnd| end.chain.iter().any(|link| self.excused.contains(&link.0.span));
        if !self.ends.iter().all(is_excused) {
            self.ends.retain(|end| !is_excused(end));
        }
        self.ends.sort_by_key(|end| (end.circular, std::cmp::Reverse(end.chain.len())));
        let unmet = |(need, needed_by, bindings): (Cow<Need>, _, _)| UnmetNeed {
            needed_by,
            need: need.into_owned(),
            bindings,
        };
        let obstacle = |DeadEnd { chain, circular, fault }| Obstacle {
            chain: chain.into_iter().rev().map(unmet).collect(),
            circular,
            fault,
        };
        self.ends.into_iter().map(obstacle).collect()
    }
}

impl<'a> Search<'a> {
    pub(super) fn add_cause(&mut self, cause: Cause<'a>) -> u32 {
        self.causes.push(cause);
        self.causes.len() as u32 - 1
    }

    fn ancestry(&self, cause: Option<u32>) -> impl Iterator<Item = &Cause<'a>> {
        let at = |index: u32| &self.causes[index as usize];
        std::iter::successors(cause.map(at), move |cause| cause.parent.map(at))
    }

    /// Notes that something is being brought about. `None` if it already is, further up.
    pub(super) fn pursue(&mut self, parent: u32, what: u64) -> Option<u32> {
        if self.ancestry(Some(parent)).any(|cause| cause.pursuit == Some(what)) {
            self.circular(parent);
            return None;
        }
        Some(self.add_cause(Cause {
            pursuit: Some(what),
            parent: Some(parent),
            ..Cause::default()
        }))
    }

    pub(super) fn dead_end(&mut self, cause: u32) -> Option<()> {
        self.record(Some(cause), false, None, None)
    }

    pub(super) fn circular(&mut self, cause: u32) -> Option<()> {
        self.record(Some(cause), true, None, None)
    }

    pub(super) fn faulty(&mut self, cause: Option<u32>, fault: Option<Fault>) -> Option<()> {
        self.record(cause, false, fault, None)
    }

    /// A dead end at a need that fails with values that its variables were never given.
    pub(super) fn blame_with(&mut self, cause: u32, values: Bindings) {
        self.record(Some(cause), false, None, Some(values));
    }

    /// Always gives `None`, so that a job can fail by returning it.
    fn record(
        &mut self,
        cause: Option<u32>,
        circular: bool,
        fault: Option<Fault>,
        mut values: Option<Bindings>,
    ) -> Option<()> {
        if self.best.is_some() || self.blame.ends.len() >= MAX_OBSTACLES {
            return None;
        }
        let mut chain = Vec::new();
        for link in self.ancestry(cause) {
            if let Some((need, work)) = link.need {
                chain.push((
                    Cow::Borrowed(need),
                    work,
                    values.take().unwrap_or_else(|| self.variables.load(link.frame).0),
                ));
            } else if let Some(place) = link.destination.filter(|_| {
                self.ancestry(link.parent)
                    .next()
                    .is_none_or(|up| up.need.is_none() && up.destination.is_none())
            }) {
                let go = Some(Work::Action(self.situation.model.core.go));
                let bindings = Bindings::from_slice(&[self.situation.agent.into(), place.into()]);
                chain.push((Cow::Owned(need_to_be_at(self.situation.agent, place)), go, bindings));
            }
            // One example of each need's failing is enough.
            let same = |end: &DeadEnd| {
                end.fault == fault
                    && end.chain.first().map(|own| (own.0.span, own.1))
                        == chain.first().map(|new| (new.0.span, new.1))
            };
            if chain.len() == 1 && self.blame.ends.iter().any(same) {
                return None;
            }
            if chain.len() == MAX_CHAIN {
                break;
            }
        }
        self.blame.ends.push(DeadEnd { chain, circular, fault });
        None
    }
}

/// A need of the planner's own making, to name in a failure.
fn need_to_be_at(agent: EntityId, place: EntityId) -> Need {
    let thing = |entity: EntityId| Expr::constant(entity, Type::Thing(entity.kind()));
    Need::new(Expr::test(Op::At, vec![thing(agent), thing(place)]), Default::default())
}
