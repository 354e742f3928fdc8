//! How a renderer draws.

use throng_shaders::layout::MAX_LIGHT_MAPS;

use super::DebugOptions;
use crate::scene::error::require;
use crate::{DeviceKind, SceneError, Shaders};

/// How edges are smoothed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Antialiasing {
    /// They are not.
    #[default]
    Off,
    /// From the picture alone. It is cheap, and does not stop a far crowd from shimmering.
    Fxaa,
    /// Over about 20 frames, by motion vectors. It poses and skins near characters twice, and keeps a copy of the
    /// characters' and actors' state on top of the memory budget.
    Temporal,
}

/// How light becomes the target's colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToneMapper {
    /// Khronos PBR Neutral: base colours come out as they were authored.
    #[default]
    Neutral,
    /// A fit of ACES: more contrast, and highlights that bleach.
    Filmic,
    /// None. A float target gets the light itself, and any other clips it.
    Linear,
}

/// A preset for [`Settings::set_quality`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Quality {
    /// No effects, as in the default settings.
    Plain,
    /// FXAA.
    Low,
    /// Temporal anti-aliasing, bloom, and anisotropy of 4.
    Medium,
    /// Also ambient occlusion, soft shadows from larger maps, and anisotropy of 16.
    High,
}

impl Quality {
    /// The one that suits a kind of device.
    pub fn for_device(kind: DeviceKind) -> Self {
        match kind {
            DeviceKind::Discrete => Self::High,
            DeviceKind::Software => Self::Low,
            _ => Self::Medium,
        }
    }
}

/// Quality and budgets. Any of them may change between frames. Effects are off by default, and one that is off costs
/// nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// How far, in pixels, what is drawn may stray from the exact character. Triangles, joints, influences, morphs,
    /// shared poses and shadow casters all follow from it. 0 draws every character exactly. Default 1.
    pub lod_error_px: f32,
    /// The budget of device memory. Images and models take what they need of it, even if that is more, and pools,
    /// characters and poses keep within the rest. It limits how many can be spawned.
    /// When poses run short, the smallest characters on screen get coarser first, and
    /// [`FrameStats::degraded`](crate::FrameStats::degraded) counts them. The default, `None`, is what the device has for this
    /// process: see [`FrameStats::memory_budget_bytes`](crate::FrameStats::memory_budget_bytes).
    pub device_memory_mib: Option<u32>,
    /// The most of that which one scene's characters, their lists, poses and skinned vertices take. The default, 65,536, leaves
    /// it to the device's budget.
    pub memory_budget_mib: u32,
    /// About the most that one frame uploads of new models, which are drawn once they are whole. `None` uploads them
    /// at once. Default 32, and `None` for [`Headless`](crate::Headless).
    pub upload_limit_mib: Option<u32>,
    /// Whether characters behind large ones are skipped. The picture is the same either way. Default on.
    pub occlusion_culling: bool,
    /// The software rasteriser, a compute rasteriser, draws the characters whose triangles have edges of less than about this many
    /// pixels or shadow texels. The picture is the same either way, and the fastest value depends on the device. 0 turns
    /// it off. At most 32; default 16.
    pub far_edge_px: f32,
    /// The side of each of the sun's four shadow maps, in texels. The maps of spot and point lights are no larger, and share an
    /// atlas of twice that side, up to 4,096. Default 2,048.
    pub shadow_map_size: u32,
    /// The most shadow maps of spot and point lights in one view, from 0 to 24. A spot takes one and a point six, and each takes 8
    /// bytes a character on top of the memory budget. The lights that are largest on the screen get them, and the shadows of the
    /// others fade out. Default 15.
    pub max_shadow_maps: u32,
    /// Whether shadows are filtered over 5 texels instead of 3.
    pub soft_shadows: bool,
    /// How edges are smoothed.
    pub antialiasing: Antialiasing,
    /// How far from a point its surroundings block ambient light; 0 for no ambient occlusion. 0.8 suits people.
    pub ambient_occlusion_m: f32,
    /// The share of all light that is spread into halos, from 0 to 1; 0 for no bloom. 0.04 is subtle.
    pub bloom: f32,
    /// How light becomes the target's colours.
    pub tone_mapper: ToneMapper,
    /// The size that is drawn over the target's, from 0.25 to 2. The other settings' pixels are those that are drawn.
    pub render_scale: f32,
    /// The most samples of a texture along a slanted surface, from 1 to 16, as far as the device goes. Default 1.
    pub anisotropy: u32,
    /// The most lights that shine in one view, from 1 to 262,144, which is the default. Memory follows the scene's
    /// lights, up to 80 MiB a view. More are thinned evenly, the smallest on the screen most, and
    /// [counted](crate::FrameStats::dropped_lights); those that stay shine for them.
    pub max_lights: u32,
    /// Room for layers of blended surfaces, for each pixel on average, from 1 to 64. Each takes 12 bytes, while a model has
    /// such a surface. More are blended out of order, and [counted](crate::FrameStats::unsorted_layers). Default 3.
    pub blend_layers: u32,
    /// Views of the renderer's insides.
    pub debug: DebugOptions,
    /// With the feature `hot-reload`, they can be compiled anew.
    pub shaders: Shaders,
    /// The most particles that the pool grows to hold, at 64 bytes each and 12 more to sort them, as far as a quarter of
    /// the memory budget goes. Changing it empties the pool. Past it, all emitters are thinned by the same share, and the new
    /// particles that are left out are [counted](crate::FrameStats::dropped_particles). Default 4,194,304.
    pub max_particles: u32,
    /// Whether particles that only add light are sorted too, so that every run rounds their sum alike and gives the same
    /// picture to the bit. Default off, and on for [`Headless`](crate::Headless).
    pub repeatable_particles: bool,
    /// The most cloths that are simulated: the nearest in view. The others keep their shape at rest, and each fades from
    /// one to the other in half a second. At most 1,024; default 64.
    pub max_cloths: u32,
    /// The most ticks of graphs and steering, of 1/60 s each, that one frame catches up on. Older ones are skipped, so a
    /// slow frame does not make the next one slower. From 1 to 2,048. Default 8, and 600 for [`Headless`](crate::Headless).
    /// An application's command buffer cannot be split into several submissions, so there a crowd of over 700,000 that the
    /// device steers catches up on fewer than 8, and on at least 2.
    pub max_ticks_per_frame: u32,
    /// The most events that one frame brings back. A scene keeps four times as many until they are taken, and counts the
    /// rest as [lost](crate::Events::lost). From 1 to 4,194,304; default 16,384.
    pub max_events: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            lod_error_px: 1.0,
            device_memory_mib: None,
            memory_budget_mib: Self::NO_SCENE_BUDGET_MIB,
            upload_limit_mib: Some(32),
            occlusion_culling: true,
            far_edge_px: 16.0,
            shadow_map_size: 2048,
            max_shadow_maps: 15,
            soft_shadows: false,
            antialiasing: Antialiasing::Off,
            ambient_occlusion_m: 0.0,
            bloom: 0.0,
            tone_mapper: ToneMapper::Neutral,
            render_scale: 1.0,
            anisotropy: 1,
            max_lights: 1 << 18,
            blend_layers: 3,
            debug: DebugOptions::default(),
            shaders: Shaders::default(),
            max_particles: 1 << 22,
            repeatable_particles: false,
            max_cloths: 64,
            max_ticks_per_frame: 8,
            max_events: 1 << 14,
        }
    }
}

