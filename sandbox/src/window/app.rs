//! An open window: its events and its frame.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use throng::{Hit, Pending};
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::KeyCode;
use winit::window::Window;

use super::clock::{LONGEST_STEP, SEEK_TICKS};
use super::controls::{Controls, Request};
use super::editor::Editor;
use super::panel::{Panel, PanelContext, Toggles};
use super::selection::Selection;
use super::shaders::ShaderWatch;
use crate::desc::SceneFile;
use crate::flags::{ShowArgs, Switch};
use crate::output::{escaped, shown};
use crate::run::headless::describe;
use crate::run::{Recovery, RunContext, check_log, compile_shaders, save_screenshot, shortfalls};
use crate::stage::Stage;

const TITLE_PERIOD: Duration = Duration::from_millis(500);
/// The frame that `--capture` takes of a window that stays open.
const CAPTURED_FRAME: u32 = 60;

pub struct App<'a> {
    args: &'a ShowArgs,
    context: &'a RunContext<'a>,
    /// Declared before the window, so that it is dropped while the window's display is still there.
    panel: Panel,
    window: Arc<Window>,
    host: throng::Window,
    recovery: Recovery,
    editor: Editor,
    controls: Controls,
    toggles: Toggles,
    shaders: Option<ShaderWatch>,
    /// The files that have been dropped on the window since the last frame.
    dropped: Vec<PathBuf>,
    picking: Option<Pending<Option<Hit>>>,
    /// What the last click found, for the title.
    picked: Option<String>,
    selection: Option<Selection>,
    /// Kept from events, since asking a window that has been destroyed panics.
    size: [u32; 2],
    is_hidden: bool,
    /// The frames that have been drawn since the first scene was built.
    frames: u32,
    last_frame: Instant,
    last_title: Instant,
}

impl<'a> App<'a> {
    pub fn new(events: &ActiveEventLoop, file: SceneFile, args: &'a ShowArgs, context: &'a RunContext) -> Result<Self> {
        let size = PhysicalSize::<u32>::from(args.draw.size);
        let window =
            Arc::new(events.create_window(Window::default_attributes().with_title("Throng").with_inner_size(size))?);
        let mut host = throng::Window::new(window.clone(), &args.draw.device.options())?;
        context.capture.connect()?;
        // A rebuilt scene replaces the old one at once, so none of its models should be uploaded late.
        let settings = host.settings_mut();
        settings.upload_limit_mib = None;
        settings.max_ticks_per_frame = SEEK_TICKS;
        settings.shaders = args.draw.shaders.as_deref().map(compile_shaders).transpose()?.unwrap_or_default();
        eprintln!("drawing on {}; F1 lists the keys", escaped(&host.renderer().gpu().info().name));
        Ok(Self {
            panel: Panel::new(&window, args.panel.map(|panel| panel == Switch::On)),
            editor: Editor::new(file, &host, context.library.clone(), &args.draw),
            toggles: Toggles { vsync: args.vsync == Switch::On, capture: false, freeze_culling: false },
            shaders: args.draw.shaders.clone().map(ShaderWatch::new),
            size: window.inner_size().into(),
            last_frame: Instant::now(),
            last_title: Instant::now(),
            args,
            context,
            window,
            host,
            recovery: Recovery::default(),
            controls: Controls::default(),
            dropped: Vec::new(),
            picking: None,
            picked: None,
            selection: None,
            is_hidden: false,
            frames: 0,
        })
    }

    /// Breaks when the window is to close.
    pub fn handle(&mut self, event: &WindowEvent) -> ControlFlow<()> {
        match event {
            WindowEvent::CloseRequested if self.editor.confirm_leaving("quit") => return ControlFlow::Break(()),
            WindowEvent::Destroyed => return ControlFlow::Break(()),
            WindowEvent::Resized(size) => self.size = (*size).into(),
            WindowEvent::Occluded(is_hidden) => self.is_hidden = *is_hidden && self.args.draw.frames.is_none(),
            WindowEvent::DroppedFile(path) => self.dropped.push(path.clone()),
            _ => (),
        }
        if self.panel.takes(&self.window, event, &self.controls) {
            return ControlFlow::Continue(());
        }
        match self.moving_camera(|controls, stage, size| controls.handle(event, stage, size)) {
            Some(Request::Key(KeyCode::Escape)) if self.panel.shows_keys => self.panel.shows_keys = false,
            Some(Request::Key(KeyCode::Escape)) if self.editor.confirm_leaving("quit") => return ControlFlow::Break(()),
            Some(Request::Key(key)) => self.press(key),
            Some(Request::Pick(pixel)) => self.picking = Some(self.editor.stage.scene.pick(pixel)),
            None => (),
        }
        ControlFlow::Continue(())
    }

