//! What an agent wants, which entries of its queue get their turn, and their plans.

mod arising;
mod choosing;
mod deliberating;
mod lulls;
mod pursuing;
mod remainder;
mod repairing;
mod room;
mod stand_ins;
mod turn;
mod weighing;

pub use deliberating::Deliberation;
pub use lulls::{Lulls, Openings};
pub use remainder::as_arguments;
pub use room::{is_shared, moves};
pub use weighing::{DEFAULT_PRIORITY, SECOND_THOUGHTS};
