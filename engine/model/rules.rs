//! Relations, definitions, needs, effects, events and goals.

use super::{ActionId, AffordanceId, AttributeId, Binder, DefinitionId, EventId, Expr, KindId};
use super::{GoalId, Model, Op, RelationId, Says, Slots, Type, Upon};
use crate::base::{Millis, Number, Span};

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub kind: KindId,
}

/// The parameters are a rule's first variables. In a task or a goal, the first is the agent.
#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub name: String,
    pub span: Span,
    pub parameters: Vec<Parameter>,
}

impl Signature {
    pub fn position(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.name == name)
    }
}

#[derive(Debug)]
pub struct Relation {
    pub signature: Signature,
    pub mutual: bool,
    /// Looking does not reveal it. Only its first argument knows it unaided.
    pub is_secret: bool,
    /// It is passed on in gossip.
    pub is_news: bool,
    /// Some action tells of it.
    pub is_told: bool,
    /// It says that an occasion is on, which everyone knows.
    pub is_public: bool,
    pub forgotten_after: Option<Millis>,
    /// How an explanation says that it holds.
    pub means: Says,
    pub tie: Option<super::Tie>,
}

/// Copied into each expression that uses it, so no later layer sees definitions.
#[derive(Debug)]
pub struct Definition {
    pub name: String,
    pub parameters: Vec<(String, Type)>,
    /// Missing until it is compiled, and for good if it has an error.
    pub body: Option<Expr>,
    pub is_group: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Predicate {
    Relation(RelationId),
    Definition(DefinitionId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Task {
    Action(ActionId),
    Event(EventId),
}

#[derive(Clone, Debug, Default)]
pub struct Access {
    /// Empty means anyone.
    pub only_for: Vec<KindId>,
    /// Empty means that a planner may use it on its own.
    pub only_within: Vec<StepOwner>,
}

/// An event or a goal, as the owner of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StepOwner {
    Event(EventId),
    Goal(GoalId),
}

/// One part of a condition. It never has `and` outermost.
#[derive(Clone, Debug)]
pub struct Need {
    pub condition: Expr,
    pub span: Span,
    /// The author's words for it not being met.
    pub otherwise: Says,
    /// It need only be believed by the performer, and is not checked against the truth.
    pub is_belief: bool,
}

impl Need {
    pub fn new(condition: Expr, span: Span) -> Self {
        Self { condition, span, otherwise: Says::default(), is_belief: false }
    }

    /// The kind of the first, if all that it says is that two variables hold different things.
    pub fn kind_to_differ(&self) -> Option<KindId> {
        let (atom, is_affirmed) = self.condition.literal();
        let compares_variables = atom.op == Op::Compare(super::Comparison::Is)
            && atom.args.iter().all(|side| side.slot().is_some());
        (compares_variables && !is_affirmed).then(|| atom.args[0].ty.kind())?
    }

    pub fn split(model: &Model, condition: Expr, span: Span) -> impl Iterator<Item = Need> + use<> {
        let has_imaginers = model.imaginers.is_some();
        condition.into_conjuncts().into_iter().flat_map(move |mut part| {
            let is_belief =
                part.op == Op::Believes && (!has_imaginers || part.args[0].slot() == Some(0));
            let parts = if is_belief { part.args.remove(1).into_conjuncts() } else { vec![part] };
            parts.into_iter().map(move |part| Need { is_belief, ..Need::new(part, span) })
        })
    }
}

/// One value, or a draw from `low` to `high`.
#[derive(Clone, Debug)]
pub struct Spread {
    pub low: Expr,
    pub high: Option<Expr>,
}

impl Spread {
    pub fn ends(&self) -> impl Iterator<Item = &Expr> {
        std::iter::once(&self.low).chain(&self.high)
    }

    /// The upper end, or the one value.
    pub fn top(&self) -> &Expr {
        self.high.as_ref().unwrap_or(&self.low)
    }
}

#[derive(Clone, Debug)]
pub struct Effect {
    pub change: Change,
    pub for_every: Vec<Binder>,
    pub condition: Option<Expr>,
    pub span: Span,
}

impl Effect {
    /// It has no `if` and no `for every`, so it takes place exactly once.
    #[inline]
    pub fn is_certain(&self) -> bool {
        self.condition.is_none() && self.for_every.is_empty()
    }

    /// Moves this effect into a rule that has `unused` variables, as [`Expr::substitute`] does.
    pub fn substitute(&self, args: &[Expr], unused: usize) -> Effect {
        let moved =
            |(index, binder): (usize, &Binder)| Binder { slot: unused + index, ..binder.clone() };
        let for_every: Vec<Binder> = self.for_every.iter().enumerate().map(moved).collect();
        let bound =
            for_every.iter().map(|binder| Expr::variable(binder.slot, Type::Thing(binder.kind)));
        let values: Vec<Expr> = args.iter().cloned().chain(bound).collect();
        let lift = |expr: &mut Expr| *expr = expr.substitute(&values, unused + for_every.len());
        let (mut change, mut condition) = (self.change.clone(), self.condition.clone());
        condition.iter_mut().for_each(lift);
        match &mut change {
            Change::Set { subject, value: other, .. }
            | Change::Add { subject, amount: other, .. } => {
                [subject, other].into_iter().for_each(lift)
            }
            Change::Relate { args, .. } => args.iter_mut().for_each(lift),
            Change::Tie { ends, amount, .. } => ends.iter_mut().chain([amount]).for_each(lift),
            Change::Afford { subject, .. } | Change::Remove(subject) => lift(subject),
            Change::Create { settings, .. } => {
                settings.iter_mut().for_each(|(_, value)| lift(value))
            }
        }
        Effect { change, for_every, condition, span: self.span }
    }
}

#[derive(Clone, Debug)]
pub enum Change {
    Set {
        subject: Expr,
        attribute: AttributeId,
        value: Expr,
    },
    Add {
        subject: Expr,
        attribute: AttributeId,
        amount: Expr,
        rises: bool,
    },
    Relate {
        relation: RelationId,
        args: Vec<Expr>,
        holds: bool,
    },
    /// With no operator, the amount is the new value.
    Tie {
        relation: RelationId,
        ends: Box<[Expr; 2]>,
        amount: Expr,
        operator: Option<super::Operator>,
    },
    Afford {
        subject: Expr,
        affordance: AffordanceId,
        holds: bool,
    },
    Create {
        kind: KindId,
        count: u32,
        settings: Vec<(AttributeId, Expr)>,
    },
    Remove(Expr),
}

impl Change {
    pub fn reads(&self) -> Vec<&Expr> {
        match self {
            Change::Set { subject, value: other, .. }
            | Change::Add { subject, amount: other, .. } => {
                vec![subject, other]
            }
            Change::Relate { args, .. } => args.iter().collect(),
            Change::Tie { ends, amount, .. } => ends.iter().chain([amount]).collect(),
            Change::Afford { subject, .. } | Change::Remove(subject) => vec![subject],
            Change::Create { settings, .. } => settings.iter().map(|(_, value)| value).collect(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Call {
    pub task: Task,
    pub args: Vec<Expr>,
    /// A step that names a choice is its conversation, in which that choice has to be made.
    pub choice: Option<ActionId>,
}

impl Call {
    pub fn new(task: Task, args: Vec<Expr>) -> Self {
        Self { task, args, choice: None }
    }
}

#[derive(Debug, Default)]
pub struct Event {
    pub signature: Signature,
    pub access: Access,
    pub methods: Vec<Method>,
}

impl Event {
    pub fn steps(&self) -> impl Iterator<Item = &Call> {
        self.methods.iter().flat_map(|method| &method.steps)
    }
}

#[derive(Debug)]
pub struct Method {
    /// Empty for the one method of an event that lists its steps directly.
    pub name: String,
    /// The event's parameters, the method's own, and one for each `_` in its steps.
    pub variables: Vec<Parameter>,
    /// The event's needs and its own.
    pub needs: Vec<Need>,
    pub steps: Vec<Call>,
    pub costs: Option<Expr>,
}

#[derive(Debug, Default)]
pub struct Goal {
    pub signature: Signature,
    /// Its parameters, its venue if it seeks one, and one for each `_` in its steps.
    pub variables: Vec<Parameter>,
    /// With `upon`, it is only a further condition.
    pub when: Option<Expr>,
    /// For each part of `when`, where it is written.
    pub when_spans: Vec<Span>,
    /// That its `while` has stopped holding, and where that is written.
    pub ends_when: Option<(Expr, Span)>,
    /// The time of day by which it wants all that it wants, and where that is written.
    pub deadline: Option<(Expr, Span)>,
    pub priority_span: Option<Span>,
    pub upon: Vec<Upon>,
    pub upon_stirs: Vec<super::UponStir>,
    /// What its walks are made with, in place of `go`.
    pub goes_by: Option<ActionId>,
    pub looks_for: Vec<LooksFor>,
    /// While its `when` holds, a player can only wait and answer.
    pub is_compulsory: bool,
    pub is_notable: bool,
    /// A condition on variable 0, if the goal is reserved to some groups or kinds.
    pub only_for: Option<Expr>,
    /// How many venues are weighed, if not the usual number.
    pub considers: Option<usize>,
    /// How many agents may pursue it at one venue.
    pub claimed_by: Option<usize>,
    pub seeks: Option<AffordanceId>,
    pub steps: Vec<Call>,
    pub wants: Vec<Need>,
    pub priority: Option<Expr>,
    pub again_after: Option<Expr>,
    /// The parameters for any value of which it then rests, and not only for the one that it had.
    pub rests_for_any: Slots,
    /// How long it may wait for its turn.
    pub lapses_after: Option<Expr>,
    /// In minutes: how often its `when` is asked, if it is not watched all the time.
    pub about_every: Option<u64>,
    pub says: Says,
    pub says_afterwards: Says,
    pub says_if_stuck: Says,
}

/// Where a goal's agent looks, in turn, for someone whom it cannot find.
#[derive(Clone, Debug)]
pub struct LooksFor {
    pub person: Expr,
    /// Places, or ways and things to look by.
    pub places: Vec<Expr>,
}

impl Goal {
    /// Of a goal, a request or a choice that gives none.
    pub const USUAL_PRIORITY: Number = Number::whole(50);

    /// Whether it waits for something to happen, so that its `when` alone does not raise it.
    pub fn is_reaction(&self) -> bool {
        !self.upon.is_empty() || !self.upon_stirs.is_empty() || self.about_every.is_some()
    }

    /// Whether it is about some thing, besides the agent and a venue.
    pub fn has_targets(&self) -> bool {
        self.signature.parameters.len() > 1
    }

    /// The variables that are given before planning: the parameters and the venue.
    pub fn given(&self) -> &[Parameter] {
        &self.variables[..self.signature.parameters.len() + usize::from(self.seeks.is_some())]
    }
}
