//! Puts a run on show: where each figure is seen to stand, and how it moves. The run owns every
//! trajectory and contact. A figure follows it closely, and nothing here feeds back.
//!
//! The stage has x to the east, y up and z to the south, in metres.

mod actor;
mod company;
mod cueing;
mod doorways;
mod dress;
mod floor;
mod looks;
mod placing;
mod spacing;
mod whereabouts;

pub use actor::Actor;
pub use dress::{Dress, palette};
#[cfg(feature = "show")]
pub use dress::{Solid, blend};
pub use floor::{Floors, Source};
pub use looks::Canvas;
pub use placing::lifted;
pub use whereabouts::{spot_of, whereabouts};

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

use crate::base::Time;
use crate::logic::Facts;
use crate::model::{Colour, EntityId, Mood, MotionId, Values};
use crate::sim::Town;
use doorways::Doorways;
use floor::Floor;

/// In seconds: the longest step of animation, and the longest gap that is played out in steps.
const STEP: f32 = 1.0 / 30.0;
const LONGEST_GAP: f32 = 0.11;
/// A figure that comes into view is first played for this many steps, to fall into its pose.
const SETTLING_STEPS: usize = 45;
const MAX_ARRIVALS: usize = 4;
/// Once in this many frames a figure is dressed afresh, and one that is far off recoloured.
const FRAMES_BETWEEN_DRESSINGS: usize = 8;
const FRAMES_BETWEEN_RECOLOURINGS: usize = 1_024;
/// In metres from the focus. Beyond this, a figure is not kept out of the furniture.
const FURTHEST_SPOT: f32 = 150.0;

/// Which figures and props are worth animating.
pub struct Interest<'a> {
    /// The `most` figures nearest to this point, within `reach`, get skeletons.
    pub focus: Vec3,
    pub reach: f32,
    pub most: usize,
    /// Whether a point can be seen, given whether it is under a roof.
    pub shows: &'a dyn Fn(Vec3, bool) -> bool,
    /// Only what this agent sees is shown.
    pub witness: Option<EntityId>,
    /// Who is speaking now, and whose face shows something. The latest of each comes last.
    pub speakers: &'a [EntityId],
    pub moods: &'a [(EntityId, Mood)],
    /// Whether things and furniture are to be drawn.
    pub has_picture: bool,
}

impl Interest<'_> {
    fn hides(&self, town: &Town, thing: EntityId) -> bool {
        self.witness.is_some_and(|witness| !town.world.sees(witness, thing, town.now))
    }
}

/// A figure that is too far off for a skeleton.
#[cfg_attr(not(feature = "show"), allow(dead_code))]
pub struct Extra {
    pub id: EntityId,
    pub position: Vec3,
    pub colour: Colour,
}

/// A figure that may get a skeleton.
struct Candidate {
    /// The lowest is first in line.
    rank: f32,
    id: EntityId,
    position: Vec3,
    is_shown: bool,
}

/// How figures get to their marks.
#[derive(Clone, Copy, PartialEq)]
enum Movement {
    Walking,
    Jumping,
}

pub struct Stage {
    /// Sorted by id.
    pub actors: Vec<Actor>,
    pub extras: Vec<Extra>,
    /// The things in view that nobody holds, each with where its foot is.
    pub things: Vec<(EntityId, Affine3A)>,
    floors_in_view: Vec<Arc<Floor>>,
    /// A floor is laid out when first needed, which may be in answer to a question.
    floors: Mutex<Floors>,
    shown: FxHashMap<EntityId, looks::Shown>,
    answers: Vec<(EntityId, MotionId, Values)>,
    doorways: Doorways,
    far_colours: FxHashMap<EntityId, Colour>,
    frames: usize,
    undrawn_seconds: f32,
    now: Option<Time>,
}

