//! Pipelines, whose bindings are read from their shaders.

use ash::vk;
use throng_shaders::{Binding, BindingKind, Shader};

use super::descriptors::{Identity, descriptor_type};
use super::device::Retired;
use super::error::For;
use super::{Access, Device, GpuError};

/// Every device has this much room for push constants.
const PUSH_BYTES: u32 = 128;

pub(crate) struct Pipeline {
    pub name: String,
    /// Each descriptor, with what the shaders do to it.
    pub bindings: Vec<(Binding, Access)>,
    pub(super) raw: vk::Pipeline,
    pub(super) identity: Identity,
    pub(super) layout: vk::PipelineLayout,
    pub(super) set_layout: vk::DescriptorSetLayout,
    pub(super) stages: vk::ShaderStageFlags,
    device: Device,
}

/// Depth is reversed: the greater value is nearer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DepthUse {
    Write(vk::Format),
    Test(vk::Format),
}

#[derive(Clone, Copy)]
pub(crate) struct RasterDesc<'a> {
    pub vertex: &'a Shader,
    pub fragment: &'a Shader,
    /// The shaders' boolean specialisation constants, by their ids.
    pub switches: &'a [bool],
    pub colors: &'a [vk::Format],
    pub depth: Option<DepthUse>,
    pub topology: vk::PrimitiveTopology,
    pub cull: vk::CullModeFlags,
    pub additive: bool,
}

impl<'a> RasterDesc<'a> {
    /// Opaque triangles of either facing, without depth.
    pub fn new(vertex: &'a Shader, fragment: &'a Shader, colors: &'a [vk::Format]) -> Self {
        let (topology, cull) = (vk::PrimitiveTopology::TRIANGLE_LIST, vk::CullModeFlags::NONE);
        Self { vertex, fragment, switches: &[], colors, depth: None, topology, cull, additive: false }
    }
}

/// A shader module, which is needed only while a pipeline is made.
struct Module<'a>(vk::ShaderModule, &'a Device);

impl<'a> Module<'a> {
    fn new(device: &'a Device, shader: &Shader) -> Result<Self, GpuError> {
        let words = shader.words();
        // SAFETY: the SPIR-V is Throng's own, and valid.
        let raw =
            unsafe { device.raw().create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None) };
        Ok(Self(device.named(raw.of(shader.name)?, shader.name), device))
    }

    fn stage(&self, stage: vk::ShaderStageFlags) -> vk::PipelineShaderStageCreateInfo<'static> {
        vk::PipelineShaderStageCreateInfo::default().stage(stage).module(self.0).name(c"main")
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        // SAFETY: a pipeline does not need its modules once it is made.
        unsafe { self.1.raw().destroy_shader_module(self.0, None) }
    }
}

fn access_of(kind: BindingKind, stages: vk::PipelineStageFlags2) -> Access {
    match kind {
        BindingKind::Uniform => Access::new(stages, vk::AccessFlags2::UNIFORM_READ),
        BindingKind::Input => Access::new(stages, vk::AccessFlags2::SHADER_READ),
        BindingKind::Output => Access::new(stages, vk::AccessFlags2::SHADER_READ | vk::AccessFlags2::SHADER_WRITE),
        BindingKind::Texture => {
            Access::new(stages, vk::AccessFlags2::SHADER_READ).in_layout(vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL)
        }
    }
}

impl Pipeline {
    pub fn compute(device: &Device, shader: &Shader) -> Result<Self, GpuError> {
        let stage = vk::ShaderStageFlags::COMPUTE;
        let mut pipeline =
            Self::with_layout(device, shader.name, stage, &[(shader, vk::PipelineStageFlags2::COMPUTE_SHADER)])?;
        let module = Module::new(device, shader)?;
        let info = vk::ComputePipelineCreateInfo::default().stage(module.stage(stage)).layout(pipeline.layout);
        // SAFETY: the layout was made from the shader's own interface.
        let made = unsafe { device.raw().create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
        pipeline.raw = device.named(made.map_err(|(_, result)| result).of(shader.name)?[0], shader.name);
        Ok(pipeline)
    }

    pub fn raster(device: &Device, name: &str, desc: &RasterDesc) -> Result<Self, GpuError> {
        use vk::{PipelineStageFlags2 as Stages, ShaderStageFlags as Stage};
        let shaders = [(desc.vertex, Stages::VERTEX_SHADER), (desc.fragment, Stages::FRAGMENT_SHADER)];
        let mut pipeline = Self::with_layout(device, name, Stage::VERTEX | Stage::FRAGMENT, &shaders)?;
        let values: Vec<vk::Bool32> = desc.switches.iter().map(|&on| on.into()).collect();
        let entry = |id| vk::SpecializationMapEntry { constant_id: id, offset: 4 * id, size: 4 };
        let entries: Vec<_> = (0..values.len() as u32).map(entry).collect();
        let switches = vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(&values));
        let (vertex, fragment) = (Module::new(device, desc.vertex)?, Module::new(device, desc.fragment)?);
        let stages = [vertex.stage(Stage::VERTEX), fragment.stage(Stage::FRAGMENT)];
        let stages = stages.map(|stage| stage.specialization_info(&switches));
        pipeline.raw = device.named(create_raster(device, desc, &stages, pipeline.layout).of(name)?, name);
        Ok(pipeline)
    }

