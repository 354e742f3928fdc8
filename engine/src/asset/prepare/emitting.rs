//! The surface that particles are emitted from, with a cumulative distribution over its triangles' areas.

use throng_shaders::layout::SurfaceTriangle;

use super::software::Extent;
use crate::asset::lod::{Geometry, Lod};
use crate::model::{Model, Topology};

/// The coarsest LOD whose error is within this share of the model's radius is used. It is under a centimetre on a person.
const TOLERANCE: f32 = 0.008;

pub(crate) struct Emitting {
    /// The index of the LOD.
    pub level: usize,
    /// Its triangles, each with the share of the area up to and including itself. Empty if it has no area.
    pub triangles: Vec<SurfaceTriangle>,
}

impl Emitting {
    pub(super) fn new(model: &Model, geometry: &Geometry, extents: impl FnOnce(&Lod) -> Vec<Extent>) -> Self {
        let allowed = TOLERANCE * geometry.bounds[0].radius;
        let index = geometry.lods.iter().rposition(|lod| lod.error <= allowed).unwrap_or(0);
        let (lod, mut total) = (&geometry.lods[index], 0.0);
        let (extents, lists) = (extents(lod), geometry.pipeline_keys.iter().zip(&lod.indices));
        // A wardrobe's choices lie over each other, so one look stands for all.
        let is_shown = model.wardrobe().map(|wardrobe| wardrobe.shown_parts(&wardrobe.look(0), model.parts().len()));
        let is_worn = |face: &&[u32; 3]| {
            let part = usize::from(lod.part_of(*face)).checked_sub(1);
            is_shown.as_ref().zip(part).is_none_or(|(is_shown, part)| is_shown[part])
        };
        let faces = lists
            .filter(|(pipeline_key, _)| pipeline_key.topology == Topology::Triangles)
            .flat_map(|(_, list)| list.as_chunks().0)
            .filter(is_worn);
        let running = |&face: &[u32; 3]| {
            let [a, b, c] = face.map(|corner| extents[corner as usize].at_rest.as_dvec3());
            total += (b - a).cross(c - a).length();
            (face, total)
        };
        let sums: Vec<_> = faces.map(running).collect();
        let triangle = |([a, b, c], sum): ([u32; 3], f64)| SurfaceTriangle { a, b, c, share: (sum / total) as f32 };
        Self { level: index, triangles: sums.into_iter().filter(|_| total.is_normal()).map(triangle).collect() }
    }
}
