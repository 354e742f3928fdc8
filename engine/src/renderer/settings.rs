//! How a renderer draws.

use crate::SceneError;
use crate::scene::error::require;

/// Quality and budgets. Any of them may change between frames.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// How far, in pixels, what is drawn may stray from the exact character. Triangles, joints, influences, morphs,
    /// shared poses and shadow casters all follow from it. 0 draws every character exactly. Default 1.
    pub lod_error_px: f32,
    /// Device memory for the characters, their lists, poses and skinned vertices. Models, particles and the picture's
    /// own images come on top. It limits how many can be spawned; when poses run short, the smallest characters on
    /// screen get coarser first, and [`FrameStats::degraded`](crate::FrameStats::degraded) counts them. Default 448.
    pub memory_budget_mib: u32,
    /// About the most that one frame uploads of new models, which are drawn once they are whole. `None` uploads them
    /// at once. Default 32, and `None` for [`Headless`](crate::Headless).
    pub upload_limit_mib: Option<u32>,
    /// Whether characters behind large ones are skipped. The picture is the same either way. Default on.
    pub occlusion_culling: bool,
    /// The far tier, a compute rasteriser, draws the characters whose triangles have edges of less than about this many
    /// pixels or shadow texels. The picture is the same either way, and the fastest value depends on the device. 0 turns
    /// it off. At most 32; default 16.
    pub far_edge_px: f32,
    /// The side of each of the sun's four shadow maps, in texels. Default 2,048.
    pub shadow_map_size: u32,
    /// The size of the particle pool, which a scene without emitters does without. Changing it empties the pool. A full
    /// pool drops new particles and counts them. Default 262,144.
    pub max_particles: u32,
    /// The most ticks of graphs and steering, of 1/60 s each, that one frame catches up on. Older ones are skipped, so a
    /// slow frame does not make the next one slower. From 1 to 2,048. Default 8, and 600 for [`Headless`](crate::Headless).
    pub max_ticks_per_frame: u32,
    /// The most events that one frame brings back. A scene keeps four times as many until they are taken, and counts the
    /// rest as [lost](crate::Events::lost). From 1 to 4,194,304; default 16,384.
    pub max_events: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            lod_error_px: 1.0,
            memory_budget_mib: 448,
            upload_limit_mib: Some(32),
            occlusion_culling: true,
            far_edge_px: 16.0,
            shadow_map_size: 2048,
            max_particles: 1 << 18,
            max_ticks_per_frame: 8,
            max_events: 1 << 14,
        }
    }
}

impl Settings {
    pub(super) fn check(&self) -> Result<(), SceneError> {
        let error = self.lod_error_px;
        require(error.is_finite() && error >= 0.0, "lod_error_px", "finite and not negative", error)?;
        require((0.0..=32.0).contains(&self.far_edge_px), "far_edge_px", "from 0 to 32", self.far_edge_px)?;
        require(
            (1..=2048).contains(&self.max_ticks_per_frame),
            "max_ticks_per_frame",
            "from 1 to 2,048",
            self.max_ticks_per_frame,
        )?;
        require((1..=1 << 22).contains(&self.max_events), "max_events", "from 1 to 4,194,304", self.max_events)?;
        require(self.upload_limit_mib != Some(0), "upload_limit_mib", "at least 1", 0)?;
        require(self.shadow_map_size >= 256, "shadow_map_size", "at least 256", self.shadow_map_size)
    }
}
