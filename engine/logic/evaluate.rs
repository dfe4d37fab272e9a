//! Works out the value of an expression.

use smallvec::SmallVec;

use super::searching::Search;
use super::{Facts, FaultLog};
use crate::base::{Dice, Number, Point, Time, draw_lot, stable_hash};
use crate::model::*;

/// The values of a rule's variables, by slot.
pub type Bindings = SmallVec<[Value; 8]>;

/// On the street, things this many millimetres apart are `at` each other.
pub const REACH: i64 = 3_000;

/// Judges a condition by an agent's beliefs.
pub type MindReader<'a> = &'a dyn Fn(EntityId, &Expr, &mut Bindings) -> bool;

#[derive(Clone, Copy)]
pub struct Evaluator<'a> {
    pub model: &'a Model,
    pub facts: &'a dyn Facts,
    pub now: Time,
    /// Venues are tried in order of their distance from this thing.
    pub viewer: Option<EntityId>,
    /// Without it, everyone is taken to believe these very facts.
    pub minds: Option<MindReader<'a>>,
    /// For an onlooker, to whom a layer that is switched off is still there.
    pub reads_all_layers: bool,
    /// Where a sum that cannot be done is noted. With or without it, that sum gives nothing.
    pub faults: Option<&'a FaultLog>,
    /// The quantifier or match that this evaluation is inside.
    pub search: Option<&'a Search>,
}

/// What stands for a value that cannot be worked out.
fn blank(ty: Type) -> Value {
    if ty == Type::Truth { Value::NO } else { Value::NOTHING }
}

/// A thing, and what `outer` gives for each in turn. Beliefs may put two things inside each other,
/// so it stops once it finds that it is going round, which it does by Brent's method.
#[inline]
pub fn climb(
    first: EntityId,
    outer: impl Fn(EntityId) -> Option<EntityId>,
) -> impl Iterator<Item = EntityId> {
    let (mut last, mut landmark, mut steps) = (first, first, 0u32);
    // Unlike `successors`, this reads a holder only when it is asked for.
    std::iter::from_fn(move || {
        if steps > 0 {
            last = outer(last).filter(|&next| next != landmark)?;
            if steps.is_power_of_two() {
                landmark = last;
            }
        }
        steps += 1;
        Some(last)
    })
}

impl<'a> Evaluator<'a> {
    pub fn new(model: &'a Model, facts: &'a dyn Facts, now: Time) -> Self {
        Self {
            model,
            facts,
            now,
            viewer: None,
            minds: None,
            reads_all_layers: false,
            faults: None,
            search: None,
        }
    }

    pub fn seen_by(self, viewer: EntityId) -> Self {
        Self { viewer: Some(viewer), ..self }
    }

    pub fn reporting_to(self, faults: &'a FaultLog) -> Self {
        Self { faults: Some(faults), ..self }
    }

    /// Counts things, facts or entries that a loop has gone through.
    #[inline]
    pub fn count_looks(&self, looks: usize) {
        if let Some(faults) = self.faults {
            faults.count_looks(looks);
        }
    }

    pub fn with_minds(self, minds: MindReader<'a>) -> Self {
        Self { minds: Some(minds), ..self }
    }

    /// Of equal things, a chooser takes the one for which this is lowest. It is the same for a whole
    /// run, so nobody dithers, and it differs between choosers, so they spread out.
    pub fn tie_break(&self, chooser: EntityId, thing: EntityId) -> u64 {
        draw_lot([!self.facts.lot(chooser), self.facts.lot(thing)])
    }

    /// The same for a rule, by its name, with the things that it is about.
    pub fn tie_break_rule(&self, chooser: EntityId, name: &str, args: &[Value]) -> u64 {
        let things = args.iter().filter_map(|arg| arg.entity()).map(|thing| self.facts.lot(thing));
        draw_lot([!self.facts.lot(chooser), stable_hash(name)].into_iter().chain(things))
    }

    /// The commonest tests are made here, which is a much lighter call than `compute`.
    pub fn holds(&self, condition: &Expr, b: &mut Bindings) -> bool {
        match (&condition.op, &condition.args[..]) {
            (Op::All, parts) => parts.iter().all(|part| self.holds(part, b)),
            (Op::Any, parts) => parts.iter().any(|part| self.holds(part, b)),
            (Op::Not, [inner]) => !self.holds(inner, b),
            (Op::Compare(Comparison::Is), [left, right]) => {
                self.value(left, b) == self.value(right, b)
            }
            (&Op::Compare(comparison), [left, right]) => {
                self.compare(comparison, left, right, b) == Some(true)
            }
            (Op::Between, [time, from, to]) => self.is_between([time, from, to], b) == Some(true),
            _ => self.value(condition, b) == Value::YES,
        }
    }

