//! Frustum and Hi-Z occlusion culling, LOD selection, and the memory budget.

use std::collections::HashMap;

use throng_shaders::layout::{REQUEST_LOD, REQUEST_SHARED, STAGGER, VISIBLE_BIN_SHIFT, VISIBLE_CAMERA};

use super::*;
use crate::gpu_scene::SceneSummary;
use crate::passes::visibility::select::reference::{Candidate, lod_within};
use crate::renderer::view_constants;

fn assert_selection_matches_the_cpu_reference(rig: &mut Rig, characters: &[CharacterId], camera: &Camera) {
    let stats = rig.draw(camera);
    let listed = rig.download(|all| &all.shared.work.totals)[0].visible_instances as usize;
    let visible_instances = rig
        .download(|all| &all.shared.work.visible_instances)
        .into_iter()
        .zip(rig.download(|all| &all.shared.work.choices))
        .take(listed);
    let visible_instances: HashMap<_, _> =
        visible_instances.map(|(visible, choice)| (visible.character as usize, (visible, choice))).collect();
    assert_eq!(visible_instances.len(), listed, "a character is listed twice");

    let (view, packed) = (
        view_constants::describe(&SceneSummary::of(&rig.scene), camera, &rig.host.renderer().settings, SIZE),
        &fixtures::character().0,
    );
    let (mut surely_seen, mut perhaps_seen) = (0, 0);
    for &character in characters {
        let clip = &packed.clips[rig.scene.playback(character).unwrap().clip.unwrap().index() + 1];
        let candidate = Candidate { view: &view, transform: rig.scene.transform(character).unwrap(), clip };
        let (picked, outside) = (visible_instances.get(&character.0.slot()), candidate.outside_frustum());
        let flags = picked.map_or(0, |(visible, _)| visible.flags);
        (surely_seen, perhaps_seen) =
            (surely_seen + u32::from(outside < -1e-3), perhaps_seen + u32::from(outside < 1e-3));
        assert!(
            flags & VISIBLE_CAMERA != 0 || outside > -1e-3 || !candidate.may_cover_a_pixel(),
            "{character:?} was lost"
        );
        assert!(flags & VISIBLE_CAMERA == 0 || outside < 1e-3, "{character:?} was not culled");
        let shadow_views = picked.map_or(0, |(visible, _)| visible.shadow_views);
        assert_eq!(candidate.cascades_shadowed() & !shadow_views, 0, "{character:?} lost a shadow");

        let Some((visible, choice)) = picked.filter(|_| flags & VISIBLE_CAMERA != 0) else { continue };
        assert!((visible.pixels_per_unit / candidate.pixels_per_unit() - 1.0).abs() < 2e-3, "{visible:?}");
        let (allowed, lod) = (view.lod_error_px / visible.pixels_per_unit, (choice.camera.lod & REQUEST_LOD) as usize);
        let strict = allowed * (1.0 - STAGGER * (f64::from(visible.character) * 0.618_033_988_75).fract() as f32);
        let [finest, coarsest] =
            [0.9999, 1.0001].map(|margin| lod_within(&packed.lods[packed.main_chain()], strict * margin));
        let shared_error =
            |lod: usize| packed.lods[lod].error + 0.5 * clip.travel / packed.shared_phases(lod, clip) as f32;
        let is_shared = choice.camera.lod & REQUEST_SHARED != 0;
        assert!(lod <= coarsest && (!is_shared || shared_error(lod) <= allowed * 1.0001));
        // A finer LOD is taken only to share a pose that the proper one cannot, and only if it is little larger.
        let most_vertices = packed.lods[finest].vertex_count + 4 * packed.lods[finest].step_count;
        let is_worthwhile = shared_error(finest) > allowed * 0.9999 && packed.lods[lod].vertex_count <= most_vertices;
        assert!(lod >= finest || (is_shared && is_worthwhile));
    }
    assert!((surely_seen..=perhaps_seen).contains(&(stats.visible + stats.occluded)), "{stats:?}");
}

