//! Drawing without a window
//!
//! A headless renderer opens a device of its own, and draws to an image of its own, with two frames in flight.

use throng::{Gpu, GpuOptions, Headless};

use super::camera::ThrongCamera;
use super::state::{Host, check_validation};
use crate::boundary::prelude::*;

/// A headless renderer's pictures and device.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongHeadlessDesc {
    pub struct_size: usize,
    /// Default 1,280.
    pub width: u32,
    /// Default 720.
    pub height: u32,
    /// A device's number from "0", or a part of its name. Default: the best, discrete first.
    pub device: In<c_char>,
    /// Keeps compiled pipelines there from run to run. By default nothing is written.
    pub cache_folder: In<c_char>,
    /// Turns on Vulkan's validation. Its messages make throng_headless_finish() and throng_renderer_destroy() fail.
    pub validate: Raw<bool>,
}

/// Opens a device. `desc` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn throng_headless_create(
    desc: In<ThrongHeadlessDesc>,
    out_renderer: Out<ThrongRenderer>,
) -> ThrongResult {
    call(|| {
        let (desc, out) = (desc.desc_or_zero("desc")?, out_renderer.one("out_renderer")?);
        let mut options = GpuOptions::default();
        options.device = desc.device.optional_text("device")?.map(Into::into);
        options.cache_folder = desc.cache_folder.optional_path("cache_folder")?.map(Into::into);
        options.validate = desc.validate.get();
        let headless = Headless::new(&Gpu::new(&options)?, [desc.width.or(1280), desc.height.or(720)])?;
        out.set(Host::Headless(headless.into()).into_handle())
    })
}

/// Changes the size of the pictures, from the next frame on.
#[unsafe(no_mangle)]
pub extern "C" fn throng_headless_resize(renderer: ThrongRenderer, width: u32, height: u32) -> ThrongResult {
    call(|| renderer.with_headless(|headless| Ok(headless.resize([width, height])?)))
}

/// Submits a frame. It waits only while two earlier ones are still running.
#[unsafe(no_mangle)]
pub extern "C" fn throng_headless_draw(
    renderer: ThrongRenderer,
    scene: ThrongScene,
    camera: In<ThrongCamera>,
) -> ThrongResult {
    call(|| {
        let camera = camera.one("camera")?.get();
        renderer.with_headless(|headless| scene.with(|scene| headless.draw(scene, &camera)))
    })
}

/// Submits a frame that runs the scene's ticks and answers its queries, but draws nothing.
#[unsafe(no_mangle)]
pub extern "C" fn throng_headless_simulate(renderer: ThrongRenderer, scene: ThrongScene) -> ThrongResult {
    call(|| renderer.with_headless(|headless| scene.with(|scene| headless.simulate(scene))))
}

/// Waits for every frame, so that their events, answers and statistics are there.
#[unsafe(no_mangle)]
pub extern "C" fn throng_headless_finish(renderer: ThrongRenderer) -> ThrongResult {
    call(|| {
        renderer.with_headless(|headless| {
            headless.finish()?;
            check_validation(&headless.renderer().gpu().validation_log())
        })
    })
}

/// Waits for the last picture, and copies it: width * height * 4 bytes of sRGB and alpha, row by row from the top.
#[unsafe(no_mangle)]
pub extern "C" fn throng_headless_read_pixels(
    renderer: ThrongRenderer,
    out_rgba: Out<u8>,
    capacity: usize,
) -> ThrongResult {
    call(|| {
        let out = out_rgba.array(capacity, "out_rgba")?;
        out.fill_all(renderer.with_headless(|headless| Ok(headless.read_picture()?))?.rgba.into_iter())
    })
}

/// Waits for the last picture, and writes it to a file.
#[unsafe(no_mangle)]
pub extern "C" fn throng_headless_save_png(renderer: ThrongRenderer, path: In<c_char>) -> ThrongResult {
    call(|| {
        let path = path.path("path")?;
        renderer.with_headless(|headless| Ok(headless.read_picture()?))?.save_png(path).map_err(Error::asset)
    })
}

/// Makes the pipelines that a scene needs under the present settings, so that no frame has to wait for one. It returns
/// when they are made, and locks nothing while it waits.
#[unsafe(no_mangle)]
pub extern "C" fn throng_headless_warm_up(renderer: ThrongRenderer, scene: ThrongScene) -> ThrongResult {
    call(|| {
        let warm_up = renderer.with_headless(|headless| {
            let settings = headless.settings().clone();
            scene.with(|scene| headless.warm_up(scene, &settings))
        })?;
        Ok(warm_up.wait()?)
    })
}
