//! Checks an action against the truth, and works out what it must claim in order to start.

use super::{Claim, Claimed};
use crate::logic::{Bindings, Facts};
use crate::model::*;
use crate::planner::Work;
use crate::sim::{Reason, Town, Why};

/// Why an action cannot start.
pub enum Hitch {
    Claimed(EntityId),
    Impossible(Why),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Others have yet to see to their share of the needs.
    Asking,
    Start,
    End,
}

impl Town {
    /// Checks some work against the truth. If it fails there, the agent learns what it had wrong.
    pub(super) fn verify(
        &mut self,
        agent: EntityId,
        work: Work,
        args: &[Value],
        stage: Stage,
    ) -> Result<(), Why> {
        let (model, bindings) = (&*self.model, &mut Bindings::from_slice(args));
        let mind = self.mind(agent).ok_or(Why::Unknown)?;
        let is_excused = |need: &Need| match stage {
            Stage::Asking => self.with_situation(mind, &self.outlook(mind), |own| {
                own.leaves_to_others(work, &need.condition, args)
            }),
            Stage::Start => false,
            Stage::End => work.needs_only_at_start(model, need),
        };
        let unmet = self.with_truth(|truth| {
            work.needs(model).iter().find(|need| !truth.meets(need, bindings) && !is_excused(need))
        });
        let is_gone =
            |&thing: &EntityId| matches!(work, Work::Action(_)) && !self.world.exists(thing);
        let gone = args.iter().filter_map(|arg| arg.entity()).find(is_gone);
        let why = match (unmet, gone) {
            (Some(need), _) => Why::Unmet(Box::new(Reason::new(
                self.world.evaluator(self.now),
                need,
                bindings.clone(),
            ))),
            (None, Some(thing)) => Why::Gone(thing),
            (None, None) => return Ok(()),
        };
        let outlook = self.outlook(mind).of_the_truth(None);
        // Reading it again through this outlook is what gives the glimpses to learn from.
        if let Some(thing) = gone {
            outlook.exists(thing);
        }
        if let Some(need) = unmet.filter(|need| !need.is_belief) {
            outlook.evaluator().holds(&need.condition, bindings);
        }
        let glimpses = outlook.into_glimpses();
        self.find_out(agent, &glimpses, None);
        Err(why)
    }

    /// What an action would claim, if it can start.
    pub(super) fn prepare(
        &mut self,
        agent: EntityId,
        id: ActionId,
        args: &[Value],
    ) -> Result<Claimed, Hitch> {
        if id == self.model.core.go {
            return Ok(Claimed::new());
        }
        self.verify(agent, Work::Action(id), args, Stage::Start).map_err(Hitch::Impossible)?;
        let (model, bindings) = (self.model.clone(), &mut Bindings::from_slice(args));
        let action = &model[id];
        let updates = self.resolve(id, args).ok_or(Hitch::Impossible(Why::Unknown))?;
        let truth = self.world.evaluator(self.now);
        let occupied = action
            .occupies
            .iter()
            .filter_map(|thing| Some((truth.entity(thing, bindings)?, Claim::Whole)));
        let mut claimed: Claimed = occupied.chain(updates.iter().filter_map(Claim::of)).collect();
        let quarry = match &action.travel {
            Some(Travel::After(quarry, _)) => truth.entity(quarry, bindings),
            _ => None,
        };
        // Nobody has a claim on what they have yet to catch.
        claimed.retain(|claim| Some(claim.0) != quarry);
        let mut contested = self.claims.conflict(&claimed);
        if let Some(&(fund, _)) =
            claimed.iter().find(|entry| contested.is_none() && self.claims.is_claimed(entry.0))
            && let Some(mind) = self.mind(agent)
        {
            let after_others = self.outlook(mind).of_the_truth(Some(&self.claims));
            let falls_short = |need: &Need| {
                !after_others.evaluator().holds(&need.condition, bindings)
                    && truth.holds(&need.condition, bindings)
            };
            contested = action.needs.iter().any(falls_short).then_some(fund);
        }
        if let Some(thing) = contested {
            return Err(Hitch::Claimed(thing));
        }
        for thing in args[1..].iter().filter_map(|arg| arg.entity()) {
            if !model.is_fixed(thing.kind())
                && Some(thing) != quarry
                && claimed.iter().all(|claim| claim.0 != thing)
            {
                claimed.push((thing, Claim::Involved));
            }
        }
        Ok(claimed)
    }
}
