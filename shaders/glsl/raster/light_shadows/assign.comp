#version 460
// One workgroup decides which lights hold the shadow maps. The candidates of the highest priorities that fit are wanted.
// A light that is no longer wanted keeps its maps until its shadows have faded out, and the next one's then fade in.

#include "common/dispatch.glsl"
#include "raster/light_shadows/maps.glsl"
#include "raster/light_shadows/share.glsl"

layout(push_constant) uniform Push { LightShadowParams params; };
layout(binding = AUTO) readonly buffer CandidateCount { uint candidate_count; };
layout(binding = AUTO) buffer Candidates { ShadowCandidate candidates[]; };
layout(binding = AUTO) readonly buffer FramesInView { uint frames_in_view[]; };
layout(binding = AUTO) buffer Shadowed { ShadowedLights shadowed; };

const float FADE_S = 0.4;
// A fade takes each frame to last at least this long, so that it goes on while the scene is paused.
const float SHORTEST_FRAME_S = 1.0 / 120.0;
// A pool of light on the ground is taken to cover at least this share of what it would cover from straight above.
const float LEAST_FORESHORTENING = 0.25;

shared uint best_priority;
shared uint best_slot;
shared uint wanted_slots[MAX_LIGHT_MAPS];

// Fills `wanted_slots` from the highest priority, with ties going to the lower slot, and returns how many there are.
uint choose_wanted() {
    uint thread = gl_LocalInvocationIndex;
    uint wanted_count = 0u;
    uint room = params.map_count;
    for (uint round = 0u; round < min(params.map_count, candidate_count); round++) {
        if (thread == 0u) {
            best_priority = 0u;
            best_slot = NONE;
        }
        barrier();
        ShadowCandidate own = ShadowCandidate(0u, NONE, 0u);
        uint own_index = 0u;
        for (uint index = thread; index < candidate_count; index += GROUP_SIZE) {
            ShadowCandidate next = candidates[index];
            bool is_better = next.priority > own.priority || (next.priority == own.priority && next.slot < own.slot);
            if (next.map_count > room || !is_better) continue;
            own = next;
            own_index = index;
        }
        atomicMax(best_priority, own.priority);
        barrier();
        if (own.priority == best_priority) atomicMin(best_slot, own.slot);
        barrier();
        if (best_slot != NONE) {
            if (own.slot == best_slot) {
                wanted_slots[wanted_count] = own.slot;
                // It then fits in no later round.
                candidates[own_index].map_count = NONE;
            }
            wanted_count++;
            room -= records[best_slot].shadow_maps;
        }
        barrier();
    }
    return wanted_count;
}

// A bit for each of a holder's maps.
uint maps_held_by(uint index) {
    uint mask = 0u;
    for (uint face = 0u; face < shadowed.lights[index].map_count; face++) {
        mask |= 1u << map_of_face(shadowed.lights[index].maps, face);
    }
    return mask;
}

// Fades the last frame's holders, and keeps those that still show. They are struck from `wanted_slots`. Returns the free maps.
uint keep_holders(uint wanted_count) {
    float change = max(1e-9 * float(view.clock.x - shadowed.clock), SHORTEST_FRAME_S) / FADE_S;
    uint free = (1u << params.map_count) - 1u;
    uint kept = 0u;
    for (uint index = 0u; index < shadowed.count; index++) {
        uint slot = shadowed.lights[index].slot;
        vec4 sphere;
        if (!shines_in_view(slot, sphere) || records[slot].shadow_maps != shadowed.lights[index].map_count) continue;
        bool is_wanted = false;
        for (uint rank = 0u; rank < wanted_count; rank++) {
            if (wanted_slots[rank] != slot) continue;
            is_wanted = true;
            wanted_slots[rank] = NONE;
        }
        float strength = min(shadowed.lights[index].strength + (is_wanted ? change : -change), 1.0);
        if (strength <= 0.0) continue;
        shadowed.lights[kept] = shadowed.lights[index];
        shadowed.lights[kept].strength = strength;
        free &= ~maps_held_by(kept++);
    }
    shadowed.count = kept;
    return free;
}

