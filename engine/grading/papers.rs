//! What a learner hands in, which is a save or a result file, and the lesson that it is for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::Diagnostic;
use crate::project::{self, Loaded, Origin, SaveId, refuse_file};
use crate::replay::PlayResult;
use crate::run::SaveFile;
use crate::save::{Provenance, Save, Sitting};
use crate::sim::Snapshot;

pub struct Paper {
    pub path: PathBuf,
    pub result: PlayResult,
    /// Of a save from before plays kept a checksum of their files.
    pub(super) snapshot: Option<Arc<Snapshot>>,
    is_a_save: bool,
}

const WHAT_TO_NAME: &str = "name a result that a learner has downloaded, or a file that `folkways play` has written with `--save` or `--result`";

impl Paper {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let is_a_save = SaveId::at(path).is_some();
        let (result, snapshot) = if is_a_save {
            from_save(path)?
        } else {
            (from_result(path, &project::read_handed_in(path)?)?, None)
        };
        Ok(Self { path: path.to_owned(), result, snapshot, is_a_save })
    }

    /// A result file that has been read already.
    #[cfg(feature = "page")]
    pub fn of_result(path: &Path, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let result = from_result(path, bytes)?;
        Ok(Self { path: path.to_owned(), result, snapshot: None, is_a_save: false })
    }

    /// A result may name any file, so only a scene of that name in this project or the library is read.
    fn scene(&self) -> Option<Loaded> {
        let PlayResult { scene, lesson, population, .. } = &self.result;
        if self.is_a_save {
            return SaveFile::read(&self.path).ok()?.load_scene().ok();
        }
        let is_plain = |letter: char| letter.is_alphanumeric() || "_- ".contains(letter);
        let name = scene
            .rsplit_once('.')
            .map(|(name, _)| name)
            .filter(|name| name.chars().all(is_plain))?;
        let mut found = [scene, name]
            .into_iter()
            .filter_map(|name| project::load(name.as_ref(), None, *population).ok());
        found.find(|loaded| loaded.blueprint.title == *lesson)
    }
}

fn from_result(path: &Path, bytes: &[u8]) -> Result<PlayResult, Diagnostic> {
    let text = project::decode(bytes).0;
    let value: Option<serde_json::Value> = serde_json::from_str(&text).ok();
    let refuse = |why: String, hint| refuse_file(path, why, hint);
    match value.as_ref().and_then(|value| value.get("folkways_result")?.as_u64()) {
        None if !text.contains("folkways_result") => {
            Err(refuse("is no save or result".to_owned(), WHAT_TO_NAME))
        }
        Some(format) if format > PlayResult::FORMAT.into() => Err(refuse(
            format!(
                "is a result of format {format}, and this Folkways reads up to {}",
                PlayResult::FORMAT
            ),
            "mark it with the release that wrote it, or a later one",
        )),
        _ => serde_json::from_str(&text).map_err(|error| {
            refuse(format!("is damaged: {}", error.to_string().escape_debug()), "ask for it again")
        }),
    }
}

fn from_save(path: &Path) -> Result<(PlayResult, Option<Arc<Snapshot>>), Diagnostic> {
    let Save { scene, town, play, lesson, population, .. } = SaveFile::read(path)?.content;
    let play = play
        .ok_or_else(|| refuse_file(path, "is a save in which nobody was played", WHAT_TO_NAME))?;
    let Sitting { learner, style, retries, files } = lesson.sitting;
    let (Provenance::BuiltIn(scene) | Provenance::Disk { path: scene, .. }) = scene;
    let snapshot = files.is_empty().then(|| town.clone());
    let result = PlayResult {
        folkways_result: PlayResult::FORMAT,
        learner,
        lesson: None,
        scene: scene.rsplit('/').next().unwrap_or_default().to_owned(),
        files,
        seed: town.seed.to_string(),
        population,
        style,
        retries,
        score: None,
        end: town.now,
        commands: play.commands.into_iter().map(PlayResult::command).collect(),
    };
    Ok((result, snapshot))
}

/// The scene that most papers were played under. With it comes whether it is only a save's own copy,
/// which whoever made the save could have edited.
pub fn lesson_of(papers: &[&Paper]) -> Option<(Loaded, bool)> {
    let is_alike = |one: &Paper, other: &Paper| {
        (&one.result.scene, &one.result.files) == (&other.result.scene, &other.result.files)
    };
    let mut papers: Vec<(usize, &Paper)> = papers
        .iter()
        .map(|&paper| (papers.iter().filter(|other| is_alike(paper, other)).count(), paper))
        .collect();
    papers.sort_by_key(|&(count, _)| std::cmp::Reverse(count));
    let (mut copy, commonest) = (None, &papers.first()?.1.result.scene);
    for scene in papers
        .iter()
        .filter(|(_, paper)| paper.result.scene == *commonest)
        .filter_map(|(_, paper)| paper.scene())
    {
        if !matches!(scene.scene(), Origin::Memory(..)) {
            return Some((scene, false));
        }
        copy.get_or_insert(scene);
    }
    // A save that was made elsewhere does not lead to the teacher's own folder.
    let copy = copy?;
    let here =
        project::load(copy.scene().path().file_name()?.as_ref(), None, copy.blueprint.population)
            .ok();
    Some(
        here.filter(|here| here.blueprint.title == copy.blueprint.title)
            .map_or((copy, true), |here| (here, false)),
    )
}
