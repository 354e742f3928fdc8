//! Keeps the running scene in step with its description, which the panel, the keys and the files on the disk all edit.
//!
//! Whatever takes time is done on another thread while the old scene runs. A change that fails is shown and taken back.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use throng::{Environment, Quality};

use super::clock::Clock;
use super::watch::Watch;
use crate::desc::{Background, CrowdDesc, ModelDesc, SceneFile};
use crate::files::{all_inputs_are_noted, unused_name};
use crate::flags::DrawArgs;
use crate::library::{Library, Stamp};
use crate::output::shown;
use crate::stage::{Stage, Venue, environment};
use crate::task::Task;
use crate::values::typed_path;

/// After a warning, asking again within this time means yes.
const CONFIRMING: Duration = Duration::from_secs(15);

pub struct Notice {
    pub text: String,
    pub is_error: bool,
    told: Instant,
}

pub struct Workbench {
    /// What is wanted.
    pub file: SceneFile,
    /// What the stage is of; `None` until the first has been built.
    running: Option<SceneFile>,
    pub stage: Stage,
    pub clock: Clock,
    /// Whether the user has taken the camera from where the scene put it.
    pub has_moved_camera: bool,
    pub notice: Option<Notice>,
    pub save_as: String,
    building: Option<(Task<Stage>, SceneFile)>,
    lighting: Option<(Task<Environment>, Background)>,
    must_build: bool,
    /// What to say once the files that have changed are on the stage.
    reloading: Option<String>,
    /// A scene file that was read, and is not on the stage. It is tried again when any file changes.
    pending: Option<PathBuf>,
    watch: Watch,
    library: Arc<Library>,
    flags: DrawArgs,
    venue: Venue,
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending))
}

