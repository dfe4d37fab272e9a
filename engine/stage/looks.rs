//! Figures and props as plain solids, for anything to draw.

use glam::{Affine3A, Mat3A, Vec3};
use rustc_hash::FxHashMap;

use super::placing::{TABLE_TOP, half_height};
use super::{Actor, Stage};
use crate::model::{EntityId, Form, JointId, Paint, Shape};
use crate::motion::{find_joint, vector};
use crate::sim::Town;

/// Okabe and Ito's colours, which stay apart for every common kind of colour blindness.
const PALETTE: [[u8; 3]; 7] = [
    [0x56, 0xb4, 0xe9],
    [0xe6, 0x9f, 0x00],
    [0x00, 0x9e, 0x73],
    [0xcc, 0x79, 0xa7],
    [0xf0, 0xe4, 0x42],
    [0x00, 0x72, 0xb2],
    [0xd5, 0x5e, 0x00],
];
const PLAIN: [u8; 3] = [0x3c, 0x44, 0x58];
const WOOD: [u8; 3] = [0x9a, 0x6f, 0x45];
/// Each agent's groups are looked up again once in this many frames.
const FRAMES_BETWEEN_LOOKUPS: usize = 128;

/// Past the end of the palette, the same colours come again, darker each time.
pub fn palette(index: usize) -> [u8; 3] {
    PALETTE[index % PALETTE.len()]
        .map(|channel| (usize::from(channel) * 2 / (2 + index / PALETTE.len() % 3)) as u8)
}

/// A form that fills the cube from -0.5 to 0.5, and where that cube is put.
#[cfg_attr(not(feature = "view"), allow(dead_code))]
pub struct Solid {
    pub form: Form,
    pub placement: Affine3A,
    pub colour: [u8; 3],
}

#[derive(Default)]
pub struct GroupColours {
    groups: FxHashMap<EntityId, Vec<usize>>,
    frame: usize,
}

impl GroupColours {
    /// Forgets the groups of a few agents, so that a change of group shows before long.
    pub fn forget_some_groups(&mut self) {
        self.frame += 1;
        self.groups.retain(|id, _| !(id.row() + self.frame).is_multiple_of(FRAMES_BETWEEN_LOOKUPS));
    }

    fn groups(&mut self, town: &Town, id: EntityId) -> &[usize] {
        let truth = town.world.evaluator(town.now);
        self.groups.entry(id).or_insert_with(|| truth.groups_of(id).to_vec())
    }

    /// The colours of an agent's first two groups. In a town with no groups, agents' colours vary.
    pub fn colours(&mut self, town: &Town, id: EntityId) -> [[u8; 3]; 2] {
        let ungrouped = if town.model.groups.is_empty() {
            palette((id.row() + 3 * id.kind().index()) % PALETTE.len())
        } else {
            [0xe8; 3]
        };
        let groups = self.groups(town, id);
        [
            groups.first().map_or(ungrouped, |&group| palette(group)),
            groups.get(1).map_or(PLAIN, |&group| palette(group).map(|channel| channel / 5 * 3)),
        ]
    }
}

fn solid(shape: &Shape, frame: Affine3A, key: u64, worn: [[u8; 3]; 2]) -> Solid {
    let colour = match &shape.paint {
        Paint::Group(rank) => worn[*rank],
        // The same list gives the same choice, so that two hands match.
        Paint::Among(colours) => {
            colours[crate::base::Dice::new(&[key, colours[0][0].into()]).below(colours.len() as u64)
                as usize]
        }
    };
    Solid {
        form: shape.form,
        placement: frame
            * Affine3A::from_scale_rotation_translation(
                shape.size.into(),
                glam::Quat::IDENTITY,
                vector(shape.offset),
            ),
        colour,
    }
}

fn block(middle: Vec3, size: Vec3, colour: [u8; 3]) -> Solid {
    Solid {
        form: Form::Box,
        placement: Affine3A::from_translation(middle) * Affine3A::from_scale(size),
        colour,
    }
}

