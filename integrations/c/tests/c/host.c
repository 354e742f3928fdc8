#include "host.h"

VkDevice device;
VkCommandBuffer commands;
ThrongRenderer renderer;
ThrongVkRendererDesc renderer_desc;
const Pixels *pixels;

static VkInstance instance;
static VkDebugUtilsMessengerEXT messenger;
static VkPhysicalDevice physical_device;
static VkQueue queue;
static VkCommandPool pool;
static VkBuffer pixel_buffer;
static ThrongVkImage images[32];
static VkDeviceMemory memories[33];
static size_t image_count, memory_count;

#define INSTANCE_FUNCTION(name) ((PFN_##name)vkGetInstanceProcAddr(instance, #name))

static VkBool32 print_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT type,
                              const VkDebugUtilsMessengerCallbackDataEXT *message, void *user_data) {
    (void)severity, (void)type, (void)user_data;
    fprintf(stderr, "%s\n", message->pMessage);
    return VK_FALSE;
}

static void open_instance(void) {
    const VkValidationFeatureEnableEXT synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkInstanceCreateInfo info = {
        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        &(VkValidationFeaturesEXT){VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, NULL, 1, &synchronisation, 0, NULL},
        .pApplicationInfo = &(VkApplicationInfo){VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3},
        .enabledLayerCount = 1,
        .ppEnabledLayerNames = (const char *[]){"VK_LAYER_KHRONOS_validation"},
        .enabledExtensionCount = 2,
        .ppEnabledExtensionNames = (const char *[]){"VK_EXT_debug_utils", "VK_EXT_validation_features"}};
    VK(vkCreateInstance(&info, NULL, &instance));
    const VkDebugUtilsMessengerCreateInfoEXT messages = {
        VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT, .pfnUserCallback = print_message};
    VK(INSTANCE_FUNCTION(vkCreateDebugUtilsMessengerEXT)(instance, &messages, NULL, &messenger));
    CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical_device) >= 0 && physical_device);
}

VkDeviceMemory allocate_block(VkMemoryRequirements needs, bool is_for_host) {
    const VkMemoryPropertyFlags flags =
        is_for_host ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT : 0;
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(physical_device, &memory);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || (memory.memoryTypes[type].propertyFlags & flags) != flags) {
        CHECK(++type < memory.memoryTypeCount);
    }
    const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, type};
    VkDeviceMemory block;
    VK(vkAllocateMemory(device, &info, NULL, &block));
    return block;
}

static void close_device(void) {
    OK(throng_renderer_destroy(renderer));
    while (image_count--) {
        vkDestroyImageView(device, images[image_count].view, NULL);
        vkDestroyImage(device, images[image_count].image, NULL);
    }
    vkDestroyBuffer(device, pixel_buffer, NULL);
    while (memory_count--) vkFreeMemory(device, memories[memory_count], NULL);
    vkDestroyCommandPool(device, pool, NULL);
    vkDestroyDevice(device, NULL);
    INSTANCE_FUNCTION(vkDestroyDebugUtilsMessengerEXT)(instance, messenger, NULL);
    vkDestroyInstance(instance, NULL);
}

static void open_device(void) {
    static VkPhysicalDeviceFeatures features = {.depthClamp = VK_TRUE};
    static VkPhysicalDeviceVulkan13Features features13 = {.sType =
                                                              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    static VkPhysicalDeviceVulkan12Features features12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &features13};
    open_instance();
    OK(throng_vk_add_features(vkGetInstanceProcAddr, instance, physical_device, &features, &features12, &features13));
    CHECK(features.depthClamp && features.multiDrawIndirect && !features.geometryShader);
    CHECK(features12.pNext == &features13 && features13.dynamicRendering && !features13.maintenance4);
    const VkDeviceQueueCreateInfo queue_info = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, 0, 1, &(float){1}};
    const VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features12, .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue_info, .pEnabledFeatures = &features};
    VK(vkCreateDevice(physical_device, &info, NULL, &device));
    vkGetDeviceQueue(device, 0, 0, &queue);
    const VkCommandPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL, 0, 0};
    VK(vkCreateCommandPool(device, &pool_info, NULL, &pool));
    const VkCommandBufferAllocateInfo one = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, pool, 0, 1};
    VK(vkAllocateCommandBuffers(device, &one, &commands));

    const VkBufferCreateInfo buffer_info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = sizeof(Pixels),
                                            .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VK(vkCreateBuffer(device, &buffer_info, NULL, &pixel_buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, pixel_buffer, &needs);
    const VkDeviceMemory memory = memories[memory_count++] = allocate_block(needs, true);
    VK(vkBindBufferMemory(device, pixel_buffer, memory, 0));
    void *mapped;
    VK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    pixels = mapped;

    renderer_desc =
        *THRONG_DESC(ThrongVkRendererDesc, .get_instance_proc_addr = vkGetInstanceProcAddr, .instance = instance,
                     .physical_device = physical_device, .device = device, .features = &features,
                     .features12 = &features12, .features13 = &features13, .has_debug_utils = true);
    OK(throng_vk_renderer_create(&renderer_desc, &renderer));
    at_end(close_device);
}

