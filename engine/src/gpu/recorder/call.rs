//! Shaders with their arguments, and dispatching a kernel.

use std::sync::Arc;

use bytemuck::Pod;
use throng_shaders::layout::spec::Specialization;
use throng_shaders::layout::{DispatchArgs, GROUPS_PER_ROW};
use throng_shaders::{BindingKind, Shader};

use super::{Recorder, Uses};
use crate::gpu::{
    Access, Buffer, Descriptor, Formats, GpuError, Image, Pipeline, PipelineDesc, RasterState, RawBuffer, Sampler,
    Sampling, TextureTable, pages,
};

/// A resource that is bound to a shader. `S` says how a texture is sampled: a description at first, and a sampler once
/// the call is linked.
#[derive(Clone, Copy)]
enum Argument<'a, S> {
    Buffer(&'a RawBuffer),
    Texture(&'a Image, S),
}

/// An argument, with the name in the GLSL and the kinds of binding that it may be bound to.
#[derive(Clone, Copy)]
struct NamedArgument<'a> {
    name: &'static str,
    kinds: &'static [BindingKind],
    argument: Argument<'a, Sampling>,
}

/// Shaders and what is bound to them. A name that they lack, or one left unbound, is a bug in the engine and panics.
#[derive(Clone)]
#[must_use]
pub(crate) struct Call<'a> {
    desc: PipelineDesc,
    arguments: Vec<NamedArgument<'a>>,
    table: Option<&'a TextureTable>,
    push: Vec<u8>,
}

/// A call with its pipeline, and its arguments in the order of that pipeline's bindings.
pub(super) struct Linked<'a> {
    pipeline: Arc<Pipeline>,
    arguments: Vec<Argument<'a, Arc<Sampler>>>,
    table: Option<&'a TextureTable>,
    push: Vec<u8>,
}

impl<'a> Call<'a> {
    pub fn compute(shader: &'static Shader) -> Self {
        Self { desc: PipelineDesc::compute(shader), arguments: Vec::with_capacity(24), table: None, push: Vec::new() }
    }

    /// A draw for a [`Raster`](super::Raster), whose attachments give the pipeline its formats.
    pub fn draw(vertex: &'static Shader, fragment: &'static Shader) -> Self {
        let mut call = Self::compute(vertex);
        call.desc.fragment = Some(fragment);
        call
    }

    /// Makes these [specialisation constants](throng_shaders::layout::spec) true too.
    pub fn specialize(mut self, constants: Specialization) -> Self {
        self.desc.specialization = self.desc.specialization | constants;
        self
    }

    pub fn state(mut self, state: RasterState) -> Self {
        self.desc.state = state;
        self
    }

    pub(super) fn with_depth_bias(mut self, has_depth_bias: bool) -> Self {
        self.desc.state.has_depth_bias = has_depth_bias;
        self
    }

    fn bind(mut self, name: &'static str, kinds: &'static [BindingKind], argument: Argument<'a, Sampling>) -> Self {
        self.arguments.push(NamedArgument { name, kinds, argument });
        self
    }

    /// Binds a uniform or `readonly` buffer.
    pub fn read(self, name: &'static str, buffer: &'a RawBuffer) -> Self {
        self.bind(name, &[BindingKind::Uniform, BindingKind::Input], Argument::Buffer(buffer))
    }

    /// Binds a buffer that the shader writes, and may read.
    pub fn write(self, name: &'static str, buffer: &'a RawBuffer) -> Self {
        self.bind(name, &[BindingKind::Output], Argument::Buffer(buffer))
    }

    /// Binds a buffer that a shared include declares, which some kernels write and others do not.
    pub fn access(self, name: &'static str, buffer: &'a RawBuffer) -> Self {
        self.bind(name, &[BindingKind::Input, BindingKind::Output], Argument::Buffer(buffer))
    }

    pub fn sample(self, name: &'static str, image: &'a Image, sampling: Sampling) -> Self {
        self.bind(name, &[BindingKind::Texture], Argument::Texture(image, sampling))
    }

    /// Draws with `fragment` instead, which takes materials' textures from `table`.
    pub fn bindless(mut self, fragment: &'static Shader, table: &'a TextureTable) -> Self {
        self.desc.fragment = Some(fragment);
        self.table = Some(table);
        self
    }

