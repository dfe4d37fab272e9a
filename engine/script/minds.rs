//! What a script can ask of its own agent's mind, and have that agent do.

use rhai::{Array, Dynamic, Engine, Map, NativeCallContext};

use super::call::{CALL, Call, ScriptResult, Thing, thing, typed};
use crate::base::{Dice, draw_lot, stable_hash};
use crate::logic::{Bindings, Fact};
use crate::model::*;
use crate::sim::{Intent, Knowledge, Origin, Viewpoint};

const NEEDS_LIST: &str = "the things go in a list: put `[` and `]` round them";

#[derive(Clone)]
pub struct BeliefView(pub Fact, pub Knowledge);

impl Call<'_> {
    pub fn require_me(&self, me: Thing) -> ScriptResult<()> {
        if me.0 != self.viewpoint.agent {
            return Err("a script knows and decides only for `me`".into());
        }
        Ok(())
    }

    pub fn intend(&self, me: Thing, intent: Intent) -> ScriptResult<()> {
        self.require_me(me)?;
        if !self.may_intend {
            return Err(format!(
                "`{}` may only weigh; pursuing, dropping, telling and reflexes are for `decide` and reactions",
                self.hook
            )
            .into());
        }
        self.intents.borrow_mut().push(intent);
        Ok(())
    }

    pub fn goal(&self, name: &str) -> ScriptResult<GoalId> {
        Ok(self
            .model()
            .names
            .goals
            .get(name)
            .ok_or_else(|| format!("there is no goal called `{name}`"))?)
    }

    fn action(&self, name: &str) -> ScriptResult<ActionId> {
        match self.model().names.tasks.get(name) {
            Some(Task::Action(action))
                if !self.model()[action].is_mishap() && !self.model()[action].is_turn =>
            {
                Ok(action)
            }
            _ => Err(format!("there is no action called `{name}`").into()),
        }
    }

    /// A rule's arguments: `me`, and then the others.
    fn arguments(&self, me: Thing, rule: &Signature, others: Array) -> ScriptResult<Values> {
        let others =
            self.checked_arguments(&rule.name, others.into_iter(), &typed(&rule.parameters[1..]))?;
        if !self.model().is_a(me.0.kind(), rule.parameters[0].kind) {
            let (who, kind) = (self.id(me.0), &self.model()[rule.parameters[0].kind].name);
            return Err(format!(
                "`{}` is not for {who}; ask `me.is_a(\"{kind}\")` first",
                rule.name
            )
            .into());
        }
        Ok(std::iter::once(me.0.into()).chain(others).collect())
    }

    pub fn pursue(&self, me: Thing, name: &str, others: Array) -> ScriptResult<()> {
        let goal = self.goal(name)?;
        self.intend(
            me,
            Intent::Pursue(goal, self.arguments(me, &self.model()[goal].signature, others)?),
        )
    }

    fn reflex(&self, me: Thing, name: &str, others: Array) -> ScriptResult<()> {
        let id = self.action(name)?;
        let action = &self.model()[id];
        if action.roles.len() > 1
            || action.travel.is_some()
            || action.crosses
            || action.conversation.is_some()
        {
            return Err(format!("a reflex is taken alone and on the spot, and `{name}` is not; pursue a goal that wants it done").into());
        }
        self.intend(me, Intent::Reflex(id, self.arguments(me, &action.signature, others)?))
    }

    pub fn belief(&self, me: Thing, fact: Fact) -> ScriptResult<BeliefView> {
        let known = self.require_me(me).map(|()| self.viewpoint.knowledge(&fact))?;
        Ok(BeliefView(fact, known))
    }

    pub fn attribute_fact(&self, subject: Thing, name: &str) -> ScriptResult<Fact> {
        let attribute =
            self.model().attribute(subject.0.kind(), if name == "place" { "holder" } else { name });
        let attribute =
            attribute.ok_or_else(|| format!("{} has no `{name}`", self.id(subject.0)))?;
        Ok(Fact::Attribute(subject.0, attribute))
    }

    pub fn relation_fact(&self, name: &str, args: Array) -> ScriptResult<Fact> {
        let Some(Predicate::Relation(id)) = self.model().names.predicates.get(name) else {
            return Err(format!("there is no relation called `{name}`").into());
        };
        if self.model()[id].tie.is_some() {
            return Err(format!("`{name}` is a tie; `me.believes` gives its number").into());
        }
        let args = self.checked_arguments(
            name,
            args.into_iter(),
            &typed(&self.model()[id].signature.parameters),
        )?;
        Ok(Fact::Related(id, args[..].into()))
    }

    /// How each layer of a thing seems to the agent. A layer that is switched off is `unknown`.
    fn readings(&self, me: Thing, subject: Thing) -> ScriptResult<Map> {
        self.require_me(me)?;
        let readings = self.viewpoint.beliefs.readings(me.0, subject.0);
        Ok(self
            .model()
            .layer_names()
            .zip(readings)
            .map(|(layer, reading)| (layer.into(), reading.as_str().into()))
            .collect())
    }

    /// Keeps the goals, venues and people that an agent thinks of in one instant from sharing dice.
    fn subject_key(&self) -> u64 {
        let key = |thing| self.viewpoint.roster.key(self.model(), thing);
        let prospect = self.prospect.map_or(0, |prospect| {
            let goal = stable_hash(&self.model()[prospect.goal].signature.name);
            goal.wrapping_add(prospect.venue.map_or(0, key))
        });
        let others = self.things.iter().filter_map(|thing| thing.entity());
        prospect ^ draw_lot(others.filter(|&thing| thing != self.viewpoint.agent).map(key))
    }

    pub fn random(&self) -> ScriptResult<f64> {
        self.note_varying_read("random")?;
        let Viewpoint { keys: [seed, key], beliefs, .. } = *self.viewpoint;
        let fresh = || {
            Dice::new(&[
                seed,
                key,
                stable_hash(self.hook) ^ self.subject_key(),
                beliefs.now.0 as u64,
            ])
        };
        Ok(self.dice.borrow_mut().get_or_insert_with(fresh).fraction().to_f64())
    }

    pub fn taste(&self, taster: EntityId, thing: EntityId) -> f64 {
        self.viewpoint.roster.taste(self.model(), self.viewpoint.keys[0], taster, thing).to_f64()
    }

    pub fn believes(&self, me: Thing, name: &str, args: Array) -> ScriptResult<Dynamic> {
        let (model, beliefs) = (self.model(), self.viewpoint.beliefs);
        self.require_me(me)?;
        match model.names.predicates.get(name) {
            Some(Predicate::Relation(id)) => {
                // As in the KB, a relation is simply false of things of another kind.
                let parameters = model[id].signature.parameters.iter();
                let wanted: Vec<_> = parameters
                    .map(|parameter| (parameter.name.as_str(), Type::Thing(model.core.thing)))
                    .collect();
                let args = self.checked_arguments(name, args.into_iter(), &wanted)?;
                Ok(match model[id].tie {
                    Some(_) => self.to_dynamic(
                        beliefs.fact(&Fact::Related(id, args[..].into())),
                        Type::Number,
                    ),
                    None => beliefs.facts.related(id, &args).into(),
                })
            }
            Some(Predicate::Definition(id)) => {
                let wanted: Vec<_> =
                    model[id].parameters.iter().map(|(name, ty)| (name.as_str(), *ty)).collect();
                let bindings = &mut Bindings::from_slice(&self.checked_arguments(
                    name,
                    args.into_iter(),
                    &wanted,
                )?);
                Ok(model[id].body.as_ref().map_or(Dynamic::UNIT, |body| {
                    self.to_dynamic(beliefs.value(body, bindings), body.ty)
                }))
            }
            None => Err(format!("there is no relation or definition called `{name}`").into()),
        }
    }
}

