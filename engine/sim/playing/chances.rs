//! When a player has kept a norm that forbids, and what is left over when the play ends.

use super::options::Choice;
use crate::model::*;
use crate::sim::mind::Debt;
use crate::sim::outcomes::{Operation, note_kept, perform};
use crate::sim::parts::RecordKind;
use crate::sim::town::Town;

/// How a choice stands to a norm that forbids.
#[derive(Clone, PartialEq)]
enum Bearing {
    None,
    Forbidden,
    /// It is the action that the norm is about, at a time or with things that it allows.
    Allowed(Values),
}

fn bearing(town: &Town, agent: EntityId, norm: NormId, choice: &Choice) -> Bearing {
    let deed = choice.deed.as_ref().filter(|_| choice.verb != Verb::Decline);
    let Some((action, args)) = deed else { return Bearing::None };
    if town.model[norm].lying.is_some() {
        let present = town.present();
        let broken =
            |mind| present.beliefs(mind).evaluator().norms_against_lies_in(agent, *action, args);
        let is_lie = town.minds.get(agent).into_iter().flat_map(broken).any(|(its, _)| its == norm);
        let is_bound = present.truth().is_held_to(agent, norm);
        return if is_lie && is_bound { Bearing::Forbidden } else { Bearing::None };
    }
    if !town.model.lookup.norms[action.index()].contains(&norm) {
        return Bearing::None;
    }
    let mut binding = town.present().binding_norms(*action, args).into_iter();
    if binding.any(|(found, whom, _)| (found, whom) == (norm, agent)) {
        return Bearing::Forbidden;
    }
    let Norm { signature, triggers, .. } = &town.model[norm];
    let blank = || smallvec::smallvec![Value::NOTHING; signature.parameters.len()];
    // To walk to some other place says nothing of a place that is forbidden.
    let alike =
        triggers.iter().filter(|upon| upon.action == *action && !town.model[*action].moves());
    let mut bound = alike.filter_map(|upon| upon.bind(args, blank()));
    let fits =
        |bound: &Values| bound[0] == agent.into() && town.present().truth().fits(signature, bound);
    bound.find(fits).map_or(Bearing::None, Bearing::Allowed)
}

fn is_an_answer(model: &Model, choice: &Choice) -> bool {
    choice.request.is_some() || choice.is_reply(model)
}

/// A norm that forbids is kept by another answer, or by the same action done rightly. If there is
/// no right way, it is kept by doing other things until the chance has passed. Waiting earns nothing.
pub fn note_chances(town: &mut Town, taken: &Choice, cause: u64) {
    let (model, Some(agent)) = (town.model.clone(), town.player().map(|player| player.agent()))
    else {
        return;
    };
    let norms = (0..model.norms.len()).map(NormId::new);
    let menu = std::cell::OnceCell::new();
    for norm in norms.filter(|&norm| model[norm].timing == Timing::Never) {
        let offered = &menu.get_or_init(|| town.menu()).choices;
        let bearings = offered.iter().map(|choice| (choice, bearing(town, agent, norm, choice)));
        let bearings: Vec<_> = bearings.filter(|(_, bearing)| *bearing != Bearing::None).collect();
        let forbidden = || bearings.iter().filter(|(_, bearing)| *bearing == Bearing::Forbidden);
        let is_offered = forbidden().next().is_some();
        let is_other_answer = is_an_answer(&model, taken)
            && forbidden()
                .any(|(other, _)| is_an_answer(&model, other) && other.request == taken.request);
        let is_a_walk =
            |choice: &Choice| choice.deed.as_ref().is_some_and(|deed| model.is_errand(deed.0));
        let is_other_deed = taken.deed.is_some()
            && (!is_a_walk(taken) || forbidden().any(|(other, _)| is_a_walk(other)));
        let its_bearing = bearing(town, agent, norm, taken);

        let Some(player) = &mut town.player else { return };
        let name = &model[norm].signature.name;
        let mut chance = player.chance(name);
        chance.was_offered |= is_offered;
        chance.has_right_way |= bearings.iter().any(|(_, bearing)| *bearing != Bearing::Forbidden);
        let alone = || Values::from_slice(&[agent.into()]);
        let kept = match its_bearing {
            _ if chance.was_taken || !chance.was_offered => None,
            Bearing::Forbidden => {
                chance.was_passed_up = false;
                None
            }
            Bearing::Allowed(bound) => Some(bound),
            Bearing::None if is_other_answer || (!is_offered && chance.is_resisted()) => {
                Some(alone())
            }
            Bearing::None => {
                chance.was_passed_up |= is_offered && is_other_deed;
                None
            }
        };
        if kept.is_some() {
            (chance.was_offered, chance.was_passed_up) = (false, false);
        }
        if chance.was_offered || chance.has_right_way || player.chance(name).was_offered {
            *player.chance_mut(name) = chance;
        }
        kept.into_iter().for_each(|bound| note_kept(town, norm, &bound, cause));
    }
}

