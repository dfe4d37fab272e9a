//! What is fixed for a whole run: the scene as it was built, and what is derived from the rules.

mod breeding;
mod concerns;
mod dormancy;
mod goal_inputs;
mod readers;
mod rule_index;
mod sight_goals;
mod stakes;

pub use concerns::Concern;
pub use dormancy::Dormancy;
pub use rule_index::{
    Follower, RuleIndex, SignPosition, SpontaneousGoal, for_some_things, is_memorable_attribute,
};
pub use sight_goals::SightGoal;
pub use stakes::{Aspect, Stake, Stakes};

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::{Span, Time, Translated};
use crate::model::*;
use crate::planner::Catalog;
use crate::sim::roster::Roster;
use crate::sim::world::World;

/// A scene, built for one seed. It never changes, and is what every agent expects of the town.
#[derive(Clone)]
pub struct Scenario {
    pub world: World,
    pub catalog: Arc<Catalog>,
    pub roster: Arc<Roster>,
    pub outdoors: EntityId,
    /// The roster's entries, by index, in the order in which they were laid out.
    pub layout_order: Vec<u32>,
    /// Each agent with a thing whose secrets it knows.
    pub known_to: FxHashSet<(EntityId, EntityId)>,
    /// Each attribute that one of the scene's facts sets, and a hash of that fact.
    pub stated: Vec<(EntityId, AttributeId, u64)>,
    /// In order of time.
    pub cues: Vec<Arc<Cue>>,
    pub part: Option<Arc<Part>>,
    /// The language that some agents speak, whatever the narration is in.
    pub speakers: ByAgent<String>,
    /// What a player calls some agents until their names are learnt.
    pub strangers: ByAgent<Translated<Noun>>,
    pub decor: Arc<Decor>,
    pub start: Time,
    pub seed: u64,
}

/// What a scene says of some agents, each by name or else by kind.
#[derive(Clone, Default)]
pub struct ByAgent<T> {
    pub agents: Vec<(EntityId, T)>,
    pub kinds: Vec<(KindId, T)>,
}

impl<T> ByAgent<T> {
    pub fn is_empty(&self) -> bool {
        self.agents.is_empty() && self.kinds.is_empty()
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.agents.iter().map(|entry| &entry.1).chain(self.kinds.iter().map(|entry| &entry.1))
    }

    /// Its own entry, or else that of its narrowest kind.
    pub fn get(&self, model: &Model, agent: EntityId) -> Option<&T> {
        let by_name = self.agents.iter().find(|entry| entry.0 == agent).map(|entry| &entry.1);
        let kinds = self.kinds.iter().filter(|entry| model.is_a(agent.kind(), entry.0));
        by_name.or_else(|| kinds.max_by_key(|entry| entry.0).map(|entry| &entry.1))
    }
}

/// What a scene says of how its places are laid out. Nothing in a run goes by it.
#[derive(Default)]
pub struct Decor {
    pub placings: FxHashMap<EntityId, Placing>,
    /// For a place, it replaces what its kind is furnished with.
    pub furniture: FxHashMap<EntityId, Furniture>,
    /// Whether a picture may line the streets with houses that are no part of the run.
    #[cfg_attr(not(feature = "show"), allow(dead_code))]
    pub has_backdrop: bool,
}

/// Each prop with how many there are.
pub type Furniture = Arc<[(PropId, u32, Placing)]>;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placing {
    /// In millimetres east and north of the middle of the place.
    pub offset: Option<[i32; 2]>,
    /// In quarter turns to the right from north.
    pub facing: Option<u8>,
}

/// A line of a scene's timeline.
#[derive(Clone, Debug)]
pub struct Cue {
    pub time: Time,
    /// That time as it was written.
    pub moment: String,
    pub change: SceneChange,
    pub text: String,
    pub says: Translated,
    /// `None` for a command, which is in no file.
    pub span: Option<Span>,
}

/// The part that a scene has for a player.
#[derive(Debug)]
pub struct Part {
    pub agent: EntityId,
    pub briefing: Translated,
    /// Each with its share in the score.
    pub objectives: Vec<(Expr, Translated, u32)>,
    /// What the player is always shown, and its label.
    pub status: Vec<(Expr, Translated)>,
    pub ends: Option<Expr>,
    pub styles: Vec<(String, Vec<Habit>)>,
}

impl Part {
    /// The briefing, the objectives and the labels.
    pub fn texts(&self) -> impl Iterator<Item = &Translated> {
        let objectives = self.objectives.iter().map(|objective| &objective.1);
        [&self.briefing]
            .into_iter()
            .chain(objectives)
            .chain(self.status.iter().map(|status| &status.1))
    }
}

/// A choice for the player, to be made as soon as it can be.
#[derive(Clone, Debug)]
pub struct Habit {
    pub is_repeated: bool,
    pub verb: Verb,
    pub action: Option<ActionId>,
    /// For its first arguments: a condition on variable 0, and the thing if it names one.
    pub args: Vec<(Expr, Option<EntityId>)>,
    pub when: Option<Expr>,
}
