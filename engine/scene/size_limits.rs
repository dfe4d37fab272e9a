//! Counts what a scene would make, so that one that is too large is refused before any of it is.

use super::entries::{Door, Entry, MAX_COUNT};
use super::values::StartingValue;
use crate::base::Problems;
use crate::model::{KindId, Model};

const MAX_THINGS: f64 = 2.0 * MAX_COUNT as f64;
/// Pairs of housemates that are related, and of a thing and someone who knows its secrets.
const MAX_PAIRS: f64 = 1e8;
pub const MAX_HOLDING_DEPTH: usize = 8;

fn held(holds: &[(KindId, u32)], sizes: &[f64]) -> f64 {
    holds.iter().map(|&(kind, count)| f64::from(count) * sizes[kind.index()]).sum()
}

/// For each kind, how many things one of it makes, counting what it holds `levels` deep.
fn sizes(model: &Model, levels: usize) -> Vec<f64> {
    (0..levels).fold(vec![1.0; model.kinds.len()], |sizes, _| {
        model.kinds.iter().map(|kind| 1.0 + held(&kind.holds, &sizes)).collect()
    })
}

fn household(entry: &Entry) -> f64 {
    f64::from(entry.household.0).midpoint(entry.household.1.into())
}

/// How many things each member of an entry makes, with its contents, rooms, door and home.
fn things_per_member(entry: &Entry, model: &Model, sizes: &[f64]) -> f64 {
    let whole =
        |kind: KindId, holds: Option<&[_]>| 1.0 + held(holds.unwrap_or(&model[kind].holds), sizes);
    let door = if let Door::Way(door) = &entry.door { Some(&**door) } else { None };
    let homes = entry.settings.iter().map(|(_, given, _)| match *given {
        StartingValue::New(kind) => whole(kind, None) / household(entry),
        StartingValue::Range(..)
        | StartingValue::Among(_)
        | StartingValue::Named(_)
        | StartingValue::Any(_)
        | StartingValue::Nearest(_) => 0.0,
    });
    let parts = entry.rooms.iter().chain(door).map(|part| things_per_member(part, model, sizes));
    whole(entry.kind, entry.holds.as_deref()) + homes.chain(parts).sum::<f64>()
}

/// False, with an error, if it is past a limit.
pub fn fits(entries: &[Entry], model: &Model, problems: &mut Problems) -> bool {
    let [sizes, deeper] =
        [MAX_HOLDING_DEPTH - 1, MAX_HOLDING_DEPTH].map(|levels| sizes(model, levels));
    let (mut things, mut pairs) = (0.0, 0.0);
    for entry in entries {
        let (count, size) =
            (f64::from(entry.count.unwrap_or(1)), things_per_member(entry, model, &sizes));
        let housemates = entry.related_by.map_or(0.0, |_| household(entry).min(count) - 1.0);
        things += count * size;
        pairs += count * (housemates + entry.known_to.len() as f64);
        let (message, hint) = if things > MAX_THINGS {
            (
                "this makes too many things",
                format!("a scene may have {MAX_THINGS}, with all that they hold"),
            )
        } else if pairs > MAX_PAIRS {
            (
                "this relates too many things",
                format!("households and `known_to` may make {MAX_PAIRS} pairs"),
            )
        // A kind that holds itself has been reported.
        } else if things_per_member(entry, model, &deeper) > size && !problems.has_errors() {
            (
                "this holds things too deep inside each other",
                format!("they may be {MAX_HOLDING_DEPTH} deep"),
            )
        } else {
            continue;
        };
        problems.error(entry.id.span, message, hint);
        return false;
    }
    true
}
