//! What can be told from the rules alone of how much a choice matters: of the things for some work,
//! and of an event's method.

use rustc_hash::FxHashMap;

use super::Work;
use super::catalog::least_cost;
use super::dependency::reads_whereabouts;
use super::outcome::Outcome;
use crate::base::MINUTE;
use crate::model::*;

/// A part of what some work costs that depends on its things.
#[derive(Clone, Debug)]
pub struct Price {
    pub amount: Expr,
    /// The milliseconds that a thousandth of the amount stands for.
    pub unit: i64,
}

#[derive(Clone, Debug, Default)]
pub struct Stakes {
    pub prices: Vec<Price>,
    /// The variables whose things are of no use, for now or for good, to the next agent who comes for
    /// the same work.
    pub uses_up: Slots,
    /// The least that the work takes, in milliseconds.
    pub duration: i64,
}

/// The least that a method takes. Methods are tried in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    AtLeast(i64),
    /// It leads to an event that contains itself.
    Recursive,
}

fn price(amount: Option<&Expr>, unit: i64) -> Option<Price> {
    amount.filter(|amount| amount.free > 1).map(|amount| Price { amount: amount.clone(), unit })
}

fn of_action(model: &Model, id: ActionId) -> Stakes {
    let action = &model[id];
    let occupied = action.occupies.iter().filter_map(Expr::slot);
    let mut uses_up = occupied.fold(0, |slots: Slots, slot| slots | 1 << slot);
    for effect in &action.effects {
        match &effect.change {
            Change::Remove(thing) => uses_up |= thing.slot().map_or(0, |slot| 1 << slot),
            // What only takes some of an amount leaves the rest.
            Change::Tie { .. } | Change::Add { .. } | Change::Create { .. } => {}
            Change::Set { .. } | Change::Relate { .. } | Change::Afford { .. } => {
                let outcomes = Outcome::of(model, effect);
                let mut is_changed =
                    |part: &Expr| outcomes.iter().any(|outcome| outcome.touches(model, part));
                for Need { condition, .. } in &action.needs {
                    if !reads_whereabouts(model, condition) && condition.contains(&mut is_changed) {
                        uses_up |= condition.free;
                    }
                }
            }
        }
    }
    let takes = price(action.takes.as_ref().map(|takes| &takes.low), 1);
    Stakes {
        prices: takes.into_iter().chain(price(action.costs.as_ref(), MINUTE / 1000)).collect(),
        uses_up: uses_up & !1,
        duration: least_cost(model, Work::Action(id)),
    }
}

/// A method has the stakes of the actions that it lists, since its needs may choose their things.
fn of_method(method: &Method, of_actions: &[Stakes]) -> Stakes {
    let mut stakes = Stakes::default();
    stakes.prices.extend(price(method.costs.as_ref(), MINUTE / 1000));
    for Call { task, args, .. } in &method.steps {
        let Task::Action(action) = task else { continue };
        let of_step = &of_actions[action.index()];
        for Price { amount, unit } in &of_step.prices {
            let amount = amount.substitute(args, method.variables.len());
            stakes.prices.extend(price(Some(&amount).filter(|amount| amount.fits_slots()), *unit));
        }
        for (_, arg) in args.iter().enumerate().filter(|(slot, _)| of_step.uses_up & 1 << slot != 0)
        {
            stakes.uses_up |= arg.slot().map_or(0, |slot| 1 << slot);
        }
        stakes.duration += of_step.duration;
    }
    stakes
}

pub fn of_all(model: &Model) -> FxHashMap<Work, Stakes> {
    let actions = (0..model.actions.len()).map(ActionId::new);
    let of_actions: Vec<Stakes> = actions.clone().map(|id| of_action(model, id)).collect();
    let mut all = FxHashMap::default();
    for (index, event) in model.events.iter().enumerate() {
        for (position, method) in event.methods.iter().enumerate() {
            let work = Work::Method(EventId::new(index), position as u32);
            all.insert(work, of_method(method, &of_actions));
        }
    }
    all.extend(actions.map(Work::Action).zip(of_actions));
    all.retain(|_, stakes| stakes.uses_up != 0 || !stakes.prices.is_empty());
    all
}

/// By event and method. An event is worked out once all those that it lists have been, so those
/// that are never reached lead to a recursion.
pub fn efforts(model: &Model) -> Vec<Vec<Effort>> {
    let count = model.events.len();
    let (mut listers, mut waits_for) = (vec![Vec::new(); count], vec![0_usize; count]);
    for (index, event) in model.events.iter().enumerate() {
        for call in event.methods.iter().flat_map(|method| &method.steps) {
            if let Task::Event(inner) = call.task {
                listers[inner.index()].push(index);
                waits_for[index] += 1;
            }
        }
    }
    let of_methods = |index: usize, least: &[Effort]| -> Vec<Effort> {
        let of_method = |(position, method): (usize, &Method)| {
            let costs = least_cost(model, Work::Method(EventId::new(index), position as u32));
            let total = method.steps.iter().try_fold(costs, |total, call| match call.task {
                Task::Action(id) => Some(total.saturating_add(least_cost(model, Work::Action(id)))),
                Task::Event(inner) => match least[inner.index()] {
                    Effort::AtLeast(time) => Some(total.saturating_add(time)),
                    Effort::Recursive => None,
                },
            });
            total.map_or(Effort::Recursive, Effort::AtLeast)
        };
        model.events[index].methods.iter().enumerate().map(of_method).collect()
    };
    let mut least = vec![Effort::Recursive; count];
    let mut ready: Vec<usize> = (0..count).filter(|&index| waits_for[index] == 0).collect();
    while let Some(index) = ready.pop() {
        least[index] = of_methods(index, &least).into_iter().min().unwrap_or(Effort::AtLeast(0));
        for &lister in &listers[index] {
            waits_for[lister] -= 1;
            ready.extend((waits_for[lister] == 0).then_some(lister));
        }
    }
    (0..count).map(|index| of_methods(index, &least)).collect()
}
