//! One scene's models, and the tables of their LODs, clips and draw ranges that let one dispatch select among them all.

use std::ops::Range;

use bytemuck::Pod;
use throng_shaders::layout::{
    BOUNDS_ALWAYS_SHOWS, BOUNDS_SCENERY, ClipInfo, DrawRange, LodInfo, ModelInfo, NONE, SharedPhases,
};

use super::draw_batches::{DrawBatch, MaterialDraws, SurfaceClass};
use super::model_store::ModelStore;
use super::stored_model::{Lease, StoredModel};
use crate::asset::prepare::{Packed, Space};
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError, Image, Sampling};
use crate::model::Topology;
use crate::scene::{ModelFeatures, SceneModel, WorkspaceShape};
use crate::{ModelId, PreparedModel, Scene};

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
    pub is_scenery: bool,
    /// Whether it has been uploaded, and has its rows in the tables.
    pub is_resident: bool,
    /// Its first row in the table of LODs.
    pub first_lod: u32,
    pub character_count: usize,
    /// How many of its characters hide any of their parts.
    pub hiding_count: usize,
    /// How many of its LODs have rows. The per-part ones get theirs when a character first hides a part.
    lod_count: usize,
    /// What each of its poses has room for; `None` until it has an actor. It never shrinks, since motion vectors pose the actors
    /// of the previous frame.
    workspace: Option<WorkspaceShape>,
    stored: Lease,
}

