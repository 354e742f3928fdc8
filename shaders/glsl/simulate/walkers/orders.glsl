// Turns a group's order into one walker's way, by the flow field of the order's destination.

#include "common/random.glsl"
#include "simulate/walkers/field.glsl"
#include "simulate/walkers/surface.glsl"

layout(binding = AUTO) readonly buffer Solvers { FieldSolver solvers[]; };
layout(binding = AUTO) readonly buffer Fields { uint fields[]; };

// One that has stopped sets off again only when it is this much farther from its goal, or it would jitter.
const float RESTART_M = 0.3;
// Within this distance of a goal that moves, a walker makes straight for it. The field is always a little behind.
const float PURSUIT_M = 8.0;
// The same for a point. Between the corners of a large polygon, the field's distance may be half a metre out.
const float LAST_STRETCH_M = 2.0;

// The spots in a box that each walker has to choose from.
const uint SPOTS = 5u;

// People keep off walls that are nearer than this, by turning from their way by up to the second number's tangent.
const float WALL_SHYNESS_M = 0.4, WALL_SHYNESS = 0.45;

// The walker whose way is being worked out. These functions change `walker`.
Walker walker;
vec3 position;

// What a flow field says at the walker's place.
struct Flow {
    vec2 way;
    // UNREACHED if there is no route.
    float remaining_m;
    bool is_on_goal;
    // Away from the polygon's walls and ledges, and the longer the nearer they are.
    vec2 shyness;
};

const Flow NO_FLOW = Flow(vec2(0.0), UNREACHED, false, vec2(0.0));

// Interpolates between the polygon's corners, by the inverse squares of their distances.
Flow flow_of(Route route) {
    FieldCopy copy = copy_of(route.field, solvers[route.field].published - 1u);
    uint polygon = walker.polygon;
    vec2 local = position.xz - polygons[polygon].origin.xz;
    uint goal = fields[copy.goals + polygon];
    bool is_obstructed = obstacles_at(position.xz) != 0u;
    if (goal != NONE) {
        vec2 offset = unpack_goal(goal, polygons[polygon].side_m) - local;
        if (!is_obstructed || detour_m(polygon, local, offset) == 0.0) return Flow(unit_or(offset, vec2(0.0)), length(offset), true, vec2(0.0));
    }
    vec4 sum = vec4(0.0);
    vec2 shyness = vec2(0.0);
    vec3 lowest = vec3(0.0, 0.0, UNREACHED);
    bool has_hidden = false;
    uint first = polygons[polygon].first_corner;
    uint end = first + polygons[polygon].corner_count;
    for (uint corner = first; corner < end; corner++) {
        if (corners[corner].neighbour >= EDGE_LEDGE) {
            float nearness = 1.0 - distance(nearest_on_edge(corner, local), local) / WALL_SHYNESS_M;
            shyness -= corners[corner].normal * max(nearness, 0.0);
        }
        uint node = corners[corner].node;
        float remaining_m = uintBitsToFloat(fields[copy.distances + node]);
        if (remaining_m == UNREACHED) continue;
        vec2 way = unpackSnorm2x16(fields[copy.directions + node]);
        vec2 offset = corners[corner].position - local;
        // A corner behind an obstacle counts only if all do.
        float extra_m = is_obstructed ? detour_m(polygon, local, offset) : 0.0;
        sum += vec4(way, remaining_m + dot(way, offset), 1.0) / (dot(offset, offset) + 1e-4 + extra_m * extra_m);
        remaining_m += extra_m;
        has_hidden = has_hidden || extra_m > 0.0;
        if (remaining_m < lowest.z) lowest = vec3(offset + 0.1 * way, remaining_m);
    }
    if (sum.w == 0.0) return NO_FLOW;
    // On a ridge between two routes the corners cancel, and the lowest decides. So it does beside an obstacle.
    float doubt = has_hidden ? 1.0 : clamp(2.0 - 2.5 * length(sum.xy / sum.w), 0.0, 1.0);
    vec2 way = mix(sum.xy / sum.w, unit_or(lowest.xy, vec2(0.0)), doubt);
    return Flow(unit_or(way, vec2(0.0)), max(sum.z / sum.w, 0.0), false, shyness / max(length(shyness), 1.0));
}

void set_flag(uint flag, bool is_set) {
    walker.flags = is_set ? walker.flags | flag : walker.flags & ~flag;
}

bool has_flag(uint flag) {
    return (walker.flags & flag) != 0u;
}

// Goes along `way` until `remaining_m` is used up, and is then at its goal.
void head_for(vec2 way, float remaining_m) {
    set_flag(WALKER_AT_GOAL, remaining_m <= (has_flag(WALKER_AT_GOAL) ? RESTART_M : 0.03));
    walker.way = has_flag(WALKER_AT_GOAL) ? vec2(0.0) : way;
    walker.remaining_m = max(remaining_m, 0.0);
}

void head_straight_for(vec2 offset, float within_m) {
    head_for(unit_or(offset, vec2(0.0)), length(offset) - within_m);
}

