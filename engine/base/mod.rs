//! Spans, diagnostics, numbers, languages, time, geometry and randomness. Uses no other layer.

mod codes;
mod diagnostic;
mod fraction;
mod geometry;
mod hours;
mod language;
mod number;
mod parallel;
mod plurals;
mod random;
mod source;
mod suggest;
mod terminal;
mod time;

pub use codes::{Allowances, Code, without_comments};
pub use diagnostic::{Diagnostic, Problem, Problems, Reported, Severity};
pub use fraction::Fraction;
pub use geometry::{Point, Rect, pieces};
pub use hours::{Hours, Stretch};
pub use language::{
    ENGLISH, Translated, canonical_tag, capitalised_in, choose_language, covers, in_digits_of,
    is_language, primary,
};
pub use number::Number;
pub use parallel::map_in_parallel;
pub use plurals::{Counting, plural_categories, plural_category};
pub use random::{Dice, draw_lot, stable_hash, stable_mix};
pub use source::{BUILT_IN, FileId, Sources, Span, composed, with_plain_spaces};
pub use suggest::{closest, listed};
pub use terminal::{Guard, harmless, is_invisible, note, without_commands};
pub use time::{DAY, HOUR, MINUTE, Millis, SECOND, Time, WEEKDAYS};
pub use time::{describe_duration, duration_unit, measure_duration, parse_clock, parse_duration};

/// Declares an index into one of a model's or a map's tables.
macro_rules! index_type {
    ($(#[$meta:meta])* $name:ident($raw:ty)) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $raw);

        #[allow(dead_code)]
        impl $name {
            pub fn new(index: usize) -> Self {
                Self(index as $raw)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub(crate) use index_type;
