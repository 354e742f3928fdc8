//! `--baked`: the crowd as a game would ship it in Bevy. The clip is baked into a vertex animation texture, and each character is
//! one entity without a skeleton, whose mesh is the coarsest of six LODs that is within a pixel.

mod lods;
mod recording;

use bevy::asset::{RenderAssetUsages, embedded_asset};
use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::mesh::{Indices, MeshTag, PrimitiveTopology};
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, Extent3d, TextureDimension, TextureFormat};
use bevy::shader::ShaderRef;

use crate::Outcome;
use crate::options::Options;
use crate::scene::{FIELD_OF_VIEW_RAD, Model, phase_of, place_of};
use lods::Lod;
use recording::Recording;

const SHADER: &str = "embedded://bevy_crowd/baked/vertex.wgsl";
const TEXTURE_WIDTH: usize = 4096;
const ERROR_PX: f32 = 1.0;

type BakedMaterial = ExtendedMaterial<StandardMaterial, VertexAnimation>;

#[derive(Asset, AsBindGroup, TypePath, Clone)]
struct VertexAnimation {
    /// As `vertex.wgsl` describes it.
    #[uniform(100)]
    clip: Vec4,
    #[texture(101, sample_type = "u_int", visibility(vertex))]
    frames: Handle<Image>,
}

impl MaterialExtension for VertexAnimation {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn prepass_vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn deferred_vertex_shader() -> ShaderRef {
        SHADER.into()
    }
}

struct LodAssets {
    /// From how far its error is within [`ERROR_PX`].
    from_m: f32,
    triangles: usize,
    mesh: Handle<Mesh>,
    material: Handle<BakedMaterial>,
}

#[derive(Resource)]
pub struct BakedCrowd {
    lods: Vec<LodAssets>,
    /// Of all frames.
    bounds: Aabb,
}

/// The LOD that a character has now.
#[derive(Component)]
struct CurrentLod(usize);

pub fn plugin(app: &mut App) {
    embedded_asset!(app, "vertex.wgsl");
    app.add_plugins(MaterialPlugin::<BakedMaterial>::default());
    app.add_systems(Update, choose_lods.run_if(resource_exists::<BakedCrowd>));
}

fn choose_lods(
    crowd: Res<BakedCrowd>,
    camera: Single<&GlobalTransform, With<Camera3d>>,
    mut characters: Query<(&Transform, &mut CurrentLod, &mut Mesh3d, &mut MeshMaterial3d<BakedMaterial>)>,
) {
    for (transform, mut current, mut mesh, mut material) in &mut characters {
        let distance_m = transform.translation.distance(camera.translation());
        let wanted = crowd.lods.iter().rposition(|lod| lod.from_m <= distance_m).unwrap_or(0);
        if wanted != current.0 {
            current.0 = wanted;
            mesh.0 = crowd.lods[wanted].mesh.clone();
            material.0 = crowd.lods[wanted].material.clone();
        }
    }
}

/// A texel for each vertex of each frame: its position, and its normal in signed bytes.
fn texture_of(lod: &Lod) -> Image {
    let texel = |(position, normal): &(Vec3, Vec3)| {
        let normal = normal.extend(0.0).to_array().map(|part| (part * 127.0).round() as i8 as u8);
        position.to_array().map(f32::to_le_bytes).into_iter().chain([normal]).flatten()
    };
    let mut bytes: Vec<u8> = lod.frames.iter().flatten().flat_map(texel).collect();
    let height = bytes.len().div_ceil(16 * TEXTURE_WIDTH);
    bytes.resize(16 * TEXTURE_WIDTH * height, 0);
    let size = Extent3d { width: TEXTURE_WIDTH as u32, height: height as u32, depth_or_array_layers: 1 };
    Image::new(size, TextureDimension::D2, bytes, TextureFormat::Rgba32Uint, RenderAssetUsages::RENDER_WORLD)
}

fn mesh_of(lod: &Lod) -> Mesh {
    let places: Vec<_> = (0..lod.colors.len()).map(|place| Vec3::X * place as f32).collect();
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, places)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, lod.colors.clone())
        .with_inserted_indices(Indices::U32(lod.indices.clone()));
    if let Some(uvs) = &lod.uvs {
        mesh.insert_attribute(Mesh::ATTRIBUTE_UV_0, uvs.clone());
    }
    mesh
}

impl BakedCrowd {
    /// Bakes the model, and spawns the crowd.
    pub fn spawn(app: &mut App, model: &Model, o: &Options) -> Outcome<()> {
        let recording = Recording::new(app, model)?;
        let world = app.world_mut();
        let texture = recording.material.base_color_texture.as_ref();
        let chain = lods::chain(&recording, texture.and_then(|it| world.resource::<Assets<Image>>().get(it)));
        let positions = chain.iter().flat_map(|lod| lod.frames.iter().flatten()).map(|(position, _)| *position);
        let bounds = Aabb::enclosing(positions).ok_or("the model has no vertices")?;
        let focal_px = 0.5 * o.size.y as f32 / (0.5 * FIELD_OF_VIEW_RAD).tan();
        let assets_of = |lod: &Lod| {
            let base = StandardMaterial {
                base_color: Color::WHITE,
                base_color_texture: texture.filter(|_| lod.uvs.is_some()).cloned(),
                ..recording.material.clone()
            };
            let extension = VertexAnimation {
                clip: Vec4::new(0.0, model.duration, lod.frames.len() as f32, lod.colors.len() as f32),
                frames: world.add_asset(texture_of(lod)),
            };
            LodAssets {
                from_m: lod.error_m * focal_px / ERROR_PX,
                triangles: lod.indices.len() / 3,
                mesh: world.add_asset(mesh_of(lod)),
                material: world.add_asset(BakedMaterial { base, extension }),
            }
        };
        let crowd = Self { lods: chain.iter().map(assets_of).collect(), bounds };

        let coarsest = crowd.lods.len() - 1;
        let LodAssets { mesh, material, .. } = &crowd.lods[coarsest];
        let character = |index| {
            let looks = (Mesh3d(mesh.clone()), MeshMaterial3d(material.clone()), CurrentLod(coarsest));
            let phase = MeshTag(phase_of(index).to_bits());
            (looks, phase, Transform::from_translation(place_of(index, o.side())), crowd.bounds, NoAutoAabb)
        };
        world.spawn_batch((0..o.count).map(character).collect::<Vec<_>>());
        world.insert_resource(crowd);
        Ok(())
    }

    /// For each LOD, its triangles and how many characters have it.
    pub fn census(world: &mut World) -> Vec<[usize; 2]> {
        let mut census: Vec<_> = world.resource::<Self>().lods.iter().map(|lod| [lod.triangles, 0]).collect();
        world.query::<&CurrentLod>().iter(world).for_each(|current| census[current.0][1] += 1);
        census
    }

    /// Stops the clock, with the crowd as it is `time_s` after its start.
    pub fn hold_at(world: &mut World, time_s: f32) {
        world.resource_mut::<Time<Virtual>>().pause();
        let start_s = world.resource::<Time<Virtual>>().elapsed_secs_wrapped() - time_s;
        for (_, material) in world.resource_mut::<Assets<BakedMaterial>>().iter_mut() {
            material.extension.clip.x = start_s;
        }
    }
}
