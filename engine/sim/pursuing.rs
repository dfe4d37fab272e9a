//! Plans for a goal, and what becomes of the goal when there is no plan or the plan is done.

use super::deciding::Weighed;
use super::mind::{Course, Glimpse, Intention, Mind, Outlook};
use super::{Reason, Town, What};
use crate::base::{HOUR, Span, Time};
use crate::logic::Bindings;
use crate::model::*;
use crate::planner::{self, Aim, Budget, Failure, Obstacle, Plan, Situation, Verdict};

/// One decision, kept for someone who asked to see it.
pub struct Deliberation {
    pub time: Time,
    pub goal: GoalId,
    pub given: Values,
    /// `None` if the goal seeks a venue and none is open.
    pub outcome: Option<Result<Plan, Failure>>,
    /// For each obstacle, each link of its chain.
    pub reasons: Vec<Vec<Reason>>,
    /// The resident itself gave up sooner than the search that this comes from.
    pub beyond_everyday: bool,
}

/// A search that came to nothing.
pub struct Impasse {
    reason: Option<Box<Reason>>,
    /// When time alone may clear one of its obstacles.
    clears: Time,
    glimpses: Vec<Glimpse>,
}

pub fn aim<'a>(goal: &'a Goal, given: &'a [Value]) -> Aim<'a> {
    Aim { variables: &goal.variables, given, steps: &goal.steps, wants: &goal.wants }
}

/// The need to give as the reason: the deepest that the author has words for, or else the deepest.
fn most_telling(obstacles: &[Obstacle]) -> Option<&planner::Unmet> {
    let worded = obstacles.iter().filter(|obstacle| !obstacle.circular).find_map(|obstacle| {
        obstacle.chain.iter().rev().find(|unmet| !unmet.need.otherwise.lines.is_empty())
    });
    worded.or_else(|| obstacles.first()?.chain.last())
}

/// The steps that the goal names and that are still to come, as an aim of their own.
fn remaining(model: &Model, goal: &Goal, course: &Course) -> (Vec<Parameter>, Vec<Call>) {
    let (mut variables, mut imagined) = (goal.given().to_vec(), Vec::new());
    let to_come = course.plan.steps[course.next..].iter();
    let outermost = to_come.filter(|step| {
        step.required && step.within.is_none_or(|parent| (parent as usize) < course.next)
    });
    let call = |step: &planner::Step| {
        let signature = model.signature(step.work.task());
        let arg = |(&value, parameter): (&Value, &Parameter)| {
            let ty = Type::Thing(parameter.kind);
            if value.entity().is_some_and(|entity| !entity.is_imagined())
                || variables.len() >= MAX_SLOTS
            {
                return Expr::constant(value, ty);
            }
            if !imagined.contains(&value) {
                imagined.push(value);
                variables.push(parameter.clone());
            }
            Expr::variable(
                goal.given().len() + imagined.iter().take_while(|&&other| other != value).count(),
                ty,
            )
        };
        Call {
            task: step.work.task(),
            args: step.args.iter().zip(&signature.parameters).map(arg).collect(),
        }
    };
    let calls = outermost.map(call).collect();
    (variables, calls)
}

impl Town {
    pub(super) fn with_situation<T>(
        &self,
        mind: &Mind,
        outlook: &Outlook,
        run: impl FnOnce(Situation) -> T,
    ) -> T {
        run(Situation {
            model: &self.model,
            catalog: &self.scenario.catalog,
            terrain: &*self.world.ground,
            beliefs: outlook,
            agent: mind.agent,
            now: self.now,
            taste: &|venue| self.taste(mind, venue),
        })
    }

