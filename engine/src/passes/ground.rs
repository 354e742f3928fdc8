//! Draws the ground into the G-buffer.
//!
//! Its outline is cut to the screen here, in doubles. A quad of kilometres, clipped by the device, would lose centimetres.

use glam::{DVec2, DVec3, dvec2};
use throng_shaders as shaders;
use throng_shaders::layout::{GroundParams, View};

use super::Variants;
use super::surface::GBuffer;
use crate::Ground;
use crate::frame::{Call, Raster};
use crate::gpu::{Buffer, Device, GpuError, Pipeline, RasterDesc};

/// With and without a grid.
pub(crate) struct GroundPass(Variants<bool>);

impl GroundPass {
    pub fn new() -> Self {
        Self(Variants::new())
    }

    pub fn draw<'a>(
        &'a mut self,
        device: &Device,
        raster: &mut Raster<'a>,
        (view, view_buffer): (&View, &'a Buffer<View>),
        ground: &Ground,
    ) -> Result<(), GpuError> {
        let (grid, corners) = (ground.grid_m > 0.0, outline(view, f64::from(ground.size_m) / 2.0));
        let desc = GBuffer::desc(&shaders::SURFACE_GROUND_VERT, &shaders::SURFACE_GROUND_FRAG);
        let make = || Pipeline::raster(device, "ground", &RasterDesc { switches: &[grid], ..desc });
        let mut params = GroundParams { color: ground.color, grid_m: ground.grid_m, ..GroundParams::default() };
        let count = params.outline.iter_mut().zip(corners).map(|(to, corner)| *to = corner.as_vec2()).count() as u32;
        let call = Call::new(self.0.ensure(grid, make)?).read("view", view_buffer).push(&params);
        raster.draw(call, 3 * count.saturating_sub(2));
        Ok(())
    }
}

/// The part of the screen whose rays meet the square from above, in clip space.
fn outline(view: &View, half_size_m: f64) -> Vec<DVec2> {
    let eye = view.eye.as_dvec3();
    let ray = |at: DVec2| {
        let slope = at * view.tan_half.as_dvec2();
        view.forward.as_dvec3() + view.right.as_dvec3() * slope.x - view.up.as_dvec3() * slope.y
    };
    let screen = vec![dvec2(-1.0, -1.0), dvec2(1.0, -1.0), dvec2(1.0, 1.0), dvec2(-1.0, 1.0)];
    let sides = [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z];
    sides.into_iter().fold(if eye.y > 1e-9 { screen } else { Vec::new() }, |polygon, outwards| {
        // Of the plane through the eye and this side.
        let inwards = DVec3::NEG_Y * (half_size_m - eye.dot(outwards)) - outwards * eye.y;
        clip(&polygon, |at| ray(at).dot(inwards))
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
