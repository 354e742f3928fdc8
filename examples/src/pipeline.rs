//! An application's own pipelines and passes.

use throng::ash::Device;
use throng::ash::vk::{self, ImageLayout as Layout, ShaderStageFlags as Stages};
use throng::embed::{DepthOrder, Draw, IndirectDraws, VERTEX_BINDINGS};
use throng_shaders::Shader;

use crate::{Host, Image, Result};

/// A pipeline with push constants and one descriptor set, of as many storage buffers as a [`Draw`] has.
pub struct Pipeline<'a> {
    host: &'a Host,
    raw: vk::Pipeline,
    layout: vk::PipelineLayout,
    set: vk::DescriptorSetLayout,
    point: vk::PipelineBindPoint,
}

fn stage(host: &Host, stage: Stages, shader: &Shader) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
    // SAFETY: the words are SPIR-V.
    let module = unsafe {
        host.lent.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&shader.words()), None)
    }?;
    Ok(vk::PipelineShaderStageCreateInfo::default()
        .stage(stage)
        .name(c"main")
        .module(host.own(module, Device::destroy_shader_module)))
}

impl<'a> Pipeline<'a> {
    fn laid_out(host: &'a Host, point: vk::PipelineBindPoint) -> Result<Self> {
        let binding = vk::DescriptorSetLayoutBinding::default()
            .descriptor_type(vk::DescriptorType::STORAGE_BUFFER)
            .descriptor_count(1);
        let bindings = Vec::from_iter(
            (0..VERTEX_BINDINGS).map(|at| binding.binding(at).stage_flags(Stages::VERTEX | Stages::COMPUTE)),
        );
        let device = &host.lent.device;
        let push = [vk::PushConstantRange::default().stage_flags(Stages::ALL).size(80)];
        // SAFETY: a device that runs Throng allows that many buffers.
        unsafe {
            let set = device.create_descriptor_set_layout(
                &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings),
                None,
            )?;
            let sets = [host.own(set, Device::destroy_descriptor_set_layout)];
            let layout = device.create_pipeline_layout(
                &vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&push),
                None,
            )?;
            Ok(Self {
                host,
                raw: vk::Pipeline::null(),
                layout: host.own(layout, Device::destroy_pipeline_layout),
                set,
                point,
            })
        }
    }

    /// Makes a compute pipeline.
    pub fn compute(host: &'a Host, shader: &Shader) -> Result<Self> {
        let this = Self::laid_out(host, vk::PipelineBindPoint::COMPUTE)?;
        let info =
            vk::ComputePipelineCreateInfo::default().stage(stage(host, Stages::COMPUTE, shader)?).layout(this.layout);
        // SAFETY: the layout has all that the examples' shaders bind.
        let made = unsafe { host.lent.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) };
        Ok(Self { raw: host.own(made.map_err(|(_, error)| error)?[0], Device::destroy_pipeline), ..this })
    }

    /// Makes a graphics pipeline that draws both sides of a vertex shader's triangles into images like `color`, with a
    /// depth test.
    pub fn graphics(host: &'a Host, vertex: &Shader, color: &Image, order: DepthOrder) -> Result<Self> {
        let this = Self::laid_out(host, vk::PipelineBindPoint::GRAPHICS)?;
        let stages = [
            stage(host, Stages::VERTEX, vertex)?,
            stage(host, Stages::FRAGMENT, &throng_shaders::EXAMPLES_PAINT_FRAG)?,
        ];
        let formats = [color.format];
        let input = vk::PipelineVertexInputStateCreateInfo::default();
        let [width, height] = color.size;
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&formats)
            .depth_attachment_format(vk::Format::D32_SFLOAT);
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let whole = [vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0)];
        let scissors = [vk::Extent2D { width, height }.into()];
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&whole).scissors(&scissors);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(color.samples);
        let nearer = if order == DepthOrder::Reversed { vk::CompareOp::GREATER } else { vk::CompareOp::LESS };
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(nearer);
        let opaque = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&opaque);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .layout(this.layout)
            .push_next(&mut rendering);
        // SAFETY: as for `compute`.
        let made = unsafe { host.lent.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
        Ok(Self { raw: host.own(made.map_err(|(_, error)| error)?[0], Device::destroy_pipeline), ..this })
    }

    /// Binds it, with these buffers from binding 0 and these push constants.
    ///
    /// # Safety
    /// `commands` is recording, and the buffers last until it has run.
    pub unsafe fn bind(
        &self,
        commands: vk::CommandBuffer,
        buffers: &[vk::Buffer],
        push: &[impl bytemuck::Pod],
    ) -> Result {
        let device = &self.host.lent.device;
        let ty = vk::DescriptorType::STORAGE_BUFFER;
        let sizes = [vk::DescriptorPoolSize { ty, descriptor_count: VERTEX_BINDINGS }];
        // SAFETY: it is the caller's promise.
        unsafe {
            // A real renderer would keep a pool for each frame in flight.
            let pool = device.create_descriptor_pool(
                &vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes),
                None,
            )?;
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(self.host.own(pool, Device::destroy_descriptor_pool));
            let sets = device.allocate_descriptor_sets(&info.set_layouts(&[self.set]))?;
            for (binding, &buffer) in (0..).zip(buffers) {
                let write = vk::WriteDescriptorSet::default().dst_set(sets[0]).dst_binding(binding).descriptor_type(ty);
                device.update_descriptor_sets(
                    &[write.buffer_info(&[vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }])],
                    &[],
                );
            }
            device.cmd_bind_pipeline(commands, self.point, self.raw);
            device.cmd_bind_descriptor_sets(commands, self.point, self.layout, 0, &sets, &[]);
            device.cmd_push_constants(commands, self.layout, Stages::ALL, 0, bytemuck::cast_slice(push));
        }
        Ok(())
    }

    /// Draws one of a model's lists with Throng's skinned vertices.
    ///
    /// # Safety
    /// `commands` is within [`Host::render`], and the draw is of the last call on the recording.
    pub unsafe fn draw(&self, commands: vk::CommandBuffer, draw: &Draw, list: IndirectDraws, push: &[f32]) -> Result {
        let device = &self.host.lent.device;
        // SAFETY: it is the caller's promise.
        unsafe {
            self.bind(commands, &draw.buffers, push)?;
            device.cmd_bind_index_buffer(commands, draw.indices, 0, vk::IndexType::UINT32);
            device.cmd_draw_indexed_indirect(commands, list.buffer, list.offset, list.count, list.stride);
        }
        Ok(())
    }
}

