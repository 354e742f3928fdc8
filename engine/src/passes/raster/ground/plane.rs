//! Draws the flat ground into the G-buffer.
//!
//! Its outline is cut to the screen here, in doubles. A quad of kilometres, clipped by the device, would lose centimetres.

use glam::{DVec2, DVec3, Vec3Swizzles, Vec4, dvec2};
use throng_shaders as shaders;
use throng_shaders::layout::{GroundParams, View, spec};

use crate::gpu::recorder::{Call, Raster};
use crate::passes::raster::gbuffer::GBuffer;
use crate::passes::raster::hardware::CrowdGeometry;
use crate::{Ground, Terrain};

/// A square of this side holds every place that a character can have.
const ENDLESS_M: f32 = 4e12;

/// Adds the draw of the ground around the `terrain`, if there is one. `constants` are what `geometry`'s view buffer holds.
pub(crate) fn draw<'a>(
    raster: &mut Raster<'a>,
    gbuffer: &GBuffer,
    geometry: CrowdGeometry<'a>,
    constants: &View,
    ground: &Ground,
    terrain: Option<&Terrain>,
) {
    let hole = terrain.map_or(Vec4::ZERO, |terrain| {
        let low = terrain.origin - constants.eye.xz();
        Vec4::from((low, low + (terrain.size - 1).as_vec2() * terrain.spacing_m))
    });
    let mut params = GroundParams { color: ground.color, grid_m: ground.grid_m, hole, ..GroundParams::default() };
    let corners = outline(constants, f64::from(ground.size_m.min(ENDLESS_M)) / 2.0);
    // Out of view it is drawn without area, so that which pipelines a frame needs does not depend on its camera.
    let last = corners.last().copied().unwrap_or_default();
    // The fan always has all its triangles, the spare ones without area. Lavapipe draws nothing of some fans of three.
    params.outline = std::array::from_fn(|at| corners.get(at).unwrap_or(&last).as_vec2());
    let fragment = gbuffer.writer([&shaders::RASTER_GROUND_PLANE_FRAG, &shaders::RASTER_GROUND_PLANE_FULL_FRAG]);
    let call = Call::draw(&shaders::RASTER_GROUND_PLANE_VERT, fragment).specialize(
        geometry.specialization & spec::MOTION
            | spec::when(ground.grid_m > 0.0, spec::GRID)
            | spec::when(terrain.is_some(), spec::HOLE),
    );
    raster.draw(call.read("view", geometry.crowd.view).push(&params), 3 * (params.outline.len() as u32 - 2));
}

/// The part of the screen whose rays meet the square from above, in clip space.
fn outline(view: &View, half_size_m: f64) -> Vec<DVec2> {
    let eye = view.eye.as_dvec3();
    let forward = view.forward.as_dvec3();
    let lens = view.lens.as_dvec2();
    // Where a ray starts, and its way. Only one of them varies, so products of the two are linear.
    let ray = |at: DVec2| {
        let slope = (at - 2.0 * (view.jitter_px / view.size_px).as_dvec2()) * view.tan_half.as_dvec2();
        let slope = dvec2(slope.x, -slope.y) + view.shift.as_dvec2();
        let aside = view.right.as_dvec3() * slope.x + view.up.as_dvec3() * slope.y;
        (eye + aside * lens.y, forward + aside * lens.x)
    };
    let faces_up = if lens.x == 0.0 { forward.y < -1e-9 } else { eye.y > 1e-9 };
    let screen = vec![dvec2(-1.0, -1.0), dvec2(1.0, -1.0), dvec2(1.0, 1.0), dvec2(-1.0, 1.0)];
    let sides = [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z];
    sides.into_iter().fold(if faces_up { screen } else { Vec::new() }, |polygon, outwards| {
        // How far inside this side the ray lands, times its fall.
        clip(&polygon, |at| {
            let (from, way) = ray(at);
            -way.y * (half_size_m - from.dot(outwards)) - way.dot(outwards) * from.y
        })
    })
}

/// The part of a convex polygon where the linear function `inside` is positive.
fn clip(polygon: &[DVec2], inside: impl Fn(DVec2) -> f64) -> Vec<DVec2> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (start, end) = (inside(from), inside(to));
        kept.extend((start > 0.0).then_some(from));
        kept.extend(((start > 0.0) != (end > 0.0)).then(|| from.lerp(to, start / (start - end))));
    }
    kept
}
