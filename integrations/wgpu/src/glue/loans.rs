//! Lends wgpu's textures to Throng.

use throng::ash::vk::{self, ImageLayout as Layout};
use throng::embed::{HostCubeMap, HostImage};

use super::DEPTH_TARGET;
use super::device::vulkan_adapter;
use super::wgpu::hal::api::Vulkan;
use super::wgpu::{self, TextureUsages as Usages, TextureUses as Uses, TextureViewDimension as Dimension};
use crate::Error;

/// The textures that one call of [`Renderer::record_views`](super::Renderer::record_views) uses. That call has wgpu put them
/// in the layouts that their descriptions name, and keeps them until the frame has finished.
///
/// Each is a texture of the renderer's device, and is lent for one purpose in a call. wgpu zeroes a texture when it first
/// reads it, unless it has written it itself, so clear a new one in a pass of wgpu's before Throng draws to it.
#[derive(Debug)]
pub struct Loans {
    adapter: wgpu::Adapter,
    states: Vec<(wgpu::Texture, Uses)>,
    views: Vec<wgpu::TextureView>,
}

/// What a texture is lent for.
struct Role {
    name: &'static str,
    usages: Usages,
    /// Says `usages` in a message.
    rule: &'static str,
    is_depth: bool,
    /// wgpu's name for `layout`.
    state: Uses,
    layout: Layout,
}

const COLOR: Role = Role {
    name: "colour or motion",
    usages: Usages::RENDER_ATTACHMENT,
    rule: "have a colour format and the usage RENDER_ATTACHMENT",
    is_depth: false,
    state: Uses::COLOR_TARGET,
    layout: Layout::COLOR_ATTACHMENT_OPTIMAL,
};
const DEPTH: Role = Role {
    name: "depth or a shadow map",
    usages: Usages::RENDER_ATTACHMENT.union(Usages::TEXTURE_BINDING),
    rule: "have a depth format and the usages RENDER_ATTACHMENT and TEXTURE_BINDING",
    is_depth: true,
    state: DEPTH_TARGET,
    layout: Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
};
const SAMPLED_DEPTH: Role = Role { state: Uses::RESOURCE, layout: Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL, ..DEPTH };
const CUBE_MAP: Role = Role {
    name: "a cube map",
    usages: Usages::TEXTURE_BINDING,
    rule: "have a colour format and the usage TEXTURE_BINDING",
    is_depth: false,
    state: Uses::RESOURCE,
    layout: Layout::SHADER_READ_ONLY_OPTIMAL,
};

impl Role {
    fn require(&self, holds: bool, rule: &'static str) -> Result<(), Error> {
        if holds { Ok(()) } else { Err(Error::Texture { role: self.name, rule }) }
    }
}

impl Loans {
    pub(super) fn new(adapter: &wgpu::Adapter) -> Self {
        Self { adapter: adapter.clone(), states: Vec::new(), views: Vec::new() }
    }

    /// For a picture, or a composition's colour or motion.
    pub fn color(&mut self, texture: &wgpu::Texture) -> Result<HostImage, Error> {
        self.layer(texture, 0, &COLOR)
    }

    /// For a composition's depth.
    pub fn depth(&mut self, texture: &wgpu::Texture) -> Result<HostImage, Error> {
        self.layer(texture, 0, &DEPTH)
    }

    /// One layer of a shadow map that the crowd casts into.
    pub fn cast_shadow_map(&mut self, texture: &wgpu::Texture, layer: u32) -> Result<HostImage, Error> {
        self.layer(texture, layer, &DEPTH)
    }

    /// One layer of a shadow map that shadows the crowd.
    pub fn received_shadow_map(&mut self, texture: &wgpu::Texture, layer: u32) -> Result<HostImage, Error> {
        self.layer(texture, layer, &SAMPLED_DEPTH)
    }

    /// Six square layers of ambient light, with all their mipmaps.
    pub fn cube_map(&mut self, texture: &wgpu::Texture) -> Result<HostCubeMap, Error> {
        let is_cube = texture.depth_or_array_layers() == 6 && texture.width() == texture.height();
        CUBE_MAP.require(is_cube, "have six square layers")?;
        let desc = wgpu::TextureViewDescriptor { dimension: Some(Dimension::Cube), ..Default::default() };
        let (image, view, format) = self.lend(texture, &desc, &CUBE_MAP)?;
        Ok(HostCubeMap::new(image, view, format, texture.mip_level_count(), CUBE_MAP.layout))
    }

    fn layer(&mut self, texture: &wgpu::Texture, layer: u32, role: &Role) -> Result<HostImage, Error> {
        role.require(layer < texture.depth_or_array_layers(), "have the layer that is named")?;
        let desc = wgpu::TextureViewDescriptor {
            dimension: Some(Dimension::D2),
            aspect: if role.is_depth { wgpu::TextureAspect::DepthOnly } else { wgpu::TextureAspect::All },
            mip_level_count: Some(1),
            base_array_layer: layer,
            array_layer_count: Some(1),
            ..Default::default()
        };
        let (image, view, format) = self.lend(texture, &desc, role)?;
        let mut lent = HostImage::new(image, view, format, [texture.width(), texture.height()], [role.layout; 2]);
        lent.layer = layer;
        lent.samples = texture.sample_count();
        Ok(lent)
    }

    fn lend(
        &mut self,
        texture: &wgpu::Texture,
        desc: &wgpu::TextureViewDescriptor,
        role: &Role,
    ) -> Result<(vk::Image, vk::ImageView, vk::Format), Error> {
        role.require(texture.dimension() == wgpu::TextureDimension::D2, "have two dimensions")?;
        let is_of_its_kind = texture.format().has_depth_aspect() == role.is_depth;
        role.require(is_of_its_kind && texture.usage().contains(role.usages), role.rule)?;
        let known = self.states.iter().find(|(lent, _)| lent == texture).map(|&(_, state)| state);
        role.require(known.is_none_or(|state| state == role.state), "not be lent for another purpose in that call")?;
        let gone = || Error::Texture { role: role.name, rule: "be on Vulkan, and not have been destroyed" };
        // SAFETY: the handle is not destroyed, and the texture is kept while it is in use.
        let image = unsafe { texture.as_hal::<Vulkan>().ok_or_else(gone)?.raw_handle() };
        let view = texture.create_view(desc);
        // SAFETY: the same holds for the view.
        let raw_view = unsafe { view.as_hal::<Vulkan>().ok_or_else(gone)?.raw_handle() };
        let format = vulkan_adapter(&self.adapter)?.texture_format_as_raw(texture.format());
        self.states.extend(known.is_none().then(|| (texture.clone(), role.state)));
        self.views.push(view);
        Ok((image, raw_view, format))
    }

    /// Records the changes of layout, and returns what must be kept.
    pub(super) fn hand_over(self, encoder: &mut wgpu::CommandEncoder) -> Vec<wgpu::TextureView> {
        let transitions = self.states.iter().map(|(texture, state)| wgpu::TextureTransition {
            texture,
            selector: None,
            state: *state,
        });
        encoder.transition_resources(std::iter::empty(), transitions);
        self.views
    }
}
