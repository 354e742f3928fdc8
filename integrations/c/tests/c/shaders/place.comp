#version 460
// The one invocation moves the character in slot 0 to x = 1.

struct Transform { vec3 position; uint pad0; vec4 rotation; vec3 scale; uint pad1; };
layout(binding = 0) buffer Transforms { Transform transforms[]; };

void main() {
    transforms[0].position.x = 1.0;
}
