//! What can be told of an expression's value without running it.

use std::any::TypeId;

use rhai::{ASTNode, Array, Dynamic, Expr, FnCallExpr, ImmutableString, Map, Stmt};
use rustc_hash::FxHashMap;

use crate::model::{self, ActionId, Model, Predicate, Task};
use crate::script::call::{GoalView, HappeningView, Thing};
use crate::script::hooks;
use crate::script::minds::BeliefView;

/// The words that a text is always one of.
#[derive(Clone, Debug, PartialEq)]
pub enum Words {
    Any,
    Day,
    Id,
    Goal,
    Action,
    Fact,
    Source,
    Reading,
    /// Those of the attributes of this name.
    Choice(String),
}

/// Any but `Unknown` may also be `()` when it runs.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Unknown,
    Truth,
    /// With a bound that it stays under, from 0 up, if it has one.
    Number(Option<f64>),
    Text(Words),
    List,
    Map,
    Readings,
    Thing {
        may_be_me: bool,
    },
    Goal,
    Happening {
        action: Option<ActionId>,
        is_request: bool,
    },
    Belief,
}

const THING: Type = Type::Thing { may_be_me: true };
const SOMEONE_ELSE: Type = Type::Thing { may_be_me: false };
const NUMBER: Type = Type::Number(None);
/// Rhai's functions that change the text that they are given.
const EDITS: [&str; 12] = [
    "append",
    "clear",
    "crop",
    "make_lower",
    "make_upper",
    "pad",
    "pop",
    "remove",
    "replace",
    "set",
    "trim",
    "truncate",
];

impl Type {
    /// Two types that are described alike may be equal. `None` if it could be anything.
    pub fn described(&self) -> Option<&'static str> {
        Some(match self {
            Type::Unknown => return None,
            Type::Truth => "`true` or `false`",
            Type::Number(_) => "a number",
            Type::Text(_) => "text",
            Type::List => "a list",
            Type::Map | Type::Readings => "a map",
            Type::Thing { .. } => "a thing",
            Type::Goal => "a goal",
            Type::Happening { .. } => "a happening",
            Type::Belief => "a belief",
        })
    }

    /// Whether a native function's parameter could take it.
    pub fn fits(&self, parameter: TypeId) -> bool {
        let taken: &[TypeId] = match self {
            Type::Unknown => return true,
            Type::Truth => &[TypeId::of::<bool>()],
            Type::Number(_) => &[TypeId::of::<f64>(), TypeId::of::<i64>()],
            Type::Text(_) => &[TypeId::of::<ImmutableString>(), TypeId::of::<String>()],
            Type::List => &[TypeId::of::<Array>()],
            Type::Map | Type::Readings => &[TypeId::of::<Map>()],
            Type::Thing { .. } => &[TypeId::of::<Thing>()],
            Type::Goal => &[TypeId::of::<GoalView>()],
            Type::Happening { .. } => &[TypeId::of::<HappeningView>()],
            Type::Belief => &[TypeId::of::<BeliefView>()],
        };
        parameter == TypeId::of::<Dynamic>() || taken.contains(&parameter)
    }
}

/// What a hook is given, in order. Nothing is known of another function's parameters.
fn parameter_types(model: &Model, function: &str) -> Vec<Type> {
    let happening = |action, is_request| vec![THING, Type::Happening { action, is_request }];
    let hooked = hooks::PREFIXES.iter().find_map(|prefix| function.strip_prefix(prefix));
    match (function, hooked.and_then(|action| model.names.tasks.get(action))) {
        (_, Some(Task::Action(action))) => happening(Some(action), false),
        ("goal_value" | "decide", _) => vec![THING, Type::Goal, THING],
        ("request_value", _) => happening(None, true),
        ("perceives", _) => happening(None, false),
        ("meets", _) => vec![THING, SOMEONE_ELSE],
        (hooks::LEARNS, _) => vec![THING, Type::Belief],
        ("hears_of" | "has_done" | "is_refused" | "in_story", _) => vec![THING, Type::Unknown],
        ("each_morning", _) => vec![THING],
        _ => Vec::new(),
    }
}

