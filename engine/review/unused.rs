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
    let of_events =
        model.events.iter().flat_map(|event| &event.methods).flat_map(|method| &method.needs);
    let needs = model
        .actions
        .iter()
        .flat_map(|action| &action.needs)
        .chain(of_events)
        .chain(model.goals.iter().flat_map(|goal| &goal.wants));
    for need in needs {
        need.condition.visit(&mut |part| match part.op.input() {
            OpInput::Attribute(id) | OpInput::Layer(id) => _ = read.insert(Topic::Attribute(id)),
            OpInput::Relation(id) => _ = read.insert(Topic::Relation(id)),
            OpInput::Offers(id) => _ = read.insert(Topic::Offer(id)),
            OpInput::AllLayers => {
                read.extend(model.layers.iter().map(|layer| Topic::Attribute(layer.attribute)))
            }
            // Moving, creating and removing things always count as wanted.
            OpInput::Positions | OpInput::Sight | OpInput::Things => {}
            OpInput::Memories | OpInput::Nothing | OpInput::Beliefs | OpInput::Clock => {}
        });
    }
    let is_read = |effect: &Effect| match effect.change {
        Change::Set { attribute, .. } | Change::Add { attribute, .. } => {
            read.contains(&Topic::Attribute(attribute))
        }
        Change::Relate { relation, .. } | Change::Tie { relation, .. } => {
            read.contains(&Topic::Relation(relation))
        }
        Change::Afford { affordance, .. } => read.contains(&Topic::Offer(affordance)),
        Change::Create { .. } | Change::Remove(_) => true,
    };
    model.actions.iter().map(|action| action.effects.iter().any(is_read)).collect()
}

fn uses<'a>(subject: &Subject<'a>, scene: &Scene<'a>) -> Uses<'a> {
    let mut used = Uses::default();
    for mention in subject
        .indexes
        .iter()
        .flat_map(|(index, _)| &index.mentions)
        .filter(|mention| mention.declares.is_none())
    {
        *used.entry(&mention.text).or_default() |= mention.spaces;
    }
    let lines = scene
        .texts
        .iter()
        .flat_map(|text| text.lines())
        .filter(|line| !line.trim_start().starts_with(['#', '/']));
    for word in
        lines.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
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
    let hint = |mention: &Mention| match (mention.declares?, model.names.tasks.get(&mention.text)) {
        _ if used.get(&*mention.text).is_some_and(|spaces| spaces & mention.spaces != 0) => None,
        ("motion", _)
            if model
                .names
                .motions
                .get(&mention.text)
                .is_some_and(|id| model[id].when.is_some()) =>
        {
            None
        }
        ("kind" | "attribute" | "relation" | "define" | "affordance" | "motion" | "body", _) => {
            Some("remove it, or use it")
        }
        ("goal", _) => {
            let goal = &model[model.names.goals.get(&mention.text)?];
            (goal.when.is_none() && !goal.is_reaction()).then_some(
                "give it a `when` or an `upon`, or raise it from a script or the timeline",
            )
        }
        // A player may choose any action.
        ("action", _) if scene.scenario.part.is_some() => None,
        ("action", Some(Task::Action(id))) if may_be_a_lever(model, id) => None,
        ("action", Some(Task::Action(id))) => (model[id].upon.is_empty() && !wanted[id.index()])
            .then_some("no goal or event lists it, and nothing needs its effects"),
        ("mishap" | "occasion", Some(Task::Action(id))) => {
            let Action { upon, upon_stirs, about_every, occasion, .. } = &model[id];
            let is_due = about_every.is_some()
                || !upon_stirs.is_empty()
                || occasion.as_ref().is_some_and(|occasion| !occasion.calendar.is_empty());
            (upon.is_empty() && !is_due).then_some("say when it happens, or put it in the timeline")
        }
        ("event", Some(Task::Event(id))) => {
            let is_idle =
                |step: &Call| matches!(step.task, Task::Action(id) if !wanted[id.index()]);
            model[id]
                .methods
                .iter()
                .flat_map(|method| &method.steps)
                .all(is_idle)
                .then_some("no goal or event lists it, and nothing needs its effects")
        }
        _ => None,
    };
    // The engine itself uses what the core declares.
    let core = model[model.core.thing].span.file;
    for mention in subject
        .indexes
        .iter()
        .filter(|(_, is_users)| *is_users)
        .flat_map(|(index, _)| &index.mentions)
        .filter(|mention| mention.span.file != core)
    {
        hint(mention).into_iter().for_each(|hint| {
            findings.add(
                Code::Unused,
                mention.span,
                format!("`{}` is never used", mention.text),
                hint,
            )
        });
    }
}

/// One who imagines minds may take an action for what it tells, or for how another would answer it.
fn may_be_a_lever(model: &Model, id: ActionId) -> bool {
    let mut kinds = (0..model.kinds.len()).map(KindId::new);
    let is_answered = |goal: &Goal| goal.upon.iter().any(|upon| upon.action == id);
    kinds.any(|kind| model[kind].imagines > 0 && model.may_perform(kind, Task::Action(id)))
        && (model.sure_tellings(id).next().is_some() || model.goals.iter().any(is_answered))
}

/// Only a planner picks the things of an action that no step lists, and it would pick an unused one
/// at random.
fn parameters(subject: &Subject, used: &Uses, wanted: &[bool], findings: &mut Findings) {
    let model = subject.model;
    let is_unlisted = |mention: &Mention| {
        mention.declares == Some("action")
            && used.get(&*mention.text).is_none_or(|spaces| spaces & space::TASK == 0)
    };
    for (index, _) in subject.indexes.iter().filter(|(_, is_users)| *is_users) {
        for rule in index
            .mentions
            .chunk_by(|a, b| a.within == b.within)
            .filter(|rule| is_unlisted(&rule[0]))
        {
            let Some(Task::Action(id)) = model.names.tasks.get(&rule[0].text) else { continue };
            for Parameter { name, .. } in
                model[id].signature.parameters[1..].iter().filter(|_| wanted[id.index()])
            {
                let all: Vec<_> = rule
                    .iter()
                    .filter(|mention| mention.text == *name && mention.spaces & space::LOCAL != 0)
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
