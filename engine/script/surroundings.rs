//! Lists for a script: who is near, what its agent believes, and its ties.

use rhai::{Array, Dynamic, Engine, NativeCallContext};

use super::call::{CALL, Call, ScriptResult, Thing, thing};
use super::minds::{BeliefView, intending};
use crate::logic::{Fact, GO_ON};
use crate::model::*;
use crate::sim::Intent;

impl Call<'_> {
    /// The nearest first.
    fn near(&self, me: Thing, kind: Option<&str>) -> ScriptResult<Array> {
        self.require_me(me)?;
        let (model, beliefs, mut found) = (self.model(), self.viewpoint.beliefs, Vec::new());
        let named = |name| {
            model.names.kinds.get(name).ok_or_else(|| format!("there is no kind called `{name}`"))
        };
        let kinds = model.family(kind.map_or(Ok(model.core.agent), named)?);
        let _ = beliefs.facts.each_in_sight(me.0, kinds, beliefs.now, &mut |other| {
            found.extend(
                (other != me.0
                    && kinds.contains(other.kind())
                    && beliefs.facts.sees(me.0, other, beliefs.now))
                .then_some(other),
            );
            GO_ON
        });
        found.sort_by_cached_key(|&other| {
            (beliefs.distance(me.0, other), beliefs.tie_break(me.0, other))
        });
        found.dedup();
        Ok(found.into_iter().map(|other| thing(Some(other))).collect())
    }

    fn relation(&self, name: &str, is_tie: bool) -> ScriptResult<RelationId> {
        match self.model().names.predicates.get(name) {
            Some(Predicate::Relation(id)) if self.model()[id].tie.is_some() == is_tie => Ok(id),
            Some(Predicate::Relation(_)) if is_tie => {
                Err(format!("`{name}` has no number; `me.beliefs` lists it").into())
            }
            Some(Predicate::Relation(_)) => {
                Err(format!("`{name}` is a tie; `me.ties` lists it").into())
            }
            _ => Err(format!("there is no relation called `{name}`").into()),
        }
    }

    /// In an order that is the agent's own, and not that of any file.
    fn tuples(
        &self,
        me: Thing,
        relation: RelationId,
        key: Option<(usize, Value)>,
    ) -> ScriptResult<Vec<Fact>> {
        self.require_me(me)?;
        let (beliefs, mut found) = (self.viewpoint.beliefs, Vec::new());
        let _ = beliefs.facts.each_tuple(relation, key, &mut |args| {
            found.push(Fact::Related(relation, args.into()));
            GO_ON
        });
        found.sort_by_cached_key(|fact| beliefs.tie_break_rule(me.0, "", &fact.things()));
        found.dedup();
        Ok(found)
    }

    fn beliefs(&self, me: Thing, relation: Option<&str>) -> ScriptResult<Array> {
        let facts = match relation {
            Some(name) => self.tuples(me, self.relation(name, false)?, None)?,
            None => self
                .viewpoint
                .remembered_facts()
                .filter(|fact| matches!(fact, Fact::Attribute(..) | Fact::Related(..)))
                .cloned()
                .collect(),
        };
        facts.into_iter().map(|fact| self.belief(me, fact).map(Dynamic::from)).collect()
    }

    /// Those towards whom it is unusual, the highest first.
    fn ties(&self, me: Thing, name: &str) -> ScriptResult<Array> {
        let (relation, beliefs) = (self.relation(name, true)?, self.viewpoint.beliefs);
        let mut ties = self.tuples(me, relation, Some((0, me.0.into())))?;
        ties.retain(|tie| {
            beliefs.fact(tie).number() != self.model()[relation].tie.map(|tie| tie.usual)
        });
        ties.sort_by_key(|tie| std::cmp::Reverse(beliefs.fact(tie)));
        Ok(ties.iter().map(|tie| thing(tie.things()[1].entity())).collect())
    }

    fn thing_called(&self, name: &str) -> ScriptResult<Dynamic> {
        self.note_varying_read("thing")?;
        let found = self
            .viewpoint
            .roster
            .find(name)
            .ok_or_else(|| format!("the scene has nothing called `{name}`"))?;
        Ok(thing(Some(found)))
    }
}

pub fn register(engine: &mut Engine) {
    engine
        .register_fn("near", |me: Thing| CALL.with(|call| call.near(me, None)))
        .register_fn("near", |me: Thing, kind: &str| CALL.with(|call| call.near(me, Some(kind))))
        .register_fn("beliefs", |me: Thing| CALL.with(|call| call.beliefs(me, None)))
        .register_fn("beliefs", |me: Thing, relation: &str| {
            CALL.with(|call| call.beliefs(me, Some(relation)))
        })
        .register_fn("ties", |me: Thing, name: &str| CALL.with(|call| call.ties(me, name)))
        .register_fn("thing", |name: &str| CALL.with(|call| call.thing_called(name)))
        .register_fn("forget", |context: NativeCallContext, me: Thing, belief: BeliefView| {
            intending(context, |call| call.intend(me, Intent::Forget(belief.0)))
        });
}
