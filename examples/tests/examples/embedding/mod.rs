//! `throng::embed` on an application's device.
#![allow(unsafe_code, reason = "an application that embeds Throng calls Vulkan itself")]
#![allow(clippy::undocumented_unsafe_blocks, reason = "`validated` keeps every promise, and validation checks that")]

mod composing;
mod device;
mod lighting;
mod multisampling;
mod phases;
mod shadows;
mod views;

use std::sync::LazyLock;
use std::time::Duration;

use throng::ash::vk::{self, Format, ImageLayout as Layout};
use throng::embed::*;
use throng::glam::{Mat4, Vec3, Vec3Swizzles, vec2, vec3};
use throng::graph::{Graph, GraphDesc, Layer, Parameter, State, Transition};
use throng::{Camera, CharacterId, Gpu, GpuError, Headless, PreparedModel, RenderError, Renderer, Scene};
use throng_examples::{Host, Image, Pipeline, camera, character, walkers};
use throng_shaders::{EXAMPLES_CIRCLE_COMP, EXAMPLES_SKINNED_VERT};

const SIZE: [u32; 2] = [240, 160];
const ORDERS: [DepthOrder; 2] = [DepthOrder::Standard, DepthOrder::Reversed];
static CHARACTER: LazyLock<PreparedModel> = LazyLock::new(|| character().unwrap());

struct Rig<'a> {
    host: &'a Host,
    renderer: Renderer,
    scene: Scene,
    crowd: Vec<CharacterId>,
}

fn with_host(test: impl FnOnce(&Host)) {
    test(&Host::new(true).unwrap());
    let messages = Host::messages();
    assert!(messages.is_empty(), "{}", messages[..messages.len().min(3)].join("\n"));
}

fn validated(count: u32, test: impl FnOnce(&mut Rig)) {
    with_host(|host| test(&mut Rig::new(host, &host.lent, count)));
}

impl<'a> Rig<'a> {
    fn new(host: &'a Host, lent: &HostDevice, count: u32) -> Self {
        let mut renderer = Renderer::new(&unsafe { Gpu::from_host(lent) }.unwrap()).unwrap();
        renderer.settings.shadow_map_size = 256;
        let mut scene = renderer.new_scene();
        Self { crowd: walkers(&mut scene, &CHARACTER, count).unwrap(), host, renderer, scene }
    }

    /// Submits a frame, and does not wait.
    fn begin<T>(
        &mut self,
        views: impl FnOnce(&mut Recording, vk::CommandBuffer) -> Result<T, RenderError>,
    ) -> Result<T, RenderError> {
        self.host
            .submit(|commands| {
                Ok(unsafe { self.renderer.record(commands, &mut self.scene, |frame| views(frame, commands)) })
            })
            .unwrap()
    }

    fn frame<T>(
        &mut self,
        views: impl FnOnce(&mut Recording, vk::CommandBuffer) -> Result<T, RenderError>,
    ) -> Result<T, RenderError> {
        let outcome = self.begin(views);
        self.host.wait().unwrap();
        unsafe { self.renderer.frames_finished(self.renderer.frames_recorded()) };
        outcome
    }

    /// A cleared colour of floats, and its depth.
    fn blank(&self, size: [u32; 2], order: DepthOrder) -> [Image<'a>; 2] {
        let images = [Format::R32G32B32A32_SFLOAT, Format::D32_SFLOAT]
            .map(|format| Image::new(self.host, size, format).unwrap());
        self.host
            .submit(|commands| unsafe {
                self.host.render(commands, &images[0], &images[1], [0.0; 4], order, || Ok(()))
            })
            .unwrap();
        images
    }

