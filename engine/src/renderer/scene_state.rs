//! What lasts for one scene: its GPU scene, and the state of the passes that simulate it.

use throng_shaders::layout::View;

use super::budget::Budget;
use super::view_request::Focus;
use super::{Settings, view_constants};
use crate::Scene;
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError, Purpose};
use crate::gpu_scene::{GpuScene, ModelStore, SyncOptions, Synced};
use crate::passes::keep_if;
use crate::passes::shade::particles::{ParticleSort, Particles};
use crate::passes::simulate::actors::ActorSimulation;
use crate::passes::simulate::bodies::BodySolver;
use crate::passes::simulate::cloth::ClothSolver;
use crate::passes::simulate::particles::ParticlePool;
use crate::passes::visibility::cells::Cells;
use crate::passes::visibility::select::{ViewWork, WorkSizes};

/// Tells a renderer's scenes apart. None is given twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SceneId(pub u64);

/// The most that any of a scene's views asks of the buffers that all views share.
#[derive(Clone, Copy, Default)]
pub(super) struct ViewDemand {
    pub shadow_views: u32,
    pub motion: bool,
}

impl ViewDemand {
    pub fn max(self, other: Self) -> Self {
        Self { shadow_views: self.shadow_views.max(other.shadow_views), motion: self.motion || other.motion }
    }
}

pub(crate) struct SceneState {
    pub(super) id: SceneId,
    pub gpu: GpuScene,
    /// The camera that cloth, attachments and markers' particles spend their effort around.
    pub focus: Buffer<View>,
    /// The last that it was given.
    last_focus: Option<Focus>,
    pub cells: Cells,
    pub actors: ActorSimulation,
    /// This and the next two are there only while the scene has any of their kind.
    pub bodies: Option<BodySolver>,
    pub cloth: Option<ClothSolver>,
    pub particles: Option<ParticlePool>,
    /// There only while the order of the particles matters.
    pub particle_sort: Option<ParticleSort>,
    /// How many finished frames have had a view of it. A view's history is good only if it was drawn in the last of them.
    pub(super) viewed_frames: u64,
    /// The number of the last frame that had a view of it.
    pub(super) last_viewed: u64,
    /// That of its views in that frame.
    pub(super) last_demand: ViewDemand,
    /// Whether views shared poses in that frame.
    pub(super) has_shared_poses: bool,
    /// The view whose depth its particles collide with: the first that the last frame drew.
    pub(super) depth_view: Option<u32>,
    /// What its last view needed of the shared buffers.
    pub(super) work_sizes: WorkSizes,
}

impl SceneState {
    pub(super) fn new(recorder: &mut Recorder, id: SceneId) -> Result<Self, GpuError> {
        let device = recorder.device;
        let for_characters = device.spending_on(Purpose::Characters);
        let focus = Buffer::new(device, "focus", 1)?;
        recorder.fill(&[&focus], 0);
        Ok(Self {
            id,
            gpu: GpuScene::new(device)?,
            focus,
            last_focus: None,
            cells: Cells::new(&for_characters)?,
            actors: ActorSimulation::new(&for_characters)?,
            bodies: None,
            cloth: None,
            particles: None,
            particle_sort: None,
            viewed_frames: 0,
            last_viewed: 0,
            last_demand: ViewDemand::default(),
            has_shared_poses: false,
            depth_view: None,
            work_sizes: WorkSizes::default(),
        })
    }

    /// Brings the GPU scene up to date, and makes or drops the solvers to suit it.
    pub(super) fn sync(
        &mut self,
        recorder: &mut Recorder,
        models: &mut ModelStore,
        scene: &mut Scene,
        settings: &Settings,
    ) -> Result<Synced, GpuError> {
        let options = SyncOptions {
            model_bytes: settings.upload_limit_mib.map_or(usize::MAX, |mib| (mib as usize) << 20),
            max_actor_ticks: settings.max_ticks_per_frame,
            max_cloths: settings.max_cloths,
            max_particles: settings.max_particles,
            views_query_joints: settings.debug.skeletons,
            has_depth: self.depth_view.is_some(),
        };
        let synced = self.gpu.sync(recorder, models, scene, options)?;
        recorder.spending_on(Purpose::Physics, |recorder| self.fit_solvers(recorder))?;
        Ok(synced)
    }

