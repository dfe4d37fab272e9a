//! Compiles the body of a goal.

use super::checker::Checker;
use super::foreseeable::is_foreseeable;
use crate::model::*;
use crate::syntax::tree::{Block, Clause, Name};

impl Checker<'_> {
    /// An action that does nothing but take its performer to a place.
    fn gait(&mut self, name: &Name) -> Option<ActionId> {
        let model = self.model;
        let is_gait =
            |action: &Action| {
                matches!(&action.travel, Some(Travel::To(place)) if place.slot() == Some(1))
                    && action.signature.parameters.get(1..).is_some_and(
                        |rest| matches!(rest, [place] if place.kind == model.core.place),
                    )
                    && action.roles.len() == 1
                    && action.needs.is_empty()
                    && action.effects.is_empty()
            };
        match model.names.task(name, self.problems)? {
            Task::Action(action) if is_gait(&model[action]) => Some(action),
            _ => self.problems.fail(
                name.span,
                format!("`{}` is not a way of going", name.text),
                "like `run`, it must take an agent and a `Place`, go there, and have no needs or effects",
            ),
        }
    }

    pub fn goal(&mut self, signature: Signature, block: &Block) -> Goal {
        let mut goal = Goal { signature, ..Goal::default() };
        // These are asked before any venue is chosen, so they come before it is in scope.
        for (clause, span) in &block.clauses {
            match clause {
                Clause::When(condition) => {
                    let checked = self.condition(condition).map(|when| when.without_believes());
                    if checked.as_ref().is_some_and(|checked| !is_foreseeable(checked)) {
                        let hint =
                            "do not multiply two drifting amounts, divide by one, or rank by one";
                        self.problems.error(
                            condition.span,
                            "nobody can tell when this comes true",
                            hint,
                        );
                    }
                    let when = Expr::all(goal.when.take().into_iter().chain(checked));
                    goal.when_spans.resize(when.conjuncts().len(), condition.span);
                    goal.when = Some(when);
                }
                Clause::Again(duration) | Clause::Lapses(duration) => {
                    let checked = self.check_as(duration, Type::Duration, "what follows `after`");
                    self.not_negative(checked.as_ref(), "a duration", duration.span);
                    match clause {
                        Clause::Again(_) => {
                            self.set_once(&mut goal.again_after, checked, "again after", *span)
                        }
                        _ => self.set_once(&mut goal.lapses_after, checked, "lapses after", *span),
                    }
                }
                Clause::Upon(call) => goal.upon.extend(self.upon(call, true)),
                Clause::GoesBy(name) => {
                    let gait = self.gait(name);
                    self.set_once(&mut goal.goes_by, gait, "goes by", *span);
                }
                Clause::Says(
                    Moment::Asked
                    | Moment::Refused
                    | Moment::Interrupted
                    | Moment::Continued
                    | Moment::Failed
                    | Moment::Offended,
                    _,
                ) => self.problems.error(
                    *span,
                    "this is said of an action or a norm",
                    "a goal has `says`, `says afterwards` and `says if stuck`",
                ),
                Clause::OnlyFor(names) => {
                    let members = Some(self.membership(names));
                    self.set_once(&mut goal.only_for, members, "only for", *span)
                }
                Clause::Considers(count) | Clause::ClaimedBy(count) => {
                    if !block
                        .clauses
                        .iter()
                        .any(|(clause, _)| matches!(clause, Clause::Seeks { .. }))
                        && block.broken_lines.is_empty()
                    {
                        self.problems.error(
                            *span,
                            "this is about venues, and the goal has none",
                            "add a `seeks` line",
                        );
                    }
                    let count = self.count(Some((*count, *span))).map(|count| count as usize);
                    if count == Some(0) {
                        self.problems.error(
                            *span,
                            "this would rule out every venue",
                            "give 1 or more",
                        );
                    }
                    match clause {
                        Clause::Considers(_) => {
                            self.set_once(&mut goal.considers, count, "considers", *span)
                        }
                        _ => self.set_once(&mut goal.claimed_by, count, "claimed by", *span),
                    }
                }
                Clause::Notable => goal.is_notable = true,
                Clause::Says(Moment::Stuck, wording) => {
                    self.wording(wording, &mut goal.says_if_stuck)
                }
                _ => {}
            }
        }
        let mut whole = !block.broken_lines.iter().any(|line| line.contains(" at "));
        for (clause, span) in &block.clauses {
            if let Clause::Seeks { affordance, venue, kind } = clause {
                let names = &self.model.names;
                let kind = kind
                    .as_ref()
                    .map_or(Some(self.model.core.place), |kind| names.kind(kind, self.problems));
                let affordance = names.affordance(affordance, self.problems);
                whole &= kind.and_then(|kind| self.bind(venue, kind)).and(affordance).is_some();
                self.set_once(&mut goal.seeks, affordance, "seeks", *span);
            }
        }
        // After a broken `seeks`, each use of the venue would be an error of its own.
        if whole {
            self.goal_body(&mut goal, block);
        }
        goal.seeks = goal.seeks.filter(|_| whole);
        goal.variables = self.parameters();
        goal
    }

    fn goal_body(&mut self, goal: &mut Goal, block: &Block) {
        let mut wants_something = !block.broken_lines.is_empty();
        for (clause, span) in &block.clauses {
            wants_something |= matches!(clause, Clause::Wants(_) | Clause::WantsDone(_));
            match clause {
                Clause::Wants(condition) => {
                    let checked = self.condition(condition);
                    goal.wants
                        .extend(checked.into_iter().flat_map(|c| Need::split(c, condition.span)));
                }
                Clause::WantsDone(call) => {
                    let id = self.model.names.goals.get(&goal.signature.name);
                    goal.steps.extend(self.step(call, id.map(StepOwner::Goal)))
                }
                Clause::Priority(amount) => {
                    let checked = self.check_as(amount, Type::Number, "a priority");
                    self.set_once(&mut goal.priority, checked, "priority", *span);
                    goal.priority_span = Some(*span);
                }
                Clause::Says(Moment::Start, wording) => self.wording(wording, &mut goal.says),
                Clause::Says(Moment::Afterwards, wording) => {
                    self.wording(wording, &mut goal.says_afterwards)
                }
                _ => {}
            }
        }
        if !wants_something {
            let message = format!("`{}` wants nothing", block.name.text);
            self.problems.error(block.name.span, message, "add `wants ...` or `wants done ...`");
        }
    }
}
