//! `simulate`: a scene's ticks without pictures, and everyone's paths as a table.

mod paths;

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use paths::{Attendance, PathsWriter};
use serde::{Deserialize, Serialize};
use throng::text::quoted;
use throng::{CharacterId, EventKind, Headless, Quality, Shaders, Snapshot};

use crate::cli::SimulateArgs;
use crate::desc::{CrowdDesc, SceneDesc, SceneFile};
use crate::files;
use crate::library::Library;
use crate::output::{escaped, grouped, mib, shown};
use crate::run::{
    check_interrupt, compile_shaders, load_with_progress, progress_bar, watch_for_interrupt, with_headless,
};
use crate::stage::{BuildTarget, Census, Roster, Stage, Timeline, time_of};

/// A frame runs this many ticks, which are a tenth of a second.
const TICKS_IN_FRAME: u32 = 6;

/// What a snapshot holds beside the engine's own state.
#[derive(Deserialize, Serialize)]
struct SavedRun {
    /// What the scene file said of its navigation.
    plan: String,
    roster: Roster,
    timeline: Timeline,
    attendance: Attendance,
}

struct Run<'a> {
    host: &'a mut Headless,
    stage: Stage,
    attendance: Attendance,
    census: Option<Census>,
    plan: String,
    /// How many characters the places and the sources give in all.
    expected: u64,
    /// A script may spawn, so its scene runs for the whole time.
    has_script: bool,
    /// Those who have found no route, and a description of the first.
    stranded: HashSet<CharacterId>,
    first_stranded: Option<String>,
}

pub fn run(args: &SimulateArgs) -> Result<()> {
    let mut file = SceneFile::open(&args.file)?;
    args.count.iter().try_for_each(|&count| file.desc.set_count(count))?;
    file.desc.look.device_memory_mib = args.device_memory.or(file.desc.look.device_memory_mib);
    file.note_inputs()?;
    args.restore.iter().try_for_each(|path| files::note_input(path))?;
    args.output.iter().try_for_each(|path| files::claim("--output", path))?;
    args.snapshot.iter().try_for_each(|path| files::claim("--snapshot", path))?;
    watch_for_interrupt()?;
    with_headless(&args.device, [1, 1], |host| {
        *host.settings_mut() = file.desc.look.applied_to(host.settings(), Quality::Plain)?;
        host.settings_mut().shaders = args.shaders.as_deref().map_or(Ok(Shaders::default()), compile_shaders)?;
        let target = BuildTarget { device: host.renderer().gpu().info().kind, aspect: 1.0, is_drawn: false };
        let (scene, desc) = (host.renderer().new_scene(), file.desc.clone());
        let build = move |library: &Library| Stage::build(scene, &desc, library, target);
        let stage = load_with_progress(&Arc::new(Library::new(&args.files)), "loading", build)
            .map_err(|error| file.explain(error))?;
        stage.warning().into_iter().for_each(|warning| eprintln!("warning: {warning}"));
        let keeps_state = args.snapshot.is_some() || args.restore.is_some();
        ensure!(
            !keeps_state || stage.controllers.is_empty(),
            "a snapshot cannot hold a script, weapons, a player, an obstacle that moves, or a crowd that wanders or runs laps; take those out, and give each crowd orders or `clips`"
        );
        let mut run = Run {
            host,
            attendance: Attendance::new(&stage.roster),
            plan: plan_of(&file.desc)?,
            expected: (file.desc.crowds.values().filter_map(|crowd| crowd.source))
                .map(|source| source.total.unwrap_or(u64::MAX))
                .chain(stage.roster.rows.values().map(|rows| rows.len() as u64))
                .fold(0, u64::saturating_add),
            stage,
            census: None,
            has_script: file.desc.script.is_some(),
            stranded: HashSet::new(),
            first_stranded: None,
        };
        if let Some(path) = &args.restore {
            run.restore(path).map_err(|error| anyhow!("{}: {error}", shown(path)))?;
        }
        run.census = Census::new(&run.stage.timeline, &file.desc)?;
        let written = match &args.output {
            Some(path) => files::write_with(path, |to| run.write_paths(to, args)),
            None => run.write_paths(&mut std::io::stdout().lock(), args),
        };
        written.map_err(|error| file.explain(error))?;
        args.snapshot.iter().try_for_each(|path| run.save(path))
    })
}

/// All that a snapshot overrules, without the paths, which depend on the folder that the command runs in.
fn plan_of(desc: &SceneDesc) -> Result<String> {
    let pathless = |crowd: &CrowdDesc| CrowdDesc { places: None, graph: None, carries: Vec::new(), ..crowd.clone() };
    let crowds = Vec::from_iter(desc.crowds.iter().map(|(name, crowd)| (name, pathless(crowd))));
    let barriers = (&desc.gates, &desc.obstacles, &desc.areas, &desc.crossings);
    Ok(serde_json::to_string(&(crowds, &desc.destinations, barriers, &desc.regions, &desc.cues))?)
}

