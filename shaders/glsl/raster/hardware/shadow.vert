#version 460
// One invocation places one skinned vertex in one shadow view.

#include "raster/hardware/pull.glsl"

layout(push_constant) uniform Push { uint shadow_view; };
layout(binding = AUTO) readonly buffer Instances { Instance instances[]; };

layout(location = 0) out vec4 uvs;
layout(location = 1) out float alpha;
layout(location = 2) flat out uint material_index;

void main() {
    Instance instance = instances[gl_InstanceIndex];
    uint vertex = uint(gl_VertexIndex);
    uint outfit = outfit_of(instance.character);
    vec3 position = resizing_of(vertex, outfit) * skinned_vertices[instance.skinned_offset + vertex].position;
    vec3 world = world_from_model(transforms[instance.character], position);
    bool hidden = is_hidden(vertex, outfit);
    gl_Position = hidden ? vec4(2.0, 2.0, 2.0, 1.0) : caster_position(shadow_view, world);
    uvs = uvs_of(vertex);
    material_index = material_of(vertex);
    alpha = MASKED || BLENDED ? unpackUnorm4x8(attributes[vertex].color).a : 1.0;
}
