//! Simulated time, in whole milliseconds.

use std::fmt;
use std::ops::{Add, Sub};

use super::Number;

pub type Millis = i64;

pub const SECOND: Millis = 1000;
pub const MINUTE: Millis = 60 * SECOND;
pub const HOUR: Millis = 60 * MINUTE;
pub const DAY: Millis = 24 * HOUR;

pub const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// An instant, counted from Monday 00:00 of the week in which a scene starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(pub Millis);

impl Time {
    pub const NEVER: Time = Time(Millis::MAX);

    pub fn of_day(self) -> Millis {
        self.0.rem_euclid(DAY)
    }

    pub fn weekday(self) -> usize {
        self.0.div_euclid(DAY).rem_euclid(7) as usize
    }

    /// The first instant after this one at which the clock shows `of_day`.
    pub fn next(self, of_day: Millis) -> Time {
        self + ((of_day - self.of_day() - 1).rem_euclid(DAY) + 1)
    }
}

impl Add<Millis> for Time {
    type Output = Time;
    fn add(self, span: Millis) -> Time {
        Time(self.0.saturating_add(span))
    }
}

impl Sub for Time {
    type Output = Millis;
    fn sub(self, earlier: Time) -> Millis {
        self.0.saturating_sub(earlier.0)
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02}:{:02}", self.of_day() / HOUR, self.of_day() % HOUR / MINUTE)
    }
}

/// Reads `7:00` or `07:00`, up to `24:00`.
pub fn parse_clock(text: &str) -> Option<Millis> {
    let (hours, minutes) = text.split_once(':')?;
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    if hours.len() > 2 || minutes.len() != 2 || !digits(hours) || !digits(minutes) {
        return None;
    }
    let (hours, minutes): (Millis, Millis) = (hours.parse().ok()?, minutes.parse().ok()?);
    let clock = hours * HOUR + minutes * MINUTE;
    (minutes < 60 && clock <= DAY).then_some(clock)
}

/// The length of a unit of time. `m` is not one: on its own it could as well be metres.
pub fn duration_unit(word: &str) -> Option<Millis> {
    Some(match word {
        "ms" | "millisecond" | "milliseconds" => 1,
        "s" | "second" | "seconds" => SECOND,
        "min" | "minute" | "minutes" => MINUTE,
        "h" | "hour" | "hours" => HOUR,
        "d" | "day" | "days" => DAY,
        "week" | "weeks" => 7 * DAY,
        _ => return None,
    })
}

/// Reads `90m`, `1 hour`, `1h30m` and the like, where a duration is known to be meant.
pub fn parse_duration(text: &str) -> Option<Millis> {
    let mut rest = text.trim();
    let mut total: Option<Millis> = None;
    while !rest.is_empty() {
        let (amount, tail) =
            rest.split_at(rest.find(|letter: char| !letter.is_ascii_digit() && letter != '.')?);
        let tail = tail.trim_start();
        let (unit, tail) =
            tail.split_at(tail.find(|letter: char| !letter.is_alphabetic()).unwrap_or(tail.len()));
        let unit = if unit == "m" { MINUTE } else { duration_unit(unit)? };
        let seconds = Number::parse(amount)?.times(Number::from_thousandths(unit))?;
        total = Some(total.unwrap_or(0).checked_add(seconds.thousandths())?);
        rest = tail.trim_start();
    }
    total
}

/// "45 seconds", "12 minutes" or "7.5 hours".
pub fn describe_duration(span: Millis) -> String {
    let (amount, unit) = measure_duration(span);
    format!("{amount} {unit}{}", if amount == 1.0 { "" } else { "s" })
}

/// A rounded amount of the unit that suits it.
pub fn measure_duration(span: Millis) -> (f64, &'static str) {
    let (unit, name) = match span.saturating_abs() {
        size if size < 2 * MINUTE && size != MINUTE => (SECOND, "second"),
        size if size < 2 * HOUR && size != HOUR => (MINUTE, "minute"),
        size if size < 2 * DAY && size != DAY => (HOUR, "hour"),
        _ => (DAY, "day"),
    };
    let tenths = (span as f64 / unit as f64 * 10.0).round() / 10.0;
    (if unit < HOUR { tenths.round() } else { tenths }, name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_read_in_all_their_spellings() {
        for text in ["90m", "90 minutes", "1.5h", "1h30m", "1 hour 30 min"] {
            assert_eq!(parse_duration(text), Some(90 * MINUTE), "{text}");
        }
        for text in ["", "90", "h", "-1h", "1,5h", "2 metres"] {
            assert_eq!(parse_duration(text), None, "{text}");
        }
    }

    #[test]
    fn clock_times_are_checked() {
        assert_eq!(parse_clock("7:05"), parse_clock("07:05"));
        assert_eq!(parse_clock("24:00"), Some(DAY));
        for text in ["24:01", "7:60", "7:5", "7", "+7:00"] {
            assert_eq!(parse_clock(text), None, "{text}");
        }
    }
}
