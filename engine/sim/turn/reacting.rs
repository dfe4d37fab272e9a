//! Acts on what an agent makes of what it has perceived, and of what it has been asked.

use crate::model::*;
use crate::sim::acting::{act_by_reflex, agree};
use crate::sim::deliberation::{self, Answer, SECOND_THOUGHTS};
use crate::sim::mind::{About, Mind, Note, Percept, Response};
use crate::sim::outcomes::{Operation, perform, tell_aside, tell_fact_aside};
use crate::sim::parts::RecordKind;
use crate::sim::policy::Intent;
use crate::sim::sensing::is_oblivious;
use crate::sim::town::Town;

pub fn react(town: &mut Town, agent: EntityId) {
    while let Some(mind) = town.minds.get_mut(agent)
        && let Some(percept) = mind.attention.take_due_percept(town.now)
    {
        let reaction = town.deliberate(agent, |view, mind, scratch| {
            (!mind.agenda.is_played()).then(|| deliberation::react(view, mind, &percept, scratch))
        });
        if matches!(percept, Percept::Morning) {
            town.await_morning(agent);
        }
        let Some((intents, glimpses)) = reaction else { continue };
        town.senses().learn(agent, &glimpses);
        let (cause, root) = match percept {
            Percept::Happening { id, root, .. } => (Some(id), Some(root)),
            Percept::News(_, known) => (known.cause, known.cause),
            Percept::Stirring(stirring) => (Some(stirring.cause), Some(stirring.cause)),
            Percept::Story(.., cause) => (Some(cause), None),
            Percept::Meeting(_) | Percept::Morning => (None, None),
        };
        intents.into_iter().for_each(|intent| act_on(town, agent, intent, cause, root));
    }
}

/// `root` is the happening that began the chain of reactions that this one is part of.
pub fn act_on(
    town: &mut Town,
    agent: EntityId,
    intent: Intent,
    cause: Option<u64>,
    root: Option<u64>,
) {
    let now = town.now;
    match intent {
        Intent::Pursue(goal, args) => {
            let Some(mind) = town.minds.get_mut(agent) else { return };
            if mind.agenda.rests.again_at(&town.model, goal, &args, now).is_some() {
                return;
            }
            if root.is_some_and(|root| {
                has_taken_every_step(mind, &town.model[goal], root)
                    || !mind.attention.respond_once(root, Response::Goal(goal))
            }) {
                return;
            }
            mind.agenda.ask(goal, args, cause, root, now);
        }
        Intent::Drop(goal) => {
            let held =
                town.minds.get(agent).into_iter().flat_map(|mind| mind.agenda.entries_of(goal));
            for entry in held.map(|entry| entry.id).collect::<Vec<_>>() {
                let Some(mind) = town.minds.get_mut(agent) else { return };
                // Or a goal whose `when` still holds would be back in the same breath.
                mind.agenda.rests.after_dropping(goal, now + SECOND_THOUGHTS);
                perform(town, Operation::GiveUp { entry, cause });
            }
        }
        Intent::Reflex(action, args) => {
            if act_by_reflex(town, action, &args, cause, root).is_none() {
                return;
            }
        }
        Intent::Tell(listener, fact) => {
            return tell_fact_aside(town, [agent, listener], (fact, None), cause);
        }
        Intent::Claim(listener, fact, value) => {
            return tell_fact_aside(town, [agent, listener], (fact, Some(value)), cause);
        }
        Intent::TellOf(listener, deed, pattern, claiming) => {
            return tell_aside(town, [agent, listener], (deed, &pattern), claiming, cause);
        }
        Intent::Say(words, things) => {
            let args: Values = std::iter::once(agent.into()).chain(things).collect();
            town.record(RecordKind::Said(words.into()), &args, cause);
            return;
        }
        Intent::Forget(fact) => {
            town.minds
                .get_mut(agent)
                .into_iter()
                .for_each(|mind| mind.beliefs.forget(&About::Fact(fact.clone())));
            return town.senses().alert(agent);
        }
        Intent::ForgetDeed(deed) => {
            town.world.forget_deeds(agent, |memory| memory.deed == deed);
            return town.senses().alert(agent);
        }
        Intent::Prioritise(goal, priority) => {
            let Some(mind) = town.minds.get_mut(agent) else { return };
            let priorities = &mut mind.notes.get_or_insert_default().priorities;
            let old = match priority {
                Some(priority) => priorities.insert(goal, priority),
                None => priorities.remove(&goal),
            };
            if old == priority {
                return;
            }
            mind.agenda.forget_rankings();
        }
        Intent::Note(key, note) => {
            let Some(mind) = town.minds.get_mut(agent) else { return };
            let notes = &mut mind.notes.get_or_insert_default().values;
            _ = if note == Note::Nothing { notes.remove(&key) } else { notes.insert(key, note) };
            return;
        }
    }
    town.wake(agent);
}

/// Whether the agent has already done, in one chain of reactions, all that a goal lists.
fn has_taken_every_step(mind: &Mind, goal: &Goal, root: u64) -> bool {
    let is_taken = |call: &Call| match call.task {
        Task::Action(action) => mind.attention.has_responded(root, Response::Action(action)),
        Task::Event(_) => false,
    };
    !goal.steps.is_empty() && goal.steps.iter().all(is_taken)
}

/// Agrees to or refuses each request that has just reached an agent.
pub fn answer_requests(town: &mut Town, agent: EntityId) {
    let Some(mind) = town.minds.get(agent).filter(|mind| !mind.agenda.is_played()) else { return };
    for entry in mind.agenda.select(|entry| entry.is_unanswered() && entry.not_before <= town.now) {
        if is_oblivious(town.present(), agent) {
            return;
        }
        let answer = town.deliberate(agent, |view, mind, scratch| {
            let (_, request, _) = view.request_behind(entry)?;
            Some(deliberation::answer(view, mind, request, scratch))
        });
        match answer {
            Some(Answer::Agree(value)) => agree(town, entry, value, None),
            Some(Answer::Refuse(reason)) => perform(town, Operation::Refuse { entry, reason }),
            None => {}
        }
    }
}
