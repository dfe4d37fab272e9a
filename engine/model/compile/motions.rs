//! Compiles motions, the gaits of bodies, and what actions show.

use super::Compiler;
use super::checker::Checker;
use super::skeletons::floats;
use crate::base::{Number, Reported, Span};
use crate::model::*;
use crate::syntax::tree::{self, Block, Clause, Movement, Name};

/// A joint this many metres from its goal has reached it.
const CONTACT: f32 = 0.015;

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

    pub fn showing(
        &mut self,
        action: &Action,
        who: Option<&Name>,
        call: &tree::Call,
    ) -> Option<Showing> {
        let (model, slot) = (self.model, who.map_or(Some(0), |name| self.thing_variable(name))?);
        if let Some(name) = who.filter(|_| action.roles.iter().all(|role| role.slot != slot)) {
            return self.problems.fail(
                name.span,
                format!("`{}` has no part in this action", name.text),
                format!("add `with {}`", name.text),
            );
        }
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
        Some(Showing { slot, motion, args: self.arguments(call, &wanted, false)? })
    }

    fn thing_variable(&mut self, name: &Name) -> Option<Slot> {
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

    fn measure(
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
            if let Clause::Phase(given) = clause {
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

    fn phase(&mut self, motion: &mut Motion, given: &Block) -> Phase {
        let kept = motion.phases.last().cloned().unwrap_or_default();
        let mut phase =
            Phase { name: given.name.text.clone(), length: Length::Usual, contact: None, ..kept };
        let movements = given.clauses.iter().filter_map(|(clause, span)| match clause {
            Clause::Movement(movement) => Some((movement, *span)),
            _ => None,
        });
        let mut movements: Vec<_> = movements.collect();
        // Letting go comes first and `until` last, wherever their lines stand.
        movements.sort_by_key(|(movement, _)| {
            (!matches!(movement, Movement::Rests(_)), matches!(movement, Movement::Until(_)))
        });
        let before = self.problems.len();
        for (movement, span) in movements {
            let is_whole = given.broken_lines.is_empty() && self.problems.len() == before;
            if matches!(movement, Movement::Until(_)) && phase.reaches.is_empty() && is_whole {
                let hint = "add a line such as `right_palm to target`";
                self.problems.error(span, "nothing in this phase reaches", hint);
            }
            _ = self.phase_clause(motion, &mut phase, movement, span);
        }
        phase
    }

    fn fractions<const N: usize>(&mut self, percents: [Number; N], span: Span) -> Option<[f32; N]> {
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
            Clause::Shape(shape) => motion.shapes.extend(self.shape(shape, None)),
            Clause::Movement(Movement::Repeats(from)) => {
                let known = motion.phases.iter().map(|phase| &*phase.name);
                motion.repeats_from = from.as_ref().map_or(Some(0), |name| {
                    known
                        .clone()
                        .position(|phase| phase == name.text)
                        .or_else(|| self.unknown("phase", name, known))
                });
            }
            Clause::Movement(Movement::Stride(length)) => {
                // With a broken stride it is still a gait, or its body would have an error too.
                motion.stride = Some(0);
                motion.stride = Some(
                    self.measure(motion, length, Type::Number, "a stride, in metres,")
                        .ok_or(Reported)?,
                );
            }
            Clause::Movement(Movement::Footfall(foot, swing, lift)) => {
                let foot = self.joint_named(foot).ok_or(Reported)?;
                let swing = self.fractions(*swing, span).ok_or(Reported)?;
                let lift = self
                    .measure(motion, lift, Type::Number, "a lift, in metres,")
                    .ok_or(Reported)?;
                motion.footfalls.push(Footfall { foot, swing, lift });
            }
            _ => {}
        }
        Ok(())
    }

    fn turn(
        &mut self,
        motion: &mut Motion,
        joint: JointId,
        axis: Axis,
        angle: &tree::Expr,
    ) -> Option<Amount> {
        let (model, amount) =
            (self.model, self.measure(motion, angle, Type::Number, "an angle, in degrees,")?);
        let unit = |limit: f32| if axis == Axis::Lift { limit } else { limit.to_degrees() };
        let namesakes =
            model.bodies.iter().flat_map(|body| &body.joints).filter(|other| other.name == joint);
        let ranges: Vec<[f32; 2]> = namesakes
            .map(|namesake| namesake.limits[axis as usize].map(unit))
            .filter(|range| range[0] < range[1])
            .collect();
        let fixed = motion.amounts[amount]
            .as_constant()
            .and_then(Value::number)
            .map(|number| number.to_f64() as f32);
        let (name, word) = (&model[joint].text, format!("{axis:?}").to_lowercase());
        match ranges.first() {
            _ if model.names.is_damaged(name) => None,
            None => self.problems.fail(
                angle.span,
                format!("`{name}` has no {word}"),
                "give the joint limits for it, in its body",
            ),
            Some([least, most])
                if fixed.is_some_and(|angle| {
                    ranges.iter().all(|range| !(range[0] - 0.01..=range[1] + 0.01).contains(&angle))
                }) =>
            {
                let [least, most] = [least, most].map(|limit| (limit * 100.0).round() / 100.0);
                self.problems.fail(
                    angle.span,
                    format!("this is beyond the limits of `{name}`"),
                    format!("its {word} goes from {least} to {most}"),
                )
            }
            Some(_) => Some(amount),
        }
    }

    fn phase_clause(
        &mut self,
        motion: &mut Motion,
        phase: &mut Phase,
        movement: &Movement,
        span: Span,
    ) -> Result<(), Reported> {
        match movement {
            Movement::Share(percent) => {
                phase.length = Length::Share(self.fractions([*percent], span).ok_or(Reported)?[0])
            }
            Movement::Lasting(time) => {
                let seconds = self.measure(motion, time, Type::Duration, "how long it takes");
                phase.length = Length::Seconds(seconds.ok_or(Reported)?)
            }
            Movement::Until(within) => {
                phase.contact = Some(within.map_or(CONTACT, |metres| metres.to_f64() as f32))
            }
            Movement::Faces(name) => phase.faces = Some(self.thing_variable(name).ok_or(Reported)?),
            Movement::Stands(gap, name) => {
                phase.stands = Some((
                    self.measure(motion, gap, Type::Number, "a gap, in metres,").ok_or(Reported)?,
                    self.thing_variable(name).ok_or(Reported)?,
                ))
            }
            Movement::Grips(thing, joint, offset) => {
                let thing = self.thing_variable(thing).ok_or(Reported)?;
                let joint = self.joint_named(joint).ok_or(Reported)?;
                phase.grips.retain(|&(held, ..)| held != thing);
                phase.grips.push((thing, joint, floats(*offset)));
            }
            Movement::Rests(names) => {
                let joints: Vec<JointId> =
                    names.iter().filter_map(|name| self.joint_named(name)).collect();
                let stays = |joint: JointId| !names.is_empty() && !joints.contains(&joint);
                phase.turns.retain(|&(joint, ..)| stays(joint));
                phase.reaches.retain(|reach| stays(reach.joint));
                phase.grips.retain(|&(_, joint, _)| stays(joint));
            }
            Movement::Reaches(joint, anchor, point) => {
                let joint = self.joint_named(joint).ok_or(Reported)?;
                let is_joint = |name: &Name| {
                    self.variables.iter().all(|(variable, _)| *variable != name.text)
                        && self.model.joints.iter().any(|joint| joint.text == name.text)
                };
                let anchor = match anchor {
                    Some(name) if is_joint(name) => {
                        Anchor::Joint(self.joint_named(name).ok_or(Reported)?)
                    }
                    Some(name) => Anchor::Thing(self.thing_variable(name).ok_or(Reported)?),
                    None => Anchor::Ground,
                };
                let offset: Vec<Amount> = point
                    .iter()
                    .map(|length| {
                        self.measure(motion, length, Type::Number, "a length, in metres,")
                    })
                    .collect::<Option<_>>()
                    .ok_or(Reported)?;
                phase.reaches.retain(|reach| reach.joint != joint);
                phase.reaches.push(Reach { joint, anchor, offset: offset.try_into().ok() });
            }
            Movement::Turns(joint, turns) => {
                let joint = self.joint_named(joint).ok_or(Reported)?;
                for (axis, angle) in turns {
                    let amount = self.turn(motion, joint, *axis, angle).ok_or(Reported)?;
                    phase.turns.retain(|&(turned, about, _)| (turned, about) != (joint, *axis));
                    phase.turns.push((joint, *axis, amount));
                }
            }
            _ => {}
        }
        Ok(())
    }
}
