//! Keeps the running scene in step with its description, which the panel, the keys and the files on the disk all edit.
//!
//! Whatever takes time is done on another thread while the old scene runs. A change that fails is shown and taken back.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use throng::{Environment, Quality, WarmUp};

use super::clock::Clock;
use super::watch::Watch;
use crate::desc::{Background, CrowdDesc, ModelDesc, SceneFile};
use crate::files::{all_inputs_are_noted, unused_name};
use crate::flags::DrawArgs;
use crate::library::{Library, Stamp, is_wardrobe};
use crate::output::shown;
use crate::stage::{BuildTarget, Stage, environment};
use crate::task::Task;
use crate::values::typed_path;

/// After a warning, asking again within this time means yes.
const CONFIRMATION_PERIOD: Duration = Duration::from_secs(15);

pub struct Notice {
    pub text: String,
    pub is_error: bool,
    shown_at: Instant,
}

pub struct Editor {
    /// The description with every edit, including those that the stage does not show yet.
    pub file: SceneFile,
    /// The description that the stage shows. `None` until the first stage has been built.
    running: Option<SceneFile>,
    pub stage: Stage,
    pub clock: Clock,
    /// Whether the user has taken the camera from where the scene put it.
    pub has_moved_camera: bool,
    pub notice: Option<Notice>,
    /// The path in the panel's field for saving.
    pub save_as: String,
    /// A stage that is being built, with its description.
    building: Option<(Task<Stage>, SceneFile)>,
    /// A stage that has been built, and waits for its pipelines.
    warming: Option<(WarmUp, Stage, SceneFile)>,
    /// An environment that is being made, with its description.
    lighting: Option<(Task<Environment>, Background)>,
    must_build: bool,
    /// What to say once the files that have changed are on the stage.
    reloading: Option<String>,
    /// A scene file that was read, and is not on the stage. It is tried again when any file changes.
    pending: Option<PathBuf>,
    watch: Watch,
    library: Arc<Library>,
    flags: DrawArgs,
    target: BuildTarget,
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending))
}

