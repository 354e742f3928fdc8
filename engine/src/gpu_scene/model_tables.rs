//! One scene's models, and the tables of their LODs, clips and draw ranges that let one dispatch select among them all.

use std::ops::Range;

use bytemuck::Pod;
use throng_shaders::layout::{ClipInfo, DrawRange, LodInfo, ModelInfo, ModelParams, SharedPhases};

use super::model_store::{ModelBuffers, ModelStore, StoredModel};
use crate::asset::lod::Encoding;
use crate::asset::prepare::{Packed, Paint};
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError, Image, Purpose, RawBuffer};
use crate::model::{ImageId, Topology};
use crate::scene::SceneModel;
use crate::{ModelId, PreparedModel};

/// A table, on the host and on the device.
pub(crate) struct Table<T> {
    pub rows: Vec<T>,
    pub buffer: Buffer<T>,
}

impl<T: Pod> Table<T> {
    fn new(device: &Device, name: &str) -> Result<Self, GpuError> {
        Ok(Self { rows: Vec::new(), buffer: Buffer::new(device, name, 0)? })
    }

    pub fn len(&self) -> u32 {
        self.rows.len() as u32
    }

    fn upload(&mut self, recorder: &mut Recorder) -> Result<(), GpuError> {
        self.buffer.resize(self.rows.len())?;
        recorder.upload(&self.buffer, &self.rows)
    }
}

/// What one scene knows of one of its models.
pub(crate) struct ModelEntry {
    pub id: ModelId,
    /// Whether it has been uploaded, and has its rows in the tables.
    pub is_resident: bool,
    /// Its first row in the table of LODs.
    pub first_lod: u32,
    /// For each pipeline key, its rows in the table of draw ranges.
    pub ranges: Vec<Range<u32>>,
    pub character_count: usize,
    /// How many of its characters hide any of their parts.
    pub hiding_count: usize,
    /// Whether any of its characters is an actor.
    pub has_actors: bool,
    first_clip: u32,
    stored: StoredModel,
}

pub(crate) struct ModelTables {
    /// In the scene's slots.
    entries: Vec<Option<ModelEntry>>,
    pub infos: Table<ModelInfo>,
    pub clips: Table<ClipInfo>,
    pub lods: Table<LodInfo>,
    pub shared_phases: Table<SharedPhases>,
    pub ranges: Table<DrawRange>,
    /// The sum of all counts of shared phases.
    pub key_count: u32,
}

impl ModelTables {
    pub(super) fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            entries: Vec::new(),
            infos: Table::new(device, "models")?,
            clips: Table::new(device, "clips")?,
            lods: Table::new(device, "LODs")?,
            shared_phases: Table::new(device, "shared phases")?,
            ranges: Table::new(device, "draw ranges")?,
            key_count: 0,
        })
    }

    pub(super) fn get<'a>(&'a self, slot: usize, store: &'a ModelStore) -> Option<GpuModel<'a>> {
        let entry = self.entries.get(slot)?.as_ref()?;
        Some(GpuModel { slot, entry, buffers: store.get(entry.stored) })
    }

    /// The models of the store that this scene uses.
    pub fn stored(&self) -> impl Iterator<Item = StoredModel> {
        self.entries.iter().flatten().map(|entry| entry.stored)
    }

    pub(super) fn slots_with_actors(&self) -> impl Iterator<Item = usize> {
        (0..self.entries.len()).filter(|&slot| self.entries[slot].as_ref().is_some_and(|entry| entry.has_actors))
    }

    /// How many models are not drawn yet because their upload is spread over frames.
    pub fn pending(&self) -> usize {
        self.entries.iter().flatten().filter(|entry| !entry.is_resident).count()
    }

    /// Gives the models a debug view's vertex colours, or their own again.
    pub fn set_paint(
        &self,
        recorder: &mut Recorder,
        store: &mut ModelStore,
        paint: Option<Paint>,
    ) -> Result<(), GpuError> {
        self.stored().try_for_each(|stored| store.get_mut(stored).set_paint(recorder, paint))
    }

    /// Follows the scene's list of models, and uploads about `allowance` bytes of those that the store lacks.
    pub(super) fn upload(
        &mut self,
        recorder: &mut Recorder,
        store: &mut ModelStore,
        models: &[Option<SceneModel>],
        mut allowance: usize,
    ) -> Result<(), GpuError> {
        let mut changed = self.entries.len() != models.len();
        self.entries.resize_with(models.len(), || None);
        for (entry, model) in self.entries.iter_mut().zip(models) {
            if entry.as_ref().map(|entry| entry.id) != model.as_ref().map(|model| model.id) {
                *entry = model.as_ref().map(|model| ModelEntry::new(recorder.device, store, model)).transpose()?;
                changed = true;
            }
            let (Some(entry), Some(model)) = (entry, model) else { continue };
            entry.character_count = model.characters;
            entry.hiding_count = model.hiding;
            entry.has_actors = model.actors > 0;
            if !entry.is_resident {
                let buffers = store.get_mut(entry.stored);
                buffers.upload(recorder, &mut allowance)?;
                entry.is_resident = buffers.is_resident();
                changed |= entry.is_resident;
            }
        }
        if changed { self.rebuild(recorder, store) } else { Ok(()) }
    }

    fn rebuild(&mut self, recorder: &mut Recorder, store: &ModelStore) -> Result<(), GpuError> {
        self.infos.rows.clear();
        self.clips.rows.clear();
        self.lods.rows.clear();
        self.shared_phases.rows.clear();
        self.ranges.rows.clear();
        self.key_count = 0;
        let mut entries = std::mem::take(&mut self.entries);
        for entry in &mut entries {
            let info = match entry {
                Some(entry) => self.add_rows(&store.get(entry.stored).prepared.0, entry),
                None => ModelInfo::default(),
            };
            self.infos.rows.push(info);
        }
        self.entries = entries;
        self.infos.upload(recorder)?;
        self.clips.upload(recorder)?;
        self.lods.upload(recorder)?;
        self.shared_phases.upload(recorder)?;
        self.ranges.upload(recorder)
    }

    /// Adds a model's rows to the other tables, and returns its row of the table of models.
    fn add_rows(&mut self, packed: &Packed, entry: &mut ModelEntry) -> ModelInfo {
        let without_lods = ModelInfo { reach: packed.reach(), loose_reach: packed.loose_reach, ..ModelInfo::default() };
        entry.first_clip = self.clips.len();
        entry.first_lod = self.lods.len();
        if !entry.is_resident {
            return without_lods;
        }
        self.clips.rows.extend(&packed.clips);
        for lod in &packed.lods {
            let first_shared = self.shared_phases.len();
            let first_key = self.key_count;
            for count in packed.clips.iter().map(|clip| packed.shared_phases(lod, clip)) {
                self.shared_phases.rows.push(SharedPhases { first_key: self.key_count, count });
                self.key_count = self.key_count.saturating_add(count);
            }
            self.lods.rows.push(LodInfo { first_shared, shared_count: self.key_count - first_key, ..*lod });
        }
        entry.ranges.clear();
        for ranges in &packed.surface.ranges {
            let first = self.ranges.len();
            self.ranges
                .rows
                .extend(ranges.iter().map(|range| DrawRange { lod: entry.first_lod + range.lod, ..*range }));
            entry.ranges.push(first..self.ranges.len());
        }
        ModelInfo {
            first_lod: entry.first_lod,
            lod_count: packed.lods.len() as u32,
            first_clip: entry.first_clip,
            swing: packed.swing(),
            has_lines_or_points: packed.pipeline_keys.iter().any(|key| key.topology != Topology::Triangles).into(),
            ..without_lods
        }
    }
}

