//! The views that an application can ask for.
#![allow(unsafe_code, reason = "the application vouches for its own Vulkan handles")]

use ash::vk;
use throng_shaders::layout;

use super::composition::Composition;
use super::image::{HostImage, Role};
use super::lighting::HostLighting;
use super::loans::Loans;
use super::shadow_view::{ShadowView, shadow_view_list};
use super::skinned::{self, Draw};
use super::view::{DepthOrder, View};
use crate::gpu::{Commands, Misuse};
use crate::passes::output::needs_srgb_encoding;
use crate::passes::post::compose::HostScene;
use crate::passes::raster::host_shadows::{self, HostMap};
use crate::renderer::{Focus, Output, SceneState};
use crate::{GpuError, RenderError, Renderer, Scene};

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
/// viewport, scissor and depth bias.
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

    fn picture(
        &mut self,
        view: &View,
        target: &HostImage,
        offset_px: Option<[u32; 2]>,
        size: [u32; 2],
    ) -> Result<(), RenderError> {
        let mut loans = Loans::new(self.renderer.device());
        let loan = loans.take(target, Role::Picture);
        loans.during(self.commands, |loans| {
            target.rect(offset_px.unwrap_or_default(), size)?;
            self.view(view, size, &Output::Picture { target: loans.get(loan), offset_px })
        })
    }

    /// The finished picture replaces all of `target`: linear in a float format, and else sRGB.
    ///
    /// # Safety
    /// `target` is what its fields say, and lives until the frame has finished.
    pub unsafe fn draw(&mut self, view: &View, target: &HostImage) -> Result<(), RenderError> {
        self.picture(view, target, None, target.size)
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
        self.picture(view, target, Some(offset), size)
    }

    /// Draws the crowd into an application's lit scene. Its depth hides characters, and gets theirs. They are lit and fogged by
    /// the scene's environment, which draws no background; its ground is drawn, if it has one. Anti-aliasing, bloom, tone
    /// mapping, scaling, debug views and the overlay are left out.
    ///
    /// # Safety
    /// The images are what their fields say, do not overlap, and live until the frame has finished.
    pub unsafe fn compose(&mut self, view: &View, composition: &Composition) -> Result<(), RenderError> {
        // SAFETY: the caller has made the same promises, and this lighting has no images.
        unsafe { self.compose_lit(view, composition, &HostLighting::default()) }
    }

    /// The same in the application's shadows, ambient light and fog. For the crowd to shadow itself by the application's maps,
    /// [cast](Self::cast_shadows) into them first.
    ///
    /// # Safety
    /// As for [`compose`](Self::compose), and the same holds for the images of `lighting`.
    pub unsafe fn compose_lit(
        &mut self,
        view: &View,
        composition: &Composition,
        lighting: &HostLighting,
    ) -> Result<(), RenderError> {
        let mut loans = Loans::new(self.renderer.device());
        let color = loans.take(&composition.color, Role::Color);
        let depth = loans.take(&composition.depth, Role::Depth);
        let motion = composition.motion.map(|motion| loans.take(&motion, Role::Motion));
        let lighting = lighting.lend(&mut loans);
        loans.during(self.commands, |loans| {
            let viewport = composition.checked_viewport()?;
            if needs_srgb_encoding(loans.get(color)) {
                let rule = "a float or an sRGB one";
                return Err(Misuse::Format { image: "the colour", format: composition.color.format, rule }.into());
            }
            view.check(viewport.size)?;
            let constants = lighting.constants(view.camera.position)?;
            let host = HostScene {
                light: loans.get(color),
                depth: loans.get(depth),
                motion: motion.map(|motion| loans.get(motion)),
                viewport,
                depth_line: view.depth_line(composition.depth_order),
                depth_test: composition.depth_order.test(),
                motion_scale: composition.motion_scale,
                lighting: lighting.inputs(&constants, loans),
            };
            self.view(view, viewport.size, &Output::Composed { host: &host })
        })
    }

    /// Adds the crowd's casters to up to 16 of an application's shadow maps, in view or not. `view` is the camera that they
    /// serve, with its picture's `size`. An atlas is listed once for each map in it, and its first entry gives its layouts.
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
        let mut loans = Loans::new(self.renderer.device());
        let images: Vec<_> = maps.iter().map(|(_, image)| loans.take(image, Role::ShadowMap)).collect();
        loans.during(self.commands, |loans| {
            view.check(size)?;
            let entries = shadow_view_list(maps.iter().map(|(view, _)| view), view.camera.position)?;
            // A view takes the software rasteriser for all of its maps or for none, and culls the cascades of one light.
            let key_of = |entry: &layout::ShadowView| (host_shadows::suits_software(entry), entry.light);
            let mut groups: Vec<(Vec<_>, Vec<_>)> = Vec::new();
            for (((shadow_view, image), entry), loan) in maps.iter().zip(entries).zip(images) {
                let rect = image.rect(shadow_view.offset, shadow_view.size)?;
                let map = HostMap::new(&entry, loans.get(loan), rect, order.test(), shadow_view.depth_bias);
                match groups.iter_mut().find(|(entries, _)| key_of(&entries[0]) == key_of(&entry)) {
                    Some(group) => group.extend([(entry, map)]),
                    None => groups.push((vec![entry], vec![map])),
                }
            }
            for (shadow_views, maps) in &groups {
                self.view(view, size, &Output::Shadows { shadow_views, maps })?;
            }
            Ok(())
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
