//! The dice behind things that happen with nobody meaning them.

use super::operation::{ChanceAttempt, Mishap, Operation, Pending};
use crate::base::{Number, Problem, SECOND};
use crate::logic::{Bindings, GO_ON, STOP, Unbound};
use crate::model::*;
use crate::sim::deliberation::View;
use crate::sim::mind::EntryId;
use crate::sim::parts::Timer;
use crate::sim::town::Town;

/// More mishaps than this, each set off by the one before, can only be a loop.
const DEEPEST_CASCADE: usize = 64;
/// How many choices of things are gathered to draw one from, and how many are looked at.
const CHOICES: usize = 64;
const LOOKS: usize = 4_096;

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

pub fn schedule_mishap(town: &mut Town, id: ActionId, thing: Option<EntityId>) {
    let (view, bindings) = (town.view(), &mut thing.map(Value::from).into_iter().collect());
    let Action { about_every, signature, .. } = &view.model[id];
    if let Some(mean) = about_every.as_ref().and_then(|mean| view.truth().number(mean, bindings)) {
        let interval = view.dice(thing, &signature.name).interval(mean.thousandths().max(SECOND));
        town.schedule.set_timer(town.now + interval.max(1), Timer::Mishap(id, thing));
    }
}

/// Draws the arguments that are still nothing from among those that meet the mishap's needs.
pub fn draw(town: &mut Town, Mishap { action: id, args, cause }: Mishap, pending: &mut Pending) {
    let (view, mishap) = (town.view(), &town.model[id]);
    let parameters = mishap.signature.parameters.iter().enumerate();
    let blank = parameters.filter(|&(slot, _)| args[slot] == Value::NOTHING);
    let open: Vec<Unbound> = blank.map(|(slot, parameter)| (slot, parameter.kind)).collect();
    let needs = mishap.needs.iter().filter(|need| !need.is_belief);
    let needs: Vec<&Expr> = needs.map(|need| &need.condition).collect();
    let mut choices: Vec<Values> = Vec::new();
    let mut consider = |bindings: &mut Bindings| {
        let found = &bindings[..args.len()];
        choices.extend(view.is_possible(id, found).then(|| found.into()));
        if choices.len() < CHOICES { GO_ON } else { STOP }
    };
    let bindings = &mut Bindings::from_slice(&args);
    let _ = view.with_truth(|truth| {
        truth.each_match(&needs, &open, bindings, &mut { LOOKS }, &mut consider)
    });
    let source = args.first().and_then(|first| first.entity());
    let drawn = view.dice(source, "mishap").below(choices.len() as u64);
    if let Some(args) = choices.get(drawn as usize) {
        pending.then(Operation::strike(id, args, cause));
    }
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

/// `cascade` has the mishaps that have led to this one, outermost first.
pub fn halt_if_endless(town: &mut Town, id: ActionId, cascade: &[ActionId]) {
    if cascade.len() < DEEPEST_CASCADE || town.is_halted() {
        return;
    }
    let first = cascade.iter().rposition(|&earlier| earlier == id).unwrap_or(0);
    let name = |&mishap: &ActionId| format!("`{}`", town.model[mishap].signature.name);
    let names: Vec<String> = cascade[first..].iter().map(name).collect();
    let message =
        format!("at {}, mishaps go round {} without time passing", town.now, names.join(", "));
    let hint = "give one of them a need that it undoes itself";
    town.problems.halt(Problem::new(town.model[id].signature.span, message, hint));
}
