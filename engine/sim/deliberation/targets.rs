//! Finds the things for which a goal arises. Of very many, the agent takes on the best, and twice
//! as many again whenever those run out or are outdone.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::goals::{ArisenGoal, Context, is_already_met, met_until};
use super::ranking::{clear_of, lot, seeming_distance};
use super::thinker::Thinker;
use super::weighing::{SECOND_THOUGHTS, Weighed, overtakes, weigh_entry};
use crate::base::{Number, Time};
use crate::logic::{Bindings, Facts, GO_ON, STOP, Unbound};
use crate::model::*;
use crate::sim::mind::{Entry, EntryId, MOST_AT_HAND, Purpose, Survey};

/// A search is made again after one review for this many targets, whether or not news calls for it.
const TARGETS_PER_REVIEW: usize = 16;

/// To keep a goal for one combination of things is about as much work as so many changes.
const CHANGES_PER_GOAL: i64 = 50;

/// A search for the targets of one goal.
pub(super) struct Search<'c, 'a> {
    context: &'c mut Context<'a>,
    id: GoalId,
    goal: &'a Goal,
    conditions: SmallVec<[&'a Expr; 4]>,
    /// Those for which the goal would arise.
    found: Vec<ArisenGoal>,
    /// With those that the agent has already, or has no need of.
    matches: usize,
    /// When a rest ends or a want is undone, for one of those that it has no need of.
    next_change: Time,
}

/// Whether one target can be worth more than another.
fn is_graded(thinker: &Thinker, goal: &Goal) -> bool {
    let mut targets = 1..goal.signature.parameters.len();
    let priority = goal.priority.as_ref();
    thinker.view.policy.values_goals()
        || priority.is_some_and(|priority| targets.any(|slot| priority.mentions(slot)))
}

/// A goal's parameters after the agent, but for one that has a value.
pub(super) fn open_slots(goal: &Goal, but: Option<Slot>) -> SmallVec<[Unbound; 2]> {
    let targets = goal.signature.parameters.iter().enumerate().skip(1);
    targets.filter(|&(slot, _)| Some(slot) != but).map(|(slot, open)| (slot, open.kind)).collect()
}

/// The entry that a goal would have, if it arose.
pub(super) fn entry_for(
    &Thinker { view, mind, .. }: &Thinker,
    goal: GoalId,
    args: &Values,
) -> Entry {
    let id = EntryId { agent: mind.agent, serial: 0 };
    Entry::new(id, Purpose::Goal(goal), args.clone(), view.now)
}

fn last_survey(thinker: &Thinker, id: GoalId) -> Option<Survey> {
    thinker.mind.agenda.backlog()?.surveys.iter().copied().find(|survey| survey.goal == id)
}

/// Whether a target that is worth so much should be taken on beside those that the agent has.
fn outdoes_those_held(thinker: &Thinker, id: GoalId, worth: Number) -> bool {
    let best = thinker.mind.agenda.best_worth(id, thinker.view.now);
    best.is_none_or(|best| worth > best && is_graded(thinker, &thinker.view.model[id]))
}

impl<'c, 'a> Search<'c, 'a> {
    pub fn new(context: &'c mut Context<'a>, id: GoalId, when: &'a Expr) -> Self {
        let (goal, conditions) =
            (&context.thinker.view.model[id], when.conjuncts().iter().collect());
        Self {
            context,
            id,
            goal,
            conditions,
            found: Vec::new(),
            matches: 0,
            next_change: Time::NEVER,
        }
    }

    /// The goal's last survey, unless a new search could turn up something better.
    pub fn standing_survey(context: &Context, id: GoalId) -> Option<Survey> {
        let (thinker, view) = (context.thinker, context.thinker.view);
        let survey = last_survey(thinker, id)?;
        let is_outdated = survey.reviews_left == 0
            || survey.expires <= view.now
            || (context.changes.is_upset && is_graded(thinker, &view.model[id]))
            || outdoes_those_held(thinker, id, survey.best_left_out.unwrap_or(Number::MIN));
        (!is_outdated).then_some(survey)
    }

