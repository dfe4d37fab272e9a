//! The requests that start a run, save it, and take in edits.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;

use super::requests::{self, Texts, WholeNumber};
use super::{Failure, Reply, json};
use crate::api::{Changes, Memory, Project, Simulation};

/// Fields and methods may be added without raising it.
pub const PROTOCOL: u64 = 1;

/// It is a constant so that a page carries no code for saves.
const HAS_SAVES: bool = !cfg!(all(target_family = "wasm", feature = "page"));

fn no_saves() -> Failure {
    Failure::refused("a page has no disk for saves")
}

pub fn in_memory(files: Texts) -> Memory {
    Memory::new(files.into_iter().map(|(path, text)| (path, text.into_bytes())))
}

/// `files` stand in for the disk.
pub fn load(
    params: requests::Load,
    files: Option<&Memory>,
) -> Result<(Simulation, Reply), Failure> {
    if let Some(WholeNumber(wanted)) = params.protocol
        && !(1..=PROTOCOL).contains(&wanted)
    {
        let message = format!("this Folkways speaks protocol {PROTOCOL}, not {wanted}");
        return Err(Failure::refused(message));
    }
    let (mut simulation, changes) = open(&params, files)?;
    simulation.override_language(
        params.language.as_deref(),
        params.gloss.as_deref(),
        params.speech.as_deref(),
    )?;
    if let Some(hosted) = &params.hosted {
        simulation.host_only(hosted)?;
    }
    let (directions, project) = (simulation.take_directions(), simulation.project());
    let reply = Reply::Load {
        title: project.title().map(str::to_owned),
        seed: simulation.seed(),
        time: simulation.now().millis(),
        end: simulation.scene_end().millis(),
        languages: json::list(project.languages()),
        player: simulation.player().or(project.player()),
        warnings: json::list(project.warnings()),
        lost: changes.lost,
        renamed: changes.renamed,
        directions,
    };
    Ok((simulation, reply))
}

fn open(params: &requests::Load, files: Option<&Memory>) -> Result<(Simulation, Changes), Failure> {
    let seed = params.seed.map(|WholeNumber(seed)| seed);
    let population =
        params.population.map(|WholeNumber(size)| u32::try_from(size).unwrap_or(u32::MAX));
    let is_resumed = params.save.is_some() || params.data.is_some();
    if is_resumed && seed.is_some() {
        return Err(Failure::bad_params("a save has its own `seed`"));
    }
    if params.scene.is_none() && population.is_some() {
        return Err(Failure::bad_params("a `population` goes with a `scene`"));
    }
    let project = params.scene.as_ref().map(|it| Project::load_among(files, it, seed, population));
    Ok(match (project.transpose()?, &params.save, params.data.as_deref()) {
        (Some(project), None, None) => {
            (project.start(seed.unwrap_or(project.seed())), Changes::default())
        }
        (None, None, None) => {
            return Err(Failure::bad_params("give a `scene`, a `save` or its `data`, or both"));
        }
        _ if !HAS_SAVES => return Err(no_saves()),
        (_, Some(_), Some(_)) => return Err(Failure::bad_params("give either `save` or `data`")),
        (Some(project), Some(save), None) => project.resume(save)?,
        (None, Some(save), None) => Simulation::resume(save)?,
        (Some(project), None, Some(data)) => project.resume_from_bytes(&decoded(data)?)?,
        (None, None, Some(data)) => Simulation::from_bytes(&decoded(data)?)?,
    })
}

fn decoded(data: &str) -> Result<Vec<u8>, Failure> {
    BASE64_STANDARD.decode(data).map_err(|error| {
        Failure::bad_params(format!("`data` is not the Base64 that `save` gave: {error}"))
    })
}

pub fn save(simulation: &Simulation, params: requests::Save) -> Result<Reply, Failure> {
    let time = simulation.now().millis();
    match params.path {
        _ if !HAS_SAVES => return Err(no_saves()),
        None if params.overwrite => {
            return Err(Failure::bad_params("`overwrite` goes with a `path`"));
        }
        None => {
            return Ok(Reply::Data { time, data: BASE64_STANDARD.encode(simulation.to_bytes()?) });
        }
        Some(path) if params.overwrite => simulation.save_over(path)?,
        Some(path) => simulation.save(path)?,
    }
    Ok(Reply::Time { time })
}

pub fn reload(simulation: &mut Simulation, files: Option<&Memory>) -> Result<Reply, Failure> {
    let project = simulation.project().reread_among(files)?;
    let Changes { changed, lost, renamed } = simulation.reload(&project);
    let (warnings, directions) = (json::list(project.warnings()), simulation.take_directions());
    Ok(Reply::Reload { changed, lost, renamed, warnings, directions })
}
