//! Makes levels of detail (LODs) of a recorded character with meshoptimizer.

use std::collections::HashMap;

use bevy::prelude::*;
use meshopt::SimplifyOptions;

use super::recording::Recording;

/// The errors that the LODs after the exact one may have. The last is about a pixel at the far side of 10,000 characters.
const ERRORS_M: [f32; 5] = [0.008, 0.02, 0.045, 0.09, 0.18];
/// The side of the squares in which silhouettes are measured.
const SILHOUETTE_STEP_M: f32 = 0.01;

pub struct Lod {
    /// As meshoptimizer measures it.
    pub error_m: f32,
    pub indices: Vec<u32>,
    /// For each frame, each vertex's position and normal.
    pub frames: Vec<Vec<(Vec3, Vec3)>>,
    pub colors: Vec<Vec4>,
    /// Only the exact LOD has these. The others have the texture in their colours.
    pub uvs: Option<Vec<Vec2>>,
}

/// From the exact one to the coarsest.
pub fn chain(recording: &Recording, texture: Option<&Image>) -> Vec<Lod> {
    let positions: Vec<_> = recording.frames[0].iter().map(|(position, _)| position.to_array()).collect();
    let mut firsts = HashMap::new();
    let weld = |&index: &u32| *firsts.entry(positions[index as usize].map(f32::to_bits)).or_insert(index);
    let welded: Vec<_> = recording.indices.iter().map(weld).collect();
    let colors = baked_colors(recording, texture);

    let mut lods = vec![Lod {
        error_m: 0.0,
        indices: meshopt::optimize_vertex_cache(&recording.indices, positions.len()),
        frames: recording.frames.clone(),
        colors: recording.colors.clone(),
        uvs: texture.map(|_| recording.uvs.clone()),
    }];
    let area = lods[0].silhouette_area();
    for allowed_m in ERRORS_M {
        // Without `Sparse`, the vertices that welding has left unused would count as seams.
        let options = SimplifyOptions::Sparse
            | SimplifyOptions::ErrorAbsolute
            | SimplifyOptions::Prune
            | SimplifyOptions::RegularizeLight;
        let mut error_m = 0.0;
        let indices = meshopt::simplify_decoder(&welded, &positions, 0, allowed_m, options, Some(&mut error_m));
        if indices.is_empty() {
            break;
        }
        let indices = meshopt::optimize_vertex_cache(&indices, positions.len());
        lods.push(Lod::of_some_vertices(recording, &colors, &indices, error_m).inflated_to(area));
    }
    lods
}

fn baked_colors(recording: &Recording, texture: Option<&Image>) -> Vec<Vec4> {
    let texel = |uv: Vec2| {
        let texture = texture?;
        let at = (uv.rem_euclid(Vec2::ONE) * texture.size_f32()).as_uvec2().min(texture.size() - 1);
        Some(texture.get_color_at(at.x, at.y).ok()?.to_linear().to_vec4())
    };
    recording.colors.iter().zip(&recording.uvs).map(|(&color, &uv)| color * texel(uv).unwrap_or(Vec4::ONE)).collect()
}

impl Lod {
    /// The triangles `indices` over the recording's vertices, with smooth normals of their own.
    fn of_some_vertices(recording: &Recording, colors: &[Vec4], indices: &[u32], error_m: f32) -> Self {
        let mut sources = Vec::new();
        let mut places = HashMap::new();
        let place = |&index: &u32| {
            *places.entry(index).or_insert_with(|| {
                sources.push(index as usize);
                sources.len() as u32 - 1
            })
        };
        let indices: Vec<_> = indices.iter().map(place).collect();
        let frame_of = |recorded: &Vec<(Vec3, Vec3)>| {
            let mut frame: Vec<_> = sources.iter().map(|&source| (recorded[source].0, Vec3::ZERO)).collect();
            for corners in indices.as_chunks::<3>().0 {
                let [a, b, c] = corners.map(|corner| frame[corner as usize].0);
                corners.iter().for_each(|&corner| frame[corner as usize].1 += (b - a).cross(c - a));
            }
            for ((_, normal), &source) in frame.iter_mut().zip(&sources) {
                *normal = normal.normalize_or(recorded[source].1);
            }
            frame
        };
        let frames = recording.frames.iter().map(frame_of).collect();
        Self { error_m, frames, colors: sources.iter().map(|&source| colors[source]).collect(), uvs: None, indices }
    }

    /// Simplifying thins a character, and a far crowd would then look sparser than it is. This moves the vertices along their
    /// normals, by less than twice the error, until the LOD covers `area`.
    fn inflated_to(mut self, area: usize) -> Self {
        let mut step_m = self.error_m;
        for _ in 0..8 {
            let signed_m = if self.silhouette_area() < area { step_m } else { -step_m };
            self.frames.iter_mut().flatten().for_each(|(position, normal)| *position += *normal * signed_m);
            step_m /= 2.0;
        }
        self
    }

    /// How many squares it covers, summed over four of its frames and over views from in front, to either side and a little above.
    fn silhouette_area(&self) -> usize {
        let views = [-0.8, -0.4, 0.0, 0.4, 0.8].map(|yaw| Quat::from_rotation_x(0.4) * Quat::from_rotation_y(yaw));
        let mut area = 0;
        for frame in self.frames.iter().step_by(self.frames.len().div_ceil(4)) {
            for view in views {
                let mut covered = std::collections::HashSet::new();
                for corners in self.indices.as_chunks::<3>().0 {
                    covered.extend(squares_in(
                        corners.map(|corner| (view * frame[corner as usize].0).xy() / SILHOUETTE_STEP_M),
                    ));
                }
                area += covered.len();
            }
        }
        area
    }
}

/// The points with whole coordinates that lie in a triangle.
fn squares_in([a, b, c]: [Vec2; 3]) -> impl Iterator<Item = IVec2> {
    let low = a.min(b).min(c).ceil().as_ivec2();
    let high = a.max(b).max(c).floor().as_ivec2();
    let points = (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)));
    points.filter(move |point| {
        let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(point.as_vec2() - from));
        sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0)
    })
}
