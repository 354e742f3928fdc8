#version 460
// One invocation steers one mover for a tick. It walks only the way that it faces, so its feet need not slide, and it is
// pushed aside only by an overlap. Twin: passes/simulate/twin.rs.

#include "simulate/grid.glsl"

layout(binding = 1) readonly buffer Squares { uint squares[]; };
layout(binding = 2) readonly buffer Neighbours { Neighbour neighbours[]; };

// Neighbours come in any order, so they are summed as integers, of which this many make 1.
const float FIXED_ONE = 1048576.0;

// It slows down in time to stop within its radius of a goal.
vec2 wished_velocity(Mover mover) {
    if (mover.mode == MOVE_AT_VELOCITY) return mover.wish;
    vec2 to_goal = mover.wish - mover.position.xz;
    float distance = length(to_goal), left = distance - max(0.5 * mover.radius_m, 0.02);
    if (left <= 0.0) return vec2(0.0);
    // Any faster, and it could circle the goal without ever facing it.
    float fastest = mover.top_turn_rad_s == 0.0 ? mover.top_speed_m_s : min(mover.top_speed_m_s, mover.top_turn_rad_s * distance);
    return to_goal * (min(fastest, sqrt(mover.acceleration_m_s2 * left)) / distance);
}

bool has_same_goal(Mover mover, uint index, float touching) {
    return distance(movers[index].wish, mover.wish) < 0.5 * touching;
}

// Its part in ending an overlap. One at its place steps aside for one that has far to go, or it could hold a slower one up
// for ever.
float give_way_share(Mover mover, Neighbour other, uint index, float touching) {
    if (mover.mode != MOVE_TO_GOAL || movers[index].mode != MOVE_TO_GOAL || has_same_goal(mover, index, touching)) return GIVE_WAY_SHARE;
    float own_left = min(distance(mover.position.xz, mover.wish) / touching, 4.0);
    float other_left = min(distance(other.position, movers[index].wish) / touching, 4.0);
    return GIVE_WAY_SHARE * (1.0 + SETTLED_GIVE_WAY * clamp(other_left - own_left, -1.0, 1.0));
}

// A swerve from the unit vector `way`, and a push in radii. `index` is the other's.
vec4 response(Mover mover, vec2 way, Neighbour other, uint index, bool is_earlier) {
    vec2 offset = mover.position.xz - other.position, right = vec2(-way.y, way.x);
    float distance = length(offset), touching = mover.radius_m + abs(other.radius_m);
    vec2 away = distance > 1e-6 ? offset / distance : vec2(0.6, 0.8) * (is_earlier ? 1.0 : -1.0);
    float threat = clamp(2.0 - distance / touching, 0.0, 1.0) * max(-dot(away, way), 0.0);
    // One that stands beyond the goal is not in the way.
    if (mover.mode == MOVE_TO_GOAL) threat *= clamp(1.0 + (length(mover.wish - mover.position.xz) - distance) / touching, 0.0, 1.0);
    // All would rather keep right, so that a crowd which meets from every side turns about and does not lock.
    vec2 swerve = threat * (away + (dot(away, right) > -0.5 ? 1.5 : -0.8) * right);
    float push_m = distance < touching ? (touching - distance) * give_way_share(mover, other, index, touching) : 0.0;
    return vec4(swerve, away * min(push_m / mover.radius_m, 1.0));
}

// It waits behind one that has the same goal, is nearer to it, and has arrived or waits too.
bool queues_behind(Mover mover, Neighbour other, uint index) {
    float touching = mover.radius_m + abs(other.radius_m), left = distance(other.position, mover.wish);
    bool behind = distance(other.position, mover.position.xz) < 1.6 * touching && left < distance(mover.position.xz, mover.wish);
    if (mover.mode != MOVE_TO_GOAL || !behind || (other.radius_m > 0.0 && left >= touching)) return false;
    return movers[index].mode == MOVE_TO_GOAL && has_same_goal(mover, index, touching);
}

// It heeds no class below the one under its own: the small make way for the large.
vec4 responses(uint m, Mover mover, vec2 way, inout bool waits) {
    ivec4 sum = ivec4(0);
    uint smallest = max(class_of(mover.radius_m), 1u) - 1u;
    for (uint left = mover.radius_m > 0.0 ? stage.classes >> smallest << smallest : 0u; left != 0u; left &= left - 1u) {
        uint size_class = uint(findLSB(left));
        ivec2 first = ivec2(floor(on_grid(mover.position.xz, size_class) - 0.5));
        for (int i = 0; i < 4; i++) {
            uint next = squares[square_index(first + ivec2(i & 1, i >> 1), size_class)];
            for (uint seen = 0u; next != 0u && seen < MAX_NEIGHBOURS; seen++) {
                uint index = next - 1u;
                Neighbour other = neighbours[index];
                next = other.next;
                bool near = distance(other.position, mover.position.xz) < range_of(size_class);
                if (!near || index == m || class_of(abs(other.radius_m)) != size_class) continue;
                sum += ivec4(roundEven(response(mover, way, other, index, m < index) * FIXED_ONE));
                waits = waits || queues_behind(mover, other, index);
            }
        }
    }
    return vec4(sum) / FIXED_ONE;
}

// Swerves can cancel the way to a goal, and a mover would then stay for ever outside a crowd that stands around its place.
// So it keeps gaining ground, and those that it brushes past give way and step back.
vec2 pressing_on(vec2 way, vec2 swerved) {
    vec2 right = vec2(-way.y, way.x);
    float ahead = max(dot(swerved, way), PRESS_ON_SHARE), widest = STEEPEST_SIDESTEP * ahead;
    return way * ahead + right * clamp(dot(swerved, right), -widest, widest);
}

void main() {
    uint m = invocation_index();
    if (m >= stage.mover_count) return;
    Mover mover = movers[m];
    if (mover.mode <= MOVE_BY_ROOT) return;
    vec2 wish = wished_velocity(mover);
    float wished_speed = length(wish), turn = 0.0, speed = 0.0;
    vec2 way = wished_speed > 1e-6 ? wish / wished_speed : vec2(0.0);
    bool waits = false;
    vec4 crowd = responses(m, mover, way, waits);
    way = mover.mode == MOVE_TO_GOAL ? pressing_on(way, way + crowd.xy) : way + crowd.xy;
    if (!waits && length(way) > 1e-6) {
        float cosine = dot(mover.heading, normalize(way)), sine = cross2(normalize(way), mover.heading);
        float most = mover.top_turn_rad_s * TICK_S;
        turn = clamp(TURN_SHARE * (cosine > 0.0 ? sine : sine < 0.0 ? -1.0 : 1.0), -most, most);
        speed = wished_speed * min(length(way), 1.0) * (0.3 + 0.7 * max(cosine, 0.0));
    }
    float change = mover.acceleration_m_s2 * TICK_S;
    speed = clamp(speed, mover.speed_m_s - change, mover.speed_m_s + change);
    vec2 heading = turned(mover.heading, turn), push = crowd.zw * (mover.radius_m / max(2.0 * length(crowd.zw), 1.0));
    vec2 place = mover.position.xz;
    add_compensated(place, movers[m].remainder, heading * (speed * TICK_S) + push);

    movers[m].position = vec3(place.x, stage.terrain_size.x == 0u ? mover.position.y : terrain_at(place).x, place.y);
    movers[m].heading = heading;
    movers[m].speed_m_s = speed;
    movers[m].turn_rad_s = turn / TICK_S;
}
