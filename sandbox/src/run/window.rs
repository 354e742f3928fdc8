//! The sandbox's window. It opens at once, and draws while the models load.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use throng::glam::Vec3;
use throng::{Hit, Pending, Quality, Scene};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::window::{Window, WindowId};

use super::controls::{Controls, HELP, Request};
use super::{Capture, Orbit, Show, Stage};
use crate::cli::DrawArgs;
use crate::load::Loads;
use crate::look;

const TITLE_PERIOD: Duration = Duration::from_millis(500);
/// After a slower frame the scene falls behind the wall clock, rather than leaping. It is as much as the
/// engine catches up on by default.
const LONGEST_STEP: Duration = Duration::from_millis(133);
/// How often to look again while there is nothing to draw to.
const IDLE_PERIOD: Duration = Duration::from_millis(10);

struct App<'a> {
    show: &'a dyn Show,
    args: &'a DrawArgs,
    capture: &'a Capture,
    open: Option<Open>,
    failure: Option<anyhow::Error>,
}

struct Open {
    window: Arc<Window>,
    host: throng::Window,
    scene: Scene,
    loads: Option<Loads>,
    stage: Stage,
    controls: Controls,
    paused: bool,
    picked: Option<Pending<Option<Hit>>>,
    /// Kept from events, since asking a window that has been destroyed panics.
    size: [u32; 2],
    /// The renderer's first frame with the models in it.
    first_frame: u64,
    /// Frames drawn with the whole scene in them.
    frames: u32,
    last_frame: Instant,
    /// When the title was last written, and the frames since.
    titled: (Instant, u32),
}

pub fn run(events: EventLoop<()>, show: &dyn Show, args: &DrawArgs, capture: &Capture) -> Result<()> {
    let mut app = App { show, args, capture, open: None, failure: None };
    events.run_app(&mut app)?;
    app.failure.map_or(Ok(()), Err)
}

impl Open {
    fn new(events: &ActiveEventLoop, show: &dyn Show, args: &DrawArgs) -> Result<Self> {
        let loads = Some(show.load());
        let attributes =
            Window::default_attributes().with_title("Throng").with_inner_size(PhysicalSize::<u32>::from(args.size));
        let window = Arc::new(events.create_window(attributes)?);
        let mut host = throng::Window::new(window.clone(), &args.device.options())?;
        let quality = Quality::for_device(host.renderer().gpu().info().kind);
        args.apply(host.settings_mut(), quality);
        eprintln!("drawing on {}\n{HELP}\n{}", host.renderer().gpu().info().name, look::HELP);
        let (scene, orbit, now) = (host.renderer().new_scene(), Orbit::new(Vec3::Z, Vec3::ZERO), Instant::now());
        Ok(Self {
            size: window.inner_size().into(),
            first_frame: 0,
            window,
            host,
            scene,
            loads,
            stage: Stage::still(orbit),
            controls: Controls::default(),
            paused: false,
            picked: None,
            frames: 0,
            last_frame: now,
            titled: (now, 0),
        })
    }

    /// Returns whether there was anything to draw to.
    fn frame(&mut self, show: &dyn Show, args: &DrawArgs, capture: &Capture) -> Result<bool> {
        if let Some(loads) = self.loads.take_if(|loads| loads.poll().is_none()) {
            self.stage = show.build(&mut self.scene, &loads.wait()?, self.host.renderer().gpu().info())?;
            self.stage.dress(&args.look, &mut self.scene, self.host.settings_mut())?;
            self.first_frame = self.host.renderer().frames_recorded();
            self.last_frame = Instant::now();
        }
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        self.controls.fly(&mut self.stage.orbit, elapsed.min(LONGEST_STEP).as_secs_f32());
        let step = if self.paused || self.loads.is_some() { Duration::ZERO } else { elapsed.min(LONGEST_STEP) };
        self.stage.advance(&mut self.scene, step, &self.controls.keys)?;
        let stats = self.host.renderer().stats();
        let whole = self.loads.is_none() && stats.frame >= self.first_frame && stats.pending_models == 0;
        let (size, last) = (self.size, whole && self.frames + 1 == args.frames.unwrap_or(60));
        let drawn =
            capture.around(last, || Ok(self.host.draw(&mut self.scene, &self.stage.orbit.camera(), size)?))?;
        self.frames = self.frames.saturating_add(u32::from(drawn && whole));
        self.titled.1 += u32::from(drawn);
        if self.titled.0.elapsed() >= TITLE_PERIOD && self.titled.1 > 0 {
            self.retitle(size);
        }
        Ok(drawn)
    }

