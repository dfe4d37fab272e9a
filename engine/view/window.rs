//! Hands the viewer's meshes and camera to Bevy.

use std::collections::HashMap;
use std::time::Duration;

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::NotShadowCaster;
use bevy::log::{Level, LogPlugin};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::pbr::DistanceFog;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::window::WindowCloseRequested;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass};

use super::textures::Textures;
use super::{Capture, Viewer, capture, daylight, overlay};
use crate::show::camera::FIELD_OF_VIEW;
use crate::show::mesh::Shapes;
use crate::show::on_ground;
use crate::show::scenery::ChunkKey;

#[derive(Resource, Deref, DerefMut)]
pub struct ViewerResource(Viewer);

/// How much real time this frame stands for.
#[derive(Resource, Default)]
pub struct FrameTime(pub Duration);

#[derive(Resource)]
pub struct Canvas {
    /// For what is solid, and for what is lit at night.
    materials: [Handle<StandardMaterial>; 2],
    crowd: Handle<Mesh>,
    scenery: Vec<Entity>,
    roofs: HashMap<ChunkKey, Vec<Entity>>,
    overlay: Handle<StandardMaterial>,
    textures: Textures,
}

/// Says whether Ctrl-C has been pressed in the terminal. It is taken once it has said so.
#[derive(Resource)]
struct Interrupt(Option<fn() -> bool>);

#[derive(Component)]
struct Overlay;

pub fn app(viewer: Viewer, capture: Option<Capture>, is_interrupted: fn() -> bool) -> App {
    let resolution = (viewer.show.camera.size.x as u32, viewer.show.camera.size.y as u32).into();
    let window = Window { title: viewer.window_title(), resolution, ..default() };
    let plugins = DefaultPlugins
        .set(WindowPlugin {
            primary_window: Some(window),
            close_when_requested: false,
            ..default()
        })
        .set(LogPlugin { level: Level::ERROR, filter: String::new(), ..default() });
    let mut app = App::new();
    app.add_plugins((plugins, EguiPlugin::default()))
        .insert_resource(ViewerResource(viewer))
        .insert_resource(Interrupt(Some(is_interrupted)))
        .init_resource::<FrameTime>()
        .add_systems(Startup, (set_up, daylight::set_up))
        .add_systems(Update, (redraw, aim_camera, daylight::update, close_if_asked).chain())
        .add_systems(EguiPrimaryContextPass, show_panels);
    match capture {
        Some(capture) => capture::add_to(&mut app, capture),
        None => _ = app.add_systems(PreUpdate, advance_run),
    }
    app
}

pub fn exit_status(viewer: &Viewer) -> AppExit {
    if viewer.show.playback.errors.is_empty() { AppExit::Success } else { AppExit::error() }
}

fn close_if_asked(
    mut requests: MessageReader<WindowCloseRequested>,
    mut interrupt: ResMut<Interrupt>,
    mut viewer: ResMut<ViewerResource>,
    mut exits: MessageWriter<AppExit>,
) {
    let is_interrupted = interrupt.0.take_if(|has_come| has_come()).is_some();
    if (requests.read().count() > 0 || is_interrupted) && viewer.may_close() {
        exits.write(AppExit::Success);
    }
}

fn advance_run(
    time: Res<Time>,
    mut viewer: ResMut<ViewerResource>,
    mut frame_time: ResMut<FrameTime>,
    mut exits: MessageWriter<AppExit>,
) {
    frame_time.0 = time.delta();
    viewer.run(frame_time.0);
    exits.write_batch(viewer.show.playback.is_over().then(|| exit_status(&viewer)));
}

pub(super) fn mesh(mut shapes: Shapes) -> Mesh {
    // The renderer cannot take an empty mesh.
    if shapes.indices.is_empty() {
        shapes.face(&[Vec3::ZERO; 3], [0; 3]);
    }
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, shapes.positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, shapes.normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, shapes.colours)
        .with_inserted_indices(Indices::U32(shapes.indices));
    if shapes.texels.is_empty() {
        mesh
    } else {
        mesh.with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, shapes.texels)
    }
}

impl Canvas {
    pub fn glass(&self) -> &Handle<StandardMaterial> {
        &self.materials[1]
    }

    fn spawn(
        &self,
        commands: &mut Commands,
        meshes: &mut Assets<Mesh>,
        chunk: [Shapes; 2],
    ) -> Vec<Entity> {
        let drawn =
            chunk.into_iter().zip(&self.materials).filter(|(shapes, _)| !shapes.indices.is_empty());
        drawn
            .map(|(shapes, material)| {
                commands
                    .spawn((Mesh3d(meshes.add(mesh(shapes))), MeshMaterial3d(material.clone())))
                    .id()
            })
            .collect()
    }
}