    /// The depth of what the application's pipeline makes of the camera's lists, or else of a shadow view's.
    fn own_depth(&mut self, view: &View, shadow: Option<ShadowView>, order: DepthOrder) -> Vec<f32> {
        let (host, images) = (self.host, self.blank(shadow.map_or(SIZE, |it| it.size), order));
        let pipeline = Pipeline::graphics(host, &EXAMPLES_SKINNED_VERT, &images[0], order).unwrap();
        let matrix = shadow.map_or(view.clip_from_world(SIZE, order), |it| it.clip_from_world);
        let push = [&matrix.to_cols_array()[..], &[0.0; 2]].concat();
        let drawn = self.frame(|frame, commands| unsafe {
            let (draws, list) = (frame.skin(view, SIZE, shadow.as_slice(), false)?, |draw: &Draw| {
                *draw.shadows.first().unwrap_or(&draw.camera)
            });
            let all = || draws.iter().try_for_each(|draw| pipeline.draw(commands, draw, list(draw), &push));
            Ok(host.render(commands, &images[0], &images[1], [0.0; 4], order, all))
        });
        drawn.unwrap().and_then(|()| unsafe { images[1].read() }).unwrap()
    }

    /// The light that the scene is composed as, over black.
    fn lit(&mut self, view: &View, lighting: &HostLighting) -> Vec<Vec3> {
        let images = self.blank(SIZE, DepthOrder::Reversed);
        let scene = composition(&images, DepthOrder::Reversed);
        self.frame(|frame, _| unsafe { frame.compose_lit(view, &scene, lighting) }).unwrap();
        light_of(&images[0])
    }

    fn target(&self, size: [u32; 2]) -> Image<'a> {
        Image::new(self.host, size, Format::R8G8B8A8_SRGB).unwrap()
    }

    fn picture(&mut self, view: &View) -> Vec<[u8; 4]> {
        let target = self.target(SIZE);
        self.frame(|frame, _| unsafe { frame.draw(view, &target.lend(Layout::GENERAL)) }).unwrap();
        unsafe { target.read() }.unwrap()
    }
}

fn light_of(image: &Image) -> Vec<Vec3> {
    unsafe { image.read::<[f32; 4]>() }.unwrap().iter().map(|light| Vec3::from_slice(light)).collect()
}

/// Of the pixels of a picture of `SIZE`, the one that shows a point.
fn at_point(picture: &[Vec3], view: &View, point: Vec3) -> Vec3 {
    let ndc = view.clip_from_world(SIZE, DepthOrder::Reversed).project_point3(point).xy();
    assert!(ndc.abs().max_element() < 1.0, "{point} is out of view");
    let pixel = ((0.5 + 0.5 * ndc) * vec2(SIZE[0] as f32, SIZE[1] as f32)).as_uvec2();
    picture[(pixel.y * SIZE[0] + pixel.x) as usize]
}

/// A camera high above `target`, that sees `height_m` of the ground.
fn from_above(target: Vec3, height_m: f32) -> View {
    let mut camera = Camera::looking_at(target + vec3(0.0, 20.0, 0.01), target).orthographic(height_m);
    camera.far_m = 40.0;
    View::new(camera)
}

fn composition([color, depth]: &[Image; 2], order: DepthOrder) -> Composition {
    Composition::new(color.lend(Layout::GENERAL), depth.lend(Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL), order)
}

fn with_motion(images: &[Image; 2], motion: HostImage) -> Composition {
    let mut all = composition(images, DepthOrder::Standard);
    all.motion = Some(motion);
    all
}

/// Of at least 300 pixels that are covered, 98% agree. The rest are at edges, which two rasterisers round apart.
#[track_caller]
fn assert_same_depth(a: &[f32], b: &[f32]) {
    assert!(a.len() == b.len() && a.iter().chain(b).all(|depth| depth.is_finite()));
    let covered = a.iter().filter(|depth| depth.fract() != 0.0).count();
    let differing = a.iter().zip(b).filter(|(a, b)| (*a - *b).abs() > 2e-4).count();
    assert!(covered > 300 && differing * 50 < covered, "{differing} of {covered}");
}
