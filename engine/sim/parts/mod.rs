//! The parts of a town's state. Each keeps its fields to itself, knows nothing of `Town`, and
//! captures and restores itself.

mod chronicle;
mod claims;
mod crowds_judged;
mod lines;
mod meetings;
mod minds;
mod missiles;
mod occasions;
mod player;
mod problems;
mod record;
mod requests;
mod reservations;
mod schedule;

pub use chronicle::Chronicle;
pub use claims::Claims;
pub use crowds_judged::CrowdsJudged;
pub use lines::{Lines, Ticket};
pub use meetings::{Interest, Meetings, Sighting, SightingKind};
pub use minds::Minds;
pub use missiles::{Contact, Missiles};
pub use occasions::{Gathering, Occasions};
pub use player::Player;
pub use problems::{RunProblems, runaway};
pub use record::{Foreseen, Notice, Reason, Record, RecordKind, SetbackCause, Trouble};
pub use requests::{Cast, Party, Request, Requests};
pub use reservations::Reservations;
pub use schedule::{Schedule, Timer};
