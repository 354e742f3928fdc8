//! The surface that a model's particles are born on.

use throng_shaders::layout::SurfaceTriangle;

use super::software::Extent;
use crate::asset::lod::{Geometry, Level};
use crate::model::Topology;

/// The level may stray by this share of the model's radius: under a centimetre on a person.
const TOLERANCE: f32 = 0.008;

pub(crate) struct Emitting {
    pub level: usize,
    /// Of that level's vertices. Empty if it has no area.
    pub triangles: Vec<SurfaceTriangle>,
}

impl Emitting {
    pub(super) fn new(geometry: &Geometry, extents: impl FnOnce(&Level) -> Vec<Extent>) -> Self {
        let allowed = TOLERANCE * geometry.bounds[0].radius;
        let index = geometry.levels.iter().rposition(|level| level.error <= allowed).unwrap_or(0);
        let (level, mut total) = (&geometry.levels[index], 0.0);
        let (extents, lists) = (extents(level), geometry.pipeline_keys.iter().zip(&level.indices));
        let faces = lists
            .filter(|(pipeline_key, _)| pipeline_key.topology == Topology::Triangles)
            .flat_map(|(_, list)| list.as_chunks().0);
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