#[cfg_attr(test, test)]
pub(super) fn selection_matches_the_cpu_reference_as_characters_move_between_cells() {
    validated(|rig| {
        rig.scene.environment.shadow_distance_m = Some(40.0);
        let (characters, dice) = (rig.scatter(1500, 150.0), &mut Dice(3));
        assert_selection_matches_the_cpu_reference(rig, &characters, &street());
        // Few enough that only their own cells are refitted.
        for &character in characters.iter().step_by(61) {
            rig.scene.set_position(character, dice.vector() * 4.0).unwrap();
        }
        assert_selection_matches_the_cpu_reference(rig, &characters, &street());
        // A clip brings bounds of its own.
        for &character in characters.iter().step_by(47) {
            rig.scene.play(character, Play::new(fixtures::character().model().clip("Sprint").unwrap())).unwrap();
        }
        assert_selection_matches_the_cpu_reference(rig, &characters, &street());
        let scattered: Vec<_> =
            characters.iter().map(|_| Transform::at(dice.vector() * vec3(60.0, 5.0, 600.0))).collect();
        rig.scene.set_transforms(&characters, &scattered).unwrap();
        let mut camera = Camera::looking_at(vec3(9.0, 20.0, 0.0), vec3(0.0, 0.0, -70.0));
        camera.far_m = 500.0;
        assert_selection_matches_the_cpu_reference(rig, &characters, &camera);
    });
}

#[test]
fn cells_spare_the_characters_that_are_out_of_view() {
    validated(|rig| {
        rig.scatter(20_000, 300.0);
        let stats = rig.draw(&Camera::looking_at(vec3(0.0, 40.0, 1.0), Vec3::ZERO));
        let cells = rig.download(|all| &all.shared.work.totals)[0].cells;
        assert!(stats.visible > 100 && cells < 20_000 / 64 / 5, "{cells} cells for {}", stats.visible);
    });
}

#[test]
fn the_host_s_work_does_not_depend_on_the_count() {
    let recorded = [1000, 100_000].map(|count| {
        let mut recorded = None;
        validated(|rig| {
            rig.scene.environment.shadow_distance_m = Some(30.0);
            rig.scatter(count, 1000.0);
            rig.draw(&street());
            rig.scene.advance(std::time::Duration::from_millis(16));
            let stats = rig.draw(&street());
            recorded = Some((stats.draw_calls, stats.dispatches, stats.upload_bytes));
        });
        recorded.unwrap()
    });
    assert_eq!(recorded[0], recorded[1]);
    assert!(recorded[0].0 > 0 && recorded[0].1 > 0 && recorded[0].2 < 1024, "{recorded:?}");
}

#[cfg_attr(test, test)]
pub(super) fn short_of_budget_the_smallest_get_coarser_first_and_nobody_vanishes() {
    validated(|rig| {
        rig.scatter(400, 12.0);
        (rig.host.settings_mut().lod_error_px, rig.host.settings_mut().occlusion_culling) = (0.0, false);
        let camera = Camera::looking_at(vec3(0.0, 6.0, 16.0), Vec3::ZERO);
        let (whole, exact) = (rig.draw(&camera), rig.mask(&camera));
        rig.host.settings_mut().memory_budget_mib = 12;
        let (short, degraded) = (rig.draw(&camera), rig.mask(&camera));
        assert_eq!((whole.degraded, short.visible), (0, whole.visible));
        assert!(short.degraded > 50 && short.degraded < short.visible - 10, "{short:?}");
        assert!(short.skinned_vertices * 16 <= 12 << 20);
        assert!((count(&degraded) as f32 / count(&exact) as f32 - 1.0).abs() < 0.05);

        let choices = rig
            .download(|all| &all.shared.work.visible_instances)
            .into_iter()
            .zip(rig.download(|all| &all.shared.work.choices));
        let bins: Vec<_> = choices
            .take(short.visible as usize)
            .map(|(visible, choice)| (visible.flags >> VISIBLE_BIN_SHIFT, choice.camera.lod & REQUEST_LOD))
            .collect();
        assert!(
            bins.iter().all(|a| bins.iter().all(|b| a.0 > b.0 || a.1 <= b.1)),
            "a nearer character is coarser than a farther one"
        );

        rig.host.settings_mut().memory_budget_mib = 1;
        assert_eq!(rig.draw(&camera).visible, whole.visible);
        let model = rig.scene.add_model(fixtures::character()).unwrap();
        let refusal = rig.scene.spawn_many(model, vec![Spawn::at(Vec3::ZERO); 10_000]).unwrap_err();
        assert!(refusal.to_string().starts_with("10400 characters do not fit"), "{refusal}");
    });
}

