#include "town.hpp"

#include <cstring>

#include "box.frag.h"
#include "box.vert.h"

// A ground, and a grid of buildings with a square in the middle.
static std::vector<Box> lay_out() {
    const ThrongVec3 colors[] = {{0.62f, 0.36f, 0.26f}, {0.7f, 0.62f, 0.48f}, {0.46f, 0.5f, 0.54f}};
    std::vector<Box> boxes{{{0, -0.5f, 0}, {120, 1, 120}, {0.52f, 0.5f, 0.46f}}};
    for (int row = -2; row <= 0; row++) {
        for (int column = -2; column <= 2; column++) {
            if (row == 0 && column == 0) continue;
            const float height = 6.0f + 3.0f * float((boxes.size() * 5) % 3) - 3.0f * float(row);
            const ThrongVec3 center{20.0f * float(column), height / 2, 20.0f * float(row)};
            boxes.push_back({center, {12, height, 12}, colors[(row + column + 4) % 3]});
        }
    }
    return boxes;
}

Town::Town(Device &device, VkExtent2D size) : boxes(lay_out()) {
    const auto depth_usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
    const auto color_usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    color = device.make_image(VK_FORMAT_R8G8B8A8_SRGB, size, VK_SAMPLE_COUNT_4_BIT, color_usage);
    depth = device.make_image(VK_FORMAT_D32_SFLOAT, size, VK_SAMPLE_COUNT_4_BIT, depth_usage);
    shadow_map = device.make_image(VK_FORMAT_D32_SFLOAT, {2048, 2048}, VK_SAMPLE_COUNT_1_BIT, depth_usage);

    view.camera = throng_camera_look_at({-7, 8, 23}, {2, 1, 0});
    view.camera.fov_y_rad = 0.8f;
    view.camera.near_m = 0.5f;
    view.camera.far_m = 200;
    // Any matrix would do for the sun. This is a short way to one.
    ThrongView sun{};
    const ThrongVec3 eye{-80 * sun_direction.x, -80 * sun_direction.y, -10 - 80 * sun_direction.z};
    sun.camera = throng_camera_look_at(eye, {0, 0, -10});
    sun.camera.orthographic_height_m = 90;
    sun.camera.far_m = 160;
    check(throng_view_get_matrix(&sun, 1, 1, THRONG_DEPTH_ORDER_STANDARD, &sun_clip_from_world));

    make_descriptors(device);
    shadow_pipeline = make_pipeline(device, true);
    lit_pipeline = make_pipeline(device, false);
}

// Makes the buffer of shaders/town.glsl.
Buffer Town::upload(Device &device) const {
    ThrongMat4 clip_from_world;
    check(throng_view_get_matrix(&view, color.size.width, color.size.height, THRONG_DEPTH_ORDER_STANDARD,
                                 &clip_from_world));
    std::vector<float> floats;
    for (const ThrongMat4 &matrix : {clip_from_world, sun_clip_from_world}) {
        floats.insert(floats.end(), matrix.m, matrix.m + 16);
    }
    std::vector<ThrongVec3> vectors{sun_direction, sun_light, ambient};
    for (const Box &box : boxes) vectors.insert(vectors.end(), {box.center, box.size, box.color});
    for (const ThrongVec3 &vector : vectors) floats.insert(floats.end(), {vector.x, vector.y, vector.z, 0});
    const Buffer buffer = device.make_buffer(floats.size() * sizeof(float), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    std::memcpy(buffer.data, floats.data(), floats.size() * sizeof(float));
    return buffer;
}

void Town::make_descriptors(Device &device) {
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT, nullptr},
        {1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT, nullptr}};
    const auto set_layout = device.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                        {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 2, bindings});
    const VkPushConstantRange push{VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(uint32_t)};
    layout = device.make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                         {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout, 1, &push});
    const VkDescriptorPoolSize sizes[] = {{bindings[0].descriptorType, 1}, {bindings[1].descriptorType, 1}};
    const auto pool = device.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                  {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 2, sizes});
    const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                           &set_layout};
    check(vkAllocateDescriptorSets(device.device, &info, &set));

    auto sampler = vulkan<VkSamplerCreateInfo>(VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO);
    sampler.magFilter = sampler.minFilter = VK_FILTER_LINEAR;
    sampler.addressModeU = sampler.addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    sampler.compareEnable = VK_TRUE;
    sampler.compareOp = VK_COMPARE_OP_LESS_OR_EQUAL;
    const VkDescriptorImageInfo image{device.make(vkCreateSampler, vkDestroySampler, sampler), shadow_map.view,
                                      VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    const VkDescriptorBufferInfo buffer{upload(device).buffer, 0, VK_WHOLE_SIZE};
    for (const auto &binding : bindings) {
        auto write = vulkan<VkWriteDescriptorSet>(VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET);
        write.dstSet = set;
        write.dstBinding = binding.binding;
        write.descriptorCount = 1;
        write.descriptorType = binding.descriptorType;
        write.pImageInfo = &image;
        write.pBufferInfo = &buffer;
        vkUpdateDescriptorSets(device.device, 1, &write, 0, nullptr);
    }
}

