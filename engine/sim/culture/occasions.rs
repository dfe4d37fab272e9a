//! Occasions begin by the calendar, give goals to those who have roles, and end.

use crate::base::Time;
use crate::logic::{Bindings, GO_ON, Update};
use crate::model::*;
use crate::save;
use crate::sim::mind::EntryId;
use crate::sim::schedule::Due;
use crate::sim::snapshots::{Capture, Translation};
use crate::sim::{RecordKind, Town};

/// An occasion that is on.
pub struct Gathering {
    pub action: ActionId,
    pub args: Values,
    /// The entries of those who have roles in it.
    pub jobs: Vec<EntryId>,
}

impl Gathering {
    /// `start` is the happening that began it.
    pub fn capture(&self, start: u64) -> save::Occasion {
        save::Occasion(start, self.action.capture(), self.args.capture(), self.jobs.capture())
    }

    /// Also gives the happening that began it.
    pub fn restore(saved: &save::Occasion, by: &Translation) -> Option<(u64, Self)> {
        let save::Occasion(start, action, args, entries) = saved;
        let (action, args) = by.action_with_args(*action, args)?;
        Some((*start, Gathering { action, args, jobs: EntryId::restore_all(entries, by) }))
    }
}

impl Town {
    pub(in crate::sim) fn open_calendar(&mut self, is_new: impl Fn(ActionId) -> bool) {
        let model = self.model.clone();
        for (id, action) in
            model.actions.iter().enumerate().filter(|own| is_new(ActionId::new(own.0)))
        {
            let is_on = self.occasions.values().any(|own| own.action.index() == id);
            for (line, &(period, offset)) in
                action.occasion.iter().flat_map(|own| &own.calendar).enumerate()
            {
                let (id, latest) =
                    (ActionId::new(id), self.now + -(self.now - Time(offset)).rem_euclid(period));
                // One that is under way when the scene starts holds from the first instant.
                if !is_on
                    && action.occasion.as_ref().is_some_and(|own| self.now < latest + own.lasts)
                {
                    self.lateness = self.now - latest;
                    self.keep_calendar(id, line);
                    self.lateness = 0;
                } else {
                    self.schedule.put_on_agenda(latest + period, Due::Calendar(id, line));
                }
            }
        }
    }

    /// It begins for each thing that can be its first parameter.
    pub(in crate::sim) fn keep_calendar(&mut self, id: ActionId, line: usize) {
        let model = self.model.clone();
        let parameters = &model[id].signature.parameters;
        let firsts = parameters
            .first()
            .map_or(vec![None], |first| self.world.entities(first.kind).map(Some).collect());
        for first in firsts {
            let args = first
                .map(Value::from)
                .into_iter()
                .chain(std::iter::repeat(Value::NOTHING))
                .take(parameters.len())
                .collect();
            self.befall(id, args, None);
        }
        model[id].occasion.iter().for_each(|own| {
            self.schedule.put_on_agenda(
                self.now + (own.calendar[line].0 - self.lateness),
                Due::Calendar(id, line),
            )
        });
    }

    pub(in crate::sim) fn open_occasion(
        &mut self,
        id: ActionId,
        args: &[Value],
        start: u64,
    ) -> Option<()> {
        let (model, now) = (self.model.clone(), self.now);
        let occasion = model[id].occasion.as_ref()?;
        self.announce(occasion, args, true, start);
        let mut jobs = Vec::new();
        for Casting { player, filter, goal, args: given } in &occasion.roles {
            let (truth, mut cast) = (self.world.evaluator(now), Vec::new());
            let _ = truth.each_satisfying(
                player,
                filter,
                &mut Bindings::from_slice(args),
                &mut |agent, bindings| {
                    cast.push((agent, truth.values(given, bindings)));
                    GO_ON
                },
            );
            cast.retain(|own| self.fits(&model[*goal].signature, &own.1));
            for (agent, given) in cast {
                let Some(mind) = self
                    .mind_mut(agent)
                    .filter(|mind| !mind.is_played && !mind.intends(*goal, &given))
                else {
                    continue;
                };
                mind.ask(*goal, given, Some(start), None, now);
                jobs.extend(mind.queue.last().map(|own| own.job));
                self.wake(agent);
            }
        }
        self.occasions.insert(start, Gathering { action: id, args: args.into(), jobs });
        self.schedule
            .put_on_agenda(now + (occasion.lasts - self.lateness).max(1), Due::Close(start));
        Some(())
    }

    pub(in crate::sim) fn close_occasion(&mut self, start: u64) -> Option<()> {
        let Gathering { action: id, args, jobs } = self.occasions.remove(&start)?;
        let model = self.model.clone();
        let end = self.record_by(None, None, RecordKind::Over(id), &args, [start]);
        if !self.occasions.values().any(|own| own.action == id && own.args == args) {
            self.announce(model[id].occasion.as_ref()?, &args, false, end);
        }
        for job in jobs {
            self.give_up(job, Some(end));
            self.wake(job.agent);
        }
        Some(())
    }

    fn announce(&mut self, occasion: &Occasion, args: &[Value], holds: bool, cause: u64) {
        self.apply(
            &[Update::Relate { relation: occasion.relation, args: args.into(), holds }],
            self.dice(None, "create"),
            None,
            cause,
        );
    }
}
