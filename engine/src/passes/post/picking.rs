//! Finds what is under some pixels of the G-buffer.

use throng_shaders as shaders;
use throng_shaders::layout::{PickRequest, View};

use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, GpuError};
use crate::passes::raster::gbuffer::GBuffer;

/// Completes each request. The G-buffer is full, and so has the characters' slots.
pub(crate) fn record(
    recorder: &mut Recorder,
    view: &Buffer<View>,
    gbuffer: &GBuffer,
    requests: &Buffer<PickRequest>,
) -> Result<(), GpuError> {
    gbuffer
        .bind(Call::compute(&shaders::POST_PICKING_COMP))
        .read("view", view)
        .write("requests", requests)
        .dispatch(recorder, requests.len() as u32)
}
