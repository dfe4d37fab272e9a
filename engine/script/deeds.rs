//! What a script can ask of its agent's memories of deeds, and have it say.

use std::sync::Arc;

use rhai::{Array, Dynamic, Engine, NativeCallContext};

use super::call::{CALL, Call, ScriptResult, Thing, thing, typed};
use super::minds::intending;
use crate::logic::{Deed, Fact, Provenance, Recollection};
use crate::model::*;
use crate::sim::{Intent, Stirring, Viewpoint};

#[derive(Clone)]
pub struct DeedView {
    deed: Arc<Deed>,
    provenance: Provenance,
    is_believed: bool,
}

#[derive(Clone)]
pub struct StoryView(pub StoryId, pub Values);

impl DeedView {
    fn of(memory: &Recollection) -> Self {
        Self {
            deed: memory.deed.clone(),
            provenance: memory.provenance,
            is_believed: memory.is_believed(),
        }
    }

    pub fn of_stirring(
        viewpoint: &Viewpoint,
        &Stirring { stir, ref deed, other, .. }: &Stirring,
    ) -> Self {
        let mut memories = viewpoint.beliefs.facts.recollections(viewpoint.agent).iter();
        let unaided = match stir {
            Stir::Doing => Provenance::Did,
            _ => memories
                .rfind(|memory| memory.deed == *deed)
                .map_or(Provenance::Saw, |memory| memory.provenance),
        };
        let is_believed = matches!(stir, Stir::Learning | Stir::Doing);
        Self {
            deed: deed.clone(),
            provenance: other.map_or(unaided, Provenance::Told),
            is_believed,
        }
    }
}

impl Call<'_> {
    fn deed(&self, name: &str) -> ScriptResult<DeedName> {
        Ok(self
            .model()
            .deed_named(name)
            .ok_or_else(|| format!("there is no action, mishap, norm or tag called `{name}`"))?)
    }

    fn memorable_deed(&self, name: &str) -> ScriptResult<DeedName> {
        let deed =
            Some(self.deed(name)?).filter(|deed| self.model().names.memorable.contains(deed));
        Ok(deed.ok_or_else(|| format!("nobody remembers `{name}`; give it a `memorable` line"))?)
    }

    /// The latest first.
    fn memories(
        &self,
        me: Thing,
        name: Option<&str>,
    ) -> ScriptResult<impl Iterator<Item = &Recollection>> {
        self.require_me(me)?;
        let (name, beliefs) =
            (name.map(|name| self.memorable_deed(name)).transpose()?, self.viewpoint.beliefs);
        let memories = beliefs.facts.recollections(me.0).iter().rev();
        Ok(memories.filter(move |memory| {
            beliefs.now < memory.expires && name.is_none_or(|name| memory.deed.fits(name, &[]))
        }))
    }

    /// In the list, `()` is anything.
    fn pattern(&self, name: &str, things: Array) -> ScriptResult<(DeedName, Vec<Option<Value>>)> {
        let deed = self.memorable_deed(name)?;
        let wanted = typed(&self.model().deed_signature(deed).parameters);
        if things.len() != wanted.len() {
            self.checked_arguments(name, things.iter().cloned(), &wanted)?;
        }
        let read = |(given, &(parameter, ty)): (Dynamic, &(&str, Type))| match given
            .clone()
            .try_cast::<Thing>()
        {
            _ if given.is_unit() => Ok(None),
            Some(Thing(thing)) => Ok(Some(thing.into())),
            None => self
                .checked_arguments(name, std::iter::once(given), &[(parameter, ty)])
                .map(|args| Some(args[0])),
        };
        Ok((deed, things.into_iter().zip(&wanted).map(read).collect::<ScriptResult<_>>()?))
    }

    fn listener(&self, Thing(listener): Thing) -> ScriptResult<EntityId> {
        match self.model().is_agent(listener) {
            true => Ok(listener),
            false => {
                Err(format!("{} is no agent, and cannot be told anything", self.id(listener))
                    .into())
            }
        }
    }

    /// Of a relation or a deed, whatever the agent believes.
    fn state(
        &self,
        [me, listener]: [Thing; 2],
        name: &str,
        things: Array,
        holds: bool,
    ) -> ScriptResult<()> {
        let listener = self.listener(listener)?;
        if let Some(Predicate::Relation(id)) = self.model().names.predicates.get(name)
            && self.model()[id].tie.is_none()
        {
            let args = self.checked_arguments(
                name,
                things.into_iter(),
                &typed(&self.model()[id].signature.parameters),
            )?;
            return self.intend(
                me,
                Intent::Claim(listener, Fact::Related(id, args[..].into()), holds.into()),
            );
        }
        let (deed, pattern) = self.pattern(name, things)?;
        self.intend(
            me,
            Intent::TellOf(
                listener,
                deed,
                pattern,
                if holds { Claiming::Done } else { Claiming::NotDone },
            ),
        )
    }

    /// Things among the parts are called by their names in the story's language.
    fn say(&self, me: Thing, parts: Array) -> ScriptResult<()> {
        let (mut pieces, mut things) = (vec![String::new()], Values::new());
        for part in parts {
            match (part.clone().try_cast::<Thing>(), pieces.last_mut()) {
                (None, Some(words)) => *words += &part.to_string(),
                (named, _) => {
                    things.extend(named.map(|Thing(thing)| Value::from(thing)));
                    pieces.push(String::new());
                }
            }
        }
        self.intend(me, Intent::Say(pieces, things))
    }

    fn things(&self, args: &[Value]) -> Array {
        args.iter().map(|&arg| self.thing_or_amount(arg)).collect()
    }
}

