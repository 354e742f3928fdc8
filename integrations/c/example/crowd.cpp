#include "crowd.hpp"

#include <cstdio>
#include <random>

// The device feeds `speed`, so strides match the ground that is covered.
static const char WALKING[] = R"(
version = 1
parameters = [{ name = "speed", kind = "speed", smoothing_s = 0.1 }]

[[layers]]
name = "body"
states = [{ name = "idle", clip = "Idle" }, { name = "walk", clip = "Walk", pace = "speed" }]
transitions = [{ to = "walk", when = "speed > 0.2" }, { to = "idle", when = "speed < 0.1" }]
)";

// The town's boxes, for the crowd to walk on and round. The town draws them itself.
static ThrongLevel make_level(const Town &town) {
    static const ThrongVec3 corners[] = {{-.5, -.5, -.5}, {.5, -.5, -.5}, {-.5, .5, -.5}, {.5, .5, -.5},
                                         {-.5, -.5, .5},  {.5, -.5, .5},  {-.5, .5, .5},  {.5, .5, .5}};
    static const uint32_t indices[] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                       2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    std::vector<ThrongLevelPiece> pieces;
    for (const Box &box : town.boxes) {
        pieces.push_back({THRONG_ROLE_COLLIDER, {box.center, {}, box.size}, nullptr, corners, 8, indices, 36});
    }
    auto desc = throng_desc<ThrongLevelDesc>();
    desc.pieces = pieces.data();
    desc.piece_count = pieces.size();
    ThrongLevel level;
    check(throng_level_create(&desc, &level));
    return level;
}

Crowd::Crowd(const Device &device, const Town &town) : device(device), town(town) {
    auto desc = throng_desc<ThrongVkRendererDesc>();
    desc.get_instance_proc_addr = vkGetInstanceProcAddr;
    desc.instance = device.instance;
    desc.physical_device = device.physical_device;
    desc.device = device.device;
    desc.queue_family = device.queue_family;
    desc.features = &device.features;
    desc.features12 = &device.features12;
    desc.features13 = &device.features13;
    desc.has_debug_utils = true;
    check(throng_vk_renderer_create(&desc, &renderer));

    // This program takes a few long steps, where a game takes many short ones.
    auto settings = throng_desc<ThrongSettingsDesc>();
    settings.max_ticks_per_frame = 120;
    check(throng_renderer_set_settings(renderer, &settings));

    check(throng_renderer_create_scene(renderer, &scene));
    auto environment = throng_desc<ThrongEnvironmentDesc>();
    environment.sun_direction = town.sun_direction;
    environment.sun_light = town.sun_light;
    check(throng_scene_set_environment(scene, &environment));

    auto model_desc = throng_desc<ThrongModelDesc>();
    model_desc.built_in = THRONG_BUILT_IN_POPULATION;
    auto graph_desc = throng_desc<ThrongGraphDesc>();
    graph_desc.text = WALKING;
    check(throng_model_load(&model_desc, &graph_desc.model));
    ThrongGraph graph;
    check(throng_graph_load(&graph_desc, &graph));
    const ThrongLevel level = make_level(town);
    populate(level, graph_desc.model, graph);

    // The scene keeps what it uses.
    check(throng_level_destroy(level));
    check(throng_graph_destroy(graph));
    check(throng_model_destroy(graph_desc.model));
}

Crowd::~Crowd() {
    vkDeviceWaitIdle(device.device);
    throng_scene_destroy(scene);
    throng_renderer_destroy(renderer);
}

