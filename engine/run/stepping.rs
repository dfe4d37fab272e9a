//! A step as a game takes it: with a budget, and only the happenings that it has asked for.

use super::{Run, ThingId, refusal, unknown};
use crate::base::{Diagnostic, composed};
use crate::model::{EntityId, Model};
use crate::play::as_perceived;
use crate::sim::{Notice, Record};
use crate::story::{Happening, HappeningKind, Moment};

/// Picks out some happenings. One must fit each list that is not empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct Filter {
    #[cfg_attr(feature = "serde", serde(rename = "types"))]
    kinds: Vec<HappeningKind>,
    names: Vec<String>,
    involving: Vec<ThingId>,
}

impl Filter {
    /// Every happening.
    pub fn any() -> Self {
        Self::default()
    }

    /// Adds to the kinds that it picks out.
    #[must_use]
    pub fn kind(mut self, kind: HappeningKind) -> Self {
        self.kinds.push(kind);
        self
    }

    /// Adds to the rules and facts that it picks out, by the KB's name.
    #[must_use]
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.names.push(name.into());
        self
    }

    /// Adds to the things of which one must be its `agent`, its `to`, its `place` or among its `args`.
    #[must_use]
    pub fn involving(mut self, thing: impl Into<ThingId>) -> Self {
        self.involving.push(thing.into());
        self
    }
}

/// How far to run on, and when to stop short.
#[derive(Clone, Debug)]
pub struct Step {
    end: Moment,
    budget: Option<u64>,
    stop_on: Vec<Filter>,
    as_player: bool,
}

impl Step {
    /// Up to this moment.
    pub fn until(end: Moment) -> Self {
        Self { end, budget: None, stop_on: Vec::new(), as_player: false }
    }

    /// Stops once it has done this much work, even within an instant. The next step goes on from
    /// there, and what happens is the same. One agent's turn is never split.
    #[must_use]
    pub fn budget(self, work: u64) -> Self {
        Self { budget: Some(work), ..self }
    }

    /// Stops at the first happening that fits this filter, or any other that it has been given.
    #[must_use]
    pub fn stop_on(mut self, filter: Filter) -> Self {
        self.stop_on.push(filter);
        self
    }

    /// Gives only what the player perceives, and stops when it is their turn.
    #[must_use]
    pub fn as_player(self) -> Self {
        Self { as_player: true, ..self }
    }
}

/// Why a step has stopped where it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Stop {
    /// It has reached its end.
    End,
    /// Its budget is spent.
    Budget,
    /// Something has happened that it was to stop on.
    Happening,
    /// It is the player's turn.
    Turn,
    /// The clock has stopped for good, and a diagnostic says why.
    Halted,
}

/// A filter whose names have been looked up.
struct Sieve {
    filter: Filter,
    things: Vec<EntityId>,
}

impl Sieve {
    /// It spares putting a record into words.
    fn catches(&self, record: &Record, model: &Model) -> bool {
        let Filter { kinds, names, involving } = &self.filter;
        let args = record.args.iter().map(|arg| arg.entity());
        let mut involved =
            [record.agent, record.to, record.place].into_iter().chain(args).flatten();
        (kinds.is_empty() || kinds.contains(&HappeningKind::of(&record.kind)))
            && (names.is_empty()
                || names.iter().any(|name| name == Happening::name_of(record, model)))
            && (involving.is_empty() || involved.any(|thing| self.things.contains(&thing)))
    }

    fn catches_worded(&self, happening: &Happening) -> bool {
        let (Filter { kinds, names, involving }, Happening { agent, to, place, args, .. }) =
            (&self.filter, happening);
        let mut involved = agent.iter().chain(to).chain(place).chain(args);
        (kinds.is_empty() || kinds.contains(&happening.kind))
            && (names.is_empty() || names.contains(&happening.name))
            && (involving.is_empty() || involved.any(|it| involving.iter().any(|id| **id == **it)))
    }
}

/// The filters of a subscription. With none, it is to everything.
#[derive(Default)]
pub struct Subscription(Option<Vec<Sieve>>);

/// A step that is being taken.
pub struct Stepping {
    end: Moment,
    as_player: bool,
    stop_on: Vec<Sieve>,
    /// The total of work at which the budget is spent.
    last_work: Option<u64>,
    /// It gives what has happened already, and goes no further.
    stop: Option<Stop>,
}

impl Stepping {
    /// Once its last happening has been taken.
    pub fn stop(&self) -> Stop {
        self.stop.unwrap_or(Stop::End)
    }
}

