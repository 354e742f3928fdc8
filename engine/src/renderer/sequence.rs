//! The passes of a frame, in order.

use throng_shaders::layout::{MovedSlots, SET_EARLY, SET_LATE, View};

use super::budget::Budget;
use super::replies::Replies;
use super::stats::Readback;
use crate::frame::{Frame, Raster};
use crate::gpu::{Device, GpuError, Image, ImageDesc};
use crate::mirror::{Mirror, Parked};
use crate::passes::attach::Attach;
use crate::passes::cells::Cells;
use crate::passes::far::Far;
use crate::passes::ground::GroundPass;
use crate::passes::lighting::{HDR_FORMAT, Lighting};
use crate::passes::occlusion::Occlusion;
use crate::passes::particles::Particles;
use crate::passes::pose::{Batch, PoseKernel};
use crate::passes::select::{PoseCapacity, Select, Work};
use crate::passes::simulate::Simulation;
use crate::passes::skin::SkinKernel;
use crate::passes::surface::{GBuffer, Surfaces, shadow_maps_desc};
use crate::scene::ticks_at;
use crate::{Ground, Scene, Settings};

/// The particle pool outlives its last emitter by this many frames, so that short effects do not keep making it again.
const PARTICLES_LINGER_FRAMES: u32 = 600;

/// Everything that the device holds for a scene. It can be made again from the scene.
pub(crate) struct Sequence {
    serial: u64,
    /// The scene's clock at the last frame.
    clock_ns: Option<u64>,
    pub mirror: Mirror,
    /// Made when the scene first has an actor or a question.
    simulation: Option<Simulation>,
    attach: Option<Attach>,
    parked: Parked,
    cells: Cells,
    pub work: Work,
    select: Select,
    pub pose: PoseKernel,
    pub skin: SkinKernel,
    occlusion: Occlusion,
    pub far: Far,
    surfaces: Surfaces,
    ground: GroundPass,
    lighting: Lighting,
    pub particles: Option<Particles>,
    /// The frames that the pool has left without an emitter.
    particles_linger: u32,
    pub gbuffer: GBuffer,
    pub shadow_maps: Image,
    /// Light before tone mapping; only while there are particles to add to it.
    light: Option<Image>,
}

