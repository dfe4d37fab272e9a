//! The invariants that must hold between any two steps of a run, for tests to ask after.

use super::Town;
use super::acting::Claim;
use super::mind::{Mind, State};
use super::space::Underway;
use crate::logic::Facts;
use crate::model::Parts;

impl Town {
    /// One line for each invariant that is broken.
    pub fn audit(&self) -> Vec<String> {
        let mut broken = Vec::new();
        let name = |thing| self.scenario.roster.id(&self.model, thing);
        for mind in self.minds.values() {
            broken.extend(
                self.audit_mind(mind)
                    .into_iter()
                    .map(|fault| format!("{}: {fault}", name(mind.agent))),
            );
        }
        for thing in self.claims.things() {
            let claims: Vec<_> = self.claims.owners(thing).collect();
            for (index, &(job, claim)) in claims.iter().enumerate() {
                if self.running(job).is_none_or(|own| !own.claimed.contains(&(thing, claim))) {
                    broken.push(format!("a claim on {} has outlived its action", name(thing)));
                }
                if claims[..index]
                    .iter()
                    .any(|other| other.0 != job && other.1.conflicts_with(claim))
                {
                    broken.push(format!("{} is claimed twice", name(thing)));
                }
            }
            if !self.world.exists(thing) && claims.iter().any(|own| own.1 == Claim::Involved) {
                broken.push(format!("an action goes on with {}, which is gone", name(thing)));
            }
        }
        for (&id, request) in &self.requests {
            if self.course(request.asker).is_none_or(|course| course.asking != Some(id)) {
                broken.push(format!(
                    "a request of {} has outlived its step",
                    name(request.asker.agent)
                ));
            }
            if !request
                .deadline
                .map_or_else(|| self.is_under_way(id), |deadline| deadline >= self.now)
            {
                broken.push(format!(
                    "a request of {} neither runs nor has a deadline",
                    name(request.asker.agent)
                ));
            }
        }
        broken.sort();
        broken
    }

    fn audit_mind(&self, mind: &Mind) -> Vec<&'static str> {
        let (mut broken, mut held) = (Vec::new(), Parts::NONE);
        let mut check = |is_fine: bool, fault| broken.extend((!is_fine).then_some(fault));
        check(self.world.exists(mind.agent), "it is gone, and still has a mind");
        check(mind.wakes <= mind.next_wake(), "it will sleep through something that is due");
        for own in &mind.queue {
            check(
                own.duty().is_none_or(|duty| self.requests.contains_key(&duty.request)),
                "a request that is over is in its queue",
            );
            let Some(activity) = &own.activity else { continue };
            check(!activity.parts.overlaps(held), "a body part is claimed twice");
            check(own.turn.is_some() || own.is_reflex(), "it acts out of turn");
            check(
                activity.is_running() || (activity.parts.is_empty() && activity.claimed.is_empty()),
                "it holds something while it waits",
            );
            let has_request = activity.request.is_some_and(|id| self.requests.contains_key(&id));
            check(
                activity.due() != crate::base::Time::NEVER || has_request,
                "it waits with no deadline",
            );
            check(!matches!(activity.state, State::Joined) || has_request, "it has joined nothing");
            held |= activity.parts;
        }
        let walks = mind.activities().filter(|own| own.moves).count();
        check(walks <= 1, "it goes two ways at once");
        check(
            walks == 1 || !matches!(self.world.underway(mind.agent), Some(Underway::Walking(_))),
            "it moves without walking",
        );
        broken
    }
}
