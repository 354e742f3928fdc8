//! The entry points for an application that owns the command buffers.
#![allow(unsafe_code, reason = "the application vouches for its own Vulkan handles")]

use ash::vk;
use throng_shaders::layout::{VIEW_HOST_SAMPLES, VIEW_ONLY_SHADOWS};

use super::image::Role;
use super::view::cascades;
use super::{DepthOrder, Draw, HostImage, ShadowView, View, skinned};
use crate::gpu::{Commands, DepthUse, Image};
use crate::passes::post::compose::Backdrop;
use crate::passes::post::encoding;
use crate::renderer::{Output, Plan, Take};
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

/// Storage buffers that an application's commands may read and write. They hold until the next call on the [`Recording`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CharacterBuffers {
    /// For each [slot](Scene::slot), 48 bytes: `vec3 position; uint pad0; vec4 rotation; vec3 scale; uint pad1;`. What is written
    /// stays until the scene sets any part of that character's transform, or is uploaded again: after a device's error, or
    /// a frame of another scene. Steering, bodies and attachments write theirs in every frame.
    pub transforms: vk::Buffer,
    /// Floats, of which only those at a [`Scene::parameter_index`] may be written. 1 sets a bool or a trigger, and 0 clears it.
    /// They count from the next frame's ticks.
    pub parameters: vk::Buffer,
}

/// A frame that is being recorded: the scene has been uploaded and animated, and any number of views may follow. Between
/// calls the command buffer is the application's, which ends any rendering that it begins. Each call replaces the bound
/// pipelines, descriptor sets, push constants, index buffer, viewport and scissor.
///
/// Each view selects, poses and skins for itself. The first one also chooses the cloths that are simulated, and the first that
/// has pixels answers picks and moves the particles. A frame without pixels does neither.
pub struct Recording<'a, 'b>(&'a mut Take<'b>);

impl Renderer {
    /// Records a frame into an application's command buffer: the uploads, the animation, and then the views that `views`
    /// asks for. It never submits or waits. Afterwards, note [`frames_recorded`](Self::frames_recorded), and give that to
    /// [`frames_finished`](Self::frames_finished) once the command buffer has run.
    ///
    /// If it fails before it calls `views`, no image has been touched. A call that is refused for its arguments leaves the
    /// frame whole. Once the device has failed or lacked room, every later call fails too, and the next frame uploads the scene
    /// again.
    ///
    /// # Safety
    /// - `commands` is a primary command buffer of the renderer's device and queue family. It is recording, and outside
    ///   rendering here and at each call on the [`Recording`].
    /// - It is submitted exactly once, to the same queue as the renderer's earlier frames and after them, even if this
    ///   returns an error. If that cannot be, drop the renderer and make a new one.
    /// - The renderer is not dropped until every frame that it recorded has finished, or the device is lost.
    pub unsafe fn record<T, E: From<RenderError>>(
        &mut self,
        commands: vk::CommandBuffer,
        scene: &mut Scene,
        views: impl FnOnce(&mut Recording) -> Result<T, E>,
    ) -> Result<T, E> {
        if commands == vk::CommandBuffer::null() {
            return Err(
                RenderError::from(GpuError::Invalid { field: "the command buffer", rule: "made, not null" }).into()
            );
        }
        // SAFETY: it is the caller's first promise.
        let commands = unsafe { Commands::new(self.device(), commands) };
        self.take(&commands, scene, true, |take| {
            let outcome = views(&mut Recording(take));
            take.frame.resume();
            outcome
        })?
    }

    /// Frees what only the first `count` frames used, delivers their events and answers, and makes the last of them the one
    /// that [`stats`](Self::stats) describes. Until this is called, each frame holds memory of its own.
    ///
    /// # Safety
    /// The device has finished the first `count` frames that this renderer recorded, and a fence or a semaphore has told the
    /// host so.
    pub unsafe fn frames_finished(&mut self, count: u64) {
        self.retire_frames(count.min(self.frames_recorded()));
    }
}

impl Recording<'_, '_> {
    /// Checks the images, lends them to `record`, and leaves them in their layouts whatever happens.
    fn using(
        &mut self,
        theirs: &[(&HostImage, Role)],
        record: impl FnOnce(&mut Take, &[Image]) -> Result<(), RenderError>,
    ) -> Result<(), RenderError> {
        let (mut images, mut afterwards, mut checked) = (Vec::new(), Vec::new(), Ok(()));
        for (own, role) in theirs {
            checked = checked.and(own.borrow().and_then(|image| {
                images.push(image);
                afterwards.push(own.access_after());
                own.check(self.0.frame.device, *role)
            }));
        }
        self.0.frame.resume();
        let outcome = checked.map_err(RenderError::from).and_then(|()| record(self.0, &images));
        images.iter().zip(afterwards).for_each(|(image, access)| self.0.frame.hand_over(image, access));
        outcome
    }

    /// The finished picture replaces all of `target`: linear in a float format, and else sRGB.
    ///
    /// # Safety
    /// `target` is what its fields say, and lives until the frame has finished.
    pub unsafe fn draw(&mut self, view: &View, target: &HostImage) -> Result<(), RenderError> {
        self.using(&[(target, Role::Picture)], |take, images| {
            picture(take, view, target.size, &Output::Picture(&images[0], None))
        })
    }

