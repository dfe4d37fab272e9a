//! Captures and restores ties and memories of deeds.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::{Number, Time};
use crate::logic::{Bond, Deed, Facts, Recollection};
use crate::model::*;
use crate::save;
use crate::sim::saving::{Capture, Differences, Translation};
use crate::sim::town::Town;
use crate::sim::world::{Held, World};

fn relations(model: &Model) -> impl Iterator<Item = RelationId> + use<> {
    (0..model.relations.len()).map(RelationId::new)
}

pub fn capture_ties(world: &World) -> Vec<save::Tie> {
    let of_relation = |relation: RelationId| {
        world.ties(relation).all().map(move |(holder, &Held { other, bond, blow })| save::Tie {
            relation: relation.capture(),
            ends: [holder.capture(), other.capture()],
            value: bond.value.0,
            since: bond.since.0,
            cause: bond.cause,
            blow,
        })
    };
    relations(&world.model).flat_map(of_relation).collect()
}

pub fn capture(town: &Town) -> save::Society {
    let (mut deeds, mut positions) = (Vec::new(), FxHashMap::default());
    let mut capture_memory = |memory: &Recollection| {
        let Recollection { ref deed, provenance, certainty, weight, expires, cause } = *memory;
        let position = *positions.entry(&raw const **deed).or_insert_with(|| {
            deeds.push(deed.capture());
            deeds.len() - 1
        });
        save::Recollection(position, provenance.capture(), certainty, weight.0, expires.0, cause)
    };
    let of_agent = |agent: EntityId| {
        (agent.capture(), town.world.recollections(agent).iter().map(&mut capture_memory).collect())
    };
    let memories = town.world.rememberers().into_iter().map(of_agent).collect();
    let (talks, said) = town.talks.capture();
    save::Society {
        ties: capture_ties(&town.world),
        deeds,
        memories,
        talks,
        said,
        plots: town.plots.capture(),
        mused_at: town.mused_at.0,
    }
}

fn tie(saved: &save::Tie, by: &Translation) -> Option<(RelationId, EntityId, Held)> {
    let relation = by.relation(saved.relation)?;
    let Relation { tie, signature, .. } = &by.model[relation];
    let (holder, other) = by.thing(saved.ends[0]).zip(by.thing(saved.ends[1]))?;
    let fits = [holder, other]
        .iter()
        .zip(&signature.parameters)
        .all(|(end, wanted)| by.model.is_a(end.kind(), wanted.kind));
    let bond = Bond {
        value: tie.filter(|_| fits)?.clamp(Number(saved.value)),
        since: Time(saved.since),
        cause: saved.cause,
    };
    Some((relation, holder, Held { other, bond, blow: saved.blow }))
}

/// A tie stays as the run has it, unless the scene now starts it differently.
pub fn restore_ties(
    world: &mut World,
    start: &mut World,
    fresh: &World,
    by: &Translation,
    differences: &mut Differences,
) {
    let before = by.snapshot.baseline.ties.iter().filter_map(|saved| tie(saved, by));
    let before: FxHashMap<_, _> = before
        .map(|(relation, holder, held)| ((relation, holder, held.other), held.bond.value))
        .collect();
    let is_restated = |relation, holder, other| {
        before.get(&(relation, holder, other))
            != fresh.ties(relation).get(holder, other).map(|held| &held.bond.value)
    };
    let name = |relation: RelationId| &by.model[relation].signature.name;
    for saved in &by.snapshot.society.ties {
        match tie(saved, by)
            .filter(|(_, holder, held)| world.exists(*holder) && world.exists(held.other))
        {
            Some((relation, holder, held)) if is_restated(relation, holder, held.other) => {
                differences.change(format!("a tie of {} changed", name(relation)))
            }
            Some((relation, holder, held)) => world.enter_tie(relation, holder, held),
            None => {
                let name =
                    by.old.relations.get(saved.relation as usize).map_or("", |rule| &rule.name);
                differences.lose(format!("a tie of `{name}` no longer fits"));
            }
        }
    }
    for relation in relations(by.model) {
        for (holder, &held) in fresh.ties(relation).all() {
            start.enter_tie(relation, holder, held);
            if is_restated(relation, holder, held.other)
                && world.exists(holder)
                && world.exists(held.other)
            {
                differences.change(format!("a tie of {} changed", name(relation)));
                world.enter_tie(
                    relation,
                    holder,
                    Held { bond: Bond { since: by.now(), ..held.bond }, ..held },
                );
            }
        }
    }
}

pub fn restore_memories(world: &mut World, by: &Translation, differences: &mut Differences) {
    let saved = &by.snapshot.society;
    let deeds: Vec<Option<Arc<Deed>>> =
        saved.deeds.iter().map(|deed| by.deed(deed).map(Arc::new)).collect();
    for (agent, memories) in &saved.memories {
        let Some(agent) = by.thing(*agent).filter(|&agent| world.exists(agent)) else { continue };
        let mut kept = Vec::new();
        for &save::Recollection(deed, provenance, certainty, weight, expires, cause) in memories {
            let (provenance, weight, expires) =
                (by.provenance(provenance), Number(weight), Time(expires));
            match deeds.get(deed).cloned().flatten() {
                Some(deed) => {
                    kept.push(Recollection { deed, provenance, certainty, weight, expires, cause })
                }
                None if by.now() < expires => {
                    differences.lose("a memory is of something that is gone".to_owned())
                }
                None => {}
            }
        }
        world.enter_recollections(agent, kept);
    }
}
