//! Specialisation constants: the features that a pipeline is compiled with or without, so that one which is off costs nothing.
//!
//! Shaders get each as a `bool` from `#include "spec_constants.glsl"`. There can be any number. A constant's id is its place in
//! the list, so add a new one at the end, and no other shader's SPIR-V changes.

use std::ops::{BitAnd, BitOr};

macro_rules! spec_constants {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "it only numbers the constants")]
        enum Id { $($name,)* }

        $($(#[$doc])* pub const $name: Specialization = Specialization::only(Id::$name as usize);)*

        /// The name of each constant, by its id.
        pub const NAMES: &[&str] = &[$(stringify!($name),)*];
    };
}

spec_constants! {
    /// The pipeline key has a base colour texture, and no other.
    TEXTURED,
    /// The pipeline key's textures are sampled through its [`TextureMap`](super::TextureMap)s.
    MAPPED,
    /// The pipeline key has a normal map, so its vertices have tangents.
    TANGENTS,
    /// The material is alpha-tested.
    MASKED,
    /// The caster is alpha-blended, so its shadow is dithered.
    BLENDED,
    /// Lines and points, which have no face to take a normal from.
    LINES_OR_POINTS,
    /// A clip can mirror the part, so winding does not tell its sides apart.
    FLIPS,
    /// Some of the model's vertices emit light.
    EMISSIVE,
    /// Some character has tints by material, or hidden parts.
    OUTFITS,
    /// The vertices' colours are a debug view's, and take no tint.
    PAINTED,
    /// Motion vectors are written.
    MOTION,
    /// The ground has grid lines.
    GRID,
    /// The flat ground leaves room for a terrain.
    HOLE,
    /// The G-buffer has emission and occlusion.
    FULL_GBUFFER,
    /// The sun has cascaded shadow maps.
    SHADOWS,
    /// Shadows use the wider PCF kernel.
    SOFT_SHADOWS,
    /// Ambient light and the background come from a cube map.
    SKY,
    /// There are clustered lights.
    LIGHTS,
    /// There is height fog.
    FOG,
    /// GTAO is on.
    AMBIENT_OCCLUSION,
    /// The tone mapper is Khronos PBR Neutral.
    NEUTRAL,
    /// The tone mapper is the fit of ACES.
    FILMIC,
    /// The target's format does not encode sRGB by itself.
    ENCODE_SRGB,
    /// Bloom is mixed in.
    BLOOM,
    /// It is the first of bloom's downsampling steps.
    FIRST_DOWNSAMPLE,
    /// The target has more pixels than what is drawn into it.
    UPSCALE,
    /// The ground that things collide with is a terrain.
    TERRAIN,
    /// There are colliders, fields or turbulence.
    FORCES,
    /// Some particles collide with the depth buffer.
    DEPTH_COLLISION,
    /// Particles are sorted from back to front.
    SORTED,
    /// The target holds an application's scene, which takes the place of the background.
    COMPOSED,
    /// The scene has a level, whose floors and walls feet and physics use.
    LEVEL,
    /// The view receives an application's shadow maps, and has the lights that come with them.
    HOST_SHADOWS,
    /// Ambient light is an application's spherical harmonics.
    HOST_AMBIENT,
    /// An application's cube maps are added to those.
    HOST_CUBE_MAPS,
    /// The fog is an application's, by distance alone.
    DISTANCE_FOG,
    /// In an application's depth buffer or shadow map, the lesser depth is the nearer.
    STANDARD_DEPTH,
    /// An application's shadow view turns the winding of triangles round.
    MIRRORED,
    /// Some spot or point lights have shadow maps.
    LIGHT_SHADOWS,
    /// The shadow view is a spot or a point light's.
    PERSPECTIVE,
}

const WORD_BITS: usize = u64::BITS as usize;
const WORDS: usize = NAMES.len().div_ceil(WORD_BITS);

/// The set of constants that are true. Combine sets with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Specialization([u64; WORDS]);

/// Every constant is false.
pub const NONE: Specialization = Specialization([0; WORDS]);

/// `constants` if `condition` holds, and otherwise none.
pub const fn when(condition: bool, constants: Specialization) -> Specialization {
    if condition { constants } else { NONE }
}

impl Specialization {
    /// Just the constant of this id.
    pub(crate) const fn only(id: usize) -> Self {
        let mut words = [0; WORDS];
        words[id / WORD_BITS] = 1 << (id % WORD_BITS);
        Self(words)
    }

    /// Whether all of `constants` are true in this set.
    pub fn contains(self, constants: Self) -> bool {
        self & constants == constants
    }

    /// The value of each constant, by its id.
    pub fn values(self) -> impl Iterator<Item = bool> {
        (0..NAMES.len()).map(move |id| self.contains(Self::only(id)))
    }

    /// The names of the constants that are true, for a pipeline's name in a debugger.
    pub fn names(self) -> String {
        let true_ones = NAMES.iter().zip(self.values()).filter(|(_, value)| *value);
        true_ones.map(|(name, _)| name.to_lowercase()).collect::<Vec<_>>().join(", ")
    }
}

impl BitOr for Specialization {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitAnd for Specialization {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}
