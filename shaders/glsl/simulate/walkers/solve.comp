#version 460
// One workgroup works on the flow field of one destination, for a bounded number of batches, and goes on in the next tick.
//
// A solve clears the copy that walkers do not read, seeds it, and spreads a front from there in rounds. In each round the
// nodes of the front are first relaxed against the old distances and then committed, so the result does not depend on
// their order. A threshold just past the nearest of them keeps the front from running ahead of shorter routes, as in delta-stepping (Meyer and
// Sanders, 2003). Costs and goals are copied at the start, so that a solve sees one state of the level.

#define WORKGROUP_SIZE SOLVER_SIZE

#include "simulate/walkers/surface.glsl"

layout(binding = AUTO) readonly buffer Headers { CharacterHeader headers[]; };
layout(binding = AUTO) readonly buffer Transforms { CharacterTransform transforms[]; };
layout(binding = AUTO) readonly buffer Congestions { Congestion congestions[]; };
layout(binding = AUTO) buffer Solvers { FieldSolver solvers[]; };
layout(binding = AUTO) coherent buffer Fields { uint fields[]; };

#include "simulate/walkers/eikonal.glsl"

const uint IDLE = 0u, CLEAR = 1u, SEED = 2u, RELAX = 3u, COMMIT = 4u;
// Clearing and seeding are light, so each invocation takes this many items of a batch.
const uint LIGHT_ITEMS = 8u;
// The most batches in one dispatch, and in a tick for a destination that moves.
const uint MOST_BATCHES = 192u, MOST_CHASING_BATCHES = 48u;
// The batches in a tick that the fields of fixed destinations share, to keep up with congestion.
const uint ROUTINE_BATCHES = 24u;
// The ticks that a solve should take: after a change, for congestion alone, and when the destination moves.
const uint URGENT_TICKS = 40u, ROUTINE_TICKS = 60u, CHASING_TICKS = 20u;
// An obstacle that has not moved for so many ticks has come to rest.
const uint REST_TICKS = 30u;
// The depth of the front, in blocks of the mesh. A shallower one takes more rounds, and a deeper one settles nodes again
// and again as shorter routes catch up with them.
const float FRONT_BLOCKS = 2.5;
// What each person a square metre of excess density adds to the cost of a metre.
const float CONGESTION_COST = 0.5;
// A polygon that an obstacle touches costs so many times more. It is not closed, as there may be room to pass.
const float OBSTACLE_COST = 100.0;

shared FieldSolver solver;
shared uint budget;

Route route;
FieldCopy copy;
// The scratch space: for each polygon its cost, and for each node the last round that listed it.
uint costs, stamps;
// The nodes of this round and of the next, in turns; and for each of this round's, the offer to commit.
uint lists, offered_distances, offered_directions;

void open_field() {
    uint nodes = actor_params.mesh.node_count;
    copy = copy_of(route.field, solver.published % 2u);
    costs = copy_of(route.field, 2u).distances;
    stamps = costs + actor_params.mesh.polygon_count;
    lists = stamps + nodes;
    offered_distances = lists + 2u * nodes;
    offered_directions = offered_distances + nodes;
}

uint list_of(uint round) {
    return lists + round % 2u * actor_params.mesh.node_count;
}

// A node is listed once in a round, so a list cannot overflow.
void list_for_next_round(uint node) {
    uint round = solver.round + 1u;
    if (atomicMax(fields[stamps + node], round) < round) fields[list_of(round) + atomicAdd(solver.next_count, 1u)] = node;
}

// Lists those of a polygon's nodes that are farther than `distance`.
void list_corners(uint polygon, float distance) {
    uint first = polygons[polygon].first_corner;
    uint end = first + polygons[polygon].corner_count;
    for (uint corner = first; corner < end; corner++) {
        uint node = corners[corner].node;
        if (uintBitsToFloat(fields[copy.distances + node]) > distance) list_for_next_round(node);
    }
}

// The separating axis test of a polygon against each obstacle near it, widened by a walker's radius.
bool touches_obstacle(uint polygon) {
    vec2 origin = polygons[polygon].origin.xz;
    vec2 middle = vec2(0.5 * polygons[polygon].side_m);
    uint list = obstacles_at(origin + middle);
    for (uint i = 0u; i < arena[list]; i++) {
        LevelBox box = ROW(LevelBox, list + 1u, i);
        vec2 half_m = box.half_m.xz + actor_params.mesh.radius_m;
        vec2 low = vec2(1e30), high = vec2(-1e30);
        bool is_apart = !is_in_the_way(box, floor_of(polygon, middle).x);
        uint first = polygons[polygon].first_corner;
        for (uint corner = first; corner < first + polygons[polygon].corner_count; corner++) {
            vec2 point = in_box_axes(box, origin - box.center.xz + corners[corner].position);
            vec2 normal = in_box_axes(box, corners[corner].normal);
            is_apart = is_apart || -dot(normal, point) > dot(abs(normal), half_m);
            low = min(low, point);
            high = max(high, point);
        }
        if (!is_apart && all(lessThan(low, half_m)) && all(greaterThan(high, -half_m))) return true;
    }
    return false;
}

