//! Walks the tree.

use rhai::{AST, Dynamic, Engine};

use super::natives::Native;
use super::tree::Node;
use super::values::Datum;
use super::{Program, Workspace};
use crate::script::call::{Call, Given};
use crate::script::engine::{self, MAX_CALL_LEVELS, MAX_OPERATIONS};

/// Rhai counts no more operations than this for one node.
const OPERATIONS_PER_NODE: usize = 4;
/// What one function that is handed to Rhai may use of the call's operations.
const SHARE: usize = 10_000;
const MOST_ANSWERS: usize = 4_096;

/// Why a node has no value.
#[derive(Clone, Copy, PartialEq)]
enum Exit {
    GiveUp,
    Return(Datum),
    Continue,
    Break,
}

pub struct Machine<'a> {
    pub program: &'a Program,
    pub space: &'a mut Workspace,
    pub given: &'a Given,
    pub call: &'a Call<'a>,
    rhai: (&'a mut Engine, &'a AST),
    /// Where the running function's slots begin.
    base: usize,
    depth: usize,
    operations_left: usize,
    exit: Exit,
}

impl<'a> Machine<'a> {
    pub fn new(
        program: &'a Program,
        space: &'a mut Workspace,
        given: &'a Given,
        call: &'a Call<'a>,
        rhai: (&'a mut Engine, &'a AST),
    ) -> Self {
        let (operations_left, exit) = (MAX_OPERATIONS as usize, Exit::GiveUp);
        Self { program, space, given, call, rhai, base: 0, depth: 0, operations_left, exit }
    }

    pub fn start(mut self, function: usize) -> Option<Dynamic> {
        let Workspace { heap, stack, .. } = self.space;
        heap.clear();
        stack.clear();
        stack.push(Datum::Thing(self.call.viewpoint.agent));
        match *self.given {
            Given::Goal(_, venue) => {
                stack.extend([Datum::Given, venue.map_or(Datum::Unit, Datum::Thing)])
            }
            Given::Seen(_) => stack.push(Datum::Given),
            Given::Other(other) => stack.push(Datum::Thing(other)),
            Given::News(_) => return None,
        }
        let value = self.enter(function, 0)?;
        self.space.heap.export(value)
    }

    fn spend(&mut self, operations: usize) -> Option<()> {
        self.operations_left = self.operations_left.checked_sub(operations)?;
        Some(())
    }

    /// The arguments are on the stack from `base` up.
    fn enter(&mut self, function: usize, base: usize) -> Option<Datum> {
        let function = &self.program.functions[function];
        self.spend(OPERATIONS_PER_NODE * function.size)
            .filter(|()| self.depth < MAX_CALL_LEVELS / 2)?;
        self.space.stack.resize(base + function.slots, Datum::Unit);
        let outer = std::mem::replace(&mut self.base, base);
        self.depth += 1;
        let value = self.value(&function.body).or_else(|| match self.take_exit() {
            Exit::Return(value) => Some(value),
            _ => None,
        });
        (self.base, self.depth) = (outer, self.depth - 1);
        value
    }

    /// Has Rhai run one function, and keeps the answer. With only plain values to go on, a
    /// function can tell one moment from another only by asking, which the call notes.
    #[inline(never)]
    fn ask_rhai(&mut self, function: usize, base: usize) -> Option<Datum> {
        self.spend(SHARE)?;
        let Workspace { heap, stack, answers, key } = &mut *self.space;
        if let Some(known) = answers.get(key) {
            return heap.import(known);
        }
        let args: Vec<_> =
            stack[base..].iter().map(|&own| heap.export(own)).collect::<Option<_>>()?;
        let ((rhai, ast), name) = (&mut self.rhai, &self.program.functions[function].name);
        self.call.has_asked_the_moment.set(false);
        rhai.set_max_operations(SHARE as u64).set_max_call_levels(MAX_CALL_LEVELS / 2 - 1);
        let answer = self.call.lend(|| engine::call(rhai, ast, name, args));
        rhai.set_max_operations(MAX_OPERATIONS).set_max_call_levels(MAX_CALL_LEVELS);
        let answer = answer.ok()?;
        let value = heap.import(&answer)?;
        if !self.call.has_asked_the_moment.get() && answers.len() < MOST_ANSWERS {
            answers.insert(key.clone(), answer);
        }
        Some(value)
    }

    #[inline(never)]
    fn call(&mut self, function: usize, base: usize) -> Option<Datum> {
        if !self.program.functions[function].is_whole {
            let Workspace { heap, stack, key, .. } = &mut *self.space;
            key.clear();
            key.push(function as u64);
            if stack[base..].iter().all(|&own| heap.spell(own, key).is_some()) {
                return self.ask_rhai(function, base);
            }
        }
        self.enter(function, base)
    }

    fn take_exit(&mut self) -> Exit {
        std::mem::replace(&mut self.exit, Exit::GiveUp)
    }

    fn leave(&mut self, exit: Exit) -> Option<Datum> {
        self.exit = exit;
        None
    }

