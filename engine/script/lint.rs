//! Finds the names in a script that match nothing. Rhai itself would only fail on reaching them.

use rhai::{ASTNode, Engine, Expr, FnCallExpr, Position, Stmt};
use rustc_hash::FxHashSet;

use super::compile::span;
use super::{Script, hooks};
use crate::base::{Code, Problem, Problems, Sources, Span, WEEKDAYS, closest};
use crate::model::{Model, Reading, Type};

/// Rhai handles these itself, so they are not among its registered functions.
const BUILT_IN: [&str; 11] = [
    "print",
    "debug",
    "type_of",
    "Fn",
    "call",
    "curry",
    "is_shared",
    "is_def_var",
    "is_def_fn",
    "contains",
    "sort",
];

const DECLARE: &str = "declare it in the KB";

struct Linter<'a> {
    script: &'a Script,
    scene_scripts: &'a [Script],
    model: Option<&'a Model>,
    sources: &'a Sources,
    problems: &'a mut Problems,
    functions: FxHashSet<String>,
    properties: FxHashSet<String>,
    /// Those of the scripts' own maps, whose values may be anything.
    keys: FxHashSet<String>,
    called: FxHashSet<String>,
}

/// `broken` holds the words of functions that did not compile.
pub fn lint(
    script: &Script,
    engine: &Engine,
    model: Option<&Model>,
    scene_scripts: &[Script],
    broken: &[&str],
    sources: &Sources,
    problems: &mut Problems,
) {
    let registered =
        engine.collect_fn_metadata(None, |info| Some(info.metadata.name.to_string()), true);
    let mut properties: FxHashSet<String> =
        registered.iter().filter_map(|name| name.strip_prefix("get$")).map(str::to_owned).collect();
    let all = || scene_scripts.iter().chain([script]);
    let defined = all().flat_map(|part| part.ast.iter_functions()).map(|function| function.name);
    let functions = defined
        .chain(BUILT_IN)
        .chain(broken.iter().copied())
        .map(str::to_owned)
        .chain(registered)
        .collect();
    let called = broken.iter().map(|&word| word.to_owned()).collect();
    let keys: FxHashSet<String> = all().flat_map(map_keys).collect();
    properties.extend(keys.iter().cloned());
    let mut linter = Linter {
        script,
        scene_scripts,
        model,
        sources,
        problems,
        functions,
        properties,
        keys,
        called,
    };
    script.ast.walk(&mut |path: &[ASTNode]| {
        match path.last() {
            // It may be a closure in a map.
            Some(ASTNode::Expr(Expr::MethodCall(call, _)))
                if linter.keys.contains(call.name.as_str())
                    && !linter.functions.contains(call.name.as_str()) => {}
            Some(
                ASTNode::Expr(Expr::FnCall(call, at) | Expr::MethodCall(call, at))
                | ASTNode::Stmt(Stmt::FnCall(call, at)),
            ) => linter.call(call, *at),
            Some(ASTNode::Stmt(Stmt::Assignment(assignment))) => {
                linter.assignment(&assignment.1.lhs)
            }
            Some(ASTNode::Expr(Expr::Property(property, at))) => linter.property(&property.2, *at),
            Some(ASTNode::Expr(Expr::StringConstant(text, _))) => {
                _ = linter.called.insert(text.to_string())
            }
            Some(ASTNode::Expr(Expr::Variable(variable, ..))) => {
                _ = linter.called.insert(variable.1.to_string())
            }
            _ => {}
        }
        true
    });
    let first = linter.problems.len();
    for function in script.ast.iter_functions().filter(|function| !function.name.contains('$')) {
        linter.definition(function.name, function.params.len());
    }
    linter.problems.label_from(first, Code::ScriptHook);
    if let Some(statement) = script.ast.statements().iter().find(|statement| !statement.is_noop()) {
        let hint = "only functions are run; for a constant, write `fn limit() { 40 }`";
        linter.problems.error(
            linter.span(statement.position()),
            "this stands outside any function",
            hint,
        );
    }
}

