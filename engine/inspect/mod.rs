//! Questions about a run as it stands, answered in names, words and metres.

mod answer;
mod ascriptions;
#[cfg_attr(not(feature = "view"), allow(dead_code))]
mod beats;
mod culture;
mod decision;
mod diary;
#[cfg_attr(not(feature = "view"), allow(dead_code))]
mod dossier;
mod frame;
mod furniture;
mod ipc;
mod letters;
mod memories;
mod mind;
mod orders;
#[cfg(feature = "show")]
pub mod scouting;
mod selecting;
mod society;
mod stays;
#[cfg(feature = "show")]
mod tags;

pub use answer::{Answer, answer};
pub use ascriptions::{Ascription, Surmise, ascriptions, surmises};
pub use beats::{Beat, next_beat, position};
pub use culture::{Ground, Layer, Term, groups, layers};
pub use decision::{
    Decision, Motive, PlannedStep, Verdict, bare_planner, next_decision, search_until, suppose,
};
pub use diary::{Diary, diary};
pub use dossier::{Dossier, dossier};
pub use frame::{Figure, Frame, Map, Missile, Opening, Plot, PlotKind, frame, map};
pub use furniture::{Furniture, Spot, furniture};
pub use letters::letters;
pub use memories::{DeedSource, RememberedDeed, memories};
pub use mind::{Belief, Entry, Motion, Source, beliefs, queue};
pub use orders::{Directions, Order, Walk, directions, pin_bodies, take_directions};
pub use selecting::{Row, select};
pub use society::{Hearing, Rumour, Tie, ties, widest_rumour};
pub use stays::{Stay, census, take_stays};
#[cfg(feature = "show")]
pub use {
    beats::Doing,
    dossier::Mind,
    tags::{Tags, heirs, rules_for, tags},
};
