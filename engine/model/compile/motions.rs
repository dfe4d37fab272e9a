//! Compiles motions, the gaits of bodies, and what actions show.

use super::Compiler;
use super::checker::Checker;
use crate::base::{Number, Reported, Span};
use crate::model::*;
use crate::syntax::tree::{self, ActionClause, Block, Clause, LookClause, MotionClause, Name};

impl Compiler<'_> {
    pub(super) fn compile_motions(&mut self) {
        for block in self.files.iter().flat_map(|file| &file.motions) {
            match self.motion_variables(block) {
                Some(variables)
                    if self
                        .model
                        .names
                        .motions
                        .declare(
                            &block.name,
                            MotionId::new(self.model.motions.len()),
                            self.sources,
                            self.problems,
                        )
                        .is_ok() =>
                {
                    let motion = Checker { variables, ..Checker::new(&self.model, self.problems) }
                        .motion(block);
                    self.model.motions.push(motion);
                }
                _ => _ = self.model.names.damaged.insert(block.name.text.clone()),
            }
        }
        self.compile_answers();
        for body in self.files.iter().flat_map(|file| &file.bodies) {
            let mut checker = Checker::new(&self.model, self.problems);
            let mut gaits: Vec<_> = body
                .gaits
                .iter()
                .filter_map(|(name, most)| {
                    Some((
                        most.map_or(f32::MAX, |speed| speed.to_f64() as f32),
                        checker.body_gait(name)?,
                    ))
                })
                .collect();
            gaits.sort_by(|a, b| a.0.total_cmp(&b.0));
            self.model
                .names
                .bodies
                .get(&body.name.text)
                .into_iter()
                .for_each(|id| self.model.bodies[id.index()].gaits = gaits.clone());
        }
    }

    /// A motion may be answered by one that is declared after it.
    fn compile_answers(&mut self) {
        for block in self.files.iter().flat_map(|file| &file.motions) {
            let Some(id) = self.model.names.motions.get(&block.name.text) else { continue };
            for (clause, _) in &block.clauses {
                let Clause::OfMotion(MotionClause::Answer(who, call)) = clause else { continue };
                let variables = self.model[id].variables.clone();
                let mut checker = Checker { variables, ..Checker::new(&self.model, self.problems) };
                if let Some((slot, (motion, args))) =
                    checker.thing_variable(who).zip(checker.shown(call))
                {
                    self.model.motions[id.index()].answers.push(Showing { slot, motion, args });
                }
            }
        }
    }

    fn motion_variables(&mut self, block: &Block) -> Option<Vec<(String, Type)>> {
        let mut variables = vec![
            ("me".to_owned(), Type::Thing(self.model.core.agent)),
            ("speed".to_owned(), Type::Number),
        ];
        for (position, tree::Parameter { name, kind }) in block.parameters.iter().enumerate() {
            if position == 0 && name.text == "me" {
                let mover = self.model.names.kind(kind, self.problems)?;
                if !self.model.is_a(mover, self.model.core.agent) {
                    return self.problems.fail(
                        kind.span,
                        "only an agent makes a motion",
                        "name a kind of `Agent`",
                    );
                }
                variables[0].1 = Type::Thing(mover);
                continue;
            }
            if variables.iter().any(|(taken, _)| *taken == name.text) || variables.len() > 24 {
                return self.problems.fail(
                    name.span,
                    format!("`{}` cannot be a parameter", name.text),
                    "a motion has `me` and `speed` already, and up to 23 other names",
                );
            }
            variables.push((name.text.clone(), self.named_type(kind)?));
        }
        Some(variables)
    }
}

