//! Effects in the one shape in which they are matched against needs.

use super::dependency::Dependency;
use crate::base::Number;
use crate::model::*;

/// The sort of fact that an effect changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    /// Its terms are the thing and the value.
    Attribute(AttributeId),
    Relation(RelationId),
    Affordance(AffordanceId),
    Existence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// An amount rises, a relation or an offer starts, a thing is created.
    Up,
    Down,
    /// An attribute is set, or an amount changes by something of unknown sign.
    Either,
}

impl Direction {
    pub fn towards(truth: bool) -> Self {
        if truth { Direction::Up } else { Direction::Down }
    }

    pub fn opposite(self) -> Self {
        match self {
            Direction::Up => Direction::Down,
            Direction::Down => Direction::Up,
            Direction::Either => Direction::Either,
        }
    }

    pub fn agrees(self, other: Direction) -> bool {
        self == Direction::Either || self.opposite() != other
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Known(Expr),
    Unknown(Type),
    /// The thing that the effect creates.
    New(KindId),
}

impl Term {
    pub fn kind(&self) -> Option<KindId> {
        match self {
            Term::Known(Expr { ty, .. }) | Term::Unknown(ty) => ty.kind(),
            Term::New(kind) => Some(*kind),
        }
    }

    fn is(&self, expr: &Expr) -> bool {
        matches!(self, Term::Known(known) if known == expr)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub topic: Topic,
    pub direction: Direction,
    pub terms: Vec<Term>,
    /// For a rise or a fall, how the new value follows from the old.
    pub shift: Option<(Operator, Expr)>,
    /// It takes place whenever its task does.
    pub certain: bool,
    /// It is about one thing, and not a batch.
    pub is_single: bool,
    /// It creates a thing that a later step of the same event uses up.
    pub is_undone: bool,
}

/// What a condition that must hold after an outcome asks of the state before it.
pub enum Regression {
    Unaffected,
    /// The outcome itself makes it hold.
    Given,
    Becomes(Expr),
    Unknown,
}

/// False where it cannot be told.
pub fn is_never_negative(model: &Model, amount: &Expr) -> bool {
    let all = |parts: &[Expr]| parts.iter().all(|part| is_never_negative(model, part));
    match amount.op {
        Op::Constant(value) => value.0 >= 0,
        Op::Attribute(attribute) => model[attribute].least >= Number::ZERO,
        Op::Arithmetic(operator, _) => operator != Operator::Subtract && all(&amount.args),
        Op::If => is_time_until(amount) || all(&amount.args[1..]),
        Op::Distance | Op::AmountOf | Op::Gather(Gather::Count, _) => true,
        Op::Tie(relation, _) => model[relation].tie.is_some_and(|tie| tie.least >= Number::ZERO),
        _ => false,
    }
}

/// `if a > b then a - b else a - b + 24 hours`, for two times of day.
fn is_time_until(choice: &Expr) -> bool {
    let [test, today, tomorrow] = &choice.args[..] else { return false };
    let day = Number::from_thousandths(crate::base::DAY);
    test.op == Op::Compare(Comparison::Greater)
        && test.args[0].ty == Type::Clock
        && matches!(today.op, Op::Arithmetic(Operator::Subtract, _))
        && today.args == test.args
        && matches!(tomorrow.op, Op::Arithmetic(Operator::Add, _))
        && tomorrow.args == [today.clone(), Expr::constant(day, Type::Duration)]
}

impl Outcome {
    pub fn of(model: &Model, effect: &Effect) -> Vec<Outcome> {
        let certain = effect.condition.is_none() && effect.for_every.is_empty();
        let is_single = certain && !matches!(effect.change, Change::Create { count: 2.., .. });
        let outcome = |topic, direction, terms| Outcome {
            topic,
            direction,
            terms,
            shift: None,
            certain,
            is_single,
            is_undone: false,
        };
        let known = |expr: &Expr| Term::Known(expr.clone());
        match &effect.change {
            Change::Set { subject, attribute, value } => {
                vec![outcome(
                    Topic::Attribute(*attribute),
                    Direction::Either,
                    vec![known(subject), known(value)],
                )]
            }
            Change::Add { subject, attribute, amount, rises } => {
                let direction = if is_never_negative(model, amount) {
                    Direction::towards(*rises)
                } else {
                    Direction::Either
                };
                let terms = vec![known(subject), Term::Unknown(amount.ty)];
                let shift =
                    Some((if *rises { Operator::Add } else { Operator::Subtract }, amount.clone()));
                vec![Outcome { shift, ..outcome(Topic::Attribute(*attribute), direction, terms) }]
            }
            Change::Relate { relation, args, holds } => {
                let with =
                    |terms| outcome(Topic::Relation(*relation), Direction::towards(*holds), terms);
                let mirrored =
                    model[*relation].mutual.then(|| with(args.iter().rev().map(known).collect()));
                std::iter::once(with(args.iter().map(known).collect())).chain(mirrored).collect()
            }
            Change::Tie { relation, ends, amount, operator } => {
                let is_signed = operator.filter(|_| is_never_negative(model, amount));
                let direction = is_signed.map_or(Direction::Either, |operator| {
                    Direction::towards(operator == Operator::Add)
                });
                let with = |ends: [&Expr; 2]| {
                    outcome(Topic::Relation(*relation), direction, ends.map(known).into())
                };
                let mirrored = model[*relation].mutual.then(|| with([&ends[1], &ends[0]]));
                std::iter::once(with([&ends[0], &ends[1]])).chain(mirrored).collect()
            }
            Change::Afford { subject, affordance, holds } => {
                vec![outcome(
                    Topic::Affordance(*affordance),
                    Direction::towards(*holds),
                    vec![known(subject)],
                )]
            }
            Change::Create { kind, settings, .. } => {
                let settings = settings.iter().map(|(attribute, value)| {
                    outcome(
                        Topic::Attribute(*attribute),
                        Direction::Either,
                        vec![Term::New(*kind), known(value)],
                    )
                });
                settings
                    .chain([outcome(Topic::Existence, Direction::Up, vec![Term::New(*kind)])])
                    .collect()
            }
            Change::Remove(subject) => {
                vec![outcome(Topic::Existence, Direction::Down, vec![known(subject)])]
            }
        }
    }

