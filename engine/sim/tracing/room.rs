//! What the traced agent has lost for want of room, and which of its goals that bears on.

use std::sync::Arc;

use super::*;
use crate::logic::{Deed, Facts, Update};
use crate::sim::scenario::Stake;
use crate::sim::sensing::stake_in;

impl Tracer<'_> {
    pub fn note_crowded_out(&mut self, agent: EntityId, deed: Arc<Deed>) {
        if agent == self.trace.agent {
            self.trace.omissions.recent.push(Omission::Faded(deed));
        }
    }

    /// The agent's ties that some updates do not name, and could push out.
    pub fn ties_at_risk(&self, updates: &[Update]) -> Vec<HeldTie> {
        let (View { model, world, now, .. }, agent) = (self.view, self.trace.agent);
        let changed = updates.iter().filter_map(|update| match *update {
            Update::Tie { relation, ends, .. } => Some((relation, ends)),
            _ => None,
        });
        let mut relations: Vec<RelationId> = changed.clone().map(|(id, _)| id).collect();
        relations.sort_unstable();
        relations.dedup();
        let mut at_risk = Vec::new();
        for relation in relations {
            let Relation { tie: Some(tie), mutual, .. } = model[relation] else { continue };
            for held in world.ties(relation).of(agent) {
                let value = tie.faded(held.bond.value, now - held.bond.since);
                let is_named = changed.clone().any(|(id, ends)| {
                    id == relation
                        && (ends == [agent, held.other] || (mutual && ends == [held.other, agent]))
                });
                if value != tie.usual && !is_named {
                    at_risk.push(HeldTie { relation, other: held.other, value });
                }
            }
        }
        at_risk
    }

    /// Notes those that are now gone, though the other end is not.
    pub fn note_lost_ties(&mut self, at_risk: Vec<HeldTie>) {
        let (world, agent) = (self.view.world, self.trace.agent);
        let lost = at_risk.into_iter().filter(|tie| {
            world.exists(tie.other) && world.ties(tie.relation).get(agent, tie.other).is_none()
        });
        self.trace.omissions.recent.extend(lost.map(Omission::Untied));
    }

    /// For each goal, the latest thing that it rests on which has been left out for want of room.
    pub fn note_omissions(&mut self) {
        let (View { model, now, .. }, agent) = (self.view, self.trace.agent);
        let omissions = std::mem::take(&mut self.trace.omissions.recent);
        let is_for_agent =
            |goal: &Goal| model.is_a(agent.kind(), goal.signature.parameters[0].kind);
        for (index, goal) in model.goals.iter().enumerate().filter(|(_, goal)| is_for_agent(goal)) {
            let matters = |omission: &&Omission| self.rests_on(GoalId::new(index), omission);
            if let Some(omission) = omissions.iter().rfind(matters) {
                let (rule, args) = (goal.signature.clone(), Values::from_slice(&[agent.into()]));
                let thought = Thought::Bounded(Bound::Room(omission.clone()));
                self.trace.notes.push(Note { time: now, entry: 0, rule, args, thought });
            }
        }
    }

    fn rests_on(&self, id: GoalId, omission: &Omission) -> bool {
        let (View { model, rules, .. }, goal) = (self.view, &self.view.model[id]);
        let has_stake_in = |about: &About| {
            stake_in(self.view.present(), rules.stakes.of_goal(model, id), about) != Stake::Nothing
        };
        let reads = |is_wanted: &dyn Fn(&Op) -> bool| {
            let mut expressions = goal.when.iter().chain(&goal.priority);
            expressions.any(|expr| expr.contains(&mut |part| is_wanted(&part.op)))
        };
        match omission {
            Omission::Forgotten { about, .. } => has_stake_in(about),
            Omission::Untold { fact, .. } | Omission::WhoKnows { fact, .. } => {
                has_stake_in(&About::Fact(fact.clone()))
            }
            Omission::Faded(deed) => {
                reads(&|op| matches!(op, Op::Remembers(recall) if deed.fits(recall.deed, &[])))
            }
            Omission::Untied(tie) => {
                reads(&|op| matches!(op, Op::Tie(relation, _) if *relation == tie.relation))
            }
        }
    }
}