/// Runs a function that makes an intent, and notes where the script called it.
pub fn intending(
    context: NativeCallContext,
    intend: impl FnOnce(&Call) -> ScriptResult<()>,
) -> ScriptResult<()> {
    CALL.with(|call| {
        intend(call)?;
        if let Some(notes) = call.notes {
            notes
                .borrow_mut()
                .intents
                .push((context.fn_name().to_owned(), context.call_position()));
        }
        Ok(())
    })
}

fn register_beliefs(engine: &mut Engine) {
    engine
        .register_type_with_name::<BeliefView>("belief")
        .register_fn("belief", |me: Thing, subject: Thing, name: &str| {
            CALL.with(|call| call.belief(me, call.attribute_fact(subject, name)?))
        })
        .register_fn("belief", |me: Thing, name: &str, args: Array| {
            CALL.with(|call| call.belief(me, call.relation_fact(name, args)?))
        })
        .register_fn(
            "tell",
            |context: NativeCallContext, me: Thing, listener: Thing, belief: BeliefView| {
                intending(context, |call| match call.model().is_agent(listener.0) {
                    true => call.intend(me, Intent::Tell(listener.0, belief.0)),
                    false => Err(format!(
                        "{} is no agent, and cannot be told anything",
                        call.id(listener.0)
                    )
                    .into()),
                })
            },
        )
        .register_get("name", |BeliefView(fact, _): &mut BeliefView| {
            CALL.with(|call| fact.name(call.model()).to_owned())
        })
        .register_get("things", |BeliefView(fact, _): &mut BeliefView| -> Array {
            fact.things().iter().map(|arg| thing(arg.entity())).collect()
        })
        .register_get("value", |BeliefView(fact, known): &mut BeliefView| {
            CALL.with(|call| call.to_dynamic(known.value, fact.ty(call.model())))
        })
        .register_get("believed", |BeliefView(fact, known): &mut BeliefView| {
            CALL.with(|call| call.viewpoint.knowledge(fact).value == known.value)
        })
        .register_get("age", |BeliefView(_, known): &mut BeliefView| {
            CALL.with(|call| (call.viewpoint.beliefs.now - known.observed) as f64 / 1000.0)
        })
        .register_get("source", |BeliefView(_, known): &mut BeliefView| known.origin.as_str())
        .register_get("teller", |BeliefView(_, known): &mut BeliefView| {
            thing(if let Origin::Told(teller) = known.origin { Some(teller) } else { None })
        });
}

