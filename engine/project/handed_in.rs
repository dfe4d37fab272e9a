//! Reads files that come back from other people: a class's results, or an edited table.

use std::path::{Path, PathBuf};

use super::refuse_file;
use crate::base::Diagnostic;

const MOST_BYTES: u64 = 16 << 20;

pub fn read_handed_in(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let unreadable = |error: std::io::Error| {
        let why = format!("cannot be read: {}", error.kind());
        refuse_file(path, why, "check the path and its permissions")
    };
    match path.metadata().map_err(unreadable)? {
        data if !data.is_file() => Err(refuse_file(path, "is not a plain file", "name another")),
        data if data.len() > MOST_BYTES => {
            Err(refuse_file(path, "is larger than 16 MiB", "check that it is the right file"))
        }
        _ => std::fs::read(path).map_err(unreadable),
    }
}

/// Each path, or for a folder, the files in it that have one of some endings, in order of name.
pub fn files_among(paths: &[PathBuf], endings: &[&str]) -> Vec<PathBuf> {
    let is_wanted = |path: &PathBuf| {
        let ending = path.extension().unwrap_or_default();
        let is_hidden =
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !is_hidden && endings.iter().any(|wanted| ending.eq_ignore_ascii_case(wanted))
    };
    let inside = |path: &PathBuf| match path.read_dir() {
        Ok(entries) => {
            let mut files: Vec<PathBuf> =
                entries.flatten().map(|entry| entry.path()).filter(is_wanted).collect();
            files.sort();
            files
        }
        Err(_) => vec![path.clone()],
    };
    paths.iter().flat_map(inside).collect()
}
