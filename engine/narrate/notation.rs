//! Writes conditions back in the KB's own notation, with things in place of variables.

use super::Narrator;
use crate::logic::Fact;
use crate::model::*;
use crate::sim::Reason;

/// How tightly an operation binds. A part that binds more loosely than its whole gets brackets.
fn precedence(expr: &Expr) -> u8 {
    match expr.op {
        Op::If | Op::Gather(..) | Op::Believes => 0,
        Op::Not if matches!(expr.args[0].op, Op::Gather(..)) => 0,
        Op::Any => 1,
        Op::All => 2,
        Op::Not => 3,
        Op::Compare(_)
        | Op::Within(..)
        | Op::Between
        | Op::IsKind(_)
        | Op::At
        | Op::Sees
        | Op::Remembers(_)
        | Op::Affords(_) => 4,
        Op::AmountOf | Op::AsAmount(_) => precedence(&expr.args[0]),
        Op::Arithmetic(Operator::Add | Operator::Subtract, _) => 5,
        Op::Arithmetic(..) => 6,
        Op::Constant(_)
        | Op::Variable(_)
        | Op::Attribute(_)
        | Op::Layer(_)
        | Op::Readings(_)
        | Op::Tie(..)
        | Op::PlaceOf
        | Op::Clock
        | Op::Weekday
        | Op::Distance
        | Op::Related(_) => 7,
    }
}

