//! Needs and effects that make no difference.

use rustc_hash::FxHashSet;

use super::possibility::{Possibilities, effects_of_rules, effects_on_timeline};
use super::{Findings, Scene};
use crate::base::Code;
use crate::model::*;

/// The relation, its arguments and whether it is to hold.
fn related(effect: &Effect) -> Option<(RelationId, &[Expr], bool)> {
    let Change::Relate { relation, ref args, holds } = effect.change else { return None };
    Some((relation, args, holds))
}

pub(super) fn check(model: &Model, findings: &mut Findings) {
    model.actions.iter().for_each(|action| effects(action, findings));
}

fn effects(action: &Action, findings: &mut Findings) {
    for (index, effect) in action.effects.iter().enumerate() {
        let Some((relation, args, holds)) = related(effect) else { continue };
        let is_needed = |need: &Need| {
            let (atom, wanted) = need.condition.literal();
            !need.is_belief
                && (&atom.op, &atom.args[..], wanted) == (&Op::Related(relation), args, holds)
        };
        // It may be there to outweigh the opposite effect.
        let mut others = action.effects.iter().filter_map(related);
        let is_opposed = others.any(|(id, _, other_holds)| (id, other_holds) == (relation, !holds));
        let mut earlier = action.effects[..index].iter().filter(|other| other.is_certain());
        let hint = if action.needs.iter().any(is_needed) && !is_opposed {
            "the action needs this to be so already"
        } else if earlier.any(|other| related(other) == related(effect)) {
            "an earlier effect does the same"
        } else {
            continue;
        };
        findings.add(Code::Redundant, effect.span, "this effect changes nothing", hint);
    }
}

/// A need of named things that holds for good, and an effect that ends what never holds.
pub(super) fn check_in_scene(
    model: &Model,
    scene: &Scene,
    possible: &Possibilities,
    findings: &mut Findings,
) {
    let effects = effects_of_rules(model).chain(effects_on_timeline(scene));
    let changing: FxHashSet<RelationId> = effects.filter_map(related).map(|(id, ..)| id).collect();
    for effect in model.actions.iter().flat_map(|action| &action.effects) {
        if let Some((id, _, false)) = related(effect)
            && possible.obstacle(&Expr::test(Op::Related(id), Vec::new())).is_some()
        {
            let hint = format!("nothing ever makes `{}` hold", model[id].signature.name);
            findings.add(Code::Redundant, effect.span, "this effect changes nothing", hint);
        }
    }
    let truth = scene.scenario.world.evaluator(scene.scenario.start);
    for Need { condition, span, .. } in model.actions.iter().flat_map(|action| &action.needs) {
        if let (Op::Related(id), [_, ..]) = (&condition.op, &condition.args[..])
            && condition.args.iter().all(|arg| matches!(arg.op, Op::Constant(_)))
            && !(changing.contains(id) || model[*id].is_public || model[*id].is_secret)
            && truth.holds(condition, &mut Default::default())
        {
            let hint =
                format!("no effect changes `{}`; is one missing?", model[*id].signature.name);
            findings.add(Code::Redundant, *span, "this need is always met", hint);
        }
    }
}
