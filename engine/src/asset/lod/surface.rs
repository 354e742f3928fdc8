//! Evaluates an LOD's materials and textures on the CPU, as the renderer would draw them.

use glam::{Vec3, Vec3A, Vec4};

use super::texels::look_up;
use super::triangles::raster::{VisibilityBuffer, barycentrics_at, signed_area};
use super::triangles::samples::{self, SurfaceSample};
use super::triangles::{Face, corners};
use super::{Encoding, Lod, PipelineKey, Vertex};
use crate::model::{Model, Texture};

/// The material at a point of a surface, or a weighted sum of many such.
#[derive(Clone, Copy, Default)]
pub(super) struct MaterialSample {
    /// The linear base colour, with the tint weight in `w`.
    pub color: Vec4,
    /// Metallic, roughness, 1 if it is unlit, and a 1 that becomes the total weight in a sum.
    pub factors: Vec4,
}

impl MaterialSample {
    pub fn add(&mut self, other: Self, weight: f32) {
        self.color += other.color * weight;
        self.factors += other.factors * weight;
    }

    /// The total weight of the samples in a sum.
    pub fn count(self) -> f32 {
        self.factors.w
    }

    pub fn mean(self) -> Self {
        let count = self.count().max(1e-20);
        Self { color: self.color / count, factors: self.factors / count }
    }

    pub fn rgb(self) -> Vec3A {
        Vec3A::from_vec4(self.color)
    }
}
/// An LOD's triangles as the renderer draws them.
pub(crate) struct Surface<'a> {
    model: &'a Model,
    pub lod: &'a Lod,
    pub faces: Vec<Face>,
    /// The key of each face.
    pipeline_keys: Vec<&'a PipelineKey>,
}

impl<'a> Surface<'a> {
    /// `lod` has only triangles.
    pub fn new(model: &'a Model, pipeline_keys: &'a [PipelineKey], lod: &'a Lod) -> Self {
        let pipeline_keys = pipeline_keys
            .iter()
            .zip(&lod.indices)
            .flat_map(|(pipeline_key, list)| std::iter::repeat_n(pipeline_key, list.len() / 3));
        Self { model, lod, faces: lod.faces(), pipeline_keys: pipeline_keys.collect() }
    }

    /// Looks a texture up at a point of a face. It is white if there is no texture.
    fn texel(&self, face: usize, barycentrics: Vec3A, texture: Option<Texture>, encoding: Encoding) -> Vec4 {
        let Some(Texture { image, sampler, uv_set, uv_transform }) = texture else { return Vec4::ONE };
        let [a, b, c] = self.faces[face].map(|corner| self.lod.vertices[corner as usize].uvs[uv_set]);
        let uv = uv_transform.transform_point2(a * barycentrics.x + b * barycentrics.y + c * barycentrics.z);
        look_up(&self.model.images()[image.index()], encoding, sampler.wrap, uv)
    }

    /// The material and the alpha at a point of a face.
    pub(super) fn material(&self, face: usize, barycentrics: Vec3A) -> (MaterialSample, f32) {
        let (mut color, mut factors, pipeline_key) = (Vec4::ZERO, Vec4::ZERO, self.pipeline_keys[face]);
        for (corner, weight) in self.faces[face].into_iter().zip(barycentrics.to_array()) {
            let vertex = &self.lod.vertices[corner as usize];
            color += vertex.color * weight;
            factors +=
                Vec4::new(vertex.metallic, vertex.roughness, f32::from(vertex.unlit), vertex.tint_weight) * weight;
        }
        color *= self.texel(face, barycentrics, pipeline_key.texture, Encoding::Color);
        if let Some(maps) = &pipeline_key.maps {
            let texel = self.texel(face, barycentrics, maps.metallic_roughness, Encoding::Data);
            factors *= Vec4::new(texel.z, texel.y, 1.0, 1.0);
        }
        (MaterialSample { color: color.with_w(factors.w), factors: factors.with_w(1.0) }, color.w)
    }

    /// Any corner of a face, for what all three have in common.
    pub fn corner(&self, face: usize) -> &Vertex {
        &self.lod.vertices[self.faces[face][0] as usize]
    }

    pub fn emission(&self, face: usize, barycentrics: Vec3A) -> Vec3 {
        let texture = self.pipeline_keys[face].maps.and_then(|maps| maps.emission);
        self.corner(face).emission * self.texel(face, barycentrics, texture, Encoding::Color).truncate()
    }

    /// The share of its area that is neither opaque nor cut away.
    pub fn translucent_share(&self) -> f32 {
        let samples = samples::by_area(&self.lod.points(), &self.faces, 1024);
        let translucent = |sample: &&SurfaceSample| {
            let face = sample.face as usize;
            self.pipeline_keys[face].blended && (0.02..0.9).contains(&self.alpha(face, sample.barycentrics))
        };
        samples.iter().filter(translucent).count() as f32 / samples.len().max(1) as f32
    }

    pub fn is_cut_out(&self, face: usize) -> bool {
        self.pipeline_keys[face].alpha_cutoff.is_some()
    }

    fn alpha(&self, face: usize, barycentrics: Vec3A) -> f32 {
        self.material(face, barycentrics).1
    }

    /// Whether a point of a face passes its material's alpha test. The point is worked out only if there is a test.
    pub fn passes_alpha_test(&self, face: usize, barycentrics: impl Fn() -> Vec3A) -> bool {
        self.pipeline_keys[face].alpha_cutoff.is_none_or(|cutoff| self.alpha(face, barycentrics()) >= cutoff)
    }

    /// Whether a face survives back-face culling.
    pub fn is_front_or_two_sided(&self, face: usize, projected: [Vec3A; 3]) -> bool {
        self.pipeline_keys[face].double_sided || signed_area(projected) > 0.0
    }

    /// Rasterises the surface, with culling and the alpha test, into a square of `side` pixels.
    pub(super) fn rasterise(&self, projected: &[Vec3A], side: usize) -> VisibilityBuffer {
        let mut visibility = VisibilityBuffer::new(side);
        self.draw(projected, &mut visibility, |face| face as u32);
        visibility
    }

    /// Adds the surface to a picture, whose pixels get the `id` of their face.
    pub(super) fn draw(&self, projected: &[Vec3A], visibility: &mut VisibilityBuffer, id: impl Fn(usize) -> u32) {
        for (index, &face) in self.faces.iter().enumerate() {
            let triangle = corners(projected, face);
            if self.is_front_or_two_sided(index, triangle) {
                visibility.draw(id(index), triangle, |x, y| {
                    self.passes_alpha_test(index, || barycentrics_at(triangle, x, y))
                });
            }
        }
    }
}
