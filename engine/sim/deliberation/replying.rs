//! Which choices of a conversation are open, and which one a resident makes.

use super::View;
use super::gossip::best_news;
use super::weighing::DEFAULT_PRIORITY;
use crate::base::{Number, Time, draw_lot, stable_hash};
use crate::logic::{Bindings, Evaluator};
use crate::model::*;
use crate::planner::would_meet_a_want;
use crate::sim::mind::Mind;
use crate::sim::parts::{Talk, Talks};

/// Whether a turn is there to pass on news, and its speaker has none for those in the conversation.
pub fn has_nothing_to_tell(view: &View, action: ActionId, args: &[Value]) -> bool {
    let (turn, Some(speaker)) = (&view.model[action], args[0].entity()) else { return true };
    let bindings = &mut Bindings::from_slice(args);
    turn.tells.iter().filter(|telling| matches!(telling.message, Message::Deeds)).any(|telling| {
        let listeners: Vec<EntityId> = match &telling.listener {
            Some(listener) => view.truth().entity(listener, bindings).into_iter().collect(),
            None => turn.roles.iter().filter_map(|role| args[role.slot].entity()).collect(),
        };
        best_news(view, speaker, &listeners).is_none()
    })
}

/// Why a choice is not open.
#[derive(Clone, Copy)]
pub enum Closed {
    /// It is `once`, and has been made.
    Spent,
    RestsUntil(Time),
    /// The speaker does not believe its `when`.
    Unmet,
    NothingToTell,
}

pub fn why_closed(
    view: &View,
    talks: &Talks,
    talk: &Talk,
    beliefs: Evaluator,
    reply: &Reply,
) -> Option<Closed> {
    let (action, args) = (reply.turn.action, reply.turn.args(&talk.args));
    let rest = reply.again_after.as_ref().and_then(|_| talks.rests_until(action, &args));
    let holds = |when| beliefs.holds(when, &mut Bindings::from_slice(&talk.args));
    if reply.is_once && talk.taken.contains(&reply.leads_to) {
        Some(Closed::Spent)
    } else if let Some(until) = rest.filter(|&until| view.now < until) {
        Some(Closed::RestsUntil(until))
    } else if !reply.when.as_ref().is_none_or(holds) {
        Some(Closed::Unmet)
    } else {
        has_nothing_to_tell(view, action, &args).then_some(Closed::NothingToTell)
    }
}

pub fn open_replies<'r>(
    view: &View,
    talks: &Talks,
    talk: &Talk,
    speaker: &Mind,
    replies: &'r [Reply],
) -> Vec<&'r Reply> {
    let believed = view.beliefs(speaker);
    let is_open =
        |reply: &&Reply| why_closed(view, talks, talk, believed.evaluator(), reply).is_none();
    replies.iter().filter(is_open).collect()
}

/// What a choice's breaches of the speaker's own norms cost.
fn offence(view: &View, beliefs: Evaluator, mind: &Mind, action: ActionId, args: &[Value]) -> i64 {
    let model = view.model;
    let is_broken = |(norm, bound): &(NormId, Values)| {
        model[*norm].is_broken_by_trigger(|| mind.has_prepared(view.truth(), *norm, bound))
    };
    let broken = beliefs.kept_norms_on(mind.agent, action, args).into_iter().filter(is_broken);
    broken.map(|(norm, _)| model[norm].offence.0).fold(0, i64::saturating_add)
}

/// Its priority, less the cost of its breaches.
pub fn weight_of_reply(
    view: &View,
    beliefs: Evaluator,
    speaker: &Mind,
    talk: &Talk,
    reply: &Reply,
) -> Number {
    let bindings = &mut Bindings::from_slice(&talk.args);
    let priority = reply
        .priority
        .as_ref()
        .map_or(Some(DEFAULT_PRIORITY), |priority| beliefs.number(priority, bindings));
    let cost = offence(view, beliefs, speaker, reply.turn.action, &reply.turn.args(&talk.args));
    Number(priority.unwrap_or(Number::ZERO).0.saturating_sub(cost).min(1 << 50))
}

