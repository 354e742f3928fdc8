//! Depth 1: two finished views, side by side in an application's image. Writes picture.png.
#![allow(unsafe_code, reason = "an application that embeds Throng calls Vulkan itself")]

use throng::ash::vk::{Format, ImageLayout};
use throng::embed::View;
use throng::glam::{Vec3, vec3};
use throng::{Camera, Gpu, Ground, Renderer};
use throng_examples::{Host, Image, Result, SIZE, camera, character, walkers};

fn main() -> Result {
    let host = Host::new(false)?;
    // SAFETY: the host's fields are what they say, and it is dropped last.
    let mut renderer = Renderer::new(&unsafe { Gpu::from_host(&host.lent) }?)?;
    let mut scene = renderer.new_scene();
    scene.environment.ground = Some(Ground::new(400.0));
    walkers(&mut scene, &character()?, 100)?;

    let target = Image::new(&host, SIZE, Format::R8G8B8A8_SRGB)?;
    let half = [SIZE[0] / 2, SIZE[1]];
    let mut views = [camera(), Camera::looking_at(vec3(9.0, 7.0, 3.0), Vec3::NEG_Z * 5.0)].map(View::new);
    views[1].id = 1;
    // SAFETY: the command buffer is submitted once, and waited for before anything is dropped.
    unsafe {
        let recorded = host.submit(|commands| {
            Ok(renderer.record(commands, &mut scene, |frame| {
                frame.draw_part(&views[0], &target.lend(ImageLayout::COLOR_ATTACHMENT_OPTIMAL), [0, 0], half)?;
                frame.draw_part(&views[1], &target.lend(ImageLayout::TRANSFER_SRC_OPTIMAL), [half[0], 0], half)
            })?)
        });
        host.wait().and(recorded)?;
        renderer.frames_finished(renderer.frames_recorded());
    }
    target.save("picture.png")
}
