//! The model, the stage and the crowd.

use std::path::PathBuf;

use bevy::asset::RecursiveDependencyLoadState;
use bevy::camera::RenderTarget;
use bevy::core_pipeline::prepass::{DeferredPrepass, DepthPrepass};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::gltf::GltfLoaderSettings;
use bevy::light::{CascadeShadowConfigBuilder, NotShadowCaster};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;

use crate::Outcome;
use crate::driver::step_until;
use crate::options::Options;

const LONGEST_SIDE_M: f32 = 1.8;
const SPACING_M: f32 = 2.0;
const PHASE_STEP: f64 = 0.618_033_988_75;
pub const FIELD_OF_VIEW_RAD: f32 = 60f32.to_radians();

pub struct Model {
    _file: Handle<Gltf>,
    scene: Handle<WorldAsset>,
    graph: Handle<AnimationGraph>,
    node: AnimationNodeIndex,
    pub duration: f32,
    pub scale: f32,
}

pub fn load_model(app: &mut App, o: &Options) -> Outcome<Model> {
    let server = app.world().resource::<AssetServer>().clone();
    let name = PathBuf::from(o.model.file_name().ok_or("the model has no file name")?);
    let file: Handle<Gltf> =
        server.load_builder().with_settings(|s: &mut GltfLoaderSettings| s.include_source = true).load(name);
    step_until(app, "the model", |_| match server.recursive_dependency_load_state(&file) {
        RecursiveDependencyLoadState::Loaded => Ok(Some(())),
        RecursiveDependencyLoadState::Failed(e) => Err(e.to_string().into()),
        _ => Ok(None),
    })?;

    let world = app.world_mut();
    let gltf = world.resource::<Assets<Gltf>>().get(&file);
    let gltf = gltf.ok_or("the model did not load")?;
    let scene = gltf.default_scene.as_ref().or(gltf.scenes.first());
    let scene = scene.ok_or("the model has no scene")?.clone();
    let clip = gltf.animations.get(o.clip).cloned();
    let clip = clip.ok_or(format!("the model has {} clips", gltf.animations.len()))?;

    let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    for mesh in gltf.source.iter().flat_map(|source| source.meshes()) {
        for bounds in mesh.primitives().map(|p| p.bounding_box()) {
            low = low.min(bounds.min.into());
            high = high.max(bounds.max.into());
        }
    }
    let fitted = LONGEST_SIDE_M / (high - low).max_element();

    let loaded = world.resource::<Assets<AnimationClip>>().get(&clip);
    let duration = loaded.ok_or("the clip did not load")?.duration();
    let (graph, node) = AnimationGraph::from_clip(clip);
    Ok(Model {
        _file: file,
        scene,
        graph: world.resource_mut::<Assets<AnimationGraph>>().add(graph),
        node,
        duration,
        scale: o.scale.unwrap_or(fitted),
    })
}

pub struct Stage {
    pub target: Handle<Image>,
    pub camera: Entity,
    pub light: Entity,
    pub ground: Entity,
}

pub fn build_stage(world: &mut World, o: &Options) -> Stage {
    let w = o.side() as f32 * SPACING_M;
    let (eye, focus) = if o.street {
        (Vec3::new(0.0, 2.5, w / 2.0 + 3.0), Vec3::Y)
    } else {
        (Vec3::new(0.0, 0.5 * w + 2.0, 0.9 * w + 3.0), Vec3::ZERO)
    };
    // View-space depth of the far edge of the ground.
    let far_side = (Vec3::new(0.0, 0.0, -w / 2.0) - eye).dot((focus - eye).normalize());

    let image = Image::new_target_texture(o.size.x, o.size.y, TextureFormat::Rgba8UnormSrgb, None);
    let target = world.resource_mut::<Assets<Image>>().add(image);
    let mut camera = world.spawn((
        Camera3d::default(),
        RenderTarget::Image(target.clone().into()),
        Projection::Perspective(PerspectiveProjection {
            fov: FIELD_OF_VIEW_RAD,
            near: 0.1,
            far: 2.0 * far_side,
            ..default()
        }),
        Transform::from_translation(eye).looking_at(focus, Vec3::Y),
        Msaa::Off,
        Tonemapping::Reinhard,
        DebandDither::Disabled,
    ));
    if o.deferred {
        camera.insert((DepthPrepass, DeferredPrepass));
    }
    let camera = camera.id();

    let light = world
        .spawn((
            DirectionalLight { shadow_maps_enabled: o.shadows, ..default() },
            CascadeShadowConfigBuilder {
                num_cascades: 4,
                maximum_distance: far_side,
                first_cascade_far_bound: (far_side / 4.0).min(10.0),
                ..default()
            }
            .build(),
            Transform::IDENTITY.looking_to(Vec3::new(-1.0, -2.0, -1.0), Vec3::Y),
        ))
        .id();

    let quad = Plane3d::new(Vec3::Y, Vec2::splat(w / 2.0));
    let mesh = world.resource_mut::<Assets<Mesh>>().add(quad);
    let grey = StandardMaterial { base_color: Color::srgb(0.5, 0.5, 0.5), perceptual_roughness: 1.0, ..default() };
    let material = world.resource_mut::<Assets<StandardMaterial>>().add(grey);
    let ground = world.spawn((Mesh3d(mesh), MeshMaterial3d(material), NotShadowCaster)).id();

    Stage { target, camera, light, ground }
}

/// Where a character stands, in a grid of `side` characters a side.
pub fn place_of(index: u32, side: u32) -> Vec3 {
    let metres = |cell: u32| (cell as f32 - (side - 1) as f32 / 2.0) * SPACING_M;
    Vec3::new(metres(index % side), 0.0, metres(index / side))
}

/// The fraction of its clip at which a character starts.
pub fn phase_of(index: u32) -> f32 {
    (f64::from(index) * PHASE_STEP).fract() as f32
}

/// Adds characters to `roots` until it holds `count`, and waits for their hierarchies.
pub fn grow_crowd(app: &mut App, roots: &mut Vec<Entity>, count: u32, side: u32, model: &Model) -> Outcome<()> {
    for i in roots.len() as u32..count {
        let place = Transform::from_translation(place_of(i, side)).with_scale(Vec3::splat(model.scale));
        let root = (WorldAssetRoot(model.scene.clone()), place);
        roots.push(app.world_mut().spawn(root).id());
    }
    step_until(app, "the characters", |world| {
        let filled = roots.iter().all(|&r| world.get::<Children>(r).is_some());
        Ok(filled.then_some(()))
    })
}

pub fn start_clips(world: &mut World, roots: &[Entity], model: &Model) -> Outcome<()> {
    for (i, &root) in roots.iter().enumerate() {
        let phase = phase_of(i as u32) * model.duration;
        let mut started = false;
        let mut pending = vec![root];
        while let Some(entity) = pending.pop() {
            let mut entity = world.entity_mut(entity);
            if let Some(mut player) = entity.get_mut::<AnimationPlayer>() {
                player.start(model.node).repeat().set_seek_time(phase);
                entity.insert(AnimationGraphHandle(model.graph.clone()));
                started = true;
            } else if let Some(children) = entity.get::<Children>() {
                pending.extend(children.iter());
            }
        }
        if !started {
            return Err("the model's scene has no animated node".into());
        }
    }
    Ok(())
}
