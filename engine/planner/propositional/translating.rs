//! Turns an aim, and the work that bears on it, into propositional rules.

use rustc_hash::{FxHashMap, FxHashSet};

use super::rules::*;
use crate::logic::Bindings;
use crate::model::*;
use crate::planner::dependency::{Dependency, reads_whereabouts};
use crate::planner::outcome::Topic;
use crate::planner::summary::actions_within;
use crate::planner::{Aim, Situation, Work};

type Kinds = Vec<Option<KindId>>;

/// Something that bears on the aim cannot be put as a finite set of facts.
pub struct NotPropositional;

type Translated<T> = Result<T, NotPropositional>;

fn require(is_propositional: bool) -> Translated<()> {
    if is_propositional { Ok(()) } else { Err(NotPropositional) }
}

struct Translator<'left> {
    situation: Situation<'left>,
    /// What some action of the KB changes.
    changing: FxHashSet<Topic>,
    rules: Rules<'left>,
    topics: FxHashMap<Topic, usize>,
    callees: FxHashMap<Task, Callee>,
    /// The kinds of all the things that the rules mention.
    kinds: FxHashSet<KindId>,
}

fn topic_of(change: &Change) -> Topic {
    match *change {
        Change::Set { attribute, .. } | Change::Add { attribute, .. } => {
            Topic::Attribute(attribute)
        }
        Change::Relate { relation, .. } | Change::Tie { relation, .. } => Topic::Relation(relation),
        Change::Afford { affordance, .. } => Topic::Affordance(affordance),
        Change::Create { .. } | Change::Remove(_) => Topic::Existence,
    }
}

fn first_slots(count: usize) -> Slots {
    (1 << count) - 1
}

pub fn translate<'left>(situation: Situation<'left>, aim: Aim<'left>) -> Translated<Rules<'left>> {
    let Situation { model, agent, .. } = situation;
    let effects = model
        .actions
        .iter()
        .filter(|action| !action.is_mishap())
        .flat_map(|action| &action.effects);
    let mut translator = Translator {
        situation,
        changing: effects.map(|effect| topic_of(&effect.change)).collect(),
        rules: Rules { given: aim.given, ..Rules::default() },
        topics: FxHashMap::default(),
        callees: FxHashMap::default(),
        kinds: FxHashSet::default(),
    };
    require(aim.given.first() == Some(&agent.into()) && !aim.given.contains(&Value::NOTHING))?;
    translator.rules.wants = translator.query(&aim.variables[..aim.given.len()], aim.wants)?;
    let needs = translator.query(aim.variables, &[])?;
    translator.add_method(None, aim.given.len(), needs, aim.steps)?;
    let mut next = 0;
    while let Some(event) = translator.event_at(next) {
        translator.add_event(event)?;
        next += 1;
    }

    let is_free = |&task: &Task| {
        model.access(task).only_within.is_empty() && model.may_perform(agent.kind(), task)
    };
    let mut free: Vec<ActionId> = (0..model.actions.len()).map(ActionId::new).collect();
    free.retain(|&id| is_free(&Task::Action(id)));
    loop {
        let known =
            (translator.topics.len(), translator.kinds.len(), translator.rules.actions.len());
        for index in 0..translator.rules.actions.len() {
            translator.rules.actions[index].changes =
                translator.changes(translator.rules.actions[index].action)?;
        }
        for &action in &free {
            if translator.matters(action) {
                // Neither search can put further actions in between an aim's listed steps.
                require(aim.steps.is_empty())?;
                translator.callee(Task::Action(action))?;
            }
        }
        if known
            == (translator.topics.len(), translator.kinds.len(), translator.rules.actions.len())
        {
            break;
        }
    }
    let events = (0..model.events.len()).map(EventId::new);
    let mut within =
        events.filter(|&id| is_free(&Task::Event(id))).map(|id| actions_within(model, id));
    let has_relevant_event = within.any(|(all, has_only_within)| {
        has_only_within && all.iter().any(|&id| translator.matters(id))
    });
    require(!has_relevant_event)?;
    Ok(translator.rules)
}