impl Checker<'_> {
    fn body_gait(&mut self, name: &Name) -> Option<MotionId> {
        let id = self.model.names.motion(name, self.problems)?;
        let is_gait =
            self.model[id].stride.is_some() && self.model[id].variables.len() == Motion::GIVEN;
        is_gait.then_some(id).or_else(|| {
            self.problems.fail(
                name.span,
                format!("`{}` is no gait", name.text),
                "a gait has a `stride`, and no parameters",
            )
        })
    }

    /// The parameter of whoever has a part in an action. With no name, it is the performer.
    pub fn role_named(&mut self, action: &Action, who: Option<&Name>) -> Option<Slot> {
        let slot = who.map_or(Some(0), |name| self.thing_variable(name))?;
        if let Some(name) = who.filter(|_| action.roles.iter().all(|role| role.slot != slot)) {
            return self.problems.fail(
                name.span,
                format!("`{}` has no part in this action", name.text),
                format!("add `with {}`", name.text),
            );
        }
        Some(slot)
    }

    pub fn showing(
        &mut self,
        action: &Action,
        who: Option<&Name>,
        call: &tree::Call,
    ) -> Option<Showing> {
        let slot = self.role_named(action, who)?;
        let (motion, args) = self.shown(call)?;
        Some(Showing { slot, motion, args })
    }

    /// A motion with its arguments.
    pub fn shown(&mut self, call: &tree::Call) -> Option<(MotionId, Vec<Expr>)> {
        let model = self.model;
        let motion = model.names.motion(&call.name, self.problems)?;
        if model[motion].stride.is_some() {
            return self.problems.fail(
                call.name.span,
                "a gait follows from how fast a body moves",
                "remove this line",
            );
        }
        let wanted: Vec<_> = model[motion].variables[Motion::GIVEN..]
            .iter()
            .map(|(name, ty)| (&**name, *ty))
            .collect();
        Some((motion, self.arguments(call, &wanted, false)?))
    }

    pub fn thing_variable(&mut self, name: &Name) -> Option<Slot> {
        let things: Vec<String> = self
            .variables
            .iter()
            .filter(|(_, ty)| ty.kind().is_some())
            .map(|(thing, _)| thing.clone())
            .collect();
        let found = self
            .variables
            .iter()
            .position(|(known, ty)| *known == name.text && ty.kind().is_some());
        found.or_else(|| self.unknown("thing here", name, things.iter().map(String::as_str)))
    }

    pub fn measure(
        &mut self,
        motion: &mut Motion,
        given: &tree::Expr,
        ty: Type,
        role: &str,
    ) -> Option<Amount> {
        motion.amounts.push(self.check_as(given, ty, role)?);
        Some(motion.amounts.len() - 1)
    }

    fn motion(&mut self, block: &Block) -> Motion {
        let (earlier, mut motion) = (
            self.problems.len(),
            Motion {
                name: block.name.text.clone(),
                variables: self.variables.clone(),
                ..Motion::default()
            },
        );
        // The phases come first, because `repeats from` names one.
        for (clause, _) in &block.clauses {
            if let Clause::OfMotion(MotionClause::Phase(given)) = clause {
                let phase = self.phase(&mut motion, given);
                motion.phases.push(phase);
            }
        }
        for (clause, span) in &block.clauses {
            _ = self.motion_clause(&mut motion, clause, *span);
        }
        let is_no_thing = |(_, ty): &(String, Type)| ty.kind().is_none();
        let (message, hint) = match &motion.when {
            _ if !block.broken_lines.is_empty() || self.problems.len() > earlier => return motion,
            _ if motion.phases.is_empty() => {
                ("this motion has no phases", "add one, as in `phase nod { head pitch -20 }`")
            }
            None if motion.stride.is_none() && !motion.footfalls.is_empty() => {
                ("only a gait has `steps`", "add a `stride`")
            }
            Some(_) if motion.variables[Motion::GIVEN..].iter().any(is_no_thing) => {
                ("`when` can pick only things", "remove the other parameters")
            }
            _ => return motion,
        };
        self.problems.error(block.name.span, message, hint);
        motion
    }

    pub fn fractions<const N: usize>(
        &mut self,
        percents: [Number; N],
        span: Span,
    ) -> Option<[f32; N]> {
        let fractions = Some(percents.map(|percent| percent.to_f64() as f32 / 100.0))
            .filter(|fractions| fractions.iter().all(|&fraction| fraction <= 1.0));
        fractions
            .or_else(|| self.problems.fail(span, "this is more than the whole", "give 0% to 100%"))
    }

    fn motion_clause(
        &mut self,
        motion: &mut Motion,
        clause: &Clause,
        span: Span,
    ) -> Result<(), Reported> {
        match clause {
            Clause::When(condition) => {
                let condition = self.condition(condition);
                self.set_once(&mut motion.when, condition, "when", span);
            }
            Clause::Look(LookClause::Shape(shape)) => motion.shapes.extend(self.shape(shape, None)),
            Clause::OfAction(ActionClause::Spot(wish)) => {
                if wish.who.is_some() || wish.host.is_some() {
                    let hint = "write only `prefers a NAME`, or move this line to the action";
                    return self.problems.reject(
                        span,
                        "a motion prefers a spot of its own place",
                        hint,
                    );
                }
                let spot = wish.spot.as_ref().map(|name| self.spot_named(name).ok_or(Reported));
                motion.spots.push(spot.transpose()?);
            }
            Clause::OfMotion(MotionClause::Repeats(from)) => {
                let known = motion.phases.iter().map(|phase| &*phase.name);
                motion.repeats_from = from.as_ref().map_or(Some(0), |name| {
                    known
                        .clone()
                        .position(|phase| phase == name.text)
                        .or_else(|| self.unknown("phase", name, known))
                });
            }
            Clause::OfMotion(MotionClause::Stride(length)) => {
                // With a broken stride it is still a gait, or its body would have an error too.
                motion.stride = Some(0);
                motion.stride = Some(
                    self.measure(motion, length, Type::Number, "a stride, in metres,")
                        .ok_or(Reported)?,
                );
            }
            Clause::OfMotion(MotionClause::Footfall(foot, swing, lift)) => {
                let foot = self.joint_named(foot).ok_or(Reported)?;
                let swing = self.fractions(*swing, span).ok_or(Reported)?;
                let lift = self
                    .measure(motion, lift, Type::Number, "a lift, in metres,")
                    .ok_or(Reported)?;
                motion.footfalls.push(Footfall { foot, swing, lift });
            }
            // `motion` and `compile_answers` read these.
            Clause::OfMotion(MotionClause::Phase(_) | MotionClause::Answer(..)) => {}
            // The grammar allows none of these in a motion.
            Clause::Upon(_)
            | Clause::Look(_)
            | Clause::OnlyFor(_)
            | Clause::OnlyWithin(_)
            | Clause::Needs(_)
            | Clause::Otherwise(_)
            | Clause::Costs(_)
            | Clause::Priority(_)
            | Clause::Effect(_)
            | Clause::Says(..)
            | Clause::Notable
            | Clause::OfAction(_)
            | Clause::UponStir(..)
            | Clause::OfDeed(_)
            | Clause::OfStory(_)
            | Clause::OfQuestion(_)
            | Clause::OfGoal(_)
            | Clause::OfEvent(_)
            | Clause::OfGroup(_)
            | Clause::OfNorm(_)
            | Clause::OfOccasion(_)
            | Clause::OfPhase(_) => {}
        }
        Ok(())
    }
}
