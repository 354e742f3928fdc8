//! A crowd's `formation`.

use serde::{Deserialize, Serialize};
use throng::text::toml_file::{needed, refuse_unused};

/// A spacing that is left out suits the models.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case", try_from = "Table")]
pub enum Formation {
    /// A square of jittered rows that starts at the position and goes towards -Z, around any fountains.
    Rows { spacing_m: Option<f32> },
    /// A grid that is centred on the position.
    Grid { spacing_m: Option<f32>, columns: Option<usize> },
    /// From a radius outwards. The last ring spreads those that are left.
    Rings { radius_m: f32, spacing_m: Option<f32>, lane_m: Option<f32> },
    /// A golden-angle spiral around a clearing.
    Spiral { radius_m: f32, spacing_m: Option<f32> },
    /// Blocks of `files` by `ranks`, so many `abreast`. The position is the middle of the front, and they face as the crowd does.
    Companies { files: usize, ranks: usize, spacing_m: Option<f32>, gap_m: Option<f32>, abreast: Option<usize> },
    /// A grid with room for the whole of a clip, which the camera frames.
    Showcase {},
}

impl Formation {
    /// Whether its characters all face one way and keep nearly one speed, however they vary otherwise.
    pub fn is_drilled(&self) -> bool {
        matches!(self, Self::Companies { .. })
    }
}

impl Default for Formation {
    fn default() -> Self {
        Self::Rows { spacing_m: None }
    }
}

/// Read as a plain table, in which a mistake has a line of its own.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table such as { kind = \"grid\" }")]
struct Table {
    kind: Kind,
    spacing_m: Option<f32>,
    columns: Option<usize>,
    radius_m: Option<f32>,
    lane_m: Option<f32>,
    files: Option<usize>,
    ranks: Option<usize>,
    gap_m: Option<f32>,
    abreast: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    #[default]
    Rows,
    Grid,
    Rings,
    Spiral,
    Companies,
    Showcase,
}

impl TryFrom<Table> for Formation {
    type Error = String;

    fn try_from(table: Table) -> Result<Self, String> {
        let Table {
            kind,
            mut spacing_m,
            mut columns,
            mut radius_m,
            mut lane_m,
            mut files,
            mut ranks,
            mut gap_m,
            mut abreast,
        } = table;
        let mut radius = || needed("formation", "radius_m", &mut radius_m);
        let formation = match kind {
            Kind::Rows => Self::Rows { spacing_m: spacing_m.take() },
            Kind::Grid => Self::Grid { spacing_m: spacing_m.take(), columns: columns.take() },
            Kind::Rings => Self::Rings { radius_m: radius()?, spacing_m: spacing_m.take(), lane_m: lane_m.take() },
            Kind::Spiral => Self::Spiral { radius_m: radius()?, spacing_m: spacing_m.take() },
            Kind::Companies => Self::Companies {
                files: needed("formation", "files", &mut files)?,
                ranks: needed("formation", "ranks", &mut ranks)?,
                spacing_m: spacing_m.take(),
                gap_m: gap_m.take(),
                abreast: abreast.take(),
            },
            Kind::Showcase => Self::Showcase {},
        };
        let left = [
            spacing_m.map(|_| "spacing_m"),
            columns.map(|_| "columns"),
            radius_m.map(|_| "radius_m"),
            lane_m.map(|_| "lane_m"),
            files.map(|_| "files"),
            ranks.map(|_| "ranks"),
            gap_m.map(|_| "gap_m"),
            abreast.map(|_| "abreast"),
        ];
        refuse_unused("formation", left).map(|()| formation)
    }
}