impl Host {
    /// Clears the images to `background` and to the far plane, and draws into them.
    ///
    /// # Safety
    /// `commands` is recording, outside rendering.
    pub unsafe fn render(
        &self,
        commands: vk::CommandBuffer,
        color: &Image,
        depth: &Image,
        background: [f32; 4],
        order: DepthOrder,
        draw: impl FnOnce() -> Result,
    ) -> Result {
        let cleared = |image: &Image, layout, value| {
            // SAFETY: it is the caller's promise.
            unsafe { image.change_to(commands, layout) };
            let attachment = vk::RenderingAttachmentInfo::default().image_view(image.view).image_layout(layout);
            attachment.load_op(vk::AttachmentLoadOp::CLEAR).store_op(vk::AttachmentStoreOp::STORE).clear_value(value)
        };
        let far = vk::ClearDepthStencilValue { depth: f32::from(order == DepthOrder::Standard), stencil: 0 };
        let area = vk::Extent2D { width: color.size[0], height: color.size[1] }.into();
        let colors = [cleared(
            color,
            Layout::COLOR_ATTACHMENT_OPTIMAL,
            vk::ClearValue { color: vk::ClearColorValue { float32: background } },
        )];
        let depth = cleared(depth, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL, vk::ClearValue { depth_stencil: far });
        let info = vk::RenderingInfo::default()
            .render_area(area)
            .layer_count(1)
            .color_attachments(&colors)
            .depth_attachment(&depth);
        // SAFETY: the images are in those layouts.
        unsafe {
            self.lent.device.cmd_begin_rendering(commands, &info);
            let drawn = draw();
            self.lent.device.cmd_end_rendering(commands);
            drawn
        }
    }
}
