// The buffer that town.cpp fills.
struct Box { vec4 center; vec4 size; vec4 color; };

layout(std430, binding = 0) readonly buffer Town {
    // The camera's, and then the sun's.
    mat4 clip_from_world[2];
    vec4 sun_direction;
    vec4 sun_light;
    vec4 ambient;
    Box boxes[];
};
