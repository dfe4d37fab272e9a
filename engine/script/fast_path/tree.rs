//! Rhai's tree, with each variable a slot and each function a number.

use rhai::{AST, ASTFlags, ASTNode, BinaryExpr, Expr, FnCallExpr, Stmt, SwitchCasesCollection};

use super::natives::{Native, Property};
use super::operators::Operator;
use super::values::{Datum, Heap, Symbol};
use crate::model::Model;

/// With the limit on depth, this stays under the number of variables that Rhai allows.
const MAX_SLOTS: usize = 60;

pub struct Function {
    pub name: String,
    pub parameters: usize,
    pub slots: usize,
    pub body: Node,
    /// In nodes.
    pub size: usize,
    /// Whether the fast path knows every construct in it.
    pub is_fully_supported: bool,
}

/// What it matches, and what it gives.
pub type Case = (Vec<Datum>, Node);

pub enum Node {
    /// Only Rhai can go on from here.
    GiveUp,
    Constant(Datum),
    Variable(usize),
    /// A variable or one key of it, and for `+=` and the like, the operator.
    Assign {
        slot: usize,
        key: Option<Box<Node>>,
        operator: Option<Operator>,
        value: Box<Node>,
    },
    Block(Vec<Node>),
    If(Box<[Node; 3]>),
    /// The value and the default, and the cases.
    Switch(Box<[Node; 2]>, Vec<Case>),
    /// The list and the body, and the size of the body.
    For(usize, Box<[Node; 2]>, usize),
    Return(Box<Node>),
    Continue,
    Break,
    Binary(Operator, Box<[Node; 2]>),
    /// `&&` stops at the first `false`, and `||` at the first `true`.
    ShortCircuit(bool, Vec<Node>),
    Coalesce(Vec<Node>),
    List(Vec<Node>),
    /// The keys in order, and the values as they are written, each with its key's position.
    Map(Vec<Datum>, Vec<(usize, Node)>),
    Property(Box<Node>, Symbol, Property),
    Call(usize, Vec<Node>),
    Native(Native, Vec<Node>),
}

/// Running totals. Comparing them before and after lowering some part tells what it contains.
#[derive(Clone, Copy, Default)]
struct Counts {
    nodes: usize,
    /// Assignments and jumps.
    writes: usize,
    /// Calls that may draw dice or make intents.
    side_effects: usize,
}

struct Lowering<'a> {
    model: &'a Model,
    heap: &'a mut Heap,
    functions: &'a [(&'a str, Vec<&'a str>)],
    scope: Vec<String>,
    slots: usize,
    counts: Counts,
    is_fully_supported: bool,
}

pub fn lower(ast: &AST, model: &Model, heap: &mut Heap) -> Vec<Function> {
    // A typed method such as `fn int.half()` could stand in for one that is built in.
    if ast.iter_functions().any(|function| function.this_type.is_some()) {
        return Vec::new();
    }
    let functions: Vec<_> =
        ast.iter_functions().map(|function| (function.name, function.params)).collect();
    let function = |(name, parameters): &(&str, Vec<&str>)| {
        let mut statements = Vec::new();
        let mut alone = ast.clone_functions_only();
        alone.retain_functions(|_, _, other, count| other == *name && count == parameters.len());
        alone.walk(&mut |path: &[ASTNode]| {
            if let [ASTNode::Stmt(outermost)] = path {
                statements.push(Stmt::clone(outermost));
            }
            true
        });
        let mut lowering = Lowering {
            model,
            heap,
            functions: &functions,
            scope: parameters.iter().map(|&parameter| parameter.to_owned()).collect(),
            slots: parameters.len(),
            counts: Counts::default(),
            is_fully_supported: true,
        };
        let body = lowering.block(&statements);
        Function {
            name: (*name).to_owned(),
            parameters: parameters.len(),
            slots: lowering.slots,
            body: if lowering.slots <= MAX_SLOTS { body } else { Node::GiveUp },
            size: lowering.counts.nodes + 1,
            is_fully_supported: lowering.is_fully_supported,
        }
    };
    functions.iter().map(function).collect()
}

