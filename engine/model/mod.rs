//! Looks up names, checks types and builds the immutable [`Model`] that every later layer reads.

// So that a new kind of node is an error wherever it must be handled.
#![deny(clippy::wildcard_enum_match_arm)]

mod action;
mod body;
mod compile;
mod conversation;
mod culture;
mod deeds;
mod elapsed;
mod expr;
mod kinds;
mod language;
mod look;
mod lookup;
mod motion;
mod names;
mod question;
mod rules;
mod sculpture;
mod stock_lines;
mod story;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod tie;
mod value;
mod walking;
mod words;

pub use action::*;
pub use body::{Body, Parts, Usage};
pub use compile::{
    SceneChange, SceneNames, compile, compile_column, compile_command, compile_offer,
    compile_question, compile_scene_change, compile_selection,
};
pub use conversation::*;
pub use culture::*;
pub use deeds::*;
pub use elapsed::ByElapsed;
pub use expr::{Binder, Expr, FailedSum, Gather, MAX_SLOTS, Op, OpInput, Site, Slot, Slots};
pub use kinds::{Attribute, Kind, KindRange, Offer, Start};
pub use language::*;
pub use look::*;
pub use lookup::{GroupSet, Lookup, group_bit, next_group};
pub use motion::*;
pub use names::Names;
pub use question::*;
pub use rules::*;
pub use sculpture::*;
pub use stock_lines::*;
pub use story::*;
pub use tie::Tie;
pub use value::{EntityId, Type, Value, Values};
pub use walking::{Reader, Rule};
pub use words::*;

pub use crate::syntax::testing::Verb;
pub use crate::syntax::tree::{
    Axis, Comparison, Form, Moment, Mood, Operator, Ration, Siting, Stir, Timing,
};

use crate::base::index_type;

index_type!(
    /// Kinds are numbered depth first, so that a kind and its descendants form one range.
    KindId(u16)
);
index_type!(AttributeId(u32));
index_type!(AffordanceId(u32));
index_type!(RelationId(u32));
index_type!(DefinitionId(u32));
index_type!(ActionId(u32));
index_type!(EventId(u32));
index_type!(GoalId(u32));
index_type!(BodyId(u32));
index_type!(NormId(u32));
index_type!(TagId(u32));
index_type!(StoryId(u32));
index_type!(QuestionId(u32));
index_type!(JointId(u32));
index_type!(MotionId(u32));
index_type!(PropId(u32));
index_type!(SpotId(u32));
index_type!(DyeId(u32));
index_type!(ModelFileId(u32));
index_type!(
    /// One of the words that a `one of { ... }` attribute may hold.
    WordId(u32)
);
index_type!(ChoiceId(u32));

/// What `std/core` declares and the engine itself relies on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Core {
    pub thing: KindId,
    pub place: KindId,
    pub agent: KindId,
    pub way: KindId,
    pub region: KindId,
    pub holder: AttributeId,
    pub home: AttributeId,
    pub speed: AttributeId,
    pub sight: AttributeId,
    pub memory: AttributeId,
    pub stature: AttributeId,
    pub roofed: AttributeId,
    pub see_through: AttributeId,
    pub sides: [AttributeId; 2],
    pub go: ActionId,
    pub approach: ActionId,
    pub incoming: ActionId,
    pub hit: ActionId,
    pub keep_custom: GoalId,
}

impl Core {
    /// The street, which is the first thing that any scene makes.
    pub fn outdoors(self) -> EntityId {
        EntityId::new(self.place, 0, 0)
    }
}

