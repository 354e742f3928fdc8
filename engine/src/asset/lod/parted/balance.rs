//! Grows or shrinks each part of a level until, over many outfits, poses and directions, as much of it shows as of the exact one.
//! That keeps a character's area, and the share that each colour has of it.

use glam::Vec3A;

use super::part::PartLods;
use crate::asset::lod::Lod;
use crate::asset::lod::candidates::Simplifier;
use crate::asset::lod::relative_error::{PROMISED_ERROR, area_rms};
use crate::asset::lod::surface::Surface;
use crate::asset::lod::textured::{Borders, position_remap};
use crate::asset::lod::triangles::raster::{Camera, VisibilityBuffer, direction};
use crate::asset::lod::triangles::{area_normal, corners};
use crate::model::{Model, hash};
use crate::{Cancelled, Progress};

/// The side of each picture, in pixels.
const SIDE: usize = 64;
/// How many pictures there are. A wardrobe needs more, since each shows few of its parts.
const PICTURES: usize = 64;
const WARDROBE_PICTURES: usize = 160;
const MAX_ROUNDS: usize = 7;
/// For so many rounds each part aims at its own area. After that it may be larger or smaller by this share, for the whole's sake.
const OWN_ROUNDS: usize = 4;
const MAX_EXTRA: f32 = 0.08;
/// A part is left alone once its area is within this share of what it should be, or within the second share of a character.
const CLOSE_ENOUGH: [f32; 2] = [0.02, 0.002];
/// No vertex moves by more than this share of the level's error.
const MAX_OFFSET: f32 = 0.3;

/// A level whose characters' area is off by more than this, on average, is not used.
const MAX_MEAN_AREA_ERROR: f32 = 0.06;

/// One outfit in one pose, from one direction.
struct Picture {
    /// For each part.
    is_shown: Vec<bool>,
    /// An index into the typical poses.
    frame: usize,
    camera: Camera,
}

/// What shows of one part, summed over the pictures, in unit space.
#[derive(Clone, Copy, Default)]
struct Visible {
    area: f32,
    /// The length of its outline, which is how fast its area grows as its surface moves outwards.
    outline: f32,
    /// The area of the characters that have it.
    wearers_area: f32,
}

/// What the pictures show of one version of each part.
#[derive(Default)]
struct Seen {
    parts: Vec<Visible>,
    /// For each picture, the area that each part shows.
    areas: Vec<Vec<f32>>,
}

impl Seen {
    fn area(&self) -> f32 {
        self.parts.iter().map(|part| part.area).sum::<f32>().max(f32::MIN_POSITIVE)
    }

    /// Whether its area is near enough to that of `wanted`, both on average and in single pictures.
    fn is_like(&self, wanted: &Self) -> bool {
        let pixels = |parts: &Vec<f32>| parts.iter().sum::<f32>() * (SIDE * SIDE) as f32;
        let areas = self.areas.iter().map(pixels).zip(wanted.areas.iter().map(pixels));
        (self.area() / wanted.area() - 1.0).abs() <= MAX_MEAN_AREA_ERROR && area_rms(areas) <= PROMISED_ERROR
    }

    /// For each part, its share in the squared errors of the pictures' areas.
    fn blame(&self, wanted: &Self) -> Vec<f32> {
        let mut blame = vec![0.0; self.parts.len()];
        for (found, wanted) in self.areas.iter().zip(&wanted.areas) {
            let errors = || found.iter().zip(wanted).map(|(found, wanted)| found - wanted);
            let total: f32 = errors().sum();
            blame.iter_mut().zip(errors()).for_each(|(blame, error)| *blame += error * total);
        }
        blame
    }
}

/// What has become of a level.
pub(super) enum Balanced {
    /// Its area is right. This has, for each piece, whether it has moved.
    Right(Vec<bool>),
    /// Its area is still too far off. This has each piece's share in that.
    Wrong(Vec<f32>),
}

pub(super) struct Balance<'a> {
    simplifier: &'a Simplifier<'a>,
    pictures: Vec<Picture>,
    /// Each part at its finest.
    wanted: Seen,
}

