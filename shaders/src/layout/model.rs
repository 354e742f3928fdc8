//! A prepared model: its rows in the tables of all models, and its parts of the arrays that all models share.
//!
//! An offset inside those arrays counts from the model's own part, so they are uploaded as they were prepared. [`ModelInfo`] and
//! [`LodInfo`] say where each part starts. Only tracks point into the whole of the keys, since models share those.

use glam::{UVec2, UVec4, Vec2, Vec3, Vec4};

super::define::shared! {
    constants {
        /// The most LODs in one of a model's two chains.
        MAX_LODS: u32 = 16;
        /// An LOD is chosen with this share of its error to spare, which pays for sharing poses.
        SHARING_ALLOWANCE: f32 = 0.125;

        /// Each character is held to an error that is smaller by up to this share, so that no line in a crowd marks
        /// where LODs change.
        STAGGER: f32 = 0.2;

        /// [`KeyTrack::interpolation`]: the earlier key holds.
        STEP: u32 = 0;
        /// [`KeyTrack::interpolation`]: a straight line, or the shorter arc.
        LINEAR: u32 = 1;
        /// [`KeyTrack::interpolation`]: a Hermite spline, with in-tangent, value and out-tangent for each key.
        CUBIC: u32 = 2;

        /// [`KeyTrack::first_time`] of a rest-pose track that no clip changes.
        SAME_IN_EVERY_CLIP: u32 = u32::MAX;

        /// [`PoseStep::parent`]: the joint of the step before.
        PREVIOUS_STEP: u32 = u32::MAX - 1;

        /// In [`VertexAttributes::surface`]: the vertex has no normal, so its faces are shaded flat.
        SURFACE_FLAT: u32 = 1 << 24;
        /// In [`VertexAttributes::surface`]: the base colour is shown without light.
        SURFACE_UNLIT: u32 = 1 << 25;
        /// In [`VertexAttributes::surface`]: the alpha of its base colour is a mask, which chooses between the tints of the
        /// two materials of [`VertexDetails::owner`].
        SURFACE_TINT_MASK: u32 = 1 << 26;
        /// In [`VertexAttributes::surface`]: its LOD [is resized](LodInfo::is_resized).
        SURFACE_RESIZED: u32 = 1 << 27;

        /// [`LodInfo::skinning`]: linear blend skinning.
        SKINNING_LINEAR: u32 = 0;
        /// [`LodInfo::skinning`]: dual quaternions.
        SKINNING_DUAL: u32 = 1;
        /// The number of methods of skinning, each of which has a kernel.
        SKINNING_METHODS: u32 = 2;
        /// How many vertices of a per-part LOD one invocation of skinning takes. Most are of parts that nobody in the pose shows,
        /// and finding the pose costs more than passing over a vertex.
        PARTED_SKINNING_RUN: u32 = 4;

        /// The place of the base colour among [`MaterialInfo::maps`].
        MAP_BASE_COLOR: u32 = 0;
        /// That of metallic and roughness.
        MAP_METALLIC_ROUGHNESS: u32 = 1;
        /// That of normals.
        MAP_NORMAL: u32 = 2;
        /// That of occlusion.
        MAP_OCCLUSION: u32 = 3;
        /// That of emission.
        MAP_EMISSION: u32 = 4;
        /// The number of a material's maps.
        MAPS: u32 = 5;
        /// The length of the texture table, which shaders index on a device with descriptor indexing. Slot 0 stands for none.
        TEXTURE_SLOTS: u32 = 4096;
        /// A morph moves a tangent by at most this on each axis.
        TANGENT_REACH: f32 = 2.0;
        /// The same for a normal. Exporters do not always scale these offsets to suit unit normals.
        NORMAL_REACH: f32 = 4.0;
    }

    /// A model's row in the GPU scene's tables.
    struct ModelInfo {
        first_lod: u32,
        /// 0 until the model has been uploaded, and for a free slot.
        lod_count: u32,
        /// The chain of per-part LODs, for characters that hide parts. It is empty until one does. A model with a wardrobe
        /// has only this chain, and the two fields above are the same as these.
        first_parted_lod: u32,
        parted_lod_count: u32,
        /// Where its builds start. Each has two vec4s for each joint, as `deform/pose/build.glsl` reads them, and then a
        /// weight or [`FOLLOW_CLIP`](super::FOLLOW_CLIP) for each morph.
        first_build_row: u32,
        /// The vec4s of one build; 0 if it has none.
        build_rows: u32,
        /// The first of its [`ClipInfo`]s. The rest pose's comes first, then each clip's.
        first_clip: u32,
        /// How far from its origin any pose reaches.
        reach: f32,
        /// How far from its origin it can reach with its joints turned any way, as IK or a supplied pose may turn them.
        loose_reach: f32,
        /// The farthest that a point moves from any clip's pose to any other's.
        swing: f32,
        /// The flags that its characters have in [`CharacterBounds::low`](super::CharacterBounds::low).
        bounds_flags: u32,
        /// Not 0 if it is posed and skinned.
        is_animated: u32,
        /// Not 0 if it has a normal map, and so tangents.
        has_tangents: u32,
        joint_count: u32,
        /// Tracks in each clip.
        track_count: u32,
        /// Where its [`VertexAttributes`] and [`VertexDetails`] start. The fields below say the same of other arrays.
        first_vertex: u32,
        /// [`NONE`](super::NONE) if its vertices have no [`VertexExtras`].
        first_extras: u32,
        first_extra_influence: u32,
        first_morph_delta: u32,
        first_software_triangle: u32,
        /// The same for the per-part LODs, whose triangles are numbered apart.
        first_parted_triangle: u32,
        first_track: u32,
        first_parent: u32,
        /// Without descriptor indexing, each set of textures has a draw that resolves the visibility buffer. This is how many
        /// of those belong to the models before it.
        first_resolve: u32,
    }

    /// The bounds of a clip over all its poses, for culling and LOD selection. Lengths are in model units.
    struct ClipInfo {
        /// The centre of the bounding sphere.
        center: Vec3,
        radius: f32,
        box_center: Vec3,
        duration_s: f32,
        box_half: Vec3,
        /// The duration times the highest speed of any point.
        travel: f32,
    }

    /// One LOD of one model. In a prepared model its offsets count from the model's own parts of the shared arrays, and in the
    /// GPU scene's table from the starts of those arrays.
    struct LodInfo {
        /// The index of its [`ModelInfo`].
        model: u32,
        /// One of the `SKINNING_` constants.
        skinning: u32,
        /// How far it strays from the exact surface, in model units.
        error: f32,
        first_vertex: u32,
        /// Where its [`RestVertex`]s start. If nothing animates the model, it is where its placed vertices start instead.
        first_source: u32,
        vertex_count: u32,
        first_step: u32,
        step_count: u32,
        first_bind: u32,
        /// The vec4s that a pose takes: three rows for each bind, then for each saved joint, then morph weights.
        /// 0 if nothing animates the model: its vertices were placed when it was prepared.
        palette_size: u32,
        /// The steps that write no palette entry. An actor's pose has three more vec4s for each: see [`PoseStep::local`].
        unbound_step_count: u32,
        /// Where in a pose an actor's workspace starts, after those. This field and the next are 0, and `palette_size` has no
        /// room for either, unless the model has actors.
        workspace_offset: u32,
        /// The invocations that blend an actor's pose: one for each step, for each morph and for each joint that IK may involve.
        blend_items: u32,
        /// Where in a pose its morph weights start, in vec4s. One more follows them, whose x and y are the two halves of the
        /// bits of the groups that have any weight: see [`VertexExtras::morph_groups`].
        morph_offset: u32,
        /// 0 if no morph moves this LOD.
        morph_count: u32,
        first_software_step: u32,
        /// The most steps that one character takes; 0 if the software rasteriser cannot draw this LOD.
        software_step_count: u32,
        /// 0 for a per-part LOD, whose triangles are counted as they are drawn.
        software_triangle_count: u32,
        /// The length of its triangles' longest edges, in model units and as large as any clip scales them: their root
        /// mean square, or a quarter of the longest if that is more.
        edge: f32,
        /// The first of its [`SharedPhases`] in the GPU scene's table. The rest pose's comes first, then each clip's.
        first_shared: u32,
        /// How many shared poses it has, over all clips and builds.
        shared_count: u32,
        /// For a per-part LOD, the model's parts and 1 for those without a number. For any other, 0.
        part_count: u32,
        /// Not 0 if all builds share its poses. It is then skinned at the model's own size, and each character scales that to
        /// the height and the width of its build.
        is_resized: u32,
        /// Where in a pose the parts are that nobody in that pose shows, in vec4s. Each float has the bits of 16 parts.
        unworn_offset: u32,
        /// Where its [`SoftwarePart`](super::SoftwarePart)s start.
        first_software_part: u32,
        /// Where its opacity micromaps start, if it has cut-outs: see `raster/software/micromap.glsl`.
        first_micromap: u32,
    }

    /// The evenly spaced phases of one clip at which characters of one LOD may share a pose.
    struct SharedPhases {
        /// Where these poses start in the table of shared poses. Each build has `count` of them, unless the LOD is resized.
        /// For a per-part LOD, each
        /// is followed by a bit for each part that someone in that pose shows.
        first_key: u32,
        count: u32,
    }

    /// The indices of one LOD that are drawn with one pipeline key; for a per-part LOD, those of one part.
    struct DrawRange {
        /// The index of the LOD in the GPU scene's table.
        lod: u32,
        first_index: u32,
        index_count: u32,
        /// [`ModelInfo::first_vertex`].
        vertex_offset: u32,
        /// 0 for lines and points.
        triangle_count: u32,
        /// The number of its part, or 0 if nobody can hide it.
        part: u32,
    }

    /// One joint of the walk that poses a skeleton, depth first.
    struct PoseStep {
        joint: u32,
        /// [`NONE`](super::NONE), [`PREVIOUS_STEP`], or where in the pose the parent was saved, in vec4s.
        parent: u32,
        /// Where in the pose to save this joint for later steps, or [`NONE`](super::NONE).
        save: u32,
        /// How many palette entries it writes, each with the next inverse bind matrix.
        bind_count: u32,
        /// Where in an actor's pose its blended local transform waits for the walk. That is the first palette entry that it will
        /// write, if it has one.
        local: u32,
    }

    /// The top three rows of an affine matrix.
    struct Affine {
        rows: [Vec4; 3],
    }

    /// The keys of one property in one clip. A clip has position, rotation and scale for each joint, then each morph.
    /// If there are morphs, one more track follows, whose value is the list of those that the clip gives any weight: their
    /// count, and then their indices.
    ///
    /// Times and values are floats in the keys of all models, except that a rotation outside a spline is two words: the
    /// three smallest components in 20 bits each, then the index of the largest in 2.
    struct KeyTrack {
        first_time: u32,
        key_count: u32,
        first_value: u32,
        interpolation: u32,
    }

    /// A vertex in bind space.
    struct RestVertex {
        position: Vec3,
        /// Octahedral, in two signed 16-bit numbers.
        normal: u32,
        /// Each influence has a palette entry in its top 16 bits, and a weight over 65,535 in the bottom 16. The
        /// strongest is first, and 0 ends the list.
        influences: UVec4,
    }

    /// Where a vertex's extra influences and morph deltas start. They end where the next vertex's start.
    struct VertexExtras {
        /// Influences after the fourth.
        first_influence: u32,
        first_morph: u32,
        /// Bit `m % 32` is set for each morph `m` that moves it. A pose without weight in any of those groups reads no deltas.
        morph_groups: u32,
    }

    /// What one morph adds to one vertex at weight 1.
    struct MorphDelta {
        position: [f32; 3],
        /// The change of the normal divided by [`NORMAL_REACH`], in signed 16-bit numbers: x and y here, and z in the bottom
        /// half of the next.
        normal_xy: u32,
        /// The morph's index is in the top half.
        normal_z_and_morph: u32,
        /// The change of the tangent divided by [`TANGENT_REACH`], in three signed 10-bit numbers.
        tangent: u32,
    }

    /// The attributes of a vertex that no pose changes.
    struct VertexAttributes {
        uv: Vec2,
        /// The square roots of linear red, green and blue, then alpha, a byte each from the lowest.
        color: u32,
        /// Metallic, roughness and tint weight, a byte each from the lowest, then the `SURFACE_` flags.
        surface: u32,
    }

    /// The attributes of a vertex that only some materials and characters need.
    struct VertexDetails {
        second_uv: Vec2,
        /// The tangent in bind space, as `pack_tangent` in `common/packing.glsl` packs it.
        tangent: u32,
        /// Its emission, as RGB9E5.
        glow: u32,
        /// A byte each from the lowest: its part, its material, a second material, and the share of that one. Parts and
        /// materials count from 1, as in an outfit.
        owner: u32,
        /// Multiplies `glow`, since RGB9E5 ends at 65,408.
        glow_scale: f32,
    }

    /// One of a material's textures, with its UV transform.
    struct TextureMap {
        /// The texture's u is the dot product of this with both UV sets, plus `offset`. `v` does the same for its v.
        u: Vec4,
        v: Vec4,
        offset: Vec2,
        /// Its slot in the texture table, or 0 if the material has no such texture. In a prepared model, slots count the model's
        /// own textures from 1.
        slot: u32,
        /// The scale of normals, or the strength of occlusion. For the base colour, 1 if its mipmaps hold coverage.
        amount: f32,
    }

    /// What a pipeline key's pixels need beyond their vertices. Each vertex has the index of one.
    struct MaterialInfo {
        /// By the `MAP_` constants.
        maps: [TextureMap; MAPS as usize],
        /// The least alpha that goes into the G-buffer, where the pipeline has an alpha test.
        alpha_cutoff: f32,
        pad0: u32,
        pad1: UVec2,
    }

    /// A posed vertex in model space.
    struct SkinnedVertex {
        position: Vec3,
        /// Octahedral, in two signed 16-bit numbers.
        normal: u32,
    }
}
