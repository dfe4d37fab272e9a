//! Names that nothing uses.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Findings, Scene, Subject};
use crate::base::Code;
use crate::model::*;
use crate::syntax::{Mention, Spaces, space};

pub(super) fn check(subject: &Subject, findings: &mut Findings) {
    let Some(scene) = &subject.scene else { return };
    let (used, wanted) = (uses(subject, scene), wanted_actions(subject.model));
    if scene.scenario.part.is_none() {
        parameters(subject, &used, &wanted, findings);
    }
    declarations(subject, scene, &used, &wanted, findings);
}

/// By name: the namespaces in which something may refer to it.
type Uses<'a> = FxHashMap<&'a str, Spaces>;

/// What an effect changes, or a condition reads.
#[derive(PartialEq, Eq, Hash)]
enum Topic {
    Attribute(AttributeId),
    Relation(RelationId),
    Offer(AffordanceId),
}

/// Whether a planner could want an action for its effects.
fn wanted_actions(model: &Model) -> Vec<bool> {
    let mut read = FxHashSet::from_iter([Topic::Attribute(model.core.holder)]);
    let of_events = model.events.iter().flat_map(|own| &own.methods).flat_map(|own| &own.needs);
    let needs = model
        .actions
        .iter()
        .flat_map(|own| &own.needs)
        .chain(of_events)
        .chain(model.goals.iter().flat_map(|own| &own.wants));
    for need in needs {
        need.condition.visit(&mut |own| match own.op {
            Op::Attribute(id) | Op::Layer(id) => _ = read.insert(Topic::Attribute(id)),
            Op::Related(id) => _ = read.insert(Topic::Relation(id)),
            Op::Affords(id) => _ = read.insert(Topic::Offer(id)),
            Op::Readings(_) => {
                read.extend(model.layers.iter().map(|own| Topic::Attribute(own.attribute)))
            }
            _ => {}
        });
    }
    let is_read = |effect: &Effect| match effect.change {
        Change::Set { attribute, .. } | Change::Add { attribute, .. } => {
            read.contains(&Topic::Attribute(attribute))
        }
        Change::Relate { relation, .. } => read.contains(&Topic::Relation(relation)),
        Change::Afford { affordance, .. } => read.contains(&Topic::Offer(affordance)),
        Change::Create { .. } | Change::Remove(_) => true,
    };
    model.actions.iter().map(|own| own.effects.iter().any(is_read)).collect()
}

fn uses<'a>(subject: &Subject<'a>, scene: &Scene<'a>) -> Uses<'a> {
    let mut used = Uses::default();
    for own in
        subject.indexes.iter().flat_map(|own| &own.0.mentions).filter(|own| own.declares.is_none())
    {
        *used.entry(&own.text).or_default() |= own.spaces;
    }
    let lines = scene
        .texts
        .iter()
        .flat_map(|own| own.lines())
        .filter(|own| !own.trim_start().starts_with(['#', '/']));
    for word in
        lines.flat_map(|own| own.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
    {
        *used.entry(word).or_default() |= space::OUTSIDE;
    }
    used
}

fn declarations(
    subject: &Subject,
    scene: &Scene,
    used: &Uses,
    wanted: &[bool],
    findings: &mut Findings,
) {
    let model = subject.model;
    let hint = |own: &Mention| match (own.declares?, model.names.tasks.get(&own.text)) {
        _ if used.get(&*own.text).is_some_and(|spaces| spaces & own.spaces != 0) => None,
        ("motion", _)
            if model.names.motions.get(&own.text).is_some_and(|id| model[id].when.is_some()) =>
        {
            None
        }
        ("kind" | "attribute" | "relation" | "define" | "affordance" | "motion" | "body", _) => {
            Some("remove it, or use it")
        }
        ("goal", _) => {
            let goal = &model[model.names.goals.get(&own.text)?];
            (goal.when.is_none() && goal.upon.is_empty()).then_some(
                "give it a `when` or an `upon`, or raise it from a script or the timeline",
            )
        }
        // A player may choose any action.
        ("action", _) if scene.scenario.part.is_some() => None,
        ("action", Some(Task::Action(id))) => (model[id].upon.is_empty() && !wanted[id.index()])
            .then_some("no goal or event lists it, and nothing needs its effects"),
        ("mishap" | "occasion", Some(Task::Action(id))) => {
            let Action { upon, about_every, occasion, .. } = &model[id];
            let is_due = about_every.is_some()
                || occasion.as_ref().is_some_and(|own| !own.calendar.is_empty());
            (upon.is_empty() && !is_due).then_some("say when it happens, or put it in the timeline")
        }
        ("event", Some(Task::Event(id))) => {
            let is_idle = |own: &Call| matches!(own.task, Task::Action(id) if !wanted[id.index()]);
            model[id]
                .methods
                .iter()
                .flat_map(|own| &own.steps)
                .all(is_idle)
                .then_some("no goal or event lists it, and nothing needs its effects")
        }
        _ => None,
    };
    // The engine itself uses what the core declares.
    let core = model[model.core.thing].span.file;
    for own in subject
        .indexes
        .iter()
        .filter(|own| own.1)
        .flat_map(|own| &own.0.mentions)
        .filter(|own| own.span.file != core)
    {
        hint(own).into_iter().for_each(|hint| {
            findings.add(Code::Unused, own.span, format!("`{}` is never used", own.text), hint)
        });
    }
}

/// Only a planner picks the things of an action that no step lists, and it would pick an unused one
/// at random.
fn parameters(subject: &Subject, used: &Uses, wanted: &[bool], findings: &mut Findings) {
    let model = subject.model;
    let is_unlisted = |own: &Mention| {
        own.declares == Some("action")
            && used.get(&*own.text).is_none_or(|own| own & space::TASK == 0)
    };
    for (index, _) in subject.indexes.iter().filter(|own| own.1) {
        for rule in
            index.mentions.chunk_by(|a, b| a.within == b.within).filter(|own| is_unlisted(&own[0]))
        {
            let Some(Task::Action(id)) = model.names.tasks.get(&rule[0].text) else { continue };
            for Parameter { name, .. } in
                model[id].signature.parameters[1..].iter().filter(|_| wanted[id.index()])
            {
                let all: Vec<_> = rule
                    .iter()
                    .filter(|own| own.text == *name && own.spaces & space::LOCAL != 0)
                    .collect();
                if let [only] = all[..] {
                    findings.add(
                        Code::Unused,
                        only.span,
                        format!("`{name}` is never used"),
                        "remove it, or use it",
                    );
                }
            }
        }
    }
}
