//! The public surface: `Project`, `Simulation` and `Stage`, whose methods hand their work to the
//! layers below, and the plain types that those layers give. No type of another crate appears in it.

mod altering;
#[cfg(feature = "show")]
mod bearings;
mod exploring;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod for_fuzzing;
mod history;
mod hosting;
mod inspecting;
mod languages;
#[cfg(feature = "watch")]
mod live_files;
mod playing;
mod pose;
mod project;
mod reloading;
mod saving;
mod simulation;
mod stepping;
mod stories;
#[cfg(feature = "view")]
mod tagging;
#[cfg_attr(not(feature = "view"), allow(dead_code))]
mod watching;

pub use pose::{Joint, Pose, Stage};
pub use project::{Diagnostics, Project};
pub use simulation::Simulation;
pub use stepping::Stepped;

pub use crate::base::{Diagnostic, Severity};
pub use crate::explore::{Exploration, KeyStep, Storyline};
pub use crate::inspect::{
    Answer, Ascription, Belief, Decision, Entry, Figure, Frame, Map, Missile, Motion, Motive,
    Opening, PlannedStep, Plot, PlotKind, Source, Verdict,
};
pub use crate::inspect::{DeedSource, Directions, Order, RememberedDeed, Row, Walk};
pub use crate::inspect::{Diary, Furniture, Spot, Tie};
pub use crate::marking::{
    Answered, Conduct, Custom, Debrief, Meaning, Objective, PhraseMet, Standing,
};
pub use crate::play::{Choice, ChoiceGroup, Prompt, Question};
pub use crate::replay::{Explanation, Reason};
pub use crate::run::{AgentId, Changes, Command, Filter, OrderId, PlaceId, Step, Stop, ThingId};
pub use crate::sim::hosting::Ending;
pub use crate::sim::{Counts, EntryState};
pub use crate::story::{Happening, HappeningKind, Moment, Phrase, Speech};
pub use crate::story::{Tale, TaleLine};

// For the front ends in this crate.
#[cfg(feature = "watch")]
pub(crate) use live_files::LiveFiles;
#[cfg(feature = "show")]
pub(crate) use {
    crate::base::note,
    crate::inspect::{Beat, Doing},
    crate::model::{EntityId as Id, Form, Mood, Sculpture},
    crate::stage::{Canvas, Interest, Solid, blend},
    bearings::Directory,
};
pub(crate) use {
    crate::explore::{Branch, BranchKind, Comparison, LessonReport, Named},
    crate::inspect::{Ground, Layer, Term},
    crate::inspect::{Hearing, Rumour},
    crate::project::Memory,
    crate::run::Stepping,
    crate::stage::palette,
    crate::story::Interface,
    playing::Replay,
};
#[cfg(feature = "view")]
pub(crate) use {
    crate::inspect::{Dossier, Mind, Tags},
    crate::project::Draft,
    crate::scene::Edit,
};
