#version 460
// One invocation copies one depth between the lights' atlas and its cache of scenery.

layout(binding = AUTO) uniform sampler2DArray source;
layout(location = 0) flat in ivec2 to_source;

void main() {
    // A helper invocation may lie outside the image.
    ivec2 at = clamp(ivec2(gl_FragCoord.xy) + to_source, ivec2(0), textureSize(source, 0).xy - 1);
    gl_FragDepth = texelFetch(source, ivec3(at, 0), 0).r;
}
