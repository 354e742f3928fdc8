// Asks `simulate/attachments.comp` for a character's joint, whether or not that is in view.

#include "layout.glsl"

Attachment joint_query_of(uint character, uint joint) {
    Affine same = Affine(vec4[3](vec4(1.0, 0.0, 0.0, 0.0), vec4(0.0, 1.0, 0.0, 0.0), vec4(0.0, 0.0, 1.0, 0.0)));
    return Attachment(same, 0u, character, joint, NONE, 0.0, 0.0, uvec2(0u));
}
