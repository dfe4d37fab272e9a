//! Puts conditions and facts into plain words, for readers who do not know the KB's notation.

use super::{Narrator, spaced};
use crate::logic::Fact;
use crate::model::*;

const AUXILIARIES: [&str; 7] = ["is", "are", "has", "have", "was", "can", "will"];

/// "the door is shut" gives "the door is not shut".
fn denied(clause: &str) -> String {
    let mut words: Vec<&str> = clause.split(' ').collect();
    let is_participle =
        |word: &&str| word.ends_with("ed") || word.ends_with("en") || word.ends_with("nt");
    match words.iter().position(|own| AUXILIARIES.contains(own)) {
        Some(at)
            if words[at].starts_with("ha") && !words.get(at + 1).is_some_and(is_participle) =>
        {
            words[at] = if words[at] == "has" { "does not have" } else { "do not have" };
        }
        Some(at) => words.insert(at + 1, "not"),
        None => return format!("it is not so that {clause}"),
    }
    words.join(" ")
}

/// A name as what is said of something: `has_reported`, `in_custody`, `works`, `open`.
fn predicate(name: &str, holds: bool) -> String {
    let words = spaced(name);
    let (first, rest) = words.split_at(words.find(' ').unwrap_or(words.len()));
    let is_auxiliary = AUXILIARIES.contains(&first);
    match (first.strip_suffix('s').filter(|own| !own.ends_with(['s', 'u']) && !is_auxiliary), holds)
    {
        (Some(verb), false) => format!("does not {verb}{rest}"),
        (None, _) if !is_auxiliary => format!("is {}{words}", if holds { "" } else { "not " }),
        (_, true) => words,
        (None, false) => denied(&words),
    }
}

/// What each variable is called, and the thing if it is known.
type Cast = Vec<(String, Value)>;

