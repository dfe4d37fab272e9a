//! The parser's tests. Those that hold for every keyword are in `keywords`.

mod expressions;
mod formatting;
mod indexing;
mod recovery;

use super::{parse_file, tree};
use crate::base::{Diagnostic, Problems, Sources};

fn parsed(text: &str) -> (tree::File, Vec<Diagnostic>) {
    let (mut sources, mut problems) = (Sources::default(), Problems::default());
    let file = parse_file(sources.add("test.kb".to_owned(), text.to_owned()), text, &mut problems);
    (file, problems.resolve(&sources))
}
