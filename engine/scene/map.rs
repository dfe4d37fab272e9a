//! Reads a scene's `map`: a grid, or streets of its own.

use super::values::{length, pair, points, read, truth, whole};
use super::yaml::{Node, unknown_key};
use crate::base::{Point, Problems, Span};

const KEYS: [&str; 5] = ["grid", "block", "streets", "paths", "backdrop"];
const MAX_BLOCKS: u32 = 2_000;

#[derive(Clone, Debug)]
pub struct MapSpec {
    /// Without it, the grid is made big enough.
    pub grid: Option<[u32; 2]>,
    pub block: i32,
    /// In place of a grid.
    pub streets: Vec<Street>,
    pub has_backdrop: Option<bool>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Street {
    pub points: Vec<Point>,
    pub is_path: bool,
    pub span: Span,
}

pub fn read_map(root: &Node, problems: &mut Problems) -> MapSpec {
    let mut map = MapSpec {
        grid: None,
        block: 80_000,
        streets: Vec::new(),
        has_backdrop: None,
        span: Span { end: root.span.start, ..root.span },
    };
    let Some(written) = root.get("map") else { return map };
    for (key, node) in written.entries("the map", problems) {
        map.span = written.span;
        match key.text.as_str() {
            "grid" => {
                map.grid = pair(node, "[6, 5]", problems, |count, problems| {
                    whole(count, 1..=MAX_BLOCKS, problems)
                })
            }
            "block" => map.block = length(node, 40_000, problems).unwrap_or(map.block),
            "backdrop" => {
                map.has_backdrop =
                    read(node, "`yes` or `no`", "write one of the two", problems, truth)
            }
            "streets" | "paths" => {
                for line in node.items() {
                    map.streets.extend(read_street(line, key.text == "paths", problems));
                }
            }
            _ => problems.push(unknown_key(key, "the map", KEYS, "")),
        }
    }
    let has = |key| written.get(key).is_some();
    if (has("grid") || has("block")) && (has("streets") || has("paths")) {
        problems.error(
            map.span,
            "this map has both a grid and streets of its own",
            "keep one of the two",
        );
    }
    map
}

fn read_street(node: &Node, is_path: bool, problems: &mut Problems) -> Option<Street> {
    let points = points(node, problems)?;
    if points.windows(2).all(|ends| ends[0] == ends[1]) {
        let hint = "give two points or more, as in `[[0, 0], [80, 0]]`";
        return problems.fail(node.span, "this goes nowhere", hint);
    }
    Some(Street { points, is_path, span: node.span })
}
