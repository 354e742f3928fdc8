#version 460
// One invocation asks for one of the wearer's joints that one slot's cloth needs, if that is of this model.

#include "simulate/cloth/slots.glsl"
#include "common/joint_query.glsl"

layout(binding = AUTO) readonly buffer Shape { ClothShape shape; };
layout(binding = AUTO) writeonly buffer JointQueries { Attachment joint_queries[]; };

void main() {
    uint s = invocation_index() / MAX_CLOTH_JOINTS, joint = invocation_index() % MAX_CLOTH_JOINTS;
    if (s >= slots.length() || slots[s].record == 0u || joint >= shape.joint_count) return;
    ClothRecord record = records[slots[s].record - 1u];
    if (headers[record.character - 1u].model != params.argument || record.wearer == NONE) return;
    joint_queries[invocation_index()] = joint_query_of(record.wearer, shape.joints[joint]);
}
