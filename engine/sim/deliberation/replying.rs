//! Which choices of a conversation are open, and which one a resident makes.

use super::View;
use super::gossip::best_news;
use super::weighing::DEFAULT_PRIORITY;
use crate::base::{Number, draw_lot, stable_hash};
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

/// By the speaker's beliefs.
pub fn open_replies<'r>(
    view: &View,
    talks: &Talks,
    talk: &Talk,
    speaker: &Mind,
    replies: &'r [Reply],
) -> Vec<&'r Reply> {
    let (believed, bindings) = (view.beliefs(speaker), &mut Bindings::from_slice(&talk.args));
    let is_open = |reply: &&Reply| {
        let args = reply.turn.args(&talk.args);
        !(reply.is_once && talk.taken.contains(&reply.leads_to))
            && (reply.again_after.is_none()
                || talks
                    .rests_until(reply.turn.action, &args)
                    .is_none_or(|until| until <= view.now))
            && reply.when.as_ref().is_none_or(|when| believed.evaluator().holds(when, bindings))
            && !has_nothing_to_tell(view, reply.turn.action, &args)
    };
    replies.iter().filter(is_open).collect()
}

/// What a choice's breaches of the speaker's own norms cost.
fn offence(view: &View, beliefs: Evaluator, mind: &Mind, action: ActionId, args: &[Value]) -> i64 {
    let model = view.model;
    let is_broken = |(norm, bound): &(NormId, Values)| match model[*norm].timing {
        Timing::Never | Timing::Instead => true,
        Timing::Before => !mind.obligations.has_prepared(view.truth(), *norm, bound),
        Timing::After => false,
    };
    let broken = beliefs.kept_norms_on(mind.agent, action, args).into_iter().filter(is_broken);
    broken.map(|(norm, _)| model[norm].offence.0).fold(0, i64::saturating_add)
}

/// Whether a choice pays what a norm requires of its speaker, or gives what one of its goals wants.
fn serves(view: &View, beliefs: Evaluator, mind: &Mind, talk: &Talk, reply: &Reply) -> bool {
    let (action, args) = (reply.turn.action, reply.turn.args(&talk.args));
    let mut debts =
        mind.obligations.debts().iter().filter(|debt| beliefs.keeps(mind.agent, debt.norm));
    if debts.any(|debt| beliefs.fulfils(debt.norm, &debt.bound, action, &args)) {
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

/// One that serves a goal or a norm, if it is worth anything. Otherwise the dice decide, in
/// proportion to what each is worth. If none is worth anything, it is the least bad.
pub fn choose_reply<'r>(
    view: &View,
    talk: &Talk,
    speaker: &Mind,
    open: &[&'r Reply],
) -> Option<&'r Reply> {
    let believed = view.beliefs(speaker);
    let (beliefs, bindings) = (believed.evaluator(), &mut Bindings::from_slice(&talk.args));
    let mut weigh = |&reply: &&'r Reply| {
        let priority = reply
            .priority
            .as_ref()
            .map_or(Some(DEFAULT_PRIORITY), |priority| beliefs.number(priority, bindings));
        let cost = offence(view, beliefs, speaker, reply.turn.action, &reply.turn.args(&talk.args));
        let worth = priority.unwrap_or(Number::ZERO).0.saturating_sub(cost).min(1 << 50);
        (reply, worth, worth > 0 && serves(view, beliefs, speaker, talk, reply))
    };
    let mut weighed: Vec<_> = open.iter().map(&mut weigh).collect();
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