// The outward normal of a box's side that is nearest to the walker, and in z how far inside of that the walker is.
vec3 nearest_side(LevelBox box) {
    vec2 local = in_box_axes(box, position.xz - box.center.xz);
    vec2 depths_m = box.half_m.xz - abs(local);
    vec2 signs = mix(vec2(1.0), vec2(-1.0), lessThan(local, vec2(0.0)));
    return depths_m.x < depths_m.y ? vec3(box.axis * signs.x, depths_m.x) : vec3(right_of(box.axis) * signs.y, depths_m.y);
}

// The index of a box of the route that the walker is in, or NONE. CPU reference: `Zone::concerns`.
uint box_around(Route route) {
    for (uint i = 0u; i < route.box_count; i++) {
        LevelBox box = ROW(LevelBox, route.boxes, i);
        bool is_within = all(lessThanEqual(abs(in_box_axes(box, position.xz - box.center.xz)), box.half_m.xz + 0.05));
        if (is_within && abs(position.y - box.center.y) <= box.half_m.y + actor_params.mesh.step_m + 0.1) return i;
    }
    return NONE;
}

// The way out through the nearest side of the box that the walker is deepest in, or nearest to.
vec2 out_of_boxes(Route route) {
    vec3 deepest = vec3(0.0, 0.0, -UNREACHED);
    for (uint i = 0u; i < route.box_count; i++) {
        LevelBox box = ROW(LevelBox, route.boxes, i);
        vec3 side = nearest_side(box);
        if (side.z > deepest.z && abs(position.y - box.center.y) <= box.half_m.y + actor_params.mesh.height_m) deepest = side;
    }
    return deepest.xy;
}

// The offset to one of the spots in a box that a walker's seed gives.
vec2 spot_in(LevelBox box, uint seed, uint number) {
    seed = hash(seed) + number;
    vec2 spot = (vec2(random(seed), random(seed)) * 2.0 - 1.0) * max(box.half_m.xz - RESTART_M, 0.0);
    return box.center.xz + box.axis * spot.x + right_of(box.axis) * spot.y - position.xz;
}

// A walker that comes into a box chooses the spot that is deepest in it and least aside from where it came in. So a box fills
// from the back, its edge stays free, and few paths cross.
vec2 own_spot_in(LevelBox box, uint seed) {
    uint chosen = walker.flags >> WALKER_SPOT_SHIFT & 7u;
    if (chosen == 0u) {
        vec2 inwards = -nearest_side(box).xy;
        inwards = unit_or(inwards + unit_or(box.center.xz - position.xz, inwards), inwards);
        float best_m = -UNREACHED;
        for (uint number = 1u; number <= SPOTS; number++) {
            vec2 offset = spot_in(box, seed, number);
            float merit_m = dot(offset, inwards) - 0.7 * abs(cross2(offset, inwards));
            if (merit_m > best_m) chosen = number;
            best_m = max(best_m, merit_m);
        }
        walker.flags |= chosen << WALKER_SPOT_SHIFT;
    }
    return spot_in(box, seed, chosen);
}

// In a box, each walks on to a spot of its own. It stops short of that where it is held up for long.
void go_to_boxes(Route route, Flow flow, uint seed) {
    uint index = flow.is_on_goal ? box_around(route) : NONE;
    if (index == NONE && !(has_flag(WALKER_STOPPED) && flow.remaining_m < 2.0 * actor_params.mesh.block_m)) {
        set_flag(WALKER_AT_GOAL | WALKER_STOPPED, false);
        walker.way = flow.way;
        walker.remaining_m = flow.remaining_m + RESTART_M;
        return;
    }
    set_flag(WALKER_AT_GOAL, true);
    bool goes_on = !has_flag(WALKER_STOPPED) && route.leaves == 0u && walker.blocked_s < 2.5 * BLOCKED_AFTER_S;
    vec2 offset = goes_on ? own_spot_in(ROW(LevelBox, route.boxes, index), seed) : vec2(0.0);
    // Another may stand on its spot, round whom it would circle.
    set_flag(WALKER_STOPPED, length(offset) < (walker.blocked_s > 0.3 * BLOCKED_AFTER_S ? 4.0 : 1.0) * RESTART_M);
    walker.way = has_flag(WALKER_STOPPED) ? vec2(0.0) : normalize(offset);
    walker.remaining_m = has_flag(WALKER_STOPPED) ? 0.0 : length(offset);
    // Nobody shares its spot, so on the way there it queues behind nobody.
    if (!has_flag(WALKER_STOPPED)) walker.errand = hash(walker.errand + walker.rank);
}

void go_to_target(Route route, Flow flow) {
    vec3 target = solvers[route.field].target;
    bool is_moving = route.kind == ROUTE_CHARACTER;
    bool is_near = distance(target, position) < (is_moving ? PURSUIT_M : LAST_STRETCH_M) + route.within_m;
    if (is_near && is_moving) walker.facing = unit_or(target.xz - position.xz, vec2(0.0));
    if (is_near && is_line_clear(walker.polygon, position, target)) head_straight_for(target.xz - position.xz, route.within_m);
    else head_for(flow.way, flow.remaining_m - route.within_m);
}

