//! The command line.

use std::path::PathBuf;

use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};

use crate::desc::{Demo, MotionDesc};
use crate::flags::{DeviceArgs, DrawArgs, FileArgs, ShowArgs};
use crate::values::{ending, not_negative, positive, share, tenths};

const EXAMPLES: &str = "\
Examples:
  throng-sandbox                                   the built-in crowd, sized for your device
  throng-sandbox crowd --model Fox.glb --count 100000 --vsync off
  throng-sandbox view Knight.glb --clip Walking_A
  throng-sandbox crowd --model Knight.glb --clips dance.bvh
  throng-sandbox crowd --model pack/hero.fbx --clips pack --texture pack/red.png --texture pack/blue.png
  throng-sandbox prepare Knight.glb                writes Knight.throng, which loads at once
  throng-sandbox demo lights --quality high --save lights.toml
  throng-sandbox run lights.toml --record lights.mp4 --fps 30 --seconds 10
  throng-sandbox stress --model Fox.glb --budget-ms 16.7 --output before
  throng-sandbox compare before.json after.json --check
  throng-sandbox selftest --output report.json     what a bug report attaches
  throng-sandbox crowd --headless --frames 30 --capture crowd.rdc --trace crowd.json";

const STRESS_EXAMPLES: &str = "\
Examples:
  throng-sandbox stress --budget-ms 16.7           the town
  throng-sandbox stress builtin:stadium --size 1920x1080
  throng-sandbox stress --model Knight.glb --budget-ms 8 --size 1920x1080 --quality high --output knights
  throng-sandbox stress market.toml --crowd shoppers --percentile 99 --frames 300";

const COMPARE_EXAMPLES: &str = "\
Examples:
  throng-sandbox compare before.json after.json
  throng-sandbox compare main.json branch.json --check --tolerance 5";

const RUN_EXAMPLES: &str = "\
Examples:
  throng-sandbox demo particles --save camp.toml   a file to start from
  throng-sandbox run camp.toml                     it reloads whenever you save it
  throng-sandbox run camp.toml --record camp.mp4   a film along the camera's path
  throng-sandbox run camp.toml --record frames --frames 300";

const SIMULATE_EXAMPLES: &str = "\
Examples:
  throng-sandbox simulate station.toml --seconds 120 --output paths.csv
  throng-sandbox simulate builtin:routes --count 200 --every 1
  throng-sandbox simulate station.toml --seconds 60 --output first.csv --snapshot minute.snapshot
  throng-sandbox simulate station.toml --seconds 60 --output second.csv --restore minute.snapshot";

/// Stress-tests, views and benchmarks crowds of animated characters. With no command, it runs `crowd`.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub crowd: CrowdArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Show a varied, animated crowd
    Crowd(CrowdArgs),
    /// Show one model, framed and lit
    View(ViewArgs),
    /// Show one feature of the engine at work
    Demo(DemoArgs),
    /// Show a scene file
    #[command(after_help = RUN_EXAMPLES)]
    Run(RunArgs),
    /// Run a scene file without pictures, and write everyone's paths as CSV
    #[command(after_help = SIMULATE_EXAMPLES)]
    Simulate(SimulateArgs),
    /// Find the largest crowd that holds a frame budget
    #[command(after_help = STRESS_EXAMPLES)]
    Stress(StressArgs),
    /// Show what differs between two reports of `stress`, beyond the noise
    #[command(after_help = COMPARE_EXAMPLES)]
    Compare(CompareArgs),
    /// List the Vulkan devices, and what each lacks
    Devices(DevicesArgs),
    /// List what a file holds and what it costs, without Vulkan
    Inspect(InspectArgs),
    /// Write a model with its LODs and compressed textures as one file, which loads at once
    Prepare(PrepareArgs),
    /// Print posed geometry as JSON, or export it
    Pose(PoseArgs),
    /// Time the benchmark scene, and print one line of JSON
    Bench(BenchArgs),
    /// Check the kernels and the pictures on this device, time the standard scenes, and write a report
    #[cfg_attr(not(feature = "selftest"), allow(dead_code, reason = "the command only says that it is missing"))]
    Selftest(SelftestArgs),
    /// Print an SVG plot of the times in several lines of `bench` against their counts
    Plot(PlotArgs),
}

#[derive(Args)]
pub struct CrowdArgs {
    /// How many characters in all [default: to suit the device]
    #[arg(long, value_name = "N")]
    pub count: Option<usize>,
    #[command(flatten)]
    pub members: MemberArgs,
    #[command(flatten)]
    pub show: ShowArgs,
}

