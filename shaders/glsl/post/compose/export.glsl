// What the passes share that write Throng's pixels into an application's images.

#include "raster/gbuffer/read.glsl"

layout(push_constant) uniform Push { ComposeParams params; };

// The G-buffer's pixel under this fragment. A helper invocation may lie outside the viewport.
ivec2 own_pixel() {
    return clamp(ivec2(gl_FragCoord.xy) - ivec2(params.offset_px), ivec2(0), ivec2(view.size_px) - 1);
}

bool is_background(ivec2 pixel) {
    return texelFetch(surfaces, pixel, 0).r >> KIND_SHIFT == KIND_BACKGROUND;
}

// In the application's projection.
float host_depth_of(ivec2 pixel) {
    float z = z_of(pixel);
    return clamp((params.depth_line.x * z + params.depth_line.y) / w_at(z), 0.0, 1.0);
}