pub(crate) struct ModelTables {
    /// In the scene's slots.
    entries: Vec<Option<ModelEntry>>,
    pub infos: Table<ModelInfo>,
    pub clips: Table<ClipInfo>,
    pub lods: Table<LodInfo>,
    pub shared_phases: Table<SharedPhases>,
    pub ranges: Table<DrawRange>,
    /// The rows of `ranges`, in order.
    pub batches: Vec<DrawBatch>,
    /// The words in a table of all shared poses.
    pub key_count: u32,
    /// Whether any character is an actor.
    pub has_actors: bool,
    /// The sets of textures in the LODs that the software rasteriser draws.
    texture_set_count: u32,
    /// The scene's, at the last sync.
    pub features: ModelFeatures,
    /// Counts the times that the tables have been made.
    pub version: u64,
    /// The store's, when the tables were made.
    compactions: u64,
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
            batches: Vec::new(),
            key_count: 0,
            has_actors: false,
            texture_set_count: 0,
            features: ModelFeatures::default(),
            version: 0,
            compactions: 0,
        })
    }

    pub(super) fn get<'a>(&'a self, slot: usize, store: &'a ModelStore) -> Option<GpuModel<'a>> {
        let entry = self.entries.get(slot)?.as_ref()?;
        Some(GpuModel { slot, entry, stored: store.get(&entry.stored), store })
    }

    /// Whether any model's actors may have IK.
    pub fn has_ik(&self) -> bool {
        self.entries.iter().flatten().any(|entry| entry.workspace.is_some_and(|shape| shape.ik_joints > 0))
    }

    /// Whether any character may be drawn part by part.
    pub fn has_parted_lods(&self) -> bool {
        self.infos.rows.iter().any(|model| model.parted_lod_count != 0)
    }

    /// How many models are not drawn yet because their upload is spread over frames.
    pub fn pending(&self) -> usize {
        self.entries.iter().flatten().filter(|entry| !entry.is_resident).count()
    }

    /// Follows the scene's list of models, and uploads about `allowance` bytes of those that the store lacks.
    pub(super) fn upload(
        &mut self,
        recorder: &mut Recorder,
        store: &mut ModelStore,
        scene: &Scene,
        mut allowance: usize,
    ) -> Result<(), GpuError> {
        let models = &scene.models;
        self.features = scene.model_features;
        let mut changed = false;
        let ids = models.iter().map(|model| model.as_ref().map(|model| model.id));
        if !ids.eq(self.entries.iter().map(|entry| entry.as_ref().map(|entry| entry.id))) {
            self.follow(store, models)?;
            changed = true;
        }
        store.fit_pool(recorder)?;
        self.has_actors = models.iter().flatten().any(|model| model.actors > 0);
        for (entry, model) in self.entries.iter_mut().flatten().zip(models.iter().flatten()) {
            entry.character_count = model.characters;
            entry.hiding_count = model.hiding;
            if model.hiding > 0 {
                let all = model.prepared.0.lods.len();
                changed |= std::mem::replace(&mut entry.lod_count, all) != all;
            }
            if model.actors > 0 {
                changed |= entry.workspace.replace(model.workspace) != Some(model.workspace);
            }
            if !entry.is_resident {
                entry.is_resident = store.upload(recorder, &entry.stored, &mut allowance)?;
                changed |= entry.is_resident;
            }
        }
        if changed || self.is_outdated(store) { self.rebuild(recorder, store) } else { Ok(()) }
    }

    /// Whether models have moved within the pool since the tables were made.
    pub fn is_outdated(&self, store: &ModelStore) -> bool {
        self.compactions != store.compactions
    }

    /// Gives each of `models` an entry. Those that have gone are freed first, so that the new ones can have their room.
    fn follow(&mut self, store: &mut ModelStore, models: &[Option<SceneModel>]) -> Result<(), GpuError> {
        let is_current =
            |entry: &ModelEntry, model: &Option<SceneModel>| model.as_ref().is_some_and(|it| it.id == entry.id);
        self.entries.resize_with(models.len(), || None);
        // A model that is removed and added again stays on the device.
        let mut returning = Vec::new();
        for (entry, model) in self.entries.iter_mut().zip(models) {
            entry.take_if(|entry| !is_current(entry, model));
            returning.extend(model.iter().filter(|_| entry.is_none()).filter_map(|model| store.find(&model.prepared)));
        }
        store.free_unused();
        for (entry, model) in self.entries.iter_mut().zip(models).filter(|(entry, _)| entry.is_none()) {
            *entry = model.as_ref().map(|model| ModelEntry::new(store, model)).transpose()?;
        }
        Ok(())
    }

    pub fn rebuild(&mut self, recorder: &mut Recorder, store: &ModelStore) -> Result<(), GpuError> {
        self.compactions = store.compactions;
        self.version += 1;
        self.infos.rows.clear();
        self.clips.rows.clear();
        self.lods.rows.clear();
        self.shared_phases.rows.clear();
        self.key_count = 0;
        self.texture_set_count = 0;
        let mut entries = std::mem::take(&mut self.entries);
        for (slot, entry) in entries.iter_mut().enumerate() {
            let info = entry.as_mut().map(|entry| {
                entry.first_lod = self.lods.len();
                self.add_rows(GpuModel { slot, entry, stored: store.get(&entry.stored), store })
            });
            self.infos.rows.push(info.unwrap_or_default());
        }
        self.entries = entries;
        self.batch_draws(store);
        self.infos.upload(recorder)?;
        self.clips.upload(recorder)?;
        self.lods.upload(recorder)?;
        self.shared_phases.upload(recorder)?;
        self.ranges.upload(recorder)
    }

    /// Adds a model's rows to the tables of clips and LODs, and returns its row of the table of models.
    fn add_rows(&mut self, model: GpuModel) -> ModelInfo {
        let packed = model.packed();
        let without_lods = ModelInfo {
            reach: packed.reach(),
            loose_reach: packed.loose_reach,
            joint_count: packed.parents.len() as u32,
            ..ModelInfo::default()
        };
        if !model.entry.is_resident {
            return without_lods;
        }
        let first = |space| model.stored.ranges.first(space);
        let has_lines_or_points = packed.pipeline_keys.iter().any(|key| key.topology != Topology::Triangles);
        let info = ModelInfo {
            first_lod: model.entry.first_lod,
            lod_count: packed.main_chain().len() as u32,
            first_parted_lod: model.entry.first_lod + packed.first_parted as u32,
            parted_lod_count: (model.entry.lod_count - packed.first_parted) as u32,
            first_build_row: first(Space::Builds),
            build_rows: (packed.builds.len() / packed.model.builds().len().max(1)) as u32,
            first_clip: self.clips.len(),
            swing: packed.swing(),
            bounds_flags: (u32::from(has_lines_or_points) * BOUNDS_ALWAYS_SHOWS)
                | (u32::from(model.entry.is_scenery) * BOUNDS_SCENERY),
            is_animated: model.is_animated().into(),
            has_tangents: packed.surface.has_tangents.into(),
            track_count: (packed.keys.tracks.len() / packed.clips.len()) as u32,
            first_vertex: first(Space::Vertices),
            first_extras: if packed.surface.extras.is_empty() { NONE } else { first(Space::Extras) },
            first_extra_influence: first(Space::ExtraInfluences),
            first_morph_delta: first(Space::MorphDeltas),
            first_software_triangle: first(Space::SoftwareTriangles),
            first_parted_triangle: first(Space::SoftwareTriangles) + packed.software.first_parted_triangle as u32,
            first_track: first(Space::Tracks),
            first_parent: first(Space::Joints),
            first_resolve: self.texture_set_count,
            ..without_lods
        };
        self.texture_set_count += packed.software.textures.len() as u32;
        self.clips.rows.extend(&packed.clips);
        (0..model.entry.lod_count).for_each(|row| self.add_lod(model, row));
        info
    }

    fn add_lod(&mut self, model: GpuModel, row: usize) {
        let packed = model.packed();
        let first_shared = self.shared_phases.len();
        let builds = packed.posed_builds(row) as u32;
        let words_each = 1 + packed.lods[row].part_count.div_ceil(32);
        let mut shared_count = 0u32;
        for count in packed.clips.iter().map(|clip| packed.shared_phases(row, clip)) {
            self.shared_phases.rows.push(SharedPhases { first_key: self.key_count, count });
            self.key_count = self.key_count.saturating_add(count * builds * words_each);
            shared_count = shared_count.saturating_add(count * builds);
        }
        self.lods.rows.push(LodInfo { first_shared, shared_count, ..model.in_pool(packed.lods[row]) });
    }

    /// Fills the table of draw ranges, class by class.
    fn batch_draws(&mut self, store: &ModelStore) {
        let mut materials = Vec::new();
        for model in (0..self.entries.len()).filter_map(|slot| self.get(slot, store)).filter(|it| it.entry.is_resident)
        {
            let packed = model.packed();
            let vertex_offset = model.stored.ranges.first(Space::Vertices);
            let in_pool = |range: &DrawRange| DrawRange {
                lod: model.entry.first_lod + range.lod,
                first_index: model.stored.ranges.first(Space::Indices) + range.first_index,
                vertex_offset,
                ..*range
            };
            for (key, ranges) in packed.surface.ranges.iter().enumerate() {
                let ranges = &ranges[..ranges.partition_point(|range| (range.lod as usize) < model.entry.lod_count)];
                if ranges.is_empty() {
                    continue;
                }
                let class = SurfaceClass::new(packed, &packed.pipeline_keys[key]);
                let draws = MaterialDraws { class, model_slot: model.slot, key, rows: 0..0 };
                materials.push((draws, Vec::from_iter(ranges.iter().map(in_pool))));
            }
        }
        materials.sort_by_key(|(draws, _)| draws.class);
        self.ranges.rows.clear();
        let place = |(draws, ranges)| {
            let first = self.ranges.len();
            self.ranges.rows.extend::<Vec<_>>(ranges);
            MaterialDraws { rows: first..self.ranges.len(), ..draws }
        };
        self.batches = DrawBatch::group(materials.into_iter().map(place).collect());
    }
}

