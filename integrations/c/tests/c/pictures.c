// Headless pictures, with their lights, settings, picks and statistics.

#include "check.h"

static uint8_t picture[SIDE][SIDE][4];
#define CHEST picture[SIDE / 2 - 3][SIDE / 2]
#define CORNER picture[0][0]

static ThrongStats draw(void) {
    const ThrongCamera camera = front_camera();
    ThrongStats stats = {.struct_size = sizeof stats};
    OK(throng_headless_draw(headless(), scene, &camera));
    OK(throng_headless_read_pixels(headless(), (uint8_t *)picture, sizeof picture));
    OK(throng_headless_finish(headless()));
    OK(throng_renderer_get_stats(headless(), &stats));
    return stats;
}

// Without Throng's own shadow maps, whose pipelines are slow to make on a software device.
static void set_environment(ThrongEnvironmentDesc desc) {
    desc.struct_size = sizeof desc;
    desc.shadow_distance_m = THRONG_ZERO;
    OK(throng_scene_set_environment(scene, &desc));
}

TEST(a_picture_shows_a_character_that_can_be_picked_tinted_and_hidden) {
    set_environment((ThrongEnvironmentDesc){.background = {0, 0, 1}});
    const ThrongCharacter one = spawn_at(0, 0);
    spawn_at(0, 50);
    OK(throng_set_tints(scene, &one, 1, &VEC3(1, 0, 0)));
    ThrongQuery picks[2];
    OK(throng_query_pick(scene, SIDE / 2, SIDE / 2 - 3, &picks[0]));
    OK(throng_query_pick(scene, 0, 0, &picks[1]));
    const ThrongStats stats = draw();
    CHECK(CORNER[2] > 200 && CORNER[0] < 60 && CHEST[0] > 100 && CHEST[2] < 60);
    CHECK(stats.visible == 1 && stats.triangles > 50 && stats.used_memory_bytes > 0 && stats.device_ms > 0);
    ThrongHit hit;
    OK(throng_answer_hits(picks[0], &hit, 1));
    CHECK(hit.is_hit && hit.character.id == one.id);
    NEAR(hit.position.y, 1.23, 0.1);
    OK(throng_answer_hits(picks[1], &hit, 1));
    CHECK(!hit.is_hit);
    OK(throng_query_destroy(picks[0]));
    OK(throng_query_destroy(picks[1]));

    ThrongPassTime passes[100];
    size_t count;
    double sum_ms = 0;
    OK(throng_renderer_get_pass_times(headless(), passes, COUNT(passes), &count));
    CHECK(count > 2 && count <= COUNT(passes) && strlen(passes[0].name) > 0);
    while (count) sum_ms += passes[--count].ms;
    NEAR(sum_ms, stats.device_ms, 1e-6);

    const char *names[32];
    OK(throng_set_tints(scene, &one, 1, &VEC3(1, 1, 1)));
    OK(throng_model_get_names(person(), THRONG_LIST_MATERIALS, names, COUNT(names), &count));
    while (count) OK(throng_set_material_tint(scene, &one, 1, names[--count], VEC3(0, 1, 0)));
    draw();
    CHECK(CHEST[1] > 100 && CHEST[0] < 60 && CHEST[2] < 60);
    OK(throng_model_get_names(person(), THRONG_LIST_PARTS, names, COUNT(names), &count));
    while (count) OK(throng_set_part_hidden(scene, &one, 1, names[--count], true));
    draw();
    CHECK(memcmp(CHEST, CORNER, 4) == 0);
    OK(throng_set_hidden(scene, &one, 1, true));
    CHECK(draw().visible == 0);
}

// The pixels that are pure red.
static int red_pixels(void) {
    int count = 0;
    draw();
    for (int at = 0; at < SIDE * SIDE; at++) count += memcmp(picture[at / SIDE][at % SIDE], "\xff\0\0", 3) == 0;
    return count;
}

TEST(a_mark_outlines_a_character_until_it_is_removed) {
    set_environment((ThrongEnvironmentDesc){0});
    ThrongMarkDesc desc = *THRONG_DESC(ThrongMarkDesc, .character = spawn_at(0, 0), .color = {1, 0, 0});
    ThrongMark mark;
    OK(throng_mark_add(scene, &desc, &mark));
    const int thin = red_pixels();
    desc.width_px = 5;
    OK(throng_mark_set(scene, mark, &desc));
    CHECK(thin > 50 && red_pixels() > thin + 50);
    desc.when[3] = "health < full";
    FAILS(throng_mark_set(scene, mark, &desc), INVALID_ARGUMENT, "is not a number");
    desc.kind = THRONG_MARK_KIND_BAR;
    FAILS(throng_mark_set(scene, mark, &desc), NULL_POINTER, "value");
    OK(throng_mark_remove(scene, mark));
    CHECK(red_pixels() == 0);
    FAILS(throng_mark_remove(scene, mark), BAD_HANDLE, "mark");
}

