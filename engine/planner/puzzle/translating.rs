//! Turns an aim, and the work that bears on it, into a puzzle's rules. Any `None` here means that
//! it is no puzzle.

use rustc_hash::{FxHashMap, FxHashSet};

use super::rules::*;
use crate::logic::Bindings;
use crate::model::*;
use crate::planner::outcome::Topic;
use crate::planner::summary::{actions_within, reads_whereabouts};
use crate::planner::{Aim, Situation, Work};

type Kinds = Vec<Option<KindId>>;

struct Translator<'a> {
    situation: Situation<'a>,
    /// What some action of the KB changes.
    changing: FxHashSet<Topic>,
    rules: Rules<'a>,
    topics: FxHashMap<Topic, usize>,
    callees: FxHashMap<Task, Callee>,
    /// Of everything that the rules speak of.
    kinds: FxHashSet<KindId>,
}

fn topic_of(change: &Change) -> Topic {
    match *change {
        Change::Set { attribute, .. } | Change::Add { attribute, .. } => {
            Topic::Attribute(attribute)
        }
        Change::Relate { relation, .. } => Topic::Relation(relation),
        Change::Afford { affordance, .. } => Topic::Affordance(affordance),
        Change::Create { .. } | Change::Remove(_) => Topic::Existence,
    }
}

fn first_slots(count: usize) -> Slots {
    (1 << count) - 1
}

pub fn translate<'a>(situation: Situation<'a>, aim: Aim<'a>) -> Option<Rules<'a>> {
    let Situation { model, agent, .. } = situation;
    let effects = model.actions.iter().filter(|own| !own.is_mishap()).flat_map(|own| &own.effects);
    let mut own = Translator {
        situation,
        changing: effects.map(|own| topic_of(&own.change)).collect(),
        rules: Rules { given: aim.given, ..Rules::default() },
        topics: FxHashMap::default(),
        callees: FxHashMap::default(),
        kinds: FxHashSet::default(),
    };
    (aim.given.first() == Some(&agent.into()) && !aim.given.contains(&Value::NOTHING))
        .then_some(())?;
    own.rules.wants = own.query(&aim.variables[..aim.given.len()], aim.wants)?;
    let needs = own.query(aim.variables, &[])?;
    own.add_recipe(None, aim.given.len(), needs, aim.steps)?;
    let mut next = 0;
    while let Some(event) = own.event_at(next) {
        own.add_event(event)?;
        next += 1;
    }

    let is_free = |&task: &Task| {
        model.access(task).only_within.is_empty() && model.may_perform(agent.kind(), task)
    };
    let mut free: Vec<ActionId> = (0..model.actions.len()).map(ActionId::new).collect();
    free.retain(|&id| is_free(&Task::Action(id)));
    loop {
        let known = (own.topics.len(), own.kinds.len(), own.rules.deeds.len());
        for index in 0..own.rules.deeds.len() {
            own.rules.deeds[index].switches = own.switches(own.rules.deeds[index].action)?;
        }
        for &action in &free {
            if own.matters(action) {
                // Listed steps with others woven in between are beyond either search.
                aim.steps.is_empty().then(|| own.callee(Task::Action(action)))??;
            }
        }
        if known == (own.topics.len(), own.kinds.len(), own.rules.deeds.len()) {
            break;
        }
    }
    let events = (0..model.events.len()).map(EventId::new);
    let mut within =
        events.filter(|&id| is_free(&Task::Event(id))).map(|id| actions_within(model, id));
    let has_more = within.any(|(all, reserved)| reserved && all.iter().any(|&id| own.matters(id)));
    (!has_more).then_some(own.rules)
}

impl<'a> Translator<'a> {
    fn matters(&self, action: ActionId) -> bool {
        let model = self.situation.model;
        let is_used = |kind| self.kinds.iter().any(|&own| model.overlap(own, kind));
        model[action].effects.iter().any(|effect| match &effect.change {
            Change::Create { kind, .. } => is_used(*kind),
            Change::Remove(thing) => thing.ty.kind().is_some_and(is_used),
            other => self.topics.contains_key(&topic_of(other)),
        })
    }

    fn is_fixed(&self, expr: &Expr) -> bool {
        let changes = &mut |part: &Expr| match part.op {
            Op::Attribute(id) => self.changing.contains(&Topic::Attribute(id)),
            Op::Related(id) => self.changing.contains(&Topic::Relation(id)),
            Op::Affords(id) => self.changing.contains(&Topic::Affordance(id)),
            Op::At | Op::Sees | Op::PlaceOf | Op::Distance | Op::Layer(_) | Op::Readings(_) => true,
            _ => false,
        };
        !expr.contains(changes) && !reads_whereabouts(self.situation.model, expr)
    }

