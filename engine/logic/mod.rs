//! The one evaluator of conditions and effects. It runs over anything that is [`Facts`]: the
//! truth, an agent's beliefs, or a state that a planner imagines.

mod culture;
mod effects;
mod evaluate;
mod facts;
mod faults;
mod foresight;
mod matching;
#[cfg(test)]
pub mod tests;

pub use effects::{Fault, Store, Update, Updates, commit, create, steer};
pub use evaluate::{Bindings, Evaluator, REACH};
pub use facts::{Fact, Facts, Flow, GO_ON, Kinds, STOP, Timetable, Tuple, Visit, VisitTuple};
pub use faults::FaultLog;
pub use matching::{Source, Unbound};
