//! Words that lack a language.

use super::{Findings, Scene, Subject};
use crate::base::{Code, ENGLISH, Span, Translated, choose_language, covers, listed};
use crate::model::*;

pub(super) fn check(subject: &Subject, findings: &mut Findings) {
    within_files(subject, findings);
    let Some(scene) = &subject.scene else { return };
    for tag in &scene.blueprint.languages {
        let mut report = |what: &str, mut missing: Vec<String>, advice: &str| {
            missing.dedup();
            let shown = missing[..missing.len().min(3)].join(", ");
            let more = if missing.len() > 3 {
                format!(" and {} more", missing.len() - 3)
            } else {
                String::new()
            };
            if !missing.is_empty() {
                findings.add(
                    Code::MissingTranslation,
                    tag.span,
                    format!("{what} in `{}`: {shown}{more}", tag.text),
                    advice,
                );
            }
        };
        let mut lines: Vec<Span> = subject
            .model
            .wordings()
            .filter_map(|says| untranslated_line(says, &tag.text))
            .collect();
        lines.sort();
        let lines = lines.into_iter().map(|span| subject.sources.position(span)).collect();
        report(
            "some lines are not given",
            lines,
            "add them there, or from a file of your own with `extend action`",
        );
        let lacks = |name: &&str| {
            subject
                .model
                .in_language(&tag.text, |language| {
                    language.lines.iter().find(|(given, _)| given == name)
                })
                .is_none()
        };
        let stock = NEEDED_LINES
            .iter()
            .map(|&(name, _)| name)
            .filter(lacks)
            .map(|name| format!("`{name}`"))
            .collect();
        report(
            "some of the engine's lines are not given",
            stock,
            "write a `language` block like those in std/languages",
        );
        report(
            "some of the player's words are not given",
            untranslated_part(scene, &tag.text),
            "give each as a map, such as `{en: ..., es: ...}`",
        );
        report(
            "lines ask for a gender that some people lack",
            genderless(subject.model, scene, &tag.text),
            "add it to a name, as in `name: Ana | feminine`",
        );
        if !covers(ENGLISH, &tag.text) {
            report(
                "some things have no name",
                nameless(subject.model, scene, &tag.text),
                "give each a `name` in that language, or its kind a `called`",
            );
        }
    }
}

/// The first line whose voice has no line at all in this language.
fn untranslated_line(says: &Says, language: &str) -> Option<Span> {
    let is_given = |voice| {
        let tags = says.lines.iter().filter(|line| line.voice == voice).map(|line| &*line.language);
        choose_language(language, tags).is_some()
    };
    says.lines
        .iter()
        .find(|line| !line.pieces.is_empty() && !is_given(line.voice))
        .map(|line| line.span)
}

/// The briefing, objectives and labels that are given in some languages, and not in this one.
fn untranslated_part(scene: &Scene, language: &str) -> Vec<String> {
    let texts = scene.scenario.part.iter().flat_map(|part| part.texts());
    let missing =
        texts.filter(|text| text.exactly(language).is_none()).filter_map(|text| text.get(language));
    missing.map(|text| format!("\"{}\"", text.chars().take(30).collect::<String>())).collect()
}

