// What a character's vertex hands to the G-buffer.

#include "surface/pull.glsl"
#include "common/material.glsl"

layout(binding = 5) readonly buffer Looks { CharacterLook looks[]; };

// Zero where the face is shaded flat.
layout(location = 0) out vec3 normal;
layout(location = 1) out vec4 color;
// Texture coordinates, metallic, and roughness, which is negative if the surface is unlit.
layout(location = 2) out vec4 material;

// The position and the normal are in model space.
void emit(Instance instance, vec3 position, vec3 model_normal) {
    CharacterTransform transform = transforms[instance.character];
    VertexAttributes fixed_part = attributes[gl_VertexIndex];

    gl_Position = clip_from_view(view_from_world(world_from_model(transform, position)));
    gl_PointSize = 1.0;
    normal = normalize(rotate(transform.rotation, model_normal * (max3(transform.scale) / transform.scale)));
    if ((fixed_part.surface & SURFACE_FLAT) != 0u) normal = vec3(0.0);
    color = tinted_color(fixed_part, unpack_tint(looks[instance.character].tint));
    material = vec4(fixed_part.uv, unpackUnorm4x8(fixed_part.surface).xy);
    if ((fixed_part.surface & SURFACE_UNLIT) != 0u) material.w = -1.0;
}