impl Narrator<'_> {
    pub fn phrase(&self, condition: &Expr, bindings: &[Value], holds: bool) -> String {
        self.clause(condition, &self.cast(bindings), holds)
    }

    pub fn noun_phrase(&self, expr: &Expr, bindings: &[Value]) -> String {
        self.term(expr, &self.cast(bindings))
    }

    fn cast(&self, bindings: &[Value]) -> Cast {
        bindings.iter().map(|&own| (self.value(own, Type::Nothing, Self::someone), own)).collect()
    }

    pub fn fact_phrase(&self, fact: &Fact, value: Value) -> String {
        let things = fact.things();
        let args = (0..things.len()).map(|slot| Expr::variable(slot, Type::Nothing)).collect();
        let condition = match *fact {
            Fact::Attribute(_, id) if self.model[id].ty != Type::Truth => {
                let ty = self.model[id].ty;
                let same =
                    Expr::same(Expr::new(Op::Attribute(id), args, ty), Expr::constant(value, ty));
                return self.phrase(&same, &things, true);
            }
            Fact::Attribute(_, id) => Expr::test(Op::Attribute(id), args),
            Fact::Related(id, _) => Expr::test(Op::Related(id), args),
            Fact::Offers(_, id) => Expr::test(Op::Affords(id), args),
            Fact::Exists(_) | Fact::Position(_) => return format!("`{}`", self.fact(fact, value)),
        };
        self.phrase(&condition, &things, value == Value::YES)
    }

    /// "in the study", "at the market" or "on the street".
    pub fn whereabouts(&self, place: EntityId) -> String {
        let ground = &self.scenario.world.ground;
        let word = if ground.is_street(place) {
            "on"
        } else if ground.is_open(place) {
            "at"
        } else {
            "in"
        };
        let noun = self.someone(place);
        if noun.starts_with("outside ") { noun } else { format!("{word} {noun}") }
    }

    /// `"report" (the study)`
    pub fn aim(&self, rule: &Signature, args: &[Value]) -> String {
        format!("\"{}\"{}", spaced(&rule.name), self.objects(args.get(1..).unwrap_or_default()))
    }

    fn someone(&self, thing: EntityId) -> String {
        match thing.is_imagined() {
            true => format!("some {}", spaced(&self.model[thing.kind()].name)),
            false => self.noun(thing),
        }
    }

    fn term(&self, expr: &Expr, cast: &Cast) -> String {
        let part = |index: usize| self.term(&expr.args[index], cast);
        match expr.op {
            Op::Variable(slot) => cast.get(slot).map_or("something", |own| &own.0).to_owned(),
            Op::Constant(value) => self.value(value, expr.ty, Self::someone),
            Op::Attribute(id) | Op::Layer(id) => {
                // A name of several words, such as `rises_at`, need not be a noun.
                let (name, owner) = (spaced(&self.model[id].name), part(0));
                let name = if name.contains(' ') { format!("\"{name}\"") } else { name };
                if owner.starts_with(char::is_uppercase) {
                    format!("{owner}'s {name}")
                } else {
                    format!("the {name} of {owner}")
                }
            }
            Op::PlaceOf => format!("where {} is", part(0)),
            Op::Clock => "the time".to_owned(),
            Op::Weekday => "the day".to_owned(),
            Op::Distance => format!("the distance from {} to {}", part(0), part(1)),
            Op::Readings(own) => {
                format!("the number of ways in which {} seems {}", part(1), own.as_str())
            }
            _ => format!(
                "`{}`",
                self.notation(expr, &mut cast.iter().map(|own| own.0.clone()).collect())
            ),
        }
    }

    /// "Ann sees no person who looks guilty", where the parts can be strung together so.
    fn someone_who(&self, binder: &Binder, filter: &Expr, cast: &Cast, holds: bool) -> String {
        let (kind, amount) =
            (spaced(&self.model[binder.kind].name), if holds { "some" } else { "no" });
        let say = |expr: &Expr, word: &str, holds| {
            let mut cast = cast.clone();
            cast.resize(cast.len().max(binder.slot + 1), (String::new(), Value::NOTHING));
            cast[binder.slot] = (format!("{word} {kind}"), Value::NOTHING);
            self.clause(expr, &cast, holds)
        };
        let [first, rest @ ..] = filter.conjuncts() else {
            return format!("there is {amount} {kind}");
        };
        if rest.is_empty() {
            return say(first, if holds { "some" } else { "any" }, holds);
        }
        let (lead, subject) = (say(first, amount, true), format!("that {kind} "));
        let rest: Option<Vec<String>> = rest
            .iter()
            .map(|own| Some(say(own, "that", true).strip_prefix(&subject)?.to_owned()))
            .collect();
        match rest.filter(|_| lead.ends_with(&format!("{amount} {kind}"))) {
            Some(rest) => format!(
                "{lead} {} {}",
                if self.model.is_a(binder.kind, self.model.core.agent) { "who" } else { "that" },
                rest.join(" and ")
            ),
            None => format!("there is {amount} {kind} such that {}", say(filter, "that", true)),
        }
    }

    fn clause(&self, expr: &Expr, cast: &Cast, holds: bool) -> String {
        let (model, part) = (self.model, |index: usize| self.term(&expr.args[index], cast));
        let verb = |yes: &str, no: &str, object: String| {
            format!("{} {} {object}", part(0), if holds { yes } else { no })
        };
        let either = |clause: String| if holds { clause } else { denied(&clause) };
        match &expr.op {
            Op::Not => self.clause(&expr.args[0], cast, !holds),
            Op::All | Op::Any if !expr.args.is_empty() => {
                let parts: Vec<String> =
                    expr.args.iter().map(|own| self.clause(own, cast, holds)).collect();
                parts.join(if (expr.op == Op::All) == holds { " and " } else { ", or " })
            }
            Op::Related(id) => {
                let Relation { means, signature, is_public, .. } = &model[*id];
                let own: Cast =
                    (0..expr.args.len()).map(|index| (part(index), Value::NOTHING)).collect();
                let things: Vec<&str> = own.iter().map(|own| &*own.0).collect();
                let name = &signature.name;
                let plain = || match &things[..] {
                    _ if *is_public => either(format!("the {} is on", spaced(name))),
                    [first, second] if model[*id].mutual => {
                        either(format!("{first} and {second} are {}", spaced(name)))
                    }
                    [first] => format!("{first} {}", predicate(name, holds)),
                    [first, rest @ ..] => {
                        format!("{first} {} ({})", predicate(name, holds), rest.join(", "))
                    }
                    [] => either(spaced(name)),
                };
                self.fill_with(means, 0, |index| self.term(&means.blanks[index], &own))
                    .map_or_else(plain, either)
            }
            Op::Attribute(id) => format!("{} {}", part(0), predicate(&model[*id].name, holds)),
            Op::Compare(Comparison::Is) if expr.args[0].op == Op::Attribute(model.core.holder) => {
                let thing = self.term(&expr.args[0].args[0], cast);
                let holder = match expr.args[1].op {
                    Op::Constant(value) => value,
                    Op::Variable(slot) => cast.get(slot).map_or(Value::NOTHING, |own| own.1),
                    _ => Value::NOTHING,
                };
                either(match holder.entity() {
                    None if matches!(expr.args[1].op, Op::Constant(_)) => {
                        format!("{thing} is missing")
                    }
                    Some(own) if model.is_place(own) => {
                        format!("{thing} is {}", self.whereabouts(own))
                    }
                    Some(own) if model.is_agent(own) => format!("{} has {thing}", part(1)),
                    _ => format!("{thing} is in {}", part(1)),
                })
            }
            Op::Compare(Comparison::Is)
                if let (Op::Attribute(id), Op::Constant(Value::NOTHING)) =
                    (&expr.args[0].op, &expr.args[1].op) =>
            {
                let (owner, name) =
                    (self.term(&expr.args[0].args[0], cast), spaced(&model[*id].name));
                format!("{owner} has {} {name}", if holds { "no" } else { article(&name) })
            }
            Op::Compare(comparison) => {
                let is_clock = expr.args[0].ty == Type::Clock;
                let (yes, no) = match comparison {
                    Comparison::Less if is_clock => ("is before", "has reached"),
                    Comparison::AtLeast if is_clock => ("has reached", "is before"),
                    Comparison::Is => ("is", "is not"),
                    Comparison::Less => ("is below", "is at least"),
                    Comparison::AtMost => ("is at most", "is above"),
                    Comparison::Greater => ("is above", "is at most"),
                    Comparison::AtLeast => ("is at least", "is below"),
                };
                verb(yes, no, part(1))
            }
            Op::Between => verb("is", "is not", format!("between {} and {}", part(1), part(2))),
            Op::Within(_, word) => verb("is", "is not", spaced(&model[*word])),
            Op::IsKind(kind) => verb(
                "is",
                "is not",
                format!("{} {}", article(&model[*kind].name), spaced(&model[*kind].name)),
            ),
            Op::At => verb("is at", "is not at", part(1)),
            Op::Sees => verb("sees", "does not see", part(1)),
            Op::Affords(id) => verb("offers", "does not offer", spaced(&model[*id])),
            Op::Believes => verb(
                "believes that",
                "does not believe that",
                self.clause(&expr.args[1], cast, true),
            ),
            Op::Gather(Gather::Some, binder) => {
                self.someone_who(binder, &expr.args[0], cast, holds)
            }
            _ => verb("holds", "does not hold", String::new()).trim_end().to_owned(),
        }
    }
}
