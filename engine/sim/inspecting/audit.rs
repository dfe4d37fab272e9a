//! The invariants that must hold between any two steps of a run, for tests to ask after.

use crate::base::Time;
use crate::logic::Facts;
use crate::model::Parts;
use crate::sim::acting::GLANCE;
use crate::sim::deliberation::View;
use crate::sim::mind::{ActivityState, Claim, Mind};

pub fn broken_invariants(view: &View) -> Vec<String> {
    let mut broken = Vec::new();
    let name = |thing| view.scenario.roster.id(view.model, thing);
    for mind in view.minds.all() {
        let faults = faults_of_mind(view, mind).into_iter();
        broken.extend(faults.map(|fault| format!("{}: {fault}", name(mind.agent))));
    }
    for thing in view.claims.things() {
        let claims: Vec<_> = view.claims.all_on(thing).collect();
        for (index, &(owner, claim)) in claims.iter().enumerate() {
            if view
                .minds
                .running(owner)
                .is_none_or(|activity| !activity.claimed.contains(&(thing, claim)))
            {
                broken.push(format!("a claim on {} has outlived its action", name(thing)));
            }
            let mut earlier = claims[..index].iter();
            if earlier.any(|&(other, theirs)| other != owner && theirs.conflicts_with(claim)) {
                broken.push(format!("{} is claimed twice", name(thing)));
            }
        }
        if !view.world.exists(thing) && claims.iter().any(|&(_, claim)| claim == Claim::Involved) {
            broken.push(format!("an action goes on with {}, which is gone", name(thing)));
        }
    }
    for (id, request) in view.requests.all() {
        let asker = request.asker;
        if view.minds.execution(asker).is_none_or(|execution| execution.asking != Some(id)) {
            broken.push(format!("a request of {} has outlived its step", name(asker.agent)));
        }
        if !request.deadline.map_or_else(|| view.is_under_way(id), |deadline| deadline >= view.now)
        {
            broken.push(format!(
                "a request of {} neither runs nor has a deadline",
                name(asker.agent)
            ));
        }
    }
    broken.sort();
    broken
}

fn faults_of_mind(view: &View, mind: &Mind) -> Vec<&'static str> {
    let (mut broken, mut held) = (Vec::new(), Parts::NONE);
    let mut check = |is_fine: bool, fault| broken.extend((!is_fine).then_some(fault));
    let is_open = |request| view.requests.get(request).is_some();
    let is_hosted = view.world.is_hosted(mind.agent);
    check(view.world.exists(mind.agent), "it is gone, and still has a mind");
    check(
        mind.attention.next_wake() <= mind.next_wake(),
        "it will sleep through something that is due",
    );
    for entry in mind.agenda.entries() {
        check(
            entry.assignment().is_none_or(|assignment| is_open(assignment.request)),
            "a request that is over is in its queue",
        );
        let Some(activity) = &entry.activity else { continue };
        check(!activity.parts.overlaps(held), "a body part is claimed twice");
        check(entry.turn.is_some() || entry.is_reflex(), "it acts out of turn");
        check(
            activity.is_running() || (activity.parts.is_empty() && activity.claimed.is_empty()),
            "it holds something while it waits",
        );
        let has_request = activity.request.is_some_and(is_open);
        let will_end = activity.due() != Time::NEVER || has_request || activity.awaits_host;
        check(will_end, "it waits with no deadline");
        check(!activity.awaits_host || is_hosted, "it waits for a host that it does not have");
        check(
            !matches!(activity.state, ActivityState::Joined) || has_request,
            "it has joined nothing",
        );
        held |= activity.parts;
    }
    let (mut dulling, mut dulled) = (
        Vec::from_iter(mind.dulling_actions(view.model)),
        view.world.dulling_actions(mind.agent).to_vec(),
    );
    dulling.sort_unstable();
    dulled.sort_unstable();
    check(dulling == dulled, "its senses are not as what it is doing has them");
    let walks = mind.agenda.activities().filter(|activity| activity.moves).count();
    check(walks <= 1, "it goes two ways at once");
    // One who keeps pace with another has no walk of its own, and thinks again at each glance.
    let may_be_keeping_pace = mind.attention.next_thought() <= view.now + GLANCE;
    let is_still = view.world.trip(mind.agent).is_none() && view.world.stride(mind.agent).is_none();
    check(is_still || !is_hosted, "the engine moves a body that is a host's");
    check(walks == 1 || is_still || may_be_keeping_pace, "it moves without walking");
    broken
}
