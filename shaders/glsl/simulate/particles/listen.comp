#version 460
// One invocation turns one of the frame's marker events into a burst for each emitter that listens for it, and writes a
// query for the burst's joint. Bursts that do not fit are counted as dropped particles.

#include "common/dispatch.glsl"
#include "common/joint_query.glsl"
#include "common/random.glsl"
#include "common/view.glsl"
#include "simulate/physics.glsl"

layout(push_constant) uniform Push { ParticleParams params; };
layout(binding = AUTO) readonly buffer EventCount { uint event_count; };
layout(binding = AUTO) readonly buffer Events { EventRecord events[]; };
layout(binding = AUTO) readonly buffer Listeners { Listener listeners[]; };
layout(binding = AUTO) readonly buffer Headers { CharacterHeader headers[]; };
layout(binding = AUTO) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) readonly buffer Emitters { EmitterRecord emitters[]; };
layout(binding = AUTO) buffer Counts { ParticleCounts counts; };
layout(binding = AUTO) writeonly buffer Bursts { Burst bursts[]; };
layout(binding = AUTO) writeonly buffer JointQueries { Attachment joint_queries[]; };
layout(binding = AUTO) buffer Groups { DispatchArgs groups; };

void main() {
    if (invocation_index() >= min(event_count, uint(events.length()))) return;
    EventRecord event = events[invocation_index()];
    uint character = event.handle.x & (1u << SLOT_BITS) - 1u;
    uint tick = params.first_event_tick + event.tick + 1u;
    uint what = event.what & ~(MAX_LAYERS - 1u << EVENT_LAYER_SHIFT);
    uint age = world.last_tick - tick;
    // It may have been despawned since that tick.
    if (age >= world.steps || character >= headers.length()) return;
    for (uint i = 0u; i < params.listener_count; i++) {
        Listener listener = listeners[i];
        if (listener.what != what || listener.model != headers[character].model) continue;
        if (distance(transforms[character].position, view.eye) > listener.range_m) continue;
        uint slot = atomicAdd(counts.bursts, 1u);
        if (slot >= bursts.length()) {
            atomicAdd(counts.dropped, emitters[listener.emitter].burst);
            continue;
        }
        bursts[slot] = Burst(listener.emitter, hash(hash(hash(character) + tick) + i), age);
        joint_queries[slot] = joint_query_of(character, listener.joint);
        GROW_DISPATCH(groups, slot + 1u);
    }
}
