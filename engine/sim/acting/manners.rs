//! Judges an action by the norms as it begins, and a debt when its time is up.

use crate::model::*;
use crate::sim::mind::Activity;
use crate::sim::outcomes::{Operation, note_kept, perform};
use crate::sim::parts::Timer;
use crate::sim::town::Town;

/// A norm about going somewhere is judged on arrival, by those who are there, but by how things
/// stood on setting off.
pub fn judge_start(town: &mut Town, action: ActionId, args: &[Value], started: u64) {
    town.trace(|tracer| tracer.note_norms(action, args));
    note_players_manner(town, action, args, started);
    for (norm, agent, bound) in town.present().binding_norms(action, args) {
        let (timing, truth) = (town.model[norm].timing, town.present().truth());
        if timing == Timing::Before
            && town
                .minds
                .get(agent)
                .is_none_or(|mind| mind.obligations.has_prepared(truth, norm, &bound))
        {
            note_kept(town, norm, &bound, started);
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

/// Notes each norm that asks for just this action of the player, in the place of another.
fn note_players_manner(town: &mut Town, action: ActionId, args: &[Value], started: u64) {
    let Some(agent) = args[0].entity().filter(|&agent| town.is_played(agent)) else { return };
    let truth = town.present().truth();
    let kept = |(index, norm): (usize, &Norm)| {
        let asks_for_it =
            |call: &&Call| norm.timing == Timing::Instead && call.task == Task::Action(action);
        let (call, count) =
            (norm.requires.as_ref().filter(asks_for_it)?, norm.signature.parameters.len());
        let slots = call.args.iter().map(|arg| arg.slot().filter(|&slot| slot < count)).collect();
        let bound =
            Upon { action, slots }.bind(args, smallvec::smallvec![Value::NOTHING; count])?;
        let applies = truth.fits(&norm.signature, &bound)
            && truth.holds(&norm.when, &mut bound[..].into())
            && (norm.judges_anyone || truth.keeps(agent, NormId::new(index)));
        applies.then_some((NormId::new(index), bound))
    };
    let kept: Vec<_> = town.model.norms.iter().enumerate().filter_map(kept).collect();
    kept.into_iter().for_each(|(norm, bound)| note_kept(town, norm, &bound, started));
}

pub fn call_in_debts(town: &mut Town, agent: EntityId) {
    let now = town.now;
    while let Some(mind) = town.minds.get(agent)
        && let Some(position) =
            mind.obligations.debts().iter().position(|debt| debt.deadline <= now)
    {
        let (debt, truth) = (&mind.obligations.debts()[position], town.present().truth());
        let pays_it = |activity: &&Activity| {
            activity.is_running()
                && truth.fulfils(debt.norm, &debt.bound, activity.action, &activity.args)
        };
        // Whoever is in the middle of it has until it should end.
        let grace = mind.agenda.activities().find(pays_it).map(|paying| paying.due().max(now + 1));
        let Some(mind) = town.minds.get_mut(agent) else { return };
        if let Some(grace) = grace {
            mind.obligations.extend_deadline(position, grace);
            town.schedule.set_timer(grace, Timer::Obligation(agent));
        } else {
            let debt = mind.obligations.remove_debt(position);
            perform(town, Operation::breach(debt.norm, debt.bound, debt.cause));
        }
    }
}
