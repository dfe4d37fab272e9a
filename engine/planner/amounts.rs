//! Amounts that a plan chooses. The search tries the greatest first, which needs the fewest steps,
//! and each is then brought down to the least that still does.

use super::replay::cost_of;
use super::{Aim, Situation, Step, Work};
use crate::model::*;

/// Whether a step may be there only to meet a need. Otherwise any amount does, so the least is tried first.
pub fn is_for_its_effect(model: &Model, aim: Aim, work: Work) -> bool {
    let methods = model.events.iter().flat_map(|event| &event.methods);
    let mut listed = aim.steps.iter().chain(methods.flat_map(|method| &method.steps));
    matches!(work, Work::Action(_)) && listed.all(|call| call.task != work.task())
}

pub fn bring_down(situation: Situation, aim: Aim, steps: &mut [Step]) {
    let model = situation.model;
    for position in 0..steps.len() {
        for slot in 0..steps[position].args.len() {
            let step = &steps[position];
            let Some(chosen) = step.args[slot].entity().filter(|_| !step.required) else {
                continue;
            };
            let Some(range) = &model[chosen.kind()].amounts else { continue };
            let Ok(cost) = cost_of(situation, aim, steps) else { return };
            let least = (*range.start()..chosen.row() as u32).find(|&amount| {
                steps[position].args[slot] = EntityId::new(chosen.kind(), amount, 0).into();
                cost_of(situation, aim, steps).is_ok_and(|lower| lower <= cost)
            });
            if least.is_none() {
                steps[position].args[slot] = chosen.into();
            }
        }
    }
}
