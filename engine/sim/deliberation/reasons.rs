//! Turns what stopped a search into the reason that a person would give.

use super::thinker::Thinker;
use crate::logic::{Bindings, STOP};
use crate::model::*;
use crate::planner::{Obstacle, Snag, UnmetNeed};
use crate::sim::mind::Letdown;
use crate::sim::parts::{Reason, Trouble};

pub(super) fn reason_for(thinker: &Thinker, obstacle: &Obstacle) -> Option<Reason> {
    let Thinker { beliefs, view, .. } = *thinker;
    let of_need = |unmet: &UnmetNeed| Reason::new(beliefs, &unmet.need, unmet.bindings.clone());
    let without_need = |trouble, span| {
        let need = Need::new(Expr::constant(Value::NO, Type::Truth), span);
        Reason { trouble, ..Reason::new(beliefs, &need, Bindings::new()) }
    };
    if let Some(Snag::Futile(action)) = obstacle.snag
        && let Some(trouble) = letdowns(thinker, action)
    {
        return Some(without_need(trouble, view.model[action].signature.span));
    }
    let (last, above) = obstacle.chain.split_last().unzip();
    let knows_none = |&kind: &KindId| {
        beliefs.facts.each_of_kind(view.model.family(kind), &mut |_| STOP).is_continue()
    };
    let lacking = match obstacle.snag {
        Some(Snag::NoneOfKind(kind)) => Some(kind),
        Some(Snag::Futile(_) | Snag::Barred(_)) | None => {
            last.and_then(|last| last.open_kinds().find(knows_none))
        }
    };
    // Words for the wrong time of day would suggest that there is such a thing at some other time.
    let misleads = lacking.is_some() && last.is_some_and(|last| last.need.condition.timed);
    let telling = if misleads { above.unwrap_or_default() } else { &obstacle.chain };
    if let Some(worded) = telling.iter().rfind(|unmet| !unmet.need.otherwise.lines.is_empty()) {
        return Some(of_need(worded));
    }
    if let Some(Snag::Barred(way)) = obstacle.snag {
        return Some(without_need(Trouble::Barred(way), view.model[way.kind()].span));
    }
    if let Some(kind) = lacking {
        let span = last.map_or(view.model[kind].span, |last| last.need.span);
        return Some(without_need(Trouble::NoneOfKind(kind), span));
    }
    let last = last?;
    let holds_now = last.open_kinds().next().is_none()
        && beliefs.holds(&last.need.condition, &mut last.bindings.clone());
    let trouble = if holds_now { Trouble::WouldBeUnmet } else { Trouble::Unmet };
    Some(Reason { trouble, ..of_need(last) })
}

/// Those who have lately refused an action, or else those who were waited for in vain.
fn letdowns(&Thinker { mind, view, .. }: &Thinker, action: ActionId) -> Option<Trouble> {
    let those = |letdown| {
        let rebuffs = mind.agenda.rebuffs(view.now);
        let of_action =
            rebuffs.filter(|rebuff| (rebuff.action, rebuff.letdown) == (action, letdown));
        Some(of_action.map(|rebuff| rebuff.other).collect::<Vec<_>>()).filter(|all| !all.is_empty())
    };
    let refused = those(Letdown::Refused).map(Trouble::Refused);
    refused.or_else(|| those(Letdown::Unanswered).map(Trouble::Unanswered))
}