void clear(uint item) {
    if (item < actor_params.mesh.node_count) {
        fields[copy.distances + item] = floatBitsToUint(UNREACHED);
        fields[stamps + item] = 0u;
    }
    if (item >= actor_params.mesh.polygon_count) return;
    float cost = cost_of_area(item);
    // Routes lead over a crossing whether it is open or not.
    if (cost < CLOSED) cost = CLOSED - cost;
    bool is_obstructed = cost != CLOSED && touches_obstacle(item);
    if (cost != CLOSED) cost *= (1.0 + CONGESTION_COST * congestions[item].excess) * (is_obstructed ? OBSTACLE_COST : 1.0);
    fields[costs + item] = floatBitsToUint(cost) & ~OBSTRUCTED | (is_obstructed ? OBSTRUCTED : 0u);
    fields[copy.goals + item] = NONE;
}

uint seed_count() {
    return route.kind == ROUTE_TEAM ? actor_params.agent_count : route.kind == ROUTE_CHARACTER ? 1u : route.seed_count;
}

void seed(uint item) {
    RouteSeed found = RouteSeed(NONE, 0u);
    if (route.kind < ROUTE_CHARACTER) {
        found = ROW(RouteSeed, route.seeds, item);
    } else {
        vec3 point = solver.target;
        if (route.kind == ROUTE_CHARACTER) {
            found.polygon = route.target == NONE ? NONE : POLYGON_UNKNOWN;
        } else if (agents[item].mode == MOVE_IN_GROUP && READ_WalkGroup(walkers[item].group).team == route.target
            && (walkers[item].flags & UNSEEN) == 0u) {
            point = agents[item].position;
            found.polygon = walkers[item].polygon;
        }
        if (found.polygon == POLYGON_UNKNOWN) found.polygon = locate(point);
        if (found.polygon != NONE) {
            found.goal = pack_goal(point.xz - polygons[found.polygon].origin.xz, polygons[found.polygon].side_m);
        }
    }
    if (found.polygon != NONE && atomicMin(fields[copy.goals + found.polygon], found.goal) == NONE) {
        list_corners(found.polygon, -1.0);
    }
}

void relax(uint item) {
    uint node = fields[list_of(solver.round) + item];
    Offer offer = best_offer(copy, costs, node);
    // A gain of less than this is not worth spreading.
    bool is_shorter = offer.distance * 1.0002 + 0.01 < uintBitsToFloat(fields[copy.distances + node]);
    bool is_due = is_shorter && offer.distance <= solver.threshold;
    fields[offered_distances + item] = floatBitsToUint(is_due ? offer.distance : UNREACHED);
    if (!is_shorter) return;
    atomicMin(solver.least, floatBitsToUint(offer.distance));
    if (!is_due) {
        list_for_next_round(node);
        return;
    }
    fields[offered_directions + item] = packSnorm2x16(unit_or(offer.offset, vec2(0.0)));
    uint list = actor_params.mesh.node_starts + node;
    uint end = mesh_words[list + 1u];
    for (uint at = mesh_words[list]; at < end; at++) list_corners(corners[mesh_words[at]].polygon, offer.distance);
}

void commit(uint item) {
    uint distance = fields[offered_distances + item];
    if (distance == floatBitsToUint(UNREACHED)) return;
    uint node = fields[list_of(solver.round) + item];
    fields[copy.distances + node] = distance;
    fields[copy.directions + node] = fields[offered_directions + item];
}

uint item_count() {
    if (solver.phase == CLEAR) return max(actor_params.mesh.node_count, actor_params.mesh.polygon_count);
    return solver.phase == SEED ? seed_count() : solver.count;
}

void run_batch() {
    uint item = solver.cursor + gl_LocalInvocationIndex;
    uint count = item_count();
    if (solver.phase >= RELAX) {
        if (item >= count) return;
        if (solver.phase == RELAX) relax(item);
        else commit(item);
        return;
    }
    for (uint end = min(count, item + LIGHT_ITEMS * SOLVER_SIZE); item < end; item += SOLVER_SIZE) {
        if (solver.phase == CLEAR) clear(item);
        else seed(item);
    }
}

