//! Resizes a scene's crowds to a population, and then works out the count of each `one_per`.

use super::entries::{Entry, Section};
use super::ordering::Precedent;
use crate::base::{Problem, Problems};

pub fn resize(
    entries: &mut [Entry],
    population: Option<u32>,
    precedent: &Precedent,
    problems: &mut Problems,
) {
    let size = |entry: &Entry| {
        if entry.section == Section::Crowd { u64::from(entry.written_count) } else { 0 }
    };
    let written: u64 = entries.iter().map(size).sum();
    let wanted = population.map_or(written, u64::from);
    let crowds = entries.iter().filter(|entry| size(entry) > 0).count() as u64;
    if population.is_some() && (written == 0 || wanted < crowds) {
        let (message, hint) = match written {
            0 => (
                "this scene has no crowd to resize".to_owned(),
                "add one under `crowds`, or leave the population out",
            ),
            _ => (
                format!("a population of {wanted} is too small for {crowds} crowds"),
                "each keeps at least one member",
            ),
        };
        return problems.push(Problem::unplaced(message, hint));
    }
    // Each takes its share of what is left, so rounding loses nobody.
    let (mut left, mut unshared, mut later) = (wanted, written, crowds);
    let mut in_order: Vec<&mut Entry> =
        entries.iter_mut().filter(|entry| size(entry) > 0).collect();
    in_order.sort_by_cached_key(|entry| (precedent.rank(&entry.id.text), entry.id.text.clone()));
    for entry in in_order {
        later -= 1;
        let share = ((left * size(entry) + unshared / 2) / unshared).clamp(1, left - later);
        (left, unshared) = (left - share, unshared - size(entry));
        entry.count = Some(share as u32);
    }
    for entry in entries {
        entry.count = entry
            .one_per
            .map(|people| wanted.div_ceil(people.into()).clamp(1, u32::MAX.into()) as u32)
            .or(entry.count);
    }
}
