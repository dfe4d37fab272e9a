//! The public surface. No type of another crate appears in it.

mod commanding;
mod comparing;
mod culture;
#[cfg_attr(not(feature = "view"), allow(dead_code))]
mod dossier;
mod explore;
mod frame;
mod happening;
mod history;
mod ipc;
#[cfg(feature = "watch")]
mod live_files;
mod mind;
mod plan;
mod playing;
mod pose;
mod project;
mod reloading;
mod saving;
mod simulation;
#[cfg(feature = "view")]
mod tagging;
mod telling;
pub(crate) mod testing;
#[cfg_attr(not(feature = "view"), allow(dead_code))]
mod watching;
mod why;

pub use commanding::Command;
pub(crate) use comparing::Comparison;
pub(crate) use culture::{Ground, Layer, Term};
pub use explore::{Exploration, KeyStep, Storyline};
pub use frame::{Figure, Frame, Map, Missile, Opening, Plot, PlotKind};
pub use happening::{Happening, HappeningKind, Moment};
#[cfg(feature = "watch")]
pub(crate) use live_files::LiveFiles;
pub use mind::{Belief, Entry, Motion, Source};
pub use plan::{Decision, PlannedStep, Verdict};
pub(crate) use playing::{Autopilot, Replay};
pub use playing::{Choice, Conduct, Debrief, Objective, PhraseMet, Prompt};
pub use pose::{Joint, Pose, Stage};
pub use project::{Diagnostics, Project};
pub use reloading::Changes;

pub use simulation::{Answer, Simulation};
pub(crate) use telling::Telling;
pub use telling::{Phrase, Speech};
pub use why::{Explanation, Reason};

pub use crate::base::{Diagnostic, Severity};
pub use crate::sim::{Counts, EntryState};
pub(crate) use crate::stage::palette;
#[cfg(feature = "view")]
pub(crate) use {
    crate::base::note,
    crate::model::{EntityId as Id, Form},
    crate::project::Draft,
    crate::scene::Edit,
    crate::stage::{Interest, Solid},
    dossier::{Dossier, Mind},
    tagging::{Directory, Tags},
    watching::{Beat, Doing},
};

use crate::base::{Problems, Sources, Span};

pub(crate) fn refusal(message: String, hint: &str) -> Diagnostic {
    crate::base::Problem::unplaced(message, hint).resolve(&Default::default())
}

/// A name that a caller gave, and that matches none of `known`.
fn unknown<'k>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'k str>,
    advice: &str,
) -> Diagnostic {
    let problem = crate::base::Problem::unknown(Default::default(), "", name, known, advice);
    refusal(format!("there is no {what} called `{name}`"), &problem.hint)
}

/// Compiles one line that a caller gave, and gives its first error if it has any.
fn compile_line<T>(
    text: &str,
    compile: impl FnOnce(Span, &mut Problems) -> Option<T>,
) -> Result<T, Diagnostic> {
    let (mut sources, mut problems) = (Sources::default(), Problems::default());
    let span = Span::new(sources.add("question".to_owned(), text.to_owned()), 0, text.len());
    compile(span, &mut problems).ok_or_else(|| {
        let first = problems.resolve(&sources).into_iter().next();
        first.unwrap_or_else(|| refusal(format!("`{text}` cannot be read"), "write it as in a KB"))
    })
}
