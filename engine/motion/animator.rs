//! One body's pose, and how it follows what its motions ask.

use glam::{Affine3A, Quat, Vec3};

use super::feet::Feet;
use super::reaching::Limb;
use super::skeleton::{self, Angles, Chain, chain, clamped};
use super::track::{PoseRequest, Reaching};
use super::{Cue, Track};
use crate::model::{Axis, Body, BodyId, Model, Parts};

/// No joint ever turns faster than this many radians a second, or lifts faster in metres.
const TOP_SPEED: Angles = [20.0, 20.0, 20.0, 3.0];
/// Every joint but those of stepping legs is held to this share of the top speed.
const UPPER_BODY_SPEED_SHARE: f32 = 0.45;
/// A part that another motion has just taken over is held to this share, for `HANDOVER_SECONDS`.
const HANDOVER_SPEED_SHARE: f32 = 0.25;
const HANDOVER_SECONDS: f32 = 0.3;
/// The rate at which a joint that nothing moves goes back to rest.
const RELAX_RATE: f32 = 7.0;
/// In radians to either side.
const WIDEST_GAZE: f32 = 2.3;

/// Where a body is, and how it is moving.
#[derive(Clone, Copy)]
pub struct Footing {
    pub position: Vec3,
    /// Anticlockwise from north.
    pub heading: f32,
    pub velocity: Vec3,
    pub stature: f32,
}

impl Footing {
    fn root(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.stature),
            Quat::from_rotation_y(self.heading),
            self.position,
        )
    }
}

pub struct Animator {
    pub body: BodyId,
    /// From the body's space to the world.
    pub root: Affine3A,
    pub angles: Vec<Angles>,
    /// Each joint, in the body's space.
    pub frames: Vec<Affine3A>,
    /// In order of priority, highest first. The gait is last.
    pub tracks: Vec<Track>,
    /// The point of the world that it turns its head to, and how far it has.
    pub gaze: Option<Vec3>,
    gaze_yaw: f32,
    /// Where the joints are heading. A limb's search goes on from here.
    aims: Vec<Angles>,
    /// For each joint: the performance that moves its part, and for how long it has.
    owners: Vec<(Option<u64>, f32)>,
    feet: Feet,
    steps: u32,
}

impl Animator {
    pub fn new(model: &Model, body: BodyId, footing: Footing) -> Self {
        let (root, mut frames) = (footing.root(), Vec::new());
        let angles: Vec<Angles> =
            model[body].joints.iter().map(|joint| clamped(joint, [0.0; 4])).collect();
        skeleton::place(&model[body], &angles, &mut frames);
        let feet = Feet::new(model, &model[body], &frames, root);
        Self {
            body,
            root,
            aims: angles.clone(),
            owners: vec![(None, 1.0); angles.len()],
            angles,
            frames,
            tracks: Vec::new(),
            gaze: None,
            gaze_yaw: 0.0,
            feet,
            steps: 0,
        }
    }

    pub fn is_planted(&self, joint: usize) -> bool {
        self.feet.all.iter().any(|foot| foot.joint == joint && foot.swing.is_none())
    }

    /// Moves the body and its feet together, for a distance too far to walk in one step.
    pub fn carry_to(&mut self, footing: Footing) {
        let shift = footing.root() * self.root.inverse();
        for foot in &mut self.feet.all {
            foot.goal = shift.transform_point3(foot.goal);
            foot.swing.iter_mut().for_each(|(from, _)| *from = shift.transform_point3(*from));
        }
        self.root = footing.root();
    }

