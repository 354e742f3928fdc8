//! `throng::embed` on an application's device.
#![allow(unsafe_code, reason = "an application that embeds Throng calls Vulkan itself")]
#![allow(clippy::undocumented_unsafe_blocks, reason = "`validated` keeps every promise, and validation checks that")]

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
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
            .submit(|commands| unsafe { self.host.render(commands, images.each_ref(), ([0.0; 4], order), || Ok(())) })
            .unwrap();
        images
    }

    /// The depth of what the application's pipeline makes of the camera's lists, or else of a shadow view's.
    fn own_depth(&mut self, view: &View, shadow: Option<ShadowView>, order: DepthOrder) -> Vec<f32> {
        let (host, images) = (self.host, self.blank(shadow.map_or(SIZE, |it| [it.size; 2]), order));
        let pipeline = Pipeline::graphics(host, &EXAMPLES_SKINNED_VERT, &images[0], order).unwrap();
        let matrix = shadow.map_or(view.clip_from_world(SIZE, order), |it| it.clip_from_world);
        let push = [&matrix.to_cols_array()[..], &[0.0]].concat();
        let drawn = self.frame(|frame, commands| unsafe {
            let (draws, list) = (frame.skin(view, SIZE, shadow.as_slice(), false)?, |draw: &Draw| {
                *draw.shadows.first().unwrap_or(&draw.camera)
            });
            let all = || draws.iter().try_for_each(|draw| pipeline.draw(commands, draw, list(draw), &push));
            Ok(host.render(commands, images.each_ref(), ([0.0; 4], order), all))
        });
        drawn.unwrap().and_then(|()| unsafe { images[1].read() }).unwrap()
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

fn composition([color, depth]: &[Image; 2], order: DepthOrder) -> Composition {
    Composition::new(color.lend(Layout::GENERAL), depth.lend(Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL), order)
}

/// Of at least 300 pixels that are covered, 98% agree. The rest are at edges, which two rasterisers round apart.
#[track_caller]
fn assert_same_depth(a: &[f32], b: &[f32]) {
    let covered = a.iter().filter(|depth| depth.fract() != 0.0).count();
    let differing = a.iter().zip(b).filter(|(a, b)| (*a - *b).abs() > 2e-4).count();
    assert!(covered > 300 && differing * 50 < covered, "{differing} of {covered}");
}

#[test]
fn composed_depth_is_where_the_application_draws_the_same_vertices_under_its_jitter() {
    validated(40, |rig| {
        let mut shifted = camera();
        shifted.shift = vec2(0.3, -0.2);
        let cameras = [camera(), camera().orthographic(7.0), shifted];
        for (order, camera) in ORDERS.into_iter().flat_map(|order| cameras.map(|camera| (order, camera))) {
            let (mut view, images) = (View::new(camera), rig.blank(SIZE, order));
            view.jitter_px = vec2(0.45, -0.35);
            rig.frame(|frame, _| unsafe { frame.compose(&view, &composition(&images, order)) }).unwrap();
            assert!(rig.renderer.stats().far > 0);
            assert_same_depth(&unsafe { images[1].read() }.unwrap(), &rig.own_depth(&view, None, order));
            assert_eq!(rig.renderer.stats().far, 0);
        }
    });
}

#[test]
fn composed_light_is_unclamped_and_motion_leaves_the_jitter_out() {
    validated(1, |rig| {
        let (order, mut view) =
            (DepthOrder::Standard, View::new(Camera::looking_at(vec3(0.0, 1.0, 5.0), Vec3::Y).orthographic(4.0)));
        rig.scene.environment.sun_light *= 100.0;
        rig.scene.environment.ambient_above *= 100.0;
        let mut draw = |place, jitter_px, shift| {
            let (images, [motion, _]) = (rig.blank(SIZE, order), rig.blank(SIZE, order));
            let mut scene = composition(&images, order);
            (scene.motion, view.jitter_px, view.camera.shift) = (Some(motion.lend(Layout::GENERAL)), jitter_px, shift);
            rig.scene.set_position(rig.crowd[0], place).unwrap();
            rig.frame(|frame, _| unsafe { frame.compose(&view, &scene) }).unwrap();
            [&images[0], &motion].map(|image| unsafe { image.read::<[f32; 4]>() }.unwrap())
        };
        draw(Vec3::ZERO, vec2(0.4, 0.1), vec2(0.1, 0.0));
        let [light, motion] = draw(vec3(0.1, 0.05, 0.0), vec2(-0.3, 0.4), vec2(0.15, 0.05));
        assert!(light.iter().filter(|light| light[0] > 2.0).count() > 200);
        for (light, motion) in light.iter().zip(motion) {
            // A metre is 40 pixels, and the picture has slid 12 to the right and 8 up.
            let wanted = if light[0] > 0.0 { vec2(-4.0 + 12.0, 2.0 - 8.0) } else { vec2(0.0, 0.0) };
            assert!(vec2(motion[0], motion[1]).abs_diff_eq(wanted, 0.02), "{motion:?} at {light:?}");
        }
    });
}

#[test]
fn characters_out_of_view_cast_into_the_application_s_maps_at_both_depths() {
    validated(30, |rig| {
        let away = View::new(Camera::looking_at(vec3(0.0, 1.0, 5.0), vec3(0.0, 1.0, 9.0)));
        let mut sun = Camera::looking_at(vec3(4.0, 9.0, 6.0), vec3(0.0, 1.0, -1.5)).orthographic(12.0);
        sun.far_m = 30.0;
        for order in ORDERS {
            let (shadow, [_, map]) =
                (ShadowView::new(View::new(sun).clip_from_world([256; 2], order), 256), rig.blank([256; 2], order));
            rig.frame(|frame, _| unsafe {
                frame.cast_shadows(&away, SIZE, &[(shadow, map.lend(Layout::GENERAL))], order)
            })
            .unwrap();
            assert_same_depth(&unsafe { map.read() }.unwrap(), &rig.own_depth(&away, Some(shadow), order));
            assert_eq!(rig.renderer.stats().visible, 0);
        }
    });
}

#[test]
fn the_views_of_one_frame_are_what_each_is_alone_with_frames_in_flight() {
    validated(40, |rig| {
        let (mut views, whole) = (
            [camera(), Camera::looking_at(vec3(8.0, 2.0, -3.0), Vec3::Y)].map(View::new),
            rig.target([SIZE[0], 2 * SIZE[1]]),
        );
        views[1].id = 7;
        for _ in 0..4 {
            rig.scene.advance(Duration::from_millis(70));
            let part = |frame: &mut Recording, at: u32| unsafe {
                frame.draw_part(&views[at as usize], &whole.lend(Layout::GENERAL), [0, at * SIZE[1]], SIZE)
            };
            rig.begin(|frame, _| (0..2).try_for_each(|at| part(frame, at))).unwrap();
        }
        let (both, alone) = (unsafe { whole.read::<[u8; 4]>() }.unwrap(), views.map(|view| rig.picture(&view)));
        let differing = both.iter().zip(alone.concat()).filter(|(a, b)| (0..3).any(|at| a[at].abs_diff(b[at]) > 1));
        assert!(differing.count() == 0 && alone[0] != alone[1]);
    });
}

#[test]
fn an_application_s_commands_move_characters_into_view_and_set_their_parameters() {
    validated(100, |rig| {
        let (host, view, hero) = (rig.host, View::new(camera()), rig.crowd[25]);
        rig.crowd.iter().for_each(|&it| rig.scene.set_position(it, Vec3::X * 900.0).unwrap());
        let layer = Layer::new("body").state(State::clip("walking", "Walk")).state(State::clip("waving", "Wave"));
        let desc = GraphDesc::new()
            .parameter(Parameter::trigger("wave"))
            .layer(layer.transition(Transition::new("walking", "waving").when("wave")));
        rig.scene.start_graph(hero, &Graph::new(CHARACTER.model(), &desc).unwrap(), 0.0).unwrap();
        rig.picture(&view);
        assert_eq!(rig.renderer.stats().visible, 0);

        let (place, wave) =
            (Pipeline::compute(host, &EXAMPLES_CIRCLE_COMP).unwrap(), rig.scene.parameter_index(hero, "wave").unwrap());
        let written = rig.frame(|frame, commands| unsafe {
            let buffers = frame.characters()?;
            place.bind(commands, &[buffers.transforms], &[0, 100, 2f32.to_bits()]).unwrap();
            host.lent.device.cmd_dispatch(commands, 2, 1, 1);
            host.lent.device.cmd_update_buffer(commands, buffers.parameters, 4 * u64::from(wave), &1f32.to_ne_bytes());
            frame.skin(&view, SIZE, &[], false).map(|_| frame.characters().is_err())
        });
        assert!(written.unwrap() && rig.renderer.stats().visible == 100);
        rig.scene.advance(Duration::from_millis(50));
        let (states, places) = (rig.scene.read_states(hero).unwrap(), rig.scene.read_transforms(&[hero]).unwrap());
        // A frame without a view answers too.
        rig.frame(|_, _| Ok(())).unwrap();
        assert_eq!(&*states.get().unwrap().unwrap()[0], "waving");
        assert!(places.get().unwrap().unwrap()[0].position.xz().abs_diff_eq(vec2(2.0, 0.0), 1e-2));
    });
}

#[test]
fn what_does_not_suit_is_refused_by_name_and_the_next_frame_is_whole() {
    validated(10, |rig| {
        let (view, mut lacking) = (View::new(camera()), rig.host.lent.clone());
        (lacking.enabled.core.multi_draw_indirect, lacking.enabled.v13.synchronization2) = (vk::FALSE, vk::FALSE);
        let error = unsafe { Gpu::from_host(&lacking) }.unwrap_err().to_string();
        assert!(error.contains("multiDrawIndirect") && error.contains("synchronization2"), "{error}");
        assert!(Headless::new(rig.renderer.gpu(), SIZE).is_err());

        let (before, target, [_, depth]) =
            (rig.picture(&view), rig.target(SIZE), rig.blank(SIZE, DepthOrder::Standard));
        let (mut empty, mut shaky) = (rig.target(SIZE).lend(Layout::GENERAL), view);
        (empty.size, shaky.jitter_px.x) = ([0, 9], f32::NAN);
        let refused = rig.frame(|frame, _| unsafe {
            assert!(matches!(frame.draw(&view, &empty), Err(RenderError::Gpu(GpuError::EmptyTarget))));
            Ok([
                (frame.draw(&view, &depth.lend(Layout::GENERAL)), "format"),
                (frame.draw_part(&view, &target.lend(Layout::GENERAL), [1, u32::MAX], SIZE), "within the target"),
                (frame.skin(&shaky, SIZE, &[], false).map(drop), "jitter_px"),
                (frame.skin(&view, SIZE, &[ShadowView::new(Mat4::ZERO, 9)], false).map(drop), "orthographic"),
                (frame.skin(&view, SIZE, &[ShadowView::new(Mat4::IDENTITY, 9); 5], false).map(drop), "at most 4"),
            ])
        });
        refused
            .unwrap()
            .into_iter()
            .for_each(|(outcome, words)| assert!(outcome.unwrap_err().to_string().contains(words), "{words}"));
        assert!(rig.picture(&view) == before);
    });
}

/// A block for each request.
struct Blocks(HostDevice, AtomicUsize);

unsafe impl Allocator for Blocks {
    fn allocate(&self, request: &MemoryRequest) -> Option<Memory> {
        let flags = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let is_mapped = request.kind != MemoryKind::Device;
        let block =
            Host::allocate_on(&self.0, request.requirements, if is_mapped { flags } else { Default::default() })
                .ok()?;
        let mapped = is_mapped
            .then(|| unsafe { self.0.device.map_memory(block, 0, vk::WHOLE_SIZE, Default::default()) }.unwrap());
        self.1.fetch_add(1, Relaxed);
        Some(Memory { block, offset: 0, mapped: mapped.and_then(|it| std::ptr::NonNull::new(it.cast())), token: 0 })
    }

    unsafe fn free(&self, memory: Memory) {
        self.1.fetch_sub(1, Relaxed);
        unsafe { self.0.device.free_memory(memory.block, None) }
    }
}

#[test]
fn the_application_s_allocator_and_cache_serve_and_only_the_required_features_are_needed() {
    with_host(|host| unsafe {
        let (mut lent, blocks) = (host.lent.clone(), Arc::new(Blocks(host.lent.clone(), 0.into())));
        lent.allocator = Some(blocks.clone());
        lent.enabled = Features::required();
        lent.pipeline_cache = lent.device.create_pipeline_cache(&Default::default(), None).unwrap();
        let (mut rig, view) = (Rig::new(host, &lent, 20), View::new(camera()));
        assert!(rig.picture(&view) == Rig::new(host, &host.lent, 20).picture(&view) && blocks.1.load(Relaxed) > 30);
        drop(rig);
        assert_eq!(blocks.1.load(Relaxed), 0);
        lent.device.destroy_pipeline_cache(lent.pipeline_cache, None);
    });
}
