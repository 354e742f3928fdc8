//! The models on the device. All the scenes of a renderer share them.

use std::sync::Arc;

use throng_shaders::layout::{SkinnedVertex, TEXTURE_SLOTS, VertexAttributes};

use super::key_blocks::KeyBlocks;
use super::model_pool::ModelPool;
use super::stored_model::{Lease, StoredModel};
use crate::PreparedModel;
use crate::asset::prepare::{Paint, Space};
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError, Image, ImageDesc, Purpose, RawBuffer, Sampling, TextureTable};

pub(crate) struct ModelStore {
    pub pool: ModelPool,
    /// Bound, and never read, where a material has no texture.
    pub no_texture: Image,
    /// How often models have moved within the pool, which outdates the scenes' tables.
    pub(super) compactions: u64,
    models: Vec<Option<(StoredModel, Lease)>>,
    key_blocks: KeyBlocks,
    /// Whether models have come or gone since the pool was last fitted to them.
    needs_fitting: bool,
    /// In place of the attributes, while a debug view asks for that. This and the next are dropped when the models change.
    painted: Option<(Paint, Buffer<VertexAttributes>)>,
    /// With the anisotropy that it was made for.
    texture_table: Option<(u32, TextureTable)>,
    device: Device,
}

impl ModelStore {
    /// The size of all models' keys.
    #[cfg(test)]
    pub fn key_words(&self) -> usize {
        self.key_blocks.words()
    }

    pub fn new(device: &Device) -> Result<Self, GpuError> {
        let no_texture = ImageDesc::texture([1; 2], ash::vk::Format::R8G8B8A8_UNORM, 1);
        let for_models = device.spending_on(Purpose::Models);
        Ok(Self {
            pool: ModelPool::new(&for_models)?,
            no_texture: Image::new(device, "no texture", no_texture)?,
            compactions: 0,
            models: Vec::new(),
            key_blocks: KeyBlocks::default(),
            needs_fitting: false,
            painted: None,
            texture_table: None,
            device: for_models,
        })
    }

    pub(super) fn find(&self, prepared: &PreparedModel) -> Option<Lease> {
        let found = self.models.iter().flatten().find(|(model, _)| Arc::ptr_eq(&model.prepared.0, &prepared.0));
        found.map(|(_, lease)| lease.clone())
    }

    /// Finds `prepared`, or makes a place for it.
    pub(super) fn find_or_add(&mut self, prepared: &PreparedModel) -> Result<Lease, GpuError> {
        if let Some(lease) = self.find(prepared) {
            return Ok(lease);
        }
        let lender =
            prepared.0.image_lender.clone().map(|lender| self.find_or_add(&PreparedModel(lender))).transpose()?;
        let index = self.models.iter().position(Option::is_none).unwrap_or(self.models.len());
        self.models.resize_with(self.models.len().max(index + 1), || None);
        let lease = Lease(Arc::new(index));
        let mut model = StoredModel::new(&self.device, &mut self.pool, &mut self.key_blocks, prepared)?;
        model.image_lender = lender;
        self.models[index] = Some((model, lease.clone()));
        self.needs_fitting = true;
        Ok(lease)
    }

    pub(super) fn get(&self, lease: &Lease) -> &StoredModel {
        &self.models[lease.index()].as_ref().expect("a model stays while it is leased").0
    }

    pub(super) fn image_lender_of<'a>(&'a self, model: &'a StoredModel) -> &'a StoredModel {
        model.image_lender.as_ref().map_or(model, |lender| self.get(lender))
    }

    /// Gives the pool room for the models that have been added, and no more than it needs after those that have been freed.
    /// That may move the others.
    pub(super) fn fit_pool(&mut self, recorder: &mut Recorder) -> Result<(), GpuError> {
        if std::mem::take(&mut self.needs_fitting) {
            let of_models = self.models.iter_mut().flatten().map(|(model, _)| &mut model.ranges);
            let mut ranges = Vec::from_iter(of_models.chain(self.key_blocks.ranges_mut()));
            if self.pool.fit(recorder, &mut ranges)? {
                self.compactions += 1;
                self.painted = None;
                for (model, _) in self.models.iter_mut().flatten() {
                    model.follow_keys(recorder, &self.pool, &self.key_blocks)?;
                }
            }
        }
        Ok(())
    }

