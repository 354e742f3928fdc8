//! The built-in population at each LOD, against the exact picture.

use glam::Quat;

use super::*;
use crate::model::MaterialId;

/// How many looks stand side by side, each in a strip of the picture.
const LOOKS: usize = 8;
const STRIP_PX: usize = SIZE[0] as usize / LOOKS;
const HEIGHT_M: f32 = 1.8;
/// The materials of the regions that are told apart, three at a time.
const REGIONS: [[&[&str]; 3]; 2] =
    [[&["Skin"], &["Hair", "HairCards"], &["Top", "Tee", "Jacket"]], [&["Bottom"], &["Shoes"], &["Accent"]]];

/// Copies of each look with all headings and phases, which are `size_px` tall to the camera that comes with them.
fn line_up(rig: &mut Rig, model: ModelId, size_px: f32) -> (Vec<CharacterId>, Camera) {
    let (pixel_m, dice) = (HEIGHT_M / size_px, &mut Dice(5));
    let columns = ((STRIP_PX as f32 / (0.6 * size_px)) as usize).max(1);
    let rows = ((SIZE[1] as f32 / (1.15 * size_px + 1.0)) as usize).min(80 / columns);
    let walk = fixtures::population().model().clip("Walk").unwrap();
    let spawn = |at: usize| {
        let (look, column, row) = (at % LOOKS, at / LOOKS % columns, at / LOOKS / columns);
        let x_px = STRIP_PX as f32 * (look as f32 + (column as f32 + 0.5) / columns as f32) + dice.roll() - 0.5;
        let y_px = row as f32 * (1.15 * size_px + 1.0) + dice.roll();
        let place = Transform::at(vec3(x_px - SIZE[0] as f32 / 2.0, y_px - SIZE[1] as f32 / 2.0, 0.0) * pixel_m);
        let turned = place.with_rotation(Quat::from_rotation_x(0.4) * Quat::from_rotation_y(6.3 * dice.roll()));
        Spawn::new(turned).seeded(look as u32).playing(Play::new(walk).phase(dice.roll()))
    };
    let crowd = rig.scene.spawn_many(model, (0..LOOKS * columns * rows).map(spawn)).unwrap();
    (crowd, Camera::looking_at(Vec3::Z * 20.0, Vec3::ZERO).orthographic(SIZE[1] as f32 * pixel_m))
}

/// What one picture shows of each look.
struct Seen {
    areas: [f32; LOOKS],
    /// The mean over the pixels that it covers.
    colors: [Vec3; LOOKS],
}

impl Seen {
    fn new(rig: &mut Rig, camera: &Camera, lod_error_px: f32) -> Self {
        rig.host.settings_mut().lod_error_px = lod_error_px;
        let (mask, light) = (rig.mask(camera), rig.radiance(camera));
        let (mut areas, mut sums) = ([0.0; LOOKS], [Vec3::ZERO; LOOKS]);
        for (at, light) in light.0.iter().enumerate().filter(|&(at, _)| mask[at]) {
            areas[at / STRIP_PX % LOOKS] += 1.0;
            sums[at / STRIP_PX % LOOKS] += *light;
        }
        Self { areas, colors: std::array::from_fn(|look| sums[look] / areas[look]) }
    }

    /// The largest relative difference in any look's area, and in any look's colour.
    fn change_from(&self, other: &Self) -> [f32; 2] {
        let areas = self.areas.iter().zip(other.areas).map(|(area, other)| (area / other - 1.0).abs());
        let colors = self.colors.iter().zip(other.colors).map(|(color, other)| color.distance(other) / other.length());
        [areas.fold(0.0, fixtures::worse), colors.fold(0.0, fixtures::worse)]
    }
}

/// Dyes three regions red, green and blue, and everything else black.
fn isolate(rig: &mut Rig, crowd: &[CharacterId], regions: [&[&str]; 3]) {
    for (index, material) in fixtures::population().model().materials().iter().enumerate() {
        let region = regions.iter().position(|names| names.iter().any(|name| material.name.starts_with(name)));
        let tint = region.map_or(Vec3::ZERO, |region| Vec3::AXES[region]);
        crowd.iter().for_each(|&one| rig.scene.set_material_tint(one, MaterialId::new(index), tint).unwrap());
    }
}

