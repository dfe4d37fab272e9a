//! In every shipped scene, bodies keep out of one another, the furniture and the walls.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use folkways::{Furniture, Map, Plot, PlotKind, Project, Simulation, Stage};

use crate::support::*;

const STEP: Duration = Duration::from_millis(100);
/// In metres, from the middle of a body: to another's, and to the middle of a wall.
const APART: f32 = 0.3;
const FROM_A_WALL: f32 = 0.2;
/// Whoever is this near to a piece's own spot is getting into it or out of it.
const AT_A_SPOT: f32 = 0.85;

fn is_in([least, most]: [[f32; 2]; 2], point: [f32; 2], margin: f32) -> bool {
    (0..2).all(|axis| least[axis] - margin < point[axis] && point[axis] < most[axis] + margin)
}

struct Ground {
    map: Map,
    furniture: BTreeMap<String, Vec<Furniture>>,
}

impl Ground {
    fn new(town: &Simulation) -> Self {
        let map = town.map();
        let furniture = map
            .plots
            .iter()
            .map(|plot| (plot.id.clone(), town.furniture(&plot.id).unwrap()))
            .collect();
        Self { map, furniture }
    }

    fn obstacle(&self, point: [f32; 2]) -> Option<String> {
        let near =
            self.map.plots.iter().filter(|plot| is_in([plot.min, plot.max], point, FROM_A_WALL));
        let is_at_a_door = || {
            self.map
                .openings
                .iter()
                .flat_map(|opening| opening.ends)
                .any(|door| distance(door, point) < 0.7)
        };
        let is_in_its_wall = |plot: &&Plot| {
            matches!(plot.kind, PlotKind::Building | PlotKind::Room)
                && !is_in([plot.min, plot.max], point, -FROM_A_WALL)
        };
        let wall = near.clone().find(is_in_its_wall).filter(|_| !is_at_a_door());
        let is_in_it = |piece: &&Furniture| {
            piece.blocks.iter().any(|&block| is_in(block, point, 0.0))
                && piece.spots.iter().all(|spot| distance(spot.position, point) > AT_A_SPOT)
        };
        let piece = near.flat_map(|plot| &self.furniture[&plot.id]).find(is_in_it);
        wall.map(|plot| format!("a wall of {}", plot.id)).or(piece.map(|piece| piece.name.clone()))
    }
}

/// What is wrong at one instant, by the frame and by the stage.
fn faults(town: &Simulation, stage: &Stage, ground: &Ground, seen: &mut [usize; 2]) -> Vec<String> {
    let (figures, mut faults, mut taken) = (town.frame().figures, Vec::new(), BTreeSet::new());
    let mut bodies: Vec<(&str, [f32; 2], bool)> = Vec::new();
    for figure in &figures {
        let Some(pose) = stage.pose(town, &figure.id).unwrap() else { continue };
        let body = [pose.position[0], -pose.position[2]];
        if let Some(spot) = figure.spot.as_ref().filter(|&spot| !taken.insert(spot)) {
            faults.push(format!("two are at {spot}"));
        }
        for (whose, point) in [("frame", figure.position), ("body", body)] {
            faults.extend(
                ground.obstacle(point).map(|obstacle| {
                    format!("{}'s {whose} is in {obstacle} at {point:?}", figure.id)
                }),
            );
        }
        let is_in_it = |&&(_, other, is_walking): &&(&str, [f32; 2], bool)| {
            // Two who pass may brush.
            distance(other, body)
                < if is_walking || figure.is_walking { APART / 2.0 } else { APART }
        };
        faults.extend(
            bodies
                .iter()
                .filter(is_in_it)
                .map(|(other, ..)| format!("{} is in {other} at {body:?}", figure.id)),
        );
        bodies.push((&figure.id, body, figure.is_walking));
    }
    *seen = [seen[0] + bodies.len(), seen[1] + taken.len()];
    faults.into_iter().map(|fault| format!("{} {fault}", town.now())).collect()
}

#[test]
fn in_no_shipped_scene_are_two_bodies_in_one_spot_or_one_in_the_furniture_or_a_wall() {
    let mut all = Vec::new();
    for scene in SHIPPED {
        let project = if scene == "city" {
            Project::load_with_population(scene, 100)
        } else {
            Project::load(scene)
        };
        let (project, mut seen) = (project.unwrap(), [0; 2]);
        let mut town = project.start(project.seed());
        let (start, length) = (town.now(), project.duration().min(Duration::from_secs(24 * 3600)));
        // Twelve stretches, each begun on a new stage. A small cast is watched for longer.
        let steps = (20_000 / town.frame().figures.len())
            .clamp(100, length.as_millis() as usize / 1200 + 100);
        for stretch in 0..12 {
            town.skip_to(town.now().max(start + length * stretch / 12 + Duration::from_secs(1)));
            let (mut stage, ground) = (Stage::new(&town), Ground::new(&town));
            for step in 0..steps / 2 {
                stage.advance(&town);
                if step >= 20 && step % 5 == 0 {
                    all.extend(
                        faults(&town, &stage, &ground, &mut seen)
                            .into_iter()
                            .map(|fault| format!("{scene} {fault}")),
                    );
                }
                town.skip_to(town.now() + STEP);
            }
        }
        assert!(seen[0] > 500 && (seen[1] > 50 || scene == "motions"), "{scene}: {seen:?}");
    }
    assert!(all.is_empty(), "{} faults:\n{}", all.len(), all[..all.len().min(400)].join("\n"));
}

#[test]
fn the_check_finds_a_body_in_a_table_or_a_wall() {
    let town = Project::load("dinner").unwrap().start(1);
    let ground = Ground::new(&town);
    let table = ground.furniture["living_room"].iter().find(|piece| piece.name == "Table").unwrap();
    assert_eq!(ground.obstacle(table.position).as_deref(), Some("Table"));
    assert_eq!(ground.obstacle([23.05, 20.0]).as_deref(), Some("a wall of house"));
}
