// A small Vulkan application for the tests of embedding. Its images stay in the general layout, and it waits for each
// frame. A validation message goes to standard error, which fails the run.
#ifndef HOST_H
#define HOST_H

#include <vulkan/vulkan.h>

#include "check.h"

#define VK(call) CHECK((call) == VK_SUCCESS)

extern VkDevice device;
extern VkCommandBuffer commands;
// All the tests share the device and this renderer.
extern ThrongRenderer renderer;
extern ThrongVkRendererDesc renderer_desc;

// Opens the device if need be, and begins the command buffer.
void begin(void);
// Submits the command buffer, and waits for it.
void submit(void);
// The same, with the scene's simulate phase after the one and the finish phase before the other.
void begin_frame(void);
void end_frame(void);
ThrongView front_view(void);
VkDeviceMemory allocate_block(VkMemoryRequirements needs, bool is_for_host);

// These record commands. An image is SIDE pixels square, and lasts as long as the device. With six layers it is a cube.
ThrongVkImage make_image(VkFormat format, uint32_t samples, uint32_t layers);
void barrier(void);
// A depth image takes `red`.
void clear(ThrongVkImage image, float red, float green, float blue);

// What `read_back` has copied, once the commands have run.
typedef union {
    uint8_t rgba[SIDE][SIDE][4];
    float depth[SIDE][SIDE];
    float motion[SIDE][SIDE][2];
} Pixels;
extern const Pixels *pixels;
void read_back(ThrongVkImage image);

// Where the front view has the chest of someone at the origin.
#define CHEST_Y (SIDE / 2 - 3)
#define CHEST_X (SIDE / 2)

#endif
