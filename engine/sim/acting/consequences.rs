//! What comes of an action or a mishap: its effects, its chances, and all that others make of it.

use crate::base::{Dice, Number};
use crate::logic::{Bindings, Evaluator, Fact, Update, Updates, commit};
use crate::model::*;
use crate::sim::mind::{About, EntryId, Glimpse};
use crate::sim::{RecordKind, Town, Why};

pub struct Consequence {
    pub record: u64,
    pub updates: Updates,
    pub created: Vec<EntityId>,
}

impl Town {
    /// Runs `read` over the truth, in which `believes` looks into real minds.
    pub fn with_truth<T>(&self, read: impl FnOnce(Evaluator) -> T) -> T {
        let minds = |agent: EntityId, condition: &Expr, bindings: &mut Bindings| {
            self.mind(agent)
                .is_some_and(|mind| self.outlook(mind).evaluator().holds(condition, bindings))
        };
        read(self.world.evaluator(self.now).with_minds(&minds))
    }

    /// `None`, with a report, if some effect cannot take place.
    pub(super) fn resolve(&mut self, id: ActionId, args: &[Value]) -> Option<Updates> {
        let resolved = self.with_truth(|truth| {
            truth.resolve(&self.model[id].effects, &mut Bindings::from_slice(args))
        });
        resolved.map_err(|fault| self.report(fault)).ok()
    }

    /// Dice go by the instant, and what takes no time can be tried again and again in one.
    fn which_try(&self, action: &Action, owner: EntryId) -> Option<String> {
        (!action.chances.is_empty() && action.takes.is_none() && !action.moves()).then_some(())?;
        let step = self.course(owner).map_or(0, |own| own.next);
        Some(format!(" {} {} {step}", self.mind(owner.agent)?.burst.1, owner.serial))
    }

    fn is_lucky(&self, chance: &Chance, args: &[Value], attempt: &str) -> bool {
        let percent =
            self.with_truth(|truth| truth.number(&chance.percent, &mut Bindings::from_slice(args)));
        let source = args.first().and_then(|first| first.entity());
        let drawn = self
            .dice(source, &format!("{}{attempt}", self.model[chance.outcome].signature.name))
            .fraction()
            .times(Number::whole(100));
        percent.is_some() && drawn < percent && self.can_occur(chance.outcome, args)
    }

    /// `owner` is the entry whose step it is. The error comes with the happening that caused it.
    pub(super) fn come_about(
        &mut self,
        id: ActionId,
        args: &[Value],
        cause: Option<u64>,
        owner: Option<EntryId>,
    ) -> Result<Consequence, (Why, u64)> {
        let (model, source) = (self.model.clone(), args.first().and_then(|first| first.entity()));
        let (action, failure) = (&model[id], |why| (why, cause.unwrap_or_default()));
        let attempt = owner.and_then(|own| self.which_try(action, own)).unwrap_or_default();
        if let Some(chance) = action
            .chances
            .iter()
            .find(|chance| chance.instead && self.is_lucky(chance, args, &attempt))
        {
            return Err(self
                .occur(chance.outcome, args, cause)
                .map_or(failure(Why::Unknown), |record| (Why::Unlucky, record)));
        }
        let mut updates = self.resolve(id, args).ok_or(failure(Why::Unknown))?;
        // The last effect stands for the throw in plans. Here the flight decides where it lands.
        if action.throws.is_some() {
            updates.pop();
        }
        let is_watched = self.digest.draws_eyes[id.index()] || self.policy.notices(id, false);
        let mut witnesses = if is_watched { self.witnesses(id, args) } else { Vec::new() };
        let (stopped, bindings) = (&action.stops, &mut Bindings::from_slice(args));
        let stopped = self.world.evaluator(self.now).values(stopped, bindings);

        // A mishap is told as things were, and the end of an action as they have become.
        let early = match action.occasion {
            Some(_) => Some(self.record_by(None, None, RecordKind::Occasion(id), args, cause)),
            None => action.is_mishap().then(|| self.record(RecordKind::Mishap(id), args, cause)),
        };
        if let Some(started) = cause.filter(|_| !model.norms.is_empty() && !action.is_mishap()) {
            self.judge_end(id, args, started);
        }
        let created = match updates.is_empty() {
            true => Vec::new(),
            false => self.commit(&updates, self.dice(source, "create"), source),
        };
        let record = early.unwrap_or_else(|| self.record(RecordKind::Done(id), args, cause));
        if let Some((walker, started)) =
            source.zip(cause).filter(|_| !model.norms.is_empty() && action.moves())
        {
            self.judge_arrival(walker, started);
        }
        if is_watched && action.crosses {
            for beyond in self.witnesses(id, args) {
                match witnesses.iter_mut().find(|own| own.agent == beyond.agent) {
                    Some(own) => own.sees |= beyond.sees,
                    None => witnesses.push(beyond),
                }
            }
        }
        if !updates.is_empty() || !action.tells.is_empty() || is_watched {
            self.note_onlookers(id, args, is_watched.then_some(&witnesses), record);
        }
        self.show(&witnesses, record, owner);
        self.impress(&witnesses, id, source, &updates, record);
        self.pass_on(id, args, &witnesses, record);
        self.follow_up(&updates, &created, record);
        stopped
            .iter()
            .filter_map(|agent| agent.entity())
            .for_each(|agent| _ = self.stop(agent, record));
        self.throw(id, args, record);
        self.open_occasion(id, args, record);
        for chance in action.chances.iter().filter(|chance| !chance.instead) {
            if self.is_lucky(chance, args, &attempt) {
                self.occur(chance.outcome, args, Some(record));
            }
        }
        self.set_off_mishaps(id, args, record);
        Ok(Consequence { record, updates, created })
    }

