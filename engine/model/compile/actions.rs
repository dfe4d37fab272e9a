//! Compiles the body of an action or a mishap.

use super::checker::Checker;
use super::elapsed::may_read_elapsed;
use crate::model::*;
use crate::syntax::tree::{ActionClause, Block, Clause};

/// Whether a condition is about where the agent in `slot` is.
fn reads_whereabouts(model: &Model, condition: &Expr, slot: Slot) -> bool {
    condition.contains(&mut |part| {
        let is_spatial = matches!(part.op.input(), OpInput::Positions)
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
    #[expect(clippy::wildcard_enum_match_arm, reason = "`line_of_action` lists every clause")]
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
                && !matches!(
                    clause,
                    Clause::Says(..)
                        | Clause::OfAction(
                            ActionClause::Uses(_)
                                | ActionClause::Prefers(_)
                                | ActionClause::GivesWayAbove(_)
                        )
                )
            {
                let hint = "the engine moves agents; put conditions on a way with `crossed by`";
                let message = "`go` may only have `says`, `uses`, `prefers` and `gives way`";
                self.problems.error(*span, message, hint);
            } else {
                self.may_read_elapsed = !action.is_mishap() && may_read_elapsed(clause);
                self.line_of_action(&mut action, clause, *span);
                self.may_read_elapsed = false;
            }
        }
        // Before a conversation's own lines, which ask where the needs put everyone.
        for (clause, span) in &block.clauses {
            if let Clause::OfAction(ActionClause::Spot(wish)) = clause {
                self.spot_wish(&mut action, wish, *span);
            }
        }
        // These build on the roles and parts that the other lines have given.
        for (clause, span) in &block.clauses {
            let Clause::OfAction(clause) = clause else { continue };
            match clause {
                ActionClause::Together(calls) => self.combine(&mut action, calls, composites),
                ActionClause::Talk(beats) => self.conversation(&mut action, beats),
                ActionClause::Shows(who, call) => {
                    let showing = self.showing(&action, who.as_ref(), call);
                    action.shows.extend(showing);
                }
                ActionClause::Tells(..) | ActionClause::Asks(..) => {
                    let telling = self.telling(&action, clause, *span);
                    action.tells.extend(telling);
                }
                _ => {}
            }
        }
        self.finish_spot_wishes(&mut action);
        let has_takes_line = block
            .clauses
            .iter()
            .any(|(clause, _)| matches!(clause, Clause::OfAction(ActionClause::Takes(_))));
        self.set_elapsed_aside(&mut action, has_takes_line);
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

    /// Adds the needs that a performer is at what it throws, and sees whom it tells.
    fn add_contact(&self, action: &mut Action) {
        let Some(&(_, ty)) =
            self.variables.first().filter(|_| !action.is_mishap() && !action.is_turn)
        else {
            return;
        };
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
    #[expect(clippy::wildcard_enum_match_arm, reason = "`line_of_action` lists every clause")]
    fn check_coherence(&mut self, action: &Action, block: &Block) {
        let travels = action.travel.is_some();
        for (clause, span) in &block.clauses {
            let (message, hint) = match clause {
                Clause::OfAction(ActionClause::Speed(_)) if !travels && action.throws.is_none() => {
                    (
                        "nothing here has a speed",
                        "`speed` goes with `follows`, `throws` or `together go(...)`",
                    )
                }
                Clause::OfAction(ActionClause::Takes(_)) if travels => {
                    ("this action lasts until it arrives", "remove `takes`, or give a `speed`")
                }
                Clause::OfAction(
                    ActionClause::Follows(..)
                    | ActionClause::Together(_)
                    | ActionClause::Throws { .. },
                ) if action.crosses && (travels || action.throws.is_some()) => (
                    "an action that crosses a way does nothing but cross",
                    "move this line to another action",
                ),
                Clause::OfAction(ActionClause::Throws { .. }) if travels => {
                    ("an action cannot both travel and throw", "make it two steps of an event")
                }
                Clause::OfAction(ActionClause::Prefers(_))
                    if action.roles[0].usage.essential.is_none() =>
                {
                    (
                        "this action takes the whole body",
                        "add `uses` with the parts that it cannot do without",
                    )
                }
                Clause::OfAction(ActionClause::Woken { by_sounds: true, .. })
                    if action.dulling.as_ref().is_some_and(|dulled| dulled.hearing == Some(0)) =>
                {
                    (
                        "no sound wakes someone who hears nothing",
                        "remove `hears nothing`: with `woken by`, only what wakes is heard",
                    )
                }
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
