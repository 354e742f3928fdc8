//! Pipelines, whose bindings are read from their shaders.

use ash::vk;
use throng_shaders::layout::spec::{self, Specialization};
use throng_shaders::{Binding, BindingKind, Shader};

use super::device::Retired;
use super::error::VulkanResultExt;
use super::identity::Identity;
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

/// How a draw uses the depth attachment. Throng's depth is reversed: the greater value is nearer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum DepthUse {
    /// Tests depth and writes it.
    #[default]
    Write,
    /// Tests depth without writing it.
    Test,
    /// Tests and writes an application's depth, in which the lesser value is nearer.
    WriteLesser,
    /// Writes depth without a test.
    Replace,
}

/// How a fragment's colour meets what is there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Blend {
    #[default]
    Replace,
    /// The colour is premultiplied, so an alpha of 0 adds it.
    Over,
}

/// The fixed-function state of a draw. The default is opaque triangles, without culling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RasterState {
    pub topology: vk::PrimitiveTopology,
    pub cull: vk::CullModeFlags,
    /// It applies only if there is a depth attachment.
    pub depth: DepthUse,
    pub blend: Blend,
}

impl RasterState {
    const OPAQUE: Self = Self {
        topology: vk::PrimitiveTopology::TRIANGLE_LIST,
        cull: vk::CullModeFlags::NONE,
        depth: DepthUse::Write,
        blend: Blend::Replace,
    };

    /// Triangles of either facing, with premultiplied alpha.
    pub const BLENDED: Self = Self { blend: Blend::Over, ..Self::OPAQUE };
}

impl Default for RasterState {
    fn default() -> Self {
        Self::OPAQUE
    }
}

/// The formats of the attachments that a pipeline draws to. Unused ones are `UNDEFINED`, and come last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Formats {
    pub colors: [vk::Format; 4],
    pub depth: vk::Format,
}

/// All that a pipeline is made from, and so its key in the pipeline cache.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PipelineDesc {
    /// A compute shader, or the vertex shader of `fragment`.
    pub shader: &'static Shader,
    pub fragment: Option<&'static Shader>,
    pub specialization: Specialization,
    pub state: RasterState,
    pub formats: Formats,
}

/// A shader module, which is needed only while a pipeline is made.
struct Module<'a> {
    raw: vk::ShaderModule,
    device: &'a Device,
}

impl<'a> Module<'a> {
    fn new(device: &'a Device, shader: &Shader, words: &[u32]) -> Result<Self, GpuError> {
        // SAFETY: the SPIR-V is shaderc's, and so valid.
        let raw =
            unsafe { device.raw().create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None) };
        Ok(Self { raw: device.named(raw.of(shader.name)?, shader.name), device })
    }

    fn stage(&self, stage: vk::ShaderStageFlags) -> vk::PipelineShaderStageCreateInfo<'static> {
        vk::PipelineShaderStageCreateInfo::default().stage(stage).module(self.raw).name(c"main")
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        // SAFETY: a pipeline does not need its modules once it is made.
        unsafe { self.device.raw().destroy_shader_module(self.raw, None) }
    }
}

