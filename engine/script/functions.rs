//! What scripts can call. A script holds only ids; the beliefs behind them are lent for one call.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use rhai::{Array, Dynamic, Engine, EvalAltResult};
use scoped_tls_hkt::scoped_thread_local;

use crate::base::{Dice, HOUR, Number, WEEKDAYS, stable_hash};
use crate::logic::Bindings;
use crate::model::*;
use crate::sim::{Intent, Viewpoint};

type Outcome<T> = Result<T, Box<EvalAltResult>>;

#[derive(Clone, Copy, PartialEq)]
pub struct Thing(pub EntityId);

#[derive(Clone)]
pub struct GoalView {
    pub goal: GoalId,
    pub args: Values,
    pub priority: Number,
}

#[derive(Clone)]
pub struct Seen {
    pub action: ActionId,
    pub args: Values,
}

/// One call of a hook.
pub struct Call<'a> {
    pub viewpoint: &'a Viewpoint<'a>,
    pub hook: &'a str,
    pub may_intend: bool,
    pub intents: RefCell<Vec<Intent>>,
    pub dice: RefCell<Option<Dice>>,
}

scoped_thread_local!(static CALL: for<'a> &'a Call<'a>);

impl Call<'_> {
    pub fn lend<T>(&self, run: impl FnOnce() -> T) -> T {
        CALL.set(self, run)
    }

    fn model(&self) -> &Model {
        self.viewpoint.beliefs.model
    }

    fn id(&self, thing: EntityId) -> String {
        self.viewpoint.roster.id(self.model(), thing)
    }

    fn expose(&self, value: Value, ty: Type) -> Dynamic {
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

    fn things(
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

    fn goal(&self, me: Thing, name: &str) -> Outcome<GoalId> {
        if !self.may_intend {
            return Err(format!(
                "`{}` may only weigh; goals are pursued and dropped in reactions",
                self.hook
            )
            .into());
        }
        if me.0 != self.viewpoint.agent {
            return Err("a script decides only for `me`".into());
        }
        Ok(self
            .model()
            .names
            .goals
            .get(name)
            .ok_or_else(|| format!("there is no goal called `{name}`"))?)
    }

    fn pursue(&self, me: Thing, name: &str, args: Array) -> Outcome<()> {
        let goal = self.goal(me, name)?;
        let parameters = &self.model()[goal].signature.parameters;
        let others = self.things(name, args.into_iter(), &typed(&parameters[1..]))?;
        if !self.model().is_a(me.0.kind(), parameters[0].kind) {
            let kind = &self.model()[parameters[0].kind].name;
            return Err(format!(
                "{} cannot have the goal `{name}`; ask `me.is_a(\"{kind}\")` first",
                self.id(me.0)
            )
            .into());
        }
        self.intents
            .borrow_mut()
            .push(Intent::Pursue(goal, std::iter::once(me.0.into()).chain(others).collect()));
        Ok(())
    }

    fn believes(&self, me: Thing, name: &str, args: Array) -> Outcome<Dynamic> {
        let (model, beliefs) = (self.model(), self.viewpoint.beliefs);
        if me.0 != self.viewpoint.agent {
            return Err("a script knows only what `me` believes".into());
        }
        match model.names.predicates.get(name) {
            Some(Predicate::Relation(id)) => {
                // As in the KB, a relation is simply false of things of another kind.
                let parameters = model[id].signature.parameters.iter();
                let wanted: Vec<_> =
                    parameters.map(|p| (p.name.as_str(), Type::Thing(model.core.thing))).collect();
                let args = self.things(name, args.into_iter(), &wanted)?;
                Ok(beliefs.facts.related(id, &args).into())
            }
            Some(Predicate::Definition(id)) => {
                let wanted: Vec<_> =
                    model[id].parameters.iter().map(|(name, ty)| (name.as_str(), *ty)).collect();
                let bindings =
                    &mut Bindings::from_slice(&self.things(name, args.into_iter(), &wanted)?);
                Ok(model[id].body.as_ref().map_or(Dynamic::UNIT, |body| {
                    self.expose(beliefs.value(body, bindings), body.ty)
                }))
            }
            None => Err(format!("there is no relation or definition called `{name}`").into()),
        }
    }

    fn argument(&self, signature: &Signature, args: &[Value], name: &str) -> Outcome<Dynamic> {
        let position = signature
            .position(name)
            .ok_or_else(|| format!("`{}` has no parameter `{name}`", signature.name))?;
        Ok(thing(args[position].entity()))
    }
}

fn typed(parameters: &[Parameter]) -> Vec<(&str, Type)> {
    parameters
        .iter()
        .map(|parameter| (parameter.name.as_str(), Type::Thing(parameter.kind)))
        .collect()
}

pub fn thing(entity: Option<EntityId>) -> Dynamic {
    entity.map_or(Dynamic::UNIT, |entity| Dynamic::from(Thing(entity)))
}

pub fn register(engine: &mut Engine, model: Option<&Arc<Model>>) {
    engine
        .register_type_with_name::<Thing>("thing")
        .register_type_with_name::<GoalView>("goal")
        .register_type_with_name::<Seen>("happening");
    model.into_iter().for_each(|model| register_kb_names(engine, model));
    register_things(engine);
    register_minds(engine);
    engine
        .register_get("name", |goal: &mut GoalView| {
            CALL.with(|call| call.model()[goal.goal].signature.name.clone())
        })
        .register_get("priority", |goal: &mut GoalView| goal.priority.to_f64())
        .register_get("agent", |seen: &mut Seen| thing(seen.args[0].entity()))
        .register_fn("hour", || {
            CALL.with(|call| call.viewpoint.beliefs.now.of_day() as f64 / HOUR as f64)
        })
        .register_fn("day", || CALL.with(|call| WEEKDAYS[call.viewpoint.beliefs.now.weekday()]));
}

/// Each attribute and each parameter becomes a property.
fn register_kb_names(engine: &mut Engine, model: &Arc<Model>) {
    for name in
        model.attributes.iter().map(|attribute| attribute.name.clone()).collect::<BTreeSet<_>>()
    {
        engine.register_get(name.clone(), move |subject: &mut Thing| -> Outcome<Dynamic> {
            CALL.with(|call| {
                let (model, kind) = (call.model(), subject.0.kind());
                let missing = || {
                    format!(
                        "{} is {}, which has no `{name}`",
                        call.id(subject.0),
                        model.describe(Type::Thing(kind))
                    )
                };
                let id = model.attribute(kind, &name).ok_or_else(missing)?;
                Ok(call.expose(call.viewpoint.beliefs.attribute(subject.0, id), model[id].ty))
            })
        });
    }
    let names = |signatures: &mut dyn Iterator<Item = &Signature>| -> BTreeSet<String> {
        signatures
            .flat_map(|signature| &signature.parameters)
            .map(|parameter| parameter.name.clone())
            .collect()
    };
    for name in names(&mut model.actions.iter().map(|action| &action.signature)) {
        engine.register_get(name.clone(), move |seen: &mut Seen| {
            CALL.with(|call| call.argument(&call.model()[seen.action].signature, &seen.args, &name))
        });
    }
    for name in names(&mut model.goals.iter().map(|goal| &goal.signature)) {
        engine.register_get(name.clone(), move |goal: &mut GoalView| {
            CALL.with(|call| call.argument(&call.model()[goal.goal].signature, &goal.args, &name))
        });
    }
}

fn register_things(engine: &mut Engine) {
    for name in ["id", "to_string", "to_debug"] {
        engine.register_fn(name, |subject: Thing| CALL.with(|call| call.id(subject.0)));
    }
    for sign in ["==", "!="] {
        let refuse = || -> Outcome<bool> {
            Err("a thing is never equal to text; compare its `.id()`".into())
        };
        engine
            .register_fn(sign, move |_: Thing, _: &str| refuse())
            .register_fn(sign, move |_: &str, _: Thing| refuse());
    }
    engine
        .register_fn("==", |a: Thing, b: Thing| a == b)
        .register_fn("!=", |a: Thing, b: Thing| a != b)
        .register_fn("==", |_: Thing, (): ()| false)
        .register_fn("==", |(): (), _: Thing| false)
        .register_fn("!=", |_: Thing, (): ()| true)
        .register_fn("!=", |(): (), _: Thing| true)
        .register_get("place", |subject: &mut Thing| {
            CALL.with(|call| thing(call.viewpoint.beliefs.place_of(subject.0)))
        })
        .register_fn("is_at", |a: Thing, b: Thing| {
            CALL.with(|call| call.viewpoint.beliefs.is_at(a.0, b.0))
        })
        .register_fn("distance_to", |a: Thing, b: Thing| {
            CALL.with(|call| {
                call.expose(call.viewpoint.beliefs.distance(a.0, b.0).into(), Type::Distance)
            })
        })
        .register_fn("is_a", |subject: Thing, name: &str| -> Outcome<bool> {
            CALL.with(|call| {
                let kind = call
                    .model()
                    .names
                    .kinds
                    .get(name)
                    .ok_or_else(|| format!("there is no kind called `{name}`"))?;
                Ok(call.model().is_a(subject.0.kind(), kind))
            })
        })
        .register_fn("affords", |subject: Thing, name: &str| -> Outcome<bool> {
            CALL.with(|call| {
                let affordance = call
                    .model()
                    .names
                    .affordances
                    .get(name)
                    .ok_or_else(|| format!("there is no affordance called `{name}`"))?;
                Ok(call.viewpoint.beliefs.affords(subject.0, affordance))
            })
        });
}

fn register_minds(engine: &mut Engine) {
    engine
        .register_fn("pursue", |me: Thing, goal: &str| {
            CALL.with(|call| call.pursue(me, goal, Array::new()))
        })
        .register_fn("pursue", |me: Thing, goal: &str, args: Array| {
            CALL.with(|call| call.pursue(me, goal, args))
        })
        .register_fn("drop", |me: Thing, goal: &str| {
            CALL.with(|call| {
                call.goal(me, goal).map(|goal| call.intents.borrow_mut().push(Intent::Drop(goal)))
            })
        })
        .register_fn("believes", |me: Thing, name: &str| {
            CALL.with(|call| call.believes(me, name, Array::new()))
        })
        .register_fn("believes", |me: Thing, name: &str, args: Array| {
            CALL.with(|call| call.believes(me, name, args))
        })
        .register_fn("random", || {
            CALL.with(|call| {
                let Viewpoint { keys: [seed, key], beliefs, .. } = call.viewpoint;
                let fresh =
                    || Dice::new(&[*seed, *key, stable_hash(call.hook), beliefs.now.0 as u64]);
                call.dice.borrow_mut().get_or_insert_with(fresh).fraction().to_f64()
            })
        })
        .register_fn("taste", |me: Thing, other: Thing| {
            CALL.with(|call| {
                call.viewpoint
                    .roster
                    .taste(call.model(), call.viewpoint.keys[0], me.0, other.0)
                    .to_f64()
            })
        });
}
