//! Plans for an entry, and what becomes of it when there is no plan.

use super::remainder::Remainder;
use crate::base::{HOUR, Number, Span, Time};
use crate::logic::Bindings;
use crate::model::*;
use crate::planner::{self, Aim, Budget, Obstacle, Plan, Situation};
use crate::sim::mind::{Course, EntryId, Glimpse, Mind, Outlook};
use crate::sim::tracing::Thought;
use crate::sim::{Reason, RecordKind, Town};

/// An entry that this many venues have let down pauses before it tries another.
const VENUES_TRIED_AT_ONCE: usize = 3;

/// A search that came to nothing.
pub struct Impasse {
    reason: Option<Box<Reason>>,
    /// When time alone may clear one of its obstacles.
    clears: Time,
    glimpses: Vec<Glimpse>,
}

/// The need to give as the reason: the deepest that the author has words for, or else the deepest.
fn most_telling(obstacles: &[Obstacle]) -> Option<&planner::UnmetNeed> {
    let worded = obstacles.iter().filter(|obstacle| !obstacle.circular).find_map(|obstacle| {
        obstacle.chain.iter().rev().find(|unmet| !unmet.need.otherwise.lines.is_empty())
    });
    worded.or_else(|| obstacles.first()?.chain.last())
}

impl Town {
    pub(in crate::sim) fn with_situation<T>(
        &self,
        mind: &Mind,
        outlook: &Outlook,
        run: impl FnOnce(Situation) -> T,
    ) -> T {
        let is_futile = |action, args: &[Value]| {
            mind.rebuffs.iter().any(|&(own, other, until)| {
                own == action && self.now < until && args.contains(&other.into())
            })
        };
        let is_kept = |own: &&(NormId, Values)| outlook.evaluator().keeps(mind.agent, own.0);
        // A debt goes into one plan only.
        let is_planned = |norm| {
            mind.queue
                .iter()
                .filter(|own| own.turn.is_some() && own.running().is_some())
                .flat_map(|own| &own.course)
                .flat_map(|own| own.to_come())
                .any(|step| step.custom == Some(norm))
        };
        let owed: Vec<_> =
            mind.owed.iter().filter(is_kept).filter(|own| !is_planned(own.0)).cloned().collect();
        run(Situation {
            model: &self.model,
            catalog: &self.scenario.catalog,
            terrain: &*self.world.ground,
            beliefs: outlook,
            agent: mind.agent,
            now: self.now,
            taste: &|venue| self.taste(mind.agent, venue),
            is_futile: &is_futile,
            owed: &owed,
            has_prepared: &|norm, bound| self.has_prepared(mind, norm, bound),
        })
    }

    /// Gives an entry a plan, keeping as much of its old one as can be kept. `failed` is the step
    /// of that one which fell through.
    pub(super) fn plan_for(
        &mut self,
        job: EntryId,
        venue: Option<EntityId>,
        failed: Option<usize>,
        is_sketch: bool,
    ) -> Option<Result<(), Impasse>> {
        self.withdraw(job);
        let (mind, own) = (self.mind(job.agent)?, self.entry(job)?);
        let given: Values = own.args.iter().copied().chain(venue.map(Value::from)).collect();
        let (aim, outlook) = (own.aim(&self.model, &given), self.outlook(mind));
        let search = |aim: Aim| {
            self.with_situation(mind, &outlook, |situation| {
                if mind.is_played {
                    return planner::plan_ignoring_norms(situation, aim, Budget::EVERYDAY);
                }
                let mut owed = situation.owed.to_vec();
                owed.extend(own.duty().into_iter().flat_map(|duty| {
                    self.preliminaries(mind, outlook.evaluator(), duty.action, &own.args)
                }));
                planner::plan(Situation { owed: &owed, ..situation }, aim, Budget::EVERYDAY)
            })
        };
        let earlier = own.course.as_deref().filter(|course| course.given == given);
        let remainders = earlier
            .map(|course| Remainder::all(&self.model, aim, course, failed))
            .unwrap_or_default();
        let mended =
            remainders.iter().find_map(|rest| Some((Some(rest), Ok(search(rest.aim(aim)).ok()?))));
        let (rest, outcome) = mended.unwrap_or_else(|| (None, search(aim)));
        let nodes = outcome.as_ref().map_or_else(|failure| failure.nodes, |plan| plan.nodes);

        let is_observed =
            !is_sketch && matches!(self.observed, Some((agent, None)) if agent == job.agent);
        let seen = own
            .goal()
            .filter(|_| is_observed)
            .map(|goal| self.deliberation(mind, goal, &given, Some(outcome.clone())));
        let outcome =
            outcome.map_err(|failure| (Self::impasse(&outlook, &failure.obstacles), Some(failure)));
        let outcome = outcome.and_then(|plan| match self.qualm(&outlook, &plan, own.worth) {
            Some(impasse) => Err((impasse, None)),
            None => Ok(plan),
        });
        let glimpses = outlook.into_glimpses();
        self.learn(job.agent, &glimpses);
        self.counts.plans += 1;
        self.counts.plan_nodes += nodes as u64;
        if let Some(seen) = seen {
            self.observed = Some((job.agent, Some(seen)));
        }
        let plan = match outcome {
            Ok(plan) => plan,
            Err((impasse, failure)) => {
                if !is_sketch {
                    self.note(job, |town| {
                        town.no_plan(job.agent, failure.as_ref(), impasse.reason.as_deref())
                    });
                }
                let mut obstacles = failure.iter().flat_map(|failure| &failure.obstacles);
                if let Some(fault) = obstacles.find_map(|obstacle| obstacle.fault) {
                    self.report(fault);
                }
                return Some(Err(Impasse { glimpses, ..impasse }));
            }
        };
        let own = self.entry_mut(job)?;
        match (rest, &mut own.course) {
            (Some(rest), Some(course)) => {
                rest.graft(course, plan);
                (course.is_fresh, course.is_outdated) = (true, false);
            }
            (_, course) => *course = Some(Course::new(plan, given)),
        }
        self.watch_plan(job, &glimpses).map(Ok)
    }

