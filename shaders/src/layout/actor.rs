//! Actors, the characters that do more than play one clip where the host put them, and agents, the actors that the
//! device moves.

use glam::{UVec2, Vec2, Vec3};

use super::{Affine, NavParams};

super::define::shared! {
    constants {
        /// Graphs and steering advance this many times a second.
        TICKS_PER_S: u32 = 60;
        /// The most states that one layer of a graph blends at once. A further transition waits for a fade to end.
        MAX_TRACKS: u32 = 4;
        /// The bits of a character's handle that are its slot, from the lowest.
        SLOT_BITS: u32 = 24;
        /// A flag in [`PoseJob::clip`](super::PoseJob::clip): the other bits are the index of the [`Actor`] to pose,
        /// not a clip.
        JOB_ACTOR: u32 = 1 << 31;

        /// The scale of an attachment that no view needs: too small to be drawn.
        UNPLACED_SCALE: f32 = 1e-12;

        /// The side, in squares, of the blocks for which a terrain keeps its steepest slope.
        SLOPE_BLOCK: u32 = 4;

        /// [`Agent::mode`]: only root motion moves it.
        MOVE_BY_ROOT: u32 = 1;
        /// [`Agent::mode`]: `wish` is a velocity.
        MOVE_AT_VELOCITY: u32 = 2;
        /// [`Agent::mode`]: `wish` is a place.
        MOVE_TO_GOAL: u32 = 3;
        /// [`Agent::mode`]: it follows the orders of its [`Walker`](super::Walker)'s group.
        MOVE_IN_GROUP: u32 = 4;
        /// The most neighbours that an agent considers in one square of the grid.
        MAX_NEIGHBOURS: u32 = 128;
        /// The largest radius of size class 0. Agents are grouped by radius into classes, each twice as large as the
        /// one before and with a grid of its own. Class 12 reaches 0.35 m, a little more than a person's radius.
        SMALLEST_CLASS_M: f32 = 0.35 / 4096.0;
        /// The share of the angle to its wanted heading that an agent turns in a tick.
        TURN_SHARE: f32 = 0.15;
        /// The share of an overlap by which each of two agents gives way in a tick.
        GIVE_WAY_SHARE: f32 = 0.4;

        /// The share of its speed at which an agent presses on towards its goal, however many are in its way.
        PRESS_ON_SHARE: f32 = 0.5;
        /// While an agent presses on, the most that it moves aside for each metre that it gains.
        STEEPEST_SIDESTEP: f32 = 1.5;
        /// When two agents overlap, one that is at its goal gives way by this share more, and one on its way by as much
        /// less.
        SETTLED_GIVE_WAY: f32 = 0.9;

        /// A flag in [`EventRecord::what`]: the event is a marker, not the entry into a state.
        EVENT_MARKER: u32 = 1 << 31;
        /// A flag in [`EventRecord::what`]: the event is a walker's, and the other bits are one of the `NEWS_` constants.
        EVENT_NEWS: u32 = 1 << 30;
        /// The bit of [`EventRecord::what`] at which the layer starts. Below it is the index of the event's name.
        EVENT_LAYER_SHIFT: u32 = 28;
    }

    /// A character's animation beyond its playback. `graph`, the fields from `fades` to `supplied`, and `lod_errors`
    /// are offsets into the arena, or 0 for none.
    struct Actor {
        /// Its character's handle, or 0 for a free slot.
        handle: UVec2,
        /// A [`GraphHeader`](super::GraphHeader).
        graph: u32,
        /// Its state machine in that graph: the index of its first [`GraphLayerState`], or 0 for none.
        machine: u32,
        /// A count, then [`Fade`](super::Fade)s from the newest.
        fades: u32,
        /// An [`IkHeader`](super::IkHeader).
        ik: u32,
        /// An [`IkAim`](super::IkAim) for each of its goals.
        aims: u32,
        /// A [`SuppliedHeader`](super::SuppliedHeader).
        supplied: u32,
        /// The index of its [`Agent`] plus 1, or 0.
        agent: u32,
        /// How far its pose may be from its playback's, in model units. The device writes this field and the next two
        /// in each frame.
        deviation: f32,
        /// How far it may reach beyond [`ModelInfo::loose_reach`](super::ModelInfo::loose_reach).
        spill: f32,
        /// One float for each LOD: the error that the LOD adds by lacking joints which this actor turns.
        lod_errors: u32,
    }

    /// A state that a character is in, or is leaving.
    struct GraphTrack {
        /// The transition that led here in the low 16 bits, and the ticks since then in the high 16.
        entry: u32,
        phase: u32,
        /// How far the last tick moved the phase.
        step: u32,
    }

    /// One character's value of a parameter: as it was set, and as it has been smoothed.
    struct GraphValue {
        input_value: f32,
        value: f32,
        /// The smoothed value one tick earlier.
        previous: f32,
    }

    /// One layer of one character's state machine.
    struct GraphLayerState {
        track_count: u32,
        /// From the newest, which is the current state. The others are fading out.
        tracks: [GraphTrack; MAX_TRACKS as usize],
        /// The index of the character's first [`GraphValue`]. It is the same in each of its layers.
        first_value: u32,
        /// Chooses among the alternatives of its states. It too is the same in each layer.
        seed: u32,
    }

    /// A character that the device moves, by steering or by root motion. Two-dimensional vectors are x and z.
    struct Agent {
        position: Vec3,
        /// One of the `MOVE_` constants; 0 for a free slot.
        mode: u32,
        /// Its position one tick earlier.
        previous: Vec3,
        speed_m_s: f32,
        /// Where its +Z points.
        heading: Vec2,
        /// What rounding has left out of its position, for compensated summation.
        remainder: Vec2,
        /// A velocity or a goal, as `mode` says.
        wish: Vec2,
        /// How fast it turned in the last tick.
        turn_rad_s: f32,
        /// Metres in a model unit.
        scale: f32,
        top_speed_m_s: f32,
        acceleration_m_s2: f32,
        top_turn_rad_s: f32,
        radius_m: f32,
    }

    /// An agent as its neighbours see it during a tick.
    struct Neighbour {
        position: Vec2,
        /// The agent's radius, negated while it is nearly at a standstill.
        radius_m: f32,
        agent: u32,
    }

    /// The frame's constants for the actors' kernels.
    struct ActorParams {
        /// The scene's clock in nanoseconds, with the low word in `x`.
        now: UVec2,
        /// Where the terrain's first height is.
        terrain_origin: Vec2,
        /// The number of the terrain's heights along x and z; 0 without a terrain.
        terrain_size: UVec2,
        terrain_spacing_m: f32,
        /// The terrain's steepest rise over run.
        terrain_slope: f32,
        /// Where `now` lies between the last two ticks, from 0 to 1.
        tick_fraction: f32,
        actor_count: u32,
        agent_count: u32,
        /// The neighbour grid wraps around after this many squares, a power of two.
        grid_side: u32,
        /// A bit for each class of radius that any agent has had.
        classes: u32,
        event_capacity: u32,
        /// Not 0 if the host will read transforms, so that unseen attachments need theirs.
        places_unseen: u32,
        /// Not 0 if any model has builds, whose legs differ in length.
        has_builds: u32,
        mesh: NavParams,
    }

    /// A state that a character's graph entered, a marker that it passed, or news of its route.
    struct EventRecord {
        handle: UVec2,
        /// The handle of its nearest enemy, or 0.
        other: UVec2,
        /// Which of this frame's ticks it happened in.
        tick: u32,
        what: u32,
    }

    /// Push constants of the kernels that find joints. They take a list of [`Attachment`]s a run at a time.
    struct AttachParams {
        first: u32,
        count: u32,
        /// The [`Attachment::depth`] of those to take.
        depth: u32,
        /// The vec4s that each has of the workspace.
        workspace_rows: u32,
    }

    /// A character that is attached to another's joint, or a joint query from a light, an emitter, a cloth or the host.
    struct Attachment {
        joint_from_child: Affine,
        child: u32,
        parent: u32,
        joint: u32,
        /// Its depth in the chain of attachments, from 1 when the parent is attached to nothing. It is 0 for a free
        /// slot, and [`NONE`](super::NONE) for a joint query.
        depth: u32,
        /// How far from the parent's origin the child reaches, in its model units; 0 to place it even when unseen.
        reach: f32,
        /// How much farther a light on the joint shines.
        range_m: f32,
        pad: UVec2,
    }
}
