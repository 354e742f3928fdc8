//! The chain of full-screen effects between lighting and tone mapping.

use throng_shaders::layout::View;

use crate::gpu::recorder::{Call, Raster, Recorder};
use crate::gpu::{Buffer, Device, GpuError, Image, Sampling, TransientImage, TransientImages};
use crate::passes::output;
use crate::passes::raster::gbuffer::GBuffer;

/// A view's HDR light on its way through the effects, with what any of them may read.
pub(crate) struct HdrLight<'a> {
    /// As the last effect left it.
    pub image: TransientImage<'a>,
    /// For tone mapping to mix in.
    pub bloom: Option<TransientImage<'a>>,
    pub view: &'a Buffer<View>,
    pub gbuffer: &'a GBuffer,
    pub images: &'a TransientImages,
}

impl<'a> HdrLight<'a> {
    /// With an image of the G-buffer's size, for lighting to write.
    pub fn new(
        device: &Device,
        view: &'a Buffer<View>,
        gbuffer: &'a GBuffer,
        images: &'a TransientImages,
    ) -> Result<Self, GpuError> {
        let image = images.get(device, "light", output::hdr_desc(gbuffer.size()))?;
        Ok(Self { image, bloom: None, view, gbuffer, images })
    }

    /// Replaces the light by what a full-screen `call` makes of it. Its shader samples `light`, and writes the new light to
    /// its last output, after any `other_targets`. `name` is that of the new image in debuggers.
    pub fn filter(
        &mut self,
        recorder: &mut Recorder,
        name: &str,
        call: Call,
        other_targets: &[&Image],
    ) -> Result<(), GpuError> {
        let filtered = self.images.get(recorder.device, name, output::hdr_desc(self.image.desc.size))?;
        let targets = [other_targets, &[&filtered]].concat();
        Raster::cover(recorder, &targets, call.sample("light", &self.image, Sampling::EXACT))?;
        self.image = filtered;
        Ok(())
    }
}

type Record<'a> = dyn Fn(&mut Recorder, &mut HdrLight) -> Result<(), GpuError> + 'a;

/// One pass of the chain. A view that has none is lit and tone-mapped in one pass, without an HDR image.
pub(crate) struct Effect<'a> {
    name: &'static str,
    record: Box<Record<'a>>,
}

impl<'a> Effect<'a> {
    /// `name` is the pass's, in debuggers and statistics.
    pub fn new(name: &'static str, record: impl Fn(&mut Recorder, &mut HdrLight) -> Result<(), GpuError> + 'a) -> Self {
        Self { name, record: Box::new(record) }
    }

    pub fn record(&self, recorder: &mut Recorder, light: &mut HdrLight) -> Result<(), GpuError> {
        recorder.pass(self.name, |recorder| (self.record)(recorder, light))
    }
}
