//! Picks the most promising values for open variables: the nearest, cheapest and least busy.
//!
//! Whatever is cheap to tell is worked out for every value. The rest is looked into, best first, only
//! until the shortlist is full. If none of it leads to a plan, the search is made with a longer one.

mod gathering;

use smallvec::SmallVec;

use super::{Alternative, Choice, Conjunction, Frame, Search};
use crate::base::draw_lot;
use crate::logic::{Bindings, Evaluator, Facts, GO_ON, STOP, Source, Unbound};
use crate::model::*;
use crate::planner::amounts::is_for_its_effect;
use crate::planner::dependency::reads_whereabouts;
use crate::planner::stakes::Price;
use crate::planner::taking::{GREATEST_COST, time_to_walk};
use crate::planner::{Budget, Work};

/// For each place on the shortlist, this many things of a numerous kind, venues, or combinations of
/// things may be looked at.
const LOOKS_PER_PLACE: usize = 40;
/// This many values that leave some other need unmet use up one place.
const FLAWED_PER_PLACE: usize = 8;
/// Going through this many values counts as one node, so that the budget bounds time.
const VALUES_PER_NODE: usize = 64;
/// With this many rivals, an agent is half as wary of finding a thing taken as it ever gets.
const RIVALS_FOR_HALF_WARINESS: i64 = 8;
/// The walk to something whose whereabouts are not known.
const FARTHEST: i64 = 1 << 50;

/// Open variables that are to be given values together.
#[derive(Clone, Copy)]
pub struct Vacancy<'v, 'a> {
    pub frame: Frame,
    pub open: &'v [Unbound],
    /// What must hold of them, and the needs that this is one of. With none, any thing will do.
    pub need: Option<(&'a Expr, Conjunction<'a>)>,
    /// The work that the frame is of.
    pub work: Option<Work>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Offered {
    /// The best has nothing against it, so no plan is likely to be cheaper for fetching another.
    Ideal,
    Some,
    /// Some values met the need, and another need could never hold of any of those.
    AllRefused,
    NoneThatFit,
    /// There was not even anything to look at.
    NothingToOffer,
}

struct Candidate {
    values: Values,
    /// How many other needs it leaves unmet, and how many norms it would break.
    flaws: usize,
    /// In milliseconds: the walk there, what it adds to the work, the aversion and the wait.
    cost: i64,
    aversion: i64,
    is_busy: bool,
    lot: u64,
}

impl Candidate {
    fn rank(&self) -> (usize, i64, u64) {
        (self.flaws, self.cost, self.lot)
    }
}

/// A shortlist in the making.
struct Sifter<'s, 'a> {
    search: &'s Search<'a>,
    evaluator: Evaluator<'s>,
    vacancy: Vacancy<'s, 'a>,
    /// The vacancy's slots, and the frame's other open ones.
    bound_here: Slots,
    still_open: Slots,
    /// Best first.
    shortlist: SmallVec<[Candidate; 8]>,
    /// How long the shortlist may be.
    places: usize,
    /// The places that are left, in parts of `FLAWED_PER_PLACE`.
    room: usize,
    /// Kinds of which two things have proved alike.
    repeating_kinds: SmallVec<[KindId; 2]>,
    /// The first need that could never hold of some values, by position, and those values.
    refusal: Option<(usize, Bindings)>,
    looked_at: usize,
    /// What the work costs depends on the values.
    is_priced: bool,
    has_skipped_repeats: bool,
    has_left_out_others: bool,
    /// Venues that might have been better were not looked at.
    is_cut_short: bool,
}

impl<'a> Search<'a> {
    pub(super) fn offer_shortlist(&mut self, vacancy: Vacancy<'_, 'a>) -> Offered {
        let Vacancy { frame, open, need, .. } = vacancy;
        let (mut bindings, all_open) = self.variables.load(frame);
        let bound_here = open.iter().fold(0, |slots: Slots, (slot, _)| slots | 1 << slot);
        let is_venue = need.is_some_and(|(need, _)| matches!(need.op, Op::Affords(_)));
        // No amount is nearer than another, so all are weighed.
        let amounts = match open {
            &[(_, kind)] => self.situation.model[kind].amounts.clone(),
            _ => None,
        };
        let places = amounts.map_or(self.budget.max_candidates, Iterator::count);
        let mut sifter = Sifter {
            search: self,
            evaluator: self.state.evaluator(),
            vacancy,
            bound_here,
            still_open: all_open & !bound_here,
            shortlist: SmallVec::new(),
            places,
            room: places * FLAWED_PER_PLACE,
            repeating_kinds: SmallVec::new(),
            refusal: None,
            looked_at: 0,
            is_priced: false,
            has_skipped_repeats: false,
            has_left_out_others: false,
            is_cut_short: false,
        };
        let ((), depends_on_plan) = self.state.depends_on_plan(|_| match is_venue {
            true => sifter.sift_venues(&mut bindings),
            false => sifter.sift(&mut bindings),
        });
        let Sifter {
            is_priced,
            shortlist,
            refusal,
            looked_at,
            has_skipped_repeats,
            has_left_out_others,
            is_cut_short,
            ..
        } = { sifter };
        self.nodes += looked_at / VALUES_PER_NODE;
        self.is_incomplete |= depends_on_plan;
        self.hit_candidate_limit |= has_skipped_repeats || has_left_out_others;
        if is_cut_short || (has_left_out_others && !is_venue) {
            self.unweighed_kind = Some(open[0].1);
        }

        let Some(least_aversion) = shortlist.first().map(|best| best.aversion) else {
            let Some(((index, values), (_, conjunction))) = refusal.zip(need) else {
                return if looked_at == 0 { Offered::NothingToOffer } else { Offered::NoneThatFit };
            };
            let cause = self.cause_for(conjunction, index);
            self.record_refusal(cause, values);
            return Offered::AllRefused;
        };
        let is_ideal = !is_priced && shortlist[0].flaws == 0 && !shortlist[0].is_busy;
        for (index, Candidate { values, aversion, .. }) in shortlist.into_iter().enumerate() {
            self.choices.push(Choice {
                alternative: Alternative::Bind { frame, open: SmallVec::from_slice(open), values },
                // The agent's taste picks the venue, so a second is tried only if the first fails.
                last_resort: is_venue && index > 0,
                handicap: (aversion - least_aversion).max(0),
            });
        }
        if is_ideal { Offered::Ideal } else { Offered::Some }
    }

