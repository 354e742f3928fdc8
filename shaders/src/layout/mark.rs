//! Marks on characters: outlines, rings and bars.

use glam::{Vec2, Vec3};

const _: () = assert!(MAX_MARKS <= 16, "an outline's word has four bits for its mark");

super::define::shared! {
    constants {
        /// The most marks in a scene.
        MAX_MARKS: u32 = 16;
        /// The most conditions of one mark.
        MAX_MARK_CONDITIONS: u32 = 4;
        /// A flag on the index of a parameter in a [`MarkRule`]: only the host changes it, so a mark reads its input and does
        /// not wait for a tick.
        MARK_READS_INPUT: u32 = 1 << 31;
        /// The width of the black line around a bar.
        BAR_BORDER_PX: f32 = 1.0;
        /// The side of the tiles of the screen that say whether any outlined character shows in them.
        OUTLINE_TILE_PX: u32 = 16;
    }

    /// How one mark looks. A scene's rings come first, then its bars, and then its outlines.
    struct MarkStyle {
        color: Vec3,
        /// In the target's pixels.
        width_px: f32,
        empty_color: Vec3,
        /// The value that fills a bar.
        full: f32,
        /// 0 to suit the character.
        size_m: f32,
        /// 0 to fade by the character's size on screen alone.
        range_m: f32,
        /// The slot of the only character that may have it, or [`NONE`](super::NONE).
        character: u32,
        pad: u32,
    }

    /// It holds while a parameter is from `low` to `high`.
    struct MarkCondition {
        parameter: u32,
        low: f32,
        high: f32,
    }

    /// One mark for the characters of one graph. Each graph has a row of these, after a row for characters without a graph.
    struct MarkRule {
        /// [`NONE`](super::NONE) if these characters never have the mark.
        condition_count: u32,
        /// The parameter that fills a bar.
        value: u32,
        conditions: [MarkCondition; MAX_MARK_CONDITIONS as usize],
    }

    /// What marks need to know of a model: its box at rest, in model units, for a build with legs of the model's own length.
    struct MarkModel {
        box_center: Vec3,
        /// Not 0 if nothing animates it, so that rings may lie on it.
        is_still: u32,
        box_half: Vec3,
        pad: u32,
    }

    /// A character in view that has a ring or a bar.
    struct MarkedInstance {
        character: u32,
        /// A bit for each mark that it shows.
        marks: u32,
        /// Where its row of [`MarkRule`]s starts.
        first_rule: u32,
        /// Where its [`GraphValue`](super::GraphValue)s start.
        first_value: u32,
    }

    /// Push constants of all the marks' shaders.
    struct MarkParams {
        /// The size of the finished picture, which widths are measured in.
        picture_size_px: Vec2,
        /// How far the G-buffer's jitter has moved it against that picture, in its own pixels.
        jitter_px: Vec2,
        first_bar: u32,
        first_outline: u32,
        mark_count: u32,
        graph_count: u32,
        /// How far from a character an outline looks, in the G-buffer's pixels.
        reach_px: i32,
        /// A number whose meaning each shader states.
        argument: u32,
    }
}
