// All that the application adds to have a crowd in its town.
#pragma once

#include "town.hpp"

class Crowd {
public:
    Crowd(const Device &device, const Town &town);
    ~Crowd();
    Crowd(const Crowd &) = delete;
    Crowd &operator=(const Crowd &) = delete;

    // A frame's steps, in their order.
    void simulate(VkCommandBuffer commands, double seconds);
    void cast_shadows(VkCommandBuffer commands);
    void compose(VkCommandBuffer commands);
    // Returns the number to give to `frames_finished` once the commands have run.
    uint64_t finish(VkCommandBuffer commands);
    void frames_finished(uint64_t frame_count);

    void report() const;

private:
    void populate(ThrongLevel level, ThrongModel model, ThrongGraph graph);
    ThrongVkShadowMap sun_map(VkImageLayout before) const;

    const Device &device;
    const Town &town;
    ThrongRenderer renderer{};
    ThrongScene scene{};
};
