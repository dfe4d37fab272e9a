//! What comes by the clock: occasions that begin and end, and mishaps whose moment has come.

use crate::base::{Millis, Time, draw_lot};
use crate::logic::Facts;
use crate::model::*;
use crate::sim::outcomes::{
    Operation, perform, perform_late, publish_occasion, schedule_mishap, takes_its_chance,
};
use crate::sim::parts::{Gathering, RecordKind, Timer};
use crate::sim::town::Town;

/// The arguments of a mishap or an occasion, of which only the first is known.
fn blank_but_for(first: Option<EntityId>, action: &Action) -> Values {
    let mut args: Values = first.map(Value::from).into_iter().collect();
    args.resize(action.signature.parameters.len(), Value::NOTHING);
    args
}

/// Sets the timers of some occasions.
pub fn open_calendar(town: &mut Town, is_wanted: impl Fn(ActionId) -> bool) {
    let (model, now) = (town.model.clone(), town.now);
    for id in (0..model.actions.len()).map(ActionId::new).filter(|&id| is_wanted(id)) {
        let Some(occasion) = &model[id].occasion else { continue };
        let is_on = town.occasions.is_on(id);
        for (line, &(period, offset)) in occasion.calendar.iter().enumerate() {
            let lateness = (now - Time(offset)).rem_euclid(period);
            // One that is under way when the scene starts holds from the first instant.
            if !is_on && lateness < occasion.lasts {
                keep_calendar(town, id, line, lateness);
            } else {
                town.schedule.set_timer(now + (period - lateness), Timer::Calendar(id, line));
            }
        }
    }
}

/// An occasion begins for each thing that can be its first parameter, and is due again.
pub fn keep_calendar(town: &mut Town, id: ActionId, line: usize, lateness: Millis) {
    let mut firsts: Vec<Option<EntityId>> = match town.model[id].signature.parameters.first() {
        Some(first) => town.world.entities(first.kind).map(Some).collect(),
        None => vec![None],
    };
    let now = town.now.0 as u64;
    firsts
        .sort_by_cached_key(|first| first.map(|thing| draw_lot([town.world.lots.of(thing), now])));
    for first in firsts {
        let args = blank_but_for(first, &town.model[id]);
        perform_late(town, Operation::draw_mishap(id, args, None), lateness);
    }
    if let Some(occasion) = &town.model[id].occasion {
        let (period, _) = occasion.calendar[line];
        town.schedule.set_timer(town.now + (period - lateness), Timer::Calendar(id, line));
    }
}

/// Ends the occasion that began with the happening `start`.
pub fn close_occasion(town: &mut Town, start: u64) {
    let Some(Gathering { action, args, entries }) = town.occasions.close(start) else { return };
    let end = town.recorder().record(None, None, RecordKind::Over(action), &args, [start]);
    if !town.occasions.is_on_for(action, &args)
        && let Some(occasion) = &town.model[action].occasion
    {
        publish_occasion(town, occasion.relation, &args, false, end);
    }
    for entry in entries {
        perform(town, Operation::GiveUp { entry, cause: Some(end) });
        town.wake(entry.agent);
    }
}

/// A mishap's moment has come. It happens if its needs hold, and either way it is due again.
pub fn try_recurring_mishap(town: &mut Town, id: ActionId, thing: Option<EntityId>) {
    if thing.is_none_or(|thing| town.world.exists(thing)) {
        if takes_its_chance(&town.view(), id, thing) {
            let args = blank_but_for(thing, &town.model[id]);
            perform(town, Operation::draw_mishap(id, args, None));
        }
        schedule_mishap(town, id, thing);
    }
}
