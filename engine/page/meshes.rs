//! Triangles as the bytes that WebGL takes. web/src/picture/renderer.ts has the same layout.

use std::sync::Arc;

use glam::Vec3;
use serde::Serialize;

use crate::api::Sculpture;
use crate::show::Drawing;
use crate::show::mesh::Shapes;
use crate::show::picture::Textured;

/// The textures that the page has been given, each by its position here.
#[derive(Default)]
pub struct Textures(Vec<(Arc<Sculpture>, usize)>);

/// Where some bytes start in the attachment, and where they end.
type Range = [usize; 2];

#[derive(Serialize)]
struct Mesh {
    corners: Range,
    indices: Range,
    texels: Range,
    texture: Option<usize>,
    /// It has the colour of a window, and takes no light.
    is_pane: bool,
    /// The middle of a ball that holds it, and its radius.
    bounds: [f32; 4],
}

#[derive(Serialize)]
pub struct Meshes {
    /// All that was drawn before is gone.
    is_map_new: bool,
    /// Each replaces the group that had its name.
    groups: Vec<(String, Vec<Mesh>)>,
    /// The files of the textures that are new.
    textures: Vec<(usize, Range)>,
}

fn append(bytes: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) -> Range {
    let start = bytes.len();
    write(bytes);
    [start, bytes.len()]
}

/// A corner is 20 bytes: three floats, a normal in signed bytes, and the square root of its colour.
fn mesh(shapes: &Shapes, is_pane: bool, texture: Option<usize>, bytes: &mut Vec<u8>) -> Mesh {
    let (mut least, mut most) = (Vec3::MAX, Vec3::MIN);
    bytes.reserve(20 * shapes.positions.len() + 4 * shapes.indices.len());
    let corners = append(bytes, |bytes| {
        for ((&position, &normal), colour) in
            shapes.positions.iter().zip(&shapes.normals).zip(&shapes.colours)
        {
            (least, most) = (least.min(position.into()), most.max(position.into()));
            let normal = Vec3::from(normal).normalize_or(Vec3::Y) * 127.0;
            let byte = |level: f32| (level.sqrt() * 255.0 + 0.5) as u8;
            let corner = [
                position[0].to_le_bytes(),
                position[1].to_le_bytes(),
                position[2].to_le_bytes(),
                [normal.x as i8 as u8, normal.y as i8 as u8, normal.z as i8 as u8, 0],
                [byte(colour[0]), byte(colour[1]), byte(colour[2]), byte(colour[3])],
            ];
            bytes.extend_from_slice(corner.as_flattened());
        }
    });
    let indices = append(bytes, |bytes| {
        shapes.indices.iter().for_each(|index| bytes.extend_from_slice(&index.to_le_bytes()))
    });
    let texels = append(bytes, |bytes| {
        bytes.extend(shapes.texels.as_flattened().iter().flat_map(|part| part.to_le_bytes()))
    });
    let bounds = least.midpoint(most).extend(least.distance(most) / 2.0).into();
    Mesh { corners, indices, texels, texture, is_pane, bounds }
}

fn chunk(both: &[Shapes; 2], bytes: &mut Vec<u8>) -> Vec<Mesh> {
    let drawn = both.iter().zip([false, true]).filter(|(shapes, _)| !shapes.indices.is_empty());
    drawn.map(|(shapes, is_pane)| mesh(shapes, is_pane, None, bytes)).collect()
}

pub fn pack(
    Drawing { scenery, crowd, roofs }: Drawing,
    known: &mut Textures,
    bytes: &mut Vec<u8>,
) -> Meshes {
    let (is_map_new, mut groups, mut textures) = (scenery.is_some(), Vec::new(), Vec::new());
    if let Some(scenery) = scenery {
        let meshes = scenery.into_iter().flat_map(|both| chunk(&both, bytes));
        groups.push(("scenery".to_owned(), meshes.collect()));
    }
    groups.extend(
        roofs.into_iter().map(|(key, both)| (format!("roofs {key:?}"), chunk(&both, bytes))),
    );
    let mut moving = chunk(&[crowd.shapes, Shapes::default()], bytes);
    for Textured { sculpture, picture, shapes } in crowd.textured {
        let texture = picture.map(|picture| {
            let is_it =
                |(other, number): &(_, _)| Arc::ptr_eq(other, &sculpture) && *number == picture;
            known.0.iter().position(is_it).unwrap_or_else(|| {
                let file =
                    append(bytes, |bytes| bytes.extend_from_slice(&sculpture.pictures[picture]));
                textures.push((known.0.len(), file));
                known.0.push((sculpture.clone(), picture));
                known.0.len() - 1
            })
        });
        moving.push(mesh(&shapes, false, texture, bytes));
    }
    groups.push(("crowd".to_owned(), moving));
    Meshes { is_map_new, groups, textures }
}
