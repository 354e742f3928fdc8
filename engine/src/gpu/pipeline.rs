//! Pipelines, whose bindings are read from their shaders.

use ash::vk;
use throng_shaders::{Binding, BindingKind, Paging, Shader};

use super::device::Retired;
use super::error::VulkanResultExt;
use super::identity::Identity;
use super::{Access, Blend, DepthUse, Device, GpuError, PipelineDesc};

/// Every device has this much room for push constants.
const PUSH_BYTES: u32 = 128;

pub(crate) struct Pipeline {
    pub name: String,
    /// Each descriptor, with what the shaders do to it.
    pub bindings: Vec<(&'static Binding, Access)>,
    pagings: Vec<Paging>,
    pub(super) raw: vk::Pipeline,
    pub(super) identity: Identity,
    pub(super) layout: vk::PipelineLayout,
    pub(super) set_layout: vk::DescriptorSetLayout,
    /// Of the texture table's set; null unless the pipeline is bindless.
    table_layout: vk::DescriptorSetLayout,
    pub(super) stages: vk::ShaderStageFlags,
    device: Device,
}

/// A shader module, which is needed only while a pipeline is made.
struct Module<'a> {
    raw: vk::ShaderModule,
    device: &'a Device,
}

impl<'a> Module<'a> {
    fn new(device: &'a Device, shader: &Shader, words: &[u32]) -> Result<Self, GpuError> {
        // SAFETY: the SPIR-V is shaderc's, perhaps paged, and so valid.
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

fn access_of(kind: BindingKind, stage: vk::ShaderStageFlags) -> Access {
    let stages = match stage {
        vk::ShaderStageFlags::VERTEX => vk::PipelineStageFlags2::VERTEX_SHADER,
        vk::ShaderStageFlags::FRAGMENT => vk::PipelineStageFlags2::FRAGMENT_SHADER,
        _ => vk::PipelineStageFlags2::COMPUTE_SHADER,
    };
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
        let mut pipeline = Self::unmade(device, desc);
        pipeline.make_layout(desc)?;
        let module = |(shader, stage)| {
            Ok((Module::new(device, shader, &throng_shaders::paged(code(shader), &desc.pagings))?, stage))
        };
        let modules = desc.shaders().map(module).collect::<Result<Vec<_>, GpuError>>()?;

        // Every constant is given. Vulkan ignores those that a shader lacks.
        let values: Vec<vk::Bool32> = desc.specialization.values().map(u32::from).collect();
        let size = size_of::<vk::Bool32>();
        let entry = |id: usize| vk::SpecializationMapEntry { constant_id: id as u32, offset: (id * size) as u32, size };
        let entries: Vec<_> = (0..values.len()).map(entry).collect();
        let specialization =
            vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(&values));
        let stages: Vec<_> =
            modules.iter().map(|(module, stage)| module.stage(*stage).specialization_info(&specialization)).collect();

        let context = &device.gpu().0;
        let mut feedback = vk::PipelineCreationFeedback::default();
        let mut stage_feedback = vec![feedback; stages.len()];
        let mut feedback_info = vk::PipelineCreationFeedbackCreateInfo::default()
            .pipeline_creation_feedback(&mut feedback)
            .pipeline_stage_creation_feedbacks(&mut stage_feedback);
        let creation = Creation {
            stages: &stages,
            layout: pipeline.layout,
            flags: if context.options.pipeline_statistics {
                vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR
            } else {
                vk::PipelineCreateFlags::empty()
            },
            feedback: (!context.adapter.is_before_1_3).then_some(&mut feedback_info),
        };
        let made = match desc.fragment {
            Some(_) => create_raster(device, desc, creation),
            None => create_compute(device, creation),
        };
        pipeline.raw = device.named(made.map_err(|(_, result)| result).of(&pipeline.name)?[0], &pipeline.name);
        context.pipeline_cache.count(feedback);
        Ok(pipeline)
    }

    /// One that knows its bindings and has no Vulkan objects, which is all that a dry run needs.
    pub fn unmade(device: &Device, desc: &PipelineDesc) -> Self {
        // Each shader's bindings have numbers of their own, so what both use is bound twice.
        let bindings_of = |(shader, stage): (&Shader, _)| {
            shader.interface().bindings.iter().map(move |binding| (binding, access_of(binding.kind, stage)))
        };
        Self {
            name: desc.name(),
            bindings: desc.shaders().flat_map(bindings_of).collect(),
            pagings: desc.pagings.clone(),
            raw: vk::Pipeline::null(),
            identity: Identity::new(),
            layout: vk::PipelineLayout::null(),
            set_layout: vk::DescriptorSetLayout::null(),
            table_layout: vk::DescriptorSetLayout::null(),
            stages: desc.shaders().fold(vk::ShaderStageFlags::empty(), |stages, (_, stage)| stages | stage),
            device: device.clone(),
        }
    }

