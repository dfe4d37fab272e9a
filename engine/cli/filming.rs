//! What `folkways view` prepares before its window opens: a story to follow, an overlay and a film.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::output::{self, Stop};
use crate::api::{Simulation, Tale};
use crate::project::Destination;
use crate::run::unknown;
use crate::view::{Capture, Film, LinkSubject};

/// In seconds of playback. A film is kept in memory until it is whole.
const LONGEST_FILM: f32 = 300.0;

pub fn links(
    simulation: &Simulation,
    tie: Option<&str>,
    is_rumour: bool,
) -> Result<Option<LinkSubject>, Stop> {
    match tie {
        Some(name) if simulation.tie_names().contains(&name) => {
            Ok(Some(LinkSubject::Tie(name.to_owned())))
        }
        Some(name) => {
            let advice = "name a `relation` between agents that has a number";
            Err(output::wrong_usage(unknown("tie", name, simulation.tie_names(), advice)))
        }
        None => Ok(is_rumour.then_some(LinkSubject::Rumour)),
    }
}

/// Runs a copy ahead, as `stories` would, and gives the best of one pattern.
pub fn find_story(
    simulation: &Simulation,
    name: &str,
    within: Option<Duration>,
) -> Result<Tale, Stop> {
    if !simulation.story_names().contains(&name) {
        return Err(output::wrong_usage(unknown(
            "story",
            name,
            simulation.story_names(),
            "declare it with `story`",
        )));
    }
    let mut ahead = simulation.rewound(simulation.now());
    ahead.skip_to(super::opening::end(simulation, within));
    let found =
        ahead.stories().into_iter().find(|tale| tale.name == name && !tale.lines.is_empty());
    found.ok_or_else(|| {
        output::note(&format!("error: no `{name}` with steps to show has been found. A longer run, with `--for`, may have one."));
        Stop::Failed
    })
}

pub struct Reel {
    file: Destination,
    film: Arc<Mutex<Film>>,
}

impl Reel {
    pub fn new(file: &Path, seconds: Option<f32>) -> Result<Self, Stop> {
        if file.exists() || file.extension().is_none_or(|extension| extension != "gif") {
            let why = format!(
                "`{}` cannot take the film: name a .gif file that does not exist yet",
                file.display()
            );
            return Err(output::misuse(&why));
        }
        if seconds.is_some_and(|seconds| seconds > LONGEST_FILM) {
            return Err(output::misuse(
                "a film may last five minutes; shorten `--for`, raise `--speed`, or use `--frames`",
            ));
        }
        Ok(Self {
            file: Destination::new(file, false).map_err(output::wrong_usage)?,
            film: Arc::default(),
        })
    }

    pub fn capture(&self) -> Capture {
        Capture::Film(self.film.clone())
    }

    pub fn write(self) -> Result<(), Stop> {
        let bytes =
            self.film.lock().unwrap_or_else(PoisonError::into_inner).finish().map_err(|why| {
                output::note(&format!("error: the film could not be made: {why}"));
                Stop::Failed
            })?;
        self.file.write(&bytes).map_err(|error| output::fail(&[error]))
    }
}
