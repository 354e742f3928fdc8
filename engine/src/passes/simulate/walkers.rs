//! Moves the agents of a scene that has a level: it solves their flow fields, finds their neighbours and enemies, and walks them
//! over the navigation mesh. A tick records the same few dispatches however many walkers, groups and destinations there are.

use throng_shaders as shaders;
use throng_shaders::layout::{
    CONGESTION_TICKS, Congestion, EventRecord, FIELD_NODE_WORDS, FIELD_POLYGON_WORDS, FieldSolver, MAX_NEWS, NavParams,
    SOLVER_SIZE, WalkNeighbour, WalkParams,
};

use crate::gpu::recorder::{Call, Recorder};
use crate::gpu::{Buffer, Device, GpuError, Purpose, RawBuffer};
use crate::gpu_scene::Crowd;
use crate::passes::counting_sort::SortBins;
use crate::scene::navigation::{FieldState, Navigation};

/// A square of the neighbour grid is at least so many radii of the largest walker across.
const SQUARE_RADII: f32 = 4.0;
/// The square that lets people see 2 m ahead. A level for smaller walkers than the second number has smaller squares.
const PEOPLE_SQUARE_M: f32 = 1.4;
const PEOPLE_RADIUS_M: f32 = 0.2;
/// A flow field gets one more dispatch in each tick for so many nodes, so that it is solved in time after a change.
const NODES_PER_DISPATCH: u32 = 150_000;

pub(crate) struct WalkerSimulation {
    /// That of the level's being set, which all this is for.
    pub serial: u64,
    pub news: Buffer<EventRecord>,
    /// It may be more than `news` holds.
    pub news_count: Buffer<u32>,
    /// The tick that this frame's news count from; `None` if no tick ran.
    pub first_tick: Option<u64>,
    congestions: Buffer<Congestion>,
    pub solvers: Buffer<FieldSolver>,
    fields: Buffer<u32>,
    squares: SortBins,
    teams: Buffer<u32>,
    /// The walkers in the order of their squares.
    neighbours: Buffer<WalkNeighbour>,
    mesh: NavParams,
    params: WalkParams,
    agent_count: u32,
    field_count: u32,
}

impl WalkerSimulation {
    pub fn new(device: &Device, navigation: &Navigation) -> Result<Self, GpuError> {
        let (for_walkers, for_routes) =
            (&device.spending_on(Purpose::Characters), &device.spending_on(Purpose::Physics));
        Ok(Self {
            serial: navigation.serial,
            news: Buffer::new(for_routes, "walkers' news", MAX_NEWS as usize)?,
            news_count: Buffer::new(for_routes, "count of walkers' news", 1)?,
            first_tick: None,
            congestions: Buffer::new(for_routes, "congestion", 0)?,
            solvers: Buffer::new(for_routes, "flow fields' solvers", 0)?,
            fields: Buffer::new(for_routes, "flow fields", 0)?,
            squares: SortBins::new(for_walkers, "walkers' grid", 0)?,
            teams: Buffer::new(for_walkers, "teams in the walkers' grid", 0)?,
            neighbours: Buffer::new(for_walkers, "sorted walkers", 0)?,
            mesh: navigation.level.0.mesh.params,
            params: WalkParams {
                has_crossings: navigation.level.0.areas.iter().any(|area| area.is_crossing).into(),
                ..WalkParams::default()
            },
            agent_count: 0,
            field_count: 0,
        })
    }

    /// The buffers that last from tick to tick, in the order of a [`FieldState`]'s.
    pub fn field_state(&self) -> [&RawBuffer; 3] {
        [&self.congestions, &self.solvers, &self.fields]
    }

