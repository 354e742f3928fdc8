// A character's place in its clip. CPU reference: scene/playback.rs.
#ifndef PLAYBACK_GLSL
#define PLAYBACK_GLSL

#include "layout.glsl"

// From 0 to 1, both included. It is cut to 24 bits, which every device converts exactly.
float unit_phase(uint phase) {
    return phase == ~0u ? 1.0 : float(phase >> 8) / 16777216.0;
}

float phase_at(CharacterPlayback playback, uvec2 now) {
    uint carry, unused;
    umulExtended(playback.rate.x, now.x, carry, unused);
    uint phase = playback.offset + carry + playback.rate.x * now.y + playback.rate.y * now.x;
    if (now.y > playback.stop_at.y || (now.y == playback.stop_at.y && now.x >= playback.stop_at.x)) {
        phase = int(playback.rate.y) < 0 ? 0u : ~0u;
    }
    return unit_phase(phase);
}

#endif
