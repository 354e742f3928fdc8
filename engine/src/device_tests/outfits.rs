//! Tints by material, and hidden parts.

use super::*;
use crate::Ground;
use crate::model::{MaterialId, PartId};

/// Two white balls, one above the other. The upper one takes no tint from its character.
fn snowman() -> Model {
    let ball = |name: &str, y: f32, tint_weight| {
        let mut mesh = Mesh { name: name.to_owned(), ..fixtures::ball() };
        mesh.positions.iter_mut().for_each(|position| *position = *position * 0.5 + Vec3::Y * y);
        (mesh, Material { name: name.to_owned(), tint_weight, ..fixtures::unlit(Vec3::splat(0.25)) })
    };
    fixtures::still(&mut ModelBuilder::new("snowman"), [ball("body", -0.5, 1.0), ball("head", 0.5, 0.0)])
}

#[test]
fn materials_take_their_own_tints_and_parts_hide_with_no_more_draws() {
    validated(|rig| {
        rig.darken();
        let (snowman, camera) = (snowman(), head_on().orthographic(2.0));
        let (model, head, head_part) =
            (rig.add(&snowman), snowman.material("head").unwrap(), snowman.parts_named("head").unwrap()[0]);
        let [left, right] =
            [-1.0, 1.0].map(|x| rig.scene.spawn(model, Spawn::at(Vec3::X * x).tinted(Vec3::X)).unwrap());
        rig.draw(&camera);
        rig.with_both_rasterisers(|rig| {
            let plain = rig.draw(&camera);
            rig.scene
                .set_material_tint(left, head, vec3(0.0, 4.0, 1.0))
                .and(rig.scene.set_tint(left, Vec3::Z))
                .unwrap();
            rig.scene.set_part_hidden(right, head_part, true).unwrap();
            let (light, stats) = (rig.radiance(&camera), rig.draw(&camera));
            for (x, y, expected) in
                [(70, 45, vec3(0.0, 4.0, 1.0)), (70, 135, Vec3::Z), (250, 45, Vec3::ZERO), (250, 135, Vec3::X)]
            {
                assert_close(light.at(x, y), 0.25 * expected, 0.02);
            }
            // In each of the two rounds, one dispatch lists who shows which part.
            assert!(stats.draw_calls == plain.draw_calls && stats.dispatches <= plain.dispatches + 2);
            rig.scene
                .set_material_tint(left, head, Vec3::ONE)
                .and(rig.scene.set_part_hidden(right, head_part, false))
                .unwrap();
            assert!(!rig.scene.characters.outfits.any_in_use());
            assert_close(rig.radiance(&camera).at(70, 135), 0.25 * Vec3::Z, 0.02);
        });
        let errors = [
            rig.scene.set_material_tint(left, MaterialId::new(2), Vec3::ONE),
            rig.scene.set_material_tint(left, head, Vec3::NAN),
            rig.scene.set_part_hidden(left, PartId::new(7), true),
        ];
        for (error, said) in errors.into_iter().zip(["no material 2; it has 2", "from 0 to 4", "no part 7"]) {
            assert!(error.unwrap_err().to_string().contains(said), "{said}");
        }
    });
}

/// The software rasteriser has one way through the parts for characters that show most, and another for those that show few.
#[test]
fn both_rasterisers_draw_the_same_parts_whether_few_or_most_are_hidden() {
    validated(|rig| {
        rig.darken();
        let tile = |at: u32| {
            let (mut mesh, corner) = (fixtures::square(2 + at % 5), vec3((at % 8) as f32, (at / 8) as f32, 0.0));
            mesh.positions.iter_mut().for_each(|position| *position = corner + 0.5 * *position);
            (mesh, Material::default())
        };
        let model = rig.add(&fixtures::still(&mut ModelBuilder::new("tiles"), (0..40).map(tile)));
        let place = |at: u32| Spawn::at(vec3((at % 10 * 8) as f32 - 39.5, (at / 10 * 5) as f32 - 22.0, 0.0));
        let (crowd, dice) = (rig.scene.spawn_many(model, (0..90).map(place)).unwrap(), &mut Dice(6));
        let camera = Camera::looking_at(Vec3::Z * 20.0, Vec3::ZERO).orthographic(45.0);
        for share in [0.2, 0.8] {
            let mut shown = 0;
            for (&one, part) in crowd.iter().flat_map(|one| (0..40).map(move |part| (one, part))) {
                let is_hidden = dice.roll() < share;
                rig.scene.set_part_hidden(one, PartId::new(part), is_hidden).unwrap();
                shown += usize::from(!is_hidden);
            }
            let mut masks = Vec::new();
            rig.with_both_rasterisers(|rig| masks.push(rig.mask(&camera)));
            assert!(masks[0] == masks[1] && count(&masks[0]) == 16 * shown, "with {share} hidden");
        }
    });
}