fn set_up(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let matt = StandardMaterial { perceptual_roughness: 1.0, reflectance: 0.0, ..default() };
    let canvas = Canvas {
        materials: [
            materials.add(matt.clone()),
            materials.add(StandardMaterial { unlit: true, ..default() }),
        ],
        crowd: meshes.add(mesh(Shapes::default())),
        scenery: Vec::new(),
        roofs: HashMap::new(),
        textures: Textures::default(),
        overlay: materials.add(StandardMaterial { alpha_mode: AlphaMode::Blend, ..matt }),
    };
    commands.spawn((
        Mesh3d(canvas.crowd.clone()),
        MeshMaterial3d(canvas.materials[0].clone()),
        NoFrustumCulling,
    ));
    commands.spawn((
        Overlay,
        Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::ONE))),
        MeshMaterial3d(canvas.overlay.clone()),
        NotShadowCaster,
        Visibility::Hidden,
    ));
    commands.spawn((
        Camera3d::default(),
        Tonemapping::None,
        DebandDither::Disabled,
        DistanceFog::default(),
    ));
    commands.insert_resource(canvas);
}

fn redraw(
    mut commands: Commands,
    (mut viewer, frame_time, mut canvas): (ResMut<ViewerResource>, Res<FrameTime>, ResMut<Canvas>),
    (mut meshes, mut images): (ResMut<Assets<Mesh>>, ResMut<Assets<Image>>),
    mut materials: ResMut<Assets<StandardMaterial>>,
    overlay_plane: Single<(&mut Visibility, &mut Transform), With<Overlay>>,
) -> Result {
    let ((changes, overlay_pixels), (mut visibility, mut placement)) =
        (viewer.draw(frame_time.0), overlay_plane.into_inner());
    if let Some(scenery) = changes.scenery {
        let new = scenery
            .into_iter()
            .flat_map(|chunk| canvas.spawn(&mut commands, &mut meshes, chunk))
            .collect();
        let old = std::mem::replace(&mut canvas.scenery, new);
        old.into_iter()
            .chain(canvas.roofs.drain().flat_map(|(_, entities)| entities))
            .for_each(|entity| commands.entity(entity).despawn());
        let half = viewer.show.scenery.extent / 2.0;
        *placement = Transform::from_translation(on_ground(half.into()).with_y(-0.07))
            .with_scale(Vec3::new(half.x, 1.0, half.y));
    }
    meshes.insert(&canvas.crowd, mesh(changes.crowd.shapes))?;
    let stores = (&mut *meshes, &mut *images, &mut *materials);
    for failure in canvas.textures.show(changes.crowd.textured, &mut commands, stores)? {
        crate::api::note(&format!("error: {failure}"));
        viewer.show.playback.errors.push(failure);
    }
    for (key, chunk) in changes.roofs {
        let entities = canvas.spawn(&mut commands, &mut meshes, chunk);
        canvas
            .roofs
            .insert(key, entities)
            .into_iter()
            .flatten()
            .for_each(|old| commands.entity(old).despawn());
    }
    if let Some(pixels) = overlay_pixels
        && let Some(mut material) = materials.get_mut(&canvas.overlay)
    {
        let size = Extent3d {
            width: overlay::SIDE as u32,
            height: overlay::SIDE as u32,
            depth_or_array_layers: 1,
        };
        material.base_color_texture = Some(images.add(Image::new(
            size,
            TextureDimension::D2,
            pixels,
            TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::default(),
        )));
    }
    visibility.set_if_neq(if viewer.shown_layer.is_some() {
        Visibility::Visible
    } else {
        Visibility::Hidden
    });
    Ok(())
}

fn aim_camera(
    viewer: Res<ViewerResource>,
    eye: Single<(&mut Transform, &mut Projection), With<Camera3d>>,
    mut window: Single<&mut Window>,
) {
    let (camera, (mut transform, mut projection)) = (&viewer.show.camera, eye.into_inner());
    *transform = Transform::from_translation(camera.eye()).with_rotation(camera.rotation());
    let aspect_ratio = window.width() / window.height().max(1.0);
    *projection = PerspectiveProjection {
        fov: FIELD_OF_VIEW,
        aspect_ratio,
        near: camera.near(),
        far: 1e6,
        ..default()
    }
    .into();
    if window.title != viewer.window_title() {
        window.title = viewer.window_title();
    }
}

fn show_panels(mut contexts: EguiContexts, mut viewer: ResMut<ViewerResource>) -> Result {
    let context = contexts.ctx_mut()?;
    let whole = bevy_egui::egui::UiBuilder::new()
        .layer_id(bevy_egui::egui::LayerId::background())
        .max_rect(context.viewport_rect());
    viewer.show_panels(&mut bevy_egui::egui::Ui::new(context.clone(), "window".into(), whole));
    Ok(())
}
