//! Registers what scripts can read of things, goals and happenings.

use std::collections::BTreeSet;
use std::sync::Arc;

use rhai::{Dynamic, Engine};

use super::call::{CALL, GoalView, HappeningView, ScriptResult, Thing, thing};
use crate::base::WEEKDAYS;
use crate::model::{Model, Signature, Type};

pub fn register(engine: &mut Engine, model: Option<&Arc<Model>>) {
    engine
        .register_type_with_name::<Thing>("thing")
        .register_type_with_name::<GoalView>("goal")
        .register_type_with_name::<HappeningView>("happening");
    // `register_kb_names` replaces these if some goal has a parameter of that name.
    engine
        .register_get("weight", |goal: &mut GoalView| goal.weight.to_f64())
        .register_get("has_deadline", |goal: &mut GoalView| goal.has_deadline)
        .register_get("given", |goal: &mut GoalView| goal.is_asked);
    model.into_iter().for_each(|model| register_kb_names(engine, model));
    super::rewards::register(engine);
    super::remarks::register(engine);
    register_things(engine);
    super::minds::register(engine);
    engine
        .register_get("name", |goal: &mut GoalView| {
            CALL.with(|call| call.model()[goal.goal].signature.name.clone())
        })
        .register_get("priority", |goal: &mut GoalView| goal.priority.to_f64())
        .register_fn("hour", || CALL.with(|call| call.hour()))
        .register_fn("day", || {
            CALL.with(|call| {
                call.note_varying_read("day")
                    .map(|()| WEEKDAYS[call.viewpoint.beliefs.now.weekday()])
            })
        });
}

/// Each attribute and each parameter becomes a property.
fn register_kb_names(engine: &mut Engine, model: &Arc<Model>) {
    for name in
        model.attributes.iter().map(|attribute| attribute.name.clone()).collect::<BTreeSet<_>>()
    {
        engine.register_get(name.clone(), move |subject: &mut Thing| -> ScriptResult<Dynamic> {
            CALL.with(|call| call.attribute(subject.0, &name))
        });
    }
    let names = |signatures: &mut dyn Iterator<Item = &Signature>| -> BTreeSet<String> {
        signatures
            .flat_map(|signature| &signature.parameters)
            .map(|parameter| parameter.name.clone())
            .collect()
    };
    let built_in = ["name", "agent", "heard", "location", "asker", "priority"].map(str::to_owned);
    for name in
        names(&mut model.actions.iter().map(|action| &action.signature)).into_iter().chain(built_in)
    {
        engine.register_get(name.clone(), move |seen: &mut HappeningView| {
            CALL.with(|call| call.happening_property(seen, &name))
        });
    }
    for name in names(&mut model.goals.iter().map(|goal| &goal.signature)) {
        engine.register_get(name.clone(), move |goal: &mut GoalView| {
            CALL.with(|call| {
                let signature = &call.model()[goal.goal].signature;
                match (&*name, signature.position(&name)) {
                    ("weight", None) => Ok(goal.weight.to_f64().into()),
                    ("has_deadline", None) => Ok(goal.has_deadline.into()),
                    ("given", None) => Ok(goal.is_asked.into()),
                    _ => call.argument(signature, &goal.args, &name),
                }
            })
        });
    }
}

fn register_things(engine: &mut Engine) {
    for name in ["id", "to_string", "to_debug"] {
        engine.register_fn(name, |subject: Thing| CALL.with(|call| call.id(subject.0)));
    }
    for sign in ["==", "!="] {
        let refuse = || -> ScriptResult<bool> {
            Err("a thing is never equal to text; compare its `.id()`".into())
        };
        engine
            .register_fn(sign, move |_: Thing, _: &str| refuse())
            .register_fn(sign, move |_: &str, _: Thing| refuse());
    }
    engine
        .register_fn("==", |thing: Thing, other: Thing| thing == other)
        .register_fn("!=", |thing: Thing, other: Thing| thing != other)
        .register_fn("==", |_: Thing, (): ()| false)
        .register_fn("==", |(): (), _: Thing| false)
        .register_fn("!=", |_: Thing, (): ()| true)
        .register_fn("!=", |(): (), _: Thing| true)
        .register_get("place", |subject: &mut Thing| {
            CALL.with(|call| thing(call.viewpoint.beliefs.place_of(subject.0)))
        })
        .register_fn("sees", |thing: Thing, other: Thing| {
            CALL.with(|call| {
                call.viewpoint.beliefs.facts.sees(thing.0, other.0, call.viewpoint.beliefs.now)
            })
        })
        .register_fn("is_at", |thing: Thing, other: Thing| {
            CALL.with(|call| call.viewpoint.beliefs.is_at(thing.0, other.0))
        })
        .register_fn("distance_to", |thing: Thing, other: Thing| {
            CALL.with(|call| {
                call.to_dynamic(
                    call.viewpoint.beliefs.distance(thing.0, other.0).into(),
                    Type::Distance,
                )
            })
        })
        .register_fn("is_a", |subject: Thing, name: &str| {
            CALL.with(|call| call.is_a(subject.0, name))
        })
        .register_fn("affords", |subject: Thing, name: &str| -> ScriptResult<bool> {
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
