#version 460
// One invocation finds one walker's floor if it has just been placed. Once in ROUTE_TICKS it also reports the density
// around the walker, and works out its way from its group's order.

#define WALKERS

#include "simulate/walkers/congestion.glsl"
#include "simulate/walkers/errands.glsl"

// The enemy may have been despawned or have left its group since it was seen.
void follow_enemy() {
    if (walker.enemy_handle == uvec2(0u)) return;
    bool is_there = agents[walker.enemy].mode == MOVE_IN_GROUP && walkers[walker.enemy].handle == walker.enemy_handle;
    if (is_there && walker.team != 0u) walker.enemy_offset = agents[walker.enemy].position - position;
    else walker.enemy_handle = uvec2(0u);
}

void main() {
    uint index = invocation_index();
    if (index >= actor_params.agent_count) return;
    bool is_placed = walkers[index].polygon == POLYGON_UNKNOWN;
    if (!(has_turn(ROUTE_TICKS) || is_placed) || agents[index].mode == 0u) return;
    walker = walkers[index];
    if (has_flag(WALKER_LEFT) && !is_placed) return;
    position = agents[index].position;
    if (is_placed || walker.polygon == NONE) {
        // Others read positions in this kernel, so moving it onto the floor is left to `walk.comp`.
        walker.polygon = locate(position);
        walkers[index].polygon = walker.polygon;
    } else {
        report_density(walker.polygon, walker.density);
    }
    if (agents[index].mode == MOVE_IN_GROUP && !has_flag(WALKER_LEFT)) {
        WalkGroup group = READ_WalkGroup(walker.group);
        if (walker.order_seen != group.revision) {
            walker.flags &= UNSEEN;
            walkers[index].order_seen = group.revision;
            walkers[index].team = walker.team = group.team;
            walkers[index].blocked_s = walker.blocked_s = 0.0;
        }
        follow_enemy();
        walkers[index].enemy_handle = walker.enemy_handle;
        walkers[index].enemy_offset = walker.enemy_offset;
        uint seed = hash(walker.rank) ^ group.revision;
        bool is_touring = group.order >= ORDER_TOUR;
        if (is_touring) take_leg_of_tour(group, seed);
        follow_order(group, seed + (walker.flags >> WALKER_STOP_SHIFT));
        if (is_touring && walker.polygon != NONE && cost_of_area(walker.polygon) != CLOSED) take_own_line(~seed);
        if (params.has_crossings != 0u && walker.polygon != NONE) heed_crossings(seed);
        walkers[index].way = walker.way;
        walkers[index].facing = walker.facing;
        walkers[index].remaining_m = walker.remaining_m;
        walkers[index].errand = walker.errand;
        walkers[index].news = walker.news;
        if (has_flag(WALKER_LEFT)) walkers[index].passage_tick = params.tick;
    }
    walkers[index].flags = walker.flags;
}
