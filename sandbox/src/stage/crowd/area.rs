//! The rectangle that a crowd wanders in, and the choice of goals that keep it there. Places are x and z.

use throng::glam::Vec2;

/// The room around a fountain.
pub const CLEARING_M: f32 = 2.2;
/// Paths between random goals seldom pass near an edge. Goals may lie this far beyond it to make up for that.
const MARGIN_M: f32 = 1.5;
/// Of goals whose costs are this close, the first is taken. Otherwise rounding would choose, and a crowd far from the origin
/// would not do what it does there.
const SAME_COST: f32 = 0.05;

pub struct Area {
    pub low: Vec2,
    pub high: Vec2,
    pub fountains: Vec<Vec2>,
}

impl Area {
    /// The time from one of a character's goals to the next. It is shorter in a small crowd.
    pub fn round_s(&self) -> f32 {
        ((self.high - self.low).x / 5.0).clamp(2.5, 7.0)
    }

    /// The nearest place to `goal` that is within the margin of the rectangle.
    pub fn confine(&self, goal: Vec2) -> Vec2 {
        goal.max(self.low - MARGIN_M).min(self.high + MARGIN_M)
    }

    /// The goal that leads least into a fountain, least out of the area and nearest to home, in that order of weight.
    pub fn best<const N: usize>(&self, from: Vec2, home: Vec2, goals: [Vec2; N]) -> Vec2 {
        let cost = |to: Vec2| {
            let intrusion_m = |&fountain: &Vec2| {
                let along = ((fountain - from).dot(to - from) / from.distance_squared(to).max(1e-6)).clamp(0.0, 1.0);
                (CLEARING_M - from.lerp(to, along).distance(fountain)).max(0.0)
            };
            40.0 * self.fountains.iter().map(intrusion_m).sum::<f32>()
                + 10.0 * to.distance(self.confine(to))
                + to.distance(home)
        };
        goals
            .map(|goal| (cost(goal), goal))
            .into_iter()
            .reduce(|best, next| if next.0 < best.0 - SAME_COST { next } else { best })
            .map_or(from, |(_, goal)| goal)
    }
}

#[cfg(test)]
mod tests {
    use throng::glam::vec2;

    use super::*;

    #[test]
    fn a_goal_is_near_home_unless_that_is_outside_or_through_a_fountain() {
        let area = Area { low: Vec2::splat(-10.0), high: Vec2::splat(10.0), fountains: vec![vec2(4.0, 0.0)] };
        let home = vec2(9.0, 0.0);
        let behind_fountain = vec2(8.0, 0.0);
        let outside = vec2(13.0, 12.0);
        let far = vec2(-8.0, 0.0);
        let near = vec2(2.0, 8.0);
        assert_eq!(area.best(Vec2::ZERO, home, [behind_fountain, outside, far]), far);
        assert_eq!(area.best(Vec2::ZERO, home, [far, near]), near);
    }
}
