//! Holds an action against the truth.

use crate::logic::{Bindings, Facts, Updates};
use crate::model::*;
use crate::planner::Work;
use crate::sim::mind::GlimpseLog;
use crate::sim::parts::{Reason, SetbackCause};
use crate::sim::town::Town;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Others have yet to see to their share of the needs.
    Asking,
    Start,
    End,
}

/// Checks the needs of some work. If one fails, the agent learns what it had wrong.
pub fn verify(
    town: &mut Town,
    agent: EntityId,
    work: Work,
    args: &[Value],
    stage: Stage,
) -> Result<(), SetbackCause> {
    let (view, bindings) = (town.view(), &mut Bindings::from_slice(args));
    let mind = view.minds.get(agent).ok_or(SetbackCause::Unknown)?;
    let is_excused = |need: &Need| match stage {
        Stage::Asking => view.with_situation(mind, |situation| {
            situation.leaves_to_others(work, &need.condition, args)
        }),
        Stage::Start => false,
        Stage::End => work.needs_only_at_start(view.model, need),
    };
    let unmet = view.with_truth(|truth| {
        work.needs(view.model).iter().find(|need| !truth.meets(need, bindings) && !is_excused(need))
    });
    let is_gone = |&thing: &EntityId| matches!(work, Work::Action(_)) && !view.world.exists(thing);
    let gone = args.iter().filter_map(|arg| arg.entity()).find(is_gone);
    let why = match (unmet, gone) {
        (Some(need), _) => {
            SetbackCause::Unmet(Box::new(Reason::new(view.truth(), need, bindings.clone())))
        }
        (None, Some(thing)) => SetbackCause::Gone(thing),
        (None, None) => return Ok(()),
    };
    // Reading it again with nothing hidden is what gives the glimpses to learn from.
    let log = GlimpseLog::default();
    {
        let revealed = view.beliefs(mind).all_seeing().noting(&log);
        if let Some(thing) = gone {
            revealed.exists(thing);
        }
        if let Some(need) = unmet.filter(|need| !need.is_belief) {
            revealed.evaluator().holds(&need.condition, bindings);
        }
    }
    town.senses().find_out(agent, &log.into_glimpses(), None);
    Err(why)
}

/// What some effects would change now. `None`, with a report, if one of them cannot take place.
pub fn resolve(
    town: &mut Town,
    effects: impl Fn(&Model) -> &[Effect],
    args: &[Value],
) -> Option<Updates> {
    let (view, bindings) = (town.view(), &mut Bindings::from_slice(args));
    let resolved = view.with_truth(|truth| truth.resolve(effects(view.model), bindings));
    resolved.map_err(|fault| town.report(fault)).ok()
}
