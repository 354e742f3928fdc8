// Depth 2: the crowd among the application's scene, in its shadows and its light.

#include "host.h"

#define CHEST pixels->rgba[CHEST_Y][CHEST_X]
#define BLACK {THRONG_ZERO, 0, 0}

// The sun shines along the front view, and there is no ambient light.
static ThrongVkComposeDesc set_up(uint32_t samples) {
    OK(throng_scene_set_environment(scene, THRONG_DESC(ThrongEnvironmentDesc, .sun_direction = {0, 0, -1},
                                                       .ambient_above = BLACK, .ambient_below = BLACK,
                                                       .shadow_distance_m = THRONG_ZERO)));
    begin();
    const ThrongVkComposeDesc desc = *THRONG_DESC(ThrongVkComposeDesc, .commands = commands, .view = front_view(),
                                                  .color = make_image(VK_FORMAT_R8G8B8A8_SRGB, samples, 1),
                                                  .depth = make_image(VK_FORMAT_D32_SFLOAT, samples, 1));
    submit();
    return desc;
}

// Composes over a blue wall at this depth, and reads `result` back.
static void compose_and_read(const ThrongVkComposeDesc *desc, float wall_depth, ThrongVkImage result) {
    begin_frame();
    clear(desc->color, 0, 0, 1);
    clear(desc->depth, wall_depth, 0, 0);
    OK(throng_vk_compose(renderer, scene, desc));
    read_back(result);
    end_frame();
}

static void compose(const ThrongVkComposeDesc *desc) { compose_and_read(desc, 1, desc->color); }

// The right half of an atlas, for a light that shines along the front view from z = 3 to z = -7.
static ThrongVkShadowMap make_map(void) {
    ThrongView view = front_view();
    view.camera.orthographic_height_m = 4;
    view.camera.far_m = 10;
    begin();
    ThrongVkShadowMap map = {.image = make_image(VK_FORMAT_D32_SFLOAT, 1, 1), .rect = {SIDE / 2, 0, SIDE / 2, SIDE}};
    submit();
    OK(throng_view_get_matrix(&view, SIDE / 2, SIDE, THRONG_DEPTH_ORDER_STANDARD, &map.clip_from_world));
    return map;
}

static void fill(ThrongVkImage image, float red, float green, float blue) {
    begin();
    clear(image, red, green, blue);
    submit();
}

TEST(depth_2_tests_and_writes_our_depth_in_either_order_and_in_a_viewport) {
    spawn_at(0, 0);
    ThrongVkComposeDesc desc = set_up(1);
    compose(&desc);
    CHECK(CHEST[0] > 100 && memcmp(pixels->rgba[0][0], "\0\0\xff\xff", 4) == 0);
    compose_and_read(&desc, 0.5f, desc.color);
    CHECK(CHEST[0] == 0 && CHEST[2] == 255);
    // The chest is about 2.9 m away, and the near plane 0.1.
    compose_and_read(&desc, 1, desc.depth);
    NEAR(pixels->depth[CHEST_Y][CHEST_X], 0.967, 0.003);
    desc.depth_order = THRONG_DEPTH_ORDER_REVERSED;
    compose_and_read(&desc, 0, desc.depth);
    NEAR(pixels->depth[CHEST_Y][CHEST_X], 0.033, 0.003);
    desc.viewport = (ThrongRect){SIDE / 2, 0, SIDE / 2, SIDE};
    compose_and_read(&desc, 0, desc.color);
    CHECK(CHEST[0] == 0 && pixels->rgba[CHEST_Y][3 * SIDE / 4][0] > 100);
}

TEST(depth_2_composes_into_four_samples) {
    spawn_at(0, 0);
    const ThrongVkComposeDesc desc = set_up(4);
    compose(&desc);
    CHECK(CHEST[0] > 100 && memcmp(pixels->rgba[0][0], "\0\0\xff\xff", 4) == 0);
    compose_and_read(&desc, 0.5f, desc.color);
    CHECK(CHEST[0] == 0 && CHEST[2] == 255);
}

