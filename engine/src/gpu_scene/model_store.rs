//! Models' buffers and textures, which are uploaded a piece at a time. All the scenes of a renderer share them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use throng_shaders::layout::VertexAttributes;

use crate::PreparedModel;
use crate::asset::lod::Encoding;
use crate::asset::prepare::Paint;
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError, Image, ImageDesc, RawBuffer};
use crate::model::{self, ImageId};

/// A model's place in a [`ModelStore`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct StoredModel(usize);

#[derive(Default)]
pub(crate) struct ModelStore(Vec<Option<ModelBuffers>>);

impl ModelStore {
    /// Finds the buffers of `prepared`, or makes them. New ones are empty until they are uploaded.
    pub(super) fn find_or_add(&mut self, device: &Device, prepared: &PreparedModel) -> Result<StoredModel, GpuError> {
        let is_same = |model: &ModelBuffers| Arc::ptr_eq(&model.prepared.0, &prepared.0);
        if let Some(index) = self.0.iter().position(|model| model.as_ref().is_some_and(is_same)) {
            return Ok(StoredModel(index));
        }
        let index = self.0.iter().position(Option::is_none).unwrap_or(self.0.len());
        self.0.resize_with(self.0.len().max(index + 1), || None);
        self.0[index] = Some(ModelBuffers::new(device, prepared)?);
        Ok(StoredModel(index))
    }

    pub(super) fn get(&self, model: StoredModel) -> &ModelBuffers {
        self.0[model.0].as_ref().expect("a model stays while a scene has it")
    }

    pub(super) fn get_mut(&mut self, model: StoredModel) -> &mut ModelBuffers {
        self.0[model.0].as_mut().expect("a model stays while a scene has it")
    }

    /// Frees every model but those that are `in_use`.
    pub fn keep_only(&mut self, in_use: impl Iterator<Item = StoredModel>) {
        let mut is_used = vec![false; self.0.len()];
        for model in in_use {
            is_used[model.0] = true;
        }
        for (model, is_used) in self.0.iter_mut().zip(is_used) {
            model.take_if(|_| !is_used);
        }
    }
}

pub(super) struct ModelBuffers {
    pub prepared: PreparedModel,
    pub textures: BTreeMap<(ImageId, Encoding), Image>,
    /// In place of its attributes, while a debug view asks for that.
    painted: Option<(Paint, Buffer<VertexAttributes>)>,
    buffers: Vec<(&'static str, Buffer<u32>)>,
    /// How far the upload has come, through the buffers and then the mipmaps.
    uploaded_bytes: usize,
    resident: bool,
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

impl ModelBuffers {
    fn new(device: &Device, prepared: &PreparedModel) -> Result<Self, GpuError> {
        let name = prepared.model().name();
        let buffer = |(part, bytes): (_, &[u8])| {
            // An empty buffer still holds one element of any type.
            Ok((part, Buffer::new(device, format!("{name}: {part}"), (bytes.len() / 4).max(12))?))
        };
        let texture = |&key @ (id, encoding): &(ImageId, Encoding)| {
            let mips = mips_of(device, prepared, key);
            let format =
                if encoding == Encoding::Data { vk::Format::R8G8B8A8_UNORM } else { vk::Format::R8G8B8A8_SRGB };
            let desc = ImageDesc::texture([mips[0].width, mips[0].height], format, mips.len() as u32);
            Ok((key, Image::new(device, &format!("{name}: image {} {}", id.index(), mips[0].name), desc)?))
        };
        Ok(Self {
            prepared: prepared.clone(),
            textures: prepared.0.textures.mipmaps.keys().map(texture).collect::<Result<_, GpuError>>()?,
            buffers: prepared.0.buffers().into_iter().map(buffer).collect::<Result<_, GpuError>>()?,
            painted: None,
            uploaded_bytes: 0,
            resident: false,
        })
    }

    /// Whether all of it has been uploaded.
    pub fn is_resident(&self) -> bool {
        self.resident
    }

    /// Uploads about `allowance` more bytes, and takes them off it.
    pub fn upload(&mut self, recorder: &mut Recorder, allowance: &mut usize) -> Result<(), GpuError> {
        let most = recorder.device.max_buffer_bytes() as usize;
        while !self.resident && *allowance > 0 {
            let mut cursor = UploadCursor { to_skip: self.uploaded_bytes, allowance, uploaded: 0, complete: true };
            for ((_, bytes), (_, buffer)) in self.prepared.0.buffers().into_iter().zip(&self.buffers) {
                recorder.upload_bytes(buffer, bytes, std::iter::once(cursor.take(bytes.len(), 1, most)))?;
            }
            for (&id, texture) in &self.textures {
                for (mip, image) in (0..).zip(mips_of(recorder.device, &self.prepared, id)) {
                    let row = 4 * image.width as usize;
                    let rows = cursor.take(image.height as usize, row, most / row);
                    if !rows.is_empty() {
                        let bytes = &image.rgba[rows.start * row..rows.end * row];
                        recorder.upload_rows(texture, mip, rows.start as u32..rows.end as u32, bytes)?;
                    }
                }
            }
            self.uploaded_bytes += cursor.uploaded;
            self.resident = cursor.complete;
        }
        Ok(())
    }

    /// One of [`Packed::buffers`](crate::asset::prepare::Packed::buffers).
    pub fn buffer(&self, name: &str) -> &Buffer<u32> {
        &self.buffers.iter().find(|(known, _)| *known == name).expect("the name is of a model's buffer").1
    }

    pub fn attributes(&self) -> &RawBuffer {
        self.painted.as_ref().map_or(self.buffer("attributes"), |(_, painted)| painted)
    }

    pub fn set_paint(&mut self, recorder: &mut Recorder, paint: Option<Paint>) -> Result<(), GpuError> {
        self.painted.take_if(|(old, _)| Some(*old) != paint);
        if let Some(paint) = paint.filter(|_| self.painted.is_none()) {
            let (attributes, name) = (self.prepared.0.painted(paint), self.prepared.model().name());
            self.painted = Some((paint, recorder.buffer_of(&format!("{name}: painted attributes"), &attributes)?));
        }
        Ok(())
    }
}
