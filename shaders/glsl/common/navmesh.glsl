// Reads a level's navigation mesh. CPU reference: world/navmesh/mesh.rs.
#ifndef NAVMESH_GLSL
#define NAVMESH_GLSL

#include "common/actors.glsl"

layout(binding = AUTO) readonly buffer Polygons { NavPolygon polygons[]; };
layout(binding = AUTO) readonly buffer Corners { NavCorner corners[]; };
layout(binding = AUTO) readonly buffer MeshWords { uint mesh_words[]; };

// The index of the block that holds a place, or NONE outside the mesh.
uint block_at(vec2 place) {
    vec2 block = floor((place - actor_params.mesh.origin) / actor_params.mesh.block_m);
    if (any(lessThan(block, vec2(0.0))) || any(greaterThanEqual(block, vec2(actor_params.mesh.blocks)))) return NONE;
    return uint(block.y) * actor_params.mesh.blocks.x + uint(block.x);
}

float detail_height(uint heights, uint index) {
    return float(bitfieldExtract(int(mesh_words[heights + index / 4u]), int(index % 4u * 8u), 8));
}

// Returns the floor's height at `local`, which is relative to the polygon's origin, and then its slopes along x and z.
vec3 floor_of(uint polygon, vec2 local) {
    vec2 slope = polygons[polygon].slope;
    float height = polygons[polygon].origin.y + dot(slope, local);
    uint heights = polygons[polygon].heights;
    if (heights == NONE) return vec3(height, slope);
    float side = roundEven(polygons[polygon].side_m / actor_params.mesh.cell_m);
    vec2 at = clamp(local / actor_params.mesh.cell_m, 0.0, side);
    vec2 corner = min(floor(at), side - 1.0);
    uint near = uint(corner.y * (side + 1.0) + corner.x);
    uint far = near + uint(side) + 1u;
    vec2 low = vec2(detail_height(heights, near), detail_height(heights, far)) * DETAIL_HEIGHT_M;
    vec2 high = vec2(detail_height(heights, near + 1u), detail_height(heights, far + 1u)) * DETAIL_HEIGHT_M;
    vec2 rows = mix(low, high, at.x - corner.x);
    // Where the detail is far steeper or flatter than the plane, this is a stair, whose treads are level.
    vec2 detail_slope = vec2(high.x - low.x, rows.y - rows.x) / actor_params.mesh.cell_m;
    return vec3(height + mix(rows.x, rows.y, at.y - corner.y), length(detail_slope) < 0.25 ? slope + detail_slope : vec2(0.0));
}

vec2 nearest_on_edge(uint corner, vec2 local) {
    vec2 along = vec2(-corners[corner].normal.y, corners[corner].normal.x);
    return corners[corner].position + along * clamp(dot(along, local - corners[corner].position), 0.0, corners[corner].length_m);
}

// How a place lies to one polygon.
struct Nearness {
    // The polygon's nearest point, relative to its origin.
    vec2 local;
    float distance_m;
    // The wall that the place is nearest to or farthest past, or NONE if the polygon has none.
    uint wall;
    float past_wall_m;
    bool is_past_wall;
    bool is_past_ledge;
};

Nearness nearness_to(uint polygon, vec2 place) {
    vec2 local = place - polygons[polygon].origin.xz;
    Nearness found = Nearness(local, 1e30, NONE, -1e30, false, false);
    uint first = polygons[polygon].first_corner;
    for (uint corner = first; corner < first + polygons[polygon].corner_count; corner++) {
        float past_m = dot(corners[corner].normal, local - corners[corner].position);
        uint neighbour = corners[corner].neighbour;
        if (neighbour == EDGE_WALL && past_m > found.past_wall_m) {
            found.wall = corner;
            found.past_wall_m = past_m;
        }
        if (past_m <= 0.0) continue;
        found.is_past_wall = found.is_past_wall || neighbour == EDGE_WALL;
        found.is_past_ledge = found.is_past_ledge || neighbour == EDGE_LEDGE;
        vec2 nearest = nearest_on_edge(corner, local);
        if (distance(nearest, local) >= found.distance_m) continue;
        found.local = nearest;
        found.distance_m = distance(nearest, local);
    }
    if (found.distance_m == 1e30) found.distance_m = 0.0;
    return found;
}

