//! One call of a hook. A script holds only ids; the beliefs behind them are lent for that call.

use std::cell::{Cell, RefCell};

use rhai::{Dynamic, EvalAltResult};
use scoped_tls_hkt::scoped_thread_local;

use crate::base::{Dice, HOUR, Number};
use crate::model::*;
use crate::sim::{Intent, Prospect, Viewpoint};

pub type ScriptResult<T> = Result<T, Box<EvalAltResult>>;

#[derive(Clone, Copy, PartialEq)]
pub struct Thing(pub EntityId);

#[derive(Clone)]
pub struct GoalView {
    pub goal: GoalId,
    pub args: Values,
    pub priority: Number,
    pub weight: Number,
    pub is_asked: bool,
    pub has_deadline: bool,
}

#[derive(Clone)]
pub struct HappeningView {
    pub action: ActionId,
    pub args: Values,
    pub place: Option<EntityId>,
    /// If not, it was only heard, and its things are unknown.
    pub is_seen: bool,
    /// If it is only proposed: who asks, and its priority.
    pub request: Option<(EntityId, Number)>,
}

/// What a hook is given after `me`.
pub enum HookArgument {
    Goal(GoalView, Option<EntityId>),
    Happening(HappeningView),
    Other(EntityId),
    News(super::minds::BeliefView),
    Deed(super::deeds::DeedView),
    Story(super::deeds::StoryView),
    Nothing,
}

impl HookArgument {
    pub fn with_me(&self, me: EntityId) -> Vec<Dynamic> {
        let me = thing(Some(me));
        match self {
            HookArgument::Goal(goal, venue) => vec![me, Dynamic::from(goal.clone()), thing(*venue)],
            HookArgument::Happening(seen) => vec![me, Dynamic::from(seen.clone())],
            HookArgument::Other(other) => vec![me, thing(Some(*other))],
            HookArgument::Deed(deed) => vec![me, Dynamic::from(deed.clone())],
            HookArgument::Story(story) => vec![me, Dynamic::from(story.clone())],
            HookArgument::Nothing => vec![me],
            HookArgument::News(news) => vec![me, Dynamic::from(news.clone())],
        }
    }
}

pub struct Call<'a> {
    pub viewpoint: &'a Viewpoint<'a>,
    pub hook: &'a str,
    pub prospect: Option<&'a Prospect<'a>>,
    pub things: &'a [Value],
    pub may_intend: bool,
    pub intents: RefCell<Vec<Intent>>,
    pub dice: RefCell<Option<Dice>>,
    pub solutions: &'a super::rewards::SolutionCache,
    pub budget: super::budget::Budget,
    /// `value_iteration` is running.
    pub is_solving: Cell<bool>,
    /// The script has read the time or the dice, so its answer cannot be cached.
    pub has_read_varying: Cell<bool>,
    pub notes: Option<&'a RefCell<super::remarks::RawNotes>>,
}

