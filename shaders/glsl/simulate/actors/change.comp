#version 460
// One invocation sets one actor's parameter or shoves its walker, if the actor is within a region.

#define GRAPH_STATES

#include "common/dispatch.glsl"
#include "common/graph.glsl"
#include "common/volume.glsl"

layout(push_constant) uniform Push { RegionChange change; };
layout(binding = AUTO) readonly buffer Agents { Agent agents[]; };
layout(binding = AUTO) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) buffer Walkers { Walker walkers[]; };

// What a walker is taken to weigh, and the fastest that it slides.
const float WALKER_KG = 75.0;
const float FASTEST_SHOVE_M_S = 10.0;

void main() {
    if (invocation_index() >= change.count) return;
    Actor actor = actors[invocation_index()];
    bool is_concerned = change.graph == 0u ? actor.agent != 0u : actor.graph == change.graph;
    if (actor.handle == uvec2(0u) || !is_concerned) return;
    vec3 position = actor.agent == 0u ? transforms[slot_of(actor)].position : agents[actor.agent - 1u].position;
    if (!contains(change.volume, position)) return;
    if (change.graph != 0u) {
        if (change.parameter >= READ_GraphHeader(actor.graph).parameter_count) return;
        graph_values[layer_states[actor.machine].first_value + change.parameter].input_value = change.value;
    } else if (actor_params.mesh.polygon_count != 0u && agents[actor.agent - 1u].mode > MOVE_BY_ROOT) {
        vec2 shove = walkers[actor.agent - 1u].shove + impulse_at(change, position).xz / WALKER_KG;
        walkers[actor.agent - 1u].shove = shove * min(1.0, FASTEST_SHOVE_M_S / max(length(shove), 1e-9));
    }
}
