//! Layers, dimensions, groups, norms and occasions.

use super::*;
use crate::base::{MINUTE, Millis, Number, Span, Translated};
use crate::syntax::tree::Name;

/// A label and a definition, each in any number of languages.
#[derive(Clone, Debug, Default)]
pub struct Gloss {
    pub called: Translated,
    pub means: Translated,
}

/// A thing's own tag is an attribute that every thing has. What it inherits is worked out.
#[derive(Debug)]
pub struct Layer {
    pub attribute: AttributeId,
    pub gloss: Gloss,
    /// Each comes after its parent.
    pub values: Vec<Descriptor>,
    /// By word.
    parents: Vec<Option<WordId>>,
}

#[derive(Debug)]
pub struct Descriptor {
    pub word: WordId,
    pub parent: Option<WordId>,
    pub gloss: Gloss,
}

impl Layer {
    pub fn new(attribute: AttributeId, gloss: Gloss, values: Vec<Descriptor>) -> Self {
        let mut parents =
            vec![None; values.iter().map(|value| value.word.index() + 1).max().unwrap_or(0)];
        values.iter().rev().for_each(|value| parents[value.word.index()] = value.parent);
        Self { attribute, gloss, values, parents }
    }

    /// Whether a value is `wider`, or lies below it.
    pub fn is_within(&self, value: WordId, wider: WordId) -> bool {
        let parent = |word: &WordId| *self.parents.get(word.index())?;
        std::iter::successors(Some(value), parent).any(|ancestor| ancestor == wider)
    }
}

#[derive(Debug)]
pub struct Dimension {
    pub attribute: AttributeId,
    pub gloss: Gloss,
}

/// How one layer of some ground, or of some person, seems to an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Unknown,
    Friendly,
    Hostile,
}

impl Reading {
    pub fn as_str(self) -> &'static str {
        match self {
            Reading::Unknown => "unknown",
            Reading::Friendly => "friendly",
            Reading::Hostile => "hostile",
        }
    }
}

/// A model lists its groups in the order in which they win where they overlap.
#[derive(Debug)]
pub struct Group {
    pub name: String,
    pub span: Span,
    pub gloss: Gloss,
    /// A condition on variable 0.
    pub members: Expr,
    pub tendencies: Vec<(AttributeId, Spread)>,
    pub weights: Vec<(GoalId, Number, Span)>,
    pub stances: Vec<(AttributeId, WordId, Reading)>,
    pub avoids_hostile_ground: bool,
    pub policy: Option<Name>,
    /// What its members wear.
    pub look: Look,
}

/// Its first parameter is whom it binds.
#[derive(Debug)]
pub struct Norm {
    pub signature: Signature,
    /// A condition on variable 0.
    pub keepers: Expr,
    pub judges_anyone: bool,
    /// Who takes offence: their kind, and a condition on variable 0.
    pub judges: (KindId, Expr),
    /// A keeper who only hears of a breach takes offence then.
    pub is_judged_later: bool,
    pub remembrance: Remembrance,
    pub when: Expr,
    pub timing: Timing,
    pub triggers: Vec<Upon>,
    /// It `forbids lying`, and has no triggers.
    pub lying: Option<Lying>,
    /// In place of triggers: what it requires falls due once this holds.
    pub arises: Option<Expr>,
    /// How long it is until it can arise again for the same things.
    pub again_after: Millis,
    /// Empty only if it forbids.
    pub requires: Demand,
    /// What puts a breach right.
    pub amends: Demand,
    pub offence: Number,
    /// For each offended witness, who is the variable after the parameters.
    pub effects: Vec<Effect>,
    pub says: Says,
    pub says_if_offended: Says,
    pub explanation: Says,
    pub title: Says,
    /// What would have been better.
    pub advice: Says,
    /// Its share in a player's score.
    pub worth: u32,
    pub source: Option<String>,
    pub is_notable: bool,
    pub span: Span,
}

impl Norm {
    /// The kind that it binds.
    pub fn kind(&self) -> KindId {
        self.signature.parameters[0].kind
    }

    /// Whether to take an action that triggers it is a breach.
    pub fn is_broken_by_trigger(&self, has_prepared: impl FnOnce() -> bool) -> bool {
        match self.timing {
            Timing::Never | Timing::Instead => true,
            Timing::Before => !has_prepared(),
            Timing::After | Timing::Ignoring | Timing::Refusing => false,
        }
    }

    pub fn demand(&self, is_amends: bool) -> &Demand {
        if is_amends { &self.amends } else { &self.requires }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lying {
    ToAnyone,
    /// To the norm's second parameter.
    ToSecond,
}

/// Either steps to take or a state to bring about.
#[derive(Debug, Default)]
pub struct Demand {
    /// In order. Any one of a stage's actions will do for it.
    pub stages: Vec<Vec<RequiredStep>>,
    pub state: Option<Need>,
    /// How long before or after its trigger each stage may come, if the author has said.
    pub within: Option<Millis>,
}

#[derive(Clone, Debug)]
pub struct RequiredStep {
    pub action: ActionId,
    pub call: Call,
    /// The norm's parameters, and one for each `_` in the call.
    pub variables: Vec<Parameter>,
}

impl Demand {
    pub fn is_empty(&self) -> bool {
        self.stages.is_empty() && self.state.is_none()
    }

    pub fn leeway(&self) -> Millis {
        self.within.unwrap_or(10 * MINUTE)
    }

    pub fn steps(&self) -> impl Iterator<Item = &RequiredStep> {
        self.stages.iter().flatten()
    }

    pub fn names(&self, action: ActionId) -> bool {
        self.steps().any(|step| step.action == action)
    }
}

/// What makes a mishap the start of an occasion.
#[derive(Clone, Debug)]
pub struct Occasion {
    /// It holds while the occasion lasts, and everyone knows it.
    pub relation: RelationId,
    pub lasts: Millis,
    /// Each is a period, and how long after Monday 00:00 of the first week one of them begins.
    pub calendar: Vec<(Millis, Millis)>,
    pub roles: Vec<Casting>,
}

#[derive(Clone, Debug)]
pub struct Casting {
    pub player: Binder,
    pub filter: Expr,
    pub goal: GoalId,
    pub args: Vec<Expr>,
}

impl Model {
    pub fn layer(&self, attribute: AttributeId) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.attribute == attribute)
    }

    pub fn layer_named(&self, name: &str) -> Option<&Layer> {
        self.layers.iter().find(|layer| self[layer.attribute].name == name)
    }

    pub fn layer_names(&self) -> impl Iterator<Item = &str> {
        self.layers.iter().map(|layer| &*self[layer.attribute].name)
    }
}