    fn note_kinds(&mut self, expr: &Expr) {
        expr.visit(&mut |part| match &part.op {
            Op::Gather(_, binder) => _ = self.kinds.insert(binder.kind),
            _ => self.kinds.extend(part.ty.kind()),
        });
    }

    fn term(&mut self, expr: &Expr) -> Option<Term> {
        let Situation { beliefs, agent, .. } = self.situation;
        self.note_kinds(expr);
        if let Some(slot) = expr.slot() {
            return Some(Term::Slot(slot));
        }
        (expr.free <= 1 && !expr.ty.is_quantity() && self.is_fixed(expr)).then_some(())?;
        let value =
            self.situation.over(beliefs).value(expr, &mut Bindings::from_slice(&[agent.into()]));
        Some(Term::Value(if value == Value::NOTHING { BLANK } else { value }))
    }

    fn atom(&mut self, topic: Topic, terms: impl IntoIterator<Item = Term>) -> Atom {
        let topic = *self.topics.entry(topic).or_insert_with(|| {
            self.rules.topics.push(topic);
            self.rules.topics.len() - 1
        });
        Atom { topic, terms: terms.into_iter().collect() }
    }

    fn terms(&mut self, args: &[Expr]) -> Option<Vec<Term>> {
        args.iter().map(|arg| self.term(arg)).collect()
    }