/// Notes each debt that a choice on offer would have furthered. To pay one debt is not to pass up another.
pub fn note_debts_passed_up(town: &mut Town, agent: EntityId, taken: &Choice, cause: u64) {
    let Some(debts) = town.minds.get(agent).map(|mind| mind.obligations.debts()) else { return };
    let furthers = |choice: &Choice, debt: &Debt| {
        let deed = choice.deed.as_ref().filter(|_| choice.verb != Verb::Decline);
        deed.is_some_and(|(action, args)| {
            debt.is_furthered_by(town.present().truth(), *action, args)
        })
    };
    let is_open = |debt: &Debt| debt.terms.passed_up_at.is_none();
    let is_under_way = taken.deed.is_none() && town.is_player_busy() && !town.is_player_to_speak();
    if is_under_way || !debts.iter().any(is_open) || debts.iter().any(|debt| furthers(taken, debt))
    {
        return;
    }
    let offered = town.menu().shown(&town.model);
    let is_passed_up = |&position: &usize| {
        is_open(&debts[position]) && offered.iter().any(|choice| furthers(choice, &debts[position]))
    };
    let positions: Vec<usize> = (0..debts.len()).filter(is_passed_up).collect();
    let Some(mind) = town.minds.get_mut(agent) else { return };
    positions.into_iter().for_each(|position| mind.obligations.note_passed_up(position, cause));
}

/// A breach, with its cause, for each debt of the player's, and the norms that they have resisted.
pub fn loose_ends(town: &Town) -> Vec<(RecordKind, Values, Option<u64>)> {
    let Some((player, mind)) =
        town.player().and_then(|player| Some((player, town.minds.get(player.agent())?)))
    else {
        return Vec::new();
    };
    let debts =
        mind.obligations.debts().iter().filter(|debt| debt.is_binding(town.present().truth()));
    let undone = debts.map(|debt| {
        (RecordKind::Breach(debt.norm), debt.bound.clone(), Some(debt.cause_of_breach()))
    });
    let norms = town.model.norms.iter().enumerate();
    let resisted = norms.filter(|(_, norm)| player.chance(&norm.signature.name).is_resisted());
    let alone = Values::from_slice(&[player.agent().into()]);
    undone
        .chain(
            resisted.map(|(index, _)| (RecordKind::Kept(NormId::new(index)), alone.clone(), None)),
        )
        .collect()
}

/// The scene's `ends` holds, so whoever is there takes offence at what was left undone.
pub fn tie_up_loose_ends(town: &mut Town, agent: EntityId) {
    let ends = loose_ends(town);
    while let Some(mind) = town.minds.get_mut(agent)
        && !mind.obligations.debts().is_empty()
    {
        mind.obligations.remove_debt(0);
    }
    for (kind, bound, cause) in ends {
        let cause = cause.unwrap_or(town.chronicle.last_id());
        if let RecordKind::Breach(norm) = kind {
            perform(town, Operation::breach(norm, bound, cause));
        } else if let (RecordKind::Kept(norm), Some(player)) = (kind, &mut town.player) {
            player.chance_mut(&town.model[norm].signature.name).was_passed_up = false;
            note_kept(town, norm, &bound, cause);
        }
    }
}
