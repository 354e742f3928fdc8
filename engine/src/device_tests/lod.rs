//! What LODs, shared poses and the software rasteriser do to the picture.

use super::*;
use crate::model::Wrap;

fn overview() -> Camera {
    Camera::looking_at(vec3(0.0, 30.0, 70.0), Vec3::ZERO)
}

#[test]
fn a_far_crowd_keeps_its_area_and_colour_for_a_fraction_of_the_work() {
    validated(|rig| {
        rig.scatter(1000, 35.0);
        let [exact, coarse] = [0.0, 1.0].map(|error_px| {
            rig.host.settings_mut().lod_error_px = error_px;
            let mask = rig.mask(&overview());
            (
                rig.host.renderer().stats().clone(),
                count(&mask) as f32,
                mean_color(&rig.host.read_picture().unwrap(), &mask),
            )
        });
        assert_eq!((exact.0.degraded, coarse.0.far + coarse.0.between_pixels), (0, 1000));
        assert!(coarse.0.triangles < exact.0.triangles / 50 && coarse.0.poses < exact.0.poses, "{:?}", coarse.0);
        assert!((coarse.1 / exact.1 - 1.0).abs() < 0.1, "area {} for {}", coarse.1, exact.1);
        assert!((coarse.2 / exact.2 - 1.0).abs().max_element() < 0.1, "colour {} for {}", coarse.2, exact.2);
    });
}

#[test]
fn the_software_rasteriser_draws_the_same_without_64_bit_atomics() {
    validated(|rig| {
        rig.scatter(3000, 35.0);
        let cameras = [overview(), street(), street()];
        let usual = cameras.map(|camera| rig.picture(&camera));
        rig.reach_in(|_, last| Ok(std::mem::take(&mut last.view.unwrap().software.has_64_bit_atomics)));
        for (camera, usual) in cameras.iter().zip(&usual) {
            assert_eq!(differing(usual, &rig.picture(camera), 0), 0);
            assert!(rig.host.renderer().stats().far > 500);
        }
    });
}

/// Cubes with a texture of four colours, some of them double-sided and missing a face.
fn painted_cube(open: bool, wrap: Wrap) -> Model {
    use crate::model::{Binding, Image, Joint, Material, ModelBuilder, Part, Texture};
    let mut mesh = fixtures::cube(Material::default()).build().unwrap().meshes()[0].clone();
    mesh.uvs[0] = mesh.positions.iter().map(|at| glam::vec2(at.x + 0.3 * at.z, at.y - 0.3 * at.z)).collect();
    mesh.indices.truncate(if open { 30 } else { 36 });
    let mut builder = ModelBuilder::new("painted cube");
    let rgba = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]].concat();
    let mut texture = Texture::new(builder.add_image(Image::new("quarters", 2, 2, rgba)));
    texture.sampler.wrap = [wrap; 2];
    let material = Material { base_color_texture: Some(texture), double_sided: open, ..Material::default() };
    mesh.material = Some(builder.add_material(material));
    let (mesh, joint) = (builder.add_mesh(mesh), builder.add_joint(Joint::new("root", None, Transform::IDENTITY)));
    builder.add_part(Part::new(mesh, Binding::Rigid(joint)));
    builder.build().unwrap()
}

#[cfg_attr(test, test)]
pub(super) fn the_software_rasteriser_draws_the_picture_and_the_shadows_that_the_hardware_would() {
    validated(|rig| {
        let environment = &mut rig.scene.environment;
        (environment.shadow_distance_m, environment.ground) = (Some(60.0), Some(crate::Ground::new(80.0)));
        rig.scatter(150, 12.0);
        let dice = &mut Dice(5);
        for model in [
            fixtures::cube(Default::default()).build().unwrap(),
            painted_cube(false, Wrap::Repeat),
            painted_cube(true, Wrap::Repeat),
        ] {
            let (model, mut place) = (rig.add(&model), || dice.vector());
            let cube = |_| {
                let (position, scale) = (vec3(0.0, 5.0, -6.0) + place() * vec3(14.0, 3.0, 9.0), 1.0 + 0.5 * place());
                Spawn::new(Transform { position, rotation: glam::Quat::from_scaled_axis(3.0 * place()), scale })
            };
            rig.scene.spawn_many(model, (0..40).map(cube)).unwrap();
        }
        let [triangles, far] = [0.0, 32.0].map(|edge_px| {
            rig.host.settings_mut().far_edge_px = edge_px;
            (rig.mask(&street()), rig.host.read_picture().unwrap(), rig.host.renderer().stats().clone())
        });
        assert!(triangles.2.far == 0 && far.2.far > far.2.visible * 4 / 5, "{:?}", far.2);
        let covered = count(&triangles.0);
        let (uncovered, recoloured) =
            (triangles.0.iter().zip(&far.0).filter(|(a, b)| a != b).count(), differing(&triangles.1, &far.1, 12));
        note(format!("{uncovered} and {recoloured} of {covered}"));
        assert!(uncovered * 200 < covered && recoloured * 50 < covered);
    });
}

#[test]
fn a_part_that_a_clip_makes_large_goes_to_the_hardware_rasteriser() {
    use crate::model::{Binding, Clip, Interpolation, Joint, Keys, MeshId, ModelBuilder, Part, Track};
    let mut builder = ModelBuilder::new("pop-up");
    let mut cube = fixtures::cube(Default::default()).build().unwrap().meshes()[0].clone();
    cube.material = None;
    builder.add_mesh(cube);
    let joint = builder.add_joint(Joint::new("root", None, Transform::IDENTITY.with_scale(1e-3)));
    builder.add_part(Part::new(MeshId::new(0), Binding::Rigid(joint)));
    let keys = Keys::new(Interpolation::Step, vec![0.0], vec![Vec3::splat(8.0)]);
    let clip = builder.add_clip(Clip::new("grown", vec![Track::Scale(joint, keys)]));
    validated(|rig| {
        let model = rig.add(&builder.build().unwrap());
        rig.scene.spawn(model, Spawn::at(Vec3::ZERO).playing(Play::new(clip))).unwrap();
        assert!(count(&rig.mask(&street())) > 10_000 && rig.host.renderer().stats().far == 0);
    });
}

#[test]
fn a_model_whose_only_surface_has_an_unusual_sampler_is_drawn() {
    validated(|rig| {
        let model = rig.add(&painted_cube(false, Wrap::Mirror));
        rig.scene.spawn(model, Spawn::at(Vec3::Y)).unwrap();
        assert!(rig.mask(&street())[90 * 320 + 160]);
    });
}

#[test]
fn the_software_rasteriser_snaps_to_the_device_s_sub_pixel_grid() {
    // A square whose right edge is a fiftieth of a pixel short of a column of centres. A grid of sixteenths snaps it onto them.
    let covered = [4, 8].map(|bits| {
        let mut covered = 0;
        pretending(&format!("sub-pixel-bits={bits}"), |rig| {
            let square = rig.place(fixtures::square(1), Material::default());
            rig.scene.set_position(square, Vec3::X * 0.24).unwrap();
            covered = count(&rig.mask(&Camera::looking_at(Vec3::Z * 9.0, Vec3::ZERO).orthographic(90.0)));
            assert_eq!(rig.host.renderer().stats().far, 1);
        });
        covered
    });
    assert_eq!(covered, [20, 16]);
}
