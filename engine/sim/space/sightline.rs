//! When two bodies come within some range of each other and leave it, worked out from their routes.

use smallvec::SmallVec;

use super::{Ground, Underway};
use crate::base::{Millis, Point, Rect, Time};

/// Sight between bodies on the move is judged at whole multiples of this.
pub const BLINK: Millis = 200;
/// How many millimetres rounding may put a body off its straight line.
const SLACK: i64 = 8;
/// A route is boxed in pieces with sides up to this long, unless one leg is longer.
const LONGEST_BOX: i32 = 96_000;

fn last_blink(time: Time) -> Time {
    Time(time.0.div_euclid(BLINK) * BLINK)
}

/// Where a body is and will be.
#[derive(Clone)]
pub enum Course {
    Still(Point),
    /// With the times between which it goes straight. The first and the last are its ends.
    Moving(Underway, Vec<Time>),
}

impl Course {
    pub fn of(ground: &Ground, underway: &Underway) -> Self {
        let turns = match underway {
            Underway::Walking(trip) => trip.turns().collect(),
            Underway::Flying(line) | Underway::Striding(line) => vec![line.departs, line.lands],
            Underway::Standing(point) => return Course::Still(*point),
            Underway::Halted(spot) => return Course::Still(spot.point(ground)),
        };
        Course::Moving(underway.clone(), turns)
    }

    fn turns(&self) -> &[Time] {
        match self {
            Course::Still(_) => &[],
            Course::Moving(_, turns) => turns,
        }
    }

    /// Where it was at the last blink, or where it has set off from since.
    pub fn point(&self, ground: &Ground, time: Time) -> Point {
        match self {
            Course::Still(point) => *point,
            Course::Moving(underway, turns) => {
                underway.point(ground, last_blink(time).max(turns[0]))
            }
        }
    }

    /// Some rectangles that hold all its points between two times.
    pub fn boxes(&self, ground: &Ground, from: Time, until: Time) -> SmallVec<[Rect; 4]> {
        let mut last = self.point(ground, from);
        let mut boxes = SmallVec::from_slice(&[Rect::spanning(last, last)]);
        let Course::Moving(underway, turns) = self else { return boxes };
        for &turn in turns.iter().filter(|&&turn| turn > last_blink(from)) {
            let next = underway.point(ground, turn.min(until));
            let leg = Rect::spanning(std::mem::replace(&mut last, next), next);
            let is_small = |both: Rect| both.width().max(both.max.y - both.min.y) <= LONGEST_BOX;
            match boxes.last_mut().filter(|open| is_small(open.union(leg))) {
                Some(open) => *open = open.union(leg),
                None => boxes.push(leg),
            }
            if turn >= until {
                break;
            }
        }
        boxes
    }
}

/// The line between two bodies. It is open while it is short enough, and no roof lies across it.
#[derive(Clone, Copy)]
pub struct Sightline<'a> {
    pub ground: &'a Ground,
    pub ends: [&'a Course; 2],
    pub range: i64,
    pub minds_walls: bool,
}

/// Where both ends are at one blink.
#[derive(Clone, Copy)]
struct Sample {
    time: Time,
    points: [Point; 2],
}

impl Sample {
    /// From the first end to the second.
    fn offset(self) -> [i128; 2] {
        let [from, to] = self.points;
        [i128::from(to.x) - i128::from(from.x), i128::from(to.y) - i128::from(from.y)]
    }
}

impl Sightline<'_> {
    fn sample(self, time: Time) -> Sample {
        Sample { time, points: self.ends.map(|course| course.point(self.ground, time)) }
    }

    fn is_open_in(self, Sample { points: [from, to], .. }: Sample) -> bool {
        // Rounding at a corner must not depend on which end is first.
        from.distance(to) <= self.range
            && (!self.minds_walls || self.ground.cover().is_clear(from.min(to), from.max(to)))
    }

    pub fn is_open(self, time: Time) -> bool {
        self.is_open_in(self.sample(time))
    }

    /// Visits each blink after `now`, and up to `until`, at which the line opens or closes.
    pub fn each_change(self, now: Time, until: Time, mut visit: impl FnMut(Time, bool)) {
        let turns = self.ends.map(Course::turns);
        let Some(&stops) = turns.iter().filter_map(|turns| turns.last()).max() else { return };
        let last = last_blink(until.min(stops.max(now) + BLINK));
        let mut is_open = self.is_open(now);
        let mut note = |time, is_open_then| {
            if std::mem::replace(&mut is_open, is_open_then) != is_open_then {
                visit(time, is_open_then);
            }
        };
        let mut first = last_blink(now) + BLINK;
        while first <= last {
            let next_turn = |turns: &[Time]| turns.iter().copied().find(|&turn| turn > first);
            let turn = turns.into_iter().filter_map(next_turn).min();
            let end = turn.map_or(last, |turn| last_blink(turn + -1).min(last));
            self.scan(self.sample(first), self.sample(end), &mut note);
            first = end + BLINK;
        }
    }

    /// Halves a stretch in which both ends go straight, until the line is the same all through it.
    fn scan(mut self, first: Sample, last: Sample, note: &mut impl FnMut(Time, bool)) {
        let in_range = self.is_in_range_throughout(first, last);
        if in_range == Some(false) {
            return note(first.time, false);
        }
        if self.minds_walls {
            let [from, to] = [0, 1].map(|end| [first.points[end], last.points[end]]);
            match self.ground.cover().are_all_clear(from, to, SLACK) {
                Some(false) => return note(first.time, false),
                Some(true) => self.minds_walls = false,
                None => {}
            }
        }
        if in_range == Some(true) && !self.minds_walls {
            note(first.time, true);
        } else if last.time - first.time <= BLINK {
            note(first.time, self.is_open_in(first));
            note(last.time, self.is_open_in(last));
        } else {
            let middle = self.sample(last_blink(first.time + (last.time - first.time) / 2));
            self.scan(first, middle, note);
            self.scan(middle, last, note);
        }
    }

    /// `None` if it may be in range for only part of the stretch.
    fn is_in_range_throughout(self, first: Sample, last: Sample) -> Option<bool> {
        let lengths = [first, last].map(|sample| sample.points[0].distance(sample.points[1]));
        let (inner, outer) = (self.range - SLACK, self.range.saturating_add(SLACK));
        if lengths.iter().all(|&length| length <= inner) {
            return Some(true);
        }
        if lengths.iter().any(|&length| length <= outer) {
            return None;
        }
        // One end, as the other sees it, goes straight too. It may pass closer than it is at either end.
        let (start, end) = (first.offset(), last.offset());
        let step = [end[0] - start[0], end[1] - start[1]];
        let along = |offset: [i128; 2]| offset[0] * step[0] + offset[1] * step[1];
        let across = (start[0] * step[1] - start[1] * step[0]).abs();
        let passes_close = along(start) < 0
            && along(end) > 0
            && across <= i128::from(outer) * (along(step).isqrt() + 1);
        (!passes_close).then_some(false)
    }
}
