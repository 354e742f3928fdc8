//! A crowd in a window. A number as its argument closes it after that many frames.

use std::sync::Arc;
use std::time::Instant;

use throng::{Ground, Scene};
use throng_examples::{Result, camera, character, walkers};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

struct Show {
    window: Arc<Window>,
    host: throng::Window,
    scene: Scene,
    started: Instant,
}

impl Show {
    fn open(events: &ActiveEventLoop) -> Result<Self> {
        let window = Arc::new(events.create_window(Window::default_attributes().with_title("A crowd"))?);
        let host = throng::Window::new(window.clone(), &Default::default())?;
        let mut scene = host.renderer().new_scene();
        scene.environment.ground = Some(Ground::new(400.0));
        walkers(&mut scene, &character()?, 1000)?;
        window.request_redraw();
        Ok(Self { window, host, scene, started: Instant::now() })
    }

    fn draw(&mut self) -> Result {
        self.scene.advance(self.started.elapsed().saturating_sub(self.scene.time()));
        self.host.draw(&mut self.scene, &camera(), self.window.inner_size().into())?;
        self.window.request_redraw();
        Ok(())
    }
}

struct App {
    show: Option<Show>,
    frames: u64,
    outcome: Result,
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.outcome = Show::open(events).map(|show| self.show = Some(show)).inspect_err(|_| events.exit());
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(show) = &mut self.show else { return };
        if event == WindowEvent::RedrawRequested {
            self.outcome = show.draw();
        }
        if event == WindowEvent::CloseRequested
            || self.outcome.is_err()
            || show.host.renderer().frames_recorded() >= self.frames
        {
            println!("{} characters were in view", show.host.renderer().stats().visible);
            self.show = None;
            events.exit();
        }
    }
}

fn main() -> Result {
    let frames = std::env::args().nth(1).map_or(Ok(u64::MAX), |frames| frames.parse())?;
    let mut app = App { show: None, frames, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}