impl<'left> Translator<'left> {
    fn matters(&self, action: ActionId) -> bool {
        let model = self.situation.model;
        let is_used = |kind| self.kinds.iter().any(|&used| model.overlap(used, kind));
        model[action].effects.iter().any(|effect| match &effect.change {
            Change::Create { kind, .. } => is_used(*kind),
            Change::Remove(thing) => thing.ty.kind().is_some_and(is_used),
            Change::Set { .. }
            | Change::Add { .. }
            | Change::Relate { .. }
            | Change::Tie { .. }
            | Change::Afford { .. } => self.topics.contains_key(&topic_of(&effect.change)),
        })
    }

    fn is_fixed(&self, expr: &Expr) -> bool {
        let changes = &mut |part: &Expr| match Dependency::of(&part.op) {
            Dependency::Attribute(id) => self.changing.contains(&Topic::Attribute(id)),
            Dependency::Relation(id) => self.changing.contains(&Topic::Relation(id)),
            Dependency::Affordance(id) => self.changing.contains(&Topic::Affordance(id)),
            Dependency::Whereabouts | Dependency::Layer(_) | Dependency::EveryLayer => true,
            Dependency::Population(_) | Dependency::OnlyArguments => false,
        };
        !expr.contains(changes) && !reads_whereabouts(self.situation.model, expr)
    }

    fn note_kinds(&mut self, expr: &Expr) {
        expr.visit(&mut |part| match &part.op {
            Op::Gather(_, binder) => _ = self.kinds.insert(binder.kind),
            _ => self.kinds.extend(part.ty.kind()),
        });
    }

    fn term(&mut self, expr: &Expr) -> Translated<Term> {
        let Situation { beliefs, agent, .. } = self.situation;
        self.note_kinds(expr);
        if let Some(slot) = expr.slot() {
            return Ok(Term::Slot(slot));
        }
        require(expr.free <= 1 && !expr.ty.is_quantity() && self.is_fixed(expr))?;
        let value = self
            .situation
            .evaluator_over(beliefs)
            .value(expr, &mut Bindings::from_slice(&[agent.into()]));
        Ok(Term::Value(if value == Value::NOTHING { NOTHING_IN_FACT } else { value }))
    }

    fn atom(&mut self, topic: Topic, terms: impl IntoIterator<Item = Term>) -> Atom {
        let topic = *self.topics.entry(topic).or_insert_with(|| {
            self.rules.topics.push(topic);
            self.rules.topics.len() - 1
        });
        Atom { topic, terms: terms.into_iter().collect() }
    }

    fn terms(&mut self, args: &[Expr]) -> Translated<Vec<Term>> {
        args.iter().map(|arg| self.term(arg)).collect()
    }