pub fn register(engine: &mut Engine) {
    register_beliefs(engine);
    super::deeds::register(engine);
    super::notes::register(engine);
    super::other_minds::register(engine);
    super::surroundings::register(engine);
    engine
        .register_fn("pursue", |context: NativeCallContext, me: Thing, goal: &str| {
            intending(context, |call| call.pursue(me, goal, Array::new()))
        })
        .register_fn("pursue", |context: NativeCallContext, me: Thing, goal: &str, args: Array| {
            intending(context, |call| call.pursue(me, goal, args))
        })
        .register_fn("pursue", |_: Thing, _: &str, _: Thing| -> ScriptResult<()> {
            Err(NEEDS_LIST.into())
        })
        .register_fn("reflex", |_: Thing, _: &str, _: Thing| -> ScriptResult<()> {
            Err(NEEDS_LIST.into())
        })
        .register_fn("believes", |_: Thing, _: &str, _: Thing| -> ScriptResult<()> {
            Err(NEEDS_LIST.into())
        })
        .register_fn("drop", |context: NativeCallContext, me: Thing, goal: &str| {
            intending(context, |call| call.intend(me, Intent::Drop(call.goal(goal)?)))
        })
        .register_fn("reflex", |context: NativeCallContext, me: Thing, action: &str| {
            intending(context, |call| call.reflex(me, action, Array::new()))
        })
        .register_fn(
            "reflex",
            |context: NativeCallContext, me: Thing, action: &str, args: Array| {
                intending(context, |call| call.reflex(me, action, args))
            },
        )
        .register_fn("intends", |me: Thing, goal: &str| {
            CALL.with(|call| {
                call.require_me(me).and(call.goal(goal)).map(|goal| call.viewpoint.intends(goal))
            })
        })
        .register_fn("is_doing", |me: Thing, action: &str| {
            CALL.with(|call| {
                call.require_me(me)
                    .and(call.action(action))
                    .map(|action| call.viewpoint.is_doing(action))
            })
        })
        .register_fn("believes", |me: Thing, name: &str| {
            CALL.with(|call| call.believes(me, name, Array::new()))
        })
        .register_fn("believes", |me: Thing, name: &str, args: Array| {
            CALL.with(|call| call.believes(me, name, args))
        })
        .register_fn("random", || CALL.with(|call| call.random()))
        .register_fn("readings", |me: Thing, subject: Thing| {
            CALL.with(|call| call.readings(me, subject))
        })
        .register_fn("taste", |me: Thing, other: Thing| {
            CALL.with(|call| call.taste(me.0, other.0))
        });
}
