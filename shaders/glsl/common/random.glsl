#ifndef RANDOM_GLSL
#define RANDOM_GLSL

// The PCG hash: Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020.
uint hash(uint x) {
    x = x * 747796405u + 2891336453u;
    x = (x >> (x >> 28) + 4u ^ x) * 277803737u;
    return x >> 22 ^ x;
}

// Consecutive numbers give results that are spread evenly over all 32 bits, by the golden ratio. No two give the same.
uint spread_evenly(uint number) {
    return number * 2654435769u;
}

// A low-discrepancy sequence in 0..1: `spread_evenly` as a float.
float golden_ratio_sequence(uint number) {
    return float(spread_evenly(number) >> 8) / 16777216.0;
}

// Advances `state`, and returns a uniform random number in 0..1.
float random(inout uint state) {
    state = hash(state);
    return float(state >> 8) / 16777216.0;
}

float random_in(vec2 range, inout uint state) {
    return range.x + (range.y - range.x) * random(state);
}

#endif
