//! The sandbox's window. It opens at once, and draws while the models load.

mod clock;
mod controls;
mod desk;
mod follow;
mod panel;
mod shaders;
mod watch;
mod workbench;

use std::time::Duration;

use anyhow::Result;
use desk::Desk;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use crate::desc::SceneFile;
use crate::flags::ShowArgs;
use crate::run::{Interrupted, Tools, check_interrupt};

/// How often to look again while there is nothing to draw to.
const IDLE_PERIOD: Duration = Duration::from_millis(10);

struct App<'a> {
    file: Option<SceneFile>,
    args: &'a ShowArgs,
    tools: &'a Tools<'a>,
    desk: Option<Desk<'a>>,
    failure: Option<anyhow::Error>,
}

pub fn run(events: EventLoop<()>, file: SceneFile, args: &ShowArgs, tools: &Tools) -> Result<()> {
    let mut app = App { file: Some(file), args, tools, desk: None, failure: None };
    events.run_app(&mut app)?;
    app.failure.map_or(Ok(()), Err)
}

impl App<'_> {
    fn stop(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        let desk = self.desk.take().filter(|_| outcome.as_ref().err().is_none_or(anyhow::Error::is::<Interrupted>));
        self.failure = desk.map_or(Ok(()), Desk::close).and(outcome).err();
        events.exit();
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.file.take().map(|file| Desk::new(events, file, self.args, self.tools)) {
            Some(Ok(desk)) => self.desk = Some(desk),
            Some(Err(error)) => self.stop(events, Err(error)),
            None => (),
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if self.desk.as_mut().is_some_and(|desk| desk.handle(&event).is_break()) {
            self.stop(events, Ok(()));
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(desk) = &mut self.desk else { return };
        match check_interrupt().and_then(|()| desk.frame()) {
            Err(error) => self.stop(events, Err(error)),
            Ok(_) if desk.is_done() => self.stop(events, Ok(())),
            Ok(true) => events.set_control_flow(ControlFlow::Poll),
            Ok(false) => events.set_control_flow(ControlFlow::wait_duration(IDLE_PERIOD)),
        }
    }
}
