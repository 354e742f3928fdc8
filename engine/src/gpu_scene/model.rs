//! One model's buffers and textures, which are uploaded a piece at a time.

use std::collections::BTreeMap;
use std::ops::Range;

use ash::vk;
use throng_shaders::layout::{ModelParams, VertexAttributes};

use crate::asset::lod::Encoding;
use crate::asset::prepare::Paint;
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError, Image, ImageDesc, RawBuffer};
use crate::model::{self, ImageId};
use crate::{ModelId, PreparedModel};

pub(crate) struct DeviceModel {
    pub id: ModelId,
    pub prepared: PreparedModel,
    /// Its place in the scene's table of levels.
    pub first_lod: u32,
    /// The same in its table of clips.
    pub first_clip: u32,
    /// Whether any of its characters is an actor.
    pub has_actors: bool,
    /// For each pipeline key, its place in the scene's table of ranges.
    pub ranges: Vec<Range<u32>>,
    pub textures: BTreeMap<(ImageId, Encoding), Image>,
    /// In place of its attributes, while a debug view asks for that.
    painted: Option<(Paint, Buffer<VertexAttributes>)>,
    buffers: Vec<(&'static str, Buffer<u32>)>,
    /// How far the upload has come, through the buffers and then the mipmaps.
    uploaded_bytes: usize,
    resident: bool,
}

/// An image and its mipmaps, from the first that the device can hold.
fn levels_of<'a>(device: &Device, prepared: &'a PreparedModel, key: (ImageId, Encoding)) -> Vec<&'a model::Image> {
    let all = std::iter::once(&prepared.model().images()[key.0.index()]).chain(&prepared.0.textures.mipmaps[&key]);
    all.filter(|image| image.width.max(image.height) <= device.limits().max_image_dimension2_d).collect()
}

/// Walks a run of uploads, and says which part of each is due.
struct Schedule<'a> {
    to_skip: usize,
    allowance: &'a mut usize,
    uploaded: usize,
    complete: bool,
}

impl Schedule<'_> {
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

impl DeviceModel {
    pub fn new(device: &Device, id: ModelId, prepared: &PreparedModel) -> Result<Self, GpuError> {
        let name = prepared.model().name();
        let buffer = |(part, bytes): (_, &[u8])| {
            // An empty buffer still holds one element of any type.
            Ok((part, Buffer::new(device, format!("{name}: {part}"), (bytes.len() / 4).max(12))?))
        };
        let texture = |&key @ (id, encoding): &(ImageId, Encoding)| {
            let levels = levels_of(device, prepared, key);
            let format =
                if encoding == Encoding::Data { vk::Format::R8G8B8A8_UNORM } else { vk::Format::R8G8B8A8_SRGB };
            let desc = ImageDesc::texture([levels[0].width, levels[0].height], format, levels.len() as u32);
            Ok((key, Image::new(device, &format!("{name}: image {} {}", id.index(), levels[0].name), desc)?))
        };
        Ok(Self {
            id,
            prepared: prepared.clone(),
            first_lod: 0,
            first_clip: 0,
            has_actors: false,
            ranges: Vec::new(),
            textures: prepared.0.textures.mipmaps.keys().map(texture).collect::<Result<_, _>>()?,
            buffers: prepared.0.buffers().into_iter().map(buffer).collect::<Result<_, _>>()?,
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
            let mut schedule = Schedule { to_skip: self.uploaded_bytes, allowance, uploaded: 0, complete: true };
            for ((_, bytes), (_, buffer)) in self.prepared.0.buffers().into_iter().zip(&self.buffers) {
                recorder.upload_bytes(buffer, bytes, std::iter::once(schedule.take(bytes.len(), 1, most)))?;
            }
            for (&id, texture) in &self.textures {
                for (mip, image) in (0..).zip(levels_of(recorder.device, &self.prepared, id)) {
                    let row = 4 * image.width as usize;
                    let rows = schedule.take(image.height as usize, row, most / row);
                    if !rows.is_empty() {
                        let bytes = &image.rgba[rows.start * row..rows.end * row];
                        recorder.upload_rows(texture, mip, rows.start as u32..rows.end as u32, bytes)?;
                    }
                }
            }
            self.uploaded_bytes += schedule.uploaded;
            self.resident = schedule.complete;
        }
        Ok(())
    }

    /// One of [`Packed::buffers`](crate::asset::prepare::Packed::buffers).
    pub fn buffer(&self, name: &str) -> &Buffer<u32> {
        &self.buffers.iter().find(|(known, _)| *known == name).expect("the name is of a model's buffer").1
    }

    /// Whether it is posed and skinned at all.
    pub fn moves(&self) -> bool {
        self.prepared.0.lods[0].palette_size != 0
    }

    /// Where its vertices are drawn from: the frame's `skinned` ones, or its own if it never moves.
    pub fn vertices<'a>(&'a self, skinned: &'a RawBuffer) -> &'a RawBuffer {
        if self.moves() { skinned } else { self.buffer("placed_vertices") }
    }

    /// The same for its tangents.
    pub fn tangents<'a>(&'a self, skinned: &'a RawBuffer) -> &'a RawBuffer {
        if self.moves() { skinned } else { self.buffer("placed_tangents") }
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

    pub fn params(&self) -> ModelParams {
        let packed = &self.prepared.0;
        ModelParams {
            first_lod: self.first_lod,
            lod_count: packed.lods.len() as u32,
            joint_count: packed.model.joints().len() as u32,
            track_count: (packed.keys.tracks.len() / packed.clips.len()) as u32,
            has_extras: u32::from(!packed.surface.extras.is_empty()),
            first_clip: self.first_clip,
            argument: 0,
        }
    }
}
