// Builds a query for `simulate/attachments/`, which finds a character's joint whether or not the character is in
// view.

#include "layout.glsl"

Attachment joint_query_of(uint character, uint joint) {
    Affine identity = Affine(vec4[3](vec4(1.0, 0.0, 0.0, 0.0), vec4(0.0, 1.0, 0.0, 0.0), vec4(0.0, 0.0, 1.0, 0.0)));
    return Attachment(identity, 0u, character, joint, NONE, 0.0, 0.0, uvec2(0u));
}