    /// Uploads about `allowance` more bytes of a model that the pool has room for, and takes them off it. Returns whether all of
    /// the model is there.
    pub(super) fn upload(
        &mut self,
        recorder: &mut Recorder,
        lease: &Lease,
        allowance: &mut usize,
    ) -> Result<bool, GpuError> {
        if let Some(lender) = self.get(lease).image_lender.clone()
            && !self.upload(recorder, &lender, allowance)?
        {
            return Ok(false);
        }
        let (model, _) = self.models[lease.index()].as_mut().expect("a model stays while it is leased");
        if !model.is_resident() && self.key_blocks.upload(recorder, &self.pool, &model.prepared.0.keys, allowance)? {
            model.upload(recorder, &self.pool, allowance)?;
            if model.is_resident() {
                self.painted = None;
                self.texture_table = None;
            }
        }
        Ok(model.is_resident())
    }

    /// Frees the models that no scene has any more. Others may take their ranges at once.
    pub(super) fn free_unused(&mut self) {
        let is_unused = |(_, lease): &mut (StoredModel, Lease)| Arc::strong_count(&lease.0) == 1;
        for (unused, _) in self.models.iter_mut().filter_map(|model| model.take_if(is_unused)) {
            self.key_blocks.remove(&mut self.pool, &unused.prepared.0.keys);
            self.pool.free(unused.ranges);
            self.needs_fitting = true;
            self.painted = None;
            self.texture_table = None;
        }
    }

    /// Returns the memory of the models that have gone. That may move the others, so no view may follow before its scene's next
    /// sync.
    pub fn end_frame(&mut self, recorder: &mut Recorder) -> Result<(), GpuError> {
        self.free_unused();
        self.fit_pool(recorder)
    }

    fn resident(&self) -> impl Iterator<Item = &StoredModel> {
        self.models.iter().flatten().map(|(model, _)| model).filter(|model| model.is_resident())
    }

    /// The room that the pool has for the vertices of models that nothing animates; 0 without any.
    pub fn placed_count(&self) -> usize {
        let room = self.pool.buffer("placed_vertices").bytes() as usize / size_of::<SkinnedVertex>();
        if self.pool.end_of(Space::PlacedVertices) == 0 { 0 } else { room }
    }

    /// All vertices' colours and texture coordinates.
    pub fn attributes(&self) -> &RawBuffer {
        self.painted.as_ref().map_or(self.pool.buffer("attributes"), |(_, painted)| painted)
    }

    /// Gives the models a debug view's vertex colours, or their own again.
    pub fn set_paint(&mut self, recorder: &mut Recorder, paint: Option<Paint>) -> Result<(), GpuError> {
        self.painted.take_if(|(old, _)| Some(*old) != paint);
        let Some(paint) = paint.filter(|_| self.painted.is_none()) else { return Ok(()) };
        let painted = Buffer::new(&self.device, "all models' painted attributes", self.pool.end_of(Space::Vertices))?;
        for model in self.resident() {
            let start = model.ranges.first(Space::Vertices) as usize * size_of::<VertexAttributes>();
            let attributes = model.prepared.0.painted(paint);
            recorder.upload_pieces(&painted, std::iter::once((start, bytemuck::cast_slice(&attributes))))?;
        }
        self.painted = Some((paint, painted));
        Ok(())
    }

    /// `None` if draws have to bind their own textures: the device lacks descriptor indexing, or the table would be too short.
    pub fn texture_table(&self) -> Option<&TextureTable> {
        self.texture_table.as_ref().map(|(_, table)| table)
    }

    /// Brings the texture table up to date for a view.
    pub fn fit_texture_table(&mut self, recorder: &mut Recorder, anisotropy: u32) -> Result<(), GpuError> {
        self.texture_table.take_if(|(old, _)| *old != anisotropy);
        let fits = || self.pool.end_of(Space::Textures) < TEXTURE_SLOTS as usize;
        if self.texture_table.is_some() || !self.device.has_descriptor_indexing() || !fits() {
            return Ok(());
        }
        // A driver that reads no buffers for helper invocations gives them slot 0.
        let mut textures = vec![(0, &self.no_texture, Sampling::EXACT)];
        for model in self.resident() {
            for slot in 1..=model.prepared.0.textures.slots.len() as u32 {
                let (image, sampling) = model.texture(self.image_lender_of(model), slot, anisotropy);
                textures.push((model.ranges.first(Space::Textures) + slot, image, sampling));
            }
        }
        self.texture_table = Some((anisotropy, recorder.texture_table(&textures)?));
        Ok(())
    }
}
