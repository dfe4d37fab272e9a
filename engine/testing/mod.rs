//! Runs the `test` blocks of a KB.

mod accounts;
mod case_run;
mod chains;
mod coverage;
mod judging;
mod rates;

pub use coverage::{Coverage, Obstacle};
pub use judging::{Outcome, run_case, tell_case};
