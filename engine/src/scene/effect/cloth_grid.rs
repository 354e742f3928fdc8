//! A cloth's grid of points at rest, and what follows from it: the distance constraints and the mesh.

use glam::{Affine3A, IVec2, UVec2, Vec2, Vec3, ivec2, uvec2};
use throng_shaders::layout::{ClothLink, ClothShape};

use super::cloth_desc::{ClothDesc, Pin};
use crate::model::{Binding, Image, Influence, Joint, Material, Mesh, ModelBuilder, ModelError, Part, Skin, Texture};
use crate::{Model, Transform};

/// The grid of a checked description. A point is known by its column in `x` and its row in `y`.
pub(super) struct ClothGrid<'a> {
    desc: &'a ClothDesc,
    size: UVec2,
}

/// A long-range attachment: it keeps a point within its rest distance of a pinned one, however few the substeps are.
pub(super) struct Tether {
    /// The index of the pinned point.
    pub pin: u32,
    pub length: f32,
}

impl<'a> ClothGrid<'a> {
    pub fn new(desc: &'a ClothDesc) -> Self {
        Self { desc, size: uvec2(desc.columns, desc.rows) }
    }

    /// Every point, in the order of their indices.
    pub fn points(&self) -> impl Iterator<Item = UVec2> + use<> {
        let size = self.size;
        (0..size.element_product()).map(move |index| uvec2(index % size.x, index / size.x))
    }

    pub fn pin(&self, point: UVec2) -> Option<&'a Pin> {
        self.desc.pin_at(point.x, point.y)
    }

    pub fn position(&self, point: UVec2) -> Vec3 {
        self.position_at(self.uv(point))
    }

    /// The normal by central differences, as the kernel computes it.
    pub fn normal(&self, point: UVec2) -> Vec3 {
        let tangent =
            |axis: UVec2| self.position((point + axis).min(self.size - 1)) - self.position(point.saturating_sub(axis));
        tangent(UVec2::Y).cross(tangent(UVec2::X)).normalize_or(Vec3::Z)
    }

    /// The tether from `point` to the nearest of the `pinned` points, if there is any.
    pub fn tether(&self, point: UVec2, pinned: &[UVec2]) -> Option<Tether> {
        let tethers =
            pinned.iter().map(|&pin| Tether { pin: self.index(pin), length: self.surface_distance(point, pin) });
        tethers.min_by(|a, b| a.length.total_cmp(&b.length))
    }

    /// Returns the distance constraints for bending, shearing and stretching, and records their batches in `shape`.
    ///
    /// The kernel solves a batch in parallel, so no two of its constraints may share a point. Those of each step across the
    /// grid therefore make two batches, by whether they start on an even or an odd multiple of the step.
    pub fn constraints(&self, shape: &mut ClothShape) -> Vec<ClothLink> {
        let ClothDesc { bend_compliance, stretch_compliance, .. } = *self.desc;
        let shear_compliance = bend_compliance / 10.0;
        let steps = [
            (ivec2(2, 0), bend_compliance),
            (ivec2(0, 2), bend_compliance),
            (ivec2(1, 1), shear_compliance),
            (ivec2(-1, 1), shear_compliance),
            (IVec2::X, stretch_compliance),
            (IVec2::Y, stretch_compliance),
        ];
        let mut constraints = Vec::new();
        for (step_index, (step, compliance)) in steps.into_iter().enumerate() {
            let multiple = |point: UVec2| if step.y == 0 { point.x / step.x as u32 } else { point.y / step.y as u32 };
            for parity in 0..2 {
                let starts = self.points().filter(|&from| multiple(from) % 2 == parity);
                constraints.extend(starts.filter_map(|from| self.constraint(from, step)));
                let batch = 2 * step_index + parity as usize;
                shape.batch_ends[batch] = constraints.len() as u32;
                shape.compliances[batch] = compliance;
            }
        }
        constraints
    }

    /// A double-sided mesh with a vertex for each point, each skinned to a joint of its own that the kernel moves.
    pub fn model(&self, mut material: Material, picture: Option<Image>) -> Result<Model, ModelError> {
        let mut builder = ModelBuilder::new("cloth");
        material.base_color_texture = picture.map(|image| Texture::new(builder.add_image(image)));
        let mut binds = Vec::new();
        for point in self.points() {
            let position = self.position(point);
            let joint = builder.add_joint(Joint::new(format!("{point}"), None, Transform::at(position)));
            binds.push((joint, Affine3A::from_translation(-position)));
        }
        let positions = self.points().map(|point| self.position(point)).collect();
        let mesh = Mesh {
            normals: self.points().map(|point| self.normal(point)).collect(),
            uvs: [self.points().map(|point| self.uv(point)).collect(), Vec::new()],
            influences: self.points().map(|point| Influence { joint: self.index(point) as u16, weight: 1.0 }).collect(),
            material: Some(builder.add_material(Material { double_sided: true, ..material })),
            ..Mesh::triangles("cloth", positions, self.triangle_indices())
        };
        let part = Part::new(builder.add_mesh(mesh), Binding::Skinned(builder.add_skin(Skin::new(binds))));
        builder.add_part(part);
        builder.build()
    }

    fn index(&self, point: UVec2) -> u32 {
        point.y * self.size.x + point.x
    }

    fn uv(&self, point: UVec2) -> Vec2 {
        point.as_vec2() / (self.size - 1).as_vec2()
    }

    /// The bilinear patch between the corners, with the bow added as a parabola across each row.
    fn position_at(&self, uv: Vec2) -> Vec3 {
        let [top_left, top_right, bottom_left, bottom_right] = self.desc.corners;
        let top = top_left.lerp(top_right, uv.x);
        let bottom = bottom_left.lerp(bottom_right, uv.x);
        top.lerp(bottom, uv.y) + self.desc.bow * (4.0 * uv.x * (1.0 - uv.x))
    }

    /// The length, over the surface at rest, of the line that is straight in the grid.
    fn surface_distance(&self, from: UVec2, to: UVec2) -> f32 {
        let steps = (from.as_ivec2() - to.as_ivec2()).abs().max_element().max(1);
        let position = |step: i32| self.position_at(self.uv(from).lerp(self.uv(to), step as f32 / steps as f32));
        (0..steps).map(|step| position(step).distance(position(step + 1))).sum()
    }

    /// The constraint between `from` and the point a `step` on, unless that is outside the grid.
    fn constraint(&self, from: UVec2, step: IVec2) -> Option<ClothLink> {
        let to = UVec2::try_from(from.as_ivec2() + step).ok().filter(|to| to.cmplt(self.size).all())?;
        Some(ClothLink { rest: self.position(to) - self.position(from), ends: self.index(from) | self.index(to) << 16 })
    }

    /// Two triangles for each cell of the grid.
    fn triangle_indices(&self) -> Vec<u32> {
        let row = self.size.x;
        let top_left_corners = self.points().filter(|point| point.cmplt(self.size - 1).all());
        let offsets = [0, row, row + 1, 0, row + 1, 1];
        top_left_corners.flat_map(|corner| offsets.map(|offset| self.index(corner) + offset)).collect()
    }
}
