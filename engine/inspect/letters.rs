//! The letters that a run may print, by which the viewer chooses its fonts.

use std::collections::BTreeSet;

use crate::base::covers;
use crate::model::{Inflection, Piece};
use crate::run::Run;

/// Each language that the run is told in, with every letter that it may print.
pub fn letters(run: &Run) -> Vec<(String, BTreeSet<char>)> {
    let (model, scenario) = (&*run.town.model, &run.town.scenario);
    let of_language = |tag: &String| {
        let languages = model.languages.iter().filter(|language| covers(&language.tag, tag));
        let stock = languages.clone().flat_map(|language| &language.lines).map(|line| &line.1);
        let lines = model.wordings().chain(stock).flat_map(|wording| &wording.lines);
        let lines = lines.filter(|line| covers(&line.language, tag));
        let mut texts: Vec<&str> = vec![run.loaded.blueprint.title.as_deref().unwrap_or_default()];
        for piece in lines.flat_map(|line| &line.pieces) {
            match piece {
                Piece::Text(text) => texts.push(text),
                Piece::Blank(_, Inflection::Select(arms)) | Piece::Agreement(_, arms) => {
                    texts.extend(arms.iter().map(|arm| &*arm.1))
                }
                Piece::Blank(..) => {}
            }
        }
        let names = scenario
            .roster
            .entries()
            .iter()
            .flat_map(|entry| &entry.names)
            .chain(model.kinds.iter().map(|kind| &kind.called));
        let nouns = names
            .filter_map(|name| name.get(tag))
            .chain(languages.flat_map(|language| &language.words).map(|word| &word.1));
        let part = scenario.part.iter().flat_map(|part| part.texts());
        let prose =
            part.chain(scenario.cues.iter().map(|cue| &cue.says)).filter_map(|text| text.get(tag));
        texts.extend(nouns.map(|noun| &*noun.text).chain(prose.map(String::as_str)));
        texts.extend(scenario.roster.entries().iter().map(|entry| &*entry.id));
        (tag.clone(), texts.into_iter().flat_map(str::chars).collect())
    };
    let (languages, mut tags) = (&run.languages, vec![&run.languages.main]);
    for tag in languages.gloss.iter().chain(&languages.speech).chain(scenario.speakers.values()) {
        tags.extend((!tags.contains(&tag)).then_some(tag));
    }
    tags.into_iter().map(of_language).collect()
}