// A quick test of a place against a polygon's square, with the margin of floor that lies between it and its walls.
bool may_be_on(uint polygon, vec2 place) {
    float half_m = 0.5 * polygons[polygon].side_m;
    vec2 outside = abs(place - polygons[polygon].origin.xz - half_m) - half_m;
    return max(outside.x, outside.y) <= actor_params.mesh.radius_m + FLOOR_MARGIN_M;
}

// Moves a point that has just been placed to the nearest spot of a floor that is not far from it, and returns that
// polygon. Without one it returns NONE.
uint locate(inout vec3 point) {
    uint block = block_at(point.xz);
    if (block == NONE) return NONE;
    uint best = NONE;
    vec3 best_spot = point;
    float least = 1e30;
    for (uint item = mesh_words[block]; item < mesh_words[block + 1u]; item++) {
        uint polygon = mesh_words[item];
        if (!may_be_on(polygon, point.xz)) continue;
        Nearness near = nearness_to(polygon, point.xz);
        float rise_m = floor_of(polygon, near.local).x - point.y;
        float cost = length(vec2(near.distance_m, 0.1 * rise_m));
        if (near.distance_m > actor_params.mesh.radius_m + FLOOR_MARGIN_M || abs(rise_m) > PLACING_HEIGHT_M || cost >= least) continue;
        best = polygon;
        least = cost;
        vec2 place = near.distance_m == 0.0 ? point.xz : polygons[polygon].origin.xz + near.local;
        best_spot = vec3(place.x, point.y + rise_m, place.y);
    }
    point = best_spot;
    return best;
}

// The floor under a point, for feet and for physics.
struct Floor {
    // Its height, and then its slopes. The height is -1e30 if there is none.
    vec3 surface;
    // From the nearest wall towards the point, and how far that is.
    vec2 wall_normal;
    float wall_distance_m;
};

// The polygon of the highest floor at `point` that is no more than `reach_m` above it, or NONE.
uint polygon_under(vec3 point, float reach_m) {
    uint block = block_at(point.xz);
    if (block == NONE) return NONE;
    uint best = NONE;
    float best_score = -1e30;
    for (uint item = mesh_words[block]; item < mesh_words[block + 1u]; item++) {
        uint polygon = mesh_words[item];
        if (!may_be_on(polygon, point.xz)) continue;
        Nearness near = nearness_to(polygon, point.xz);
        // The floor goes on for a radius past the mesh's edge, and a little way into a wall.
        float margin_m = near.is_past_wall ? actor_params.mesh.radius_m + FLOOR_MARGIN_M : near.is_past_ledge ? actor_params.mesh.radius_m : 1e-3;
        if (near.distance_m > margin_m) continue;
        float height = floor_of(polygon, near.local).x;
        float score = height - 2.0 * near.distance_m;
        if (height > point.y + reach_m || score <= best_score) continue;
        best_score = score;
        best = polygon;
    }
    return best;
}

// That floor. It is worked out after the search, which would otherwise hold all of it in registers.
Floor floor_under(vec3 point, float reach_m) {
    uint polygon = polygon_under(point, reach_m);
    if (polygon == NONE) return Floor(vec3(-1e30, 0.0, 0.0), vec2(0.0), 1e30);
    Nearness near = nearness_to(polygon, point.xz);
    vec2 wall_normal = near.wall == NONE ? vec2(0.0) : -corners[near.wall].normal;
    return Floor(floor_of(polygon, near.local), wall_normal, actor_params.mesh.radius_m - near.past_wall_m);
}

#endif
