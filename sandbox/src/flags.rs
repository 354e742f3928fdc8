//! The flags that every command that draws has.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, ValueEnum};
use throng::Preparer;

use crate::desc::{BackgroundArgs, Look, SceneDesc};
use crate::files;
use crate::film::{Format, FrameRate};
use crate::values::{ending, positive, size};

#[derive(Args, Clone)]
#[command(next_help_heading = "Files")]
pub struct FileArgs {
    /// The folder that a model's side files must be in [default: the one above the model's]
    #[arg(long, value_name = "DIR")]
    pub asset_root: Option<PathBuf>,
    /// The most that the cache of prepared models may hold; 0 turns it off
    #[arg(long, value_name = "MIB", default_value_t = 2048)]
    pub cache_size: u32,
    /// Keep textures as 8-bit RGBA, in four times the memory
    #[arg(long)]
    pub uncompressed: bool,
}

fn cache_folder() -> Option<PathBuf> {
    dirs::cache_dir().map(|folder| folder.join("throng"))
}

impl FileArgs {
    pub fn preparer(&self) -> Preparer {
        let preparer = Preparer::new().compress_textures(!self.uncompressed);
        match cache_folder().filter(|_| self.cache_size > 0) {
            Some(folder) => preparer.cache(folder.join("models"), u64::from(self.cache_size) << 20),
            None => preparer,
        }
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Device")]
pub struct DeviceArgs {
    /// A device's number, or a part of its name [default: the best, discrete first]
    #[arg(long)]
    pub device: Option<String>,
    /// Run Vulkan's core and synchronisation validation; any message makes the exit status 1
    #[arg(long)]
    pub validate: bool,
    /// Validate what shaders read and write, in place of synchronisation; it is much slower
    #[arg(long, requires = "validate")]
    pub gpu_assisted: bool,
    /// Have the device behave like a lesser one, as in minimum-limits,discrete=1024; docs/devices.md has the words
    #[arg(long, value_name = "WORDS")]
    pub pretend: Option<throng::Pretence>,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Drawing")]
pub struct DrawArgs {
    /// Draw without a window, by default a sixtieth of a second a frame
    #[arg(long)]
    pub headless: bool,
    /// Stop after this many frames [default: 1 when headless; `stress` times 60 of each crowd]
    #[arg(long, value_name = "F", value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: Option<u32>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
    /// Save the last frame
    #[arg(long, value_name = "FILE.png", value_parser = ending("png"))]
    pub screenshot: Option<PathBuf>,
    /// Capture the last frame for RenderDoc, which is loaded if need be
    #[arg(long, value_name = "FILE.rdc", value_parser = ending("rdc"))]
    pub capture: Option<PathBuf>,
    /// Write the host's spans and the device's passes, for Perfetto
    #[arg(long, value_name = "FILE.json", value_parser = ending("json"))]
    pub trace: Option<PathBuf>,
    /// Draw with this copy of the engine's shaders/glsl, and reload it in a window; needs the feature hot-reload
    #[arg(long, value_name = "DIR")]
    pub shaders: Option<PathBuf>,
    /// Use a camera without perspective
    #[arg(long)]
    pub orthographic: bool,
    #[command(flatten)]
    pub look: Look,
    #[command(flatten)]
    pub background: BackgroundArgs,
    #[command(flatten)]
    pub device: DeviceArgs,
    #[command(flatten)]
    pub files: FileArgs,
}

/// The further flags of the commands that show a scene.
#[derive(Args, Clone)]
#[command(next_help_heading = "Showing")]
pub struct ShowArgs {
    /// Run headless, and write a film through ffmpeg (.mp4, .mov, .mkv, .webm or .gif), or a folder of numbered PNGs
    #[arg(long, value_name = "FILE.mp4|DIR", value_parser = PathBufValueParser::new().try_map(RecordTo::of))]
    pub record: Option<RecordTo>,
    /// Frames a second of the scene's time, when headless or recording [default: 60; 25 for a GIF]
    #[arg(long, value_name = "RATE", allow_negative_numbers = true)]
    pub fps: Option<FrameRate>,
    /// Stop after this much of the scene's time, when headless or recording [default: a recording lasts for the camera's path, or 2]
    #[arg(long, value_name = "S", value_parser = positive, allow_negative_numbers = true, conflicts_with = "frames")]
    pub seconds: Option<f64>,
    /// Write the scene as a new file that `run` opens
    #[arg(long, value_name = "FILE.toml", value_parser = ending("toml"))]
    pub save: Option<PathBuf>,
    /// Whether a window waits for the display
    #[arg(long, value_enum, default_value = "on")]
    pub vsync: Switch,
    /// Whether a window starts with its panel [default: on, unless the window is small]
    #[arg(long, value_enum)]
    pub panel: Option<Switch>,
    /// When headless, make the scene's pipelines before its first frame, as a window does
    #[arg(long)]
    pub warm_up: bool,
    /// Load RenderDoc, so that F12 captures a frame
    #[arg(long)]
    pub renderdoc: bool,
    /// When headless, say what is under this pixel of the last frame
    #[arg(long, value_name = "X,Y", value_parser = crate::values::pixel)]
    pub pick: Option<[u32; 2]>,
    /// Cull for the scene's camera, and look at the outcome from above and behind it
    #[arg(long)]
    pub freeze_culling: bool,
    #[command(flatten)]
    pub draw: DrawArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Switch {
    On,
    Off,
}

/// What `--record` names.
#[derive(Clone)]
pub enum RecordTo {
    Folder(PathBuf),
    Film(PathBuf, Format),
}

impl RecordTo {
    fn of(path: PathBuf) -> Result<Self, String> {
        Ok(match Format::of(&path)? {
            Some(format) => Self::Film(path, format),
            None => Self::Folder(path),
        })
    }
}

impl ShowArgs {
    /// Whether the flags rule out a window.
    pub fn is_headless(&self) -> bool {
        self.draw.headless || self.record.is_some()
    }

    fn records_a_gif(&self) -> bool {
        matches!(self.record, Some(RecordTo::Film(_, Format::Gif)))
    }

    /// The frames a second of a headless run.
    pub fn rate(&self) -> FrameRate {
        self.fps.unwrap_or(FrameRate::whole(if self.records_a_gif() { 25 } else { 60 }))
    }

    /// Why these flags do not go together, if they do not.
    pub fn conflict(&self) -> Option<&'static str> {
        if (self.fps.is_some() || self.seconds.is_some()) && !self.is_headless() {
            Some("--fps and --seconds are for --record or --headless; a window follows the wall clock")
        } else if self.records_a_gif() && self.rate() > FrameRate::whole(50) {
            // A GIF counts hundredths of a second, and browsers play a frame of one hundredth for ten.
            Some("a GIF plays at most 50 frames a second; lower --fps, or name an .mp4 file")
        } else {
            None
        }
    }
}

impl DeviceArgs {
    pub fn options(&self) -> throng::GpuOptions {
        let mut options = throng::GpuOptions::default();
        options.device = self.device.clone();
        options.validate = self.validate;
        options.gpu_assisted = self.gpu_assisted;
        options.pretend = self.pretend.unwrap_or_default();
        options.cache_folder = cache_folder();
        options
    }
}

impl DrawArgs {
    pub fn aspect(&self) -> f32 {
        self.size[0] as f32 / self.size[1] as f32
    }

    pub fn overrule(&self, desc: &mut SceneDesc) {
        desc.look = self.look.or(desc.look);
        desc.camera.orthographic |= self.orthographic;
        desc.models.values_mut().for_each(|model| model.uncompressed |= self.files.uncompressed);
        self.background.overrule(&mut desc.background);
    }

    /// Checks the values whose limits are the engine's.
    pub fn check(&self) -> Result<()> {
        self.look.check_flags().and(self.background.check())
    }

    /// Claims the files that these flags write, and notes those that they read.
    pub fn claim_files(&self) -> Result<()> {
        let shaders = self.shaders.iter().flat_map(|folder| files::two_levels_of(folder));
        for input in shaders.chain(self.background.sky.clone()) {
            files::note_input(&input)?;
        }
        self.screenshot.iter().try_for_each(|path| files::claim("--screenshot", path))?;
        self.capture.iter().try_for_each(|path| files::claim("--capture", path))?;
        self.trace.iter().try_for_each(|path| files::claim("--trace", path))
    }
}