/// The `text` of `text.trim()` or `trim(text)`.
fn edited_variable<'a>(node: &ASTNode<'a>) -> Option<&'a str> {
    let (call, receiver) = match *node {
        ASTNode::Expr(Expr::Dot(read, ..)) if let Expr::MethodCall(call, _) = &read.rhs => {
            (call, &read.lhs)
        }
        ASTNode::Expr(Expr::FnCall(call, _)) | ASTNode::Stmt(Stmt::FnCall(call, _)) => {
            (call, call.args.first()?)
        }
        _ => return None,
    };
    let Expr::Variable(variable, ..) = receiver else { return None };
    EDITS.contains(&call.name.as_str()).then_some(&variable.1)
}

/// The variables of one function.
pub struct Scope<'m> {
    model: &'m Model,
    /// The names that scripts define, which may hide the engine's own.
    defined: &'m dyn Fn(&str) -> bool,
    variables: FxHashMap<String, Type>,
}

impl<'m> Scope<'m> {
    /// A variable has a type only if it is given a value in one place alone.
    pub fn new(
        model: &'m Model,
        defined: &'m dyn Fn(&str) -> bool,
        (function, parameters): (&str, &[&str]),
        body: &rhai::AST,
    ) -> Self {
        let mut counts: FxHashMap<String, usize> =
            parameters.iter().map(|&name| (name.to_owned(), 1)).collect();
        let mut declared = Vec::new();
        body.walk(&mut |path: &[ASTNode]| {
            let mut count = |name: &str| *counts.entry(name.to_owned()).or_default() += 1;
            match path.last() {
                Some(ASTNode::Stmt(Stmt::Var(variable, ..))) => {
                    count(&variable.0.name);
                    declared.push((variable.0.name.to_string(), variable.1.clone()));
                }
                Some(ASTNode::Stmt(Stmt::For(head, _))) => {
                    head.1.iter().chain([&head.0]).for_each(|variable| count(&variable.name))
                }
                Some(ASTNode::Stmt(Stmt::Assignment(assignment))) => {
                    if let Expr::Variable(variable, ..) = &assignment.1.lhs {
                        count(&variable.1);
                    }
                }
                Some(ASTNode::Stmt(Stmt::TryCatch(flow, _))) => {
                    if let Expr::Variable(variable, ..) = &flow.expr {
                        count(&variable.1);
                    }
                }
                Some(node) => edited_variable(node).into_iter().for_each(count),
                None => {}
            }
            true
        });
        let given =
            parameters.iter().map(|&name| name.to_owned()).zip(parameter_types(model, function));
        let variables = given.filter(|(name, _)| counts[name] == 1).collect();
        let mut scope = Self { model, defined, variables };
        for (name, value) in declared.into_iter().filter(|(name, _)| counts[name] == 1) {
            let ty = scope.type_of(&value);
            scope.variables.insert(name, ty);
        }
        scope
    }

    pub fn type_of(&self, expr: &Expr) -> Type {
        match expr {
            Expr::BoolConstant(..) | Expr::And(..) | Expr::Or(..) => Type::Truth,
            Expr::IntegerConstant(..) | Expr::FloatConstant(..) => NUMBER,
            Expr::StringConstant(..) | Expr::InterpolatedString(..) => Type::Text(Words::Any),
            Expr::Array(..) => Type::List,
            Expr::Map(..) => Type::Map,
            Expr::Variable(variable, ..) => {
                self.variables.get(variable.1.as_str()).cloned().unwrap_or(Type::Unknown)
            }
            Expr::FnCall(call, _) => self.result_of(call),
            Expr::Dot(read, ..) => self.follow(self.type_of(&read.lhs), &read.rhs, &mut |_, _| {}),
            _ => Type::Unknown,
        }
    }

    /// Goes along what follows a dot, and shows `visit` each link with what it is taken of.
    pub fn follow(&self, receiver: Type, rest: &Expr, visit: &mut dyn FnMut(&Type, &Expr)) -> Type {
        match rest {
            Expr::Dot(read, ..) => {
                let first = self.follow(receiver, &read.lhs, visit);
                self.follow(first, &read.rhs, visit)
            }
            Expr::Index(read, ..) => {
                self.follow(receiver, &read.lhs, visit);
                Type::Unknown
            }
            Expr::Property(property, _) => {
                visit(&receiver, rest);
                self.property(&receiver, &property.2).unwrap_or(Type::Unknown)
            }
            Expr::MethodCall(call, _) => {
                visit(&receiver, rest);
                if receiver == Type::Map { Type::Unknown } else { self.result_of(call) }
            }
            _ => Type::Unknown,
        }
    }