    /// The test that an attribute, which some action changes, has a given value.
    fn setting(&mut self, read: &Expr, value: Term, kinds: &Kinds) -> Translated<Test<'left>> {
        let (model, Op::Attribute(id)) = (self.situation.model, &read.op) else {
            return Err(NotPropositional);
        };
        require(!read.ty.is_quantity() && !reads_whereabouts(model, read))?;
        let subject = self.term(&read.args[0])?;
        let kind = match subject {
            Term::Slot(slot) => kinds[slot].ok_or(NotPropositional)?,
            Term::Value(thing) => thing.entity().ok_or(NotPropositional)?.kind(),
        };
        require(model.is_a(kind, model[*id].owner))?;
        Ok(Test::Atom(self.atom(Topic::Attribute(*id), [subject, value])))
    }

    fn test(&mut self, expr: &'left Expr, kinds: &Kinds) -> Translated<Test<'left>> {
        let parts = |translator: &mut Self| -> Translated<Vec<_>> {
            expr.args.iter().map(|arg| translator.test(arg, kinds)).collect()
        };
        match (&expr.op, &expr.args[..]) {
            (Op::All, _) => Ok(Test::All(parts(self)?)),
            (Op::Any, _) => Ok(Test::Any(parts(self)?)),
            (Op::Not, [inner]) => Ok(Test::Not(Box::new(self.test(inner, kinds)?))),
            (Op::Gather(Gather::Some, binder), [filter]) => {
                let mut query = Query { kinds: kinds.clone(), ..Query::default() };
                self.seek(&mut query, binder.slot, Some(binder.kind));
                query.add(self.test(filter, &query.kinds)?);
                Ok(Test::Some(query))
            }
            (&Op::Related(id), args) if let Ok(terms) = self.terms(args) => {
                Ok(Test::Atom(self.atom(Topic::Relation(id), terms)))
            }
            (Op::Compare(Comparison::Is), [left, right])
                if let (Ok(left), Ok(right)) = (self.term(left), self.term(right)) =>
            {
                Ok(Test::Same([left, right]))
            }
            _ if self.is_fixed(expr) => {
                self.note_kinds(expr);
                Ok(Test::Fixed(expr))
            }
            (Op::Attribute(_), _) => self.setting(expr, Term::Value(Value::YES), kinds),
            (Op::Compare(Comparison::Is), [left, right]) => {
                let mut setting = |read, value| {
                    let value = self.term(value)?;
                    self.setting(read, value, kinds)
                };
                setting(left, right).or_else(|NotPropositional| setting(right, left))
            }
            _ => Err(NotPropositional),
        }
    }

    fn seek(&mut self, query: &mut Query, slot: Slot, kind: Option<KindId>) {
        query.kinds.resize(query.kinds.len().max(slot + 1), None);
        query.kinds[slot] = kind;
        query.seeks |= 1 << slot;
        self.kinds.extend(kind);
    }

    /// A query for some needs, which seeks the variables that they read.
    fn query(&mut self, variables: &[Parameter], needs: &'left [Need]) -> Translated<Query<'left>> {
        let kinds: Kinds = variables.iter().map(|variable| Some(variable.kind)).collect();
        self.kinds.extend(kinds.iter().flatten());
        let mut query = Query { kinds, ..Query::default() };
        for need in needs {
            query.add(self.test(&need.condition, &query.kinds)?);
            query.seeks |= need.condition.free;
        }
        Ok(query)
    }

    fn callee(&mut self, task: Task) -> Translated<Callee> {
        let Situation { model, agent, .. } = self.situation;
        if let Some(&known) = self.callees.get(&task) {
            return Ok(known);
        }
        require(model.may_perform(agent.kind(), task))?;
        let callee = match task {
            Task::Event(_) => {
                self.rules.events.push(0..0);
                Callee::Event(self.rules.events.len() - 1)
            }
            Task::Action(action) => {
                let declared = &model[action];
                require(
                    declared.roles.len() == 1 && declared.travel.is_none() && !declared.crosses,
                )?;
                let mut needs = self.query(&declared.signature.parameters, &declared.needs)?;
                needs.seeks = first_slots(needs.kinds.len());
                self.rules.actions.push(ActionSchema { action, needs, changes: Vec::new() });
                Callee::Action(self.rules.actions.len() - 1)
            }
        };
        self.callees.insert(task, callee);
        Ok(callee)
    }

    fn event_at(&self, index: usize) -> Option<(usize, EventId)> {
        self.callees.iter().find_map(|entry| match entry {
            (&Task::Event(id), &Callee::Event(position)) if position == index => Some((index, id)),
            _ => None,
        })
    }

    fn add_event(&mut self, (index, event): (usize, EventId)) -> Translated<()> {
        let (Situation { model, catalog, .. }, first) = (self.situation, self.rules.methods.len());
        for (method, number) in model[event].methods.iter().zip(0..) {
            let mut needs = self.query(&method.variables, &method.needs)?;
            // What later steps need, and earlier ones cannot give, is best asked at the start.
            for later in &catalog.summary(event, number).needs[method.needs.len()..] {
                let Ok(test) = self.test(&later.condition, &needs.kinds) else { continue };
                if let Test::Atom(_) | Test::Same(_) = test {
                    needs.seeks |= test.reads();
                }
                needs.add(test);
            }
            let arity = model[event].signature.parameters.len();
            self.add_method(Some(Work::Method(event, number)), arity, needs, &method.steps)?;
        }
        self.rules.events[index] = first..self.rules.methods.len();
        Ok(())
    }

    fn add_method(
        &mut self,
        work: Option<Work>,
        arity: usize,
        needs: Query<'left>,
        calls: &[Call],
    ) -> Translated<()> {
        let mut steps = Vec::new();
        for call in calls {
            require(call.args[0].slot() == Some(0))?;
            steps.push((self.callee(call.task)?, self.terms(&call.args)?));
        }
        let mut live = vec![first_slots(arity); steps.len() + 1];
        for (index, (_, terms)) in steps.iter().enumerate().rev() {
            live[index] = live[index + 1] | slots(terms);
        }
        self.rules.methods.push(MethodSchema { work, arity, needs, steps, live });
        Ok(())
    }

    /// An action's effects on what the rules read so far.
    fn changes(&mut self, id: ActionId) -> Translated<Vec<FactChange<'left>>> {
        let (model, mut all) = (self.situation.model, Vec::<FactChange>::new());
        for effect in &model[id].effects {
            let topic = topic_of(&effect.change);
            if topic != Topic::Existence && !self.topics.contains_key(&topic) {
                continue;
            }
            let mut when = self.query(&model[id].signature.parameters, &[])?;
            effect
                .for_every
                .iter()
                .for_each(|binder| self.seek(&mut when, binder.slot, Some(binder.kind)));
            if let Some(condition) = &effect.condition {
                when.add(self.test(condition, &when.kinds)?);
            }
            match &effect.change {
                &Change::Relate { relation, ref args, holds } => {
                    let terms = self.terms(args)?;
                    if model[relation].mutual {
                        let atom = self.atom(topic, terms.iter().rev().copied());
                        all.push(FactChange { when: when.clone(), atom, holds });
                    }
                    all.push(FactChange { when, atom: self.atom(topic, terms), holds });
                }
                Change::Set { subject, value, .. } => {
                    let terms = [self.term(subject)?, self.term(value)?];
                    let atom = self.atom(topic, terms);
                    self.set(&mut all, FactChange { when, atom, holds: true })?;
                }
                Change::Tie { .. }
                | Change::Add { .. }
                | Change::Afford { .. }
                | Change::Create { .. }
                | Change::Remove(_) => return Err(NotPropositional),
            }
        }
        Ok(all)
    }

    /// Adds the setting of an attribute. It ends the old value, and overrides any earlier setting.
    fn set(&mut self, all: &mut Vec<FactChange<'left>>, new: FactChange<'left>) -> Translated<()> {
        let FactChange { when, atom, .. } = &new;
        require(slots(&atom.terms[1..]) & when.seeks == 0)?;
        for earlier in
            all.iter_mut().filter(|change| change.holds && change.atom.topic == atom.topic)
        {
            require(when.seeks == 0)?;
            let same = Test::Same([earlier.atom.terms[0], atom.terms[0]]);
            let parts = when.parts.iter().map(|(test, _)| test.clone()).chain([same]);
            earlier.when.add(Test::Not(Box::new(Test::All(parts.collect()))));
        }
        let (mut when, mut old) = (when.clone(), atom.clone());
        old.terms[1] = Term::Slot(MAX_SLOTS);
        self.seek(&mut when, MAX_SLOTS, None);
        when.add(Test::Atom(old.clone()));
        all.extend([FactChange { when, atom: old, holds: false }, new]);
        Ok(())
    }
}