#[derive(Args)]
pub struct ClipFiles {
    /// Add the clips of a file, a folder or a quoted pattern; repeat it for more. A file's only motion is named after the file
    #[arg(long = "clips", value_name = "PATH")]
    pub paths: Vec<PathBuf>,
}

/// The flags that say what the default crowd's members are.
#[derive(Args, Default, PartialEq)]
pub struct MemberArgs {
    /// A glTF, FBX, OBJ, BVH, wardrobe or prepared file; repeat it for a mixed crowd [default: the built-in population]
    #[arg(long, value_name = "FILE")]
    pub model: Vec<PathBuf>,
    /// Add the clips of a file, a folder or a quoted pattern to each model, for the crowd to play; repeat it for more
    #[arg(long, value_name = "PATH")]
    pub clips: Vec<PathBuf>,
    /// Dress each model in this picture; repeat it for a mixed crowd
    #[arg(long, value_name = "FILE")]
    pub texture: Vec<PathBuf>,
    /// The clip that all play on the spot, by name or index [default: they walk, run, wait and wave]
    #[arg(long)]
    pub clip: Option<String>,
    /// An animation graph for all to run; they are steered if it has a parameter named `speed`
    #[arg(long, value_name = "FILE.toml", conflicts_with = "clip")]
    pub graph: Option<PathBuf>,
    /// Skin with dual quaternions, which keep a twisted limb's girth
    #[arg(long)]
    pub dual_quaternion: bool,
    /// Leave out the fountains of sparks
    #[arg(long)]
    pub no_particles: bool,
    /// Another arrangement of the crowd [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u32>,
}

#[derive(Args)]
pub struct ViewArgs {
    /// A glTF, FBX, OBJ, BVH, wardrobe or prepared file
    pub file: PathBuf,
    #[command(flatten)]
    pub clips: ClipFiles,
    /// The clip to play, by name or index [default: the first of --clips, or of the model]
    #[arg(long)]
    pub clip: Option<String>,
    /// Dress the model in this picture
    #[arg(long, value_name = "FILE")]
    pub texture: Option<PathBuf>,
    #[command(flatten)]
    pub motion: MotionDesc,
    #[command(flatten)]
    pub show: ShowArgs,
}

#[derive(Args)]
pub struct DemoArgs {
    /// Which one
    #[arg(value_enum)]
    pub name: Demo,
    /// How many characters in all, which the crowds share in proportion [default: as the scene has them]
    #[arg(long, value_name = "N")]
    pub count: Option<usize>,
    /// For `retarget`: a BVH, glTF or FBX file of a humanoid, whose clip all play [default: the built-in character]
    #[arg(long, value_name = "FILE")]
    pub motion: Option<PathBuf>,
    /// For `retarget`: the clip, by name or index [default: Run, or the first of --motion]
    #[arg(long)]
    pub clip: Option<String>,
    #[command(flatten)]
    pub show: ShowArgs,
}

#[derive(Args)]
pub struct RunArgs {
    /// A scene file, or builtin:NAME for a demo; docs/scenes.md has the format
    #[arg(value_name = "SCENE.toml")]
    pub file: PathBuf,
    /// How many characters in all, which the crowds share in proportion [default: as the scene has them]
    #[arg(long, value_name = "N")]
    pub count: Option<usize>,
    #[command(flatten)]
    pub show: ShowArgs,
}

#[derive(Args)]
pub struct SimulateArgs {
    /// A scene file, or builtin:NAME for a demo; docs/levels.md has the format
    #[arg(value_name = "SCENE.toml")]
    pub file: PathBuf,
    /// How many characters in all, which the crowds share in proportion [default: as the scene has them]
    #[arg(long, value_name = "N")]
    pub count: Option<usize>,
    /// How long to simulate. It ends sooner once everyone has left
    #[arg(long, value_name = "S", default_value_t = 60.0, value_parser = tenths, allow_negative_numbers = true)]
    pub seconds: f64,
    /// The time from one set of rows to the next
    #[arg(long, value_name = "S", default_value_t = 0.1, value_parser = tenths, allow_negative_numbers = true)]
    pub every: f64,
    /// Where the paths go [default: standard output]
    #[arg(long, value_name = "FILE.csv", value_parser = ending("csv"))]
    pub output: Option<PathBuf>,
    /// Save the simulation as it is at the end
    #[arg(long, value_name = "FILE")]
    pub snapshot: Option<PathBuf>,
    /// Go on from a snapshot of this scene
    #[arg(long, value_name = "FILE")]
    pub restore: Option<PathBuf>,
    /// Device memory for everything [default: what the device has for this process]
    #[arg(long, value_name = "MIB")]
    pub device_memory: Option<u32>,
    /// Run this copy of the engine's shaders/glsl; needs the feature hot-reload
    #[arg(long, value_name = "DIR")]
    pub shaders: Option<PathBuf>,
    #[command(flatten)]
    pub device: DeviceArgs,
    #[command(flatten)]
    pub files: FileArgs,
}

