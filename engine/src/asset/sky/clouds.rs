//! A ray-marched layer of fair-weather clouds, with flat bases and with heaps whose height comes from 2D noise.
//!
//! Lengths are in heights of the layer's base. The figures are chosen by eye.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::air::forward_phase;
use super::dome::Dome;
use super::noise::Noise;
use super::smoothstep::smoothstep;

const THICKNESS: f32 = 0.3;

/// The lengths over which the heaps and the billows on them repeat.
const HEAPS_PERIOD: f32 = 13.0;
const BILLOWS_PERIOD: f32 = 3.7;

/// How far the billows move a heap's surface, in standard deviations of the heaps' noise.
const BILLOWS_STRENGTH: f32 = 0.17;

/// Added to the sine of elevation, to bend the layer down to the horizon as the Earth's curve does.
const DROOP: f32 = 0.12;

/// The optical depth of a unit length of solid cloud.
const EXTINCTION: f32 = 18.0;

/// Between these sines of elevation the clouds come out of the haze.
const HAZE_FADE: (f32, f32) = (0.0, 0.19);

pub(super) struct Clouds<'a> {
    dome: &'a Dome,
    cover: f32,
    /// The value of the heaps' noise at a cloud's edge.
    threshold: f32,
    heaps: Noise,
    billows: Noise,
}

impl<'a> Clouds<'a> {
    pub fn new(cover: f32, dome: &'a Dome) -> Self {
        // The logistic curve stands in for the normal distribution. Seen at an angle, heaps hide more than their area.
        let threshold = 0.3 + ((1.01 - cover) / (cover + 0.01)).ln() / 1.7;
        Self { dome, cover, threshold, heaps: Noise::new(11, 4), billows: Noise::new(16, 4) }
    }

    /// The radiance from `direction`, where the clear sky has the radiance `clear`.
    pub fn over(&self, clear: Vec3, direction: Vec3) -> Vec3 {
        if direction.y <= HAZE_FADE.0 || self.cover == 0.0 {
            return clear;
        }
        let (opacity, sunlit) = self.march(direction);
        let glow = 0.15 + 0.3 * forward_phase(0.6, direction.dot(self.dome.sun));
        let shade = self.dome.ambient.lerp(Vec3::splat(self.dome.ambient.y), 0.15) * 1.15;
        let cloud = shade * opacity + self.dome.cloud_light * (0.04 * opacity + glow * sunlit);
        clear.lerp(clear * (1.0 - opacity) + cloud, smoothstep(HAZE_FADE.0, HAZE_FADE.1, direction.y))
    }

    /// Marches a ray through the layer. Returns the clouds' opacity, and the part of it that is sunlit.
    fn march(&self, direction: Vec3) -> (f32, f32) {
        let ray = (direction.xz() / (direction.y + DROOP)).extend(1.0).xzy();
        let steps = (5.0 * ray.length()).min(28.0) as u32;
        let depth = EXTINCTION * THICKNESS * ray.length() / steps as f32;
        let (mut transmittance, mut sunlit) = (1.0, 0.0);
        for step in 0..steps {
            let position = ray * (1.0 + THICKNESS * (step as f32 + 0.5) / steps as f32);
            let inside = self.inside(position);
            if inside > 0.0 {
                let density = depth * smoothstep(0.0, 0.85, inside);
                let hidden = transmittance * density / (1.0 + density);
                sunlit += hidden * self.sunshine(position);
                transmittance -= hidden;
            }
        }
        (1.0 - transmittance, sunlit)
    }

    /// The share of sunlight that reaches a place.
    fn sunshine(&self, position: Vec3) -> f32 {
        let depth = (self.inside(position + self.dome.sun * 0.1) + 0.2).max(0.0);
        1.0 / (1.0 + 2.5 * depth * depth)
    }

    /// A field that is positive inside a cloud, and grows towards its middle.
    fn inside(&self, position: Vec3) -> f32 {
        let height = (position.y - 1.0) / THICKNESS;
        let heap = self.heaps.at(position.xz() / HEAPS_PERIOD) - self.threshold - height * (0.3 + 1.8 * height);
        if heap < -3.0 * BILLOWS_STRENGTH {
            return heap;
        }
        // Two sheets that slide apart with height stand in for noise in three dimensions.
        let (level, slide) = (position.xz(), Vec2::splat(1.3 * position.y));
        let billows = self.billows.at((level + slide) / BILLOWS_PERIOD)
            + self.billows.at((level.perp() + slide) / BILLOWS_PERIOD);
        heap + billows * (BILLOWS_STRENGTH * std::f32::consts::FRAC_1_SQRT_2)
    }
}
