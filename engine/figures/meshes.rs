//! Gathers a file's triangles as they stand at rest, each corner with the nodes that move it.

use glam::{Mat4, Quat, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use rustc_hash::FxHashMap;

use super::document::{Document, fetch, item};
use super::{Flaw, Neighbours};
use crate::model::{Corner, Patch, Sculpture};

const MOST_CORNERS: usize = 300_000;
const MOST_INDICES: usize = 6 * MOST_CORNERS;
const MOST_NODES: usize = 10_000;
const PNG: &[u8] = b"\x89PNG";
const JPEG: &[u8] = b"\xff\xd8\xff";

/// A node of the file's scene. Each comes after its parent.
pub struct Node<'d> {
    pub given: &'d json::Node,
    pub parent: Option<usize>,
    pub frame: Mat4,
    /// Some skin names it.
    pub is_bone: bool,
    number: usize,
}

fn too_large(what: &str, most: usize) -> Flaw {
    Flaw::new(format!("has more than {most} {what}"), "simplify it, or export only a part of it")
}

pub fn nodes(document: &Document) -> Result<Vec<Node<'_>>, Flaw> {
    let root = &document.root;
    let scene = root.scenes.get(root.scene.map_or(0, |scene| scene.value()));
    let scene =
        scene.ok_or_else(|| Flaw::new("has no scene", "export it with its objects selected"))?;
    if root.nodes.len() > MOST_NODES {
        return Err(too_large("nodes", MOST_NODES));
    }
    let (mut is_seen, mut is_bone) = (vec![false; root.nodes.len()], vec![false; root.nodes.len()]);
    for &joint in root.skins.iter().flat_map(|skin| &skin.joints) {
        item(&root.nodes, joint, "node")?;
        is_bone[joint.value()] = true;
    }
    let mut pending: Vec<(Index<json::Node>, Option<usize>)> =
        scene.nodes.iter().rev().map(|&node| (node, None)).collect();
    let mut nodes: Vec<Node> = Vec::new();
    while let Some((index, parent)) = pending.pop() {
        let (given, number) = (item(&root.nodes, index, "node")?, index.value());
        if std::mem::replace(&mut is_seen[number], true) {
            return Err(Flaw::damaged("a node lies inside itself, or in two others"));
        }
        let by_parts = || {
            let turn = given
                .rotation
                .and_then(|turn| Vec4::from(turn.0).try_normalize())
                .map_or(Quat::IDENTITY, Quat::from_vec4);
            Mat4::from_scale_rotation_translation(
                given.scale.map_or(Vec3::ONE, Vec3::from),
                turn,
                given.translation.unwrap_or_default().into(),
            )
        };
        let local = given.matrix.map_or_else(by_parts, |matrix| Mat4::from_cols_array(&matrix));
        let frame = parent.map_or(local, |parent| nodes[parent].frame * local);
        if !frame.is_finite() {
            return Err(Flaw::damaged("one of its numbers is not finite"));
        }
        pending
            .extend(given.children.iter().flatten().rev().map(|&child| (child, Some(nodes.len()))));
        nodes.push(Node { given, parent, frame, is_bone: is_bone[number], number });
    }
    Ok(nodes)
}

/// For each joint of a skin: its node, and what takes a corner to where it rests.
fn skin(
    document: &Document,
    nodes: &[Node],
    index: Index<json::Skin>,
) -> Result<Vec<(u32, Mat4)>, Flaw> {
    let skin = item(&document.root.skins, index, "skin")?;
    let binds = skin
        .inverse_bind_matrices
        .map(|matrices| document.numbers::<16>(matrices))
        .transpose()?
        .unwrap_or_default();
    let positions: FxHashMap<usize, usize> =
        nodes.iter().enumerate().map(|(position, node)| (node.number, position)).collect();
    let joint = |(place, joint): (usize, &Index<json::Node>)| {
        let &node = positions
            .get(&joint.value())
            .ok_or_else(|| Flaw::damaged("a bone of its skin is not in its scene"))?;
        Ok((
            node as u32,
            nodes[node].frame * binds.get(place).map_or(Mat4::IDENTITY, Mat4::from_cols_array),
        ))
    };
    skin.joints.iter().enumerate().map(joint).collect()
}