fn in_daylight(rig: &mut Rig) -> ModelId {
    rig.scene.environment.sun_direction = vec3(-1.0, -2.0, -2.0);
    rig.scene.add_model(fixtures::population()).unwrap()
}

#[test]
fn each_character_keeps_its_area_and_each_region_its_colour_at_four_sizes() {
    validated(|rig| {
        let model = in_daylight(rig);
        for size_px in [48.0, 20.0, 9.0, 4.0] {
            let (crowd, camera) = line_up(rig, model, size_px);
            let [exact, coarse] = [0.0, 1.0].map(|error_px| Seen::new(rig, &camera, error_px));
            let [area, color] = coarse.change_from(&exact);
            note(format!("{size_px} px: the worst look's area is off by {area:.3}, and its colour by {color:.3}"));
            let mut worst_region = 0.0;
            for regions in REGIONS {
                isolate(rig, &crowd, regions);
                let [exact, coarse] =
                    [0.0, 1.0].map(|error_px| Seen::new(rig, &camera, error_px).colors.iter().sum::<Vec3>());
                note(format!("    {regions:?}: {:.3}", coarse / exact));
                worst_region = fixtures::worse((coarse / exact - 1.0).abs().max_element(), worst_region);
            }
            // A few flat faces catch the sun unlike the surface, and at these sizes a region is no more than a few pixels.
            let limits = if size_px >= 20.0 { [0.05, 0.08, 0.08] } else { [0.12, 0.2, 0.25] };
            assert!([area, color, worst_region].iter().zip(limits).all(|(&found, limit)| found < limit));
            crowd.iter().for_each(|&one| rig.scene.despawn(one).unwrap());
        }
    });
}

/// Allowing more error is what flying away does. With the camera still, each change of LOD is seen enlarged and without noise.
#[test]
fn no_change_of_lod_makes_a_character_jump_in_area_or_colour() {
    validated(|rig| {
        let model = in_daylight(rig);
        let (_, camera) = line_up(rig, model, 18.0);
        let (mut last, finest) = (Seen::new(rig, &camera, 0.0), rig.host.renderer().stats().triangles);
        for error_px in (0..22).map(|step| 0.05 * 1.25f32.powi(step)) {
            let seen = Seen::new(rig, &camera, error_px);
            let [area, color] = seen.change_from(&last);
            note(format!("{error_px:.2} px: {area:.3} {color:.3}"));
            assert!(area < 0.12 && color < 0.12);
            last = seen;
        }
        assert!(rig.host.renderer().stats().triangles < finest / 50);
    });
}

#[test]
fn builds_that_share_poses_keep_their_sizes_in_either_rasteriser_and_as_actors() {
    validated(|rig| {
        let (model, population) = (in_daylight(rig), fixtures::population().model());
        let (crowd, camera) = line_up(rig, model, 18.0);
        // The smallest and the largest build differ in area by over a half.
        for (&one, build) in crowd.iter().zip(["teenager 1", "man 5"].into_iter().cycle()) {
            rig.scene.set_choice(one, "build", Some(build)).unwrap();
        }
        let poses_in_both = |rig: &mut Rig| {
            let exact = Seen::new(rig, &camera, 0.0);
            rig.with_both_rasterisers(|rig| {
                let [area, _] = Seen::new(rig, &camera, 5.0).change_from(&exact);
                assert!(area < 0.12, "{area}");
            });
            rig.host.renderer().stats().poses as usize
        };
        assert!(poses_in_both(rig) < crowd.len());
        let run = Play::new(population.clip("Run").unwrap()).fade(1.0, crate::animation::curve::Easing::Linear);
        crowd.iter().for_each(|&one| rig.scene.play(one, run).unwrap());
        rig.scene.advance(Duration::from_millis(500));
        assert_eq!(poses_in_both(rig), crowd.len());
    });
}
