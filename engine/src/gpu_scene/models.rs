//! All of a scene's models on the device, and the tables that let one dispatch select among them.

use std::sync::Arc;

use bytemuck::Pod;
use throng_shaders::layout::{ClipInfo, DrawRange, LodInfo, ModelInfo, SharedPhases};

use super::DeviceModel;
use crate::asset::prepare::{Packed, Paint};
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError, Purpose};
use crate::model::Topology;
use crate::scene::SceneModel;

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

pub(crate) struct Models {
    /// In the scene's slots.
    slots: Vec<Option<DeviceModel>>,
    pub infos: Table<ModelInfo>,
    pub clips: Table<ClipInfo>,
    pub lods: Table<LodInfo>,
    pub shared_phases: Table<SharedPhases>,
    pub ranges: Table<DrawRange>,
    /// The sum of all counts of shared phases.
    pub key_count: u32,
}

impl Models {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            slots: Vec::new(),
            infos: Table::new(device, "models")?,
            clips: Table::new(device, "clips")?,
            lods: Table::new(device, "lods")?,
            shared_phases: Table::new(device, "shared phases")?,
            ranges: Table::new(device, "draw ranges")?,
            key_count: 0,
        })
    }

    /// The models that can be drawn, each with its slot.
    pub fn resident(&self) -> impl Iterator<Item = (usize, &DeviceModel)> {
        let filled = self.slots.iter().enumerate().filter_map(|(slot, model)| Some((slot, model.as_ref()?)));
        filled.filter(|(_, model)| model.is_resident())
    }

    /// Resident or not.
    pub fn get(&self, slot: usize) -> Option<&DeviceModel> {
        self.slots.get(slot)?.as_ref()
    }

    pub fn set_paint(&mut self, recorder: &mut Recorder, paint: Option<Paint>) -> Result<(), GpuError> {
        self.slots.iter_mut().flatten().try_for_each(|model| model.set_paint(recorder, paint))
    }

    /// Whether it holds for any that can be drawn.
    pub fn any(&self, holds: impl Fn(&Packed) -> bool) -> bool {
        self.resident().any(|(_, model)| holds(&model.prepared.0))
    }

    /// Whether any has tangents to skin.
    pub fn skin_tangents(&self) -> bool {
        self.resident().any(|(_, model)| model.moves() && model.prepared.0.surface.has_tangents)
    }

    pub fn pending(&self) -> usize {
        self.slots.iter().flatten().count() - self.resident().count()
    }

    /// Drops the models that the scene has dropped, and uploads about `allowance` bytes of new ones.
    pub fn upload(
        &mut self,
        recorder: &mut Recorder,
        wanted: &[Option<SceneModel>],
        mut allowance: usize,
    ) -> Result<(), GpuError> {
        let mut changed = self.slots.len() != wanted.len();
        self.slots.resize_with(wanted.len(), || None);
        for (slot, wanted) in self.slots.iter_mut().zip(wanted) {
            if slot.as_ref().map(|model| model.id) != wanted.as_ref().map(|model| model.id) {
                // Another scene's copy of the same model saves uploading it again.
                let old = slot.take();
                let make = |SceneModel { id, prepared, .. }: &SceneModel| match old {
                    Some(mut old) if Arc::ptr_eq(&old.prepared.0, &prepared.0) => {
                        old.id = *id;
                        Ok(old)
                    }
                    _ => DeviceModel::new(&recorder.device.spending_on(Purpose::Models), *id, prepared),
                };
                *slot = wanted.as_ref().map(make).transpose()?;
                changed = true;
            }
            slot.iter_mut().zip(wanted).for_each(|(model, wanted)| model.has_actors = wanted.actors > 0);
            if let Some(model) = slot.as_mut().filter(|model| !model.is_resident()) {
                model.upload(recorder, &mut allowance)?;
                changed |= model.is_resident();
            }
        }
        if changed { self.rebuild(recorder) } else { Ok(()) }
    }

    fn rebuild(&mut self, recorder: &mut Recorder) -> Result<(), GpuError> {
        (self.infos.rows, self.clips.rows, self.lods.rows) = Default::default();
        (self.shared_phases.rows, self.ranges.rows, self.key_count) = Default::default();
        let mut slots = std::mem::take(&mut self.slots);
        self.infos.rows =
            slots.iter_mut().map(|slot| slot.as_mut().map(|model| self.list(model)).unwrap_or_default()).collect();
        self.slots = slots;
        self.infos.upload(recorder)?;
        self.clips.upload(recorder)?;
        self.lods.upload(recorder)?;
        self.shared_phases.upload(recorder)?;
        self.ranges.upload(recorder)
    }

    /// Adds a model's rows to the other tables, and returns its own.
    fn list(&mut self, model: &mut DeviceModel) -> ModelInfo {
        let packed = &*model.prepared.0;
        let (first_lod, first_clip, reach) = (self.lods.len(), self.clips.len(), packed.reach());
        let (loose_reach, swing) = (packed.loose_reach, packed.swing());
        model.first_clip = first_clip;
        if !model.is_resident() {
            return ModelInfo { reach, loose_reach, ..ModelInfo::default() };
        }
        self.clips.rows.extend(&packed.clips);
        for lod in &packed.lods {
            let (first_shared, first_key) = (self.shared_phases.len(), self.key_count);
            for count in packed.clips.iter().map(|clip| packed.shared_phases(lod, clip)) {
                self.shared_phases.rows.push(SharedPhases { first_key: self.key_count, count });
                self.key_count = self.key_count.saturating_add(count);
            }
            self.lods.rows.push(LodInfo { first_shared, shared_count: self.key_count - first_key, ..*lod });
        }
        let list_style = |ranges: &Vec<DrawRange>| {
            let first = self.ranges.len();
            self.ranges.rows.extend(ranges.iter().map(|range| DrawRange { lod: first_lod + range.lod, ..*range }));
            first..self.ranges.len()
        };
        (model.first_lod, model.ranges) = (first_lod, packed.surface.ranges.iter().map(list_style).collect());
        let has_lines_or_points =
            packed.pipeline_keys.iter().any(|pipeline_key| pipeline_key.topology != Topology::Triangles).into();
        ModelInfo {
            first_lod,
            lod_count: packed.lods.len() as u32,
            first_clip,
            reach,
            loose_reach,
            swing,
            has_lines_or_points,
        }
    }
}