    /// Plans for a goal. Steps that the goal names and that `earlier` took are not taken again,
    /// unless the rest cannot be done without them.
    pub(super) fn make_plan(
        &mut self,
        mind: &mut Mind,
        id: GoalId,
        given: &[Value],
        earlier: Option<&Course>,
    ) -> Result<Plan, Impasse> {
        let model = self.model.clone();
        let goal = &model[id];
        let outlook = self.outlook(mind);
        let search = |aim| {
            self.with_situation(mind, &outlook, |situation| {
                planner::plan(situation, aim, Budget::EVERYDAY)
            })
        };
        let rest = earlier
            .filter(|course| course.has_progress)
            .map(|course| remaining(&model, goal, course));
        let resumed = rest.as_ref().and_then(|(variables, steps)| {
            search(Aim { variables, steps, ..aim(goal, given) }).ok()
        });
        let outcome = resumed.map_or_else(|| search(aim(goal, given)), Ok);
        let nodes = outcome.as_ref().map_or_else(|failure| failure.nodes, |plan| plan.nodes);

        let is_observed = matches!(self.observed, Some((agent, None)) if agent == mind.agent);
        let seen = is_observed.then(|| self.deliberation(mind, id, given, Some(outcome.clone())));
        let beliefs = outlook.evaluator();
        let outcome = outcome.map_err(|Failure { obstacles, .. }| {
            let reason = most_telling(&obstacles)
                .map(|unmet| Box::new(Reason::new(beliefs, &unmet.need, unmet.bindings.clone())));
            let ends = obstacles.iter().filter_map(|obstacle| obstacle.chain.last());
            let clears = ends
                .map(|unmet| {
                    beliefs.next_change(&unmet.need.condition, &mut unmet.bindings.clone())
                })
                .min();
            (
                reason,
                clears.unwrap_or(Time::NEVER),
                obstacles.iter().find_map(|obstacle| obstacle.fault),
            )
        });
        let opens = outlook.next_opening();
        let glimpses = outlook.into_glimpses();
        self.learn(mind, &glimpses, false);
        self.counts.plans += 1;
        self.counts.plan_nodes += nodes as u64;
        if let Some(seen) = seen {
            self.observed = Some((mind.agent, Some(seen)));
        }
        outcome.map_err(|(reason, clears, fault)| {
            fault.into_iter().for_each(|fault| self.report(fault));
            Impasse { reason, clears: clears.min(opens), glimpses }
        })
    }

    fn deliberation(
        &self,
        mind: &Mind,
        goal: GoalId,
        given: &[Value],
        mut outcome: Option<Result<Plan, Failure>>,
    ) -> Deliberation {
        let outlook = self.outlook(mind);
        let beyond_everyday =
            matches!(outcome, Some(Err(Failure { verdict: Verdict::OutOfBudget, .. })));
        if beyond_everyday {
            let search = |situation: Situation| {
                planner::plan(situation, aim(&self.model[goal], given), Budget::THOROUGH)
            };
            outcome = Some(self.with_situation(mind, &outlook, search));
        }
        let obstacles = outcome
            .iter()
            .filter_map(|outcome| outcome.as_ref().err())
            .flat_map(|failure| &failure.obstacles);
        let reason = |unmet: &planner::Unmet| {
            Reason::new(outlook.evaluator(), &unmet.need, unmet.bindings.clone())
        };
        let reasons =
            obstacles.map(|obstacle| obstacle.chain.iter().map(reason).collect()).collect();
        Deliberation {
            time: self.now,
            goal,
            given: Values::from_slice(given),
            outcome,
            reasons,
            beyond_everyday,
        }
    }

    /// What an agent would plan for a goal now, whether or not the goal has arisen.
    pub fn suppose(&mut self, goal: GoalId, args: Values) -> Option<Deliberation> {
        let agent = args.first()?.entity()?;
        let mind = self.minds.take(agent)?;
        let weighed = self.weigh(&mind, &Intention::new(goal, args.clone(), self.now)).ok();
        let given: Values = args
            .into_iter()
            .chain(weighed.and_then(|weighed| weighed.venue).map(Value::from))
            .collect();
        let search = |situation: Situation| {
            planner::plan(situation, aim(&self.model[goal], &given), Budget::EVERYDAY)
        };
        let outcome = weighed.map(|_| self.with_situation(&mind, &self.outlook(&mind), search));
        let deliberation = self.deliberation(&mind, goal, &given, outcome);
        self.minds.put(agent, mind);
        Some(deliberation)
    }

    /// Makes a waiting goal the current one, if there is a plan for it.
    pub(super) fn take_up(&mut self, mind: &mut Mind, index: usize, weighed: Weighed) -> bool {
        let own = &mut mind.queue[index];
        let given: Values =
            own.args.iter().copied().chain(weighed.venue.map(Value::from)).collect();
        let (goal, earlier) = (own.goal, own.course.take());
        let plan = match self.make_plan(mind, goal, &given, earlier.as_deref()) {
            Ok(plan) => plan,
            Err(impasse) => {
                mind.queue[index].course = earlier;
                self.get_stuck(mind.agent, &mut mind.queue[index], weighed.venue, impasse, None);
                return false;
            }
        };
        let mut own = mind.queue.remove(index);
        let is_resumed = earlier.is_some() && !own.is_stuck;
        let cause = self.record(
            if is_resumed { What::Resumed(goal) } else { What::Goal(goal) },
            &given,
            own.cause,
        );
        self.interrupt(mind, cause);
        if let Some(suspended) = mind.current.take() {
            mind.queue.push(Intention { since: self.now, ..suspended });
        }
        let has_progress = earlier.is_some_and(|course| course.has_progress);
        own.course = Some(Box::new(Course {
            plan,
            next: 0,
            given,
            value: weighed.value,
            outcomes: Vec::new(),
            has_progress,
            setbacks: 0,
            is_fresh: true,
        }));
        mind.current = Some(Intention { cause: Some(cause), is_stuck: false, ..own });
        true
    }

