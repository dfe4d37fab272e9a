//! Lists the ways to make one condition come out as wanted.

use smallvec::{SmallVec, smallvec};

use super::{
    AgendaItem, Alternative, Backtrack, Cause, Choice, Conjunction, Frame, Needs, Progress, Search,
    Want,
};
use crate::base::draw_lot;
use crate::logic::{Bindings, Fact, Facts, GO_ON};
use crate::model::*;
use crate::planner::fingerprint::fingerprint;
use crate::planner::outcome::{Direction, Outcome, Term, Topic, is_never_negative};

type Cells = SmallVec<[Option<u32>; 4]>;

impl<'a> Search<'a> {
    /// Works on an unmet want. It has no open variables, unless it is an `or`.
    pub(super) fn achieve(&mut self, want: Want<'a>) -> Progress {
        let first = self.choices.len();
        self.list_ways(want)?;
        if self.choices.len() == first {
            self.dead_end(want.cause)
        } else {
            self.open_choices(first)
        }
    }

    fn list_ways(&mut self, want: Want<'a>) -> Progress {
        let (atom, positive) = want.condition.literal();
        let want = Want { condition: atom, wanted: want.wanted == positive, ..want };
        let (bindings, open) = &mut self.variables.load(want.frame);
        let part = |condition: &'a Expr| Want { condition, ..want };
        match (&atom.op, want.wanted) {
            (Op::All, true) => self.offer_to_meet(&atom.args, want.frame, want.cause),
            (Op::Any, true) => {
                let first = self.choices.len();
                for alternative in &atom.args {
                    self.offer_to_meet(alternative.conjuncts(), want.frame, want.cause);
                }
                self.handicap_by_lot(first);
            }
            (Op::All, false) => {
                let first = self.choices.len();
                for conjunct in &atom.args {
                    self.offer(AgendaItem::Achieve(part(conjunct)));
                }
                self.handicap_by_lot(first);
            }
            (Op::Any, false) => {
                let holding =
                    atom.args.iter().find(|arg| self.state.evaluator().holds(arg, bindings));
                self.offer(AgendaItem::Achieve(part(holding.ok_or(Backtrack::DeadEnd)?)));
            }
            (Op::Gather(Gather::Some, binder), true) => {
                self.offer_one_more(want, binder, &atom.args[0], bindings)
            }
            (Op::Gather(Gather::Some, binder), false) => {
                self.offer_one_fewer(want, binder, &atom.args[0], bindings)
            }
            (Op::At | Op::Sees, _) => self.offer_whereabouts(want, bindings),
            (Op::Compare(comparison), _) if atom.args[0].ty.is_quantity() => {
                let (left, right) = (&atom.args[0], &atom.args[1]);
                let evaluator = self.state.evaluator();
                let direction = match (comparison, want.wanted) {
                    (Comparison::Is, true) => Direction::towards(
                        evaluator.value(left, bindings) < evaluator.value(right, bindings),
                    ),
                    (Comparison::Is, false) => Direction::Either,
                    (Comparison::Greater | Comparison::AtLeast, wanted) => {
                        Direction::towards(wanted)
                    }
                    (Comparison::Less | Comparison::AtMost, wanted) => Direction::towards(!wanted),
                };
                // The way to an exact amount may well lead away from it first.
                self.is_incomplete |= *comparison == Comparison::Is;
                self.offer_shift(want, left, direction, bindings);
                self.offer_shift(want, right, direction.opposite(), bindings);
            }
            (
                Op::Constant(_)
                | Op::Variable(_)
                | Op::Attribute(_)
                | Op::Layer(_)
                | Op::Within(..)
                | Op::Readings(_)
                | Op::PlaceOf
                | Op::Clock
                | Op::Weekday
                | Op::Distance
                | Op::Arithmetic(..)
                | Op::Compare(_)
                | Op::Between
                | Op::IsKind(_)
                | Op::Believes
                | Op::Affords(_)
                | Op::Related(_)
                | Op::Tie(..)
                | Op::Remembers(_)
                | Op::AmountOf
                | Op::AsAmount(_)
                | Op::Not
                | Op::If
                | Op::Gather(Gather::Count | Gather::Total | Gather::Most | Gather::Least, _),
                _,
            ) => {
                if !self.offer_for_fact(want, bindings, *open)
                    && !self.offer_walk_to_place(want, bindings)
                {
                    self.mark_incomplete_if_changeable(atom);
                }
            }
        }
        Ok(())
    }

