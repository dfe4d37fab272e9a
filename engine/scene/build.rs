//! Builds a blueprint into the world of one seed.

use std::sync::Arc;

use super::Blueprint;
use super::buildings::lay_out;
use super::cast::Cast;
use super::populate::Populator;
use crate::base::{Dice, Problems, stable_hash};
use crate::logic::{Bindings, Update, commit};
use crate::model::{Model, SceneChange, compile_scene_change};
use crate::planner::Catalog;
use crate::sim::{Cue, Scenario, World};

pub fn build(
    blueprint: &Blueprint,
    model: Arc<Model>,
    catalog: Arc<Catalog>,
    seed: u64,
    problems: &mut Problems,
) -> Scenario {
    let start = blueprint.start;
    let mut world = World::new(model.clone());
    let mut cast = Cast::new(blueprint, &mut world, problems);
    let (ground, placements) = lay_out(&blueprint.map, &mut cast, &mut world, problems);
    let mut populator = Populator {
        cast: &mut cast,
        world: &mut world,
        ground: &ground,
        problems,
        start,
        seed,
        known_to: Default::default(),
    };
    populator.populate(&placements);
    let known_to = populator.known_to;
    world.settle(ground);

    let mut stated = Vec::new();
    for fact in &blueprint.facts {
        match compile_scene_change(&model, &cast, &fact.text, fact.span, problems) {
            Some(SceneChange::Effect(effect)) => {
                match world.evaluator(start).resolve(&[*effect], &mut Bindings::new()) {
                    Ok(updates) => {
                        let key = stable_hash(&fact.text);
                        commit(
                            &model,
                            &mut world,
                            &updates,
                            start,
                            Some(&mut Dice::new(&[seed, key])),
                        );
                        stated.extend(updates.iter().filter_map(|own| match *own {
                            Update::Set { entity, attribute, .. }
                            | Update::Add { entity, attribute, .. } => {
                                Some((entity, attribute, key))
                            }
                            _ => None,
                        }));
                    }
                    Err(fault) => problems.error(fault.span, "this cannot be made true", fault.why),
                }
            }
            Some(SceneChange::Switch(..)) => problems.error(
                fact.span,
                "a switch is not a fact",
                "put it in the `timeline`, under `start`",
            ),
            Some(SceneChange::Mishap(..)) => {
                problems.error(fact.span, "a mishap is not a fact", "put it in the `timeline`")
            }
            Some(SceneChange::Act(..)) => {
                problems.error(fact.span, "an action is not a fact", "put it in the `timeline`")
            }
            Some(SceneChange::Pursue(..)) => problems.error(
                fact.span,
                "a goal is not a fact",
                "put it in the `timeline`, under `start`",
            ),
            Some(SceneChange::Remark) | None => {}
        }
    }
    let patterns = &mut super::Patterns { model: &model, names: &cast, problems };
    let part = blueprint.player.as_ref().and_then(|own| super::player::read(own, patterns));
    let cues = blueprint.timeline.iter().filter_map(|line| {
        let (text, span) = (line.change.text.clone(), line.change.span);
        Some(Arc::new(Cue {
            time: line.time,
            moment: line.moment.clone(),
            change: compile_scene_change(&model, &cast, &text, span, problems)?,
            text,
            says: line.says.clone(),
            span: Some(span),
        }))
    });
    Scenario {
        cues: cues.collect(),
        part: part.map(Arc::new),
        world,
        catalog,
        outdoors: cast.outdoors,
        roster: Arc::new(cast.roster),
        known_to,
        stated,
        start,
        seed,
    }
}
