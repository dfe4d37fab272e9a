//! Compiles the body of a goal.

use super::checker::Checker;
use super::foreseeable::is_foreseeable;
use crate::base::{MINUTE, Number, Span};
use crate::model::*;
use crate::syntax::tree::{self, Block, Clause, GoalClause, Name};

fn is_anothers_memory(part: &Expr) -> bool {
    matches!(part.op, Op::Remembers(_)) && part.args[0].slot() != Some(0)
}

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
            Task::Action(_) | Task::Event(_) => self.problems.fail(
                name.span,
                format!("`{}` is not a way of going", name.text),
                "like `run`, it must take an agent and a `Place`, go there, and have no needs or effects",
            ),
        }
    }

    pub fn goal(&mut self, signature: Signature, block: &Block) -> Goal {
        let mut goal = Goal { signature, ..Goal::default() };
        for (clause, span) in &block.clauses {
            self.line_before_venue(&mut goal, block, clause, *span);
        }
        // A deadline is reason enough for a goal to arise, unless it has things to pick.
        if goal.deadline.is_some() && !goal.is_reaction() && goal.signature.parameters.len() == 1 {
            goal.when.get_or_insert_with(|| Expr::all([]));
        }
        let mut has_sound_venue = !block.broken_lines.iter().any(|line| line.contains(" at "));
        for (clause, span) in &block.clauses {
            if let Clause::OfGoal(GoalClause::Seeks { affordance, venue, kind }) = clause {
                let names = &self.model.names;
                let kind = kind
                    .as_ref()
                    .map_or(Some(self.model.core.place), |kind| names.kind(kind, self.problems));
                let affordance = names.affordance(affordance, self.problems);
                has_sound_venue &=
                    kind.and_then(|kind| self.bind(venue, kind)).and(affordance).is_some();
                self.set_once(&mut goal.seeks, affordance, "seeks", *span);
            }
        }
        // After a broken `seeks`, each use of the venue would be an error of its own.
        if has_sound_venue {
            self.lines_after_venue(&mut goal, block);
        }
        goal.seeks = goal.seeks.filter(|_| has_sound_venue);
        goal.variables = self.parameters();
        goal
    }

    /// The lines that are asked before any venue is chosen, and so cannot name it.
    fn line_before_venue(&mut self, goal: &mut Goal, block: &Block, clause: &Clause, span: Span) {
        match clause {
            Clause::OfGoal(clause) => self.goal_clause(goal, block, clause, span),
            Clause::When(condition) => _ = self.add_to_when(goal, condition),
            Clause::Upon(call) => goal.upon.extend(self.upon(call, true)),
            Clause::UponStir(stir, call, other) => {
                goal.upon_stirs.extend(self.upon_stir(*stir, call, other.as_ref(), true))
            }
            Clause::OnlyFor(names) => {
                let members = Some(self.membership(names));
                self.set_once(&mut goal.only_for, members, "only for", span)
            }
            Clause::Notable => goal.is_notable = true,
            Clause::Says(Moment::Stuck, wording) => self.wording(wording, &mut goal.says_if_stuck),
            Clause::Says(
                Moment::Asked
                | Moment::Refused
                | Moment::Interrupted
                | Moment::Continued
                | Moment::Failed
                | Moment::Offended
                | Moment::Label
                | Moment::Meant,
                _,
            ) => self.problems.error(
                span,
                "this is said of an action or a norm",
                "a goal has `says`, `says afterwards` and `says if stuck`",
            ),
            // `lines_after_venue` reads these.
            Clause::Priority(_) | Clause::Says(Moment::Start | Moment::Afterwards, _) => {}
            // The grammar allows none of these in a goal.
            Clause::OnlyWithin(_)
            | Clause::Needs(_)
            | Clause::Otherwise(_)
            | Clause::Costs(_)
            | Clause::Effect(_)
            | Clause::Look(_)
            | Clause::OfAction(_)
            | Clause::OfEvent(_)
            | Clause::OfGroup(_)
            | Clause::OfNorm(_)
            | Clause::OfOccasion(_)
            | Clause::OfMotion(_)
            | Clause::OfDeed(_)
            | Clause::OfStory(_)
            | Clause::OfQuestion(_)
            | Clause::OfPhase(_) => {}
        }
    }

    /// Gives the condition that it added.
    fn add_to_when(&mut self, goal: &mut Goal, condition: &tree::Expr) -> Option<Expr> {
        let checked = self.condition(condition).map(|when| when.without_believes());
        if checked.as_ref().is_some_and(|checked| !is_foreseeable(checked)) {
            let hint = "do not multiply two drifting amounts, divide by one, or rank by one";
            self.problems.error(condition.span, "nobody can tell when this comes true", hint);
        }
        if checked.as_ref().is_some_and(|checked| checked.contains(&mut is_anothers_memory)) {
            let hint = "a goal knows only what its first parameter remembers";
            self.problems.error(condition.span, "nobody can read this mind", hint);
        }
        let when = Expr::all(goal.when.take().into_iter().chain(checked.clone()));
        goal.when_spans.resize(when.conjuncts().len(), condition.span);
        goal.when = Some(when);
        checked
    }

    fn whole_minutes(&mut self, period: &tree::Expr) -> Option<u64> {
        let millis = self.fixed_duration(period)?;
        if millis % MINUTE != 0 {
            let hint = "for anything sooner, leave `about every` out, and the `when` is watched";
            return self.problems.fail(period.span, "this is not a whole number of minutes", hint);
        }
        Some((millis / MINUTE) as u64)
    }

    fn set_deadline(&mut self, goal: &mut Goal, time: &tree::Expr) {
        let Some(checked) = self.check_as(time, Type::Clock, "a deadline") else { return };
        if checked.timed {
            let hint = "give a time such as `09:00`, or an attribute that holds one";
            self.problems.error(time.span, "this deadline would move as time passes", hint);
        } else if goal.deadline.replace((checked, time.span)).is_some() {
            let hint = "one `by` holds for all that a goal wants; for another, write a second goal";
            self.problems.error(time.span, "this goal has a deadline already", hint);
        }
    }

    fn goal_clause(&mut self, goal: &mut Goal, block: &Block, clause: &GoalClause, span: Span) {
        match clause {
            GoalClause::While(condition) => {
                let ending = self.add_to_when(goal, condition).map(|holds| (holds.denied(), span));
                self.set_once(&mut goal.ends_when, ending, "while", span)
            }
            GoalClause::Wants(_, Some(time)) | GoalClause::WantsDone(_, Some(time)) => {
                self.set_deadline(goal, time)
            }
            GoalClause::Again(duration, for_any) => {
                for name in for_any {
                    goal.rests_for_any |= self.goal_target(goal, name).map_or(0, |slot| 1 << slot);
                }
                let delay = self.delay(duration);
                self.set_once(&mut goal.again_after, delay, "again after", span)
            }
            GoalClause::Lapses(duration) => {
                let delay = self.delay(duration);
                self.set_once(&mut goal.lapses_after, delay, "lapses after", span)
            }
            GoalClause::AboutEvery(period) => {
                let minutes = self.whole_minutes(period);
                self.set_once(&mut goal.about_every, minutes, "about every", span)
            }
            GoalClause::Compulsory => goal.is_compulsory = true,
            GoalClause::GoesBy(name) => {
                let gait = self.gait(name);
                self.set_once(&mut goal.goes_by, gait, "goes by", span);
            }
            GoalClause::Considers(count) => {
                let count = self.limit_on_venues(block, *count, span);
                self.set_once(&mut goal.considers, count, "considers", span)
            }
            GoalClause::ClaimedBy(count) => {
                let count = self.limit_on_venues(block, *count, span);
                self.set_once(&mut goal.claimed_by, count, "claimed by", span)
            }
            // `goal` and `lines_after_venue` read these.
            GoalClause::Seeks { .. }
            | GoalClause::LooksFor { .. }
            | GoalClause::Wants(..)
            | GoalClause::WantsDone(..) => {}
        }
    }

    /// The slot of one of a goal's parameters after the agent.
    fn goal_target(&mut self, goal: &Goal, name: &Name) -> Option<Slot> {
        let targets = goal.signature.parameters.get(1..).unwrap_or_default();
        if let Some(index) = targets.iter().position(|target| target.name == name.text) {
            return Some(index + 1);
        }
        let names: Vec<String> =
            targets.iter().map(|target| format!("`{}`", target.name)).collect();
        let hint = match names.is_empty() {
            true => "leave out `for any`: a goal with one parameter rests as a whole".to_owned(),
            false => format!("name {}", names.join(" or ")),
        };
        let message = format!("`{}` is not a thing that this goal is about", name.text);
        self.problems.fail(name.span, message, hint)
    }

    fn looks_for(&mut self, person: &tree::Expr, places: &[tree::Expr]) -> Option<LooksFor> {
        let person = self.agent(person, "whoever is looked for");
        let places: Vec<_> =
            places.iter().map(|place| self.thing(place, "where to look")).collect();
        Some(LooksFor { person: person?, places: places.into_iter().collect::<Option<_>>()? })
    }

    fn delay(&mut self, duration: &tree::Expr) -> Option<Expr> {
        let checked = self.check_as(duration, Type::Duration, "what follows `after`");
        self.not_negative(checked.as_ref(), "a duration", duration.span);
        checked
    }

    fn limit_on_venues(&mut self, block: &Block, count: Number, span: Span) -> Option<usize> {
        let is_seeks =
            |(clause, _): &(Clause, _)| matches!(clause, Clause::OfGoal(GoalClause::Seeks { .. }));
        if !block.clauses.iter().any(is_seeks) && block.broken_lines.is_empty() {
            self.problems.error(
                span,
                "this is about venues, and the goal has none",
                "add a `seeks` line",
            );
        }
        let count = self.count(Some((count, span))).map(|count| count as usize);
        if count == Some(0) {
            self.problems.error(span, "this would rule out every venue", "give 1 or more");
        }
        count
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "`line_before_venue` lists every clause")]
    fn lines_after_venue(&mut self, goal: &mut Goal, block: &Block) {
        let mut wants_something = !block.broken_lines.is_empty();
        for (clause, span) in &block.clauses {
            wants_something |=
                matches!(clause, Clause::OfGoal(GoalClause::Wants(..) | GoalClause::WantsDone(..)));
            match clause {
                Clause::OfGoal(GoalClause::Wants(condition, _)) => {
                    let checked = self.condition(condition);
                    goal.wants.extend(
                        checked
                            .into_iter()
                            .flat_map(|wanted| Need::split(self.model, wanted, condition.span)),
                    );
                }
                Clause::OfGoal(GoalClause::WantsDone(call, _)) => {
                    let id = self.model.names.goals.get(&goal.signature.name);
                    goal.steps.extend(self.step(call, id.map(StepOwner::Goal)))
                }
                Clause::OfGoal(GoalClause::LooksFor { person, places }) => {
                    goal.looks_for.extend(self.looks_for(person, places))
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
