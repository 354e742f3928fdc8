#version 460
// One invocation asks for the joints of one pick, if it is of the model in `argument` and large enough on screen. Each
// question's `child` is the question of its joint's parent. Those that do not fit are left out.

#include "common/dispatch.glsl"
#include "common/question.glsl"

layout(push_constant) uniform Push { ModelParams params; };
layout(binding = 1) readonly buffer Picks { Pick picks[]; };
layout(binding = 2) readonly buffer TallyBlock { Tally tally; };
layout(binding = 3) readonly buffer Looks { CharacterLook looks[]; };
layout(binding = 4) readonly buffer Parents { uint parents[]; };
layout(binding = 5) buffer Asked { uint asked; };
layout(binding = 6) writeonly buffer Questions { Attachment questions[]; };

// That of a radius of 20 pixels.
const uint LAST_BIN = 23u;

void main() {
    if (invocation_index() >= tally.picks) return;
    Pick pick = picks[invocation_index()];
    if ((pick.flags & PICK_CAMERA) == 0u || pick.flags >> PICK_BIN_SHIFT > LAST_BIN || looks[pick.character].model != params.argument) return;
    uint first = atomicAdd(asked, params.joint_count);
    if (first + params.joint_count > questions.length()) return;
    for (uint joint = 0u; joint < params.joint_count; joint++) {
        Attachment question = question_of(pick.character, joint);
        question.child = first + (parents[joint] == NONE ? joint : parents[joint]);
        questions[first + joint] = question;
    }
}
