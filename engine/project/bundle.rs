//! All the files that it takes to run a scene somewhere else. As in a save, they have no comments.

use std::path::PathBuf;

use super::files::{Memory, Origin, refuse_file, unreadable};
use super::{Loaded, load_from_memory};
use crate::base::{Diagnostic, Sources};

/// A page holds its files as text, and a phone must hold that several times over.
const MOST_MEBIBYTES: usize = 100;

/// The path and the contents of each file, the scene first.
pub type Bundle = Vec<(String, Vec<u8>)>;

impl Loaded {
    pub fn bundle(&self) -> Result<Bundle, Vec<Diagnostic>> {
        let mut paths = self.attachments.clone();
        paths.sort();
        paths.dedup();
        let attachments: Vec<Origin> =
            paths.into_iter().map(|path| self.folder.origin(path)).collect();
        let copies = self.copies_with(&attachments).into_iter();
        let mut bundle: Bundle = copies.map(|(path, text)| (path, text.into_bytes())).collect();
        let (first, mut total) = (bundle.len() - attachments.len(), 0);
        for ((_, bytes), file) in bundle[first..].iter_mut().zip(&attachments) {
            *bytes = file
                .read()
                .map_err(|error| [unreadable(file, &error).resolve(&Sources::default())])?;
            total += bytes.len();
            if total > MOST_MEBIBYTES << 20 {
                let why =
                    format!("takes the pictures, recordings and models past {MOST_MEBIBYTES} MiB");
                return Err(vec![refuse_file(
                    file.path(),
                    why,
                    "shrink them, or split the lesson",
                )]);
            }
        }
        // Better that the author meets an error than the class.
        let files = bundle.iter().map(|(path, bytes)| (PathBuf::from(path), bytes.clone()));
        load_from_memory(bundle[0].0.as_ref(), Memory::new(files), None, None)?;
        Ok(bundle)
    }
}
