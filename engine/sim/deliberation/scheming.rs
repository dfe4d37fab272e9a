//! Whether an agent may scheme, and what it makes of how a scheme is going.

use super::View;
use crate::base::{MINUTE, Time};
use crate::logic::{Fact, Facts};
use crate::model::*;
use crate::planner::{self, Aim, Awaited, Budget, Failure, Motive, Move, Plan, Situation, Wits};
use crate::sim::mind::{Entry, Mind};

/// How it stands with what a schemer is waiting for.
pub enum Sequel {
    /// It looks again at this time, if not before.
    NotYet(Time),
    SeenDone,
    /// It is due, and nothing in view says otherwise.
    TakenAsDone,
    /// It is long overdue, and plainly not done.
    NotDone,
}

/// Like `planner::plan`, with schemes for one who imagines minds and has `nodes` to spend on them.
pub fn plan_with_others(
    situation: Situation,
    mind: &Mind,
    aim: Aim,
    (budget, nodes): (Budget, usize),
) -> Result<Plan, Failure> {
    let Situation { model, agent, now, .. } = situation;
    if !model.imagines_minds(agent) {
        return planner::plan(situation, aim, budget);
    }
    let has_waited_for = |motive: &Motive| {
        mind.intrigue.as_ref().is_some_and(|intrigue| intrigue.has_waited_for(motive, now))
    };
    let wits = Wits { depth: model[agent.kind()].imagines, nodes, has_waited_for: &has_waited_for };
    planner::plan_with_others(situation, aim, budget, wits)
}

/// Until when an agent looks for no scheme for a goal.
pub fn pause(mind: &Mind, goal: GoalId, now: Time) -> Option<Time> {
    mind.intrigue.as_ref()?.pause(goal, now)
}

pub fn sequel(view: &View, mind: &Mind, awaited: &Awaited) -> Sequel {
    let (believed, holder) = (view.beliefs(mind), view.model.core.holder);
    let has_come_about = |(fact, value): &(Fact, Value)| believed.evaluator().fact(fact) == *value;
    let would_be_seen = |(fact, value): &(Fact, Value)| match (fact, value.entity()) {
        (&Fact::Attribute(thing, id), Some(there))
            if id == holder && believed.eye.shows(there, thing.kind()) =>
        {
            true
        }
        (Fact::Exists(thing), _) => believed.exists(*thing) && believed.perceives_fact(fact),
        _ => believed.perceives_fact(fact),
    };
    let Awaited { outcomes, takes, since, .. } = awaited;
    let since = since.unwrap_or(view.now);
    let (due, overdue) = (since + (takes + takes / 2 + MINUTE), since + (2 * takes + 5 * MINUTE));
    if !outcomes.is_empty() && outcomes.iter().all(has_come_about) {
        Sequel::SeenDone
    } else if view.now < due {
        Sequel::NotYet(due)
    } else if !outcomes.iter().any(|outcome| !has_come_about(outcome) && would_be_seen(outcome)) {
        Sequel::TakenAsDone
    } else if view.now < overdue {
        Sequel::NotYet(overdue)
    } else {
        Sequel::NotDone
    }
}

/// Whether a schemer who has come to one of its levers has learnt, on the way, that it would not work.
pub fn is_overtaken(view: &View, mind: &Mind, entry: &Entry) -> bool {
    let scheme = entry.execution.as_ref().and_then(|execution| execution.plan.scheme.as_ref());
    let Some((scheme, next)) = scheme.zip(entry.next_step()) else { return false };
    let is_next =
        |it: &Move| it.is_lever && Some(it.action) == next.action() && it.args == next.args;
    scheme.moves.iter().position(is_next).is_some_and(|position| {
        !view.with_situation(mind, |situation| {
            planner::still_holds(situation, &scheme.moves[position..])
        })
    })
}
