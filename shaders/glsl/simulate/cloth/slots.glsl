// The cloths of a scene, and the few slots in which the nearest are simulated.

#include "common/dispatch.glsl"
#include "simulate/physics.glsl"

layout(push_constant) uniform Push { ClothParams params; };
layout(binding = AUTO) readonly buffer Records { ClothRecord records[]; };
layout(binding = AUTO) buffer Slots { ClothSlot slots[]; };
layout(binding = AUTO) readonly buffer Headers { CharacterHeader headers[]; };
layout(binding = AUTO) readonly buffer Transforms { CharacterTransform transforms[]; };