template <size_t words>
static VkPipelineShaderStageCreateInfo stage(Device &device, VkShaderStageFlagBits kind,
                                             const uint32_t (&code)[words]) {
    const auto module = device.make(vkCreateShaderModule, vkDestroyShaderModule,
                                    {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, sizeof code, code});
    return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, kind, module, "main", nullptr};
}

VkPipeline Town::make_pipeline(Device &device, bool is_for_shadows) const {
    const Image &target = is_for_shadows ? shadow_map : depth;
    const VkPipelineShaderStageCreateInfo stages[] = {stage(device, VK_SHADER_STAGE_VERTEX_BIT, box_vert),
                                                      stage(device, VK_SHADER_STAGE_FRAGMENT_BIT, box_frag)};
    const auto input =
        vulkan<VkPipelineVertexInputStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO);
    const VkPipelineInputAssemblyStateCreateInfo assembly{VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                          nullptr, 0, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_FALSE};
    const VkViewport viewport{0, 0, float(target.size.width), float(target.size.height), 0, 1};
    const VkRect2D scissor{{0, 0}, target.size};
    const VkPipelineViewportStateCreateInfo viewports{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &scissor};
    auto raster =
        vulkan<VkPipelineRasterizationStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO);
    raster.lineWidth = 1;
    raster.cullMode = VK_CULL_MODE_BACK_BIT;
    raster.depthBiasEnable = is_for_shadows;
    raster.depthBiasSlopeFactor = shadow_bias_slope;
    auto samples =
        vulkan<VkPipelineMultisampleStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO);
    samples.rasterizationSamples = target.samples;
    auto test =
        vulkan<VkPipelineDepthStencilStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO);
    test.depthTestEnable = test.depthWriteEnable = VK_TRUE;
    test.depthCompareOp = VK_COMPARE_OP_LESS;
    VkPipelineColorBlendAttachmentState opaque{};
    opaque.colorWriteMask = 0xf;
    auto blend = vulkan<VkPipelineColorBlendStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO);
    blend.attachmentCount = is_for_shadows ? 0 : 1;
    blend.pAttachments = &opaque;
    auto formats = vulkan<VkPipelineRenderingCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
    formats.colorAttachmentCount = blend.attachmentCount;
    formats.pColorAttachmentFormats = &color.format;
    formats.depthAttachmentFormat = target.format;

    auto info = vulkan<VkGraphicsPipelineCreateInfo>(VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO);
    info.pNext = &formats;
    info.stageCount = is_for_shadows ? 1 : 2;
    info.pStages = stages;
    info.pVertexInputState = &input;
    info.pInputAssemblyState = &assembly;
    info.pViewportState = &viewports;
    info.pRasterizationState = &raster;
    info.pMultisampleState = &samples;
    info.pDepthStencilState = &test;
    info.pColorBlendState = &blend;
    info.layout = layout;
    VkPipeline pipeline;
    check(vkCreateGraphicsPipelines(device.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
    return device.keep(pipeline, vkDestroyPipeline);
}

static VkRenderingAttachmentInfo cleared(const Image &image, VkClearValue value) {
    auto attachment = vulkan<VkRenderingAttachmentInfo>(VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO);
    attachment.imageView = image.view;
    attachment.imageLayout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL;
    attachment.loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR;
    attachment.clearValue = value;
    return attachment;
}

void Town::draw_boxes(VkCommandBuffer commands, bool is_for_shadows) const {
    const Image &target = is_for_shadows ? shadow_map : depth;
    VkClearValue sky{}, farthest{};
    sky.color = {{0.45f, 0.6f, 0.82f, 1}};
    farthest.depthStencil = {1, 0};
    const auto color_attachment = cleared(color, sky), depth_attachment = cleared(target, farthest);
    auto rendering = vulkan<VkRenderingInfo>(VK_STRUCTURE_TYPE_RENDERING_INFO);
    rendering.renderArea.extent = target.size;
    rendering.layerCount = 1;
    rendering.colorAttachmentCount = is_for_shadows ? 0 : 1;
    rendering.pColorAttachments = &color_attachment;
    rendering.pDepthAttachment = &depth_attachment;
    const uint32_t matrix = is_for_shadows ? 1 : 0;

    vkCmdBeginRendering(commands, &rendering);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, is_for_shadows ? shadow_pipeline : lit_pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 0, nullptr);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof matrix, &matrix);
    vkCmdDraw(commands, 36, uint32_t(boxes.size()), 0, 0);
    vkCmdEndRendering(commands);
}

void Town::draw_shadows(VkCommandBuffer commands) const {
    transition(commands, shadow_map, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
    draw_boxes(commands, true);
}

void Town::draw(VkCommandBuffer commands) const {
    transition(commands, color, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
    transition(commands, depth, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
    draw_boxes(commands, false);
}