fn actions(model: &Model) -> impl Iterator<Item = &str> {
    model.actions.iter().map(|action| action.signature.name.as_str())
}

fn map_keys(script: &Script) -> Vec<String> {
    let mut keys = Vec::new();
    script.ast.walk(&mut |path: &[ASTNode]| {
        match path.last() {
            Some(ASTNode::Expr(Expr::Map(map, _))) => {
                keys.extend(map.0.iter().map(|(key, _)| key.name.to_string()))
            }
            Some(ASTNode::Stmt(Stmt::Assignment(assignment))) => {
                keys.extend(last_key(&assignment.1.lhs).map(str::to_owned))
            }
            _ => {}
        }
        true
    });
    keys
}

/// The `key` of `map.key` or `map["key"]`, which an assignment adds to the map.
fn last_key(target: &Expr) -> Option<&str> {
    match target {
        Expr::Dot(read, ..) | Expr::Index(read, ..) => last_key(&read.rhs),
        Expr::Property(property, _) => Some(&property.2),
        Expr::StringConstant(text, _) => Some(text),
        _ => None,
    }
}

fn is_variable(expr: &Expr, names: &[&str]) -> bool {
    matches!(expr, Expr::Variable(variable, ..) if names.contains(&variable.1.as_str()))
}

impl Linter<'_> {
    fn span(&self, at: Position) -> Span {
        span(self.script.file, at, self.sources).unwrap_or(Span::new(self.script.file, 0, 0))
    }

    /// Reports a name, unless it is among those `known`.
    fn report_if_unknown<'k>(
        &mut self,
        span: Span,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'k str>,
        advice: &str,
    ) {
        let known: Vec<&str> = known.into_iter().collect();
        if !known.contains(&name) && !self.model.is_some_and(|model| model.names.is_damaged(name)) {
            let problem = Problem::unknown(
                span,
                format!("there is no {what} called `{name}`"),
                name,
                known,
                advice,
            );
            self.problems.push(Problem { code: Some(Code::ScriptName), ..problem });
        }
    }

    fn call(&mut self, call: &FnCallExpr, at: Position) {
        let name = call.name.as_str();
        self.called.insert(name.to_owned());
        if name == "sleep" {
            return self.problems.error(
                self.span(at),
                "a script cannot sleep",
                "a hook answers at once; time passes in actions",
            );
        }
        if call.op_token.is_none()
            && name.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
            && !self.functions.contains(name)
        {
            let message = format!("there is no function called `{name}`");
            let known = self.functions.iter().map(String::as_str);
            let problem =
                Problem::unknown(self.span(at), message, name, known, "define it with `fn`");
            self.problems.push(Problem { code: Some(Code::ScriptName), ..problem });
        }
        if name == "==" || name == "!=" {
            return self.comparison(&call.args);
        }
        let literal = call.args.iter().take(if name == "thinks" { 4 } else { 2 }).find_map(|arg| {
            if let Expr::StringConstant(text, at) = arg {
                Some((text.as_str(), self.span(*at)))
            } else {
                None
            }
        });
        let Some((model, (text, span))) =
            self.model.zip(literal).filter(|_| !self.script.defines(name))
        else {
            return;
        };
        self.named_argument(model, call, text, span);
        self.listed_things(model, call, text, span);
    }

    /// Checks the text by which a built-in function is given something of the KB's.
    fn named_argument(&mut self, model: &Model, call: &FnCallExpr, text: &str, span: Span) {
        let names = &model.names;
        let (what, known): (_, Vec<&str>) = match call.name.as_str() {
            "pursue" | "drop" | "intends" => ("goal", names.goals.names().collect()),
            "reflex" | "is_doing" => ("action", actions(model).collect()),
            "belief" | "thinks" if matches!(call.args.last(), Some(Expr::Array(..))) => (
                "relation",
                model.relations.iter().map(|relation| &*relation.signature.name).collect(),
            ),
            "belief" | "thinks" => (
                "attribute",
                model
                    .attributes
                    .iter()
                    .map(|attribute| &*attribute.name)
                    .chain(["place"])
                    .collect(),
            ),
            "is_a" => ("kind", names.kinds.names().collect()),
            "affords" => ("affordance", names.affordances.names().collect()),
            "believes" => ("relation or definition", names.predicates.names().collect()),
            "beliefs" | "ties" => (
                "relation",
                model.relations.iter().map(|relation| &*relation.signature.name).collect(),
            ),
            "memories" | "remembers" | "counts_as" => {
                ("action, mishap, norm or tag", model.deed_names().collect())
            }
            "claim" | "deny" => {
                ("relation or deed", model.deed_names().chain(names.predicates.names()).collect())
            }
            "set_priority" => ("goal", names.goals.names().collect()),
            _ => return,
        };
        self.report_if_unknown(span, what, text, known, DECLARE);
    }

    /// Checks how many things `pursue` or `reflex` lists for the rule called `text`.
    fn listed_things(&mut self, model: &Model, call: &FnCallExpr, text: &str, span: Span) {
        let (name, names) = (call.name.as_str(), &model.names);
        let listed = match call.args.last() {
            Some(Expr::Array(items, _)) => items.len(),
            Some(Expr::StringConstant(..)) => 0,
            // No property is a list, so this is one thing without its brackets.
            Some(Expr::Dot(read, ..))
                if let Expr::Property(property, _) = &read.rhs
                    && property.2 != "things" =>
            {
                usize::MAX
            }
            _ => return,
        };
        let rule = match (name, names.tasks.get(text)) {
            ("pursue", _) => names.goals.get(text).map(|goal| &model[goal].signature),
            ("reflex", Some(task)) => Some(model.signature(task)),
            _ => None,
        };
        if let Some(rule) = rule {
            let others: Vec<&str> =
                rule.parameters.iter().skip(1).map(|parameter| &*parameter.name).collect();
            if listed != others.len() {
                let hint = format!("write `me.{name}(\"{text}\", [{}])`", others.join(", "));
                self.problems.error(
                    span,
                    format!("`{text}` is given the wrong number of things"),
                    hint,
                );
            }
        }
    }

    /// `goal.name == "eta"` would be false for ever, with no error.
    fn comparison(&mut self, sides: &[Expr]) {
        if let [Expr::FnCall(call, _), Expr::StringConstant(text, at)] = sides
            && call.name == "day"
        {
            self.report_if_unknown(self.span(*at), "day", text, WEEKDAYS, "");
        }
        let (
            Some(model),
            [Expr::Dot(read, ..), Expr::StringConstant(text, at)]
            | [Expr::StringConstant(text, at), Expr::Dot(read, ..)],
        ) = (self.model, sides)
        else {
            return;
        };
        let mut last = &read.rhs;
        while let Expr::Dot(further, ..) = last {
            last = &further.rhs;
        }
        let Expr::Property(property, _) = last else { return };
        let (name, span) = (property.2.as_str(), self.span(*at));
        if self.keys.contains(name) {
            return;
        }
        let types = || {
            model
                .attributes
                .iter()
                .filter(|attribute| attribute.name == name)
                .map(|attribute| attribute.ty)
        };
        if types().next().is_some() && types().all(|ty| ty == Type::Truth) {
            let message = format!("`{name}` is `true` or `false`, and never equal to text");
            return self.problems.error(span, message, "test it on its own, or with `!`");
        }
        let choices = types().filter_map(|ty| match ty {
            Type::Choice(choice) => Some(model[choice].iter().map(|&word| &*model[word])),
            _ => None,
        });
        let mut words: Vec<&str> = choices.flatten().collect();
        // It may be a map of readings, and not a thing.
        if model.layer_named(name).is_some() && !is_variable(&read.lhs, &["me", "venue"]) {
            words.extend(
                [Reading::Unknown, Reading::Friendly, Reading::Hostile].map(Reading::as_str),
            );
        }
        // Variables have no types, so this goes by what the hooks' parameters are usually called.
        let is_name_of_argument = name == "name" && matches!(&read.rhs, Expr::Property(..));
        if is_name_of_argument && is_variable(&read.lhs, &["goal"]) {
            self.report_if_unknown(span, "goal", text, model.names.goals.names(), DECLARE);
        } else if is_name_of_argument && is_variable(&read.lhs, &["seen", "request"]) {
            self.report_if_unknown(span, "action", text, actions(model), DECLARE);
        } else if !words.is_empty() {
            self.report_if_unknown(span, &format!("`{name}`"), text, words, "");
        }
    }

    fn assignment(&mut self, target: &Expr) {
        if let Expr::Dot(read, ..) = target
            && let Expr::Property(_, at) = &read.rhs
            && is_variable(&read.lhs, &["me"])
        {
            self.problems.error(
                self.span(*at),
                "a script cannot change attributes",
                "pursue a goal whose action causes the change",
            );
        }
    }

    fn property(&mut self, name: &str, at: Position) {
        // The parameters of an action that has errors are not known.
        let hooked = |hook: &str| {
            hook.split_once('_').is_some_and(|(_, action)| {
                self.model.is_some_and(|model| model.names.is_damaged(action))
            })
        };
        if self.model.is_some()
            && !self.properties.contains(name)
            && !self.script.ast.iter_functions().any(|function| hooked(function.name))
        {
            let known = std::mem::take(&mut self.properties);
            let advice = if self.functions.contains(name) {
                format!("it is a function: write `{name}()`")
            } else {
                DECLARE.to_owned()
            };
            self.report_if_unknown(
                self.span(at),
                "attribute or parameter",
                name,
                known.iter().map(String::as_str),
                &advice,
            );
            self.properties = known;
        }
    }

    /// `span` is that of the hook's whole name, which ends with the action's.
    fn reaction(&mut self, hook: &str, action: &str, span: Span) {
        let Some(model) = self.model else { return };
        let span = Span { start: span.start + (hook.len() - action.len()) as u32, ..span };
        self.report_if_unknown(span, "action", action, actions(model), DECLARE);
        let is_mishap = model
            .actions
            .iter()
            .any(|declared| declared.signature.name == action && declared.is_mishap());
        if is_mishap && !hook.starts_with(hooks::PREFIXES[0]) {
            let message = format!("`{action}` is over in an instant");
            self.problems.error(span, message, format!("write `on_{action}`"));
        }
    }

    fn definition(&mut self, name: &str, parameters: usize) {
        let span = self.script.definition(name, self.sources);
        let prefixed = hooks::PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix));
        let replaceable = || self.scene_scripts.iter().flat_map(|part| part.ast.iter_functions());
        let replaced = replaceable()
            .find(|function| function.name == name)
            .map(|function| function.params.join(", "));
        let list = match (prefixed, hooks::FIXED.iter().find(|hook| hook.0 == name)) {
            (Some(action), _) => {
                self.reaction(name, action, span);
                "me, seen"
            }
            (_, Some(hook)) => hook.1,
            _ if let Some(list) = &replaced => list,
            _ if self.called.contains(name) => return,
            _ => {
                let fixed = hooks::FIXED.map(|hook| hook.0);
                let hint = format!(
                    "a hook is `on_` or `during_` with an action's name, or {}; a group's script may also replace a function of a script in the scene's `scripts`",
                    crate::base::listed(&fixed)
                );
                let problem = Problem::new(span, format!("nothing calls `{name}`"), hint);
                return self.problems.push(
                    match closest(
                        name,
                        fixed.into_iter().chain(replaceable().map(|function| function.name)),
                    ) {
                        Some(hook) => {
                            Problem { hint: format!("did you mean `{hook}`?"), ..problem }
                        }
                        None if self.script.is_module => return,
                        None => problem.into_warning(),
                    },
                );
            }
        };
        let wanted = list.split_terminator(',').count();
        if parameters != wanted {
            self.problems.error(
                span,
                format!("`{name}` takes {wanted} parameters"),
                format!("write `fn {name}({list})`"),
            );
        }
    }
}
