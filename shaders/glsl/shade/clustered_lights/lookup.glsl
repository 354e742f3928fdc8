// Finds the clustered lights that reach a point. A light's rank is its index in `visible_lights`.

#include "shade/clustered_lights/bins.glsl"
#include "shade/clustered_lights/punctual.glsl"

layout(binding = AUTO) readonly buffer VisibleLights { VisibleLight visible_lights[]; };

// Runs `statement` with the `rank` of each light that is binned at a pixel and a forward distance.
#define FOR_EACH_LIGHT(rank, pixel, z, statement) { \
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

// Whether a point is within a light's range. `to_light` is set to the vector from the point to the light, not
// normalised.
bool reaches(uint rank, vec3 point, out vec3 to_light) {
    to_light = visible_lights[rank].position - point;
    return dot(to_light, to_light) * visible_lights[rank].inverse_square_range < 1.0;
}

vec3 illuminance_from(uint rank, vec3 to_light) {
    float share = distance_attenuation(to_light, visible_lights[rank].inverse_square_range);
    if (visible_lights[rank].cone_scale != 0.0) {
        share *= cone_attenuation(
            to_light, visible_lights[rank].direction, visible_lights[rank].cone_scale, visible_lights[rank].cone_offset);
    }
    return visible_lights[rank].light * share;
}
