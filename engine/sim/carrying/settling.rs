//! Closes the gaps that an edit has left, and has everyone take it in.

use rustc_hash::FxHashSet;

use super::Differences;
use super::translation::Translation;
use crate::logic::Store;
use crate::model::*;
use crate::sim::acting::Claims;
use crate::sim::mind::{EntryId, Intention};
use crate::sim::{RecordKind, Town};

impl Town {
    pub(super) fn settle(
        &mut self,
        by: &Translation,
        differences: &Differences,
        added: &[EntityId],
        upset: &FxHashSet<EntityId>,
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
            let is_spoilt = |own: &Intention| {
                let has_moved = |arg: &Value| arg.entity().is_some_and(|own| upset.contains(&own));
                own.running().is_some_and(|own| {
                    by.is_edited(&model[own.action].signature) || own.args.iter().any(has_moved)
                })
            };
            let (spoilt, affected) =
                (mind.jobs(is_spoilt), mind.jobs(|own| self.meets_edited_norm(by, own)));
            for job in affected {
                self.course_mut(job).into_iter().for_each(|own| own.is_outdated = true);
            }
            spoilt.into_iter().for_each(|job| _ = self.suspend(job, cause));
            if let Some(mind) = self.mind_mut(agent) {
                mind.signs = 0;
                mind.burst.1 = 0;
                mind.queue
                    .iter_mut()
                    .flat_map(|own| &mut own.course)
                    .for_each(|own| own.is_fresh = false);
            }
        }
        self.reconsider_all();

        let is_edited = |action: ActionId| by.is_edited(&model[action].signature);
        self.schedule_first_mishaps(is_edited);
        added.iter().for_each(|&own| self.schedule_mishaps_of(own, |own| !is_edited(own)));
        self.open_calendar(is_edited);
        self.spread_news();
        self.track_missiles();
    }

    /// Whether a step to come falls under a norm that is new or different.
    fn meets_edited_norm(&self, by: &Translation, own: &Intention) -> bool {
        let (model, truth) = (&*self.model, self.world.evaluator(self.now));
        let is_edited = |&norm: &NormId| by.is_edited(&model[norm].signature);
        let edited = (0..model.norms.len()).map(NormId::new).filter(is_edited);
        let kept = edited.filter(|&norm| truth.keeps(own.job.agent, norm));
        let triggers: Vec<ActionId> =
            kept.flat_map(|norm| &model[norm].triggers).map(|own| own.action).collect();
        let is_under = |action: ActionId| {
            triggers.contains(&action)
                || (model[action].moves() && triggers.contains(&model.core.go))
        };
        let mut to_come = own.course.iter().flat_map(|own| own.to_come());
        to_come.any(|step| step.custom.iter().any(is_edited) || step.action().is_some_and(is_under))
    }

    /// A request stands only if all who are in it are still there, as they were.
    fn drop_broken_requests(&mut self, by: &Translation) {
        let is_whole = |id: u64| {
            let request = &self.requests[&id];
            !by.is_edited(&self.model[request.action].signature)
                && self.course(request.asker).is_some_and(|own| own.asking == Some(id))
                && request
                    .parties
                    .iter()
                    .filter_map(|own| own.1)
                    .all(|job| self.entry(job).is_some())
                && (request.deadline.is_some() || self.is_under_way(id))
        };
        let whole: FxHashSet<u64> =
            self.requests.keys().copied().filter(|&id| is_whole(id)).collect();
        self.requests.retain(|id, _| whole.contains(id));
        for mind in self.minds.values_mut() {
            mind.queue.retain(|own| own.duty().is_none_or(|own| whole.contains(&own.request)));
            for own in &mut mind.queue {
                own.activity.take_if(|own| own.request.is_some_and(|id| !whole.contains(&id)));
                own.course
                    .iter_mut()
                    .for_each(|own| _ = own.asking.take_if(|id| !whole.contains(id)));
            }
        }
    }

    /// Frees the claims, stops the walks and ends the occasions that nothing is behind any more.
    fn drop_loose_ends(&mut self) {
        let (mut claims, mut things) =
            (Claims::default(), self.claims.things().collect::<Vec<_>>());
        things.sort_unstable();
        for thing in things {
            let is_held = |own: &(EntryId, _)| self.running(own.0).is_some();
            self.claims
                .owners(thing)
                .filter(is_held)
                .for_each(|own| claims.take(own.0, &[(thing, own.1)]));
        }
        self.claims = claims;
        let is_adrift = |&thing: &EntityId| {
            !self.mind(thing).is_some_and(|own| own.activities().any(|own| own.moves))
        };
        let adrift: Vec<EntityId> =
            self.world.movers().map(|own| own.0).filter(is_adrift).collect();
        adrift.into_iter().for_each(|own| self.stop_walking(own));
        for (action, occasion) in self.model.clone().actions.iter().enumerate() {
            let Some(relation) = occasion.occasion.as_ref().map(|own| own.relation) else {
                continue;
            };
            for args in self.world.tuples(relation) {
                if !self
                    .occasions
                    .values()
                    .any(|own| own.action.index() == action && own.args[..] == args[..])
                {
                    self.world.relate(relation, &args, false);
                }
            }
        }
    }
}