impl Narrator<'_> {
    /// `buy(mina, loaf, bakery)`
    pub fn call(&self, signature: &Signature, args: &[Value]) -> String {
        format!(
            "{}({})",
            signature.name,
            self.ids(&args[..signature.parameters.len().min(args.len())]).join(", ")
        )
    }

    /// A fact with its value, as a condition.
    pub fn fact(&self, fact: &Fact, value: Value) -> String {
        let (name, things) = (fact.name(self.model), self.ids(&fact.things()).join(", "));
        let not = if value == Value::YES { "" } else { "not " };
        match fact {
            Fact::Attribute(..) => {
                format!("{things}.{name} is {}", self.value(value, fact.ty(self.model), Self::id))
            }
            Fact::Related(..) => format!("{not}{name}({things})"),
            Fact::Offers(..) => format!("{not}{things} affords {name}"),
            Fact::Exists(_) => format!("{not}{things} exists"),
            Fact::Position(_) => {
                let [east, north] = value.point().map_or([0; 2], |point| {
                    [point.x, point.y].map(|millimetres| millimetres / 1000)
                });
                format!("{things} is {east} m east and {north} m north")
            }
        }
    }

    pub fn ids(&self, things: &[Value]) -> Vec<String> {
        things.iter().map(|&thing| self.value(thing, Type::Nothing, Self::id)).collect()
    }

    pub fn condition(&self, condition: &Expr, bindings: &[Value]) -> String {
        self.notation(condition, &mut self.ids(bindings))
    }

    /// The same with the names of a rule's parameters.
    pub fn as_written(&self, expr: &Expr, rule: &Signature) -> String {
        self.notation(
            expr,
            &mut rule.parameters.iter().map(|parameter| parameter.name.clone()).collect(),
        )
    }

    /// The last of a voice's lines, which is the usual one, with each blank between braces.
    pub fn line_as_written(&self, says: &Says, voice: Voice, rule: &Signature) -> Option<String> {
        let lines = says.lines.iter().filter(|line| line.voice == voice);
        let language =
            crate::base::choose_language(self.language, lines.clone().map(|line| &*line.language));
        let line = lines
            .clone()
            .rfind(|line| Some(&*line.language) == language)
            .or(lines.clone().next())?;
        let blank =
            |index: usize| format!("{{{}}}", self.as_written(&says.blanks[index], rule)).into();
        Some(self.render(line, &blank)).filter(|words| !words.is_empty())
    }

    /// A need, and the amounts that fell short if it is about amounts.
    pub fn shortfall(&self, reason: &Reason) -> String {
        let text = self.condition(&reason.need.condition, &reason.bindings);
        format!("{text}{}", self.amounts(reason))
    }

    /// " (3 against 5)", or nothing unless the need compares two known amounts.
    pub(super) fn amounts(&self, reason: &Reason) -> String {
        let Some(amounts) = reason.amounts.filter(|amounts| !amounts.contains(&Value::NOTHING))
        else {
            return String::new();
        };
        let ty = reason.need.condition.literal().0.args[0].ty;
        let [left, right] = amounts.map(|amount| self.value(amount, ty, Self::id));
        if left == right && reason.need.condition.literal().0.args[1].as_constant().is_some() {
            return String::new();
        }
        format!(" ({left} against {right})")
    }

    fn notation(&self, expr: &Expr, names: &mut Vec<String>) -> String {
        let model = self.model;
        let mut part = |index: usize, least: u8| {
            let text = self.notation(&expr.args[index], names);
            if precedence(&expr.args[index]) < least { format!("({text})") } else { text }
        };
        let level = precedence(expr);
        let mut joined = |glue: &str, least| {
            (0..expr.args.len()).map(|index| part(index, least)).collect::<Vec<_>>().join(glue)
        };
        match &expr.op {
            Op::Constant(value) => self.value(*value, expr.ty, Self::id),
            Op::Variable(slot) => names.get(*slot).cloned().unwrap_or_default(),
            Op::Within(_, word) => format!("{} is {}", part(0, 5), model[*word]),
            Op::Readings(reading) => format!("{}_layers({})", reading.as_str(), joined(", ", 0)),
            Op::Attribute(id) | Op::Layer(id) => format!("{}.{}", part(0, level), model[*id].name),
            Op::PlaceOf => format!("{}.place", part(0, level)),
            Op::Clock => "time".to_owned(),
            Op::Weekday => "day".to_owned(),
            Op::Distance => format!("distance({})", joined(", ", 0)),
            Op::AmountOf | Op::AsAmount(_) => part(0, 0),
            Op::Remembers(Recall { deed, doubts }) => {
                let arg = |index: usize| {
                    if expr.args[index].is_blank() { "_".to_owned() } else { part(index, 0) }
                };
                let args =
                    (Recall::LEADING..expr.args.len()).map(arg).collect::<Vec<_>>().join(", ");
                let within = if expr.args[1].is_blank() {
                    String::new()
                } else {
                    format!(" within {}", part(1, 0))
                };
                let (verb, name) = (
                    if *doubts { "doubts" } else { "remembers" },
                    &model.deed_signature(*deed).name,
                );
                format!("{} {verb} {name}({args}){within}", part(0, 5))
            }
            Op::Related(id) | Op::Tie(id, _) => {
                format!("{}({})", model[*id].signature.name, joined(", ", 0))
            }
            Op::Arithmetic(operator, _) => {
                let sign = match operator {
                    Operator::Add => "+",
                    Operator::Subtract => "-",
                    Operator::Multiply => "*",
                    Operator::Divide => "/",
                };
                format!("{} {sign} {}", part(0, level), part(1, level + 1))
            }
            Op::Compare(comparison) => joined(
                match comparison {
                    Comparison::Is => " is ",
                    Comparison::Less => " < ",
                    Comparison::AtMost => " <= ",
                    Comparison::Greater => " > ",
                    Comparison::AtLeast => " >= ",
                },
                level + 1,
            ),
            Op::Between => format!("{} from {} to {}", part(0, 5), part(1, 5), part(2, 5)),
            Op::IsKind(kind) => {
                format!("{} is {} {}", part(0, 5), article(&model[*kind].name), model[*kind].name)
            }
            Op::At => joined(" at ", 5),
            Op::Sees => joined(" sees ", 5),
            Op::Believes => joined(" believes ", 0),
            Op::Affords(id) => format!("{} affords {}", part(0, 5), model[*id]),
            Op::Not if level == 0 => part(0, 0).replacen("some", "no", 1),
            Op::Not => format!("not {}", part(0, level)),
            Op::All if expr.args.is_empty() => "yes".to_owned(),
            Op::All => joined(" and ", level),
            Op::Any => joined(" or ", level),
            Op::If => format!("if {} then {} else {}", part(0, 1), part(1, 1), part(2, 0)),
            Op::Gather(gather, binder) => self.quantifier(*gather, binder, &expr.args, names),
        }
    }

    fn quantifier(
        &self,
        gather: Gather,
        binder: &Binder,
        args: &[Expr],
        names: &[String],
    ) -> String {
        let mut names = names.to_vec();
        names.resize(names.len().max(binder.slot + 1), String::new());
        names[binder.slot] = binder.name.to_string();
        let (word, glue) = match gather {
            Gather::Some => ("some", ""),
            Gather::Count => ("count", ""),
            Gather::Total => ("total", " of "),
            Gather::Most => ("most", " by "),
            Gather::Least => ("least", " by "),
        };
        let mut text = format!("{word} {}: {}", binder.name, self.model[binder.kind].name);
        if !args[0].conjuncts().is_empty() {
            text += &format!(" where {}", self.notation(&args[0], &mut names));
        }
        args.get(1).map_or(text.clone(), |measure| {
            format!("{text}{glue}{}", self.notation(measure, &mut names))
        })
    }
}
