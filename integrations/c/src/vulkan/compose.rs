//! Depth 2: the crowd in your scene

use throng::embed::{Composition, HostLighting, Recording, ShadowedLight, Viewport};
use throng::glam::Vec2;

use super::frame::record_view;
use super::lighting::{ThrongFogDesc, ThrongVkAmbientDesc};
use super::shadows::{ThrongVkShadowMap, maps};
use super::types::*;
use super::view::{ThrongDepthOrder, ThrongRect, ThrongView, ThrongVkImage};
use crate::boundary::prelude::*;
use crate::scene::lights::ThrongLightDesc;

/// A light of yours that is not in the scene, with its maps: a spot's one, a point's six, or a directional light's
/// cascades.
#[repr(C)]
pub struct ThrongVkShadowedLight {
    pub light: In<ThrongLightDesc>,
    pub maps: In<ThrongVkShadowMap>,
    pub map_count: usize,
}

/// Your lit scene, and the light that is in it. The three images have one size. The colour and the depth may be
/// multisampled alike.
///
/// There are at most 64 shadow maps in all. They lie in at most two images: arrays, cube arrays or atlases. Their
/// `view`s are not used. An image's first entry gives its layouts, which hold for every layer from the least that is
/// named to the greatest.
#[repr(C)]
pub struct ThrongVkComposeDesc {
    pub struct_size: usize,
    pub commands: VkCommandBuffer,
    pub view: ThrongView,
    /// A colour attachment of linear light times the exposure, in a float or an sRGB format.
    pub color: ThrongVkImage,
    /// A depth attachment that can be sampled too. It hides characters, and gets their depth.
    pub depth: ThrongVkImage,
    pub depth_order: Raw<ThrongDepthOrder>,
    /// Optional, of two or four signed floats. Where the crowd is, it gets the pixels to the right and down to where
    /// each surface was in the last frame, without jitter, times `motion_scale`.
    pub motion: ThrongVkImage,
    /// For your own sign and units. Default {1, 1}.
    pub motion_scale: [f32; 2],
    /// The part of the images that the camera has.
    pub viewport: ThrongRect,
    /// Cascades of the environment's sun, nearest first. If there are any, Throng draws no shadow maps of its own for
    /// this view.
    pub sun_shadows: In<ThrongVkShadowMap>,
    pub sun_shadow_count: usize,
    /// At most 16.
    pub lights: In<ThrongVkShadowedLight>,
    pub light_count: usize,
    /// That of all the shadow maps.
    pub shadow_order: Raw<ThrongDepthOrder>,
    /// Default: the environment's.
    pub ambient: In<ThrongVkAmbientDesc>,
    /// Default: the environment's.
    pub fog: In<ThrongFogDesc>,
    /// Default: the environment's.
    pub exposure: f32,
}

/// Draws the crowd into your scene: after you have lit your opaque surfaces, and before your blended ones and your post
/// effects. The background, anti-aliasing, bloom and tone mapping are left to you.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vk_compose(
    renderer: ThrongRenderer,
    scene: ThrongScene,
    desc: In<ThrongVkComposeDesc>,
) -> ThrongResult {
    call(|| {
        let desc = desc.desc("desc")?;
        renderer.with_state(|state| record_view(state, scene, desc.commands, |frame| desc.record(frame)))
    })
}

impl ThrongVkComposeDesc {
    pub(super) fn record(&self, frame: &mut Recording) -> Result {
        let sun_shadows = maps(&self.sun_shadows, self.sun_shadow_count, "sun_shadows")?;
        let mut lights = Vec::new();
        for each in self.lights.slice(self.light_count, "lights")? {
            lights.push((each.light.desc("light")?.get()?, maps(&each.maps, each.map_count, "a light's maps")?));
        }
        let lights: Vec<_> = lights.iter().map(|(light, maps)| ShadowedLight::new(*light, maps)).collect();
        let mut lighting = HostLighting::default();
        lighting.sun_shadows = &sun_shadows;
        lighting.lights = &lights;
        lighting.shadow_order = self.shadow_order.get("shadow_order")?;
        lighting.ambient = self.ambient.optional_desc("ambient")?.map(ThrongVkAmbientDesc::get).transpose()?;
        lighting.fog = self.fog.optional_desc("fog")?.map(ThrongFogDesc::get).transpose()?;
        lighting.exposure = self.exposure.given();
        let composition = self.composition()?;
        // SAFETY: the header asks for the same promises about the images.
        Ok(unsafe { frame.compose_lit(&self.view.get(), &composition, &lighting) }?)
    }

    fn composition(&self) -> Result<Composition> {
        let mut composition =
            Composition::new(self.color.get(), self.depth.get(), self.depth_order.get("depth_order")?);
        composition.motion = (self.motion.image != VkImage::null()).then(|| self.motion.get());
        composition.motion_scale = Vec2::from(self.motion_scale.map(|factor| factor.or(1.0)));
        composition.viewport = self.viewport.given().map(|(offset, size)| Viewport { offset, size });
        Ok(composition)
    }
}
