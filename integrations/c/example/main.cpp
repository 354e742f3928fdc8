// A Vulkan program with its own device, scene and shadow map, which adds a crowd. Each hides and shadows the other.
// crowd.cpp has what Throng adds to it.

#include <cstdio>
#include <stdexcept>
#include <string>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

#include "crowd.hpp"

constexpr VkExtent2D SIZE{1280, 720};
constexpr int FRAMES = 3;
constexpr double STEP_S = 1.5;

// One of the two frames that may be in flight.
struct Frame {
    VkCommandBuffer commands{};
    VkFence fence{};
    // What Throng had recorded by its end.
    uint64_t frame_count = 0;

    explicit Frame(Device &device) {
        auto pool = vulkan<VkCommandPoolCreateInfo>(VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
        pool.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT;
        pool.queueFamilyIndex = device.queue_family;
        auto info = vulkan<VkCommandBufferAllocateInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
        info.commandPool = device.make(vkCreateCommandPool, vkDestroyCommandPool, pool);
        info.commandBufferCount = 1;
        check(vkAllocateCommandBuffers(device.device, &info, &commands));
        fence = device.make(vkCreateFence, vkDestroyFence,
                            {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, VK_FENCE_CREATE_SIGNALED_BIT});
    }

    void wait(const Device &device, Crowd &crowd) const {
        check(vkWaitForFences(device.device, 1, &fence, VK_TRUE, UINT64_MAX));
        crowd.frames_finished(frame_count);
    }

    void submit(const Device &device) const {
        check(vkEndCommandBuffer(commands));
        auto info = vulkan<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
        info.commandBufferCount = 1;
        info.pCommandBuffers = &commands;
        check(vkResetFences(device.device, 1, &fence));
        check(vkQueueSubmit(device.queue, 1, &info, fence));
    }
};

// Resolves the town's colour, and copies it to a buffer that the host can read.
static Buffer read_back(Device &device, VkCommandBuffer commands, const Image &color) {
    const auto usage =
        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    const Image resolved = device.make_image(color.format, SIZE, VK_SAMPLE_COUNT_1_BIT, usage);
    const Buffer pixels = device.make_buffer(4 * SIZE.width * SIZE.height, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    const auto source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, destination = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const VkImageSubresourceLayers layer{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageResolve whole{layer, {}, layer, {}, {SIZE.width, SIZE.height, 1}};
    const VkBufferImageCopy copy{0, 0, 0, layer, {}, whole.extent};
    const VkMemoryBarrier to_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                  VK_ACCESS_HOST_READ_BIT};

    transition(commands, resolved, VK_IMAGE_LAYOUT_UNDEFINED, destination);
    vkCmdResolveImage(commands, color.image, source, resolved.image, destination, 1, &whole);
    transition(commands, resolved, destination, source);
    vkCmdCopyImageToBuffer(commands, resolved.image, source, pixels.buffer, 1, &copy);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                         nullptr, 0, nullptr);
    return pixels;
}

static void run(bool validate, const char *path) {
    check(throng_check_version(THRONG_VERSION));
    Device device(validate);
    const Town town(device, SIZE);
    Crowd crowd(device, town);

    Frame frames[] = {Frame(device), Frame(device)};
    Buffer pixels{};
    for (int number = 0; number < FRAMES; number++) {
        Frame &frame = frames[number % 2];
        frame.wait(device, crowd);
        const auto begin = vulkan<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
        check(vkBeginCommandBuffer(frame.commands, &begin));

        crowd.simulate(frame.commands, STEP_S);
        town.draw_shadows(frame.commands);
        crowd.cast_shadows(frame.commands);
        town.draw(frame.commands);
        crowd.compose(frame.commands);
        frame.frame_count = crowd.finish(frame.commands);

        if (number == FRAMES - 1) pixels = read_back(device, frame.commands, town.color);
        frame.submit(device);
    }
    frames[(FRAMES - 1) % 2].wait(device, crowd);
    if (!stbi_write_png(path, SIZE.width, SIZE.height, 4, pixels.data, 0)) {
        throw std::runtime_error(std::string("cannot write ") + path);
    }
    crowd.report();
}

int main(int count, char **arguments) {
    const bool validate = count > 1 && arguments[1] == std::string("--validate");
    if (count != (validate ? 3 : 2)) {
        std::fprintf(stderr, "usage: town [--validate] OUT.png\n");
        return 2;
    }
    try {
        run(validate, arguments[count - 1]);
    } catch (const std::exception &error) {
        std::fprintf(stderr, "town: %s\n", error.what());
        return 1;
    }
}
