// Depth 3: the application's own pipelines.

#include "host.h"

#include "paint.frag.h"
#include "place.comp.h"
#include "skinned.vert.h"

static VkDescriptorSetLayout set_layout;
static VkDescriptorPool descriptor_pool;
static VkPipelineLayout layout;
static VkPipeline place, paint;

static VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits kind, const uint32_t *code, size_t size) {
    VkPipelineShaderStageCreateInfo made = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = kind,
                                            .pName = "main"};
    const VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, size, code};
    VK(vkCreateShaderModule(device, &info, NULL, &made.module));
    return made;
}

static void make_pipelines(VkFormat format) {
    VkDescriptorSetLayoutBinding bindings[THRONG_VERTEX_BINDINGS];
    for (uint32_t index = 0; index < COUNT(bindings); index++) {
        bindings[index] =
            (VkDescriptorSetLayoutBinding){index, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL, NULL};
    }
    const VkDescriptorSetLayoutCreateInfo set_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0,
                                                      COUNT(bindings), bindings};
    VK(vkCreateDescriptorSetLayout(device, &set_info, NULL, &set_layout));
    const VkDescriptorPoolCreateInfo pool_info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        NULL,
        0,
        32,
        1,
        &(VkDescriptorPoolSize){bindings[0].descriptorType, 32 * COUNT(bindings)}};
    VK(vkCreateDescriptorPool(device, &pool_info, NULL, &descriptor_pool));
    const VkPipelineLayoutCreateInfo layout_info = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        NULL,
        0,
        1,
        &set_layout,
        1,
        &(VkPushConstantRange){VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(ThrongMat4)}};
    VK(vkCreatePipelineLayout(device, &layout_info, NULL, &layout));

    const VkPipelineShaderStageCreateInfo stages[] = {
        stage(VK_SHADER_STAGE_VERTEX_BIT, skinned_vert, sizeof skinned_vert),
        stage(VK_SHADER_STAGE_FRAGMENT_BIT, paint_frag, sizeof paint_frag),
        stage(VK_SHADER_STAGE_COMPUTE_BIT, place_comp, sizeof place_comp)};
    const VkComputePipelineCreateInfo compute = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stages[2],
                                                 .layout = layout};
    VK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &compute, NULL, &place));
    const VkGraphicsPipelineCreateInfo graphics = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        &(VkPipelineRenderingCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = 1,
                                         .pColorAttachmentFormats = &format},
        .stageCount = 2,
        .pStages = stages,
        .layout = layout,
        .pVertexInputState =
            &(VkPipelineVertexInputStateCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO},
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState = &(VkPipelineViewportStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                               NULL, 0, 1, &(VkViewport){0, 0, SIDE, SIDE, 0, 1}, 1,
                                                               &(VkRect2D){.extent = {SIDE, SIDE}}},
        .pRasterizationState =
            &(VkPipelineRasterizationStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                                      .cullMode = VK_CULL_MODE_BACK_BIT, .lineWidth = 1},
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                    .rasterizationSamples = 1},
        .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
            .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}}};
    VK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &graphics, NULL, &paint));
    for (size_t index = 0; index < COUNT(stages); index++) vkDestroyShaderModule(device, stages[index].module, NULL);
}

static void bind(VkPipelineBindPoint point, VkPipeline pipeline, const VkBuffer *buffers, uint32_t count) {
    VkDescriptorSet set;
    const VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, descriptor_pool, 1,
                                              &set_layout};
    VK(vkAllocateDescriptorSets(device, &info, &set));
    for (uint32_t index = 0; index < count; index++) {
        const VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                            NULL,
                                            set,
                                            index,
                                            0,
                                            1,
                                            VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                            .pBufferInfo = &(VkDescriptorBufferInfo){buffers[index], 0, VK_WHOLE_SIZE}};
        vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    }
    vkCmdBindPipeline(commands, point, pipeline);
    vkCmdBindDescriptorSets(commands, point, layout, 0, 1, &set, 0, NULL);
}

static void move_characters(void *calls, VkCommandBuffer given, VkBuffer transforms, VkBuffer parameters) {
    ++*(int *)calls;
    CHECK(given == commands && parameters != transforms);
    FAILS(throng_scene_advance(scene, 1), REFUSED, "callback");
    FAILS(throng_renderer_destroy(renderer), REFUSED, "callback");
    bind(VK_PIPELINE_BIND_POINT_COMPUTE, place, &transforms, 1);
    vkCmdDispatch(commands, 1, 1, 1);
}

