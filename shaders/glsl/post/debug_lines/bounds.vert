#version 460
// 24 invocations outline the box that culling gave one visible instance: green if the camera needs it, grey if only a
// shadow does.

#include "visibility/select/bounds.glsl"

layout(binding = AUTO) readonly buffer VisibleInstances { VisibleInstance visible_instances[]; };
layout(binding = AUTO) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) readonly buffer Headers { CharacterHeader headers[]; };
layout(binding = AUTO) readonly buffer Playbacks { CharacterPlayback playbacks[]; };
layout(binding = AUTO) readonly buffer Models { ModelInfo models[]; };
layout(binding = AUTO) readonly buffer Clips { ClipInfo clips[]; };

// Not every device has subgroup operations in this stage.
#define READ_SHARED_ROW(row, table, index) row = table[index]
#include "visibility/select/extent.glsl"

layout(location = 0) out vec3 ink;

void main() {
    VisibleInstance visible = visible_instances[gl_InstanceIndex];
    ClipInfo clip = extent_of(visible.character, models[headers[visible.character].model]);
    Box box = box_of(transforms[visible.character], clip.box_center, clip.box_half);
    vec3 corner = vec3(ivec3(gl_VertexIndex) >> ivec3(0, 1, 2) & 1) * 2.0 - 1.0;
    corner = gl_VertexIndex < 8 ? corner : gl_VertexIndex < 16 ? corner.yzx : corner.zxy;
    gl_Position = unjittered_clip_from_view(view_from_world(box.center + box.axes * corner));
    ink = (visible.flags & VISIBLE_CAMERA) != 0u ? vec3(0.1, 1.0, 0.2) : vec3(0.3);
}
