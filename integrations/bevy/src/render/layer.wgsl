// One invocation tone maps one sample of the crowd's layer, as Bevy's materials do for a camera without HDR.

#import bevy_render::{view::View, maths::powsafe}
#import bevy_core_pipeline::fullscreen_vertex_shader::FullscreenVertexOutput
#import bevy_core_pipeline::tonemapping::{tone_mapping, screen_space_dither}

@group(0) @binding(0) var<uniform> view: View;
#ifdef MULTISAMPLED
@group(0) @binding(1) var layer: texture_multisampled_2d<f32>;
#else
@group(0) @binding(1) var layer: texture_2d<f32>;
#endif

@fragment
fn fragment(
    in: FullscreenVertexOutput,
#ifdef MULTISAMPLED
    @builtin(sample_index) sample_index: u32,
#endif
) -> @location(0) vec4<f32> {
#ifdef MULTISAMPLED
    let light = textureLoad(layer, vec2<i32>(in.position.xy), i32(sample_index));
#else
    let light = textureLoad(layer, vec2<i32>(in.position.xy), 0);
#endif
    // The light is premultiplied. A particle that only adds light has no alpha, so its brightness stands for that.
    let weight = min(max(light.a, max(light.r, max(light.g, light.b))), 1.0);
    if weight <= 0.0 {
        discard;
    }
    var color = tone_mapping(vec4(light.rgb / weight, 1.0), view.color_grading).rgb;
#ifdef DEBAND_DITHER
    color = powsafe(powsafe(color, 1.0 / 2.2) + screen_space_dither(floor(in.position.xy) + 0.5), 2.2);
#endif
    return vec4(color * weight, light.a);
}
