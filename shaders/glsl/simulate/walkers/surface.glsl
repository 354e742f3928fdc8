// Moves over the navigation mesh, past its gates and the obstacles that stand on it.
#ifndef SURFACE_GLSL
#define SURFACE_GLSL

#include "common/navmesh.glsl"
#include "simulate/walkers/walkers.glsl"

// The most polygons that one step crosses.
const uint STEP_POLYGONS = 8u;
// The most that a line is followed through. One that gets so far counts as clear.
const uint LINE_POLYGONS = 64u;

float cost_of_area(uint polygon) {
    return arena_float(READ_LevelTables(params.tables).area_costs + polygons[polygon].area);
}

// Whoever is caught in a gate or on a crossing as it closes may still walk out.
bool can_cross(uint from, uint neighbour) {
    if (neighbour >= EDGE_LEDGE) return false;
    float cost = cost_of_area(neighbour);
    return cost > 0.0 || (cost == CLOSED ? cost_of_area(from) == CLOSED : cost_of_area(from) < 0.0);
}

// The offset of the list of the obstacles near a place. The list at 0 is empty.
uint obstacles_at(vec2 place) {
    uint grid = READ_LevelTables(params.tables).obstacles;
    if (grid == 0u) return 0u;
    uint block = block_at(place);
    return block == NONE ? 0u : arena[grid + block];
}

vec2 in_box_axes(LevelBox box, vec2 vector) {
    return vec2(dot(box.axis, vector), cross2(box.axis, vector));
}

// Whether a box is higher than a step and lower than a head, for one who stands at this height.
bool is_in_the_way(LevelBox box, float floor_y) {
    return box.center.y + box.half_m.y > floor_y + actor_params.mesh.step_m
        && box.center.y - box.half_m.y < floor_y + actor_params.mesh.height_m;
}

// Pushes a walker's next `place` out of the obstacles. `wall` becomes the direction into the last that it touched.
void avoid_obstacles(inout vec2 place, float floor_y, float radius_m, float most_m, inout vec2 wall) {
    uint list = obstacles_at(place);
    for (uint i = 0u; i < arena[list]; i++) {
        LevelBox box = ROW(LevelBox, list + 1u, i);
        vec2 within = in_box_axes(box, place - box.center.xz);
        vec2 beyond = abs(within) - box.half_m.xz;
        // From inside, the way out is through the nearest side.
        vec2 outwards = unit_or(max(beyond, 0.0), beyond.x > beyond.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0));
        float depth_m = radius_m - dot(outwards, beyond);
        if (depth_m <= 0.0 || !is_in_the_way(box, floor_y)) continue;
        outwards = mix(outwards, -outwards, lessThan(within, vec2(0.0)));
        wall = -(box.axis * outwards.x + right_of(box.axis) * outwards.y);
        place -= wall * min(depth_m, most_m);
    }
}

// Whether a step from `from` by `along` passes through an obstacle that is listed at `place`.
bool crosses_obstacle(vec2 place, vec3 from, vec2 along) {
    uint list = obstacles_at(place);
    bool crosses = false;
    for (uint i = 0u; i < arena[list]; i++) {
        LevelBox box = ROW(LevelBox, list + 1u, i);
        vec2 half_line = 0.5 * in_box_axes(box, along);
        vec2 middle = in_box_axes(box, from.xz - box.center.xz) + half_line;
        bool overlaps = all(lessThanEqual(abs(middle), box.half_m.xz + abs(half_line)))
            && abs(cross2(half_line, middle)) <= dot(box.half_m.zx, abs(half_line));
        crosses = crosses || (overlaps && is_in_the_way(box, from.y));
    }
    return crosses;
}

// What a route pays for a step within a polygon, from the place `local` by `along`: nothing, or more than any way round
// would cost if the step passes through an obstacle. It is not ruled out, since a gap may be too small for routes to see.
float detour_m(uint polygon, vec2 local, vec2 along) {
    vec3 origin = polygons[polygon].origin;
    vec3 from = origin + vec3(local.x, dot(polygons[polygon].slope, local), local.y);
    return crosses_obstacle(origin.xz + 0.5 * polygons[polygon].side_m, from, along) ? 1e4 : 0.0;
}

