//! A search stops at the first need that fails. Another need of the same step may be the real
//! trouble: it is no use waiting for a door to open if one has nothing to take through it.

use super::dependency::reads_whereabouts;
use super::{
    Aim, Budget, Failure, Obstacle, Situation, UnmetNeed, Verdict, Work, plan_ignoring_norms,
};
use crate::base::Time;
use crate::logic::STOP;
use crate::model::Need;

fn may_pass_with_time(situation: Situation, unmet: &UnmetNeed) -> bool {
    let (beliefs, condition) = (situation.evaluator_over(situation.beliefs), &unmet.need.condition);
    let will_change = || beliefs.next_change(condition, &mut unmet.bindings.clone()) != Time::NEVER;
    let has_any = |kind| {
        situation.beliefs.each_of_kind(situation.model.family(kind), &mut |_| STOP).is_break()
    };
    let is_open = unmet.open_kinds().next().is_some();
    condition.timed && if is_open { unmet.open_kinds().all(has_any) } else { will_change() }
}

fn ends_with_time(situation: Situation, obstacle: &Obstacle) -> bool {
    obstacle.snag.is_none()
        && obstacle.chain.last().is_some_and(|last| may_pass_with_time(situation, last))
}

/// If waiting may clear the best obstacle, and would only lead to one that it does not, that one is
/// put before it.
pub fn put_lasting_obstacle_first(situation: Situation, aim: Aim, mut failure: Failure) -> Failure {
    let Some(best) = failure.obstacles.first().filter(|best| ends_with_time(situation, best))
    else {
        return failure;
    };
    let lasting = best.chain.iter().enumerate().rev().find_map(|(depth, unmet)| {
        let needs = match unmet.needed_by {
            None => aim.wants,
            Some(Work::Method(event, method)) => &situation.catalog.summary(event, method).needs,
            Some(work @ Work::Action(_)) => work.needs(situation.model),
        };
        let mut others = needs.iter().filter(|need| need.condition != unmet.need.condition);
        let mut lasting = others
            .find_map(|need| lasting_obstacle(situation, aim, unmet, need, &mut failure.nodes))?;
        lasting.chain.splice(..0, best.chain[..depth].iter().cloned());
        Some(lasting)
    });
    failure.obstacles.splice(..0, lasting);
    failure
}

/// What keeps a need of the same work as `unmet` from ever being met, if anything does.
fn lasting_obstacle(
    situation: Situation,
    aim: Aim,
    unmet: &UnmetNeed,
    need: &Need,
    nodes: &mut usize,
) -> Option<Obstacle> {
    let model = situation.model;
    let variables = unmet.needed_by.map_or(aim.variables, |work| work.variables(model));
    let given = unmet.bindings.get(..variables.len())?;
    let other = UnmetNeed { need: need.clone(), ..unmet.clone() };
    if other.open_kinds().next().is_some()
        || reads_whereabouts(model, &need.condition)
        || unmet
            .needed_by
            .is_some_and(|work| situation.leaves_to_others(work, &need.condition, given))
        || situation.evaluator_over(situation.beliefs).holds(&need.condition, &mut given.into())
    {
        return None;
    }
    let only_that = Aim { variables, given, steps: &[], wants: std::slice::from_ref(need) };
    let found = plan_ignoring_norms(situation, only_that, Budget::EVERYDAY);
    *nodes += found.as_ref().map_or_else(|failure| failure.nodes, |plan| plan.nodes);
    let Failure { obstacles, .. } = found.err().filter(|no| no.verdict == Verdict::Impossible)?;
    if obstacles.iter().any(|obstacle| ends_with_time(situation, obstacle)) {
        return None;
    }
    let mut obstacle = obstacles.into_iter().next()?;
    *obstacle.chain.first_mut()? = other;
    Some(obstacle)
}
