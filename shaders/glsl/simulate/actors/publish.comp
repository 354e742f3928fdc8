#version 460
// One invocation makes one actor look like a plain character to culling and LOD selection. It writes the actor's
// transform between the last two ticks, a playback of its strongest clip, and a bound on how far its real pose deviates
// from that clip. Where the bound is under the allowed error, the actor shares that clip's poses and is never posed
// itself.

#define ACTORS
#define ARENA

#include "common/append.glsl"
#include "common/dispatch.glsl"
#include "common/graph.glsl"

layout(push_constant) uniform Push { CellParams params; };
layout(binding = AUTO) readonly buffer Agents { Agent agents[]; };
layout(binding = AUTO) readonly buffer Walkers { Walker walkers[]; };
layout(binding = AUTO) buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) writeonly buffer Playbacks { CharacterPlayback playbacks[]; };
layout(binding = AUTO) readonly buffer Headers { CharacterHeader headers[]; };
layout(binding = AUTO) readonly buffer Models { ModelInfo models[]; };

#include "visibility/cells/stale.glsl"

void place(uint character, Agent agent) {
    transforms[character].position = agent.previous + (agent.position - agent.previous) * actor_params.tick_fraction;
    vec2 heading = turned(agent.heading, agent.turn_rad_s * TICK_S * (actor_params.tick_fraction - 1.0));
    // The sine and cosine of half the angle, by whichever formula is well conditioned.
    vec2 halved = heading.y > 0.0
        ? vec2(heading.x, length(heading) + heading.y)
        : vec2(length(heading) - heading.y, heading.x);
    halved = halved == vec2(0.0) ? vec2(0.0, 1.0) : normalize(halved);
    transforms[character].rotation = vec4(0.0, halved.x, 0.0, halved.y);
}

// A walker that has yet to enter, or has left, is made too small to be drawn. A power of two does that without loss.
void show_or_hide(uint character, uint agent) {
    const float SHRINK = 1.0 / 1099511627776.0;
    bool is_shrunk = transforms[character].scale.z < 1e-9 * agents[agent].scale;
    bool is_unseen = (walkers[agent].flags & (WALKER_ENTERING | WALKER_LEFT)) != 0u;
    if (is_shrunk != is_unseen) transforms[character].scale *= is_unseen ? SHRINK : 1.0 / SHRINK;
}

// Gives the IK goals that follow the nearest enemy their target, and a weight that fades in and out.
void aim_at_enemy(Actor actor, uint agent) {
    for (uint left = actor.aims == 0u ? 0u : walkers[agent].aimed_goals; left != 0u; left &= left - 1u) {
        vec3 target = agents[agent].position + walkers[agent].enemy_offset + vec3(0.0, walkers[agent].aim_height_m, 0.0);
        float weight = agents[agent].mode == MOVE_IN_GROUP ? smoothstep(0.0, 1.0, walkers[agent].attention) : 0.0;
        uvec4 words = floatBitsToUint(vec4(target, weight));
        for (uint word = 0u; word < 4u; word++) arena[actor.aims + uint(findLSB(left)) * IkAim_WORDS + word] = words[word];
    }
}

float swing_of(uint character) {
    return models[headers[character].model & ~HIDDEN].swing;
}

// Writes the playback of the base layer's strongest clip, and returns how far the layer's blend deviates from it.
float play_strongest_clip(uint character) {
    uint count = track_count(0u);
    uint strongest = 0u;
    float left = 1.0;
    float most = 1.0;
    float deviation = 0.0;
    if (count > 1u) {
        most = 0.0;
        for (uint t = 0u; t < count; t++) {
            float share = take_share(left, track_of(0u, t), t + 1u == count);
            if (share > most) strongest = t;
            most = max(most, share);
        }
        deviation = (1.0 - most) * swing_of(character);
    }
    GraphTrack track = track_of(0u, strongest);
    GraphState state = state_of(track);
    NodeBlend blend = node_blend_of(state);
    GraphNode node = node_of(strongest_of(blend));
    playbacks[character].offset = clip_phase(state, node, phase_of(track));
    playbacks[character].clip = node.clip;
    return deviation + (1.0 - max3(blend.weights)) * node.spread;
}

