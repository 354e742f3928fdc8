//! One model on the device: its ranges of the pool and its images, which are uploaded a piece at a time.

use std::collections::BTreeMap;
use std::ops::Range;

use ash::vk;
use throng_shaders::layout::MaterialInfo;

use super::model_pool::{ModelPool, Ranges};
use crate::PreparedModel;
use crate::asset::lod::Encoding;
use crate::asset::prepare::{ARRAYS, ArrayKind, Packed, SampledImage, Space};
use crate::gpu::recorder::Recorder;
use crate::gpu::{Device, GpuError, Image, ImageDesc, Sampling};
use crate::model::{self, Filter, ImageId, Wrap};

pub(super) struct StoredModel {
    pub prepared: PreparedModel,
    pub ranges: Ranges,
    images: BTreeMap<(ImageId, Encoding), Image>,
    /// `None` once all of it has been uploaded.
    upload: Option<Upload>,
}

/// An upload that is under way. It holds the two arrays that are not uploaded as they were prepared: their indices count through
/// all models, so that a vertex leads straight to its textures.
struct Upload {
    vertex_materials: Vec<u32>,
    materials: Vec<MaterialInfo>,
    /// How far it has come, through the arrays and then the mipmaps.
    done_bytes: usize,
}

impl Upload {
    fn new(packed: &Packed, ranges: &Ranges) -> Self {
        let mut materials = packed.textures.materials.clone();
        for map in materials.iter_mut().flat_map(|material| &mut material.maps).filter(|map| map.slot != 0) {
            map.slot += ranges.first(Space::Textures);
        }
        let vertex_materials = packed.surface.vertex_keys.iter().map(|key| ranges.first(Space::Materials) + key);
        Self { vertex_materials: vertex_materials.collect(), materials, done_bytes: 0 }
    }

    fn bytes_of<'a>(&'a self, kind: &ArrayKind, packed: &'a Packed) -> &'a [u8] {
        match kind.name {
            "vertex_materials" => bytemuck::cast_slice(&self.vertex_materials),
            "materials" => bytemuck::cast_slice(&self.materials),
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

/// An image and its mipmaps, from the first that the device can hold.
fn mips_of<'a>(device: &Device, prepared: &'a PreparedModel, key: (ImageId, Encoding)) -> Vec<&'a model::Image> {
    let all = std::iter::once(&prepared.model().images()[key.0.index()]).chain(&prepared.0.textures.mipmaps[&key]);
    all.filter(|image| image.width.max(image.height) <= device.limits().max_image_dimension2_d).collect()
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
    pub fn new(device: &Device, pool: &mut ModelPool, prepared: &PreparedModel) -> Result<Self, GpuError> {
        let name = prepared.model().name();
        let image = |&key @ (id, encoding): &(ImageId, Encoding)| {
            let mips = mips_of(device, prepared, key);
            let format =
                if encoding == Encoding::Data { vk::Format::R8G8B8A8_UNORM } else { vk::Format::R8G8B8A8_SRGB };
            let desc = ImageDesc::texture([mips[0].width, mips[0].height], format, mips.len() as u32);
            Ok((key, Image::new(device, &format!("{name}: image {} {}", id.index(), mips[0].name), desc)?))
        };
        let images = prepared.0.textures.mipmaps.keys().map(image).collect::<Result<_, GpuError>>()?;
        let ranges = pool.allocate(&prepared.0);
        let upload = Upload::new(&prepared.0, &ranges);
        Ok(Self { prepared: prepared.clone(), ranges, images, upload: Some(upload) })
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
                for (mip, image) in (0..).zip(mips_of(recorder.device, &self.prepared, id)) {
                    let row = 4 * image.width as usize;
                    let rows = cursor.take(image.height as usize, row, most / row);
                    if !rows.is_empty() {
                        let bytes = &image.rgba[rows.start * row..rows.end * row];
                        recorder.upload_rows(texture, mip, rows.start as u32..rows.end as u32, bytes)?;
                    }
                }
            }
            upload.done_bytes += cursor.uploaded;
            if cursor.complete {
                self.upload = None;
            }
        }
        Ok(())
    }

    /// What one of its own slots stands for. They count from 1.
    pub fn texture(&self, slot: u32, anisotropy: u32) -> (&Image, Sampling) {
        let SampledImage { image, encoding, sampler } = self.prepared.0.textures.slots[slot as usize - 1];
        (&self.images[&(image, encoding)], sampling_of(sampler, anisotropy))
    }
}
