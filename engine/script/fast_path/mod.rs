//! A faster interpreter for the everyday part of Rhai. It resolves names ahead of time, and
//! allocates nothing in most calls.
//!
//! It never reports anything. On an error, near a limit or at something that it does not know, it
//! gives up and Rhai makes the call from the start, which is safe because a hook changes nothing.

mod machine;
mod natives;
mod operators;
#[cfg(test)]
mod tests;
mod tree;
mod values;

use rhai::{AST, Dynamic, Engine};
use rustc_hash::FxHashMap;

use super::call::{Call, HookArgument};
use crate::model::Model;
use machine::Machine;
use tree::Function;
use values::{Datum, Heap, Symbol};

pub struct Program {
    functions: Vec<Function>,
    /// Each goal's name.
    goals: Vec<Datum>,
    /// The layers' names in the order of a map's keys, and each layer's position among them.
    layers: (Vec<Datum>, Vec<usize>),
    /// Each reading's name.
    readings: [Symbol; 3],
}

/// What lasts from one call to the next.
#[derive(Default)]
pub struct Workspace {
    heap: Heap,
    stack: Vec<Datum>,
    /// What Rhai has answered for functions that depend on nothing but their arguments.
    answers: FxHashMap<Vec<u64>, Dynamic>,
    /// The key in `answers` of the call that is being made.
    key: Vec<u64>,
}

pub struct FastPath {
    program: Program,
    workspace: Workspace,
}

impl FastPath {
    /// `None` if the model's names are too many or too long to intern.
    pub fn new(ast: &AST, model: &Model) -> Option<Self> {
        let mut workspace = Workspace::default();
        let heap = &mut workspace.heap;
        let mut names: Vec<&str> = model.layer_names().collect();
        names.sort_unstable();
        let positions =
            model.layer_names().map(|layer| names.partition_point(|&name| name < layer));
        let mut texts = |names: &mut dyn Iterator<Item = &str>| -> Option<Vec<Datum>> {
            names.map(|name| heap.symbol(name).map(Datum::Text)).collect()
        };
        let program = Program {
            goals: texts(&mut model.goals.iter().map(|goal| &*goal.signature.name))?,
            layers: (texts(&mut names.iter().copied())?, positions.collect()),
            readings: natives::readings(heap)?,
            functions: tree::lower(ast, model, heap),
        };
        Some(Self { program, workspace })
    }

    pub fn find(&self, name: &str, parameters: usize) -> Option<usize> {
        self.program
            .functions
            .iter()
            .position(|function| function.name == name && function.parameters == parameters)
    }

    /// `None` if it has given up, and then `call` must not be used again.
    pub fn run(
        &mut self,
        function: usize,
        given: &HookArgument,
        call: &Call,
        rhai: (&mut Engine, &AST),
    ) -> Option<Dynamic> {
        Machine::new(&self.program, &mut self.workspace, given, call, rhai).start(function)
    }
}
