//! One call of a hook. A script holds only ids; the beliefs behind them are lent for that call.

use std::cell::{Cell, RefCell};

use rhai::{Dynamic, EvalAltResult};
use scoped_tls_hkt::scoped_thread_local;

use crate::base::{Dice, HOUR, Number};
use crate::model::*;
use crate::sim::{Intent, Prospect, Viewpoint};

pub type Outcome<T> = Result<T, Box<EvalAltResult>>;

#[derive(Clone, Copy, PartialEq)]
pub struct Thing(pub EntityId);

#[derive(Clone)]
pub struct GoalView {
    pub goal: GoalId,
    pub args: Values,
    pub priority: Number,
    pub weight: Number,
    pub is_asked: bool,
}

#[derive(Clone)]
pub struct Seen {
    pub action: ActionId,
    pub args: Values,
    pub place: Option<EntityId>,
    /// If not, it was only heard, and its things are unknown.
    pub is_seen: bool,
    /// If it is only proposed: who asks, and its priority.
    pub request: Option<(EntityId, Number)>,
}

/// What a hook is given after `me`.
pub enum Given {
    Goal(GoalView, Option<EntityId>),
    Seen(Seen),
    Other(EntityId),
    News(super::minds::BeliefView),
}

impl Given {
    pub fn after(&self, me: EntityId) -> Vec<Dynamic> {
        let me = thing(Some(me));
        match self {
            Given::Goal(goal, venue) => vec![me, Dynamic::from(goal.clone()), thing(*venue)],
            Given::Seen(seen) => vec![me, Dynamic::from(seen.clone())],
            Given::Other(other) => vec![me, thing(Some(*other))],
            Given::News(news) => vec![me, Dynamic::from(news.clone())],
        }
    }
}

pub struct Call<'a> {
    pub viewpoint: &'a Viewpoint<'a>,
    pub hook: &'a str,
    pub prospect: Option<&'a Prospect<'a>>,
    pub may_intend: bool,
    pub intents: RefCell<Vec<Intent>>,
    pub dice: RefCell<Option<Dice>>,
    pub solved: &'a super::rewards::Solved,
    pub is_solving: Cell<bool>,
    pub has_asked_the_moment: Cell<bool>,
    pub remarks: Option<&'a RefCell<Vec<super::remarks::Unplaced>>>,
}

// Rhai takes only `'static` functions and values, so nothing else can lend it a borrowed viewpoint
// without `unsafe`. This is set only while one call runs, and carries nothing from call to call.
scoped_thread_local!(pub static CALL: for<'a> &'a Call<'a>);

impl Call<'_> {
    pub fn lend<T>(&self, run: impl FnOnce() -> T) -> T {
        CALL.set(self, run)
    }

    /// What `value_iteration` works out is kept, so it may not depend on the moment.
    pub fn is_live(&self, function: &str) -> Outcome<()> {
        Ok((!self.is_solving.get()).then_some(()).ok_or_else(|| {
            format!("rewards may depend only on the state, and not on `{function}`")
        })?)
    }

    /// To be called before a function gives anything that is not the same at every moment.
    pub fn ask_the_moment(&self, function: &str) -> Outcome<()> {
        self.has_asked_the_moment.set(true);
        self.is_live(function)
    }

    pub fn hour(&self) -> Outcome<f64> {
        self.ask_the_moment("hour")?;
        Ok(self.viewpoint.beliefs.now.of_day() as f64 / HOUR as f64)
    }

    pub fn attribute(&self, subject: EntityId, name: &str) -> Outcome<Dynamic> {
        let (model, beliefs) = (self.model(), self.viewpoint.beliefs);
        let id = model.attribute(subject.kind(), name).ok_or_else(|| {
            let kind = model.describe(Type::Thing(subject.kind()));
            format!("{} is {kind}, which has no `{name}`", self.id(subject))
        })?;
        let value = match model[id].is_layer {
            true => beliefs.annotation(subject, id),
            false => beliefs.attribute(subject, id),
        };
        Ok(self.expose(value, model[id].ty))
    }

    pub fn is_a(&self, subject: EntityId, name: &str) -> Outcome<bool> {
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

    pub fn expose(&self, value: Value, ty: Type) -> Dynamic {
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

    pub fn things(
        &self,
        what: &str,
        given: impl ExactSizeIterator<Item = Dynamic>,
        wanted: &[(&str, Type)],
    ) -> Outcome<Values> {
        if given.len() != wanted.len() {
            let names: Vec<&str> = wanted.iter().map(|parameter| parameter.0).collect();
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
            (None, Type::Number) => Ok(super::as_number(arg)
                .map_err(|_| format!("`{name}` of `{what}` must be a number"))?
                .into()),
            _ => Err(format!("`{name}` of `{what}` must be {}", self.model().describe(ty)).into()),
        };
        given.zip(wanted).map(read).collect()
    }

    /// A parameter wins over a built-in property of the same name.
    pub fn about(&self, seen: &Seen, name: &str) -> Outcome<Dynamic> {
        let (model, signature) = (self.model(), &self.model()[seen.action].signature);
        let is_own = signature.position(name).is_none();
        Ok(match (name, seen.request) {
            ("name", _) if is_own => signature.name.clone().into(),
            ("heard", _) if is_own => (!seen.is_seen).into(),
            ("location", _) if is_own => thing(seen.place),
            ("asker", Some((asker, _))) if is_own => thing(Some(asker)),
            ("priority", Some((_, priority))) if is_own => priority.to_f64().into(),
            ("agent", _) if is_own => thing(
                seen.args
                    .first()
                    .and_then(|first| first.entity())
                    .filter(|&own| seen.is_seen && model.is_agent(own)),
            ),
            _ => Some(self.argument(signature, &seen.args, name)?)
                .filter(|_| seen.is_seen)
                .unwrap_or_default(),
        })
    }

    pub fn argument(&self, signature: &Signature, args: &[Value], name: &str) -> Outcome<Dynamic> {
        let position = signature
            .position(name)
            .ok_or_else(|| format!("`{}` has no parameter `{name}`", signature.name))?;
        Ok(thing(args[position].entity()))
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
