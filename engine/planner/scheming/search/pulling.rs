//! The search's step of taking one lever, in each way that is worth trying.

use std::cmp::Reverse;
use std::rc::Rc;

use super::{Job, LONG_SHOT, Node, Search, handicap};
use crate::logic::Claim;
use crate::model::*;
use crate::planner::Plan;
use crate::planner::fingerprint::fingerprint;
use crate::planner::scheming::Blocker;
use crate::planner::scheming::foreseeing::urges_from;
use crate::planner::scheming::leverage::Foreseeable;
use crate::planner::scheming::levers::{choices, way_to};
use crate::planner::scheming::outlook::{Lever, Reach};
use crate::planner::scheming::writing_up::Stretch;

const MOST_DETOURS: usize = 2;

impl Search<'_, '_> {
    /// Tries one lever with each choice of things, and queues the next.
    pub(super) fn pull(&mut self, parent: usize, position: usize, rank: u32) {
        let (model, outlook) = (self.situation.model, self.nodes[parent].outlook.clone());
        let lever = &outlook.levers[position];
        if let Some(next) = outlook.levers.get(position + 1) {
            let rank = rank - handicap(lever) + handicap(next);
            self.jobs.push(Reverse((rank, Job::Lever(position + 1), parent)));
        }
        let pair = |&person: &EntityId| [self.situation.agent, person].map(Value::from)[..].into();
        let all: Vec<Values> = match lever.action {
            None => outlook.people.iter().map(pair).collect(),
            Some(action) => {
                let (all, has_more) = choices(self.here(), &outlook, action, self.meter);
                let last = model[action].signature.parameters.last().filter(|_| has_more);
                self.left_out = self.left_out.or(last.map(|parameter| parameter.kind));
                all
            }
        };
        let mut lacking = Vec::new();
        for args in all {
            if !self.meter.is_spent() && !self.is_pointless(parent, lever.action, &args) {
                let mark = self.state.mark();
                match way_to(self.here(), lever.action, &args, self.meter) {
                    Ok(plan) => _ = self.take_lever(parent, (lever, args), plan, rank),
                    Err(blockers) => lacking.extend(blockers),
                }
                self.state.undo(mark);
            }
        }
        self.make_detour(parent, lacking, rank);
    }

    /// Sets out to have others supply what a lever lacks.
    fn make_detour(&mut self, parent: usize, lacking: Vec<Blocker>, rank: u32) {
        let (node, mut blockers) = (self.nodes[parent].clone(), Vec::new());
        for blocker in lacking.into_iter().filter(|it| !node.outlook.blockers.contains(it)) {
            blockers.extend((!blockers.contains(&blocker)).then_some(blocker));
        }
        self.meter.note_cut_if(!blockers.is_empty() && node.detours.len() >= MOST_DETOURS);
        if blockers.is_empty() || node.detours.len() >= MOST_DETOURS {
            return;
        }
        let add = |sum, it: &Blocker| fingerprint((sum, &it.bindings, it.condition.free));
        let detour = blockers.iter().fold(rank.into(), add);
        let detours = [&node.detours[..], &[detour]].concat();
        let (outlook, signatures) = (self.outlook(blockers), Rc::default());
        let rank = rank + LONG_SHOT;
        let node = Node {
            rank,
            outlook,
            detours,
            signatures,
            lever: None,
            told: None,
            is_idle: false,
            ..node
        };
        if self.is_new(&node) {
            self.keep(node, Reach::Direct);
        }
    }

    /// Whether all that a lever does is tell what is believed already, what has been told once, or
    /// what has been found to move nobody.
    fn is_pointless(&self, parent: usize, action: Option<ActionId>, args: &Values) -> bool {
        let (model, node) = (self.situation.model, &self.nodes[parent]);
        let is_answered = |goal: &(&Foreseeable, _)| {
            model[goal.0.goal].upon.iter().any(|upon| Some(upon.action) == action)
        };
        let Some(action) = action.filter(|&action| model[action].effects.is_empty()) else {
            return false;
        };
        if node.outlook.goals.iter().any(is_answered) {
            return false;
        }
        self.meter.spend(1);
        let (beliefs, claims) =
            (self.state.evaluator(), self.state.evaluator().claims(action, args));
        let is_old = |Claim { listener, fact, value, teller, .. }: &Claim| {
            listener.is_some_and(|listener| {
                let mut told =
                    self.state.disclosures().iter().filter(|it| it.teller == Some(*teller));
                told.any(|earlier| earlier.fact == *fact && earlier.includes(listener))
                    || beliefs
                        .in_mind_of(listener, |mind| fact.read(mind.facts, mind.now) == *value)
            })
        };
        // What was idle alone may yet work together with what the same person has just been told.
        let follows_on =
            |earlier: &Claim| claims.iter().any(|claim| claim.listener == earlier.listener);
        (!claims.is_empty() && claims.iter().all(is_old))
            || (self.idle_tellings.contains(&(action, args.clone()))
                && node.told.as_ref().is_some_and(|told| !told.iter().any(follows_on)))
    }

    fn take_lever(
        &mut self,
        parent: usize,
        (lever, args): (&Lever, Values),
        plan: Plan,
        rank: u32,
    ) -> Option<()> {
        let (model, mut node) = (self.situation.model, self.nodes[parent].clone());
        let stretch = Stretch::of_schemer(model, plan, true);
        let offences = node.stretches.iter().map(|earlier| earlier.offence.0);
        if stretch.offence.0 > 0
            && offences.sum::<i64>() + stretch.offence.0 >= self.situation.worth.0
        {
            return None;
        }
        let (mut told, urges) = (Vec::new(), node.urges.len());
        for step in &stretch.steps {
            told.extend(
                step.action()
                    .into_iter()
                    .flat_map(|it| self.state.evaluator().claims(it, &step.args)),
            );
            self.state.take(step).ok()?;
            let more =
                urges_from(&self.state, step, node.outlook.goals.iter().map(|goal| goal.0.goal));
            node.urges.extend(more);
        }
        let mut actions = stretch.steps.iter().filter_map(|step| step.action());
        let only_tells = actions.all(|it| model[it].effects.is_empty() || model[it].crosses)
            && node.urges.len() == urges;
        // Two levers running that have moved nobody are one too many.
        let was_idle = std::mem::replace(&mut node.is_idle, true);
        (node.rank, node.told) = (rank, (only_tells || was_idle).then_some(told));
        node.lever = Some((lever.action, args));
        node.stretches.push(Rc::new(stretch));
        if self.is_new(&node) {
            let node =
                if node.outlook.is_of_a_mind { self.try_to_finish(node, rank)? } else { node };
            self.keep(node, lever.reach);
        }
        Some(())
    }
}
