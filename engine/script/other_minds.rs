//! What a script can ask of what its agent thinks that others believe.

use rhai::{Array, Dynamic, Engine};

use super::call::{CALL, Call, ScriptResult, Thing};
use crate::logic::Fact;
use crate::model::EntityId;

impl Call<'_> {
    /// `minds` is one agent, or a list in which each is in the mind of the one before.
    fn thinks(&self, me: Thing, minds: Dynamic, fact: &Fact) -> ScriptResult<Dynamic> {
        self.require_me(me)?;
        self.note_varying_read("thinks")?;
        let model = self.model();
        let agent =
            |mind: Dynamic| Some(mind.try_cast::<Thing>()?.0).filter(|&it| model.is_agent(it));
        let minds = minds.try_cast_result::<Array>().unwrap_or_else(|one| vec![one]);
        let minds: Vec<EntityId> = (minds.into_iter().map(agent).collect::<Option<_>>())
            .ok_or("`thinks` is about an agent, or a list of agents")?;
        let depth = minds.iter().skip_while(|&&mind| mind == me.0).count();
        if depth > model[me.0.kind()].imagines {
            let (who, kind) = (self.id(me.0), &model[me.0.kind()].name);
            let hint = format!("write `imagines minds {depth} deep` in the kind {kind}");
            return Err(format!("{who} cannot think that of other minds; {hint}").into());
        }
        Ok(self.to_dynamic(self.viewpoint.beliefs.fact_in_minds(&minds, fact), fact.ty(model)))
    }
}

pub fn register(engine: &mut Engine) {
    engine
        .register_fn("thinks", |me: Thing, minds: Dynamic, subject: Thing, name: &str| {
            CALL.with(|call| call.thinks(me, minds, &call.attribute_fact(subject, name)?))
        })
        .register_fn("thinks", |me: Thing, minds: Dynamic, name: &str, args: Array| {
            CALL.with(|call| call.thinks(me, minds, &call.relation_fact(name, args)?))
        });
}
