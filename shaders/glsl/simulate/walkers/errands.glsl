// What a walker decides for itself on its way: which stop of a tour is next, what line to take there, and whether to wait at a crossing.

#include "simulate/walkers/orders.glsl"

// One who comes to a closed crossing stops at a distance of its own, between these.
const vec2 KERB_GAPS_M = vec2(0.3, 2.2);
// One who is held up stops farther back, and so does not press on those in front: by so many metres for each person a
// square metre past the second number, up to the third.
const float QUEUE_M = 3.0, LOOSE_DENSITY = 0.7, LONGEST_QUEUE_M = 6.0;
// On a tour, each keeps away from edges by feelers of a length of its own between these, which point so far to either side.
const vec2 FEELERS_M = vec2(0.5, 8.0);
const float FEELER_RAD = 0.6;
// The most that a feeler turns it, and the most that it meanders, with the time in which it does that to both sides.
const float SHY_RAD = 1.0, MEANDER_RAD = 0.25, MEANDER_S = 30.0;

bool leaves_stop(float stay_s, inout uint seed) {
    if (stay_s == 0.0) return has_flag(WALKER_AT_GOAL | WALKER_QUEUED);
    bool stands = has_flag(WALKER_QUEUED) || (has_flag(WALKER_AT_GOAL) && walker.way == vec2(0.0));
    return stands && random(seed) * stay_s < float(ROUTE_TICKS) * TICK_S;
}

// Turns a tour into an order to go to the walker's own stop, which it first changes if that is due.
void take_leg_of_tour(inout WalkGroup group, uint seed) {
    uint stop = walker.flags >> WALKER_STOP_SHIFT;
    seed = hash(seed) ^ hash(params.tick);
    if (stop == 0u || leaves_stop(group.distance_m, seed)) {
        stop = (group.order == ORDER_TOUR ? stop : hash(seed)) % group.columns + 1u;
        walker.flags = walker.flags & (UNSEEN | WALKER_TOLD_ARRIVAL) | stop << WALKER_STOP_SHIFT;
    }
    group.order = ORDER_GO_TO;
    group.route = arena[group.route + stop - 1u];
}

// Shortest routes all touch the same corners, so a crowd that took them would walk in single file.
void take_own_line(uint seed) {
    if (walker.way == vec2(0.0) || has_flag(WALKER_AT_GOAL)) return;
    float feeler_m = min(random_in(FEELERS_M, seed), walker.remaining_m - 1.0);
    if (feeler_m <= 0.0) return;
    float cycles = float(params.tick % uint(MEANDER_S / TICK_S + 0.5)) * TICK_S / MEANDER_S + random(seed);
    float turn_rad = MEANDER_RAD * sin(2.0 * PI * cycles);
    for (float side = -1.0; side <= 1.0; side += 2.0) {
        vec2 feeler = feeler_m * (walker.way * cos(FEELER_RAD) + right_of(walker.way) * (side * sin(FEELER_RAD)));
        uint polygon = walker.polygon;
        uint edge = edge_ahead(polygon, position.xz, feeler, false);
        if (edge == NONE) continue;
        vec2 normal = corners[edge].normal;
        float free_share = dot(normal, polygons[polygon].origin.xz + corners[edge].position - position.xz) / max(dot(normal, feeler), 1e-4);
        turn_rad -= side * SHY_RAD * (1.0 - clamp(free_share, 0.0, 1.0));
    }
    // Less than a quarter turn, so that it always gains ground.
    turn_rad = clamp(turn_rad, -0.75, 0.75);
    walker.way = walker.way * cos(turn_rad) + right_of(walker.way) * sin(turn_rad);
}

// Stops a walker whose way leads onto a closed crossing, and hurries one who is on it.
void heed_crossings(uint seed) {
    bool is_on_it = cost_of_area(walker.polygon) < CLOSED;
    bool is_held_up = has_flag(WALKER_WAITING) || walker.blocked_s > 0.2 * BLOCKED_AFTER_S;
    float queue_m = is_held_up ? clamp(QUEUE_M * (walker.density - LOOSE_DENSITY), 0.0, LONGEST_QUEUE_M) : 0.0;
    float gap_m = random_in(KERB_GAPS_M, seed) + (has_flag(WALKER_WAITING) ? 2.0 * RESTART_M : 0.0);
    float ahead_m = min(gap_m + queue_m, walker.remaining_m);
    uint polygon = walker.polygon;
    uint edge = is_on_it || walker.way == vec2(0.0) ? NONE : edge_ahead(polygon, position.xz, walker.way * ahead_m, true);
    bool waits = edge != NONE && corners[edge].neighbour < EDGE_LEDGE;
    set_flag(WALKER_HURRYING, is_on_it);
    set_flag(WALKER_WAITING, waits);
    if (!waits) return;
    walker.facing = walker.way;
    walker.way = vec2(0.0);
}
