//! Why the player is not offered an action, by what they believe.

use super::offering::is_choosable;
use super::player_view::PlayerView;
use crate::logic::Bindings;
use crate::model::*;
use crate::sim::parts::Reason;

/// How many things are tried for each parameter, and in all. This only picks an example.
const MOST_THINGS: usize = 12;
const MOST_TRIES: usize = 2_000;

impl PlayerView<'_> {
    /// Those that are wanted, or else those in sight, or else any that the scene names.
    fn things_to_try(&self, kind: KindId, wanted: &[EntityId]) -> Vec<EntityId> {
        let (model, agent) = (self.view.model, self.mind.agent);
        let fits = |thing: &EntityId| model.is_a(thing.kind(), kind) && *thing != agent;
        let mut things: Vec<EntityId> = wanted.iter().copied().filter(fits).collect();
        if let Some(amounts) = &model[kind].amounts {
            return vec![EntityId::new(kind, *amounts.start(), 0)];
        }
        if things.is_empty() {
            things = self.in_sight(kind);
        }
        if things.is_empty() {
            things =
                self.view.scenario.world.entities(kind).filter(fits).take(MOST_THINGS).collect();
        }
        things.truncate(MOST_THINGS);
        things
    }

    /// `None` for an action that the player could never choose.
    pub fn nearest_miss(
        &self,
        id: ActionId,
        wanted: &[EntityId],
    ) -> Option<(Values, Option<Reason>)> {
        let (model, agent) = (self.view.model, self.mind.agent);
        if !is_choosable(model, id) || !model.may_perform(agent.kind(), Task::Action(id)) {
            return None;
        }
        let mut ways = vec![Values::from_slice(&[agent.into()])];
        for parameter in &model[id].signature.parameters[1..] {
            let things = self.things_to_try(parameter.kind, wanted);
            let with =
                |way: &Values, thing: EntityId| way.iter().copied().chain([thing.into()]).collect();
            let longer = ways.iter().flat_map(|way| things.iter().map(|&thing| with(way, thing)));
            ways = longer.take(MOST_TRIES).collect();
        }
        let believed = self.view.beliefs(self.mind);
        let beliefs = believed.evaluator();
        let unmet = |args: &Values| -> Vec<&Need> {
            let bindings = &mut Bindings::from_slice(args);
            model[id]
                .needs
                .iter()
                .filter(|need| !beliefs.holds(&need.condition, bindings))
                .collect()
        };
        let args = ways.into_iter().min_by_key(|args| unmet(args).len())?;
        // The author's words are the best reason.
        let need = unmet(&args).into_iter().min_by_key(|need| need.otherwise.lines.is_empty());
        let reason = need.map(|need| Reason::new(beliefs, need, Bindings::from_slice(&args)));
        Some((args, reason))
    }
}