void flee(WalkGroup group, Route route, Flow flow) {
    vec3 target = solvers[route.field].target;
    float straight_m = distance(target.xz, position.xz);
    // The field errs on the long side. Before that stops a walker, a straight way counts in its place.
    bool is_in_doubt = (route.kind == ROUTE_POINT || route.kind == ROUTE_CHARACTER) && straight_m < group.distance_m
        && flow.remaining_m > group.distance_m - LAST_STRETCH_M;
    if (is_in_doubt && is_line_clear(walker.polygon, position, target)) flow.remaining_m = straight_m;
    // Those who stopped at the distance itself would wall in the rest.
    head_for(flow.way, max(group.distance_m - flow.remaining_m, has_flag(WALKER_PRESSED) ? 1.0 : 0.0));
}

void take_place_in_formation(WalkGroup group, Route route, Flow flow) {
    bool has_leader = route.kind == ROUTE_CHARACTER;
    vec2 ahead = unit_or(group.facing, has_leader ? solvers[route.field].target_heading : vec2(0.0, 1.0));
    vec2 rank = vec2(float(walker.rank % group.columns) - 0.5 * float(group.columns - 1u), walker.rank / group.columns + uint(has_leader));
    vec2 from_front = (right_of(ahead) * rank.x - ahead * rank.y) * group.distance_m;
    vec3 place = solvers[route.field].target + vec3(from_front.x, 0.0, from_front.y);
    vec2 offset = place.xz - position.xz;
    walker.facing = ahead;
    // Nobody shares its place, so it queues behind nobody.
    walker.errand = hash(walker.errand + walker.rank);
    if (has_leader && length(offset) > PURSUIT_M) set_flag(WALKER_FORMING, false);
    // One that reaches the front without ever seeing its place does the best that it can from there.
    if (flow.remaining_m < group.distance_m) set_flag(WALKER_FORMING, true);
    bool is_near = flow.remaining_m < 1.5 * length(from_front) + PURSUIT_M;
    if (!has_flag(WALKER_FORMING) && !(is_near && is_line_clear(walker.polygon, position, place))) {
        head_for(flow.way, flow.remaining_m + RESTART_M);
        return;
    }
    if (!has_leader && walker.blocked_s > 5.0 * BLOCKED_AFTER_S) set_flag(WALKER_STOPPED, true);
    head_straight_for(has_flag(WALKER_STOPPED) ? vec2(0.0) : offset, 0.05);
}

void stand() {
    walker.way = vec2(0.0);
    walker.remaining_m = 0.0;
}

// `seed` differs from one walker to the next.
void follow_order(WalkGroup group, uint seed) {
    bool sees_enemy = walker.enemy_handle != uvec2(0u);
    walker.errand = group.route;
    walker.facing = sees_enemy ? unit_or(walker.enemy_offset.xz, vec2(0.0)) : vec2(0.0);
    if (group.order == ORDER_FACE) walker.facing = unit_or(group.point.xz - position.xz, vec2(0.0));
    Route route = READ_Route(group.route);
    if (group.route == 0u || solvers[route.field].generation != route.generation || solvers[route.field].published == 0u) {
        stand();
        return;
    }
    // One that is caught in a gate keeps its way.
    if (walker.polygon != NONE && cost_of_area(walker.polygon) == CLOSED && walker.way != vec2(0.0)) return;
    Flow flow = walker.polygon == NONE ? NO_FLOW : flow_of(route);
    if (group.order == ORDER_FLEE) flow.way = flow.is_on_goal && route.kind == ROUTE_BOXES ? out_of_boxes(route) : -flow.way;
    flow.way = unit_or(flow.way + right_of(flow.way) * (WALL_SHYNESS * dot(flow.shyness, right_of(flow.way))), vec2(0.0));
    bool is_stranded = flow.remaining_m == UNREACHED && group.order != ORDER_FLEE;
    if (is_stranded && !has_flag(WALKER_STRANDED)) walker.news |= 1u << NEWS_STRANDED;
    set_flag(WALKER_STRANDED, is_stranded);
    if (is_stranded) {
        set_flag(WALKER_AT_GOAL, false);
        stand();
    } else if (group.order == ORDER_FLEE) {
        flee(group, route, flow);
    } else if (group.order == ORDER_FORM) {
        take_place_in_formation(group, route, flow);
    } else if (route.kind == ROUTE_BOXES) {
        go_to_boxes(route, flow, seed);
    } else if (route.kind != ROUTE_TEAM) {
        go_to_target(route, flow);
    } else if (sees_enemy && walkers[walker.enemy].team == route.target) {
        head_straight_for(walker.enemy_offset.xz, route.within_m);
    } else {
        // Within its sight, it goes on until it sees one.
        head_for(flow.way, flow.remaining_m - (route.within_m > group.sight_m ? route.within_m : 0.0));
    }
    if (has_flag(WALKER_AT_GOAL) && route.leaves != 0u && group.order == ORDER_GO_TO && !has_flag(WALKER_ENTERING)) {
        walker.flags |= WALKER_LEFT;
        walker.news |= 1u << NEWS_LEFT;
    }
}