// Gives the free maps to the wanted lights that have none.
void admit_wanted(uint wanted_count, uint free) {
    for (uint rank = 0u; rank < wanted_count; rank++) {
        uint slot = wanted_slots[rank];
        if (slot == NONE || records[slot].shadow_maps > uint(bitCount(free))) continue;
        uint maps = 0u;
        for (uint face = 0u; face < records[slot].shadow_maps; face++) {
            maps |= uint(findLSB(free)) << face * MAP_NUMBER_BITS;
            free &= free - 1u;
        }
        uint index = shadowed.count++;
        shadowed.lights[index].slot = slot;
        shadowed.lights[index].map_count = records[slot].shadow_maps;
        shadowed.lights[index].maps = maps;
        shadowed.lights[index].size_px = 0.0;
        // One that has only now come into view was never seen without shadows.
        shadowed.lights[index].strength = frames_in_view[slot] == 1u ? 1.0 : 0.0;
    }
}

// The side of a square with as many pixels as a cone's pool of light covers. The pool is where the light ends: at its range,
// or where the cone's upper edge meets the ground.
float pool_px(VisibleLight light, float slope) {
    float range = inversesqrt(light.inverse_square_range);
    float height = light.position.y - view.floor_y;
    // How far that edge falls for each metre along the axis.
    float fall = -light.direction.y - slope * length(light.direction.xz);
    float reach = height > 0.0 && height < fall * range ? height / fall : range;
    float radius = reach * slope;
    float distance = max(length(light.position + light.direction * reach) - 0.25 * radius, 0.1 * radius);
    // The ground is foreshortened, but those who stand on it are not.
    float sine = is_orthographic() ? abs(view.forward.y) : abs(view.floor_y) / distance;
    float foreshortening = clamp(sine, LEAST_FORESHORTENING, 1.0);
    // That ends gradually as the pool leaves the ground, so that a swaying light keeps its size.
    foreshortening = mix(foreshortening, 1.0, smoothstep(0.8, 1.0, reach / range));
    return 2.0 * radius * view.focal_px / w_at(distance) * sqrt(foreshortening);
}

// The side of a holder's maps. It follows `wanted_px` in steps, since each change empties its cache.
float size_for(uint index, float wanted_px) {
    float current = shadowed.lights[index].size_px;
    wanted_px = clamp(wanted_px, 32.0, view.shadow_views[params.first_view].size_px.x);
    return wanted_px > 0.7 * current && wanted_px < 1.3 * current ? current : 2.0 * floor(0.5 * wanted_px);
}

// Brings a holder up to date with its light, and returns whether its maps look where they did.
bool follow_light(uint index) {
    LightRecord record = placed_record(shadowed.lights[index].slot);
    // A point's cube does not turn with its joint, or its shadows would crawl.
    if (record.cone_scale == 0.0) record.direction = vec3(0.0, -1.0, 0.0);
    VisibleLight light = visible_light_from(record);
    float slope = 1.0;
    if (record.shadow_maps == 1u) {
        float cosine = min(-light.cone_offset / light.cone_scale, 0.999999);
        slope = sqrt(1.0 - cosine * cosine) / cosine;
    }
    float size_px = size_for(index, record.shadow_maps == 1u ? pool_px(light, slope) : share_px(sphere_of(light)));
    float focal_px = (0.5 * size_px - BORDER_TEXELS) / slope;
    bool is_steady = size_px == shadowed.lights[index].size_px && focal_px == shadowed.lights[index].focal_px
        && record.position == shadowed.lights[index].position && light.direction == shadowed.lights[index].light.direction
        && light.inverse_square_range == shadowed.lights[index].light.inverse_square_range;

    vec3 up = abs(light.direction.y) < 0.99 ? vec3(0.0, 1.0, 0.0) : vec3(0.0, 0.0, 1.0);
    shadowed.lights[index].light = light;
    shadowed.lights[index].right = normalize(cross(light.direction, up));
    shadowed.lights[index].focal_px = focal_px;
    shadowed.lights[index].position = record.position;
    // The software rasteriser's depths span 16 octaves.
    shadowed.lights[index].near_m = max(0.02, inversesqrt(light.inverse_square_range) / 65536.0);
    shadowed.lights[index].size_px = size_px;
    return is_steady;
}

void main() {
    uint wanted_count = choose_wanted();
    if (gl_LocalInvocationIndex != 0u) return;
    admit_wanted(wanted_count, keep_holders(wanted_count));
    uint steady_maps = 0u;
    for (uint index = 0u; index < shadowed.count; index++) {
        if (follow_light(index)) steady_maps |= maps_held_by(index);
    }
    shadowed.first_view = params.first_view;
    shadowed.clock = view.clock.x;
    shadowed.waiting_count = candidate_count - shadowed.count;
    shadowed.steady_maps = steady_maps;
    shadowed.cached_maps &= params.is_cache_stale != 0u ? 0u : steady_maps;
}
