//! Puts a run on show: where each figure is seen to stand, and how it moves. The run owns every
//! trajectory and contact. A figure follows it closely, and nothing here feeds back.
//!
//! The stage has x to the east, y up and z to the south, in metres.

mod actor;
mod cueing;
mod looks;
mod placing;
mod spacing;

pub use actor::Actor;
pub use looks::{Solid, palette};
pub use placing::lifted;

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::base::Time;
use crate::logic::Facts;
use crate::model::EntityId;
use crate::sim::Town;
use looks::GroupColours;
use placing::{Doorways, Prop};

/// In seconds: the longest step of animation, and the longest gap that is played out in steps.
const STEP: f32 = 1.0 / 30.0;
const LONGEST_GAP: f32 = 0.11;
/// A figure that comes into view is first played for this many steps, to fall into its pose.
const SETTLING_STEPS: usize = 45;
const MAX_ARRIVALS: usize = 4;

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
}

impl Interest<'_> {
    fn hides(&self, town: &Town, thing: EntityId) -> bool {
        self.witness.is_some_and(|witness| !town.world.sees(witness, thing, town.now))
    }
}

/// A figure that is too far off for a skeleton.
#[cfg_attr(not(feature = "view"), allow(dead_code))]
pub struct Extra {
    pub id: EntityId,
    pub position: Vec3,
    pub colour: [u8; 3],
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
    pub props: Vec<Prop>,
    doorways: Doorways,
    group_colours: GroupColours,
    now: Option<Time>,
}

impl Stage {
    pub fn new(town: &Town) -> Self {
        Self {
            actors: Vec::new(),
            extras: Vec::new(),
            props: Vec::new(),
            doorways: Doorways::new(town),
            group_colours: GroupColours::default(),
            now: None,
        }
    }

    pub fn actor(&self, id: EntityId) -> Option<&Actor> {
        self.actors
            .binary_search_by_key(&id, |actor| actor.id)
            .ok()
            .map(|index| &self.actors[index])
    }

    /// Catches up with the town's clock.
    pub fn advance(&mut self, town: &Town, interest: &Interest) {
        let earlier = self.now.replace(town.now);
        let gap = earlier.map_or(0.0, |earlier| (town.now - earlier) as f32 / 1000.0);
        self.group_colours.forget_some_groups();
        let arrivals = self.assign_skeletons(
            town,
            interest,
            if earlier.is_none() { usize::MAX } else { MAX_ARRIVALS },
        );
        self.props = placing::props(town, interest);
        if !arrivals.is_empty() {
            (0..SETTLING_STEPS).for_each(|_| {
                self.play(town, STEP, Movement::Jumping, |id| arrivals.binary_search(&id).is_ok())
            });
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
        self.extras.push(Extra { id, position, colour: self.group_colours.colours(town, id)[0] });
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