    /// `told` is a need that the chronicle has just given as a reason, and need not give again.
    pub(super) fn get_stuck(
        &mut self,
        agent: EntityId,
        own: &mut Intention,
        venue: Option<EntityId>,
        impasse: Impasse,
        told: Option<Span>,
    ) {
        own.back_off(self.now);
        own.is_stuck = true;
        if let Some(venue) = venue {
            // It is this venue that has failed. Another may do, and is tried at once.
            own.shunned.retain(|entry| entry.1 > self.now);
            own.shunned.push((venue, own.not_before.max(self.now + HOUR).min(impasse.clears)));
            if own.shunned.len() < 3 {
                own.not_before = self.now + 1;
            }
        }
        own.not_before = own.not_before.min(impasse.clears);
        self.watch(agent, &impasse.glimpses, true);
        let complaint =
            Some(impasse.reason.as_ref().map_or(Span::default(), |reason| reason.need.span));
        if std::mem::replace(&mut own.complaint, complaint) != complaint {
            let reason = impasse.reason.filter(|_| complaint != told);
            own.cause = Some(self.record(What::Stuck(own.goal, reason), &own.args, own.cause));
        }
    }

    /// A goal whose venues are all shut waits for one to open. That is only news if someone
    /// asked for the goal, or none will ever open.
    pub(super) fn lack_venue(&mut self, mind: &mut Mind, index: usize, opens: Time) {
        let own = &mind.queue[index];
        if matches!(self.observed, Some((agent, None)) if agent == mind.agent && own.asked) {
            self.observed =
                Some((mind.agent, Some(self.deliberation(mind, own.goal, &own.args, None))));
        }
        let (own, model) = (&mut mind.queue[index], self.model.clone());
        let goal = &model[own.goal];
        let glimpses = goal.seeks.map(Glimpse::Venues);
        self.watch(mind.agent, glimpses.as_slice(), true);
        (own.not_before, own.is_stuck) = (opens, true);
        if let Some((affordance, venue)) = goal.seeks.zip(goal.given().last())
            && (own.asked || opens == Time::NEVER)
            && own.complaint.replace(goal.signature.span).is_none()
        {
            let any = Expr::constant(
                EntityId::new(venue.kind, 0, EntityId::IMAGINED),
                Type::Thing(venue.kind),
            );
            let need =
                Need::new(Expr::test(Op::Affords(affordance), vec![any]), goal.signature.span);
            let reason =
                Box::new(Reason::new(self.world.evaluator(self.now), &need, Bindings::new()));
            own.cause =
                Some(self.record(What::Stuck(own.goal, Some(reason)), &own.args, own.cause));
        }
    }

    /// Ends the current goal if its plan is done and has met its wants.
    pub(super) fn conclude(&mut self, mind: &mut Mind) {
        let Some(course) = mind.course().filter(|course| course.next == course.plan.steps.len())
        else {
            return;
        };
        let Some(own) = &mind.current else { return };
        let goal = &self.model[own.goal];
        let outlook = self.outlook(mind);
        let (beliefs, bindings) = (outlook.evaluator(), &mut Bindings::from_slice(&course.given));
        if !goal.wants.iter().all(|want| beliefs.holds(&want.condition, bindings)) {
            return;
        }
        let pause = goal.again_after.as_ref().and_then(|pause| beliefs.number(pause, bindings));
        let last = course.outcomes.iter().rev().find_map(|outcome| *outcome);
        let (id, given, causes) =
            (own.goal, course.given.clone(), own.cause.into_iter().chain(last));
        drop(outlook);
        self.record(What::Achieved(id), &given, causes);
        mind.resting.extend(pause.map(|pause| (id, self.now + pause.thousandths())));
        mind.current = None;
    }
}
