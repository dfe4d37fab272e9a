//! How fast a walk goes now, and for how long that holds.

use crate::base::{DAY, Millis, Number, SECOND, Time};
use crate::logic::{Bindings, Evaluator};
use crate::model::*;
use crate::sim::deliberation::gait;
use crate::sim::mind::{Activity, EntryId, GlimpseLog, Urgency};
use crate::sim::town::Town;

/// A speed that changes by degrees is followed in steps of one part in this many.
const STEPS: i64 = 100;
const SHORTEST_STEP: Millis = 100;
/// How far ahead its rate of change is measured.
const PROBE: Millis = 10 * SECOND;

pub struct Pace {
    /// Zero or more.
    pub speed: Number,
    /// Unless something that it reads is changed, which wakes the walker.
    pub holds_until: Time,
}

pub fn speed_of(truth: Evaluator, action: ActionId, args: &[Value]) -> Number {
    let speed = match &truth.model[action].speed {
        Some(speed) => truth.number(speed, &mut Bindings::from_slice(args)),
        None => {
            args[0].entity().and_then(|who| truth.attribute(who, truth.model.core.speed).number())
        }
    };
    speed.unwrap_or_default().max(Number::ZERO)
}

/// The action that sets the pace of an entry's walk. A goal that runs to places runs after people too.
pub fn pacemaker(town: &Town, id: EntryId, action: ActionId) -> ActionId {
    let model = &*town.model;
    let entry = town.minds.entry(id).filter(|_| action == model.core.approach);
    let is_for_any_walk =
        |&gait: &ActionId| model[gait].speed.as_ref().is_some_and(|speed| speed.free >> 1 == 0);
    entry.map(|entry| gait(model, entry, model.core.go)).filter(is_for_any_walk).unwrap_or(action)
}

/// Whether only a change to the walker's own attributes can alter an action's speed. Such a change
/// wakes it anyway.
pub fn is_steady(model: &Model, action: ActionId) -> bool {
    let reads_more = &mut |part: &Expr| match part.op {
        Op::Attribute(_) => part.args[0].slot() != Some(0),
        _ => part.op.input() != OpInput::Nothing,
    };
    match &model[action].speed {
        Some(speed) => !speed.timed && !speed.contains(reads_more),
        None => !model[model.core.speed].drifts,
    }
}

/// The pace of an entry's walk. The walker is made to watch whatever that rests on.
pub fn watch_pace(town: &mut Town, id: EntryId, action: ActionId, args: &[Value]) -> Pace {
    let (truth, now) = (town.present().truth(), town.now);
    let speed = speed_of(truth, action, args);
    if is_steady(truth.model, action) {
        return Pace { speed, holds_until: now + DAY };
    }
    let (formula, log) = (truth.model[action].speed.as_ref(), GlimpseLog::default());
    let mut line_ends = now + DAY;
    if let Some((formula, mind)) = formula.zip(town.minds.get(id.agent)) {
        let bindings = &mut Bindings::from_slice(args);
        town.present()
            .beliefs(mind)
            .all_seeing()
            .noting(&log)
            .evaluator()
            .number(formula, bindings);
        line_ends = line_ends.min(truth.next_change(formula, bindings));
        // Nothing foresees how these change along the way.
        if formula.contains(&mut |part| matches!(part.op, Op::Distance | Op::Readings(_))) {
            line_ends = line_ends.min(now + SECOND);
        }
    }
    let ahead = (line_ends - now - 1).clamp(0, PROBE);
    let later = speed_of(Evaluator { now: now + ahead, ..truth }, action, args);
    let step = match (later.0 - speed.0).abs() {
        // A formula that is below zero may be on its way up.
        0 if speed == Number::ZERO && formula.is_some_and(|formula| formula.timed) => PROBE,
        0 => DAY,
        change => (ahead.saturating_mul(speed.0 / STEPS) / change).clamp(SHORTEST_STEP, DAY),
    };
    town.senses().watch(id.agent, &log.into_glimpses(), Urgency::Rethink);
    Pace { speed, holds_until: line_ends.min(now + step) }
}

/// Whether a walk must be seen to before it is due.
pub fn may_have_changed(truth: Evaluator, walk: &Activity, speed: Number) -> bool {
    !is_steady(truth.model, walk.action) || speed_of(truth, walk.action, &walk.args) != speed
}
