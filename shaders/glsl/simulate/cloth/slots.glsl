// The cloths of a scene, and the few slots in which the nearest are simulated.

#include "common/dispatch.glsl"
#include "simulate/physics.glsl"

layout(push_constant) uniform Push { ClothParams params; };
layout(binding = 1) readonly buffer Records { ClothRecord records[]; };
layout(binding = 2) buffer Slots { ClothSlot slots[]; };
layout(binding = 3) readonly buffer Headers { CharacterHeader headers[]; };
layout(binding = 4) readonly buffer Transforms { CharacterTransform transforms[]; };
