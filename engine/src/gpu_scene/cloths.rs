//! The cloths on the device: a record for each, and the tables of each kind.

use throng_shaders::layout::{ClothLink, ClothRecord, ClothShape, ClothVertex};

use super::Scatter;
use crate::ModelId;
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError};
use crate::scene::{ClothPoses, Cloths, SceneModel};

pub(crate) struct ClothBuffers {
    /// Where the poses of the simulated ones go.
    pub poses: ClothPoses,
    pub records: Buffer<ClothRecord>,
    /// One for each slot of the scene's models, up to the last that is a cloth.
    pub shapes: Buffer<ClothShape>,
    /// This and the next hold all kinds, one after another.
    pub vertices: Buffer<ClothVertex>,
    pub links: Buffer<ClothLink>,
    /// The kinds that those three have.
    kinds: Vec<ModelId>,
}

impl ClothBuffers {
    pub(super) fn new(device: &Device, poses: ClothPoses) -> Result<Self, GpuError> {
        Ok(Self {
            poses,
            records: Buffer::new(device, "cloths", 0)?,
            shapes: Buffer::new(device, "cloth shapes", 0)?,
            vertices: Buffer::new(device, "cloth vertices", 0)?,
            links: Buffer::new(device, "cloth links", 0)?,
            kinds: Vec::new(),
        })
    }

    /// Uploads the cloths that have changed, and the tables if a kind has come or gone.
    pub(super) fn upload(
        &mut self,
        recorder: &mut Recorder,
        scatter: &mut Scatter,
        cloths: &mut Cloths,
        models: &[Option<SceneModel>],
    ) -> Result<(), GpuError> {
        scatter.upload(recorder, &mut self.records, &mut cloths.records, usize::MAX)?;
        let kinds = || models.iter().flatten().filter_map(|model| Some((model.id, &model.cloth.as_ref()?.0)));
        if kinds().map(|(id, _)| id).eq(self.kinds.iter().copied()) {
            return Ok(());
        }
        self.kinds = kinds().map(|(id, _)| id).collect();
        let (mut shapes, mut vertices, mut links) = (Vec::new(), Vec::new(), Vec::new());
        for (id, tables) in kinds() {
            shapes.resize(id.0.slot(), ClothShape::default());
            shapes.push(ClothShape {
                first_vertex: vertices.len() as u32,
                first_link: links.len() as u32,
                ..tables.shape
            });
            vertices.extend_from_slice(&tables.vertices);
            links.extend_from_slice(&tables.links);
        }
        recorder.replace(&mut self.shapes, &shapes)?;
        recorder.replace(&mut self.vertices, &vertices)?;
        recorder.replace(&mut self.links, &links)
    }
}