void begin(void) {
    if (!device) open_device();
    VK(vkResetCommandPool(device, pool, 0));
    VK(vkBeginCommandBuffer(commands,
                            &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
}

void submit(void) {
    barrier();
    VK(vkEndCommandBuffer(commands));
    const VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    VK(vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE));
    VK(vkQueueWaitIdle(queue));
}

ThrongView front_view(void) {
    ThrongView view = {.camera = front_camera()};
    view.camera.far_m = 50;
    return view;
}

void begin_frame(void) {
    begin();
    OK(throng_vk_simulate(
        renderer, scene,
        THRONG_DESC(ThrongVkSimulateDesc, .commands = commands, .view = front_view(), .width = SIDE, .height = SIDE)));
}

void end_frame(void) {
    uint64_t frame_count;
    OK(throng_vk_finish(renderer, commands, &frame_count));
    submit();
    OK(throng_vk_frames_finished(renderer, frame_count));
}

static VkImageSubresourceRange whole(VkFormat format) {
    const VkImageAspectFlags aspect =
        format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    return (VkImageSubresourceRange){aspect, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS};
}

ThrongVkImage make_image(VkFormat format, uint32_t samples, uint32_t layers) {
    CHECK(image_count < COUNT(images));
    ThrongVkImage made = {
        .format = format, .width = SIDE, .height = SIDE, .samples = samples, .layout_before = VK_IMAGE_LAYOUT_GENERAL};
    const VkImageCreateInfo info = {
        VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = layers == 6 ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = {SIDE, SIDE, 1},
        .mipLevels = 1,
        .arrayLayers = layers,
        .samples = samples,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                 (format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                                 : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT)};
    VK(vkCreateImage(device, &info, NULL, &made.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, made.image, &needs);
    memories[memory_count] = allocate_block(needs, false);
    VK(vkBindImageMemory(device, made.image, memories[memory_count++], 0));
    const VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = made.image, .format = format,
                                        .viewType = layers == 6 ? VK_IMAGE_VIEW_TYPE_CUBE : VK_IMAGE_VIEW_TYPE_2D,
                                        .subresourceRange = whole(format)};
    VK(vkCreateImageView(device, &view, NULL, &made.view));
    const VkImageMemoryBarrier general = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                          .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                          .image = made.image, .subresourceRange = whole(format)};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0,
                         NULL, 1, &general);
    return images[image_count++] = made;
}

void barrier(void) {
    const VkMemoryBarrier all = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                                 VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0, NULL, 0, NULL);
}

void clear(ThrongVkImage image, float red, float green, float blue) {
    const VkImageSubresourceRange range = whole(image.format);
    if (image.format == VK_FORMAT_D32_SFLOAT) {
        vkCmdClearDepthStencilImage(commands, image.image, image.layout_before, &(VkClearDepthStencilValue){red, 0}, 1,
                                    &range);
    } else {
        vkCmdClearColorImage(commands, image.image, image.layout_before, &(VkClearColorValue){{red, green, blue, 1}}, 1,
                             &range);
    }
}

void read_back(ThrongVkImage image) {
    const VkImageSubresourceLayers layer = {whole(image.format).aspectMask, 0, 0, 1};
    if (image.samples > 1) {
        const ThrongVkImage resolved = make_image(image.format, 1, 1);
        const VkImageResolve all = {.srcSubresource = layer, .dstSubresource = layer, .extent = {SIDE, SIDE, 1}};
        vkCmdResolveImage(commands, image.image, image.layout_before, resolved.image, resolved.layout_before, 1, &all);
        barrier();
        image = resolved;
    }
    const VkBufferImageCopy all = {.imageSubresource = layer, .imageExtent = {SIDE, SIDE, 1}};
    vkCmdCopyImageToBuffer(commands, image.image, image.layout_before, pixel_buffer, 1, &all);
}
