//! Hands users' own figures and props to Bevy, in one mesh for each texture.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;

use super::window::mesh;
use crate::api::Sculpture;
use crate::show::mesh::Shapes;
use crate::show::picture::Textured;

/// In points. A larger texture is scaled down, to fit any graphics card.
const WIDEST_TEXTURE: u32 = 2_048;

struct Drawn {
    sculpture: Arc<Sculpture>,
    picture: Option<usize>,
    entity: Entity,
    mesh: Handle<Mesh>,
}

#[derive(Default)]
pub struct Textures(Vec<Drawn>);

pub type Stores<'a> =
    (&'a mut Assets<Mesh>, &'a mut Assets<Image>, &'a mut Assets<StandardMaterial>);

fn texture(file: &[u8]) -> Result<Image, image::ImageError> {
    let picture = image::load_from_memory(file)?;
    let is_too_large = picture.width().max(picture.height()) > WIDEST_TEXTURE;
    let picture =
        if is_too_large { picture.thumbnail(WIDEST_TEXTURE, WIDEST_TEXTURE) } else { picture };
    let mut texture =
        Image::from_dynamic(picture.to_rgba8().into(), true, RenderAssetUsages::default());
    let (address_mode_u, address_mode_v) = (ImageAddressMode::Repeat, ImageAddressMode::Repeat);
    texture.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u,
        address_mode_v,
        ..ImageSamplerDescriptor::linear()
    });
    Ok(texture)
}

impl Textures {
    /// Gives a message for each texture that cannot be decoded.
    pub fn show(
        &mut self,
        mut wanted: Vec<Textured>,
        commands: &mut Commands,
        (meshes, images, materials): Stores,
    ) -> Result<Vec<String>> {
        // A reload leaves the old figures to this list alone.
        let held_here = |drawn: &Drawn| {
            self.0.iter().filter(|other| Arc::ptr_eq(&other.sculpture, &drawn.sculpture)).count()
        };
        if let Some(gone) =
            self.0.iter().position(|drawn| Arc::strong_count(&drawn.sculpture) == held_here(drawn))
        {
            commands.entity(self.0.swap_remove(gone).entity).despawn();
        }
        for drawn in &self.0 {
            let is_it = |new: &Textured| {
                Arc::ptr_eq(&new.sculpture, &drawn.sculpture) && new.picture == drawn.picture
            };
            let shapes =
                wanted.iter().position(is_it).map(|index| wanted.swap_remove(index).shapes);
            commands.entity(drawn.entity).insert(if shapes.is_some() {
                Visibility::Visible
            } else {
                Visibility::Hidden
            });
            shapes.map(|shapes: Shapes| meshes.insert(&drawn.mesh, mesh(shapes))).transpose()?;
        }
        let mut failures = Vec::new();
        for Textured { sculpture, picture, shapes } in wanted {
            let decoded = picture.map(|index| texture(&sculpture.pictures[index])).transpose();
            let decoded = decoded
                .map_err(|error| failures.push(format!("A model's texture is damaged: {error}")));
            let material = materials.add(StandardMaterial {
                base_color_texture: decoded.ok().flatten().map(|texture| images.add(texture)),
                perceptual_roughness: 1.0,
                reflectance: 0.0,
                double_sided: true,
                cull_mode: None,
                alpha_mode: AlphaMode::Mask(0.5),
                ..default()
            });
            let mesh = meshes.add(mesh(shapes));
            let entity = commands
                .spawn((Mesh3d(mesh.clone()), MeshMaterial3d(material), NoFrustumCulling))
                .id();
            self.0.push(Drawn { sculpture, picture, entity, mesh });
        }
        Ok(failures)
    }
}
