#version 460
// One invocation skins one vertex as it is drawn, the way most engines do. It is a yardstick for the skin kernel, and
// handles only the exact LOD of a scene's one model, without morphs or more than four influences.

#include "raster/hardware/emit.glsl"

layout(binding = AUTO) readonly buffer RestVertices { RestVertex rest_vertices[]; };
layout(binding = AUTO) readonly buffer Palettes { vec4 palettes[]; };
layout(binding = AUTO) readonly buffer Lods { LodInfo lods[]; };

#include "deform/skin/palette.glsl"

void main() {
    Instance instance = instances[gl_InstanceIndex];
    RestVertex rest = rest_vertices[gl_VertexIndex];
    uint job = instance.skinned_offset / lods[0].vertex_count;
    mat3x4 model_from_bind = mat3x4(0.0);
    for (int i = 0; i < 4; i++) {
        uint influence = rest.influences[i];
        if (influence != 0u) model_from_bind += matrix_of(job * lods[0].palette_size, influence) * weight_of(influence);
    }
    emit(instance, vec4(rest.position, 1.0) * model_from_bind,
        transform_normal(model_from_bind, unpack_normal(rest.normal)));
}
