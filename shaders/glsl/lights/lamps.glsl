// The lights that reach a point.

#include "lights/bins.glsl"

layout(binding = 42) readonly buffer Lamps { Lamp lamps[]; };

// Runs `statement` with the `rank` of each light that is binned at a pixel and a forward distance.
#define FOR_EACH_LAMP(rank, pixel, z, statement) { \
    uint tile_ = tile_bin(tile_at(pixel)); \
    uint slice_ = bin_at(slice_at(z)); \
    for (uint summary_ = 0u, summaries_ = summary_words(); summary_ < summaries_; summary_++) { \
        for (uint words_ = bins[tile_ + summary_] & bins[slice_ + summary_]; words_ != 0u; words_ &= words_ - 1u) { \
            uint word_ = 32u * summary_ + uint(findLSB(words_)); \
            uint at_ = summaries_ + word_; \
            for (uint bits_ = bins[tile_ + at_] & bins[slice_ + at_]; bits_ != 0u; bits_ &= bits_ - 1u) { \
                uint rank = 32u * word_ + uint(findLSB(bits_)); \
                statement \
            } \
        } \
    } \
}

// `to_lamp` is the whole way there.
bool reaches(uint rank, vec3 point, out vec3 to_lamp) {
    to_lamp = lamps[rank].position - point;
    return dot(to_lamp, to_lamp) * lamps[rank].inverse_square_range < 1.0;
}

// By the falloffs that KHR_lights_punctual recommends.
vec3 lux_from(uint rank, vec3 to_lamp) {
    float square = max(dot(to_lamp, to_lamp), 1e-6), reached = square * lamps[rank].inverse_square_range, cone = 1.0;
    if (lamps[rank].cone_scale != 0.0) {
        cone = clamp(lamps[rank].cone_offset - dot(to_lamp, lamps[rank].direction) * inversesqrt(square) * lamps[rank].cone_scale, 0.0, 1.0);
    }
    return lamps[rank].light * (cone * cone * (1.0 - reached * reached) / square);
}
