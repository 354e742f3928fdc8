//! Small applications of the core that submit and wait for it: one without a window, and one with.

mod headless;
mod picture;
#[cfg(feature = "window")]
mod window;

pub use headless::Headless;
pub use picture::Picture;
#[cfg(feature = "window")]
pub use window::Window;