fn names_of_happenings(model: &Model) -> Vec<&str> {
    let rules = (model.actions.iter().map(|rule| &rule.signature))
        .chain(model.goals.iter().map(|rule| &rule.signature))
        .chain(model.events.iter().map(|rule| &rule.signature))
        .chain(model.norms.iter().map(|rule| &rule.signature))
        .chain(model.stories.iter().map(|rule| &rule.signature))
        .chain(model.questions.iter().map(|rule| &rule.signature))
        .chain(model.relations.iter().map(|rule| &rule.signature));
    rules.map(|rule| &*rule.name).chain(model.attributes.iter().map(|it| &*it.name)).collect()
}

impl Run {
    fn sieve(&self, mut filter: Filter) -> Result<Sieve, Diagnostic> {
        let known = names_of_happenings(&self.town.model);
        filter.names.iter_mut().for_each(|name| *name = composed(name));
        if let Some(name) = filter.names.iter().find(|name| !known.contains(&name.as_str())) {
            return Err(unknown("rule or fact", name, known, "use its name in the KB"));
        }
        let things = filter.involving.iter().map(|name| self.thing(name));
        Ok(Sieve { things: things.collect::<Result<_, _>>()?, filter })
    }

    pub fn subscribe(&mut self, filters: Vec<Filter>) -> Result<(), Diagnostic> {
        let sieves = filters.into_iter().map(|filter| self.sieve(filter));
        self.subscription = Subscription(Some(sieves.collect::<Result<_, _>>()?));
        Ok(())
    }

    /// Looks its things up again, in a town that has been made anew.
    pub(super) fn renew_subscription(&mut self) {
        let mut sieves = self.subscription.0.take();
        for Sieve { filter, things } in sieves.iter_mut().flatten() {
            *things = filter.involving.iter().filter_map(|name| self.thing(name).ok()).collect();
        }
        self.subscription.0 = sieves;
    }

    fn work(&self) -> u64 {
        let counts = self.town.counts();
        // Weighed by what each takes, roughly.
        counts.looks / 8
            + counts.plan_nodes
            + 2 * counts.script_calls
            + 4 * counts.wake_ups
            + self.town.steps
    }

    pub fn begin_step(&self, step: Step) -> Result<Stepping, Diagnostic> {
        let Step { end, budget, stop_on, as_player } = step;
        if as_player && self.player_id().is_none() {
            return Err(super::nobody_is_played());
        }
        if budget == Some(0) {
            return Err(refusal("a budget of 0 allows no work".to_owned(), "give 1 or more"));
        }
        let stop_on = stop_on.into_iter().map(|filter| self.sieve(filter));
        let last_work = budget.map(|budget| self.work().saturating_add(budget));
        Ok(Stepping {
            end,
            as_player,
            stop_on: stop_on.collect::<Result<_, _>>()?,
            last_work,
            stop: None,
        })
    }

    /// The next happening that is wanted. After the last, the step knows why it has stopped.
    pub fn next_wanted(&mut self, step: &mut Stepping) -> Option<Happening> {
        loop {
            if let Some(happening) = self.next_worded() {
                let fits = |sieve: &Sieve| sieve.catches_worded(&happening);
                if !step.as_player && self.is_wanted(step, fits) {
                    return Some(happening);
                }
            } else if let Some(record) = self.next_untold() {
                let fits = |sieve: &Sieve| sieve.catches(&record, &self.town.model);
                let is_missed = step.as_player && record.notice == Notice::Missed;
                if !is_missed && self.is_wanted(step, fits) {
                    return Some(match step.as_player {
                        true => as_perceived(&record, &self.town, &self.languages),
                        false => self.happening(&record),
                    });
                }
            } else if step.stop.is_some() {
                return None;
            } else {
                step.stop = self.go_on(step);
            }
        }
    }

    /// One that stops a step is given whatever the subscription.
    fn is_wanted(&self, step: &mut Stepping, fits: impl Fn(&Sieve) -> bool) -> bool {
        let stops = step.stop_on.iter().any(&fits);
        step.stop = stops.then_some(Stop::Happening).or(step.stop);
        stops || self.subscription.0.as_ref().is_none_or(|sieves| sieves.iter().any(fits))
    }

    fn go_on(&mut self, step: &Stepping) -> Option<Stop> {
        if step.last_work.is_some_and(|last| self.work() >= last) {
            return Some(Stop::Budget);
        }
        let turn = step.as_player.then(|| self.town.players_turn()).filter(|&it| it <= step.end.0);
        match self.step(turn.unwrap_or(step.end.0)) {
            true => None,
            false if self.is_halted() => Some(Stop::Halted),
            false => Some(turn.map_or(Stop::End, |_| Stop::Turn)),
        }
    }
}