impl Lowering<'_> {
    fn or_give_up(&mut self, node: Option<Node>) -> Node {
        self.counts.nodes += 1;
        self.is_fully_supported &= node.is_some();
        node.unwrap_or(Node::GiveUp)
    }

    fn declare(&mut self, name: &str) -> usize {
        self.scope.push(name.to_owned());
        self.slots = self.slots.max(self.scope.len());
        self.scope.len() - 1
    }

    fn slot(&self, expr: &Expr) -> Option<usize> {
        let Expr::Variable(variable, ..) = expr else { return None };
        self.scope.iter().rposition(|declared| *declared == *variable.1)
    }

    fn function(&self, name: &str, parameters: usize) -> Option<usize> {
        self.functions
            .iter()
            .position(|(defined, listed)| *defined == name && listed.len() == parameters)
    }

    fn block(&mut self, statements: &[Stmt]) -> Node {
        let outer = self.scope.len();
        let each = |statement| Some(self.statement(statement)).map(|node| self.or_give_up(node));
        let mut nodes: Vec<Node> = statements.iter().filter_map(each).collect();
        self.scope.truncate(outer);
        if nodes.len() == 1 { nodes.remove(0) } else { Node::Block(nodes) }
    }

    fn statement(&mut self, statement: &Stmt) -> Option<Node> {
        self.counts.writes += usize::from(matches!(
            statement,
            Stmt::Assignment(_) | Stmt::Return(..) | Stmt::BreakLoop(..)
        ));
        Some(match statement {
            Stmt::Noop(_) => Node::Constant(Datum::Unit),
            Stmt::Expr(expr) => self.expression(expr),
            Stmt::FnCall(call, _) => self.call(call)?,
            Stmt::Block(block) => self.block(block.statements()),
            Stmt::If(flow, _) => Node::If(Box::new([
                self.expression(&flow.expr),
                self.block(flow.body.statements()),
                self.block(flow.branch.statements()),
            ])),
            Stmt::Switch(switch, _) => self.switch(&switch.0, &switch.1)?,
            Stmt::For(head, _) if head.1.is_none() => {
                let (list, before) = (self.expression(&head.2.expr), self.counts.nodes);
                let (slot, body) =
                    (self.declare(&head.0.name), self.block(head.2.body.statements()));
                self.scope.truncate(slot);
                Node::For(slot, Box::new([list, body]), self.counts.nodes - before + 1)
            }
            Stmt::Var(variable, flags, _) => {
                let value = Box::new(self.expression(&variable.1));
                let slot = self.declare(&variable.0.name);
                flags.is_empty().then_some(Node::Assign {
                    slot,
                    key: None,
                    operator: None,
                    value,
                })?
            }
            Stmt::Assignment(assignment) => {
                let operator = match assignment.0.get_op_assignment_info() {
                    Some(info) => Some(Operator::named(info.5)?),
                    None => None,
                };
                let (slot, key) = self.target(&assignment.1.lhs)?;
                let value = Box::new(self.expression(&assignment.1.rhs));
                Node::Assign { slot, key: key.map(Box::new), operator, value }
            }
            Stmt::Return(_, flags, _) if flags.contains(ASTFlags::BREAK) => Node::GiveUp,
            Stmt::Return(value, ..) => Node::Return(Box::new(
                value
                    .as_ref()
                    .map_or(Node::Constant(Datum::Unit), |result| self.expression(result)),
            )),
            Stmt::BreakLoop(None, flags, _) if flags.contains(ASTFlags::BREAK) => Node::Break,
            Stmt::BreakLoop(None, ..) => Node::Continue,
            _ => return None,
        })
    }

    fn target(&mut self, expr: &Expr) -> Option<(usize, Option<Node>)> {
        match expr {
            Expr::Dot(pair, flags, _) | Expr::Index(pair, flags, _)
                if !flags.contains(ASTFlags::NEGATED) =>
            {
                let key = match &pair.rhs {
                    Expr::Property(property, _) => {
                        Node::Constant(Datum::Text(self.heap.symbol(&property.2)?))
                    }
                    key @ (Expr::Variable(..) | Expr::StringConstant(..)) => self.expression(key),
                    _ => return None,
                };
                Some((self.slot(&pair.lhs)?, Some(key)))
            }
            _ => Some((self.slot(expr)?, None)),
        }
    }

    fn switch(&mut self, value: &Expr, all: &SwitchCasesCollection) -> Option<Node> {
        let is_unguarded = |case: &BinaryExpr| matches!(case.lhs, Expr::BoolConstant(true, _));
        if !all.ranges.is_empty() || !all.expressions.iter().all(is_unguarded) {
            return None;
        }
        let mut matched = vec![Vec::new(); all.expressions.len()];
        for case in all.cases.values() {
            let datum =
                self.heap.import(&case.value.clone()).filter(|datum| datum.can_be_switch_case())?;
            matched[*case.blocks.first()?].push(datum);
        }
        let (value, mut default) = (self.expression(value), Node::Constant(Datum::Unit));
        let mut cases = Vec::new();
        for (index, (values, arm)) in matched.into_iter().zip(&all.expressions).enumerate() {
            match self.expression(&arm.rhs) {
                node if all.def_case == Some(index) => default = node,
                node => cases.push((values, node)),
            }
        }
        Some(Node::Switch(Box::new([value, default]), cases))
    }

    fn expression(&mut self, expr: &Expr) -> Node {
        let node = self.known_expression(expr);
        self.or_give_up(node)
    }

    fn all(&mut self, exprs: &[Expr]) -> Vec<Node> {
        exprs.iter().map(|expr| self.expression(expr)).collect()
    }

    /// `None` if any operand assigns or jumps. Rhai may read a variable operand last, so the order
    /// would then matter.
    fn operands(&mut self, exprs: &[Expr]) -> Option<Vec<Node>> {
        let (before, nodes) = (self.counts, self.all(exprs));
        (self.counts.writes == before.writes).then_some(nodes)
    }

    fn known_expression(&mut self, expr: &Expr) -> Option<Node> {
        Some(match expr {
            Expr::Unit(_) => Node::Constant(Datum::Unit),
            Expr::BoolConstant(truth, _) => Node::Constant(Datum::from(*truth)),
            Expr::IntegerConstant(integer, _) => Node::Constant(Datum::Integer(*integer)),
            Expr::FloatConstant(float, _) => Node::Constant(Datum::from(**float)),
            Expr::StringConstant(text, _) => Node::Constant(Datum::Text(self.heap.symbol(text)?)),
            Expr::Variable(..) => Node::Variable(self.slot(expr)?),
            Expr::Stmt(block) => self.block(block.statements()),
            Expr::FnCall(call, _) => self.call(call)?,
            Expr::And(parts, _) => Node::ShortCircuit(false, self.all(parts)),
            Expr::Or(parts, _) => Node::ShortCircuit(true, self.all(parts)),
            Expr::Coalesce(parts, _) => Node::Coalesce(self.all(parts)),
            Expr::Array(items, _) => Node::List(self.operands(items)?),
            Expr::Map(map, _) => {
                let (names, before) = (|| map.1.keys(), self.counts);
                let keys = names().map(|name| self.heap.symbol(name).map(Datum::Text));
                let keys = keys.collect::<Option<_>>()?;
                let values = map.0.iter().map(|(key, value)| {
                    (names().take_while(|name| **name != *key.name).count(), self.expression(value))
                });
                Some(Node::Map(keys, values.collect()))
                    .filter(|_| self.counts.writes == before.writes)?
            }
            Expr::Dot(pair, ..) | Expr::Index(pair, ..) => {
                let (before, root) = (self.counts, self.expression(&pair.lhs));
                let (between, chain) = (self.counts, self.chain(root, expr, &pair.rhs)?);
                // Rhai works out a chain's arguments before its root, so only one of the two may
                // have side effects.
                let is_one_sided = before.side_effects == between.side_effects
                    || between.side_effects == self.counts.side_effects;
                (self.counts.writes == before.writes && is_one_sided).then_some(chain)?
            }
            _ => return None,
        })
    }

    /// `parent` is the `.` or the `[` between the receiver and the rest.
    fn chain(&mut self, receiver: Node, parent: &Expr, rest: &Expr) -> Option<Node> {
        let (Expr::Dot(_, flags, _) | Expr::Index(_, flags, _)) = parent else { return None };
        // `NEGATED` marks `?.` and `?[`.
        if flags.contains(ASTFlags::NEGATED) {
            return None;
        }
        let is_index = matches!(parent, Expr::Index(..));
        let (link, more) = match rest {
            Expr::Dot(pair, ..) | Expr::Index(pair, ..)
                if !(is_index && flags.contains(ASTFlags::BREAK)) =>
            {
                (&pair.lhs, Some(&pair.rhs))
            }
            _ => (rest, None),
        };
        self.counts.nodes += 1;
        let node = match link {
            _ if is_index => Node::Native(Native::Index, vec![receiver, self.expression(link)]),
            Expr::Property(property, _) => Node::Property(
                Box::new(receiver),
                self.heap.symbol(&property.2)?,
                Property::named(&property.2, self.model),
            ),
            Expr::MethodCall(call, _) if self.function(&call.name, call.args.len()).is_none() => {
                let args = std::iter::once(receiver).chain(self.operands(&call.args)?).collect();
                self.native(&call.name, args)?
            }
            _ => return None,
        };
        match more {
            Some(more) => self.chain(node, rest, more),
            None => Some(node),
        }
    }

    fn call(&mut self, call: &FnCallExpr) -> Option<Node> {
        let args = self.operands(&call.args).filter(|_| !call.capture_parent_scope)?;
        if let Some(function) = self.function(&call.name, args.len()) {
            self.counts.side_effects += 1;
            return call.op_token.is_none().then_some(Node::Call(function, args));
        }
        match Operator::named(&call.name).filter(|_| args.len() == 2) {
            Some(operator) => Some(Node::Binary(operator, args.try_into().ok()?)),
            None => self.native(&call.name, args),
        }
    }

    fn native(&mut self, name: &str, mut args: Vec<Node>) -> Option<Node> {
        let native = Native::named(name, args.len())?;
        // The fast path keeps no remarks.
        if let (Native::Explain, [Node::Constant(Datum::Text(_)), _]) = (native, &args[..]) {
            return args.pop();
        }
        self.counts.side_effects += usize::from(matches!(native, Native::Random | Native::Pursue));
        Some(Node::Native(native, args))
    }
}
