#version 460
// One invocation writes a joint query for each joint of one visible instance, if it is of the model in `argument` and
// large enough on screen. A query's `child` field is the index of the query for the joint's parent. Skeletons that do
// not fit are left out.

#include "common/dispatch.glsl"
#include "common/joint_query.glsl"

layout(push_constant) uniform Push { ModelParams params; };
layout(binding = AUTO) readonly buffer VisibleInstances { VisibleInstance visible_instances[]; };
layout(binding = AUTO) readonly buffer TotalsBlock { ViewTotals totals; };
layout(binding = AUTO) readonly buffer Headers { CharacterHeader headers[]; };
layout(binding = AUTO) readonly buffer Parents { uint parents[]; };
layout(binding = AUTO) buffer JointCount { uint joint_count; };
layout(binding = AUTO) writeonly buffer JointQueries { Attachment joint_queries[]; };

// The size bin of a character with a radius of 20 pixels. Smaller ones get no skeleton.
const uint LAST_BIN = 23u;

void main() {
    if (invocation_index() >= totals.visible_instances) return;
    VisibleInstance visible = visible_instances[invocation_index()];
    if ((visible.flags & VISIBLE_CAMERA) == 0u || visible.flags >> VISIBLE_BIN_SHIFT > LAST_BIN
            || headers[visible.character].model != params.argument) {
        return;
    }
    uint first = atomicAdd(joint_count, params.joint_count);
    if (first + params.joint_count > joint_queries.length()) return;
    for (uint joint = 0u; joint < params.joint_count; joint++) {
        Attachment query = joint_query_of(visible.character, joint);
        query.child = first + (parents[joint] == NONE ? joint : parents[joint]);
        joint_queries[first + joint] = query;
    }
}