impl ModelEntry {
    fn new(device: &Device, store: &mut ModelStore, model: &SceneModel) -> Result<Self, GpuError> {
        Ok(Self {
            id: model.id,
            is_resident: false,
            first_lod: 0,
            ranges: Vec::new(),
            character_count: 0,
            hiding_count: 0,
            has_actors: false,
            first_clip: 0,
            stored: store.find_or_add(&device.spending_on(Purpose::Models), &model.prepared)?,
        })
    }
}

/// One of a scene's models, as passes see it.
#[derive(Clone, Copy)]
pub(crate) struct GpuModel<'a> {
    /// Its index in the table of models.
    pub slot: usize,
    pub entry: &'a ModelEntry,
    buffers: &'a ModelBuffers,
}

impl<'a> GpuModel<'a> {
    pub fn prepared(self) -> &'a PreparedModel {
        &self.buffers.prepared
    }

    pub fn packed(self) -> &'a Packed {
        &self.buffers.prepared.0
    }

    /// Its rows in the table of LODs.
    pub fn lod_rows(self) -> Range<usize> {
        let first = self.entry.first_lod as usize;
        first..first + self.packed().lods.len()
    }

    /// One of [`Packed::buffers`].
    pub fn buffer(self, name: &str) -> &'a Buffer<u32> {
        self.buffers.buffer(name)
    }

    pub fn texture(self, image: ImageId, encoding: Encoding) -> &'a Image {
        &self.buffers.textures[&(image, encoding)]
    }

    /// Whether it is posed and skinned at all.
    pub fn is_animated(self) -> bool {
        self.packed().lods[0].palette_size != 0
    }

    /// Where its vertices are drawn from: the view's `skinned` ones, or its own if it never moves.
    pub fn vertices(self, skinned: &'a RawBuffer) -> &'a RawBuffer {
        if self.is_animated() { skinned } else { self.buffer("placed_vertices") }
    }

    /// The same for its tangents.
    pub fn tangents(self, skinned: &'a RawBuffer) -> &'a RawBuffer {
        if self.is_animated() { skinned } else { self.buffer("placed_tangents") }
    }

    /// Its vertices' colours and texture coordinates.
    pub fn attributes(self) -> &'a RawBuffer {
        self.buffers.attributes()
    }

    /// The push constants of a kernel that runs once for each model.
    pub fn params(self) -> ModelParams {
        let packed = self.packed();
        ModelParams {
            first_lod: self.entry.first_lod,
            lod_count: packed.lods.len() as u32,
            joint_count: packed.model.joints().len() as u32,
            track_count: (packed.keys.tracks.len() / packed.clips.len()) as u32,
            has_extras: u32::from(!packed.surface.extras.is_empty()),
            first_clip: self.entry.first_clip,
            argument: 0,
        }
    }
}
