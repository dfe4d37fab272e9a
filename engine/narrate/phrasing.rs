//! Puts conditions and facts into plain words, for readers who do not know the KB's notation.

use super::{Narrator, spaced};
use crate::logic::Fact;
use crate::model::*;

const AUXILIARIES: [&str; 7] = ["is", "are", "has", "have", "was", "can", "will"];

/// "the door is shut" gives "the door is not shut".
fn negated(clause: &str) -> String {
    let mut words: Vec<&str> = clause.split(' ').collect();
    let is_participle =
        |word: &&str| word.ends_with("ed") || word.ends_with("en") || word.ends_with("nt");
    match words.iter().position(|word| AUXILIARIES.contains(word)) {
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

/// Turns a name into a verb phrase: `open` gives "is open", and `works` denied "does not work".
fn predicate(name: &str, holds: bool) -> String {
    let words = spaced(name);
    let (first, rest) = words.split_at(words.find(' ').unwrap_or(words.len()));
    let is_auxiliary = AUXILIARIES.contains(&first);
    match (
        first.strip_suffix('s').filter(|verb| !verb.ends_with(['s', 'u']) && !is_auxiliary),
        holds,
    ) {
        (Some(verb), false) => format!("does not {verb}{rest}"),
        (None, _) if !is_auxiliary => format!("is {}{words}", if holds { "" } else { "not " }),
        (_, true) => words,
        (None, false) => negated(&words),
    }
}

/// As `trusts` is, which takes its object straight after it.
fn is_one_verb(name: &str) -> bool {
    !name.contains('_') && predicate(name, false).starts_with("does not ")
}

/// What each variable is called, and the thing if it is known.
type Variables = Vec<(String, Value)>;

/// The variables, with a name for that of a quantifier.
fn named(variables: &Variables, binder: &Binder, name: String) -> Variables {
    let mut variables = variables.clone();
    variables.resize(variables.len().max(binder.slot + 1), (String::new(), Value::NOTHING));
    variables[binder.slot] = (name, Value::NOTHING);
    variables
}

impl Narrator<'_> {
    pub fn phrase(&self, condition: &Expr, bindings: &[Value], holds: bool) -> String {
        self.clause(condition, &self.variables(bindings), holds)
    }

    pub fn noun_phrase(&self, expr: &Expr, bindings: &[Value]) -> String {
        self.term(expr, &self.variables(bindings))
    }

    fn variables(&self, bindings: &[Value]) -> Variables {
        bindings
            .iter()
            .map(|&value| (self.value(value, Type::Nothing, Self::noun_or_kind), value))
            .collect()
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
            Fact::Exists(thing) => {
                let state = if value == Value::YES { "is still there" } else { "is gone" };
                return format!("{} {state}", self.noun_or_kind(thing));
            }
            Fact::Position(thing) => {
                let spot = value.point().map_or("not on the street".to_owned(), |point| {
                    format!("{} metres east and {} north", point.x / 1000, point.y / 1000)
                });
                return format!("{} is {spot}", self.noun_or_kind(thing));
            }
        };
        self.phrase(&condition, &things, value == Value::YES)
    }

    /// A change that the timeline makes, such as "Ann's hunger becomes 70".
    pub(super) fn effect_phrase(&self, effect: &Effect) -> String {
        let mut variables = Variables::new();
        for binder in &effect.for_every {
            let kind = spaced(&self.model[binder.kind].name);
            variables = named(&variables, binder, format!("each {kind}"));
        }
        let term = |expr: &Expr| self.term(expr, &variables);
        let read = |subject: &Expr, attribute: AttributeId| {
            Expr::new(Op::Attribute(attribute), vec![subject.clone()], self.model[attribute].ty)
        };
        let now =
            |condition: Expr, holds| format!("now {}", self.clause(&condition, &variables, holds));
        let change = match &effect.change {
            Change::Set { subject, attribute, value } => match value.as_constant() {
                Some(truth) if value.ty == Type::Truth => {
                    now(read(subject, *attribute), truth == Value::YES)
                }
                _ if *attribute == self.model.core.holder => {
                    now(Expr::same(read(subject, *attribute), value.clone()), true)
                }
                _ => format!("{} becomes {}", term(&read(subject, *attribute)), term(value)),
            },
            Change::Add { subject, attribute, amount, rises } => {
                let verb = if *rises { "rises" } else { "falls" };
                format!("{} {verb} by {}", term(&read(subject, *attribute)), term(amount))
            }
            Change::Relate { relation, args, holds } => {
                now(Expr::test(Op::Related(*relation), args.clone()), *holds)
            }
            Change::Tie { relation, ends, amount, operator } => {
                let verb = match operator {
                    Some(Operator::Add) => "rises by",
                    Some(_) => "falls by",
                    None => "becomes",
                };
                let tie = Expr::new(
                    Op::Tie(*relation, crate::base::Number::ZERO),
                    ends.to_vec(),
                    Type::Number,
                );
                format!("{} {verb} {}", term(&tie), term(amount))
            }
            Change::Afford { subject, affordance, holds } => {
                now(Expr::test(Op::Affords(*affordance), vec![subject.clone()]), *holds)
            }
            Change::Create { kind, count, .. } => {
                let kind = spaced(&self.model[*kind].name);
                let times =
                    if *count > 1 { format!(", {count} times over") } else { String::new() };
                format!("a new {kind} appears{times}")
            }
            Change::Remove(thing) => format!("{} is gone", term(thing)),
        };
        let Some(condition) = &effect.condition else { return change };
        for binder in &effect.for_every {
            let kind = spaced(&self.model[binder.kind].name);
            variables = named(&variables, binder, format!("that {kind}"));
        }
        format!("{change}, if {}", self.clause(condition, &variables, true))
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
        let noun = self.noun_or_kind(place);
        if noun.starts_with("outside ") { noun } else { format!("{word} {noun}") }
    }

    /// `"report" (the study)`
    pub fn aim(&self, rule: &Signature, args: &[Value]) -> String {
        format!("\"{}\"{}", spaced(&rule.name), self.objects(args.get(1..).unwrap_or_default()))
    }

    fn noun_or_kind(&self, thing: EntityId) -> String {
        match thing.is_imagined() {
            true => format!("some {}", spaced(&self.model[thing.kind()].name)),
            false => self.noun(thing),
        }
    }

    fn term(&self, expr: &Expr, variables: &Variables) -> String {
        let part = |index: usize| self.term(&expr.args[index], variables);
        match expr.op {
            Op::Variable(slot) => {
                variables.get(slot).map_or("something", |(name, _)| name).to_owned()
            }
            Op::Constant(value) => self.value(value, expr.ty, Self::noun_or_kind),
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
            Op::Tie(id, _) => format!(
                "the {} of {} for {}",
                spaced(&self.model[id].signature.name),
                part(0),
                part(1)
            ),
            Op::AmountOf | Op::AsAmount(_) => part(0),
            Op::PlaceOf => format!("where {} is", part(0)),
            Op::Clock => "the time".to_owned(),
            Op::Weekday => "the day".to_owned(),
            Op::Distance => format!("the distance from {} to {}", part(0), part(1)),
            Op::Readings(reading) => {
                format!("the number of ways in which {} seems {}", part(1), reading.as_str())
            }
            Op::Arithmetic(operator, _) => {
                let word = match operator {
                    Operator::Add => "plus",
                    Operator::Subtract => "less",
                    Operator::Multiply => "times",
                    Operator::Divide => "divided by",
                };
                let side = |index: usize| match expr.args[index].op {
                    Op::Arithmetic(..) => format!("({})", part(index)),
                    _ => part(index),
                };
                format!("{} {word} {}", side(0), side(1))
            }
            Op::If => {
                let condition = self.clause(&expr.args[0], variables, true);
                format!("{} (or {}, if {condition})", part(2), part(1))
            }
            Op::Gather(Gather::Count, ref binder) => {
                format!("the count of {}", self.those(binder, expr, variables, "each"))
            }
            Op::Gather(gather @ (Gather::Total | Gather::Most | Gather::Least), ref binder) => {
                let kind = spaced(&self.model[binder.kind].name);
                let measure =
                    self.term(&expr.args[1], &named(variables, binder, format!("that {kind}")));
                let those = |word| self.those(binder, expr, variables, word);
                match gather {
                    Gather::Most => format!("{}, for which {measure} is greatest,", those("the")),
                    Gather::Least => format!("{}, for which {measure} is least,", those("the")),
                    _ => format!("the total, over {}, of {measure}", those("each")),
                }
            }
            Op::Within(..)
            | Op::Compare(_)
            | Op::Between
            | Op::IsKind(_)
            | Op::At
            | Op::Sees
            | Op::Believes
            | Op::Affords(_)
            | Op::Related(_)
            | Op::Remembers(_)
            | Op::Not
            | Op::All
            | Op::Any
            | Op::Gather(Gather::Some, _) => {
                format!("whether {}", self.clause(expr, variables, true))
            }
        }
    }

    /// The things that a quantifier goes over: "each loaf that is in the bakery".
    fn those(
        &self,
        binder: &Binder,
        quantifier: &Expr,
        variables: &Variables,
        word: &str,
    ) -> String {
        let (kind, filter) = (spaced(&self.model[binder.kind].name), &quantifier.args[0]);
        if filter.conjuncts().is_empty() {
            return format!("{word} {kind}");
        }
        let subject = format!("that {kind}");
        let clause = self.clause(filter, &named(variables, binder, subject.clone()), true);
        match clause.strip_prefix(&format!("{subject} ")).filter(|rest| !rest.contains(&subject)) {
            Some(predicate) => format!("{word} {kind} that {predicate}"),
            None => format!("{word} {kind} such that {clause}"),
        }
    }

    /// "Ann sees no person who looks guilty", or else "there is no person such that ...".
    fn existential_clause(
        &self,
        binder: &Binder,
        filter: &Expr,
        variables: &Variables,
        holds: bool,
    ) -> String {
        let (kind, amount) =
            (spaced(&self.model[binder.kind].name), if holds { "some" } else { "no" });
        let say = |expr: &Expr, word: &str, holds| {
            self.clause(expr, &named(variables, binder, format!("{word} {kind}")), holds)
        };
        let [first, rest @ ..] = filter.conjuncts() else {
            return format!("there is {amount} {kind}");
        };
        if rest.is_empty() {
            let plain = say(first, if holds { "some" } else { "any" }, holds);
            return match first.literal() {
                _ if holds => plain,
                (denied, false) => say(denied, "every", true),
                _ if plain.starts_with("any ") => say(first, "no", true),
                _ if plain.contains(&format!(" of any {kind}")) => {
                    format!("there is no {kind} such that {}", say(first, "that", true))
                }
                _ => plain,
            };
        }
        let (lead, subject) = (say(first, amount, true), format!("that {kind} "));
        let rest: Option<Vec<String>> = rest
            .iter()
            .map(|condition| Some(say(condition, "that", true).strip_prefix(&subject)?.to_owned()))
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

    fn clause(&self, expr: &Expr, variables: &Variables, holds: bool) -> String {
        let (model, part) = (self.model, |index: usize| self.term(&expr.args[index], variables));
        let verb = |yes: &str, no: &str, object: String| {
            format!("{} {} {object}", part(0), if holds { yes } else { no })
        };
        let negated_unless_holds = |clause: String| if holds { clause } else { negated(&clause) };
        match &expr.op {
            Op::Not => self.clause(&expr.args[0], variables, !holds),
            Op::All | Op::Any if !expr.args.is_empty() => {
                let parts: Vec<String> = expr
                    .args
                    .iter()
                    .map(|condition| self.clause(condition, variables, holds))
                    .collect();
                parts.join(if (expr.op == Op::All) == holds { " and " } else { ", or " })
            }
            &Op::Remembers(Recall { deed, doubts }) => {
                let parameters = &model.deed_signature(deed).parameters;
                let thing = |index: usize| match expr.args[Recall::LEADING + index].is_blank() {
                    true if model.overlap(parameters[index].kind, model.core.agent) => {
                        "someone".to_owned()
                    }
                    true => "something".to_owned(),
                    false => part(Recall::LEADING + index),
                };
                let mut what =
                    self.deed_in_words(deed, &(0..parameters.len()).map(thing).collect::<Vec<_>>());
                if !expr.args[1].is_blank() {
                    what += &format!(", within the last {}", part(1));
                }
                if doubts {
                    verb("doubts", "does not doubt", what)
                } else {
                    verb("remembers", "does not remember", what)
                }
            }
            Op::Related(id) => {
                let Relation { means, signature, is_public, .. } = &model[*id];
                let inner: Variables =
                    (0..expr.args.len()).map(|index| (part(index), Value::NOTHING)).collect();
                let things: Vec<&str> = inner.iter().map(|(name, _)| &**name).collect();
                let name = &signature.name;
                let plain = || match &things[..] {
                    _ if *is_public => negated_unless_holds(format!("the {} is on", spaced(name))),
                    [first, second] if model[*id].mutual => {
                        negated_unless_holds(format!("{first} and {second} are {}", spaced(name)))
                    }
                    [first] => format!("{first} {}", predicate(name, holds)),
                    [first, object] if is_one_verb(name) => {
                        format!("{first} {} {object}", predicate(name, holds))
                    }
                    [first, rest @ ..] => {
                        format!("{first} {} ({})", predicate(name, holds), rest.join(", "))
                    }
                    [] => negated_unless_holds(spaced(name)),
                };
                self.fill_with(means, 0, |index| self.term(&means.blanks[index], &inner))
                    .map_or_else(plain, negated_unless_holds)
            }
            Op::Attribute(id) => format!("{} {}", part(0), predicate(&model[*id].name, holds)),
            Op::Compare(Comparison::Is) if expr.args[0].op == Op::Attribute(model.core.holder) => {
                let thing = self.term(&expr.args[0].args[0], variables);
                let holder = match expr.args[1].op {
                    Op::Constant(value) => value,
                    Op::Variable(slot) => {
                        variables.get(slot).map_or(Value::NOTHING, |&(_, thing)| thing)
                    }
                    _ => Value::NOTHING,
                };
                negated_unless_holds(match holder.entity() {
                    None if matches!(expr.args[1].op, Op::Constant(_)) => {
                        format!("{thing} is missing")
                    }
                    Some(place) if model.is_place(place) => {
                        format!("{thing} is {}", self.whereabouts(place))
                    }
                    Some(agent) if model.is_agent(agent) => format!("{} has {thing}", part(1)),
                    _ => format!("{thing} is in {}", part(1)),
                })
            }
            Op::Compare(Comparison::Is)
                if let (Op::Attribute(id), Op::Constant(Value::NOTHING)) =
                    (&expr.args[0].op, &expr.args[1].op) =>
            {
                let (owner, name) =
                    (self.term(&expr.args[0].args[0], variables), spaced(&model[*id].name));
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
            Op::At
                if expr.args[1]
                    .ty
                    .kind()
                    .is_some_and(|kind| model.is_a(kind, model.core.agent)) =>
            {
                verb("is with", "is not with", part(1))
            }
            Op::At => verb("is at", "is not at", part(1)),
            Op::Sees => verb("sees", "does not see", part(1)),
            Op::Affords(id) => verb("offers", "does not offer", spaced(&model[*id])),
            Op::Believes => verb(
                "believes that",
                "does not believe that",
                self.clause(&expr.args[1], variables, true),
            ),
            Op::Gather(Gather::Some, binder) => {
                self.existential_clause(binder, &expr.args[0], variables, holds)
            }
            Op::If => {
                let [condition, then, otherwise] = [(0, true), (1, holds), (2, holds)]
                    .map(|(index, holds)| self.clause(&expr.args[index], variables, holds));
                format!("{otherwise} (or, if {condition}, {then})")
            }
            Op::Constant(_) | Op::All | Op::Any => {
                let is_true = expr.op == Op::All || expr.as_constant() == Some(Value::YES);
                if is_true == holds { "it is always so" } else { "it is never so" }.to_owned()
            }
            Op::Variable(_)
            | Op::Layer(_)
            | Op::Readings(_)
            | Op::PlaceOf
            | Op::Tie(..)
            | Op::AmountOf
            | Op::AsAmount(_)
            | Op::Clock
            | Op::Weekday
            | Op::Distance
            | Op::Arithmetic(..)
            | Op::Gather(Gather::Count | Gather::Total | Gather::Most | Gather::Least, _) => {
                verb("holds", "does not hold", String::new()).trim_end().to_owned()
            }
        }
    }
}