impl Editor {
    pub fn new(file: SceneFile, host: &throng::Window, library: Arc<Library>, flags: &DrawArgs) -> Self {
        let mut watch = Watch::default();
        watch.add(file.path.as_deref().map(Stamp::of));
        Self {
            save_as: file.path.clone().unwrap_or_else(|| unused_name("scene", "toml")).to_string_lossy().into(),
            stage: Stage::empty(host.renderer().new_scene()),
            target: BuildTarget { device: host.renderer().gpu().info().kind, aspect: flags.aspect(), is_drawn: true },
            flags: flags.clone(),
            must_build: true,
            reloading: None,
            file,
            running: None,
            clock: Clock::default(),
            has_moved_camera: false,
            notice: None,
            building: None,
            warming: None,
            lighting: None,
            pending: None,
            watch,
            library,
        }
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// How far the scene that is being built has come: its models, and then its pipelines.
    pub fn progress(&self) -> Option<f32> {
        let warming = self.warming.as_ref().map(|(warm_up, ..)| warm_up.progress());
        self.building.as_ref().map(|_| self.library.fraction()).or(warming)
    }

    /// Shows a message or an error in the panel and on the terminal.
    pub fn notify(&mut self, message: Result<String>) {
        let is_error = message.is_err();
        let text = message.unwrap_or_else(|error| error.to_string());
        eprintln!("{}{text}", if is_error { "error: " } else { "" });
        self.notice = Some(Notice { text, is_error, shown_at: Instant::now() });
    }

    /// True if this warning has just been shown, so that the user has asked twice. Otherwise it shows the warning.
    fn is_confirmed(&mut self, warning: String) -> bool {
        let is_again =
            self.notice.take_if(|it| it.text == warning && it.shown_at.elapsed() < CONFIRMATION_PERIOD).is_some();
        if !is_again {
            self.notify(Err(anyhow!(warning)));
        }
        is_again
    }

    /// Whether the scene may be left. With unsaved edits, the user must do the `action`, such as "quit", twice.
    pub fn confirm_leaving(&mut self, action: &str) -> bool {
        !self.file.is_edited()
            || self.is_confirmed(format!("the scene has changes; Ctrl+S saves them, or {action} again to drop them"))
    }

    /// Brings the stage nearer to the description, and returns whether it has been replaced.
    ///
    /// It fails only if the first stage cannot be built.
    pub fn sync(&mut self, host: &mut throng::Window, size: [u32; 2]) -> Result<bool> {
        self.reload();
        let mut is_new = false;
        if let Some((task, file)) = self.building.take_if(|(task, _)| task.is_finished()) {
            self.watch.add(self.library.take_read());
            let warm_up =
                |stage: Stage| Ok((host.warm_up(&stage.scene, &self.settings_for(&file, host)?, size)?, stage));
            match task.wait().and_then(warm_up) {
                Ok((warm_up, stage)) => self.warming = Some((warm_up, stage, file)),
                Err(error) => self.revert(file, error)?,
            }
        }
        if let Some((_, stage, file)) = self.warming.take_if(|(warm_up, ..)| warm_up.is_finished()) {
            self.replace_stage(stage, file, host)?;
            is_new = true;
        }
        if self.building.is_none() && self.warming.is_none() {
            let has_same_structure =
                self.running.as_ref().is_some_and(|running| self.file.desc.has_same_structure(&running.desc));
            let rewinds = self.clock.seek.is_some_and(|seek| seek < self.stage.scene.time()) && !is_new;
            let begun = if std::mem::take(&mut self.must_build) || !has_same_structure || rewinds {
                self.build(host)
            } else {
                self.apply_edits(host)
            };
            begun.or_else(|error| self.revert(self.file.clone(), error))?;
        }
        Ok(is_new)
    }

    /// Acts on the files that have changed on the disk.
    fn reload(&mut self) {
        let changed = self.watch.changed();
        let is_scene = |path: &&PathBuf| [&self.file.path, &self.pending].iter().any(|it| it.as_ref() == Some(path));
        if let Some(asset) = changed.iter().find(|path| !is_scene(path)) {
            self.must_build = true;
            self.reloading = Some(format!("reloaded {}", shown(asset)));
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
            if keeps_edits {
                file.keep_edits(&self.file)?;
            }
            self.file = file;
            Ok(format!("read {}", shown(path)))
        });
        self.notify(read);
    }

    /// Shows why the `failed` description cannot run, and goes back to the one that does.
    fn revert(&mut self, failed: SceneFile, error: anyhow::Error) -> Result<()> {
        let Some(running) = self.running.clone() else { return Err(failed.explain(error)) };
        // An edit from the panel has no line in the file to point at.
        let is_read = failed.desc == running.desc || !failed.has_the_text_of(&running);
        self.notify(Err(if is_read { failed.explain(error) } else { error }));
        // The files that have changed may still suit the scene that runs.
        self.must_build |= self.reloading.is_some() && failed.desc != running.desc;
        if !self.must_build {
            self.reloading = None;
        }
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
        file.desc.look.applied_to(&host.renderer().settings, Quality::for_device(self.target.device))
    }

    fn build(&mut self, host: &mut throng::Window) -> Result<()> {
        // A scene takes its limits from the settings that it is made under.
        let wanted = self.settings_for(&self.file, host)?;
        let current = std::mem::replace(host.settings_mut(), wanted);
        let scene = host.renderer().new_scene();
        *host.settings_mut() = current;
        let desc = self.file.desc.clone();
        let library = self.library.clone();
        let target = self.target;
        self.building = Some((Task::start(move || Stage::build(scene, &desc, &library, target)), self.file.clone()));
        Ok(())
    }

