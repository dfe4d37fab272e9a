//! All that the viewer tells of one thing or person. Asking changes nothing.

use super::culture::{groups_of, term, truth_of_all_layers};
use super::{Belief, Surmise, beliefs, surmises};
use crate::base::{Hours, Number};
use crate::logic::{Facts, GO_ON};
use crate::model::*;
use crate::narrate::Narrator;
use crate::run::Run;
use crate::sim::{EntryState, EntryView};

pub struct Dossier {
    pub name: String,
    pub kind: String,
    /// A layer, its value, and where that comes from.
    pub annotations: Vec<[String; 3]>,
    /// Each with its hours, and whether it is on now.
    pub affordances: Vec<(String, String, bool)>,
    /// The attributes that drift within a range: each with its value, and how far up the range that is.
    pub needs: Vec<(String, String, f32)>,
    pub attributes: Vec<(String, String)>,
    pub contents: Vec<(String, usize)>,
    pub mind: Option<Mind>,
}

pub struct Mind {
    /// Positions in [`groups`](super::groups).
    pub groups: Vec<usize>,
    pub goals: Vec<Score>,
    pub plan: Option<String>,
    pub beliefs: Vec<Belief>,
    pub surmises: Vec<Surmise>,
    pub parts: Vec<String>,
    /// The actions that have yet to start: what each is for, its name and its parts.
    pub to_come: Vec<(String, String, Vec<String>)>,
}

pub struct Score {
    pub name: String,
    pub state: EntryState,
    pub value: Option<f64>,
    /// The factor from the agent's groups.
    pub weight: f64,
}

pub fn dossier(run: &Run, thing: EntityId) -> Option<Dossier> {
    let (model, world, truth, narrator) = (
        &*run.town.model,
        &run.town.world,
        truth_of_all_layers(run),
        Narrator::new(&run.town.scenario),
    );
    if !world.exists(thing) {
        return None;
    }
    let offered = (0..model.affordances.len())
        .map(AffordanceId::new)
        .filter(|&affordance| world.offers(thing, affordance));
    let hours = |hours: Hours| {
        if hours == Hours::ALWAYS {
            "always".to_owned()
        } else {
            hours.to_string().replace("from ", "")
        }
    };
    let (mut needs, mut attributes, mut contents) =
        (Vec::new(), Vec::new(), Vec::<(String, usize)>::new());
    for (id, attribute) in model[thing.kind()]
        .attributes
        .iter()
        .map(|&id| (id, &model[id]))
        .filter(|declared| !declared.1.is_layer)
    {
        let value = truth.attribute(thing, id);
        let text = narrator.value(value, attribute.ty, Narrator::noun);
        match value.number().filter(|_| {
            attribute.drifts
                && attribute.greatest != Number::MAX
                && attribute.least < attribute.greatest
        }) {
            Some(level) => needs.push((
                attribute.name.clone(),
                text,
                ((level.to_f64() - attribute.least.to_f64())
                    / (attribute.greatest.to_f64() - attribute.least.to_f64()))
                    as f32,
            )),
            None => attributes.push((attribute.name.clone(), text)),
        }
    }
    let _ = world.each_referrer(
        model.core.holder,
        thing,
        model.family(model.core.thing),
        &mut |held| {
            match (narrator.noun(held), contents.last_mut()) {
                (noun, Some(last)) if last.0 == noun => last.1 += 1,
                (noun, _) => contents.push((noun, 1)),
            }
            GO_ON
        },
    );
    Some(Dossier {
        name: narrator.noun(thing),
        kind: model[thing.kind()].name.clone(),
        annotations: model
            .layers
            .iter()
            .filter_map(|layer| annotation(run, thing, layer))
            .collect(),
        affordances: offered
            .map(|affordance| {
                (
                    model[affordance].clone(),
                    hours(world.hours(thing, affordance)),
                    truth.affords(thing, affordance),
                )
            })
            .collect(),
        needs,
        attributes,
        contents,
        mind: model.is_agent(thing).then(|| mind(run, thing)),
    })
}

fn annotation(run: &Run, thing: EntityId, layer: &Layer) -> Option<[String; 3]> {
    let (model, truth) = (&run.town.model, truth_of_all_layers(run));
    let value = layer.values.iter().find(|descriptor| {
        Some(descriptor.word) == truth.annotation(thing, layer.attribute).word()
    })?;
    let is_tagged = |&holder: &EntityId| {
        truth.attribute(holder, layer.attribute) != Value::NOTHING
            && (holder == thing || !model.is_agent(holder))
    };
    let source = match truth.outwards(thing).find(is_tagged) {
        Some(holder) if holder == thing => "its own".to_owned(),
        Some(holder) => format!("from {}", run.narrator().noun(holder)),
        None => "from the ground".to_owned(),
    };
    Some([
        term(run, &model[layer.attribute].name, &layer.gloss).label,
        term(run, &model[value.word], &value.gloss).label,
        source,
    ])
}

fn mind(run: &Run, agent: EntityId) -> Mind {
    let (model, narrator, queue) =
        (&*run.town.model, Narrator::new(&run.town.scenario), run.town.queue(agent));
    let score = |entry: &EntryView| Score {
        name: entry.signature.name.clone(),
        state: entry.state,
        value: entry.worth.or(entry.value).map(Number::to_f64),
        weight: entry
            .goal
            .map_or(1.0, |goal| truth_of_all_layers(run).weight(agent, goal).to_f64()),
    };
    let body = model.body(agent.kind());
    let mut to_come = Vec::new();
    for entry in &queue {
        for &(action, args) in
            entry.actions.iter().skip(usize::from(entry.state == EntryState::Active))
        {
            let parts = model[action]
                .role_of(agent, args)
                .and_then(|role| role.usage.fit(body, Parts::NONE, Parts::NONE));
            to_come.push((
                entry.signature.name.clone(),
                model[action].signature.name.clone(),
                model.part_names(parts.unwrap_or_default()),
            ));
        }
    }
    Mind {
        groups: groups_of(run, agent),
        goals: queue.iter().map(score).collect(),
        plan: queue
            .iter()
            .find_map(|entry| Some(narrator.plan_tree(entry.goal?, entry.args, entry.plan?))),
        beliefs: beliefs(run, agent),
        surmises: surmises(run, agent),
        parts: model.part_names(body),
        to_come,
    }
}
