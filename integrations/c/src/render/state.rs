//! A renderer behind its handle.

use std::sync::Mutex;

use throng::embed::Draw;
use throng::{Headless, Renderer, Settings, ValidationLog};

use crate::boundary::prelude::*;

pub(crate) enum Host {
    Headless(Box<Headless>),
    /// On the application's device.
    Embedded(Box<Renderer>),
}

pub(crate) struct RendererState {
    pub host: Host,
    /// The settings that it was made with, for which the zeroes of a descriptor stand.
    pub defaults: Settings,
    /// Those of the last skinning, with their models, until anything else is recorded.
    pub draws: Vec<(ThrongModel, Draw)>,
}

impl Object for Mutex<RendererState> {
    const KIND: &'static str = "renderer";
}

impl Host {
    pub fn renderer(&self) -> &Renderer {
        match self {
            Self::Headless(headless) => headless.renderer(),
            Self::Embedded(renderer) => renderer,
        }
    }

    pub fn into_handle(self) -> ThrongRenderer {
        let state = RendererState { defaults: self.renderer().settings.clone(), host: self, draws: Vec::new() };
        ThrongRenderer { id: registry::add(Mutex::new(state)) }
    }
}

impl RendererState {
    /// The renderer, to record with.
    pub fn embedded(&mut self) -> Result<&mut Renderer> {
        self.draws.clear();
        match &mut self.host {
            Host::Embedded(renderer) => Ok(renderer),
            Host::Headless(_) => Err(Error::new(ThrongResult::BadHandle, "the renderer is a headless one")),
        }
    }
}

impl ThrongRenderer {
    /// Runs `body` under the renderer's lock.
    pub(crate) fn with_state<T>(self, body: impl FnOnce(&mut RendererState) -> Result<T>) -> Result<T> {
        let state = registry::get::<Mutex<RendererState>>(self.id)?;
        body(&mut *registry::lock(&state)?)
    }

    pub(crate) fn with_headless<T>(self, body: impl FnOnce(&mut Headless) -> Result<T>) -> Result<T> {
        self.with_state(|state| match &mut state.host {
            Host::Headless(headless) => body(headless),
            Host::Embedded(_) => Err(Error::new(ThrongResult::BadHandle, "the renderer is not a headless one")),
        })
    }
}

pub(super) fn check_validation(log: &ValidationLog) -> Result {
    match log.messages().join("\n") {
        messages if messages.is_empty() => Ok(()),
        messages => Err(Error::new(ThrongResult::Vulkan, messages)),
    }
}