    fn result_of(&self, call: &FnCallExpr) -> Type {
        let is_number = |arg| matches!(self.type_of(arg), Type::Number(_));
        let is_a_relation = |arg: &Expr| {
            let Expr::StringConstant(name, _) = arg else { return false };
            let predicate = self.model.names.predicates.get(name);
            matches!(predicate, Some(Predicate::Relation(id)) if self.model[id].tie.is_none())
        };
        match call.name.as_str() {
            name if (self.defined)(name) => Type::Unknown,
            "+" | "-" | "*" | "/" | "%" if call.args.iter().all(is_number) => NUMBER,
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "!" => Type::Truth,
            "is_a" | "affords" | "is_at" | "sees" | "intends" | "is_doing" | "remembers"
            | "counts_as" => Type::Truth,
            "believes" if call.args.iter().any(is_a_relation) => Type::Truth,
            "hour" => Type::Number(Some(24.0)),
            "random" | "taste" => Type::Number(Some(1.0)),
            "distance_to" | "len" => NUMBER,
            "day" => Type::Text(Words::Day),
            "id" => Type::Text(Words::Id),
            "belief" => Type::Belief,
            "readings" => Type::Readings,
            _ => Type::Unknown,
        }
    }

    /// `None` if there can be no such property.
    pub fn property(&self, receiver: &Type, name: &str) -> Option<Type> {
        let model = self.model;
        Some(match (receiver, name) {
            (Type::Thing { .. }, "place") => THING,
            (Type::Thing { .. }, _) => self.attribute(name)?,
            (Type::Goal, "name") => Type::Text(Words::Goal),
            (Type::Goal, "priority") => NUMBER,
            (Type::Goal, _) => {
                let is_parameter =
                    model.goals.iter().any(|goal| goal.signature.position(name).is_some());
                let built_in = match name {
                    "weight" => Some(NUMBER),
                    "given" | "has_deadline" => Some(Type::Truth),
                    _ => None,
                };
                match (is_parameter, built_in) {
                    (true, None) => THING,
                    (true, Some(_)) => Type::Unknown,
                    (false, built_in) => built_in?,
                }
            }
            (&Type::Happening { action, is_request }, _) => {
                self.of_happening(action, is_request, name)?
            }
            (Type::Belief, "name") => Type::Text(Words::Fact),
            (Type::Belief, "source") => Type::Text(Words::Source),
            (Type::Belief, "age") => NUMBER,
            (Type::Belief, "things") => Type::List,
            (Type::Belief, "teller") => THING,
            (Type::Belief, "value") => Type::Unknown,
            (Type::Belief, _) => return None,
            (Type::Readings, _) => model.layer_named(name).map(|_| Type::Text(Words::Reading))?,
            _ => Type::Unknown,
        })
    }

    fn attribute(&self, name: &str) -> Option<Type> {
        let named = self.model.attributes.iter().filter(|attribute| attribute.name == name);
        let types = named.map(|attribute| match attribute.ty {
            model::Type::Truth => Type::Truth,
            model::Type::Thing(_) | model::Type::Nothing => THING,
            model::Type::Choice(_) | model::Type::Word(_) => {
                Type::Text(Words::Choice(name.to_owned()))
            }
            model::Type::Number
            | model::Type::Duration
            | model::Type::Distance
            | model::Type::Clock => NUMBER,
        });
        types.reduce(|one, other| if one == other { one } else { Type::Unknown })
    }

    fn of_happening(&self, action: Option<ActionId>, is_request: bool, name: &str) -> Option<Type> {
        let model = self.model;
        let has_it = |action: &model::Action| action.signature.position(name).is_some();
        let built_in = match name {
            "name" => Some(Type::Text(Words::Action)),
            "heard" => Some(Type::Truth),
            "agent" if action.is_some_and(|action| !model[action].is_mishap()) => {
                Some(SOMEONE_ELSE)
            }
            "agent" | "location" => Some(THING),
            "asker" if is_request => Some(SOMEONE_ELSE),
            "priority" if is_request => Some(NUMBER),
            _ => None,
        };
        match action {
            Some(action) if has_it(&model[action]) => Some(THING),
            None if model.actions.iter().any(has_it) => {
                Some(built_in.map_or(THING, |_| Type::Unknown))
            }
            _ => built_in,
        }
    }
}
