// The application's own scene and renderer: buildings on a ground, with a sun, a shadow map and four samples a pixel.
#pragma once

#include "device.hpp"

struct Box {
    ThrongVec3 center, size, color;
};

class Town {
public:
    Town(Device &device, VkExtent2D size);

    // Draws the buildings into the shadow map, and leaves that as an attachment.
    void draw_shadows(VkCommandBuffer commands) const;
    // Lights the town by the shadow map, which is ready to be sampled. It leaves the colour and depth as attachments.
    void draw(VkCommandBuffer commands) const;

    // The first is the ground.
    std::vector<Box> boxes;
    const ThrongVec3 sun_direction{-0.72f, -0.6f, -0.348f};
    const ThrongVec3 sun_light{2.9f, 2.65f, 2.25f};
    const ThrongVec3 ambient{0.2f, 0.24f, 0.32f};
    const float shadow_bias_slope = 1.5f;
    // Both count depth from 0 at the near plane.
    ThrongView view{};
    ThrongMat4 sun_clip_from_world{};
    Image color, depth, shadow_map;

private:
    Buffer upload(Device &device) const;
    void make_descriptors(Device &device);
    VkPipeline make_pipeline(Device &device, bool is_for_shadows) const;
    void draw_boxes(VkCommandBuffer commands, bool is_for_shadows) const;

    VkDescriptorSet set{};
    VkPipelineLayout layout{};
    VkPipeline shadow_pipeline{}, lit_pipeline{};
};
