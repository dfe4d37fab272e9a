//! The parts of a town's state. Each keeps its fields to itself, knows nothing of `Town`, and
//! captures and restores itself.

mod chronicle;
mod claims;
mod crowds_judged;
mod descent;
mod lines;
mod meetings;
mod minds;
mod missiles;
mod occasions;
mod player;
mod plots;
mod problems;
mod record;
mod requests;
mod reservations;
mod schedule;
mod spots;
mod talks;

pub use chronicle::Chronicle;
pub use claims::Claims;
pub use crowds_judged::CrowdsJudged;
pub use descent::Descent;
pub use lines::{Lines, Ticket};
pub use meetings::{Interest, Meetings, Sighting, SightingKind};
pub use minds::Minds;
pub use missiles::{Contact, Missiles};
pub use occasions::{Gathering, Occasions};
pub use player::Player;
pub use plots::{Plot, Plots, anchor, longest_span};
pub use problems::{RunProblems, runaway};
pub use record::{Footing, Retelling};
pub use record::{Foreseen, Notice, Reason, Record, RecordKind, SetbackCause, Trouble};
pub use requests::{Cast, Party, Request, Requests};
pub use reservations::Reservations;
pub use schedule::{Schedule, Timer};
pub use spots::{Occupancy, Spots, TakenSpot};
pub use talks::{Talk, Talks};
