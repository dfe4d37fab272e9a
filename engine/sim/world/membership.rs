//! Which changes could move an agent to another group or home, or change how its ground seems.

use super::{Topic, World};
use crate::model::{Expr, KindId, Op, OpInput};

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub(super) enum Whom {
    Nobody,
    /// The agent that has changed.
    Subject,
    Everyone,
}

/// What the groups' `members` read.
#[derive(Clone, Default)]
pub(super) struct Membership {
    inputs: Vec<(OpInput, Whom)>,
    /// The kinds that they go through, each with how many there were of it.
    kinds: Vec<(KindId, usize)>,
    /// Whether it can change as the clock goes on, or in the middle of a walk.
    pub goes_by_time: bool,
}

impl Membership {
    pub fn new(world: &World) -> Self {
        let mut membership = Self::default();
        let is_a_place = |arg: &Expr| {
            let thing = arg.as_constant().filter(|_| arg.ty.kind().is_some());
            thing
                .and_then(|thing| thing.entity())
                .is_some_and(|thing| world.ground.site(thing).is_some())
        };
        let is_the_member = |arg: &Expr| arg.slot() == Some(0);
        for group in &world.model.groups {
            membership.goes_by_time |= group.members.timed;
            group.members.visit(&mut |part| {
                let (input, args) = (part.op.input(), &part.args);
                let is_own = match input {
                    OpInput::Positions => {
                        args.iter().all(|arg| is_the_member(arg) || is_a_place(arg))
                    }
                    OpInput::Relation(_) | OpInput::Attribute(_) | OpInput::Layer(_) => {
                        args.iter().any(is_the_member)
                    }
                    _ => false,
                };
                membership
                    .inputs
                    .push((input, if is_own { Whom::Subject } else { Whom::Everyone }));
                membership.goes_by_time |= matches!(input, OpInput::Positions | OpInput::Sight);
                if let Op::Gather(_, binder) = &part.op {
                    membership.kinds.push((binder.kind, world.count(binder.kind)));
                }
            });
        }
        membership
    }

    fn readers(&self, is_it: impl Fn(OpInput) -> bool) -> Whom {
        let reading = self.inputs.iter().filter(|(input, _)| is_it(*input));
        reading.map(|&(_, whom)| whom).max().unwrap_or(Whom::Nobody)
    }

    /// Whether what has come, gone or moved in a step could bear on anyone's groups.
    pub fn is_shaken(&mut self, world: &World, has_any_moved: bool) -> bool {
        let is_about_space = |input| matches!(input, OpInput::Positions | OpInput::Sight);
        let mut is_shaken = has_any_moved && self.readers(is_about_space) == Whom::Everyone;
        for (kind, count) in &mut self.kinds {
            is_shaken |= std::mem::replace(count, world.count(*kind)) != *count;
        }
        is_shaken
    }

    pub fn touched_by(&self, world: &World, topic: Topic) -> Whom {
        let model = &*world.model;
        match topic {
            Topic::Attribute(thing, id) => {
                let is_read = |input| match input {
                    OpInput::Attribute(read) | OpInput::Layer(read) => read == id,
                    other => other == OpInput::AllLayers && model[id].is_layer,
                };
                let is_ground = [model.core.place, model.core.region]
                    .iter()
                    .any(|&kind| model.is_a(thing.kind(), kind));
                self.readers(is_read).max(match model[id].is_layer {
                    true if is_ground => Whom::Everyone,
                    is_layer if is_layer || id == model.core.home => Whom::Subject,
                    _ => Whom::Nobody,
                })
            }
            Topic::Relation(id, _) => self.readers(|input| input == OpInput::Relation(id)),
            Topic::Affordance(id) => self.readers(|input| input == OpInput::Offers(id)),
            Topic::Removal(thing)
                if self.kinds.iter().any(|&(kind, _)| model.is_a(thing.kind(), kind)) =>
            {
                Whom::Everyone
            }
            _ => Whom::Nobody,
        }
    }
}