#[derive(Debug, Default)]
pub struct Model {
    pub core: Core,
    pub kinds: Vec<Kind>,
    pub attributes: Vec<Attribute>,
    pub bodies: Vec<Body>,
    /// By bit of a [`Parts`].
    pub parts: Vec<String>,
    pub affordances: Vec<String>,
    pub words: Vec<String>,
    pub choices: Vec<Vec<WordId>>,
    /// The things that rules name. A scene makes them first, and in this order, so that they get these ids.
    pub things: Vec<(crate::syntax::tree::Name, EntityId)>,
    pub relations: Vec<Relation>,
    pub definitions: Vec<Definition>,
    pub actions: Vec<Action>,
    pub events: Vec<Event>,
    pub goals: Vec<Goal>,
    pub layers: Vec<Layer>,
    pub dimensions: Vec<Dimension>,
    pub groups: Vec<Group>,
    pub norms: Vec<Norm>,
    pub tags: Vec<Signature>,
    pub stories: Vec<Story>,
    pub questions: Vec<Question>,
    /// Where each picture and recording is, by the place that names it.
    pub media: std::collections::BTreeMap<crate::base::Span, String>,
    pub joints: Vec<JointName>,
    pub motions: Vec<Motion>,
    pub props: Vec<Prop>,
    pub spots: Vec<SpotName>,
    /// The names of colours.
    pub dyes: Vec<String>,
    pub model_files: Vec<ModelFile>,
    /// The kinds that have a spot which is `for` someone.
    pub kinds_with_keepers: Vec<KindId>,
    /// The run of kinds that holds all those that imagine minds.
    pub imaginers: Option<KindRange>,
    pub languages: Vec<Language>,
    pub names: Names,
    pub lookup: Lookup,
    /// By declaration, such as `action buy`: a number that changes whenever its meaning does.
    pub fingerprints: std::collections::BTreeMap<String, u64>,
}

macro_rules! indexed_by {
    ($($id:ty => $table:ident: $item:ty),*) => {$(
        impl std::ops::Index<$id> for Model {
            type Output = $item;
            fn index(&self, id: $id) -> &$item {
                &self.$table[id.index()]
            }
        }
    )*};
}
indexed_by!(
    KindId => kinds: Kind, AttributeId => attributes: Attribute, AffordanceId => affordances: String,
    WordId => words: String, ChoiceId => choices: Vec<WordId>, RelationId => relations: Relation,
    DefinitionId => definitions: Definition, ActionId => actions: Action, EventId => events: Event,
    GoalId => goals: Goal, BodyId => bodies: Body, NormId => norms: Norm,
    TagId => tags: Signature,
    StoryId => stories: Story, QuestionId => questions: Question,
    JointId => joints: JointName, MotionId => motions: Motion, PropId => props: Prop,
    SpotId => spots: SpotName, ModelFileId => model_files: ModelFile
);

impl Model {
    /// The days of the week are always the first choice, and its words the first seven.
    pub const WEEKDAYS: ChoiceId = ChoiceId(0);

    /// Those of every event and every goal.
    pub fn steps(&self) -> impl Iterator<Item = &Call> {
        let of_goals = self.goals.iter().flat_map(|goal| &goal.steps);
        self.events.iter().flat_map(Event::steps).chain(of_goals)
    }

    pub fn is_a(&self, kind: KindId, ancestor: KindId) -> bool {
        ancestor <= kind && kind < self[ancestor].end
    }

    /// The narrower of two kinds, if one thing can be both.
    pub fn narrower(&self, a: KindId, b: KindId) -> Option<KindId> {
        (self.is_a(a, b) || self.is_a(b, a)).then(|| a.max(b))
    }

    /// The narrowest kind that both are.
    pub fn common_kind(&self, a: KindId, b: KindId) -> KindId {
        let mut ancestors = std::iter::successors(Some(a), |&kind| self[kind].parent);
        ancestors.find(|&ancestor| self.is_a(b, ancestor)).unwrap_or(self.core.thing)
    }

    pub fn overlap(&self, a: KindId, b: KindId) -> bool {
        self.narrower(a, b).is_some()
    }

    /// A kind and everything that descends from it.
    pub fn family(&self, kind: KindId) -> KindRange {
        KindRange { first: kind, end: self[kind].end }
    }

    pub fn is_place(&self, entity: EntityId) -> bool {
        self.is_a(entity.kind(), self.core.place)
    }

    pub fn is_agent(&self, entity: EntityId) -> bool {
        self.is_a(entity.kind(), self.core.agent)
    }

    /// Whether an agent has beliefs about what others believe.
    #[inline]
    pub fn imagines_minds(&self, agent: EntityId) -> bool {
        self.imaginers.is_some() && self[agent.kind()].imagines > 0
    }

    pub fn is_way(&self, entity: EntityId) -> bool {
        self.is_a(entity.kind(), self.core.way)
    }

    /// The number that a parameter such as `sum: 1..50` holds. It is kept as a thing of a kind of
    /// its own, so that whatever binds, ranks or saves arguments needs no case for it.
    #[inline]
    pub fn amount(&self, thing: EntityId) -> Option<i64> {
        self[thing.kind()].amounts.is_some().then_some(thing.row() as i64)
    }

