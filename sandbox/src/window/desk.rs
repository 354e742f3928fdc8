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
use super::follow::Followed;
use super::panel::{Panel, Subject, Switches};
use super::shaders::ShaderWatch;
use super::workbench::Workbench;
use crate::desc::SceneFile;
use crate::flags::{ShowArgs, Switch};
use crate::output::{plain, shown};
use crate::run::headless::describe;
use crate::run::{Tools, check_log, compile_shaders, save_screenshot};
use crate::stage::Stage;

const TITLE_PERIOD: Duration = Duration::from_millis(500);
/// The frame that `--capture` takes of a window that stays open.
const CAPTURED_FRAME: u32 = 60;

pub struct Desk<'a> {
    args: &'a ShowArgs,
    tools: &'a Tools<'a>,
    /// Before the window, whose display it must not outlive.
    panel: Panel,
    window: Arc<Window>,
    host: throng::Window,
    bench: Workbench,
    controls: Controls,
    switches: Switches,
    shaders: Option<ShaderWatch>,
    dropped: Vec<PathBuf>,
    picking: Option<Pending<Option<Hit>>>,
    picked: Option<String>,
    followed: Option<Followed>,
    /// Kept from events, since asking a window that has been destroyed panics.
    size: [u32; 2],
    is_hidden: bool,
    /// Those that were drawn with the scene in them.
    frames: u32,
    last_frame: Instant,
    titled: Instant,
}

impl<'a> Desk<'a> {
    pub fn new(events: &ActiveEventLoop, file: SceneFile, args: &'a ShowArgs, tools: &'a Tools) -> Result<Self> {
        let size = PhysicalSize::<u32>::from(args.draw.size);
        let window =
            Arc::new(events.create_window(Window::default_attributes().with_title("Throng").with_inner_size(size))?);
        let mut host = throng::Window::new(window.clone(), &args.draw.device.options())?;
        tools.capture.connect()?;
        // Scenes are swapped whole, so none of a new one should be late.
        let settings = host.settings_mut();
        (settings.upload_limit_mib, settings.max_ticks_per_frame) = (None, SEEK_TICKS);
        settings.shaders = args.draw.shaders.as_deref().map(compile_shaders).transpose()?.unwrap_or_default();
        eprintln!("drawing on {}; F1 lists the keys", plain(&host.renderer().gpu().info().name));
        let (controls, dropped, picking, picked, followed, is_hidden, frames) = Default::default();
        Ok(Self {
            panel: Panel::new(&window, args.panel.map(|panel| panel == Switch::On)),
            bench: Workbench::new(file, &host, tools.library.clone(), &args.draw),
            switches: Switches { vsync: args.vsync == Switch::On, capture: false, freeze_culling: false },
            shaders: args.draw.shaders.clone().map(ShaderWatch::new),
            size: window.inner_size().into(),
            last_frame: Instant::now(),
            titled: Instant::now(),
            args,
            tools,
            window,
            host,
            controls,
            dropped,
            picking,
            picked,
            followed,
            is_hidden,
            frames,
        })
    }

    /// Breaks when the window is to close.
    pub fn handle(&mut self, event: &WindowEvent) -> ControlFlow<()> {
        match event {
            WindowEvent::CloseRequested if self.bench.may_leave("quit") => return ControlFlow::Break(()),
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
            Some(Request::Key(KeyCode::Escape)) if self.bench.may_leave("quit") => return ControlFlow::Break(()),
            Some(Request::Key(key)) => self.press(key),
            Some(Request::Pick(pixel)) => self.picking = Some(self.bench.stage.scene.pick(pixel)),
            None => (),
        }
        ControlFlow::Continue(())
    }

    /// A camera that the user moves leaves its path.
    fn moving_camera<T>(&mut self, act: impl FnOnce(&mut Controls, &mut Stage, [u32; 2]) -> T) -> T {
        let before = self.bench.stage.orbit;
        let outcome = act(&mut self.controls, &mut self.bench.stage, self.size);
        if self.bench.stage.orbit != before {
            (self.bench.has_moved_camera, self.bench.stage.follows_path) = (true, false);
        }
        outcome
    }