#[cfg_attr(test, test)]
pub(super) fn hi_z_occlusion_culling_skips_the_hidden_and_loses_nobody_at_a_cut_or_a_move() {
    validated(|rig| {
        rig.scatter(300, 8.0);
        let model = rig.add(&fixtures::cube(Default::default()).build().unwrap());
        let wall = Transform { scale: vec3(30.0, 10.0, 0.2), ..Transform::at(vec3(0.0, 2.0, 10.0)) };
        let wall = rig.scene.spawn(model, Spawn::new(wall)).unwrap();
        let (before, behind) = (street(), Camera::looking_at(vec3(0.0, 1.5, -9.0), Vec3::Y));
        let steps =
            [(before, 0.0), (before, 0.0), (behind, 0.0), (before, 0.0), (before, 15.5), (before, 60.0), (before, 0.0)];
        let mut run = |occlusion| {
            rig.host.settings_mut().occlusion_culling = occlusion;
            steps.map(|(camera, x)| {
                rig.scene.set_position(wall, vec3(x, 2.0, 10.0)).unwrap();
                (rig.picture(&camera), rig.host.renderer().stats().clone())
            })
        };
        let (plain, culled) = (run(false), run(true));
        for (step, (plain, culled)) in plain.iter().zip(&culled).enumerate() {
            // Where two surfaces meet at one depth, the order of drawing decides.
            assert!(differing(&plain.0, &culled.0, 0) <= 3, "step {step}");
            assert_eq!((plain.1.occluded, plain.1.visible), (0, culled.1.visible + culled.1.occluded));
        }
        assert!(culled[1].1.visible < 10 && culled[1].1.triangles < plain[1].1.triangles / 20, "{:?}", culled[1].1);
        assert!(culled[4].1.occluded > 50 && culled[4].1.visible > 50, "{:?}", culled[4].1);
    });
}

#[test]
fn those_behind_a_wall_are_not_posed_or_skinned() {
    validated(|rig| {
        let model = rig.scene.add_model(fixtures::character()).unwrap();
        // Nine of ten columns are behind the wall.
        let spawn = |at: usize| {
            let column = if at % 10 == 9 { 14.0 } else { (at % 10) as f32 * 2.0 - 12.0 };
            let place = vec3(column, 0.0, (at / 10) as f32 * -0.5 - 20.0);
            Spawn::at(place).playing(Play::new(ClipId::new(at % 3)).phase(Dice(at as u64 * 7919).roll()))
        };
        rig.scene.spawn_many(model, (0..200).map(spawn)).unwrap();
        rig.host.settings_mut().lod_error_px = 0.1;
        let camera = Camera::looking_at(vec3(0.0, 1.0, 5.0), Vec3::Y);
        let open = rig.draw(&camera);

        let wall = rig.place(fixtures::square(1), Material::default());
        rig.scene.set_transform(wall, Transform::at(vec3(-6.0, 0.0, -15.0)).with_scale(13.0)).unwrap();
        rig.draw(&camera);
        let walled = rig.draw(&camera);
        let picture = rig.host.read_picture().unwrap();
        assert_eq!((open.visible, walled.occluded), (200, 180));
        assert!(walled.skinned_vertices < open.skinned_vertices / 5, "{walled:?}, and without the wall {open:?}");
        assert!(walled.posed_joints < open.posed_joints / 5);
        note(format!("{} vertices are skinned with the wall, of {}", walled.skinned_vertices, open.skinned_vertices));

        rig.host.settings_mut().occlusion_culling = false;
        assert_eq!(differing(&rig.picture(&camera), &picture, 1), 0);
    });
}

