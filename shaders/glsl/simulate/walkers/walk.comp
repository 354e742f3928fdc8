#version 460
// One invocation moves one walker for a tick: along its way, round its neighbours, and over the navigation mesh. It also
// reports the walker's news.

#define WALKERS

#include "common/random.glsl"
#include "simulate/walkers/avoid.glsl"
#include "simulate/walkers/surface.glsl"

// The count may pass the capacity of `news`. What does not fit is tried again in each tick.
layout(binding = AUTO) buffer NewsCount { uint news_count; };
layout(binding = AUTO) writeonly buffer News { EventRecord news[]; };

// The shares of what is left that a tick does: of a change of direction, of an overlap, and of a change of the floor's height.
const float SWERVE_SHARE = 0.2, PUSH_SHARE = 0.6, RISE_SHARE = 0.4;
// What is left of a shove after a tick.
const float SHOVE_KEPT = 0.93;
// Under this share of its wished speed, a walker is held up.
const float HELD_UP_SHARE = 0.18;
// One that has been held up for so long squeezes past those on other errands, until it walks freely again.
const float SQUEEZE_AFTER_S = 3.0;
// It multiplies the speed of one who is on a crossing that has closed.
const float HURRY = 1.35;

uint index;
Agent agent;
uint flags;
uint polygon;

// Where a walker wants to go in this tick.
struct Wish {
    vec2 way;
    float speed_m_s;
    float remaining_m;
    uint errand;
};

Wish wish_of() {
    if (agent.mode == MOVE_IN_GROUP) {
        float pace = READ_WalkGroup(walkers[index].group).pace * ((flags & WALKER_HURRYING) != 0u ? HURRY : 1.0);
        return Wish(walkers[index].way, agent.top_speed_m_s * pace, walkers[index].remaining_m, walkers[index].errand);
    }
    flags &= ~WALKER_STRANDED;
    uint errand = hash(hash(floatBitsToUint(agent.wish.x)) ^ floatBitsToUint(agent.wish.y));
    if (agent.mode == MOVE_AT_VELOCITY) {
        vec2 way = unit_or(agent.wish, vec2(0.0));
        flags &= ~WALKER_AT_GOAL;
        return Wish(way, length(agent.wish), 1e4 - mod(dot(way, agent.position.xz), 5e3), errand);
    }
    float remaining_m = distance(agent.wish, agent.position.xz) - max(0.5 * agent.radius_m, 0.02);
    bool is_there = remaining_m <= ((flags & WALKER_AT_GOAL) != 0u ? 0.5 * agent.radius_m : 0.01);
    flags = is_there ? flags | WALKER_AT_GOAL : flags & ~WALKER_AT_GOAL;
    return Wish(is_there ? vec2(0.0) : unit_or(agent.wish - agent.position.xz, vec2(0.0)), agent.top_speed_m_s, max(remaining_m, 0.0), errand);
}

// People go at a little over half their speed on stairs, measured on the level.
float slope_factor(vec2 direction) {
    float slope = polygon == NONE ? 0.0 : dot(polygons[polygon].slope, direction);
    return 1.0 / (1.0 + min(2.0 * slope * slope, 1.0));
}

// Takes a step, as far as the level lets it. Returns the direction into whatever stopped it, or zero.
vec2 step_by(vec2 step_m) {
    vec2 place = agent.position.xz;
    add_compensated(place, agents[index].remainder, step_m);
    vec2 wall = vec2(0.0);
    float height = agent.position.y;
    if (polygon != NONE) {
        avoid_obstacles(place, height, max(agent.radius_m, actor_params.mesh.radius_m), length(step_m) + 0.03, wall);
        uint before = polygon;
        slide(polygon, place, wall);
        if (polygon != before) walkers[index].polygon = polygon;
        float floor_y = floor_of(polygon, place - polygons[polygon].origin.xz).x;
        height = floor_y + clamp((height - floor_y) * (1.0 - RISE_SHARE), -0.05, 0.05);
    } else if (actor_params.terrain_size.x != 0u) {
        height = terrain_at(place).x;
    }
    agents[index].position = vec3(place.x, height, place.y);
    return wall;
}

