//! One model on the device: its ranges of the pool and its images, which are uploaded a piece at a time.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use throng_shaders::layout::{KeyTrack, MaterialInfo};

use super::key_blocks::KeyBlocks;
use super::model_pool::{ModelPool, Ranges};
use crate::PreparedModel;
use crate::asset::lod::Encoding;
use crate::asset::prepare::{ARRAYS, ArrayKind, MipLevel, Packed, SampledImage, Space, TexelFormat};
use crate::gpu::recorder::Recorder;
use crate::gpu::{Device, GpuError, Image, ImageDesc, Sampling};
use crate::model::{self, Filter, ImageId, Wrap};

/// A hold on a model of the store, by its index there. The model is freed once nobody has one.
#[derive(Clone)]
pub(super) struct Lease(pub Arc<usize>);

impl Lease {
    pub fn index(&self) -> usize {
        *self.0
    }
}

pub(super) struct StoredModel {
    pub prepared: PreparedModel,
    pub ranges: Ranges,
    /// The model whose images it samples, if it has none of its own.
    pub image_lender: Option<Lease>,
    images: BTreeMap<(ImageId, Encoding), Image>,
    /// Where its blocks of keys were when its tracks were written.
    key_starts: Vec<u32>,
    /// `None` once all of it has been uploaded.
    upload: Option<Upload>,
}

/// An upload that is under way. It holds the arrays that are not uploaded as they were prepared: their indices count through
/// all models, so that a vertex leads straight to its textures, and a track to its keys.
struct Upload {
    vertex_materials: Vec<u32>,
    materials: Vec<MaterialInfo>,
    tracks: Vec<KeyTrack>,
    /// How far it has come, through the arrays and then the mipmaps.
    done_bytes: usize,
}

impl Upload {
    fn new(packed: &Packed, ranges: &Ranges, key_starts: &[u32]) -> Self {
        let mut materials = packed.textures.materials.clone();
        for map in materials.iter_mut().flat_map(|material| &mut material.maps).filter(|map| map.slot != 0) {
            map.slot += ranges.first(Space::Textures);
        }
        let vertex_materials = packed.surface.vertex_keys.iter().map(|key| ranges.first(Space::Materials) + key);
        let tracks = packed.keys.placed_tracks(key_starts);
        Self { vertex_materials: vertex_materials.collect(), materials, tracks, done_bytes: 0 }
    }

    fn bytes_of<'a>(&'a self, kind: &ArrayKind, packed: &'a Packed) -> &'a [u8] {
        match kind.name {
            "vertex_materials" => bytemuck::cast_slice(&self.vertex_materials),
            "materials" => bytemuck::cast_slice(&self.materials),
            "tracks" => bytemuck::cast_slice(&self.tracks),
            _ => (kind.bytes_of)(packed),
        }
    }
}

fn sampling_of(sampler: model::Sampler, anisotropy: u32) -> Sampling {
    let filter = |filter| if filter == Filter::Linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
    let mipmap =
        |filter| if filter == Filter::Linear { vk::SamplerMipmapMode::LINEAR } else { vk::SamplerMipmapMode::NEAREST };
    let wrap = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
        Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
        Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
    });
    // Anisotropy would blur a texture that asks for hard texels.
    let smooth = sampler.magnify == Filter::Linear && sampler.minify == Filter::Linear && sampler.mipmap.is_some();
    Sampling {
        magnify: filter(sampler.magnify),
        minify: filter(sampler.minify),
        mipmap: sampler.mipmap.map(mipmap),
        wrap,
        compares: false,
        anisotropy: if smooth { anisotropy } else { 1 },
    }
}

/// An image's mip levels, from the first that the device can hold.
fn mips_of<'a>(device: &Device, prepared: &'a PreparedModel, key: (ImageId, Encoding)) -> Vec<MipLevel<'a>> {
    let all = prepared.0.textures.mip_chains[&key].levels(&prepared.model().images()[key.0.index()]);
    all.filter(|level| level.size[0].max(level.size[1]) <= device.limits().max_image_dimension2_d).collect()
}

/// On a device without block compression, compressed levels are decoded as they are uploaded.
fn format_of(device: &Device, texels: TexelFormat, encoding: Encoding) -> vk::Format {
    match (if device.keeps_blocks() { texels } else { TexelFormat::Rgba8 }, encoding.is_srgb()) {
        (TexelFormat::Rgba8, true) => vk::Format::R8G8B8A8_SRGB,
        (TexelFormat::Rgba8, false) => vk::Format::R8G8B8A8_UNORM,
        (TexelFormat::Bc7, true) => vk::Format::BC7_SRGB_BLOCK,
        (TexelFormat::Bc7, false) => vk::Format::BC7_UNORM_BLOCK,
        (TexelFormat::Bc5, _) => vk::Format::BC5_UNORM_BLOCK,
    }
}

/// Walks a run of uploads, and says which part of each is due.
struct UploadCursor<'a> {
    to_skip: usize,
    allowance: &'a mut usize,
    uploaded: usize,
    complete: bool,
}

