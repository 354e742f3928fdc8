// The application's own Vulkan device. Only one call in device.cpp concerns Throng: that which adds its features.
#pragma once

#include <vulkan/vulkan.h>
// It comes after Vulkan's header, so that it declares the throng_vk_ functions.
#include <throng.h>

#include <functional>
#include <vector>

// These throw if a call has failed.
void check(VkResult result);
void check(ThrongResult result);

// A Vulkan struct that is all zeroes but for its type.
template <class T> T vulkan(VkStructureType type) {
    T info{};
    info.sType = type;
    return info;
}

struct Image {
    VkImage image;
    VkImageView view;
    VkFormat format;
    VkExtent2D size;
    VkSampleCountFlagBits samples;
    VkImageAspectFlags aspect;
};

// It is coherent, and always mapped.
struct Buffer {
    VkBuffer buffer;
    void *data;
};

class Device {
public:
    // With `validate`, core and synchronisation validation are on, and print their messages to standard error.
    explicit Device(bool validate);
    ~Device();
    Device(const Device &) = delete;
    Device &operator=(const Device &) = delete;

    Image make_image(VkFormat format, VkExtent2D size, VkSampleCountFlagBits samples, VkImageUsageFlags usage);
    Buffer make_buffer(VkDeviceSize size, VkBufferUsageFlags usage);

    // Calls one of Vulkan's vkCreate functions. The object lasts as long as the device.
    template <class Info, class Handle, class Destroy>
    Handle make(VkResult (*create)(VkDevice, const Info *, const VkAllocationCallbacks *, Handle *), Destroy destroy,
                const Info &info) {
        Handle handle;
        check(create(device, &info, nullptr, &handle));
        return keep(handle, destroy);
    }

    template <class Handle, class Destroy> Handle keep(Handle handle, Destroy destroy) {
        clean_ups.push_back([this, handle, destroy] { destroy(device, handle, nullptr); });
        return handle;
    }

    VkInstance instance{};
    VkPhysicalDevice physical_device{};
    VkDevice device{};
    uint32_t queue_family = 0;
    VkQueue queue{};
    VkPhysicalDeviceFeatures features{};
    VkPhysicalDeviceVulkan12Features features12{};
    VkPhysicalDeviceVulkan13Features features13{};

private:
    void open_instance(bool validate);
    void choose_physical_device();
    VkDeviceMemory allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags);

    VkDebugUtilsMessengerEXT messenger{};
    std::vector<std::function<void()>> clean_ups;
};

// Changes an image's layout, after all earlier commands and before all later ones.
void transition(VkCommandBuffer commands, const Image &image, VkImageLayout from, VkImageLayout to);
