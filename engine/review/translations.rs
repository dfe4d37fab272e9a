//! Words that lack a language.

use super::{Findings, Scene, Subject};
use crate::base::{Code, ENGLISH, Span, Translated, choose_language, listed};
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
        let mut lines: Vec<Span> =
            subject.model.wordings().filter_map(|own| gap(own, &tag.text)).collect();
        lines.sort();
        let lines = lines.into_iter().map(|own| subject.sources.position(own)).collect();
        report(
            "some lines are not given",
            lines,
            "add them there, or from a file of your own with `extend action`",
        );
        let lacks = |name: &&str| {
            subject
                .model
                .in_language(&tag.text, |own| own.lines.iter().find(|own| own.0 == *name))
                .is_none()
        };
        let stock = STOCK_LINES
            .iter()
            .map(|own| own.0)
            .filter(lacks)
            .map(|own| format!("`{own}`"))
            .collect();
        report(
            "some of the engine's lines are not given",
            stock,
            "write a `language` block like those in std/languages",
        );
        report(
            "lines ask for a gender that some people lack",
            genderless(subject.model, scene, &tag.text),
            "add it to a name, as in `name: Ana | feminine`",
        );
        if choose_language(&tag.text, [ENGLISH].into_iter()).is_none() {
            report(
                "some things have no name",
                nameless(subject.model, scene, &tag.text),
                "give each a `name` in that language, or its kind a `called`",
            );
        }
    }
}

/// A line whose speaker has none in some language.
fn gap(says: &Says, language: &str) -> Option<Span> {
    let is_given = |voice| {
        let tags = says.lines.iter().filter(|own| own.voice == voice).map(|own| &*own.language);
        choose_language(language, tags).is_some()
    };
    says.lines.iter().find(|own| !own.pieces.is_empty() && !is_given(own.voice)).map(|own| own.span)
}

/// A person's name may stay as it is, and a plain door is never spoken of.
fn nameless(model: &Model, scene: &Scene, language: &str) -> Vec<String> {
    let (roster, core) = (&scene.scenario.roster, model.core);
    let is_called = |kind: KindId| model[kind].called.exactly(language).is_some();
    let is_nameless = |&thing: &EntityId| {
        let kind = roster.entry(thing).and_then(|own| own.0.likeness).unwrap_or(thing.kind());
        let is_exempt = model.is_agent(thing)
            || [core.way, core.region].contains(&kind)
            || thing == core.outdoors();
        !is_exempt
            && !is_called(kind)
            && roster.name(thing).is_none_or(|own| own.0.exactly(language).is_none())
    };
    let named = roster.firsts().into_iter().filter(is_nameless).map(|own| roster.id(model, own));
    let created =
        model.actions.iter().flat_map(|own| &own.effects).filter_map(|own| match own.change {
            Change::Create { kind, .. } => Some(kind),
            _ => None,
        });
    let held = scene
        .scenario
        .world
        .entities(core.thing)
        .filter(|&own| roster.entry(own).is_none())
        .map(|own| own.kind());
    let mut kinds: Vec<KindId> =
        created.chain(held).filter(|&own| !is_called(own) && own != core.place).collect();
    kinds.sort();
    named
        .chain(kinds.into_iter().map(|own| model[own].name.clone()))
        .map(|own| format!("`{own}`"))
        .collect()
}

/// Where a line names just one gender, `other` stands for the second, and they would be given that.
fn genderless(model: &Model, scene: &Scene, language: &str) -> Vec<String> {
    let mut asked: Vec<KindId> = Vec::new();
    for says in model.wordings() {
        let lines = says
            .lines
            .iter()
            .filter(|own| choose_language(language, [&*own.language].into_iter()).is_some());
        for piece in lines.flat_map(|own| &own.pieces) {
            if let Piece::Blank(index, Inflection::Select(arms)) = piece
                && arms
                    .iter()
                    .filter(|own| {
                        matches!(
                            own.0,
                            Key::Features(Features { gender: Some(_), is_plural: false })
                        )
                    })
                    .count()
                    == 1
            {
                asked.extend(says.blanks[*index].ty.kind());
            }
        }
    }
    let roster = &scene.scenario.roster;
    let lacks = |&own: &EntityId| {
        let names = roster.entry(own).map_or(&[][..], |own| &own.0.names);
        let is_marked = |name: &Translated<Noun>| {
            name.0.iter().any(|own| own.1.features.gender.is_some())
                || name
                    .exactly(language)
                    .zip(model.language(language))
                    .is_some_and(|own| own.1.features(own.0).gender.is_some())
        };
        model.is_agent(own)
            && asked.iter().any(|&kind| model.is_a(own.kind(), kind))
            && (names.is_empty() || !names.iter().all(is_marked))
            && model[own.kind()].called.exactly(language).is_none()
    };
    roster
        .firsts()
        .into_iter()
        .filter(lacks)
        .map(|own| format!("`{}`", roster.id(model, own)))
        .collect()
}

/// A file should have all its words in each language that it has any in.
fn within_files(subject: &Subject, findings: &mut Findings) {
    for (index, _) in subject.indexes.iter().filter(|own| own.1) {
        let mut all: Vec<&str> =
            index.wordings.iter().flat_map(|own| &own.1).map(String::as_str).collect();
        all.sort_unstable();
        all.dedup();
        // A region needs only the lines in which it differs.
        let widest: Vec<&str> = all
            .iter()
            .copied()
            .filter(|own| {
                choose_language(own, all.iter().copied().filter(|other| other != own)).is_none()
            })
            .collect();
        for (span, languages) in &index.wordings {
            let missing: Vec<&str> = widest
                .iter()
                .copied()
                .filter(|wanted| !languages.iter().any(|own| own == wanted))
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
