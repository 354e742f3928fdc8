#version 460
// 24 invocations outline the box that culling gave one visible instance: green if the camera needs it, grey if only a
// shadow does.

#include "visibility/select/bounds.glsl"

layout(binding = AUTO) readonly buffer VisibleInstances { VisibleInstance visible_instances[]; };
layout(binding = AUTO) readonly buffer Places { uint places[]; };
layout(binding = AUTO) readonly buffer AllBounds { CharacterBounds character_bounds[]; };

layout(location = 0) out vec3 ink;

void main() {
    VisibleInstance visible = visible_instances[gl_InstanceIndex];
    Box box = unpack_box(character_bounds[places[visible.character]], view.eye);
    vec3 corner = vec3(ivec3(gl_VertexIndex) >> ivec3(0, 1, 2) & 1) * 2.0 - 1.0;
    corner = gl_VertexIndex < 8 ? corner : gl_VertexIndex < 16 ? corner.yzx : corner.zxy;
    gl_Position = unjittered_clip_from_view(view_from_world(box.center + box.axes * corner));
    ink = (visible.flags & VISIBLE_CAMERA) != 0u ? vec3(0.1, 1.0, 0.2) : vec3(0.3);
}
