//! A pipeline with its arguments, and dispatching one.

use bytemuck::Pod;
use throng_shaders::BindingKind;
use throng_shaders::layout::{DispatchArgs, GROUP_SIZE, GROUPS_PER_ROW};

use super::{Frame, Uses};
use crate::gpu::{Access, Buffer, Descriptor, GpuError, Image, Pipeline, RawBuffer, Sampler};

/// A pipeline and what is bound to it. A name that the shaders lack, or one left unbound, is a bug in the engine and
/// panics.
#[derive(Clone)]
#[must_use]
pub(crate) struct Call<'a> {
    pipeline: &'a Pipeline,
    /// In the order of the pipeline's bindings.
    bound: Vec<Option<Descriptor<'a>>>,
    push: Vec<u8>,
}

impl<'a> Call<'a> {
    pub fn new(pipeline: &'a Pipeline) -> Self {
        Self { pipeline, bound: vec![None; pipeline.bindings.len()], push: Vec::new() }
    }

    fn bind(mut self, name: &str, kinds: &[BindingKind], descriptor: Descriptor<'a>) -> Self {
        let mut bindings = self.pipeline.bindings.iter();
        let found = bindings.position(|(binding, _)| binding.name == name && kinds.contains(&binding.kind));
        let found = found.unwrap_or_else(|| panic!("{} has no {kinds:?} named {name}", self.pipeline.name));
        self.bound[found] = Some(descriptor);
        self
    }

    /// Binds a uniform or `readonly` buffer.
    pub fn read(self, name: &str, buffer: &'a RawBuffer) -> Self {
        self.bind(name, &[BindingKind::Uniform, BindingKind::Input], Descriptor::Buffer(buffer))
    }

    /// Binds a buffer that the shader writes, and may read.
    pub fn write(self, name: &str, buffer: &'a RawBuffer) -> Self {
        self.bind(name, &[BindingKind::Output], Descriptor::Buffer(buffer))
    }

    /// Binds a buffer that a shared include declares, which some kernels write and others do not.
    pub fn access(self, name: &str, buffer: &'a RawBuffer) -> Self {
        self.bind(name, &[BindingKind::Input, BindingKind::Output], Descriptor::Buffer(buffer))
    }

    pub fn sample(self, name: &str, image: &'a Image, sampler: &'a Sampler) -> Self {
        self.bind(name, &[BindingKind::Texture], Descriptor::Texture(image, sampler))
    }

    pub fn push(self, constants: &impl Pod) -> Self {
        Self { push: bytemuck::bytes_of(constants).to_vec(), ..self }
    }

    /// Runs at least `invocations` of a one-dimensional kernel.
    pub fn dispatch(self, frame: &mut Frame, invocations: u32) -> Result<(), GpuError> {
        let groups = invocations.div_ceil(GROUP_SIZE);
        frame.prepare(self.add_uses(Uses::default()));
        self.run(frame, |frame| frame.commands.dispatch(groups.min(GROUPS_PER_ROW), groups.div_ceil(GROUPS_PER_ROW)))
    }

    /// Runs as many workgroups as `args[index]` says.
    pub fn dispatch_indirect(
        self,
        frame: &mut Frame,
        args: &'a Buffer<DispatchArgs>,
        index: usize,
    ) -> Result<(), GpuError> {
        frame.prepare(self.add_uses(Uses::default().buffer(args, Access::INDIRECT)));
        self.run(frame, |frame| frame.commands.dispatch_indirect(args, (index * size_of::<DispatchArgs>()) as u64))
    }

    fn run(&self, frame: &mut Frame, dispatch: impl FnOnce(&Frame)) -> Result<(), GpuError> {
        self.record_bindings(frame)?;
        frame.commands.begin_label(&self.pipeline.name);
        dispatch(frame);
        frame.commands.end_label();
        frame.resources.counts.dispatches += 1;
        Ok(())
    }

    fn descriptors(&self) -> impl Iterator<Item = (Descriptor<'a>, Access)> {
        self.bound.iter().zip(&self.pipeline.bindings).map(|(bound, (binding, access))| {
            (bound.unwrap_or_else(|| panic!("{} needs {}", self.pipeline.name, binding.name)), *access)
        })
    }

    pub(super) fn add_uses(&self, uses: Uses<'a>) -> Uses<'a> {
        self.descriptors().fold(uses, |uses, (descriptor, access)| match descriptor {
            Descriptor::Buffer(buffer) => uses.buffer(buffer, access),
            Descriptor::Texture(image, _) => uses.image(image, access),
        })
    }

    pub(super) fn record_bindings(&self, frame: &mut Frame) -> Result<(), GpuError> {
        let descriptors: Vec<_> = self.descriptors().map(|(descriptor, _)| descriptor).collect();
        frame.commands.bind(&mut frame.resources.descriptors, self.pipeline, &descriptors, &self.push)
    }
}
