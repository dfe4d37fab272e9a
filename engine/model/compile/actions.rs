//! Compiles the body of an action or a mishap.

use super::checker::Checker;
use crate::base::{Number, Span};
use crate::model::*;
use crate::syntax::tree::{self, Block, Clause, Name, PartChoices};

/// Whether a condition is about where the agent in `slot` is.
fn reads_whereabouts(model: &Model, condition: &Expr, slot: Slot) -> bool {
    condition.contains(&mut |part| {
        let is_spatial = matches!(part.op, Op::At | Op::PlaceOf | Op::Distance)
            || part.op == Op::Attribute(model.core.holder);
        is_spatial && part.args.iter().any(|arg| arg.slot() == Some(slot))
    })
}

/// Notes which needs keep a role's agent from walking meanwhile.
fn note_needs_to_stay(model: &Model, role: &mut Role, needs: &[Need]) {
    for Need { condition, .. } in needs {
        if let (Op::At, [who, thing]) = (&condition.op, &condition.args[..])
            && who.slot() == Some(role.slot)
            && let Some(thing) = thing.slot()
        {
            role.stays_by.push(thing);
        } else if reads_whereabouts(model, condition, role.slot) {
            role.stays = true;
        }
    }
}

impl Checker<'_> {
    pub fn action(
        &mut self,
        id: ActionId,
        block: &Block,
        crosses: bool,
        composites: &[ActionId],
    ) -> Action {
        let (model, span, earlier) = (self.model, block.name.span, self.problems.len());
        let mut action = Action {
            needs: self.needs(block),
            costs: self.costs(block),
            crosses,
            ..model[id].clone()
        };
        action.terms.consent = self.conditions_with_reasons(block, true);
        for (clause, span) in &block.clauses {
            if id == model.core.go
                && !matches!(clause, Clause::Says(..) | Clause::Uses(_) | Clause::Prefers(_))
            {
                let hint = "the engine moves agents; put conditions on a way with `crossed by`";
                self.problems.error(*span, "`go` may only have `says`, `uses` and `prefers`", hint);
            } else {
                self.performance(&mut action, clause, *span);
                self.consequence(&mut action, clause, *span);
            }
        }
        // These build on the roles and parts that the other lines have given.
        for (clause, span) in &block.clauses {
            match clause {
                Clause::Together(calls) => self.combine(&mut action, calls, composites),
                Clause::Shows(who, call) => {
                    let showing = self.showing(&action, who.as_ref(), call);
                    action.shows.extend(showing);
                }
                Clause::Tells(..) | Clause::Asks(..) => {
                    let telling = self.telling(&action, clause, *span);
                    action.tells.extend(telling);
                }
                _ => {}
            }
        }
        if id == model.core.go {
            action.travel = Some(Travel::To(Expr::variable(1, self.variables[1].1)));
        }
        if crosses {
            self.add_crossing(&mut action);
        }
        self.add_landing(&mut action);
        self.add_contact(&mut action);
        for role in &mut action.roles {
            note_needs_to_stay(model, role, &action.needs);
            self.check_usage(&role.usage, action.signature.parameters[role.slot].kind, span);
        }
        // After a slip in this block, a line may only seem to be out of place.
        if block.broken_lines.is_empty() && self.problems.len() == earlier {
            self.check_coherence(&action, block);
        }
        action
    }

    /// A number, duration or distance of zero or more.
    fn amount(&mut self, place: &mut Option<Expr>, given: &tree::Expr, ty: Type, keyword: &str) {
        let role = format!("what follows `{keyword}`");
        let checked = self.check_as(given, ty, &role);
        self.not_negative(checked.as_ref(), &role, given.span);
        self.set_once(place, checked, keyword, given.span);
    }

    fn duration(&mut self, spread: &tree::Spread) -> Option<Spread> {
        let checked = self.spread(spread, Type::Duration, "how long it takes");
        self.not_negative(
            checked.as_ref().map(|spread| &spread.low),
            "a duration",
            spread.low.span,
        );
        checked
    }

    /// The clauses about who takes part, and how.
    fn performance(&mut self, action: &mut Action, clause: &Clause, span: Span) {
        match clause {
            Clause::Occupies(thing) => {
                action.occupies.extend(self.thing(thing, "what is occupied"))
            }
            Clause::Takes(spread) => {
                let takes = self.duration(spread);
                self.set_once(&mut action.takes, takes, "takes", span);
            }
            Clause::Uses(choices) => {
                let parts = self.part_choices(choices);
                action.roles[0].usage.essential.get_or_insert_default().extend(parts);
            }
            Clause::Prefers(names) => self
                .parts(names)
                .into_iter()
                .for_each(|parts| action.roles[0].usage.optional |= parts),
            Clause::Resumes(resumes) => action.resumes = *resumes,
            Clause::With(name, choices) => self.add_partner(action, name, choices.as_ref()),
            Clause::FromAfar => action.terms.is_remote = true,
            Clause::Waits(patience) => {
                self.amount(&mut action.terms.patience, patience, Type::Duration, "waits up to")
            }
            Clause::Priority(value) => {
                self.amount(&mut action.terms.priority, value, Type::Number, "priority")
            }
            Clause::Follows(quarry, limit) => {
                let (quarry, limit) =
                    (self.thing(quarry, "what is followed"), self.duration(limit));
                let travel = quarry.zip(limit).map(|(quarry, limit)| Travel::After(quarry, limit));
                self.set_once(&mut action.travel, travel, "follows", span);
            }
            Clause::Dodges(thing) => {
                let thing = self.thing(thing, "what is dodged");
                self.set_once(&mut action.dodges, thing, "dodges", span);
            }
            Clause::Upon(call) => action.upon.extend(self.upon(call, !action.is_mishap())),
            Clause::AboutEvery(period) => {
                self.amount(&mut action.about_every, period, Type::Duration, "about every");
                if action.about_every.as_ref().is_some_and(|period| period.free > 1) {
                    let hint = "the other parameters are only chosen when it happens";
                    self.problems.error(
                        period.span,
                        "this may read only the first parameter",
                        hint,
                    );
                }
                if action
                    .about_every
                    .as_ref()
                    .and_then(Expr::as_constant)
                    .is_some_and(|period| (0..Number::ONE.0).contains(&period.0))
                {
                    self.problems.error(period.span, "this is too often", "give 1 second or more");
                }
            }
            _ => {}
        }
    }

    /// The clauses about what comes of it, which mishaps have too.
    fn consequence(&mut self, action: &mut Action, clause: &Clause, span: Span) {
        match clause {
            Clause::Effect(effect) => action.effects.extend(self.effect(effect)),
            Clause::Stops(agent) => action.stops.extend(self.agent(agent, "whoever is stopped")),
            Clause::Speed(speed) => self.amount(&mut action.speed, speed, Type::Number, "speed"),
            Clause::Heard(range) => {
                self.amount(&mut action.heard_within, range, Type::Distance, "heard within")
            }
            Clause::Seen(range) => {
                self.amount(&mut action.seen_within, range, Type::Distance, "seen within")
            }
            Clause::Throws { thing, target, scatter: given } => {
                let mut scatter = None;
                given.iter().for_each(|given| {
                    self.amount(&mut scatter, given, Type::Distance, "give or take")
                });
                let checked = self.thing(thing, "what is thrown").filter(|thrown| {
                    thrown.ty.kind().is_some_and(|kind| {
                        self.require_movable(kind, thing.span, "thrown").is_ok()
                    })
                });
                let throw = checked
                    .zip(self.thing(target, "a target"))
                    .map(|(thing, target)| Throw { thing, target, scatter });
                self.set_once(&mut action.throws, throw, "throws", span);
            }
            Clause::Sometimes { percent, instead, outcome } => {
                let checked = self.check_as(percent, Type::Number, "a chance");
                if checked
                    .as_ref()
                    .and_then(Expr::as_constant)
                    .is_some_and(|percent| !(0..=Number::whole(100).0).contains(&percent.0))
                {
                    self.problems.error(percent.span, "this is not a chance", "give 0% to 100%");
                }
                if let (Some(percent), Some(Task::Action(outcome))) =
                    (checked, self.model.names.tasks.get(&outcome.name.text))
                {
                    action.chances.push(Chance { percent, outcome, instead: *instead });
                }
            }
            Clause::Notable => action.is_notable = true,
            Clause::Says(Moment::Stuck, _) => self.problems.error(
                span,
                "only a goal can be stuck",
                "use `otherwise` below a need, or `says if failed`",
            ),
            Clause::Says(Moment::Offended, _) => {
                self.problems.error(span, "this is said of a norm", "write a plain `says`")
            }
            Clause::Says(Moment::Afterwards, wording)
                if action.is_mishap()
                    && self.model.names.predicates.get(&action.signature.name).is_some() =>
            {
                self.say(action, Moment::Afterwards, wording)
            }
            Clause::Says(moment, _) if action.is_mishap() && *moment != Moment::Start => {
                self.problems.error(span, "this is over in an instant", "write a plain `says`")
            }
            Clause::Says(moment, wording) => self.say(action, *moment, wording),
            _ => {}
        }
    }

    fn say(&mut self, action: &mut Action, moment: Moment, wording: &tree::Wording) {
        if action.says(moment).is_none() {
            action.says.push((moment, Says::default()));
        }
        action
            .says
            .iter_mut()
            .filter(|(when, _)| *when == moment)
            .for_each(|(_, says)| self.wording(wording, says));
    }

    fn add_partner(&mut self, action: &mut Action, name: &Name, choices: Option<&PartChoices>) {
        let written = tree::Expr { node: tree::Node::Name(name.clone()), span: name.span };
        let agent = Type::Thing(self.model.core.agent);
        let Some(partner) = self.check_as(&written, agent, "a partner") else { return };
        let Some(slot) =
            partner.slot().filter(|&slot| action.roles.iter().all(|role| role.slot != slot))
        else {
            let hint =
                "name another of the parameters; `uses` on its own line is for the performer";
            return self.problems.error(name.span, format!("`{}` cannot join in", name.text), hint);
        };
        for role in &action.roles {
            let other = Expr::variable(role.slot, self.variables[role.slot].1);
            action.needs.push(Need::new(Expr::same(partner.clone(), other).denied(), name.span));
        }
        let essential = choices.map(|choices| self.part_choices(choices));
        action.roles.push(Role {
            slot,
            usage: Usage { essential, ..Usage::default() },
            ..Role::default()
        });
    }

    /// Adds the needs that a performer is at what it throws, and sees whom it tells.
    fn add_contact(&self, action: &mut Action) {
        let Some(&(_, ty)) = self.variables.first().filter(|_| !action.is_mishap()) else { return };
        let hears_anyway = |listener: &Expr| {
            action.heard_within.is_some()
                || action.roles.iter().any(|role| listener.slot() == Some(role.slot))
        };
        let listeners = action
            .tells
            .iter()
            .filter_map(|telling| telling.listener.as_ref())
            .filter(|listener| !hears_anyway(listener));
        let contacts = listeners
            .map(|listener| (Op::Sees, listener))
            .chain(action.throws.iter().map(|throw| (Op::At, &throw.thing)));
        let needs: Vec<Expr> = contacts
            .map(|(op, other)| Expr::test(op, vec![Expr::variable(0, ty), other.clone()]))
            .collect();
        // The need to be at a way stays the last of an action that crosses it.
        let end = action.needs.len() - usize::from(action.crosses);
        action
            .needs
            .splice(end..end, needs.into_iter().map(|need| Need::new(need, action.signature.span)));
    }

    /// Tells planners where a thrown thing is meant to end up.
    fn add_landing(&self, action: &mut Action) {
        let (Some(Throw { thing, target, .. }), core) = (action.throws.clone(), self.model.core)
        else {
            return;
        };
        let place = Type::Thing(core.place);
        let is_place = Expr::test(Op::IsKind(core.place), vec![target.clone()]);
        let around = Expr::new(Op::PlaceOf, vec![target.clone()], place);
        let value = match target.ty.kind() {
            Some(kind) if self.model.is_a(kind, core.place) => target,
            _ => Expr::new(Op::If, vec![is_place, target, around], place),
        };
        let change = Change::Set { subject: thing, attribute: core.holder, value };
        action.effects.push(Effect {
            change,
            for_every: Vec::new(),
            condition: None,
            span: action.signature.span,
        });
    }

    /// Refuses a line that would silently do nothing beside the others.
    fn check_coherence(&mut self, action: &Action, block: &Block) {
        let travels = action.travel.is_some();
        for (clause, span) in &block.clauses {
            let (message, hint) = match clause {
                Clause::Speed(_) if !travels && action.throws.is_none() => (
                    "nothing here has a speed",
                    "`speed` goes with `follows`, `throws` or `together go(...)`",
                ),
                Clause::Takes(_) if travels => {
                    ("this action lasts until it arrives", "remove `takes`, or give a `speed`")
                }
                Clause::Follows(..) | Clause::Together(_) | Clause::Throws { .. }
                    if action.crosses && (travels || action.throws.is_some()) =>
                {
                    (
                        "an action that crosses a way does nothing but cross",
                        "move this line to another action",
                    )
                }
                Clause::Throws { .. } if travels => {
                    ("an action cannot both travel and throw", "make it two steps of an event")
                }
                Clause::Prefers(_) if action.roles[0].usage.essential.is_none() => (
                    "this action takes the whole body",
                    "add `uses` with the parts that it cannot do without",
                ),
                Clause::Upon(_) if !action.is_mishap() && (action.roles.len() > 1 || travels) => (
                    "a reflex is taken alone, and on the spot",
                    "put `upon` in a goal that wants this done",
                ),
                _ => continue,
            };
            self.problems.error(*span, message, hint);
        }
    }

    /// Writes out what crossing a way means, so that later layers treat it as any other action.
    fn add_crossing(&self, action: &mut Action) {
        let (core, span) = (self.model.core, action.signature.span);
        let [who, way] = [0, 1].map(|slot| Expr::variable(slot, self.variables[slot].1));
        let place = Type::Thing(core.place);
        let [first, second] =
            core.sides.map(|side| Expr::new(Op::Attribute(side), vec![way.clone()], place));
        let here = Expr::new(Op::PlaceOf, vec![who.clone()], place);
        let value = Expr::new(Op::If, vec![Expr::same(here, first.clone()), second, first], place);
        action.needs.push(Need::new(Expr::test(Op::At, vec![who.clone(), way]), span));
        let change = Change::Set { subject: who, attribute: core.holder, value };
        action.effects.push(Effect { change, for_every: Vec::new(), condition: None, span });
    }
}
