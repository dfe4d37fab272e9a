//! To replay a plan, an effect on everyone need be imagined only for those whom the plan is about.

use smallvec::SmallVec;

use super::{Aim, Step, Work};
use crate::model::*;

pub struct Focus {
    /// Those that the plan reads only of its own things.
    attributes: SmallVec<[AttributeId; 4]>,
    things: Vec<EntityId>,
}

/// The variable and the attribute of an effect such as `p.cheer rises by 1 for every p: Person`.
fn broadcast<'e>(model: &Model, effect: &'e Effect) -> Option<(&'e Binder, AttributeId)> {
    let ([binder], Change::Set { subject, attribute, .. } | Change::Add { subject, attribute, .. }) =
        (&effect.for_every[..], &effect.change)
    else {
        return None;
    };
    // The engine itself reads references and tags, in ways that no expression shows.
    let is_plain = model[*attribute].ty.kind().is_none() && !model[*attribute].is_layer;
    (is_plain && subject.slot() == Some(binder.slot)).then_some((binder, *attribute))
}

impl Focus {
    /// `None` if it would spare nothing.
    pub fn of(model: &Model, aim: Aim, steps: &[Step]) -> Option<Self> {
        let effects =
            steps.iter().filter_map(Step::action).flat_map(|action| &model[action].effects);
        let mut attributes: SmallVec<[AttributeId; 4]> =
            effects.filter_map(|effect| Some(broadcast(model, effect)?.1)).collect();
        if attributes.is_empty() {
            return None;
        }
        let mut note_reads = |expr: &Expr, parameters: usize| {
            expr.visit(&mut |part| {
                if let Op::Attribute(read) = part.op
                    && part.args[0].slot().is_none_or(|slot| slot >= parameters)
                {
                    attributes.retain(|attribute| *attribute != read);
                }
            })
        };
        model.groups.iter().for_each(|group| note_reads(&group.members, 1));
        aim.wants.iter().for_each(|want| note_reads(&want.condition, aim.given.len()));
        // A breach adds to what a step costs.
        for norm in &model.norms {
            [&norm.when, &norm.keepers].into_iter().for_each(|expr| note_reads(expr, 1));
        }
        for step in steps {
            let mut note = |expr: &Expr| note_reads(expr, step.args.len());
            step.work.needs(model).iter().for_each(|need| note(&need.condition));
            if let Work::Method(event, method) = step.work {
                model[event].methods[method as usize].costs.iter().for_each(&mut note);
            }
            let Some(action) = step.action().map(|action| &model[action]) else { continue };
            action
                .takes
                .iter()
                .flat_map(Spread::ends)
                .chain(&action.speed)
                .chain(&action.costs)
                .for_each(&mut note);
            if let Some(Travel::To(target) | Travel::After(target, _)) = &action.travel {
                note(target);
            }
            for effect in &action.effects {
                effect.change.reads().into_iter().chain(&effect.condition).for_each(&mut note);
                if let Change::Create { kind, .. } = effect.change {
                    model[kind]
                        .starts
                        .iter()
                        .flat_map(|start| start.value.ends())
                        .for_each(&mut note);
                }
            }
        }
        let args = steps.iter().flat_map(|step| &step.args).chain(aim.given);
        let mut things: Vec<EntityId> = args.filter_map(|arg| arg.entity()).collect();
        things.sort_unstable();
        things.dedup();
        (!attributes.is_empty()).then_some(Self { attributes, things })
    }

    /// Effects that do the same to all that the plan reads.
    pub fn narrow(&self, model: &Model, effects: &[Effect]) -> Vec<Effect> {
        let mut narrowed = Vec::new();
        for effect in effects {
            let Some((binder, _)) = broadcast(model, effect)
                .filter(|(_, attribute)| self.attributes.contains(attribute))
            else {
                narrowed.push(effect.clone());
                continue;
            };
            let ty = Type::Thing(binder.kind);
            for &thing in self.things.iter().filter(|thing| model.is_a(thing.kind(), binder.kind)) {
                let is_this_thing =
                    Expr::same(Expr::variable(binder.slot, ty), Expr::constant(thing, ty));
                let condition =
                    Expr::all([is_this_thing].into_iter().chain(effect.condition.clone()));
                narrowed.push(Effect { condition: Some(condition), ..effect.clone() });
            }
        }
        narrowed
    }
}
