//! The run that a command is about: a scene from its start, or a save.

use std::path::PathBuf;
use std::time::Duration;

use super::output::{self, Stop};
use crate::api::{Changes, Moment, Project, Simulation};

#[derive(Clone, clap::Args)]
pub struct Opening {
    #[arg(required_unless_present = "resume", help = super::scene_help())]
    scene: Option<PathBuf>,
    /// Another seed gives another day [default: the scene's own]
    #[arg(long, value_name = "N", conflicts_with = "resume")]
    seed: Option<u64>,
    /// Resize the scene's crowds to this many people in all
    #[arg(long, value_name = "N", requires = "scene", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    population: Option<u32>,
    /// Go on from a save, under its scene's files as they are now, or under SCENE
    #[arg(long, value_name = "FILE")]
    pub resume: Option<PathBuf>,
}

#[derive(Clone, clap::Args)]
pub struct Languages {
    /// Tell it in this language, such as ko or es [default: the scene's first]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// Give each line in this language too [default, if the flag has no value: en]
    #[arg(long, value_name = "CODE", num_args = 0..=1, default_missing_value = "en")]
    gloss: Option<String>,
    /// Have everyone speak this language, whatever the narration is in [default: the scene's `speakers`]
    #[arg(long, value_name = "CODE")]
    speech: Option<String>,
}

impl Languages {
    pub fn apply(&self, simulation: &mut Simulation) -> Result<(), Stop> {
        simulation
            .override_language(
                self.language.as_deref(),
                self.gloss.as_deref(),
                self.speech.as_deref(),
            )
            .map_err(output::wrong_usage)?;
        let listed = simulation.project().languages();
        for tag in self.language.iter().chain(&self.gloss).chain(&self.speech) {
            if crate::base::choose_language(
                &crate::base::canonical_tag(tag),
                listed.iter().copied(),
            )
            .is_none()
            {
                output::note(&format!(
                    "warning: the scene's `languages` do not include `{tag}`, so some lines may be in {}",
                    listed[0]
                ));
            }
        }
        Ok(())
    }
}

pub fn report_losses(changes: &Changes) {
    changes.lost.iter().for_each(|loss| {
        output::note(&format!("warning: not carried over: {}", loss.escape_debug()))
    });
}

impl Opening {
    pub fn open(&self) -> Result<Simulation, Stop> {
        let project =
            self.scene.as_ref().map(|scene| Project::load_for(scene, self.seed, self.population));
        let project = project.transpose().map_err(|errors| output::fail(&errors))?;
        let (mut simulation, changes) = match (project, &self.resume) {
            (Some(project), None) => {
                (project.start(self.seed.unwrap_or(project.seed())), Changes::default())
            }
            (Some(project), Some(save)) => {
                project.resume(save).map_err(|errors| output::fail(&errors))?
            }
            (None, save) => Simulation::resume(save.clone().unwrap_or_default())
                .map_err(|errors| output::fail(&errors))?,
        };
        output::report(simulation.project().warnings());
        report_losses(&changes);
        // A game's save has bodies that nothing here would move.
        simulation.host_only(&[]).map_err(output::wrong_usage)?;
        Ok(simulation)
    }

    /// For a command with a second argument. After `--resume`, a lone one is that second one.
    pub fn and_then(&self, second: Option<&str>) -> (Self, Option<String>) {
        let mut opening = self.clone();
        let lone = opening.scene.take_if(|_| second.is_none() && self.resume.is_some());
        (opening, second.map(str::to_owned).or(lone.map(|path| path.display().to_string())))
    }

    pub fn as_typed(&self) -> String {
        let save = self.resume.iter().map(|save| format!("--resume {}", save.display()));
        self.scene
            .iter()
            .map(|scene| scene.display().to_string())
            .chain(save)
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub fn title(&self, simulation: &Simulation) -> String {
        simulation.project().title().map_or_else(|| self.as_typed(), str::to_owned)
    }
}

/// With no duration, the scene's own end, or if that has come, as long again.
pub fn end(simulation: &Simulation, duration: Option<Duration>) -> Moment {
    let (now, whole) = (simulation.now(), simulation.project().duration());
    let usual =
        Some(simulation.scene_start() + whole).filter(|&end| end > now).unwrap_or(now + whole);
    duration.map_or(usual, |duration| now + duration)
}

pub fn moment(simulation: &Simulation, text: Option<&str>) -> Result<Option<Moment>, Stop> {
    text.map(|text| simulation.project().moment(text)).transpose().map_err(output::wrong_usage)
}
