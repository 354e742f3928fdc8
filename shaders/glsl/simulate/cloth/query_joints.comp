#version 460
// One invocation writes the query for one of the wearer's joints that one simulated cloth needs.

#include "simulate/cloth/slots.glsl"
#include "common/joint_query.glsl"

layout(binding = AUTO) readonly buffer Shapes { ClothShape shapes[]; };
layout(binding = AUTO) writeonly buffer JointQueries { Attachment joint_queries[]; };

void main() {
    uint slot = invocation_index() / MAX_CLOTH_JOINTS;
    uint joint = invocation_index() % MAX_CLOTH_JOINTS;
    if (slot >= slots.length() || slots[slot].record == 0u) return;
    ClothRecord record = records[slots[slot].record - 1u];
    uint model = headers[record.character - 1u].model;
    if (record.wearer == NONE || joint >= shapes[model].joint_count) return;
    joint_queries[invocation_index()] = joint_query_of(record.wearer, shapes[model].joints[joint]);
}
