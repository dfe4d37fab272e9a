//! Formats KB files.

use std::path::Path;

use super::files::{Origin, unreadable};
use super::{Destination, text};
use crate::base::{Diagnostic, Problems, Sources};
use crate::syntax;

/// A file's bytes as they would be when formatted, in the encoding that it has.
pub fn formatted(label: String, bytes: &[u8]) -> Result<Vec<u8>, Vec<Diagnostic>> {
    let (mut sources, mut problems) = (Sources::default(), Problems::default());
    let file =
        text::add(&mut sources, label, bytes).map_err(|problem| vec![problem.resolve(&sources)])?;
    let tidy = syntax::format(file, sources.text(file), &mut problems);
    tidy.map(|tidy| text::encode_like(&tidy, bytes)).ok_or_else(|| problems.resolve(&sources))
}

/// Gives whether the file was not yet formatted.
pub fn format_file(path: &Path, writes: bool) -> Result<bool, Vec<Diagnostic>> {
    let origin = Origin::Disk(path.to_owned());
    let bytes = origin
        .read()
        .map_err(|error| vec![unreadable(&origin, &error).resolve(&Sources::default())])?;
    let tidy = formatted(origin.label(), &bytes)?;
    if writes && tidy != bytes {
        Destination::new(path, true)
            .and_then(|destination| destination.write(&tidy))
            .map_err(|error| vec![error])?;
    }
    Ok(tidy != bytes)
}