    /// `cues` are in order of priority, highest first. The gait moves the parts that they leave free.
    pub fn advance(
        &mut self,
        model: &Model,
        footing: Footing,
        cues: &[Cue],
        gait: Option<&Cue>,
        seconds: f32,
    ) {
        let body = &model[self.body];
        (self.root, self.steps) = (footing.root(), self.steps.wrapping_add(1));
        let cadence = gait.map(|gait| {
            self.feet.advance_stride(model, gait, self.root, footing.velocity, seconds)
        });
        let mut request = self.gather_request(
            model,
            cues.iter().chain(gait.filter(|_| self.feet.cycle.is_some())),
            seconds,
        );
        self.turn_head(body, &mut request, seconds);
        for foot in &mut self.feet.all {
            let is_moved = |&joint: &usize| request.angles[joint].iter().any(Option::is_some);
            foot.is_posed = foot.leg.iter().any(is_moved)
                || request.reaches.iter().any(|reach| reach.joint == foot.joint);
            if foot.is_posed {
                foot.goal = self.root.transform_point3(self.frames[foot.joint].translation.into());
                foot.swing = Some((foot.goal, 0.0));
            }
        }
        if let Some((gait, cadence)) = gait.zip(cadence) {
            self.feet.step((model, body), gait, self.root, footing.velocity, cadence, seconds);
        }
        self.aim(body, &request, seconds);
        self.follow_aims(body, seconds);
        skeleton::place(body, &self.angles, &mut self.frames);
        self.tracks.iter_mut().for_each(|track| track.check_contact(model, &self.frames));
        self.feet.lift_slipping_feet(self.root, &self.frames);
    }

    /// A motion that turns the head itself comes first. Nobody looks at what is right behind them.
    fn turn_head(&mut self, body: &Body, request: &mut PoseRequest, seconds: f32) {
        let Some(head) = body.gaze else { return };
        let neck = self.root
            * body.joints[head].parent.map_or(Affine3A::IDENTITY, |parent| self.frames[parent]);
        let towards = self.gaze.map(|target| neck.inverse().transform_point3(target));
        let wanted = towards.map(|to| to.x.atan2(-to.z)).filter(|yaw| yaw.abs() < WIDEST_GAZE);
        self.gaze_yaw +=
            (wanted.unwrap_or(0.0) - self.gaze_yaw) * (1.0 - (-RELAX_RATE * seconds).exp());
        if wanted.is_some() {
            request.angles[head][Axis::Yaw as usize].get_or_insert(self.gaze_yaw);
        }
    }

    /// Turns each joint towards its aim, no faster than it may.
    fn follow_aims(&mut self, body: &Body, seconds: f32) {
        for (index, joint) in body.joints.iter().enumerate() {
            let is_leg = self.feet.all.iter().any(|foot| {
                !foot.is_posed && (index == 0 || index == foot.joint || foot.leg.contains(&index))
            });
            let share = match is_leg {
                true => 1.0,
                false if self.owners[index].1 < HANDOVER_SECONDS => HANDOVER_SPEED_SHARE,
                false => UPPER_BODY_SPEED_SHARE,
            };
            let (from, to) = (self.angles[index], self.aims[index]);
            let most = TOP_SPEED.map(|speed| speed * share * seconds);
            self.angles[index] = clamped(
                joint,
                std::array::from_fn(|axis| {
                    from[axis] + (to[axis] - from[axis]).clamp(-most[axis], most[axis])
                }),
            );
        }
    }

