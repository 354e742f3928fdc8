//! Poses and skins the characters that particles are born on, whether or not they are in view.

use throng_shaders::layout::{Emission, LodInfo, SkinnedVertex, SurfaceTriangle};

use crate::effect::Shape;
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError};
use crate::gpu_scene::{Crowd, GpuModel};
use crate::passes::deform::listed::{ListedPoses, PoseList};
use crate::{ModelId, Scene};

pub(super) struct EmittingSurfaces {
    pub triangles: Buffer<SurfaceTriangle>,
    pub poses: ListedPoses,
    /// The models whose triangles are in `triangles`, in order.
    models: Vec<ModelId>,
}

/// The slots of an emitter, and of the character whose surface it emits from.
#[derive(Clone, Copy)]
struct SurfaceEmitter {
    emitter: usize,
    character: usize,
}

/// The surface emitters on the characters of one model.
struct Group<'a> {
    model: GpuModel<'a>,
    emitters: Vec<SurfaceEmitter>,
}

impl Group<'_> {
    /// The LOD that particles are born on.
    fn lod(&self) -> LodInfo {
        let packed = self.model.packed();
        self.model.in_pool(packed.lods[packed.emitting.level])
    }
}

fn groups<'a>(crowd: Crowd<'a>, scene: &Scene) -> Vec<Group<'a>> {
    let mut all = Vec::new();
    for source in scene.emitters.iter().filter(|source| source.emitter.shape == Shape::Surface) {
        if let Some(character) = source.anchor.character() {
            all.push(SurfaceEmitter { emitter: source.id.0.slot(), character: character.0.slot() });
        }
    }
    let group_of = |model: GpuModel<'a>| {
        let is_on_model = |emitter: &SurfaceEmitter| scene.characters.model_slot(emitter.character) == model.slot;
        Group { model, emitters: all.iter().copied().filter(is_on_model).collect() }
    };
    crowd.resident_models().map(group_of).filter(|group| !group.emitters.is_empty()).collect()
}

impl EmittingSurfaces {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            triangles: Buffer::new(device, "emitting triangles", 0)?,
            poses: ListedPoses::new(device, "emitting")?,
            models: Vec::new(),
        })
    }

    /// Skins the surfaces, and tells each surface emitter's emission where its triangles and vertices are.
    pub fn record(
        &mut self,
        recorder: &mut Recorder,
        crowd: Crowd,
        scene: &Scene,
        emissions: &mut [Emission],
    ) -> Result<(), GpuError> {
        let groups = groups(crowd, scene);
        if groups.is_empty() {
            return Ok(());
        }
        let models: Vec<_> = groups.iter().map(|group| group.model.entry.id).collect();
        if self.models != models {
            let all: Vec<_> =
                groups.iter().flat_map(|group| &group.model.packed().emitting.triangles).copied().collect();
            self.triangles = recorder.buffer_of("emitting triangles", &all)?;
            self.models = models;
        }
        let mut list = PoseList::default();
        let mut placed = Vec::new();
        let mut first_triangle = 0;
        for group in &groups {
            let lod = group.lod();
            // The characters of a model that nothing animates all use one copy of its vertices.
            let (first, stride) = if group.model.is_animated() {
                (list.add(lod, group.emitters.iter().map(|it| scene.pose_job(it.character))), lod.vertex_count)
            } else {
                let first = list.set_aside(lod.vertex_count);
                placed.push((lod, first));
                (first, 0)
            };
            let triangle_count = group.model.packed().emitting.triangles.len() as u32;
            for (number, &SurfaceEmitter { emitter, .. }) in (0..).zip(&group.emitters) {
                let first_vertex = first.saturating_add(stride.saturating_mul(number));
                emissions[emitter] = Emission { first_triangle, triangle_count, first_vertex, ..emissions[emitter] };
            }
            first_triangle += triangle_count;
        }
        self.poses.record(recorder, crowd, &list)?;
        let bytes = |vertices: u32| vertices as usize * size_of::<SkinnedVertex>();
        for (lod, first) in placed {
            let run = bytes(lod.first_source)..bytes(lod.first_source + lod.vertex_count);
            let source = crowd.model_store.pool.buffer("placed_vertices");
            recorder.copy_bytes(source, run, &self.poses.vertices, bytes(first));
        }
        Ok(())
    }
}
