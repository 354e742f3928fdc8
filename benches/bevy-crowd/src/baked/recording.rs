//! Records where each vertex of a character is in each frame of its clip, as Bevy's own animation poses it.

use std::collections::HashMap;

use bevy::mesh::VertexAttributeValues;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;

use crate::Outcome;
use crate::driver::step;
use crate::scene::{Model, grow_crowd, start_clips};

/// As many as the benchmark draws, so a shader needs only the nearest frame.
const FRAMES_PER_S: f32 = 60.0;

/// All of a character's meshes as one, in metres.
#[derive(Default)]
pub struct Recording {
    /// For each frame, each vertex's position and normal.
    pub frames: Vec<Vec<(Vec3, Vec3)>>,
    pub uvs: Vec<Vec2>,
    /// The base colour factor of each vertex's material.
    pub colors: Vec<Vec4>,
    pub indices: Vec<u32>,
    /// The first mesh's.
    pub material: StandardMaterial,
}

struct BindVertex {
    position: Vec3,
    normal: Vec3,
    joints: [u16; 4],
    weights: [f32; 4],
}

/// One mesh of the character.
struct Piece {
    skin: SkinnedMesh,
    vertices: Vec<BindVertex>,
}

impl Recording {
    /// Spawns one character, plays its clip once, and despawns it.
    pub fn new(app: &mut App, model: &Model) -> Outcome<Self> {
        let mut roots = Vec::new();
        grow_crowd(app, &mut roots, 1, 1, model)?;
        start_clips(app.world_mut(), &roots, model)?;
        let mut recording = Self::default();
        let world = app.world_mut();
        let mut meshes = world.query::<(&Mesh3d, &MeshMaterial3d<StandardMaterial>, &SkinnedMesh)>();
        let mut pieces = Vec::new();
        for (mesh, material, skin) in meshes.iter(world) {
            let mesh = world.resource::<Assets<Mesh>>().get(mesh).ok_or("a mesh did not load")?;
            let material =
                world.resource::<Assets<StandardMaterial>>().get(material).ok_or("a material did not load")?;
            pieces.push(Piece { skin: skin.clone(), vertices: recording.add(mesh, material)? });
        }
        if pieces.is_empty() {
            return Err("--baked needs a skinned model".into());
        }

        let frame_count = (model.duration * FRAMES_PER_S).round().max(1.0) as usize;
        for frame in 0..frame_count {
            let world = app.world_mut();
            for mut player in world.query::<&mut AnimationPlayer>().iter_mut(world) {
                for (_, playing) in player.playing_animations_mut() {
                    playing.pause().set_seek_time(model.duration * frame as f32 / frame_count as f32);
                }
            }
            step(app)?;
            let posed = pieces.iter().map(|piece| piece.posed(app.world())).collect::<Outcome<Vec<_>>>()?;
            recording.frames.push(posed.concat());
        }
        app.world_mut().despawn(roots[0]);
        Ok(recording)
    }

    /// Adds a mesh's triangles and what no pose changes, and returns its distinct vertices.
    fn add(&mut self, mesh: &Mesh, material: &StandardMaterial) -> Outcome<Vec<BindVertex>> {
        use VertexAttributeValues::{Float32x2, Float32x3, Float32x4, Uint16x4};
        let wanted = [
            Mesh::ATTRIBUTE_POSITION,
            Mesh::ATTRIBUTE_NORMAL,
            Mesh::ATTRIBUTE_JOINT_INDEX,
            Mesh::ATTRIBUTE_JOINT_WEIGHT,
        ];
        let [Some(Float32x3(positions)), Some(Float32x3(normals)), Some(Uint16x4(joints)), Some(Float32x4(weights))] =
            wanted.map(|attribute| mesh.attribute(attribute))
        else {
            return Err("a mesh lacks positions, normals, joints or weights".into());
        };
        if self.indices.is_empty() {
            self.material = material.clone();
        } else if self.material.base_color_texture != material.base_color_texture {
            return Err("--baked needs all materials to have one base colour texture, or none".into());
        }

        let mut vertices = Vec::new();
        let mut known = HashMap::new();
        let corners: Vec<usize> =
            mesh.indices().map_or_else(|| (0..positions.len()).collect(), |it| it.iter().collect());
        for at in corners {
            let uv = match mesh.attribute(Mesh::ATTRIBUTE_UV_0) {
                Some(Float32x2(uvs)) if material.base_color_texture.is_some() => uvs[at],
                _ => [0.0; 2],
            };
            let key = (positions[at].map(f32::to_bits), normals[at].map(f32::to_bits), uv.map(f32::to_bits));
            let index = *known.entry(key).or_insert_with(|| {
                let [position, normal] = [positions[at], normals[at]].map(Vec3::from);
                vertices.push(BindVertex { position, normal, joints: joints[at], weights: weights[at] });
                self.uvs.push(uv.into());
                self.colors.push(material.base_color.to_linear().to_vec4());
                self.uvs.len() as u32 - 1
            });
            self.indices.push(index);
        }
        Ok(vertices)
    }
}

impl Piece {
    fn posed(&self, world: &World) -> Outcome<Vec<(Vec3, Vec3)>> {
        let binds = world.resource::<Assets<SkinnedMeshInverseBindposes>>().get(&self.skin.inverse_bindposes);
        let joints = self.skin.joints.iter().zip(binds.ok_or("a skin did not load")?.iter());
        let palette = joints.map(|(&joint, &bind)| Some(world.get::<GlobalTransform>(joint)?.to_matrix() * bind));
        let palette = palette.collect::<Option<Vec<_>>>().ok_or("a joint is missing")?;
        let skin = |vertex: &BindVertex| {
            let influences = vertex.joints.iter().zip(vertex.weights);
            let matrix: Mat4 = influences.map(|(&joint, weight)| palette[usize::from(joint)] * weight).sum();
            (matrix.transform_point3(vertex.position), matrix.transform_vector3(vertex.normal).normalize_or_zero())
        };
        Ok(self.vertices.iter().map(skin).collect())
    }
}