impl Sequence {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            serial: crate::scene::new_mirror(),
            clock_ns: None,
            mirror: Mirror::new(device)?,
            simulation: None,
            attach: None,
            parked: Parked::default(),
            cells: Cells::new(device)?,
            work: Work::new(device)?,
            select: Select::new(device)?,
            pose: PoseKernel::new(),
            skin: SkinKernel::new(),
            occlusion: Occlusion::new(device)?,
            far: Far::new(device, device.has_wide_atomics())?,
            surfaces: Surfaces::new(device)?,
            ground: GroundPass::new(),
            lighting: Lighting::new(device)?,
            particles: None,
            particles_linger: 0,
            gbuffer: GBuffer::new(device, [1; 2])?,
            shadow_maps: Image::new(device, "shadow maps", shadow_maps_desc(1))?,
            light: None,
        })
    }

    /// Brings the device up to date with the scene. This part does not depend on the view.
    pub(super) fn advance(
        &mut self,
        frame: &mut Frame,
        scene: &mut Scene,
        settings: &Settings,
        replies: &mut Replies,
    ) -> Result<(), GpuError> {
        if scene.mirror != Some(self.serial) {
            scene.characters.mark_all();
            (self.serial, self.clock_ns) = (crate::scene::new_mirror(), None);
            (self.particles, self.particles_linger) = (None, 0);
            self.parked.switch(frame.device, &mut self.mirror.actors, scene, self.serial)?;
            scene.mirror = Some(self.serial);
        }
        self.parked.tidy();
        let moved = frame.pass("upload", |frame| {
            let most = scene.limits.beside(0);
            let allowance = settings.upload_limit_mib.map_or(usize::MAX, |mib| (mib as usize) << 20);
            self.mirror.models.upload(frame, &scene.models, allowance)?;
            self.mirror.characters.upload(frame, &mut scene.characters, most)
        })?;
        self.pose.prepare(frame.device, &self.mirror.models)?;
        self.skin.prepare(frame.device, &self.mirror.models)?;
        self.simulate(frame, scene, settings, &moved, replies)?;

        let emitting = scene.emitters.iter().any(Option::is_some);
        self.particles_linger =
            if emitting { PARTICLES_LINGER_FRAMES } else { self.particles_linger.saturating_sub(1) };
        let wanted = (self.particles_linger > 0).then_some(settings.max_particles);
        // A first frame takes in what time has passed, as far as a frame may.
        let since_ns = self.clock_ns.replace(scene.clock_ns).unwrap_or(0);
        if self.particles.as_ref().map(Particles::capacity) != wanted {
            self.particles = wanted.map(|capacity| Particles::new(frame, capacity, since_ns)).transpose()?;
        }
        self.particles
            .iter_mut()
            .try_for_each(|particles| frame.pass("particles", |frame| particles.advance(frame, scene)))
    }

    /// Runs the actors' ticks, if there are any actors, and tells the cells who has moved.
    fn simulate(
        &mut self,
        frame: &mut Frame,
        scene: &mut Scene,
        settings: &Settings,
        moved: &[MovedSlots],
        replies: &mut Replies,
    ) -> Result<(), GpuError> {
        scene.actors.close(ticks_at(scene.clock_ns).0);
        if scene.actors.is_idle() && !scene.mail.has_questions() {
            self.mirror.actors.ticks = None;
            return frame.pass("cells", |frame| self.cells.update(frame, self.mirror.crowd(), moved, 0));
        }
        let simulation = self.simulation.take().map_or_else(|| Simulation::new(frame.device), Ok)?;
        let simulation = self.simulation.insert(simulation);
        frame.pass("simulate", |frame| simulation.advance(frame, &mut self.mirror, scene, settings))?;
        let crowd = self.mirror.crowd();
        frame.pass("cells", |frame| self.cells.update(frame, crowd, moved, scene.actors.count() as u32))?;
        frame.pass("simulate", |frame| {
            simulation.publish(frame, crowd, &self.cells)?;
            replies.read_events(frame, simulation, scene)
        })
    }

    /// Puts attachments on their joints, and answers the scene's questions once its models are there.
    pub(super) fn attach(
        &mut self,
        frame: &mut Frame,
        scene: &mut Scene,
        replies: &mut Replies,
    ) -> Result<(), GpuError> {
        let (crowd, groups) = (self.mirror.crowd(), &scene.actors.attachments.groups);
        if self.attach.is_none() && !(groups.is_empty() && scene.mail.joint_questions.is_empty()) {
            self.attach = Some(Attach::new(frame.device)?);
        }
        if let Some(attach) = self.attach.as_ref().filter(|_| !groups.is_empty()) {
            frame.pass("attach", |frame| attach.place(frame, crowd, groups.keys().copied()))?;
        }
        if !scene.mail.has_questions() || crowd.models.pending() > 0 {
            return Ok(());
        }
        frame.pass("read back", |frame| {
            self.attach.iter().try_for_each(|attach| replies.read_joints(frame, crowd, attach, scene))?;
            replies.read_transforms(frame, crowd, scene)
        })
    }

    /// Sizes what depends on the view, the target and the crowd.
    pub(super) fn fit(
        &mut self,
        frame: &mut Frame,
        scene: &Scene,
        view: &View,
        budget: Budget,
    ) -> Result<(), GpuError> {
        let (device, size) = (frame.device, view.size_px.as_uvec2().to_array());
        if self.gbuffer.depth.desc.size != size {
            self.gbuffer = GBuffer::new(device, size)?;
        }
        let shadow_maps = shadow_maps_desc(if view.cascade_count == 0 { 1 } else { view.cascades[0].size as u32 });
        if self.shadow_maps.desc != shadow_maps {
            self.shadow_maps = Image::new(device, "shadow maps", shadow_maps)?;
        }
        let light = self.particles.as_ref().map(|_| ImageDesc::attachment(size, HDR_FORMAT));
        if self.light.as_ref().map(|image| image.desc) != light {
            self.light = light.map(|desc| Image::new(device, "light", desc)).transpose()?;
        }
        self.far.resize(view)?;
        self.surfaces.prepare(frame, &self.mirror.models, view.cascade_count != 0)?;
        let crowd = self.mirror.crowd();
        let current = PoseCapacity { vertices: self.work.skinned.len(), palettes: self.work.palettes.len() };
        let poses = budget.poses(self.mirror.characters.capacity(), scene, &self.mirror.models, current);
        self.work.resize(frame, crowd, poses, view.cascade_count)?;
        frame.upload(&self.mirror.view, &[*view])
    }

    /// Chooses the characters that the view needs, and poses and skins those.
    pub(super) fn animate(&self, frame: &mut Frame, settings: &Settings) -> Result<(), GpuError> {
        let (crowd, work) = (self.mirror.crowd(), &self.work);
        frame.pass("cells", |frame| {
            frame.fill(&[&work.tally], 0);
            self.cells.cull(frame, crowd, &work.tally)
        })?;
        frame
            .pass("select", |frame| self.select.record(frame, crowd, &self.cells, work, settings.occlusion_culling))?;

        let levels = &crowd.models.levels.buffer;
        let batch =
            Batch { levels, work: &work.levels, jobs: &work.jobs, tally: &work.tally, palettes: &work.palettes };
        let moving = || self.mirror.models.resident().filter(|(_, model)| model.moves());
        frame.pass("pose", |frame| {
            moving().try_for_each(|(slot, model)| {
                self.pose.call(model, crowd, batch).dispatch_indirect(frame, &work.pose_groups, slot)
            })
        })?;
        frame.pass("skin", |frame| {
            let skin = |model| self.skin.call(model, batch, &work.skinned);
            moving().try_for_each(|(slot, model)| skin(model).dispatch_indirect(frame, &work.skin_groups, slot))
        })
    }

    /// Fills the shadow maps and the G-buffer.
    pub(super) fn rasterise(
        &mut self,
        frame: &mut Frame,
        view: &View,
        ground: Option<&Ground>,
    ) -> Result<(), GpuError> {
        let (crowd, work) = (self.mirror.crowd(), &self.work);
        let (far, maps) = (view.far_edge_px > 0.0, &self.shadow_maps);
        for cascade in 0..view.cascade_count {
            let mut raster = Raster::clearing(&[], Some(maps.layer(cascade)));
            if view.far_edge_texels > 0.0 {
                frame.pass("far shadows", |frame| self.far.cast(frame, crowd, work, maps, cascade))?;
                raster = Raster::continuing(&[], Some(maps.layer(cascade)));
            }
            self.surfaces.draw_characters(&mut raster, crowd, work, cascade);
            frame.pass("shadows", |frame| raster.record(frame))?;
        }
        let mut occluders = self.gbuffer.clearing();
        self.surfaces.draw_characters(&mut occluders, crowd, work, SET_EARLY);
        frame.pass("gbuffer", |frame| occluders.record(frame))?;
        if far {
            frame.pass("far", |frame| self.far.rasterise(frame, crowd, work, SET_EARLY))?;
        }

        frame.pass("occlusion", |frame| {
            self.occlusion.record(frame, crowd, work, &self.gbuffer.depth, &self.far.samples)?;
            self.select.write_commands(frame, crowd, work, 1)
        })?;
        let mut rest = self.gbuffer.continuing();
        self.surfaces.draw_characters(&mut rest, crowd, work, SET_LATE);
        if far {
            frame.pass("far", |frame| self.far.rasterise(frame, crowd, work, SET_LATE))?;
            self.far.resolve(&mut rest, crowd, work, &self.surfaces);
        }
        if let Some(ground) = ground {
            self.ground.draw(frame.device, &mut rest, (view, &self.mirror.view), ground)?;
        }
        frame.pass("gbuffer", |frame| rest.record(frame))
    }

    /// Lights the G-buffer into `target`.
    pub(super) fn shade(&mut self, frame: &mut Frame, target: &Image) -> Result<(), GpuError> {
        let (view, inputs) = (&self.mirror.view, (&self.gbuffer, &self.shadow_maps));
        let (Some(particles), Some(light)) = (&self.particles, &self.light) else {
            return frame.pass("lighting", |frame| self.lighting.light(frame, view, inputs, target, true));
        };
        frame.pass("lighting", |frame| self.lighting.light(frame, view, inputs, light, false))?;
        frame.pass("transparent", |frame| particles.draw(frame, view, light, &self.gbuffer.depth))?;
        frame.pass("tone map", |frame| self.lighting.tone_map(frame, view, light, target))
    }

    pub(super) fn read_counts(&self, frame: &mut Frame, readback: &Readback) {
        frame.read_back(&self.work.tally, &readback.tally);
        self.particles.iter().for_each(|particles| frame.read_back(&particles.counts, &readback.particles));
    }
}
