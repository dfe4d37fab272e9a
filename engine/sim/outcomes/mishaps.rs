//! The dice behind things that happen with nobody meaning them.

use super::operation::{ChanceAttempt, Mishap, Operation, Pending};
use crate::base::{Dice, MINUTE, Millis, Number, Problem, SECOND, draw_lot, stable_hash};
use crate::logic::{Bindings, Fault, Unbound, least_of};
use crate::model::*;
use crate::sim::deliberation::View;
use crate::sim::mind::EntryId;
use crate::sim::parts::Timer;
use crate::sim::town::Town;

/// A chain of mishaps may pass through every thing in the town. One that is this much longer
/// still can only be a loop.
const LONGEST_CHAIN: usize = 64;
/// How many mishaps one happening may set off in all, and how many more for each thing in the town.
const MOST_STRIKES: usize = 10_000;
const STRIKES_PER_THING: usize = 4;
/// The clock counts milliseconds, so it could not keep to the rate of anything much more frequent.
const SHORTEST_MEAN: Millis = 10;
/// Where a rate has no known limit, a rise in it takes effect after about this long.
const CLOSEST_CHANCES: Millis = 5 * MINUTE;
const TOO_OFTEN: &str =
    "its `about every` has come to less than 10 ms; keep what it reads above that";

/// The mishaps that come of themselves, each with the kind of thing that it strikes.
fn recurring(model: &Model) -> Vec<(ActionId, Option<KindId>)> {
    let all = model.actions.iter().enumerate().filter(|(_, action)| action.about_every.is_some());
    let victim = |mishap: &Action| mishap.signature.parameters.first().map(|first| first.kind);
    all.map(|(index, mishap)| (ActionId::new(index), victim(mishap))).collect()
}

pub fn schedule_first_mishaps(town: &mut Town, is_wanted: impl Fn(ActionId) -> bool) {
    for (mishap, kind) in recurring(&town.model).into_iter().filter(|&(id, _)| is_wanted(id)) {
        let things = kind.map_or(vec![None], |kind| town.world.entities(kind).map(Some).collect());
        things.into_iter().for_each(|thing| schedule_mishap(town, mishap, thing));
    }
}

pub fn schedule_mishaps_of(town: &mut Town, thing: EntityId, is_wanted: impl Fn(ActionId) -> bool) {
    for (mishap, kind) in recurring(&town.model).into_iter().filter(|&(id, _)| is_wanted(id)) {
        if kind.is_some_and(|kind| town.model.is_a(thing.kind(), kind)) {
            schedule_mishap(town, mishap, Some(thing));
        }
    }
}

/// What a mishap's `about every` comes to now, and the mean time between its chances to strike.
///
/// A rate that can change is kept by thinning: chances come as often as the mishap ever could, and
/// each is taken with the odds that the rate then calls for.
fn means(view: &View, id: ActionId, thing: Option<EntityId>) -> Option<(Option<Number>, Number)> {
    let formula = view.model[id].about_every.as_ref()?;
    let mean = view.truth().number(formula, &mut thing.map(Value::from).into_iter().collect());
    let least = least_of(view.model, formula).max(Number::from_thousandths(CLOSEST_CHANCES));
    Some((mean, mean.map_or(least, |mean| mean.min(least))))
}

/// Whether a recurring mishap whose timer has run out takes this chance.
pub fn takes_its_chance(view: &View, id: ActionId, thing: Option<EntityId>) -> bool {
    let Some((Some(mean), between)) = means(view, id, thing) else { return false };
    let purpose = || format!("{} now", view.model[id].signature.name);
    mean == between || view.dice(thing, &purpose()).below(mean.0 as u64) < between.0 as u64
}

pub fn schedule_mishap(town: &mut Town, id: ActionId, thing: Option<EntityId>) {
    let view = town.view();
    let Some((_, mean)) = means(&view, id, thing) else { return };
    let signature = &view.model[id].signature;
    let mut dice = view.dice(thing, &signature.name);
    let interval = match mean.thousandths() {
        ..SHORTEST_MEAN => return town.report(Fault { span: signature.span, why: TOO_OFTEN }),
        // Here rounding to a whole millisecond would show in the rate, so it is allowed for.
        SHORTEST_MEAN..SECOND => 1 + dice.interval(mean.0 - 500) / 1000,
        millis => dice.interval(millis).max(1),
    };
    town.schedule.set_timer(town.now + interval, Timer::Mishap(id, thing));
}

/// Draws the arguments that are still nothing from among those that meet the mishap's needs.
pub fn draw(town: &mut Town, Mishap { action: id, args, cause }: Mishap, pending: &mut Pending) {
    let view = town.view();
    let drawn = if town.is_halted() {
        None
    } else if args.contains(&Value::NOTHING) {
        // Two deeds in one instant may leave the same mishap with nothing to tell them apart.
        let deed = cause.and_then(|cause| town.chronicle.find(cause)).map(|deed| &deed.args);
        let things = args.iter().chain(deed.into_iter().flatten()).filter_map(|arg| arg.entity());
        let given = draw_lot(things.map(|thing| view.truth().facts.lot(thing)));
        let name = stable_hash(&view.model[id].signature.name);
        fill_in(
            &view,
            id,
            &args,
            &mut Dice::new(&[view.scenario.seed, name, given, view.now.0 as u64]),
        )
    } else {
        view.is_possible(id, &args).then_some(args)
    };
    if let Some(args) = drawn.filter(|_| !town.is_halted()) {
        pending.then(Operation::strike(id, &args, cause));
    }
}

