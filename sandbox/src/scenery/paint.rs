//! What the surface of a shape looks like.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use throng::glam::{Vec2, Vec3, vec2};
use throng::model::{Image, Material, MaterialId, ModelBuilder, Texture};

/// The pixels along each side of a pattern's picture.
const PATTERN_PIXELS: u32 = 256;

/// A surface. Any number of colours cost nothing, but each other combination of values is a material.
#[derive(Clone, Copy, PartialEq)]
pub struct Paint {
    /// Linear.
    pub color: Vec3,
    pub roughness: f32,
    pub metallic: f32,
    /// The light that it gives off.
    pub glow: Vec3,
    /// Whether it shows its colour whatever the light and the exposure, as a signal does.
    pub is_unlit: bool,
    /// Multiplies the colour.
    pub pattern: Option<&'static Pattern>,
}

impl Paint {
    pub const fn matt(red: f32, green: f32, blue: f32) -> Self {
        Self::of(Vec3::new(red, green, blue))
    }

    /// A matt paint.
    pub const fn of(color: Vec3) -> Self {
        Self { color, roughness: 0.85, metallic: 0.0, glow: Vec3::ZERO, is_unlit: false, pattern: None }
    }

    pub const fn rough(self, roughness: f32) -> Self {
        Self { roughness, ..self }
    }

    pub const fn metal(self) -> Self {
        Self { metallic: 1.0, ..self }
    }

    pub const fn glowing(self, glow: Vec3) -> Self {
        Self { glow, ..self }
    }

    pub const fn unlit(self) -> Self {
        Self { is_unlit: true, ..self }
    }

    pub const fn patterned(self, pattern: &'static Pattern) -> Self {
        Self { pattern: Some(pattern), ..self }
    }

    /// Darker below 1, and lighter above.
    pub fn shaded(self, factor: f32) -> Self {
        Self { color: (self.color * factor).min(Vec3::ONE), ..self }
    }

    /// Adds its material, but for the colour.
    pub(super) fn add_material(&self, builder: &mut ModelBuilder) -> MaterialId {
        let mut material = Material::default();
        material.roughness = self.roughness;
        material.metallic = self.metallic;
        material.emissive = self.glow;
        material.unlit = self.is_unlit;
        material.base_color_texture = self.pattern.map(|pattern| Texture::new(builder.add_image(pattern.image())));
        builder.add_material(material)
    }
}

/// A picture that repeats over flat faces, such as paving or brickwork. It lies in the space in which a shape is added, with
/// its rows level.
pub struct Pattern {
    /// No two have the same.
    pub name: &'static str,
    /// The width and the height of one repeat.
    pub size_m: Vec2,
    /// The linear colour at a point of one repeat, from (0, 0) at its bottom left to (1, 1).
    pub color_at: fn(Vec2) -> Vec3,
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Pattern {
    pub(super) fn uv(&self, position: Vec3, normal: Vec3) -> Vec2 {
        let right = Vec3::Y.cross(normal).normalize_or(Vec3::X);
        vec2(position.dot(right), position.dot(normal.cross(right))) / self.size_m
    }

    /// It is painted once, however many models use it.
    fn image(&self) -> Image {
        static IMAGES: Mutex<BTreeMap<&str, Image>> = Mutex::new(BTreeMap::new());
        IMAGES.lock().unwrap_or_else(PoisonError::into_inner).entry(self.name).or_insert_with(|| self.paint()).clone()
    }

    fn paint(&self) -> Image {
        let encoded =
            |linear: f32| if linear <= 0.0031308 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
        let pixel = |index: u32| {
            let at = vec2((index % PATTERN_PIXELS) as f32, (index / PATTERN_PIXELS) as f32) + 0.5;
            let color = (self.color_at)(at / PATTERN_PIXELS as f32).map(encoded);
            (color.extend(1.0) * 255.0).round().to_array().map(|channel| channel as u8)
        };
        Image::new(self.name, PATTERN_PIXELS, PATTERN_PIXELS, (0..PATTERN_PIXELS.pow(2)).flat_map(pixel).collect())
    }
}
