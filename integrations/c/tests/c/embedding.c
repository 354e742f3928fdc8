// The application's device and allocator, and depth 1: a finished picture.

#include "host.h"

TEST(a_device_that_lacks_something_and_a_frame_out_of_order_are_refused) {
    begin();
    ThrongVkRendererDesc desc = renderer_desc;
    desc.features = NULL;
    FAILS(throng_vk_renderer_create(&desc, &(ThrongRenderer){0}), UNSUPPORTED, "multiDrawIndirect");
    desc.get_instance_proc_addr = NULL;
    FAILS(throng_vk_renderer_create(&desc, &(ThrongRenderer){0}), NULL_POINTER, "get_instance_proc_addr");
    FAILS(throng_headless_simulate(renderer, scene), BAD_HANDLE, "not a headless");
    FAILS(throng_vk_frames_finished(headless(), 0), BAD_HANDLE, "is a headless");
    FAILS(throng_vk_simulate(renderer, scene, THRONG_DESC(ThrongVkSimulateDesc, .width = 1, .height = 1)), NULL_POINTER,
          "command buffer");
    const ThrongVkDrawDesc *draw =
        THRONG_DESC(ThrongVkDrawDesc, .commands = commands, .target = {.width = 1, .height = 1});
    FAILS(throng_vk_draw(renderer, scene, draw), INVALID_ARGUMENT, "simulat");
    submit();
    begin_frame();
    FAILS(throng_vk_draw(renderer, scene, draw), NULL_POINTER, "image");
    end_frame();
}

TEST(depth_1_draws_a_picture_or_a_part_of_one_with_pipelines_made_ahead) {
    OK(throng_scene_set_environment(
        scene, THRONG_DESC(ThrongEnvironmentDesc, .background = {0, 0, 1}, .shadow_distance_m = THRONG_ZERO)));
    const ThrongCharacter one = spawn_at(0, 0);
    OK(throng_set_tints(scene, &one, 1, &VEC3(1, 0, 0)));
    begin();
    ThrongVkDrawDesc draw = *THRONG_DESC(ThrongVkDrawDesc, .commands = commands, .view = front_view());
    draw.target = make_image(VK_FORMAT_R8G8B8A8_SRGB, 1, 1);
    submit();
    OK(throng_vk_warm_up(renderer, scene, THRONG_DESC(ThrongVkWarmUpDesc, .draw = &draw)));

    begin_frame();
    OK(throng_vk_draw(renderer, scene, &draw));
    read_back(draw.target);
    end_frame();
    CHECK(pixels->rgba[0][0][2] > 200 && pixels->rgba[CHEST_Y][CHEST_X][0] > 100 &&
          pixels->rgba[CHEST_Y][CHEST_X][2] < 60);
    ThrongStats stats = {.struct_size = sizeof stats};
    OK(throng_renderer_get_stats(renderer, &stats));
    CHECK(stats.visible == 1 && stats.pipelines_made == 0);

    begin_frame();
    clear(draw.target, 0, 1, 0);
    draw.rect = (ThrongRect){SIDE / 2, 0, SIDE / 2, SIDE};
    OK(throng_vk_draw(renderer, scene, &draw));
    read_back(draw.target);
    end_frame();
    CHECK(pixels->rgba[CHEST_Y][SIDE / 2 - 1][1] == 255 && pixels->rgba[CHEST_Y][3 * SIDE / 4][0] > 100);
}

typedef struct {
    int live, left;
} Allocations;

static ThrongVkMemory allocate(void *user_data, const ThrongVkMemoryRequest *request) {
    Allocations *allocations = user_data;
    ThrongVkMemory memory = {.token = 77};
    if (allocations->left == 0) return memory;
    allocations->left--;
    allocations->live++;
    const bool is_mapped = request->kind != THRONG_MEMORY_KIND_DEVICE;
    memory.block = allocate_block(request->requirements, is_mapped);
    if (is_mapped) VK(vkMapMemory(device, memory.block, 0, VK_WHOLE_SIZE, 0, &memory.mapped));
    return memory;
}

static void deallocate(void *user_data, const ThrongVkMemory *memory) {
    CHECK(memory->token == 77);
    ((Allocations *)user_data)->live--;
    vkFreeMemory(device, memory->block, NULL);
}

TEST(our_allocator_gives_the_memory_and_gets_it_all_back) {
    spawn_at(0, 0);
    begin();
    const ThrongRenderer shared = renderer;
    Allocations allocations = {0, 1000};
    ThrongVkRendererDesc desc = renderer_desc;
    desc.allocator = (ThrongVkAllocator){allocate, NULL, &allocations};
    FAILS(throng_vk_renderer_create(&desc, &renderer), NULL_POINTER, "allocator");
    desc.allocator.deallocate = deallocate;
    OK(throng_vk_renderer_create(&desc, &renderer));

    allocations.left = 0;
    FAILS(throng_vk_simulate(renderer, scene,
                             THRONG_DESC(ThrongVkSimulateDesc, .commands = commands, .width = 1, .height = 1)),
          OUT_OF_MEMORY, "memory");
    uint64_t frame_count = 0;
    FAILS(throng_vk_finish(renderer, commands, &frame_count), OUT_OF_MEMORY, "memory");
    submit();
    CHECK(frame_count == 1);
    OK(throng_vk_frames_finished(renderer, frame_count));

    allocations.left = 1000;
    begin_frame();
    end_frame();
    CHECK(allocations.live > 5);
    OK(throng_renderer_destroy(renderer));
    CHECK(allocations.live == 0);
    renderer = shared;
}
