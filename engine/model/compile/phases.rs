//! Compiles the phases of a motion.

use super::checker::Checker;
use super::skeletons::floats;
use crate::base::{Reported, Span};
use crate::model::*;
use crate::syntax::tree::{self, Block, Clause, Name, PhaseClause};

/// A joint this many metres from its goal has reached it.
const CONTACT: f32 = 0.015;

impl Checker<'_> {
    pub fn phase(&mut self, motion: &mut Motion, given: &Block) -> Phase {
        let kept = motion.phases.last().cloned().unwrap_or_default();
        let mut phase =
            Phase { name: given.name.text.clone(), length: Length::Usual, contact: None, ..kept };
        let clauses = given.clauses.iter().filter_map(|(clause, span)| {
            if let Clause::OfPhase(clause) = clause { Some((clause, *span)) } else { None }
        });
        let mut clauses: Vec<_> = clauses.collect();
        // Letting go comes first and `until` last, wherever their lines stand.
        clauses.sort_by_key(|(clause, _)| {
            (!matches!(clause, PhaseClause::Rests(_)), matches!(clause, PhaseClause::Until(_)))
        });
        let before = self.problems.len();
        for (clause, span) in clauses {
            let is_whole = given.broken_lines.is_empty() && self.problems.len() == before;
            if matches!(clause, PhaseClause::Until(_)) && phase.reaches.is_empty() && is_whole {
                let hint = "add a line such as `right_palm to target`";
                self.problems.error(span, "nothing in this phase reaches", hint);
            }
            _ = self.phase_clause(motion, &mut phase, clause, span);
        }
        phase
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
        clause: &PhaseClause,
        span: Span,
    ) -> Result<(), Reported> {
        match clause {
            PhaseClause::Share(percent) => {
                phase.length = Length::Share(self.fractions([*percent], span).ok_or(Reported)?[0])
            }
            PhaseClause::Lasting(time) => {
                let seconds = self.measure(motion, time, Type::Duration, "how long it takes");
                phase.length = Length::Seconds(seconds.ok_or(Reported)?)
            }
            PhaseClause::Until(within) => {
                phase.contact = Some(within.map_or(CONTACT, |metres| metres.to_f64() as f32))
            }
            PhaseClause::Faces(name) => {
                phase.faces = Some(self.thing_variable(name).ok_or(Reported)?)
            }
            PhaseClause::Stands(gap, name) => {
                phase.stands = Some((
                    self.measure(motion, gap, Type::Number, "a gap, in metres,").ok_or(Reported)?,
                    self.thing_variable(name).ok_or(Reported)?,
                ))
            }
            PhaseClause::Grips(thing, joint, offset) => {
                let thing = self.thing_variable(thing).ok_or(Reported)?;
                let joint = self.joint_named(joint).ok_or(Reported)?;
                phase.grips.retain(|&(held, ..)| held != thing);
                phase.grips.push((thing, joint, floats(*offset)));
            }
            PhaseClause::Rests(names) => {
                let joints: Vec<JointId> =
                    names.iter().filter_map(|name| self.joint_named(name)).collect();
                let stays = |joint: JointId| !names.is_empty() && !joints.contains(&joint);
                phase.turns.retain(|&(joint, ..)| stays(joint));
                phase.reaches.retain(|reach| stays(reach.joint));
                phase.grips.retain(|&(_, joint, _)| stays(joint));
            }
            PhaseClause::Reaches(joint, anchor, point) => {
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
            PhaseClause::Turns(joint, turns) => {
                let joint = self.joint_named(joint).ok_or(Reported)?;
                for (axis, angle) in turns {
                    let amount = self.turn(motion, joint, *axis, angle).ok_or(Reported)?;
                    phase.turns.retain(|&(turned, about, _)| (turned, about) != (joint, *axis));
                    phase.turns.push((joint, *axis, amount));
                }
            }
        }
        Ok(())
    }
}
