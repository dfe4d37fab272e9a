//! Time, as a host sees it.

use std::fmt;
use std::time::Duration;

use crate::base::{Millis, Time, WEEKDAYS};

/// An instant of simulated time. It displays as the clock shows it: `18:05`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "i64", into = "i64"))]
pub struct Moment(pub(crate) Time);

impl Moment {
    /// The inverse of [`Self::millis`].
    pub fn from_millis(millis: i64) -> Self {
        Self(Time(millis))
    }

    /// Milliseconds since Monday 00:00 of the week in which the scene starts.
    pub fn millis(self) -> i64 {
        self.0.0
    }

    /// From `monday` to `sunday`.
    pub fn weekday(self) -> &'static str {
        WEEKDAYS[self.0.weekday()]
    }
}

impl From<i64> for Moment {
    fn from(millis: i64) -> Self {
        Self::from_millis(millis)
    }
}

impl From<Moment> for i64 {
    fn from(moment: Moment) -> Self {
        moment.millis()
    }
}

impl std::ops::Add<Duration> for Moment {
    type Output = Moment;

    /// What is left over after whole milliseconds is dropped.
    fn add(self, duration: Duration) -> Moment {
        Moment(self.0 + Millis::try_from(duration.as_millis()).unwrap_or(Millis::MAX))
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
