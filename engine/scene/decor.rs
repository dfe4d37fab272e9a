//! Reads where a scene puts things and furniture within its places.

use super::map::MapSpec;
use super::things::SceneThings;
use super::values::{MAX_LENGTH, pair, parse_distance, read};
use super::yaml::{Node, Shape, unknown_key};
use crate::base::Problems;
use crate::model::{EntityId, MOST_PIECES, Model, PropId};
use crate::sim::{Decor, Furniture, Placing, World};
use crate::syntax::tree::Name;

pub fn position(node: &Node, problems: &mut Problems) -> Option<[i32; 2]> {
    let hint = "give metres from the middle of its place, such as `1.5` or `-2`";
    pair(node, "[1.5, -2]", problems, |axis, problems| {
        read(axis, "a length that fits here", hint, problems, |text| {
            let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
            let millimetres = parse_distance(text)?.thousandths();
            (0..=MAX_LENGTH).contains(&millimetres).then(|| sign * millimetres as i32)
        })
    })
}

/// In quarter turns to the right from north.
pub fn facing(node: &Node, problems: &mut Problems) -> Option<u8> {
    read(node, "a direction", "write `north`, `east`, `south` or `west`", problems, |text| {
        let mut directions = (0..).zip(["north", "east", "south", "west"]);
        directions.find(|(_, name)| text.eq_ignore_ascii_case(name)).map(|(turns, _)| turns)
    })
}

/// `bed`, `3 bed`, or `{is: bed, position: [1, 2], facing: south}`.
fn piece(model: &Model, node: &Node, problems: &mut Problems) -> Option<(PropId, u32, Placing)> {
    let mut placing = Placing::default();
    let Shape::Map(pairs) = &node.shape else {
        let Name { text, span } = node.text(problems)?;
        let (count, text) = text.split_once(' ').unwrap_or(("1", &text));
        let count = count.parse().ok().filter(|count| (1..=MOST_PIECES).contains(count));
        let hint = format!("write it like `bed` or `3 bed`, with up to {MOST_PIECES}");
        let count =
            count.or_else(|| problems.fail(span, "this is not a piece of furniture", hint))?;
        let name = Name { text: text.trim().to_owned(), span };
        return Some((model.names.prop(&name, problems)?, count, placing));
    };
    for (key, value) in pairs {
        match key.text.as_str() {
            "is" => {}
            "position" => placing.offset = position(value, problems),
            "facing" => placing.facing = facing(value, problems),
            _ => problems.push(unknown_key(key, "furniture", ["is", "position", "facing"], "")),
        }
    }
    let Some(name) = node.get("is") else {
        return problems.fail(node.span, "this does not say what it is", "add `is: ...`");
    };
    Some((model.names.prop(&name.text(problems)?, problems)?, 1, placing))
}

pub fn furniture(model: &Model, node: &Node, problems: &mut Problems) -> Furniture {
    node.items().iter().filter_map(|item| piece(model, item, problems)).collect()
}

/// A place's own `position` is on the map, so it is easy to write one of those here.
fn check_inside(
    world: &World,
    place: EntityId,
    offset: [i32; 2],
    id: &Name,
    problems: &mut Problems,
) {
    let Some(area) = world.ground.site(place).and_then(|site| site.area) else { return };
    let half = [area.max.x - area.min.x, area.max.y - area.min.y].map(|side| side / 2);
    if offset[0].abs() > half[0] || offset[1].abs() > half[1] {
        let [east, north] = half.map(|half| f64::from(half) / 1000.0);
        problems.error(
            id.span,
            format!("a `position` in `{}` is outside its place", id.text),
            format!("count from the place's middle: up to {east} m east or west, and {north} m north or south"),
        );
    }
}

pub fn gather(scene: &SceneThings, map: &MapSpec, world: &World, problems: &mut Problems) -> Decor {
    // A map of a real place gets no invented houses unasked.
    let has_backdrop = map.has_backdrop.unwrap_or(map.streets.is_empty());
    let mut decor = Decor { has_backdrop, ..Decor::default() };
    for group in &scene.groups {
        let (entry, things) = (&group.entry, group.things.iter().copied());
        if let Some(first) = things.clone().next() {
            let placed = world.holder(first).zip(entry.placing.offset);
            let pieces = entry.furniture.iter().flat_map(|list| list.iter());
            let pieces = pieces.filter_map(|(_, _, placing)| Some((first, placing.offset?)));
            for (place, offset) in placed.into_iter().chain(pieces) {
                check_inside(world, place, offset, &entry.id, problems);
            }
        }
        if entry.placing != Placing::default() {
            decor.placings.extend(things.clone().map(|thing| (thing, entry.placing)));
        }
        if let Some(furniture) = &entry.furniture {
            decor.furniture.extend(things.map(|place| (place, furniture.clone())));
        }
    }
    decor
}
