#version 460
// One invocation asks for one of the wearer's joints that one slot's cloth needs, if that is of this model.

#include "cloth/slots.glsl"
#include "common/question.glsl"

layout(binding = 5) readonly buffer Shape { ClothShape shape; };
layout(binding = 6) writeonly buffer Questions { Attachment questions[]; };

void main() {
    uint s = invocation_index() / MAX_CLOTH_JOINTS, joint = invocation_index() % MAX_CLOTH_JOINTS;
    if (s >= slots.length() || slots[s].record == 0u || joint >= shape.joint_count) return;
    ClothRecord record = records[slots[s].record - 1u];
    if (looks[record.character - 1u].model != params.argument || record.wearer == NONE) return;
    questions[invocation_index()] = question_of(record.wearer, shape.joints[joint]);
}
