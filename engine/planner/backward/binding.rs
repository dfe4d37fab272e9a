//! Chooses values for open variables.

use smallvec::{SmallVec, smallvec};

use super::{
    AgendaItem, Alternative, Backtrack, Choice, Conjunction, Frame, Progress, Search, Want,
};
use crate::logic::{Bindings, Facts, GO_ON, STOP, Source, Unbound};
use crate::model::*;
use crate::planner::fingerprint::fingerprint;
use crate::planner::outcome::{Direction, Topic};

/// For each value that makes the shortlist, this many may be looked at.
const LOOKS_PER_PLACE: usize = 64;

/// How many places on the shortlist are used up by a thing that is just like one already on it.
const PLACES_PER_REPEAT: usize = 5;

struct Candidate {
    values: Values,
    /// The other needs that it leaves unmet, and how far off it seems.
    rank: (usize, i64),
}

impl<'first_set> Search<'first_set> {
    /// Works on a need that has open variables: things that meet it as they are, and then
    /// anything that would make something meet it.
    pub(super) fn bind(
        &mut self,
        want: Want<'first_set>,
        conjunction: Conjunction<'first_set>,
    ) -> Progress {
        if want.condition.op == Op::Any {
            return self.achieve(want);
        }
        let (model, catalog) = (self.situation.model, self.situation.catalog);
        let (mut bindings, slots) = self.variables.load(want.frame);
        let open = self.variables.unbound(want.frame, want.condition.free & slots);
        let first = self.choices.len();
        let refused =
            self.offer_matches(Some(want.condition), Some(conjunction), want.frame, &open);

        let plain = want.condition.op != Op::Not && self.offer_for_fact(want, &mut bindings, slots);
        if !plain && catalog.can_achieve(model, want.condition, true) {
            let alternative = Alternative::Enumerate {
                frame: want.frame,
                variable: open[0],
                cause: Some(want.cause),
            };
            self.choices.push(Choice { alternative, last_resort: true });
        } else if !matches!(Source::of(want.condition, open[0].0, slots), Source::Equal(_)) {
            let set_attribute = want.condition.args.iter().find_map(|arg| match arg.op {
                Op::Attribute(attribute) if plain => Some(attribute),
                _ => None,
            });
            for &(slot, _) in &open {
                self.offer_creators(want.frame.cell(slot), set_attribute, Some(want.cause));
            }
        }
        match (self.choices.len() == first, refused) {
            (true, false) => self.dead_end(want.cause),
            _ => self.open_choices(first),
        }
    }

    pub(super) fn enumerate(
        &mut self,
        frame: Frame,
        variable: Unbound,
        cause: Option<u32>,
    ) -> Progress {
        let first = self.choices.len();
        self.offer_matches(None, None, frame, &[variable]);
        self.offer_creators(frame.cell(variable.0), None, cause);
        match cause {
            Some(cause) if self.choices.len() == first => self.dead_end(cause),
            _ => self.open_choices(first),
        }
    }