/// Whether a choice pays what a norm requires of its speaker, or gives what one of its goals wants.
fn serves(view: &View, beliefs: Evaluator, mind: &Mind, talk: &Talk, reply: &Reply) -> bool {
    let (action, args) = (reply.turn.action, reply.turn.args(&talk.args));
    let mut debts =
        mind.obligations.debts().iter().filter(|debt| beliefs.keeps(mind.agent, debt.norm));
    if debts.any(|debt| debt.is_furthered_by(beliefs, action, &args)) {
        return true;
    }
    let turns = view.model[talk.action]
        .conversation
        .iter()
        .flat_map(|conversation| conversation.turns_from(reply.leads_to));
    let steps: Vec<_> = turns
        .filter(|turn| !view.model[turn.action].effects.is_empty())
        .map(|turn| (turn.action, turn.args(&talk.args)))
        .collect();
    let goals = mind.agenda.entries().iter().filter_map(|entry| {
        let (goal, given) = (
            &view.model[entry.goal()?],
            entry.execution.as_ref().map_or(&entry.args, |execution| &execution.given),
        );
        (given.len() >= goal.given().len()).then_some((&goal.wants[..], &given[..]))
    });
    !steps.is_empty()
        && view.with_situation(mind, |situation| would_meet_a_want(situation, &steps, goals))
}

/// Whether a norm of the speaker's requires a choice instead of `other`, or before it and unmade.
pub(super) fn is_required(
    view: &View,
    (beliefs, speaker): (Evaluator, &Mind),
    talk: &Talk,
    reply: &Reply,
    (timing, other): (Timing, &Reply),
) -> bool {
    let args = reply.turn.args(&talk.args);
    let norms =
        beliefs.kept_norms_on(speaker.agent, other.turn.action, &other.turn.args(&talk.args));
    norms.into_iter().any(|(id, bound)| {
        let norm = &view.model[id];
        norm.timing == timing
            && norm.is_broken_by_trigger(|| speaker.has_prepared(view.truth(), id, &bound))
            && norm
                .requires
                .stages
                .first()
                .is_some_and(|first| beliefs.fulfils(first, &bound, reply.turn.action, &args))
    })
}

/// One that serves a goal or a norm, if it is worth anything. Otherwise the dice decide, in
/// proportion to what each is worth. If none is worth anything, it is the least bad.
pub fn choose_reply<'r>(
    view: &View,
    talk: &Talk,
    speaker: &Mind,
    open: &[&'r Reply],
) -> Option<&'r Reply> {
    let believed = view.beliefs(speaker);
    let beliefs = believed.evaluator();
    let weigh = |&reply: &&'r Reply| {
        let worth = weight_of_reply(view, beliefs, speaker, talk, reply).0;
        let is_called_for = || {
            let replaces = |other: &&Reply| {
                is_required(view, (beliefs, speaker), talk, reply, (Timing::Instead, other))
            };
            serves(view, beliefs, speaker, talk, reply) || open.iter().any(replaces)
        };
        (reply, worth, worth > 0 && is_called_for())
    };
    let mut weighed: Vec<_> = open.iter().map(weigh).collect();
    let mut dice = view.dice(Some(speaker.agent), "reply");
    let salt = dice.below(u64::MAX);
    weighed.sort_by_cached_key(|(reply, ..)| {
        draw_lot([salt, stable_hash(&view.model[reply.turn.action].signature.name)])
    });
    let any_serves = weighed.iter().any(|&(.., serves)| serves);
    let drawn_from =
        || weighed.iter().filter(|&&(_, worth, serves)| worth > 0 && serves == any_serves);
    let total: i64 = drawn_from().map(|reply| reply.1).sum();
    if total == 0 {
        return weighed.iter().max_by_key(|reply| reply.1).map(|reply| reply.0);
    }
    let mut left = dice.below(total as u64) as i64;
    let is_drawn = |reply: &&(&Reply, i64, bool)| {
        left -= reply.1;
        left < 0
    };
    drawn_from().find(is_drawn).map(|reply| reply.0)
}