    /// Places and ways make up the map, which no effect may alter.
    pub fn is_fixed(&self, kind: KindId) -> bool {
        self.is_a(kind, self.core.place) || self.is_a(kind, self.core.way)
    }

    pub fn attribute(&self, kind: KindId, name: &str) -> Option<AttributeId> {
        self[kind].attributes.iter().copied().find(|&id| self[id].name == name)
    }

    pub fn attribute_names(&self, kind: KindId) -> impl Iterator<Item = &str> {
        self[kind].attributes.iter().map(|&id| self[id].name.as_str())
    }

    /// The attributes that whoever makes a thing of this kind must give.
    pub fn required_attributes(&self, kind: KindId) -> impl Iterator<Item = AttributeId> {
        self[kind].attributes.iter().copied().filter(move |&id| {
            !self[id].optional
                && !self[kind].has_start(id)
                && !self.names.is_damaged(&self[id].name)
        })
    }

    pub fn signature(&self, task: Task) -> &Signature {
        match task {
            Task::Action(action) => &self[action].signature,
            Task::Event(event) => &self[event].signature,
        }
    }

    pub fn access(&self, task: Task) -> &Access {
        match task {
            Task::Action(action) => &self[action].access,
            Task::Event(event) => &self[event].access,
        }
    }

    /// Whether an agent of this kind is able and allowed to perform a task.
    #[inline]
    pub fn may_perform(&self, kind: KindId, task: Task) -> bool {
        let known = match task {
            Task::Action(action) => {
                self.lookup.performers.get(action.index() * self.kinds.len() + kind.index())
            }
            Task::Event(_) => None,
        };
        known.copied().unwrap_or_else(|| self.is_able_and_allowed(kind, task))
    }

    fn is_able_and_allowed(&self, kind: KindId, task: Task) -> bool {
        let only_for = &self.access(task).only_for;
        let is_able = match task {
            Task::Action(action) => {
                !self[action].is_turn
                    && self[action].roles.first().is_some_and(|role| self.can_play(kind, role))
            }
            Task::Event(_) => true,
        };
        is_able
            && self.is_a(kind, self.signature(task).parameters[0].kind)
            && (only_for.is_empty() || only_for.iter().any(|&allowed| self.is_a(kind, allowed)))
    }

    pub fn body(&self, kind: KindId) -> Parts {
        self[kind].body.map_or(Parts::NONE, |body| self[body].parts)
    }

    /// Whether an agent of this kind has the parts that a role takes.
    pub fn can_play(&self, kind: KindId, role: &Role) -> bool {
        role.usage.fit(self.body(kind), Parts::NONE, Parts::NONE).is_some()
    }

    pub fn part_names(&self, parts: Parts) -> Vec<String> {
        parts.bits().filter_map(|bit| self.parts.get(bit).cloned()).collect()
    }

    /// Whether a partner in this role goes along with a performer who travels.
    pub fn comes_along(&self, kind: KindId, role: &Role) -> bool {
        let parts = |usage: &Usage| {
            usage.fit(self.body(kind), Parts::NONE, Parts::NONE).unwrap_or_default()
        };
        parts(&role.usage).overlaps(parts(&self[self.core.go].roles[0].usage))
    }

    /// Whether this is `go` or `approach`, which planners add wherever an agent must get somewhere.
    pub fn is_errand(&self, action: ActionId) -> bool {
        action == self.core.go || action == self.core.approach
    }

    /// A type as an error message names it.
    pub fn describe(&self, ty: Type) -> String {
        match ty {
            Type::Number => "a number".to_owned(),
            Type::Duration => "a duration".to_owned(),
            Type::Distance => "a distance".to_owned(),
            Type::Clock => "a time of day".to_owned(),
            Type::Truth => "`yes` or `no`".to_owned(),
            Type::Choice(choice) => {
                let words: Vec<&str> = self[choice].iter().map(|&word| &*self[word]).collect();
                crate::base::listed(&words)
            }
            Type::Word(word) => format!("the word `{}`", self[word]),
            Type::Thing(kind) if self[kind].amounts.is_some() => {
                format!("an amount in {}", self[kind].name)
            }
            Type::Thing(kind) => format!("{} `{}`", article(&self[kind].name), self[kind].name),
            Type::Nothing => "`nothing`".to_owned(),
        }
    }
}

pub fn article(noun: &str) -> &'static str {
    if noun.starts_with(|letter| "AEIOUaeiou".contains(letter)) { "an" } else { "a" }
}
