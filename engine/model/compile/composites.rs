//! Writes out a composite action, such as carrying, which is walking and holding at once.

use super::calls::MAX_SIZE;
use super::checker::Checker;
use crate::model::*;
use crate::syntax::tree;

fn greater(a: Expr, b: Expr) -> Expr {
    let test = Expr::test(Op::Compare(Comparison::Greater), vec![a.clone(), b.clone()]);
    let ty = a.ty;
    Expr::new(Op::If, vec![test, a, b], ty)
}

/// Why an action cannot be part of another, if it cannot.
fn unfit(component: &Action) -> Option<&'static str> {
    let does_more = component.crosses
        || component.throws.is_some()
        || component.dodges.is_some()
        || component.heard_within.is_some()
        || !(component.tells.is_empty()
            && component.stops.is_empty()
            && component.chances.is_empty());
    match &component.roles[..] {
        [role] if role.usage.essential.is_none() => {
            Some("it takes the whole body; give it a `uses` line")
        }
        [_] if does_more => Some(
            "a part cannot cross a way, or have `sometimes`, `tells`, `heard`, `stops`, `throws` or `dodges`; move that line here",
        ),
        [_] if component.by_elapsed.is_some() => {
            Some("a part cannot read `elapsed`; move that line here")
        }
        [_] => None,
        _ => Some("it must have one performer and no partner"),
    }
}

impl Checker<'_> {
    pub fn combine(&mut self, action: &mut Action, calls: &[tree::Call], composites: &[ActionId]) {
        let has_own_duration = action.takes.is_some();
        for call in calls {
            if let Some((id, args)) = self.component(action, call, composites) {
                self.absorb(action, id, &args, has_own_duration);
            }
            // Taking the longer of two durations writes each of them twice.
            if action.takes.take_if(|takes| takes.top().size() > MAX_SIZE).is_some() {
                let message = "the longest of these parts' durations grows too large";
                return self.problems.error(call.span, message, "give the whole a `takes` line");
            }
        }
        if action.travel.is_some() && !has_own_duration {
            action.takes = None;
        }
    }

    fn component(
        &mut self,
        whole: &Action,
        call: &tree::Call,
        composites: &[ActionId],
    ) -> Option<(ActionId, Vec<Expr>)> {
        let model = self.model;
        let task = model.names.task(&call.name, self.problems)?;
        let args = self.arguments_of(call, model.signature(task), false)?;
        let hint = match task {
            Task::Event(_) => "it is an event, whose steps come one after another",
            Task::Action(id) if composites.contains(&id) => {
                "it is composite itself; list its parts"
            }
            Task::Action(id) => match unfit(&model[id]) {
                Some(hint) => hint,
                None if args[0].slot() != Some(0) => {
                    "one performer does all the parts; for a partner, write `with`"
                }
                None if model[id].travel.is_some() && whole.travel.is_some() => {
                    "only one part can travel"
                }
                None => return Some((id, args)),
            },
        };
        self.problems.fail(
            call.name.span,
            format!("`{}` cannot be a part of this action", call.name.text),
            hint,
        )
    }

    fn absorb(&self, whole: &mut Action, id: ActionId, args: &[Expr], has_own_duration: bool) {
        let (part, unused) = (&self.model[id], self.variables.len());
        let lift = |expr: &Expr| expr.substitute(args, unused);
        let lift_spread = |spread: &Spread| Spread {
            low: lift(&spread.low),
            high: spread.high.as_ref().map(lift),
        };
        for (arg, parameter) in args.iter().zip(&part.signature.parameters) {
            if !arg.ty.kind().is_some_and(|kind| self.model.is_a(kind, parameter.kind)) {
                let fits = Expr::test(Op::IsKind(parameter.kind), vec![arg.clone()]);
                whole.needs.push(Need::new(fits, part.signature.span));
            }
        }
        whole.needs.extend(part.needs.iter().map(|need| Need {
            condition: lift(&need.condition),
            otherwise: Says {
                blanks: need.otherwise.blanks.iter().map(lift).collect(),
                lines: need.otherwise.lines.clone(),
            },
            ..*need
        }));
        whole.effects.extend(part.effects.iter().map(|effect| effect.substitute(args, unused)));
        whole.shows.extend(
            part.shows.iter().map(|showing| Showing {
                args: showing.args.iter().map(lift).collect(),
                ..*showing
            }),
        );
        let of_its_own = part.spots.iter().filter(|wish| wish.host.is_some());
        whole.spots.extend(
            of_its_own.map(|wish| SpotWish { host: wish.host.as_ref().map(lift), ..*wish }),
        );
        whole.occupies.extend(part.occupies.iter().map(lift));
        whole.speed = whole.speed.take().or(part.speed.as_ref().map(lift));
        let firmness = part.gives_way_above.as_ref().map(lift);
        whole.gives_way_above =
            whole.gives_way_above.take().into_iter().chain(firmness).reduce(greater);
        whole.travel = whole.travel.take().or(part.travel.as_ref().map(|travel| match travel {
            Travel::To(place) => Travel::To(lift(place)),
            Travel::After(quarry, limit) => {
                Travel::After(lift(quarry), Box::new(lift_spread(limit)))
            }
        }));
        if let Some(takes) = part.takes.as_ref().filter(|_| !has_own_duration).map(lift_spread) {
            whole.takes = Some(match whole.takes.take() {
                Some(other) => Spread {
                    high: Some(greater(takes.top().clone(), other.top().clone())),
                    low: greater(takes.low, other.low),
                },
                None => takes,
            });
        }
        if let Some(dulling) = &part.dulling {
            let all = whole.dulling.get_or_insert_default();
            all.sight = all.sight.into_iter().chain(dulling.sight).min();
            all.hearing = all.hearing.into_iter().chain(dulling.hearing).min();
            all.is_woken_by_sounds |= dulling.is_woken_by_sounds;
            all.woken_by.extend(dulling.woken_by.iter().cloned());
        }
        let (usage, part_usage) = (&mut whole.roles[0].usage, &part.roles[0].usage);
        usage
            .essential
            .get_or_insert_default()
            .extend(part_usage.essential.iter().flatten().cloned());
        usage.optional |= part_usage.optional;
        whole.components.push(id);
    }
}