// Paints the draws of the camera, or of the one shadow view, over black.
static void paint_draws(ThrongVkImage target, size_t count, const ThrongMat4 *clip_from_world, bool of_shadow_view) {
    const VkRenderingAttachmentInfo attachment = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = target.view,
                                                  .imageLayout = target.layout_before,
                                                  .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    vkCmdBeginRendering(commands, &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO,
                                                     .renderArea.extent = {SIDE, SIDE}, .layerCount = 1,
                                                     .colorAttachmentCount = 1, .pColorAttachments = &attachment});
    ThrongVkDraw draw = {.struct_size = sizeof draw};
    for (size_t index = 0; index < count; index++) {
        OK(throng_vk_get_draw(renderer, index, &draw));
        CHECK(draw.model.id == person().id && draw.topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
        CHECK(draw.material.alpha == THRONG_ALPHA_OPAQUE && !draw.material.normal.is_used &&
              draw.shadows[1].count == 0);
        const ThrongVkIndirect indirect = of_shadow_view ? draw.shadows[0] : draw.camera;
        bind(VK_PIPELINE_BIND_POINT_GRAPHICS, paint, draw.buffers, THRONG_VERTEX_BINDINGS);
        vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof *clip_from_world, clip_from_world);
        vkCmdBindIndexBuffer(commands, draw.indices, 0, VK_INDEX_TYPE_UINT32);
        vkCmdDrawIndexedIndirect(commands, indirect.buffer, indirect.offset, indirect.count, indirect.stride);
    }
    FAILS(throng_vk_get_draw(renderer, count, &draw), INVALID_ARGUMENT, "draws");
    vkCmdEndRendering(commands);
    barrier();
    read_back(target);
}

TEST(depth_3_draws_in_our_pipeline_those_whom_our_kernel_has_moved) {
    CHECK(strstr(throng_vertex_glsl(), "ThrongVertex throng_vertex("));
    const ThrongCharacter people[] = {spawn_at(0, 0), spawn_at(30, 0)};
    OK(throng_set_tints(scene, people, 2, (ThrongVec3[]){{1, 0, 0}, {0, 1, 0}}));
    // The light sees only the second, and the camera only the first.
    ThrongView view = front_view(), from_light = front_view();
    from_light.camera.position.x = 30;
    ThrongShadowView shadow_view = {.width = SIDE, .height = SIDE};
    ThrongMat4 clip_from_world;
    OK(throng_view_get_matrix(&view, SIDE, SIDE, THRONG_DEPTH_ORDER_STANDARD, &clip_from_world));
    OK(throng_view_get_matrix(&from_light, SIDE, SIDE, THRONG_DEPTH_ORDER_STANDARD, &shadow_view.clip_from_world));
    begin();
    const ThrongVkImage target = make_image(VK_FORMAT_R8G8B8A8_SRGB, 1, 1);
    make_pipelines(target.format);
    submit();

    for (int frame = 0, calls = 0; frame < 2; frame++) {
        begin();
        OK(throng_vk_simulate(renderer, scene,
                              THRONG_DESC(ThrongVkSimulateDesc, .commands = commands, .view = view, .width = SIDE,
                                          .height = SIDE, .move_characters = move_characters, .user_data = &calls)));
        size_t count;
        OK(throng_vk_skin(renderer, scene,
                          THRONG_DESC(ThrongVkSkinDesc, .commands = commands, .view = view, .width = SIDE,
                                      .height = SIDE, .shadow_views = &shadow_view, .shadow_view_count = 1),
                          &count));
        CHECK(calls == frame + 1 && count > 0);
        paint_draws(target, count, frame ? &shadow_view.clip_from_world : &clip_from_world, frame);
        end_frame();
        // A metre is 19 pixels at that distance.
        const uint8_t *middle = pixels->rgba[CHEST_Y][CHEST_X], *moved = pixels->rgba[CHEST_Y][CHEST_X + 19];
        CHECK(frame ? middle[1] > 100 && middle[0] == 0 && moved[3] == 0
                    : moved[0] > 100 && moved[1] == 0 && middle[3] == 0);
    }
    FAILS(throng_vk_get_draw(renderer, 0, THRONG_DESC(ThrongVkDraw, .index = 0)), INVALID_ARGUMENT, "0 draws");
    vkDestroyPipeline(device, paint, NULL);
    vkDestroyPipeline(device, place, NULL);
    vkDestroyPipelineLayout(device, layout, NULL);
    vkDestroyDescriptorPool(device, descriptor_pool, NULL);
    vkDestroyDescriptorSetLayout(device, set_layout, NULL);
}
