//! When a sign is on: the same hours every day, or a week of them.

use std::fmt;
use std::sync::Arc;

use super::{DAY, Millis, Time, WEEKDAYS};

const WEEK: Millis = 7 * DAY;

/// From `opens` up to `closes`, which may be past midnight, on each of some days.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stretch {
    pub opens: Millis,
    pub closes: Millis,
    /// The first weekday and the last, which may be in the next week.
    pub days: [usize; 2],
}

impl Stretch {
    pub const EVERY_DAY: [usize; 2] = [0, 6];

    fn day_count(&self) -> usize {
        (self.days[1] + 7 - self.days[0]) % 7 + 1
    }

    /// Counted from Monday 00:00, and cut in two where one runs past the week's end.
    fn spans(self) -> impl Iterator<Item = [Millis; 2]> {
        let length = self.closes - self.opens + if self.closes < self.opens { DAY } else { 0 };
        let days = (0..self.day_count()).map(move |day| (self.days[0] + day) as Millis);
        let starts = days.map(move |day| (day * DAY + self.opens) % WEEK);
        let spans = starts
            .flat_map(move |start| [[start, WEEK.min(start + length)], [0, start + length - WEEK]]);
        spans.filter(|[start, end]| start < end)
    }
}

/// As a KB writes it.
impl fmt::Display for Stretch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clock = |time| if time == DAY { "24:00".to_owned() } else { Time(time).to_string() };
        write!(f, "from {} to {}", clock(self.opens), clock(self.closes))?;
        match (self.day_count(), self.days.map(|day| WEEKDAYS[day])) {
            (7, _) => Ok(()),
            (1, [day, _]) => write!(f, " on {day}"),
            (_, [first, last]) => write!(f, " on {first} to {last}"),
        }
    }
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Week {
    /// Each opening and then its closing, in order, from Monday 00:00.
    pub changes: Vec<Millis>,
    written: Vec<Stretch>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hours {
    Daily { opens: Millis, closes: Millis },
    Weekly(Arc<Week>),
}

impl Hours {
    pub const ALWAYS: Hours = Hours::Daily { opens: 0, closes: DAY };

    pub fn new(written: Vec<Stretch>) -> Self {
        if let [only @ Stretch { opens, closes, .. }] = written[..]
            && only.day_count() == 7
        {
            return Hours::Daily { opens, closes };
        }
        let mut spans: Vec<[Millis; 2]> =
            written.iter().flat_map(|stretch| stretch.spans()).collect();
        spans.sort_unstable();
        let mut changes: Vec<Millis> = Vec::new();
        for [start, end] in spans {
            match changes.last_mut().filter(|last| **last >= start) {
                Some(last) => *last = end.max(*last),
                None => changes.extend([start, end]),
            }
        }
        if changes == [0, WEEK] {
            Self::ALWAYS
        } else {
            Hours::Weekly(Week { changes, written }.into())
        }
    }

    pub fn contain(&self, now: Time) -> bool {
        let clock = now.of_day();
        match self {
            &Hours::Daily { opens, closes } if opens <= closes => opens <= clock && clock < closes,
            &Hours::Daily { opens, closes } => opens <= clock || clock < closes,
            Hours::Weekly(week) => week.changes_by(now) % 2 == 1,
        }
    }

    pub fn next_change(&self, now: Time) -> Time {
        match self {
            &Hours::Daily { opens: 0, closes: DAY } => Time::NEVER,
            &Hours::Daily { opens, closes } => now.next(opens).min(now.next(closes)),
            Hours::Weekly(week) => week.next_change(now),
        }
    }
}

impl Week {
    fn changes_by(&self, now: Time) -> usize {
        self.changes.partition_point(|&change| change <= now.0.rem_euclid(WEEK))
    }

    fn next_change(&self, now: Time) -> Time {
        let is_open_over_the_end =
            self.changes.first() == Some(&0) && self.changes.last() == Some(&WEEK);
        let next = match self.changes.get(self.changes_by(now)) {
            Some(&WEEK) if is_open_over_the_end => Some(WEEK + self.changes[1]),
            Some(&change) => Some(change),
            None => self.changes.first().map(|first| WEEK + first),
        };
        next.map_or(Time::NEVER, |next| now + (next - now.0.rem_euclid(WEEK)))
    }
}

/// As a KB writes them.
impl fmt::Display for Hours {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            &Hours::Daily { opens, closes } => {
                Stretch { opens, closes, days: Stretch::EVERY_DAY }.fmt(f)
            }
            Hours::Weekly(week) => {
                let stretches: Vec<String> = week.written.iter().map(Stretch::to_string).collect();
                f.write_str(&stretches.join(" and "))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Dice, HOUR};

    #[test]
    fn hours_may_run_past_midnight() {
        let night = Hours::Daily { opens: 22 * HOUR, closes: 6 * HOUR };
        assert!(night.contain(Time(DAY + HOUR)));
        assert!(!night.contain(Time(6 * HOUR)));
        assert_eq!(night.next_change(Time(22 * HOUR)), Time(DAY + 6 * HOUR));
    }

    #[test]
    fn a_week_is_open_and_changes_just_when_its_stretches_say() {
        let mut dice = Dice::new(&[1]);
        for _ in 0..300 {
            let mut roll = |least, most| dice.stepped(least, most, 1);
            let stretches: Vec<Stretch> = (0..roll(1, 3))
                .map(|_| {
                    let opens = roll(0, 23);
                    let closes = (opens + roll(0, 22)) % 24 + 1;
                    let days = [roll(0, 6), roll(0, 6)].map(|day| day as usize);
                    Stretch { opens: opens * HOUR, closes: closes * HOUR, days }
                })
                .collect();
            let is_open = |time: Time| {
                stretches.iter().any(|&Stretch { opens, closes, days: [first, last] }| {
                    let began = if time.of_day() < opens { time + -DAY } else { time };
                    Hours::Daily { opens, closes }.contain(time)
                        && (began.weekday() + 7 - first) % 7 <= (last + 7 - first) % 7
                })
            };
            let hours = Hours::new(stretches.clone());
            for now in (0..7 * 24).map(|hour| Time(hour * HOUR)) {
                let mut later = (1..=7 * 24).map(|hour| now + hour * HOUR);
                let change =
                    later.find(|&time| is_open(time) != is_open(now)).unwrap_or(Time::NEVER);
                assert_eq!(
                    (hours.contain(now), hours.next_change(now)),
                    (is_open(now), change),
                    "{hours}"
                );
            }
        }
    }
}