    /// Offers a shortlist of values under which `condition` holds. True if some were refused
    /// because another of the conjunction's needs could never hold of them.
    fn offer_matches(
        &mut self,
        condition: Option<&'first_set Expr>,
        conjunction: Option<Conjunction<'first_set>>,
        frame: Frame,
        open: &[Unbound],
    ) -> bool {
        let (model, catalog, agent) =
            (self.situation.model, self.situation.catalog, self.situation.agent);
        let (mut bindings, all_open) = self.variables.load(frame);
        let bound_here = open.iter().fold(0, |slots: Slots, (slot, _)| slots | 1 << slot);
        let is_decided =
            |other: &Expr| other.free & bound_here != 0 && other.free & all_open & !bound_here == 0;
        let is_venue = condition.is_some_and(|condition| matches!(condition.op, Op::Affords(_)));

        let mut shortlist: SmallVec<[Candidate; 8]> = SmallVec::new();
        let mut refusal: Option<(usize, Bindings)> = None;
        let (mut places, mut looks) =
            (self.budget.max_candidates, self.budget.max_candidates * LOOKS_PER_PLACE);
        let (flow, depends_on_plan) = self.state.depends_on_plan(|evaluator| {
            evaluator.each_match(
                condition.as_slice(),
                open,
                &mut bindings,
                &mut looks,
                &mut |bindings| {
                    let values: Values = open.iter().map(|&(slot, _)| bindings[slot]).collect();
                    if open.iter().any(|&(slot, _)| {
                        self.variables.is_excluded(frame.cell(slot), bindings[slot])
                    }) {
                        return GO_ON;
                    }
                    let mut unmet = 0;
                    for (index, other) in conjunction
                        .iter()
                        .flat_map(|conjunction| conjunction.needs.conditions())
                        .enumerate()
                    {
                        if is_decided(other) && !evaluator.holds(other, bindings) {
                            if !catalog.can_achieve(model, other, true) {
                                refusal.get_or_insert_with(|| (index, bindings.clone()));
                                return GO_ON;
                            }
                            unmet += 1;
                        }
                    }
                    if places == 0 {
                        return STOP;
                    }
                    let is_new =
                        shortlist.iter().all(|other| !self.are_alike(&other.values, &values));
                    // Repeats among a condition's matches cut the search short, since the rest are
                    // likely to be the same. When listing a whole kind they are free, or they would
                    // hide the different things that come after them.
                    places = places.saturating_sub(match (is_new, condition) {
                        (true, _) => 1,
                        (false, Some(_)) => PLACES_PER_REPEAT,
                        (false, None) => 0,
                    });
                    if is_new {
                        let felt_distance = |thing| {
                            Some(
                                evaluator.distance(agent, thing)?.thousandths()
                                    * (self.situation.taste)(thing),
                            )
                        };
                        let distance = values[0].entity().and_then(felt_distance);
                        shortlist.push(Candidate { values, rank: (unmet, distance.unwrap_or(0)) });
                    }
                    GO_ON
                },
            )
        });
        self.hit_candidate_limit |= flow.is_break();
        self.is_incomplete |= depends_on_plan;

        shortlist.sort_by_key(|candidate| candidate.rank);
        for (index, Candidate { values, .. }) in shortlist.into_iter().enumerate() {
            // The agent's taste picks the venue, so a second is tried only if the first fails.
            let alternative = Alternative::Bind { frame, open: SmallVec::from_slice(open), values };
            self.choices.push(Choice { alternative, last_resort: is_venue && index > 0 });
        }
        let Some(((index, values), conjunction)) = refusal.zip(conjunction) else { return false };
        let cause = self.cause_for(conjunction, index);
        self.record_refusal(cause, values);
        true
    }

    /// Whether a plan that fails with one set of things must fail with the other too.
    fn are_alike(&self, first_set: &[Value], second_set: &[Value]) -> bool {
        let (model, now) = (self.situation.model, self.situation.now);
        let alike = |one: EntityId, another: EntityId| {
            one.kind() == another.kind()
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

    /// Offers what would create a thing for an open cell. It skips work that sets `set_attribute`
    /// as it creates, since that has already been offered for the attribute.
    pub(super) fn offer_creators(
        &mut self,
        cell: u32,
        set_attribute: Option<AttributeId>,
        cause: Option<u32>,
    ) {
        let (model, catalog) = (self.situation.model, self.situation.catalog);
        let Some(kind) = self.variables.open_kind(cell) else { return };
        let setters = set_attribute
            .map_or(&[][..], |attribute| catalog.achievers(Topic::Attribute(attribute)));
        for achiever in catalog.achievers(Topic::Existence) {
            let new = &achiever.outcome.terms[0];
            if achiever.outcome.direction == Direction::Up
                && new.kind().is_some_and(|new| model.is_a(new, kind))
                && achiever.work.is_open_to(model, self.situation.agent.kind())
                && !setters
                    .iter()
                    .any(|other| other.work == achiever.work && other.outcome.terms[0] == *new)
            {
                let parent = cause.unwrap_or_else(|| self.add_cause(super::Cause::default()));
                match self.pursue(parent, fingerprint((Topic::Existence, kind))) {
                    Some(cause) => self.choices.push(
                        Alternative::Use {
                            achiever,
                            terms: smallvec![Some(cell)],
                            then: None,
                            cause: Some(cause),
                        }
                        .into(),
                    ),
                    None => self.is_incomplete = true,
                }
            }
        }
    }

    pub(super) fn bind_created(&mut self, cell: u32, first: u32) -> Progress {
        let model = self.situation.model;
        let kind = self.variables.open_kind(cell);
        let made = self
            .state
            .imagined_since(first)
            .filter(|new| kind.is_some_and(|kind| model.is_a(new.kind(), kind)))
            .last();
        if made.is_some_and(|made| self.variables.bind(model, cell, made.into()).is_ok()) {
            return Ok(());
        }
        self.is_incomplete = true;
        Err(Backtrack::DeadEnd)
    }

    /// Comes back to `item` once the first open variable among `slots` has a value.
    pub(super) fn bind_then_retry(
        &mut self,
        item: AgendaItem<'first_set>,
        frame: Frame,
        slots: Slots,
        cause: Option<u32>,
    ) -> Progress {
        let variable = *self.variables.unbound(frame, slots).first().ok_or(Backtrack::DeadEnd)?;
        self.push(item);
        self.enumerate(frame, variable, cause)
    }
}
