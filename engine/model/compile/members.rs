//! Compiles what a kind says besides the types of its attributes, on top of what it inherits.

use super::Compiler;
use super::checker::Checker;
use crate::base::{DAY, Number, Problem, Reported, Span, duration_unit};
use crate::model::*;
use crate::syntax::tree::{self, Member, Name};

impl Compiler<'_> {
    pub(super) fn compile_members(&mut self, declared: &[&tree::Kind]) {
        for (index, declaration) in declared.iter().enumerate() {
            let outline = &self.model.kinds[index];
            let mut kind = Kind {
                name: outline.name.clone(),
                span: outline.span,
                parent: outline.parent,
                end: outline.end,
                attributes: outline.attributes.clone(),
                called: Default::default(),
                is_record: outline.is_record,
                imagines: outline.imagines,
                ..outline.parent.map(|parent| self.model[parent].clone()).unwrap_or_default()
            };
            let mut checker = Checker::new(&self.model, self.problems);
            checker.enclosing_kind = Some(KindId::new(index));
            checker.variables.push((String::new(), Type::Thing(KindId::new(index))));
            if KindId::new(index) == self.model.core.agent {
                checker.start_dimensions(self.files, &mut kind);
            }
            let mut damaged = Vec::new();
            for (position, member) in declaration.members.iter().enumerate() {
                let outcome = checker.member(member, &declaration.members[..position], &mut kind);
                if let (Err(Reported), Member::Attribute { name, .. }) = (outcome, member) {
                    damaged.push(name.text.clone());
                }
            }
            checker.order_starts(&mut kind);
            checker.check_record(declaration, &mut kind);
            self.model.names.damaged.extend(damaged);
            for read in kind.drifts.iter().flat_map(|drift| attributes_read(&drift.1)) {
                self.model.attributes[read.index()].steers_drift = true;
            }
            self.model.kinds[index] = kind;
        }
        self.check_holdings(declared);
    }

    /// Needs every kind's starting values, so it follows the others.
    fn check_holdings(&mut self, declared: &[&tree::Kind]) {
        let model = &self.model;
        for (index, declaration) in declared.iter().enumerate() {
            for member in &declaration.members {
                let Member::Holds { kind: name, .. } = member else { continue };
                let Some(held) = model.names.kinds.get(&name.text) else { continue };
                if let Some(problem) = model.cannot_be_held(held, name.span) {
                    self.problems.push(problem);
                }
                let (mut inside, mut next) = (vec![held], 0);
                while let Some(&kind) = inside.get(next) {
                    let more: Vec<_> = model[kind]
                        .holds
                        .iter()
                        .map(|&(held, _)| held)
                        .filter(|held| !inside.contains(held))
                        .collect();
                    inside.extend(more);
                    next += 1;
                }
                if inside.iter().any(|&kind| model.is_a(kind, KindId::new(index))) {
                    let message =
                        format!("each `{}` would hold another, without end", declaration.name.text);
                    self.problems.error(name.span, message, "put these in the scene instead");
                }
            }
        }
    }
}

impl Model {
    /// Why `holds` cannot make things of this kind, if it cannot.
    pub fn cannot_be_held(&self, kind: KindId, span: Span) -> Option<Problem> {
        let message = format!("`holds` cannot make {}", self.describe(Type::Thing(kind)));
        if self[kind].is_record {
            return Some(Problem::new(
                span,
                message,
                "a record is not carried; list it among the scene's things",
            ));
        }
        if self.is_fixed(kind) {
            return Some(Problem::new(span, message, "list places and ways in the scene"));
        }
        let missing = &self[self.required_attributes(kind).next()?].name;
        Some(Problem::new(span, message, format!("its `{missing}` has no starting value")))
    }
}

fn attributes_read(expr: &Expr) -> Vec<AttributeId> {
    let mut read = Vec::new();
    expr.visit(&mut |part| {
        if let (Op::Attribute(id) | Op::Layer(id), Some(0)) =
            (&part.op, part.args.first().and_then(Expr::slot))
        {
            read.push(*id);
        }
    });
    read
}

/// Puts an entry in place of the inherited one with the same key.
fn replace<T, K: PartialEq>(entries: &mut Vec<T>, entry: T, key: impl Fn(&T) -> K) {
    match entries.iter().position(|other| key(other) == key(&entry)) {
        Some(index) => entries[index] = entry,
        None => entries.push(entry),
    }
}