    /// Runs `act`. If that moves the camera, the camera leaves its path.
    fn moving_camera<T>(&mut self, act: impl FnOnce(&mut Controls, &mut Stage, [u32; 2]) -> T) -> T {
        let before = self.editor.stage.orbit;
        let outcome = act(&mut self.controls, &mut self.editor.stage, self.size);
        if self.editor.stage.orbit != before {
            self.editor.has_moved_camera = true;
            self.editor.stage.follows_path = false;
        }
        outcome
    }

    fn press(&mut self, key: KeyCode) {
        let editor = &mut self.editor;
        match key {
            KeyCode::KeyS if self.controls.is_commanding() => editor.save(),
            KeyCode::Space => editor.clock.paused ^= true,
            KeyCode::Period => editor.clock.step(editor.stage.scene.time()),
            KeyCode::Equal | KeyCode::NumpadAdd => editor.scale_crowd(2.0),
            KeyCode::Minus | KeyCode::NumpadSubtract => editor.scale_crowd(0.5),
            KeyCode::KeyV => editor.file.desc.look.next_debug_view(),
            KeyCode::KeyK => editor.file.desc.look.skeletons ^= true,
            KeyCode::KeyB => editor.file.desc.look.bounds ^= true,
            KeyCode::KeyN => editor.file.desc.background.night ^= true,
            KeyCode::KeyO => editor.file.desc.camera.orthographic ^= true,
            KeyCode::KeyF => self.toggles.freeze_culling ^= true,
            KeyCode::KeyP => self.panel.is_open ^= true,
            KeyCode::F1 => self.panel.shows_keys ^= true,
            KeyCode::F12 => self.toggles.capture = true,
            _ => editor.stage.timeline.cues.press(key),
        }
    }

    /// Returns whether there was anything to draw to.
    pub fn frame(&mut self) -> Result<bool> {
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        if self.is_hidden || self.size.contains(&0) {
            return Ok(false);
        }
        let _span = tracing::trace_span!("frame").entered();
        self.take_changes()?;
        let context = PanelContext {
            editor: &mut self.editor,
            renderer: self.host.renderer(),
            toggles: &mut self.toggles,
            selection: &mut self.selection,
        };
        self.panel.run(&self.window, context, elapsed)?;
        if let Err(error) = self.advance(elapsed) {
            self.editor.clock.paused = true;
            self.editor.notify(Err(error));
        }
        let drawn = self.draw().or_else(|error| {
            let warning = self.recovery.after(error, || self.host.reopen())?;
            self.editor.notify(Ok(warning));
            anyhow::Ok(false)
        })?;
        if drawn && self.editor.is_running() {
            self.frames = self.frames.saturating_add(1);
        }
        if self.last_title.elapsed() >= TITLE_PERIOD {
            self.update_title();
        }
        Ok(drawn)
    }

    /// Applies what the user and the files on the disk have changed since the last frame.
    fn take_changes(&mut self) -> Result<()> {
        self.editor.open(&std::mem::take(&mut self.dropped), false);
        if self.editor.sync(&mut self.host, self.size)? {
            self.picking = None;
            self.picked = None;
            self.selection = None;
            if self.frames == 0 {
                self.apply_flags_to_first_scene()?;
            }
        }
        match self.shaders.as_mut().and_then(ShaderWatch::poll) {
            Some(Ok(shaders)) => {
                self.host.settings_mut().shaders = shaders;
                self.editor.notify(Ok("reloaded the shaders".into()));
            }
            Some(Err(error)) => self.editor.notify(Err(error)),
            None => (),
        }
        let frozen_camera = &mut self.host.settings_mut().debug.frozen_camera;
        if !self.toggles.freeze_culling {
            *frozen_camera = None;
        } else if frozen_camera.is_none() {
            *frozen_camera = Some(self.editor.stage.orbit.camera());
        }
        self.host.set_vsync(self.toggles.vsync);
        Ok(())
    }

