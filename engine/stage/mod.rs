//! Puts a run on show: where each figure is seen to stand, and how it moves. The run owns every
//! trajectory and contact. A figure follows it closely, and nothing here feeds back.
//!
//! The stage has x to the east, y up and z to the south, in metres.

mod actor;
mod cueing;
mod looks;
mod set;
mod spacing;

pub use actor::Actor;
pub use looks::{Solid, palette};
pub use set::lifted;

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::base::Time;
use crate::logic::Facts;
use crate::model::EntityId;
use crate::sim::Town;
use looks::Wardrobe;
use set::{Prop, Set};

/// In seconds: the longest step of animation, and the longest gap that is played out in steps.
const STEP: f32 = 1.0 / 30.0;
const LONGEST_GAP: f32 = 0.11;
/// A figure that comes into view is first played for this many steps, to fall into its pose.
const SETTLING: usize = 45;
const MOST_ARRIVALS: usize = 4;

/// What is worth the work.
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
        self.witness.is_some_and(|own| !town.world.sees(own, thing, town.now))
    }
}

/// A figure that is too far off for a skeleton.
#[cfg_attr(not(feature = "view"), allow(dead_code))]
pub struct Extra {
    pub id: EntityId,
    pub position: Vec3,
    pub colour: [u8; 3],
}

pub struct Stage {
    /// By id.
    pub actors: Vec<Actor>,
    pub extras: Vec<Extra>,
    pub props: Vec<Prop>,
    set: Set,
    wardrobe: Wardrobe,
    now: Option<Time>,
}

impl Stage {
    pub fn new(town: &Town) -> Self {
        Self {
            actors: Vec::new(),
            extras: Vec::new(),
            props: Vec::new(),
            set: Set::new(town),
            wardrobe: Wardrobe::default(),
            now: None,
        }
    }

    pub fn actor(&self, id: EntityId) -> Option<&Actor> {
        self.actors.binary_search_by_key(&id, |own| own.id).ok().map(|index| &self.actors[index])
    }

    /// Catches up with the town's clock.
    pub fn advance(&mut self, town: &Town, interest: &Interest) {
        let earlier = self.now.replace(town.now);
        let gap = earlier.map_or(0.0, |earlier| (town.now - earlier) as f32 / 1000.0);
        self.wardrobe.air();
        let arrivals =
            self.cast(town, interest, if earlier.is_none() { usize::MAX } else { MOST_ARRIVALS });
        self.props = set::props(town, interest);
        if !arrivals.is_empty() {
            (0..SETTLING)
                .for_each(|_| self.play(town, STEP, 0.0, |id| arrivals.binary_search(&id).is_ok()));
        }
        match gap {
            0.0 => {}
            0.0..=LONGEST_GAP => {
                let steps = (gap / STEP - 0.05).ceil().max(1.0);
                (0..steps as usize).for_each(|_| self.play(town, gap / steps, gap, |_| true));
            }
            _ => self.play(town, STEP, gap, |_| true),
        }
    }

    /// Decides who gets a skeleton, and gives those who are new to one.
    fn cast(&mut self, town: &Town, interest: &Interest, most_arrivals: usize) -> Vec<EntityId> {
        let (model, world) = (&town.model, &town.world);
        let (mut near, mut roofs) = (Vec::new(), FxHashMap::default());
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
            let Some(position) = (!is_hidden || has_skeleton)
                .then(|| world.stance(id, town.now))
                .flatten()
                .map(lifted)
            else {
                continue;
            };
            let (is_shown, distance) = (
                !is_hidden && (interest.shows)(position, false),
                position.distance(interest.focus),
            );
            if distance < interest.reach && (is_shown || has_skeleton) {
                // Those who have one keep it a little longer, so that none flickers.
                near.push((
                    distance - if has_skeleton { 3.0 } else { 0.0 },
                    id,
                    position,
                    is_shown,
                ));
            } else if is_shown {
                self.extras.push(Extra {
                    id,
                    position,
                    colour: self.wardrobe.colours(town, id)[0],
                });
            }
        }
        near.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let (mut earlier, mut arrivals): (FxHashMap<_, _>, _) =
            (self.actors.drain(..).map(|own| (own.id, own)).collect(), Vec::new());
        for (_, id, position, is_shown) in near {
            let has_room = self.actors.len() < interest.most;
            let new = || {
                (arrivals.len() < most_arrivals)
                    .then(|| Actor::new(town, id, position))
                    .flatten()
                    .inspect(|_| arrivals.push(id))
            };
            match has_room.then(|| earlier.remove(&id).or_else(new)).flatten() {
                Some(actor) => self.actors.push(actor),
                None => self.extras.extend(is_shown.then(|| Extra {
                    id,
                    position,
                    colour: self.wardrobe.colours(town, id)[0],
                })),
            }
        }
        self.actors.sort_unstable_by_key(|own| own.id);
        arrivals.sort_unstable();
        arrivals
    }

    /// One step, of a `gap` by which the town's clock has moved.
    fn play(&mut self, town: &Town, seconds: f32, gap: f32, is_playing: impl Fn(EntityId) -> bool) {
        let playing: Vec<usize> =
            (0..self.actors.len()).filter(|&index| is_playing(self.actors[index].id)).collect();
        let mut scripts = Vec::with_capacity(playing.len());
        for &index in &playing {
            let cues = self.cues(town, &self.actors[index]);
            self.actors[index].take_mark(town, &self.set, &cues);
            scripts.push(cues);
        }
        spacing::make_room(&mut self.actors, &playing, &self.set, seconds);
        let crowd = spacing::Crowd::new(&self.actors, |own| own.position);
        for &index in &playing {
            // When the clock is hurried, nobody could walk the distance, so they are put there.
            if gap > LONGEST_GAP || gap == 0.0 {
                self.actors[index].jump()
            } else {
                let obstacles = spacing::obstacles(&self.actors, &crowd, index);
                self.actors[index].walk(&obstacles, seconds)
            }
        }
        spacing::keep_apart(&mut self.actors, &playing, &self.set, seconds);
        for (&index, mut cues) in playing.iter().zip(scripts) {
            cues.iter_mut().for_each(|cue| self.retarget(town, cue));
            let gait = self.gait(town, &self.actors[index]);
            self.actors[index].perform(town, cues, gait, seconds, gap > LONGEST_GAP || gap == 0.0);
        }
    }
}