TEST(depth_2_gives_motion_in_our_sign_and_units) {
    const ThrongCharacter one = spawn_at(-0.1f, 0);
    ThrongVkComposeDesc desc = set_up(1);
    begin();
    desc.motion = make_image(VK_FORMAT_R32G32_SFLOAT, 1, 1);
    submit();
    desc.motion_scale[0] = -10;
    compose(&desc);
    OK(throng_set_transforms(scene, &one, 1, &(ThrongTransform){0}));
    OK(throng_scene_advance(scene, 1.0 / 60));
    compose_and_read(&desc, 1, desc.motion);
    // It was 1.9 pixels to the left.
    NEAR(pixels->motion[CHEST_Y][CHEST_X][0], 19, 1);
    NEAR(pixels->motion[CHEST_Y][CHEST_X][1], 0, 0.05);
}

static float cast_and_read_chest(const ThrongVkShadowMap *map) {
    begin_frame();
    clear(map->image, 1, 0, 0);
    OK(throng_vk_cast_shadows(renderer, scene,
                              THRONG_DESC(ThrongVkCastDesc, .commands = commands, .view = front_view(), .width = SIDE,
                                          .height = SIDE, .maps = map, .map_count = 1)));
    read_back(map->image);
    end_frame();
    for (int texel = 0; texel < SIDE * SIDE / 2; texel++) CHECK(pixels->depth[texel % SIDE][texel / SIDE] == 1);
    return pixels->depth[CHEST_Y][3 * SIDE / 4];
}

TEST(depth_2_casts_into_a_part_of_our_atlas_with_our_bias) {
    spawn_at(0, 0);
    ThrongVkShadowMap map = make_map();
    const float unbiased = cast_and_read_chest(&map);
    NEAR(unbiased, 0.28, 0.02);
    map.bias_constant = 1e5f;
    CHECK(cast_and_read_chest(&map) > unbiased + 1e-3f);
}

TEST(depth_2_receives_our_shadows_from_the_sun_and_from_a_light) {
    spawn_at(0, 0);
    ThrongVkComposeDesc desc = set_up(1);
    const ThrongVkShadowMap maps[] = {make_map(), make_map()};
    const ThrongVkShadowedLight green = {THRONG_DESC(ThrongLightDesc, .kind = THRONG_LIGHT_KIND_DIRECTIONAL,
                                                     .direction = {0, 0, -1}, .color = {0, 1, 0}, .intensity = 3),
                                         &maps[1], 1};
    desc.sun_shadows = &maps[0];
    desc.lights = &green;
    desc.sun_shadow_count = desc.light_count = 1;
    // A map that holds 0.1 has a wall in front of the character.
    fill(maps[0].image, 1, 0, 0);
    fill(maps[1].image, 0.1f, 0, 0);
    compose(&desc);
    CHECK(CHEST[0] > 100);
    fill(maps[0].image, 0.1f, 0, 0);
    compose(&desc);
    CHECK(CHEST[0] < 5 && CHEST[1] < 5);
    fill(maps[1].image, 1, 0, 0);
    compose(&desc);
    CHECK(CHEST[0] < 5 && CHEST[1] > 100);
}

TEST(depth_2_takes_our_ambient_light_exposure_and_fog) {
    spawn_at(0, 0);
    ThrongVkComposeDesc desc = set_up(1);
    OK(throng_scene_set_environment(
        scene, THRONG_DESC(ThrongEnvironmentDesc, .sun_light = BLACK, .shadow_distance_m = THRONG_ZERO)));
    ThrongVkAmbientDesc ambient = *THRONG_DESC(ThrongVkAmbientDesc, .radiance = {0.5f, 0, 0});
    // Blue comes from +Z, which the chest faces.
    ambient.harmonics[2].z = 1;
    desc.ambient = &ambient;
    compose(&desc);
    const int red = CHEST[0];
    CHECK(red > 80 && CHEST[1] < 5 && CHEST[2] > 60);
    desc.exposure = 0.25f;
    compose(&desc);
    NEAR(CHEST[0], 0.52 * red, 6);

    begin();
    const ThrongVkImage cube = make_image(VK_FORMAT_R16G16B16A16_SFLOAT, 1, 6);
    clear(cube, 0, 1, 0);
    submit();
    ambient = *THRONG_DESC(ThrongVkAmbientDesc, .specular = {cube.image, cube.view, cube.format, 1, cube.layout_before},
                           .cube_intensity = 4);
    compose(&desc);
    CHECK(CHEST[0] < 5 && CHEST[1] > 150);

    desc.fog = THRONG_DESC(ThrongFogDesc, .color = {1, 0, 0}, .end_m = 1);
    compose(&desc);
    CHECK(CHEST[0] == 255 && CHEST[1] == 0);
}
