//! The command line.

use std::path::PathBuf;

use bevy::math::UVec2;

use crate::Outcome;

const USAGE: &str = "usage: bevy-crowd --model FILE.glb [--clip INDEX] [--count N] [--scale S] \
[--camera overview|street] [--size WxH] [--shadows] [--deferred] [--frames F] [--warmup K] \
[--pipelined] [--stock] [--baked [--mask FILE.png]] [--screenshot FILE.png]
   or: bevy-crowd --particles N [--size WxH] [--frames F] [--warmup K]";

pub struct Options {
    pub model: PathBuf,
    pub clip: usize,
    pub count: u32,
    pub scale: Option<f32>,
    pub street: bool,
    pub size: UVec2,
    pub shadows: bool,
    pub deferred: bool,
    pub frames: usize,
    pub warmup: usize,
    pub pipelined: bool,
    pub stock: bool,
    pub baked: bool,
    pub particles: Option<u32>,
    pub mask: Option<PathBuf>,
    pub screenshot: Option<PathBuf>,
}

impl Options {
    pub fn from_command_line() -> Outcome<Self> {
        let mut o = Self {
            model: PathBuf::new(),
            clip: 0,
            count: 1000,
            scale: None,
            street: false,
            size: UVec2::new(1280, 720),
            shadows: false,
            deferred: false,
            frames: 30,
            warmup: 5,
            pipelined: false,
            stock: false,
            baked: false,
            particles: None,
            mask: None,
            screenshot: None,
        };
        let mut words = std::env::args().skip(1);
        while let Some(flag) = words.next() {
            let mut apply = || -> Outcome<()> {
                let mut value = || words.next().ok_or("needs a value");
                match flag.as_str() {
                    "--model" => o.model = std::fs::canonicalize(value()?)?,
                    "--clip" => o.clip = value()?.parse()?,
                    "--count" => o.count = value()?.parse()?,
                    "--scale" => o.scale = Some(value()?.parse()?),
                    "--camera" => match value()?.as_str() {
                        "overview" => o.street = false,
                        "street" => o.street = true,
                        _ => return Err("expected overview or street".into()),
                    },
                    "--size" => {
                        let text = value()?;
                        let (w, h) = text.split_once('x').ok_or("expected WxH")?;
                        o.size = UVec2::new(w.parse()?, h.parse()?);
                    }
                    "--shadows" => o.shadows = true,
                    "--deferred" => o.deferred = true,
                    "--frames" => o.frames = value()?.parse()?,
                    "--warmup" => o.warmup = value()?.parse()?,
                    "--pipelined" => o.pipelined = true,
                    "--stock" => o.stock = true,
                    "--baked" => o.baked = true,
                    "--particles" if cfg!(feature = "hanabi") => o.particles = Some(value()?.parse()?),
                    "--particles" => return Err("needs a build with --features hanabi".into()),
                    "--mask" => o.mask = Some(value()?.into()),
                    "--screenshot" => o.screenshot = Some(value()?.into()),
                    _ => return Err("unknown flag".into()),
                }
                Ok(())
            };
            apply().map_err(|e| format!("{flag}: {e}\n{USAGE}"))?;
        }
        if o.particles.is_none() && !o.model.is_file() {
            return Err(format!("--model must name a file\n{USAGE}").into());
        }
        if o.count == 0 || o.particles == Some(0) || o.frames == 0 || o.size.min_element() == 0 {
            return Err("--count, --particles, --frames and --size must be at least 1".into());
        }
        if o.scale.is_some_and(|s| !(s.is_finite() && s > 0.0)) {
            return Err("--scale must be a positive number".into());
        }
        if o.mask.is_some() && !o.baked {
            return Err("--mask needs --baked".into());
        }
        Ok(o)
    }

    /// Characters along one edge of the grid.
    pub fn side(&self) -> u32 {
        f64::from(self.count).sqrt().ceil() as u32
    }
}
