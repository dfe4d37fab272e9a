//! Stops rules that make things without end.

use crate::base::Problem;
use crate::logic::{Facts, Update};
use crate::model::*;
use crate::sim::town::Town;
use crate::sim::world::World;

/// A number that any town may reach, and how many more for each such thing in its scene.
struct Limit(usize, usize);

/// Of things that act or breed.
const MOST_ACTIVE: Limit = Limit(100_000, 10);
/// Of the agents that one day adds, where those who were made make more. They notice each other, so
/// the town would slow to a halt long before it came to the limit on all that act.
const MOST_GROWTH: Limit = Limit(2_000, 10);
const MOST_THINGS: Limit = Limit(5_000_000, 100);
/// Of happenings in one instant that make things which act or breed.
const MOST_BIRTHS_AT_ONCE: Limit = Limit(10_000, 10);

impl Limit {
    fn given(&self, in_scene: usize) -> usize {
        self.0.saturating_add(self.1.saturating_mul(in_scene))
    }
}

/// Whether updates may be committed. If they would make too much, the town is halted instead.
#[inline]
pub fn admit(
    town: &mut Town,
    effects: impl Fn(&Model) -> &[Effect],
    args: &[Value],
    updates: &[Update],
) -> bool {
    let is_creation = |update: &Update| matches!(update, Update::Create { .. });
    if !updates.iter().any(is_creation) {
        return true;
    }
    let Some((kind, excess)) = excess(town, args, updates) else { return true };
    let makes_kind = |effect: &&Effect| matches!(effect.change, Change::Create { kind: made, .. } if made == kind);
    let span = effects(&town.model).iter().find(makes_kind).map(|effect| effect.span);
    let rule = span.and_then(|span| town.model.rule_at(span)).unwrap_or_default();
    let (now, kind) = (town.now, &town.model[kind].name);
    let (message, hint) = match excess {
        Excess::AtOnce => (
            format!("at {now}, `{rule}` makes one `{kind}` after another without time passing"),
            format!(
                "if each new one makes more, give it a need such as `(count other: {kind}) < 1000`; if it takes no time, give it a `takes`"
            ),
        ),
        Excess::InAll { limit, of } => (
            format!("at {now}, `{rule}` would bring the town to more than {limit} {of}"),
            format!(
                "give it a need such as `(count other: {kind}) < 1000`, have some removed, or put more in the scene"
            ),
        ),
    };
    if !town.is_halted() {
        town.problems.halt(Problem { span, ..Problem::unplaced(message, hint) });
    }
    false
}

enum Excess {
    AtOnce,
    InAll { limit: usize, of: &'static str },
}

/// The limit that some updates would pass, and a kind that they make.
fn excess(town: &mut Town, args: &[Value], updates: &[Update]) -> Option<(KindId, Excess)> {
    let Town { model, world, scenario, rules, problems, now, .. } = town;
    let made = updates.iter().filter_map(|update| match *update {
        Update::Create { kind, count, .. } => Some((kind, count as usize)),
        _ => None,
    });
    let in_scene = scenario.world.count(model.core.thing);
    let is_active = |kind| rules.active_kinds.contains(&kind);
    if let Some((kind, _)) = made.clone().find(|&(kind, _)| is_active(kind)) {
        if problems.count_birth(*now) > MOST_BIRTHS_AT_ONCE.given(in_scene) as u64 {
            return Some((kind, Excess::AtOnce));
        }
        let is_descendant =
            |maker: EntityId| model.is_agent(maker) && !scenario.world.exists(maker);
        if args.first().and_then(|first| first.entity()).is_some_and(is_descendant)
            && model.is_a(kind, model.core.agent)
            && let limit = MOST_GROWTH.given(scenario.world.count(model.core.agent))
            && problems.growth_today(world.count(model.core.agent), *now) > limit
        {
            return Some((kind, Excess::InAll { limit, of: "new agents in one day" }));
        }
        let count = |world: &World| -> usize {
            rules.active_kinds.iter().map(|&kind| world.count_exactly(kind)).sum()
        };
        let more: usize =
            made.clone().filter(|&(kind, _)| is_active(kind)).map(|(_, count)| count).sum();
        let limit = MOST_ACTIVE.given(count(&scenario.world));
        if count(world) + more > limit {
            return Some((kind, Excess::InAll { limit, of: "things that act or breed" }));
        }
    }
    let (kind, _) = made.clone().max_by_key(|&(_, count)| count)?;
    let (limit, more) = (MOST_THINGS.given(in_scene), made.map(|(_, count)| count).sum::<usize>());
    (world.count(model.core.thing) + more > limit)
        .then_some((kind, Excess::InAll { limit, of: "things" }))
}