fn triangles(document: &Document, primitive: &Primitive, corners: usize) -> Result<Vec<u32>, Flaw> {
    let listed: Vec<u32> = match primitive.indices {
        Some(indices) => {
            document.numbers::<1>(indices)?.into_iter().map(|[index]| index as u32).collect()
        }
        None => (0..corners as u32).collect(),
    };
    if listed.iter().any(|&index| index as usize >= corners) {
        return Err(Flaw::damaged("a triangle has a corner that is not there"));
    }
    let runs = listed.windows(3);
    Ok(match primitive.mode {
        Checked::Valid(Mode::Triangles) => listed[..listed.len() / 3 * 3].to_vec(),
        Checked::Valid(Mode::TriangleStrip) => runs
            .enumerate()
            .flat_map(|(place, run)| [run[place % 2], run[1 - place % 2], run[2]])
            .collect(),
        Checked::Valid(Mode::TriangleFan) => {
            runs.flat_map(|run| [listed[0], run[1], run[2]]).collect()
        }
        _ => Vec::new(),
    })
}

struct Gatherer<'d> {
    document: &'d Document,
    sculpture: Sculpture,
    /// By the number of the file's image.
    pictures: FxHashMap<usize, usize>,
}

impl Gatherer<'_> {
    fn picture(
        &mut self,
        texture: Index<json::Texture>,
        neighbours: Neighbours,
    ) -> Result<usize, Flaw> {
        let root = &self.document.root;
        let source = item(&root.textures, texture, "texture")?.source;
        if let Some(&known) = self.pictures.get(&source.value()) {
            return Ok(known);
        }
        let image = item(&root.images, source, "image")?;
        let bytes = match (image.buffer_view, &image.uri) {
            (Some(view), _) => self.document.view(view)?.0.to_vec(),
            (None, Some(uri)) => fetch(uri, neighbours)?,
            (None, None) => return Err(Flaw::damaged("an image has no data")),
        };
        if !bytes.starts_with(PNG) && !bytes.starts_with(JPEG) {
            return Err(Flaw::new(
                "has a texture that is neither PNG nor JPEG",
                "export it with one of those",
            ));
        }
        self.pictures.insert(source.value(), self.sculpture.pictures.len());
        self.sculpture.pictures.push(bytes);
        Ok(self.sculpture.pictures.len() - 1)
    }

    /// `joints` are those of its skin. With none, its own node moves it.
    fn add(
        &mut self,
        primitive: &Primitive,
        node: (u32, Mat4),
        joints: &[(u32, Mat4)],
        neighbours: Neighbours,
    ) -> Result<(), Flaw> {
        let document = self.document;
        let attribute = |name| primitive.attributes.get(&Checked::Valid(name)).copied();
        let Some(positions) = attribute(Semantic::Positions) else { return Ok(()) };
        let positions = document.numbers::<3>(positions)?;
        let material = primitive
            .material
            .map(|index| item(&document.root.materials, index, "material"))
            .transpose()?;
        let surface = material.map(|material| &material.pbr_metallic_roughness);
        let texture = surface.and_then(|surface| surface.base_color_texture.as_ref());
        let tint = surface.map_or(Vec4::ONE, |surface| surface.base_color_factor.0.into());
        let read = |name| -> Result<Vec<[f32; 4]>, Flaw> {
            let all = attribute(name)
                .map(|index| document.numbers(index))
                .transpose()?
                .unwrap_or_default();
            let is_whole = all.is_empty() || all.len() == positions.len();
            is_whole
                .then_some(all)
                .ok_or_else(|| Flaw::damaged("a mesh's lists are not equally long"))
        };
        let (normals, colours) = (read(Semantic::Normals)?, read(Semantic::Colors(0))?);
        let texels = read(Semantic::TexCoords(texture.map_or(0, |texture| texture.tex_coord)))?;
        let (movers, shares) = (read(Semantic::Joints(0))?, read(Semantic::Weights(0))?);
        let mut patch =
            Patch { indices: triangles(document, primitive, positions.len())?, ..Patch::default() };
        patch.picture =
            texture.map(|texture| self.picture(texture.index, neighbours)).transpose()?;
        for (place, &position) in positions.iter().enumerate() {
            let mut weights = [(node, 1.0), (node, 0.0), (node, 0.0), (node, 0.0)];
            if let Some((movers, shares)) =
                movers.get(place).zip(shares.get(place)).filter(|_| !joints.is_empty())
            {
                let total: f32 = shares.iter().sum();
                for slot in (0..4).filter(|_| total > 0.0) {
                    let joint = joints
                        .get(movers[slot] as usize)
                        .or((shares[slot] == 0.0).then_some(&node));
                    weights[slot] = (
                        *joint.ok_or_else(|| {
                            Flaw::damaged("a corner names a bone that is not there")
                        })?,
                        shares[slot] / total,
                    );
                }
            }
            let to_rest: Mat4 = weights.iter().map(|&((_, matrix), share)| matrix * share).sum();
            let normal =
                normals.get(place).map_or(Vec3::ZERO, |&normal| Vec4::from(normal).truncate());
            patch.corners.push(Corner {
                position: to_rest.transform_point3(position.into()),
                normal: to_rest.inverse().transpose().transform_vector3(normal).normalize_or_zero(),
                texel: texels.get(place).map_or([0.0; 2], |texel| [texel[0], texel[1]]),
                colour: (colours.get(place).map_or(Vec4::ONE, |&colour| colour.into()) * tint)
                    .into(),
                weights: weights.map(|((node, _), share)| (node, share)),
            });
        }
        for triangle in patch.indices.chunks_exact_mut(3) {
            // A mirrored node turns its triangles inside out.
            if joints.is_empty() && node.1.determinant() < 0.0 {
                triangle.swap(0, 1);
            }
            let [a, b, c] =
                [0, 1, 2].map(|corner| patch.corners[triangle[corner] as usize].position);
            let lacking = triangle.iter().filter(|_| normals.is_empty());
            lacking
                .for_each(|&corner| patch.corners[corner as usize].normal += (b - a).cross(c - a));
        }
        if patch.corners.iter().any(|corner| !corner.position.is_finite()) {
            return Err(Flaw::damaged("one of its numbers is not finite"));
        }
        self.sculpture.patches.extend((!patch.indices.is_empty()).then_some(patch));
        Ok(())
    }
}

