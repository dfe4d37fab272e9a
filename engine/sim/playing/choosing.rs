//! Hands an agent to the player, and carries out what the player has chosen.

use super::chances::{note_chances, note_debts_passed_up, tie_up_loose_ends};
use super::options::Choice;
use super::player_view::PlayerView;
use crate::base::{Number, SECOND};
use crate::model::*;
use crate::sim::acting::{
    agree, judge_silence, let_norms_arise, next_turn_in_talk, reply, stop_awaiting, talk_awaiting,
};
use crate::sim::mind::{Activity, Entry, EntryId, Execution, Purpose};
use crate::sim::outcomes::{Operation, due_on_arrival, judge_answer, perform, settle_states};
use crate::sim::parts::{Player, RecordKind};
use crate::sim::town::Town;

const WORTH_OF_A_DEED: Number = Number::whole(1_000);
/// More than a deed, since the player chose to accept it later.
const WORTH_OF_A_REQUEST: Number = Number::whole(1_001);
/// Less than a deed, which the player sees through first.
const WORTH_OF_LISTENING: Number = Number::whole(999);

impl Town {
    /// The agent drops whatever it was doing.
    pub fn take_over(&mut self, agent: EntityId) {
        let cause = self.record(RecordKind::Chose("play".into()), &[agent.into()], []);
        drop_entries(self, agent, cause, |_| true);
        let Some(mind) = self.minds.get_mut(agent) else { return };
        mind.agenda.hand_to_player();
        mind.attention.ignore_percepts();
        let mut player = Player::new(agent, self.now);
        if !self.scenario.strangers.is_empty() {
            let truth = self.present().truth();
            let home = |agent| truth.attribute(agent, self.model.core.home).entity();
            let agents = self.world.entities(self.model.core.agent);
            let housemates =
                agents.filter(|&other| home(agent).is_some() && home(other) == home(agent));
            housemates.for_each(|housemate| player.learn_name(housemate));
        }
        self.player = Some(player);
        self.spread_news();
    }

    /// The player's agent sees through what was last chosen, and thinks for itself again.
    pub fn release_player(&mut self) {
        let Some(agent) = self.player().map(Player::agent) else { return };
        self.record(RecordKind::Chose("release".into()), &[agent.into()], []);
        self.player = None;
        if let Some(mind) = self.minds.get_mut(agent) {
            mind.agenda.take_from_player();
        }
        stop_awaiting(self, agent);
        self.senses().alert(agent);
        self.await_morning(agent);
        self.spread_news();
    }

    /// Puts the player's answer to a question in the chronicle.
    pub fn note_answer(&mut self, question: QuestionId, is_right: bool) {
        let Some(agent) = self.player().map(Player::agent) else { return };
        self.record(RecordKind::Answered(question, is_right), &[agent.into()], []);
    }

    /// The choice must be one of those that there are now. `name` is for the chronicle.
    pub fn take_choice(&mut self, choice: &Choice, name: &str) {
        let Some(agent) = self.player().map(Player::agent) else { return };
        let cause = self.record(RecordKind::Chose(name.into()), &[agent.into()], []);
        judge_walk_if_there(self, agent);
        note_chances(self, choice, cause);
        note_debts_passed_up(self, agent, choice, cause);
        judge_as_answer(self, agent, choice, cause);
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
        if let Some(next) = next_turn_in_talk(self, agent) {
            self.player.iter_mut().for_each(|player| player.hold_until(next));
        }
    }
}

/// A walk that may now be broken off has got the player into its place all the same.
fn judge_walk_if_there(town: &mut Town, agent: EntityId) {
    let is_there = |walk: &&Activity| {
        let place = walk.args.get(1).and_then(|place| place.entity());
        town.model[walk.action].moves()
            && place.is_some_and(|place| town.present().truth().is_at(agent, place))
    };
    let walk = town.minds.get(agent).and_then(|mind| mind.agenda.activities().find(is_there));
    let Some(started) = walk.map(|walk| walk.started) else { return };
    for operation in due_on_arrival(town, agent, started) {
        perform(town, operation);
    }
}

/// An agent sets about an action that was picked for it, and asks any partners. It is not tried again.
pub fn take_on_deed(town: &mut Town, agent: EntityId, action: ActionId, args: &Values, cause: u64) {
    // A request that the player has not answered goes on waiting, and so do a resident's goals.
    let is_played = town.is_played(agent);
    let is_replaced = |entry: &Entry| entry.is_chosen() || (is_played && !entry.is_unanswered());
    drop_entries(town, agent, cause, is_replaced);
    if let Some(mind) = town.minds.get_mut(agent) {
        mind.agenda.forget_rebuffs();
    }
    let chooser = town.minds.get(agent).map(|mind| PlayerView {
        view: town.view(),
        mind,
        replies: Vec::new(),
        acquaintances: &[],
    });
    if let Some(plan) = chooser.and_then(|chooser| chooser.plan_choice(action, args))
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

/// After each step: sees to what has fallen due for the player, and lets others speak to them.
pub fn keep_up(town: &mut Town) {
    let Some(agent) = town.player().map(Player::agent) else { return };
    let_norms_arise(town, agent);
    settle_states(town, agent);
    for entry in town.minds.select(agent, Entry::is_unanswered) {
        if is_only_spoken_to(town, entry) {
            agree(town, entry, WORTH_OF_LISTENING, None);
            town.wake(agent);
            // Any others in it take a moment to agree.
            town.player.iter_mut().for_each(|player| player.hold_until(town.now + SECOND));
        }
    }
    if town.part().is_some() && !town.is_player_busy() && town.is_play_over() {
        tie_up_loose_ends(town, agent);
    }
}

/// Nobody has to agree to a conversation with someone who is beside them.
fn is_only_spoken_to(town: &Town, entry: EntryId) -> bool {
    let view = town.view();
    view.request_behind(entry).is_some_and(|(_, request, _)| {
        view.model[request.action].conversation.is_some()
            && !town.is_walking(entry.agent)
            && view.truth().is_at(entry.agent, request.asker.agent)
    })
}

/// Judges a choice as an answer to whoever is waiting for one.
fn judge_as_answer(town: &mut Town, agent: EntityId, choice: &Choice, cause: u64) {
    let Some((action, args)) = &choice.deed else { return };
    if choice.request.is_some() {
        judge_answer(town, agent, (Timing::Ignoring, false), (*action, args), cause);
        if choice.verb == Verb::Accept {
            judge_answer(town, agent, (Timing::Refusing, false), (*action, args), cause);
        }
    } else if let Some((talk, things)) = talk_awaiting(town, agent) {
        match town.model[*action].is_turn {
            true => {
                drop(judge_answer(town, agent, (Timing::Ignoring, false), (talk, &things), cause))
            }
            false => judge_silence(town, agent, (talk, &things), cause),
        }
    }
}
