#version 460
// One invocation writes a joint query for each joint of one visible instance, if it is animated and large enough on
// screen. A query's `child` field is the index of the query for the joint's parent. Skeletons that do not fit are left
// out.

#include "common/dispatch.glsl"
#include "common/joint_query.glsl"

layout(binding = AUTO) readonly buffer Models { ModelInfo models[]; };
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
    if ((visible.flags & VISIBLE_CAMERA) == 0u || visible.flags >> VISIBLE_BIN_SHIFT > LAST_BIN) return;
    ModelInfo model = models[headers[visible.character].model];
    if (model.is_animated == 0u) return;
    uint first = atomicAdd(joint_count, model.joint_count);
    if (first + model.joint_count > joint_queries.length()) return;
    for (uint joint = 0u; joint < model.joint_count; joint++) {
        Attachment query = joint_query_of(visible.character, joint);
        uint parent = parents[model.first_parent + joint];
        query.child = first + (parent == NONE ? joint : parent);
        joint_queries[first + joint] = query;
    }
}
