// Spawning, placing and animating.

#include "check.h"

static ThrongPlayback playback_of(ThrongCharacter character) {
    ThrongPlayback playback = {.struct_size = sizeof playback};
    OK(throng_get_playback(scene, character, &playback));
    return playback;
}

TEST(each_of_a_bulk_spawn_gets_its_own_values) {
    enum { MANY = 10000 };
    static ThrongTransform transforms[MANY], read[MANY];
    static ThrongVec3 tints[MANY];
    static uint32_t seeds[MANY];
    static float phases[MANY];
    static ThrongCharacter people[MANY];
    for (int index = 0; index < MANY; index++) {
        transforms[index].position.x = (float)index;
        tints[index].y = phases[index] = (float)index / MANY;
        seeds[index] = 7u * (uint32_t)index;
    }
    OK(throng_spawn(scene,
                    THRONG_DESC(ThrongSpawnDesc, .model = person(), .count = MANY, .transforms = transforms,
                                .tints = tints, .seeds = seeds, .phases = phases, .play = {.clip = "Walk"}),
                    people));
    CHECK(character_count() == MANY);
    const ThrongCharacterInfo info = info_of(people[2500]);
    CHECK(info.transform.position.x == 2500 && info.transform.rotation.w == 1 && info.transform.scale.y == 1);
    CHECK(info.seed == 17500 && info.slot == 2500 && !info.hidden && !info.runs_graph && !info.group.id);
    NEAR(info.tint.y, 0.25, 0.002);
    float duration_s;
    OK(throng_model_get_clip_duration(person(), "Walk", &duration_s));
    NEAR(playback_of(people[2500]).time_s, 0.25 * duration_s, 1e-4);

    transforms[9] = (ThrongTransform){{1, 2, 3}, {0, 2, 0, 0}, {4, 5, 6}};
    OK(throng_set_transforms(scene, people, MANY, transforms));
    OK(throng_get_transforms(scene, people, MANY, read));
    CHECK(read[9].position.z == 3 && read[9].rotation.y == 1 && read[9].scale.y == 5 && read[9999].position.x == 9999);
    OK(throng_set_tints(scene, people, 2, (ThrongVec3[]){{0, 0, 0}, {1, 0, 0}}));
    CHECK(info_of(people[1]).tint.x == 1);
    OK(throng_despawn(scene, people, MANY - 1));
    CHECK(character_count() == 1);
    OK(throng_spawn(scene, THRONG_DESC(ThrongSpawnDesc, .model = person(), .count = 2, .transforms = read), NULL));
    CHECK(character_count() == 3);
}

TEST(a_clip_follows_the_clock) {
    const ThrongCharacter one = spawn_at(0, 0);
    CHECK(playback_of(one).clip == NULL);
    OK(throng_play(scene, &one, 1, &(ThrongPlay){.clip = "Idle", .speed = 2, .once = true}, NULL));
    OK(throng_scene_advance(scene, 0.25));
    SAME(playback_of(one).clip, "Idle");
    NEAR(playback_of(one).time_s, 0.5, 1e-4);
    OK(throng_set_paused(scene, &one, 1, true));
    OK(throng_seek(scene, &one, 1, 0.125f));
    OK(throng_scene_advance(scene, 1));
    CHECK(playback_of(one).paused && !playback_of(one).looping);
    NEAR(playback_of(one).time_s, 0.125, 1e-4);
    OK(throng_set_speed(scene, &one, 1, 100));
    OK(throng_set_paused(scene, &one, 1, false));
    OK(throng_scene_advance(scene, 1));
    CHECK(playback_of(one).finished);
    OK(throng_play(scene, &one, 1, &(ThrongPlay){.clip = "Run", .speed = THRONG_ZERO}, NULL));
    CHECK(playback_of(one).speed == 0);
    OK(throng_stop(scene, &one, 1));
    CHECK(playback_of(one).clip == NULL);
}

TEST(an_attachment_rides_on_its_joint_and_goes_with_its_parent) {
    const ThrongCharacter pair[] = {spawn_at(5, 0), spawn_at(0, 0)};
    OK(throng_attach(scene, pair[1], pair[0], "Head", &(ThrongTransform){0}));
    CHECK(info_of(pair[1]).parent.id == pair[0].id);
    ThrongQuery joint, places;
    ThrongMat4 head;
    ThrongTransform read[2];
    OK(throng_query_joint(scene, pair[0], "Head", &joint));
    OK(throng_query_transforms(scene, pair, 2, &places));
    FAILS(throng_answer_joint(joint, &head), NOT_READY, "not finished");
    simulate(0.1);
    OK(throng_answer_joint(joint, &head));
    NEAR(head.m[12], 5, 0.1);
    NEAR(head.m[13], 1.55, 0.15);
    FAILS(throng_answer_transforms(places, read, 1), LIMIT, "2 results");
    FAILS(throng_answer_transforms(joint, read, 2), INVALID_ARGUMENT, "throng_query_transforms");
    OK(throng_answer_transforms(places, read, 2));
    NEAR(read[1].position.y, head.m[13], 1e-3);
    OK(throng_query_destroy(joint));
    OK(throng_query_destroy(places));
    FAILS(throng_answer_joint(joint, &head), BAD_HANDLE, "query");

    OK(throng_detach(scene, pair[1], &(ThrongTransform){.position = {0, 0, 2}}));
    CHECK(!info_of(pair[1]).parent.id && info_of(pair[1]).transform.position.z == 2);
    OK(throng_attach(scene, pair[1], pair[0], "Head", &(ThrongTransform){0}));
    OK(throng_despawn(scene, pair, 2));
    CHECK(character_count() == 0);
}