fn fill_in(view: &View, id: ActionId, args: &[Value], dice: &mut Dice) -> Option<Values> {
    let Action { signature, needs, .. } = &view.model[id];
    let blank =
        signature.parameters.iter().enumerate().filter(|&(slot, _)| args[slot] == Value::NOTHING);
    let open: Vec<Unbound> = blank.map(|(slot, parameter)| (slot, parameter.kind)).collect();
    let (believed, plain): (Vec<&Need>, _) = needs.iter().partition(|need| need.is_belief);
    let conditions: Vec<&Expr> = plain.iter().map(|need| &need.condition).collect();
    let bindings = &mut Bindings::from_slice(args);
    let guess = |kind, dice: &mut Dice| view.world.draw_thing(kind, dice);
    view.with_truth(|truth| {
        truth.searching_for(signature.span, |truth| {
            let accepts = |bindings: &mut Bindings| {
                truth.fits(signature, &bindings[..args.len()])
                    && believed.iter().all(|need| truth.meets(need, bindings))
            };
            truth.draw_match(&conditions, &open, bindings, dice, &guess, &accepts)
        })
    })
    .map(|drawn| drawn[..args.len()].into())
}

/// Dice go by the instant, and what takes no time can be tried again and again in one. This tells
/// such tries apart.
pub fn dice_suffix(view: &View, id: ActionId, owner: EntryId) -> Option<String> {
    let action = &view.model[id];
    if action.chances.is_empty() || action.takes.is_some() || action.moves() {
        return None;
    }
    let step = view.minds.execution(owner).map_or(0, |execution| execution.next);
    Some(format!(" {} {} {step}", view.minds.get(owner.agent)?.agenda.rounds(), owner.serial))
}

/// Whether the dice call for a chance's mishap, and it is possible.
pub fn comes_up(view: &View, chance: &Chance, args: &[Value], dice_suffix: &str) -> bool {
    let bindings = &mut Bindings::from_slice(args);
    let percent = view.with_truth(|truth| truth.number(&chance.percent, bindings));
    let source = args.first().and_then(|first| first.entity());
    let purpose = format!("{}{dice_suffix}", view.model[chance.outcome].signature.name);
    let drawn = view.dice(source, &purpose).fraction().times(Number::whole(100));
    percent.is_some() && drawn < percent && view.is_possible(chance.outcome, args)
}

pub fn try_chance(town: &mut Town, attempt: ChanceAttempt, pending: &mut Pending) {
    let ChanceAttempt { action, position, args, dice_suffix, cause } = attempt;
    let chance = &town.model[action].chances[position];
    if comes_up(&town.view(), chance, &args, &dice_suffix) {
        pending.then(Operation::strike(chance.outcome, &args, Some(cause)));
    }
}

/// Halts the town if the mishap that is about to strike is one too many.
pub fn halt_if_endless(town: &mut Town, id: ActionId, pending: &Pending) {
    let (cascade, strikes) = (pending.cascade(), pending.strikes());
    if strikes < LONGEST_CHAIN || town.is_halted() {
        return;
    }
    // Mishaps that make things must not raise their own limit.
    let things = town.world.count(town.model.core.thing).saturating_sub(pending.creations());
    let name = |&mishap: &ActionId| format!("`{}`", town.model[mishap].signature.name);
    let (message, hint) = if cascade.len() >= LONGEST_CHAIN + things {
        let names: Vec<String> = first_loop(cascade).iter().map(name).collect();
        let message = format!("mishaps go round {} without time passing", names.join(", "));
        (message, "give one of them a need that it undoes itself")
    } else if strikes >= MOST_STRIKES + STRIKES_PER_THING * things {
        let mut involved: Vec<ActionId> = cascade.iter().copied().chain([id]).collect();
        involved.sort_unstable();
        involved.dedup();
        let names: Vec<String> = involved.iter().map(name).collect();
        let message = format!(
            "{} set off more than {strikes} mishaps without time passing",
            names.join(", ")
        );
        (message, "have fewer follow each one, or give them a need that they undo themselves")
    } else {
        return;
    };
    let message = format!("at {}, {message}", town.now);
    town.problems.halt(Problem::new(town.model[id].signature.span, message, hint));
}

/// The first stretch of a chain after which one of its mishaps comes again.
fn first_loop(chain: &[ActionId]) -> &[ActionId] {
    let ending_at = |end: usize| {
        let start = chain[..end].iter().position(|&earlier| earlier == chain[end])?;
        Some(&chain[start..end])
    };
    (0..chain.len()).find_map(ending_at).unwrap_or(chain)
}
