//! The sandbox's window. It opens at once, and draws while the models load.

mod app;
mod clock;
mod commanding;
mod controls;
mod editor;
mod panel;
mod selection;
mod shaders;
mod watch;

use std::time::Duration;

use anyhow::Result;
use app::App;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use crate::desc::SceneFile;
use crate::flags::ShowArgs;
use crate::run::{Interrupted, RunContext, check_interrupt};

/// How often to look again while there is nothing to draw to.
const IDLE_PERIOD: Duration = Duration::from_millis(10);

/// Makes the [`App`] when winit allows a window, and passes it the events.
struct Handler<'a> {
    /// The scene, until the window opens with it.
    file: Option<SceneFile>,
    args: &'a ShowArgs,
    context: &'a RunContext<'a>,
    app: Option<App<'a>>,
    outcome: Result<()>,
}

pub fn run(events: EventLoop<()>, file: SceneFile, args: &ShowArgs, context: &RunContext) -> Result<()> {
    let mut handler = Handler { file: Some(file), args, context, app: None, outcome: Ok(()) };
    events.run_app(&mut handler)?;
    handler.outcome
}

impl Handler<'_> {
    /// After Ctrl-C the window still closes in order and takes its screenshot. After any other error it is just dropped.
    fn stop(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        let has_failed = outcome.as_ref().is_err_and(|error| !error.is::<Interrupted>());
        let closed = match self.app.take() {
            Some(app) if !has_failed => app.close(),
            _ => Ok(()),
        };
        self.outcome = closed.and(outcome);
        events.exit();
    }
}

impl ApplicationHandler for Handler<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some(file) = self.file.take() else { return };
        match App::new(events, file, self.args, self.context) {
            Ok(app) => self.app = Some(app),
            Err(error) => self.stop(events, Err(error)),
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if self.app.as_mut().is_some_and(|app| app.handle(&event).is_break()) {
            self.stop(events, Ok(()));
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(app) = &mut self.app else { return };
        match check_interrupt().and_then(|()| app.frame()) {
            Err(error) => self.stop(events, Err(error)),
            Ok(_) if app.is_done() => self.stop(events, Ok(())),
            Ok(true) => events.set_control_flow(ControlFlow::Poll),
            Ok(false) => events.set_control_flow(ControlFlow::wait_duration(IDLE_PERIOD)),
        }
    }
}
