// Vertex animation: a vertex takes its position and normal from one texel, for the frame of the clip that its character is in.
// This is the vertex shader of the forward pass, and of the prepass pipeline, which draws shadows and the deferred G-buffer.

#import bevy_pbr::{mesh_functions, view_transformations::position_world_to_clip}
#ifdef PREPASS_PIPELINE
#import bevy_pbr::prepass_io::{Vertex, VertexOutput}
#import bevy_render::globals::Globals
@group(0) @binding(1) var<uniform> globals: Globals;
#else
#import bevy_pbr::{forward_io::{Vertex, VertexOutput}, mesh_view_bindings::globals}
#endif

// When the crowd starts, the clip's duration, its number of frames, and the number of vertices in each.
@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> clip: vec4<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(101) var frames: texture_2d<u32>;

// As `TEXTURE_WIDTH` in mod.rs.
const WIDTH: u32 = 4096u;

@vertex
fn vertex(vertex: Vertex) -> VertexOutput {
    // A character's tag is the bits of its phase, and the x of a vertex's position is its place in a frame.
    let phase = bitcast<f32>(mesh_functions::get_tag(vertex.instance_index)) + (globals.time - clip.x) / clip.y;
    let frame = u32(fract(phase) * clip.z + 0.5) % u32(clip.z);
    let index = frame * u32(clip.w) + u32(vertex.position.x);
    let texel = textureLoad(frames, vec2(index % WIDTH, index / WIDTH), 0);

    var out: VertexOutput;
    let world_from_local = mesh_functions::get_world_from_local(vertex.instance_index);
    out.world_position = world_from_local * vec4(bitcast<vec3<f32>>(texel.xyz), 1.0);
    out.position = position_world_to_clip(out.world_position.xyz);
    // Characters are not scaled, so normals need no inverse.
    let normal = (world_from_local * vec4(unpack4x8snorm(texel.w).xyz, 0.0)).xyz;
#ifndef PREPASS_PIPELINE
    out.world_normal = normal;
#endif
#ifdef NORMAL_PREPASS_OR_DEFERRED_PREPASS
    out.world_normal = normal;
#endif
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.unclipped_depth = out.position.z;
    out.position.z = min(out.position.z, 1.0);
#endif
#ifdef VERTEX_UVS_A
    out.uv = vertex.uv;
#endif
#ifdef VERTEX_COLORS
    out.color = vertex.color;
#endif
#ifdef VERTEX_OUTPUT_INSTANCE_INDEX
    out.instance_index = vertex.instance_index;
#endif
    return out;
}
