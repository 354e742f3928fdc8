// The grid over the ground that characters are sorted by.

// Floats as integers of the same order, all above 0, so that atomicMax works on a zeroed buffer.
uvec4 ordered(vec4 v) {
    uvec4 bits = floatBitsToUint(v);
    return mix(~bits, bits | 0x80000000u, lessThan(bits, uvec4(0x80000000u)));
}

vec4 unordered(uvec4 bits) {
    return uintBitsToFloat(mix(bits & 0x7fffffffu, ~bits, lessThan(bits, uvec4(0x80000000u))));
}
