//! Judges an action by the norms as it begins, a silence, and a debt when its time is up.

use crate::logic::{Bindings, GO_ON, Unbound};
use crate::model::*;
use crate::sim::mind::Activity;
use crate::sim::outcomes::{
    BoundNorm, Operation, judge_answer, note_kept, note_players_manner, note_state_kept, perform,
    settle_states,
};
use crate::sim::parts::Timer;
use crate::sim::town::Town;

/// A norm about going somewhere is judged on arrival, by those who are there, but by how things
/// stood on setting off.
pub fn judge_start(town: &mut Town, action: ActionId, args: &[Value], started: u64) {
    town.trace(|tracer| tracer.note_norms(action, args));
    note_players_manner(town, action, args, started);
    for (norm, agent, bound) in town.present().binding_norms(action, args) {
        let (timing, truth) = (town.model[norm].timing, town.present().truth());
        if matches!(timing, Timing::Ignoring | Timing::Refusing) {
            continue;
        }
        if timing == Timing::Before
            && town.minds.get(agent).is_none_or(|mind| mind.has_prepared(truth, norm, &bound))
        {
            match town.model[norm].requires.state {
                Some(_) => note_state_kept(town, norm, &bound, started),
                None => note_kept(town, norm, &bound, started),
            }
            continue;
        }
        let is_put_off = timing != Timing::Instead && town.model[action].moves();
        match town.minds.get_mut(args[0].entity().unwrap_or(agent)).filter(|_| is_put_off) {
            Some(walker) => walker.obligations.judge_on_arrival(started, norm, bound),
            None if timing != Timing::After => {
                perform(town, Operation::breach(norm, bound, started))
            }
            None => {}
        }
    }
}

/// An agent has given no answer to a request, or in a conversation.
pub fn judge_silence(town: &mut Town, agent: EntityId, asked: (ActionId, &[Value]), cause: u64) {
    for breach in judge_answer(town, agent, (Timing::Ignoring, true), asked, cause) {
        perform(town, breach);
    }
}

/// Looks for the norms whose `upon` has come to hold, with this agent as any of their things.
pub fn let_norms_arise(town: &mut Town, agent: EntityId) {
    if town.model.lookup.arising_norms.is_empty() {
        return;
    }
    let (model, now) = (town.model.clone(), town.now);
    for &norm in &model.lookup.arising_norms {
        for bound in arisings(town, norm, agent) {
            let mind = bound[0].entity().and_then(|debtor| town.minds.get_mut(debtor));
            let rest = model[norm].again_after;
            if mind.is_some_and(|mind| mind.obligations.note_arising(norm, &bound, now, rest)) {
                let cause = town.chronicle.last_id();
                perform(town, Operation::Owe(Box::new(BoundNorm { norm, bound, cause })));
            }
        }
    }
}

fn arisings(town: &Town, id: NormId, agent: EntityId) -> Vec<Values> {
    let (truth, mut found) = (town.present().truth(), Vec::new());
    let Norm { signature, arises, when, .. } = &truth.model[id];
    let conditions: Vec<&Expr> = arises.iter().chain([when]).flat_map(Expr::conjuncts).collect();
    let parameters = signature.parameters.iter().map(|parameter| parameter.kind).enumerate();
    for (slot, _) in parameters.clone().filter(|&(_, kind)| truth.model.is_a(agent.kind(), kind)) {
        let open: Vec<Unbound> = parameters.clone().filter(|other| other.0 != slot).collect();
        let mut bindings: Bindings = smallvec::smallvec![Value::NOTHING; open.len() + 1];
        bindings[slot] = agent.into();
        let mut consider = |bindings: &mut Bindings| {
            let bound = &bindings[..open.len() + 1];
            let is_held = bound[0].entity().is_some_and(|debtor| truth.is_held_to(debtor, id));
            found.extend((is_held && !bound[1..].contains(&bound[0])).then(|| bound.into()));
            GO_ON
        };
        _ = truth.each_match(&conditions, &open, &mut bindings, &mut { usize::MAX }, &mut consider);
    }
    found.sort_by_cached_key(|bound: &Values| truth.tie_break_rule(agent, &signature.name, bound));
    found
}

pub fn call_in_debts(town: &mut Town, agent: EntityId) {
    let now = town.now;
    settle_states(town, agent);
    while let Some(mind) = town.minds.get(agent)
        && let Some(position) =
            mind.obligations.debts().iter().position(|debt| debt.deadline <= now)
    {
        let (debt, truth) = (&mind.obligations.debts()[position], town.present().truth());
        let pays_it = |activity: &&Activity| {
            activity.is_running() && debt.is_furthered_by(truth, activity.action, &activity.args)
        };
        // Whoever is in the middle of it has until it should end, and a player until they have had a chance.
        let grace =
            mind.agenda.activities().find(pays_it).map(|paying| paying.expected(now).max(now + 1));
        let player = town.player.as_ref().filter(|player| player.agent() == agent);
        let player = player.filter(|_| debt.terms.passed_up_at.is_none());
        let grace = grace.or_else(|| player?.held_until(now));
        let is_binding = debt.is_binding(truth);
        let Some(mind) = town.minds.get_mut(agent) else { return };
        if let Some(grace) = grace {
            mind.obligations.extend_deadline(position, grace);
            town.schedule.set_timer(grace, Timer::Obligation(agent));
        } else if let debt = mind.obligations.remove_debt(position)
            && is_binding
        {
            let cause = debt.cause_of_breach();
            perform(town, Operation::breach(debt.norm, debt.bound, cause));
        }
    }
}
