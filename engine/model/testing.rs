//! Models for unit tests, compiled from text together with `std/core`.

use super::{Model, compile};
use crate::base::{Diagnostic, Problems, Severity, Sources};
use crate::syntax::parse_file;

/// The files that every knowledge base has.
const CORE: [(&str, &str); 7] = [
    ("std/core.kb", include_str!("../../kb/std/core.kb")),
    ("std/dress.kb", include_str!("../../kb/std/dress.kb")),
    ("std/furniture.kb", include_str!("../../kb/std/furniture.kb")),
    ("std/human.kb", include_str!("../../kb/std/human.kb")),
    ("std/interface.kb", include_str!("../../kb/std/interface.kb")),
    ("std/punctuation.kb", include_str!("../../kb/std/punctuation.kb")),
    ("std/languages.kb", include_str!("../../kb/std/languages.kb")),
];

/// As much of the model as the text allows, and all that is wrong with it. `use` lines are ignored.
pub fn model_and_diagnostics(source: &str) -> (Option<Model>, Vec<Diagnostic>) {
    let (mut sources, mut problems) = (Sources::default(), Problems::default());
    let mut files = Vec::new();
    for (path, text) in CORE.into_iter().chain([("test.kb", source)]) {
        let id = sources.add(path.to_owned(), text.to_owned());
        files.push(parse_file(id, text, &mut problems));
    }
    let model = compile(&mut files, false, &sources, &mut problems);
    (model, problems.resolve(&sources))
}

/// Panics if the text has errors.
pub fn model(source: &str) -> Model {
    let (model, diagnostics) = model_and_diagnostics(source);
    if let Some(error) = diagnostics.iter().find(|found| found.severity() == Severity::Error) {
        panic!("{error}");
    }
    model.expect("a text with no errors has a model")
}
