// Reads Throng's skinned vertices in an application's vertex shader.
//
// Define THRONG_SET before including it to choose the descriptor set; the default is 0. Bindings 0 to 9 of that set are
// the storage buffers of a draw, in their order. The pipeline has no vertex input.
#ifndef THRONG_VERTEX_GLSL
#define THRONG_VERTEX_GLSL

#ifndef THRONG_SET
#define THRONG_SET 0
#endif

struct ThrongVertex {
    // In the world.
    vec3 position;
    // Of unit length; zero for a mesh without normals.
    vec3 normal;
    // Its w is the sign of the bitangent; all zero without a normal map.
    vec4 tangent;
    vec2 uv;
    vec2 second_uv;
    // Linear RGBA: the material's factor, the vertex's colour and the character's tints. Textures multiply it.
    vec4 color;
    float metallic;
    float roughness;
    vec3 emission;
    bool is_unlit;
    // It is of a part that this character hides, so put it outside the clip volume.
    bool is_hidden;
    // The character's slot.
    uint character;
    // Its place in Model::materials; the strongest one, where a coarse LOD has merged several. ~0u for none, and from
    // place 255 on.
    uint material;
};

// Of what follows, only bindings 0 to 2 and the two functions at the end stay the same in later versions.
struct ThrongInstance { uint character; uint skinned_offset; };
struct ThrongSkinnedVertex { vec3 position; uint normal; };
struct ThrongCharacterTransform { vec3 position; uint pad0; vec4 rotation; vec3 scale; uint pad1; };
struct ThrongVertexAttributes { vec2 uv; uint color; uint surface; };
struct ThrongVertexDetails { vec2 second_uv; uint tangent; uint glow; uint owner; float glow_scale; };
struct ThrongCharacterLook { uint tint; uint outfit; uint morphs; };
struct ThrongPreviousInstance { uint skinned_offset; uint was_there; };

#define THRONG_BUFFER(number) layout(std430, set = THRONG_SET, binding = number) readonly buffer
THRONG_BUFFER(0) ThrongInstances { ThrongInstance throng_instances[]; };
THRONG_BUFFER(1) ThrongSkinned { ThrongSkinnedVertex throng_skinned[]; };
THRONG_BUFFER(2) ThrongTransforms { ThrongCharacterTransform throng_transforms[]; };
THRONG_BUFFER(3) ThrongAttributes { ThrongVertexAttributes throng_attributes[]; };
THRONG_BUFFER(4) ThrongDetails { ThrongVertexDetails throng_details[]; };
THRONG_BUFFER(5) ThrongTangents { uint throng_tangents[]; };
THRONG_BUFFER(6) ThrongLooks { ThrongCharacterLook throng_looks[]; };
THRONG_BUFFER(7) ThrongOutfits { uint throng_outfits[]; };
THRONG_BUFFER(8) ThrongPreviousInstances { ThrongPreviousInstance throng_previous_instances[]; };
THRONG_BUFFER(9) ThrongPreviousTransforms { ThrongCharacterTransform throng_previous_transforms[]; };

