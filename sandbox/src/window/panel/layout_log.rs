//! Logs where the panel's main controls are, so that a script that drives the window can find them by name.
//!
//! `THRONG_LOG=throng_sandbox=debug` turns it on.

use egui::{Id, Rect, Response};

pub trait Named {
    /// Logs a line such as `control "Step" from 68 62 to 104 80`, in points, whenever the control appears or moves.
    fn named(self, name: &str) -> Self;
}

impl Named for Response {
    fn named(self, name: &str) -> Self {
        if tracing::enabled!(tracing::Level::DEBUG) {
            let key = Id::new(("logged place", name));
            if self.ctx.data(|data| data.get_temp(key)) != Some(self.rect) {
                self.ctx.data_mut(|data| data.insert_temp(key, self.rect));
                let Rect { min, max } = self.rect;
                tracing::debug!("control {name:?} from {:.0} {:.0} to {:.0} {:.0}", min.x, min.y, max.x, max.y);
            }
        }
        self
    }
}
