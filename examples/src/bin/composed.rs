//! Depth 2: the crowd around an application's wall, each hiding a part of the other. Writes composed.png.
//!
//! It takes `--reversed` for the other order of depth, `--no-wall` and `--no-crowd`.
#![allow(unsafe_code, reason = "an application that embeds Throng calls Vulkan itself")]

use throng::ash::vk::{Format, ImageLayout};
use throng::embed::{Composition, DepthOrder, View};
use throng::glam::{Mat4, vec3};
use throng::{Gpu, Renderer};
use throng_examples::{Host, Image, Pipeline, Result, SIZE, camera, character, walkers};

fn main() -> Result {
    let has = |flag| std::env::args().any(|argument| argument == flag);
    let order = if has("--reversed") { DepthOrder::Reversed } else { DepthOrder::Standard };
    let host = Host::new(false)?;
    // SAFETY: the host's fields are what they say, and it is dropped last.
    let mut renderer = Renderer::new(&unsafe { Gpu::from_host(&host.lent) }?)?;
    let mut scene = renderer.new_scene();
    walkers(&mut scene, &character()?, if has("--no-crowd") { 0 } else { 100 })?;

    let color = Image::new(&host, SIZE, Format::R8G8B8A8_SRGB)?;
    let depth = Image::new(&host, SIZE, Format::D32_SFLOAT)?;
    let view = View::new(camera());
    let pipeline = Pipeline::graphics(&host, &throng_shaders::EXAMPLES_BOX_VERT, &color, order)?;
    let floor = (vec3(0.0, -0.1, -6.0), vec3(14.0, 0.2, 18.0), [0.3, 0.3, 0.3, 1.0]);
    let wall = (vec3(0.0, 1.1, -2.2), vec3(5.0, 2.2, 0.3), [0.8, 0.0, 0.0, 1.0]);
    // SAFETY: the command buffer is submitted once, and waited for before anything is dropped.
    unsafe {
        let recorded = host.submit(|commands| {
            host.render(commands, &color, &depth, [0.3, 0.5, 0.8, 1.0], order, || {
                for (center, size_m, paint) in [floor].into_iter().chain((!has("--no-wall")).then_some(wall)) {
                    let clip_from_box =
                        view.clip_from_world(SIZE, order) * Mat4::from_translation(center) * Mat4::from_scale(size_m);
                    pipeline.bind(commands, &[], &[&clip_from_box.to_cols_array()[..], &paint].concat())?;
                    host.lent.device.cmd_draw(commands, 36, 1, 0, 0);
                }
                Ok(())
            })?;
            Ok(renderer.record(commands, &mut scene, |frame| {
                let depth = depth.lend(ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
                frame.compose(&view, &Composition::new(color.lend(ImageLayout::TRANSFER_SRC_OPTIMAL), depth, order))
            })?)
        });
        host.wait().and(recorded)?;
        renderer.frames_finished(renderer.frames_recorded());
    }
    color.save("composed.png")
}
