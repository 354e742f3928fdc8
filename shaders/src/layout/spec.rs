//! The features that a pipeline is compiled with or without, so that one which is off costs nothing. They are the bits of
//! one specialisation constant, and shaders get each as a `bool` from `#include "spec_constants.glsl"`.

macro_rules! specialization {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "it only numbers the constants")]
        enum Bit { $($name,)* }

        $($(#[$doc])* pub const $name: u32 = 1 << Bit::$name as u32;)*

        const ALL: &[(&str, u32)] = &[$((stringify!($name), $name),)*];
    };
}

specialization! {
    /// The pipeline key has a base colour texture, and no other.
    TEXTURED,
    /// The pipeline key's textures are placed by its [`TextureTransform`](super::MapPlace)s.
    MAPPED,
    /// The pipeline key has a normal map, so its vertices have tangents.
    TANGENTS,
    /// Alpha cuts holes.
    MASKED,
    /// Alpha thins a shadow.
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
    /// The ground has lines.
    GRID,
    /// The flat ground leaves room for a terrain.
    HOLE,
    /// The G-buffer has emission and occlusion.
    FULL_GBUFFER,
    /// The sun casts shadows.
    SHADOWS,
    /// They have the wider filter.
    SOFT_SHADOWS,
    /// Ambient light and the background come from a cube map.
    SKY,
    /// There are lights other than the sun.
    LIGHTS,
    /// Distance fog.
    FOG,
    /// Screen-space ambient occlusion.
    AMBIENT_OCCLUSION,
    /// The neutral tone mapper.
    NEUTRAL,
    /// The filmic tone mapper.
    FILMIC,
    /// The target's format does not encode sRGB by itself.
    ENCODE_SRGB,
    /// Bloom is mixed in.
    BLOOM,
    /// The first of bloom's halvings.
    FIRST_DOWNSAMPLE,
    /// The target has more pixels than what is drawn into it.
    UPSCALE,
    /// The ground that things collide with is a terrain.
    TERRAIN,
    /// There are colliders, fields or turbulence.
    FORCES,
    /// Some particles collide with the depth buffer.
    DEPTH_COLLISION,
    /// Particles are drawn from the farthest.
    SORTED,
    /// The target holds an application's scene, which takes the place of the background.
    COMPOSED,
}

/// `specialization` if `condition` holds.
pub const fn when(condition: bool, specialization: u32) -> u32 {
    if condition { specialization } else { 0 }
}

/// For a pipeline's name.
pub fn names(specialization: u32) -> String {
    let on = ALL.iter().filter(|(_, bit)| specialization & bit != 0);
    on.map(|(name, _)| name.to_lowercase()).collect::<Vec<_>>().join(", ")
}

/// The text of `specialization.glsl`.
pub fn glsl() -> String {
    let each = ALL.iter().map(|(name, bit)| format!("const bool {name} = (SWITCHES & {bit}u) != 0u;\n"));
    format!(
        "// Emitted from shaders/src/layout/switch.rs.\n#ifndef SPEC_CONSTANTS_GLSL\n#define SPEC_CONSTANTS_GLSL\n\
         layout(constant_id = 0) const uint SWITCHES = 0u;\n{}#endif\n",
        each.collect::<String>()
    )
}