impl ModelEntry {
    fn new(store: &mut ModelStore, model: &SceneModel) -> Result<Self, GpuError> {
        let stored = store.find_or_add(&model.prepared)?;
        Ok(Self {
            id: model.id,
            is_scenery: model.is_scenery,
            is_resident: false,
            first_lod: 0,
            character_count: 0,
            hiding_count: 0,
            lod_count: model.prepared.0.main_chain().len(),
            workspace: None,
            stored,
        })
    }
}

/// One of a scene's models, as passes see it.
#[derive(Clone, Copy)]
pub(crate) struct GpuModel<'a> {
    /// Its index in the table of models.
    pub slot: usize,
    pub entry: &'a ModelEntry,
    stored: &'a StoredModel,
    store: &'a ModelStore,
}

impl<'a> GpuModel<'a> {
    pub fn prepared(self) -> &'a PreparedModel {
        &self.stored.prepared
    }

    pub fn packed(self) -> &'a Packed {
        &self.stored.prepared.0
    }

    /// Its rows in the table of LODs.
    pub fn lod_rows(self) -> Range<usize> {
        let first = self.entry.first_lod as usize;
        first..first + self.entry.lod_count
    }

    /// Whether it is posed and skinned at all.
    pub fn is_animated(self) -> bool {
        self.packed().lods[0].palette_size != 0
    }

    /// One of its prepared LODs, with its offsets counted from the starts of the pool's buffers, and room in its poses for its actors.
    pub fn in_pool(self, mut lod: LodInfo) -> LodInfo {
        if let Some(workspace) = self.entry.workspace.filter(|_| lod.palette_size != 0) {
            lod.workspace_offset = lod.palette_size + 3 * lod.unbound_step_count;
            lod.palette_size = lod.workspace_offset + workspace.rows();
            lod.blend_items = lod.step_count + lod.morph_count + workspace.ik_joints;
        }
        let first = |space| self.stored.ranges.first(space);
        let source = if self.is_animated() { Space::RestVertices } else { Space::PlacedVertices };
        LodInfo {
            model: self.slot as u32,
            first_vertex: first(Space::Vertices) + lod.first_vertex,
            first_source: first(source) + lod.first_vertex,
            first_step: first(Space::Steps) + lod.first_step,
            first_bind: first(Space::Binds) + lod.first_bind,
            first_software_step: first(Space::SoftwareSteps) + lod.first_software_step,
            first_software_part: first(Space::SoftwareParts) + lod.first_software_part,
            first_micromap: first(Space::Micromaps) + lod.first_micromap,
            ..lod
        }
    }

    /// The textures of one of its pipeline keys, by the `MAP_` constants.
    pub fn textures(self, key: usize, anisotropy: u32) -> impl Iterator<Item = Option<(&'a Image, Sampling)>> {
        let maps = self.packed().textures.materials[key].maps.iter();
        maps.map(move |map| {
            (map.slot != 0).then(|| self.stored.texture(self.store.image_lender_of(self.stored), map.slot, anisotropy))
        })
    }
}
