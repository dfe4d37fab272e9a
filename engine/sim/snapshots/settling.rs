//! Closes the gaps that an edit has left, and has everyone take it in.

use rustc_hash::FxHashSet;

use super::{Differences, Translation};
use crate::logic::Store;
use crate::model::*;
use crate::sim::acting::Claims;
use crate::sim::mind::Intention;
use crate::sim::{RecordKind, Town};

impl Town {
    pub(super) fn settle(
        &mut self,
        by: &Translation,
        differences: &Differences,
        added: &[EntityId],
        displaced: &FxHashSet<EntityId>,
    ) {
        let model = self.model.clone();
        let cause = (!differences.changes.is_empty())
            .then(|| self.record(RecordKind::Reload(Box::new(differences.clone())), &[], []));
        self.halted = false;
        self.drop_broken_requests(by);
        self.drop_loose_ends();

        let agents: Vec<EntityId> = self.world.entities(model.core.agent).collect();
        for agent in agents {
            let Some(mind) = self.mind(agent) else {
                self.enlist(agent);
                continue;
            };
            let has_moved = |arg: &Value| arg.entity().is_some_and(|arg| displaced.contains(&arg));
            let is_spoilt = |entry: &Intention| {
                entry.running().is_some_and(|activity| {
                    by.is_edited(&model[activity.action].signature)
                        || activity.args.iter().any(has_moved)
                })
            };
            let (spoilt, affected) =
                (mind.jobs(is_spoilt), mind.jobs(|entry| self.meets_edited_norm(by, entry)));
            for job in affected {
                self.course_mut(job).into_iter().for_each(|course| course.is_outdated = true);
            }
            spoilt.into_iter().for_each(|job| _ = self.suspend(job, cause));
            if let Some(mind) = self.mind_mut(agent) {
                mind.signs = 0;
                mind.burst.1 = 0;
                mind.queue
                    .iter_mut()
                    .flat_map(|entry| &mut entry.course)
                    .for_each(|course| course.is_fresh = false);
            }
        }
        self.reconsider_all();

        let is_edited = |action: ActionId| by.is_edited(&model[action].signature);
        self.schedule_first_mishaps(is_edited);
        added
            .iter()
            .for_each(|&thing| self.schedule_mishaps_of(thing, |action| !is_edited(action)));
        self.open_calendar(is_edited);
        self.spread_news();
        self.track_missiles();
    }

    /// Whether a step to come falls under a norm that is new or different.
    fn meets_edited_norm(&self, by: &Translation, entry: &Intention) -> bool {
        let (model, truth) = (&*self.model, self.world.evaluator(self.now));
        let is_edited = |&norm: &NormId| by.is_edited(&model[norm].signature);
        let edited = (0..model.norms.len()).map(NormId::new).filter(is_edited);
        let kept = edited.filter(|&norm| truth.keeps(entry.job.agent, norm));
        let triggers: Vec<ActionId> =
            kept.flat_map(|norm| &model[norm].triggers).map(|trigger| trigger.action).collect();
        let is_under = |action: ActionId| {
            triggers.contains(&action)
                || (model[action].moves() && triggers.contains(&model.core.go))
        };
        let mut to_come = entry.course.iter().flat_map(|course| course.to_come());
        to_come.any(|step| step.custom.iter().any(is_edited) || step.action().is_some_and(is_under))
    }

    /// A request stands only if all who are in it are still there, as they were.
    fn drop_broken_requests(&mut self, by: &Translation) {
        let is_whole = |id: u64| {
            let request = &self.requests[&id];
            !by.is_edited(&self.model[request.action].signature)
                && self.course(request.asker).is_some_and(|course| course.asking == Some(id))
                && request
                    .parties
                    .iter()
                    .filter_map(|&(_, entry)| entry)
                    .all(|job| self.entry(job).is_some())
                && (request.deadline.is_some() || self.is_under_way(id))
        };
        let whole: FxHashSet<u64> =
            self.requests.keys().copied().filter(|&id| is_whole(id)).collect();
        let is_broken = |id: u64| !whole.contains(&id);
        self.requests.retain(|id, _| whole.contains(id));
        for mind in self.minds.values_mut() {
            let queue = &mut mind.queue;
            queue.retain(|entry| entry.duty().is_none_or(|duty| whole.contains(&duty.request)));
            for entry in queue {
                entry.activity.take_if(|activity| activity.request.is_some_and(is_broken));
                if let Some(course) = &mut entry.course {
                    course.asking.take_if(|&mut id| is_broken(id));
                }
            }
        }
    }

    /// Frees the claims, stops the walks and ends the occasions that nothing is behind any more.
    fn drop_loose_ends(&mut self) {
        let (mut claims, mut things) =
            (Claims::default(), self.claims.things().collect::<Vec<_>>());
        things.sort_unstable();
        for thing in things {
            for (owner, claim) in self.claims.owners(thing) {
                if self.running(owner).is_some() {
                    claims.take(owner, &[(thing, claim)]);
                }
            }
        }
        self.claims = claims;
        let is_adrift = |&thing: &EntityId| {
            !self.mind(thing).is_some_and(|mind| mind.activities().any(|activity| activity.moves))
        };
        let adrift: Vec<EntityId> =
            self.world.movers().map(|&(thing, _)| thing).filter(is_adrift).collect();
        adrift.into_iter().for_each(|thing| self.stop_walking(thing));
        for (id, action) in self.model.clone().actions.iter().enumerate() {
            let Some(occasion) = &action.occasion else { continue };
            for args in self.world.tuples(occasion.relation) {
                let mut running = self.occasions.values();
                if !running.any(|on| on.action.index() == id && on.args[..] == args[..]) {
                    self.world.relate(occasion.relation, &args, false);
                }
            }
        }
    }
}
