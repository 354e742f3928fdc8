//! The table of paths that `simulate` writes.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use throng::{CharacterId, Event, EventKind, Scene, Transform};

use crate::output::as_cell;
use crate::stage::Roster;

/// A character's crowd, by its index among the names, and its number in that.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub struct Label {
    pub crowd: usize,
    pub id: usize,
}

/// Who is in the scene, and what has become of the others. A snapshot keeps this too.
#[derive(Default, Deserialize, Serialize)]
pub struct Attendance {
    pub crowds: Vec<String>,
    /// For each crowd, how many it has had.
    pub totals: Vec<usize>,
    pub present: BTreeMap<CharacterId, Label>,
    pub left: usize,
    /// When the last of those left, in seconds.
    pub last_left_s: f32,
}

impl Attendance {
    pub fn new(roster: &Roster) -> Self {
        let mut attendance = Self::default();
        for (crowd, (name, rows)) in roster.rows.iter().enumerate() {
            attendance.crowds.push(name.clone());
            attendance.totals.push(rows.len());
            attendance.present.extend(rows.iter().enumerate().map(|(id, &character)| (character, Label { crowd, id })));
        }
        attendance
    }

    /// Drops those whom the host has despawned, of which no event tells.
    pub fn drop_despawned(&mut self, scene: &Scene) {
        self.present.retain(|&character, _| scene.contains(character));
    }

    /// Those from a source are numbered on from their crowd's places.
    pub fn note(&mut self, event: &Event, scene: &Scene, roster: &Roster) {
        if event.kind == EventKind::Left && self.present.remove(&event.character).is_some() {
            (self.left, self.last_left_s) = (self.left + 1, event.time.as_secs_f32());
        } else if event.kind == EventKind::Entered
            && let Ok(Some(group)) = scene.group_of(event.character)
            && let Some(crowd) = self.crowds.iter().position(|name| roster.groups.get(name) == Some(&group))
        {
            self.present.insert(event.character, Label { crowd, id: self.totals[crowd] });
            self.totals[crowd] += 1;
        }
    }
}

pub struct PathsWriter<W: Write> {
    table: csv::Writer<W>,
    /// The crowds' names as cells.
    crowds: Vec<String>,
    number: String,
}

impl<W: Write> PathsWriter<W> {
    pub fn new(to: W, attendance: &Attendance) -> io::Result<Self> {
        let mut table = csv::Writer::from_writer(to);
        table.write_record(["crowd", "id", "time_s", "x", "y", "z"])?;
        Ok(Self { table, crowds: attendance.crowds.iter().map(|name| as_cell(name)).collect(), number: String::new() })
    }

    /// Writes a row for each of these that is still present, in the order of their crowds and numbers.
    pub fn write<'a>(
        &mut self,
        time_s: f64,
        places: impl Iterator<Item = (&'a CharacterId, &'a Transform)>,
        attendance: &Attendance,
    ) -> io::Result<()> {
        let mut rows: Vec<_> = places
            .filter_map(|(character, place)| Some((*attendance.present.get(character)?, place.position)))
            .collect();
        rows.sort_unstable_by_key(|&(label, _)| label);
        let time = ((time_s * 1e4).round() / 1e4).to_string();
        for (Label { crowd, id }, position) in rows {
            [&self.crowds[crowd], &id.to_string(), &time]
                .into_iter()
                .try_for_each(|cell| self.table.write_field(cell))?;
            for metres in position.to_array() {
                self.number.clear();
                write!(self.number, "{metres:.4}").map_err(io::Error::other)?;
                self.table.write_field(&self.number)?;
            }
            self.table.write_record(None::<&[u8]>)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.table.flush()
    }
}