    pub fn creates(&self) -> bool {
        matches!(self.terms.first(), Some(Term::New(_)))
    }

    /// The same outcome with its expressions rewritten. What `rewrite` refuses becomes unknown.
    pub fn map(&self, rewrite: impl Fn(&Expr) -> Option<Expr>) -> Outcome {
        let term = |term: &Term| match term {
            Term::Known(expr) => rewrite(expr).map_or(Term::Unknown(expr.ty), Term::Known),
            Term::Unknown(_) | Term::New(_) => term.clone(),
        };
        let shift =
            self.shift.as_ref().and_then(|(operator, amount)| Some((*operator, rewrite(amount)?)));
        Outcome { terms: self.terms.iter().map(term).collect(), shift, ..*self }
    }

    /// Whether this could change what one node of an expression reads. Its arguments are not
    /// looked into.
    pub fn touches(&self, model: &Model, part: &Expr) -> bool {
        let fits = |term: &Term, kind: Option<KindId>| {
            term.kind().zip(kind).is_some_and(|(changed, read)| model.overlap(changed, read))
        };
        let on_args =
            || self.terms.iter().zip(&part.args).all(|(term, arg)| fits(term, arg.ty.kind()));
        let dependency = Dependency::of(&part.op);
        if self.topic == Topic::Existence {
            if let Dependency::Population(kind) = dependency {
                return fits(&self.terms[0], Some(kind));
            }
            return !self.creates() && fits(&self.terms[0], part.ty.kind());
        }
        // Nothing that was read before can be about a thing that is only now created.
        if self.creates() {
            return false;
        }
        match dependency {
            Dependency::Attribute(read) => self.topic == Topic::Attribute(read) && on_args(),
            Dependency::Whereabouts => {
                self.topic == Topic::Attribute(model.core.holder)
                    && part.args.iter().any(|arg| fits(&self.terms[0], arg.ty.kind()))
            }
            Dependency::Layer(read) => self.topic == Topic::Attribute(read),
            Dependency::EveryLayer => {
                matches!(self.topic, Topic::Attribute(changed) if model[changed].is_layer)
            }
            Dependency::Relation(read) => self.topic == Topic::Relation(read) && on_args(),
            Dependency::Affordance(read) => self.topic == Topic::Affordance(read) && on_args(),
            Dependency::Population(_) | Dependency::OnlyArguments => false,
        }
    }

    pub fn regress(&self, model: &Model, condition: &Expr) -> Regression {
        if !condition.contains(&mut |part| self.touches(model, part)) {
            return Regression::Unaffected;
        }
        if !self.certain {
            return Regression::Unknown;
        }
        if self.gives(condition) {
            return Regression::Given;
        }
        self.shifted(model, condition).map_or(Regression::Unknown, Regression::Becomes)
    }

    fn gives(&self, condition: &Expr) -> bool {
        let (atom, wanted) = condition.literal();
        let sets = |read: &Expr, value: &Expr| {
            matches!(read.op, Op::Attribute(id) if self.topic == Topic::Attribute(id))
                && self.terms[0].is(&read.args[0])
                && self.terms[1].is(value)
        };
        match (self.topic, &atom.op) {
            (Topic::Relation(changed), Op::Related(read)) => {
                changed == *read
                    && self.direction == Direction::towards(wanted)
                    && self.terms.iter().zip(&atom.args).all(|(term, arg)| term.is(arg))
            }
            (_, Op::Attribute(_)) => sets(atom, &Expr::constant(wanted, Type::Truth)),
            (_, Op::Compare(Comparison::Is)) => {
                wanted && (sets(&atom.args[0], &atom.args[1]) || sets(&atom.args[1], &atom.args[0]))
            }
            _ => false,
        }
    }

    /// `money >= 3` after `money falls by 2` is `money - 2 >= 3` before it.
    fn shifted(&self, model: &Model, expr: &Expr) -> Option<Expr> {
        let (operator, amount) = self.shift.as_ref()?;
        if self.touches(model, expr) {
            let shifted = Expr::new(
                Op::Arithmetic(*operator, Site(None)),
                vec![expr.clone(), amount.clone()],
                expr.ty,
            );
            return self.terms[0].is(&expr.args[0]).then_some(shifted);
        }
        Some(expr.with_args(
            expr.args.iter().map(|arg| self.shifted(model, arg)).collect::<Option<_>>()?,
        ))
    }
}
