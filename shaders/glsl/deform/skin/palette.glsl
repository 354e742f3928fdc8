// Reads the matrix palette of a pose. The includer declares `palettes`.

// The skinning matrix of a packed influence. Its columns are the rows of an affine transform.
mat3x4 matrix_of(uint palette, uint influence) {
    uint at = palette + 3u * (influence >> 16);
    return mat3x4(palettes[at], palettes[at + 1u], palettes[at + 2u]);
}

float weight_of(uint influence) {
    return float(influence & 0xffffu) / 65535.0;
}

// Not of unit length. The cofactor matrix keeps normals right under any scale, and needs no inverse.
vec3 transform_normal(mat3x4 m, vec3 normal) {
    mat3 cofactors = mat3(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz));
    vec3 turned = normal * cofactors;
    return dot(m[0].xyz, cofactors[0]) < 0.0 ? -turned : turned;
}
