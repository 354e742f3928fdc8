#version 460
// One invocation places one skinned vertex for the camera.

#include "raster/hardware/emit.glsl"

void main() {
    Instance instance = instances[gl_InstanceIndex];
    SkinnedVertex vertex = skinned_vertices[instance.skinned_offset + uint(gl_VertexIndex)];
    emit(instance, vertex.position, unpack_normal(vertex.normal));
}
