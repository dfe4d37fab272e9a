//! Meets several needs at once: picks the one to work on next, until none is left.

use super::{AgendaItem, Cause, Frame, Progress, Search, Want};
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
    pub fn work(self) -> Option<Work> {
        match self {
            Needs::Listed(_, work) => work,
            Needs::Parts(_) => None,
        }
    }

    pub fn conditions(self) -> impl Iterator<Item = &'a Expr> {
        let (needs, parts) = match self {
            Needs::Listed(needs, _) => (needs, &[][..]),
            Needs::Parts(parts) => (&[][..], parts),
        };
        needs.iter().map(|need| &need.condition).chain(parts)
    }
}

/// Needs that must all hold at once, and how the work on them has gone. Each round works on one.
#[derive(Clone, Copy)]
pub struct Conjunction<'a> {
    pub needs: Needs<'a>,
    pub frame: Frame,
    pub cause: Option<u32>,
    /// The needs that have held at some point, one bit each.
    have_held: u64,
    /// How often one of those had to be met again.
    setbacks: u32,
    /// The agenda entries of the last round and the one before, by which all rounds are chained.
    last_round: Option<u32>,
    round_before_last: Option<u32>,
    /// The fingerprint of the state in which the last round began.
    began_in: u64,
}

impl<'a> Conjunction<'a> {
    pub fn new(needs: Needs<'a>, frame: Frame, cause: Option<u32>) -> Self {
        Self {
            needs,
            frame,
            cause,
            have_held: 0,
            setbacks: 0,
            last_round: None,
            round_before_last: None,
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
    pub(super) fn meet_all(&mut self, mut conjunction: Conjunction<'a>) -> Progress {
        let (model, catalog) = (self.situation.model, self.situation.catalog);
        let (mut bindings, open) = self.variables.load(conjunction.frame);
        let mut next: Option<(Urgency, usize, &'a Expr)> = None;
        for (index, condition) in conjunction.needs.conditions().enumerate() {
            let is_ground = condition.free & open == 0;
            if is_ground && self.state.evaluator().holds(condition, &mut bindings) {
                conjunction.have_held |= 1 << (index % 64);
                if let (Op::Any, Needs::Listed(needs, _)) = (&condition.op, conjunction.needs) {
                    self.dead_ends.excuse(needs[index].span);
                }
                continue;
            }
            if let (true, Needs::Listed(_, Some(work))) = (is_ground, conjunction.needs)
                && self.situation.leaves_to_others(work, condition, &bindings)
            {
                continue;
            }
            let achievable = catalog.can_achieve(model, condition, true);
            if is_ground && !achievable {
                // If an earlier step made it impossible, another order of steps might still work.
                self.is_incomplete |=
                    self.state.depends_on_plan(|state| state.holds(condition, &mut bindings)).1;
                let cause = self.cause_for(conjunction, index);
                return self.dead_end(cause);
            }
            let urgency = self.urgency(condition, achievable, open, &bindings);
            if next.is_none_or(|(best, ..)| urgency < best) {
                next = Some((urgency, index, condition));
            }
        }
        let Some((_, index, condition)) = next else { return Ok(()) };

        let cause = self.cause_for(conjunction, index);
        let began_in = self.state.fingerprint() ^ open;
        if conjunction.have_held & 1 << (index % 64) != 0 {
            conjunction.setbacks += 1;
            self.met_again = true;
        }
        if self.has_been_here(conjunction.last_round, began_in)
            || conjunction.setbacks as usize > conjunction.needs.conditions().count() + 1
        {
            self.is_incomplete = true;
            return self.circular(cause);
        }
        let last_round = Some(self.agenda.len() as u32);
        self.push(AgendaItem::MeetAll(Conjunction {
            began_in,
            last_round,
            round_before_last: conjunction.last_round,
            ..conjunction
        }));

        let want = Want { condition, wanted: true, frame: conjunction.frame, cause };
        if condition.free & open == 0 { self.achieve(want) } else { self.bind(want, conjunction) }
    }

    fn has_been_here(&self, mut round: Option<u32>, state: u64) -> bool {
        while let Some((AgendaItem::MeetAll(past), _)) =
            round.map(|index| self.agenda[index as usize])
        {
            if past.began_in == state {
                return true;
            }
            round = past.round_before_last;
        }
        false
    }

    pub(super) fn cause_for(&mut self, conjunction: Conjunction<'a>, index: usize) -> u32 {
        let need = match conjunction.needs {
            Needs::Listed(needs, work) => Some((&needs[index], work)),
            Needs::Parts(_) => None,
        };
        self.add_cause(Cause {
            need,
            frame: conjunction.frame,
            parent: conjunction.cause,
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