    /// Nobody breaks their own norms for something that is worth less to them.
    fn qualm(&self, outlook: &Outlook, plan: &Plan, worth: Number) -> Option<Impasse> {
        let offences = plan.breaches.iter().map(|own| self.model[own.0].offence.0);
        if offences.fold(0, i64::saturating_add) < worth.0 {
            return None;
        }
        let (norm, bound) = plan.breaches.iter().max_by_key(|own| self.model[own.0].offence)?;
        let beliefs = outlook.evaluator();
        let reason = Some(Self::scruple(beliefs, *norm, bound));
        let clears = beliefs.next_change(&self.model[*norm].when, &mut Bindings::from_slice(bound));
        Some(Impasse { reason, clears, glimpses: Vec::new() })
    }

    fn impasse(outlook: &Outlook, obstacles: &[Obstacle]) -> Impasse {
        let beliefs = outlook.evaluator();
        let reason = most_telling(obstacles)
            .map(|unmet| Box::new(Reason::new(beliefs, &unmet.need, unmet.bindings.clone())));
        let ends = obstacles.iter().filter_map(|obstacle| obstacle.chain.last());
        let changes = ends
            .map(|unmet| beliefs.next_change(&unmet.need.condition, &mut unmet.bindings.clone()));

        let clears = changes.min().unwrap_or(Time::NEVER);
        Impasse { reason, clears: clears.min(outlook.next_opening()), glimpses: Vec::new() }
    }

    /// Disables an entry until something changes. `told` is a need that the chronicle has just
    /// given as a reason, and need not give again.
    pub(super) fn get_stuck(
        &mut self,
        job: EntryId,
        venue: Option<EntityId>,
        impasse: Impasse,
        told: Option<Span>,
    ) -> Option<()> {
        let Some(goal) = self.entry(job)?.goal() else { return self.refuse(job, impasse.reason) };
        self.watch(job.agent, &impasse.glimpses, true);
        self.await_sights(job, &impasse.glimpses);
        let now = self.now;
        let own = self.entry_mut(job)?;
        own.back_off(now);
        (own.is_stuck, own.paused) = (true, None);
        if let Some(venue) = venue {
            // It is this venue that has failed. Another may do, and is tried at once.
            own.shunned.retain(|entry| entry.1 > now);
            own.shunned.push((venue, own.not_before.max(now + HOUR).min(impasse.clears)));
            if own.shunned.len() < VENUES_TRIED_AT_ONCE {
                own.not_before = now + 1;
            }
        }
        own.not_before = own.not_before.min(impasse.clears);
        let complaint =
            Some(impasse.reason.as_ref().map_or(Span::default(), |reason| reason.need.span));
        if std::mem::replace(&mut own.complaint, complaint) != complaint {
            self.complain(job, goal, impasse.reason.filter(|_| complaint != told));
        }
        Some(())
    }

    pub(super) fn complain(
        &mut self,
        job: EntryId,
        goal: GoalId,
        reason: Option<Box<Reason>>,
    ) -> Option<()> {
        let (args, cause) = self.entry(job).map(|own| (own.args.clone(), own.cause))?;
        self.entry_mut(job)?.cause =
            Some(self.record(RecordKind::Stuck(goal, reason), &args, cause));
        Some(())
    }

    /// A goal whose venues are all shut waits for one to open. That is only news if someone
    /// asked for the goal, or none will ever open.
    pub(super) fn lack_venue(&mut self, job: EntryId, opens: Time) -> Option<()> {
        let (own, model) = (self.entry(job)?, self.model.clone());
        let id = own.goal()?;
        if matches!(self.observed, Some((agent, None)) if agent == job.agent && own.asked) {
            self.observed = Some((
                job.agent,
                Some(self.deliberation(self.mind(job.agent)?, id, &own.args, None)),
            ));
        }
        let (affordance, venue, span) =
            (model[id].seeks?, model[id].given().last()?, model[id].signature.span);
        self.watch(job.agent, &[Glimpse::Venues(affordance)], true);
        self.note(job, |_| Some(Thought::NoVenue(affordance, opens)));
        let own = self.entry_mut(job)?;
        (own.not_before, own.is_stuck) = (opens, true);
        ((own.asked || opens == Time::NEVER) && own.complaint.replace(span).is_none())
            .then_some(())?;
        let any = Expr::constant(
            EntityId::new(venue.kind, 0, EntityId::IMAGINED),
            Type::Thing(venue.kind),
        );
        let need = Need::new(Expr::test(Op::Affords(affordance), vec![any]), span);
        self.complain(
            job,
            id,
            Some(Box::new(Reason::new(self.world.evaluator(self.now), &need, Bindings::new()))),
        )
    }
}