    fn replace_stage(&mut self, mut stage: Stage, file: SceneFile, host: &mut throng::Window) -> Result<()> {
        *host.settings_mut() = self.settings_for(&file, host)?;
        if self.keeps_camera(&file) && !stage.is_camera_controlled() {
            stage.orbit.place(self.stage.orbit.eye, self.stage.orbit.target());
            stage.follows_path = self.stage.follows_path;
        }
        self.clock.seek = self.clock.seek.map(|seek| seek.max(stage.scene.time()));
        self.clock.end_s = self.clock.end_s.max(file.desc.camera.end_s().unwrap_or(0.0));
        self.notice.take_if(|notice| notice.is_error);
        if !self.must_build
            && let Some(message) = self.reloading.take()
        {
            self.notify(Ok(message));
        }
        if let Some(warning) = stage.warning() {
            self.notify(Ok(format!("warning: {warning}")));
        }
        self.stage = stage;
        self.lighting = None;
        all_inputs_are_noted();
        self.set_running(file);
        Ok(())
    }

    /// Whether the camera stays where the user has moved it, which it does unless `file` gives it a new place.
    fn keeps_camera(&mut self, file: &SceneFile) -> bool {
        let place = |file: &SceneFile| (file.desc.camera.eye, file.desc.camera.target);
        self.has_moved_camera &= self.running.as_ref().is_some_and(|running| place(running) == place(file));
        self.has_moved_camera
    }

    /// Makes the changes that need no new scene.
    fn apply_edits(&mut self, host: &mut throng::Window) -> Result<()> {
        let Some(old) = self.running.as_ref().map(|running| running.desc.clone()) else { return Ok(()) };
        let mut new = self.file.clone();
        new.desc.background = self.update_environment(old.background.clone())?;
        let settings = self.settings_for(&new, host)?;
        if let Err(error) = self.stage.apply_edits(&old, &new.desc, &self.library) {
            return self.stage.apply_edits(&new.desc, &old, &self.library).and(Err(error));
        }
        if new.desc.camera != old.camera {
            let kept = self.keeps_camera(&new).then_some(self.stage.orbit);
            self.stage.set_camera(&new.desc.camera)?;
            if let Some(kept) = kept {
                self.stage.orbit.place(kept.eye, kept.target());
            }
        }
        self.watch.add(self.library.take_read());
        *host.settings_mut() = settings;
        self.set_running(new);
        Ok(())
    }

    /// Starts making the environment if the background has been edited. Returns the background that the stage shows.
    fn update_environment(&mut self, mut current: Background) -> Result<Background> {
        if let Some((task, background)) = self.lighting.take_if(|(task, _)| task.is_finished()) {
            self.stage.set_environment(task.wait()?);
            current = background;
        }
        if self.lighting.is_none() && self.file.desc.background != current {
            let wanted = self.file.desc.background.clone();
            let library = self.library.clone();
            let width_m = self.stage.width_m;
            self.lighting =
                Some((Task::start(move || environment(&wanted, &library, width_m)), self.file.desc.background.clone()));
        }
        Ok(current)
    }

    /// A scene file replaces the scene, and a panorama the sky. Models replace those of the largest crowd, or with `join` are
    /// added to them.
    pub fn open(&mut self, paths: &[PathBuf], join: bool) {
        let mut models = Vec::new();
        for path in paths {
            if has_ending(path, "toml") && !is_wardrobe(path) {
                if self.confirm_leaving("open that") {
                    self.load(path, false);
                }
            } else if has_ending(path, "hdr") {
                self.file.desc.background.sky = Some(path.clone());
            } else {
                models.push(self.file.desc.add_model(ModelDesc::of(path)));
            }
        }
        if !models.is_empty() {
            self.file.desc.assign_models(models, join);
        }
    }

    /// Multiplies the largest crowd's count.
    pub fn scale_crowd(&mut self, factor: f64) {
        let Some(name) = self.file.desc.largest_crowd().cloned() else { return };
        let built = self.stage.count_of(&name);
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
            self.notify(saved);
        }
    }

    pub fn save_to(&mut self, path: &Path) -> Result<()> {
        ensure!(path.file_name().is_some(), "name a file to save to");
        if self.has_moved_camera && !self.stage.is_camera_controlled() {
            for file in [&mut self.file].into_iter().chain(&mut self.running) {
                file.desc.camera.eye = Some(self.stage.orbit.eye);
                file.desc.camera.target = Some(self.stage.orbit.target());
            }
        }
        self.file.save(path)?;
        self.watch.add([Stamp::of(path)]);
        Ok(())
    }
}