// How a function that Rhai calls reaches the agent's beliefs. Rhai takes only `'static` functions,
// values and tags, and the beliefs are borrowed, so the alternatives are `unsafe` or a copy. It is
// set only while Rhai runs one call, and carries nothing to the next.
scoped_thread_local!(pub static CALL: for<'a> &'a Call<'a>);

impl Call<'_> {
    /// Makes this the call that [`CALL`] gives, while `run` runs.
    pub fn lend<T>(&self, run: impl FnOnce() -> T) -> T {
        CALL.set(self, run)
    }

    /// What `value_iteration` works out is cached, so its rewards may not call what varies.
    pub fn refuse_while_solving(&self, function: &str) -> ScriptResult<()> {
        if self.is_solving.get() {
            let refusal = format!("rewards may depend only on the state, and not on `{function}`");
            return Err(refusal.into());
        }
        Ok(())
    }

    /// Every function whose answer varies with the time or the dice calls this first.
    pub fn note_varying_read(&self, function: &str) -> ScriptResult<()> {
        self.has_read_varying.set(true);
        self.refuse_while_solving(function)
    }

    pub fn hour(&self) -> ScriptResult<f64> {
        self.note_varying_read("hour")?;
        Ok(self.viewpoint.beliefs.now.of_day() as f64 / HOUR as f64)
    }

    pub fn attribute(&self, subject: EntityId, name: &str) -> ScriptResult<Dynamic> {
        let (model, beliefs) = (self.model(), self.viewpoint.beliefs);
        let id = model.attribute(subject.kind(), name).ok_or_else(|| {
            let kind = model.describe(Type::Thing(subject.kind()));
            format!("{} is {kind}, which has no `{name}`", self.id(subject))
        })?;
        let value = match model[id].is_layer {
            true => beliefs.annotation(subject, id),
            false => beliefs.attribute(subject, id),
        };
        Ok(self.to_dynamic(value, model[id].ty))
    }

    pub fn is_a(&self, subject: EntityId, name: &str) -> ScriptResult<bool> {
        let kind = self.model().names.kinds.get(name);
        let kind = kind.ok_or_else(|| format!("there is no kind called `{name}`"))?;
        Ok(self.model().is_a(subject.kind(), kind))
    }

    pub fn model(&self) -> &Model {
        self.viewpoint.beliefs.model
    }

    pub fn id(&self, thing: EntityId) -> String {
        self.viewpoint.roster.id(self.model(), thing)
    }

    pub fn to_dynamic(&self, value: Value, ty: Type) -> Dynamic {
        match ty {
            Type::Truth => (value == Value::YES).into(),
            _ if value == Value::NOTHING => Dynamic::UNIT,
            Type::Thing(_) | Type::Nothing => thing(value.entity()),
            Type::Choice(_) | Type::Word(_) => {
                value.word().map_or(Dynamic::UNIT, |word| self.model()[word].clone().into())
            }
            Type::Clock => (Number(value.0).to_f64() / 3600.0).into(),
            Type::Number | Type::Duration | Type::Distance => Number(value.0).to_f64().into(),
        }
    }

    /// Checks a list that a script passes against a rule's parameters.
    pub fn checked_arguments(
        &self,
        what: &str,
        given: impl ExactSizeIterator<Item = Dynamic>,
        wanted: &[(&str, Type)],
    ) -> ScriptResult<Values> {
        if given.len() != wanted.len() {
            let names: Vec<&str> = wanted.iter().map(|&(name, _)| name).collect();
            return Err(format!(
                "`{what}` takes the list [{}], but was given {} things",
                names.join(", "),
                given.len()
            )
            .into());
        }
        let read = |(arg, &(name, ty)): (Dynamic, &(&str, Type))| match (
            arg.clone().try_cast::<Thing>(),
            ty,
        ) {
            (Some(Thing(thing)), Type::Thing(kind)) if self.model().is_a(thing.kind(), kind) => {
                Ok(thing.into())
            }
            (None, Type::Thing(kind)) if let Some(range) = &self.model()[kind].amounts => {
                let whole = super::as_number(arg)
                    .ok()
                    .and_then(Number::as_whole)
                    .and_then(|whole| u32::try_from(whole).ok());
                let amount = whole
                    .filter(|whole| range.contains(whole))
                    .map(|whole| EntityId::new(kind, whole, 0).into());
                amount.ok_or_else(|| {
                    format!(
                        "`{name}` of `{what}` must be a whole number in {}",
                        self.model()[kind].name
                    )
                    .into()
                })
            }
            (None, Type::Number) => Ok(super::as_number(arg)
                .map_err(|_| format!("`{name}` of `{what}` must be a number"))?
                .into()),
            _ => Err(format!("`{name}` of `{what}` must be {}", self.model().describe(ty)).into()),
        };
        given.zip(wanted).map(read).collect()
    }

    /// A parameter wins over a built-in property of the same name.
    pub fn happening_property(&self, seen: &HappeningView, name: &str) -> ScriptResult<Dynamic> {
        let (model, signature) = (self.model(), &self.model()[seen.action].signature);
        let is_built_in = signature.position(name).is_none();
        Ok(match (name, seen.request) {
            ("name", _) if is_built_in => signature.name.clone().into(),
            ("heard", _) if is_built_in => (!seen.is_seen).into(),
            ("location", _) if is_built_in => thing(seen.place),
            ("asker", Some((asker, _))) if is_built_in => thing(Some(asker)),
            ("priority", Some((_, priority))) if is_built_in => priority.to_f64().into(),
            ("agent", _) if is_built_in => thing(
                seen.args
                    .first()
                    .and_then(|first| first.entity())
                    .filter(|&performer| seen.is_seen && model.is_agent(performer)),
            ),
            _ => Some(self.argument(signature, &seen.args, name)?)
                .filter(|_| seen.is_seen)
                .unwrap_or_default(),
        })
    }

    pub fn argument(
        &self,
        signature: &Signature,
        args: &[Value],
        name: &str,
    ) -> ScriptResult<Dynamic> {
        let position = signature
            .position(name)
            .ok_or_else(|| format!("`{}` has no parameter `{name}`", signature.name))?;
        Ok(self.thing_or_amount(args[position]))
    }

    pub fn thing_or_amount(&self, arg: Value) -> Dynamic {
        let amount = arg.entity().and_then(|thing| self.model().amount(thing));
        amount.map_or_else(|| thing(arg.entity()), |amount| (amount as f64).into())
    }
}

pub fn typed(parameters: &[Parameter]) -> Vec<(&str, Type)> {
    parameters
        .iter()
        .map(|parameter| (parameter.name.as_str(), Type::Thing(parameter.kind)))
        .collect()
}

pub fn thing(entity: Option<EntityId>) -> Dynamic {
    entity.map_or(Dynamic::UNIT, |entity| Dynamic::from(Thing(entity)))
}
