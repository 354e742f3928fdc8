//! Temporal anti-aliasing.

use glam::Vec2;
use throng_shaders as shaders;
use throng_shaders::layout::View;

use crate::gpu::recorder::{Raster, Recorder};
use crate::gpu::{Buffer, Device, GpuError, Image, ImageDesc, Sampling};
use crate::passes::raster::gbuffer::GBuffer;
use crate::passes::screen;
use crate::passes::shade::lighting::HDR_FORMAT;

/// The jitter repeats after this many frames.
const PHASES: u32 = 8;

pub(crate) struct Taa {
    /// They take turns.
    histories: [Image; 2],
    /// Apart from the history, so that particles can be drawn on it.
    pub resolved: Image,
    /// The frames that have gone into it.
    frames: u64,
}

/// The digits of `index` in `base`, mirrored about the point.
fn halton(index: u32, base: u32) -> f32 {
    if index == 0 { 0.0 } else { ((index % base) as f32 + halton(index / base, base)) / base as f32 }
}

impl Taa {
    pub fn new(device: &Device, size: [u32; 2]) -> Result<Self, GpuError> {
        let image = |name| Image::new(device, name, ImageDesc::attachment(size, HDR_FORMAT));
        Ok(Self {
            histories: [image("history A")?, image("history B")?],
            resolved: image("anti-aliased light")?,
            frames: 0,
        })
    }

    /// For the next frame: its jitter in pixels, which the first has none of, and its noise.
    pub fn next_sample(&self) -> (Vec2, f32) {
        let phase = (self.frames % u64::from(PHASES)) as u32;
        // Less the means of the sequences' first eight, so that the picture is not shifted.
        let jitter = Vec2::new(halton(phase + 1, 2) - 57.0 / 128.0, halton(phase + 1, 3) - 0.5);
        (if self.frames == 0 { Vec2::ZERO } else { jitter }, (phase * 3 % PHASES) as f32 / PHASES as f32)
    }

    /// Ends the frame.
    pub fn advance(&mut self) {
        self.frames += 1;
    }

    pub fn record(
        &self,
        recorder: &mut Recorder,
        view: &Buffer<View>,
        gbuffer: &GBuffer,
        light: &Image,
    ) -> Result<(), GpuError> {
        let [history, next] = [0, 1].map(|turn| &self.histories[((self.frames + turn) % 2) as usize]);
        let call = gbuffer
            .bind(screen(&shaders::POST_TAA_FRAG))
            .read("view", view)
            .sample("light", light, Sampling::EXACT)
            .sample("history", history, Sampling::BILINEAR)
            .push(&u32::from(self.frames > 0));
        Raster::cover(recorder, &[next, &self.resolved], call)
    }
}
