// Tests points against the regions that the application asks about.
#ifndef VOLUME_GLSL
#define VOLUME_GLSL

#include "layout.glsl"
#include "common/math.glsl"

bool contains(Volume volume, vec3 point) {
    vec3 offset = point - volume.center;
    if (volume.kind == VOLUME_BOX) {
        return all(lessThanEqual(abs(rotate(vec4(-volume.turn.xyz, volume.turn.w), offset)), volume.size));
    }
    float distance = length(offset);
    return distance <= volume.size.x && (volume.kind == VOLUME_SPHERE || dot(offset, volume.turn.xyz) >= volume.turn.w * distance);
}

// What a change gives to one who is at `point`, in newton seconds.
vec3 impulse_at(RegionChange change, vec3 point) {
    return change.impulse + safe_normalize(point - change.volume.center) * change.outwards;
}

#endif
