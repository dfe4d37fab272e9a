//! A short way through the everyday part of Rhai, with names resolved ahead and nothing allocated.
//!
//! It never reports anything. On an error, near a limit or at something that it does not know, it
//! gives up and Rhai makes the call from the start, which is safe because a hook changes nothing.

mod machine;
mod natives;
mod operators;
mod tree;
mod values;

use rhai::{AST, Dynamic, Engine};
use rustc_hash::FxHashMap;

use super::call::{Call, Given};
use crate::model::Model;
use machine::Machine;
use tree::Function;
use values::{Datum, Heap, Symbol};

pub struct Program {
    functions: Vec<Function>,
    /// By goal.
    goals: Vec<Datum>,
    /// The layers' names in the order of a map's keys, and each layer's position among them.
    layers: (Vec<Datum>, Vec<usize>),
    /// By reading.
    readings: [Symbol; 3],
}

/// What lasts from one call to the next.
#[derive(Default)]
pub struct Workspace {
    heap: Heap,
    stack: Vec<Datum>,
    /// What Rhai has answered for functions that depend on nothing but their arguments.
    answers: FxHashMap<Vec<u64>, Dynamic>,
    key: Vec<u64>,
}

pub struct Quick(Program, Workspace);

impl Quick {
    /// `None` if its names cannot all be kept.
    pub fn new(ast: &AST, model: &Model) -> Option<Self> {
        let mut workspace = Workspace::default();
        let heap = &mut workspace.heap;
        let mut names: Vec<&str> = model.layer_names().collect();
        names.sort_unstable();
        let positions = model.layer_names().map(|own| names.partition_point(|&name| name < own));
        let mut texts = |names: &mut dyn Iterator<Item = &str>| -> Option<Vec<Datum>> {
            names.map(|own| heap.symbol(own).map(Datum::Text)).collect()
        };
        let program = Program {
            goals: texts(&mut model.goals.iter().map(|own| &*own.signature.name))?,
            layers: (texts(&mut names.iter().copied())?, positions.collect()),
            readings: natives::readings(heap)?,
            functions: tree::lower(ast, model, heap),
        };
        Some(Self(program, workspace))
    }

    pub fn find(&self, name: &str, parameters: usize) -> Option<usize> {
        self.0.functions.iter().position(|own| own.name == name && own.parameters == parameters)
    }

    /// `None` if it has given up, and then `call` must not be used again.
    pub fn run(
        &mut self,
        function: usize,
        given: &Given,
        call: &Call,
        rhai: (&mut Engine, &AST),
    ) -> Option<Dynamic> {
        Machine::new(&self.0, &mut self.1, given, call, rhai).start(function)
    }
}