    fn apply_flags_to_first_scene(&mut self) -> Result<()> {
        if let Some(path) = &self.args.save {
            self.editor.save_to(path)?;
        }
        if self.args.freeze_culling {
            self.host.settings_mut().debug.frozen_camera = Some(self.editor.stage.step_back());
            self.toggles.freeze_culling = true;
        }
        Ok(())
    }

    fn advance(&mut self, elapsed: Duration) -> Result<()> {
        for step in self.editor.clock.steps(self.editor.stage.scene.time(), elapsed) {
            self.editor.stage.advance(step, &self.controls.keys)?;
        }
        let finished_pick = self.picking.take_if(|pending| pending.get().is_some());
        if let Some(hit) = finished_pick.and_then(|pending| pending.get()?.ok().copied()) {
            self.picked = Some(describe(&hit, &self.editor.stage));
            self.selection = hit.and_then(|hit| Selection::of(hit, &self.editor.stage));
        }
        let selection = self.selection.take();
        let elapsed_s = elapsed.min(LONGEST_STEP).as_secs_f32();
        self.selection = self.moving_camera(|controls, stage, _| {
            controls.fly(&mut stage.orbit, elapsed_s);
            selection?.update(stage, elapsed_s)
        });
        let Stage { scene, marks, .. } = &mut self.editor.stage;
        marks.outline_clicked(scene, self.selection.as_ref().map(|selection| selection.character));
        Ok(())
    }

    fn draw(&mut self) -> Result<bool> {
        let is_last = self.editor.is_running() && self.frames + 1 == self.args.draw.frames.unwrap_or(CAPTURED_FRAME);
        let Stage { scene, orbit, .. } = &mut self.editor.stage;
        let mut draw = || Ok(self.host.draw(scene, &orbit.camera(), self.size)?);
        if !std::mem::take(&mut self.toggles.capture) {
            return self.context.capture.around(is_last, draw);
        }
        let (drawn, saved) = self.context.capture.take(None, &mut draw);
        self.editor.notify(saved.map(|path| format!("saved {}", shown(&path))));
        drawn
    }

    pub fn is_done(&self) -> bool {
        self.args.draw.frames.is_some_and(|frames| self.frames >= frames)
    }

    fn update_title(&mut self) {
        let renderer = self.host.renderer();
        let stats = renderer.stats();
        let stage = &self.editor.stage;
        let degraded = if stats.degraded > 0 { format!(", {} degraded", stats.degraded) } else { String::new() };
        let state = match self.editor.progress() {
            Some(fraction) if !self.editor.is_running() => format!("loading {:.0}%", fraction * 100.0),
            _ => stage.status().unwrap_or_else(|| {
                format!("{} of {} characters{degraded}", stats.visible, stage.scene.character_count())
            }),
        };
        let [width, height] = self.size;
        let mut parts = vec![state, format!("{width}x{height}"), format!("{:.1} ms", self.panel.frame_ms())];
        parts.extend(shortfalls(stats, stage));
        if let Some(view) = renderer.settings.debug.view {
            parts.push(format!("{view:?}"));
        }
        if self.editor.clock.paused {
            parts.push(format!("paused at {:.3} s", stage.scene.time().as_secs_f64()));
        }
        if let Some(picked) = &self.picked {
            parts.push(format!("picked {picked}"));
        }
        self.window.set_title(&format!("Throng: {}", parts.join(" | ")));
        self.last_title = Instant::now();
    }

    /// Takes the screenshot, closes the device, and reports what validation said.
    pub fn close(self) -> Result<()> {
        let log = self.host.renderer().gpu().validation_log();
        let Self { host, editor: Editor { mut stage, .. }, size, args, .. } = self;
        // Not every swapchain can be read, so the last frame is drawn again.
        let mut host = host.into_headless(size.map(|side| side.max(1)))?;
        if args.draw.screenshot.is_some() {
            host.draw(&mut stage.scene, &stage.orbit.camera())?;
            save_screenshot(&mut host, &args.draw)?;
        }
        drop(host);
        check_log(&log)
    }
}
