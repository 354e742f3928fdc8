//! The views that an application can ask for.
#![allow(unsafe_code, reason = "the application vouches for its own Vulkan handles")]

use ash::vk;

use super::image::{HostImage, Role};
use super::skinned::{self, Draw};
use super::view::{DepthOrder, ShadowView, View, shadow_view_list};
use crate::gpu::{Commands, DepthUse, Image, Misuse};
use crate::passes::output::needs_srgb_encoding;
use crate::passes::post::compose::HostScene;
use crate::renderer::{Focus, Output, SceneState};
use crate::{GpuError, RenderError, Renderer, Scene};

/// An application's scene, for [`Recording::compose`]. The images are of one size.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Composition {
    /// Linear light, times the environment's exposure, in a float or an sRGB format.
    pub color: HostImage,
    /// Between the camera's planes, beyond which nothing is drawn. It is made to be sampled, too.
    pub depth: HostImage,
    /// How that counts.
    pub depth_order: DepthOrder,
    /// Of two or four signed floats. It gets, in red and green, the pixels to the right and down to where each surface was in
    /// the last frame, without either frame's jitter. Default `None`.
    pub motion: Option<HostImage>,
}

impl Composition {
    /// Without motion vectors.
    pub fn new(color: HostImage, depth: HostImage, depth_order: DepthOrder) -> Self {
        Self { color, depth, depth_order, motion: None }
    }
}

/// Storage buffers that an application's commands may read and write. They hold until the next call on the [`Recording`] or
/// the renderer. In a very large scene one may pass the device's binding range, and is then to be bound in parts.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CharacterBuffers {
    /// For each [slot](Scene::slot), 48 bytes: `vec3 position; uint pad0; vec4 rotation; vec3 scale; uint pad1;`. What is written
    /// stays until the scene sets any part of that character's transform, or is uploaded again: after a device's error, or
    /// by another renderer. Steering, bodies and attachments write theirs in every frame.
    pub transforms: vk::Buffer,
    /// Floats, of which only those at a [`Scene::parameter_index`] may be written. 1 sets a bool or a trigger, and 0 clears it.
    /// They count from the next frame's ticks.
    pub parameters: vk::Buffer,
}

impl CharacterBuffers {
    pub(super) fn of(scene: &SceneState) -> Self {
        Self { transforms: scene.gpu.characters.transforms.raw, parameters: scene.gpu.actors.graph_values.raw }
    }
}

/// Records any number of views of one scene into one command buffer. Between calls the command buffer is the application's, which
/// ends any rendering that it begins. Each call replaces the bound pipelines, descriptor sets, push constants, index buffer,
/// viewport and scissor.
///
/// Each view selects, poses and skins for itself. The first of a frame's views that has pixels answers the scene's picks, and the
/// next frame's particles collide with its depth.
pub struct Recording<'a, 'b> {
    renderer: &'a mut Renderer,
    commands: &'a Commands,
    scene: &'b Scene,
}

impl<'a, 'b> Recording<'a, 'b> {
    pub(super) fn new(renderer: &'a mut Renderer, commands: &'a Commands, scene: &'b Scene) -> Self {
        Self { renderer, commands, scene }
    }

    /// [`Renderer::record`] learns the simulation's focus only from its first view, so it leaves the second half of that phase
    /// until then. This records it, unless that has been done.
    pub(super) fn end_simulation(&mut self, focus: Option<Focus>) -> Result<(), GpuError> {
        if self.renderer.is_simulating(self.scene) {
            self.renderer.simulate_physics(self.commands, self.scene, focus)?;
        }
        Ok(())
    }

    fn view(&mut self, view: &View, size: [u32; 2], output: &Output) -> Result<(), RenderError> {
        view.check(size)?;
        let request = view.request(size);
        self.end_simulation(Some(request.focus(output, self.renderer.frame_settings())))?;
        Ok(self.renderer.view(self.commands, self.scene, &request, output)?)
    }

    /// Checks the images, lends them to `record`, and leaves them in their layouts whatever happens.
    fn with_images(
        &mut self,
        host_images: &[(&HostImage, Role)],
        record: impl FnOnce(&mut Self, &[Image]) -> Result<(), RenderError>,
    ) -> Result<(), RenderError> {
        let mut images = Vec::new();
        let mut accesses_after = Vec::new();
        let mut checked = Ok(());
        for (host_image, role) in host_images {
            checked = checked.and(host_image.borrow().and_then(|image| {
                images.push(image);
                accesses_after.push(host_image.access_after());
                host_image.check(self.renderer.device(), *role)
            }));
        }
        let outcome = checked.map_err(RenderError::from).and_then(|()| record(self, &images));
        for (image, access) in images.iter().zip(accesses_after) {
            self.commands.hand_over(image, access);
        }
        outcome
    }

    /// The finished picture replaces all of `target`: linear in a float format, and else sRGB.
    ///
    /// # Safety
    /// `target` is what its fields say, and lives until the frame has finished.
    pub unsafe fn draw(&mut self, view: &View, target: &HostImage) -> Result<(), RenderError> {
        self.with_images(&[(target, Role::Picture)], |recording, images| {
            recording.view(view, target.size, &Output::Picture { target: &images[0], offset_px: None })
        })
    }