impl Stage {
    pub fn new(town: &Town) -> Self {
        let mut floors = Floors::default();
        floors.prepare(town);
        Self {
            actors: Vec::new(),
            extras: Vec::new(),
            things: Vec::new(),
            floors_in_view: Vec::new(),
            floors: Mutex::new(floors),
            shown: FxHashMap::default(),
            answers: Vec::new(),
            doorways: Doorways::new(town),
            far_colours: FxHashMap::default(),
            frames: 0,
            undrawn_seconds: 0.0,
            now: None,
        }
    }

    fn floors(&self) -> MutexGuard<'_, Floors> {
        self.floors.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn index(&self, id: EntityId) -> Option<usize> {
        self.actors.binary_search_by_key(&id, |actor| actor.id).ok()
    }

    pub fn actor(&self, id: EntityId) -> Option<&Actor> {
        self.index(id).map(|index| &self.actors[index])
    }

    /// Catches up with the town's clock.
    pub fn advance(&mut self, town: &Town, interest: &Interest) {
        let earlier = self.now.replace(town.now);
        let gap = earlier.map_or(0.0, |earlier| (town.now - earlier) as f32 / 1000.0);
        (self.frames, self.undrawn_seconds) = (self.frames + 1, self.undrawn_seconds + gap.abs());
        let arrivals = self.assign_skeletons(
            town,
            interest,
            if earlier.is_none() { usize::MAX } else { MAX_ARRIVALS },
        );
        self.survey(town, interest);
        if !arrivals.is_empty() {
            for step in 0..SETTLING_STEPS {
                self.play(town, STEP, Movement::Jumping, |id| arrivals.binary_search(&id).is_ok());
                // Only now is it known where the newcomers stand.
                if step == 0 {
                    self.take_bearings(town, interest.speakers);
                }
            }
        }
        match gap {
            0.0 => {}
            0.0..=LONGEST_GAP => {
                let steps = (gap / STEP - 0.05).ceil().max(1.0);
                (0..steps as usize)
                    .for_each(|_| self.play(town, gap / steps, Movement::Walking, |_| true));
            }
            ..0.0 => self.play(town, STEP, Movement::Walking, |_| true),
            // When the clock is hurried, nobody could walk the distance, so they are put there.
            _ => self.play(town, STEP, Movement::Jumping, |_| true),
        }
    }

    /// Reads from the run all that holds for a whole frame.
    fn survey(&mut self, town: &Town, interest: &Interest) {
        let floors = self.floors.get_mut().unwrap_or_else(PoisonError::into_inner);
        if interest.has_picture {
            self.floors_in_view = placing::floors_in_view(town, floors, interest);
            self.things = placing::things_in_view(town, floors, &self.floors_in_view, interest);
        }
        for actor in &mut self.actors {
            actor.find_floors(town, floors);
            let mood =
                interest.moods.iter().rfind(|(agent, _)| *agent == actor.id).map(|&(_, mood)| mood);
            let is_due = (actor.id.row() + self.frames).is_multiple_of(FRAMES_BETWEEN_DRESSINGS);
            if interest.has_picture && (is_due || mood != actor.mood) {
                (actor.dress, actor.mood) = (Dress::of(town, actor.id, mood), mood);
            }
        }
        self.answers = self.find_answers(town);
        self.take_bearings(town, interest.speakers);
    }

    /// Decides who gets a skeleton. Returns the figures that did not have one before.
    fn assign_skeletons(
        &mut self,
        town: &Town,
        interest: &Interest,
        most_arrivals: usize,
    ) -> Vec<EntityId> {
        let candidates = self.find_candidates(town, interest);
        let mut earlier: FxHashMap<_, _> =
            self.actors.drain(..).map(|actor| (actor.id, actor)).collect();
        let mut arrivals = Vec::new();
        for Candidate { id, position, is_shown, .. } in candidates {
            let actor = if self.actors.len() >= interest.most {
                None
            } else if let Some(actor) = earlier.remove(&id) {
                Some(actor)
            } else if arrivals.len() < most_arrivals {
                Actor::new(town, id, position).inspect(|_| arrivals.push(id))
            } else {
                None
            };
            match actor {
                Some(actor) => self.actors.push(actor),
                None if is_shown => self.add_extra(town, id, position),
                None => {}
            }
        }
        self.actors.sort_unstable_by_key(|actor| actor.id);
        arrivals.sort_unstable();
        arrivals
    }

