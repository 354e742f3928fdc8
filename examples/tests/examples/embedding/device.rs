//! What an application lends, and what of that is refused.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::*;

#[test]
fn what_does_not_suit_is_refused_by_name_and_the_next_frame_is_whole() {
    validated(10, |rig| {
        let (view, mut lacking) = (View::new(camera()), rig.host.lent.clone());
        (lacking.enabled.core.multi_draw_indirect, lacking.enabled.v13.synchronization2) = (vk::FALSE, vk::FALSE);
        let error = unsafe { Gpu::from_host(&lacking) }.unwrap_err().to_string();
        assert!(error.contains("multiDrawIndirect") && error.contains("synchronization2"), "{error}");
        assert!(!error.contains("driver"), "{error}");
        assert!(Headless::new(rig.renderer.gpu(), SIZE).is_err());

        let (before, target, [_, depth]) =
            (rig.picture(&view), rig.target(SIZE), rig.blank(SIZE, DepthOrder::Standard));
        let (mut empty, mut shaky) = (rig.target(SIZE).lend(Layout::GENERAL), view);
        (empty.size, shaky.jitter_px.x) = ([0, 9], f32::NAN);
        let [images, others] = [(); 2].map(|()| rig.blank(SIZE, DepthOrder::Standard));
        let refused = rig.frame(|frame, _| unsafe {
            assert!(matches!(frame.draw(&view, &empty), Err(RenderError::Gpu(GpuError::EmptyTarget))));
            Ok([
                (frame.draw(&view, &depth.lend(Layout::GENERAL)), "format"),
                (frame.draw_part(&view, &target.lend(Layout::GENERAL), [1, u32::MAX], SIZE), "within the target"),
                (frame.compose(&view, &with_motion(&images, target.lend(Layout::GENERAL))), "signed floats"),
                (frame.compose(&view, &with_motion(&others, empty)), "a height of 0"),
                (
                    frame
                        .draw(&view, &target.lend(Layout::GENERAL))
                        .and(frame.draw(&view, &target.lend(Layout::GENERAL))),
                    "id",
                ),
                (frame.skin(&shaky, SIZE, &[], false).map(drop), "jitter_px"),
                (
                    frame.skin(&view, SIZE, &[ShadowView::new(Mat4::ZERO, [9; 2])], false).map(drop),
                    "a finite projection",
                ),
                (
                    frame.skin(&view, SIZE, &[ShadowView::new(Mat4::IDENTITY, [9; 2]); 17], false).map(drop),
                    "at most 16",
                ),
            ])
        });
        refused
            .unwrap()
            .into_iter()
            .for_each(|(outcome, words)| assert!(outcome.unwrap_err().to_string().contains(words), "{words}"));
        // Validation sees that the images of a refused call are in their new layouts.
        assert!(unsafe { others[0].read::<[f32; 4]>() }.unwrap()[0] == [0.0; 4] && rig.picture(&view) == before);
    });
}

/// A block for each request. It counts those that are in use, and all that there have been.
struct Blocks(HostDevice, AtomicUsize, AtomicUsize);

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
        self.2.fetch_add(1, Relaxed);
        Some(Memory::new(block, 0, mapped.and_then(|it| std::ptr::NonNull::new(it.cast())), 0))
    }

    unsafe fn free(&self, memory: Memory) {
        self.1.fetch_sub(1, Relaxed);
        unsafe { self.0.device.free_memory(memory.block, None) }
    }
}

#[test]
fn the_application_s_allocator_and_cache_serve_and_only_the_required_features_are_needed() {
    with_host(|host| unsafe {
        let (mut lent, blocks) = (host.lent.clone(), Arc::new(Blocks(host.lent.clone(), 0.into(), 0.into())));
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

#[test]
fn a_steady_frame_allocates_nothing_whatever_the_ids_of_its_shadows() {
    with_host(|host| {
        let (mut lent, blocks) = (host.lent.clone(), Arc::new(Blocks(host.lent.clone(), 0.into(), 0.into())));
        lent.allocator = Some(blocks.clone());
        let (mut rig, mut view) = (Rig::new(host, &lent, 1), View::new(camera().orthographic(900.0)));
        let [map, other] = [(); 2].map(|()| rig.blank([8; 2], DepthOrder::Standard));
        let sun = ShadowView::new(Mat4::IDENTITY, [8; 2]);
        // More than an unused view lasts.
        let counts = (0..125).map(|_| {
            let drawn = rig.frame(|frame, _| unsafe {
                view.id = 5;
                frame.cast_shadows(&view, [8; 2], &[(sun, map[1].lend(Layout::GENERAL))], DepthOrder::Standard)?;
                view.id = 6;
                frame.compose(&view, &composition(&other, DepthOrder::Standard))
            });
            drawn.map(|()| blocks.2.load(Relaxed)).unwrap()
        });
        let counts = Vec::from_iter(counts);
        assert_eq!(counts[5], counts[124]);
    });
}

#[test]
fn warming_up_needs_no_images_and_leaves_the_frame_no_pipeline_to_make() {
    validated(10, |rig| {
        let (view, order) = (View::new(camera()), DepthOrder::Reversed);
        let unmade =
            |format| HostImage::new(vk::Image::null(), vk::ImageView::null(), format, SIZE, [Layout::GENERAL; 2]);
        let shadow = ShadowView::new(from_above(Vec3::ZERO, 12.0).clip_from_world(SIZE, order), SIZE);
        let views = |frame: &mut Recording, [color, depth, map]: [HostImage; 3]| unsafe {
            let (maps, mut lighting) = ([(shadow, map)], HostLighting::default());
            lighting.sun_shadows = &maps;
            frame.cast_shadows(&view, SIZE, &maps, order)?;
            frame.compose_lit(&view, &Composition::new(color, depth, order), &lighting)
        };
        let (settings, formats) =
            (rig.renderer.settings.clone(), [Format::R32G32B32A32_SFLOAT, Format::D32_SFLOAT, Format::D32_SFLOAT]);
        rig.renderer.warm_up(&rig.scene, &settings, |frame| views(frame, formats.map(unmade))).unwrap().wait().unwrap();

        let ([color, depth], [_, map]) = (rig.blank(SIZE, order), rig.blank(SIZE, order));
        let images = [&color, &depth, &map].map(|image| image.lend_layer(0).unwrap());
        rig.frame(|frame, _| views(frame, images)).unwrap();
        assert_eq!(rig.renderer.stats().pipelines_made, 0);
    });
}

/// It forgets to map the host's memory.
struct Forgetful(Blocks);

unsafe impl Allocator for Forgetful {
    fn allocate(&self, request: &MemoryRequest) -> Option<Memory> {
        self.0.allocate(request).map(|memory| Memory::new(memory.block, memory.offset, None, memory.token))
    }

    unsafe fn free(&self, memory: Memory) {
        unsafe { self.0.free(memory) }
    }
}

#[test]
fn memory_that_should_be_mapped_and_is_not_fails_the_frame_and_is_given_back() {
    with_host(|host| {
        let forgetful = Arc::new(Forgetful(Blocks(host.lent.clone(), 0.into(), 0.into())));
        let mut lent = host.lent.clone();
        lent.allocator = Some(forgetful.clone());
        let error = Rig::new(host, &lent, 1).frame(|_, _| Ok(())).unwrap_err();
        assert!(error.to_string().contains("`mapped`"), "{error}");
        assert_eq!(forgetful.0.1.load(Relaxed), 0);
    });
}
