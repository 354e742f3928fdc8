//! The error check that a finished LOD must pass: it must cover what the surface covers, and in the surface's colour.
//!
//! There is one limit, which is the promise of `docs/detail.md`. The reference views are only a sample of all poses, directions
//! and suns, so each measure is held to it at the top of its confidence interval. An LOD of few faces varies more from view to
//! view, and so has to be nearer on average.

use glam::Vec3A;

use super::shading::LodView;
use crate::asset::lod::reference_views::VIEW_AXIS_COUNT;
use crate::asset::lod::relative_error::{PROMISED_ERROR, RelativeError, area_rms};

/// Colours count as at least this bright: nobody tells two blacks apart.
const DARKEST: f32 = 0.02;

/// Whether an LOD that is seen in `views` keeps the promise.
pub(super) fn passes(views: &[LodView]) -> bool {
    let areas = views.iter().map(|view| (view.area, view.reference.drawn.area()));
    [area_bias(views), area_rms(areas), color_bias(views)].iter().all(|&error| error <= PROMISED_ERROR)
}

/// How far the mean area may be off along any view axis.
fn area_bias(views: &[LodView]) -> f32 {
    let mut axes = vec![RelativeError::default(); VIEW_AXIS_COUNT];
    for LodView { reference, area, .. } in views {
        axes[reference.axis].0.push((Vec3A::X * (area - reference.drawn.area()), reference.drawn.area()));
    }
    // A sheet covers next to nothing from its edge, which no ratio should magnify.
    let least = 0.25 * views.iter().map(|view| view.reference.drawn.area()).sum::<f32>() / VIEW_AXIS_COUNT as f32;
    axes.iter().map(|axis| axis.at_most(least.max(1.0))).fold(0.0, f32::max)
}

/// How far the mean colour may be off from any side but below, with the sun or against it.
fn color_bias(views: &[LodView]) -> f32 {
    // Indexed by the nearest of X, Y and Z, by its sign, and by whether the sun is behind the eye.
    let mut sides: [[[RelativeError; 2]; 2]; 3] = Default::default();
    for view @ LodView { reference, .. } in views.iter().filter(|view| view.weight() >= 1.0) {
        let axis = reference.eye.abs().max_position();
        let pixels = reference.material.count();
        for (sun, cosine) in reference.suns.cosines(reference.eye).to_array().into_iter().enumerate() {
            let side = &mut sides[axis][usize::from(reference.eye[axis] > 0.0)][usize::from(cosine > 0.0)];
            let target = reference.lit_colors.col(sun).length().max(DARKEST);
            side.0.push((Vec3A::from_vec4(view.color_error.col(sun)) * pixels, target * pixels));
        }
    }
    sides.as_flattened().as_flattened().iter().map(|side| side.at_most(1e-6)).fold(0.0, f32::max)
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::Progress;
    use crate::asset::lod::baked::shading::correct;
    use crate::asset::lod::reference_views::{ReferenceViews, Survey};
    use crate::asset::lod::rig::Rig;
    use crate::asset::lod::sample_poses::SamplePoses;
    use crate::asset::lod::surface::Surface;
    use crate::asset::lod::tests::fixtures::{ball, still};
    use crate::asset::lod::{Vertex, exact};

    #[test]
    fn a_dim_copy_is_corrected_and_a_thin_or_unlit_one_is_refused() {
        let (model, progress) = (still([ball(8, Vec3::ZERO, Vec3::ONE)]), Progress::default());
        let geometry = exact::merge(&model, &progress).unwrap();
        let (rig, lod) = Rig::new(&model, &geometry).unwrap();
        let poses = SamplePoses::new(&model, &rig, &lod).unwrap();
        let reference_views = ReferenceViews::new(
            &Surface::new(&model, &geometry.pipeline_keys, &lod),
            &poses,
            Survey::WHOLE_MODEL,
            &progress,
        )
        .unwrap();
        let passes_after = |change: fn(&mut Vertex)| {
            let (_, mut copy) = Rig::new(&model, &geometry).unwrap();
            copy.vertices.iter_mut().for_each(change);
            passes(&correct(&mut copy, &reference_views.views, &poses.typical))
        };
        assert!(passes_after(|_| ()));
        assert!(passes_after(|vertex| vertex.color *= 0.7));
        assert!(!passes_after(|vertex| vertex.position.x *= 0.9));
        assert!(!passes_after(|vertex| vertex.unlit = true));

        let mut views = correct(&mut Rig::new(&model, &geometry).unwrap().1, &reference_views.views, &poses.typical);
        let mut passes_with = |spread: f32| {
            for (view, sign) in views.iter_mut().zip([-1.0, 1.0].into_iter().cycle()) {
                view.color_error = view.reference.lit_colors * (-0.092 + sign * spread);
            }
            passes(&views)
        };
        assert!(passes_with(0.0) && !passes_with(0.1), "the same bias must fail once it is uncertain");
    }
}