    fn with_layout(
        device: &Device,
        name: &str,
        stages: vk::ShaderStageFlags,
        shaders: &[(&Shader, vk::PipelineStageFlags2)],
    ) -> Result<Self, GpuError> {
        let (raw, layout, set_layout) = Default::default();
        let (name, device) = (name.to_owned(), device.clone());
        let mut this =
            Self { name, bindings: Vec::new(), raw, identity: Identity::new(), layout, set_layout, stages, device };
        for &(shader, stage) in shaders {
            for binding in shader.interface().bindings {
                let access = access_of(binding.kind, stage);
                match this.bindings.iter_mut().find(|(known, _)| *known == binding) {
                    Some((_, known)) => *known = known.and(access),
                    None => this.bindings.push((binding, access)),
                }
            }
        }
        let describe = |(binding, _): &(Binding, Access)| {
            let slot = vk::DescriptorSetLayoutBinding::default().binding(binding.slot).descriptor_count(1);
            slot.descriptor_type(descriptor_type(binding.kind)).stage_flags(stages)
        };
        let slots: Vec<_> = this.bindings.iter().map(describe).collect();
        let push = [vk::PushConstantRange::default().stage_flags(stages).size(PUSH_BYTES)];
        let (device, name) = (&this.device, &this.name);
        // SAFETY: the counts are within the limits that were checked when the device was chosen.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&slots);
            this.set_layout = device.named(device.raw().create_descriptor_set_layout(&info, None).of(name)?, name);
            let sets = [this.set_layout];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&push);
            this.layout = device.named(device.raw().create_pipeline_layout(&info, None).of(name)?, name);
        }
        Ok(this)
    }

    pub(super) fn bind_point(&self) -> vk::PipelineBindPoint {
        match self.stages {
            vk::ShaderStageFlags::COMPUTE => vk::PipelineBindPoint::COMPUTE,
            _ => vk::PipelineBindPoint::GRAPHICS,
        }
    }
}

fn create_raster(
    device: &Device,
    desc: &RasterDesc,
    stages: &[vk::PipelineShaderStageCreateInfo],
    layout: vk::PipelineLayout,
) -> Result<vk::Pipeline, vk::Result> {
    let input = vk::PipelineVertexInputStateCreateInfo::default();
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(desc.topology);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().cull_mode(desc.cull).line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(desc.depth.is_some())
        .depth_write_enable(matches!(desc.depth, Some(DepthUse::Write(_))))
        .depth_compare_op(vk::CompareOp::GREATER);
    let blend = vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(vk::ColorComponentFlags::RGBA)
        .blend_enable(desc.additive)
        .src_color_blend_factor(vk::BlendFactor::ONE)
        .dst_color_blend_factor(vk::BlendFactor::ONE)
        .dst_alpha_blend_factor(vk::BlendFactor::ONE);
    let blends = vec![blend; desc.colors.len()];
    let blending = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let dynamic = [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
    let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
    let mut formats = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(desc.colors);
    if let Some(DepthUse::Write(format) | DepthUse::Test(format)) = desc.depth {
        formats.depth_attachment_format = format;
    }
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(stages)
        .vertex_input_state(&input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .depth_stencil_state(&depth)
        .color_blend_state(&blending)
        .dynamic_state(&dynamic)
        .layout(layout)
        .push_next(&mut formats);
    // SAFETY: the layout was made from the shaders' own interfaces, and no state needs an optional feature.
    let made = unsafe { device.raw().create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
    made.map(|pipelines| pipelines[0]).map_err(|(_, result)| result)
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        self.device.retire(Retired::Pipeline(self.raw));
        self.device.retire(Retired::PipelineLayout(self.layout));
        self.device.retire(Retired::SetLayout(self.set_layout));
    }
}
