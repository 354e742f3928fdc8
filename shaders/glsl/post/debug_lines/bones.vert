#version 460
// Two invocations make the line from one joint to its parent, from yellow to red.

#include "common/view.glsl"

layout(binding = AUTO) readonly buffer JointQueries { Attachment joint_queries[]; };
layout(binding = AUTO) readonly buffer JointResults { Affine joint_results[]; };

layout(location = 0) out vec3 ink;

void main() {
    uint own = uint(gl_VertexIndex) / 2u;
    uint end = uint(gl_VertexIndex) % 2u;
    Affine joint = joint_results[end == 0u ? own : joint_queries[own].child];
    vec3 world = vec3(joint.rows[0].w, joint.rows[1].w, joint.rows[2].w) - view.eye;
    gl_Position = joint_queries[own].depth == 0u
        ? vec4(2.0, 2.0, 2.0, 1.0)
        : unjittered_clip_from_view(view_from_world(world));
    ink = end == 0u ? vec3(1.0, 1.0, 0.1) : vec3(1.0, 0.1, 0.0);
}
