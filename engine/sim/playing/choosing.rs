//! Hands an agent to the player, and carries out what the player has chosen.

use super::options::Choice;
use crate::base::Number;
use crate::model::*;
use crate::sim::acting::{agree, reply};
use crate::sim::mind::{Entry, Execution, Purpose};
use crate::sim::outcomes::{Operation, note_kept, perform};
use crate::sim::parts::{Player, RecordKind};
use crate::sim::town::Town;

const WORTH_OF_A_DEED: Number = Number::whole(1_000);
/// More than a deed, since the player chose to accept it later.
const WORTH_OF_A_REQUEST: Number = Number::whole(1_001);

impl Town {
    /// The agent drops whatever it was doing.
    pub fn take_over(&mut self, agent: EntityId) {
        let cause = self.record(RecordKind::Chose("play".into()), &[agent.into()], []);
        drop_entries(self, agent, cause, |_| true);
        let Some(mind) = self.minds.get_mut(agent) else { return };
        mind.agenda.hand_to_player();
        mind.attention.ignore_percepts();
        self.player = Some(Player::new(agent, self.now));
        self.spread_news();
    }

    /// The choice must be one of those that there are now. `name` is for the chronicle.
    pub fn take_choice(&mut self, choice: &Choice, name: &str) {
        let Some(agent) = self.player().map(Player::agent) else { return };
        let cause = self.record(RecordKind::Chose(name.into()), &[agent.into()], []);
        note_temptations_passed(self, choice, cause);
        let is_waiting = choice.verb == Verb::Wait && !self.is_player_busy();
        if let Some(player) = &mut self.player {
            player.note_choice(is_waiting, self.now);
        }
        match (choice.verb, choice.request, &choice.deed) {
            (Verb::Accept, Some(entry), _) => agree(self, entry, WORTH_OF_A_REQUEST, Some(cause)),
            (Verb::Decline, Some(entry), _) => {
                perform(self, Operation::Refuse { entry, reason: None })
            }
            (Verb::Act, _, &Some((action, _))) if self.model[action].is_turn => {
                reply(self, agent, action, cause)
            }
            (Verb::Act, _, Some((action, args))) => take_on_deed(self, agent, *action, args, cause),
            _ => {}
        }
        self.wake(agent);
        self.spread_news();
        crate::sim::sifting::sift(self);
    }
}

fn take_on_deed(town: &mut Town, agent: EntityId, action: ActionId, args: &Values, cause: u64) {
    // A request that the player has not answered goes on waiting.
    drop_entries(town, agent, cause, |entry| !entry.is_unanswered());
    if let Some(mind) = town.minds.get_mut(agent) {
        mind.agenda.forget_rebuffs();
    }
    if let Some(plan) = town.player_view().and_then(|player| player.plan_choice(action, args))
        && let Some(mind) = town.minds.get_mut(agent)
    {
        let turn = mind.agenda.new_turn(WORTH_OF_A_DEED);
        let entry = mind.agenda.add(Purpose::Choice(action), args.clone(), town.now);
        (entry.cause, entry.turn) = (Some(cause), Some(turn));
        entry.execution = Some(Execution::new(plan, args.clone()));
    }
}

fn drop_entries(town: &mut Town, agent: EntityId, cause: u64, is_dropped: impl Fn(&Entry) -> bool) {
    for entry in town.minds.select(agent, is_dropped) {
        perform(town, Operation::CutShort { entry, cause: Some(cause) });
        perform(town, Operation::Refuse { entry, reason: None });
        perform(town, Operation::GiveUp { entry, cause: Some(cause) });
    }
}

/// A norm that forbids is kept once a chance to break it has passed untaken.
fn note_temptations_passed(town: &mut Town, choice: &Choice, cause: u64) {
    let model = town.model.clone();
    if model.norms.iter().all(|norm| norm.timing != Timing::Never) {
        return;
    }
    let forbidding = |choices: &[Choice]| -> Vec<String> {
        let norms = town.temptations(choices).into_iter();
        norms.map(|(norm, _)| model[norm].signature.name.clone()).collect()
    };
    let (offered, taken) =
        (forbidding(&town.menu().choices), forbidding(std::slice::from_ref(choice)));
    let Some(player) = &mut town.player else { return };
    let resisted = offered.iter().filter(|name| !taken.contains(name)).cloned().collect();
    let agent = player.agent();
    for name in player.replace_resisted(resisted).iter().filter(|name| !offered.contains(name)) {
        if let Some(index) = model.norms.iter().position(|norm| norm.signature.name == *name) {
            note_kept(town, NormId::new(index), &[agent.into()], cause);
        }
    }
}
