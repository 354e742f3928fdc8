//! A mark on characters: an outline, a ring or a bar.

use glam::Vec3;
use throng_shaders::layout::{MAX_MARK_CONDITIONS, MarkStyle};

use super::CharacterId;
use super::error::{SceneError, hdr_color, require};
use crate::animation::graph::check_condition;

/// What a [`Mark`] draws.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MarkKind {
    /// A line around what shows of a character and of its attachments.
    Outline,
    /// A circle on the floor around it, which follows slopes and stairs.
    Ring,
    /// A bar over its head.
    Bar {
        /// The name of the float that fills it.
        value: String,
    },
}

/// An outline, a ring or a bar on everyone whose graph has the parameters that it names, while its conditions hold. The device
/// finds those characters among the ones in view, so the host pays nothing for each.
///
/// ```
/// use throng::{Mark, Scene, glam::vec3};
///
/// let mut scene = Scene::new();
/// scene.add_mark(Mark::ring().when("selected").with_color(vec3(0.1, 0.9, 0.2)))?;
/// scene.add_mark(Mark::bar("health").when("health < 1").when("!dead"))?;
/// # Ok::<(), throng::SceneError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Mark {
    /// What it draws.
    pub kind: MarkKind,
    /// Up to 4 conditions, written as [a transition's](crate::graph::Transition::when), which must all hold.
    pub when: Vec<String>,
    /// The only character that may have it. That one needs a graph only if the mark names a parameter.
    pub character: Option<CharacterId>,
    /// Linear RGB, which neither the light nor the exposure changes. Default: white, and green for a bar.
    pub color: Vec3,
    /// The colour of the part of a bar that is not filled. Default: dark grey.
    pub empty_color: Vec3,
    /// The value that fills a bar. Default 1.
    pub full: f32,
    /// A line's width or a bar's height, in the target's pixels: from 0.5 to 64, or to 8 for an outline, which costs by the square
    /// of it. Default 2, and 4 for a bar.
    pub width_px: f32,
    /// A ring's diameter, or a bar's length, which on screen is kept from 4 to 20 times its height. Default `None`, which suits
    /// each character's size.
    pub size_m: Option<f32>,
    /// The distance from the eye at which it has faded out. With `None`, the default, a bar goes when its character is 10 pixels
    /// tall. Every mark goes at 3 pixels.
    pub range_m: Option<f32>,
}

impl Mark {
    /// An [outline](MarkKind::Outline). It needs [`when`](Self::when()) or [`only`](Self::only).
    pub fn outline() -> Self {
        Self {
            kind: MarkKind::Outline,
            when: Vec::new(),
            character: None,
            color: Vec3::ONE,
            empty_color: Vec3::splat(0.03),
            full: 1.0,
            width_px: 2.0,
            size_m: None,
            range_m: None,
        }
    }

    /// A [ring](MarkKind::Ring). It needs [`when`](Self::when()) or [`only`](Self::only).
    pub fn ring() -> Self {
        Self { kind: MarkKind::Ring, ..Self::outline() }
    }

    /// A [bar](MarkKind::Bar) that the float of this name fills.
    pub fn bar(value: impl Into<String>) -> Self {
        let kind = MarkKind::Bar { value: value.into() };
        Self { kind, color: Vec3::new(0.1, 0.7, 0.1), width_px: 4.0, ..Self::outline() }
    }

    /// Adds a condition, such as `selected`, `!dead` or `health < 1`.
    pub fn when(mut self, condition: impl Into<String>) -> Self {
        self.when.push(condition.into());
        self
    }

    /// For this [`character`](Self::character) alone.
    pub fn only(self, character: CharacterId) -> Self {
        Self { character: Some(character), ..self }
    }

    /// With this [`color`](Self::color).
    pub fn with_color(self, color: Vec3) -> Self {
        Self { color, ..self }
    }

    /// With this [`empty_color`](Self::empty_color).
    pub fn with_empty_color(self, empty_color: Vec3) -> Self {
        Self { empty_color, ..self }
    }

    /// With this value for [`full`](Self::full).
    pub fn with_full(self, full: f32) -> Self {
        Self { full, ..self }
    }

    /// With this [`width_px`](Self::width_px).
    pub fn with_width_px(self, width_px: f32) -> Self {
        Self { width_px, ..self }
    }

    /// With this [`size_m`](Self::size_m).
    pub fn with_size_m(self, size_m: f32) -> Self {
        Self { size_m: Some(size_m), ..self }
    }

    /// With this [`range_m`](Self::range_m).
    pub fn with_range_m(self, range_m: f32) -> Self {
        Self { range_m: Some(range_m), ..self }
    }

    /// Checks all that does not depend on a scene. The error names the field at fault.
    pub fn check(&self) -> Result<(), SceneError> {
        for (field, color) in [("color", self.color), ("empty_color", self.empty_color)] {
            hdr_color(field, color)?;
            require(color.max_element() <= 1e4, field, "at most 10,000", color)?;
        }
        for (field, value) in [("full", Some(self.full)), ("size_m", self.size_m), ("range_m", self.range_m)] {
            value.map_or(Ok(()), |value| require((1e-6..=1e6).contains(&value), field, "from 1e-6 to 1e6", value))?;
        }
        let (most_px, rule) = match self.kind {
            MarkKind::Outline => (8.0, "from 0.5 to 8 for an outline"),
            _ => (64.0, "from 0.5 to 64"),
        };
        require((0.5..=most_px).contains(&self.width_px), "width_px", rule, self.width_px)?;
        require(self.when.len() <= MAX_MARK_CONDITIONS as usize, "when", "at most 4 conditions", self.when.len())?;
        let is_for_someone = self.names_parameters() || self.character.is_some();
        require(is_for_someone, "when", "a condition, which says who has the mark", "empty")?;
        self.when.iter().try_for_each(|text| check_condition(text).map_err(|cause| SceneError::in_mark(text, cause)))
    }

    pub(super) fn names_parameters(&self) -> bool {
        !self.when.is_empty() || matches!(self.kind, MarkKind::Bar { .. })
    }

    /// The mark as shaders read it. `character` is the slot of the only one that may have it, or `NONE`.
    pub(super) fn style(&self, character: u32) -> MarkStyle {
        let Self { color, empty_color, full, width_px, .. } = *self;
        let [size_m, range_m] = [self.size_m, self.range_m].map(Option::unwrap_or_default);
        MarkStyle { color, width_px, empty_color, full, size_m, range_m, character, pad: 0 }
    }
}