    fn retitle(&mut self, [width, height]: [u32; 2]) {
        let ((since, frames), stats) =
            (std::mem::replace(&mut self.titled, (Instant::now(), 0)), self.host.renderer().stats());
        let frame_ms = since.elapsed().as_secs_f64() * 1e3 / f64::from(frames);
        let device_ms: f64 = stats.passes.iter().map(|pass| pass.ms).sum();
        let degraded = if stats.degraded > 0 { format!(", {} degraded", stats.degraded) } else { String::new() };
        let state = match self.loads.as_ref().and_then(Loads::poll) {
            Some(fraction) => {
                format!("loading [{:-<20}] {:.0}%", "#".repeat((fraction * 20.0) as usize), fraction * 100.0)
            }
            None => self.stage.director.status().unwrap_or_else(|| {
                format!("{} of {} characters{degraded}", stats.visible, self.scene.character_count())
            }),
        };
        let picked = self.picked.as_ref().and_then(|picked| super::describe_pick(picked, &self.scene));
        let view = self.host.renderer().settings.debug.view.map(|view| format!(" | {view:?}"));
        let notes: String = view.into_iter().chain(picked.map(|found| format!(" | picked {found}"))).collect();
        let times = format!("{frame_ms:.1} ms, {device_ms:.1} on the device");
        self.window.set_title(&format!("Throng: {state} | {width}x{height} | {times}{notes}"));
    }

    /// Takes the screenshot, closes the device, and reports what validation said.
    fn close(self, args: &DrawArgs) -> Result<()> {
        let log = self.host.renderer().gpu().validation_log();
        let Self { host, mut scene, stage, size, .. } = self;
        // Not every swapchain can be read, so the last frame is drawn again.
        let mut host = host.into_headless(size.map(|side| side.max(1)))?;
        if args.screenshot.is_some() {
            host.draw(&mut scene, &stage.orbit.camera())?;
            super::save_screenshot(&mut host, args)?;
        }
        drop(host);
        super::check(&log)
    }
}

impl App<'_> {
    fn stop(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        let open = self.open.take();
        self.failure = outcome.and_then(|()| open.map_or(Ok(()), |open| open.close(self.args))).err();
        events.exit();
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.open.is_none() && !events.exiting() {
            match Open::new(events, self.show, self.args) {
                Ok(open) => self.open = Some(open),
                Err(error) => self.stop(events, Err(error)),
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match open.controls.handle(&event, &mut open.stage, open.size) {
            Some(Request::Key(key)) => look::press(key, &mut open.host.settings_mut().debug, open.stage.orbit.camera()),
            Some(Request::Pick(pixel)) => open.picked = Some(open.scene.pick(pixel)),
            None => (),
        }
        match event {
            WindowEvent::Resized(size) => open.size = size.into(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.stop(events, Ok(())),
            WindowEvent::KeyboardInput {
                event: KeyEvent { logical_key, state, repeat: false, .. },
                is_synthetic: false,
                ..
            } if state.is_pressed() => match logical_key {
                Key::Named(NamedKey::Escape) => self.stop(events, Ok(())),
                Key::Named(NamedKey::Space) => open.paused ^= true,
                _ => (),
            },
            _ => (),
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(open) = &mut self.open else { return };
        match open.frame(self.show, self.args, self.capture) {
            Err(error) => self.stop(events, Err(error)),
            Ok(_) if self.args.frames.is_some_and(|frames| open.frames >= frames) => self.stop(events, Ok(())),
            Ok(true) => events.set_control_flow(ControlFlow::Poll),
            Ok(false) => events.set_control_flow(ControlFlow::wait_duration(IDLE_PERIOD)),
        }
    }
}