    /// Gives those who are near enough for a skeleton, best first. Others in view become extras.
    fn find_candidates(&mut self, town: &Town, interest: &Interest) -> Vec<Candidate> {
        let (model, world) = (&town.model, &town.world);
        let (mut candidates, mut roofs) = (Vec::new(), FxHashMap::default());
        self.extras.clear();
        for id in world.entities(model.core.agent) {
            let Some(place) = world.holder(world.carrier(id)) else { continue };
            if interest.hides(town, id) {
                continue;
            }
            // All who are under one roof are hidden together, which spares placing each.
            let is_hidden = *roofs.entry(place).or_insert_with(|| {
                let middle =
                    world.position(place, town.now).filter(|_| !world.ground.is_open(place));
                middle.is_some_and(|middle| !(interest.shows)(lifted(middle), true))
            });
            let has_skeleton = self.actor(id).is_some();
            if is_hidden && !has_skeleton {
                continue;
            }
            let Some(position) = world.stance(id, town.now).map(lifted) else { continue };
            // Its spot may be far from where the run has it, and in view where that is not.
            let is_on_a_floor = !is_hidden
                && !has_skeleton
                && place != town.scenario.outdoors
                && position.distance(interest.focus) < FURTHEST_SPOT.max(interest.reach);
            let exact = is_on_a_floor.then(|| whereabouts(town, &mut self.floors(), id)).flatten();
            let position = exact.map_or(position, |exact| exact.position);
            let is_shown = !is_hidden && (interest.shows)(position, false);
            let distance = position.distance(interest.focus);
            if distance < interest.reach && (is_shown || has_skeleton) {
                // A figure that has a skeleton keeps it a little longer, so that none flickers.
                let rank = distance - if has_skeleton { 3.0 } else { 0.0 };
                candidates.push(Candidate { rank, id, position, is_shown });
            } else if is_shown {
                self.add_extra(town, id, position);
            }
        }
        candidates.sort_unstable_by(|a, b| a.rank.total_cmp(&b.rank).then(a.id.cmp(&b.id)));
        candidates
    }

    fn add_extra(&mut self, town: &Town, id: EntityId, position: Vec3) {
        let recolour = || Dress::far_colour(town, id);
        let colour = self.far_colours.entry(id).or_insert_with(recolour);
        if (id.row() + self.frames).is_multiple_of(FRAMES_BETWEEN_RECOLOURINGS) {
            *colour = recolour();
        }
        self.extras.push(Extra { id, position, colour: *colour });
    }

    /// One step of animation.
    fn play(
        &mut self,
        town: &Town,
        seconds: f32,
        movement: Movement,
        is_playing: impl Fn(EntityId) -> bool,
    ) {
        let playing: Vec<usize> =
            (0..self.actors.len()).filter(|&index| is_playing(self.actors[index].id)).collect();
        let mut cues_by_actor = Vec::with_capacity(playing.len());
        for &index in &playing {
            let cues = self.cues(town, &self.actors[index]);
            self.actors[index].update_mark(town, &self.doorways, &cues);
            cues_by_actor.push(cues);
        }
        spacing::make_room(&mut self.actors, &playing, &self.doorways, seconds);
        let crowd = spacing::Crowd::new(&self.actors, |actor| actor.position);
        for &index in &playing {
            if movement == Movement::Jumping {
                self.actors[index].jump()
            } else {
                let obstacles = spacing::obstacles(&self.actors, &crowd, index);
                self.actors[index].walk(&obstacles, seconds)
            }
        }
        spacing::keep_apart(&mut self.actors, &playing, &self.doorways, seconds);
        for (&index, mut cues) in playing.iter().zip(cues_by_actor) {
            cues.iter_mut().for_each(|cue| self.retarget(town, cue));
            let gait = self.gait(town, &self.actors[index]);
            self.actors[index].perform(town, cues, gait, seconds, movement == Movement::Jumping);
        }
    }
}