impl Settings {
    /// More than a scene can use.
    pub(super) const NO_SCENE_BUDGET_MIB: u32 = 1 << 16;

    pub(super) fn device_memory_bytes(&self) -> Option<u64> {
        self.device_memory_mib.map(|mib| u64::from(mib) << 20)
    }

    /// Sets the anti-aliasing, ambient occlusion, bloom, anisotropy and shadow maps, and nothing else.
    pub fn set_quality(&mut self, quality: Quality) {
        (self.antialiasing, self.anisotropy, self.bloom) = match quality {
            Quality::Plain => (Antialiasing::Off, 1, 0.0),
            Quality::Low => (Antialiasing::Fxaa, 1, 0.0),
            Quality::Medium => (Antialiasing::Temporal, 4, 0.04),
            Quality::High => (Antialiasing::Temporal, 16, 0.04),
        };
        (self.ambient_occlusion_m, self.soft_shadows, self.shadow_map_size) =
            if quality == Quality::High { (0.8, true, 3072) } else { (0.0, false, 2048) };
    }

    /// Whether they can be drawn with. Each frame asks this too.
    pub fn check(&self) -> Result<(), SceneError> {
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
        let radius_m = self.ambient_occlusion_m;
        require(radius_m.is_finite() && radius_m >= 0.0, "ambient_occlusion_m", "finite and not negative", radius_m)?;
        require((0.0..=1.0).contains(&self.bloom), "bloom", "from 0 to 1", self.bloom)?;
        require((0.25..=2.0).contains(&self.render_scale), "render_scale", "from 0.25 to 2", self.render_scale)?;
        require((1..=16).contains(&self.anisotropy), "anisotropy", "from 1 to 16", self.anisotropy)?;
        require((1..=1 << 18).contains(&self.max_lights), "max_lights", "from 1 to 262,144", self.max_lights)?;
        const _: () = assert!(MAX_LIGHT_MAPS == 24, "the message and the manual give this number");
        require(self.max_shadow_maps <= MAX_LIGHT_MAPS, "max_shadow_maps", "at most 24", self.max_shadow_maps)?;
        require((1..=64).contains(&self.blend_layers), "blend_layers", "from 1 to 64", self.blend_layers)?;
        self.debug.frozen_camera.as_ref().map_or(Ok(()), crate::Camera::check)?;
        require(self.max_particles > 0, "max_particles", "at least 1", 0)?;
        require(self.max_cloths <= 1024, "max_cloths", "at most 1,024", self.max_cloths)?;
        require(self.device_memory_mib != Some(0), "device_memory_mib", "at least 1", 0)?;
        require(self.upload_limit_mib != Some(0), "upload_limit_mib", "at least 1", 0)?;
        require(self.shadow_map_size >= 256, "shadow_map_size", "at least 256", self.shadow_map_size)
    }
}