    /// That an attribute which changes has a value.
    fn setting(&mut self, read: &Expr, value: Term, kinds: &Kinds) -> Option<Test<'a>> {
        let (model, Op::Attribute(id)) = (self.situation.model, &read.op) else { return None };
        (!read.ty.is_quantity() && !reads_whereabouts(model, read)).then_some(())?;
        let subject = self.term(&read.args[0])?;
        let kind = match subject {
            Term::Slot(slot) => kinds[slot]?,
            Term::Value(thing) => thing.entity()?.kind(),
        };
        model.is_a(kind, model[*id].owner).then_some(())?;
        Some(Test::Atom(self.atom(Topic::Attribute(*id), [subject, value])))
    }

    fn test(&mut self, expr: &'a Expr, kinds: &Kinds) -> Option<Test<'a>> {
        let parts = |own: &mut Self| -> Option<Vec<_>> {
            expr.args.iter().map(|arg| own.test(arg, kinds)).collect()
        };
        match (&expr.op, &expr.args[..]) {
            (Op::All, _) => Some(Test::All(parts(self)?)),
            (Op::Any, _) => Some(Test::Any(parts(self)?)),
            (Op::Not, [inner]) => Some(Test::Not(Box::new(self.test(inner, kinds)?))),
            (Op::Gather(Gather::Some, binder), [filter]) => {
                let mut query = Query { kinds: kinds.clone(), ..Query::default() };
                self.seek(&mut query, binder.slot, Some(binder.kind));
                query.add(self.test(filter, &query.kinds)?);
                Some(Test::Some(query))
            }
            (&Op::Related(id), args) if let Some(terms) = self.terms(args) => {
                Some(Test::Atom(self.atom(Topic::Relation(id), terms)))
            }
            (Op::Compare(Comparison::Is), [a, b])
                if let (Some(a), Some(b)) = (self.term(a), self.term(b)) =>
            {
                Some(Test::Same([a, b]))
            }
            _ if self.is_fixed(expr) => {
                self.note_kinds(expr);
                Some(Test::Fixed(expr))
            }
            (Op::Attribute(_), _) => self.setting(expr, Term::Value(Value::YES), kinds),
            (Op::Compare(Comparison::Is), [a, b]) => {
                [(a, b), (b, a)].into_iter().find_map(|(read, value)| {
                    let value = self.term(value)?;
                    self.setting(read, value, kinds)
                })
            }
            _ => None,
        }
    }

    fn seek(&mut self, query: &mut Query, slot: Slot, kind: Option<KindId>) {
        query.kinds.resize(query.kinds.len().max(slot + 1), None);
        query.kinds[slot] = kind;
        query.seeks |= 1 << slot;
        self.kinds.extend(kind);
    }

    /// It seeks the variables that the needs read.
    fn query(&mut self, variables: &[Parameter], needs: &'a [Need]) -> Option<Query<'a>> {
        let kinds: Kinds = variables.iter().map(|own| Some(own.kind)).collect();
        self.kinds.extend(kinds.iter().flatten());
        let mut query = Query { kinds, ..Query::default() };
        for need in needs {
            query.add(self.test(&need.condition, &query.kinds)?);
            query.seeks |= need.condition.free;
        }
        Some(query)
    }

    fn callee(&mut self, task: Task) -> Option<Callee> {
        let Situation { model, agent, .. } = self.situation;
        if let Some(&known) = self.callees.get(&task) {
            return Some(known);
        }
        model.may_perform(agent.kind(), task).then_some(())?;
        let callee = match task {
            Task::Event(_) => {
                self.rules.events.push(0..0);
                Callee::Event(self.rules.events.len() - 1)
            }
            Task::Action(action) => {
                let own = &model[action];
                (own.roles.len() == 1 && own.travel.is_none() && !own.crosses).then_some(())?;
                let mut needs = self.query(&own.signature.parameters, &own.needs)?;
                needs.seeks = first_slots(needs.kinds.len());
                self.rules.deeds.push(Deed { action, needs, switches: Vec::new() });
                Callee::Deed(self.rules.deeds.len() - 1)
            }
        };
        self.callees.insert(task, callee);
        Some(callee)
    }

    fn event_at(&self, index: usize) -> Option<(usize, EventId)> {
        self.callees.iter().find_map(|entry| match entry {
            (&Task::Event(id), &Callee::Event(own)) if own == index => Some((index, id)),
            _ => None,
        })
    }

    fn add_event(&mut self, (index, event): (usize, EventId)) -> Option<()> {
        let (Situation { model, catalog, .. }, first) = (self.situation, self.rules.recipes.len());
        for (method, number) in model[event].methods.iter().zip(0..) {
            let mut needs = self.query(&method.variables, &method.needs)?;
            // What later steps need, and earlier ones cannot give, is best asked at the start.
            for later in &catalog.summary(event, number).needs[method.needs.len()..] {
                let Some(test) = self.test(&later.condition, &needs.kinds) else { continue };
                if let Test::Atom(_) | Test::Same(_) = test {
                    needs.seeks |= test.reads();
                }
                needs.add(test);
            }
            let arity = model[event].signature.parameters.len();
            self.add_recipe(Some(Work::Method(event, number)), arity, needs, &method.steps)?;
        }
        self.rules.events[index] = first..self.rules.recipes.len();
        Some(())
    }

    fn add_recipe(
        &mut self,
        work: Option<Work>,
        arity: usize,
        needs: Query<'a>,
        calls: &[Call],
    ) -> Option<()> {
        let mut steps = Vec::new();
        for call in calls {
            (call.args[0].slot() == Some(0)).then_some(())?;
            steps.push((self.callee(call.task)?, self.terms(&call.args)?));
        }
        let mut live = vec![first_slots(arity); steps.len() + 1];
        for (index, (_, terms)) in steps.iter().enumerate().rev() {
            live[index] = live[index + 1] | slots(terms);
        }
        self.rules.recipes.push(Recipe { work, arity, needs, steps, live });
        Some(())
    }

    /// An action's effects on what the rules read so far.
    fn switches(&mut self, id: ActionId) -> Option<Vec<Switch<'a>>> {
        let (model, mut all) = (self.situation.model, Vec::<Switch>::new());
        for effect in &model[id].effects {
            let topic = topic_of(&effect.change);
            if topic != Topic::Existence && !self.topics.contains_key(&topic) {
                continue;
            }
            let mut when = self.query(&model[id].signature.parameters, &[])?;
            effect.for_every.iter().for_each(|own| self.seek(&mut when, own.slot, Some(own.kind)));
            if let Some(condition) = &effect.condition {
                when.add(self.test(condition, &when.kinds)?);
            }
            match &effect.change {
                &Change::Relate { relation, ref args, holds } => {
                    let terms = self.terms(args)?;
                    if model[relation].mutual {
                        let atom = self.atom(topic, terms.iter().rev().copied());
                        all.push(Switch { when: when.clone(), atom, holds });
                    }
                    all.push(Switch { when, atom: self.atom(topic, terms), holds });
                }
                Change::Set { subject, value, .. } => {
                    let terms = [self.term(subject)?, self.term(value)?];
                    let atom = self.atom(topic, terms);
                    self.set(&mut all, Switch { when, atom, holds: true })?;
                }
                _ => return None,
            }
        }
        Some(all)
    }

    /// A new value ends the old one, and of two new ones the later wins.
    fn set(&mut self, all: &mut Vec<Switch<'a>>, new: Switch<'a>) -> Option<()> {
        let Switch { when, atom, .. } = &new;
        (slots(&atom.terms[1..]) & when.seeks == 0).then_some(())?;
        for earlier in all.iter_mut().filter(|own| own.holds && own.atom.topic == atom.topic) {
            (when.seeks == 0).then_some(())?;
            let same = Test::Same([earlier.atom.terms[0], atom.terms[0]]);
            let parts = when.parts.iter().map(|own| own.0.clone()).chain([same]);
            earlier.when.add(Test::Not(Box::new(Test::All(parts.collect()))));
        }
        let (mut when, mut old) = (when.clone(), atom.clone());
        old.terms[1] = Term::Slot(MAX_SLOTS);
        self.seek(&mut when, MAX_SLOTS, None);
        when.add(Test::Atom(old.clone()));
        all.extend([Switch { when, atom: old, holds: false }, new]);
        Some(())
    }
}
