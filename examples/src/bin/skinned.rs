//! Depth 3: an application's kernel places the characters, Throng animates them, and the application's pipeline draws them,
//! with golden hair and red where they move fast. Writes skinned.png.
#![allow(unsafe_code, reason = "an application that embeds Throng calls Vulkan itself")]

use std::time::Duration;

use throng::ash::vk::Format;
use throng::embed::{DepthOrder, View};
use throng::{Gpu, Renderer};
use throng_examples::{Host, Image, Pipeline, Result, SIZE, camera, character, walkers};

const COUNT: u32 = 16;
const ORDER: DepthOrder = DepthOrder::Reversed;

fn main() -> Result {
    let host = Host::new(false)?;
    // SAFETY: the host's fields are what they say, and it is dropped last.
    let mut renderer = Renderer::new(&unsafe { Gpu::from_host(&host.lent) }?)?;
    let mut scene = renderer.new_scene();
    let person = character()?;
    let hair = person.model().materials().iter().position(|it| it.name == "Hair").ok_or("it has no hair")?;
    let crowd = walkers(&mut scene, &person, COUNT)?;
    let ring = [scene.slot(crowd[0])?, COUNT, 2.5f32.to_bits()];

    let color = Image::new(&host, SIZE, Format::R8G8B8A8_SRGB)?;
    let depth = Image::new(&host, SIZE, Format::D32_SFLOAT)?;
    let place = Pipeline::compute(&host, &throng_shaders::EXAMPLES_CIRCLE_COMP)?;
    let view = View::new(camera());
    let paint = Pipeline::graphics(&host, &throng_shaders::EXAMPLES_SKINNED_VERT, &color, ORDER)?;
    let push = [&view.clip_from_world(SIZE, ORDER).to_cols_array()[..], &[0.5, f32::from_bits(hair as u32)]].concat();
    for _ in 0..3 {
        scene.advance(Duration::from_secs(1) / 60);
        // SAFETY: each command buffer is submitted once and waited for, and the kernel writes valid transforms.
        unsafe {
            let recorded = host.submit(|commands| {
                renderer.record(commands, &mut scene, |frame| {
                    place.bind(commands, &[frame.characters()?.transforms], &ring)?;
                    host.lent.device.cmd_dispatch(commands, COUNT.div_ceil(64), 1, 1);
                    let draws = frame.skin(&view, SIZE, &[], true)?;
                    host.render(commands, &color, &depth, [0.02, 0.02, 0.03, 1.0], ORDER, || {
                        draws.iter().try_for_each(|draw| paint.draw(commands, draw, draw.camera, &push))
                    })
                })
            });
            host.wait().and(recorded)?;
            renderer.frames_finished(renderer.frames_recorded());
        }
    }
    color.save("skinned.png")
}