    /// Puts some values on the stack for as long as `then` runs, and tells it where they begin.
    #[inline(always)]
    fn with(
        &mut self,
        nodes: &[Node],
        then: impl FnOnce(&mut Self, usize) -> Option<Datum>,
    ) -> Option<Datum> {
        let base = self.space.stack.len();
        for node in nodes {
            let value = self.value(node)?;
            self.space.stack.push(value);
        }
        let value = then(self, base);
        self.space.stack.truncate(base);
        value
    }

    #[inline(always)]
    fn truth(&mut self, node: &Node) -> Option<bool> {
        self.value(node)?.truth()
    }

    #[inline(always)]
    fn value(&mut self, node: &Node) -> Option<Datum> {
        match *node {
            Node::Constant(own) => Some(own),
            Node::Variable(slot) => Some(self.space.stack[self.base + slot]),
            _ => self.compute(node),
        }
    }

    fn compute(&mut self, node: &Node) -> Option<Datum> {
        match node {
            Node::GiveUp | Node::Constant(_) | Node::Variable(_) => None,
            Node::Binary(operator, sides) => {
                let (left, right) = (self.value(&sides[0])?, self.value(&sides[1])?);
                operator.apply(left, right, &mut self.space.heap)
            }
            Node::Block(nodes) => nodes.iter().try_fold(Datum::Unit, |_, own| self.value(own)),
            Node::If(parts) => {
                let branch = if self.truth(&parts[0])? { 1 } else { 2 };
                self.value(&parts[branch])
            }
            Node::Until(last, parts) => {
                for part in parts {
                    if self.truth(part)? == *last {
                        return Some(Datum::from(*last));
                    }
                }
                Some(Datum::from(!last))
            }
            Node::Coalesce(parts) => {
                let mut values = parts.iter().map(|own| self.value(own));
                values.find(|own| !matches!(own, Some(Datum::Unit))).unwrap_or(Some(Datum::Unit))
            }
            Node::Switch(ends, cases) => {
                let value = self.value(&ends[0]).filter(|own| own.is_a_case())?;
                let case = cases.iter().find(|own| own.0.contains(&value));
                self.value(case.map_or(&ends[1], |own| &own.1))
            }
            Node::Assign { slot, key, operator, value } => {
                let (mut value, slot) = (self.value(value)?, self.base + slot);
                let key = match key {
                    Some(key) => Some(self.value(key)?),
                    None => None,
                };
                let Workspace { heap, stack, .. } = &mut *self.space;
                stack[slot] = match (stack[slot], key, operator) {
                    (_, None, None) => value,
                    (old, None, Some(operator)) => operator.apply(old, value, heap)?,
                    (Datum::Map(map), Some(Datum::Text(key)), _) => {
                        if let Some(operator) = operator {
                            value = operator.apply(heap.get(map, key)?, value, heap)?;
                        }
                        Datum::Map(heap.with(map, key, value)?)
                    }
                    _ => return None,
                };
                Some(Datum::Unit)
            }
            Node::For(slot, parts, size) => self.each(*slot, parts, *size),
            Node::Return(value) => self.value(value).and_then(|own| self.leave(Exit::Return(own))),
            Node::Continue => self.leave(Exit::Continue),
            Node::Break => self.leave(Exit::Break),
            Node::List(items) => self.with(items, |own, base| {
                own.space.heap.run(&[], &own.space.stack[base..]).map(Datum::List)
            }),
            Node::Map(keys, values) => self.map(keys, values),
            Node::Property(receiver, name, property) => {
                let receiver = self.value(receiver)?;
                self.property(receiver, *name, *property)
            }
            Node::Call(function, args) => self.with(args, |own, base| own.call(*function, base)),
            Node::Native(native, nodes) => self.apply(*native, nodes),
        }
    }

    #[inline(never)]
    fn apply(&mut self, native: Native, nodes: &[Node]) -> Option<Datum> {
        let mut args = [Datum::Unit; 3];
        for (arg, node) in args.iter_mut().zip(nodes) {
            *arg = self.value(node)?;
        }
        self.native(native, &args[..nodes.len()])
    }

    #[inline(never)]
    fn map(&mut self, keys: &[Datum], values: &[(usize, Node)]) -> Option<Datum> {
        self.with(&[], |own, base| {
            own.space.stack.resize(base + keys.len(), Datum::Unit);
            for (position, node) in values {
                own.space.stack[base + position] = own.value(node)?;
            }
            own.space.heap.run(keys, &own.space.stack[base..]).map(Datum::Map)
        })
    }

    #[inline(never)]
    fn each(&mut self, slot: usize, [list, body]: &[Node; 2], size: usize) -> Option<Datum> {
        let Datum::List(list) = self.value(list)? else { return None };
        for index in 0..self.space.heap.items(list).len() {
            self.spend(OPERATIONS_PER_NODE * size)?;
            self.space.stack[self.base + slot] = self.space.heap.items(list)[index];
            match self.value(body).map_or_else(|| self.take_exit(), |_| Exit::Continue) {
                Exit::Continue => {}
                Exit::Break => break,
                other => return self.leave(other),
            }
        }
        Some(Datum::Unit)
    }
}