pub(super) fn descriptor_type(kind: BindingKind) -> vk::DescriptorType {
    match kind {
        BindingKind::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
        BindingKind::Input | BindingKind::Output => vk::DescriptorType::STORAGE_BUFFER,
        BindingKind::Texture => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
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
    /// Makes a compute or graphics pipeline. `code` gives each shader's SPIR-V, which may have been hot-reloaded but
    /// must keep the shader's interface.
    pub fn new(
        device: &Device,
        desc: &PipelineDesc,
        code: &dyn Fn(&'static Shader) -> Vec<u32>,
    ) -> Result<Self, GpuError> {
        use vk::{PipelineStageFlags2 as Stages, ShaderStageFlags as Stage};
        let shader_name = desc.fragment.unwrap_or(desc.shader).name;
        let name = match desc.specialization {
            spec::NONE => shader_name.to_owned(),
            constants => format!("{shader_name} ({})", constants.names()),
        };
        // Every constant is given. Vulkan ignores those that a shader lacks.
        let values: Vec<vk::Bool32> = desc.specialization.values().map(u32::from).collect();
        let size = size_of::<vk::Bool32>();
        let entry = |id: usize| vk::SpecializationMapEntry { constant_id: id as u32, offset: (id * size) as u32, size };
        let entries: Vec<_> = (0..values.len()).map(entry).collect();
        let specialization =
            vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(&values));
        let first = Module::new(device, desc.shader, &code(desc.shader))?;
        let mut pipeline;
        let made;
        if let Some(fragment) = desc.fragment {
            let shaders = [(desc.shader, Stages::VERTEX_SHADER), (fragment, Stages::FRAGMENT_SHADER)];
            pipeline = Self::with_layout(device, &name, Stage::VERTEX | Stage::FRAGMENT, &shaders)?;
            let fragment = Module::new(device, fragment, &code(fragment))?;
            let stages = [first.stage(Stage::VERTEX), fragment.stage(Stage::FRAGMENT)];
            made =
                create_raster(device, desc, &stages.map(|it| it.specialization_info(&specialization)), pipeline.layout);
        } else {
            pipeline = Self::with_layout(device, &name, Stage::COMPUTE, &[(desc.shader, Stages::COMPUTE_SHADER)])?;
            let stage = first.stage(Stage::COMPUTE).specialization_info(&specialization);
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(pipeline.layout);
            // SAFETY: the layout was made from the shader's own interface.
            made = unsafe { device.raw().create_compute_pipelines(device.gpu().0.pipeline_cache, &[info], None) };
        }
        pipeline.raw = device.named(made.map_err(|(_, result)| result).of(&name)?[0], &name);
        Ok(pipeline)
    }

    fn with_layout(
        device: &Device,
        name: &str,
        stages: vk::ShaderStageFlags,
        shaders: &[(&Shader, vk::PipelineStageFlags2)],
    ) -> Result<Self, GpuError> {
        let mut this = Self {
            name: name.to_owned(),
            bindings: Vec::new(),
            raw: vk::Pipeline::null(),
            identity: Identity::new(),
            layout: vk::PipelineLayout::null(),
            set_layout: vk::DescriptorSetLayout::null(),
            stages,
            device: device.clone(),
        };
        // Each shader's bindings have numbers of their own, so what both use is bound twice.
        let mut slots = Vec::new();
        for &(shader, stage) in shaders {
            let shader_stage = match stage {
                vk::PipelineStageFlags2::VERTEX_SHADER => vk::ShaderStageFlags::VERTEX,
                vk::PipelineStageFlags2::FRAGMENT_SHADER => vk::ShaderStageFlags::FRAGMENT,
                _ => vk::ShaderStageFlags::COMPUTE,
            };
            for binding in shader.interface().bindings {
                let slot = vk::DescriptorSetLayoutBinding::default().binding(binding.slot).descriptor_count(1);
                slots.push(slot.descriptor_type(descriptor_type(binding.kind)).stage_flags(shader_stage));
                let access = access_of(binding.kind, stage);
                this.bindings.push((binding, access));
            }
        }
        let push = [vk::PushConstantRange::default().stage_flags(stages).size(PUSH_BYTES)];
        let device = &this.device;
        let name = &this.name;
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
    PipelineDesc { state: desc, formats, .. }: &PipelineDesc,
    stages: &[vk::PipelineShaderStageCreateInfo],
    layout: vk::PipelineLayout,
) -> Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)> {
    let has_depth = formats.depth != vk::Format::UNDEFINED;
    let colors = &formats.colors;
    let colors = &colors[..colors.partition_point(|&format| format != vk::Format::UNDEFINED)];
    let input = vk::PipelineVertexInputStateCreateInfo::default();
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(desc.topology);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().cull_mode(desc.cull).line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(has_depth)
        .depth_write_enable(has_depth && desc.depth != DepthUse::Test)
        .depth_compare_op(match desc.depth {
            DepthUse::Write | DepthUse::Test => vk::CompareOp::GREATER,
            DepthUse::WriteLesser => vk::CompareOp::LESS,
            DepthUse::Replace => vk::CompareOp::ALWAYS,
        });
    let blend = vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(vk::ColorComponentFlags::RGBA)
        .blend_enable(desc.blend == Blend::Over)
        .src_color_blend_factor(vk::BlendFactor::ONE)
        .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
        .dst_alpha_blend_factor(vk::BlendFactor::ONE);
    let blends = vec![blend; colors.len()];
    let blending = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let dynamic = [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
    let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
    let mut formats = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(colors)
        .depth_attachment_format(formats.depth);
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
    unsafe { device.raw().create_graphics_pipelines(device.gpu().0.pipeline_cache, &[info], None) }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        self.device.retire(Retired::Pipeline(self.raw));
        self.device.retire(Retired::PipelineLayout(self.layout));
        self.device.retire(Retired::SetLayout(self.set_layout));
    }
}
