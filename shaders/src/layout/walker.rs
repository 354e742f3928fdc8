//! Walkers, the agents of a scene that has a level, and the solvers of their flow fields.

use glam::{UVec2, Vec2, Vec3};

super::define::shared! {
    constants {
        /// [`Walker::polygon`]: the host has placed it, and the device has yet to look for its floor.
        POLYGON_UNKNOWN: u32 = u32::MAX - 1;

        /// [`Walker::flags`]: a source has made it, and it waits unseen until there is room.
        WALKER_ENTERING: u32 = 1;
        /// [`Walker::flags`]: it has gone out through a destination, and waits unseen for the host to despawn it.
        WALKER_LEFT: u32 = 2;
        /// [`Walker::flags`]: no route leads to its destination.
        WALKER_STRANDED: u32 = 4;
        /// [`Walker::flags`]: it has reached its destination.
        WALKER_AT_GOAL: u32 = 8;
        /// [`Walker::flags`]: it stands behind others that have, and can get no nearer.
        WALKER_QUEUED: u32 = 16;
        /// [`Walker::flags`]: it has found its place at the destination, and stays there even if it is nudged.
        WALKER_STOPPED: u32 = 32;
        /// [`Walker::flags`]: it has left the flow field, and heads straight for its place in a formation.
        WALKER_FORMING: u32 = 64;
        /// [`Walker::flags`]: it has been held up for so long that it squeezes past others. Its neighbours see the bits up to this.
        WALKER_SQUEEZING: u32 = 128;
        /// [`Walker::flags`]: its arrival has been reported since its group's last order.
        WALKER_TOLD_ARRIVAL: u32 = 256;
        /// [`Walker::flags`]: one with the same errand is close, and heads for it.
        WALKER_PRESSED: u32 = 512;
        /// [`Walker::flags`] has, in three bits from this one, the number of the spot that it has chosen in a box, or 0.
        WALKER_SPOT_SHIFT: u32 = 10;
        /// [`Walker::flags`]: it stands before a closed crossing.
        WALKER_WAITING: u32 = 1 << 13;
        /// [`Walker::flags`]: it is on a crossing that has closed.
        WALKER_HURRYING: u32 = 1 << 14;
        /// [`Walker::flags`] has, from this bit up, the number of the stop of a tour that it is bound for, or 0.
        WALKER_STOP_SHIFT: u32 = 16;

        /// A walker's event, and the number of its bit in [`Walker::news`].
        NEWS_ENTERED: u32 = 0;
        /// As [`NEWS_ENTERED`].
        NEWS_STRANDED: u32 = 1;
        /// As [`NEWS_ENTERED`].
        NEWS_ARRIVED: u32 = 2;
        /// As [`NEWS_ENTERED`].
        NEWS_LEFT: u32 = 3;
        /// The most walkers' events that one frame reports. The others wait for a later frame.
        MAX_NEWS: u32 = 4096;

        /// A walker reads its flow field once in so many ticks.
        ROUTE_TICKS: u32 = 6;
        /// It looks for the nearest enemy once in so many.
        SENSE_TICKS: u32 = 8;
        /// The polygons' congestion is brought up to date once in so many.
        CONGESTION_TICKS: u32 = 30;
        /// The value of a sensed distance when there is no enemy in sight.
        NO_ENEMY_M: f32 = 1000.0;
        /// A walker that has hardly moved for this long counts as blocked.
        BLOCKED_AFTER_S: f32 = 1.0;

        /// The words that a flow field has for each node of the mesh. `simulate/walkers/field.glsl` lays them out.
        FIELD_NODE_WORDS: u32 = 9;
        /// The words that it has for each polygon.
        FIELD_POLYGON_WORDS: u32 = 3;
        /// The invocations that solve one flow field, each of which takes one item of a batch.
        SOLVER_SIZE: u32 = 256;
        /// A goal within a polygon's square has this many steps along each side.
        GOAL_STEPS: f32 = 32767.0;
    }

    /// What an [`Agent`](super::Agent) has on a level, at the same index. Two-dimensional vectors are x and z.
    struct Walker {
        /// Its character's handle.
        handle: UVec2,
        /// The handle of the nearest enemy in sight, or 0.
        enemy_handle: UVec2,
        /// From its feet to that enemy's.
        enemy_offset: Vec3,
        /// That enemy's agent.
        enemy: u32,
        /// Where its route leads, as a unit vector; zero while it has nowhere to go.
        way: Vec2,
        /// A running mean of its way after making room for others. It steps in this direction.
        intent: Vec2,
        /// What is left of a push from the application, in metres a second.
        shove: Vec2,
        /// Where it turns while it stands; zero for nowhere.
        facing: Vec2,
        /// The polygon that it is on, [`NONE`](super::NONE) or [`POLYGON_UNKNOWN`].
        polygon: u32,
        /// The `WALKER_` bits.
        flags: u32,
        /// The events that it has yet to report.
        news: u32,
        /// The [`WalkGroup::revision`](super::WalkGroup::revision) that it has acted on.
        order_seen: u32,
        /// How far it still has to go.
        remaining_m: f32,
        /// For how long it has hardly moved although it wants to.
        blocked_s: f32,
        /// Persons a square metre, around it and just ahead.
        density: f32,
        /// From 0 to 1, as it has had an enemy in sight lately. It is the weight of the IK goals that aim at that.
        attention: f32,
        /// Walkers with the same number here are bound for the same place.
        errand: u32,
        team: u32,
        /// The low bits of the number of the tick in which it entered or left.
        passage_tick: u32,
        /// Where its [`WalkGroup`](super::WalkGroup) is in the arena, or 0. The host writes this field and all that follow.
        group: u32,
        /// Its place in the group's formation.
        rank: u32,
        time_gap_s: f32,
        /// A bit for each of its IK goals that aims at the nearest enemy.
        aimed_goals: u32,
        /// How far above that enemy's feet they aim.
        aim_height_m: f32,
    }

    /// A walker as its neighbours see it during a tick.
    struct WalkNeighbour {
        position: Vec3,
        radius_m: f32,
        /// Its way in two signed 12-bit numbers, and above them its flags.
        way_and_flags: u32,
        remaining_m: f32,
        errand: u32,
        agent: u32,
    }

    /// How crowded a polygon is. The sums are in fixed point, so that the order of adding does not matter.
    struct Congestion {
        /// The floor that its walkers have had to themselves, summed over their reports.
        taken: u32,
        /// The same, with each report weighted by its excess density.
        weighted: u32,
        /// By how many persons a square metre it has lately been denser than free walking allows.
        excess: f32,
    }

    /// The state of the work on one flow field, which is spread over ticks.
    struct FieldSolver {
        /// Where its destination is, if that is a point or a character.
        target: Vec3,
        /// The [`Route::generation`](super::Route::generation) that all this is about.
        generation: u32,
        /// Where that character faces.
        target_heading: Vec2,
        /// The copy of the field that walkers read, plus 1; 0 until the first has been solved.
        published: u32,
        /// The changes to the level and the destination that the latest solve has taken in.
        revision: u32,
        phase: u32,
        /// The first item of the phase's next batch.
        cursor: u32,
        /// The number of the round, and of the nodes that it and the next have.
        round: u32,
        count: u32,
        next_count: u32,
        /// Only distances up to this are settled in this round.
        threshold: f32,
        /// The bits of the least distance that this round has found.
        least: u32,
        /// The ticks since the latest solve began.
        age: u32,
        /// The batches that it has taken, and that the last whole one took.
        batches: u32,
        last_batches: u32,
        /// Not 0 if a change started it, and so it runs as fast as it may.
        is_urgent: u32,
        /// The level's count of nudges as it last was, and in the bits below that the ticks for which it has been so.
        calm: u32,
    }

    /// Push constants of the walkers' kernels.
    struct WalkParams {
        /// The low bits of the tick's number.
        tick: u32,
        /// Which of this frame's ticks it is.
        tick_in_frame: u32,
        /// Which of a kernel's dispatches within the tick this is.
        round: u32,
        /// Where the [`LevelTables`](super::LevelTables) are in the arena.
        tables: u32,
        /// The side of a square of the neighbour grid.
        square_m: f32,
        /// The number of squares, a power of two, and how far apart the rows start.
        square_count: u32,
        row_stride: u32,
        /// Not 0 if any group has a team.
        has_teams: u32,
        /// Not 0 if the level has crossings.
        has_crossings: u32,
    }
}
