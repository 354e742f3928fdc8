//! Reads back a camera's motion vectors.

use std::sync::{Arc, Mutex};

use bevy::core_pipeline::prepass::ViewPrepassTextures;
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_resource::{
    BindGroupEntries, BufferDescriptor, BufferUsages, MapMode, RawComputePipelineDescriptor, ShaderModuleDescriptor,
    ShaderSource,
};
use bevy::render::renderer::{RenderContext, ViewQuery};

use crate::stage::Stage;

const SHADER: &str = "
    @group(0) @binding(0) var motion: texture_2d<f32>;
    @group(0) @binding(1) var<storage, read_write> middle: vec2f;
    @compute @workgroup_size(1) fn main() { middle = textureLoad(motion, textureDimensions(motion) / 2, 0).xy; }";

/// The vector in the middle of the last picture that had any.
#[derive(Clone, Default, Resource)]
struct Middle(Arc<Mutex<Vec2>>);

pub fn watch_motion(app: &mut App) {
    let middle = Middle::default();
    app.insert_resource(middle.clone());
    app.sub_app_mut(RenderApp).insert_resource(middle).add_systems(Core3d, read.in_set(Core3dSystems::PostProcess));
}

fn read(prepass: ViewQuery<&ViewPrepassTextures>, middle: Res<Middle>, mut context: RenderContext) {
    let Some(motion) = &prepass.into_inner().motion_vectors else { return };
    let device = context.render_device().clone();
    let source = ShaderSource::Wgsl(SHADER.into());
    let pipeline = device.create_compute_pipeline(&RawComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_and_validate_shader_module(ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: default(),
        cache: None,
    });
    let [written, mapped] =
        [BufferUsages::STORAGE | BufferUsages::COPY_SRC, BufferUsages::COPY_DST | BufferUsages::MAP_READ].map(
            |usage| device.create_buffer(&BufferDescriptor { label: None, size: 8, usage, mapped_at_creation: false }),
        );
    let entries = BindGroupEntries::sequential((&motion.texture.default_view, written.as_entire_binding()));
    let bind_group = device.create_bind_group(None, &pipeline.get_bind_group_layout(0).into(), &entries);
    let encoder = context.command_encoder();
    let mut pass = encoder.begin_compute_pass(&default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &*bind_group, &[]);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&written, 0, &mapped, 0, 8);
    let (middle, buffer) = (middle.clone(), mapped.clone());
    encoder.map_buffer_on_submit(&mapped, MapMode::Read, .., move |_| {
        let bytes = buffer.get_mapped_range(..);
        let floats = [0, 1].map(|index| f32::from_ne_bytes(bytes.as_chunks().0[index]));
        *middle.0.lock().unwrap() = floats.into();
    });
}

impl Stage {
    pub fn motion_in_the_middle(&mut self) -> Vec2 {
        *self.world().resource::<Middle>().0.lock().unwrap()
    }
}
