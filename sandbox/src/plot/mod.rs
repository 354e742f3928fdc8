//! Line charts, for the panel, for the demos' figures and for SVG files.

mod chart;
mod overlay;
mod pen;
mod svg;

pub use chart::{Axis, Canvas, Chart};
pub use overlay::OverlayPainter;
pub use pen::{Figure, Pen};
pub use svg::Svg;