    /// Goes through the matches, but stops after `most` of them. False if it stopped.
    fn gather(&mut self, open: &[Unbound], bindings: &mut Bindings, most: usize) -> bool {
        let &Thinker { view, mind, beliefs, .. } = self.context.thinker;
        let Self { id, goal, ref conditions, ref mut found, ref mut matches, .. } = *self;
        let (log, next_change) = (self.context.log, &mut self.next_change);
        let mut visit = |bindings: &mut Bindings| {
            let args = Values::from_slice(&bindings[..goal.signature.parameters.len()]);
            if is_already_met(goal, beliefs, bindings) {
                *next_change = (*next_change).min(met_until(goal, beliefs, bindings));
            } else if let Some(until) = mind.agenda.rests.again_at(view.model, id, &args, view.now)
            {
                *next_change = (*next_change).min(until);
            } else if !mind.agenda.intends(id, &args) {
                found.push(ArisenGoal { goal: id, args, cause: log.take_latest_source() });
            }
            *matches += 1;
            *matches <= most
        };
        let _ = beliefs.searching_for(goal.signature.span, |search| {
            search.each_match(conditions, open, bindings, &mut { usize::MAX }, &mut |bindings| {
                let goes_on =
                    visit(bindings) && (open.len() < 2 || search.may_change(CHANGES_PER_GOAL));
                if goes_on { GO_ON } else { STOP }
            })
        });
        self.matches <= most
    }

    fn look_again_by(&mut self, time: Time) {
        self.context.review.next_review = self.context.review.next_review.min(time);
    }

    pub fn run(mut self, trigger: &Expr, bindings: &mut Bindings) {
        let (thinker, open) = (self.context.thinker, open_slots(self.goal, None));
        let earlier = last_survey(thinker, self.id);
        if earlier.is_none() && self.gather(&open, bindings, MOST_AT_HAND) {
            self.look_again_by(
                self.next_change.min(thinker.beliefs.next_change(trigger, bindings)),
            );
            return self.context.review.arisen.extend(self.found);
        }
        (self.found, self.matches) = (Vec::new(), 0);
        // While it has equal targets to hand, no change to the others is worth watching for.
        let is_graded = is_graded(thinker, self.goal);
        self.context.log.set_paused(!is_graded);
        self.gather(&open, bindings, usize::MAX);
        let room = earlier.map_or(MOST_AT_HAND as u32, |survey| survey.room.max(1));
        // A search also goes through the things that have been seen to, which the room accounts for.
        let reviews_left = self.matches.max(room as usize) / TARGETS_PER_REVIEW;
        let reviews_left = u32::try_from(reviews_left).unwrap_or(u32::MAX);
        let mut survey =
            Survey { goal: self.id, room, best_left_out: None, reviews_left, expires: Time::NEVER };
        // Each deadline has to be worked out, whatever its goal is worth.
        if self.found.len() > room as usize && self.goal.deadline.is_none() {
            self.select(&mut survey);
        }
        self.context.log.set_paused(false);
        if is_graded || survey.best_left_out.is_none() {
            survey.expires = survey.expires.min(thinker.beliefs.next_change(trigger, bindings));
            self.look_again_by(survey.expires.min(self.next_change));
        } else {
            survey.reviews_left = u32::MAX;
        }
        let has_work = !self.found.is_empty()
            || thinker.mind.agenda.best_worth(self.id, thinker.view.now).is_some();
        self.context.review.arisen.extend(std::mem::take(&mut self.found));
        if has_work {
            self.context.review.surveys.push(survey);
        } else if !is_graded {
            // The next target must be noticed when it turns up.
            self.gather(&open, bindings, usize::MAX);
        }
    }

    fn weigh(&mut self, args: &Values) -> Result<Weighed, Time> {
        weigh_entry(
            self.context.thinker,
            &entry_for(self.context.thinker, self.id, args),
            false,
            self.context.scripts,
        )
        .best
    }