    pub fn push(self, constants: &impl Pod) -> Self {
        Self { push: bytemuck::bytes_of(constants).to_vec(), ..self }
    }

    /// Runs at least `invocations` of a one-dimensional kernel.
    pub fn dispatch(self, recorder: &mut Recorder, invocations: u32) -> Result<(), GpuError> {
        recorder.make_room_for(invocations.into())?;
        let groups = invocations.div_ceil(self.desc.shader.interface().workgroup[0]);
        self.run(recorder, Uses::default(), |recorder| {
            recorder.commands.dispatch(groups.min(GROUPS_PER_ROW), groups.div_ceil(GROUPS_PER_ROW))
        })
    }

    /// Runs as many workgroups as `args[index]` says.
    pub fn dispatch_indirect(
        self,
        recorder: &mut Recorder,
        args: &'a Buffer<DispatchArgs>,
        index: usize,
    ) -> Result<(), GpuError> {
        self.run(recorder, Uses::default().buffer(args, Access::INDIRECT), |recorder| {
            recorder.commands.dispatch_indirect(args, (index * size_of::<DispatchArgs>()) as u64)
        })
    }

    fn run(self, recorder: &mut Recorder, uses: Uses<'a>, dispatch: impl FnOnce(&Recorder)) -> Result<(), GpuError> {
        let linked = self.link(recorder, Formats::default())?;
        recorder.prepare(linked.add_uses(uses));
        linked.record_bindings(recorder)?;
        recorder.commands.begin_label(linked.name());
        dispatch(recorder);
        recorder.commands.end_label();
        recorder.resources.counts.dispatches += 1;
        Ok(())
    }

    pub(super) fn link(self, recorder: &mut Recorder, formats: Formats) -> Result<Linked<'a>, GpuError> {
        let mut desc = PipelineDesc { formats, ..self.desc };
        desc.drop_unused_constants();
        assert_eq!(desc.is_bindless(), self.table.is_some(), "only a bindless shader takes the texture table");
        let range = recorder.device.limits().max_storage_buffer_range;
        let mut arguments = Vec::with_capacity(self.arguments.len());
        for binding in desc.shaders().flat_map(|(shader, _)| &shader.interface().bindings) {
            let suits = |given: &&NamedArgument| given.name == binding.name && given.kinds.contains(&binding.kind);
            arguments.push(match self.arguments.iter().find(suits).map(|given| given.argument) {
                Some(Argument::Buffer(buffer)) => {
                    desc.pagings.extend(pages::paging_of(binding, buffer.bytes(), range)?);
                    Argument::Buffer(buffer)
                }
                Some(Argument::Texture(image, sampling)) => {
                    Argument::Texture(image, recorder.cache.sampler(recorder.device, sampling)?)
                }
                None => panic!("{} needs {binding:?}", desc.name()),
            });
        }
        let pipeline = recorder.cache.pipeline(recorder.device, desc, &mut recorder.resources.counts.pipelines_made)?;
        for NamedArgument { name, .. } in &self.arguments {
            debug_assert!(pipeline.bindings.iter().any(|(it, _)| it.name == *name), "{} lacks {name}", pipeline.name);
        }
        Ok(Linked { pipeline, arguments, table: self.table, push: self.push })
    }
}

impl<'a> Linked<'a> {
    pub fn name(&self) -> &str {
        &self.pipeline.name
    }

    pub fn add_uses(&self, uses: Uses<'a>) -> Uses<'a> {
        self.arguments.iter().zip(&self.pipeline.bindings).fold(uses, |uses, (argument, (_, access))| match argument {
            Argument::Buffer(buffer) => uses.buffer(buffer, *access),
            Argument::Texture(image, _) => uses.image(image, *access),
        })
    }

    pub fn record_bindings(&self, recorder: &mut Recorder) -> Result<(), GpuError> {
        let descriptors = self.arguments.iter().map(|argument| match argument {
            Argument::Buffer(buffer) => Descriptor::Buffer(buffer),
            Argument::Texture(image, sampler) => Descriptor::Texture(image, sampler),
        });
        let descriptors: Vec<_> = descriptors.collect();
        recorder.commands.bind(
            &mut recorder.resources.descriptors,
            &self.pipeline,
            &descriptors,
            self.table,
            &self.push,
        )
    }
}
