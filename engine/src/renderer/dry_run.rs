//! Finds out which pipelines a scene needs, by recording frames of a copy of it on a device that allocates and runs nothing. The
//! passes therefore need no list of their pipelines, which could fall out of step with them.

use std::collections::HashSet;
use std::time::Duration;

use glam::Vec2;
use throng_shaders::Shader;
use throng_shaders::layout::spec;

use super::{RenderError, Renderer, Settings};
use crate::gpu::recorder::WarmUp;
use crate::gpu::{Commands, PipelineDesc};
use crate::{OverlayVertex, Scene};

/// Whether a frame may run a kernel without any change to the settings or to the kinds of things in the scene. Some run only now
/// and then, as when the cells are sorted or a character is first given a graph.
fn may_run_later(shader: &Shader, scene: &Scene) -> bool {
    // Of the software rasteriser's kernels, the device and the settings decide which run.
    let never = ["benchmarks/", "examples/", "raster/software/"];
    let needs_level = shader.name.starts_with("simulate/walkers/");
    let needs_marks = shader.name.starts_with("post/marks/");
    shader.name.ends_with(".comp")
        && (scene.level().is_some() || !needs_level)
        && (!scene.marks.is_empty() || !needs_marks)
        && !never.iter().any(|folder| shader.name.starts_with(folder))
}

impl Renderer {
    /// Starts to make the pipelines that `record_frame` needs for this scene under these settings.
    pub(crate) fn warm_up_with<E: From<RenderError>>(
        &mut self,
        scene: &Scene,
        settings: &Settings,
        record_frame: impl FnMut(&mut Renderer, &Commands, &mut Scene) -> Result<(), E>,
    ) -> Result<WarmUp, E> {
        let descs = self.pipelines_for(scene, settings, record_frame)?;
        Ok(self.cache.warm_up(&self.device, &settings.shaders, descs))
    }

    /// Those that the first frame needs come first.
    pub(crate) fn pipelines_for<E: From<RenderError>>(
        &self,
        scene: &Scene,
        settings: &Settings,
        mut record_frame: impl FnMut(&mut Renderer, &Commands, &mut Scene) -> Result<(), E>,
    ) -> Result<Vec<PipelineDesc>, E> {
        let device = self.device.for_dry_run().map_err(RenderError::from)?;
        let commands = Commands::dry(&device);
        let mut renderer = Self::on(device);
        renderer.settings = Settings { upload_limit_mib: None, ..settings.clone() };
        renderer.pose_growth = self.pose_growth;
        let mut scene = scene.detached_copy();

        let mut descs = Vec::new();
        let mut known = HashSet::new();
        let mut add = |desc: PipelineDesc| descs.extend(known.insert(desc.clone()).then_some(desc));
        let mut constants = spec::NONE;
        // The second frame has a history and a tick. The third has what a click and an interface add.
        for frame in 0..3 {
            if frame == 2 {
                scene.pick([0, 0]);
                let corner = OverlayVertex { position_px: Vec2::ZERO, uv: Vec2::ZERO, color: [0; 4] };
                scene.overlay.add([corner], &[0; 3], [Vec2::ZERO; 2]).map_err(RenderError::from)?;
            }
            record_frame(&mut renderer, &commands, &mut scene)?;
            for desc in renderer.cache.descs() {
                constants = constants | desc.specialization;
                add(desc.clone());
            }
            scene.advance(Duration::from_millis(17));
        }
        for shader in throng_shaders::ALL.iter().filter(|shader| may_run_later(shader, &scene)) {
            // A field is often there only for a moment, as in a blast.
            for specialization in [constants, constants | spec::FORCES] {
                let mut desc = PipelineDesc { specialization, ..PipelineDesc::compute(shader) };
                desc.drop_unused_constants();
                add(desc);
            }
        }
        Ok(descs)
    }
}
