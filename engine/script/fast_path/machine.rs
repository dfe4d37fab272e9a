//! Runs a lowered function. `None` from any node means that it has no value, and `exit` says why.

use rhai::{AST, Dynamic, Engine};

use super::natives::Native;
use super::operators::Operator;
use super::tree::{Case, Node};
use super::values::Datum;
use super::{Program, Workspace};
use crate::script::budget::MAX_OPERATIONS;
use crate::script::call::{Call, HookArgument};
use crate::script::engine::{self, MAX_CALL_LEVELS};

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
            HookArgument::News(_)
            | HookArgument::Deed(_)
            | HookArgument::Story(_)
            | HookArgument::Nothing => return None,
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
    #[inline(always)]
    fn enter(&mut self, function: usize, base: usize) -> Option<Datum> {
        let function = &self.program.functions[function];
        if !self.try_spend(OPERATIONS_PER_NODE * function.size) || self.depth >= MAX_CALL_LEVELS / 2
        {
            return None;
        }
        if function.slots > function.parameters {
            self.workspace.stack.resize(base + function.slots, Datum::Unit);
        }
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
        self.call.budget.restart_with_share(MAX_OPERATIONS / OPERATIONS_PER_RHAI_CALL as u64);
        rhai.set_max_call_levels(MAX_CALL_LEVELS / 2 - 1);
        let answer = self.call.lend(|| engine::call(rhai, ast, name, args));
        rhai.set_max_call_levels(MAX_CALL_LEVELS);
        let answer = answer.ok()?;
        let value = heap.import(&answer)?;
        if !self.call.has_read_varying.get() && answers.len() < MAX_ANSWERS {
            answers.insert(key.clone(), answer);
        }
        Some(value)
    }

    #[inline(never)]
    fn call(&mut self, function: usize, args: &[Node]) -> Option<Datum> {
        self.with_on_stack(args, |machine, base| {
            match machine.program.functions[function].is_fully_supported {
                true => machine.enter(function, base),
                false => machine.call_unsupported(function, base),
            }
        })
    }

    /// What Rhai cannot be handed is tried here all the same, since it may not come to the hard part.
    #[inline(never)]
    fn call_unsupported(&mut self, function: usize, base: usize) -> Option<Datum> {
        let Workspace { heap, stack, key, .. } = &mut *self.workspace;
        key.clear();
        key.push(function as u64);
        match stack[base..].iter().all(|&arg| heap.write_key(arg, key).is_ok()) {
            true => self.ask_rhai(function, base),
            false => self.enter(function, base),
        }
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
    pub fn value(&mut self, node: &Node) -> Option<Datum> {
        match *node {
            Node::Constant(constant) => Some(constant),
            Node::Variable(slot) => Some(self.workspace.stack[self.base + slot]),
            _ => self.compute(node),
        }
    }

    /// Each kind of node has a function of its own, so that a light one does not pay for the
    /// registers that a heavy one needs.
    fn compute(&mut self, node: &Node) -> Option<Datum> {
        match node {
            Node::GiveUp | Node::Constant(_) | Node::Variable(_) => None,
            Node::Binary(operator, sides) => self.binary(*operator, sides),
            Node::Block(nodes) => self.block(nodes),
            Node::If(parts) => self.branch(parts),
            Node::ShortCircuit(last, parts) => self.short_circuit(*last, parts),
            Node::Coalesce(parts) => self.coalesce(parts),
            Node::Switch(ends, cases) => self.switch(ends, cases),
            Node::Assign { slot, key: None, operator, value } => {
                self.assign(*slot, *operator, value)
            }
            Node::Assign { slot, key: Some(key), operator, value } => {
                self.assign_to_key(*slot, key, *operator, value)
            }
            Node::For(slot, parts, size) => self.for_loop(*slot, parts, *size),
            Node::Return(value) => self.return_with(value),
            Node::Continue => self.leave(Exit::Continue),
            Node::Break => self.leave(Exit::Break),
            Node::List(items) => self.list(items),
            Node::Map(keys, values) => self.map(keys, values),
            Node::Property(receiver, name, property) => self.property(receiver, *name, *property),
            Node::Call(function, args) => self.call(*function, args),
            Node::Native(native, nodes) => self.apply(*native, nodes),
        }
    }

    #[inline(never)]
    fn binary(&mut self, operator: Operator, [left, right]: &[Node; 2]) -> Option<Datum> {
        let (left, right) = (self.value(left)?, self.value(right)?);
        operator.apply(left, right, &mut self.workspace.heap)
    }

    #[inline(never)]
    fn block(&mut self, nodes: &[Node]) -> Option<Datum> {
        let Some((last, others)) = nodes.split_last() else { return Some(Datum::Unit) };
        for statement in others {
            self.value(statement)?;
        }
        self.value(last)
    }

    #[inline(never)]
    fn branch(&mut self, [condition, then, otherwise]: &[Node; 3]) -> Option<Datum> {
        let taken = if self.truth(condition)? { then } else { otherwise };
        self.value(taken)
    }

    #[inline(never)]
    fn short_circuit(&mut self, last: bool, parts: &[Node]) -> Option<Datum> {
        for part in parts {
            if self.truth(part)? == last {
                return Some(Datum::from(last));
            }
        }
        Some(Datum::from(!last))
    }

    #[inline(never)]
    fn coalesce(&mut self, parts: &[Node]) -> Option<Datum> {
        let mut values = parts.iter().map(|part| self.value(part));
        values.find(|value| !matches!(value, Some(Datum::Unit))).unwrap_or(Some(Datum::Unit))
    }

    #[inline(never)]
    fn switch(&mut self, [subject, default]: &[Node; 2], cases: &[Case]) -> Option<Datum> {
        let subject = self.value(subject).filter(|subject| subject.can_be_switch_case())?;
        let is_subject = |value: &Datum| match (*value, subject) {
            (Datum::Text(value), Datum::Text(subject)) => value == subject,
            (value, subject) => value == subject,
        };
        let case = cases.iter().find(|(matched, _)| matched.iter().any(is_subject));
        self.value(case.map_or(default, |(_, body)| body))
    }

    #[inline(never)]
    fn assign(&mut self, slot: usize, operator: Option<Operator>, value: &Node) -> Option<Datum> {
        let value = self.value(value)?;
        let Workspace { heap, stack, .. } = &mut *self.workspace;
        let variable = &mut stack[self.base + slot];
        *variable = match operator {
            Some(operator) => operator.apply(*variable, value, heap)?,
            None => value,
        };
        Some(Datum::Unit)
    }

    #[inline(never)]
    fn assign_to_key(
        &mut self,
        slot: usize,
        key: &Node,
        operator: Option<Operator>,
        value: &Node,
    ) -> Option<Datum> {
        let (mut value, key) = (self.value(value)?, self.value(key)?);
        let Workspace { heap, stack, .. } = &mut *self.workspace;
        let variable = &mut stack[self.base + slot];
        let (Datum::Map(map), Datum::Text(key)) = (*variable, key) else { return None };
        if let Some(operator) = operator {
            value = operator.apply(heap.get(map, key)?, value, heap)?;
        }
        *variable = Datum::Map(heap.with_entry(map, key, value)?);
        Some(Datum::Unit)
    }

    #[inline(never)]
    fn return_with(&mut self, value: &Node) -> Option<Datum> {
        self.value(value).and_then(|result| self.leave(Exit::Return(result)))
    }

    #[inline(never)]
    fn list(&mut self, items: &[Node]) -> Option<Datum> {
        self.with_on_stack(items, |machine, base| {
            let Workspace { heap, stack, .. } = &mut *machine.workspace;
            heap.allocate(&[], &stack[base..]).map(Datum::List)
        })
    }

    #[inline(never)]
    fn apply(&mut self, native: Native, nodes: &[Node]) -> Option<Datum> {
        match nodes {
            [] => self.native(native, &[]),
            [first] => self.value(first).and_then(|first| self.native(native, &[first])),
            [first, second] => {
                let args = [self.value(first)?, self.value(second)?];
                self.native(native, &args)
            }
            [first, second, third] => {
                let args = [self.value(first)?, self.value(second)?, self.value(third)?];
                self.native(native, &args)
            }
            _ => None,
        }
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
