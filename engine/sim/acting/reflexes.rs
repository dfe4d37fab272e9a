//! Actions that are taken at once and with no plan: reflexes, and those that the timeline compels.

use std::cmp::Reverse;

use crate::base::{Number, Time};
use crate::logic::Bindings;
use crate::model::*;
use crate::sim::Town;
use crate::sim::mind::{Purpose, Response, Turn};

impl Town {
    /// Lays an action over whatever the agent is doing, if the parts for it are free. It takes
    /// nothing from any other entry, and does not wait.
    pub(in crate::sim) fn act_by_reflex(
        &mut self,
        id: ActionId,
        args: Values,
        cause: Option<u64>,
        root: Option<u64>,
    ) -> Option<()> {
        let (agent, now) = (args[0].entity()?, self.now);
        let lowest = Turn { value: Number::MIN, seniority: Reverse(u32::MAX) };
        let parts = self.room(self.mind(agent)?, lowest, None).without_reservations().admits(
            &self.world,
            agent,
            id,
            &args,
        )?;
        self.model.may_perform(agent.kind(), Task::Action(id)).then_some(())?;
        let dodged = self.model[id]
            .dodges
            .as_ref()
            .map(|own| self.world.evaluator(now).entity(own, &mut Bindings::from_slice(&args)));
        dodged
            .is_none_or(|thing| self.in_the_air().any(|own| Some(own.0) == thing))
            .then_some(())?;
        let claimed = self.prepare(agent, id, &args).ok()?;
        let mind = self.mind_mut(agent)?;
        root.is_none_or(|root| mind.responds(root, Response::Action(id))).then_some(())?;
        let own = mind.add(Purpose::Reflex(id), args.clone(), now);
        (own.cause, own.root, own.not_before) = (cause, root, Time::NEVER);
        let job = own.job;
        self.begin(&[(job, parts)], job, id, &args, claimed, None)
    }

    /// It is taken like a reflex, but first clears the way, and gives way to nothing.
    pub(in crate::sim) fn compel(
        &mut self,
        agent: EntityId,
        action: ActionId,
        args: Values,
        cause: u64,
    ) -> Option<()> {
        for job in self.mind(agent)?.jobs(|own| own.activity.is_some()) {
            self.cut_short(job, Some(cause));
            self.suspend(job, Some(cause));
        }
        self.act_by_reflex(action, args, Some(cause), None);
        self.wake(agent);
        let own = self
            .mind_mut(agent)?
            .queue
            .last_mut()
            .filter(|own| own.cause == Some(cause) && own.running().is_some())?;
        own.turn = Some(Turn { value: Number::MAX, seniority: Reverse(0) });
        Some(())
    }
}
