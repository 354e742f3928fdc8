//! The application's own scene, in plain wgpu: a red wall under a blue sky.

use throng::glam::{Mat4, vec3};
use throng_wgpu::wgpu;

pub fn draw(
    device: &wgpu::Device,
    [color, depth]: [&wgpu::TextureView; 2],
    clip_from_world: Mat4,
) -> wgpu::CommandBuffer {
    // Clip space's Y is up in wgpu, and down in Vulkan.
    let matrix = (Mat4::from_scale(vec3(1.0, -1.0, 1.0)) * clip_from_world).to_cols_array().map(|it| format!("{it:?}"));
    let source = format!(
        "@vertex fn place(@builtin(vertex_index) at: u32) -> @builtin(position) vec4f {{
            return mat4x4f({}) * vec4f(5.0 * f32(at % 2) - 2.5, 2.2 * f32(at / 2), -2.2, 1.0);
        }}
        @fragment fn paint() -> @location(0) vec4f {{ return vec4f(0.6, 0.0, 0.0, 1.0); }}",
        matrix.join(", ")
    );
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    let targets = &[Some(color.texture().format().into())];
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("wall"),
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets,
        }),
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: depth.texture().format(),
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });

    let (sky, store) = (wgpu::LoadOp::Clear(wgpu::Color { r: 0.3, g: 0.5, b: 0.8, a: 1.0 }), wgpu::StoreOp::Store);
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: color,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: sky, store },
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store }),
            stencil_ops: None,
        }),
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    pass.draw(0..4, 0..1);
    drop(pass);
    encoder.finish()
}