    /// The parts of one condition are tried as they are written, since nothing tells which is the
    /// more promising. Adding a few milliseconds to each has the lot decide between equal ones.
    fn handicap_by_lot(&mut self, first: usize) {
        let of_agent = self.state.lot(self.situation.agent);
        let mut positions: SmallVec<[usize; 4]> = (0..self.choices.len() - first).collect();
        positions.sort_by_key(|&position| draw_lot([of_agent, position as u64]));
        for (handicap, position) in positions.into_iter().enumerate() {
            self.choices[first + position].handicap = handicap as i64;
        }
    }

    pub(super) fn offer(&mut self, item: AgendaItem<'a>) {
        self.choices.push(Alternative::Do(item).into());
    }

    fn offer_to_meet(&mut self, parts: &'a [Expr], frame: Frame, cause: u32) {
        self.offer(AgendaItem::MeetAll(Conjunction::new(Needs::Parts(parts), frame, Some(cause))));
    }

    pub(super) fn mark_incomplete_if_changeable(&mut self, expr: &Expr) {
        self.is_incomplete =
            self.is_incomplete || self.situation.catalog.can_change(self.situation.model, expr);
    }

    /// Offers what would give a relation, an offer or an attribute its wanted value. False if
    /// the condition is none of those, or an open variable lies deeper than its arguments.
    pub(super) fn offer_for_fact(
        &mut self,
        want: Want<'a>,
        bindings: &mut Bindings,
        open: Slots,
    ) -> bool {
        let (atom, direction) = (want.condition, Direction::towards(want.wanted));
        let is_term = |expr: &Expr| expr.slot().is_some() || expr.free & open == 0;
        match atom.op {
            Op::Related(_) | Op::Affords(_) if atom.args.iter().all(is_term) => {
                let topic = match atom.op {
                    Op::Related(relation) => Topic::Relation(relation),
                    Op::Affords(affordance) => Topic::Affordance(affordance),
                    _ => return false,
                };
                let cells =
                    atom.args.iter().map(|arg| Some(self.term(arg, want, bindings))).collect();
                self.offer_achievers(want, topic, direction, cells, None);
            }
            Op::Attribute(attribute) if is_term(&atom.args[0]) => {
                let cells = smallvec![
                    Some(self.term(&atom.args[0], want, bindings)),
                    Some(self.variables.constant(want.wanted.into()))
                ];
                self.offer_setters(want, attribute, cells);
            }
            Op::Compare(Comparison::Is) if !atom.args[0].ty.is_quantity() => {
                let mut offered = false;
                for (read, other) in
                    [(&atom.args[0], &atom.args[1]), (&atom.args[1], &atom.args[0])]
                {
                    if let Op::Attribute(attribute) = read.op
                        && is_term(&read.args[0])
                        && is_term(other)
                    {
                        let value = self.term(other, want, bindings);
                        let cells = smallvec![
                            Some(self.term(&read.args[0], want, bindings)),
                            want.wanted.then_some(value)
                        ];
                        self.offer_setters(want, attribute, cells);
                        self.is_incomplete |= other.ty == Type::Nothing
                            && !self.situation.catalog.achievers(Topic::Existence).is_empty();
                        offered = true;
                    }
                }
                self.offer_walk_to_place(want, bindings);
                if !offered {
                    return false;
                }
            }
            _ => return false,
        }
        if !want.wanted {
            let mut things: SmallVec<[&Expr; 4]> = SmallVec::new();
            atom.visit(&mut |part| things.extend(part.ty.kind().map(|_| part)));
            for thing in things {
                self.offer_removal(want, self.state.evaluator().value(thing, bindings));
            }
        }
        true
    }

    /// The cell for an argument. One that is not a variable is taken at its present value, which
    /// leaves out the plans that would change it.
    fn term(&mut self, expr: &Expr, want: Want, bindings: &mut Bindings) -> u32 {
        match expr.slot() {
            Some(slot) => want.frame.cell(slot),
            None => {
                self.mark_incomplete_if_changeable(expr);
                self.variables.constant(self.state.evaluator().value(expr, bindings))
            }
        }
    }

    /// `cells` are the thing and its new value. With no value, any will do.
    pub(super) fn offer_setters(&mut self, want: Want<'a>, attribute: AttributeId, cells: Cells) {
        self.offer_achievers(want, Topic::Attribute(attribute), Direction::Either, cells, None);
    }

    fn offer_removal(&mut self, want: Want<'a>, thing: Value) {
        if !self.situation.catalog.achievers(Topic::Existence).is_empty() {
            let cells = smallvec![Some(self.variables.constant(thing))];
            self.offer_achievers(want, Topic::Existence, Direction::Down, cells, None);
        }
    }

