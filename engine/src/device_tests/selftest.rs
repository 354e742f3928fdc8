//! Checks of whatever device is at hand: each kernel against its CPU reference or a known result, and whole pictures against
//! golden ones. They are some of the engine's own tests, and need no files.
//!
//! A check that fails does so by a panic on a thread of its own, which the process's panic hook sees too: see [`note_failure`].

use std::collections::BTreeSet;

use super::setup::{self, Setup};
use super::{
    attachments, blending, bodies, capacity, changes, cloth, compression, emitting, golden, graphs, inspecting,
    kernels, light_shadows, lights, lod, many_models, marks, motion, paging, particles, posing, selection, shading,
    sprites, steering, walking, wardrobes,
};
use crate::{GpuOptions, Picture, Shaders};

/// One check.
#[derive(Clone, Copy, Debug)]
pub struct Check {
    /// What it checks.
    pub name: &'static str,
    test: fn(),
}

/// What a check found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// Why it failed; `None` if it holds.
    pub failure: Option<String>,
    /// What it measured on the way.
    pub notes: Vec<String>,
    /// The picture that differed from its golden one, if that is why it failed.
    pub picture: Option<Picture>,
    /// The shaders that it ran.
    pub shaders: BTreeSet<&'static str>,
}

/// A panic hook that keeps quiet, and adds the place of a failure to its check's notes.
pub fn note_failure(panic: &std::panic::PanicHookInfo) {
    if let Some(place) = panic.location() {
        setup::note(format!("it failed at {place}"));
    }
}

const fn check(name: &'static str, test: fn()) -> Check {
    Check { name, test }
}

/// Every check.
pub const CHECKS: &[Check] = &[
    check("pose and skin", kernels::every_interpolation_morph_and_influence_matches_the_cpu_reference),
    check("skinned crowd", kernels::a_crowd_s_skinned_buffer_matches_the_cpu_reference_after_a_week),
    check("fades and dual quaternions", posing::fades_and_supplied_poses_match_the_cpu_reference_under_either_skinning),
    check("graphs and IK", graphs::a_graph_with_ik_matches_the_cpu_reference_over_600_frames_of_random_parameters),
    check("prefix sums", selection::a_prefix_sum_of_any_length_is_exact),
    check("steering", steering::each_tick_of_a_jostling_crowd_matches_the_cpu_reference),
    check(
        "flow fields and walking",
        walking::routes::a_flow_field_has_the_shortest_distances_and_a_crowd_follows_it_through_a_door,
    ),
    check("senses", walking::senses::each_senses_the_nearest_enemy_that_trying_everyone_finds),
    check("queries", walking::queries::regions_hold_those_that_trying_everyone_finds),
    check("changes in regions", walking::queries::a_change_reaches_everyone_in_its_region_and_nobody_else),
    check("attachments", attachments::attachments_of_any_depth_ride_where_the_cpu_reference_has_them_seen_or_not),
    check("bodies", bodies::each_tick_matches_the_cpu_reference),
    check("cloth", cloth::each_tick_matches_the_cpu_reference),
    check("particles", particles::birth_and_update_match_the_cpu_reference_at_uneven_frame_times),
    check("particles at markers", emitting::every_footfall_within_range_bursts_at_its_foot),
    check("thinning of particles", capacity::bursts_that_are_far_too_large_share_the_pool),
    check("sorting of particles", sprites::the_pool_is_sorted_from_the_farthest),
    check("scattered uploads", changes::scattered_changes_arrive_and_leave_their_neighbours_alone),
    check("wardrobes", wardrobes::the_device_dresses_each_character_as_the_host_reads_it),
    check("culling and LOD selection", selection::selection_matches_the_cpu_reference_as_characters_move_between_cells),
    check("memory budget", selection::short_of_budget_the_smallest_get_coarser_first_and_nobody_vanishes),
    check(
        "Hi-Z occlusion culling",
        selection::hi_z_occlusion_culling_skips_the_hidden_and_loses_nobody_at_a_cut_or_a_move,
    ),
    check(
        "software rasteriser",
        lod::the_software_rasteriser_draws_the_picture_and_the_shadows_that_the_hardware_would,
    ),
    check("motion vectors", motion::motion_vectors_follow_pose_transform_and_camera),
    check("shading", shading::a_plane_is_lit_by_the_specification_s_formula),
    check("clustered lights", lights::clustered_lights_add_up_on_a_wall_that_is_seen_head_on),
    check(
        "shadows of spots and points",
        light_shadows::a_crowd_s_shadows_from_a_spot_and_a_point_have_the_area_of_the_exact_ones,
    ),
    check(
        "cached shadows of scenery",
        light_shadows::scenery_is_cached_while_its_light_stays_and_the_picture_is_the_same,
    ),
    check("order-independent transparency", blending::oit_sorts_fragments_at_each_pixel_across_models),
    check("picking", inspecting::a_pick_finds_the_character_and_the_point_under_a_pixel),
    check("marks", marks::each_character_has_the_marks_that_its_own_graph_s_parameters_give_it),
    check("debug lines", inspecting::skeletons_and_bounds_are_drawn_where_they_are),
    check("many models at once", many_models::each_model_looks_the_same_wherever_it_lies_among_the_others),
    check("compressed textures", compression::colours_and_normals_survive),
    check("paged buffers", paging::a_scene_in_paged_buffers_gives_the_same_picture),
    check("picture of a crowd by day", golden::a_crowd_on_hills_with_every_effect),
    check("picture of a crowd by night", golden::a_crowd_with_lights_at_night),
    check("picture of materials", golden::balls_of_every_kind_of_material),
];

impl Check {
    /// Runs it on a device of its own, which is opened with `options`. Unless `uses_optional_features`, that device does without
    /// them, so that the fallback paths run. With validation, any message fails it.
    pub fn run(&self, options: &GpuOptions, uses_optional_features: bool, shaders: &Shaders) -> Outcome {
        let mut options = options.clone();
        options.pretend.no_optional_features |= !uses_optional_features;
        let setup = Setup::new(options, shaders.clone());
        let result = std::thread::scope(|scope| {
            let run = || {
                setup::install(setup.clone());
                (self.test)();
            };
            std::thread::Builder::new().name(self.name.to_owned()).spawn_scoped(scope, run).map(|thread| thread.join())
        });
        let failure = match result {
            Ok(Ok(())) => None,
            Ok(Err(panic)) => {
                let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
                Some(text.unwrap_or("it panicked").to_owned())
            }
            Err(error) => Some(format!("it could not be started: {error}")),
        };
        let found = std::mem::take(&mut *setup.findings());
        Outcome { failure, notes: found.notes, picture: found.picture, shaders: found.shaders }
    }
}
