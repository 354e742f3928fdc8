#version 460
// One invocation of an application's kernel puts one character on a circle.

layout(local_size_x = 64) in;

struct ThrongCharacterTransform { vec3 position; uint pad0; vec4 rotation; vec3 scale; uint pad1; };

layout(push_constant) uniform Push { uint first_slot; uint count; float radius_m; };
layout(binding = 0) buffer Transforms { ThrongCharacterTransform transforms[]; };

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= count) return;
    float bearing = 6.2831853 * float(index) / float(count);
    float facing = bearing + 1.5707963;
    transforms[first_slot + index].position = radius_m * vec3(sin(bearing), 0.0, cos(bearing));
    transforms[first_slot + index].rotation = vec4(0.0, sin(0.5 * facing), 0.0, cos(0.5 * facing));
}
