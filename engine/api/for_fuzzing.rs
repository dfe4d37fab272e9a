//! The readers that only the command reaches, for the targets in `.fuzz/`.

use std::sync::LazyLock;

use super::{Diagnostic, Diagnostics, Project};
use crate::base::{Problems, Sources, without_comments};
use crate::project::{self, Memory, ParsedFiles};

/// As `Project::load_from_memory` of `scene.yaml`, but the built-in files are parsed only once.
pub fn load(files: &[(&str, &[u8])]) -> Result<Project, Diagnostics> {
    static PARSED: LazyLock<ParsedFiles> = LazyLock::new(ParsedFiles::default);
    let files = Memory::new(files.iter().map(|&(path, bytes)| (path.into(), bytes.to_vec())));
    Project::of(project::load_and_review(files, &PARSED))
}

/// A KB as `fmt` would write it, and as a save would hold it. `None` if it does not parse.
pub fn rewritten_kb(bytes: &[u8]) -> Option<[String; 2]> {
    let tidy = project::decode(&project::formatted(String::new(), bytes).ok()?).0;
    let text = project::decode(bytes).0;
    Some([tidy, without_comments(&text, &crate::syntax::comments(&text))])
}

/// A scene as a save would hold it.
pub fn bare_scene(bytes: &[u8]) -> String {
    let text = project::decode(bytes).0;
    without_comments(&text, &crate::scene::comments(&text))
}

/// The files that `import` would write.
pub fn import_problem(
    domain: &str,
    problem: &str,
) -> Result<[(&'static str, String); 3], Diagnostic> {
    let mut sources = Sources::default();
    let files = [domain, problem].map(|text| (sources.add(String::new(), text.to_owned()), text));
    crate::import::planning(files, &mut Problems::default())
        .map_err(|error| error.resolve(&sources))
}
