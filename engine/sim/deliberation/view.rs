//! All of a town that a deliberation may read. Any number of threads can share one.

use super::sampling::sample;
use super::waiting::expected_wait;
use crate::base::{Dice, Number, Time, draw_lot, stable_hash};
use crate::logic::{Bindings, Evaluator, FaultLog};
use crate::model::*;
use crate::planner::Owed;
use crate::planner::Situation;
use crate::sim::mind::{
    ActivityState, BeliefView, Debt, Entry, EntryId, Mind, RequestId, Stirring,
};
use crate::sim::parts::{Cast, Claims, Minds, Request, Requests, Reservations};
use crate::sim::policy::Policy;
use crate::sim::present::Present;
use crate::sim::scenario::{Follower, RuleIndex, Scenario};
use crate::sim::world::World;

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub scenario: &'a Scenario,
    pub model: &'a Model,
    pub rules: &'a RuleIndex,
    pub world: &'a World,
    pub now: Time,
    /// A deliberation swaps this for its own.
    pub faults: &'a FaultLog,
    pub minds: &'a Minds,
    pub requests: &'a Requests,
    pub claims: &'a Claims,
    pub reservations: &'a Reservations,
    pub policy: &'a dyn Policy,
}

impl<'a> View<'a> {
    pub fn present(&self) -> Present<'a> {
        let Self { scenario, model, rules, world, now, faults, .. } = *self;
        Present { scenario, model, rules, world, now, faults }
    }

    /// In it, everyone is taken to believe the truth.
    pub fn truth(&self) -> Evaluator<'a> {
        self.present().truth()
    }

    pub fn beliefs(&self, mind: &'a Mind) -> BeliefView<'a> {
        self.present().beliefs(mind)
    }

    /// Runs `read` over the truth, in which `believes` looks into real minds.
    pub fn with_truth<T>(&self, read: impl FnOnce(Evaluator) -> T) -> T {
        let believes = |agent: EntityId, condition: &Expr, bindings: &mut Bindings| {
            let mind = self.minds.get(agent);
            mind.is_some_and(|mind| self.beliefs(mind).evaluator().holds(condition, bindings))
        };
        read(self.truth().with_minds(&believes))
    }

    /// Whether all the things of an action or a mishap are there, and its needs hold.
    pub fn is_possible(&self, id: ActionId, args: &[Value]) -> bool {
        let (action, bindings) = (&self.model[id], &mut Bindings::from_slice(args));
        self.truth().fits(&action.signature, args)
            && self.with_truth(|truth| action.needs.iter().all(|need| truth.meets(need, bindings)))
    }

    /// Dice for one thing's one purpose at this instant.
    pub fn dice(&self, thing: Option<EntityId>, purpose: &str) -> Dice {
        let key = |thing| match self.minds.get(thing) {
            Some(mind) => mind.key,
            None => self.scenario.roster.key(self.model, thing),
        };
        let (seed, now) = (self.scenario.seed, self.now.0 as u64);
        Dice::new(&[seed, thing.map_or(0, key), stable_hash(purpose), now])
    }

    /// Of equal things, a chooser takes the one for which this is lowest.
    pub fn tie_break(&self, chooser: EntityId, thing: EntityId) -> u64 {
        self.truth().tie_break(chooser, thing)
    }

    /// Puts rules that answer one happening in an order of this instant's drawing. `source` is whose
    /// happening, or whose answer, it is.
    pub fn shuffle_rules<T>(
        &self,
        rules: &mut [T],
        source: Option<EntityId>,
        rule: impl Fn(&T) -> &'a Signature,
    ) {
        if rules.len() > 1 {
            let keys = [
                self.scenario.seed,
                source.map_or(0, |source| self.world.lots.of(source)),
                self.now.0 as u64,
            ];
            rules.sort_by_key(|each| {
                draw_lot(keys.into_iter().chain([stable_hash(&rule(each).name)]))
            });
        }
    }

    /// Each goal and mishap that waits for what an agent has made of a deed, with its arguments as
    /// far as they are given.
    pub fn stirred_by(&self, agent: EntityId, stirring: &Stirring) -> Vec<(Follower, Values)> {
        let signature = |follower: Follower| match follower {
            Follower::Goal(goal) => &self.model[goal].signature,
            Follower::Action(mishap) => &self.model[mishap].signature,
        };
        let mut found = Vec::new();
        for (name, things) in stirring.deed.readings() {
            for (follower, upon) in
                self.rules.stirred.get(&(stirring.stir, name)).into_iter().flatten()
            {
                let parameters = &signature(*follower).parameters;
                let mut args: Values = smallvec::smallvec![Value::NOTHING; parameters.len()];
                args[0] = agent.into();
                let fits = |(arg, wanted): (&Value, &Parameter)| {
                    arg.entity().is_none_or(|thing| self.model.is_a(thing.kind(), wanted.kind))
                };
                if bind_slots(&upon.slots, things, &mut args)
                    && bind_slots(&[upon.other], &[stirring.other.into()], &mut args)
                    && args.iter().zip(parameters).all(fits)
                {
                    found.push((*follower, args));
                }
            }
        }
        self.shuffle_rules(&mut found, Some(agent), |&(follower, _)| signature(follower));
        found
    }

    /// How far off a venue seems to an agent, in percent. If everyone ranked venues alike, they
    /// would all find the same shelf empty.
    pub(super) fn taste(&self, agent: EntityId, venue: EntityId) -> i64 {
        200 - self.scenario.roster.taste(self.model, self.scenario.seed, agent, venue).0 / 10_000
    }

    /// `None` until the request has reached everyone.
    pub fn cast(&self, id: RequestId) -> Option<Cast> {
        self.requests.get(id)?.cast(self.model)
    }

    /// For the entry of one who was asked: the request, and the happening that the entry last
    /// followed from.
    pub fn request_behind(&self, id: EntryId) -> Option<(RequestId, &'a Request, Option<u64>)> {
        let entry = self.minds.entry(id)?;
        let request = entry.assignment()?.request;
        Some((request, self.requests.get(request)?, entry.cause))
    }

    /// Whether everyone with a role in a request is in the middle of its action.
    pub fn is_under_way(&self, id: RequestId) -> bool {
        let is_in =
            |entry| self.minds.running(entry).is_some_and(|doing| doing.request == Some(id));
        self.cast(id).is_some_and(|cast| cast.into_iter().all(is_in))
    }

    /// Whether someone has just been asked, and is about to say yes or no.
    pub fn is_being_answered(&self, id: RequestId) -> bool {
        let mut asked = self.requests.get(id).into_iter().flat_map(|request| request.entries());
        asked.any(|entry| self.minds.entry(entry).is_some_and(Entry::is_unanswered))
    }

    /// The entry that keeps the time and the claims of the action in which this one has a share.
    pub fn performer_of(&self, id: EntryId) -> Option<EntryId> {
        let request = self.minds.entry(id)?.activity.as_ref()?.request;
        match request.and_then(|request| self.cast(request)) {
            Some(cast) => cast.first().copied(),
            None => Some(id),
        }
    }

    /// Whether an entry's action ends in this very millisecond. Nothing interrupts such a one.
    pub fn is_ending(&self, id: EntryId) -> bool {
        let activity = self.performer_of(id).and_then(|performer| self.minds.running(performer));
        activity.is_some_and(|activity| {
            matches!(activity.state, ActivityState::Acting { .. }) && activity.due() <= self.now
        })
    }

    /// Lends `run` what the planner needs to plan for an agent.
    pub fn with_situation<T>(&self, mind: &Mind, run: impl FnOnce(Situation) -> T) -> T {
        let beliefs = self.present().beliefs(mind);
        self.with_situation_over(mind, beliefs.evaluator(), self.truth(), run)
    }

    pub(super) fn with_situation_over<T>(
        &self,
        mind: &Mind,
        beliefs: Evaluator,
        truth: Evaluator,
        run: impl FnOnce(Situation) -> T,
    ) -> T {
        let is_futile = |action, args: &[Value]| {
            let mut rebuffs = mind.agenda.rebuffs(self.now);
            rebuffs.any(|rebuff| rebuff.action == action && args.contains(&rebuff.other.into()))
        };
        let owed = unplanned_debts(mind, beliefs, None);
        run(Situation {
            model: self.model,
            catalog: &self.scenario.catalog,
            terrain: &*self.world.ground,
            beliefs: beliefs.facts,
            agent: mind.agent,
            now: self.now,
            pace: None,
            taste: &|venue| self.taste(mind.agent, venue),
            is_futile: &is_futile,
            wait_for: &|thing, demand| expected_wait(self, mind, thing, demand),
            sample: &|kinds, size| sample(self, beliefs, mind.agent, kinds, size),
            goes_to: None,
            worth: Number::MAX,
            owed: &owed,
            has_prepared: &|norm, bound| mind.has_prepared(truth, norm, bound),
            faults: self.faults,
        })
    }
}

/// What a new plan must pay. A debt goes into one plan only, but one that is being paid by an entry
/// worth less than `ousts` goes into this too, since that entry will have to give way.
pub(super) fn unplanned_debts(mind: &Mind, beliefs: Evaluator, ousts: Option<Number>) -> Vec<Owed> {
    let is_active = |entry: &&Entry| {
        entry.turn.is_some_and(|turn| Some(turn.value) >= ousts) && entry.running().is_some()
    };
    let is_planned = |norm| {
        let active = mind.agenda.entries().iter().filter(is_active);
        active.flat_map(|entry| &entry.execution).any(|execution| execution.will_keep(norm))
    };
    let is_due = |debt: &&Debt| {
        beliefs.keeps(mind.agent, debt.norm)
            && (debt.terms.is_amends || debt.is_binding(beliefs))
            && !is_planned(debt.norm)
    };
    let owed = |Debt { norm, bound, terms, .. }: &Debt| Owed {
        norm: *norm,
        bound: bound.clone(),
        is_amends: terms.is_amends,
        paid: terms.paid,
    };
    mind.obligations.debts().iter().filter(is_due).map(owed).collect()
}
