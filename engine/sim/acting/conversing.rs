//! Takes a conversation from one turn to the next.

use super::manners::{judge_silence, judge_start};
use super::routes::draw_duration;
use crate::base::{MINUTE, Millis, Time};
use crate::logic::{Bindings, Fault, Grounds};
use crate::model::*;
use crate::sim::deliberation::{choose_reply, has_nothing_to_tell, narrow_to_wanted, open_replies};
use crate::sim::mind::{ActivityState, EntryId};
use crate::sim::outcomes::{Operation, find_witnesses, perform, woken_by};
use crate::sim::parts::{Player, RecordKind, Talk};
use crate::sim::town::Town;

/// Residents who have not finished by then are going round in a circle.
const MOST_TURNS: u32 = 500;
const ENDLESS: &str =
    "it has gone on for 500 turns; give each `back to` a way out, such as `once` on its choices";
/// After so long with no answer from the player, the others leave it.
const PATIENCE: Millis = 2 * MINUTE;

/// Whether an entry has broken this very conversation off, and will now go on with it.
pub fn is_taken_up_again(town: &Town, owner: EntryId, action: ActionId, args: &Values) -> bool {
    town.talks.get(owner).is_some_and(|talk| (talk.action, &talk.args) == (action, args))
}

/// A turn that was broken off is taken again.
pub fn open(town: &mut Town, owner: EntryId, action: ActionId, args: &Values, cause: u64) {
    let earlier =
        is_taken_up_again(town, owner, action, args).then(|| town.talks.take(owner)).flatten();
    let fresh = || Talk {
        action,
        args: args.clone(),
        position: 0,
        cause,
        is_speaking: false,
        taken: Vec::new(),
        turns: 0,
    };
    town.talks.put(owner, Talk { cause, is_speaking: false, ..earlier.unwrap_or_else(fresh) });
}

/// The entry whose step a performer's conversation is, and how far that has got.
fn talk_of(town: &Town, performer: EntryId) -> Option<(EntryId, &Talk)> {
    let activity = town
        .minds
        .running(performer)
        .filter(|activity| matches!(activity.state, ActivityState::Talking { .. }))?;
    let owner = town.requests.owner(performer, activity.request);
    Some((owner, town.talks.get(owner)?))
}

fn beat<'m>(model: &'m Model, talk: &Talk) -> Option<&'m Beat> {
    model[talk.action].conversation.as_ref()?.beats.get(talk.position)
}

fn set_due(town: &mut Town, performer: EntryId, delay: Millis) {
    let next = town.now + delay;
    if let Some(activity) =
        town.minds.entry_mut(performer).and_then(|entry| entry.activity.as_mut())
    {
        activity.state = ActivityState::Talking { next };
    }
    if let Some(mind) = town.minds.get_mut(performer.agent) {
        town.schedule.nudge(mind, next);
    }
}

