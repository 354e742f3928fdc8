//! What faces are made of. Every material is white: a palette gives the hue, and vertex colours the details.

use glam::Vec3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Material {
    Skin,
    Hair,
    /// Cut-out strands.
    HairCards,
    Top,
    /// A top whose texture the wardrobe can replace.
    Tee,
    /// A top on which the wardrobe masks a second colour.
    Jacket,
    Bottom,
    Shoes,
    /// Hats, ties, scarves and the top under a cardigan.
    Accent,
    Bag,
    /// What no palette colours: eyes, soles, buttons and frames.
    Fixed,
    /// The only metal.
    Steel,
}

impl Material {
    pub fn roughness(self) -> f64 {
        match self {
            Self::Skin | Self::Shoes | Self::Fixed => 0.6,
            Self::Hair | Self::HairCards | Self::Jacket | Self::Bag => 0.7,
            Self::Top | Self::Tee | Self::Bottom | Self::Accent => 0.9,
            Self::Steel => 0.42,
        }
    }

    pub fn metallic(self) -> f64 {
        if self == Self::Steel { 0.85 } else { 0.0 }
    }

    pub fn takes_tint(self) -> bool {
        matches!(self, Self::Top | Self::Tee | Self::Jacket)
    }

    pub fn has_uvs(self) -> bool {
        matches!(self, Self::HairCards | Self::Tee | Self::Jacket)
    }

    pub const fn plain(self) -> Paint {
        self.shaded(1.0)
    }

    pub const fn shaded(self, shade: f32) -> Paint {
        self.coloured(shade, shade, shade)
    }

    pub const fn coloured(self, red: f32, green: f32, blue: f32) -> Paint {
        Paint { material: self, colour: Vec3::new(red, green, blue), chart: Chart::Trunk }
    }
}

/// How a face gets its texture coordinates, if its material has any.
#[derive(Clone, Copy, PartialEq)]
pub enum Chart {
    /// Wrapped round the spine.
    Trunk,
    /// Wrapped round the arm.
    Sleeve,
    /// A quadrilateral that spans the texture's width, between these values of v.
    Card { from_v: f32, to_v: f32 },
}

#[derive(Clone, Copy, PartialEq)]
pub struct Paint {
    pub material: Material,
    /// Linear, and multiplied into the colours of the face's vertices.
    pub colour: Vec3,
    pub chart: Chart,
}

impl Paint {
    pub fn darker(self, shade: f32) -> Self {
        Self { colour: self.colour * shade, ..self }
    }
}

pub const WHITE: Paint = Material::Fixed.coloured(0.84, 0.83, 0.8);
pub const BLACK: Paint = Material::Fixed.coloured(0.016, 0.012, 0.012);