static const char *state_of(ThrongCharacter character) {
    ThrongQuery query;
    const char *state;
    size_t layers;
    OK(throng_query_states(scene, character, &query));
    simulate(0.05);
    OK(throng_answer_states(query, &state, 1, &layers));
    CHECK(layers == 1);
    OK(throng_query_destroy(query));
    return state;
}

TEST(a_graph_follows_its_parameters_and_tells_of_its_states_and_markers) {
    static const char toml[] =
        "version = 1\n"
        "parameters = [{ name = 'fear' }, { name = 'greet', kind = 'trigger' }]\n"
        "markers = [{ name = 'hello', clip = 'Wave', time_s = 0.2 }]\n"
        "[[layers]]\n"
        "name = 'body'\n"
        "states = [{ name = 'idle', clip = 'Idle' }, { name = 'wave', clip = 'Wave' }, { name = 'run', clip = 'Run' "
        "}]\n"
        "transitions = [{ from = 'idle', to = 'wave', when = 'greet' }, { to = 'run', when = 'fear > 0.5' }]\n";
    ThrongGraph graph;
    OK(throng_graph_load(THRONG_DESC(ThrongGraphDesc, .model = person(), .text = toml), &graph));
    ThrongCharacter people[3] = {spawn_at(0, 0), spawn_at(10, 0)};
    OK(throng_start_graph(scene, people, 2, graph, NULL));
    ThrongSpawnDesc desc = *THRONG_DESC(ThrongSpawnDesc, .model = person(), .count = 1, .graph = graph);
    desc.transforms = &(ThrongTransform){.position = {20, 0, 0}};
    OK(throng_spawn(scene, &desc, &people[2]));
    desc.phases = &(float){NAN};
    FAILS(throng_spawn(scene, &desc, NULL), INVALID_ARGUMENT, "phase");
    CHECK(character_count() == 3 && info_of(people[2]).runs_graph);
    OK(throng_graph_destroy(graph));

    OK(throng_set_bool(scene, people, 1, "greet", true));
    bool greets;
    OK(throng_get_bool(scene, people[0], "greet", &greets));
    CHECK(greets);
    simulate(0.5);
    ThrongEvent event;
    size_t count;
    uint64_t lost = 9;
    OK(throng_take_events(scene, &event, 1, &count, &lost));
    CHECK(count == 1 && lost == 0 && event.kind == THRONG_EVENT_KIND_STATE && event.character.id == people[0].id);
    SAME(event.name, "wave");
    OK(throng_take_events(scene, &event, 1, &count, NULL));
    CHECK(count == 1 && event.kind == THRONG_EVENT_KIND_MARKER);
    SAME(event.name, "hello");
    NEAR(event.time_s, 0.2, 0.05);
    OK(throng_take_events(scene, &event, 1, &count, NULL));
    CHECK(count == 0);

    float fear;
    uint32_t indices[2];
    OK(throng_set_float(scene, people, 1, "fear", 0.75f));
    OK(throng_get_float(scene, people[0], "fear", &fear));
    OK(throng_get_parameter_index(scene, people[0], "fear", &indices[0]));
    OK(throng_get_parameter_index(scene, people[1], "fear", &indices[1]));
    CHECK(fear == 0.75f && indices[0] != indices[1]);
    FAILS(throng_set_float(scene, people, 1, "feer", 1), UNKNOWN_NAME, "fear");
    SAME(state_of(people[0]), "run");
    SAME(state_of(people[1]), "idle");
    OK(throng_set_bool_within(scene, &(ThrongRegion){.center = {10, 0, 0}, .radius_m = 1}, "greet", true));
    OK(throng_set_float_within(scene, &(ThrongRegion){.center = {20, 0, 0}, .radius_m = 1}, "fear", 1));
    simulate(0.1);
    SAME(state_of(people[1]), "wave");
    SAME(state_of(people[2]), "run");
}

TEST(regions_and_rays_find_who_is_there) {
    const ThrongCharacter people[] = {spawn_at(0, 0), spawn_at(3, 0), spawn_at(10, 0)};
    const ThrongRegion regions[] = {{.radius_m = 4},
                                    {.shape = THRONG_SHAPE_BOX, .center = {10, 0, 0}, .size_m = {2, 2, 2}},
                                    {.shape = THRONG_SHAPE_CONE,
                                     .center = {5, 0, 0},
                                     .direction = {-1, 0, 0},
                                     .half_angle_rad = 0.3f,
                                     .radius_m = 3}};
    const ThrongRay rays[] = {{{3, 1, 5}, {0, 0, -1}, 10}, {{6, 1, 5}, {0, 0, -1}, 10}};
    ThrongQuery within, cast;
    OK(throng_query_regions(scene, regions, 3, 10, &within));
    OK(throng_query_rays(scene, rays, 2, &cast));
    simulate(0.1);

    ThrongCharacter found[3];
    size_t count, missed;
    OK(throng_answer_characters(within, 0, found, 3, &count, &missed));
    CHECK(count == 2 && missed == 0 && found[0].id == people[0].id && found[1].id == people[1].id);
    OK(throng_answer_characters(within, 1, found, 3, &count, NULL));
    CHECK(count == 1 && found[0].id == people[2].id);
    OK(throng_answer_characters(within, 2, found, 3, &count, NULL));
    CHECK(count == 1 && found[0].id == people[1].id);
    FAILS(throng_answer_characters(within, 3, found, 3, &count, NULL), INVALID_ARGUMENT, "3 regions");
    ThrongHit hits[2];
    OK(throng_answer_hits(cast, hits, 2));
    CHECK(hits[0].is_hit && hits[0].character.id == people[1].id && !hits[1].is_hit);
    NEAR(hits[0].position.z, 0.3, 0.6);
    OK(throng_query_destroy(within));
    OK(throng_query_destroy(cast));
}
