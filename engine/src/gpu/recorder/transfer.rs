//! Copies to, from and within the device.

use std::ops::Range;

use ash::vk;
use bytemuck::Pod;

use super::{Recorder, Uses};
use crate::gpu::{Access, Buffer, GpuError, HostBuffer, Image, RawBuffer};

fn rows_of(image: &Image, mip: u32, rows: Range<u32>) -> vk::BufferImageCopy {
    let level =
        vk::ImageSubresourceLayers::default().aspect_mask(image.desc.whole().aspect_mask).mip_level(mip).layer_count(1);
    vk::BufferImageCopy::default()
        .image_subresource(level)
        .image_offset(vk::Offset3D { x: 0, y: rows.start as i32, z: 0 })
        .image_extent(vk::Extent3D { width: (image.desc.size[0] >> mip).max(1), height: rows.len() as u32, depth: 1 })
}

impl Recorder<'_> {
    /// Sets every word of each buffer.
    pub fn fill(&mut self, buffers: &[&RawBuffer], word: u32) {
        self.prepare(buffers.iter().fold(Uses::default(), |uses, buffer| uses.buffer(buffer, Access::COPY_TO)));
        buffers.iter().for_each(|buffer| self.commands.fill(buffer, vk::WHOLE_SIZE, word));
    }

    /// Sets the first `count` words.
    pub fn fill_start(&mut self, buffer: &Buffer<u32>, count: usize, word: u32) {
        if count > 0 {
            self.prepare(Uses::default().buffer(buffer, Access::COPY_TO));
            self.commands.fill(buffer, (count * size_of::<u32>()) as u64, word);
        }
    }

    /// Writes `values` at the start of `to`.
    pub fn upload<T: Pod>(&mut self, to: &Buffer<T>, values: &[T]) -> Result<(), GpuError> {
        self.upload_runs(to, values, std::slice::from_ref(&(0..values.len())))
    }

    /// Makes `to` start with `values`, and large enough for that.
    pub fn replace<T: Pod>(&mut self, to: &mut Buffer<T>, values: &[T]) -> Result<(), GpuError> {
        to.reserve(values.len())?;
        self.upload(to, values)
    }

    /// A new buffer that holds `values`.
    pub fn buffer_of<T: Pod>(&mut self, name: &str, values: &[T]) -> Result<Buffer<T>, GpuError> {
        let buffer = Buffer::new(self.device, name, values.len())?;
        self.upload(&buffer, values).map(|()| buffer)
    }

    /// Writes some runs of `values`, which do not overlap, to the same places in `to`.
    pub fn upload_runs<T: Pod>(&mut self, to: &Buffer<T>, values: &[T], runs: &[Range<usize>]) -> Result<(), GpuError> {
        let in_bytes = runs.iter().map(|run| run.start * size_of::<T>()..run.end * size_of::<T>());
        self.upload_bytes(to, bytemuck::cast_slice(values), in_bytes)
    }

    pub fn upload_bytes(
        &mut self,
        to: &RawBuffer,
        bytes: &[u8],
        runs: impl Iterator<Item = Range<usize>> + Clone,
    ) -> Result<(), GpuError> {
        self.upload_pieces(to, runs.map(|run| (run.start, &bytes[run])))
    }

    /// Writes each piece at its offset in bytes. They do not overlap.
    pub fn upload_pieces<'p>(
        &mut self,
        to: &RawBuffer,
        pieces: impl Iterator<Item = (usize, &'p [u8])> + Clone,
    ) -> Result<(), GpuError> {
        let total: usize = pieces.clone().map(|(_, piece)| piece.len()).sum();
        if total == 0 {
            return Ok(());
        }
        self.prepare(Uses::default().buffer(to, Access::COPY_TO));
        if self.device.is_dry() {
            return Ok(());
        }
        let (staging, mut offset) = self.resources.staging.allocate(total)?;
        let mapped = staging.mapped_mut();
        let stage = |(start, piece): (usize, &[u8])| {
            assert!((start + piece.len()) as u64 <= to.bytes(), "an upload passes the end of its buffer");
            let region =
                vk::BufferCopy { src_offset: offset as u64, dst_offset: start as u64, size: piece.len() as u64 };
            mapped[offset..][..piece.len()].copy_from_slice(piece);
            offset += region.size as usize;
            region
        };
        let regions: Vec<_> = pieces.map(stage).collect();
        self.commands.copy(staging, to, &regions);
        self.resources.counts.upload_bytes += total as u64;
        Ok(())
    }

    /// Writes whole rows of one mipmap, in each layer in turn.
    pub fn upload_rows(&mut self, to: &Image, mip: u32, rows: Range<u32>, bytes: &[u8]) -> Result<(), GpuError> {
        self.prepare(Uses::default().image(to, Access::COPY_TO.in_layout(vk::ImageLayout::TRANSFER_DST_OPTIMAL)));
        if self.device.is_dry() {
            return Ok(());
        }
        let (staging, offset) = self.resources.staging.allocate(bytes.len())?;
        staging.mapped_mut()[offset..][..bytes.len()].copy_from_slice(bytes);
        let mut region = rows_of(to, mip, rows).buffer_offset(offset as u64);
        region.image_subresource.layer_count = to.desc.whole().layer_count;
        self.commands.copy_to_image(staging, to, region);
        self.resources.counts.upload_bytes += bytes.len() as u64;
        Ok(())
    }

    /// Gives `buffer` `len` elements, keeping what fits. New elements are zeros.
    pub fn resize<T: Pod>(&mut self, buffer: &mut Buffer<T>, len: usize) -> Result<(), GpuError> {
        let old = buffer.resize(len)?;
        if buffer.writes() == 0 {
            self.fill(&[buffer], 0);
        }
        old.filter(|old| old.writes() > 0).iter().for_each(|old| self.copy(old, buffer));
        Ok(())
    }

    /// Copies as much as both hold.
    pub fn copy(&mut self, from: &RawBuffer, to: &RawBuffer) {
        self.prepare(Uses::default().buffer(from, Access::COPY_FROM).buffer(to, Access::COPY_TO));
        self.commands.copy(from, to, &[vk::BufferCopy::default().size(from.bytes().min(to.bytes()))]);
    }

    /// Copies a run of bytes to an offset in another buffer.
    pub fn copy_bytes(&mut self, from: &RawBuffer, run: Range<usize>, to: &RawBuffer, offset: usize) {
        self.copy_runs(from, to, std::iter::once((run, offset)));
    }

    /// Copies runs of bytes, each to its own offset in another buffer, where they do not overlap.
    pub fn copy_runs(&mut self, from: &RawBuffer, to: &RawBuffer, runs: impl Iterator<Item = (Range<usize>, usize)>) {
        let region_of = |(run, offset): (Range<usize>, usize)| vk::BufferCopy {
            src_offset: run.start as u64,
            dst_offset: offset as u64,
            size: run.len() as u64,
        };
        let regions: Vec<_> = runs.map(region_of).collect();
        if !regions.is_empty() {
            self.prepare(Uses::default().buffer(from, Access::COPY_FROM).buffer(to, Access::COPY_TO));
            self.commands.copy(from, to, &regions);
        }
    }

    /// Copies the start of `from`, for the host to read once the frame has finished.
    pub fn read_back(&mut self, from: &RawBuffer, to: &HostBuffer) {
        self.copy(from, to);
        self.resources.has_read_back = true;
    }

    /// Reads back a run of elements into a new buffer.
    pub fn read_back_run<T: Pod>(&mut self, from: &Buffer<T>, run: Range<usize>) -> Result<HostBuffer, GpuError> {
        let to = HostBuffer::for_readback(self.device, "read-back results", run.len() * size_of::<T>())?;
        self.read_back_runs(from, &[run], &to);
        Ok(to)
    }

    /// Reads back several runs of elements, which are packed one after another in `to`.
    pub fn read_back_runs<T: Pod>(&mut self, from: &Buffer<T>, runs: &[Range<usize>], to: &HostBuffer) {
        let mut filled = 0;
        let packed = runs.iter().map(|run| {
            let bytes = run.start * size_of::<T>()..run.end * size_of::<T>();
            let offset = filled;
            filled += bytes.len();
            (bytes, offset)
        });
        self.copy_runs(from, to, packed);
        self.resources.has_read_back = true;
    }

    /// Reads back an image. A large one is split over several buffers, each of whole rows.
    pub fn read_back_image(&mut self, from: &Image) -> Result<Vec<HostBuffer>, GpuError> {
        let [width, height] = from.desc.size;
        let pixel_bytes = from.desc.pixel_bytes();
        let rows_per_buffer = (self.device.max_buffer_bytes() / (pixel_bytes as u64 * u64::from(width))) as u32;
        let source = Access::COPY_FROM.in_layout(vk::ImageLayout::TRANSFER_SRC_OPTIMAL);
        let read_rows = |first: u32| {
            let rows = first..height.min(first + rows_per_buffer);
            let to = HostBuffer::for_readback(self.device, "picture", pixel_bytes * width as usize * rows.len())?;
            self.prepare(Uses::default().image(from, source).buffer(&to, Access::COPY_TO));
            self.commands.copy_from_image(from, &to, rows_of(from, 0, rows));
            self.resources.has_read_back = true;
            Ok(to)
        };
        (0..height).step_by(rows_per_buffer as usize).map(read_rows).collect()
    }
}