    /// The same in a part of `target`, in pixels from its top left, for a split screen, and without the scene's overlay. The rest stays as it is.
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
        self.using(&[(target, Role::Picture)], |take, images| {
            if (0..2).any(|axis| u64::from(offset[axis]) + u64::from(size[axis]) > target.size[axis].into()) {
                return Err(GpuError::Invalid { field: "the part", rule: "within the target" }.into());
            }
            picture(take, view, size, &Output::Picture(&images[0], Some(offset)))
        })
    }

    /// Draws the crowd into an application's lit scene. Its depth hides characters, and gets theirs. They are lit and fogged by
    /// the scene's environment, which draws no background; its ground is drawn, if it has one. Anti-aliasing, bloom, tone
    /// mapping, scaling, debug views and the overlay are left out.
    ///
    /// # Safety
    /// The images are what their fields say, do not overlap, and live until the frame has finished.
    pub unsafe fn compose(&mut self, view: &View, composition: &Composition) -> Result<(), RenderError> {
        let theirs = [(&composition.color, Role::Color), (&composition.depth, Role::Depth)].into_iter();
        let theirs = Vec::from_iter(theirs.chain(composition.motion.iter().map(|motion| (motion, Role::Motion))));
        self.using(&theirs, |take, images| {
            check_pixels(take, view, composition.color.size)?;
            if images.iter().any(|image| image.desc.size != composition.color.size) {
                return Err(
                    GpuError::Invalid { field: "the colour, the depth and the motion", rule: "of one size" }.into()
                );
            }
            if encoding(&images[0]) != 0 {
                return Err(GpuError::Invalid { field: "the colour's format", rule: "a float or an sRGB one" }.into());
            }
            let (motion, depth_line) = (images.get(2), view.depth_line(composition.depth_order));
            let backdrop = Backdrop { light: &images[0], depth: &images[1], motion, depth_line };
            Ok(take.view(plan_of(take, view, composition.color.size, motion.is_some()), &Output::Composed(backdrop))?)
        })
    }

    /// Adds the crowd's casters to up to four of an application's shadow maps, in view or not, and without a depth bias. `view`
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
        self.using(&Vec::from_iter(maps.iter().map(|(_, image)| (image, Role::ShadowMap))), |take, images| {
            let cascades = check(view, size)
                .and_then(|()| Ok(cascades(maps.iter().map(|(view, _)| view), view.camera.position)?))?;
            if maps.iter().any(|(view, image)| image.size != view.size) {
                return Err(GpuError::Invalid { field: "a shadow map", rule: "of its view's size" }.into());
            }
            // Casters between texels can be dropped only from a square map.
            let is_square = maps.iter().all(|(view, _)| view.size[0] == view.size[1]);
            let flags = VIEW_ONLY_SHADOWS | if is_square { 0 } else { VIEW_HOST_SAMPLES };
            let depth = if order == DepthOrder::Reversed { DepthUse::Write } else { DepthUse::WriteLesser };
            Ok(take.view(
                plan_of(take, view, size, false).without_pixels(&cascades, flags),
                &Output::Shadows(images, depth),
            )?)
        })
    }

    /// Selects, poses and skins for a picture of `size` and up to four shadow views, and draws nothing. Everyone in view is in
    /// the draws, however small, each at the detail that suits its pixels. With `motion`, they have previous positions.
    pub fn skin(
        &mut self,
        view: &View,
        size: [u32; 2],
        shadow_views: &[ShadowView],
        motion: bool,
    ) -> Result<Vec<Draw>, RenderError> {
        let (take, cascades) =
            (&mut *self.0, check(view, size).and_then(|()| Ok(cascades(shadow_views.iter(), view.camera.position)?))?);
        take.frame.resume();
        take.view(plan_of(take, view, size, motion).without_pixels(&cascades, VIEW_HOST_SAMPLES), &Output::Skinned)?;
        Ok(skinned::lend(&mut take.frame, take.sequence, cascades.len() as u32))
    }

    /// Lets the application's commands write characters, before the frame's first view. Throng records the barriers on both
    /// sides of them.
    ///
    /// # Safety
    /// They write only what [`CharacterBuffers`] allows, and only what the scene would accept: finite numbers, rotations of unit
    /// length and positive scales.
    pub unsafe fn characters(&mut self) -> Result<CharacterBuffers, RenderError> {
        self.0.lend_characters()?;
        let mirror = &self.0.sequence.mirror;
        Ok(CharacterBuffers { transforms: mirror.characters.transforms.raw, parameters: mirror.actors.arena.raw })
    }
}

fn check(view: &View, size: [u32; 2]) -> Result<(), RenderError> {
    if size.contains(&0) { Err(GpuError::EmptyTarget.into()) } else { Ok(view.check()?) }
}

fn check_pixels(take: &Take, view: &View, size: [u32; 2]) -> Result<(), RenderError> {
    if take.sequence.has_drawn(view.id) {
        return Err(GpuError::Invalid { field: "a view's id", rule: "its own among those that a frame draws" }.into());
    }
    check(view, size)
}

fn picture(take: &mut Take, view: &View, size: [u32; 2], output: &Output) -> Result<(), RenderError> {
    check_pixels(take, view, size)?;
    Ok(take.view(Plan { id: view.id, ..Plan::new(take.scene, &view.camera, take.settings, size) }, output)?)
}

fn plan_of(take: &Take, view: &View, size: [u32; 2], motion: bool) -> Plan {
    Plan { id: view.id, ..Plan::composed(take.scene, &view.camera, take.settings, size, view.jitter_px, motion) }
}

impl std::fmt::Debug for Recording<'_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recording").finish_non_exhaustive()
    }
}
