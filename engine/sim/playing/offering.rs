//! Which actions a player may be offered, and with which things.

use crate::logic::Unbound;
use crate::model::*;

/// Whether it is something to choose, and not a reflex, a piece of another action, or a mere gait.
pub(super) fn is_choosable(model: &Model, id: ActionId) -> bool {
    let action = &model[id];
    let is_required =
        model.norms.iter().any(|norm| norm.requires.names(id) || norm.amends.names(id));
    let is_gait = matches!(action.travel, Some(Travel::To(_))) && action.effects.is_empty();
    let is_hidden = match action.says(Moment::Start) {
        Some(says) => says.is_silent(),
        None => model.actions.iter().any(|other| other.components.contains(&id)),
    };
    !action.is_mishap()
        && !action.is_turn
        && !model.is_errand(id)
        && (is_required || !(is_gait || is_hidden || !action.upon.is_empty()))
}

/// Each action that an event or a goal has someone else take for its agent, with that agent's
/// position among the action's arguments.
pub(super) fn favours(model: &Model) -> Vec<(ActionId, Slot)> {
    let methods = model.events.iter().flat_map(|event| &event.methods);
    let steps = methods
        .flat_map(|method| &method.steps)
        .chain(model.goals.iter().flat_map(|goal| &goal.steps));
    let favour =
        |step: &Call| match (step.task, step.args.iter().position(|arg| arg.slot() == Some(0))) {
            (Task::Action(id), Some(slot @ 1..)) => Some((id, slot)),
            _ => None,
        };
    let mut all: Vec<_> = steps.filter_map(favour).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// Whether an action only speaks of one of its things, which can then be anywhere.
pub(super) fn is_a_topic(model: &Model, action: &Action, slot: Slot) -> bool {
    let tells_of =
        |action: &Action, slot| action.tells.iter().any(|telling| telling.is_about(slot));
    let touches = |action: &Action, slot| {
        let changes = |effect: &Effect| match &effect.change {
            Change::Set { subject, .. } | Change::Add { subject, .. } | Change::Remove(subject) => {
                subject.slot() == Some(slot)
            }
            _ => false,
        };
        let is_party = |party: &Expr| party.slot() == Some(slot);
        let mut parties = action.tells.iter().flat_map(|it| it.teller.iter().chain(&it.listener));
        action.effects.iter().any(changes) || parties.any(is_party)
    };
    // A turn has its speaker first, and then the conversation's other things.
    let turns = action.conversation.iter().flat_map(|conversation| {
        let said = |beat: &Beat| if let Beat::Turn(turn) = beat { Some(*turn) } else { None };
        conversation.beats.iter().filter_map(said)
    });
    let in_turn = |turn: Turn| (&model[turn.action], slot + usize::from(slot < turn.speaker));
    let mut stages = [(action, slot)].into_iter().chain(turns.map(in_turn));
    action.roles.iter().all(|role| role.slot != slot)
        && stages.clone().any(|(action, slot)| tells_of(action, slot))
        && !stages.any(|(action, slot)| touches(action, slot))
}

/// What must hold for the player, in the position `me`, to be offered an action: its needs, less
/// those that others see to, and that the player has each of its things in sight or in mind.
pub(super) fn conditions_to_offer(
    model: &Model,
    action: &Action,
    me: Slot,
    open: &[Unbound],
    places: &[EntityId],
) -> Vec<Expr> {
    let variable =
        |slot: Slot| Expr::variable(slot, Type::Thing(action.signature.parameters[slot].kind));
    let is_partner = |slot: Slot| slot != me && action.roles.iter().any(|role| role.slot == slot);
    let is_left_to_others = |need: &Expr| {
        (need.op == Op::At && need.args[0].slot().is_some_and(is_partner))
            || (me != 0 && need.mentions(0) && !need.mentions(me))
    };
    let needs = action.needs.iter().map(|need| &need.condition);
    let mut conditions: Vec<Expr> =
        needs.filter(|need| !is_left_to_others(need)).cloned().collect();
    for &(slot, kind) in open {
        let is_known_of = |need: &Expr| matches!(need.op, Op::Related(_)) && need.mentions(slot);
        let is_missed =
            action.needs.iter().any(|need| need.is_belief && need.condition.mentions(slot));
        let is_seen = Expr::test(Op::Sees, vec![variable(me), variable(slot)]);
        let condition = match &action.travel {
            Some(Travel::To(place)) if place.slot() == Some(slot) => {
                let is = |&place: &EntityId| {
                    Expr::same(variable(slot), Expr::constant(place, Type::Thing(place.kind())))
                };
                Expr::test(Op::Any, places.iter().map(is).collect())
            }
            _ if is_partner(slot) && action.terms.is_remote => continue,
            _ if model[kind].amounts.is_some() => continue,
            _ if is_a_topic(model, action, slot) => continue,
            // Only a party knows of a record, wherever they are.
            _ if model[kind].is_record => continue,
            _ if !model.is_a(kind, model.core.agent)
                && (is_missed || conditions.iter().any(is_known_of)) =>
            {
                continue;
            }
            // No index lists the ways that are in sight. Inside an `or`, the matcher asks for none.
            _ if model.is_a(kind, model.core.way) => Expr::test(Op::Any, vec![is_seen]),
            _ => is_seen,
        };
        conditions.push(condition);
    }
    conditions
}