    /// The same in a part of `target`, in pixels from its top left, for a split screen. It leaves out the scene's overlay, and the
    /// rest of the target stays as it is.
    ///
    /// # Safety
    /// As for [`draw`](Self::draw).
    pub unsafe fn draw_part(
        &mut self,
        view: &View,
        target: &HostImage,
        offset: [u32; 2],
        size: [u32; 2],
    ) -> Result<(), RenderError> {
        self.with_images(&[(target, Role::Picture)], |recording, images| {
            if (0..2).any(|axis| u64::from(offset[axis]) + u64::from(size[axis]) > target.size[axis].into()) {
                return Err(Misuse::PartOutsideTarget { offset, size, target: target.size }.into());
            }
            recording.view(view, size, &Output::Picture { target: &images[0], offset_px: Some(offset) })
        })
    }

    /// Draws the crowd into an application's lit scene. Its depth hides characters, and gets theirs. They are lit and fogged by
    /// the scene's environment, which draws no background; its ground is drawn, if it has one. Anti-aliasing, bloom, tone
    /// mapping, scaling, debug views and the overlay are left out.
    ///
    /// # Safety
    /// The images are what their fields say, do not overlap, and live until the frame has finished.
    pub unsafe fn compose(&mut self, view: &View, composition: &Composition) -> Result<(), RenderError> {
        let Composition { color, depth, depth_order, motion } = composition;
        let mut host_images = vec![(color, Role::Color), (depth, Role::Depth)];
        host_images.extend(motion.as_ref().map(|motion| (motion, Role::Motion)));
        self.with_images(&host_images, |recording, images| {
            if let Some(other) = images.iter().find(|image| image.desc.size != color.size) {
                return Err(Misuse::CompositionSizes { color: color.size, other: other.desc.size }.into());
            }
            if needs_srgb_encoding(&images[0]) {
                let rule = "a float or an sRGB one";
                return Err(Misuse::Format { image: "the colour", format: color.format, rule }.into());
            }
            let depth_line = view.depth_line(*depth_order);
            let host = HostScene { light: &images[0], depth: &images[1], motion: images.get(2), depth_line };
            recording.view(view, color.size, &Output::Composed { host })
        })
    }

    /// Adds the crowd's casters to up to 16 of an application's shadow maps, in view or not, and without a depth bias. `view`
    /// is the camera that they serve, with its picture's `size`.
    ///
    /// # Safety
    /// The images are what their fields say, do not overlap, and live until the frame has finished.
    pub unsafe fn cast_shadows(
        &mut self,
        view: &View,
        size: [u32; 2],
        maps: &[(ShadowView, HostImage)],
        order: DepthOrder,
    ) -> Result<(), RenderError> {
        let host_images: Vec<_> = maps.iter().map(|(_, image)| (image, Role::ShadowMap)).collect();
        self.with_images(&host_images, |recording, images| {
            view.check(size)?;
            let shadow_views = shadow_view_list(maps.iter().map(|(view, _)| view), view.camera.position)?;
            if let Some((view, image)) = maps.iter().find(|(view, image)| image.size != view.size) {
                return Err(Misuse::ShadowMapSize { view: view.size, map: image.size }.into());
            }
            let depth = if order == DepthOrder::Reversed { DepthUse::Write } else { DepthUse::WriteLesser };
            recording.view(view, size, &Output::Shadows { shadow_views: &shadow_views, maps: images, depth })
        })
    }

    /// Selects, poses and skins for a picture of `size` and up to 16 shadow views, and draws nothing. Everyone in view is in
    /// the draws, however small, each at the LOD that suits its pixels. With `motion`, they have previous positions.
    pub fn skin(
        &mut self,
        view: &View,
        size: [u32; 2],
        shadow_views: &[ShadowView],
        motion: bool,
    ) -> Result<Vec<Draw>, RenderError> {
        view.check(size)?;
        let shadow_views = shadow_view_list(shadow_views.iter(), view.camera.position)?;
        self.view(view, size, &Output::Skinned { shadow_views: &shadow_views, motion })?;
        let count = shadow_views.len() as u32;
        Ok(self.renderer.lend(self.commands, self.scene, |recorder, scene, shared| {
            skinned::lend(recorder, scene, shared, count)
        })??)
    }

    /// Within [`Renderer::record`], lets the application's commands write characters, before the frame's first view. Throng
    /// records the barriers on both sides of them. A frame in phases has [`Renderer::record_simulation_with`] for this.
    ///
    /// # Safety
    /// They write only what [`CharacterBuffers`] allows, and only what the scene would accept: finite numbers, rotations of unit
    /// length and positive scales.
    pub unsafe fn characters(&mut self) -> Result<CharacterBuffers, RenderError> {
        Ok(self.renderer.lend_characters(self.commands, self.scene, CharacterBuffers::of)?)
    }
}

impl std::fmt::Debug for Recording<'_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recording").finish_non_exhaustive()
    }
}