#[test]
fn a_hidden_part_casts_no_shadow() {
    validated(|rig| {
        let environment = &mut rig.scene.environment;
        (environment.ground, environment.shadow_distance_m) = (Some(Ground::new(50.0)), Some(20.0));
        environment.sun_direction = vec3(1.0, -0.5, 0.0);
        let (model, camera) = (rig.add(&snowman()), Camera::looking_at(vec3(3.0, 4.0, 0.0), Vec3::X * 3.0));
        let character = rig.scene.spawn(model, Spawn::at(Vec3::Y)).unwrap();
        rig.with_both_rasterisers(|rig| {
            let [open, shaded] = [true, false].map(|hidden| {
                rig.scene.set_part_hidden(character, PartId::new(1), hidden).unwrap();
                rig.radiance(&camera)
            });
            assert!(shaded.middle().x < 0.5 * open.middle().x && open.at(80, 90) == shaded.at(80, 90));
        });
    });
}

#[test]
fn outfits_hold_in_a_far_crowd() {
    validated(|rig| {
        rig.darken();
        let (model, dice) = (rig.add(&snowman()), &mut Dice(2));
        let place = |at: usize| {
            Spawn::at(vec3((at % 40) as f32 * 1.63 - 32.0, (at / 40) as f32 * 2.71 - 15.0, 0.0) + 0.3 * dice.vector())
        };
        let crowd = rig.scene.spawn_many(model, (0..480).map(place)).unwrap();
        crowd
            .iter()
            .for_each(|&one| rig.scene.set_material_tint(one, MaterialId::new(1), vec3(3.0, 0.0, 1.0)).unwrap());
        let camera = Camera::looking_at(Vec3::Z * 70.0, Vec3::ZERO);
        for hidden in [false, true] {
            crowd.iter().for_each(|&one| rig.scene.set_part_hidden(one, PartId::new(0), hidden).unwrap());
            let [exact, coarse] = [0.0, 1.0].map(|lod_error_px| {
                rig.host.settings_mut().lod_error_px = lod_error_px;
                (rig.radiance(&camera).mean() * 100.0, rig.host.renderer().stats().triangles)
            });
            assert_close(coarse.0, exact.0, 0.1);
            assert!(coarse.1 < exact.1 / 20, "{coarse:?}");
        }
    });
}

#[test]
fn a_hidden_part_never_shows_however_far_away_or_short_of_memory() {
    validated(|rig| {
        rig.darken();
        let character = fixtures::character();
        let (model, all_parts) = (rig.scene.add_model(character).unwrap(), character.model().parts().len());
        let place = |at: usize| {
            let play = Play::new(ClipId::new(at % 4)).phase(at as f32 * 0.618 % 1.0);
            Spawn::at(vec3((at % 10) as f32 - 4.5, 0.0, -((at / 10) as f32))).playing(play)
        };
        let crowd = rig.scene.spawn_many(model, (0..200).map(place)).unwrap();
        let hide_all_but = |rig: &mut Rig, shown: usize| {
            for (&one, part) in crowd.iter().flat_map(|one| (0..all_parts).map(move |part| (one, part))) {
                rig.scene.set_part_hidden(one, PartId::new(part), part != shown).unwrap();
            }
        };
        hide_all_but(rig, all_parts);
        rig.host.settings_mut().lod_error_px = 200.0;
        assert_eq!(count(&rig.mask(&street())), 0);
        rig.host.settings_mut().lod_error_px = 0.0;
        rig.host.settings_mut().antialiasing = crate::Antialiasing::Temporal;
        for memory_budget_mib in [12, 4, 1] {
            rig.host.settings_mut().memory_budget_mib = memory_budget_mib;
            assert_eq!(count(&rig.mask(&street())), 0);
            assert!(rig.host.renderer().stats().degraded > 20);
        }

        // What is left of them is still drawn, and about where it belongs.
        rig.host.settings_mut().antialiasing = crate::Antialiasing::Off;
        let triangles =
            |part: &usize| character.model().meshes()[character.model().parts()[*part].mesh.index()].indices.len();
        hide_all_but(rig, (0..all_parts).max_by_key(triangles).unwrap());
        let short = count(&rig.mask(&street()));
        rig.host.settings_mut().memory_budget_mib = 448;
        let exact = count(&rig.mask(&street()));
        assert!(exact > 500 && (short as f32 / exact as f32 - 1.0).abs() < 0.15, "{short} pixels for {exact}");
    });
}
