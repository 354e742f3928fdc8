#version 460
// One invocation places one skinned vertex in one cascade.

#include "surface/pull.glsl"

layout(constant_id = 1) const bool MASKED = false;

layout(push_constant) uniform Push { SurfaceParams params; };

// Texture coordinates and alpha.
layout(location = 0) out vec3 mask;

void main() {
    Instance instance = instances[gl_InstanceIndex];
    vec3 position = skinned_vertices[instance.skinned_offset + uint(gl_VertexIndex)].position;
    vec3 clip = cascade_from_world(params.cascade, vec4(world_from_model(transforms[instance.character], position), 1.0));
    // A caster between the sun and the cascade is flattened onto its near plane.
    gl_Position = vec4(clip.xy, min(clip.z, 1.0), 1.0);
    mask = vec3(0.0);
    if (MASKED) mask = vec3(attributes[gl_VertexIndex].uv, unpackUnorm4x8(attributes[gl_VertexIndex].color).a);
}
