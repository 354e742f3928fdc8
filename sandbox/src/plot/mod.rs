//! Line charts, for the panel and for SVG files.

mod chart;
mod svg;

pub use chart::{Axis, Canvas, Chart};
pub use svg::Svg;