#[derive(Args)]
pub struct StressArgs {
    /// A scene file, or builtin:NAME for a demo [default: builtin:town; with --model and the like, the scene of `crowd`]
    #[arg(value_name = "SCENE.toml", conflicts_with = "MemberArgs")]
    pub scene: Option<PathBuf>,
    /// The time that a frame may take
    #[arg(long, value_name = "MS", default_value_t = 16.7, value_parser = positive, allow_negative_numbers = true)]
    pub budget_ms: f64,
    /// A crowd holds the budget if this share of its frames do, of which 60 are timed unless --frames says otherwise
    #[arg(long, value_name = "PERCENT", default_value_t = 95, value_parser = clap::value_parser!(u8).range(1..=100))]
    pub percentile: u8,
    /// Frames before the timed ones, for each crowd
    #[arg(long, value_name = "K", default_value_t = 5)]
    pub warmup: u32,
    /// Try no more characters than this [default: as many as there is memory for]
    #[arg(long, value_name = "N")]
    pub most: Option<usize>,
    /// The scene's crowd whose count is varied [default: a file's largest, and all of a demo's]
    #[arg(long, value_name = "NAME", requires = "scene")]
    pub crowd: Option<String>,
    /// Vary all of a file's crowds, in proportion
    #[arg(long, requires = "scene", conflicts_with = "crowd")]
    pub all_crowds: bool,
    /// Write NAME.json, NAME.csv and NAME.svg [default: stress, or the first free of stress-2 and so on]
    #[arg(long, value_name = "NAME")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub members: MemberArgs,
    #[command(flatten)]
    pub draw: DrawArgs,
}

#[derive(Args)]
pub struct CompareArgs {
    /// The report to hold the other against
    #[arg(value_name = "A.json")]
    pub before: PathBuf,
    /// The report to check
    #[arg(value_name = "B.json")]
    pub after: PathBuf,
    /// A smaller change is taken for noise between runs
    #[arg(long, value_name = "PERCENT", default_value_t = 10.0, value_parser = not_negative, allow_negative_numbers = true)]
    pub tolerance: f32,
    /// Exit with status 1 if B is worse, or is of another scene or other settings than A
    #[arg(long)]
    pub check: bool,
}

