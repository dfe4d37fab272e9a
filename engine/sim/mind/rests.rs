//! The goals that an agent leaves alone for now, having achieved or dropped them.

use std::collections::{BTreeMap, BTreeSet};

use smallvec::SmallVec;

use crate::base::Time;
use crate::model::*;
use crate::save;
use crate::sim::saving::{Capture, Translation};

/// With more rests of whole goals than this, those that are over are not worth looking for.
const FEW: usize = 16;
/// With fewer rests for things than this, nor are those whose things are gone.
const FIRST_SWEEP: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ground {
    Achieved,
    Dropped,
}

/// A goal and its arguments, with `nothing` for each that may be any thing.
type Occurrence = (GoalId, Values);

#[derive(Clone, Default)]
struct ForThings {
    ends: BTreeMap<Occurrence, Time>,
    by_end: BTreeSet<(Time, Occurrence)>,
}

#[derive(Clone, Default)]
pub struct Rests {
    /// Those that hold whatever things the goal is about. Sorted.
    whole: SmallVec<[(GoalId, Ground, Time); 2]>,
    for_things: Option<Box<ForThings>>,
}

/// `None` if the goal rests as a whole.
fn occurrence(model: &Model, goal: GoalId, args: &[Value]) -> Option<Occurrence> {
    let is_any = |slot: Slot| model[goal].rests_for_any & 1 << slot != 0;
    let blanked = |(slot, &arg): (Slot, &Value)| if is_any(slot) { Value::NOTHING } else { arg };
    let is_for_things = !(1..args.len()).all(is_any);
    is_for_things.then(|| (goal, args.iter().enumerate().map(blanked).collect()))
}

impl Rests {
    pub fn after_achieving(&mut self, model: &Model, goal: GoalId, args: &[Value], until: Time) {
        match occurrence(model, goal, args) {
            Some(occurrence) => self.rest_for_things(occurrence, until),
            None => self.rest_whole(goal, Ground::Achieved, until),
        }
    }

    pub fn after_dropping(&mut self, goal: GoalId, until: Time) {
        self.rest_whole(goal, Ground::Dropped, until);
    }

    fn position(&self, goal: GoalId, ground: Ground) -> Result<usize, usize> {
        self.whole.binary_search_by_key(&(goal, ground), |&(goal, ground, _)| (goal, ground))
    }

    fn rest_whole(&mut self, goal: GoalId, ground: Ground, until: Time) {
        match self.position(goal, ground) {
            Ok(index) => self.whole[index].2 = self.whole[index].2.max(until),
            Err(index) => self.whole.insert(index, (goal, ground, until)),
        }
    }

    fn rest_for_things(&mut self, occurrence: Occurrence, until: Time) {
        let rests = self.for_things.get_or_insert_default();
        let until = rests.ends.get(&occurrence).map_or(until, |&earlier| earlier.max(until));
        if let Some(earlier) = rests.ends.insert(occurrence.clone(), until) {
            rests.by_end.remove(&(earlier, occurrence.clone()));
        }
        rests.by_end.insert((until, occurrence));
    }

    /// Until when a goal does not arise for anything.
    #[inline]
    pub fn of_whole_goal(&self, goal: GoalId, now: Time) -> Option<Time> {
        let first = self.whole.partition_point(|&(other, ..)| other < goal);
        let rests = self.whole[first..].iter().take_while(|&&(other, ..)| other == goal);
        rests.map(|&(.., until)| until).max().filter(|&until| until > now)
    }

    /// Until when a goal rests for these things, having been achieved.
    pub fn again_at(&self, model: &Model, goal: GoalId, args: &[Value], now: Time) -> Option<Time> {
        let whole = self.position(goal, Ground::Achieved).ok().map(|index| self.whole[index].2);
        let for_things = (self.for_things.as_ref())
            .and_then(|rests| rests.ends.get(&occurrence(model, goal, args)?).copied());
        whole.max(for_things).filter(|&until| until > now)
    }

    /// When a goal's first rest for some things ends.
    pub fn first_for_things(&self, goal: GoalId, now: Time) -> Option<Time> {
        let mut rests = self.for_things.as_ref()?.by_end.iter();
        rests.find_map(|&(until, (other, _))| (other == goal && until > now).then_some(until))
    }

    /// Forgets those that are over. `visit` is given the things of each that was for things.
    pub fn forget_past(&mut self, now: Time, mut visit: impl FnMut(&[Value])) {
        if self.whole.len() <= FEW {
            self.whole.retain(|&mut (.., until)| until > now);
        }
        let Some(rests) = &mut self.for_things else { return };
        while rests.by_end.first().is_some_and(|&(until, _)| until <= now)
            && let Some((_, occurrence)) = rests.by_end.pop_first()
        {
            rests.ends.remove(&occurrence);
            visit(&occurrence.1[1..]);
        }
        self.for_things.take_if(|rests| rests.ends.is_empty());
    }

    /// Forgets those for things that are gone, if the number of all has just doubled.
    pub fn sweep(&mut self, is_gone: impl Fn(EntityId) -> bool) {
        let Some(ForThings { ends, by_end }) = self.for_things.as_deref_mut() else { return };
        if ends.len() >= FIRST_SWEEP && ends.len().is_power_of_two() {
            ends.retain(|(_, args), _| !args.iter().filter_map(|arg| arg.entity()).any(&is_gone));
            by_end.retain(|(_, occurrence)| ends.contains_key(occurrence));
        }
    }

    pub(super) fn shrink(&mut self) {
        if self.whole.len() <= FEW {
            self.whole.shrink_to_fit();
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.whole.is_empty() && self.for_things.is_none()
    }

    pub fn prefetch(&self) {
        std::hint::black_box((self.whole.first().copied(), self.whole.last().copied()));
    }

    pub(super) fn capture_into(&self, saved: &mut save::Mind) {
        let whole = |wanted| {
            let rests = self.whole.iter().filter(|&&(_, ground, _)| ground == wanted);
            rests.map(|&(goal, _, until)| (goal, until).capture()).collect()
        };
        (saved.resting, saved.dropped) = (whole(Ground::Achieved), whole(Ground::Dropped));
        let for_things = self.for_things.iter().flat_map(|rests| &rests.ends);
        saved.resting_for_things = for_things
            .map(|((goal, args), until)| (goal.capture(), args.capture(), until.capture()))
            .collect();
    }

    pub(super) fn restore(saved: &save::Mind, by: &Translation) -> Self {
        let mut rests = Self::default();
        for (list, ground) in
            [(&saved.resting, Ground::Achieved), (&saved.dropped, Ground::Dropped)]
        {
            for &(goal, until) in list {
                if let Some(goal) = by.goal(goal) {
                    rests.rest_whole(goal, ground, Time(until));
                }
            }
        }
        for (goal, args, until) in &saved.resting_for_things {
            let args: Option<Values> = args.iter().map(|&arg| by.reference(arg)).collect();
            if let Some((goal, args)) = by.goal(*goal).zip(args)
                && args.len() == by.model[goal].signature.parameters.len()
            {
                rests.after_achieving(by.model, goal, &args, Time(*until));
            }
        }
        rests
    }
}
