//! Views of the renderer's insides.

use throng_shaders::layout;

use crate::Camera;
use crate::asset::prepare::Paint;

/// What is shown beside or instead of the picture. By default, nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct DebugOptions {
    /// In place of the lit picture, at the target's size and without anti-aliasing, blended surfaces or particles.
    pub view: Option<DebugView>,
    /// Draws the exact bones of the characters over about 40 pixels high, up to 65,536 in all.
    pub skeletons: bool,
    /// Draws the boxes that characters are culled by: green if the camera needs them, and grey if only a shadow does.
    pub bounds: bool,
    /// Draws the edges of the level's walkable surface: red at walls, yellow at ledges, white in gates and areas, and elsewhere a
    /// shade of blue or green for each island.
    pub navigation_mesh: bool,
    /// Culls and chooses detail for this camera, so that another can look at the outcome. Shadows and the software rasteriser are off.
    pub frozen_camera: Option<Camera>,
}

/// One quantity at each pixel. Numbers from 0 to 1 go into the picture's bytes as they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebugView {
    /// With textures and tints.
    BaseColor,
    /// From 0 to 1.
    Metallic,
    /// From 0 to 1.
    Roughness,
    /// In the world, with normal maps: half of it, plus a half.
    Normal,
    /// The share of ambient light that arrives, by materials and by ambient occlusion.
    Occlusion,
    /// After the exposure.
    Emission,
    /// White at the eye, and a tenth darker with each doubling of the depth plus a metre.
    Depth,
    /// Grey when still, redder for motion to the right and greener for motion down. Half way is 2 pixels a frame.
    Motion,
    /// White for exact characters, and then round the hues from red.
    DetailLevel,
    /// Red, green, blue and yellow from the nearest, with their shadows.
    Cascades,
    /// A hue for each joint, mixed by the vertices' weights.
    SkinWeights,
    /// How many lights each pixel looks at: blue for 1, green for 8 and red for 64.
    LightCount,
}

impl DebugView {
    pub(super) fn paint(self) -> Option<Paint> {
        match self {
            Self::DetailLevel => Some(Paint::Levels),
            Self::SkinWeights => Some(Paint::Weights),
            _ => None,
        }
    }

    pub(super) fn code(self) -> u32 {
        match self {
            Self::BaseColor => layout::SHOW_BASE_COLOR,
            Self::Metallic => layout::SHOW_METALLIC,
            Self::Roughness => layout::SHOW_ROUGHNESS,
            Self::Normal => layout::SHOW_NORMAL,
            Self::Occlusion => layout::SHOW_OCCLUSION,
            Self::Emission => layout::SHOW_EMISSION,
            Self::Depth => layout::SHOW_DEPTH,
            Self::Motion => layout::SHOW_MOTION,
            Self::Cascades => layout::SHOW_CASCADES,
            Self::LightCount => layout::SHOW_LIGHT_COUNT,
            Self::DetailLevel | Self::SkinWeights => layout::SHOW_PAINT,
        }
    }
}