#[derive(Args)]
pub struct DevicesArgs {
    /// Print JSON instead of text
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct InspectArgs {
    /// A glTF, FBX, OBJ, BVH, wardrobe or prepared file
    pub file: PathBuf,
    #[command(flatten)]
    pub clips: ClipFiles,
    /// Print JSON instead of text
    #[arg(long)]
    pub json: bool,
    /// List the LODs and the costs even of a model that takes long to prepare, with over 500,000 vertices
    #[arg(long)]
    pub levels: bool,
    #[command(flatten)]
    pub files: FileArgs,
}

#[derive(Args)]
pub struct PrepareArgs {
    /// A glTF, FBX, OBJ, wardrobe or prepared file
    pub file: PathBuf,
    #[command(flatten)]
    pub clips: ClipFiles,
    /// Dress the model in this picture
    #[arg(long, value_name = "FILE")]
    pub texture: Option<PathBuf>,
    /// Leave out the mesh or node of this name; repeat it for more
    #[arg(long, value_name = "NAME")]
    pub hide: Vec<String>,
    /// Take the travel out of its clips, as root motion, which a steered crowd needs
    #[arg(long)]
    pub root_motion: bool,
    /// Skin with dual quaternions, which keep a twisted limb's girth
    #[arg(long)]
    pub dual_quaternion: bool,
    /// Where it goes [default: the model's name with .throng, in this folder]
    #[arg(long, value_name = "FILE.throng", value_parser = ending("throng"))]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub files: FileArgs,
}

#[derive(Args)]
pub struct PoseArgs {
    /// A glTF, FBX, OBJ, BVH, wardrobe or prepared file
    pub file: PathBuf,
    #[command(flatten)]
    pub clips: ClipFiles,
    /// `rest`, or CLIP:SECONDS with a clip's name or index; repeat it for more poses
    #[arg(long, default_value = "rest", value_parser = pose_time)]
    pub at: Vec<PoseTime>,
    /// Use the CPU reference of the kernels, and no Vulkan
    #[arg(long, conflicts_with_all = ["device", "validate", "pretend"])]
    pub cpu: bool,
    /// Write the one pose as an OBJ mesh instead of printing it
    #[arg(long, value_name = "FILE.obj", value_parser = ending("obj"))]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub files: FileArgs,
    #[command(flatten)]
    pub device: DeviceArgs,
}

#[derive(Args)]
pub struct BenchArgs {
    /// The character. Given several times, the crowd takes them in turn [default: the built-in one]
    #[arg(long = "model", value_name = "FILE")]
    pub models: Vec<PathBuf>,
    #[command(flatten)]
    pub clips: ClipFiles,
    /// The clip that all play, by name or index [default: the first of --clips, or of the model]
    #[arg(long)]
    pub clip: Option<String>,
    /// How many characters
    #[arg(long, value_name = "N", default_value_t = 1000)]
    pub count: usize,
    /// Where the crowd is seen from
    #[arg(long, value_enum, default_value_t = Viewpoint::Overview)]
    pub camera: Viewpoint,
    /// Have each character hide each of its parts with this probability
    #[arg(long, value_name = "S", default_value_t = 0.0, value_parser = share, allow_negative_numbers = true)]
    pub hide_share: f32,
    /// Give every character of a wardrobe the look of this seed [default: character i has seed i]
    #[arg(long, value_name = "SEED")]
    pub look_seed: Option<u32>,
    /// Draw four cascades of sun shadows
    #[arg(long)]
    pub shadows: bool,
    /// Hang this many point lights, of 3 m radius, over the crowd
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub lights: u32,
    /// Light the crowd with this many spots that cast shadows, from masts around it
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub spots: u32,
    /// Frames before the timed ones, of which there are 30 unless --frames says otherwise
    #[arg(long, value_name = "K", default_value_t = 5)]
    pub warmup: u32,
    /// Save the last frame as white where a character is the nearest surface
    #[arg(long, value_name = "FILE.png", value_parser = ending("png"))]
    pub mask: Option<PathBuf>,
    #[command(flatten)]
    pub draw: DrawArgs,
}

#[derive(Args)]
pub struct SelftestArgs {
    /// Where the report goes [default: selftest.json, or the first free of selftest-2.json and so on]
    #[arg(long, value_name = "FILE.json", value_parser = ending("json"))]
    pub output: Option<PathBuf>,
    /// Run only the checks and the benchmarks that have this in their names; repeat it for more
    #[arg(long, value_name = "WORDS")]
    pub only: Vec<String>,
    /// Check this copy of the engine's shaders/glsl; needs the feature hot-reload
    #[arg(long, value_name = "DIR")]
    pub shaders: Option<PathBuf>,
    #[command(flatten)]
    pub device: DeviceArgs,
}

#[derive(Args)]
pub struct PlotArgs {
    /// What `bench` printed, with one run to a line
    #[arg(value_name = "RUNS.jsonl")]
    pub file: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Viewpoint {
    /// From above, with the whole crowd in view
    Overview,
    /// From just over the heads of the front row
    Street,
}

/// A clip and a time in it; `None` for the rest pose.
#[derive(Clone)]
pub struct PoseTime(pub Option<(String, f32)>);

fn pose_time(text: &str) -> Result<PoseTime, &'static str> {
    if text == "rest" {
        return Ok(PoseTime(None));
    }
    // A clip's name may hold colons.
    let parsed =
        text.rsplit_once(':').and_then(|(clip, time)| Some((clip.to_owned(), time.trim().parse::<f32>().ok()?)));
    parsed
        .filter(|(_, time)| time.is_finite())
        .map(|at| PoseTime(Some(at)))
        .ok_or("write `rest` or CLIP:SECONDS, as in 2:0.55")
}

/// Exits as clap does for arguments that do not go together.
pub fn usage_error(message: &str) -> ! {
    Cli::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit()
}
