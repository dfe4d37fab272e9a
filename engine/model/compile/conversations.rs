//! Compiles the course of a conversation. Its turns are compiled as the actions that they are.

use super::checker::Checker;
use crate::base::Number;
use crate::model::*;
use crate::syntax::tree::{self, Name};

const USUAL_PACE: Number = Number::whole(4);

impl Checker<'_> {
    pub fn conversation(&mut self, action: &mut Action, written: &[tree::Beat]) {
        let usual = Spread { low: Expr::constant(USUAL_PACE, Type::Duration), high: None };
        let pace = action.takes.take().unwrap_or(usual);
        let beats: Vec<_> = written.iter().map(|beat| self.beat(beat, written)).collect();
        let Some(beats) = beats.into_iter().collect::<Option<Vec<Beat>>>() else { return };

        // Planners reckon with the way through it that takes the first of each choice.
        let (mut position, mut turns) = (0, 0);
        while let Some(beat) = beats.get(position) {
            turns += i64::from(matches!(beat, Beat::Turn(_)));
            position = match *beat {
                Beat::Jump(target) => target.max(position + 1),
                Beat::Turn(_) | Beat::Menu { .. } | Beat::Unless(..) => position + 1,
            };
        }
        let in_all = |each: &Expr| match each.as_constant() {
            Some(Value(each)) => Expr::constant(Value(each.saturating_mul(turns)), Type::Duration),
            None => {
                let sides = vec![each.clone(), Expr::constant(Number::whole(turns), Type::Number)];
                Expr::new(Op::Arithmetic(Operator::Multiply, Site(None)), sides, Type::Duration)
            }
        };
        action.takes =
            Some(Spread { low: in_all(&pace.low), high: pace.high.as_ref().map(in_all) });
        action.conversation = Some(Conversation { beats, pace });
        self.keep_together(action);
    }

    /// Adds the need that the opener is at each partner whom no need places.
    fn keep_together(&self, action: &mut Action) {
        let variable = |slot: Slot| Expr::variable(slot, self.variables[slot].1);
        for Role { slot, .. } in action.roles.iter().skip(1).filter(|_| !action.terms.is_remote) {
            let places_them = |need: &Need| {
                need.condition.op == Op::At && need.condition.args.contains(&variable(*slot))
            };
            if !action.needs.iter().any(places_them) {
                let together = Expr::test(Op::At, vec![variable(0), variable(*slot)]);
                action.needs.push(Need::new(together, action.signature.span));
            }
        }
    }

    fn turn_named(&self, name: &Name) -> Option<Turn> {
        let Task::Action(action) = self.model.names.tasks.get(&name.text)? else { return None };
        let speaker = &self.model[action].signature.parameters.first()?.name;
        Some(Turn { action, speaker: self.variables.iter().position(|(name, _)| name == speaker)? })
    }

    fn beat(&mut self, beat: &tree::Beat, all: &[tree::Beat]) -> Option<Beat> {
        Some(match beat {
            tree::Beat::Turn(name) => Beat::Turn(self.turn_named(name)?),
            tree::Beat::Unless(condition, target) => {
                Beat::Unless(self.condition(condition)?, *target)
            }
            tree::Beat::Jump(target) => Beat::Jump(*target),
            tree::Beat::Menu { replies, if_none } => {
                let replies: Vec<_> = replies.iter().map(|reply| self.reply(reply, all)).collect();
                Beat::Menu {
                    replies: replies.into_iter().collect::<Option<_>>()?,
                    if_none: *if_none,
                }
            }
        })
    }

    fn reply(&mut self, reply: &tree::Reply, all: &[tree::Beat]) -> Option<Reply> {
        let tree::Reply { leads_to, ref when, ref priority, is_once, ref again_after } = *reply;
        let mut check = |given: &Option<tree::Expr>, ty, role| match given {
            Some(given) => self.check_as(given, ty, role).map(Some),
            None => Some(None),
        };
        let when = check(when, Type::Truth, "a condition");
        let priority = check(priority, Type::Number, "a priority");
        let again_after = check(again_after, Type::Duration, "what follows `after`");
        let tree::Beat::Turn(name) = all.get(leads_to)? else { return None };
        Some(Reply {
            turn: self.turn_named(name)?,
            leads_to,
            when: when?,
            priority: priority?,
            is_once,
            again_after: again_after?,
        })
    }
}