impl Run<'_> {
    fn write_paths(&mut self, to: &mut dyn Write, args: &SimulateArgs) -> Result<()> {
        let started = Instant::now();
        let mut paths = PathsWriter::new(to, &self.attendance)?;
        let frame_of = |seconds: f64| (seconds * 10.0).round() as u32;
        let first = frame_of(self.stage.scene.time().as_secs_f64());
        let (last, frames_in_row) = (first.saturating_add(frame_of(args.seconds)), frame_of(args.every).max(1));
        let bar = progress_bar((last - first).into(), "simulating");
        for frame in first..=last {
            check_interrupt()?;
            let time = time_of(frame * TICKS_IN_FRAME);
            if frame > first {
                self.stage.advance(time.saturating_sub(self.stage.scene.time()), &HashSet::new())?;
            }
            // A restored run's first rows are the last of the run that saved it.
            let has_rows = frame % frames_in_row == 0 && (frame > first || args.restore.is_none());
            self.run_frame(has_rows.then_some((&mut paths, time)))?;
            bar.inc(1);
            if self.attendance.left as u64 >= self.expected && !self.has_script {
                break;
            }
        }
        bar.finish_and_clear();
        paths.finish()?;
        self.report(started.elapsed());
        Ok(())
    }

    fn run_frame(&mut self, rows: Option<(&mut PathsWriter<&mut dyn Write>, Duration)>) -> Result<()> {
        let scene = &mut self.stage.scene;
        if rows.is_some() {
            self.attendance.drop_despawned(scene);
        }
        let asked = Vec::from_iter(rows.iter().flat_map(|_| self.attendance.present.keys().copied()));
        let places = rows.as_ref().map(|_| scene.read_transforms(&asked)).transpose()?;
        self.census.iter_mut().try_for_each(|census| census.count(scene))?;
        self.host.simulate(scene)?;
        self.host.finish()?;
        let events = self.stage.take_events();
        let scene = &self.stage.scene;
        for event in &events {
            self.attendance.note(event, scene, &self.stage.roster);
            if event.kind == EventKind::Stranded
                && self.stranded.insert(event.character)
                && self.first_stranded.is_none()
                && let Some(label) = self.attendance.present.get(&event.character)
            {
                let (crowd, place) = (quoted(&self.attendance.crowds[label.crowd]), scene.position(event.character)?);
                self.first_stranded = Some(format!(
                    "number {} of {crowd}, near {place:.1} at {:.1} s",
                    label.id,
                    event.time.as_secs_f32()
                ));
            }
        }
        if let Some(((paths, time), places)) = rows.zip(places) {
            let places = places.get().ok_or_else(|| anyhow!("the places were not read back"))?.map_err(Clone::clone)?;
            paths.write(time.as_secs_f64(), asked.iter().zip(places), &self.attendance)?;
        }
        Ok(())
    }

    fn report(&mut self, taken: Duration) {
        let Attendance { present, left, last_left_s, .. } = &self.attendance;
        let (renderer, simulated_s) = (self.host.renderer(), self.stage.scene.time().as_secs_f32());
        eprintln!(
            "reached {simulated_s:.1} s in {:.1} s on {}, with {:.0} MiB: {} still there{}",
            taken.as_secs_f32(),
            escaped(&renderer.gpu().info().name),
            mib(renderer.stats().device_memory_bytes),
            grouped(present.len()),
            if *left > 0 { format!(", {} left, the last at {last_left_s:.1} s", grouped(left)) } else { String::new() },
        );
        if let Some(census) = &mut self.census
            && census.count(&mut self.stage.scene).is_ok()
        {
            eprintln!("{}", census.summary());
        }
        self.stage.status().into_iter().for_each(|status| eprintln!("{status}"));
        if let Some(first) = &self.first_stranded {
            eprintln!(
                "warning: {} had no route at some time, and stood; the first was {first}",
                grouped(self.stranded.len())
            );
        }
    }

    fn save(&mut self, path: &Path) -> Result<()> {
        let pending = self.stage.scene.snapshot();
        self.host.simulate(&mut self.stage.scene)?;
        self.host.finish()?;
        let mut snapshot =
            pending.get().ok_or_else(|| anyhow!("the snapshot was not read back"))?.map_err(Clone::clone)?.clone();
        let (roster, timeline) = (self.stage.roster.clone(), self.stage.timeline.clone());
        snapshot.user_data = serde_json::to_vec(&SavedRun {
            plan: self.plan.clone(),
            roster,
            timeline,
            attendance: std::mem::take(&mut self.attendance),
        })?;
        files::write(path, &snapshot.to_bytes())
    }

    fn restore(&mut self, path: &Path) -> Result<()> {
        let snapshot = Snapshot::from_bytes(&std::fs::read(path)?)?;
        let saved: SavedRun = serde_json::from_slice(&snapshot.user_data)
            .map_err(|_| anyhow!("`simulate` did not save this snapshot"))?;
        ensure!(
            saved.plan == self.plan,
            "the scene's crowds, destinations, gates, obstacles, areas, crossings or regions have changed since this was saved, and it \
             would overrule them"
        );
        self.stage.scene.restore(&snapshot)?;
        (self.stage.roster, self.stage.timeline, self.attendance) = (saved.roster, saved.timeline, saved.attendance);
        Ok(())
    }
}
