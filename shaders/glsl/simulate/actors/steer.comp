#version 460
// One invocation steers one agent for a tick. It walks only the way that it faces, so its feet need not slide, and it
// is pushed aside only by an overlap. CPU reference: passes/simulate/actors/reference.rs.

#include "simulate/actors/grid.glsl"

// Where each square ends among the neighbours.
layout(binding = AUTO) readonly buffer Squares { uint squares[]; };
layout(binding = AUTO) readonly buffer Neighbours { Neighbour neighbours[]; };

// Neighbours come in any order, so they are summed as integers, of which this many make 1.
const float FIXED_ONE = 1048576.0;

// The agent's preferred velocity. With a goal this is arrival steering: it slows down in time to stop within its
// radius.
vec2 wished_velocity(Agent agent) {
    if (agent.mode == MOVE_AT_VELOCITY) return agent.wish;
    vec2 to_goal = agent.wish - agent.position.xz;
    float distance = length(to_goal);
    float left = distance - max(0.5 * agent.radius_m, 0.02);
    if (left <= 0.0) return vec2(0.0);
    // Any faster, and it could circle the goal without ever facing it.
    float fastest = agent.top_turn_rad_s == 0.0
        ? agent.top_speed_m_s
        : min(agent.top_speed_m_s, agent.top_turn_rad_s * distance);
    return to_goal * (min(fastest, sqrt(agent.acceleration_m_s2 * left)) / distance);
}

bool has_same_goal(Agent agent, uint index, float touching) {
    return distance(agents[index].wish, agent.wish) < 0.5 * touching;
}

// This agent's share in resolving an overlap. An agent at its goal steps aside for one that has far to go, or it could
// hold a slower one up for ever.
float give_way_share(Agent agent, Neighbour other, uint index, float touching) {
    if (agent.mode != MOVE_TO_GOAL || agents[index].mode != MOVE_TO_GOAL || has_same_goal(agent, index, touching)) {
        return GIVE_WAY_SHARE;
    }
    float own_left = min(distance(agent.position.xz, agent.wish) / touching, 4.0);
    float other_left = min(distance(other.position, agents[index].wish) / touching, 4.0);
    return GIVE_WAY_SHARE * (1.0 + SETTLED_GIVE_WAY * clamp(other_left - own_left, -1.0, 1.0));
}

// Local avoidance of one neighbour, whose agent is `index`. Returns a swerve from the unit vector `way` in xy, and a
// separating push, in units of the agent's radius, in zw.
vec4 response(Agent agent, vec2 way, Neighbour other, uint index, bool is_earlier) {
    vec2 offset = agent.position.xz - other.position;
    vec2 right = vec2(-way.y, way.x);
    float distance = length(offset);
    float touching = agent.radius_m + abs(other.radius_m);
    vec2 away = distance > 1e-6 ? offset / distance : vec2(0.6, 0.8) * (is_earlier ? 1.0 : -1.0);
    float threat = clamp(2.0 - distance / touching, 0.0, 1.0) * max(-dot(away, way), 0.0);
    // One that stands beyond the goal is not in the way.
    if (agent.mode == MOVE_TO_GOAL) {
        threat *= clamp(1.0 + (length(agent.wish - agent.position.xz) - distance) / touching, 0.0, 1.0);
    }
    // Every agent prefers to pass on the right, so that a crowd which meets from all sides circulates and does not lock
    // up.
    vec2 swerve = threat * (away + (dot(away, right) > -0.5 ? 1.5 : -0.8) * right);
    float push_m = distance < touching ? (touching - distance) * give_way_share(agent, other, index, touching) : 0.0;
    return vec4(swerve, away * min(push_m / agent.radius_m, 1.0));
}

// Whether the agent waits behind a neighbour that has the same goal, is nearer to it, and has arrived or is waiting
// too.
bool queues_behind(Agent agent, Neighbour other, uint index) {
    float touching = agent.radius_m + abs(other.radius_m);
    float left = distance(other.position, agent.wish);
    bool behind =
        distance(other.position, agent.position.xz) < 1.6 * touching && left < distance(agent.position.xz, agent.wish);
    if (agent.mode != MOVE_TO_GOAL || !behind || (other.radius_m > 0.0 && left >= touching)) return false;
    return agents[index].mode == MOVE_TO_GOAL && has_same_goal(agent, index, touching);
}

