//! The lights and the sky on the device.

use ash::vk;
use throng_shaders::layout::{Affine, Attachment, LightRecord};

use super::scatter::Scatter;
use crate::Sky;
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, Device, GpuError, Image, ImageDesc, Shape};
use crate::scene::Lights;

/// Views keep their shadow maps for this long after lights have stopped asking for them, so that a flash does not lay them out anew.
const SHADOW_LINGER_FRAMES: u32 = 300;

pub(crate) struct LightBuffers {
    pub records: Buffer<LightRecord>,
    /// The joint that each light rides on.
    pub joint_queries: Buffer<Attachment>,
    /// Where those joints are in the world.
    pub joints: Buffer<Affine>,
    sky: Option<(Sky, Image)>,
    /// The most shadow maps that the lights have lately asked for, and for how many more frames that holds.
    pub shadow_map_count: usize,
    lingering_frames: u32,
}

pub(crate) fn sky_desc(size: u32, mips: u32) -> ImageDesc {
    ImageDesc { shape: Shape::Cube, ..ImageDesc::texture([size; 2], vk::Format::E5B9G9R9_UFLOAT_PACK32, mips) }
}

impl LightBuffers {
    pub(super) fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            records: Buffer::new(device, "lights", 0)?,
            joint_queries: Buffer::new(device, "lights' joint queries", 0)?,
            joints: Buffer::new(device, "lights' joints", 0)?,
            sky: None,
            shadow_map_count: 0,
            lingering_frames: 0,
        })
    }

    pub fn sky(&self) -> Option<&Image> {
        self.sky.as_ref().map(|(_, image)| image)
    }

    pub(super) fn upload(
        &mut self,
        recorder: &mut Recorder,
        scatter: &mut Scatter,
        lights: &mut Lights,
    ) -> Result<(), GpuError> {
        self.lingering_frames = self.lingering_frames.saturating_sub(1);
        if lights.shadow_map_count >= self.shadow_map_count || self.lingering_frames == 0 {
            (self.shadow_map_count, self.lingering_frames) = (lights.shadow_map_count, SHADOW_LINGER_FRAMES);
        }
        let most = recorder.device.max_buffer_bytes() as usize / size_of::<Attachment>();
        scatter.upload(recorder, &mut self.records, &mut lights.records, most)?;
        scatter.upload(recorder, &mut self.joint_queries, &mut lights.joint_queries, most)?;
        recorder.resize(&mut self.joints, self.joint_queries.len())
    }

    pub(super) fn upload_sky(&mut self, recorder: &mut Recorder, sky: Option<&Sky>) -> Result<(), GpuError> {
        self.sky.take_if(|(old, _)| Some(&*old) != sky);
        let Some(sky) = sky.filter(|_| self.sky.is_none()) else { return Ok(()) };
        let image = Image::new(recorder.device, "sky", sky_desc(sky.size(), sky.levels().len() as u32))?;
        for (mip, texels) in (0..).zip(sky.levels()) {
            recorder.upload_rows(&image, mip, 0..sky.size() >> mip, bytemuck::cast_slice(texels))?;
        }
        self.sky = Some((sky.clone(), image));
        Ok(())
    }
}