    #[inline(always)]
    fn compare(
        &self,
        how: Comparison,
        left: &Expr,
        right: &Expr,
        b: &mut Bindings,
    ) -> Option<bool> {
        let (left, right) = match &left.op {
            Op::Gather(Gather::Count, binder) if right.as_constant().is_some() => {
                let level = self.number(right, b)?;
                (self.count_past(level, left, binder, b)?, level)
            }
            _ => (self.number(left, b)?, self.number(right, b)?),
        };
        Some(match how {
            Comparison::Less => left < right,
            Comparison::AtMost => left <= right,
            Comparison::Greater => left > right,
            Comparison::AtLeast => left >= right,
            Comparison::Is => left == right,
        })
    }

    #[inline(always)]
    fn is_between(&self, [time, from, to]: [&Expr; 3], b: &mut Bindings) -> Option<bool> {
        let (time, from, to) = (self.number(time, b)?, self.number(from, b)?, self.number(to, b)?);
        Some(if from <= to { from <= time && time < to } else { from <= time || time < to })
    }

    /// Whether a need holds. One about belief is judged in the mind of its rule's first parameter.
    pub fn meets(&self, need: &Need, bindings: &mut Bindings) -> bool {
        match self.minds.filter(|_| need.is_belief) {
            Some(minds) => bindings[0]
                .entity()
                .is_some_and(|believer| minds(believer, &need.condition, bindings)),
            None => self.holds(&need.condition, bindings),
        }
    }

    pub fn entity(&self, expr: &Expr, bindings: &mut Bindings) -> Option<EntityId> {
        self.value(expr, bindings).entity()
    }

    #[inline(always)]
    pub fn number(&self, expr: &Expr, bindings: &mut Bindings) -> Option<Number> {
        self.value(expr, bindings).number()
    }

    pub fn values(&self, exprs: &[Expr], bindings: &mut Bindings) -> Values {
        let mut values = Values::new();
        exprs.iter().for_each(|expr| values.push(self.value(expr, bindings)));
        values
    }

    #[inline(always)]
    pub fn value(&self, expr: &Expr, bindings: &mut Bindings) -> Value {
        match expr.op {
            Op::Constant(value) => value,
            Op::Variable(slot) => bindings[slot],
            Op::Clock => Number::from_thousandths(self.now.of_day()).into(),
            Op::Attribute(attribute) => self.read(expr, attribute, bindings),
            _ => self.compute(expr, bindings).unwrap_or_else(|| blank(expr.ty)),
        }
    }

    #[inline(never)]
    fn read(&self, expr: &Expr, attribute: AttributeId, bindings: &mut Bindings) -> Value {
        let subject = self.value(&expr.args[0], bindings).entity();
        let value = subject.map_or(Value::NOTHING, |thing| self.attribute(thing, attribute));
        if value == Value::NOTHING { blank(expr.ty) } else { value }
    }

    fn compute(&self, expr: &Expr, b: &mut Bindings) -> Option<Value> {
        let args = &expr.args[..];
        Some(match &expr.op {
            Op::Constant(_) | Op::Variable(_) | Op::Attribute(_) | Op::Clock => self.value(expr, b),
            Op::Compare(_) | Op::Between | Op::Not | Op::All | Op::Any => {
                self.holds(expr, b).into()
            }
            Op::Layer(layer) => self.annotation(self.entity(&args[0], b)?, *layer),
            Op::Within(layer, wider) => {
                self.model.layer(*layer)?.is_within(self.value(&args[0], b).word()?, *wider).into()
            }
            Op::Readings(wanted) => {
                let readings = self.readings(self.entity(&args[0], b)?, self.entity(&args[1], b)?);
                Number::whole(readings.filter(|reading| reading == wanted).count() as i64).into()
            }
            Op::PlaceOf => self.place_of(self.entity(&args[0], b)?).into(),
            Op::Weekday => WordId::new(self.now.weekday()).into(),
            Op::Distance => {
                self.distance(self.entity(&args[0], b)?, self.entity(&args[1], b)?).into()
            }
            Op::Arithmetic(..) if expr.is_compound() => self.compound(expr, b).into(),
            &Op::Arithmetic(operator, site) => {
                let (left, right) = (self.number(&args[0], b)?, self.number(&args[1], b)?);
                let result = operator.apply(left, right, expr.ty);
                if let (None, Some(faults)) = (result, self.faults) {
                    faults.note_failed_sum((operator, site, right == Number::ZERO));
                }
                result.into()
            }
            Op::IsKind(kind) => self.model.is_a(self.entity(&args[0], b)?.kind(), *kind).into(),
            Op::At => self.is_at(self.entity(&args[0], b)?, self.entity(&args[1], b)?).into(),
            Op::Sees => self
                .facts
                .sees(self.entity(&args[0], b)?, self.entity(&args[1], b)?, self.now)
                .into(),
            Op::Believes => match self.minds {
                Some(minds) => minds(self.entity(&args[0], b)?, &args[1], b).into(),
                None => match self.entity(&args[0], b) {
                    Some(other) => self.in_mind_of(other, |mind| mind.holds(&args[1], b)).into(),
                    None => Value::NO,
                },
            },
            Op::Affords(affordance) => self.affords(self.entity(&args[0], b)?, *affordance).into(),
            Op::Related(relation) => self.facts.related(*relation, &self.values(args, b)).into(),
            &Op::Tie(relation, _) => {
                self.tie(relation, self.entity(&args[0], b)?, self.entity(&args[1], b)?).into()
            }
            &Op::Remembers(recall) => self.recollect(recall, args, b).is_some().into(),
            Op::AmountOf => Number::whole(self.entity(&args[0], b)?.row() as i64).into(),
            &Op::AsAmount(kind) => {
                let (range, whole) = (
                    self.model[kind].amounts.as_ref()?,
                    self.number(&args[0], b)?.0 / Number::SCALE,
                );
                EntityId::new(
                    kind,
                    whole.clamp((*range.start()).into(), (*range.end()).into()) as u32,
                    0,
                )
                .into()
            }
            Op::If => {
                let branch = if self.holds(&args[0], b) { 1 } else { 2 };
                self.value(&args[branch], b)
            }
            Op::Gather(gather, binder) => self.gather(expr, *gather, binder, b),
        })
    }