/// The turn that was under way is over, or the conversation has just begun.
pub fn talk_on(town: &mut Town, performer: EntryId) {
    let model = town.model.clone();
    if talk_of(town, performer).is_none()
        && let Some(activity) = town.minds.running(performer).cloned()
    {
        let owner = town.requests.owner(performer, activity.request);
        open(town, owner, activity.action, &activity.args, activity.started);
    }
    let mut grounds = Grounds::new();
    let beats = talk_of(town, performer)
        .and_then(|(_, talk)| model[talk.action].conversation.as_ref())
        .map_or(0, |talk| talk.beats.len());
    // With more beats than it has and nothing said, it could only be going round.
    for _ in 0..=2 * beats {
        let Some((owner, talk)) = talk_of(town, performer) else { return };
        let mut talk = talk.clone();
        if let Some(Beat::Menu { replies, .. }) = beat(&model, &talk) {
            town.trace(|tracer| tracer.note_menu(&talk, replies));
        }
        let view = town.view();
        let bindings = &mut Bindings::from_slice(&talk.args);
        match beat(&model, &talk) {
            None => break,
            Some(_) if talk.turns >= MOST_TURNS => {
                town.report(Fault { span: model[talk.action].signature.span, why: ENDLESS });
                break;
            }
            Some(&Beat::Jump(target)) => talk.position = target,
            Some(Beat::Unless(condition, target)) => {
                let holds = view.with_truth(|truth| truth.holds(condition, bindings));
                if holds {
                    view.truth().add_grounds(condition, bindings, &mut grounds);
                }
                talk.position = if holds { talk.position + 1 } else { *target };
            }
            Some(&Beat::Turn(turn)) if talk.is_speaking => {
                end_turn(town, owner, talk, turn);
                continue;
            }
            Some(&Beat::Turn(turn))
                if has_nothing_to_tell(&view, turn.action, &turn.args(&talk.args)) =>
            {
                talk.position += 1
            }
            Some(&Beat::Turn(turn)) => {
                match begin_turn(town, [performer, owner], talk, turn, std::mem::take(&mut grounds))
                {
                    0 => continue,
                    _ => return,
                }
            }
            Some(Beat::Menu { replies, if_none }) => {
                let speaker = replies
                    .first()
                    .and_then(|reply| view.minds.get(talk.args[reply.turn.speaker].entity()?));
                let mut open = speaker
                    .map(|speaker| open_replies(&view, &town.talks, &talk, speaker, replies))
                    .unwrap_or_default();
                match speaker.filter(|_| !open.is_empty()) {
                    Some(speaker) if speaker.agenda.is_played() => {
                        return await_player(town, [performer, owner], talk);
                    }
                    // The speaker thinks first: the last turn may have raised a goal that wants one.
                    Some(_)
                        if !talk.is_speaking
                            && model.lookup.steered_talks.contains(&talk.action) =>
                    {
                        town.talks.put(owner, Talk { is_speaking: true, ..talk });
                        return set_due(town, performer, 1);
                    }
                    speaker => match speaker.and_then(|speaker| {
                        narrow_to_wanted(&view, &talk, speaker, view.minds.entry(owner), &mut open);
                        choose_reply(&view, &talk, speaker, &open)
                    }) {
                        Some(reply) => {
                            reply.when.iter().chain(&reply.priority).for_each(|expr| {
                                view.truth().add_grounds(expr, bindings, &mut grounds)
                            });
                            take_reply(town, &mut talk, reply);
                        }
                        None => talk.position = *if_none,
                    },
                }
                talk.is_speaking = false;
            }
        }
        town.talks.put(owner, talk);
    }
    if let Some((owner, _)) = talk_of(town, performer) {
        // Finishing reads which choices were made.
        perform(town, Operation::Finish(performer));
        town.talks.take(owner);
    }
}

fn take_reply(town: &mut Town, talk: &mut Talk, reply: &Reply) {
    talk.position = reply.leads_to;
    if !talk.taken.contains(&reply.leads_to) {
        talk.taken.push(reply.leads_to);
    }
    let rest = reply.again_after.as_ref().and_then(|rest| {
        town.present().truth().number(rest, &mut Bindings::from_slice(&talk.args))
    });
    if let Some(rest) = rest {
        town.talks.rest(
            reply.turn.action,
            reply.turn.args(&talk.args),
            town.now + rest.thousandths(),
        );
    }
}

/// Gives how long it takes. One with no words takes no time.
fn begin_turn(
    town: &mut Town,
    [performer, owner]: [EntryId; 2],
    talk: Talk,
    turn: Turn,
    mut causes: Grounds,
) -> Millis {
    let (model, args) = (town.model.clone(), turn.args(&talk.args));

    let pace = model[talk.action]
        .conversation
        .as_ref()
        .filter(|_| model[turn.action].is_spoken())
        .map(|conversation| &conversation.pace);
    let lasts = pace.map_or(0, |pace| {
        draw_duration(&town.view(), performer.agent, talk.action, pace, &talk.args).max(1)
    });
    causes.insert(0, talk.cause);
    let started = town.record(RecordKind::Action(turn.action), &args, causes);
    town.talks
        .put(owner, Talk { cause: started, is_speaking: true, turns: talk.turns + 1, ..talk });
    set_due(town, performer, lasts);
    // A player who has no line in it is no partner, but hears it out too.
    if let Some(agent) = town.player.as_ref().map(Player::agent)
        && args.contains(&agent.into())
        && town.present().truth().is_at(agent, performer.agent)
        && let Some(player) = &mut town.player
    {
        player.listen_until(town.now + lasts);
    }
    for agent in woken_by(town, turn.action, &args) {
        perform(town, Operation::Rouse { agent, cause: started });
    }
    judge_start(town, turn.action, &args, started);
    if town.policy.notices(turn.action, true) {
        let witnesses = find_witnesses(town, turn.action, &args, true);
        town.senses().show(&witnesses, started, None);
    }
    lasts
}

