// Linear blend skinning. The includer declares `palettes`.

// Adds an influence's share to the blended matrix, whose columns are the rows of an affine transform.
void add_influence(inout mat3x4 blended, uint palette, uint influence) {
    uint at = palette + 3u * (influence >> 16);
    blended += mat3x4(palettes[at], palettes[at + 1u], palettes[at + 2u]) * (float(influence & 0xffffu) / 65535.0);
}

// The cost follows the influences that are used.
mat3x4 blend(uint palette, uvec4 influences) {
    mat3x4 blended = mat3x4(0.0);
    add_influence(blended, palette, influences.x);
    if (influences.y != 0u) {
        add_influence(blended, palette, influences.y);
        if (influences.z != 0u) {
            add_influence(blended, palette, influences.z);
            if (influences.w != 0u) add_influence(blended, palette, influences.w);
        }
    }
    return blended;
}

// Not of unit length. The cofactor matrix keeps normals right under any scale, and needs no inverse.
vec3 transform_normal(mat3x4 m, vec3 normal) {
    mat3 cofactors = mat3(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
    vec3 turned = normal * cofactors;
    return dot(m[0].xyz, cofactors[0]) < 0.0 ? -turned : turned;
}
