//! Depth 2: your shadow maps
//!
//! For shadows both ways, draw your maps, add the crowd with throng_vk_cast_shadows(), light your scene, and then give
//! the same maps to throng_vk_compose().

use throng::embed::{Cascade, HostImage, Recording, ShadowView};

use super::frame::record_view;
use super::types::*;
use super::view::{ThrongDepthOrder, ThrongRect, ThrongView, ThrongVkImage};
use crate::boundary::prelude::*;

/// A view from a light, with its map: a cascade of a directional light, a spot light, or a face of a point light.
#[repr(C)]
pub struct ThrongVkShadowMap {
    /// Orthographic or in perspective.
    pub clip_from_world: ThrongMat4,
    /// A depth attachment to cast into, and one that can be sampled to receive from. An atlas is listed once for each
    /// map in it, and its first entry gives its layouts.
    pub image: ThrongVkImage,
    /// Its part of an atlas.
    pub rect: ThrongRect,
    /// For casting, as vkCmdSetDepthBias takes them.
    pub bias_constant: f32,
    pub bias_slope: f32,
    /// For receiving: how far a surface is moved along its normal. Default 1.5.
    pub normal_offset_texels: f32,
    /// And how far towards the light. Default 0.02.
    pub light_offset_m: f32,
    /// For a cascade, the direction in which its light travels. With it, only those cast whose shadows fall in the camera's
    /// frustum between the two depths below, which is much quicker. Default: everyone within its sides casts.
    pub cascade_direction: ThrongVec3,
    pub cascade_near_m: f32,
    pub cascade_far_m: f32,
}

/// The maps that the crowd casts into.
#[repr(C)]
pub struct ThrongVkCastDesc {
    pub struct_size: usize,
    pub commands: VkCommandBuffer,
    /// The camera that they serve, with the size of its picture.
    pub view: ThrongView,
    pub width: u32,
    pub height: u32,
    /// At most 16 in one call.
    pub maps: In<ThrongVkShadowMap>,
    pub map_count: usize,
    pub depth_order: Raw<ThrongDepthOrder>,
}

/// Adds the crowd to your shadow maps, whether or not the casters are in view.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vk_cast_shadows(
    renderer: ThrongRenderer,
    scene: ThrongScene,
    desc: In<ThrongVkCastDesc>,
) -> ThrongResult {
    call(|| {
        let desc = desc.desc("desc")?;
        renderer.with_state(|state| record_view(state, scene, desc.commands, |frame| desc.record(frame)))
    })
}

impl ThrongVkCastDesc {
    pub(super) fn record(&self, frame: &mut Recording) -> Result {
        let (maps, order) = (maps(&self.maps, self.map_count, "maps")?, self.depth_order.get("depth_order")?);
        // SAFETY: the header asks for the same promises about the images.
        Ok(unsafe { frame.cast_shadows(&self.view.get(), [self.width, self.height], &maps, order) }?)
    }
}

pub(super) fn maps(maps: &In<ThrongVkShadowMap>, count: usize, name: &str) -> Result<Vec<(ShadowView, HostImage)>> {
    let convert = |map: &ThrongVkShadowMap| {
        let image = map.image.get();
        let (offset, size) = map.rect.given().unwrap_or(([0; 2], image.size));
        let mut view = ShadowView::new(map.clip_from_world.into(), size);
        view.offset = offset;
        view.depth_bias.constant = map.bias_constant;
        view.depth_bias.slope = map.bias_slope;
        view.normal_offset_texels = map.normal_offset_texels.or(view.normal_offset_texels);
        view.light_offset_m = map.light_offset_m.or(view.light_offset_m);
        let (near_m, far_m) = (map.cascade_near_m, map.cascade_far_m);
        view.cascade = map.cascade_direction.given().map(|light_direction| Cascade { light_direction, near_m, far_m });
        (view, image)
    };
    Ok(maps.slice(count, name)?.iter().map(convert).collect())
}
