//! Compiles joints.

use super::Compiler;
use super::checker::Checker;
use crate::base::{Number, Span};
use crate::model::*;
use crate::syntax::tree::{self, Name};

const MAX_JOINTS: usize = 128;
/// In metres. A larger length is taken for a mistake.
const LARGEST: f32 = 100.0;

pub fn floats<const N: usize>(numbers: [Number; N]) -> [f32; N] {
    numbers.map(|number| number.to_f64() as f32)
}

fn twin(name: &str) -> String {
    let swap = |from, to| name.strip_prefix(from).map(|rest| format!("{to}{rest}"));
    swap("right_", "left_").or(swap("left_", "right_")).unwrap_or(name.to_owned())
}

fn flipped([right, up, forward]: [f32; 3]) -> [f32; 3] {
    [-right, up, forward]
}

impl Compiler<'_> {
    /// Also names its twin, so that any motion can be mirrored.
    fn joint_id(&mut self, name: &str) -> JointId {
        let (joints, other) = (&mut self.model.joints, twin(name));
        JointId::new(joints.iter().position(|joint| joint.text == name).unwrap_or_else(|| {
            let (first, is_paired) = (joints.len(), other != name);
            joints.push(JointName {
                text: name.to_owned(),
                twin: JointId::new(first + usize::from(is_paired)),
            });
            joints.extend(is_paired.then(|| JointName { text: other, twin: JointId::new(first) }));
            first
        }))
    }

    pub(super) fn skeleton(&mut self, body: &tree::Body, parts: Parts) -> Vec<Joint> {
        let mut joints = Vec::new();
        for given in &body.joints {
            let mut sides = [1.0, -1.0].into_iter().take(1 + usize::from(given.is_mirrored));
            let is_added = sides.all(|side| {
                let Some(joint) = self.joint(given, side, parts, &joints) else { return false };
                joints.push(joint);
                true
            });
            if !is_added {
                self.model.names.damaged.extend([given.name.text.clone(), twin(&given.name.text)]);
            }
        }
        joints
    }

    fn joint(
        &mut self,
        given: &tree::Joint,
        side: f32,
        parts: Parts,
        earlier: &[Joint],
    ) -> Option<Joint> {
        let sided = |name: &Name| Name {
            text: if side < 0.0 { twin(&name.text) } else { name.text.clone() },
            ..*name
        };
        let (name, span) = (self.joint_id(&sided(&given.name).text), given.name.span);
        let (model, mut checker) = (&self.model, Checker::new(&self.model, self.problems));
        let slip = match &given.parent {
            _ if given.is_mirrored && model[name].twin == name => {
                Some(("this has no mirror image", "start its name with `right_` or `left_`"))
            }
            _ if earlier.iter().any(|joint| joint.name == name) => {
                Some(("this body has that joint already", "rename one"))
            }
            _ if earlier.len() == MAX_JOINTS => {
                Some(("there are too many joints", "a body may have 128"))
            }
            None if !earlier.is_empty() => {
                Some(("only the first joint hangs on no other", "add `on` and a joint from above"))
            }
            None if given.part.is_none() => {
                Some(("the first joint needs a part", "add `in` and one of the body's parts"))
            }
            _ => None,
        };
        if let Some((message, hint)) = slip {
            return checker.problems.fail(span, message, hint);
        }
        let known = earlier.iter().map(|joint| &*model[joint.name].text);
        let parent = match given.parent.as_ref().map(sided) {
            Some(name) => Some(
                known
                    .clone()
                    .position(|joint| joint == name.text)
                    .or_else(|| checker.unknown("joint above", &name, known))?,
            ),
            None => None,
        };
        let part = match given.part.as_ref().map(sided) {
            Some(name) => {
                let bit = parts.bits().find(|&bit| model.parts[bit] == name.text);
                Parts::single(bit.or_else(|| {
                    checker.unknown(
                        "part of this body",
                        &name,
                        parts.bits().map(|bit| &*model.parts[bit]),
                    )
                })?)
            }
            None => earlier[parent?].part,
        };
        let mut limits = [[0.0; 2]; 4];
        for &(axis, ends, span) in &given.freedoms {
            let most = if axis == Axis::Lift { LARGEST as i64 } else { 360 };
            if ends[0] > ends[1] || ends[0] < Number::whole(-most) || ends[1] > Number::whole(most)
            {
                return checker.problems.fail(
                    span,
                    "these are not limits",
                    format!("give the least and then the most, within -{most} and {most}"),
                );
            }
            limits[axis as usize] = ends
                .map(|end| end.to_f64() as f32)
                .map(|end| if axis == Axis::Lift { end } else { end.to_radians() });
        }
        let offset = checker.measures(given.offset, span)?;
        Some(Joint {
            name,
            parent,
            part,
            offset: if side < 0.0 { flipped(offset) } else { offset },
            limits,
            side,
        })
    }
}

impl Checker<'_> {
    pub fn measures<const N: usize>(&mut self, given: [Number; N], span: Span) -> Option<[f32; N]> {
        Some(floats(given))
            .filter(|lengths| lengths.iter().all(|length| length.abs() <= LARGEST))
            .or_else(|| self.problems.fail(span, "this is too large", "give metres, up to 100"))
    }

    pub fn joint_named(&mut self, name: &Name) -> Option<JointId> {
        let model = self.model;
        let known = model.joints.iter().map(|joint| &*joint.text);
        known
            .clone()
            .position(|joint| joint == name.text)
            .map(JointId::new)
            .or_else(|| self.unknown("joint", name, known))
    }
}
