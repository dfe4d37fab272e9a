//! Keeps an agent from a walk that a higher goal would at once make it undo.

use smallvec::SmallVec;

use super::progress::Progress;
use super::punctuality::put_off;
use crate::base::{HOUR, MINUTE, Millis};
use crate::logic::Bindings;
use crate::model::*;
use crate::sim::deliberation::{Post, may_outrank, post_left_by};
use crate::sim::mind::EntryId;
use crate::sim::town::Town;
use crate::sim::tracing::{Rival, Thought};

/// The walk is thought of again after this long, at most.
const PAUSE: Millis = 5 * MINUTE;
/// The reason to keep out of a place may have gone unseen, so the agent goes to look this often.
const STAYS_AWAY: Millis = HOUR;

pub fn put_off_if_it_leaves_a_post(
    town: &mut Town,
    id: EntryId,
    action: ActionId,
    args: &[Value],
) -> Progress {
    let Some((place, Post { goal, args, until })) = post_left(town, id, action, args) else {
        return Progress::Settled;
    };
    let (now, is_in_sight) = (town.now, town.present().sees(id.agent, place));
    let keeps_out = town.model[goal].wants.iter().any(|want| want.condition.op == Op::Not);
    let Some(entry) = town.minds.entry_mut(id) else { return Progress::Settled };
    let mut again = until.min(now + PAUSE);
    if keeps_out && entry.shuns_until(place, now).is_none() {
        if entry.stop_shunning(place) && !is_in_sight {
            return Progress::Settled;
        }
        entry.shun(place, until.min(now + STAYS_AWAY), now);
        // Another venue may do.
        again = now;
    }
    let rival = Rival { rule: town.model[goal].signature.clone(), args, value: None };
    town.trace(|tracer| tracer.note(id, Thought::WouldUndo(rival)));
    put_off(town, id, again.max(now + 1))
}

/// With the place that the step goes to. The player goes where it likes.
fn post_left(
    town: &mut Town,
    id: EntryId,
    action: ActionId,
    args: &[Value],
) -> Option<(EntityId, Post)> {
    let (view, Some(Travel::To(place))) = (town.view(), &town.model[action].travel) else {
        return None;
    };
    let (mind, entry) = view.minds.with_entry(id).filter(|(_, entry)| !entry.is_chosen())?;
    let (worth, mut posts) = (entry.turn?.value, SmallVec::<[GoalId; 2]>::new());
    let all = view.rules.posts[id.agent.kind().index()].iter().copied();
    posts.extend(
        all.filter(|&post| entry.goal() != Some(post) && may_outrank(&view, mind, post, worth)),
    );
    if posts.is_empty() {
        return None;
    }
    let place = view.truth().entity(place, &mut Bindings::from_slice(args))?;
    let post = town.deliberate_on(id, |view, mind, _, scratch| {
        post_left_by(view, mind, &posts, (place, worth), scratch)
    })??;
    Some((place, post))
}