/// For each of `parts`, whether the outfit of this number shows it.
fn sample_outfit(model: &Model, parts: &[PartLods], number: u32) -> Vec<bool> {
    let Some(wardrobe) = model.wardrobe() else {
        // Nothing says what an application will hide. Here every second outfit lacks about a quarter of the parts.
        let is_hidden =
            |part: u8| part != 0 && number % 2 == 1 && hash(hash(number) ^ u32::from(part)).is_multiple_of(4);
        return parts.iter().map(|part| !is_hidden(part.number)).collect();
    };
    let is_shown = wardrobe.shown_parts(&wardrobe.look(number), model.parts().len());
    parts.iter().map(|part| usize::from(part.number).checked_sub(1).is_none_or(|index| is_shown[index])).collect()
}

impl<'a> Balance<'a> {
    pub fn new(simplifier: &'a Simplifier, parts: &[PartLods]) -> Self {
        let frames = &simplifier.poses.typical;
        let picture = |number: usize| {
            let (is_shown, frame) = (sample_outfit(simplifier.model, parts, number as u32), number / 2 % frames.len());
            let shown = parts.iter().zip(&is_shown).filter(|(_, is_shown)| **is_shown);
            let points: Vec<_> = shown.flat_map(|(part, _)| frames[frame].points(part.source())).collect();
            // Crowds are seen from the side and from above.
            let eye = direction(number);
            let eye = eye.with_y(0.7 * eye.y.abs()).normalize_or(Vec3A::Y);
            (!points.is_empty()).then(|| Picture { is_shown, frame, camera: Camera::framing(&points, eye, SIDE) })
        };
        let count = if simplifier.model.wardrobe().is_some() { WARDROBE_PICTURES } else { PICTURES };
        let mut balance =
            Self { simplifier, pictures: (0..count).filter_map(picture).collect(), wanted: Seen::default() };
        balance.wanted = balance.look_at(parts.iter().map(PartLods::source));
        balance
    }

    /// The share that a part has of the characters that show it. It is 1 for a part that no picture has.
    pub fn share_when_shown(&self, part: usize) -> f32 {
        let Visible { area, wearers_area, .. } = self.wanted.parts[part];
        if wearers_area > 0.0 { area / wearers_area } else { 1.0 }
    }

    fn look_at<'b>(&self, pieces: impl Iterator<Item = &'b Lod>) -> Seen {
        let Simplifier { model, pipeline_keys, poses, .. } = self.simplifier;
        let surfaces: Vec<_> = pieces.map(|piece| Surface::new(model, pipeline_keys, piece)).collect();
        let mut all = vec![Visible::default(); surfaces.len()];
        let mut areas = Vec::new();
        for Picture { is_shown, frame, camera } in &self.pictures {
            let shown = || (0..surfaces.len()).filter(|&part| is_shown[part]);
            let mut pixels = VisibilityBuffer::new(SIDE);
            for part in shown() {
                let projected = camera.project(&poses.typical[*frame].points(surfaces[part].lod));
                surfaces[part].draw(&projected, &mut pixels, |_| part as u32);
            }
            let (pixel, mut area) = (camera.0.matrix3.x_axis.length_recip(), 0.0);
            let of_parts = areas.push_mut(vec![0.0; surfaces.len()]);
            for (x, y, part) in pixels.covered() {
                let neighbours = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
                let edges = neighbours.into_iter().filter(|&(x, y)| pixels.face_at(x, y) != Some(part)).count();
                // A staircase is longer than the line that it follows, by 4 / pi on average.
                all[part].outline += edges as f32 * pixel * std::f32::consts::FRAC_PI_4;
                all[part].area += pixel * pixel;
                of_parts[part] += pixel * pixel;
                area += pixel * pixel;
            }
            shown().for_each(|part| all[part].wearers_area += area);
        }
        Seen { parts: all, areas }
    }

    /// Moves the surfaces of the `pieces` that may move.
    pub fn correct(
        &self,
        pieces: &mut [Lod],
        may_move: &[bool],
        borders: &Borders,
        progress: &Progress,
    ) -> Result<Balanced, Cancelled> {
        let limit = MAX_OFFSET * pieces.iter().map(|piece| piece.error).fold(0.0, f32::max);
        let mut offsets: Vec<_> = pieces.iter().map(|piece| Offset::new(piece, borders)).collect();

        let mut found = self.look_at(pieces.iter());
        // What a part that is left out or cannot move any more lacks, the others make up for.
        let mut extra = 1.0;
        for round in 0..MAX_ROUNDS {
            progress.report(0.0)?;
            if round >= OWN_ROUNDS {
                extra = (extra * self.wanted.area() / found.area()).clamp(1.0 - MAX_EXTRA, 1.0 + MAX_EXTRA);
            }
            let mut has_changed = false;
            for part in (0..pieces.len()).filter(|&part| may_move[part]) {
                let wanted = Visible { area: extra * self.wanted.parts[part].area, ..self.wanted.parts[part] };
                has_changed |= offsets[part].step(&mut pieces[part], found.parts[part], wanted, limit);
            }
            if has_changed {
                found = self.look_at(pieces.iter());
            }
        }
        let has_moved = offsets.iter().map(|offset| offset.distance != 0.0).collect();
        Ok(if found.is_like(&self.wanted) {
            Balanced::Right(has_moved)
        } else {
            Balanced::Wrong(found.blame(&self.wanted))
        })
    }
}

