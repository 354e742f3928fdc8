// Steering, levels and orders.

#include "check.h"

static ThrongVec3 place_of(ThrongCharacter character) { return info_of(character).transform.position; }

static void walk(int seconds) {
    for (int second = 0; second < seconds; second++) simulate(1);
}

static int count_events(ThrongEventKind kind) {
    ThrongEvent events[4];
    size_t count;
    int found = 0;
    do {
        OK(throng_take_events(scene, events, COUNT(events), &count, NULL));
        for (size_t index = 0; index < count; index++) found += events[index].kind == kind;
    } while (count);
    return found;
}

// A floor of 20 m by 20 at y = 0. A wall along x = 0 has a gap where z is over 3, with the gate "door" in it.
static void set_level(void) {
    static const float heights[4];
    static const ThrongVec3 wall[] = {{0, 0, -11}, {0, 0, 3}, {0, 3, 3}, {0, 3, -11}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    const ThrongLevelPiece piece = {
        .role = THRONG_ROLE_COLLIDER, .positions = wall, .position_count = 4, .indices = indices, .index_count = 6};
    const ThrongGate gate = {"door", {.center = {0, 1, 7}, .size_m = {1, 2, 9}}};
    const ThrongArea area = {"mud", {.center = {-8, 0, -8}, .size_m = {2, 2, 2}}, 3};
    ThrongLevel level;
    OK(throng_level_create(THRONG_DESC(ThrongLevelDesc, .terrain = {heights, 2, 2, -10, -10, 20}, .pieces = &piece,
                                       .piece_count = 1, .gates = &gate, .gate_count = 1, .areas = &area,
                                       .area_count = 1),
                           &level));
    ThrongVec3 place;
    OK(throng_level_stand_at(level, VEC3(-4, 0.5f, 0), &place));
    NEAR(place.y, 0, 0.05);
    FAILS(throng_level_stand_at(level, VEC3(50, 0, 0), &place), INVALID_ARGUMENT, "is not on a floor");
    OK(throng_scene_set_level(scene, level));
    OK(throng_level_destroy(level));
}

static ThrongGroup group_with(const ThrongCharacter *members, size_t count, uint32_t team) {
    ThrongGroup group;
    OK(throng_group_add(scene, THRONG_DESC(ThrongGroupDesc, .team = team), &group));
    OK(throng_join(scene, members, count, group, THRONG_DESC(ThrongWalkingDesc, .speed_m_s = 3), NULL));
    return group;
}

static ThrongDestination order_to(ThrongGroup group, ThrongOrder order, const ThrongDestinationDesc *desc) {
    ThrongDestination destination;
    OK(throng_destination_add(scene, desc, &destination));
    OK(throng_order(scene, group,
                    THRONG_DESC(ThrongOrderDesc, .order = order, .destination = destination, .distance_m = 5)));
    return destination;
}

TEST(steering_goes_to_a_goal_or_at_a_velocity) {
    const ThrongCharacter people[] = {spawn_at(0, 0), spawn_at(10, 0)};
    OK(throng_steer(scene, &people[0], 1, THRONG_DESC(ThrongSteerDesc, .goals = &VEC3(0, 0, 3), .speed_m_s = 2)));
    OK(throng_steer(scene, &people[1], 1, THRONG_DESC(ThrongSteerDesc, .velocities = &VEC3(0, 0, 2))));
    FAILS(throng_steer(scene, people, 2, THRONG_DESC(ThrongSteerDesc, .speed_m_s = 1)), INVALID_ARGUMENT,
          "exactly one");
    walk(3);
    NEAR(place_of(people[0]).z, 3, 0.35);
    NEAR(place_of(people[1]).z, 5.6, 0.2);
    OK(throng_stop_steering(scene, &people[1], 1));
    walk(1);
    NEAR(place_of(people[1]).z, 5.6, 0.2);
}

TEST(a_group_waits_for_a_gate_and_then_finds_its_way_round_a_wall) {
    set_level();
    const ThrongCharacter one = spawn_at(-3, 0), outside = spawn_at(40, 0);
    const ThrongGroup group = group_with(&one, 1, 0);
    CHECK(info_of(one).group.id == group.id);
    FAILS(throng_join(scene, &outside, 1, group, NULL, NULL), INVALID_ARGUMENT, "nearest place to stand");
    FAILS(throng_set_gate(scene, "dor", false), UNKNOWN_NAME, "door");
    FAILS(throng_set_area_cost(scene, "mud", 0), INVALID_ARGUMENT, "cost");
    OK(throng_set_area_cost(scene, "mud", 5));
    OK(throng_set_gate(scene, "door", false));
    const ThrongDestination goal =
        order_to(group, THRONG_ORDER_GO_TO, THRONG_DESC(ThrongDestinationDesc, .point = {3, 0, 0}));
    bool can_reach = false;
    OK(throng_can_reach(scene, VEC3(-3, 0, 0), goal, &can_reach));
    walk(2);
    CHECK(can_reach && count_events(THRONG_EVENT_KIND_STRANDED) == 1 && place_of(one).x < 0);

    OK(throng_set_gate(scene, "door", true));
    walk(8);
    CHECK(count_events(THRONG_EVENT_KIND_ARRIVED) == 1);
    NEAR(place_of(one).x, 3, 0.4);
    OK(throng_destination_set(scene, goal, THRONG_DESC(ThrongDestinationDesc, .point = {6, 0, 0})));
    walk(4);
    NEAR(place_of(one).x, 6, 0.25);

    OK(throng_destination_remove(scene, goal));
    FAILS(throng_order(scene, group, THRONG_DESC(ThrongOrderDesc, .order = THRONG_ORDER_GO_TO, .destination = goal)),
          BAD_HANDLE, "destination");
    OK(throng_group_remove(scene, group));
    CHECK(!info_of(one).group.id);
}

TEST(groups_flee_form_up_face_and_attack) {
    set_level();
    const ThrongCharacter fleeing = spawn_at(-3, -5), facing = spawn_at(-8, 8), attacker = spawn_at(-3, 8);
    const ThrongCharacter ranks[] = {spawn_at(3, -8), spawn_at(7, -8)};
    order_to(group_with(&fleeing, 1, 0), THRONG_ORDER_FLEE, THRONG_DESC(ThrongDestinationDesc, .point = {-2, 0, -5}));
    order_to(group_with(ranks, 2, 0), THRONG_ORDER_FORM, THRONG_DESC(ThrongDestinationDesc, .point = {5, 0, -3}));
    OK(throng_order(scene, group_with(&facing, 1, 1),
                    THRONG_DESC(ThrongOrderDesc, .order = THRONG_ORDER_FACE, .point = {0, 0, 8})));
    const ThrongGroup attackers = group_with(&attacker, 1, 0);
    OK(throng_group_set(scene, attackers, THRONG_DESC(ThrongGroupDesc, .team = 2)));
    order_to(attackers, THRONG_ORDER_GO_TO,
             THRONG_DESC(ThrongDestinationDesc, .kind = THRONG_DESTINATION_KIND_TEAM, .team = 1));
    walk(6);
    // It starts 1 m away, and the default distance would take it to the edge, at 8.
    NEAR(hypotf(place_of(fleeing).x + 2, place_of(fleeing).z + 5), 5, 0.3);
    NEAR(fabsf(place_of(ranks[0]).x - place_of(ranks[1]).x), 1.2, 0.4);
    NEAR(place_of(ranks[0]).z, -3, 1.5);
    NEAR(fabsf(info_of(facing).transform.rotation.y), sqrt(0.5), 0.05);
    NEAR(place_of(attacker).x, -7, 0.6);
}

TEST(obstacles_and_impulses_push_walkers) {
    set_level();
    const ThrongCharacter people[] = {spawn_at(-5, 0), spawn_at(5, 0)};
    group_with(people, 2, 0);
    ThrongObstacle obstacle;
    OK(throng_obstacle_add(scene, &(ThrongZone){.center = {-5, 1, 8}, .size_m = {2, 2, 2}}, &obstacle));
    OK(throng_obstacle_set(scene, obstacle, &(ThrongZone){.center = {-5, 1, 0.8f}, .size_m = {2, 2, 2}}));
    OK(throng_apply_impulse_within(scene, &(ThrongRegion){.center = {5, 0, 0}, .radius_m = 1}, VEC3(0, 0, 300), 0));
    walk(2);
    CHECK(place_of(people[0]).z < -0.2f && place_of(people[1]).z > 0.3f);
    OK(throng_obstacle_remove(scene, obstacle));
    FAILS(throng_obstacle_remove(scene, obstacle), BAD_HANDLE, "obstacle");
}

TEST(those_from_a_source_enter_and_leave) {
    set_level();
    const ThrongGroup group = group_with(NULL, 0, 0);
    const ThrongZone way_out = {.center = {-5, 1, 5}, .size_m = {4, 2, 2}};
    order_to(group, THRONG_ORDER_GO_TO,
             THRONG_DESC(ThrongDestinationDesc, .kind = THRONG_DESTINATION_KIND_ZONES, .zones = &way_out,
                         .zone_count = 1, .leaving = true));
    ThrongSource source;
    OK(throng_source_add(scene,
                         THRONG_DESC(ThrongSourceDesc, .model = person(), .group = group, .total = 6,
                                     .zone = {.center = {-5, 1, -1}, .size_m = {6, 2, 2}}),
                         &source));
    walk(1);
    CHECK(character_count() == 0);
    OK(throng_source_set_rate(scene, source, 10));
    walk(2);
    size_t members;
    OK(throng_group_get_count(scene, group, &members));
    CHECK(members == 6 && count_events(THRONG_EVENT_KIND_ENTERED) == 6);
    walk(8);
    CHECK(count_events(THRONG_EVENT_KIND_LEFT) == 6 && character_count() == 0);
    OK(throng_source_remove(scene, source));
    OK(throng_scene_set_level(scene, (ThrongLevel){0}));
    FAILS(throng_group_get_count(scene, group, &members), REFUSED, "no level");
}