    /// Makes room for the frame's walkers and destinations, and uploads what a snapshot has brought.
    pub fn begin_frame(
        &mut self,
        recorder: &mut Recorder,
        navigation: &Navigation,
        agent_count: usize,
        restored: Option<&FieldState>,
    ) -> Result<(), GpuError> {
        let (tables, NavParams { node_count, polygon_count, radius_m, .. }) = (&navigation.tables, self.mesh);
        let side = (agent_count.isqrt() as u32 + 1).next_power_of_two().max(64);
        self.params = WalkParams {
            tables: tables.header,
            square_m: (SQUARE_RADII * tables.largest_radius_m)
                .max(PEOPLE_SQUARE_M * (radius_m / PEOPLE_RADIUS_M).min(1.0)),
            square_count: side * side,
            row_stride: side,
            has_teams: tables.has_teams.into(),
            has_crossings: self.params.has_crossings,
            ..WalkParams::default()
        };
        (self.agent_count, self.field_count, self.first_tick) = (agent_count as u32, tables.field_count() as u32, None);
        self.squares.resize(self.params.square_count as usize)?;
        self.teams.resize(if tables.has_teams { self.params.square_count as usize } else { 0 })?;
        self.neighbours.reserve(agent_count)?;
        let field_words =
            FIELD_NODE_WORDS as usize * node_count as usize + FIELD_POLYGON_WORDS as usize * polygon_count as usize;
        recorder.resize(&mut self.congestions, polygon_count as usize)?;
        recorder.resize(&mut self.solvers, tables.field_count())?;
        recorder.resize(&mut self.fields, tables.field_count() * field_words)?;
        if let Some(FieldState { congestions, solvers, fields }) = restored {
            for (buffer, bytes) in self.field_state().into_iter().zip([congestions, solvers, fields]) {
                recorder.upload_pieces(buffer, std::iter::once((0, &bytes[..])))?;
            }
        }
        recorder.fill(&[&self.news_count], 0);
        Ok(())
    }

    /// Runs tick number `tick`, which is the frame's `tick_in_frame`.
    pub fn tick(
        &mut self,
        recorder: &mut Recorder,
        crowd: Crowd,
        tick: u64,
        tick_in_frame: u32,
    ) -> Result<(), GpuError> {
        self.first_tick = Some(tick - u64::from(tick_in_frame));
        self.params = WalkParams { tick: tick as u32, tick_in_frame, ..self.params };
        self.solve_routes(recorder, crowd)?;
        if self.agent_count == 0 {
            return Ok(());
        }
        self.sort_into_squares(recorder, crowd)?;
        let kernel = |shader| crowd.actors.level.bind(self.kernel(shader, crowd, 0));
        let with_grid =
            |shader| kernel(shader).read("squares", &self.squares.counts).read("neighbours", &self.neighbours);
        if self.params.has_teams != 0 {
            with_grid(&shaders::SIMULATE_WALKERS_SENSE_COMP)
                .read("teams", &self.teams)
                .dispatch(recorder, self.agent_count)?;
        }
        kernel(&shaders::SIMULATE_WALKERS_ROUTE_COMP)
            .read("solvers", &self.solvers)
            .read("fields", &self.fields)
            .write("congestions", &self.congestions)
            .dispatch(recorder, self.agent_count)?;
        with_grid(&shaders::SIMULATE_WALKERS_WALK_COMP)
            .write("news_count", &self.news_count)
            .write("news", &self.news)
            .dispatch(recorder, self.agent_count)
    }

    /// A kernel that includes `simulate/walkers/walkers.glsl`, with what that binds.
    fn kernel<'a>(&self, shader: &'static shaders::Shader, crowd: Crowd<'a>, round: u32) -> Call<'a> {
        let call = crowd.actors.bind(Call::compute(shader)).push(&WalkParams { round, ..self.params });
        call.access("agents", &crowd.actors.agents).access("walkers", &crowd.actors.walkers)
    }

    fn solve_routes(&self, recorder: &mut Recorder, crowd: Crowd) -> Result<(), GpuError> {
        if self.params.tick.is_multiple_of(CONGESTION_TICKS) {
            let call = crowd.actors.bind_level(Call::compute(&shaders::SIMULATE_WALKERS_CONGEST_COMP));
            call.write("congestions", &self.congestions).dispatch(recorder, self.mesh.polygon_count)?;
        }
        for round in (0..=self.mesh.node_count / NODES_PER_DISPATCH).filter(|_| self.field_count > 0) {
            crowd
                .actors
                .level
                .bind(self.kernel(&shaders::SIMULATE_WALKERS_SOLVE_COMP, crowd, round))
                .read("headers", &crowd.characters.headers)
                .read("transforms", &crowd.characters.transforms)
                .read("congestions", &self.congestions)
                .write("solvers", &self.solvers)
                .write("fields", &self.fields)
                .dispatch(recorder, self.field_count * SOLVER_SIZE)?;
        }
        Ok(())
    }

    fn sort_into_squares(&self, recorder: &mut Recorder, crowd: Crowd) -> Result<(), GpuError> {
        let bin = |round| {
            self.kernel(&shaders::SIMULATE_WALKERS_BIN_COMP, crowd, round)
                .write("squares", &self.squares.counts)
                .write("teams", &self.teams)
                .write("neighbours", &self.neighbours)
        };
        recorder.fill(&[&self.squares.counts, &self.teams], 0);
        bin(0).dispatch(recorder, self.agent_count)?;
        self.squares.prefix_sum(recorder)?;
        bin(1).dispatch(recorder, self.agent_count)
    }
}