impl Workbench {
    pub fn new(file: SceneFile, host: &throng::Window, library: Arc<Library>, flags: &DrawArgs) -> Self {
        let (running, clock, has_moved_camera, notice, building, lighting, pending) = Default::default();
        let mut watch = Watch::default();
        watch.add(file.path.as_deref().map(Stamp::of));
        Self {
            save_as: file.path.clone().unwrap_or_else(|| unused_name("scene", "toml")).to_string_lossy().into(),
            stage: Stage::empty(host.renderer().new_scene()),
            venue: Venue { device: host.renderer().gpu().info().kind, aspect: flags.aspect() },
            flags: flags.clone(),
            must_build: true,
            reloading: None,
            file,
            running,
            clock,
            has_moved_camera,
            notice,
            building,
            lighting,
            pending,
            watch,
            library,
        }
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// How far the models of the scene that is being built have come.
    pub fn progress(&self) -> Option<f32> {
        self.building.as_ref().map(|_| self.library.fraction())
    }

    /// Shows it in the panel and on the terminal.
    pub fn tell(&mut self, news: Result<String>) {
        let (is_error, text) = (news.is_err(), news.unwrap_or_else(|error| error.to_string()));
        eprintln!("{}{text}", if is_error { "error: " } else { "" });
        self.notice = Some(Notice { text, is_error, told: Instant::now() });
    }

    /// Gives the warning, unless it is the one that has just been given.
    fn is_confirmed(&mut self, warning: String) -> bool {
        let is_again = self.notice.take_if(|it| it.text == warning && it.told.elapsed() < CONFIRMING).is_some();
        if !is_again {
            self.tell(Err(anyhow!(warning)));
        }
        is_again
    }

    /// Whether the scene may be left, as by a call to `quit`.
    pub fn may_leave(&mut self, by: &str) -> bool {
        !self.file.is_edited()
            || self.is_confirmed(format!("the scene has changes; Ctrl+S saves them, or {by} again to drop them"))
    }

    /// Returns whether the stage is a new one. It fails only if the first cannot be built.
    pub fn sync(&mut self, host: &mut throng::Window) -> Result<bool> {
        self.reload();
        let mut is_new = false;
        if let Some((task, file)) = self.building.take_if(|(task, _)| task.is_finished()) {
            self.watch.add(self.library.take_read());
            match task.wait() {
                Ok(stage) => is_new = self.replace_stage(stage, file, host).map(|()| true)?,
                Err(error) => self.take_back(file, error)?,
            }
        }
        if self.building.is_none() {
            let has_cast = self.running.as_ref().is_some_and(|running| self.file.desc.has_the_cast_of(&running.desc));
            let rewinds = self.clock.seek.is_some_and(|seek| seek < self.stage.scene.time()) && !is_new;
            let begun = if std::mem::take(&mut self.must_build) || !has_cast || rewinds {
                self.build(host)
            } else {
                self.retune(host)
            };
            begun.or_else(|error| self.take_back(self.file.clone(), error))?;
        }
        Ok(is_new)
    }

    fn reload(&mut self) {
        let changed = self.watch.changed();
        let is_scene = |path: &&PathBuf| [&self.file.path, &self.pending].iter().any(|it| it.as_ref() == Some(path));
        if let Some(asset) = changed.iter().find(|path| !is_scene(path)) {
            (self.must_build, self.reloading) = (true, Some(format!("reloaded {}", shown(asset))));
        }
        let again = self.pending.as_ref().filter(|_| !changed.is_empty());
        if let Some(path) = changed.iter().find(is_scene).or(again).cloned() {
            // Edits that were made while another file was waiting are not dropped for it.
            let is_other = self.file.path.as_ref() != Some(&path);
            if is_other && self.file.is_edited() { self.pending = None } else { self.load(&path, !is_other) }
        }
    }

    fn load(&mut self, path: &Path, keeps_edits: bool) {
        self.watch.add([Stamp::of(path)]);
        self.pending = Some(path.to_owned());
        let read = SceneFile::load(path).and_then(|mut file| {
            self.flags.overrule(&mut file.desc);
            file.begin_editing();
            file.note_inputs()?;
            keeps_edits.then(|| file.keep_edits(&self.file)).transpose()?;
            self.file = file;
            Ok(format!("read {}", shown(path)))
        });
        self.tell(read);
    }

    fn take_back(&mut self, failed: SceneFile, error: anyhow::Error) -> Result<()> {
        let Some(running) = self.running.clone() else { return Err(failed.explain(error)) };
        // What the panel did has no line in the file.
        let is_read = failed.desc == running.desc || !failed.has_the_text_of(&running);
        self.tell(Err(if is_read { failed.explain(error) } else { error }));
        // The files that have changed may still suit the scene that runs.
        self.must_build |= self.reloading.is_some() && failed.desc != running.desc;
        self.reloading.take_if(|_| !self.must_build);
        self.clock.seek = None;
        if self.file.desc == failed.desc {
            self.file = running;
        }
        Ok(())
    }

    fn set_running(&mut self, file: SceneFile) {
        let old = self.running.take();
        if let Some(path) = file.path.as_ref().filter(|_| old.as_ref().is_none_or(|old| !old.has_the_text_of(&file))) {
            self.pending.take_if(|pending| pending == path);
            if old.is_none_or(|old| old.path != file.path) {
                self.save_as = path.to_string_lossy().into();
            }
        }
        self.running = Some(file);
    }

    fn settings_for(&self, file: &SceneFile, host: &throng::Window) -> Result<throng::Settings> {
        file.desc.look.applied_to(&host.renderer().settings, Quality::for_device(self.venue.device))
    }

    fn build(&mut self, host: &mut throng::Window) -> Result<()> {
        // A scene takes its limits from the settings that it is made under.
        let wanted = self.settings_for(&self.file, host)?;
        let current = std::mem::replace(host.settings_mut(), wanted);
        let (scene, desc, library, venue) =
            (host.renderer().new_scene(), self.file.desc.clone(), self.library.clone(), self.venue);
        *host.settings_mut() = current;
        self.building = Some((Task::start(move || Stage::build(scene, &desc, &library, venue)), self.file.clone()));
        Ok(())
    }

    fn replace_stage(&mut self, mut stage: Stage, file: SceneFile, host: &mut throng::Window) -> Result<()> {
        *host.settings_mut() = self.settings_for(&file, host)?;
        if self.keeps_camera(&file) && !stage.directors.iter().any(|director| director.leads_camera()) {
            stage.orbit.place(self.stage.orbit.eye, self.stage.orbit.target());
            stage.follows_path = self.stage.follows_path;
        }
        self.clock.seek.iter_mut().for_each(|seek| *seek = stage.scene.time().max(*seek));
        self.clock.end_s = self.clock.end_s.max(file.desc.camera.end_s().unwrap_or(0.0));
        self.notice.take_if(|notice| notice.is_error);
        self.reloading.take_if(|_| !self.must_build).into_iter().for_each(|news| self.tell(Ok(news)));
        stage.warning().into_iter().for_each(|warning| self.tell(Ok(format!("warning: {warning}"))));
        (self.stage, self.lighting) = (stage, None);
        all_inputs_are_noted();
        self.set_running(file);
        Ok(())
    }

    fn keeps_camera(&mut self, file: &SceneFile) -> bool {
        let place = |file: &SceneFile| (file.desc.camera.eye, file.desc.camera.target);
        self.has_moved_camera &= self.running.as_ref().is_some_and(|running| place(running) == place(file));
        self.has_moved_camera
    }

    /// Makes the changes that need no new scene.
    fn retune(&mut self, host: &mut throng::Window) -> Result<()> {
        let Some(old) = self.running.as_ref().map(|running| running.desc.clone()) else { return Ok(()) };
        let mut new = self.file.clone();
        new.desc.background = self.relight(old.background.clone())?;
        let settings = self.settings_for(&new, host)?;
        if let Err(error) = self.stage.retune(&old, &new.desc, &self.library) {
            return self.stage.retune(&new.desc, &old, &self.library).and(Err(error));
        }
        if new.desc.camera != old.camera {
            let kept = self.keeps_camera(&new).then_some(self.stage.orbit);
            self.stage.set_camera(&new.desc.camera)?;
            kept.into_iter().for_each(|kept| self.stage.orbit.place(kept.eye, kept.target()));
        }
        self.watch.add(self.library.take_read());
        *host.settings_mut() = settings;
        self.set_running(new);
        Ok(())
    }

    /// Starts on the background that is wanted, and returns the one that is there now.
    fn relight(&mut self, mut current: Background) -> Result<Background> {
        if let Some((task, background)) = self.lighting.take_if(|(task, _)| task.is_finished()) {
            (self.stage.scene.environment, current) = (task.wait()?, background);
        }
        if self.lighting.is_none() && self.file.desc.background != current {
            let (wanted, library, width_m) =
                (self.file.desc.background.clone(), self.library.clone(), self.stage.width_m);
            self.lighting =
                Some((Task::start(move || environment(&wanted, &library, width_m)), self.file.desc.background.clone()));
        }
        Ok(current)
    }

    /// A scene file takes the place of the scene, a panorama of the sky, and models of the largest crowd's, unless they are
    /// to `join` those.
    pub fn open(&mut self, paths: &[PathBuf], join: bool) {
        let mut models = Vec::new();
        for path in paths {
            if has_ending(path, "toml") {
                self.may_leave("open that").then(|| self.load(path, false));
            } else if has_ending(path, "hdr") {
                self.file.desc.background.sky = Some(path.clone());
            } else {
                models.push(self.file.desc.add_model(ModelDesc::of(path)));
            }
        }
        if !models.is_empty() {
            self.file.desc.recast(models, join);
        }
    }

    /// Multiplies the largest crowd's count.
    pub fn scale_crowd(&mut self, factor: f64) {
        let Some(name) = self.file.desc.largest_crowd().cloned() else { return };
        let built = self.stage.counts.get(&name).copied();
        let scale = |crowd: &mut CrowdDesc| {
            crowd.count = crowd.count.or(built).map(|count| (count as f64 * factor).max(factor - 1.0) as usize)
        };
        self.file.desc.crowds.entry(name).and_modify(scale);
    }

    pub fn save(&mut self) {
        let path = typed_path(&self.save_as);
        let path = if has_ending(&path, "toml") { path } else { path.with_added_extension("toml") };
        let warning = format!("{} holds something else; save again to replace it", shown(&path));
        if !self.file.would_overwrite(&path) || self.is_confirmed(warning) {
            let saved = self.save_to(&path).map(|()| format!("saved {}", shown(&path)));
            self.tell(saved);
        }
    }

    pub fn save_to(&mut self, path: &Path) -> Result<()> {
        ensure!(path.file_name().is_some(), "name a file to save to");
        let (orbit, is_led) = (self.stage.orbit, self.stage.directors.iter().any(|director| director.leads_camera()));
        for file in [&mut self.file].into_iter().chain(&mut self.running).filter(|_| self.has_moved_camera && !is_led) {
            (file.desc.camera.eye, file.desc.camera.target) = (Some(orbit.eye), Some(orbit.target()));
        }
        self.file.save(path)?;
        self.watch.add([Stamp::of(path)]);
        Ok(())
    }
}
