//! Gathers painted shapes into one model.

use anyhow::Result;
use throng::glam::{Affine3A, Vec3};
use throng::model::{Binding, Clip, Interpolation, Joint, JointId, Keys, Mesh, ModelBuilder, Part, Track};
use throng::{Model, Transform};

use super::paint::Paint;
use super::shape::Shape;

/// Paints that differ only in colour share a mesh and a material, since colours go into the vertices.
#[derive(Default)]
pub(super) struct Drawing {
    /// Each with a white paint, and the number of its joint. That of the root is 0.
    meshes: Vec<(Paint, usize, Mesh)>,
    /// The names of the joints below the root.
    joints: Vec<String>,
    tracks: Vec<Track>,
    /// The joint that shapes are added to now.
    joint: usize,
}

impl Drawing {
    pub fn of_mesh(mesh: Mesh) -> Self {
        Self { meshes: vec![(Paint::of(Vec3::ONE), 0, mesh)], ..Self::default() }
    }

    /// Returns the mesh, whose last vertices are the shape's.
    pub fn add(&mut self, shape: Shape, paint: Paint, model_from_shape: Affine3A) -> &mut Mesh {
        let white = Paint { color: Vec3::ONE, ..paint };
        let known = self.meshes.iter().position(|&(paint, joint, _)| (paint, joint) == (white, self.joint));
        let (_, _, mesh) = match known {
            Some(index) => &mut self.meshes[index],
            None => self.meshes.push_mut((white, self.joint, Mesh::default())),
        };
        if let Some(pattern) = paint.pattern {
            mesh.uvs[0].extend(shape.positions.iter().zip(&shape.normals).map(|(&at, &normal)| pattern.uv(at, normal)));
        }
        let shape = shape.transformed(model_from_shape);
        append(mesh, &shape);
        mesh.normals.extend(shape.normals);
        mesh.colors.resize(mesh.positions.len(), paint.color.extend(1.0));
        mesh
    }

    pub fn begin_joint(&mut self, name: &str, interpolation: Interpolation, keys: &[(f32, Transform)]) {
        self.joints.push(name.to_owned());
        self.joint = self.joints.len();
        let (joint, times_s) = (JointId::new(self.joint), Vec::from_iter(keys.iter().map(|key| key.0)));
        let positions = Keys::new(interpolation, times_s.clone(), keys.iter().map(|key| key.1.position).collect());
        let rotations = Keys::new(interpolation, times_s, keys.iter().map(|key| key.1.rotation).collect());
        self.tracks.extend([Track::Position(joint, positions), Track::Rotation(joint, rotations)]);
    }

    pub fn end_joint(&mut self) {
        self.joint = 0;
    }

    /// `None` if it is empty.
    pub fn build(self, name: &str) -> Result<Option<Model>> {
        if self.meshes.iter().all(|(_, _, mesh)| mesh.indices.is_empty()) {
            return Ok(None);
        }
        let mut builder = ModelBuilder::new(name);
        let root = builder.add_joint(Joint::new("root", None, Transform::IDENTITY));
        for name in self.joints {
            builder.add_joint(Joint::new(name, Some(root), Transform::IDENTITY));
        }
        for (paint, joint, mut mesh) in self.meshes {
            mesh.material = Some(paint.add_material(&mut builder));
            let mesh = builder.add_mesh(mesh);
            builder.add_part(Part::new(mesh, Binding::Rigid(JointId::new(joint))));
        }
        if !self.tracks.is_empty() {
            builder.add_clip(Clip::new("Loop", self.tracks));
        }
        Ok(Some(builder.build()?))
    }
}

/// Adds the shape's triangles, without their normals.
pub(super) fn append(mesh: &mut Mesh, shape: &Shape) {
    let first = mesh.positions.len() as u32;
    mesh.indices.extend(shape.indices.iter().map(|index| first + index));
    mesh.positions.extend(&shape.positions);
}
