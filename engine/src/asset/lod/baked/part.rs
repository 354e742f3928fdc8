//! The baked LODs of one part by itself. They take the same steps as a whole model's, but fewer of each, and go down to a
//! tetrahedron. They get no error check: what a part covers is corrected and checked once it is among the others.

use super::collapse::{self, TRIALS};
use super::fit::{self, FitTargets};
use super::target::{self, Density, PosedTarget};
use super::{Baker, area, collapse_and_fit, initial, shading};
use crate::asset::lod::Lod;
use crate::asset::lod::surface::Surface;
use crate::asset::lod::triangles::{area_normal, corners};
use crate::{Cancelled, Progress};

/// The faces of the first proxy mesh, for each square unit of the part's surface. A person has about half a square unit.
const FACES_PER_AREA: f32 = 1400.0;
const FIRST_FACES: [usize; 2] = [16, 500];
/// The fewest faces that enclose anything.
const MIN_FACES: usize = 4;
const TARGET_POSES: usize = 12;
/// A part that is longer than this sets the error of the coarsest levels, so several ways to collapse it are tried.
const LARGE_EXTENT: f32 = 0.5;

/// Steps are smaller among the last few faces, which draw most of a crowd.
fn next_face_count(faces: usize) -> usize {
    ((faces as f32 * if faces > 48 { 0.55 } else { 0.72 }).round() as usize).max(MIN_FACES)
}

impl Baker<'_> {
    /// As [`lods`](Self::lods), for a part whose longest side is `extent`.
    pub fn lods_of_part(&self, surface: &Surface, extent: f32, progress: &Progress) -> Result<Vec<Lod>, Cancelled> {
        let points = surface.lod.points();
        let area: f32 = surface.faces.iter().map(|&face| area_normal(corners(&points, face)).length() / 2.0).sum();
        let wanted = ((FACES_PER_AREA * area) as usize).clamp(FIRST_FACES[0], FIRST_FACES[1]);
        let mut count = wanted.min(next_face_count(surface.faces.len()));
        let mut proxy = initial::build(surface, (count * 3 / 2).max(64));
        let (coverage, visible) = (&self.coverage(), &self.reference_views.visible);
        if coverage.is_empty() || visible.is_empty() || proxy.faces.is_empty() || surface.faces.len() <= MIN_FACES {
            return Ok(Vec::new());
        }
        let (extreme, frames) = (&self.poses.extreme, &self.poses.typical);
        let density = Density { probes: (4 * count).max(480), grid: 32.0 / extent, field_cells: 2000.0 };
        let mut targets = PosedTarget::all(surface, visible, &extreme[..extreme.len().min(TARGET_POSES)], density);
        let mut lods = Vec::new();
        loop {
            progress.report(0.0)?;
            let steps = if count > 60 { 5 } else { 14 };
            let goal = FitTargets { targets: &targets, coverage, frames };
            let distance;
            (proxy, distance) = if extent > LARGE_EXTENT {
                collapse_and_fit(&proxy, count, &goal, steps)
            } else {
                let mut collapsed = collapse::collapse(proxy, count, &targets, TRIALS[0]);
                let distance = fit::fit(&mut collapsed, &goal, steps, 0.25);
                (collapsed, distance)
            };
            self.prune_influences(&mut proxy, 0.3 * distance);
            target::focus(&mut targets, &proxy);
            let goal = FitTargets { targets: &targets, coverage, frames };
            let distance = fit::fit(&mut proxy, &goal, steps, 0.1);
            area::restore(&mut proxy, &goal, |_| 0.3 * distance);
            let lod = lods.push_mut(self.finish(&proxy, 0.5 * distance));
            shading::correct(lod, &self.reference_views.views, frames);
            if proxy.faces.len() <= MIN_FACES || proxy.faces.len() > count {
                return Ok(lods);
            }
            count = next_face_count(proxy.faces.len());
        }
    }
}
