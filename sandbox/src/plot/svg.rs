//! A canvas that writes an SVG file.

use egui::{Align, Align2, Color32, Pos2, Rect};

use super::chart::Canvas;
use crate::output::escaped;

const FONT_SIZE: f32 = 12.0;

/// A white picture, with the elements that have been drawn on it so far.
pub struct Svg(String);

fn hex(color: Color32) -> String {
    format!("#{:02x}{:02x}{:02x}", color.r(), color.g(), color.b())
}

fn point_list(points: &[Pos2]) -> String {
    Vec::from_iter(points.iter().map(|point| format!("{:.1},{:.1}", point.x, point.y))).join(" ")
}

fn xml_text(text: &str) -> String {
    // XML has no way to write U+FFFE and U+FFFF.
    let text = escaped(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

impl Svg {
    pub const BLUE: Color32 = Color32::from_rgb(0x25, 0x63, 0xeb);
    pub const RED: Color32 = Color32::from_rgb(0xdc, 0x26, 0x26);
    pub const GREY: Color32 = Color32::from_gray(0x55);
    pub const GRID: Color32 = Color32::from_gray(0xdd);

    pub fn new(width: u32, height: u32) -> Self {
        let size = format!(r#"width="{width}" height="{height}""#);
        let font = format!(r#"font-family="sans-serif" font-size="{FONT_SIZE}""#);
        let mut svg = Self(String::new());
        svg.push(format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>"#));
        svg.push(format!(r#"<rect {size} fill="white"/>"#));
        svg
    }

    pub fn finish(self) -> String {
        self.0 + "</svg>\n"
    }

    fn push(&mut self, element: String) {
        self.0 += &element;
        self.0.push('\n');
    }

    /// Large text whose baseline starts `at` this position.
    pub fn heading(&mut self, at: Pos2, text: &str) {
        self.push(format!(r#"<text x="{}" y="{}" font-size="18">{}</text>"#, at.x, at.y, xml_text(text)));
    }

    /// A translucent polygon.
    pub fn band(&mut self, corners: &[Pos2], color: Color32) {
        self.push(format!(r#"<polygon points="{}" fill="{}" opacity="0.18"/>"#, point_list(corners), hex(color)));
    }

    pub fn dashed_line(&mut self, ends: [Pos2; 2], color: Color32) {
        self.push(format!(
            r#"<polyline points="{}" stroke="{}" stroke-dasharray="6 4"/>"#,
            point_list(&ends),
            hex(color)
        ));
    }

    pub fn dot(&mut self, at: Pos2, color: Color32) {
        self.push(format!(r#"<circle cx="{:.1}" cy="{:.1}" r="3.5" fill="{}"/>"#, at.x, at.y, hex(color)));
    }

    pub fn bar(&mut self, rect: Rect, color: Color32) {
        let size = format!(r#"width="{:.1}" height="{:.1}""#, rect.width(), rect.height());
        self.push(format!(r#"<rect x="{}" y="{}" {size} fill="{}"/>"#, rect.left(), rect.top(), hex(color)));
    }
}

impl Canvas for Svg {
    fn line(&mut self, points: Vec<Pos2>, width: f32, color: Color32) {
        let stroke = format!(r#"stroke="{}" stroke-width="{width}""#, hex(color));
        self.push(format!(r#"<polyline points="{}" fill="none" {stroke}/>"#, point_list(&points)));
    }

    fn text(&mut self, at: Pos2, anchor: Align2, color: Color32, text: &str) {
        let side = match anchor.x() {
            Align::Min => "start",
            Align::Center => "middle",
            Align::Max => "end",
        };
        // SVG places text by its baseline, which is about 0.85 of the font's size below the top.
        let baseline = at.y + FONT_SIZE * (0.85 - anchor.y().to_factor());
        let style = format!(r#"text-anchor="{side}" fill="{}""#, hex(color));
        self.push(format!(r#"<text x="{:.1}" y="{baseline:.1}" {style}>{}</text>"#, at.x, xml_text(text)));
    }
}
