//! Reading the light itself, and knowing what each pixel looks at.

use ash::vk;
use glam::{Vec2, Vec4, vec2};

use super::*;
use crate::ToneMapper;
use crate::gpu::{Image, ImageDesc};

/// The linear light of each pixel.
pub(super) struct Radiance(pub Vec<Vec3>);

impl Radiance {
    pub fn at(&self, x: u32, y: u32) -> Vec3 {
        self.0[(y * SIZE[0] + x) as usize]
    }

    pub fn middle(&self) -> Vec3 {
        self.at(SIZE[0] / 2, SIZE[1] / 2)
    }

    /// The centre of each pixel, with its light.
    pub fn pixels(&self) -> impl Iterator<Item = (Vec2, Vec3)> {
        (0..).zip(&self.0).map(|(at, &light)| (vec2((at % SIZE[0]) as f32, (at / SIZE[0]) as f32) + 0.5, light))
    }

    pub fn mean(&self) -> Vec3 {
        (self.0.iter().map(|light| light.as_dvec3()).sum::<glam::DVec3>() / self.0.len() as f64).as_vec3()
    }

    /// The root mean square of the differences.
    pub fn distance(&self, other: &Self) -> f32 {
        (self.0.iter().zip(&other.0).map(|(a, b)| a.distance_squared(*b)).sum::<f32>() / self.0.len() as f32).sqrt()
    }
}

impl Rig {
    /// Draws a frame into floats, without a tone mapper.
    pub(super) fn radiance(&mut self, camera: &Camera) -> Radiance {
        let mapper = std::mem::replace(&mut self.host.settings_mut().tone_mapper, ToneMapper::Linear);
        let desc = ImageDesc::attachment(SIZE, vk::Format::R32G32B32A32_SFLOAT);
        let image = Image::new(self.host.renderer().device(), "floats", desc).unwrap();
        self.host
            .submit(|renderer, commands, _| renderer.draw(commands, &mut self.scene, camera, &image, |_| Ok(())))
            .unwrap();
        let strips = self.reach_in(|recorder, _| recorder.read_back_image(&image));
        self.host.settings_mut().tone_mapper = mapper;
        Radiance(strips[0].to_vec::<Vec4>().into_iter().map(Vec4::truncate).collect())
    }
}

/// Where the ray through a point of the picture starts, and its unit direction.
pub(super) fn ray(camera: &Camera, pixel: Vec2) -> (Vec3, Vec3) {
    let aside = ((2.0 * pixel - glam::UVec2::from(SIZE).as_vec2()) / SIZE[1] as f32 * vec2(1.0, -1.0)).extend(0.0);
    match camera.orthographic_height_m {
        Some(height_m) => (camera.position + camera.rotation * aside * height_m / 2.0, camera.rotation * Vec3::NEG_Z),
        None => (camera.position, camera.rotation * (aside * (camera.fov_y_rad / 2.0).tan() - Vec3::Z).normalize()),
    }
}

/// Asserts that two colours agree to within `share` of the largest channel, or to within 0.0005.
#[track_caller]
pub(super) fn assert_close(found: Vec3, expected: Vec3, share: f32) {
    let tolerance = (share * expected.abs().max_element()).max(5e-4);
    assert!(found.abs_diff_eq(expected, tolerance), "{found} instead of {expected}");
}
