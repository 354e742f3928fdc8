//! What the glue refuses. `examples/wall` and Bevy's plugin show what it draws.

use throng::embed::{DepthOrder, View};
use throng::glam::Vec3;
use throng::{Camera, Scene};
use throng_wgpu::wgpu::{self, TextureFormat as Format, TextureUsages as Usages};

fn adapter(backends: wgpu::Backends) -> wgpu::Adapter {
    let mut desc = wgpu::InstanceDescriptor { backends, ..wgpu::InstanceDescriptor::new_without_display_handle() };
    desc.backend_options.noop.enable = true;
    pollster::block_on(wgpu::Instance::new(desc).request_adapter(&Default::default())).unwrap()
}

fn texture(device: &wgpu::Device, format: Format, usage: Usages) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 4, height: 4, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

#[test]
fn another_backend_is_named_with_the_mend() {
    let error = throng_wgpu::request_device(&adapter(wgpu::Backends::NOOP), &Default::default()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "Throng needs Vulkan, but wgpu is on its noop backend; install a Vulkan driver, and ask wgpu for `Backends::VULKAN`"
    );
}

#[test]
fn a_texture_that_does_not_suit_its_purpose_is_refused() {
    let (device, _, renderer) =
        throng_wgpu::request_device(&adapter(wgpu::Backends::VULKAN), &Default::default()).unwrap();
    let texture = |format, usage| texture(&device, format, usage);
    let depth = texture(Format::Depth32Float, Usages::RENDER_ATTACHMENT | Usages::TEXTURE_BINDING);
    let mut loans = renderer.loans();
    assert_eq!(loans.depth(&depth).unwrap().size, [4, 4]);
    for (error, words) in [
        (loans.depth(&texture(Format::Depth32Float, Usages::RENDER_ATTACHMENT)).err(), "TEXTURE_BINDING"),
        (loans.color(&depth).err(), "a colour format"),
        (loans.cast_shadow_map(&depth, 1).err(), "the layer that is named"),
        (loans.received_shadow_map(&depth, 0).err(), "another purpose"),
        (loans.cube_map(&texture(Format::Rgba8Unorm, Usages::TEXTURE_BINDING)).err(), "six square layers"),
    ] {
        let message = error.expect(words).to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_texture_of_another_device_is_refused_before_any_command_touches_it() {
    let adapter = adapter(wgpu::Backends::VULKAN);
    let (_device, _, mut renderer) = throng_wgpu::request_device(&adapter, &Default::default()).unwrap();
    let (other, _) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let usage = Usages::RENDER_ATTACHMENT | Usages::TEXTURE_BINDING;
    let [color, depth] = [Format::Rgba16Float, Format::Depth32Float].map(|format| texture(&other, format, usage));
    let view = View::new(Camera::looking_at(Vec3::Z, Vec3::ZERO));
    let error = renderer.compose(&Scene::new(), &view, [&color, &depth], DepthOrder::Reversed).unwrap_err();
    assert!(matches!(error, throng_wgpu::Error::RefusedByWgpu(_)), "{error}");
}
