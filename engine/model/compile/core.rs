//! Finds the declarations of `std/core` that the engine relies on.

use super::Compiler;
use crate::base::Problem;
use crate::model::{ActionId, AttributeId, Core, KindId, Task, Type};

impl Compiler<'_> {
    pub(super) fn missing_from_core<T>(&mut self, declaration: &str) -> Option<T> {
        let message = format!("`std/core` does not declare `{declaration}`");
        let hint = "the engine relies on it: restore it in kb/std/core.kb, or delete that file";
        self.problems.push(Problem::unplaced(message, hint));
        None
    }

    fn core_kind(&mut self, name: &str) -> Option<KindId> {
        let found = self.model.names.kinds.get(name);
        let found = found.filter(|&kind| self.model[kind].parent.is_none_or(|up| up.index() == 0));
        found.or_else(|| self.missing_from_core(&format!("kind {name}")))
    }

    fn core_attribute(&mut self, kind: KindId, name: &str, ty: Type) -> Option<AttributeId> {
        let found = self.model.attribute(kind, name).filter(|&id| self.model[id].ty == ty);
        found.or_else(|| self.missing_from_core(&format!("{}.{name}", self.model[kind].name)))
    }

    pub(super) fn find_core_kinds(&mut self) -> Option<Core> {
        let (thing, place) = (self.core_kind("Thing")?, self.core_kind("Place")?);
        let (agent, way) = (self.core_kind("Agent")?, self.core_kind("Way")?);
        Some(Core {
            thing,
            place,
            agent,
            way,
            region: self.core_kind("Region")?,
            holder: self.core_attribute(thing, "holder", Type::Thing(thing))?,
            home: self.core_attribute(agent, "home", Type::Thing(place))?,
            speed: self.core_attribute(agent, "speed", Type::Number)?,
            sight: self.core_attribute(agent, "sight", Type::Distance)?,
            memory: self.core_attribute(agent, "memory", Type::Number)?,
            stature: self.core_attribute(agent, "stature", Type::Number)?,
            see_through: self.core_attribute(way, "see_through", Type::Truth)?,
            roofed: self.core_attribute(place, "roofed", Type::Truth)?,
            sides: [
                self.core_attribute(way, "first_side", Type::Thing(place))?,
                self.core_attribute(way, "second_side", Type::Thing(place))?,
            ],
            ..self.model.core
        })
    }

    fn core_action(&mut self, name: &str, kinds: [KindId; 2], head: &str) -> Option<ActionId> {
        match self.model.names.tasks.get(name) {
            Some(Task::Action(id))
                if self.model[id]
                    .signature
                    .parameters
                    .iter()
                    .map(|parameter| parameter.kind)
                    .eq(kinds) =>
            {
                Some(id)
            }
            _ => self.missing_from_core(head),
        }
    }

    pub(super) fn find_core_actions(&mut self) -> Option<Core> {
        let core @ Core { thing, place, agent, .. } = self.model.core;
        Some(Core {
            go: self.core_action("go", [agent, place], "action go(who: Agent, place: Place)")?,
            approach: self.core_action(
                "approach",
                [agent, thing],
                "action approach(who: Agent, thing: Thing)",
            )?,
            incoming: self.core_action(
                "incoming",
                [thing, agent],
                "mishap incoming(thing: Thing, target: Agent)",
            )?,
            hit: self.core_action(
                "hit",
                [thing, agent],
                "mishap hit(thing: Thing, target: Agent)",
            )?,
            keep_custom: self
                .model
                .names
                .goals
                .get("keep_custom")
                .filter(|&goal| self.model[goal].signature.parameters.len() == 1)
                .or_else(|| self.missing_from_core("goal keep_custom(me: Agent)"))?,
            ..core
        })
    }
}