float deviation_by_layer(uint index) {
    uint count = track_count(index);
    float left = 1.0;
    float shown = 0.0;
    for (uint t = 0u; t < count; t++) {
        GraphTrack track = track_of(index, t);
        float share = take_share(left, track, t + 1u == count);
        uint node = ROW(GraphCell, graph.cells, state_of(track).first_cell).a;
        if (node_of(node).clip != NONE) shown += share;
    }
    if (shown == 0.0) return 0.0;
    GraphLayer layer = ROW(GraphLayer, graph.layers, index);
    return shown * weight_of(layer) * layer.swing;
}

void add_graph(inout Actor actor, uint character, uint header) {
    open_graph(header, actor.machine, actor_params.tick_fraction);
    actor.deviation = play_strongest_clip(character);
    for (uint layer = 1u; layer < graph.layer_count; layer++) actor.deviation += deviation_by_layer(layer);
}

float steepest_slope(vec2 place, float reach_m) {
    uvec2 size = actor_params.terrain_size;
    vec2 from_origin = place - actor_params.terrain_origin;
    vec2 outside_m = max(-from_origin, from_origin - vec2(size - 1u) * actor_params.terrain_spacing_m);
    if (max(outside_m.x, outside_m.y) > reach_m) return 0.0;
    if (reach_m > float(SLOPE_BLOCK) * actor_params.terrain_spacing_m) return actor_params.terrain_slope;
    uvec2 block = uvec2(clamp(from_origin / actor_params.terrain_spacing_m, vec2(0.0), vec2(size - 1u))) / SLOPE_BLOCK;
    return heights[size.x * size.y + block.y * div_ceil(size.x, SLOPE_BLOCK) + block.x];
}

// How far the ground under a foot can be from the character's own height, in model units.
float unevenness(uint character, IkSolver feet, bool is_grounded) {
    vec3 position = transforms[character].position;
    vec3 scale = transforms[character].scale;
    if (actor_params.mesh.polygon_count != 0u) return min(actor_params.mesh.step_m / scale.y, feet.distance);
    if (actor_params.terrain_size.x == 0u) return 0.0;
    float reach_m = feet.swing * max(scale.x, scale.z);
    float rise_m = reach_m * steepest_slope(position.xz, reach_m);
    if (!is_grounded) rise_m += abs(terrain_at(position.xz).x - position.y);
    return min(rise_m / scale.y, feet.distance);
}

void add_ik(inout Actor actor, uint character, uint header) {
    IkHeader ik = READ_IkHeader(header);
    for (uint s = 0u; s < ik.solver_count; s++) {
        float weight = ROW(IkAim, actor.aims, s).weight;
        if (weight == 0.0) continue;
        IkSolver solver = ROW(IkSolver, ik.solvers, s);
        if (solver.kind == IK_FEET) {
            bool is_grounded = actor.agent != 0u && agents[actor.agent - 1u].mode > MOVE_BY_ROOT;
            float moved = weight * unevenness(character, solver, is_grounded);
            // A knee that is nearly straight moves farther than its foot.
            actor.deviation += moved + sqrt(moved * solver.distance) * 0.5;
            actor.spill += moved;
        } else {
            actor.deviation += weight * solver.swing;
            actor.lod_errors = ik.lod_errors;
        }
    }
}

void main() {
    uint index = invocation_index();
    if (index >= actor_params.actor_count) return;
    Actor actor = actors[index];
    if (actor.handle == uvec2(0u)) return;
    uint character = slot_of(actor);
    if (actor.agent != 0u) place(character, agents[actor.agent - 1u]);
    if (actor.agent != 0u && actor_params.mesh.polygon_count != 0u) {
        show_or_hide(character, actor.agent - 1u);
        aim_at_enemy(actor, actor.agent - 1u);
    }
    mark_cell_stale(character);

    actor.deviation = actor.spill = 0.0;
    actor.lod_errors = 0u;
    if (actor.graph != 0u) {
        FOR_EACH_DISTINCT(header, actor.graph, add_graph(actor, character, header));
    } else if (actor.fades != 0u) {
        actor.deviation = (1.0 - share_after(READ_Fade(actor.fades + 1u))) * swing_of(character);
    }
    if (actor.ik != 0u) FOR_EACH_DISTINCT(header, actor.ik, add_ik(actor, character, header));
    if (actor.supplied != 0u) {
        SuppliedHeader supplied = READ_SuppliedHeader(actor.supplied);
        actor.deviation += supplied.deviation;
        actor.spill += supplied.spill;
        actor.lod_errors = supplied.lod_errors;
    }
    actors[index].deviation = actor.deviation;
    actors[index].spill = actor.spill;
    actors[index].lod_errors = actor.lod_errors;
}