/// The search for how far one piece's surface has to move outwards.
struct Offset {
    /// For each vertex, where it started and which way is outwards.
    rays: Vec<(Vec3A, Vec3A)>,
    distance: f32,
    /// The share of Newton's step that is taken. Where two surfaces cross, the area changes much faster than the outline says,
    /// so this halves whenever a step has overshot.
    gain: f32,
    last_shortfall: f32,
}

impl Offset {
    fn new(piece: &Lod, borders: &Borders) -> Self {
        let (points, firsts) = (piece.points(), position_remap(piece));
        let mut normals = vec![Vec3A::ZERO; points.len()];
        for face in piece.faces() {
            let normal = area_normal(corners(&points, face)).normalize_or_zero();
            face.iter().for_each(|&corner| normals[firsts[corner as usize] as usize] += normal);
        }
        let middle = points.iter().sum::<Vec3A>() / points.len() as f32;
        let ray = |(index, &point): (usize, &Vec3A)| {
            let normal = normals[firsts[index] as usize];
            // The normals of a sheet that has two sides cancel.
            let outwards = if normal.length() > 0.1 { normal } else { point - middle };
            (point, if borders.has(&piece.vertices[index]) { Vec3A::ZERO } else { outwards.normalize_or_zero() })
        };
        Self { rays: points.iter().enumerate().map(ray).collect(), distance: 0.0, gain: 0.7, last_shortfall: 0.0 }
    }

    /// Returns whether the piece has changed.
    fn step(&mut self, piece: &mut Lod, found: Visible, wanted: Visible, limit: f32) -> bool {
        let (shortfall, outline) = (wanted.area - found.area, wanted.outline.max(found.outline));
        if self.rays.is_empty()
            || shortfall.abs() <= (CLOSE_ENOUGH[0] * wanted.area).max(CLOSE_ENOUGH[1] * wanted.wearers_area)
        {
            return false;
        }
        self.gain *= if shortfall * self.last_shortfall < 0.0 { 0.5 } else { 1.2 };
        self.last_shortfall = shortfall;
        // A limb's area over its outline is its radius, and shrinking by that much would turn it inside out.
        let thickness = wanted.area.max(found.area) / outline;
        let distance = (self.distance + self.gain * shortfall / outline).min(limit).max(-limit.min(0.6 * thickness));
        for (vertex, &(start, outwards)) in piece.vertices.iter_mut().zip(&self.rays) {
            vertex.position = (start + outwards * distance).into();
        }
        std::mem::replace(&mut self.distance, distance) != distance
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_that_is_right_on_average_but_wrong_from_each_side_is_refused() {
        let seen = |spread: f32| Seen {
            parts: vec![Visible { area: 1.0, ..Visible::default() }; 2],
            areas: [-spread, spread].repeat(PICTURES / 2).iter().map(|error| vec![0.1, 0.1 + 0.2 * error]).collect(),
        };
        assert!(seen(0.08).is_like(&seen(0.0)));
        assert!(!seen(0.12).is_like(&seen(0.0)));
        assert!(matches!(seen(0.12).blame(&seen(0.0))[..], [0.0, 0.01..1.0]));
    }
}