    /// Breaks off all that an agent is doing.
    fn stop(&mut self, agent: EntityId, cause: u64) -> Option<()> {
        self.mind(agent)?
            .jobs(|own| own.running().is_some())
            .into_iter()
            .for_each(|job| _ = self.suspend(job, Some(cause)));
        Some(())
    }

    pub(in crate::sim) fn apply(
        &mut self,
        updates: &[Update],
        dice: Dice,
        source: Option<EntityId>,
        cause: u64,
    ) {
        let created = self.commit(updates, dice, source);
        self.follow_up(updates, &created, cause);
    }

    /// Gives what was created. What ends up on the street lies where `source` is.
    fn commit(
        &mut self,
        updates: &[Update],
        mut dice: Dice,
        source: Option<EntityId>,
    ) -> Vec<EntityId> {
        let removed = || {
            updates
                .iter()
                .find_map(|own| if let Update::Remove(thing) = own { Some(*thing) } else { None })
        };
        self.world.dropping_at =
            source.or_else(removed).and_then(|source| self.world.spot(source, self.now));
        for update in updates {
            match *update {
                Update::Remove(thing) => self.keep_in_ignorance(thing),
                Update::Set { entity, attribute, .. } => {
                    let own = About::Fact(Fact::Attribute(entity, attribute));
                    self.mind_mut(entity).into_iter().for_each(|mind| mind.memory.forget(&own));
                }
                _ => {}
            }
        }
        commit(&self.model, &mut self.world, updates, self.now, Some(&mut dice))
    }

    /// Sees to the minds and actions that committed updates have touched.
    fn follow_up(&mut self, updates: &[Update], created: &[EntityId], cause: u64) {
        self.note_changes(updates, cause);
        for update in updates {
            match *update {
                Update::Set { entity, attribute, .. } if attribute == self.model.core.holder => {
                    let walks = self
                        .mind(entity)
                        .map(|mind| mind.jobs(|own| own.running().is_some_and(|own| own.moves)));
                    walks.into_iter().flatten().for_each(|job| _ = self.suspend(job, Some(cause)));
                }
                Update::Set { attribute, .. } if self.model[attribute].is_layer => {
                    self.reconsider_all()
                }
                Update::Remove(entity) => self.see_off(entity, cause),
                _ => {}
            }
        }
        for &entity in created {
            if self.model.is_agent(entity) {
                self.raise_at_home(entity);
                self.enlist(entity);
            }
            self.schedule_mishaps_of(entity, |_| true);
        }
    }

    /// Ends every action in which a removed thing had a part, and all that it was doing itself.
    fn see_off(&mut self, thing: EntityId, cause: u64) {
        let own = self.mind(thing).map(|mind| mind.jobs(|_| true)).unwrap_or_default();
        let shared = own
            .iter()
            .copied()
            .filter(|&job| self.running(job).is_some_and(|own| own.request.is_some()));
        let spoilt: Vec<EntryId> =
            self.claims.owners(thing).map(|claim| claim.0).chain(shared).collect();
        for job in spoilt {
            let Some(request) = self.running(job).map(|own| own.request) else {
                continue;
            };
            let asker = self.owner_of(job, request).agent;
            if asker != thing {
                self.find_out(asker, &[Glimpse::Fact(Fact::Exists(thing))], Some(cause));
                self.fall_through(job, request, Why::Gone(thing), Some(cause));
            }
        }
        own.into_iter().for_each(|job| _ = self.give_up(job, Some(cause)));
        if self.mind(thing).is_some() {
            self.minds.take(thing);
        }
    }
}
