//! Remembers why each need is being worked on, to stop circles and to explain a failure.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::{Backtrack, Frame, Progress, Search};
use crate::base::Span;
use crate::logic::{Bindings, Fault};
use crate::model::{EntityId, Expr, Need, Op, Type};
use crate::planner::taking::StepError;
use crate::planner::{Obstacle, Snag, UnmetNeed, Work};

/// A longer chain keeps the needs nearest to its dead end.
const MAX_CHAIN: usize = 16;

/// One link of the chain from the aim down to the item at hand.
#[derive(Clone, Copy, Default)]
pub struct Cause<'a> {
    pub need: Option<(&'a Need, Option<Work>)>,
    pub frame: Frame,
    pub destination: Option<EntityId>,
    /// The fingerprint of what is being brought about.
    pub pursuit: Option<u64>,
    pub parent: Option<u32>,
}

/// How a line of search ended, beyond the need that it was working on.
#[derive(Clone, Copy, Default)]
struct Ending {
    circular: bool,
    fault: Option<Fault>,
    snag: Option<Snag>,
}

struct DeadEnd<'a> {
    /// From the dead end up.
    chain: Vec<(Cow<'a, Need>, Option<Work>, Bindings)>,
    ending: Ending,
}

/// What tells one dead end from another. One example of each is enough.
#[derive(PartialEq, Eq, Hash)]
struct Likeness {
    need: Option<(Span, Option<Work>)>,
    fault: Option<Span>,
    snag: Option<Snag>,
}

#[derive(Default)]
pub struct DeadEndLog<'a> {
    ends: Vec<DeadEnd<'a>>,
    seen: FxHashSet<Likeness>,
    /// Needs with several alternatives, one of which held. That another failed explains nothing.
    excused: Vec<Span>,
}

impl DeadEndLog<'_> {
    pub fn excuse(&mut self, need: Span) {
        if !self.excused.contains(&need) {
            self.excused.push(need);
        }
    }

    /// The one that makes the best reason comes first.
    pub fn into_obstacles(mut self) -> Vec<Obstacle> {
        let is_excused =
            |end: &DeadEnd| end.chain.iter().any(|(need, ..)| self.excused.contains(&need.span));
        if !self.ends.iter().all(is_excused) {
            self.ends.retain(|end| !is_excused(end));
        }
        let unmet = |(need, needed_by, bindings): (Cow<Need>, _, _)| UnmetNeed {
            needed_by,
            need: need.into_owned(),
            bindings,
        };
        let obstacle = |DeadEnd { chain, ending: Ending { circular, fault, snag } }| Obstacle {
            chain: chain.into_iter().rev().map(unmet).collect(),
            circular,
            fault,
            snag,
        };
        let mut obstacles: Vec<Obstacle> = self.ends.into_iter().map(obstacle).collect();
        obstacles.sort_by_key(Obstacle::rank);
        obstacles
    }
}

impl<'a> Search<'a> {
    pub(super) fn add_cause(&mut self, cause: Cause<'a>) -> u32 {
        self.causes.push(cause);
        self.causes.len() as u32 - 1
    }

    fn ancestry(&self, cause: Option<u32>) -> impl Iterator<Item = &Cause<'a>> {
        let cause_at = |index: u32| &self.causes[index as usize];
        std::iter::successors(cause.map(cause_at), move |cause| cause.parent.map(cause_at))
    }

    /// Notes that something is being brought about. `None` if it already is, further up.
    pub(super) fn pursue(&mut self, parent: u32, pursuit: u64) -> Option<u32> {
        if self.ancestry(Some(parent)).any(|cause| cause.pursuit == Some(pursuit)) {
            self.record(Some(parent), Ending { circular: true, ..Ending::default() }, None);
            return None;
        }
        Some(self.add_cause(Cause {
            pursuit: Some(pursuit),
            parent: Some(parent),
            ..Cause::default()
        }))
    }

    pub(super) fn dead_end(&mut self, cause: u32) -> Progress {
        self.record(Some(cause), Ending::default(), None);
        Err(Backtrack::DeadEnd)
    }

    pub(super) fn circular(&mut self, cause: u32) -> Progress {
        self.record(Some(cause), Ending { circular: true, ..Ending::default() }, None);
        Err(Backtrack::DeadEnd)
    }

    pub(super) fn failed_step(&mut self, cause: Option<u32>, error: StepError) -> Progress {
        let fault = match error {
            StepError::Impossible => None,
            StepError::Futile(action) => return self.snagged(cause, Snag::Futile(action)),
            StepError::Effect(fault) => Some(fault),
        };
        self.record(cause, Ending { fault, ..Ending::default() }, None);
        Err(Backtrack::DeadEnd)
    }

    pub(super) fn snagged(&mut self, cause: Option<u32>, snag: Snag) -> Progress {
        self.record(cause, Ending { snag: Some(snag), ..Ending::default() }, None);
        Err(Backtrack::DeadEnd)
    }

    /// Records that a need fails for some candidate values, which were turned down and never bound.
    pub(super) fn record_refusal(&mut self, cause: u32, values: Bindings) {
        self.record(Some(cause), Ending::default(), Some(values));
    }

    fn record(&mut self, cause: Option<u32>, ending: Ending, mut values: Option<Bindings>) {
        if self.best.is_some() {
            return;
        }
        let mut chain = Vec::new();
        let likeness = |chain: &[(Cow<Need>, Option<Work>, Bindings)]| Likeness {
            need: chain.first().map(|(need, work, _)| (need.span, *work)),
            fault: ending.fault.map(|fault| fault.span),
            snag: ending.snag,
        };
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
                    .is_none_or(|above| above.need.is_none() && above.destination.is_none())
            }) {
                let go = Some(Work::Action(self.situation.model.core.go));
                let bindings = Bindings::from_slice(&[self.situation.agent.into(), place.into()]);
                chain.push((Cow::Owned(need_to_be_at(self.situation.agent, place)), go, bindings));
            }
            if chain.len() == 1 && self.dead_ends.seen.contains(&likeness(&chain)) {
                return;
            }
            if chain.len() == MAX_CHAIN {
                break;
            }
        }
        if self.dead_ends.seen.insert(likeness(&chain)) {
            self.dead_ends.ends.push(DeadEnd { chain, ending });
        }
    }
}

/// A walk has no needs in the KB, so a failure to get somewhere names this one.
fn need_to_be_at(agent: EntityId, place: EntityId) -> Need {
    let thing = |entity: EntityId| Expr::constant(entity, Type::Thing(entity.kind()));
    Need::new(Expr::test(Op::At, vec![thing(agent), thing(place)]), Default::default())
}
