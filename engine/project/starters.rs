//! What a project in the studio can start from: a template, or a copy of a shipped scene.

use std::path::Path;

use super::copies::portable;
use super::files::{Files, Library, Memory, Origin, Sort};
use super::templates::{LESSON, TOWN};
use super::{decode, load_from_memory, shipped_scenes};
use crate::base::{Diagnostic, FileId, Problems};
use crate::scene::Document;

const TEMPLATES: [(&str, &[(&str, &str)]); 2] = [("new_lesson", LESSON), ("new_town", TOWN)];

#[derive(serde::Serialize)]
pub struct Starter {
    pub name: String,
    pub title: Option<String>,
    pub languages: Vec<String>,
    pub is_lesson: bool,
}

fn describe(name: String, scene: &[u8]) -> Option<Starter> {
    let document = Document::parse(FileId::new(0), &decode(scene).0, &mut Problems::default())?;
    let (title, languages, is_lesson) = document.cover();
    Some(Starter { name, title, languages, is_lesson })
}

pub fn all() -> Vec<Starter> {
    let templates =
        TEMPLATES.iter().map(|(name, files)| describe((*name).to_owned(), files[0].1.as_bytes()));
    let shipped = shipped_scenes().into_iter().map(|name| {
        let scene = Origin::Library(Sort::Scene, format!("{name}.yaml").into());
        describe(name, &scene.read().ok()?)
    });
    templates.chain(shipped).flatten().collect()
}

/// The path and text of each file, the scene first. A shipped scene comes with its tests, and with
/// all that it uses but the two folders that many scenes share.
pub fn files(name: &str) -> Result<Vec<(String, String)>, Vec<Diagnostic>> {
    if let Some((_, files)) = TEMPLATES.iter().find(|template| template.0 == name) {
        let is_wanted = |path: &str| Sort::of(Path::new(path)).is_some() && !path.starts_with('.');
        let files = files.iter().filter(|(path, _)| is_wanted(path));
        return Ok(files.map(|&(path, text)| (path.to_owned(), text.to_owned())).collect());
    }
    let loaded = load_from_memory(name.as_ref(), Memory::default(), None, None)?;
    let tests = Path::new("tests").join(name).with_extension("kb");
    let tests = Library::of(Sort::Kb).is_file(&tests).then_some(Origin::Library(Sort::Kb, tests));
    let origins = loaded.files.iter().map(|file| &file.0).chain(&tests);
    let is_shared = |path: &Path| path.starts_with("std") || path.starts_with("society");
    let copy = |origin: &Origin| {
        let path = Path::new(origin.sort()?.folder()).join(origin.path());
        Some((portable(&path), decode(&origin.read().ok()?).0))
    };
    Ok(origins.filter(|origin| !is_shared(origin.path())).filter_map(copy).collect())
}