fn end_turn(town: &mut Town, owner: EntryId, talk: Talk, turn: Turn) {
    let (args, cause) = (turn.args(&talk.args), talk.cause);
    town.talks.put(owner, Talk { position: talk.position + 1, is_speaking: false, ..talk });
    if town.present().truth().fits(&town.model[turn.action].signature, &args) {
        perform(town, Operation::strike(turn.action, &args, Some(cause)));
    }
}

/// At a menu, `is_speaking` says that the player has been asked already.
fn await_player(town: &mut Town, [performer, owner]: [EntryId; 2], talk: Talk) {
    if talk.is_speaking {
        town.talks.take(owner);
        perform(town, Operation::GiveUp { entry: owner, cause: Some(talk.cause) });
        let Some(agent) = town.player.as_ref().map(Player::agent) else { return };
        return judge_silence(town, agent, (talk.action, &talk.args), talk.cause);
    }
    town.talks.put(owner, Talk { is_speaking: true, ..talk });
    set_due(town, performer, PATIENCE);
    if let Some(player) = &mut town.player {
        player.prompt_now(town.now);
    }
}

/// The performer's entry of a conversation that waits for an agent to choose, and what is open.
pub fn awaited_replies(town: &Town, agent: EntityId) -> Option<(EntryId, Vec<(&Reply, Values)>)> {
    let (view, mind) = (town.view(), town.minds.get(agent)?);
    mind.agenda.entries().iter().filter(|entry| entry.running().is_some()).find_map(|entry| {
        let performer = view.performer_of(entry.id)?;
        let (_, talk) = talk_of(town, performer)?;
        let Beat::Menu { replies, .. } = beat(&town.model, talk)? else { return None };
        let open = open_replies(&view, &town.talks, talk, mind, replies).into_iter();
        let theirs = open
            .map(|reply| (reply, reply.turn.args(&talk.args)))
            .filter(|(_, args)| args[0] == agent.into());
        Some((performer, theirs.collect()))
    })
}

/// The conversation that waits for an agent to choose, with its arguments.
pub fn talk_awaiting(town: &Town, agent: EntityId) -> Option<(ActionId, Values)> {
    let (performer, _) = awaited_replies(town, agent).filter(|(_, open)| !open.is_empty())?;
    talk_of(town, performer).map(|(_, talk)| (talk.action, talk.args.clone()))
}

/// When a conversation goes on in which an agent has only to listen.
pub fn next_turn_in_talk(town: &Town, agent: EntityId) -> Option<Time> {
    let running =
        town.minds.get(agent)?.agenda.entries().iter().filter(|entry| entry.running().is_some());
    let mut activities =
        running.filter_map(|entry| town.minds.running(town.view().performer_of(entry.id)?));
    let next = activities.find_map(|activity| match activity.state {
        ActivityState::Talking { next } => Some(next),
        _ => None,
    })?;
    talk_awaiting(town, agent).is_none().then_some(next)
}

/// An agent is no longer played, so a conversation that waits for its choice goes on.
pub fn stop_awaiting(town: &mut Town, agent: EntityId) {
    let awaited = awaited_replies(town, agent).filter(|(_, open)| !open.is_empty());
    if let Some(performer) = awaited.map(|(performer, _)| performer) {
        set_due(town, performer, 0);
    }
}

/// The player makes a choice that a conversation is waiting for.
pub fn reply(town: &mut Town, agent: EntityId, choice: ActionId, cause: u64) {
    let Some((performer, open)) = awaited_replies(town, agent) else { return };
    let Some(reply) =
        open.iter().find(|(reply, _)| reply.turn.action == choice).map(|open| open.0.clone())
    else {
        return;
    };
    let Some((owner, talk)) = talk_of(town, performer) else { return };
    let mut talk = talk.clone();
    take_reply(town, &mut talk, &reply);
    // A player may go round as often as they like.
    begin_turn(
        town,
        [performer, owner],
        Talk { turns: 0, ..talk },
        reply.turn,
        Grounds::from_slice(&[cause]),
    );
}