fn register_views(engine: &mut Engine) {
    engine
        .register_type_with_name::<DeedView>("deed")
        .register_get("name", |view: &mut DeedView| {
            CALL.with(|call| call.model().deed_signature(view.deed.name).name.clone())
        })
        .register_get("things", |view: &mut DeedView| {
            CALL.with(|call| call.things(&view.deed.args))
        })
        .register_get("agent", |view: &mut DeedView| thing(view.deed.doer()))
        .register_get("location", |view: &mut DeedView| thing(view.deed.place))
        .register_get("age", |view: &mut DeedView| {
            CALL.with(|call| (call.viewpoint.beliefs.now - view.deed.time) as f64 / 1000.0)
        })
        .register_get("source", |view: &mut DeedView| view.provenance.as_str())
        .register_get("teller", |view: &mut DeedView| thing(view.provenance.teller()))
        .register_get("believed", |view: &mut DeedView| view.is_believed)
        .register_fn("counts_as", |view: DeedView, name: &str| {
            CALL.with(|call| call.deed(name).map(|name| view.deed.fits(name, &[])))
        })
        .register_type_with_name::<StoryView>("story")
        .register_get("name", |view: &mut StoryView| {
            CALL.with(|call| call.model()[view.0].signature.name.clone())
        })
        .register_get("things", |view: &mut StoryView| CALL.with(|call| call.things(&view.1)));
}

pub fn register(engine: &mut Engine) {
    register_views(engine);
    let list = |me: Thing, name: Option<&str>| -> ScriptResult<Array> {
        CALL.with(|call| {
            Ok(call.memories(me, name)?.map(|memory| Dynamic::from(DeedView::of(memory))).collect())
        })
    };
    engine
        .register_fn("memories", move |me: Thing| list(me, None))
        .register_fn("memories", move |me: Thing, name: &str| list(me, Some(name)))
        .register_fn("remembers", |me: Thing, name: &str, things: Array| -> ScriptResult<bool> {
            CALL.with(|call| {
                let (deed, pattern) = call.pattern(name, things)?;
                Ok(call
                    .memories(me, None)?
                    .any(|memory| memory.is_believed() && memory.deed.fits(deed, &pattern)))
            })
        })
        .register_fn(
            "tell",
            |context: NativeCallContext, me: Thing, listener: Thing, view: DeedView| {
                let pattern = view.deed.args.iter().copied().map(Some).collect();
                intending(context, |call| {
                    call.intend(
                        me,
                        Intent::TellOf(
                            call.listener(listener)?,
                            view.deed.name,
                            pattern,
                            Claiming::AsRemembered,
                        ),
                    )
                })
            },
        )
        .register_fn("forget", |context: NativeCallContext, me: Thing, view: DeedView| {
            intending(context, |call| call.intend(me, Intent::ForgetDeed(view.deed)))
        })
        .register_fn(
            "claim",
            |context: NativeCallContext, me: Thing, listener: Thing, name: &str, things: Array| {
                intending(context, |call| call.state([me, listener], name, things, true))
            },
        )
        .register_fn(
            "deny",
            |context: NativeCallContext, me: Thing, listener: Thing, name: &str, things: Array| {
                intending(context, |call| call.state([me, listener], name, things, false))
            },
        )
        .register_fn("say", |context: NativeCallContext, me: Thing, words: &str| {
            intending(context, |call| call.say(me, vec![words.into()]))
        })
        .register_fn("say", |context: NativeCallContext, me: Thing, parts: Array| {
            intending(context, |call| call.say(me, parts))
        });
}