pub fn gather(
    document: &Document,
    nodes: &[Node],
    is_left_out: impl Fn(usize) -> bool,
    neighbours: Neighbours,
) -> Result<Sculpture, Flaw> {
    let mut gatherer =
        Gatherer { document, sculpture: Sculpture::default(), pictures: FxHashMap::default() };
    let count = |index: Option<&Index<json::Accessor>>| {
        let accessor = index.and_then(|index| document.root.accessors.get(index.value()));
        accessor.map_or(0, |accessor| accessor.count.0.min(u64::from(u32::MAX / 2)) as usize)
    };
    let (mut corners, mut indices) = (0, 0);
    for (position, node) in nodes.iter().enumerate() {
        let Some(mesh) =
            node.given.mesh.filter(|_| node.given.skin.is_some() || !is_left_out(position))
        else {
            continue;
        };
        let joints = node
            .given
            .skin
            .map(|index| skin(document, nodes, index))
            .transpose()?
            .unwrap_or_default();
        for primitive in &item(&document.root.meshes, mesh, "mesh")?.primitives {
            corners += count(primitive.attributes.get(&Checked::Valid(Semantic::Positions))).max(1);
            indices += count(primitive.indices.as_ref());
            if corners > MOST_CORNERS || indices > MOST_INDICES {
                return Err(too_large(
                    &format!("corners, or {} triangles", MOST_INDICES / 3),
                    MOST_CORNERS,
                ));
            }
            gatherer.add(primitive, (position as u32, node.frame), &joints, neighbours)?;
        }
    }
    match gatherer.sculpture.patches.is_empty() {
        true => Err(Flaw::new(
            "has no triangles",
            "export it with its mesh, and not only its skeleton or animations",
        )),
        false => Ok(gatherer.sculpture),
    }
}
