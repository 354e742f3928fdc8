//! The scene's marks on the device.

use throng_shaders::layout::{MarkModel, MarkParams, MarkRule, MarkStyle};

use crate::Scene;
use crate::gpu::recorder::Recorder;
use crate::gpu::{Buffer, GpuError};
use crate::scene::MarkSources;

pub(crate) struct MarkBuffers {
    pub styles: Buffer<MarkStyle>,
    pub graphs: Buffer<u32>,
    pub rules: Buffer<MarkRule>,
    pub models: Buffer<MarkModel>,
    /// The counts of those. A view fills in the rest.
    pub params: MarkParams,
    /// 0 without an outline.
    pub widest_outline_px: f32,
    /// The length of the list of attachments, which take their bearers' outlines, and that of their longest chain.
    pub attachment_count: u32,
    pub attachment_depth: u32,
    /// What the buffers were made from.
    sources: MarkSources,
}

impl MarkBuffers {
    /// Makes `slot` hold the scene's marks, or nothing if it has none. It uploads only after a change.
    pub(super) fn upload(slot: &mut Option<Self>, recorder: &mut Recorder, scene: &Scene) -> Result<(), GpuError> {
        let Some(sources) = scene.mark_sources() else {
            *slot = None;
            return Ok(());
        };
        let buffers = match slot.take() {
            Some(buffers) if buffers.sources == sources => buffers,
            _ => Self::new(recorder, scene, sources)?,
        };
        let attachments = &scene.actors.attachments;
        *slot = Some(Self {
            attachment_count: attachments.list.len() as u32,
            attachment_depth: attachments.depths.keys().max().copied().unwrap_or(0),
            ..buffers
        });
        Ok(())
    }

    fn new(recorder: &mut Recorder, scene: &Scene, sources: MarkSources) -> Result<Self, GpuError> {
        let tables = scene.mark_tables(&sources);
        let outlines = &tables.styles[tables.first_outline as usize..];
        Ok(Self {
            styles: recorder.buffer_of("marks' styles", &tables.styles)?,
            graphs: recorder.buffer_of("marks' graphs", &tables.graphs)?,
            rules: recorder.buffer_of("marks' rules", &tables.rules)?,
            models: recorder.buffer_of("marks' models", &tables.models)?,
            params: MarkParams {
                first_bar: tables.first_bar,
                first_outline: tables.first_outline,
                mark_count: tables.styles.len() as u32,
                graph_count: tables.graphs.len() as u32,
                ..MarkParams::default()
            },
            widest_outline_px: outlines.iter().map(|style| style.width_px).fold(0.0, f32::max),
            attachment_count: 0,
            attachment_depth: 0,
            sources,
        })
    }

    pub fn has_rings(&self) -> bool {
        self.params.first_bar > 0
    }

    pub fn has_bars(&self) -> bool {
        self.params.first_outline > self.params.first_bar
    }

    pub fn has_outlines(&self) -> bool {
        self.params.mark_count > self.params.first_outline
    }

    /// Whether any of them reads from the G-buffer which character a pixel shows.
    pub fn needs_full_gbuffer(&self) -> bool {
        self.has_rings() || self.has_outlines()
    }
}