/// The things and kinds with no name in a language. People keep their names in any language, and
/// plain ways and regions are never spoken of, so those are exempt.
fn nameless(model: &Model, scene: &Scene, language: &str) -> Vec<String> {
    let (roster, core) = (&scene.scenario.roster, model.core);
    let is_called = |kind: KindId| model[kind].called.exactly(language).is_some();
    let is_nameless = |&thing: &EntityId| {
        let kind =
            roster.entry(thing).and_then(|(entry, _)| entry.likeness).unwrap_or(thing.kind());
        let is_exempt = model.is_agent(thing)
            || [core.way, core.region].contains(&kind)
            || thing == core.outdoors();
        !is_exempt
            && !is_called(kind)
            && roster.name(thing).is_none_or(|(name, _)| name.exactly(language).is_none())
    };
    let named =
        roster.firsts().into_iter().filter(is_nameless).map(|thing| roster.id(model, thing));
    let created = model.actions.iter().flat_map(|action| &action.effects).filter_map(|effect| {
        if let Change::Create { kind, .. } = effect.change { Some(kind) } else { None }
    });
    let held = scene
        .scenario
        .world
        .entities(core.thing)
        .filter(|&thing| roster.entry(thing).is_none())
        .map(|thing| thing.kind());
    let mut kinds: Vec<KindId> =
        created.chain(held).filter(|&kind| !is_called(kind) && kind != core.place).collect();
    kinds.sort();
    named
        .chain(kinds.into_iter().map(|kind| model[kind].name.clone()))
        .map(|name| format!("`{name}`"))
        .collect()
}

/// The people with no gender whom a line asks for one. If the line names just one gender, its `other`
/// stands for the second, which they would be given by mistake.
fn genderless(model: &Model, scene: &Scene, language: &str) -> Vec<String> {
    let mut asked: Vec<KindId> = Vec::new();
    for says in model.wordings() {
        let lines = says.lines.iter().filter(|line| covers(&line.language, language));
        for piece in lines.flat_map(|line| &line.pieces) {
            let (things, arms) = match piece {
                Piece::Blank(index, Inflection::Select(arms)) => {
                    (std::slice::from_ref(index), arms)
                }
                Piece::Agreement(things, arms) => (&things[..], arms),
                Piece::Text(_) | Piece::Blank(..) => continue,
            };
            if arms
                .iter()
                .filter(|(key, _)| {
                    matches!(key, Key::Features(Features { gender: Some(_), is_plural: false }))
                })
                .count()
                == 1
            {
                asked.extend(things.iter().filter_map(|&index| says.blanks[index].ty.kind()));
            }
        }
    }
    let roster = &scene.scenario.roster;
    let lacks = |&thing: &EntityId| {
        let names = roster.entry(thing).map_or(&[][..], |(entry, _)| &entry.names);
        let is_marked = |name: &Translated<Noun>| {
            name.0.iter().any(|(_, noun)| noun.features.gender.is_some())
                || name
                    .exactly(language)
                    .zip(model.language(language))
                    .is_some_and(|(noun, language)| language.features(noun).gender.is_some())
        };
        model.is_agent(thing)
            && asked.iter().any(|&kind| model.is_a(thing.kind(), kind))
            && (names.is_empty() || !names.iter().all(is_marked))
            && model[thing.kind()].called.exactly(language).is_none()
    };
    roster
        .firsts()
        .into_iter()
        .filter(lacks)
        .map(|thing| format!("`{}`", roster.id(model, thing)))
        .collect()
}

/// A file should have all its words in each language that it has any in.
fn within_files(subject: &Subject, findings: &mut Findings) {
    for (index, _) in subject.indexes.iter().filter(|(_, is_users)| *is_users) {
        let mut all: Vec<&str> = index
            .wordings
            .iter()
            .flat_map(|(_, languages)| languages)
            .map(String::as_str)
            .collect();
        all.sort_unstable();
        all.dedup();
        // A region needs only the lines in which it differs.
        let widest: Vec<&str> = all
            .iter()
            .copied()
            .filter(|tag| {
                choose_language(tag, all.iter().copied().filter(|other| other != tag)).is_none()
            })
            .collect();
        for (span, languages) in &index.wordings {
            let missing: Vec<&str> = widest
                .iter()
                .copied()
                .filter(|wanted| !languages.iter().any(|given| given == wanted))
                .collect();
            if !missing.is_empty() {
                let hint =
                    "other words in this file are; add a line like this one, in that language";
                findings.add(
                    Code::MissingTranslation,
                    *span,
                    format!("this is not given in {}", listed(&missing)),
                    hint,
                );
            }
        }
    }
}