    fn fit_solvers(&mut self, recorder: &mut Recorder) -> Result<(), GpuError> {
        let physics = &self.gpu.physics;
        keep_if(physics.bodies.is_some(), &mut self.bodies, || BodySolver::new(recorder.device))?;

        let cloth_poses = physics.cloths.as_ref().map(|cloths| cloths.poses);
        if self.cloth.as_ref().map(|solver| solver.poses) != cloth_poses {
            self.cloth = cloth_poses.map(|poses| ClothSolver::new(recorder, poses)).transpose()?;
        }

        let max_particles = physics.emitters.as_ref().map(|emitters| emitters.max_particles);
        if self.particles.as_ref().map(|pool| pool.max_particles) != max_particles {
            self.particles = max_particles.map(|most| ParticlePool::new(recorder, most)).transpose()?;
            self.particle_sort = None;
        }
        Ok(())
    }

    /// Notes the frame's focus, if it has one. Without, the last stays.
    pub(super) fn set_focus(&mut self, focus: Option<Focus>) {
        self.last_focus = focus.or(self.last_focus);
    }

    pub(super) fn upload_focus(&self, recorder: &mut Recorder, settings: &Settings) -> Result<(), GpuError> {
        let Some(focus) = &self.last_focus else { return Ok(()) };
        let constants = view_constants::describe(&self.gpu.summary, &focus.camera, settings, focus.size);
        view_constants::upload(recorder, &self.focus, &constants)
    }

    /// Makes room to sort the particles, if a view with these settings has to.
    pub(super) fn fit_particle_sort(&mut self, device: &Device, settings: &Settings) -> Result<(), GpuError> {
        let (Some(pool), Some(emitters)) = (&self.particles, &self.gpu.physics.emitters) else { return Ok(()) };
        let needs_order = emitters.any_alpha_blended || settings.repeatable_particles;
        keep_if(needs_order, &mut self.particle_sort, || ParticleSort::new(&device.spending_on(Purpose::Physics)))?;
        self.particle_sort.iter_mut().try_for_each(|sort| sort.resize(pool))
    }

    /// `None` without a particle pool.
    pub(super) fn drawable_particles(&self) -> Option<Particles<'_>> {
        Some(Particles {
            pool: self.particles.as_ref()?,
            emitters: self.gpu.physics.emitters.as_ref()?,
            world: &self.gpu.physics.world,
            sort: self.particle_sort.as_ref(),
        })
    }

    /// What its characters and actors take of the memory budget.
    pub(super) fn crowd_bytes(&self) -> usize {
        Budget::bytes_of(self.gpu.characters.capacity(), self.gpu.summary.actor_bytes)
    }

    /// Works out what the shared buffers must hold for views that ask for `demand`.
    pub(super) fn size_work(&mut self, models: &ModelStore, budget: Budget, demand: ViewDemand) {
        let crowd = self.gpu.crowd(models, &self.focus);
        let poses_each = ViewWork::poses_each(demand.motion);
        let views = 1 + usize::from(self.has_shared_poses);
        let poses = budget.poses(crowd, self.gpu.summary.actor_bytes, poses_each, views, self.work_sizes.poses);
        self.work_sizes = WorkSizes::new(crowd, poses, demand.shadow_views, demand.motion);
    }

    /// Ends frame number `frame`, in which its views asked for `demand` and the first with pixels was `first_view`.
    pub(super) fn end_viewed_frame(&mut self, frame: u64, demand: ViewDemand, first_view: Option<u32>) {
        self.viewed_frames += 1;
        self.last_viewed = frame;
        self.last_demand = demand;
        self.depth_view = first_view;
        if !demand.motion {
            self.gpu.previous = None;
        }
    }
}
