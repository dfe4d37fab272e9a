//! Builds a blueprint into the world of one seed.

use std::sync::Arc;

use super::Blueprint;
use super::buildings::lay_out;
use super::ordering::Precedent;
use super::populate::Populator;
use super::things::SceneThings;
use crate::base::{Dice, Problems, Span, stable_hash};
use crate::logic::{Bindings, FaultLog, RUNAWAY_HINT, Update, commit};
use crate::model::{AttributeId, Effect, EntityId, Model, SceneChange, Site, compile_scene_change};
use crate::planner::Catalog;
use crate::sim::{Cue, Lots, Scenario, World};

pub fn build(
    blueprint: &Blueprint,
    model: Arc<Model>,
    catalog: Arc<Catalog>,
    seed: u64,
    precedent: &Precedent,
    problems: &mut Problems,
) -> Scenario {
    let start = blueprint.start;
    let mut world = World::new(model.clone());
    let mut scene = SceneThings::new(blueprint, precedent, &mut world, problems);
    let (ground, placements) = lay_out(&blueprint.map, &mut scene, &mut world, problems);
    let mut faults = FaultLog::default();
    let mut populator = Populator {
        scene: &mut scene,
        world: &mut world,
        ground: &ground,
        problems,
        start,
        seed,
        known_to: Default::default(),
        candidates: Default::default(),
        faults: &faults,
    };
    populator.populate(&placements);
    let known_to = populator.known_to;
    if let Some(fault) = faults.take() {
        problems.error(fault.span, "this cannot be worked out at the start", fault.why);
    }
    if let Some(Site(Some(span))) = faults.effort().runaway {
        problems.error(span, "this tries too many combinations of things", RUNAWAY_HINT);
    }
    let roster = Arc::new(scene.roster.clone());
    world.lots = Lots { seed, model: model.clone(), roster: roster.clone() };
    world.settle(ground);

    let stated = state_facts(blueprint, &scene, &mut world, seed, problems);
    let patterns = &mut super::Patterns { model: &model, names: &scene, problems };
    let part = blueprint.player.as_ref().and_then(|node| super::player::read(node, patterns));
    let speakers = super::player::speakers(blueprint, patterns);
    let strangers = super::player::strangers(blueprint, patterns);
    let cues = blueprint.timeline.iter().filter_map(|line| {
        let (text, span) = (line.change.text.clone(), line.change.span);
        Some(Arc::new(Cue {
            time: line.time,
            moment: line.moment.clone(),
            change: compile_scene_change(&model, &scene, &text, span, problems)?,
            text,
            says: line.says.clone(),
            span: Some(span),
        }))
    });
    Scenario {
        cues: cues.collect(),
        decor: Arc::new(super::decor::gather(&scene, &blueprint.map, &world, problems)),
        part: part.map(Arc::new),
        speakers,
        strangers,
        world,
        catalog,
        outdoors: scene.outdoors,
        layout_order: scene.layout_order(),
        roster,
        known_to,
        stated,
        start,
        seed,
    }
}

/// Makes the scene's `facts` true. Gives each attribute that one sets, with a hash of its text.
fn state_facts(
    blueprint: &Blueprint,
    scene: &SceneThings,
    world: &mut World,
    seed: u64,
    problems: &mut Problems,
) -> Vec<(EntityId, AttributeId, u64)> {
    let (model, start) = (world.model.clone(), blueprint.start);
    let mut stated = Vec::new();
    for fact in &blueprint.facts {
        let change = compile_scene_change(&model, scene, &fact.text, fact.span, problems);
        let Some(effect) = change.and_then(|change| as_effect(change, fact.span, problems)) else {
            continue;
        };
        let faults = FaultLog::default();
        let updates = match world
            .evaluator(start)
            .reporting_to(&faults)
            .resolve(&[effect], &mut Bindings::new())
        {
            Ok(updates) => updates,
            Err(fault) => {
                problems.error(fault.span, "this cannot be made true", fault.why);
                continue;
            }
        };
        let key = stable_hash(&fact.text);
        commit(
            &model,
            world,
            &updates,
            start,
            Some(&mut Dice::new(&[seed, key])),
            &FaultLog::default(),
        );
        stated.extend(updates.iter().filter_map(|update| match *update {
            Update::Set { entity, attribute, .. } | Update::Add { entity, attribute, .. } => {
                Some((entity, attribute, key))
            }
            Update::Relate { .. }
            | Update::Tie { .. }
            | Update::Afford { .. }
            | Update::Create { .. }
            | Update::Remove(_) => None,
        }));
    }
    stated
}

fn as_effect(change: SceneChange, span: Span, problems: &mut Problems) -> Option<Effect> {
    let (what, hint) = match change {
        SceneChange::Effect(effect) => return Some(*effect),
        SceneChange::Remark => return None,
        SceneChange::Switch(..) => ("a switch", "put it in the `timeline`, under `start`"),
        SceneChange::Pursue(..) => ("a goal", "put it in the `timeline`, under `start`"),
        SceneChange::Mishap(..) => ("a mishap", "put it in the `timeline`"),
        SceneChange::Belief(..) => ("a belief", "put it in the `timeline`, under `start`"),
        SceneChange::Act(..) => ("an action", "put it in the `timeline`"),
    };
    problems.fail(span, format!("{what} is not a fact"), hint)
}