    pub(super) fn paging_of(&self, binding: &Binding) -> Option<&Paging> {
        self.pagings.iter().find(|paging| paging.slot == binding.slot)
    }

    pub(super) fn descriptor_count(&self, binding: &Binding) -> u32 {
        self.paging_of(binding).map_or(1, |paging| paging.pages)
    }

    fn make_layout(&mut self, desc: &PipelineDesc) -> Result<(), GpuError> {
        let (device, name) = (&self.device, &self.name);
        let mut slots = Vec::new();
        for (shader, stage) in desc.shaders() {
            let mut storage_buffers = 0;
            for binding in &shader.interface().bindings {
                let count = self.descriptor_count(binding);
                let slot = vk::DescriptorSetLayoutBinding::default().binding(binding.slot).descriptor_count(count);
                slots.push(slot.descriptor_type(descriptor_type(binding.kind)).stage_flags(stage));
                if descriptor_type(binding.kind) == vk::DescriptorType::STORAGE_BUFFER {
                    storage_buffers += u64::from(count);
                }
            }
            let limit = device.limits().max_per_stage_descriptor_storage_buffers.into();
            if storage_buffers > limit {
                let unit = "storage buffers, with the pages of the large ones";
                return Err(GpuError::TooLarge { what: name.clone(), needed: storage_buffers, limit, unit });
            }
        }
        let push = [vk::PushConstantRange::default().stage_flags(self.stages).size(PUSH_BYTES)];
        // SAFETY: the counts are within the device's limits.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&slots);
            self.set_layout = device.named(device.raw().create_descriptor_set_layout(&info, None).of(name)?, name);
            let mut sets = vec![self.set_layout];
            if desc.is_bindless() {
                self.table_layout = super::texture_table::make_layout(device)?;
                sets.push(self.table_layout);
            }
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&push);
            self.layout = device.named(device.raw().create_pipeline_layout(&info, None).of(name)?, name);
        }
        Ok(())
    }

    pub(super) fn bind_point(&self) -> vk::PipelineBindPoint {
        match self.stages {
            vk::ShaderStageFlags::COMPUTE => vk::PipelineBindPoint::COMPUTE,
            _ => vk::PipelineBindPoint::GRAPHICS,
        }
    }
}

/// What both kinds of pipeline are made with.
struct Creation<'a, 'b> {
    stages: &'a [vk::PipelineShaderStageCreateInfo<'a>],
    layout: vk::PipelineLayout,
    flags: vk::PipelineCreateFlags,
    /// Where the driver says whether it found the pipeline in the cache.
    feedback: Option<&'a mut vk::PipelineCreationFeedbackCreateInfo<'b>>,
}

type Created = Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>;

fn create_compute(device: &Device, Creation { stages, layout, flags, feedback }: Creation) -> Created {
    let mut info = vk::ComputePipelineCreateInfo::default().stage(stages[0]).layout(layout).flags(flags);
    if let Some(feedback) = feedback {
        info = info.push_next(feedback);
    }
    // SAFETY: the layout was made from the shader's own interface.
    unsafe { device.raw().create_compute_pipelines(device.gpu().0.pipeline_cache.raw, &[info], None) }
}

fn create_raster(
    device: &Device,
    PipelineDesc { state: desc, formats, .. }: &PipelineDesc,
    Creation { stages, layout, flags, feedback }: Creation,
) -> Created {
    let has_depth = formats.depth != vk::Format::UNDEFINED;
    let colors = &formats.colors;
    let colors = &colors[..colors.partition_point(|&format| format != vk::Format::UNDEFINED)];
    let input = vk::PipelineVertexInputStateCreateInfo::default();
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(desc.topology);
    let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let raster = vk::PipelineRasterizationStateCreateInfo::default()
        .cull_mode(desc.cull)
        .depth_bias_enable(desc.has_depth_bias)
        .line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(vk::SampleCountFlags::from_raw(formats.samples));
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
        .src_alpha_blend_factor(vk::BlendFactor::ONE)
        .dst_alpha_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA);
    let blends = vec![blend; colors.len()];
    let blending = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let mut dynamic = vec![vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
    dynamic.extend(desc.has_depth_bias.then_some(vk::DynamicState::DEPTH_BIAS));
    let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
    let mut formats = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(colors)
        .depth_attachment_format(formats.depth);
    let mut info = vk::GraphicsPipelineCreateInfo::default()
        .flags(flags)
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
    if let Some(feedback) = feedback {
        info = info.push_next(feedback);
    }
    // SAFETY: the layout was made from the shaders' own interfaces, and no state needs an optional feature.
    unsafe { device.raw().create_graphics_pipelines(device.gpu().0.pipeline_cache.raw, &[info], None) }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        self.device.retire(Retired::Pipeline(self.raw));
        self.device.retire(Retired::PipelineLayout(self.layout));
        self.device.retire(Retired::SetLayout(self.set_layout));
        self.device.retire(Retired::SetLayout(self.table_layout));
    }
}
