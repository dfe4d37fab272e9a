//! Reads OpenStreetMap's binary format.

use osmpbf::{BlobDecode, BlobError, BlobReader, Element, ErrorKind, RelMemberType};

use super::{Extract, Feature};
use crate::base::Problem;

/// Of nodes, ways, relations, and their parts and tags. It is more than the largest XML file has.
const MAX_ITEMS: usize = 10_000_000;
const UNDERSTOOD: [&str; 3] = ["OsmSchema-V0.6", "DenseNodes", "LocationsOnWays"];

/// As XML has it, to seven decimals, so that both formats give the same town.
fn degrees(nanodegrees: [i64; 2]) -> [f64; 2] {
    nanodegrees.map(|angle| (angle / 100) as f64 / 1e7)
}

fn owned<'t>(tags: impl Iterator<Item = (&'t str, &'t str)>) -> Vec<(String, String)> {
    tags.map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
}

/// Gives how many items it has.
fn add(extract: &mut Extract, element: Element) -> usize {
    let (sort, id, tags, parts) = match element {
        Element::Node(node) => {
            extract.nodes.insert(node.id(), degrees([node.nano_lon(), node.nano_lat()]));
            ('n', node.id(), owned(node.tags()), Vec::new())
        }
        Element::DenseNode(node) => {
            extract.nodes.insert(node.id(), degrees([node.nano_lon(), node.nano_lat()]));
            ('n', node.id(), owned(node.tags()), Vec::new())
        }
        Element::Way(way) => {
            let places =
                way.node_locations().map(|place| degrees([place.nano_lon(), place.nano_lat()]));
            extract.nodes.extend(way.refs().zip(places));
            ('w', way.id(), owned(way.tags()), way.refs().collect())
        }
        Element::Relation(relation) => {
            let ways = relation.members().filter(|member| member.member_type == RelMemberType::Way);
            (
                'r',
                relation.id(),
                owned(relation.tags()),
                ways.map(|member| member.member_id).collect(),
            )
        }
    };
    let count = 1 + tags.len() + parts.len();
    if sort != 'n' || !tags.is_empty() {
        extract.features.push(Feature { sort, id, tags, parts, centre: None });
    }
    count
}

/// `name` is only for messages.
pub fn read_pbf(name: &str, bytes: &[u8]) -> Result<Extract, Problem> {
    let refuse = |why: String, hint: &str| Problem::unplaced(format!("`{name}` {why}"), hint);
    let damaged = |error: osmpbf::Error| match error.kind() {
        ErrorKind::Blob(BlobError::Empty) => refuse(
            "is compressed with something other than zlib".to_owned(),
            "write it again, as with `osmium cat`",
        ),
        _ => refuse(format!("is damaged or cut short: {error}"), "download it again"),
    };
    let (mut extract, mut count) = (Extract::default(), 0);
    for blob in BlobReader::new(bytes) {
        match blob.map_err(damaged)?.decode().map_err(damaged)? {
            BlobDecode::OsmHeader(header) => {
                let mut needed = header.required_features().iter();
                if let Some(feature) =
                    needed.find(|feature| !UNDERSTOOD.contains(&feature.as_str()))
                {
                    return Err(refuse(
                        format!("is no plain extract: it has {feature}"),
                        "use a map of one moment, and not a history",
                    ));
                }
                let corners =
                    |area: osmpbf::HeaderBBox| [[area.left, area.bottom], [area.right, area.top]];
                let rounded =
                    |corner: [f64; 2]| degrees(corner.map(|angle| (angle * 1e9).round() as i64));
                extract.bounds.extend(header.bbox().map(|area| corners(area).map(rounded)));
            }
            BlobDecode::OsmData(block) => {
                count += block.elements().map(|element| add(&mut extract, element)).sum::<usize>()
            }
            BlobDecode::Unknown(_) => {}
        }
        if count > MAX_ITEMS {
            let hint = "cut a neighbourhood out of it, as with `osmium extract --bbox`";
            return Err(refuse(format!("has over {MAX_ITEMS} points and tags"), hint));
        }
    }
    // A way may give a place that is no place for a node that it has not found.
    extract.nodes.retain(|_, [lon, lat]| lon.abs() <= 180.0 && lat.abs() <= 90.0);
    extract.merge_repeats();
    Ok(extract)
}
