//! A plan as the International Planning Competition writes them.

use std::fmt::Write;

use crate::model::Model;
use crate::narrate::Narrator;
use crate::planner::{Step, Work};
use crate::scene::Originals;

pub struct Writer<'a> {
    pub model: &'a Model,
    pub narrator: Narrator<'a>,
    pub originals: &'a Originals,
}

impl Writer<'_> {
    /// The task and its things, less whoever does it.
    fn call(&self, step: &Step) -> String {
        let signature = self.model.signature(step.work.task());
        let things = self.narrator.ids(&step.args[1..signature.parameters.len()]);
        let words = [&signature.name].into_iter().chain(&things);
        let words: Vec<_> = words.map(|word| self.originals.name(word).replace(' ', "_")).collect();
        words.join(" ")
    }

    pub fn actions(&self, steps: &[Step]) -> String {
        let actions = steps.iter().filter(|step| step.action().is_some());
        actions.map(|step| format!("({})\n", self.call(step))).collect()
    }

    /// The actions, and then each event with its method and steps. A step's number is its position.
    pub fn hierarchy(&self, steps: &[Step]) -> String {
        let is_added = |step: &Step| match step.work {
            Work::Method(event, _) => self.originals.is_added(&self.model[event].signature.name),
            Work::Action(_) => false,
        };
        // The root's are the last.
        let mut children = vec![String::new(); steps.len() + 1];
        let mut parents: Vec<usize> = Vec::with_capacity(steps.len());
        for (index, step) in steps.iter().enumerate() {
            let within = step.within.map(|index| index as usize);
            let parent =
                within.map(|index| if is_added(&steps[index]) { parents[index] } else { index });
            parents.push(parent.unwrap_or(steps.len()));
            if !is_added(step) {
                _ = write!(children[parents[index]], " {index}");
            }
        }
        let (mut actions, mut events) = (String::new(), String::new());
        for (index, step) in steps.iter().enumerate().filter(|numbered| !is_added(numbered.1)) {
            _ = match step.work {
                Work::Action(_) => writeln!(actions, "{index} {}", self.call(step)),
                Work::Method(event, method) => {
                    let (event, call) = (&self.model[event], self.call(step));
                    let name =
                        Some(&event.methods[method as usize].name).filter(|name| !name.is_empty());
                    let name = self.originals.name(name.unwrap_or(&event.signature.name));
                    writeln!(events, "{index} {call} -> {name}{}", children[index])
                }
            };
        }
        format!("==>\n{actions}root{}\n{events}<==\n", children[steps.len()])
    }
}