impl UploadCursor<'_> {
    /// Of the next upload of `count` units of `unit` bytes, at most `most` units.
    fn take(&mut self, count: usize, unit: usize, most: usize) -> Range<usize> {
        let first = (self.to_skip / unit).min(count);
        self.to_skip -= first * unit;
        let end = if self.complete { count.min(first + self.allowance.div_ceil(unit).min(most)) } else { first };
        *self.allowance = self.allowance.saturating_sub((end - first) * unit);
        self.uploaded += (end - first) * unit;
        self.complete &= end == count;
        first..end
    }
}

impl StoredModel {
    pub fn new(
        device: &Device,
        pool: &mut ModelPool,
        key_blocks: &mut KeyBlocks,
        prepared: &PreparedModel,
    ) -> Result<Self, GpuError> {
        let (model, packed) = (prepared.model(), &prepared.0);
        let image = |&key @ (id, encoding): &(ImageId, Encoding)| {
            let mips = mips_of(device, prepared, key);
            let desc = ImageDesc::texture(mips[0].size, format_of(device, mips[0].format, encoding), mips.len() as u32);
            let name = format!("{}: image {} {}", model.name(), id.index(), model.images()[id.index()].name);
            Ok((key, Image::new(device, &name, desc)?))
        };
        let images = packed.textures.mip_chains.keys().map(image).collect::<Result<_, GpuError>>()?;
        let ranges = pool.allocate(packed.lengths());
        key_blocks.add(pool, &packed.keys);
        let key_starts = key_blocks.starts_of(&packed.keys);
        let upload = Upload::new(packed, &ranges, &key_starts);
        Ok(Self { prepared: prepared.clone(), ranges, image_lender: None, images, key_starts, upload: Some(upload) })
    }

    /// Writes its tracks again, if its keys have moved within the pool.
    pub fn follow_keys(
        &mut self,
        recorder: &mut Recorder,
        pool: &ModelPool,
        key_blocks: &KeyBlocks,
    ) -> Result<(), GpuError> {
        let key_starts = key_blocks.starts_of(&self.prepared.0.keys);
        if key_starts == self.key_starts {
            return Ok(());
        }
        let tracks = self.prepared.0.keys.placed_tracks(&key_starts);
        let start = self.ranges.first(Space::Tracks) as usize * size_of::<KeyTrack>();
        recorder.upload_pieces(pool.buffer("tracks"), std::iter::once((start, bytemuck::cast_slice(&tracks))))?;
        self.key_starts = key_starts;
        if let Some(upload) = &mut self.upload {
            upload.tracks = tracks;
        }
        Ok(())
    }

    /// Whether all of it has been uploaded.
    pub fn is_resident(&self) -> bool {
        self.upload.is_none()
    }

    /// Uploads about `allowance` more bytes, and takes them off it.
    pub fn upload(&mut self, recorder: &mut Recorder, pool: &ModelPool, allowance: &mut usize) -> Result<(), GpuError> {
        let most = recorder.device.max_buffer_bytes() as usize;
        while let Some(upload) = self.upload.as_mut().filter(|_| *allowance > 0) {
            let mut cursor = UploadCursor { to_skip: upload.done_bytes, allowance, uploaded: 0, complete: true };
            for kind in &ARRAYS {
                let bytes = upload.bytes_of(kind, &self.prepared.0);
                let due = cursor.take(bytes.len(), 1, most);
                let start = self.ranges.first(kind.space) as usize * kind.element_bytes + due.start;
                recorder.upload_pieces(pool.buffer(kind.name), std::iter::once((start, &bytes[due])))?;
            }
            for (&id, texture) in &self.images {
                for (mip, level) in (0..).zip(mips_of(recorder.device, &self.prepared, id)) {
                    let row_bytes =
                        if recorder.device.keeps_blocks() { level.row_bytes() } else { level.rgba_row_bytes() };
                    let rows = cursor.take(level.row_count(), row_bytes, most / row_bytes);
                    if rows.is_empty() {
                        continue;
                    }
                    let decoded = (!recorder.device.keeps_blocks()).then(|| level.rgba_of(&rows));
                    let bytes = decoded.as_deref().unwrap_or(level.bytes_of(&rows));
                    recorder.upload_rows(texture, mip, level.texel_rows(&rows), bytes)?;
                }
            }
            upload.done_bytes += cursor.uploaded;
            if cursor.complete {
                self.upload = None;
            }
        }
        Ok(())
    }

    /// What one of its own slots stands for. They count from 1. `lender` has the images, and is usually the model itself.
    pub fn texture<'a>(&self, lender: &'a Self, slot: u32, anisotropy: u32) -> (&'a Image, Sampling) {
        let SampledImage { image, encoding, sampler } = self.prepared.0.textures.slots[slot as usize - 1];
        (&lender.images[&(image, encoding)], sampling_of(sampler, anisotropy))
    }
}