    /// Offers what would move an amount in a direction.
    fn offer_shift(
        &mut self,
        want: Want<'a>,
        amount: &'a Expr,
        direction: Direction,
        bindings: &mut Bindings,
    ) {
        let (model, args) = (self.situation.model, &amount.args[..]);
        match &amount.op {
            &Op::Attribute(attribute) => {
                let cells = smallvec![Some(self.term(&args[0], want, bindings)), None];
                let gap = self.gap(want, bindings);
                self.offer_achievers(want, Topic::Attribute(attribute), direction, cells, gap);
            }
            &Op::Tie(relation, _) => {
                let cells = args.iter().map(|end| Some(self.term(end, want, bindings))).collect();
                let gap = self.gap(want, bindings);
                self.offer_achievers(want, Topic::Relation(relation), direction, cells, gap);
            }
            &Op::Arithmetic(operator, _) => {
                for (index, arg) in args.iter().enumerate() {
                    let scales = matches!(operator, Operator::Multiply | Operator::Divide);
                    let direction = match operator {
                        _ if scales && !is_never_negative(model, &args[1 - index]) => {
                            Direction::Either
                        }
                        Operator::Subtract | Operator::Divide if index == 1 => direction.opposite(),
                        _ => direction,
                    };
                    self.is_incomplete |= scales && args.iter().all(|arg| arg.free != 0);
                    self.offer_shift(want, arg, direction, bindings);
                }
            }
            Op::If => {
                self.mark_incomplete_if_changeable(amount);
                args[1..]
                    .iter()
                    .for_each(|branch| self.offer_shift(want, branch, direction, bindings));
            }
            Op::Gather(Gather::Count | Gather::Total, binder) => {
                self.mark_incomplete_if_changeable(amount);
                if direction != Direction::Down {
                    self.offer_one_more(want, binder, &args[0], bindings);
                }
                if direction != Direction::Up {
                    self.offer_one_fewer(want, binder, &args[0], bindings);
                }
            }
            _ => self.mark_incomplete_if_changeable(amount),
        }
    }

    /// Offers to make a filter hold of a thing that it does not hold of yet.
    fn offer_one_more(
        &mut self,
        want: Want<'a>,
        binder: &Binder,
        filter: &'a Expr,
        bindings: &mut Bindings,
    ) {
        let frame = self.variables.extend(want.frame, binder.slot, binder.kind);
        let _ =
            self.state.evaluator().each_satisfying(binder, filter, bindings, &mut |entity, _| {
                self.variables.exclude(frame.cell(binder.slot), entity.into());
                GO_ON
            });
        if filter.mentions(binder.slot) {
            self.offer_to_meet(filter.conjuncts(), frame, want.cause);
        } else if self.state.evaluator().holds(filter, bindings) {
            self.offer_creators(frame.cell(binder.slot), None, Some(want.cause));
        } else {
            self.offer(AgendaItem::Achieve(Want { condition: filter, wanted: true, ..want }));
        }
    }

    /// Offers to make a filter fail for the nearest of the things that it holds of.
    fn offer_one_fewer(
        &mut self,
        want: Want<'a>,
        binder: &Binder,
        filter: &'a Expr,
        bindings: &mut Bindings,
    ) {
        let (evaluator, agent) = (self.state.evaluator(), self.situation.agent);
        let mut witnesses = SmallVec::<[EntityId; 4]>::new();
        let _ = evaluator.each_satisfying(binder, filter, bindings, &mut |entity, _| {
            witnesses.push(entity);
            GO_ON
        });
        let nearness = |&thing: &EntityId| {
            let distance = evaluator.distance(agent, thing);
            (distance.is_none(), distance, evaluator.tie_break(agent, thing))
        };
        let Some(witness) = witnesses.into_iter().min_by_key(nearness) else { return };
        let frame = self.variables.extend(want.frame, binder.slot, binder.kind);
        self.variables.assign(frame.cell(binder.slot), witness.into());
        let cause = self.add_cause(Cause { parent: Some(want.cause), ..Cause::default() });
        self.offer(AgendaItem::Achieve(Want { condition: filter, wanted: false, frame, cause }));
        let first = self.choices.len();
        self.offer_removal(want, witness.into());
        // The thing is only one of those that must go, so the want may well stay unmet.
        for choice in &mut self.choices[first..] {
            if let Alternative::Use { then, .. } = &mut choice.alternative {
                *then = None;
            }
        }
    }