    fn press(&mut self, key: KeyCode) {
        let bench = &mut self.bench;
        match key {
            KeyCode::KeyS if self.controls.is_commanding() => bench.save(),
            KeyCode::Space => bench.clock.paused ^= true,
            KeyCode::Period => bench.clock.step(bench.stage.scene.time()),
            KeyCode::Equal | KeyCode::NumpadAdd => bench.scale_crowd(2.0),
            KeyCode::Minus | KeyCode::NumpadSubtract => bench.scale_crowd(0.5),
            KeyCode::KeyV => bench.file.desc.look.next_debug_view(),
            KeyCode::KeyK => bench.file.desc.look.skeletons ^= true,
            KeyCode::KeyB => bench.file.desc.look.bounds ^= true,
            KeyCode::KeyO => bench.file.desc.camera.orthographic ^= true,
            KeyCode::KeyF => self.switches.freeze_culling ^= true,
            KeyCode::KeyP => self.panel.is_open ^= true,
            KeyCode::F1 => self.panel.shows_keys ^= true,
            KeyCode::F12 => self.switches.capture = true,
            _ => (),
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
        let (bench, renderer, switches) = (&mut self.bench, self.host.renderer(), &mut self.switches);
        self.panel.run(&self.window, Subject { bench, renderer, switches, followed: &mut self.followed }, elapsed)?;
        if let Err(error) = self.advance(elapsed) {
            self.bench.clock.paused = true;
            self.bench.tell(Err(error));
        }
        let drawn = self.draw()?;
        self.frames = self.frames.saturating_add(u32::from(drawn && self.bench.is_running()));
        if self.titled.elapsed() >= TITLE_PERIOD {
            self.retitle();
        }
        Ok(drawn)
    }

    fn take_changes(&mut self) -> Result<()> {
        self.bench.open(&std::mem::take(&mut self.dropped), false);
        if self.bench.sync(&mut self.host)? {
            (self.picking, self.picked, self.followed) = Default::default();
            self.args.save.iter().filter(|_| self.frames == 0).try_for_each(|path| self.bench.save_to(path))?;
            if self.frames == 0 && self.args.freeze_culling {
                self.host.settings_mut().debug.frozen_camera = Some(self.bench.stage.step_back());
                self.switches.freeze_culling = true;
            }
        }
        if let Some(compiled) = self.shaders.as_mut().and_then(ShaderWatch::poll) {
            self.bench.tell(
                compiled
                    .map(|shaders| self.host.settings_mut().shaders = shaders)
                    .map(|()| "reloaded the shaders".into()),
            );
        }
        let frozen = &mut self.host.settings_mut().debug.frozen_camera;
        *frozen = frozen.or(Some(self.bench.stage.orbit.camera())).filter(|_| self.switches.freeze_culling);
        self.host.set_vsync(self.switches.vsync);
        Ok(())
    }

    fn advance(&mut self, elapsed: Duration) -> Result<()> {
        for step in self.bench.clock.steps(self.bench.stage.scene.time(), elapsed) {
            self.bench.stage.advance(step, &self.controls.keys)?;
        }
        if let Some(hit) = self.picking.take_if(|it| it.get().is_some()).and_then(|it| it.get()?.ok().copied()) {
            self.picked = Some(describe(&hit, &self.bench.stage));
            self.followed = hit.and_then(|hit| Followed::of(hit, &self.bench.stage));
        }
        let (followed, elapsed_s) = (self.followed.take(), elapsed.min(LONGEST_STEP).as_secs_f32());
        self.followed = self.moving_camera(|controls, stage, _| {
            controls.fly(&mut stage.orbit, elapsed_s);
            followed?.update(stage, elapsed_s)
        });
        Ok(())
    }

    fn draw(&mut self) -> Result<bool> {
        let is_last = self.bench.is_running() && self.frames + 1 == self.args.draw.frames.unwrap_or(CAPTURED_FRAME);
        let Stage { scene, orbit, .. } = &mut self.bench.stage;
        let mut draw = || Ok(self.host.draw(scene, &orbit.camera(), self.size)?);
        if !std::mem::take(&mut self.switches.capture) {
            return self.tools.capture.around(is_last, draw);
        }
        let (drawn, saved) = self.tools.capture.take(None, &mut draw);
        self.bench.tell(saved.map(|path| format!("saved {}", shown(&path))));
        drawn
    }

    pub fn is_done(&self) -> bool {
        self.args.draw.frames.is_some_and(|frames| self.frames >= frames)
    }

    fn retitle(&mut self) {
        let (stats, stage, [width, height]) = (self.host.renderer().stats(), &self.bench.stage, self.size);
        let degraded = if stats.degraded > 0 { format!(", {} degraded", stats.degraded) } else { String::new() };
        let state = match self.bench.progress().filter(|_| !self.bench.is_running()) {
            Some(fraction) => format!("loading {:.0}%", fraction * 100.0),
            None => stage.status().unwrap_or_else(|| {
                format!("{} of {} characters{degraded}", stats.visible, stage.scene.character_count())
            }),
        };
        let view = self.host.renderer().settings.debug.view.map(|view| format!(" | {view:?}"));
        let paused = self.bench.clock.paused.then(|| format!(" | paused at {:.3} s", stage.scene.time().as_secs_f64()));
        let shortfalls: String = crate::run::shortfalls(stats).iter().map(|short| format!(" | {short}")).collect();
        let notes: String =
            [Some(shortfalls), view, paused, self.picked.as_ref().map(|found| format!(" | picked {found}"))]
                .into_iter()
                .flatten()
                .collect();
        self.window.set_title(&format!("Throng: {state} | {width}x{height} | {:.1} ms{notes}", self.panel.frame_ms()));
        self.titled = Instant::now();
    }

    /// Takes the screenshot, closes the device, and reports what validation said.
    pub fn close(self) -> Result<()> {
        let log = self.host.renderer().gpu().validation_log();
        let Self { host, bench: Workbench { mut stage, .. }, size, args, .. } = self;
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
