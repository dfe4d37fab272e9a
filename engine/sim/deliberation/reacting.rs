//! What the KB's `upon` lines and the scripts make of something that an agent has perceived.

use smallvec::SmallVec;

use super::View;
use super::thinker::{Deliberated, Scratch, Thinker, deliberate};
use crate::logic::Bindings;
use crate::model::*;
use crate::sim::mind::{Glimpse, GlimpseLog, Mind, Percept};
use crate::sim::policy::Intent;
use crate::sim::scenario::Follower;

pub fn react<'s>(
    view: &View,
    mind: &Mind,
    percept: &Percept,
    scratch: &'s mut Scratch,
) -> Deliberated<'s, (Vec<Intent>, Vec<Glimpse>)> {
    let log = GlimpseLog::default();
    let deliberated = deliberate(view, mind, scratch, Some(&log), |thinker, scripts| {
        let mut intents = Vec::new();
        if matches!(percept, Percept::Meeting(_)) && view.world.has_eyes_shut(mind.agent) {
            return intents;
        }
        if let Percept::Happening { action, is_start: false, args, is_seen, .. } = percept {
            let mut followers: SmallVec<[_; 4]> =
                view.rules.followers[action.index()].iter().collect();
            view.shuffle_rules(&mut followers, Some(mind.agent), |(follower, _)| match *follower {
                Follower::Goal(goal) => &view.model[goal].signature,
                Follower::Action(reflex) => &view.model[reflex].signature,
            });
            intents.extend(
                followers.iter().filter_map(|rule| declared(thinker, rule, args, *is_seen)),
            );
        }
        if let Percept::Stirring(stirring) = percept {
            let stirred = view.stirred_by(mind.agent, stirring).into_iter();
            intents.extend(stirred.filter_map(|(follower, args)| match follower {
                Follower::Goal(goal) => raised(thinker, goal, args),
                Follower::Action(_) => None,
            }));
        }
        intents.extend(view.policy.react(&thinker.viewpoint(), percept, scripts));
        intents
    });
    deliberated.map(|intents| (intents, log.into_glimpses()))
}

/// What one rule's `upon` calls for.
fn declared(
    thinker @ &Thinker { view, mind, truth, .. }: &Thinker,
    (follower, upon): &(Follower, Upon),
    happened: &[Value],
    is_seen: bool,
) -> Option<Intent> {
    let model = view.model;
    let signature = match *follower {
        Follower::Goal(goal) => &model[goal].signature,
        Follower::Action(mishap) if model[mishap].is_mishap() => return None,
        Follower::Action(reflex) => &model[reflex].signature,
    };
    let mut args: Values = smallvec::smallvec![Value::NOTHING; signature.parameters.len()];
    args[0] = mind.agent.into();
    // A sound does not say who made it.
    let is_known = |args: &Values| is_seen || args.len() == 1;
    let args =
        upon.bind(happened, args).filter(|args| is_known(args) && truth.fits(signature, args))?;
    match *follower {
        Follower::Goal(goal) => raised(thinker, goal, args),
        Follower::Action(reflex) => Some(Intent::Reflex(reflex, args)),
    }
}

fn raised(
    &Thinker { view, mind, beliefs, truth, .. }: &Thinker,
    goal: GoalId,
    args: Values,
) -> Option<Intent> {
    let holds = |when| beliefs.holds(when, &mut Bindings::from_slice(&args));
    let is_resting = mind.agenda.rests.of_whole_goal(goal, view.now).is_some();
    let arises = !is_resting
        && truth.fits(&view.model[goal].signature, &args)
        && view.model[goal].when.as_ref().is_none_or(holds);
    arises.then_some(Intent::Pursue(goal, args))
}
