//! Compiles what actions tell.

use super::Compiler;
use super::checker::Checker;
use crate::base::Span;
use crate::model::*;
use crate::syntax::tree::{self, ActionClause};

impl Compiler<'_> {
    /// The time of a sighting of such a fact is kept even if it is no surprise, to outweigh older gossip.
    pub(super) fn mark_what_is_told(&mut self) {
        let Model { actions, attributes, relations, kinds, .. } = &mut self.model;
        for telling in actions.iter().flat_map(|action| &action.tells) {
            match &telling.message {
                Message::That(Subject::Attribute(_, id), _)
                | Message::About(Subject::Attribute(_, id)) => {
                    attributes[id.index()].is_told = true
                }
                Message::That(Subject::Related(id, _), _)
                | Message::About(Subject::Related(id, _)) => relations[id.index()].is_told = true,
                Message::News | Message::Deeds | Message::Deed(..) => {}
            }
        }
        kinds
            .iter()
            .flat_map(|kind| &kind.news)
            .for_each(|id| attributes[id.index()].is_told = true);
    }
}

impl Checker<'_> {
    #[expect(clippy::wildcard_enum_match_arm, reason = "`action_clause` lists every clause")]
    pub fn telling(
        &mut self,
        action: &Action,
        clause: &ActionClause,
        span: Span,
    ) -> Option<Telling> {
        let (teller, listener, message) = match clause {
            ActionClause::Tells(None, message) => (None, None, message),
            ActionClause::Tells(Some(listener), message) => {
                (None, Some(self.agent(listener, "a listener")?), message)
            }
            ActionClause::Asks(other, message) => {
                let teller = self.agent(other, "whoever is asked")?;
                if action.roles[1..].iter().all(|role| Some(role.slot) != teller.slot()) {
                    let hint = "add a `with` line for them, so that they can refuse";
                    return self.problems.fail(other.span, "only a partner can be asked", hint);
                }
                (Some(teller), Some(Expr::variable(0, self.variables[0].1)), message)
            }
            _ => return None,
        };
        let message = match message {
            tree::Message::That(statement) if let Some((call, holds)) = self.as_deed(statement) => {
                let hint = "name an action and all its arguments; to tell only what is remembered, write `about` for `that`";
                self.claim(call, holds, Some(hint).filter(|_| !action.is_mishap()))?
            }
            tree::Message::That(statement) => self.statement(statement)?,
            _ if action.is_mishap() => {
                return self.problems.fail(
                    span,
                    "there is nobody here whose beliefs these could be",
                    "write `tells ... that ...`",
                );
            }
            tree::Message::News => Message::News,
            tree::Message::Deeds => Message::Deeds,
            tree::Message::About(topic) if let Some((call, true)) = self.as_deed(topic) => {
                let (deed, args) = self.deed_pattern(call)?;
                Message::Deed(deed, args, Claiming::AsRemembered)
            }
            tree::Message::About(topic) => {
                let checked = self.expression(topic)?;
                Message::About(self.subject(&checked).or_else(|| {
                    let hint =
                        "name an attribute or a relation, as in `key.place` or `friends(a, b)`";
                    self.problems.fail(topic.span, "this is not one fact", hint)
                })?)
            }
        };
        Some(Telling { teller, listener, message, span, may_be_a_lie: false })
    }

    /// That a deed was done, or was not. With a hint, it is an error to leave any of it open.
    fn claim(&mut self, call: &tree::Call, holds: bool, hint: Option<&str>) -> Option<Message> {
        let (deed, args) = self.deed_pattern(call)?;
        let is_vague = matches!(deed, DeedName::Tag(_)) || args.iter().any(Expr::is_blank);
        if let Some(hint) = hint.filter(|_| holds && is_vague) {
            return self.problems.fail(call.span, "this is too vague to be made up", hint);
        }
        Some(Message::Deed(deed, args, if holds { Claiming::Done } else { Claiming::NotDone }))
    }

    /// A line such as `ann believes key at shed` or `ann remembers steal(bo, key)`.
    #[expect(clippy::wildcard_enum_match_arm, reason = "anything else is reported")]
    pub fn planted_belief(&mut self, line: &tree::Expr) -> Option<SceneChange> {
        let hint = Some("name an action and all its arguments");
        let (believer, message) = match &line.node {
            tree::Node::Believes(who, statement) => match self.as_deed(statement) {
                Some((call, holds)) => (who, self.claim(call, holds, hint)?),
                None => (who, self.statement(statement)?),
            },
            tree::Node::Remembers { who, deed, within: None, doubts: false } => {
                (who, self.claim(deed, true, hint)?)
            }
            _ => {
                let hint = "write a line for each, such as `ann believes key at shed`";
                return self.problems.fail(line.span, "this is not one belief", hint);
            }
        };
        Some(SceneChange::Belief(self.agent(believer, "whoever believes")?.into(), message.into()))
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "anything else is reported")]
    fn subject(&self, read: &Expr) -> Option<Subject> {
        Some(match read.op {
            Op::Attribute(attribute) => Subject::Attribute(read.args[0].clone(), attribute),
            Op::PlaceOf => Subject::Attribute(read.args[0].clone(), self.model.core.holder),
            Op::Related(relation) => Subject::Related(relation, read.args.clone()),
            _ => return None,
        })
    }

    /// The call, if it names a deed and no relation, and whether it is affirmed.
    #[expect(clippy::wildcard_enum_match_arm, reason = "anything else is not a deed")]
    fn as_deed<'e>(&self, statement: &'e tree::Expr) -> Option<(&'e tree::Call, bool)> {
        let is_deed = |name| {
            self.model.names.predicates.get(name).is_none() && self.model.deed_named(name).is_some()
        };
        match &statement.node {
            tree::Node::Call(call) if is_deed(&call.name.text) => Some((call, true)),
            tree::Node::Not(inner) => self.as_deed(inner).map(|(call, holds)| (call, !holds)),
            _ => None,
        }
    }

    fn statement(&mut self, statement: &tree::Expr) -> Option<Message> {
        let checked = self.condition(statement)?;
        let (atom, holds) = checked.literal();
        let fits =
            |read: &Expr, value: &Expr| super::types::always_fits(self.model, value.ty, read.ty);
        let stated = match (&atom.op, &atom.args[..]) {
            (Op::Compare(Comparison::Is), [read, value]) if holds && fits(read, value) => {
                self.subject(read).map(|subject| (subject, value.clone()))
            }
            (Op::At, [thing, place])
                if holds
                    && place
                        .ty
                        .kind()
                        .is_some_and(|kind| self.model.is_a(kind, self.model.core.place)) =>
            {
                Some((Subject::Attribute(thing.clone(), self.model.core.holder), place.clone()))
            }
            _ => self.subject(atom).map(|subject| (subject, Expr::constant(holds, Type::Truth))),
        };
        stated.map(|(subject, value)| Message::That(subject, value)).or_else(|| {
            let hint = "write a relation, `not` and a relation, `thing.attribute is value` or `thing at place`";
            self.problems.fail(statement.span, "this is not one fact", hint)
        })
    }
}
