//! Whether a finished level covers what the surface covers, in its colour.

use glam::Vec3A;

use super::SPARE_FACES;
use super::shade::View;
use crate::asset::lod::study::SIDES;

/// The most that the mean area may be off from any side.
const AREA_BIAS: f32 = 0.07;
/// The most that the area may be off in single views, as a root mean square. A crowd may all play one clip.
const AREA_SCATTER: f32 = 0.1;
const SPARE_AREA_SCATTER: f32 = 0.075;
/// The most that the mean colour may be off from any side but below, with the sun or against it.
const COLOR_BIAS: f32 = 0.1;
/// That is a mean over half the sky, and the fewer the faces, the more one sun differs from it.
const SPARE_COLOR_BIAS: f32 = 0.085;
/// Colours count as at least this bright: nobody tells two blacks apart.
const DARKEST: f32 = 0.02;

/// Whether a level that was made with `faces`, and is seen in `views`, is within all these bounds.
pub(super) fn is_faithful(views: &[View], faces: usize) -> bool {
    let (scatter, color) =
        if faces < SPARE_FACES { (SPARE_AREA_SCATTER, SPARE_COLOR_BIAS) } else { (AREA_SCATTER, COLOR_BIAS) };
    area_bias(views) <= AREA_BIAS && area_scatter(views) <= scatter && color_bias(views) <= color
}

fn area_bias(views: &[View]) -> f32 {
    let mut sums = [(0.0f32, 0.0f32); SIDES];
    for View { sight, area, .. } in views {
        sums[sight.side].0 += area - sight.drawn.area();
        sums[sight.side].1 += sight.drawn.area();
    }
    // A sheet covers next to nothing from its edge, which no ratio should magnify.
    let least = 0.25 * sums.iter().map(|(_, wanted)| wanted).sum::<f32>() / SIDES as f32;
    sums.iter().map(|(miss, wanted)| miss.abs() / wanted.max(least).max(1.0)).fold(0.0, f32::max)
}

fn area_scatter(views: &[View]) -> f32 {
    let misses: f32 = views.iter().map(|view| (view.area - view.sight.drawn.area()).powi(2)).sum();
    (misses / views.iter().map(|view| view.sight.drawn.area().powi(2)).sum::<f32>().max(1.0)).sqrt()
}

fn color_bias(views: &[View]) -> f32 {
    // By the nearest axis, its end, and whether the sun is behind the eye.
    let mut sums = [[[(Vec3A::ZERO, 0.0f32); 2]; 2]; 3];
    for view @ View { sight, .. } in views.iter().filter(|view| view.weight() >= 1.0) {
        let axis = sight.eye.abs().max_position();
        for (sun, cosine) in sight.lamps.cosines(sight.eye).to_array().into_iter().enumerate() {
            let (miss, wanted) = &mut sums[axis][usize::from(sight.eye[axis] > 0.0)][usize::from(cosine > 0.0)];
            *miss += Vec3A::from_vec4(view.miss.col(sun)) * sight.paint.count();
            *wanted += sight.look.col(sun).length().max(DARKEST) * sight.paint.count();
        }
    }
    sums.as_flattened().as_flattened().iter().map(|(miss, wanted)| miss.length() / wanted.max(1e-6)).fold(0.0, f32::max)
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::Progress;
    use crate::asset::lod::baked::shade::shade;
    use crate::asset::lod::repertoire::Repertoire;
    use crate::asset::lod::rig::Rig;
    use crate::asset::lod::study::{Study, Surface};
    use crate::asset::lod::tests::fixtures::{ball, still};
    use crate::asset::lod::{Vertex, exact};

    #[test]
    fn a_dim_copy_is_mended_and_a_thin_or_unlit_one_is_refused() {
        let (model, progress) = (still([ball(8, Vec3::ZERO, Vec3::ONE)]), Progress::default());
        let geometry = exact::merge(&model, &progress).unwrap();
        let (rig, level) = Rig::new(&model, &geometry).unwrap();
        let poses = Repertoire::new(&model, &rig, &level).unwrap();
        let study = Study::new(&Surface::new(&model, &geometry.pipeline_keys, &level), &poses, &progress).unwrap();
        let passes = |change: fn(&mut Vertex)| {
            let (_, mut copy) = Rig::new(&model, &geometry).unwrap();
            copy.vertices.iter_mut().for_each(change);
            is_faithful(&shade(&mut copy, &study.sights, &poses.typical), copy.face_count())
        };
        assert!(passes(|_| ()));
        assert!(passes(|vertex| vertex.color *= 0.7));
        assert!(!passes(|vertex| vertex.position.x *= 0.9));
        assert!(!passes(|vertex| vertex.unlit = true));

        let mut views = shade(&mut Rig::new(&model, &geometry).unwrap().1, &study.sights, &poses.typical);
        views.iter_mut().for_each(|view| view.miss = view.sight.look * -0.092);
        assert!(is_faithful(&views, SPARE_FACES) && !is_faithful(&views, SPARE_FACES - 1));
    }
}