/// Draws a thing. One whose kind has no shape is drawn as a small box.
fn thing(town: &Town, id: EntityId, foot: Affine3A, draw: &mut dyn FnMut(Solid)) {
    let shapes = &town.model[id.kind()].shapes;
    shapes.iter().for_each(|shape| draw(solid(shape, foot, id.row() as u64, [PLAIN; 2])));
    if shapes.is_empty() {
        draw(block(foot.transform_point3(Vec3::Y * 0.08), Vec3::splat(0.16), WOOD));
    }
}

/// Each thing that an actor's motions hold, and where its middle is.
fn grips<'a>(town: &'a Town, actor: &'a Actor) -> impl Iterator<Item = (EntityId, Vec3)> {
    let (model, animator) = (&*town.model, &actor.animator);
    let held = animator
        .tracks
        .iter()
        .flat_map(move |track| track.current(model).grips.iter().map(move |grip| (track, grip)));
    held.filter_map(move |(track, &(slot, joint, offset))| {
        let frame =
            animator.root * animator.frames[track.joint(model, &model[animator.body], joint)?];
        Some((
            track.cue.values[slot].entity().filter(|&thing| !model.is_agent(thing))?,
            frame.transform_point3(track.offset(offset)),
        ))
    })
}

/// An actor's body, the costumes of its kind and groups, and the shapes of its motions.
fn figure(
    town: &Town,
    actor: &Actor,
    group_colours: &mut GroupColours,
    draw: &mut dyn FnMut(Solid),
) {
    let (model, animator) = (&*town.model, &actor.animator);
    let (body, key) = (&model[animator.body], town.scenario.roster.key(model, actor.id));
    let colours = group_colours.colours(town, actor.id);
    let mut wear = |shape: &Shape, joint: Option<JointId>| {
        let frame = match joint {
            Some(name) => find_joint(body, name).map(|joint| animator.frames[joint]),
            None => Some(Affine3A::IDENTITY),
        };
        if let Some(frame) = frame {
            draw(solid(shape, animator.root * frame, key, colours));
        }
    };
    let of_groups =
        group_colours.groups(town, actor.id).iter().flat_map(|&group| &model.groups[group].shapes);
    for shape in body.shapes.iter().chain(&model[actor.id.kind()].shapes).chain(of_groups) {
        wear(shape, shape.joint);
    }
    for track in animator.tracks.iter().filter(|track| !track.parts.is_empty()) {
        for shape in &model[track.cue.motion].shapes {
            if track.is_mirrored {
                let [right, up, forward] = shape.offset;
                let image = Shape { offset: [-right, up, forward], ..shape.clone() };
                wear(&image, shape.joint.map(|name| model[name].twin));
            } else {
                wear(shape, shape.joint);
            }
        }
    }
    if body.shapes.is_empty() {
        draw(Solid {
            form: Form::Ball,
            ..block(actor.position.with_y(0.3), Vec3::splat(0.6), colours[0])
        });
    }
}

fn table(spot: Vec3, draw: &mut dyn FnMut(Solid)) {
    draw(block(spot + Vec3::new(0.13, TABLE_TOP - 0.03, 0.0), Vec3::new(1.7, 0.06, 0.7), WOOD));
    for x in [-0.62, 0.88] {
        draw(block(spot + Vec3::new(x, 0.37, 0.0), Vec3::new(0.07, 0.74, 0.56), WOOD));
    }
}

impl Stage {
    /// The figures that have skeletons, and the props.
    pub fn solids(&mut self, town: &Town, draw: &mut dyn FnMut(Solid)) {
        let mut held = Vec::new();
        for actor in &self.actors {
            figure(town, actor, &mut self.group_colours, draw);
            for (id, middle) in grips(town, actor) {
                if !held.contains(&id) {
                    let foot = Affine3A {
                        matrix3: Mat3A::from_rotation_y(actor.heading),
                        translation: (middle - Vec3::Y * half_height(&town.model, id.kind()))
                            .into(),
                    };
                    thing(town, id, foot, draw);
                    held.push(id);
                }
            }
        }
        let mut tables = Vec::new();
        for prop in &self.props {
            tables.extend(prop.table.filter(|spot| !tables.contains(spot)));
            if !held.contains(&prop.id) {
                thing(town, prop.id, Affine3A::from_translation(prop.position), draw);
            }
        }
        tables.into_iter().for_each(|spot| table(spot, draw));
    }
}
