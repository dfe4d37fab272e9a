//! Calls that no function can answer.

use std::any::TypeId;
use std::sync::Arc;

use rhai::{Expr, FnCallExpr, Position};
use rustc_hash::FxHashMap;

use super::Reviewer;
use super::types::Type;
use crate::model::{Model, Predicate, Task};
use crate::script::{Script, engine};

/// Each with how it is called. Those that start with `me.` are only for the agent itself.
const USAGES: [&str; 19] = [
    "me.pursue(\"goal\", [others])",
    "me.drop(\"goal\")",
    "me.reflex(\"action\", [others])",
    "me.tell(other, belief)",
    "me.intends(\"goal\")",
    "me.is_doing(\"action\")",
    "me.believes(\"name\", [a, b])",
    "me.belief(thing, \"attribute\")",
    "me.readings(thing)",
    "agent.taste(thing)",
    "thing.is_a(\"Kind\")",
    "thing.affords(\"name\")",
    "thing.is_at(other)",
    "thing.sees(other)",
    "thing.distance_to(other)",
    "thing.id()",
    "random()",
    "hour()",
    "day()",
];
const INTENTS: [&str; 4] = ["pursue", "drop", "reflex", "tell"];
/// Rhai answers these itself, whatever is registered.
const BUILT_IN: [&str; 6] = ["print", "debug", "type_of", "call", "curry", "contains"];

fn usage(function: &str) -> Option<&'static str> {
    let name = |usage: &str| usage.split('(').next()?.rsplit('.').next().map(str::to_owned);
    USAGES.into_iter().find(|usage| name(usage).as_deref() == Some(function))
}

/// By name: what each function of that name takes.
pub struct Signatures {
    native: FxHashMap<String, Vec<Vec<TypeId>>>,
    /// How many parameters.
    scripted: FxHashMap<String, Vec<usize>>,
}

impl Signatures {
    pub fn new<'s>(model: &Arc<Model>, scripts: impl Iterator<Item = &'s Script>) -> Self {
        let mut all = Self { native: FxHashMap::default(), scripted: FxHashMap::default() };
        let registered = engine::new(Some(model)).collect_fn_metadata(
            None,
            |info| Some((info.metadata.name.to_string(), info.metadata.param_types.to_vec())),
            true,
        );
        for (name, parameters) in registered {
            all.native.entry(name).or_default().push(parameters);
        }
        for function in scripts.flat_map(|script| script.ast.iter_functions()) {
            all.scripted.entry(function.name.to_owned()).or_default().push(function.params.len());
        }
        all
    }

    pub fn is_scripted(&self, name: &str) -> bool {
        self.scripted.contains_key(name)
    }

    /// A script's own function takes what stands before the dot as `this`, and not as a parameter.
    fn has_one_for(&self, name: &str, types: &[Type], in_brackets: usize) -> bool {
        let fits = |parameters: &Vec<TypeId>| {
            parameters.len() == types.len()
                && types.iter().zip(parameters).all(|(ty, &parameter)| ty.fits(parameter))
        };
        self.scripted.get(name).is_some_and(|counts| counts.contains(&in_brackets))
            || self.native.get(name).is_some_and(|all| all.iter().any(fits))
    }
}

