//! The structs of the arena, the one buffer of words that holds the tables of graphs and IK, and the actors' fades, IK goals and
//! supplied poses. Shaders read a struct with `READ_Name(at)`, and an element of an array with `ROW(Name, at, index)`.

use glam::{UVec2, Vec2, Vec3, Vec4};

super::define::shared! {
    constants {
        /// The most layers in a graph.
        MAX_LAYERS: u32 = 4;
        /// The most clips that one pose blends: three for each track.
        MAX_SAMPLES: u32 = 3 * super::MAX_TRACKS * MAX_LAYERS;
        /// Lengthens a tick's step of phase a hair, so that rounding never puts an event off to the next tick.
        STEP_MARGIN: f32 = 1.000_002;

        /// [`GraphParameter::kind`]: the host sets it.
        PARAMETER_SET: u32 = 0;
        /// [`GraphParameter::kind`]: the host sets it, and the transition that it allows clears it.
        PARAMETER_TRIGGER: u32 = 1;
        /// [`GraphParameter::kind`]: steering sets it to the agent's speed. Without steering, the host sets it.
        PARAMETER_SPEED: u32 = 2;
        /// [`GraphParameter::kind`]: steering sets it to the agent's rate of turn. Without steering, the host sets it.
        PARAMETER_TURN: u32 = 3;
        /// [`GraphParameter::kind`]: on a level, the distance to the nearest enemy in sight. Elsewhere the host sets this kind and
        /// the next four.
        PARAMETER_ENEMY_DISTANCE: u32 = 4;
        /// [`GraphParameter::kind`]: the angle to that enemy, to the left.
        PARAMETER_ENEMY_BEARING: u32 = 5;
        /// [`GraphParameter::kind`]: the density of the crowd around it.
        PARAMETER_DENSITY: u32 = 6;
        /// [`GraphParameter::kind`]: whether it has arrived.
        PARAMETER_ARRIVED: u32 = 7;
        /// [`GraphParameter::kind`]: whether it is held up, or has no route.
        PARAMETER_BLOCKED: u32 = 8;

        /// In [`GraphHeader::flags`]: the base layer's root motion moves the character.
        GRAPH_ROOT_MOTION: u32 = 1;
        /// In [`GraphHeader::flags`]: entering a state is reported as an event.
        GRAPH_REPORTS_STATES: u32 = 2;
        /// In [`GraphState::flags`]: its phase wraps around, instead of stopping at the end.
        STATE_LOOPS: u32 = 1;
        /// In [`GraphState::flags`]: its clips run backwards while its phase runs forwards.
        STATE_REVERSED: u32 = 2;
        /// In [`GraphTransition::flags`]: it waits for the state to reach `exit_phase`.
        TRANSITION_HAS_EXIT: u32 = 1;
        /// In [`GraphTransition::flags`]: the new state starts at the old one's phase.
        TRANSITION_KEEPS_PHASE: u32 = 2;
        /// In [`GraphTransition::flags`]: no other transition starts during its fade.
        TRANSITION_FINISHES: u32 = 4;

        /// Joints that a set of IK goals may involve, their ancestors included.
        MAX_IK_JOINTS: u32 = 48;
        /// [`IkSolver::kind`]: the links are the upper joint, the middle one and the tip.
        IK_TWO_BONE: u32 = 0;
        /// [`IkSolver::kind`]: the links run from the first joint to the tip.
        IK_CHAIN: u32 = 1;
        /// [`IkSolver::kind`]: one link.
        IK_LOOK_AT: u32 = 2;
        /// [`IkSolver::kind`]: the pelvis, then three links for each leg.
        IK_FEET: u32 = 3;
        /// A limb whose bend has a smaller sine than this counts as straight, and folds the way that its [`IkLink`]
        /// says.
        STRAIGHT_SINE: f32 = 0.1;
        /// The share of its past misses by which a chain aims beyond its target.
        CHAIN_MOMENTUM: f32 = 0.85;
    }

    /// An animation graph. From `parameters` on, each field is where one of its tables starts in the arena.
    struct GraphHeader {
        parameter_count: u32,
        layer_count: u32,
        flags: u32,
        /// Where its names start among the scene's: those of its states, then those of its markers.
        first_name: u32,
        parameters: u32,
        layers: u32,
        states: u32,
        nodes: u32,
        cells: u32,
        transitions: u32,
        conditions: u32,
        markers: u32,
        floats: u32,
    }

    /// An input of a graph.
    struct GraphParameter {
        kind: u32,
        /// The share of the way to its input that it moves in a tick.
        follow: f32,
    }

    /// One layer's state machine. Here and below, the index of a parameter may be [`NONE`](super::NONE).
    struct GraphLayer {
        /// Not 0 if it adds to the layers below.
        additive: u32,
        /// Where its mask starts among the graph's floats, with a weight for each joint and then each morph; or
        /// [`NONE`](super::NONE).
        mask: u32,
        weight: f32,
        weight_parameter: u32,
        /// The farthest that it can move the skin, in model units.
        swing: f32,
    }

    /// A state: a blend space of clips, which all play at one phase.
    struct GraphState {
        first_cell: u32,
        cell_count: u32,
        x_parameter: u32,
        y_parameter: u32,
        first_transition: u32,
        transition_count: u32,
        flags: u32,
        speed: f32,
        speed_parameter: u32,
        /// The ground speed that its strides are made to match.
        pace_parameter: u32,
        /// A character whose hash for this state is above `threshold` plays the state at this index instead, or one that
        /// follows from that in the same way.
        alternative: u32,
        threshold: u32,
    }

    /// A clip in a state's blend space.
    struct GraphNode {
        /// Its position in the blend space.
        at: Vec2,
        /// The clip, numbered as in a playback. [`NONE`](super::NONE) lets the layers below show.
        clip: u32,
        /// An additive layer adds the difference from the start of this clip.
        reference_clip: u32,
        duration_s: f32,
        /// The distance that the character covers in one cycle of the clip.
        stride: f32,
        /// Added to the state's phase.
        offset: u32,
        /// How far the skin moves as all of its weight goes to its neighbours.
        spread: f32,
        first_marker: u32,
        marker_count: u32,
        /// Where its root motion starts among the graph's floats. At even phases it holds the distance so far to the
        /// left, the distance ahead, and the turn.
        first_path: u32,
        path_count: u32,
    }

    /// A triangle of a blend space's nodes. A segment repeats its second node, and a single clip its first.
    struct GraphCell {
        a: u32,
        b: u32,
        c: u32,
    }

    /// A way out of a state.
    struct GraphTransition {
        to: u32,
        first_condition: u32,
        condition_count: u32,
        exit_phase: u32,
        flags: u32,
        fade_ticks: f32,
        easing: u32,
    }

    /// A transition's condition: that a parameter is from `low` to `high`.
    struct GraphCondition {
        parameter: u32,
        low: f32,
        high: f32,
    }

    /// A named moment of a node, as a phase of its state.
    struct GraphMarker {
        phase: u32,
        name: u32,
    }

    /// A clip that the host has replaced, and the cross-fade to what replaced it.
    struct Fade {
        /// This field and the next three are the old clip's [`CharacterPlayback`](super::CharacterPlayback).
        rate: UVec2,
        stop_at: UVec2,
        offset: u32,
        clip: u32,
        start: UVec2,
        duration_ns: f32,
        easing: u32,
    }

    /// A pose that the application gives. A [`SuppliedJoint`] for each joint follows.
    struct SuppliedHeader {
        /// The values of the three fields of the same names in its [`Actor`](super::Actor).
        deviation: f32,
        spill: f32,
        lod_errors: u32,
    }

    /// One joint of a supplied pose, relative to its parent, with the weight by which it replaces the animated joint.
    struct SuppliedJoint {
        rotation: Vec4,
        position: Vec3,
        weight: f32,
        scale: Vec3,
        pad: u32,
    }

    /// A set of IK goals. From `solvers` on, each field is where one of its tables starts.
    struct IkHeader {
        solver_count: u32,
        joint_count: u32,
        solvers: u32,
        joints: u32,
        links: u32,
        /// For each of the model's joints, its place among the [`IkJoint`]s or [`NONE`](super::NONE).
        places: u32,
        lod_errors: u32,
    }

    /// A joint that IK turns, or an ancestor of one. Parents come first, and a joint's index in this list is its place.
    struct IkJoint {
        joint: u32,
        /// Its parent's place, or [`NONE`](super::NONE).
        parent: u32,
    }

    /// One IK goal.
    struct IkSolver {
        kind: u32,
        first_link: u32,
        link_count: u32,
        steps: u32,
        /// A chain's tolerance in metres, or the farthest that a foot moves in model units.
        distance: f32,
        /// In model units: the farthest that it can move the skin, or how far from the origin a foot can be.
        swing: f32,
    }

    /// A joint of one goal.
    struct IkLink {
        /// A chain's joint stays near this rotation.
        neutral: Vec4,
        /// In the joint's space: a hinge, or 0 for a ball; the way that a limb bends; or the way that it looks.
        axis: Vec3,
        place: u32,
        /// The cosine and sine of half the largest turn.
        limit: Vec2,
        /// For a foot, the ankle's height at rest, in model units.
        height: f32,
        pad: u32,
    }

    /// One character's target for one goal, in the world.
    struct IkAim {
        target: Vec3,
        weight: f32,
        pole: Vec3,
        /// Not 0 if `pole` counts.
        has_pole: u32,
    }
}