// Spreads three groups over the streets, and sends each to another side of the town.
void Crowd::populate(ThrongLevel level, ThrongModel model, ThrongGraph graph) {
    check(throng_scene_set_level(scene, level));
    std::mt19937 random;
    const auto between = [&](float low, float high) { return low + (high - low) * float(random() % 4096) / 4096; };
    for (const ThrongVec3 &goal : {ThrongVec3{-55, 0, 12}, ThrongVec3{55, 0, -10}, ThrongVec3{10, 0, 55}}) {
        std::vector<ThrongTransform> transforms;
        std::vector<float> phases, speeds;
        while (transforms.size() < 300) {
            ThrongTransform transform{};
            const ThrongVec3 wish{between(-35, 35), 0, between(-35, 18)};
            if (throng_level_stand_at(level, wish, &transform.position) != THRONG_RESULT_OK) continue;
            transforms.push_back(transform);
            phases.push_back(between(0, 1));
            speeds.push_back(between(1.1f, 1.6f));
        }
        auto spawn = throng_desc<ThrongSpawnDesc>();
        spawn.model = model;
        spawn.graph = graph;
        spawn.count = transforms.size();
        spawn.transforms = transforms.data();
        spawn.phases = phases.data();
        std::vector<ThrongCharacter> people(spawn.count);
        check(throng_spawn(scene, &spawn, people.data()));

        ThrongGroup group;
        check(throng_group_add(scene, nullptr, &group));
        check(throng_join(scene, people.data(), people.size(), group, nullptr, speeds.data()));
        auto destination = throng_desc<ThrongDestinationDesc>();
        destination.point = goal;
        auto order = throng_desc<ThrongOrderDesc>();
        order.order = THRONG_ORDER_GO_TO;
        check(throng_destination_add(scene, &destination, &order.destination));
        check(throng_order(scene, group, &order));
    }
}

static ThrongVkImage lend(const Image &image, VkImageLayout before, VkImageLayout after) {
    return {image.image,   image.view, image.format, image.size.width, image.size.height, 0,
            image.samples, before,     after};
}

ThrongVkShadowMap Crowd::sun_map(VkImageLayout before) const {
    ThrongVkShadowMap map{};
    map.clip_from_world = town.sun_clip_from_world;
    map.image = lend(town.shadow_map, before, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    map.bias_slope = town.shadow_bias_slope;
    // It is the only cascade, so it serves every depth. Those whose shadows the camera cannot see are then left out.
    map.cascade_direction = town.sun_direction;
    map.cascade_far_m = 1000;
    return map;
}

void Crowd::simulate(VkCommandBuffer commands, double seconds) {
    check(throng_scene_advance(scene, seconds));
    auto desc = throng_desc<ThrongVkSimulateDesc>();
    desc.commands = commands;
    desc.view = town.view;
    desc.width = town.color.size.width;
    desc.height = town.color.size.height;
    check(throng_vk_simulate(renderer, scene, &desc));
}

// Adds the crowd to the town's shadow map, and leaves that ready to be sampled.
void Crowd::cast_shadows(VkCommandBuffer commands) {
    const ThrongVkShadowMap map = sun_map(VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
    auto desc = throng_desc<ThrongVkCastDesc>();
    desc.commands = commands;
    desc.view = town.view;
    desc.width = town.color.size.width;
    desc.height = town.color.size.height;
    desc.maps = &map;
    desc.map_count = 1;
    check(throng_vk_cast_shadows(renderer, scene, &desc));
}

// Draws the crowd among the buildings, in their shadows and ambient light, and leaves the colour ready to be resolved.
void Crowd::compose(VkCommandBuffer commands) {
    const ThrongVkShadowMap map = sun_map(VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    auto ambient = throng_desc<ThrongVkAmbientDesc>();
    ambient.radiance = town.ambient;
    auto desc = throng_desc<ThrongVkComposeDesc>();
    desc.commands = commands;
    desc.view = town.view;
    desc.color = lend(town.color, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    desc.depth = lend(town.depth, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
    desc.sun_shadows = &map;
    desc.sun_shadow_count = 1;
    desc.ambient = &ambient;
    check(throng_vk_compose(renderer, scene, &desc));
}

uint64_t Crowd::finish(VkCommandBuffer commands) {
    uint64_t frame_count;
    check(throng_vk_finish(renderer, commands, &frame_count));
    return frame_count;
}

void Crowd::frames_finished(uint64_t frame_count) { check(throng_vk_frames_finished(renderer, frame_count)); }

void Crowd::report() const {
    auto stats = throng_desc<ThrongStats>();
    check(throng_renderer_get_stats(renderer, &stats));
    auto info = throng_desc<ThrongDeviceInfo>();
    check(throng_renderer_get_device(renderer, &info));
    std::printf("%u characters are in view, and %u behind buildings, on %s\n", stats.visible, stats.occluded,
                info.name);
}