// The body follows its steps while it walks. While it shuffles it keeps to its way, so that a queue does not fidget.
void turn_body(Wish wish, vec2 direction, float speed_m_s) {
    vec2 facing = wish.way == vec2(0.0) || (flags & WALKER_QUEUED) != 0u ? walkers[index].facing : wish.way;
    facing = unit_or(mix(facing, direction, smoothstep(0.15, 0.6, speed_m_s)), agent.heading);
    float sine = cross2(facing, agent.heading);
    float most = agent.top_turn_rad_s * TICK_S;
    float turn = clamp(TURN_SHARE * (dot(facing, agent.heading) > 0.0 ? sine : sine < 0.0 ? -1.0 : 1.0), -most, most);
    agents[index].heading = turned(agent.heading, turn);
    agents[index].turn_rad_s = turn / TICK_S;
}

uint enter() {
    flags &= ~WALKER_ENTERING;
    walkers[index].passage_tick = params.tick;
    return 1u << NEWS_ENTERED;
}

// Returns the events that have happened to it.
uint walk() {
    Wish wish = wish_of();
    float blocked_s = walkers[index].blocked_s;
    vec2 intent = agent.speed_m_s == 0.0 && blocked_s == 0.0 ? wish.way : walkers[index].intent;
    vec2 direction = unit_or(intent, wish.way);
    // Whoever is too fast to see its whole time gap ahead makes do with what it sees.
    float time_gap_s = min(walkers[index].time_gap_s, max(sight_m() - 2.0 * agent.radius_m, 0.1) / max(wish.speed_m_s, 0.1));
    bool is_entering = (flags & WALKER_ENTERING) != 0u;
    bool squeezes = blocked_s > ((flags & WALKER_SQUEEZING) != 0u ? 0.0 : SQUEEZE_AFTER_S) && (flags & WALKER_QUEUED) == 0u;
    // Nobody squeezes through the ranks of an enemy.
    if (squeezes && walkers[index].enemy_handle != uvec2(0u)) squeezes = length(walkers[index].enemy_offset) > 6.0 * agent.radius_m;
    flags = squeezes ? flags | WALKER_SQUEEZING : flags & ~WALKER_SQUEEZING;
    Surroundings around = Surroundings(vec2(0.0), vec2(0.0), 1e30, 0.0, false, false, false);
    if (agent.radius_m > 0.0) {
        around = look_around(Observer(index, agent.position, agent.radius_m, wish.way, direction, wish.remaining_m, wish.errand,
            time_gap_s, blocked_s > 1.5 * BLOCKED_AFTER_S, squeezes, is_entering));
    }
    if (is_entering) {
        agents[index].heading = unit_or(wish.way, agent.heading);
        if (!around.is_touched) return enter();
        // It edges towards a gap, or one who stood on its spot would keep it out for ever.
        step_by(unit_or(around.swerve, vec2(0.0)) * (CREEP_M_S * TICK_S));
        return 0u;
    }
    bool queues = around.is_behind_queue && ((flags & WALKER_QUEUED) != 0u || blocked_s > 0.7 * BLOCKED_AFTER_S);
    flags = queues ? flags | WALKER_QUEUED : flags & ~WALKER_QUEUED;
    flags = around.is_pressed ? flags | WALKER_PRESSED : flags & ~WALKER_PRESSED;
    bool walks = wish.way != vec2(0.0) && !queues;

    float speed_m_s = 0.0;
    if (walks) {
        vec2 wanted = unit_or(wish.way + around.swerve, wish.way);
        intent = mix(intent, wanted, SWERVE_SHARE);
        direction = unit_or(intent, wanted);
        float braking_m_s = sqrt(agent.acceleration_m_s2 * wish.remaining_m) + 0.05;
        // It does not stride sideways or backwards, or its feet would slide.
        float facing_share = clamp(1.3 * dot(agent.heading, direction), 0.2, 1.0);
        speed_m_s = min(wish.speed_m_s * slope_factor(direction) * facing_share, braking_m_s);
    }
    float change_m_s = agent.acceleration_m_s2 * TICK_S;
    speed_m_s = min(clamp(speed_m_s, agent.speed_m_s - 2.0 * change_m_s, agent.speed_m_s + change_m_s), around.top_speed_m_s);
    vec2 step_m = direction * (speed_m_s * TICK_S) + around.push_m * PUSH_SHARE;
    step_m *= min(1.0, max(max(1.25 * wish.speed_m_s, speed_m_s), 0.5) * TICK_S / max(length(step_m), 1e-9));
    vec2 shove = walkers[index].shove;
    if (shove != vec2(0.0)) walkers[index].shove = length(shove) < 0.05 ? vec2(0.0) : shove * SHOVE_KEPT;

    vec2 wall = step_by(step_m + shove * TICK_S);
    vec2 sliding = direction - wall * max(dot(direction, wall), 0.0);
    speed_m_s *= length(sliding);
    direction = unit_or(sliding, direction);
    intent -= wall * max(dot(intent, wall), 0.0);
    turn_body(wish, direction, speed_m_s);
    agents[index].speed_m_s = speed_m_s;

    float gained_m = speed_m_s * TICK_S * dot(direction, wish.way);
    bool is_held_up = wish.way != vec2(0.0) && gained_m < HELD_UP_SHARE * wish.speed_m_s * TICK_S;
    if (is_held_up || blocked_s > 0.0) walkers[index].blocked_s = is_held_up ? min(blocked_s + TICK_S, 10.0) : max(blocked_s - 2.0 * TICK_S, 0.0);
    walkers[index].remaining_m = max(wish.remaining_m - gained_m, 0.0);
    walkers[index].intent = intent;
    walkers[index].density = around.density;
    if (agent.mode != MOVE_IN_GROUP) {
        walkers[index].way = wish.way;
        walkers[index].errand = wish.errand;
        return 0u;
    }
    if (params.has_teams != 0u) {
        float change = walkers[index].enemy_handle == uvec2(0u) ? -TICK_S : TICK_S;
        walkers[index].attention = clamp(walkers[index].attention + 4.0 * change, 0.0, 1.0);
    }
    if ((flags & (WALKER_AT_GOAL | WALKER_QUEUED)) == 0u || (flags & WALKER_TOLD_ARRIVAL) != 0u) return 0u;
    flags |= WALKER_TOLD_ARRIVAL;
    return 1u << NEWS_ARRIVED;
}

