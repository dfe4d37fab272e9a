//! Where a kind has too many things to go through for one plan, picks those worth a look.

use super::View;
use crate::base::draw_lot;
use crate::logic::{Evaluator, GO_ON};
use crate::model::{EntityId, KindRange};

/// The things in sight and in the nearest places, and an even draw from all those that the scene
/// began with. `None` if there are no more than `size` of those.
pub fn sample(
    view: &View,
    beliefs: Evaluator,
    agent: EntityId,
    kinds: KindRange,
    size: usize,
) -> Option<Vec<EntityId>> {
    let (start, model) = (&view.scenario.world, view.model);
    let total = start.rows_of(kinds);
    if total <= size {
        return None;
    }
    let mut things = Vec::new();
    let _ = beliefs.facts.each_in_sight(agent, kinds, view.now, &mut |thing| {
        things.push(thing);
        GO_ON
    });
    let here = beliefs.position(agent).unwrap_or_default();
    for place in view.world.ground.cover().nearest_places(here, size / 2) {
        if model.is_a(kinds.first, model.core.place) {
            things.extend(beliefs.outwards(place));
        } else if things.len() < size {
            let _ = beliefs.facts.each_referrer(model.core.holder, place, kinds, &mut |thing| {
                things.push(thing);
                GO_ON
            });
        }
    }
    let row = |draw: u64| (draw_lot([beliefs.facts.lot(agent), draw]) % total as u64) as usize;
    things.extend((0..size as u64 / 2).filter_map(|draw| start.thing_in_row(kinds, row(draw))));
    beliefs.count_looks(things.len());
    things.retain(|thing| kinds.contains(thing.kind()));
    things.sort_unstable();
    things.dedup();
    Some(things)
}
