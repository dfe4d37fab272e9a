//! Keeps each KB file's tree for as long as its text stays the same. Parsing is most of a check, and
//! an editor asks for one at every key.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::base::{FileId, Problems};
use crate::syntax::{self, Index, tree};

pub struct Parsed {
    text: String,
    pub tree: tree::File,
    pub index: Index,
}

/// Its clones share one store. A tree's spans have its file's id, so that is part of the key.
#[derive(Clone, Default)]
pub struct ParsedFiles(Arc<Mutex<Store>>);

type Store = FxHashMap<(FileId, String), Arc<Parsed>>;

impl ParsedFiles {
    pub fn parse(
        &self,
        file: FileId,
        path: &str,
        text: &str,
        problems: &mut Problems,
    ) -> Arc<Parsed> {
        let (mut store, key) =
            (self.0.lock().unwrap_or_else(PoisonError::into_inner), (file, path.to_owned()));
        if let Some(known) = store.get(&key).filter(|known| known.text == text) {
            return known.clone();
        }
        let earlier = problems.len();
        let (tree, index) = syntax::parse_and_index(file, text, problems);
        let parsed = Arc::new(Parsed { text: text.to_owned(), tree, index });
        if problems.len() == earlier {
            store.insert(key, parsed.clone());
        }
        parsed
    }
}