#[test]
fn casters_behind_a_wall_are_skinned_only_if_their_shadows_show() {
    validated(|rig| {
        let model = rig.scene.add_model(fixtures::character()).unwrap();
        let spawn = |at: usize| {
            let place = vec3((at % 10) as f32 - 8.0, 0.0, (at / 10) as f32 * -0.5 - 10.0);
            Spawn::at(place).playing(Play::new(ClipId::new(at % 3)).phase(Dice(at as u64 * 7919).roll()))
        };
        rig.scene.spawn_many(model, (0..100).map(spawn)).unwrap();
        let wall = rig.place(fixtures::square(1), Material::default());
        rig.scene.set_transform(wall, Transform::at(vec3(-3.0, 6.5, -5.0)).with_scale(6.5)).unwrap();
        rig.scene.environment.ground = Some(crate::Ground::new(400.0));
        rig.scene.environment.shadow_distance_m = Some(40.0);
        rig.host.settings_mut().lod_error_px = 0.1;
        let camera = Camera::looking_at(vec3(0.0, 3.0, 5.0), vec3(0.0, 1.0, -5.0));

        // The share of the skinning that occlusion culling leaves, in a picture that it does not change.
        let share_skinned = |rig: &mut Rig, sun_direction: Vec3| {
            rig.scene.environment.sun_direction = sun_direction.normalize();
            let [all, culled] = [false, true].map(|occlusion_culling| {
                rig.host.settings_mut().occlusion_culling = occlusion_culling;
                rig.draw(&camera);
                (rig.picture(&camera), rig.host.renderer().stats().clone())
            });
            assert_eq!(culled.1.occluded, 100);
            assert_eq!(differing(&all.0, &culled.0, 1), 0, "under a sun along {sun_direction}");
            culled.1.skinned_vertices as f32 / all.1.skinned_vertices as f32
        };
        let at_noon = share_skinned(rig, vec3(0.1, -1.0, 0.2));
        assert!(at_noon < 0.05, "{at_noon}");
        // The nearer columns' shadows now reach past the wall's edge.
        let in_the_evening = share_skinned(rig, vec3(1.0, -0.25, 0.0));
        assert!(in_the_evening > 0.2, "{in_the_evening}");

        // What lies under a ground can be seen past its edge.
        rig.scene.environment.ground = Some(crate::Ground::new(50.0));
        assert_eq!(share_skinned(rig, vec3(0.1, -1.0, 0.2)), 1.0);
        rig.scene.environment.ground = Some(crate::Ground::new(400.0));
        rig.scene.add_emitter(crate::effect::Emitter { lit: true, ..super::particles::motes(1) }).unwrap();
        assert_eq!(share_skinned(rig, vec3(0.1, -1.0, 0.2)), 1.0);
    });
}

#[cfg_attr(test, test)]
pub(super) fn a_prefix_sum_of_any_length_is_exact() {
    validated(|rig| {
        rig.draw(&street());
        for length in [1024, 3072, 200 * 1024] {
            let counts = Vec::from_iter((0..length as u32).map(|at| at.wrapping_mul(2_654_435_761) >> 27));
            let found = rig.reach_in(|recorder, _| {
                let bins = crate::passes::counting_sort::SortBins::new(recorder.device, "bins", length)?;
                recorder.upload(&bins.counts, &counts)?;
                bins.prefix_sum(recorder)?;
                recorder.read_back_run(&bins.counts, 0..length)
            });
            let starts = counts.iter().scan(0, |sum, count| Some(std::mem::replace(sum, *sum + count)));
            assert!(starts.eq(found.to_vec::<u32>()), "{length} counts");
        }
    });
}
