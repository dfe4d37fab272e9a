//! Runs a lowered function. `None` from any node means that it has no value, and `exit` says why.

use rhai::{AST, Dynamic, Engine};

use super::natives::Native;
use super::tree::Node;
use super::values::Datum;
use super::{Program, Workspace};
use crate::script::call::{Call, HookArgument};
use crate::script::engine::{self, MAX_CALL_LEVELS, MAX_OPERATIONS};

/// Rhai counts no more operations than this for one node.
const OPERATIONS_PER_NODE: usize = 4;
/// What one function that is handed to Rhai may use of the call's operations.
const OPERATIONS_PER_RHAI_CALL: usize = 10_000;
const MAX_ANSWERS: usize = 4_096;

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
    pub workspace: &'a mut Workspace,
    pub given: &'a HookArgument,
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
        workspace: &'a mut Workspace,
        given: &'a HookArgument,
        call: &'a Call<'a>,
        rhai: (&'a mut Engine, &'a AST),
    ) -> Self {
        let (operations_left, exit) = (MAX_OPERATIONS as usize, Exit::GiveUp);
        Self { program, workspace, given, call, rhai, base: 0, depth: 0, operations_left, exit }
    }

    pub fn start(mut self, function: usize) -> Option<Dynamic> {
        let Workspace { heap, stack, .. } = self.workspace;
        heap.clear();
        stack.clear();
        stack.push(Datum::Thing(self.call.viewpoint.agent));
        match *self.given {
            HookArgument::Goal(_, venue) => {
                stack.extend([Datum::HookArgument, venue.map_or(Datum::Unit, Datum::Thing)])
            }
            HookArgument::Happening(_) => stack.push(Datum::HookArgument),
            HookArgument::Other(other) => stack.push(Datum::Thing(other)),
            HookArgument::News(_) => return None,
        }
        let value = self.enter(function, 0)?;
        self.workspace.heap.export(value)
    }

    /// False if the call would come near Rhai's limit on operations.
    #[must_use]
    fn try_spend(&mut self, operations: usize) -> bool {
        let Some(left) = self.operations_left.checked_sub(operations) else { return false };
        self.operations_left = left;
        true
    }

    /// The arguments are on the stack from `base` up.
    fn enter(&mut self, function: usize, base: usize) -> Option<Datum> {
        let function = &self.program.functions[function];
        if !self.try_spend(OPERATIONS_PER_NODE * function.size) || self.depth >= MAX_CALL_LEVELS / 2
        {
            return None;
        }
        self.workspace.stack.resize(base + function.slots, Datum::Unit);
        let outer = std::mem::replace(&mut self.base, base);
        self.depth += 1;
        let value = self.value(&function.body).or_else(|| match self.take_exit() {
            Exit::Return(value) => Some(value),
            Exit::GiveUp | Exit::Continue | Exit::Break => None,
        });
        (self.base, self.depth) = (outer, self.depth - 1);
        value
    }

    /// Has Rhai run one function whose arguments hold nothing of the town. The answer is cached
    /// unless the function read the time or the dice.
    #[inline(never)]
    fn ask_rhai(&mut self, function: usize, base: usize) -> Option<Datum> {
        if !self.try_spend(OPERATIONS_PER_RHAI_CALL) {
            return None;
        }
        let Workspace { heap, stack, answers, key } = &mut *self.workspace;
        if let Some(known) = answers.get(key) {
            return heap.import(known);
        }
        let args: Vec<_> =
            stack[base..].iter().map(|&arg| heap.export(arg)).collect::<Option<_>>()?;
        let ((rhai, ast), name) = (&mut self.rhai, &self.program.functions[function].name);
        self.call.has_read_varying.set(false);
        rhai.set_max_operations(OPERATIONS_PER_RHAI_CALL as u64)
            .set_max_call_levels(MAX_CALL_LEVELS / 2 - 1);
        let answer = self.call.lend(|| engine::call(rhai, ast, name, args));
        rhai.set_max_operations(MAX_OPERATIONS).set_max_call_levels(MAX_CALL_LEVELS);
        let answer = answer.ok()?;
        let value = heap.import(&answer)?;
        if !self.call.has_read_varying.get() && answers.len() < MAX_ANSWERS {
            answers.insert(key.clone(), answer);
        }
        Some(value)
    }

    #[inline(never)]
    fn call(&mut self, function: usize, base: usize) -> Option<Datum> {
        if !self.program.functions[function].is_fully_supported {
            let Workspace { heap, stack, key, .. } = &mut *self.workspace;
            key.clear();
            key.push(function as u64);
            if stack[base..].iter().all(|&arg| heap.write_key(arg, key).is_ok()) {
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
    fn with_on_stack(
        &mut self,
        nodes: &[Node],
        then: impl FnOnce(&mut Self, usize) -> Option<Datum>,
    ) -> Option<Datum> {
        let base = self.workspace.stack.len();
        for node in nodes {
            let value = self.value(node)?;
            self.workspace.stack.push(value);
        }
        let value = then(self, base);
        self.workspace.stack.truncate(base);
        value
    }

    #[inline(always)]
    fn truth(&mut self, node: &Node) -> Option<bool> {
        self.value(node)?.truth()
    }

    #[inline(always)]
    fn value(&mut self, node: &Node) -> Option<Datum> {
        match *node {
            Node::Constant(constant) => Some(constant),
            Node::Variable(slot) => Some(self.workspace.stack[self.base + slot]),
            _ => self.compute(node),
        }
    }

    fn compute(&mut self, node: &Node) -> Option<Datum> {
        match node {
            Node::GiveUp | Node::Constant(_) | Node::Variable(_) => None,
            Node::Binary(operator, sides) => {
                let (left, right) = (self.value(&sides[0])?, self.value(&sides[1])?);
                operator.apply(left, right, &mut self.workspace.heap)
            }
            Node::Block(nodes) => {
                nodes.iter().try_fold(Datum::Unit, |_, statement| self.value(statement))
            }
            Node::If(parts) => {
                let branch = if self.truth(&parts[0])? { 1 } else { 2 };
                self.value(&parts[branch])
            }
            Node::ShortCircuit(last, parts) => {
                for part in parts {
                    if self.truth(part)? == *last {
                        return Some(Datum::from(*last));
                    }
                }
                Some(Datum::from(!last))
            }
            Node::Coalesce(parts) => {
                let mut values = parts.iter().map(|part| self.value(part));
                values
                    .find(|value| !matches!(value, Some(Datum::Unit)))
                    .unwrap_or(Some(Datum::Unit))
            }
            Node::Switch(ends, cases) => {
                let value = self.value(&ends[0]).filter(|subject| subject.can_be_switch_case())?;
                let case = cases.iter().find(|(matched, _)| matched.contains(&value));
                self.value(case.map_or(&ends[1], |(_, body)| body))
            }
            Node::Assign { slot, key, operator, value } => {
                let (mut value, slot) = (self.value(value)?, self.base + slot);
                let key = match key {
                    Some(key) => Some(self.value(key)?),
                    None => None,
                };
                let Workspace { heap, stack, .. } = &mut *self.workspace;
                stack[slot] = match (stack[slot], key, operator) {
                    (_, None, None) => value,
                    (old, None, Some(operator)) => operator.apply(old, value, heap)?,
                    (Datum::Map(map), Some(Datum::Text(key)), _) => {
                        if let Some(operator) = operator {
                            value = operator.apply(heap.get(map, key)?, value, heap)?;
                        }
                        Datum::Map(heap.with_entry(map, key, value)?)
                    }
                    _ => return None,
                };
                Some(Datum::Unit)
            }
            Node::For(slot, parts, size) => self.for_loop(*slot, parts, *size),
            Node::Return(value) => {
                self.value(value).and_then(|result| self.leave(Exit::Return(result)))
            }
            Node::Continue => self.leave(Exit::Continue),
            Node::Break => self.leave(Exit::Break),
            Node::List(items) => self.with_on_stack(items, |machine, base| {
                machine
                    .workspace
                    .heap
                    .allocate(&[], &machine.workspace.stack[base..])
                    .map(Datum::List)
            }),
            Node::Map(keys, values) => self.map(keys, values),
            Node::Property(receiver, name, property) => {
                let receiver = self.value(receiver)?;
                self.property(receiver, *name, *property)
            }
            Node::Call(function, args) => {
                self.with_on_stack(args, |machine, base| machine.call(*function, base))
            }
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
        self.with_on_stack(&[], |machine, base| {
            machine.workspace.stack.resize(base + keys.len(), Datum::Unit);
            for (position, node) in values {
                machine.workspace.stack[base + position] = machine.value(node)?;
            }
            machine.workspace.heap.allocate(keys, &machine.workspace.stack[base..]).map(Datum::Map)
        })
    }

    #[inline(never)]
    fn for_loop(&mut self, slot: usize, [list, body]: &[Node; 2], size: usize) -> Option<Datum> {
        let Datum::List(list) = self.value(list)? else { return None };
        for index in 0..self.workspace.heap.items(list).len() {
            if !self.try_spend(OPERATIONS_PER_NODE * size) {
                return None;
            }
            self.workspace.stack[self.base + slot] = self.workspace.heap.items(list)[index];
            match self.value(body).map_or_else(|| self.take_exit(), |_| Exit::Continue) {
                Exit::Continue => {}
                Exit::Break => break,
                other => return self.leave(other),
            }
        }
        Some(Datum::Unit)
    }
}
