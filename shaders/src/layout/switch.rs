//! The features that a pipeline is compiled with or without, so that one which is off costs nothing. They are the bits of
//! one specialisation constant, and shaders get each as a `bool` from `#include "switches.glsl"`.

macro_rules! switches {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "it only numbers the constants")]
        enum Bit { $($name,)* }

        $($(#[$doc])* pub const $name: u32 = 1 << Bit::$name as u32;)*

        const ALL: &[(&str, u32)] = &[$((stringify!($name), $name),)*];
    };
}

switches! {
    /// The style has a base colour texture, and no other.
    TEXTURED,
    /// The style's textures are placed by its [`MapPlace`](super::MapPlace)s.
    MAPPED,
    /// The style has a normal map, so its vertices have tangents.
    TANGENTS,
    /// Alpha cuts holes.
    MASKED,
    /// Alpha thins a shadow.
    BLENDED,
    /// Lines and points, which have no face to take a normal from.
    HAIRLINES,
    /// A clip can mirror the part, so winding does not tell its sides apart.
    FLIPS,
    /// Some of the model's vertices emit light.
    GLOWS,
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
    FIRST_HALVING,
    /// The target has more pixels than what is drawn into it.
    ENLARGE,
    /// The ground that things collide with is a terrain.
    TERRAIN,
    /// There are colliders, fields or turbulence.
    STIRRED,
    /// Some particles collide with the depth buffer.
    DEPTH_COLLISION,
    /// Particles are drawn from the farthest.
    SORTED,
    /// The target holds an application's scene, which takes the place of the background.
    COMPOSED,
}

/// `switches` if `condition` holds.
pub const fn when(condition: bool, switches: u32) -> u32 {
    if condition { switches } else { 0 }
}

/// For a pipeline's name.
pub fn names(switches: u32) -> String {
    let on = ALL.iter().filter(|(_, bit)| switches & bit != 0);
    on.map(|(name, _)| name.to_lowercase()).collect::<Vec<_>>().join(", ")
}

/// The text of `switches.glsl`.
pub fn glsl() -> String {
    let each = ALL.iter().map(|(name, bit)| format!("const bool {name} = (SWITCHES & {bit}u) != 0u;\n"));
    format!(
        "// Emitted from shaders/src/layout/switch.rs.\n#ifndef SWITCHES_GLSL\n#define SWITCHES_GLSL\n\
         layout(constant_id = 0) const uint SWITCHES = 0u;\n{}#endif\n",
        each.collect::<String>()
    )
}
