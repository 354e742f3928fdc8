//! The cloths on the device: a record for each, and the tables of each kind.

use std::collections::btree_map::{BTreeMap, Entry};

use throng_shaders::layout::{ClothLink, ClothRecord, ClothShape, ClothVertex};

use super::Scatter;
use crate::ModelId;
use crate::effect::Cloth;
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError};
use crate::scene::{ClothPoses, Cloths, SceneModel};

/// The tables of one kind of cloth.
pub(crate) struct ClothKind {
    pub shape: Buffer<ClothShape>,
    pub vertices: Buffer<ClothVertex>,
    pub links: Buffer<ClothLink>,
}

pub(crate) struct ClothBuffers {
    /// Where the poses of the simulated ones go.
    pub poses: ClothPoses,
    pub records: Buffer<ClothRecord>,
    pub kinds: BTreeMap<ModelId, ClothKind>,
}

impl ClothBuffers {
    pub(super) fn new(device: &Device, poses: ClothPoses) -> Result<Self, GpuError> {
        Ok(Self { poses, records: Buffer::new(device, "cloths", 0)?, kinds: BTreeMap::new() })
    }

    /// Uploads the cloths that have changed, and new kinds.
    pub(super) fn upload(
        &mut self,
        recorder: &mut Recorder,
        scatter: &mut Scatter,
        cloths: &mut Cloths,
        models: &[Option<SceneModel>],
    ) -> Result<(), GpuError> {
        scatter.upload(recorder, &mut self.records, &mut cloths.records, usize::MAX)?;
        self.kinds.retain(|&id, _| models.iter().flatten().any(|model| model.id == id));
        for model in models.iter().flatten() {
            if let Some(Cloth(tables)) = &model.cloth
                && let Entry::Vacant(entry) = self.kinds.entry(model.id)
            {
                entry.insert(ClothKind {
                    shape: recorder.buffer_of("cloth shape", &[tables.shape])?,
                    vertices: recorder.buffer_of("cloth vertices", &tables.vertices)?,
                    links: recorder.buffer_of("cloth links", &tables.links)?,
                });
            }
        }
        Ok(())
    }
}
