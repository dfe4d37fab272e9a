//! The one evaluator of conditions and effects. It runs over anything that is [`Facts`]: the
//! truth, an agent's beliefs, or a state that a planner imagines.

mod culture;
mod drawing;
mod effects;
mod evaluate;
mod facts;
mod faults;
mod forecast;
mod foresight;
mod gathering;
mod intervals;
mod matching;
mod minds;
mod nearby;
mod recollection;
mod searching;
mod tallies;
#[cfg(test)]
pub mod tests;
mod walks;

pub use effects::{Fault, Store, Update, Updates, commit, create, steer};
pub use evaluate::{Bindings, Evaluator, REACH, climb};
pub use facts::{
    Fact, Facts, Flow, GO_ON, Kinds, Population, STOP, Timetable, Tuple, Visit, VisitTuple,
};
pub use faults::{Allowance, Effort, FaultLog, MAX_COMBINATIONS};
pub use forecast::Leeway;
pub use intervals::least_of;
pub use matching::{Source, Unbound};
pub use minds::{Claim, Disclosure, Lie, Party, is_on_show};
pub use recollection::{Bond, Deed, Grounds, Provenance, Recollection, has_grounds};
pub use searching::RUNAWAY_HINT;
pub use tallies::{Impact, Tallies};
pub use walks::WalkLengths;
