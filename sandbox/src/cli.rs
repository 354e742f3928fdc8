//! The command line.

use std::path::PathBuf;

use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};

const EXAMPLES: &str = "\
Examples:
  throng-sandbox                                   the built-in crowd, sized for your device
  throng-sandbox crowd --model Fox.glb --count 100000
  throng-sandbox view Knight.glb --clip Walking_A
  throng-sandbox demo lights --quality high
  throng-sandbox crowd --headless --frames 90 --screenshot crowd.png
  throng-sandbox bench --model Fox.glb --clip 2 --count 10000 --camera street --shadows";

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
    /// List what a file holds, without Vulkan
    Inspect(InspectArgs),
    /// Print posed geometry as JSON, or export it
    Pose(PoseArgs),
    /// Time the benchmark scene, and print one line of JSON
    Bench(BenchArgs),
}

#[derive(Args)]
pub struct CrowdArgs {
    /// A glTF, OBJ or BVH file; repeat it for a mixed crowd [default: the built-in character]
    #[arg(long, value_name = "FILE")]
    pub model: Vec<PathBuf>,
    /// How many characters in all [default: to suit the device]
    #[arg(long, value_name = "N")]
    pub count: Option<usize>,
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
    #[command(flatten)]
    pub files: FileArgs,
    #[command(flatten)]
    pub draw: DrawArgs,
}

#[derive(Args)]
pub struct ViewArgs {
    /// A glTF, OBJ or BVH file
    pub file: PathBuf,
    /// The clip to play, by name or index [default: the first]
    #[arg(long)]
    pub clip: Option<String>,
    #[command(flatten)]
    pub motion: crate::motion::MotionArgs,
    #[command(flatten)]
    pub files: FileArgs,
    #[command(flatten)]
    pub draw: DrawArgs,
}

