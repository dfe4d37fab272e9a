//! Meets several needs at once: picks the one to work on next, until none is left.

use super::{Cause, Frame, Job, Search, Want};
use crate::logic::{Bindings, Source};
use crate::model::{Expr, Need, Op, Slots};
use crate::planner::Work;

#[derive(Clone, Copy)]
pub enum Needs<'a> {
    /// The needs of some work, or the aim's wants.
    Listed(&'a [Need], Option<Work>),
    /// The parts of one need.
    Parts(&'a [Expr]),
}

impl<'a> Needs<'a> {
    pub fn conditions(self) -> impl Iterator<Item = &'a Expr> {
        let (needs, parts) = match self {
            Needs::Listed(needs, _) => (needs, &[][..]),
            Needs::Parts(parts) => (&[][..], parts),
        };
        needs.iter().map(|need| &need.condition).chain(parts)
    }
}

#[derive(Clone, Copy)]
pub struct Meeting<'a> {
    pub needs: Needs<'a>,
    pub frame: Frame,
    pub cause: Option<u32>,
    /// The needs that have held at some point, one bit each.
    have_held: u64,
    /// How often one of those had to be met again.
    setbacks: u32,
    /// The agenda entries that the last two rounds left, and the state in which the last began.
    earlier: Option<u32>,
    before_that: Option<u32>,
    began_in: u64,
}

impl<'a> Meeting<'a> {
    pub fn new(needs: Needs<'a>, frame: Frame, cause: Option<u32>) -> Self {
        Self {
            needs,
            frame,
            cause,
            have_held: 0,
            setbacks: 0,
            earlier: None,
            before_that: None,
            began_in: 0,
        }
    }
}

/// In the order in which needs are worked on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    /// It only picks values for variables, and so narrows all that follows.
    Selects(u8),
    SelectsOrAchieves(u8),
    Essential,
    Unindexed,
    Alternatives,
    /// Where the agent stands is undone by nearly everything else.
    Whereabouts,
}

impl<'a> Search<'a> {
    pub(super) fn meet(&mut self, mut meeting: Meeting<'a>) -> Option<()> {
        let (model, catalog) = (self.situation.model, self.situation.catalog);
        let (mut bindings, open) = self.variables.load(meeting.frame);
        let mut next: Option<(Urgency, usize, &'a Expr)> = None;
        for (index, condition) in meeting.needs.conditions().enumerate() {
            let is_ground = condition.free & open == 0;
            if is_ground && self.state.evaluator().holds(condition, &mut bindings) {
                meeting.have_held |= 1 << (index % 64);
                if let (Op::Any, Needs::Listed(needs, _)) = (&condition.op, meeting.needs) {
                    self.blame.excuse(needs[index].span);
                }
                continue;
            }
            if let (true, Needs::Listed(_, Some(work))) = (is_ground, meeting.needs)
                && self.situation.leaves_to_others(work, condition, &bindings)
            {
                continue;
            }
            let achievable = catalog.can_achieve(model, condition, true);
            if is_ground && !achievable {
                // If an earlier step has spoilt it for good, another order might not have.
                self.doubtful |=
                    self.state.depends_on_plan(|state| state.holds(condition, &mut bindings)).1;
                let cause = self.cause_for(meeting, index);
                return self.dead_end(cause);
            }
            let urgency = self.urgency(condition, achievable, open, &bindings);
            if next.is_none_or(|(best, ..)| urgency < best) {
                next = Some((urgency, index, condition));
            }
        }
        let Some((_, index, condition)) = next else { return Some(()) };

        let cause = self.cause_for(meeting, index);
        let began_in = self.state.fingerprint() ^ open;
        if meeting.have_held & 1 << (index % 64) != 0 {
            meeting.setbacks += 1;
            self.met_again = true;
        }
        if self.has_been_here(meeting.earlier, began_in)
            || meeting.setbacks as usize > meeting.needs.conditions().count() + 1
        {
            self.doubtful = true;
            return self.circular(cause);
        }
        let earlier = Some(self.agenda.len() as u32);
        self.push(Job::Meet(Meeting {
            began_in,
            earlier,
            before_that: meeting.earlier,
            ..meeting
        }));

        let want = Want { condition, wanted: true, frame: meeting.frame, cause };
        if condition.free & open == 0 { self.achieve(want) } else { self.bind(want, meeting) }
    }

    fn has_been_here(&self, mut round: Option<u32>, state: u64) -> bool {
        while let Some((Job::Meet(earlier), _)) = round.map(|index| self.agenda[index as usize]) {
            if earlier.began_in == state {
                return true;
            }
            round = earlier.before_that;
        }
        false
    }

    pub(super) fn cause_for(&mut self, meeting: Meeting<'a>, index: usize) -> u32 {
        let need = match meeting.needs {
            Needs::Listed(needs, work) => Some((&needs[index], work)),
            Needs::Parts(_) => None,
        };
        self.add_cause(Cause {
            need,
            frame: meeting.frame,
            parent: meeting.cause,
            ..Cause::default()
        })
    }

    fn urgency(
        &self,
        condition: &Expr,
        achievable: bool,
        open: Slots,
        bindings: &Bindings,
    ) -> Urgency {
        let is_agent = |thing: &Expr| {
            thing.slot().is_some_and(|slot| bindings[slot] == self.situation.agent.into())
        };
        if matches!(condition.op, Op::At | Op::Sees) && is_agent(&condition.args[0]) {
            return Urgency::Whereabouts;
        }
        if condition.op == Op::Any {
            return Urgency::Alternatives;
        }
        let slots = (0..bindings.len()).filter(|&slot| condition.free & open & 1 << slot != 0);
        match slots.map(|slot| Source::of(condition, slot, open)).min_by_key(Source::breadth) {
            None => Urgency::Essential,
            Some(Source::Kind) => Urgency::Unindexed,
            Some(source) if achievable => Urgency::SelectsOrAchieves(source.breadth()),
            Some(source) => Urgency::Selects(source.breadth()),
        }
    }
}