    fn gather_request<'c>(
        &mut self,
        model: &Model,
        cues: impl Iterator<Item = &'c Cue>,
        seconds: f32,
    ) -> PoseRequest {
        let (body, inverse, mut earlier) =
            (&model[self.body], self.root.inverse(), std::mem::take(&mut self.tracks));
        let (mut request, mut free) = (
            PoseRequest { angles: vec![[None; 4]; body.joints.len()], ..PoseRequest::default() },
            body.parts,
        );
        for cue in cues {
            let known = earlier.iter().position(|track| track.plays(cue));
            let mut track = known.map_or_else(
                || Track::new(model, body, cue.clone()),
                |index| earlier.swap_remove(index),
            );
            track.cue.clone_from(cue);
            let progress = match self.feet.cycle.filter(|_| model[cue.motion].stride.is_some()) {
                Some(cycle) => track.keep_step(model, cycle),
                None => track.pass_time(model, seconds),
            };
            track.request_pose(
                (model, body),
                (&self.angles, &self.frames),
                inverse,
                progress,
                free,
                &mut request,
            );
            free = free & !track.parts;
            self.tracks.push(track);
        }
        for (joint, owner) in body.joints.iter().zip(&mut self.owners) {
            let key = self
                .tracks
                .iter()
                .find(|track| track.parts.overlaps(joint.part))
                .map(|track| track.cue.key);
            *owner = (key, if key == owner.0 { owner.1 + seconds } else { 0.0 });
        }
        request
    }

    /// Turns a request into angles: first those that it gives, then those that reach or stand.
    fn aim(&mut self, body: &Body, request: &PoseRequest, seconds: f32) {
        let (inverse, kept) = (self.root.inverse(), (-RELAX_RATE * seconds).exp());
        let limbs: Vec<_> = request
            .reaches
            .iter()
            .map(|reach| chain(body, reach.joint, body.joints[reach.joint].part))
            .collect();
        for (index, joint) in body.joints.iter().enumerate() {
            // In a limb that reaches, a given angle is only a preference.
            let (leans, old) = (limbs.iter().any(|limb| limb.contains(&index)), self.aims[index]);
            let aim = |axis: usize| match request.angles[index][axis] {
                Some(given) if leans => given + (old[axis] - given) * kept,
                given => given.unwrap_or(old[axis] * kept),
            };
            self.aims[index] = clamped(joint, std::array::from_fn(aim));
        }
        let dip = self.feet.dip(inverse);
        let is_standing = self.feet.all.iter().any(|foot| !foot.is_posed && foot.swing.is_none());
        if let Some(root) = self.aims.first_mut().filter(|_| is_standing || dip > 0.0) {
            let lift = Axis::Lift as usize;
            root[lift] = root[lift].min(-dip).max(body.joints[0].limits[lift][0]);
        }
        let mut frames = Vec::with_capacity(body.joints.len());
        skeleton::place(body, &self.aims, &mut frames);
        self.aim_limbs(body, request, &limbs, &mut frames);
        self.aim_legs(body, &frames, inverse);
    }

    /// `limbs` has the chain of each reach. `frames` is the pose that is aimed at.
    fn aim_limbs(
        &mut self,
        body: &Body,
        request: &PoseRequest,
        limbs: &[Chain],
        frames: &mut Vec<Affine3A>,
    ) {
        for (count, (&Reaching { joint: end, goal, anchor, parts, is_final }, joints)) in
            request.reaches.iter().zip(limbs).enumerate()
        {
            // A leg has yet to be aimed, so a goal on one stays where it was.
            let anchor =
                anchor.filter(|anchor| self.feet.all.iter().all(|foot| !foot.leg.contains(anchor)));
            let goal = anchor.map_or(goal, |anchor| {
                (frames[anchor] * self.frames[anchor].inverse()).transform_point3(goal)
            });
            let Some(limb) = Limb::new(body, frames, joints, end) else { continue };
            let short = limb.reach(&mut self.aims, goal, is_final.then_some(self.steps));
            // The trunk leans for the first limb alone, and only if it is not posed already.
            let posed = body
                .joints
                .iter()
                .zip(&request.angles)
                .filter(|(_, wished)| wished.iter().any(Option::is_some))
                .fold(Parts::NONE, |all, (joint, _)| all | joint.part);
            let wider = chain(body, end, (parts & !posed) | body.joints[end].part);
            let must_lean = count == 0 && short > 0.005 && wider.len() > joints.len();
            if let Some(limb) = Limb::new(body, frames, &wider, end).filter(|_| must_lean) {
                limb.approach(&mut self.aims, goal);
                skeleton::place(body, &self.aims, frames);
            }
        }
    }

    fn aim_legs(&mut self, body: &Body, frames: &[Affine3A], inverse: Affine3A) {
        for foot in self.feet.all.iter().filter(|foot| !foot.is_posed) {
            let Some(leg) = Limb::new(body, frames, &foot.leg, foot.joint) else { continue };
            leg.approach(&mut self.aims, inverse.transform_point3(foot.goal));
            // The sole stays level.
            let tilt: f32 = foot
                .leg
                .iter()
                .chain(&[0])
                .map(|&joint| self.aims[joint][Axis::Pitch as usize])
                .sum();
            self.aims[foot.joint] = clamped(&body.joints[foot.joint], [-tilt, 0.0, 0.0, 0.0]);
        }
    }
}