    #[inline(never)]
    fn compound(&self, expr: &Expr, b: &mut Bindings) -> Option<Number> {
        let result = expr.exactly(&mut |leaf| self.number(leaf, b));
        if let (Err(Some(failed)), Some(faults)) = (result, self.faults) {
            faults.note_failed_sum(failed);
        }
        result.ok()
    }

    /// Without dice, a range gives its middle.
    pub fn draw(&self, spread: &Spread, bindings: &mut Bindings, dice: Option<&mut Dice>) -> Value {
        let first = self.value(&spread.low, bindings);
        let Some(high) = &spread.high else { return first };
        let (Some(low), Some(high)) = (first.number(), self.number(high, bindings)) else {
            return Value::NOTHING;
        };
        spread.low.ty.draw(low, high, dice).into()
    }

    #[inline]
    pub fn attribute(&self, entity: EntityId, attribute: AttributeId) -> Value {
        if self.model.is_a(entity.kind(), self.model[attribute].owner) {
            self.facts.value(entity, attribute, self.now)
        } else {
            Value::NOTHING
        }
    }

    /// Whether each argument is a thing that exists, of its parameter's kind.
    pub fn fits(&self, rule: &Signature, args: &[Value]) -> bool {
        args.iter().zip(&rule.parameters).all(|(arg, parameter)| {
            arg.entity().is_some_and(|thing| {
                self.model.is_a(thing.kind(), parameter.kind) && self.facts.exists(thing)
            })
        })
    }

    pub fn affords(&self, entity: EntityId, affordance: AffordanceId) -> bool {
        self.facts.offers(entity, affordance)
            && self.facts.hours(entity, affordance).contain(self.now)
    }

    /// A thing, its holder, that thing's holder, and so on.
    pub fn outwards(&self, entity: EntityId) -> impl Iterator<Item = EntityId> + use<'a> {
        let Self { model, facts, now, .. } = *self;
        climb(entity, move |inner| facts.value(inner, model.core.holder, now).entity())
    }

    pub fn place_of(&self, entity: EntityId) -> Option<EntityId> {
        self.outwards(entity).skip(1).find(|&holder| self.model.is_place(holder))
    }

    pub fn position(&self, entity: EntityId) -> Option<Point> {
        self.outwards(entity).find_map(|holder| self.facts.position(holder, self.now))
    }

    pub fn distance(&self, a: EntityId, b: EntityId) -> Option<Number> {
        Some(Number::from_thousandths(self.position(a)?.distance(self.position(b)?)))
    }

    /// The places to be in so as to be at `target`: itself, a way's two sides, or a thing's place.
    pub fn places_at(&self, target: EntityId) -> SmallVec<[EntityId; 2]> {
        if self.model.is_place(target) {
            SmallVec::from_slice(&[target])
        } else if self.model.is_way(target) {
            let sides = self.model.core.sides.iter();
            sides.filter_map(|&side| self.attribute(target, side).entity()).collect()
        } else {
            // The open street has no position: two things on it may be a mile apart.
            let is_a_spot = |&place: &EntityId| self.facts.position(place, self.now).is_some();
            self.place_of(target).filter(is_a_spot).into_iter().collect()
        }
    }

    pub fn is_at(&self, thing: EntityId, target: EntityId) -> bool {
        if self.model.is_place(target) {
            return self.outwards(thing).any(|holder| holder == target);
        }
        let places = self.places_at(target);
        if self.model.is_way(target) {
            return self.place_of(thing).is_some_and(|place| places.contains(&place));
        }
        self.outwards(thing).any(|holder| holder == target || places.contains(&holder))
            || self.outwards(target).any(|holder| holder == thing)
            || (places.is_empty() && self.is_within_reach(thing, target))
    }

    fn is_within_reach(&self, a: EntityId, b: EntityId) -> bool {
        self.place_of(b).is_some_and(|street| self.place_of(a) == Some(street))
            && self.distance(a, b).is_some_and(|apart| apart.thousandths() <= REACH)
    }
}
