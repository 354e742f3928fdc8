//! A level's navigation mesh on the device.

use std::sync::Arc;

use throng_shaders::layout::spec::{self, Specialization};
use throng_shaders::layout::{NavCorner, NavPolygon};

use crate::asset::level::Level;
use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, Device, GpuError, Purpose};

pub(crate) struct LevelBuffers {
    polygons: Buffer<NavPolygon>,
    corners: Buffer<NavCorner>,
    words: Buffer<u32>,
    /// What they hold.
    source: Option<Level>,
}

impl LevelBuffers {
    pub(super) fn new(device: &Device) -> Result<Self, GpuError> {
        let device = &device.spending_on(Purpose::Models);
        Ok(Self {
            polygons: Buffer::new(device, "navigation mesh: polygons", 0)?,
            corners: Buffer::new(device, "navigation mesh: corners", 0)?,
            words: Buffer::new(device, "navigation mesh: indices and heights", 0)?,
            source: None,
        })
    }

    pub(super) fn upload(&mut self, recorder: &mut Recorder, level: Option<&Level>) -> Result<(), GpuError> {
        let address = |level: &Level| Arc::as_ptr(&level.0);
        if level.map(address) == self.source.as_ref().map(address) {
            return Ok(());
        }
        fn replace<T: bytemuck::Pod>(
            recorder: &mut Recorder,
            buffer: &mut Buffer<T>,
            values: Option<&Vec<T>>,
        ) -> Result<(), GpuError> {
            let values = values.map_or(&[][..], Vec::as_slice);
            buffer.resize(values.len())?;
            recorder.upload(buffer, values)
        }
        let mesh = level.map(|level| &level.0.mesh);
        replace(recorder, &mut self.polygons, mesh.map(|mesh| &mesh.polygons))?;
        replace(recorder, &mut self.corners, mesh.map(|mesh| &mesh.corners))?;
        replace(recorder, &mut self.words, mesh.map(|mesh| &mesh.words))?;
        self.source = level.cloned();
        Ok(())
    }

    pub fn corner_count(&self) -> usize {
        self.source.as_ref().map_or(0, |level| level.0.mesh.corners.len())
    }

    /// `LEVEL`, if there is one.
    pub fn specialization(&self) -> Specialization {
        spec::when(self.source.is_some(), spec::LEVEL)
    }

    /// Binds what `common/navmesh.glsl` declares beyond `common/actors.glsl`.
    pub fn bind<'a>(&'a self, call: Call<'a>) -> Call<'a> {
        call.read("polygons", &self.polygons).read("corners", &self.corners).read("mesh_words", &self.words)
    }
}