impl Reviewer<'_> {
    pub(super) fn call(&mut self, receiver: Option<&Type>, call: &FnCallExpr, at: Position) {
        let (name, signatures) = (call.name.as_str(), self.signatures);
        // A map may hold a closure of any name.
        let may_be_a_map =
            matches!(receiver, Some(Type::Map | Type::Unknown)) && usage(name).is_none();
        let is_known = signatures.is_scripted(name) || signatures.native.contains_key(name);
        if call.op_token.is_some() || BUILT_IN.contains(&name) || may_be_a_map || !is_known {
            return;
        }
        let args = call.args.iter().map(|arg| self.scope.type_of(arg));
        let types: Vec<Type> = receiver.cloned().into_iter().chain(args).collect();
        if !signatures.has_one_for(name, &types, call.args.len()) {
            let given: Vec<&str> =
                types.iter().map(|ty| ty.described().unwrap_or("a value")).collect();
            let given = if given.is_empty() { "nothing".to_owned() } else { given.join(", ") };
            let hint = match (signatures.scripted.get(name), usage(name)) {
                (Some(counts), _) => {
                    format!("call it with no dot, and with {} in its brackets", counts[0])
                }
                (None, Some(usage)) => format!("write it like `{usage}`"),
                (None, None) => "see what it takes in Rhai's book".to_owned(),
            };
            return self.report(at, format!("`{name}` cannot be called with: {given}"), hint);
        }
        let is_for_me = usage(name).is_some_and(|usage| usage.starts_with("me."));
        match types.first() {
            _ if !is_for_me || signatures.is_scripted(name) => {}
            Some(Type::Thing { may_be_me: false }) => {
                let hint = "a script knows only its own agent's mind; of another, ask an attribute";
                self.report(at, format!("`{name}` is only for `me`"), hint)
            }
            Some(Type::Thing { .. })
                if INTENTS.contains(&name)
                    && matches!(self.function, "goal_value" | "request_value") =>
            {
                let message = format!("`{}` may only weigh, and cannot `{name}`", self.function);
                self.report(at, message, "move this to `decide` or to a reaction")
            }
            _ => self.named_rule(
                name,
                &call.args[usize::from(receiver.is_none()).min(call.args.len())..],
            ),
        }
    }

    /// Checks a rule that is named in quotes against the things that are listed after it.
    fn named_rule(&mut self, function: &str, args: &[Expr]) {
        let [Expr::StringConstant(rule, at), rest @ ..] = args else { return };
        let (model, names) = (self.model, &self.model.names);
        if let ("reflex" | "is_doing", Some(Task::Action(action))) =
            (function, names.tasks.get(rule))
        {
            let action = &model[action];
            if action.is_mishap() {
                return self.report(
                    *at,
                    format!("nobody does `{rule}`; it befalls them"),
                    "name an action",
                );
            }
            if function == "reflex"
                && (action.roles.len() > 1 || action.travel.is_some() || action.crosses)
            {
                let message =
                    format!("a reflex is taken alone and on the spot, and `{rule}` is not");
                return self.report(*at, message, "pursue a goal that wants it done");
            }
        }
        let things = |signature: &'_ crate::model::Signature, skipped| -> Vec<(String, bool)> {
            signature
                .parameters
                .iter()
                .skip(skipped)
                .map(|parameter| (parameter.name.clone(), true))
                .collect()
        };
        // Each with whether it must be a thing.
        let wanted = match (function, names.predicates.get(rule)) {
            ("believes" | "belief", Some(Predicate::Relation(id))) => {
                Some(things(&model[id].signature, 0))
            }
            ("believes", Some(Predicate::Definition(id))) => {
                let parameters = model[id].parameters.iter();
                Some(parameters.map(|(name, ty)| (name.clone(), ty.kind().is_some())).collect())
            }
            ("pursue", _) => names.goals.get(rule).map(|goal| things(&model[goal].signature, 1)),
            ("reflex", _) => names.tasks.get(rule).map(|task| things(model.signature(task), 1)),
            _ => None,
        };
        let Some(wanted) = wanted else { return };
        let is_no_thing =
            |item| !matches!(self.scope.type_of(item), Type::Thing { .. } | Type::Unknown);
        let is_wrong = match rest {
            [] => !wanted.is_empty(),
            [Expr::Array(items, _)] => {
                items.len() != wanted.len()
                    || items
                        .iter()
                        .zip(&wanted)
                        .any(|(item, &(_, is_thing))| is_thing && is_no_thing(item))
            }
            [other, ..] => matches!(self.scope.type_of(other), Type::Thing { .. }),
        };
        if is_wrong {
            let names: Vec<&str> = wanted.iter().map(|(name, _)| name.as_str()).collect();
            let hint = format!("write `me.{function}(\"{rule}\", [{}])`", names.join(", "));
            self.report(*at, format!("`{rule}` is not given the things that it takes"), hint);
        }
    }
}