TEST(a_light_shines_in_the_dark_until_it_is_removed) {
    const ThrongVec3 black = {THRONG_ZERO, 0, 0};
    set_environment((ThrongEnvironmentDesc){.sun_light = black, .ambient_above = black, .ambient_below = black});
    const ThrongCharacter one = spawn_at(0, 0);
    ThrongLightDesc desc = *THRONG_DESC(ThrongLightDesc, .position = {0, 1.2f, 1}, .color = {0, 1, 0}, .intensity = 1);
    ThrongLight light;
    OK(throng_light_add(scene, &desc, &light));
    CHECK(draw().lights == 1 && CHEST[1] > 100 && CHEST[0] < 30);
    desc.kind = THRONG_LIGHT_KIND_SPOT;
    desc.direction = VEC3(0, 0, 1);
    OK(throng_light_set(scene, light, &desc));
    draw();
    CHECK(CHEST[1] < 5);
    desc.direction = VEC3(0, 0, -1);
    OK(throng_light_set(scene, light, &desc));
    draw();
    CHECK(CHEST[1] > 100);
    OK(throng_light_remove(scene, light));
    CHECK(draw().lights == 0 && CHEST[1] < 5);

    OK(throng_light_add(scene, &desc, &light));
    OK(throng_light_attach(scene, light, one, "Head"));
    OK(throng_despawn(scene, &one, 1));
    FAILS(throng_light_attach(scene, light, (ThrongCharacter){0}, NULL), BAD_HANDLE, "light");
}

TEST(the_environment_has_a_ground_fog_and_a_sky) {
    const uint8_t *bottom = picture[SIDE - 1][0];
    spawn_at(0, 0);
    set_environment((ThrongEnvironmentDesc){.ground_size_m = 50, .ground_color = {0, 0.5f, 0}});
    OK(throng_headless_warm_up(headless(), scene));
    CHECK(draw().pipelines_made == 0);
    CHECK(bottom[1] > 100 && bottom[0] < 60);
    set_environment((ThrongEnvironmentDesc){.fog_visibility_m = 1, .fog_color = {0.5f, 0, 0}});
    draw();
    CHECK(CHEST[0] > 150 && CHEST[1] < 30);

    ThrongSky sky;
    OK(throng_sky_create(THRONG_DESC(ThrongSkyDesc, .sun_direction = {0, -1, -1}, .cloud_cover = THRONG_ZERO), &sky));
    set_environment((ThrongEnvironmentDesc){.sky = sky, .background = {1, 0, 0}});
    OK(throng_sky_destroy(sky));
    FAILS(throng_scene_set_environment(scene, THRONG_DESC(ThrongEnvironmentDesc, .exposure = -1)), INVALID_ARGUMENT,
          "exposure");
    draw();
    CHECK(CORNER[2] > CORNER[0] + 30);
}

TEST(settings_take_effect_and_a_null_desc_restores_them) {
    set_environment((ThrongEnvironmentDesc){0});
    spawn_at(0, -10);
    const uint64_t triangles = draw().triangles;
    OK(throng_renderer_set_settings(headless(), THRONG_DESC(ThrongSettingsDesc, .lod_error_px = THRONG_ZERO)));
    FAILS(throng_renderer_set_settings(headless(), THRONG_DESC(ThrongSettingsDesc, .render_scale = 9)),
          INVALID_ARGUMENT, "render_scale");
    CHECK(draw().triangles > 4 * triangles);
    OK(throng_renderer_set_settings(headless(), NULL));
    OK(throng_renderer_forget_history(headless()));
    CHECK(draw().triangles == triangles);
}

TEST(a_picture_can_be_resized_and_saved) {
    set_environment((ThrongEnvironmentDesc){0});
    spawn_at(0, 0);
    OK(throng_headless_resize(headless(), 24, 16));
    draw();
    FAILS(throng_headless_read_pixels(headless(), (uint8_t *)picture, 100), LIMIT, "1536");
    FAILS(throng_headless_save_png(headless(), temporary("absent/out.png")), ASSET, "absent/out.png");
    OK(throng_headless_save_png(headless(), temporary("out.png")));
    uint8_t header[24];
    FILE *file = fopen(temporary("out.png"), "rb");
    CHECK(file && fread(header, sizeof header, 1, file) == 1 && fclose(file) == 0);
    CHECK(memcmp(header + 1, "PNG", 3) == 0 && header[19] == 24 && header[23] == 16);
    OK(throng_headless_resize(headless(), SIDE, SIDE));

    ThrongDeviceInfo device = {.struct_size = sizeof device};
    OK(throng_renderer_get_device(headless(), &device));
    FAILS(throng_headless_create(THRONG_DESC(ThrongHeadlessDesc, .device = "no such card"), &(ThrongRenderer){0}),
          UNSUPPORTED, device.name);
}
