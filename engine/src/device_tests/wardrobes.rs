//! Characters who are dressed from a wardrobe, on the device against the host.

use super::*;
use crate::wardrobe::{Item, Palette, WardrobeDesc};

const DYES: [Vec3; 3] = [Vec3::X, Vec3::Y, Vec3::Z];

/// Three white tiles in a row, of which a look shows some in a dye. A tile is 4 pixels across in a picture 45 units high.
fn tiles() -> Model {
    let tile = |(name, x): (&str, f32)| {
        let mut mesh = Mesh { name: name.to_owned(), ..fixtures::square(1) };
        mesh.positions.iter_mut().for_each(|position| *position = *position * 0.5 + Vec3::X * x);
        (mesh, Material { name: name.to_owned(), ..fixtures::unlit(Vec3::ONE) })
    };
    let model =
        fixtures::still(&mut ModelBuilder::new("tiles"), [("skin", 0.0), ("coat", 1.0), ("hat", 2.0)].map(tile));
    let dyes = Palette::new("dye", ["coat", "hat"])
        .color(Item::new("red").weight(3.0), DYES[0])
        .color(Item::new("green").requires(["top.coat"]), DYES[1])
        .color(Item::new("blue"), DYES[2]);
    let desc = WardrobeDesc::new()
        .slot("body", [Item::new("short"), Item::new("tall").weight(2.0)])
        .slot("top", [Item::new("none"), Item::new("coat").wears(["coat"]).hides(["skin"]).requires(["body.tall"])])
        .slot("hat", [Item::new("none"), Item::new("hat").wears(["hat"]).excludes(["top.coat"])])
        .palette(dyes);
    model.with_wardrobe(&desc).unwrap()
}

#[cfg_attr(test, test)]
pub(super) fn the_device_dresses_each_character_as_the_host_reads_it() {
    validated(|rig| {
        rig.darken();
        let (model, camera) = (rig.add(&tiles()), Camera::looking_at(Vec3::Z * 9.0, Vec3::ZERO).orthographic(45.0));
        let cell = |at: usize| [(at % 20 * 4) as u32, (at / 20 * 2) as u32];
        let place = |at: usize| Spawn::at(vec3(cell(at)[0] as f32 - 39.5, 22.0 - cell(at)[1] as f32, 0.0));
        let crowd = rig.scene.spawn_many(model, (0..400).map(place)).unwrap();
        let check = |rig: &mut Rig| {
            let light = rig.radiance(&camera);
            for (at, &one) in crowd.iter().enumerate() {
                let ([x, y], shown) = (cell(at), rig.scene.shown_parts(one).unwrap());
                let dye = rig.scene.choice(one, "dye").unwrap().color.unwrap();
                for (tile, color) in (0..).zip([Vec3::ONE, dye, dye]) {
                    let is_shown = shown.iter().any(|part| part.index() == tile as usize);
                    assert_close(light.at(4 * (x + tile) + 2, 4 * y + 2), color * f32::from(is_shown), 0.02);
                }
            }
        };
        rig.with_both_rasterisers(check);
        for (at, &one) in crowd.iter().enumerate() {
            match at % 4 {
                0 => rig.scene.set_seed(one, 7_000 + at as u32).unwrap(),
                1 => rig.scene.set_choice(one, "hat", Some("hat")).unwrap(),
                2 => rig.scene.set_choice(one, "dye", Some("green")).unwrap(),
                _ => rig.scene.set_part_hidden(one, crate::model::PartId::new(1), true).unwrap(),
            }
        }
        rig.with_both_rasterisers(check);
        assert!(crowd.iter().skip(1).step_by(4).all(|&one| rig.scene.choice(one, "top").unwrap().name == "none"));
        crowd.iter().for_each(|&one| rig.scene.set_choice(one, "hat", None).unwrap());
        rig.with_both_rasterisers(check);
        assert_eq!(rig.scene.look(crowd[1]).unwrap(), tiles().wardrobe().unwrap().look(1));

        // Green needs a coat, and a coat needs the body that was not always rolled.
        for &one in crowd.iter().skip(2).step_by(4) {
            assert_eq!(["body", "top"].map(|slot| &rig.scene.choice(one, slot).unwrap().name), ["tall", "coat"]);
            assert_eq!(["body", "dye"].map(|slot| rig.scene.is_choice_set(one, slot).unwrap()), [false, true]);
        }
        let message = rig.scene.set_choice(crowd[0], "hat", Some("crown")).unwrap_err().to_string();
        assert!(message.contains(r#"no choice named "crown""#), "{message}");
    });
}

#[test]
fn a_build_is_posed_as_on_the_cpu_in_a_clip_and_in_a_fade() {
    validated(|rig| {
        let population = fixtures::population();
        let (model, clip) = (rig.scene.add_model(population).unwrap(), |name| population.model().clip(name).unwrap());
        let mut heights = Vec::new();
        for seed in 0..4 {
            let spawn = Spawn::at(Vec3::ZERO).seeded(seed).playing(Play::new(clip("Walk")).phase(0.3));
            let one = rig.scene.spawn(model, spawn).unwrap();
            for _ in 0..2 {
                let expected = rig.scene.pose(one).unwrap();
                let found = apart(&rig.host.read_pose(&mut rig.scene, one).unwrap(), &expected);
                assert!(found < 3e-4, "seed {seed}: {found}");
                rig.scene
                    .play(one, Play::new(clip("Idle")).fade(1.0, crate::animation::curve::Easing::Linear))
                    .unwrap();
                rig.scene.advance(Duration::from_millis(300));
            }
            heights.push(rig.scene.leg_length(one).unwrap());
        }
        assert!(heights.iter().any(|height| (height - heights[0]).abs() > 0.03), "{heights:?}");
    });
}