vec3 throng_rotate(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

vec3 throng_place(ThrongCharacterTransform transform, vec3 position, vec3 origin) {
    return (transform.position - origin) + throng_rotate(transform.rotation, position * transform.scale);
}

vec3 throng_direction(uint packed) {
    vec2 e = unpackSnorm2x16(packed);
    vec3 n = vec3(e, 1.0 - abs(e.x) - abs(e.y));
    float fold = max(-n.z, 0.0);
    n.xy += mix(vec2(-fold), vec2(fold), lessThan(e, vec2(0.0)));
    return n;
}

vec3 throng_tint(uint packed, float one) {
    vec3 root = vec3((uvec3(packed) >> uvec3(0, 10, 20)) & 1023u) / one;
    return root * root;
}

// `table` is the outfit's colour table. A word of it is a tint, or says where the outfit has its choice from a palette.
vec3 throng_material_tint(uint outfit, uint table, uint material) {
    if (table == ~0u || material == 0u) return vec3(1.0);
    uint word = throng_outfits[table + material];
    if (word >= 1u << 31) {
        uint first_bit = word >> 3 & 2047u;
        uint choice = throng_outfits[outfit + first_bit / 32u] >> first_bit % 32u & (2u << word % 8u) - 1u;
        word = throng_outfits[throng_outfits[table] + (word << 1 >> 15) + choice - 1u];
    }
    return throng_tint(word, 512.0);
}

// A skinned position in model space. The coarsest LODs of a wardrobe are posed once for all builds, and each character
// scales them to its own height and width.
vec3 throng_model_position(uint character, uint skinned_offset, uint vertex) {
    vec3 position = throng_skinned[skinned_offset + vertex].position;
    if ((throng_attributes[vertex].surface & 1u << 27) == 0u) return position;
    uint state = throng_outfits[throng_looks[character].outfit + 1u];
    return position * vec2(state >> 20 & 0x7ffu, state >> 8 & 0xfffu).xyx / 512.0;
}

// Pass gl_InstanceIndex and gl_VertexIndex. Positions are relative to `origin`: zero, or the eye in a large world.
ThrongVertex throng_vertex(uint instance_index, uint vertex, vec3 origin) {
    ThrongInstance instance = throng_instances[instance_index];
    ThrongSkinnedVertex skinned = throng_skinned[instance.skinned_offset + vertex];
    ThrongCharacterTransform transform = throng_transforms[instance.character];
    ThrongVertexAttributes attributes = throng_attributes[vertex];
    ThrongVertexDetails details = throng_details[vertex];
    vec3 stretch = transform.scale / max(transform.scale.x, max(transform.scale.y, transform.scale.z));
    vec4 factors = unpackUnorm4x8(attributes.surface);

    ThrongVertex v;
    v.position = throng_place(transform, throng_model_position(instance.character, instance.skinned_offset, vertex), origin);
    v.normal = normalize(throng_rotate(transform.rotation, throng_direction(skinned.normal) / stretch));
    if ((attributes.surface & 1u << 24) != 0u) v.normal = vec3(0.0);
    v.tangent = vec4(0.0);
    if (details.tangent != 0u && throng_tangents.length() > 1) {
        uint tangent = throng_tangents[instance.skinned_offset + vertex];
        v.tangent = vec4(normalize(throng_rotate(transform.rotation, throng_direction(tangent) * stretch)),
            (tangent & 1u) == 0u ? 1.0 : -1.0);
    }
    v.uv = attributes.uv;
    v.second_uv = details.second_uv;
    v.color = unpackUnorm4x8(attributes.color);
    v.color.rgb *= v.color.rgb;
    v.is_hidden = false;
    uint tint = throng_looks[instance.character].tint;
    uint outfit = throng_looks[instance.character].outfit;
    if (outfit != ~0u) {
        uvec4 owner = uvec4(details.owner) >> uvec4(0, 8, 16, 24) & 255u;
        uint table = throng_outfits[outfit];
        v.is_hidden = (throng_outfits[outfit + 2u + owner.x / 32u] >> owner.x % 32u & 1u) != 0u;
        v.color.rgb *= mix(throng_material_tint(outfit, table, owner.y), throng_material_tint(outfit, table, owner.z),
            float(owner.w) / 255.0);
    }
    v.color.rgb *= mix(vec3(1.0), throng_tint(tint, 1023.0), factors.z);
    v.metallic = factors.x;
    v.roughness = factors.y;
    v.emission = vec3(uvec3(details.glow) >> uvec3(0, 9, 18) & 511u) * exp2(float(details.glow >> 27) - 24.0)
        * details.glow_scale;
    v.is_unlit = (attributes.surface & 1u << 25) != 0u;
    v.character = instance.character;
    v.material = (details.owner >> 8 & 255u) - 1u;
    return v;
}

// Where the same vertex was in the previous frame. Only for the camera's commands of a view that has motion.
vec3 throng_previous_position(uint instance_index, uint vertex, vec3 origin) {
    ThrongInstance instance = throng_instances[instance_index];
    ThrongPreviousInstance previous = throng_previous_instances[instance.character];
    if (previous.was_there == 0u) {
        return throng_place(throng_transforms[instance.character],
            throng_model_position(instance.character, instance.skinned_offset, vertex), origin);
    }
    return throng_place(throng_previous_transforms[instance.character],
        throng_model_position(instance.character, previous.skinned_offset, vertex), origin);
}

#endif
