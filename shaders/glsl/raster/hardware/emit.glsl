// The body of a character's vertex shader for the camera: it writes the position and all the varyings.

#include "raster/hardware/pull.glsl"
#define VARYING out
#include "raster/hardware/varyings.glsl"

layout(binding = AUTO) readonly buffer Instances { Instance instances[]; };

// A blended surface is drawn twice, and must have the same depth both times.
invariant gl_Position;

// The position and the normal are in model space.
void emit(Instance instance, vec3 position, vec3 model_normal) {
    character = instance.character;
    CharacterTransform transform = transforms[instance.character];
    uint vertex = uint(gl_VertexIndex);
    uint outfit = outfit_of(instance.character);
    uint flags = attributes[vertex].surface;

    vec3 size = resizing_of(vertex, outfit);
    world = world_from_model(transform, size * position);
    gl_Position = is_hidden(vertex, outfit) ? vec4(2.0, 2.0, 2.0, 1.0) : clip_from_view(view_from_world(world));
    gl_PointSize = 1.0;
    normal = (flags & SURFACE_FLAT) != 0u ? vec3(0.0) : normalize(world_normal(transform, model_normal));
    color = color_of(vertex, outfit_tint(vertex, outfit), character_tint(instance.character));
    mask_owner = masked_owner(vertex, outfit);
    uvs = uvs_of(vertex);
    material_index = material_of(vertex);
    metallic_roughness = (flags & SURFACE_UNLIT) != 0u ? vec2(0.0, -1.0) : unpackUnorm4x8(flags).xy;
    emission = emission_of(vertex);
    tangent = TANGENTS ? unpack_tangent(skinned_tangents[instance.skinned_offset + vertex]) : vec4(0.0);
    tangent.xyz = safe_normalize(world_tangent(transform, tangent.xyz));
    previous_world = MOTION
        ? previous_world_position(instance.character, size * previous_position(instance.character, vertex), world)
        : vec3(0.0);
}