// Sums the responses to all neighbours. Agents more than one size class smaller are ignored: the small make way for the
// large.
vec4 responses(uint agent_index, Agent agent, vec2 way, inout bool waits) {
    ivec4 sum = ivec4(0);
    uint smallest = max(class_of(agent.radius_m), 1u) - 1u;
    for (uint left = agent.radius_m > 0.0 ? actor_params.classes >> smallest << smallest : 0u; left != 0u;
        left &= left - 1u) {
        uint size_class = uint(findLSB(left));
        ivec2 first = ivec2(floor(on_grid(agent.position.xz, size_class) - 0.5));
        for (int i = 0; i < 4; i++) {
            uint square = square_index(first + ivec2(i & 1, i >> 1), size_class);
            uint start = square == 0u ? 0u : squares[square - 1u];
            uint end = min(squares[square], start + MAX_NEIGHBOURS);
            for (uint place = start; place < end; place++) {
                Neighbour other = neighbours[place];
                uint index = other.agent;
                bool near = distance(other.position, agent.position.xz) < range_of(size_class);
                if (!near || index == agent_index || class_of(abs(other.radius_m)) != size_class) continue;
                sum += ivec4(roundEven(response(agent, way, other, index, agent_index < index) * FIXED_ONE));
                waits = waits || queues_behind(agent, other, index);
            }
        }
    }
    return vec4(sum) / FIXED_ONE;
}

// Swerves can cancel the way to a goal, and an agent would then stay for ever outside a crowd that stands around its
// place. So it keeps gaining ground, and those that it brushes past give way and step back.
vec2 pressing_on(vec2 way, vec2 swerved) {
    vec2 right = vec2(-way.y, way.x);
    float ahead = max(dot(swerved, way), PRESS_ON_SHARE);
    float widest = STEEPEST_SIDESTEP * ahead;
    return way * ahead + right * clamp(dot(swerved, right), -widest, widest);
}

void main() {
    uint agent_index = invocation_index();
    if (agent_index >= actor_params.agent_count) return;
    Agent agent = agents[agent_index];
    if (agent.mode <= MOVE_BY_ROOT || agent.mode == MOVE_IN_GROUP) return;
    vec2 wish = wished_velocity(agent);
    float wished_speed = length(wish);
    float turn = 0.0;
    float speed = 0.0;
    vec2 way = wished_speed > 1e-6 ? wish / wished_speed : vec2(0.0);
    bool waits = false;
    vec4 crowd = responses(agent_index, agent, way, waits);
    way = agent.mode == MOVE_TO_GOAL ? pressing_on(way, way + crowd.xy) : way + crowd.xy;
    if (!waits && length(way) > 1e-6) {
        float cosine = dot(agent.heading, normalize(way));
        float sine = cross2(normalize(way), agent.heading);
        float most = agent.top_turn_rad_s * TICK_S;
        turn = clamp(TURN_SHARE * (cosine > 0.0 ? sine : sine < 0.0 ? -1.0 : 1.0), -most, most);
        speed = wished_speed * min(length(way), 1.0) * (0.3 + 0.7 * max(cosine, 0.0));
    }
    float change = agent.acceleration_m_s2 * TICK_S;
    speed = clamp(speed, agent.speed_m_s - change, agent.speed_m_s + change);
    vec2 heading = turned(agent.heading, turn);
    vec2 push = crowd.zw * (agent.radius_m / max(2.0 * length(crowd.zw), 1.0));
    vec2 place = agent.position.xz;
    add_compensated(place, agents[agent_index].remainder, heading * (speed * TICK_S) + push);

    agents[agent_index].position =
        vec3(place.x, actor_params.terrain_size.x == 0u ? agent.position.y : terrain_at(place).x, place.y);
    agents[agent_index].heading = heading;
    agents[agent_index].speed_m_s = speed;
    agents[agent_index].turn_rad_s = turn / TICK_S;
}