// One invocation does this and all that follows, for the workgroup.
void end_batch() {
    solver.batches++;
    solver.cursor += SOLVER_SIZE * (solver.phase >= RELAX ? 1u : LIGHT_ITEMS);
    if (solver.cursor < item_count()) return;
    solver.cursor = 0u;
    if (solver.phase == CLEAR || solver.phase == RELAX) {
        solver.phase++;
        return;
    }
    solver.round++;
    solver.count = solver.next_count;
    solver.next_count = 0u;
    solver.threshold = uintBitsToFloat(solver.least) + FRONT_BLOCKS * actor_params.mesh.block_m;
    solver.least = floatBitsToUint(UNREACHED);
    solver.phase = solver.count == 0u ? IDLE : RELAX;
    if (solver.phase != IDLE) return;
    solver.published = solver.published % 2u + 1u;
    solver.last_batches = solver.batches;
}

void follow_target() {
    solver.target = route.point;
    // The character may have been despawned later in this frame.
    if (route.kind != ROUTE_CHARACTER || route.target >= uint(headers.length())) return;
    uint actor = headers[route.target].actor;
    uint agent = actor >= actor_params.actor_count ? 0u : actors[actor].agent;
    solver.target = agent == 0u ? transforms[route.target].position : agents[agent - 1u].position;
    vec2 ahead = rotate(transforms[route.target].rotation, vec3(0.0, 0.0, 1.0)).xz;
    solver.target_heading = agent == 0u ? unit_or(ahead, vec2(0.0, 1.0)) : agents[agent - 1u].heading;
}

// Starts a solve if one is due. A change restarts a routine solve, but waits for an urgent one, which could otherwise
// never finish. An obstacle that keeps moving is left to the routine solves until it rests, or they would all be urgent.
void begin_tick(uint period) {
    if (solver.generation != route.generation) {
        solver.generation = route.generation;
        solver.published = solver.last_batches = 0u;
        solver.phase = IDLE;
    }
    follow_target();
    solver.age++;
    uint revision = route.revision + READ_LevelTables(params.tables).revision;
    bool is_nudged = revision / NUDGE != solver.calm / NUDGE;
    solver.calm = revision / NUDGE * NUDGE + (is_nudged ? 0u : min(solver.calm % NUDGE + 1u, REST_TICKS));
    uint heeded_bits = solver.calm % NUDGE == REST_TICKS ? ~0u : NUDGE - 1u;
    bool is_changed = ((solver.revision ^ revision) & heeded_bits) != 0u || solver.published == 0u;
    bool starts = solver.phase == IDLE ? is_changed || solver.age >= period : is_changed && solver.is_urgent == 0u;
    if (!starts) return;
    if (is_changed) solver.revision = revision;
    solver.is_urgent = uint(is_changed);
    solver.phase = CLEAR;
    solver.cursor = solver.round = solver.next_count = solver.least = solver.age = solver.batches = 0u;
    solver.threshold = 0.0;
}

// The batches of this dispatch. A large level has several dispatches in a tick, for its urgent solves.
uint batches_due(uint period, uint most_routine) {
    if (solver.published == 0u) return MOST_BATCHES;
    uint in_tick = solver.is_urgent != 0u
        ? max(div_ceil(solver.last_batches, URGENT_TICKS), MOST_CHASING_BATCHES)
        : clamp(div_ceil(solver.last_batches + solver.last_batches / 4u, period), 1u, most_routine);
    return min(in_tick - min(in_tick, params.round * MOST_BATCHES), MOST_BATCHES);
}

void main() {
    uint route_at = arena[READ_LevelTables(params.tables).routes + group_index()];
    if (route_at == 0u) return;
    route = READ_Route(route_at);
    if (route.users == 0u) return;
    bool is_leader = gl_LocalInvocationIndex == 0u;
    if (is_leader) {
        bool moves = route.kind >= ROUTE_CHARACTER;
        uint period = moves ? CHASING_TICKS : ROUTINE_TICKS;
        solver = solvers[route.field];
        if (params.round == 0u) begin_tick(period);
        budget = batches_due(period, moves ? MOST_CHASING_BATCHES : div_ceil(ROUTINE_BATCHES, gl_NumWorkGroups.x));
    }
    barrier();
    open_field();
    for (uint batch = 0u; batch < budget && solver.phase != IDLE; batch++) {
        run_batch();
        memoryBarrierBuffer();
        barrier();
        if (is_leader) end_batch();
        barrier();
    }
    if (is_leader) solvers[route.field] = solver;
}
