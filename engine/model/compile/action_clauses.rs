//! Compiles each clause of an action, a mishap or an occasion.

use super::checker::Checker;
use crate::base::{Number, Span};
use crate::model::*;
use crate::syntax::tree::{self, ActionClause, Clause, Name, PartChoices};

impl Checker<'_> {
    pub fn line_of_action(&mut self, action: &mut Action, clause: &Clause, span: Span) {
        match clause {
            Clause::OfAction(clause) => self.action_clause(action, clause, span),
            Clause::Priority(value) => {
                self.amount(&mut action.terms.priority, value, Type::Number, "priority")
            }
            Clause::Upon(call) => action.upon.extend(self.upon(call, !action.is_mishap())),
            Clause::UponStir(stir, call, other) => {
                action.upon_stirs.extend(self.upon_stir(*stir, call, other.as_ref(), false))
            }
            Clause::OfDeed(clause) => self.deed_clause(&mut action.remembrance, clause, span),
            Clause::Effect(effect) => action.effects.extend(self.effect(effect)),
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
            // `needs`, `costs`, `access` and `compile_occasions` read these.
            Clause::Needs(_)
            | Clause::Otherwise(_)
            | Clause::Costs(_)
            | Clause::OnlyFor(_)
            | Clause::OnlyWithin(_)
            | Clause::OfOccasion(_) => {}
            // The grammar allows none of these in an action.
            Clause::When(_)
            | Clause::Look(_)
            | Clause::OfGoal(_)
            | Clause::OfEvent(_)
            | Clause::OfGroup(_)
            | Clause::OfNorm(_)
            | Clause::OfMotion(_)
            | Clause::OfStory(_)
            | Clause::OfQuestion(_)
            | Clause::OfPhase(_) => {}
        }
    }

    fn action_clause(&mut self, action: &mut Action, clause: &ActionClause, span: Span) {
        match clause {
            ActionClause::Occupies(thing) => {
                action.occupies.extend(self.thing(thing, "what is occupied"))
            }
            ActionClause::Takes(spread) => {
                let takes = self.duration(spread);
                self.set_once(&mut action.takes, takes, "takes", span);
            }
            ActionClause::Uses(choices) => {
                let parts = self.part_choices(choices);
                action.roles[0].usage.essential.get_or_insert_default().extend(parts);
            }
            ActionClause::Prefers(names) => self
                .parts(names)
                .into_iter()
                .for_each(|parts| action.roles[0].usage.optional |= parts),
            ActionClause::Resumes(resumes) => action.resumes = *resumes,
            ActionClause::GivesWayAbove(worth) => {
                self.amount(&mut action.gives_way_above, worth, Type::Number, "gives way above")
            }
            ActionClause::With(name, choices) => self.add_partner(action, name, choices.as_ref()),
            ActionClause::Looks(who, mood, condition) => {
                action.emotions.extend(self.emotion(who.as_ref(), *mood, condition.as_ref(), span))
            }
            ActionClause::Turn => action.is_turn = true,
            ActionClause::FromAfar => action.terms.is_remote = true,
            ActionClause::Waits(patience) => {
                self.amount(&mut action.terms.patience, patience, Type::Duration, "waits up to")
            }
            ActionClause::Follows(quarry, limit) => {
                let (quarry, limit) =
                    (self.thing(quarry, "what is followed"), self.duration(limit));
                let travel =
                    quarry.zip(limit).map(|(quarry, limit)| Travel::After(quarry, Box::new(limit)));
                self.set_once(&mut action.travel, travel, "follows", span);
            }
            ActionClause::Dodges(thing) => {
                let thing = self.thing(thing, "what is dodged");
                self.set_once(&mut action.dodges, thing, "dodges", span);
            }
            ActionClause::AboutEvery(period) => {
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
            ActionClause::Stops(agent) => {
                action.stops.extend(self.agent(agent, "whoever is stopped"))
            }
            ActionClause::Speed(speed) => {
                self.amount(&mut action.speed, speed, Type::Number, "speed")
            }
            ActionClause::Heard(range) => {
                self.amount(&mut action.heard_within, range, Type::Distance, "heard within")
            }
            ActionClause::Seen(range) => {
                self.amount(&mut action.seen_within, range, Type::Distance, "seen within")
            }
            ActionClause::Sight(range) => {
                let range = self.range_of_sense(range.as_ref(), "sees");
                let dulling = action.dulling.get_or_insert_default();
                self.set_once(&mut dulling.sight, range, "sees", span);
            }
            ActionClause::Hearing(range) => {
                let range = self.range_of_sense(range.as_ref(), "hears");
                let dulling = action.dulling.get_or_insert_default();
                self.set_once(&mut dulling.hearing, range, "hears", span);
            }
            ActionClause::Woken { by_sounds, by } => {
                let dulling = action.dulling.get_or_insert_default();
                dulling.is_woken_by_sounds |= by_sounds;
                dulling.woken_by.extend(by.iter().filter_map(|call| self.waker(call)));
            }
            ActionClause::Throws { thing, target, scatter: given } => {
                let mut scatter = None;
                given.iter().for_each(|given| {
                    self.amount(&mut scatter, given, Type::Distance, "give or take")
                });
                let fixed = scatter.as_ref().and_then(|scatter| scatter.as_constant()?.number());
                if let Some((given, fixed)) = given.as_ref().zip(fixed)
                    && fixed.thousandths() > WIDEST_SCATTER
                {
                    let hint = "a throw may stray by 20 km at most";
                    self.problems.error(given.span, "this is too far", hint);
                }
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
            ActionClause::Sometimes { percent, instead, outcome } => {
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
            // `conditions_with_reasons` reads this, with the `otherwise` below it.
            ActionClause::RefusedIf(_) => {}
            // `action` reads these later, since they build on the roles and parts.
            ActionClause::Talk(_)
            | ActionClause::Together(_)
            | ActionClause::Shows(..)
            | ActionClause::Spot(_)
            | ActionClause::Tells(..)
            | ActionClause::Asks(..) => {}
        }
    }

    /// A number, duration or distance of zero or more.
    fn amount(&mut self, place: &mut Option<Expr>, given: &tree::Expr, ty: Type, keyword: &str) {
        let role = format!("what follows `{keyword}`");
        let checked = self.check_as(given, ty, &role);
        self.not_negative(checked.as_ref(), &role, given.span);
        self.set_once(place, checked, keyword, given.span);
    }

    /// In millimetres. With no distance given, the sense is shut off.
    fn range_of_sense(&mut self, given: Option<&tree::Expr>, verb: &str) -> Option<i64> {
        let Some(given) = given else { return Some(0) };
        let mut range = None;
        self.amount(&mut range, given, Type::Distance, &format!("{verb} within"));
        range?.as_constant().and_then(Value::number).map(Number::thousandths).or_else(|| {
            let hint = format!("write one such as `{verb} within 5 metres`");
            self.problems.fail(given.span, "this must be a fixed distance", hint)
        })
    }

    fn waker(&mut self, call: &tree::Call) -> Option<Upon> {
        let upon = self.upon(call, false)?;
        match upon.slots.iter().position(|slot| slot.is_some_and(|slot| slot > 0)) {
            Some(position) => self.problems.fail(
                call.arguments[position].span,
                "`woken by` can name only the performer",
                "write `_` here",
            ),
            None => Some(upon),
        }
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
}