    fn offer_achievers(
        &mut self,
        want: Want<'a>,
        topic: Topic,
        direction: Direction,
        cells: Cells,
        gap: Option<i128>,
    ) {
        let model = self.situation.model;
        let (mut values, mut kinds) = (SmallVec::<[_; 4]>::new(), SmallVec::<[_; 4]>::new());
        for cell in &cells {
            values.push(cell.and_then(|cell| self.variables.value(cell)));
            kinds.push(cell.and_then(|cell| self.variables.open_kind(cell)));
        }
        let has_open = kinds.iter().any(Option::is_some);
        self.is_incomplete |= if has_open {
            self.is_changing(topic)
        } else {
            fact(topic, &values).is_some_and(|wanted| self.state.has_changed(&wanted))
        };

        let Some(cause) = self.pursue(want.cause, fingerprint((topic, direction, &values, &kinds)))
        else {
            self.is_incomplete |= has_open;
            return;
        };
        let then = Some(AgendaItem::CheckProgress { want, gap });
        // Setting an amount to a fixed value helps only if that lies the wanted way from here.
        let amount = gap
            .filter(|_| matches!(topic, Topic::Attribute(_)))
            .and_then(|_| fact(topic, &values))
            .map(|fact| fact.read(&self.state, self.situation.now));
        let helps = |outcome: &Outcome| match (outcome.terms.last(), amount) {
            (Some(Term::Known(Expr { op: Op::Constant(set), .. })), Some(now)) => {
                *set != now && direction.agrees(Direction::towards(*set > now))
            }
            _ => true,
        };
        let first = self.choices.len();
        for achiever in self.situation.catalog.achievers(topic) {
            let mut terms = achiever.outcome.terms.iter().zip(&values).zip(&kinds);
            if achiever.outcome.direction.agrees(direction)
                && helps(&achiever.outcome)
                && terms.all(|((term, &value), &kind)| fits(model, term, value, kind))
                && achiever.work.is_open_to(model, self.situation.agent.kind())
            {
                self.choices.push(Choice::from(Alternative::Use {
                    achiever,
                    terms: Cells::from_slice(&cells),
                    then,
                    cause: Some(cause),
                }));
            }
        }
        self.order_equal_work(first);
    }

    /// Whether the plan so far has changed any fact of a topic, other than by walking.
    fn is_changing(&self, topic: Topic) -> bool {
        self.state.changes().any(|(fact, _)| match *fact {
            Fact::Attribute(entity, id) => {
                topic == Topic::Attribute(id)
                    && (entity, id) != (self.situation.agent, self.situation.model.core.holder)
            }
            Fact::Related(relation, _) => topic == Topic::Relation(relation),
            Fact::Offers(_, affordance) => topic == Topic::Affordance(affordance),
            Fact::Exists(_) => true,
            Fact::Position(_) => false,
        })
    }

    /// How far apart the two sides of a comparison are.
    fn gap(&self, want: Want, bindings: &mut Bindings) -> Option<i128> {
        let mut side = |index: usize| {
            Some(i128::from(
                self.state.evaluator().number(&want.condition.args[index], bindings)?.0,
            ))
        };
        Some((side(0)? - side(1)?).abs())
    }

    pub(super) fn check_progress(&mut self, want: Want<'a>, gap: Option<i128>) -> Progress {
        let (bindings, open) = &mut self.variables.load(want.frame);
        let has_progressed = want.condition.free & *open != 0
            || self.state.evaluator().holds(want.condition, bindings) == want.wanted
            || gap.is_some_and(|before| self.gap(want, bindings).is_some_and(|now| now < before));
        self.is_incomplete |= !has_progressed;
        if has_progressed { Ok(()) } else { self.dead_end(want.cause) }
    }
}

/// Whether an outcome's term could stand for a cell that has this value, or is open to this kind.
fn fits(model: &Model, term: &Term, value: Option<Value>, kind: Option<KindId>) -> bool {
    match (term, value) {
        (Term::New(new), _) => kind.is_some_and(|kind| model.is_a(*new, kind)),
        (Term::Known(Expr { op: Op::Constant(constant), .. }), Some(value)) => *constant == value,
        (_, Some(value)) => term
            .kind()
            .is_none_or(|given| value.entity().is_none_or(|thing| model.is_a(thing.kind(), given))),
        (_, None) => term.kind().zip(kind).is_none_or(|(given, kind)| model.overlap(given, kind)),
    }
}

fn fact(topic: Topic, values: &[Option<Value>]) -> Option<Fact> {
    let subject = || values.first().copied()??.entity();
    Some(match topic {
        Topic::Attribute(attribute) => Fact::Attribute(subject()?, attribute),
        Topic::Relation(relation) => {
            Fact::Related(relation, values.iter().copied().collect::<Option<_>>()?)
        }
        Topic::Affordance(affordance) => Fact::Offers(subject()?, affordance),
        Topic::Existence => Fact::Exists(subject()?),
    })
}
