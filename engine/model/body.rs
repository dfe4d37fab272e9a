//! Bodies, and the parts of them that actions use.

use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

use super::{Joint, Look, MotionId};

/// A set of body parts, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Parts(u64);

impl Parts {
    pub const NONE: Parts = Parts(0);
    pub const CAPACITY: usize = u64::BITS as usize;

    pub fn single(bit: usize) -> Self {
        Self(1 << bit)
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn overlaps(self, other: Parts) -> bool {
        !(self & other).is_empty()
    }

    pub fn bits(self) -> impl Iterator<Item = usize> {
        (0..Self::CAPACITY - self.0.leading_zeros() as usize)
            .filter(move |bit| self.0 >> bit & 1 == 1)
    }
}

impl BitAnd for Parts {
    type Output = Parts;
    fn bitand(self, other: Parts) -> Parts {
        Parts(self.0 & other.0)
    }
}

impl BitOr for Parts {
    type Output = Parts;
    fn bitor(self, other: Parts) -> Parts {
        Parts(self.0 | other.0)
    }
}

impl BitOrAssign for Parts {
    fn bitor_assign(&mut self, other: Parts) {
        self.0 |= other.0;
    }
}

impl Not for Parts {
    type Output = Parts;
    fn not(self) -> Parts {
        Parts(!self.0)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub parts: Parts,
    pub joints: Vec<Joint>,
    pub look: Look,
    /// By position: the joint that turns to whoever speaks, and those that hold things.
    pub gaze: Option<usize>,
    pub hands: Vec<usize>,
    /// Each with the speed up to which it is used, slowest first.
    pub gaits: Vec<(f32, MotionId)>,
}

/// What an action asks of one body. A name stands for whichever of its parts that body has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Usage {
    /// One from each list, the first by preference. `None` is the whole body.
    pub essential: Option<Vec<Vec<Parts>>>,
    /// Used while nothing else needs them.
    pub optional: Parts,
}

impl Usage {
    /// The parts to take, none of them `held`, and none of them `busy` if that can be helped.
    pub fn fit(&self, body: Parts, held: Parts, busy: Parts) -> Option<Parts> {
        let Some(wanted) = &self.essential else { return held.is_empty().then_some(body) };
        choose(wanted, body, held | busy, &mut { TRIES })
            .or_else(|| choose(wanted, body, held, &mut { TRIES }))
    }
}

/// Choices multiply, so a KB could otherwise make this search endless.
const TRIES: usize = 1_000;

fn choose(wanted: &[Vec<Parts>], body: Parts, taken: Parts, tries: &mut usize) -> Option<Parts> {
    let Some((choices, rest)) = wanted.split_first() else { return Some(Parts::NONE) };
    *tries = tries.checked_sub(1)?;
    let in_body = choices.iter().map(|&choice| choice & body);
    in_body
        .filter(|parts| !parts.is_empty() && !parts.overlaps(taken))
        .find_map(|parts| Some(parts | choose(rest, body, taken | parts, tries)?))
}