    /// Whether a plan that fails with one set of things must fail with the other too.
    fn are_alike(&self, first_set: &[Value], second_set: &[Value]) -> bool {
        let (model, now) = (self.situation.model, self.situation.now);
        let alike = |one: EntityId, another: EntityId| {
            one.kind() == another.kind()
                && model.amount(one).is_none()
                && self.situation.catalog.is_interchangeable(one.kind())
                && model[one.kind()]
                    .attributes
                    .iter()
                    .all(|&id| self.state.value(one, id, now) == self.state.value(another, id, now))
                && (0..model.affordances.len())
                    .map(AffordanceId::new)
                    .all(|id| self.state.offers(one, id) == self.state.offers(another, id))
                && !self.variables.is_in_use(one.into())
                && !self.variables.is_in_use(another.into())
                && !self.state.holder_kinds().contains(&one.kind())
        };
        let mut differing =
            first_set.iter().zip(second_set).filter(|(one, another)| one != another);
        let only = differing.next().filter(|_| differing.next().is_none());
        only.is_some_and(|(one, another)| {
            one.entity().zip(another.entity()).is_some_and(|(one, another)| alike(one, another))
        })
    }
}

impl<'a> Sifter<'_, 'a> {
    fn condition(&self) -> Option<&'a Expr> {
        self.vacancy.need.map(|(condition, _)| condition)
    }

    fn most_looks(&self) -> usize {
        self.places * LOOKS_PER_PLACE
    }

    /// Whether an expression can be worked out once the vacancy is filled, and not before.
    fn decides(&self, expr: &Expr) -> bool {
        expr.free & self.bound_here != 0 && expr.free & self.still_open == 0
    }

    fn candidate(&self, values: Values) -> Candidate {
        let agent = self.search.situation.agent;
        let things = values.iter().filter_map(|value| value.entity());
        let lot = draw_lot(things.map(|thing| self.evaluator.tie_break(agent, thing)));
        // A millisecond for each unit puts amounts in order.
        let model = self.evaluator.model;
        let units = |thing: EntityId| {
            let (range, amount) = model[thing.kind()].amounts.as_ref().zip(model.amount(thing))?;
            let descends = self
                .vacancy
                .work
                .is_some_and(|work| is_for_its_effect(model, self.search.aim, work));
            Some(if descends { i64::from(*range.end()) - amount } else { amount })
        };
        let aversion = values.iter().filter_map(|value| units(value.entity()?)).sum();
        Candidate { values, flaws: 0, cost: aversion, aversion, is_busy: false, lot }
    }

    fn fill(&self, bindings: &mut Bindings, candidate: &Candidate) {
        for (&(slot, _), &value) in self.vacancy.open.iter().zip(&candidate.values) {
            bindings[slot] = value;
        }
    }

    fn walk_to(&self, candidate: &Candidate) -> Option<i64> {
        let (agent, things) = (self.search.situation.agent, candidate.values.iter());
        let distances =
            things.filter_map(|thing| self.evaluator.walking_distance(agent, thing.entity()?));
        distances.max().map(time_to_walk)
    }

    /// Prices are slow to work out, and cannot unseat a best venue that has none.
    fn sift_venues(&mut self, bindings: &mut Bindings) {
        let room = self.room;
        self.sift_nearest_venues(bindings);
        if self.shortlist.first().is_some_and(|best| self.price_of(best, bindings) > 0) {
            (self.shortlist, self.room, self.is_priced) = (SmallVec::new(), room, true);
            self.sift_nearest_venues(bindings);
        }
    }

    fn price_of(&self, venue: &Candidate, bindings: &Bindings) -> i64 {
        let mut priced = [Candidate { values: venue.values.clone(), cost: 0, ..*venue }];
        self.add_prices(&mut priced, &mut bindings.clone());
        priced[0].cost
    }

    /// Venues come nearest first. Once the shortlist is full, it goes on only to those that are just
    /// as near, or that a lower price or a straighter way could make the best.
    fn sift_nearest_venues(&mut self, bindings: &mut Bindings) {
        let (evaluator, condition, open) = (self.evaluator, self.condition(), self.vacancy.open);
        let (mut looks, mut places) = (self.most_looks(), self.search.budget.max_candidates);
        let (agent, has_detours) =
            (self.search.situation.agent, evaluator.facts.walk_lengths().is_some());
        let mut last_walk = 0;
        let flow = evaluator.each_match(
            condition.as_slice(),
            open,
            bindings,
            &mut looks,
            &mut |bindings| {
                let mut venue = self.filled(bindings);
                let walk = self.walk_to(&venue).unwrap_or(0);
                let straight = venue.values[0].entity().filter(|_| has_detours);
                let straight = straight.and_then(|venue| evaluator.distance(agent, venue));
                let least = straight.map_or(walk, time_to_walk);
                let may_beat =
                    |best: &Candidate| (self.is_priced || has_detours) && least < best.cost;
                if places == 0 && least > last_walk && !self.shortlist.first().is_some_and(may_beat)
                {
                    return STOP;
                }
                let taste = venue.values[0].entity().map_or(100, self.search.situation.taste);
                let price = if self.is_priced { self.price_of(&venue, bindings) } else { 0 };
                (venue.cost, last_walk) = (walk * taste / 100 + price, least);
                places = places.saturating_sub(self.look_into(venue, bindings).into());
                GO_ON
            },
        );
        self.looked_at += self.most_looks() - looks;
        self.has_left_out_others |= flow.is_break();
        self.is_cut_short |= flow.is_break() && looks == 0;
    }

    fn sift(&mut self, bindings: &mut Bindings) {
        let (situation, open) = (self.search.situation, self.vacancy.open);
        let source = match (open, self.condition()) {
            (&[(slot, _)], Some(condition)) => Source::of(condition, slot, self.bound_here),
            _ => Source::Kind,
        };
        let mut candidates = self.gather(source, bindings);
        self.looked_at += candidates.len();
        let are_together = match source {
            Source::Referrers(attribute, _) => attribute == situation.model.core.holder,
            _ => matches!(source, Source::Around(_) | Source::Within(_) | Source::InPlace(_)),
        };
        if candidates.len() > 1 && !are_together {
            self.add_walks(&mut candidates);
        }
        self.is_priced = self.add_prices(&mut candidates, bindings);
        candidates.sort_unstable_by_key(Candidate::rank);
        // Where a shelf has two loaves alike, the rest of its loaves are left for a second search.
        let skips_repeats = are_together
            && !self.is_priced
            && self.search.budget.max_candidates <= Budget::EVERYDAY.max_candidates;
        let to_test = self.condition().filter(|_| open.len() == 1);
        for candidate in candidates {
            let kind = candidate.values[0].entity().map(EntityId::kind);
            if skips_repeats && kind.is_some_and(|kind| self.repeating_kinds.contains(&kind)) {
                self.has_skipped_repeats = true;
                continue;
            }
            self.fill(bindings, &candidate);
            if to_test.is_some_and(|condition| !self.evaluator.holds(condition, bindings)) {
                continue;
            }
            if self.room == 0 {
                self.has_left_out_others = true;
                break;
            }
            self.look_into(candidate, bindings);
        }
    }

    /// If all who want the same went for the nearest, all but one would find it taken. So where the
    /// work uses its thing up, each agent has an aversion of its own to each, which grows with the
    /// number of those who could do that work.
    fn add_walks(&self, candidates: &mut [Candidate]) {
        let situation = self.search.situation;
        let at_stake = self.vacancy.work.and_then(|work| {
            let stakes = situation.catalog.stakes(work)?;
            (stakes.uses_up & self.bound_here != 0)
                .then(|| (stakes.duration, self.rivals_for(work)))
        });
        for candidate in candidates {
            let walk = self.walk_to(candidate);
            if let Some((walk, (duration, rivals))) = walk.zip(at_stake) {
                let most = (walk + duration / 4) * rivals / (rivals + RIVALS_FOR_HALF_WARINESS);
                candidate.aversion = most * (candidate.lot >> 54) as i64 / 1024;
            }
            candidate.cost = walk.unwrap_or(FARTHEST) + candidate.aversion;
        }
    }

    /// How many others could do some work, counted only as far as it makes much difference.
    fn rivals_for(&self, work: Work) -> i64 {
        let (situation, mut rivals) = (self.search.situation, 0);
        let kinds = situation.model.family(work.variables(situation.model)[0].kind);
        let _ = situation.beliefs.each_of_kind(kinds, &mut |other| {
            rivals += i64::from(other != situation.agent);
            if rivals < 8 * RIVALS_FOR_HALF_WARINESS { GO_ON } else { STOP }
        });
        rivals
    }

    /// Adds what the work's `takes` and `costs` come to. False if those do not depend on the choice.
    fn add_prices(&self, candidates: &mut [Candidate], bindings: &mut Bindings) -> bool {
        let stakes = self.vacancy.work.and_then(|work| self.search.situation.catalog.stakes(work));
        let prices = stakes.iter().flat_map(|stakes| &stakes.prices);
        // A sum that cannot be done for a thing that is never chosen is no fault.
        let evaluator = Evaluator { faults: None, ..self.evaluator };
        let mut is_priced = false;
        for Price { amount, unit } in prices.filter(|price| self.decides(&price.amount)) {
            is_priced = true;
            for candidate in candidates.iter_mut() {
                self.fill(bindings, candidate);
                let amount = evaluator.number(amount, bindings).unwrap_or_default();
                candidate.cost += amount.thousandths().clamp(0, GREATEST_COST) * unit;
            }
        }
        is_priced
    }

    /// Puts values that meet the need on the shortlist, if they earn a place. False if they cannot
    /// be used at all.
    fn look_into(&mut self, mut candidate: Candidate, bindings: &mut Bindings) -> bool {
        let (search, Vacancy { frame, open, .. }) = (self.search, self.vacancy);
        if open
            .iter()
            .any(|&(slot, _)| search.variables.is_excluded(frame.cell(slot), bindings[slot]))
        {
            return false;
        }
        let Some(unmet) = self.count_unmet_needs(bindings) else { return false };
        candidate.flaws = unmet + self.count_breaches(bindings);
        let things = candidate.values.iter().filter_map(|value| value.entity());
        let wait = things.map(|thing| (search.situation.wait_for)(thing, None)).max().unwrap_or(0);
        (candidate.cost, candidate.is_busy) = (candidate.cost + wait, wait > 0);

        let is_alike = |other: &Candidate| search.are_alike(&other.values, &candidate.values);
        match self.shortlist.iter().position(is_alike) {
            Some(twin) if self.shortlist[twin].rank() <= candidate.rank() => {
                if candidate.flaws == 0 && wait == 0 {
                    self.repeating_kinds.extend(candidate.values[0].entity().map(EntityId::kind));
                }
                return true;
            }
            Some(twin) => _ = self.shortlist.remove(twin),
            // However many are busy, they must not hide one that is free.
            None if wait > 0 => {}
            None if candidate.flaws > 0 => self.room = self.room.saturating_sub(1),
            None => self.room = self.room.saturating_sub(FLAWED_PER_PLACE),
        }
        let place = self.shortlist.partition_point(|other| other.rank() <= candidate.rank());
        self.shortlist.insert(place, candidate);
        self.has_left_out_others |= self.shortlist.len() > self.places;
        self.shortlist.truncate(self.places);
        true
    }

    /// Of the other needs that the values decide, walks aside. `None` if one could never hold.
    fn count_unmet_needs(&mut self, bindings: &mut Bindings) -> Option<usize> {
        let Some((met, conjunction)) = self.vacancy.need else { return Some(0) };
        let (model, catalog) = (self.search.situation.model, self.search.situation.catalog);
        let mut unmet = 0;
        for (index, other) in conjunction.needs.conditions().enumerate() {
            if std::ptr::eq(other, met)
                || !self.decides(other)
                || self.evaluator.holds(other, bindings)
            {
                continue;
            }
            if !catalog.can_achieve(model, other, true) {
                self.refusal.get_or_insert_with(|| (index, bindings.clone()));
                return None;
            }
            unmet += usize::from(!reads_whereabouts(model, other));
        }
        Some(unmet)
    }

    /// How many of the agent's norms forbid the work, if the values are the last that it lacks.
    fn count_breaches(&self, bindings: &Bindings) -> usize {
        match self.vacancy.work {
            Some(work @ Work::Action(action)) if self.still_open == 0 => {
                let args = &bindings[..work.variables(self.search.situation.model).len()];
                self.search.state.forbidding_norms(action, args).len()
            }
            _ => 0,
        }
    }
}