// Returns the events that there was no room for.
uint report(uint waiting) {
    for (; waiting != 0u; waiting &= waiting - 1u) {
        uint slot = atomicAdd(news_count, 1u);
        if (slot >= MAX_NEWS) break;
        uint what = EVENT_NEWS | uint(findLSB(waiting));
        news[slot] = EventRecord(walkers[index].handle, walkers[index].enemy_handle, params.tick_in_frame, what);
    }
    return waiting;
}

void main() {
    index = invocation_index();
    if (index >= actor_params.agent_count) return;
    agent = agents[index];
    if (agent.mode == 0u) return;
    agents[index].previous = agent.position;
    agents[index].turn_rad_s = 0.0;
    uint old_flags = flags = walkers[index].flags;
    polygon = walkers[index].polygon;
    uint waiting = walkers[index].news;
    if (agent.mode == MOVE_BY_ROOT) {
        // Its root motion may have taken it into a wall, or onto a stair.
        step_by(vec2(0.0));
        if ((flags & WALKER_ENTERING) != 0u) waiting |= enter();
    } else if ((flags & WALKER_LEFT) == 0u) {
        waiting |= walk();
    }
    if (flags != old_flags) walkers[index].flags = flags;
    if (waiting != 0u) walkers[index].news = report(waiting);
}
