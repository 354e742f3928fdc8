#version 460
// One invocation writes the query for one of the wearer's joints that one simulated cloth needs, if the cloth is of the
// model in `argument`.

#include "simulate/cloth/slots.glsl"
#include "common/joint_query.glsl"

layout(binding = AUTO) readonly buffer Shape { ClothShape shape; };
layout(binding = AUTO) writeonly buffer JointQueries { Attachment joint_queries[]; };

void main() {
    uint slot = invocation_index() / MAX_CLOTH_JOINTS;
    uint joint = invocation_index() % MAX_CLOTH_JOINTS;
    if (slot >= slots.length() || slots[slot].record == 0u || joint >= shape.joint_count) return;
    ClothRecord record = records[slots[slot].record - 1u];
    if (headers[record.character - 1u].model != params.argument || record.wearer == NONE) return;
    joint_queries[invocation_index()] = joint_query_of(record.wearer, shape.joints[joint]);
}
