//! Figures, things and furniture as plain solids, for anything to draw.

use std::sync::Arc;

use glam::{Affine3A, Mat3A, Vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cueing::POSTURE_KEYS;
use super::dress::{Dress, Solid};
use super::floor::{Area, Floor, Piece, Source, TALL, on_floor};
use super::{Actor, Stage};
use crate::logic::{Facts, GO_ON, STOP};
use crate::model::{EntityId, JointId, KindRange, Model, Sculpture, Shape};
use crate::motion::{find_joint, retarget};
use crate::sim::Town;

/// In metres a second: how fast a thing passes to another hand, or to a table.
const PASSING_SPEED: f32 = 1.6;
/// In metres. A thing that has further to go is simply put there.
const LONGEST_PASS: f32 = 2.5;
/// The nearest figures are drawn from their files until they have this many corners in all.
const MOST_SCULPTED_CORNERS: usize = 400_000;

pub trait Canvas {
    fn solid(&mut self, solid: &Solid);

    /// Whether a box, given by its least and greatest corners, would hide what is being looked at.
    fn is_in_the_way(&self, bounds: [Vec3; 2]) -> bool;

    /// `bones` take each bone from where it rests to where it is, within `frame`.
    fn sculpture(&mut self, sculpture: &Arc<Sculpture>, frame: Affine3A, bones: &[Affine3A]);
}

/// Where a thing is drawn, and whose it is.
pub struct Shown {
    holder: Option<EntityId>,
    pub(super) foot: Vec3,
    is_passing: bool,
}

fn draw_thing(dress: &Dress, frame: Affine3A, canvas: &mut dyn Canvas) {
    for (_, solid) in &dress.solids {
        canvas.solid(&Solid { placement: frame * solid.placement, ..*solid });
    }
    dress
        .sculptures
        .iter()
        .for_each(|(sculpture, inner)| canvas.sculpture(sculpture, frame * *inner, &[]));
}

fn draw_furniture(town: &Town, floor: &Floor, canvas: &mut dyn Canvas) {
    let dresses = floor.dress.get_or_init(|| {
        let dress = |(number, piece): (_, &Piece)| match piece.source {
            Source::Prop(prop) => Dress::of_furniture(town, floor.place, prop, number),
            Source::Thing(_) => Dress::default(),
        };
        (0..).zip(&floor.pieces).map(dress).collect()
    });
    for (piece, dress) in floor.pieces.iter().zip(dresses) {
        // What is tall is cut away as a wall is, unless somebody may be using it.
        let may_be_cut = piece.height > TALL && piece.source.look(&town.model).spots.is_empty();
        let is_in_the_way = |block: &Area| {
            canvas.is_in_the_way([on_floor(block.min), on_floor(block.max).with_y(piece.height)])
        };
        if !(may_be_cut && piece.blocks.iter().any(is_in_the_way)) {
            draw_thing(dress, piece.frame, canvas);
        }
    }
    draw_thing(&Dress::of(town, floor.place, None), floor.pieces[0].frame, canvas);
}

/// Draws an actor's dress and the shapes of its motions. Gives its joints as they are drawn.
fn draw_figure(
    model: &Model,
    actor: &Actor,
    corners: &mut usize,
    canvas: &mut dyn Canvas,
) -> Vec<Affine3A> {
    let (animator, body) = (&actor.animator, &model[actor.animator.body]);
    let mut joints = animator.frames.clone();
    let mut is_sculpted = false;
    for (sculpture, inner) in &actor.dress.sculptures {
        *corners += sculpture.patches.iter().map(|patch| patch.corners.len()).sum::<usize>();
        is_sculpted |= !sculpture.bones.is_empty();
        if *corners <= MOST_SCULPTED_CORNERS {
            let bones = retarget(sculpture, body, &mut joints);
            canvas.sculpture(sculpture, animator.root * *inner, &bones);
        } else if is_sculpted {
            // Past that, it is a plain body.
            for shape in &body.look.shapes {
                let joint = shape.joint.and_then(|name| find_joint(body, name));
                canvas.solid(&actor.dress.dyes.solid(
                    shape,
                    joint.map_or(animator.root, |joint| animator.root * joints[joint]),
                ));
            }
        }
    }
    joints.iter_mut().for_each(|joint| *joint = animator.root * *joint);
    let frame = |joint: Option<JointId>| {
        joint.map_or(Some(animator.root), |name| Some(joints[find_joint(body, name)?]))
    };
    for (joint, solid) in &actor.dress.solids {
        if let Some(frame) = frame(*joint) {
            canvas.solid(&Solid { placement: frame * solid.placement, ..*solid });
        }
    }
    for track in animator.tracks.iter().filter(|track| !track.parts.is_empty()) {
        // At a spot there is furniture already, so an action brings none of its own.
        let brings_furniture = !actor.has_posture(model) || track.cue.key == POSTURE_KEYS[0];
        let is_drawn = |shape: &&Shape| match shape.joint.and_then(|name| find_joint(body, name)) {
            Some(joint) => {
                // A posture plays as two tracks, and each draws what is on the parts that it has.
                let is_its_own = !POSTURE_KEYS.contains(&track.cue.key)
                    || track.parts.overlaps(body.joints[joint].part);
                is_its_own && !(is_sculpted && Some(joint) == body.gaze)
            }
            None => brings_furniture,
        };
        for shape in model[track.cue.motion].shapes.iter().filter(is_drawn) {
            let shape = if track.is_mirrored { &shape.mirrored(model) } else { shape };
            frame(shape.joint)
                .into_iter()
                .for_each(|frame| canvas.solid(&actor.dress.dyes.solid(shape, frame)));
        }
    }
    joints
}

/// Each thing that an actor's motions hold, and where its middle is.
fn grips(model: &Model, actor: &Actor, joints: &[Affine3A]) -> SmallVec<[(EntityId, Vec3); 2]> {
    let tracks = actor.animator.tracks.iter();
    let held =
        tracks.flat_map(|track| track.current(model).grips.iter().map(move |grip| (track, grip)));
    let grip =
        |(track, &(slot, joint, offset)): (&crate::motion::Track, &(usize, JointId, [f32; 3]))| {
            let frame = joints[track.joint(model, &model[actor.animator.body], joint)?];
            let thing = track.cue.values[slot].entity().filter(|&thing| !model.is_agent(thing))?;
            Some((thing, frame.transform_point3(track.offset(offset))))
        };
    held.filter_map(grip).collect()
}

impl Stage {
    /// What an actor has that no motion holds: one thing for each hand, or beside it while it sits.
    fn belongings(
        &self,
        town: &Town,
        index: usize,
        joints: &[Affine3A],
        gripped: &[(EntityId, Vec3)],
    ) -> SmallVec<[(EntityId, Vec3); 2]> {
        let (model, actor) = (&*town.model, &self.actors[index]);
        let (hands, mut things) =
            (&model[actor.animator.body].hands, SmallVec::<[EntityId; 2]>::new());
        let floors = &mut *self.floors();
        for &kind in &floors.drawn_kinds {
            let _ = town.world.each_referrer(
                model.core.holder,
                actor.id,
                KindRange::exactly(kind),
                &mut |thing| {
                    things
                        .extend(gripped.iter().all(|&(other, _)| other != thing).then_some(thing));
                    if things.len() < hands.len() { GO_ON } else { STOP }
                },
            );
        }
        let is_seated = actor.has_posture(model) && actor.is_at_its_spot();
        let place = |(thing, &hand): (EntityId, &usize)| {
            let (palm, half) =
                (Vec3::from(joints[hand].translation), floors.height(model, thing) / 2.0);
            let side = actor.animator.frames[hand].translation.x.signum();
            let beside =
                actor.animator.root.transform_point3(Vec3::new(0.55 * side, 0.0, 0.3)).with_y(half);
            (
                thing,
                if is_seated {
                    beside
                } else {
                    palm + actor.animator.root.transform_vector3(Vec3::new(
                        0.04 * side,
                        -0.03,
                        -0.05,
                    )) - Vec3::Y * (half - 0.05).max(0.0)
                },
            )
        };
        things.into_iter().zip(hands).map(place).collect()
    }

    /// The figures that have skeletons, the things, and the furniture.
    pub fn draw(&mut self, town: &Town, focus: Vec3, canvas: &mut dyn Canvas) {
        let model = &*town.model;
        self.floors_in_view.iter().for_each(|floor| draw_furniture(town, floor, canvas));
        let mut wanted: FxHashMap<EntityId, (Option<EntityId>, Affine3A)> =
            self.things.iter().map(|&(thing, frame)| (thing, (None, frame))).collect();
        let mut nearest_first: Vec<usize> = (0..self.actors.len()).collect();
        nearest_first
            .sort_by_key(|&index| (self.actors[index].position.distance(focus) * 10.0) as u32);
        let (mut corners, mut in_hands) = (0, [Vec::new(), Vec::new()]);
        for index in nearest_first {
            let joints = draw_figure(model, &self.actors[index], &mut corners, canvas);
            let gripped = grips(model, &self.actors[index], &joints);
            in_hands[0].extend(
                self.belongings(town, index, &joints, &gripped)
                    .into_iter()
                    .map(|held| (index, held)),
            );
            in_hands[1].extend(gripped.into_iter().map(|held| (index, held)));
        }
        for (index, (thing, middle)) in in_hands.into_iter().flatten() {
            let foot = middle - Vec3::Y * self.floors().height(model, thing) / 2.0;
            let frame = Affine3A {
                matrix3: Mat3A::from_rotation_y(self.actors[index].heading),
                translation: foot.into(),
            };
            wanted.insert(thing, (Some(self.actors[index].id), frame));
        }
        let (earlier, step) = (
            std::mem::take(&mut self.shown),
            PASSING_SPEED * std::mem::take(&mut self.undrawn_seconds),
        );
        for (thing, (holder, frame)) in wanted {
            let target = Vec3::from(frame.translation);
            let passing = earlier.get(&thing).filter(|was| {
                (was.is_passing || was.holder != holder) && was.foot.distance(target) < LONGEST_PASS
            });
            let foot = passing.map_or(target, |was| was.foot.move_towards(target, step));
            self.shown.insert(thing, Shown { holder, foot, is_passing: foot != target });
            draw_thing(
                &Dress::of(town, thing, None),
                Affine3A { translation: foot.into(), ..frame },
                canvas,
            );
        }
    }
}
