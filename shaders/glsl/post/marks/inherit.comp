#version 460
// One invocation gives one attachment its bearer's outline, unless it has its own. So one line goes around both.

#include "common/dispatch.glsl"
#include "post/marks/rules.glsl"

layout(binding = AUTO) readonly buffer Attachments { Attachment attachments[]; };

// `argument` has the depth of the attachments to take in its top 8 bits, and the length of their list below.
void main() {
    uint index = invocation_index();
    if (index >= (params.argument & 0xffffffu) || attachments[index].depth != params.argument >> 24) return;
    uint outline;
    find_marks(attachments[index].child, outline);
    // A bearer that is attached to nothing may be out of view, and then has no word.
    if (outline == 0u && attachments[index].depth == 1u) find_marks(attachments[index].parent, outline);
    else if (outline == 0u) outline = outlines[attachments[index].parent];
    outlines[attachments[index].child] = outline;
}