/// The name that a member is about, with what it says of it. A kind says each such thing once.
fn topic(member: &Member) -> Option<(&'static str, &Name)> {
    match member {
        Member::Attribute { name, ty: None, .. }
        | Member::Attribute { name, start: Some(_), .. } => Some(("starts", name)),
        Member::Affords(offer) => Some(("affords", &offer.affordance)),
        Member::Holds { kind, .. } => Some(("holds", kind)),
        Member::Forget { attribute, .. } => Some(("forget", attribute)),
        Member::Attribute { .. }
        | Member::Secret(_)
        | Member::News(_)
        | Member::Body(_)
        | Member::CrossedBy(_)
        | Member::Called(_)
        | Member::DeedsKept(..)
        | Member::Misremembers(_)
        | Member::Imagines(..)
        | Member::Trusts(..)
        | Member::Look(..) => None,
    }
}

impl Checker<'_> {
    fn member(
        &mut self,
        member: &Member,
        earlier: &[Member],
        kind: &mut Kind,
    ) -> Result<(), Reported> {
        let (model, id) = (self.model, self.enclosing_kind.ok_or(Reported)?);
        if let Some((what, name)) = topic(member)
            && earlier
                .iter()
                .filter_map(topic)
                .any(|(said, about)| said == what && about.text == name.text)
            && !model.names.is_damaged(&name.text)
        {
            return self.problems.reject(
                name.span,
                format!("`{}` is given twice", name.text),
                "remove one",
            );
        }
        match member {
            Member::Attribute { name, ty, start, drift } => {
                if ty.is_some()
                    && model
                        .attribute(id, &name.text)
                        .is_none_or(|found| model[found].span != name.span)
                {
                    return Err(Reported);
                }
                let attribute = self.find_attribute(id, name).ok_or(Reported)?;
                let rate = drift.as_ref().map(|drift| self.drift(attribute, drift));
                if let Some(start) = start {
                    let value = self.starting_value(attribute, start).ok_or(Reported)?;
                    replace(&mut kind.starts, Start { attribute, value }, |start| start.attribute);
                }
                if let Some(rate) = rate {
                    replace(&mut kind.drifts, (attribute, rate.ok_or(Reported)?), |drift| drift.0);
                }
            }
            Member::Affords(offer) => {
                let affordance =
                    model.names.affordance(&offer.affordance, self.problems).ok_or(Reported)?;
                replace(
                    &mut kind.offers,
                    Offer { affordance, hours: offer.hours.clone() },
                    |offer| offer.affordance,
                );
            }
            Member::Holds { count, kind: held } => {
                let held = model.names.kind(held, self.problems).ok_or(Reported)?;
                replace(
                    &mut kind.holds,
                    (held, self.count(*count).ok_or(Reported)?),
                    |&(held, _)| held,
                );
            }
            Member::Secret(name) => {
                kind.secrets.push(self.known_attribute(id, name).ok_or(Reported)?)
            }
            Member::News(name) => kind.news.push(self.known_attribute(id, name).ok_or(Reported)?),
            Member::Body(name) if !model.is_a(id, model.core.agent) => {
                let hint = format!("declare it as `kind {} is Agent`", model[id].name);
                return self.problems.reject(name.span, "only an agent has a body", hint);
            }
            Member::Body(name) => {
                kind.body = Some(model.names.body(name, self.problems).ok_or(Reported)?)
            }
            Member::Forget { attribute, after } => {
                let attribute = match attribute.text.as_str() {
                    "contents" => None,
                    _ => Some(self.known_attribute(id, attribute).ok_or(Reported)?),
                };
                let lasts = self.fixed_duration(after).ok_or(Reported)?;
                match attribute {
                    Some(attribute) => {
                        replace(&mut kind.forgets, (attribute, lasts), |&(id, _)| id)
                    }
                    None => kind.forgets_contents = Some(lasts),
                }
            }
            // `compile_looks` reads these, once there are motions.
            Member::Look(..) => {}
            // `declare_imaginers` has read it, since every rule is checked against it.
            Member::Imagines(..) => {}
            Member::DeedsKept(..) | Member::Misremembers(_) | Member::Trusts(..) => {
                self.trait_of_memory(member, id, kind).ok_or(Reported)?
            }
            Member::CrossedBy(name) => {
                kind.crossed_by = Some(self.crossing(id, name).ok_or(Reported)?)
            }
            Member::Called(wording) => {
                let (language, text) =
                    (wording.language.text.clone(), self.label(wording).ok_or(Reported)?);
                let noun = model.noun(&language, &text, wording.written.span);
                let noun = noun.map_err(|problem| {
                    self.problems.push(problem);
                    Reported
                })?;
                kind.called.0.push((language, noun));
            }
        }
        Ok(())
    }

    /// Nothing of a record is seen or expected, and it has no place.
    fn check_record(&mut self, declaration: &tree::Kind, kind: &mut Kind) {
        let Some(parent) = kind.parent.filter(|_| kind.is_record) else { return };
        kind.secrets.clone_from(&kind.attributes);
        if parent != self.model.core.thing && !self.model[parent].is_record {
            let message =
                format!("a record cannot be {}", self.model.describe(Type::Thing(parent)));
            self.problems.error(declaration.name.span, message, "after `is`, name another record");
        }
    }

    pub fn starting_value(&mut self, id: AttributeId, given: &tree::Spread) -> Option<Spread> {
        let attribute = &self.model[id];
        let value = self.spread(given, attribute.ty, &format!("`{}`", attribute.name))?;
        value.ends().try_for_each(|end| self.require_in_range(id, end, given.low.span)).ok()?;
        Some(value)
    }

    /// `place` stands for `holder` here, since a place is worked out from holders.
    fn known_attribute(&mut self, kind: KindId, name: &Name) -> Option<AttributeId> {
        if name.text == "place" {
            Some(self.model.core.holder)
        } else {
            self.find_attribute(kind, name)
        }
    }

    fn drift(&mut self, attribute: AttributeId, drift: &tree::Drift) -> Option<Expr> {
        if !self.model[attribute].drifts {
            let message = format!("`{}` is not declared as drifting", self.model[attribute].name);
            return self.problems.fail(
                drift.rate.span,
                message,
                "add `, drifts 0 per hour` where it is declared",
            );
        }
        let rate = self.check_as(&drift.rate, Type::Number, "a rate")?;
        let reaches_out = rate.contains(&mut |part| match part.op.input() {
            OpInput::Nothing => false,
            OpInput::Attribute(_) => part.args[0].slot() != Some(0),
            OpInput::Layer(_)
            | OpInput::AllLayers
            | OpInput::Positions
            | OpInput::Sight
            | OpInput::Beliefs
            | OpInput::Clock
            | OpInput::Offers(_)
            | OpInput::Relation(_)
            | OpInput::Memories
            | OpInput::Things => true,
        });
        if rate.timed || reaches_out {
            let hint = "a rate may read only this thing's own attributes that do not drift";
            return self.problems.fail(drift.rate.span, "this rate could change unnoticed", hint);
        }
        let Some(unit) = duration_unit(&drift.per.text) else {
            let (text, units) = (&drift.per.text, ["second", "minute", "hour", "day", "week"]);
            let message = format!("`{text}` is not a unit of time");
            self.problems.push(Problem::unknown(drift.per.span, message, text, units, ""));
            return None;
        };
        let (operator, factor) = if unit <= DAY {
            (Operator::Multiply, DAY / unit)
        } else {
            (Operator::Divide, unit / DAY)
        };
        let factor = Expr::constant(Number::whole(factor), Type::Number);
        Some(Expr::new(
            Op::Arithmetic(operator, Site(Some(drift.rate.span))),
            vec![rate, factor],
            Type::Number,
        ))
    }

    fn crossing(&mut self, kind: KindId, name: &Name) -> Option<ActionId> {
        let model = self.model;
        if !model.is_a(kind, model.core.way) {
            let hint = format!("declare it as `kind {} is Way`", model[kind].name);
            return self.problems.fail(name.span, "only a way is crossed", hint);
        }
        let task = model.names.task(name, self.problems)?;
        let takes_way =
            |way: &Parameter| model.is_a(kind, way.kind) && model.is_a(way.kind, model.core.way);
        match task {
            Task::Action(action)
                if model[action].signature.parameters.get(1).is_some_and(takes_way)
                    && !model[action].is_mishap() =>
            {
                Some(action)
            }
            Task::Action(_) | Task::Event(_) => {
                let hint = format!(
                    "it must start `action {}(who: Agent, way: {}`",
                    name.text, model[kind].name
                );
                self.problems.fail(
                    name.span,
                    format!("`{}` cannot cross this way", name.text),
                    hint,
                )
            }
        }
    }

    fn order_starts(&mut self, kind: &mut Kind) {
        let mut waiting = std::mem::take(&mut kind.starts);
        while !waiting.is_empty() {
            let is_ready = |start: &Start| {
                let mut reads = start.value.ends().flat_map(attributes_read);
                reads.all(|read| waiting.iter().all(|other| other.attribute != read))
            };
            let ready = waiting.iter().position(is_ready).unwrap_or_else(|| {
                let attribute = &self.model[waiting[0].attribute];
                let message =
                    format!("the starting value of `{}` depends on itself", attribute.name);
                self.problems.error(
                    attribute.span,
                    message,
                    "give one of the attributes in the circle a plain value",
                );
                0
            });
            kind.starts.push(waiting.remove(ready));
        }
    }
}
