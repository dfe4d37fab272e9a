//! Comparisons that come out the same whatever happens.

use rhai::{Expr, FnCallExpr, Position, SwitchCasesCollection};

use super::Reviewer;
use super::types::{Type, Words};
use crate::base::{Code, Problem, WEEKDAYS, composed};
use crate::model::{self, Reading};

fn constant(expr: &Expr) -> Option<f64> {
    match expr {
        Expr::IntegerConstant(whole, _) => Some(*whole as f64),
        Expr::FloatConstant(float, _) => Some(**float),
        _ => None,
    }
}

fn advice(types: [&Type; 2]) -> &'static str {
    match types {
        [Type::Number(Some(24.0)), _] | [_, Type::Number(Some(24.0))] => {
            "`hour()` is a number of hours, so 09:30 is `9.5`"
        }
        [Type::Thing { .. }, Type::Text(_)] | [Type::Text(_), Type::Thing { .. }] => {
            "compare the thing's `.id()`"
        }
        [Type::Number(_), Type::Text(_)] | [Type::Text(_), Type::Number(_)] => {
            "write a number with no quotes"
        }
        [Type::Truth, _] | [_, Type::Truth] => "test a truth on its own, or with `!`",
        _ => "compare two of one sort",
    }
}

impl Reviewer<'_> {
    pub(super) fn operator(&mut self, call: &FnCallExpr, at: Position) {
        match (call.name.as_str(), &call.args[..]) {
            ("!", [condition]) => self.condition(condition),
            ("contains", [Expr::Array(items, _), sought]) => {
                items.iter().for_each(|item| self.comparison("==", [sought, item], item.position()))
            }
            (sign @ ("==" | "!=" | "<" | "<=" | ">" | ">="), [left, right]) => {
                self.comparison(sign, [left, right], at)
            }
            ("/" | "%", [_, divisor]) if constant(divisor) == Some(0.0) => self.report(
                at,
                "this divides by zero",
                "for a number above all others, write `1e18`",
            ),
            _ => {}
        }
    }

    /// Gives whether two types could ever be equal, and reports it if not.
    fn are_alike(&mut self, types: [&Type; 2], at: Position) -> bool {
        let [Some(left), Some(right)] = types.map(Type::described) else { return true };
        if left != right {
            self.report(at, format!("this compares {left} with {right}"), advice(types));
        }
        left == right
    }

    fn comparison(&mut self, sign: &str, sides: [&Expr; 2], at: Position) {
        let types = sides.map(|side| self.scope.type_of(side));
        if !self.are_alike(types.each_ref(), at) {
            return;
        }
        let is_order = !matches!(sign, "==" | "!=");
        if is_order && types.iter().any(|ty| matches!(ty, Type::Thing { .. })) {
            return self.report(
                at,
                "one thing is not more or less than another",
                "compare an attribute",
            );
        }
        for (ty, other, rising) in [(&types[0], sides[1], '>'), (&types[1], sides[0], '<')] {
            match (ty, other) {
                (Type::Text(words), Expr::StringConstant(text, at)) if !is_order => {
                    self.word(words, text, *at)
                }
                (&Type::Number(Some(bound)), _)
                    if (sign == "==" || sign.starts_with(rising))
                        && constant(other).is_some_and(|number| number >= bound) =>
                {
                    self.report(at, "this is never true", format!("it runs from 0 up to {bound}"))
                }
                _ => {}
            }
        }
    }

    pub(super) fn switch(&mut self, subject: &Expr, all: &SwitchCasesCollection, at: Position) {
        let ty = self.scope.type_of(subject);
        for case in all.cases.values() {
            let arm = case.blocks.first().and_then(|&arm| all.expressions.get(arm));
            let at = arm.map_or(at, |arm| arm.rhs.start_position()).or_else(at);
            let value = Expr::from_dynamic(case.value.clone(), at);
            if self.are_alike([&ty, &self.scope.type_of(&value)], at)
                && let (Type::Text(words), Expr::StringConstant(text, _)) = (&ty, &value)
            {
                self.word(words, text, at);
            }
        }
    }

    fn word(&mut self, words: &Words, text: &str, at: Position) {
        let model = self.model;
        let attributes = || model.attributes.iter();
        let (what, known): (&str, Vec<&str>) = match words {
            Words::Any => return,
            // What the scene does not name has a `#` in its id.
            Words::Id if text.contains('#') || self.scene.find(&composed(text)).is_some() => return,
            Words::Id => ("thing in the scene", self.findings.candidates(|| self.scene.names())),
            Words::Day => ("day", WEEKDAYS.into()),
            Words::Source => ("source", vec!["seen", "told", "heard", "expected"]),
            Words::Reading => (
                "reading",
                [Reading::Friendly, Reading::Hostile, Reading::Unknown].map(Reading::as_str).into(),
            ),
            Words::Goal => ("goal", model.names.goals.names().collect()),
            Words::Action => {
                ("action", model.actions.iter().map(|action| &*action.signature.name).collect())
            }
            Words::Fact => {
                let relations = model.relations.iter().map(|relation| &*relation.signature.name);
                let others = model.names.affordances.names().chain(["exists", "position"]);
                let attributes = attributes().map(|attribute| &*attribute.name);
                ("relation or attribute", relations.chain(attributes).chain(others).collect())
            }
            Words::Choice(name) => {
                let choices = attributes().filter(|attribute| attribute.name == *name).filter_map(
                    |attribute| {
                        let model::Type::Choice(choice) = attribute.ty else { return None };
                        Some(model[choice].iter().map(|&word| &*model[word]))
                    },
                );
                ("such value", choices.flatten().collect())
            }
        };
        if *words == Words::Id || !known.contains(&text) {
            let message = format!("there is no {what} called `{text}`");
            let problem =
                Problem::unknown(self.span(at), message, text, known, "check its spelling");
            self.findings.push(problem.into_finding(Code::ScriptName));
        }
    }
}
