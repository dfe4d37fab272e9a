//! Finds each method of a saved event among those that the event has now, so that a plan outlasts an
//! edit to the methods that it does not use.

use super::glossary::{describe_rule, methods};
use crate::model::{Event, Model};
use crate::save::Rule;

/// With more methods than this, there are too many selections of them to try.
const MOST_TO_SELECT_FROM: usize = 16;

/// By old position: the position of the method that has the same steps now, and if possible the
/// same name. `saved` is missing from a save of format 1.
pub fn successors(
    model: &Model,
    event: &Event,
    old_event: &Rule,
    saved: Option<&Vec<Rule>>,
) -> Vec<Option<u32>> {
    let now = methods(model, event);
    let is_old_list = |positions: &Vec<usize>| {
        let shapes = positions.iter().map(|&position| now[position].shape);
        describe_rule(&event.signature, shapes).shape == old_event.shape
    };
    let Some(saved) = saved else {
        // The hash of the whole list shows which methods it had, if some have only been added.
        let selections = if now.len() <= MOST_TO_SELECT_FROM { 1u32 << now.len() } else { 0 };
        let selection = |bits: u32| (0..now.len()).filter(|index| bits >> index & 1 == 1).collect();
        let all = std::iter::once((0..now.len()).collect());
        let found = all.chain((1..selections).map(selection)).find(is_old_list);
        return found.into_iter().flatten().map(|position| Some(position as u32)).collect();
    };
    let successor = |(old_position, old): (usize, &Rule)| {
        let is_unmoved = |method: &&Rule| (&method.name, method.shape) == (&old.name, old.shape);
        let position =
            now.get(old_position).filter(is_unmoved).map(|_| old_position).or_else(|| {
                let alike = now.iter().enumerate().filter(|(_, method)| method.shape == old.shape);
                alike
                    .min_by_key(|(_, method)| method.name != old.name)
                    .map(|(position, _)| position)
            });
        position.map(|position| position as u32)
    };
    saved.iter().enumerate().map(successor).collect()
}
