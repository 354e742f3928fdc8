//! Temporal anti-aliasing (TAA).

use glam::Vec2;
use throng_shaders as shaders;

use super::effect::HdrLight;
use crate::gpu::recorder::Recorder;
use crate::gpu::{Device, GpuError, Image, Sampling};
use crate::passes::{full_screen, output};

/// The jitter repeats after this many frames.
const PHASES: u32 = 8;

/// How one frame's samples differ from the last one's.
#[derive(Clone, Copy)]
pub(crate) struct Jitter {
    /// How far the picture is moved.
    pub offset_px: Vec2,
    /// From 0 to 1, for effects that dither.
    pub noise: f32,
}

/// One view's history.
pub(crate) struct Taa {
    /// Each frame reads one and writes the other.
    histories: [Image; 2],
    /// How many frames have gone into it.
    frames: u64,
}

/// The digits of `index` in `base`, mirrored about the point.
fn halton(index: u32, base: u32) -> f32 {
    if index == 0 { 0.0 } else { ((index % base) as f32 + halton(index / base, base)) / base as f32 }
}

impl Taa {
    pub fn new(device: &Device, size: [u32; 2]) -> Result<Self, GpuError> {
        let image = |name| Image::new(device, name, output::hdr_desc(size));
        Ok(Self { histories: [image("TAA history A")?, image("TAA history B")?], frames: 0 })
    }

    /// For the frame that is about to be drawn. The first is not moved.
    pub fn jitter(&self) -> Jitter {
        let phase = (self.frames % u64::from(PHASES)) as u32;
        // Less the means of the sequences' first eight, so that the picture is not shifted.
        let offset_px = Vec2::new(halton(phase + 1, 2) - 57.0 / 128.0, halton(phase + 1, 3) - 0.5);
        Jitter {
            offset_px: if self.frames == 0 { Vec2::ZERO } else { offset_px },
            noise: (phase * 3 % PHASES) as f32 / PHASES as f32,
        }
    }

    /// Blends the light into the history. The chain gets a copy of that, so later effects do not draw on the history.
    pub fn record(&self, recorder: &mut Recorder, light: &mut HdrLight) -> Result<(), GpuError> {
        let turn = (self.frames % 2) as usize;
        let call = light
            .gbuffer
            .bind(full_screen(&shaders::POST_TAA_FRAG))
            .read("view", light.view)
            .sample("history", &self.histories[turn], Sampling::BILINEAR)
            .push(&u32::from(self.frames > 0));
        light.filter(recorder, "anti-aliased light", call, &[&self.histories[1 - turn]])
    }

    pub fn end_frame(&mut self) {
        self.frames += 1;
    }
}
