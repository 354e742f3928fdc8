//! Small models made in code.

use std::f32::consts::{FRAC_PI_2, TAU};

use anyhow::Result;
use throng::glam::{Affine3A, Vec2, Vec3};
use throng::model::{Binding, Influence, Joint, JointId, Material, Mesh, ModelBuilder, Part, Skin};
use throng::{Model, Transform};

use crate::desc::Piece;

/// A capsule's corners around its axis, and its rings from one end's tip to that end's equator.
const SIDES: u32 = 12;
const RINGS: u32 = 4;

pub fn lit(color: Vec3) -> Material {
    let mut material = Material::default();
    material.base_color = color.extend(1.0);
    material
}

pub fn unlit(color: Vec3) -> Material {
    let mut material = lit(color);
    material.unlit = true;
    material.double_sided = true;
    material
}

/// Adds a rod with round ends; a ball, if they are in one place.
fn add_capsule(mesh: &mut Mesh, [from, to]: [Vec3; 2], radius_m: f32) {
    let axis = (to - from).normalize_or(Vec3::Y);
    let first = mesh.positions.len() as u32;
    let (u, v) = axis.any_orthonormal_pair();
    for ring in 0..2 * RINGS {
        let (centre, step) = if ring < RINGS { (from, ring) } else { (to, ring - 1) };
        let latitude = Vec2::from_angle((step as f32 / (RINGS - 1) as f32 - 1.0) * FRAC_PI_2);
        for around in (0..SIDES).map(|side| Vec2::from_angle(side as f32 / SIDES as f32 * TAU)) {
            let normal = (u * around.x + v * around.y) * latitude.x + axis * latitude.y;
            mesh.positions.push(centre + normal * radius_m);
            mesh.normals.push(normal);
        }
    }
    for (ring, side) in (0..2 * RINGS - 1).flat_map(|ring| (0..SIDES).map(move |side| (ring, side))) {
        let [a, b] = [side, (side + 1) % SIDES].map(|side| first + ring * SIDES + side);
        mesh.indices.extend([a, b, b + SIDES, a, b + SIDES, a + SIDES]);
    }
}

pub fn capsule(ends: [Vec3; 2], radius_m: f32) -> Mesh {
    let mut mesh = Mesh::default();
    add_capsule(&mut mesh, ends, radius_m);
    mesh
}

/// A box around the origin.
pub fn block(size_m: Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let u = Vec3::new(normal.y, normal.z, normal.x);
        let first = mesh.positions.len() as u32;
        let v = normal.cross(u);
        mesh.positions.extend([-u - v, u - v, u + v, v - u].map(|corner| (normal + corner) * size_m / 2.0));
        mesh.normals.extend([normal; 4]);
        mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }
    mesh
}

/// A model that moves only as a whole.
pub fn rigid(name: &str, pieces: impl IntoIterator<Item = (Mesh, Material)>) -> Result<Model> {
    let mut builder = ModelBuilder::new(name);
    let root = builder.add_joint(Joint::new(name, None, Transform::IDENTITY));
    for (mut mesh, material) in pieces {
        mesh.material = Some(builder.add_material(material));
        let mesh = builder.add_mesh(mesh);
        builder.add_part(Part::new(mesh, Binding::Rigid(root)));
    }
    Ok(builder.build()?)
}

pub(super) fn of_pieces(pieces: &[Piece]) -> Result<Model> {
    let make = |piece: &Piece| {
        let (mesh, color, glow) = match *piece {
            Piece::Capsule { from, to, radius_m, color, glow } => (capsule([from, to], radius_m), color, glow),
            Piece::Box { center, size_m, color, glow } => {
                let mut mesh = block(size_m);
                mesh.positions.iter_mut().for_each(|corner| *corner += center);
                (mesh, color, glow)
            }
        };
        let mut material = lit(color.unwrap_or(Vec3::ONE));
        material.emissive = glow.unwrap_or_default();
        (mesh, material)
    };
    rigid("pieces", pieces.iter().map(make))
}

/// An unlit ball in its character's tint.
pub fn marker(radius_m: f32) -> Result<Model> {
    rigid("marker", [(capsule([Vec3::ZERO; 2], radius_m), unlit(Vec3::ONE))])
}

/// Builds a skeleton with capsules on its joints, in its character's tint. All places are in model space.
pub struct RigBuilder {
    builder: ModelBuilder,
    places: Vec<Vec3>,
    mesh: Mesh,
}

impl RigBuilder {
    pub fn new(name: &str) -> Self {
        Self { builder: ModelBuilder::new(name), places: Vec::new(), mesh: Mesh::default() }
    }

    pub fn joint(&mut self, name: impl Into<String>, parent: Option<JointId>, place: Vec3) -> JointId {
        let offset = place - parent.map_or(Vec3::ZERO, |parent| self.places[parent.index()]);
        self.places.push(place);
        self.builder.add_joint(Joint::new(name, parent, Transform::at(offset)))
    }

    pub fn capsule(&mut self, joint: JointId, ends: [Vec3; 2], radius_m: f32) {
        add_capsule(&mut self.mesh, ends, radius_m);
        self.mesh.influences.resize(self.mesh.positions.len(), Influence { joint: joint.index() as u16, weight: 1.0 });
    }

    /// A joint at the first of the ends, with its capsule.
    pub fn bone(
        &mut self,
        name: impl Into<String>,
        parent: Option<JointId>,
        ends: [Vec3; 2],
        radius_m: f32,
    ) -> JointId {
        let joint = self.joint(name, parent, ends[0]);
        self.capsule(joint, ends, radius_m);
        joint
    }

    pub fn build(mut self) -> Result<Model> {
        let binds =
            self.places.iter().enumerate().map(|(at, &place)| (JointId::new(at), Affine3A::from_translation(-place)));
        let skin = self.builder.add_skin(Skin::new(binds));
        self.mesh.material = Some(self.builder.add_material(lit(Vec3::ONE)));
        let mesh = self.builder.add_mesh(self.mesh);
        self.builder.add_part(Part::new(mesh, Binding::Skinned(skin)));
        Ok(self.builder.build()?)
    }
}
