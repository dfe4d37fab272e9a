//! Steps that name a choice in a conversation. Such a step is the conversation, and is done only if
//! the choice is made in it.

use super::View;
use super::replying::is_required;
use crate::model::*;
use crate::planner::Work;
use crate::sim::mind::{Activity, Entry, Mind};
use crate::sim::parts::Talk;

/// What a goal or an event lists as an entry's next step, or with no plan yet, as its only one.
pub(super) fn next_call<'m>(model: &'m Model, entry: &Entry) -> Option<&'m Call> {
    let of_goal = &model[entry.goal()?].steps;
    let Some(execution) = entry.execution.as_ref().filter(|_| entry.has_begun()) else {
        return of_goal.first().filter(|_| of_goal.len() == 1);
    };
    let step = entry.next_step()?;
    let listed = match step.within.map(|event| execution.plan.steps[event as usize].work) {
        Some(Work::Method(event, method)) => &model[event].methods.get(method as usize)?.steps,
        _ => of_goal,
    };
    listed.iter().rev().nth(step.listed?.into()).filter(|call| call.task == step.work.task())
}

/// The choice that an entry's next step names, if the step is this very conversation.
pub fn wanted_choice<'m>(view: &View<'m>, entry: &Entry, talk: &Talk) -> Option<&'m Reply> {
    wanted_in(view, entry, talk.action, &talk.args)
}

fn wanted_in<'m>(
    view: &View<'m>,
    entry: &Entry,
    whole: ActionId,
    args: &[Value],
) -> Option<&'m Reply> {
    let model = view.model;
    let call = next_call(model, entry).filter(|call| call.task == Task::Action(whole))?;
    let choice = call.choice?;
    let is_this_one = if entry.has_begun() {
        entry.next_step()?.args[..] == *args
    } else {
        let is_as_listed = |(arg, &taken): (&Expr, &Value)| match arg.free >> entry.args.len() {
            0 => view.truth().entity(arg, &mut entry.args[..].into()) == taken.entity(),
            // It was left to the planner.
            _ => arg.slot().is_some(),
        };
        model[entry.goal()?].seeks.is_none() && call.args.iter().zip(args).all(is_as_listed)
    };
    let mut replies = model[whole].conversation.as_ref()?.replies();
    replies.find(|reply| reply.turn.action == choice).filter(|_| is_this_one)
}

/// Whether an agent is in the conversation that a goal needs already, and so has no call to open one.
pub fn awaits_its_choice(view: &View, entry: &Entry) -> bool {
    let may_serve = |doing: &Activity| {
        doing.is_running() && wanted_in(view, entry, doing.action, &doing.args).is_some()
    };
    !view.model.lookup.steered_talks.is_empty()
        && !entry.has_begun()
        && view
            .minds
            .get(entry.id.agent)
            .is_some_and(|mind| mind.agenda.activities().any(may_serve))
}

/// Whether a choice has been made, or one that its speaker's norms require instead.
pub fn is_made(view: &View, talk: &Talk, wanted: &Reply) -> bool {
    let replies = view.model[talk.action].conversation.iter().flat_map(Conversation::replies);
    let speaker = talk.args[wanted.turn.speaker].entity().and_then(|agent| view.minds.get(agent));
    let stands_in = |made: &Reply| {
        speaker.is_some_and(|mind| {
            let believed = view.beliefs(mind);
            is_required(view, (believed.evaluator(), mind), talk, made, (Timing::Instead, wanted))
        })
    };
    let mut made = replies.filter(|reply| talk.taken.contains(&reply.leads_to));
    made.any(|made| made.leads_to == wanted.leads_to || stands_in(made))
}

/// Narrows a menu to what a step of the speaker's own calls for, or one that it has agreed to
/// perform for `owner`. Its norms come first, and then whatever leads to the choice.
pub fn narrow_to_wanted(
    view: &View,
    talk: &Talk,
    speaker: &Mind,
    owner: Option<&Entry>,
    open: &mut Vec<&Reply>,
) {
    if !view.model.lookup.steered_talks.contains(&talk.action) {
        return;
    }
    let asker = owner.filter(|_| talk.args[0] == speaker.agent.into());
    let entries = asker.into_iter().chain(speaker.agenda.entries());
    let mut wanted = entries.filter_map(|entry| wanted_choice(view, entry, talk));
    let Some(wanted) = wanted.find(|wanted| !is_made(view, talk, wanted)) else { return };
    let Some(conversation) = &view.model[talk.action].conversation else { return };
    let leads = conversation.leading_to(wanted.leads_to);
    let believed = view.beliefs(speaker);
    let is_custom = |reply: &&Reply| {
        [Timing::Instead, Timing::Before].into_iter().any(|timing| {
            is_required(view, (believed.evaluator(), speaker), talk, reply, (timing, wanted))
        })
    };
    if open.iter().any(is_custom) {
        open.retain(is_custom);
    } else if open.iter().any(|reply| leads[reply.leads_to]) {
        open.retain(|reply| leads[reply.leads_to]);
    }
}
