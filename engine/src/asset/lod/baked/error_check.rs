//! The error check that a finished LOD must pass: it must cover what the surface covers, and in the surface's colour.

use glam::Vec3A;

use super::shading::LodView;
use crate::asset::lod::reference_views::VIEW_AXIS_COUNT;

/// LODs with fewer faces than this save little more. They have stricter limits, and the first that fails ends the chain.
pub(super) const STRICT_FACES: usize = 18;

/// The most that the mean area may be off along any view axis.
const MAX_AREA_BIAS: f32 = 0.07;
/// The most that the area may be off in single views, as a root mean square. A crowd may all play one clip.
const MAX_AREA_RMS: f32 = 0.1;
const MAX_TINY_AREA_RMS: f32 = 0.075;
/// The most that the mean colour may be off from any side but below, with the sun or against it.
const MAX_COLOR_BIAS: f32 = 0.1;
/// The limit above is on a mean over half the sky, and the fewer the faces, the more one sun differs from that mean.
const MAX_TINY_COLOR_BIAS: f32 = 0.085;
/// Colours count as at least this bright: nobody tells two blacks apart.
const DARKEST: f32 = 0.02;

/// Whether an LOD that was made with `faces`, and is seen in `views`, is within all these bounds.
pub(super) fn passes(views: &[LodView], faces: usize) -> bool {
    let (max_area_rms, max_color_bias) =
        if faces < STRICT_FACES { (MAX_TINY_AREA_RMS, MAX_TINY_COLOR_BIAS) } else { (MAX_AREA_RMS, MAX_COLOR_BIAS) };
    area_bias(views) <= MAX_AREA_BIAS && area_rms(views) <= max_area_rms && color_bias(views) <= max_color_bias
}

fn area_bias(views: &[LodView]) -> f32 {
    let mut excesses = [0.0f32; VIEW_AXIS_COUNT];
    let mut targets = [0.0f32; VIEW_AXIS_COUNT];
    for LodView { reference, area, .. } in views {
        excesses[reference.axis] += area - reference.drawn.area();
        targets[reference.axis] += reference.drawn.area();
    }
    // A sheet covers next to nothing from its edge, which no ratio should magnify.
    let least = 0.25 * targets.iter().sum::<f32>() / VIEW_AXIS_COUNT as f32;
    excesses.iter().zip(targets).map(|(excess, target)| excess.abs() / target.max(least).max(1.0)).fold(0.0, f32::max)
}
fn area_rms(views: &[LodView]) -> f32 {
    let squared_errors: f32 = views.iter().map(|view| (view.area - view.reference.drawn.area()).powi(2)).sum();
    (squared_errors / views.iter().map(|view| view.reference.drawn.area().powi(2)).sum::<f32>().max(1.0)).sqrt()
}

fn color_bias(views: &[LodView]) -> f32 {
    // The summed error and the summed reference colour, indexed by the nearest of X, Y and Z, by its sign, and by
    // whether the sun is behind the eye.
    let mut sums = [[[(Vec3A::ZERO, 0.0f32); 2]; 2]; 3];
    for view @ LodView { reference, .. } in views.iter().filter(|view| view.weight() >= 1.0) {
        let axis = reference.eye.abs().max_position();
        for (sun, cosine) in reference.suns.cosines(reference.eye).to_array().into_iter().enumerate() {
            let (error, target) = &mut sums[axis][usize::from(reference.eye[axis] > 0.0)][usize::from(cosine > 0.0)];
            *error += Vec3A::from_vec4(view.color_error.col(sun)) * reference.material.count();
            *target += reference.lit_colors.col(sun).length().max(DARKEST) * reference.material.count();
        }
    }
    sums.as_flattened()
        .as_flattened()
        .iter()
        .map(|(error, target)| error.length() / target.max(1e-6))
        .fold(0.0, f32::max)
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::Progress;
    use crate::asset::lod::baked::shading::correct;
    use crate::asset::lod::reference_views::ReferenceViews;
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
        let reference_views =
            ReferenceViews::new(&Surface::new(&model, &geometry.pipeline_keys, &lod), &poses, &progress).unwrap();
        let passes_after = |change: fn(&mut Vertex)| {
            let (_, mut copy) = Rig::new(&model, &geometry).unwrap();
            copy.vertices.iter_mut().for_each(change);
            passes(&correct(&mut copy, &reference_views.views, &poses.typical), copy.face_count())
        };
        assert!(passes_after(|_| ()));
        assert!(passes_after(|vertex| vertex.color *= 0.7));
        assert!(!passes_after(|vertex| vertex.position.x *= 0.9));
        assert!(!passes_after(|vertex| vertex.unlit = true));

        let mut views = correct(&mut Rig::new(&model, &geometry).unwrap().1, &reference_views.views, &poses.typical);
        views.iter_mut().for_each(|view| view.color_error = view.reference.lit_colors * -0.092);
        assert!(passes(&views, STRICT_FACES) && !passes(&views, STRICT_FACES - 1));
    }
}