#[derive(Args)]
pub struct DemoArgs {
    /// Which one
    #[arg(value_enum)]
    pub name: Demo,
    /// For `retarget`: a BVH or glTF file of a humanoid, whose clip all play [default: the built-in character]
    #[arg(long, value_name = "FILE")]
    pub motion: Option<PathBuf>,
    /// For `retarget`: the clip, by name or index [default: Run, or the first of --motion]
    #[arg(long)]
    pub clip: Option<String>,
    #[command(flatten)]
    pub files: FileArgs,
    #[command(flatten)]
    pub draw: DrawArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Demo {
    /// Steer a character over hills, through idle, walk, run, sprint and jump
    States,
    /// Drag the targets of an arm, a gaze, a tentacle and a pair of feet
    Ik,
    /// Every easing and kind of curve, plotted
    Easing,
    /// One clip on figures of other proportions
    Retarget,
    /// A crowd at night, carrying 2,000 torches
    Lights,
    /// Fire, smoke, sparks, rain, and dust at every footfall
    Particles,
    /// Thousands of tumbling props, under plots of three integrators' energy
    Bodies,
    /// Flags, and capes on a crowd
    Cloth,
}

#[derive(Args)]
pub struct InspectArgs {
    /// A glTF, OBJ or BVH file
    pub file: PathBuf,
    /// Print JSON instead of text
    #[arg(long)]
    pub json: bool,
    /// Prepare the model too, and list its detail levels
    #[arg(long)]
    pub levels: bool,
    #[command(flatten)]
    pub files: FileArgs,
}

#[derive(Args)]
pub struct PoseArgs {
    /// A glTF, OBJ or BVH file
    pub file: PathBuf,
    /// `rest`, or CLIP:SECONDS with a clip's name or index; repeat it for more poses
    #[arg(long, default_value = "rest", value_parser = moment)]
    pub at: Vec<Moment>,
    /// Use the CPU twin of the kernels, and no Vulkan
    #[arg(long, conflicts_with_all = ["device", "validate"])]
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
    /// The character [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
    /// The clip that all play, by name or index [default: the first]
    #[arg(long)]
    pub clip: Option<String>,
    /// How many characters
    #[arg(long, value_name = "N", default_value_t = 1000)]
    pub count: usize,
    /// Where the crowd is seen from
    #[arg(long, value_enum, default_value_t = Viewpoint::Overview)]
    pub camera: Viewpoint,
    /// Draw four cascades of sun shadows
    #[arg(long)]
    pub shadows: bool,
    /// Spread this many point lights, of 3 m radius, over the crowd
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub lights: u32,
    /// Frames before the timed ones, of which there are 30 unless --frames says otherwise
    #[arg(long, value_name = "K", default_value_t = 5)]
    pub warmup: u32,
    /// Save the last frame as white where a character is the nearest surface
    #[arg(long, value_name = "FILE.png", value_parser = ending("png"))]
    pub mask: Option<PathBuf>,
    #[command(flatten)]
    pub files: FileArgs,
    #[command(flatten)]
    pub draw: DrawArgs,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Viewpoint {
    /// From above, with the whole crowd in view
    Overview,
    /// From just over the heads of the front row
    Street,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Files")]
pub struct FileArgs {
    /// The folder that a model's side files must be in [default: the one above the model's]
    #[arg(long, value_name = "DIR")]
    pub asset_root: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Device")]
pub struct DeviceArgs {
    /// A device's number, or a part of its name [default: the best, discrete first]
    #[arg(long)]
    pub device: Option<String>,
    /// Run Vulkan's core and synchronisation validation; any message makes the exit status 1
    #[arg(long)]
    pub validate: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Drawing")]
pub struct DrawArgs {
    /// Draw without a window, a sixtieth of a second a frame
    #[arg(long)]
    pub headless: bool,
    /// Stop after this many frames [default: 1 when headless]
    #[arg(long, value_name = "F", value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: Option<u32>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
    /// Save the last frame
    #[arg(long, value_name = "FILE.png", value_parser = ending("png"))]
    pub screenshot: Option<PathBuf>,
    /// How far, in pixels, a character may stray from the exact one; 0 for full detail
    #[arg(long, value_name = "PX", default_value_t = 1.0, value_parser = not_negative, allow_negative_numbers = true)]
    pub lod_error: f32,
    /// Rasterise triangles with edges under this many pixels in compute; 0 for none [default: 16]
    #[arg(long, value_name = "PX", value_parser = not_negative, allow_negative_numbers = true)]
    pub far_edge: Option<f32>,
    /// Device memory for characters and their poses [default: 448]
    #[arg(long, value_name = "MIB")]
    pub memory_budget: Option<u32>,
    /// Capture the last frame; run it under RenderDoc
    #[arg(long, value_name = "FILE.rdc", value_parser = ending("rdc"))]
    pub capture: Option<PathBuf>,
    /// When headless, say what is under this pixel of the last frame
    #[arg(long, value_name = "X,Y", value_parser = pixel)]
    pub pick: Option<[u32; 2]>,
    #[command(flatten)]
    pub look: crate::look::LookArgs,
    #[command(flatten)]
    pub device: DeviceArgs,
}

impl DeviceArgs {
    pub fn options(&self) -> throng::GpuOptions {
        let mut options = throng::GpuOptions::default();
        (options.device, options.validate) = (self.device.clone(), self.validate);
        options
    }
}

impl DemoArgs {
    pub fn checked(&self) -> &Self {
        if self.name != Demo::Retarget && (self.motion.is_some() || self.clip.is_some()) {
            wrong_call("only `demo retarget` takes --motion and --clip");
        }
        self
    }
}

impl DrawArgs {
    pub fn aspect(&self) -> f32 {
        self.size[0] as f32 / self.size[1] as f32
    }

    pub fn apply(&self, settings: &mut throng::Settings, quality: throng::Quality) {
        self.look.apply(settings, quality);
        settings.lod_error_px = self.lod_error;
        settings.far_edge_px = self.far_edge.unwrap_or(settings.far_edge_px);
        settings.memory_budget_mib = self.memory_budget.unwrap_or(settings.memory_budget_mib);
    }
}

/// A clip and a time in it; `None` for the rest pose.
#[derive(Clone)]
pub struct Moment(pub Option<(String, f32)>);

fn moment(text: &str) -> Result<Moment, &'static str> {
    if text == "rest" {
        return Ok(Moment(None));
    }
    // A clip's name may hold colons.
    let parsed =
        text.rsplit_once(':').and_then(|(clip, time)| Some((clip.to_owned(), time.trim().parse::<f32>().ok()?)));
    parsed
        .filter(|(_, time)| time.is_finite())
        .map(|at| Moment(Some(at)))
        .ok_or("write `rest` or CLIP:SECONDS, as in 2:0.55")
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let parsed =
        text.split_once(['x', 'X']).and_then(|(width, height)| Some([width.parse().ok()?, height.parse().ok()?]));
    let in_range = |size: &[u32; 2]| size.iter().all(|side| (1..=32_767).contains(side));
    parsed.filter(in_range).ok_or("write a width and a height from 1 to 32767, as in 1280x720")
}

fn pixel(text: &str) -> Result<[u32; 2], &'static str> {
    let parsed = text.split_once(',').and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    parsed.ok_or("write a column and a row from the top left, as in 640,360")
}

pub fn not_negative(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value: &f32| value.is_finite() && *value >= 0.0).ok_or("write a number that is 0 or more")
}

/// A file's ending is not allowed to promise another format than is written.
fn ending(wanted: &'static str) -> impl Fn(&str) -> Result<PathBuf, String> + Clone {
    move |text| {
        let path = PathBuf::from(text);
        let fits = path.extension().is_none_or(|found| found.eq_ignore_ascii_case(wanted));
        if fits { Ok(path) } else { Err(format!("this writes a .{wanted} file")) }
    }
}

/// Ends as clap does for arguments that do not go together.
pub fn wrong_call(message: &str) -> ! {
    Cli::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit()
}