    /// Keeps the best of those that were found, or none if the agent has as good ones already.
    fn select(&mut self, survey: &mut Survey) {
        let thinker @ &Thinker { view, mind, beliefs, .. } = self.context.thinker;
        let (is_graded, mut last_weighed) = (is_graded(thinker, self.goal), None);
        let (mut candidates, mut left_out) = (Vec::new(), Vec::new());
        for target in std::mem::take(&mut self.found) {
            let weighed = last_weighed.filter(|_| !is_graded);
            let weighed = *last_weighed.insert(weighed.unwrap_or_else(|| self.weigh(&target.args)));
            match weighed {
                Ok(weighed) if weighed.value > Number::ZERO => {
                    let distance = seeming_distance(view, beliefs, self.id, &target.args);
                    let lot = lot(view, self.id, &target.args, mind.agent);
                    candidates.push(((Reverse(weighed.value), distance, lot), weighed, target));
                }
                Ok(_) => survey.expires = survey.expires.min(view.now + SECOND_THOUGHTS),
                Err(opens) => survey.expires = survey.expires.min(opens),
            }
        }
        let best = candidates.iter().map(|(_, weighed, _)| weighed.value).max();
        let takes_more = best.is_some_and(|best| outdoes_those_held(thinker, self.id, best));
        let count = if takes_more { candidates.len().min(survey.room as usize) } else { 0 };
        if count < candidates.len() {
            candidates.select_nth_unstable_by_key(count, |&(order, ..)| order);
            left_out = candidates.split_off(count);
        }
        survey.best_left_out = left_out.first().map(|(_, weighed, _)| weighed.value);
        if takes_more {
            survey.room = survey.room.saturating_mul(2);
        }
        if let Some(best) = survey.best_left_out {
            self.context.review.selections.push((self.id, count, left_out.len()));
            let is_timed = is_graded && view.rules.overtakes[self.id.index()].is_some();
            for (_, weighed, target) in left_out.iter().filter(|_| is_timed) {
                let entry = entry_for(self.context.thinker, self.id, &target.args);
                let time = overtakes(view, mind, &entry, *weighed, (None, clear_of(best)));
                survey.expires = survey.expires.min(time.unwrap_or(Time::NEVER));
            }
        }
        candidates.sort_unstable_by_key(|&(order, ..)| order);
        self.found = candidates.into_iter().map(|(.., target)| target).collect();
    }

    /// Looks only at the things that have changed since the survey.
    pub fn update(mut self, survey: Survey, bindings: &mut Bindings) {
        let thinker @ &Thinker { view, mind, beliefs, .. } = self.context.thinker;
        let (parameters, changes) = (&self.goal.signature.parameters, self.context.changes);
        self.context
            .review
            .surveys
            .push(Survey { reviews_left: survey.reviews_left - 1, ..survey });
        self.look_again_by(survey.expires);
        if is_graded(thinker, self.goal) {
            // One glance at where they come from keeps the agent on the watch for new ones.
            let open = open_slots(self.goal, None);
            let _ = beliefs.each_match(&self.conditions, &open, bindings, &mut 0, &mut |_| STOP);
        } else if survey.best_left_out.is_some() {
            return;
        }
        bindings.resize(bindings.len().max(parameters.len()), Value::NOTHING);
        let is_there =
            |&&thing: &&EntityId| view.world.exists(thing) && beliefs.facts.exists(thing);
        for &thing in changes.targets.iter().filter(is_there) {
            let fits = |&slot: &Slot| view.model.is_a(thing.kind(), parameters[slot].kind);
            for slot in (1..parameters.len()).filter(fits) {
                bindings[slot] = thing.into();
                self.gather(&open_slots(self.goal, Some(slot)), bindings, usize::MAX);
            }
        }
        for target in std::mem::take(&mut self.found) {
            // One that is no better than those left out waits with them.
            let is_better = |floor| self.weigh(&target.args).is_ok_and(|new| new.value > floor);
            if survey.best_left_out.is_none_or(is_better) {
                self.context.review.arisen.push(target);
            }
        }
        let rested = mind.agenda.rests.first_for_things(self.id, view.now);
        self.look_again_by(self.next_change.min(rested.unwrap_or(Time::NEVER)));
    }
}
