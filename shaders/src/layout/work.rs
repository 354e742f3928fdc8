//! What the kernels of one view hand to each other: culling, LOD selection, posing, skinning and the indirect draws.

use glam::{UVec2, Vec3};

use super::{MAX_SHADOW_VIEWS, SKINNING_METHODS};

const _: () = assert!(MAX_SHADOW_VIEWS < u32::BITS, "each shadow view has a bit of one word");

super::define::shared! {
    constants {
        /// Invocations in a workgroup of every one-dimensional kernel, and characters in a cell.
        GROUP_SIZE: u32 = 64;
        /// Workgroups are dispatched in rows of this many, since one dimension may hold only 65,535.
        GROUPS_PER_ROW: u32 = 1024;

        /// The counts that one workgroup of a prefix sum takes.
        SCAN_BLOCK: u32 = 1024;

        /// Characters are sorted into cells along a Morton curve through a grid of this many bits a side.
        SORT_GRID_BITS: u32 = 8;

        /// In [`CharacterBounds::low`]: it has lines or points, which show however small they are.
        BOUNDS_ALWAYS_SHOWS: u32 = 1 << 31;
        /// In [`CharacterBounds::low`]: it is a chunk of the level's scenery.
        BOUNDS_SCENERY: u32 = 1 << 30;

        /// In [`VisibleInstance::flags`]: the camera draws it.
        VISIBLE_CAMERA: u32 = 1;
        /// In [`VisibleInstance::flags`]: it is clear of the near plane, as the software rasteriser needs.
        VISIBLE_UNCLIPPED: u32 = VISIBLE_CAMERA << 1;
        /// In [`VisibleInstance::flags`]: it is large enough to hide others.
        VISIBLE_LARGE: u32 = VISIBLE_CAMERA << 2;
        /// In [`VisibleInstance::flags`]: it is large and was not occluded in the previous frame, so it is drawn before
        /// the rest are tested.
        VISIBLE_OCCLUDER: u32 = VISIBLE_CAMERA << 3;
        /// In [`VisibleInstance::flags`]: the occlusion test has dropped it, so the camera does not draw it after all.
        VISIBLE_OCCLUDED: u32 = VISIBLE_CAMERA << 4;
        /// In [`VisibleInstance::flags`] of a view that has only shadows: it is in the frustum of the camera that they serve.
        VISIBLE_SHOWN_LATER: u32 = VISIBLE_CAMERA << 5;
        /// In [`VisibleInstance::flags`], from this bit: its bin by size on screen, from 0 for the largest.
        VISIBLE_BIN_SHIFT: u32 = 16;
        /// The number of bins by size on screen. There are three to an octave.
        SIZE_BINS: u32 = 48;
        /// The radius that bin 0 starts at.
        LARGEST_BIN_PX: f32 = 4096.0;
        /// The smallest radius of a [`VISIBLE_LARGE`] character.
        LARGE_RADIUS_PX: f32 = 48.0;

        /// In [`PoseRequest::lod`]: `pose` is a key of the shared poses, not a pose's number.
        REQUEST_SHARED: u32 = 1 << 31;
        /// In [`PoseRequest::lod`]: this request for the shadows is for the very pose of the camera's.
        REQUEST_AS_CAMERA: u32 = 1 << 30;
        /// In [`PoseRequest::lod`]: the software rasteriser draws it.
        REQUEST_SOFTWARE: u32 = 1 << 29;
        /// In [`PoseRequest::lod`], from this bit: the index of the character's build.
        REQUEST_BUILD_SHIFT: u32 = 23;
        /// The bits of [`PoseRequest::lod`] that hold the index of the LOD.
        REQUEST_LOD: u32 = (1 << REQUEST_BUILD_SHIFT) - 1;

        /// Round 0 of LOD selection counts its requests by LOD, size bin and kind, for the budget. This kind is a pose
        /// that a character has to itself.
        DEMAND_OWN: u32 = 0;
        /// The kind of request that is for a shared pose.
        DEMAND_SHARED: u32 = 1;
        /// The number of kinds.
        DEMAND_KINDS: u32 = 2;

        /// Instances are drawn in sets. This one is the camera's occluders, which are drawn before the Hi-Z occlusion
        /// test.
        SET_EARLY: u32 = 0;
        /// The camera's set of instances that passed the Hi-Z occlusion test.
        SET_LATE: u32 = 1;
        /// From here, each shadow view has a set.
        SET_FIRST_SHADOW: u32 = 2;
        /// The most sets of instances.
        SETS: u32 = SET_FIRST_SHADOW + MAX_SHADOW_VIEWS;
        /// Each LOD has two lists for each set: at `2 * set` for the hardware rasteriser, and after it for the software one.
        /// The late set's take no room, since it fills the early set's lists from their ends.
        LISTS: u32 = 2 * SETS;
        /// Each LOD has a counter for each list, and then this one for its pose jobs.
        COUNTER_JOBS: u32 = LISTS;
        /// The counters of each LOD in each of three rounds: the two of LOD selection, and the one that fills the
        /// lists.
        COUNTERS: u32 = LISTS + 1;
        /// The round of counters that filling uses.
        ROUND_FILL: u32 = 2;

        /// In an entry of the table of shared poses: the pose's job has been listed.
        SHARED_LISTED: u32 = 1 << 31;

        /// A flag in [`PoseJob::clip`]: it is posed from the previous frame's buffers, for motion vectors.
        JOB_PREVIOUS: u32 = 1 << 30;
        /// In [`PoseJob::clip`], from this bit: the index of the build to pose.
        JOB_BUILD_SHIFT: u32 = 24;
        /// The bits of [`PoseJob::clip`] that hold the clip or the actor.
        JOB_INDEX: u32 = (1 << JOB_BUILD_SHIFT) - 1;
        /// A flag in [`PoseJob::wearer`]: the other bits are a key of the shared poses.
        WEARER_SHARED: u32 = 1 << 31;

        /// Among the sizes of the dispatches that pose and skin, that with an invocation for each job.
        DEFORM_POSE: u32 = 0;
        /// That with one for each of each job's [`LodInfo::blend_items`](super::LodInfo::blend_items).
        DEFORM_BLEND: u32 = 1;
        /// From here, that of each method of skinning, with an invocation for each vertex of each job.
        DEFORM_SKIN: u32 = 2;
        /// The number of those sizes.
        DEFORM_DISPATCHES: u32 = DEFORM_SKIN + SKINNING_METHODS;

        /// The vec4s that a joint takes in an actor's workspace while IK moves it.
        IK_JOINT_ROWS: u32 = 4;
        /// Those that hold what IK needs of the character and of the goal that it is solving.
        IK_GOAL_ROWS: u32 = 8;

        /// Levels of the Hi-Z pyramid. A texel of level `n` covers `4 << 2n` pixels a side.
        HI_Z_LEVELS: u32 = 3;
    }

    /// Arguments of an indirect dispatch.
    struct DispatchArgs {
        x: u32,
        y: u32,
        z: u32,
    }

    /// Arguments of an indirect draw.
    struct DrawArgs {
        vertex_count: u32,
        instance_count: u32,
        first_vertex: u32,
        first_instance: u32,
    }

    /// Arguments of an indirect indexed draw.
    struct DrawIndexedArgs {
        index_count: u32,
        instance_count: u32,
        first_index: u32,
        vertex_offset: i32,
        first_instance: u32,
    }

    /// The sphere around [`GROUP_SIZE`] characters that stand near each other. It is empty if the radius is negative.
    struct Cell {
        center: Vec3,
        radius: f32,
    }

    /// All that culling reads of a character. They lie in the cells' order, so a workgroup reads its own in one run.
    struct CharacterBounds {
        /// The centre of its bounding sphere, in the world.
        center: Vec3,
        /// Negative if there is nothing to draw.
        radius_m: f32,
        /// The largest of its three scales.
        scale: f32,
        /// The axes of its bounding box: a quaternion in four signed bytes.
        rotation: u32,
        /// The box's lowest corner on those axes, in 10 bits each that span the sphere's diameter. It may have
        /// [`BOUNDS_ALWAYS_SHOWS`] and [`BOUNDS_SCENERY`].
        low: u32,
        /// Its highest corner.
        high: u32,
    }

    /// A run of 32 slots from `first`, with a bit for each whose character has changed.
    struct ChangedSlots {
        first: u32,
        mask: u32,
    }

    /// Push constants of the kernels that keep and cull cells.
    struct CellParams {
        slot_count: u32,
        /// Slots from this one on came after the last sort, and are in the cell of their own number.
        sorted_count: u32,
        /// A number whose meaning each kernel states.
        argument: u32,
    }

    /// A character that has passed culling for the camera or for a shadow view.
    struct VisibleInstance {
        character: u32,
        flags: u32,
        /// A bit for each shadow view that it casts into.
        shadow_views: u32,
        /// The most pixels that a model unit covers anywhere on it.
        pixels_per_unit: f32,
        /// The most texels that a model unit covers in any shadow view that it casts into.
        texels_per_unit: f32,
    }

    /// A request to draw one LOD in one pose.
    struct PoseRequest {
        /// The index of its [`LodInfo`](super::LodInfo) with the `REQUEST_` flags, or [`NONE`](super::NONE).
        lod: u32,
        /// The pose's number within the LOD, or a key of the shared poses.
        pose: u32,
    }

    /// What a visible instance is drawn with, for the camera and for the shadows. Where the two are the same, it is
    /// skinned once.
    struct LodChoice {
        camera: PoseRequest,
        shadow: PoseRequest,
    }

    /// Push constants of the selection kernels.
    struct SelectParams {
        model_count: u32,
        lod_count: u32,
        /// The size of one round's table of shared poses.
        key_count: u32,
        range_count: u32,
        /// The sets in use: the camera's two, and one for each shadow view.
        set_count: u32,
        /// Where the skinned vertices start in their buffer, after those of the models that nothing animates.
        first_skinned: u32,
        /// In vertices, from there.
        skinned_capacity: u32,
        /// In vec4s.
        palette_capacity: u32,
        /// Not 0 if the frame may have other views of the scene, which share their skinned vertices.
        keeps_poses: u32,
        /// Where the room starts among the instances for the lists of who shows one part, and its length.
        first_part_instance: u32,
        part_instance_capacity: u32,
        /// 0 for the first of a kernel's two runs in a frame, and 1 for the second.
        round: u32,
    }

    /// A view's running totals. They start at 0, and are read back as the frame's statistics.
    struct ViewTotals {
        /// The triangles drawn, as a 64-bit number with the low word in `x`.
        triangles: UVec2,
        visible_instances: u32,
        /// The round of LOD selection that counts: 1 if round 0 did not fit the budget, and otherwise 0.
        round: u32,
        /// In round 1, the first size bin that gets a coarser LOD than it asks for.
        first_degraded_bin: i32,
        /// Characters that either rasteriser drew for the camera.
        drawn: u32,
        /// Characters in the camera's frustum that were culled for lying between pixel centres.
        between_pixels: u32,
        occluded: u32,
        software: u32,
        degraded: u32,
        poses: u32,
        posed_joints: u32,
        skinned_vertices: u32,
        /// Characters drawn before the occlusion test.
        occluders: u32,
        ik_solves: u32,
        /// Clustered lights in view, whether or not there was room for them.
        lights: u32,
        /// OIT fragments, whether or not there was room for them.
        layers: u32,
        /// Not 0 if the poses of the frame's earlier views are still there, and this one's are added to them.
        reuses_poses: u32,
        /// For each round of commands, the draws of single parts that have any instance.
        part_draws: [u32; 2],
        /// The room that their lists have asked for, which may be more than there is.
        part_instances: u32,
        /// Spot and point lights that have shadow maps.
        shadowed_lights: u32,
        /// Those that ask for some, and have none.
        unshadowed_lights: u32,
        /// The maps whose scenery came from the cache.
        cached_shadow_maps: u32,
        /// Every subgroup of culling reads `cells` and adds to fields above. This keeps them in different cache lines.
        pad: [u32; 9],
        cells: u32,
    }

    /// What the views of one scene in one frame have left in the buffer of skinned vertices. It starts as zeros.
    struct KeptPoses {
        /// They lie before this, counted from [`SelectParams::first_skinned`].
        end: u32,
        /// Not 0 once a view has had to overwrite them, for lack of room.
        are_lost: u32,
    }

    /// One LOD's share of the frame's buffers.
    struct LodWork {
        /// Selection makes room for every pose that it chooses, but a pose's job is listed only once something draws it.
        first_job: u32,
        /// The jobs that the next dispatches compute: first those of the occluders, and later those of the characters
        /// and the shadows that pass the occlusion test.
        first_due_job: u32,
        due_job_count: u32,
        first_palette: u32,
        first_skinned: u32,
        /// Where each set's lists start: the hardware rasteriser's, then the software one's.
        first_instance: [[u32; 2]; SETS as usize],
        /// One dispatch serves all LODs. For each by the `DEFORM_` constants, this is the workgroup after the last of this LOD
        /// and those before it.
        deform_groups_end: [u32; DEFORM_DISPATCHES as usize],
        /// This field and the next two describe the software rasteriser's work in each set.
        software_groups_end: [u32; SETS as usize],
        software_first: [u32; SETS as usize],
        software_count: [u32; SETS as usize],
    }

    /// A pose to compute.
    struct PoseJob {
        /// As [`CharacterPlayback::clip`](super::CharacterPlayback::clip), or see [`JOB_ACTOR`](super::JOB_ACTOR) and [`JOB_PREVIOUS`].
        clip: u32,
        time_s: f32,
        /// As [`CharacterLook::morphs`](super::CharacterLook::morphs).
        morphs: u32,
        /// Which of its LOD's palettes and runs of skinned vertices it fills.
        pose: u32,
        /// Whose parts are skinned: a character's, those of all who share a pose, or every part if it is [`NONE`](super::NONE).
        wearer: u32,
    }

    /// A character in a draw.
    struct Instance {
        character: u32,
        /// Added to the index of a vertex's attributes, with wrapping, this gives its place among the skinned ones.
        skinned_offset: u32,
    }

    /// A character that the camera draws, as it was in the previous frame.
    struct PreviousInstance {
        /// As [`Instance::skinned_offset`], for this frame's LOD in the previous frame's pose.
        skinned_offset: u32,
        /// 0 if the character was not in the previous frame, and so has no transform from then.
        was_there: u32,
    }

    /// Push constants of the pose and skin kernels.
    struct DeformParams {
        lod_count: u32,
        /// [`JOB_PREVIOUS`] to pose the previous frame's jobs, and 0 for this frame's.
        frame: u32,
    }
}