// Goes from `polygon` to the one that holds `place`, which is near. It passes only through open edges, so nobody gets
// through a wall or over a ledge: there `place` is moved back onto the edge, and `wall` becomes that edge's normal.
void slide(inout uint polygon, inout vec2 place, inout vec2 wall) {
    uint previous = NONE;
    for (uint crossed = 1u;; crossed++) {
        vec2 origin = polygons[polygon].origin.xz;
        vec2 local = place - origin;
        uint first = polygons[polygon].first_corner;
        uint end = first + polygons[polygon].corner_count;
        uint exit = NONE;
        bool is_open = false;
        float least = 1e30;
        for (uint corner = first; corner < end; corner++) {
            if (dot(corners[corner].normal, local - corners[corner].position) <= 0.0) continue;
            uint neighbour = corners[corner].neighbour;
            bool opens = neighbour != previous && crossed < STEP_POLYGONS && can_cross(polygon, neighbour);
            // Where a wall and an open edge meet, the open one wins.
            float gap_m = distance(nearest_on_edge(corner, local), local) - (opens ? 1e-4 : 0.0);
            if (gap_m >= least) continue;
            least = gap_m;
            exit = corner;
            is_open = opens;
        }
        if (exit == NONE) return;
        if (!is_open) {
            // A place past the end of a wall belongs to the polygon in which that wall goes on. If the wall meets the open edge
            // at a sharp angle, the place need not be beyond that edge, and the walker would be caught in the tip.
            float along_m = cross2(corners[exit].normal, local - corners[exit].position);
            uint beside = along_m < 0.0 ? (exit == first ? end : exit) - 1u : exit + 1u == end ? first : exit + 1u;
            uint neighbour = corners[beside].neighbour;
            bool is_past_end = along_m < 0.0 || along_m > corners[exit].length_m;
            is_open = is_past_end && neighbour != previous && crossed < STEP_POLYGONS && can_cross(polygon, neighbour);
            if (is_open) exit = beside;
        }
        if (!is_open) {
            place = origin + nearest_on_edge(exit, local);
            if (corners[exit].neighbour != previous || previous == NONE) wall = corners[exit].normal;
            return;
        }
        previous = polygon;
        polygon = corners[exit].neighbour;
    }
}

// The edge by which a line leaves a polygon, or NONE if it ends there. It starts at `from`, relative to the polygon's origin.
uint exit_of_line(uint polygon, vec2 from, vec2 along) {
    uint first = polygons[polygon].first_corner;
    uint end = first + polygons[polygon].corner_count;
    uint exit = NONE;
    float least = 1e30;
    for (uint corner = first; corner < end; corner++) {
        // The line leaves by the edge whose ends lie on either side of it, or by the nearest one to that.
        float width = dot(corners[corner].normal, along) * corners[corner].length_m;
        float start = cross2(along, corners[corner].position - from);
        float miss = max(start, -start - width);
        if (width <= 0.0 || miss >= least) continue;
        least = miss;
        exit = corner;
    }
    // A little room is left for one who stands against a wall.
    return exit != NONE && dot(corners[exit].normal, from + along - corners[exit].position) > 0.01 ? exit : NONE;
}

// Follows a line from a place on `polygon` to the first wall or ledge, or with `heeds_crossings` to a closed crossing before
// that. Returns the corner that starts its edge, and leaves `polygon` at that corner's; or NONE if the line ends first.
uint edge_ahead(inout uint polygon, vec2 from, vec2 along, bool heeds_crossings) {
    for (uint crossed = 0u; crossed < LINE_POLYGONS; crossed++) {
        uint exit = exit_of_line(polygon, from - polygons[polygon].origin.xz, along);
        if (exit == NONE) break;
        uint next = corners[exit].neighbour;
        if (next >= EDGE_LEDGE || (heeds_crossings && cost_of_area(next) < CLOSED)) return exit;
        polygon = next;
    }
    return NONE;
}

// Whether one who stands at `from`, on `polygon`, can walk in a straight line to `to`.
bool is_line_clear(uint polygon, vec3 from, vec3 to) {
    vec2 along = to.xz - from.xz;
    for (uint crossed = 0u; crossed < LINE_POLYGONS; crossed++) {
        vec2 origin = polygons[polygon].origin.xz;
        if (crosses_obstacle(origin + 0.5 * polygons[polygon].side_m, from, along)) return false;
        uint exit = exit_of_line(polygon, from.xz - origin, along);
        if (exit == NONE) return abs(floor_of(polygon, to.xz - origin).x - to.y) < 0.5 * actor_params.mesh.height_m;
        if (!can_cross(polygon, corners[exit].neighbour)) return false;
        polygon = corners[exit].neighbour;
    }
    return true;
}

#endif
