//! The CPU reference of `simulate/actors/steer.comp`. It needs no grid, since each agent looks at every other.

use glam::{Vec2, Vec3Swizzles, vec3};
use throng_shaders::layout::{
    Agent, GIVE_WAY_SHARE, MOVE_AT_VELOCITY, MOVE_BY_ROOT, MOVE_TO_GOAL, PRESS_ON_SHARE, SETTLED_GIVE_WAY,
    SMALLEST_CLASS_M, STEEPEST_SIDESTEP, TICKS_PER_S, TURN_SHARE,
};

use crate::Terrain;
use crate::scene::size_class;

const TICK_S: f32 = 1.0 / TICKS_PER_S as f32;

fn wished_velocity(agent: &Agent) -> Vec2 {
    let to_goal = agent.wish - agent.position.xz();
    let left = (to_goal.length() - (0.5 * agent.radius_m).max(0.02)).max(0.0);
    let circling = if agent.top_turn_rad_s == 0.0 { f32::MAX } else { agent.top_turn_rad_s * to_goal.length() };
    let speed = agent.top_speed_m_s.min(circling).min((agent.acceleration_m_s2 * left).sqrt());
    if agent.mode == MOVE_AT_VELOCITY { agent.wish } else { to_goal.normalize_or_zero() * speed }
}

fn give_way_share(agent: &Agent, other: &Agent) -> f32 {
    let touching = agent.radius_m + other.radius_m;
    if [agent.mode, other.mode] != [MOVE_TO_GOAL; 2] || agent.wish.distance(other.wish) < 0.5 * touching {
        return GIVE_WAY_SHARE;
    }
    let left = |of: &Agent| (of.position.xz().distance(of.wish) / touching).min(4.0);
    GIVE_WAY_SHARE * (1.0 + SETTLED_GIVE_WAY * (left(other) - left(agent)).clamp(-1.0, 1.0))
}

/// Local avoidance of one neighbour. Returns a swerve from the unit vector `way`, and a separating push in units of the
/// agent's radius.
fn response(agent: &Agent, way: Vec2, other: &Agent, is_earlier: bool) -> (Vec2, Vec2) {
    let offset = (agent.position - other.position).xz();
    let touching = agent.radius_m + other.radius_m;
    let away = if offset.length() > 1e-6 {
        offset.normalize()
    } else {
        Vec2::new(0.6, 0.8) * if is_earlier { 1.0 } else { -1.0 }
    };
    let mut threat = (2.0 - offset.length() / touching).clamp(0.0, 1.0) * (-away.dot(way)).max(0.0);
    if agent.mode == MOVE_TO_GOAL {
        let beyond_goal_m = offset.length() - agent.wish.distance(agent.position.xz());
        threat *= (1.0 - beyond_goal_m / touching).clamp(0.0, 1.0);
    }
    let aside = way.perp() * if away.dot(way.perp()) > -0.5 { 1.5 } else { -0.8 };
    let push_m = (touching - offset.length()).max(0.0) * give_way_share(agent, other);
    (threat * (away + aside), away * (push_m / agent.radius_m).min(1.0))
}

/// Whether `agent` responds to `other`, which the kernel's grid decides by size class and range.
fn considers(agent: &Agent, other: &Agent) -> bool {
    let class = size_class(other.radius_m);
    let distance = (agent.position - other.position).xz().length();
    let in_range = distance < 4.0 * SMALLEST_CLASS_M * 2f32.powi(class as i32);
    other.mode != 0 && other.radius_m * agent.radius_m > 0.0 && class + 1 >= size_class(agent.radius_m) && in_range
}

fn queues_behind(agent: &Agent, other: &Agent) -> bool {
    let touching = agent.radius_m + other.radius_m;
    let left = other.position.xz().distance(agent.wish);
    let same_goal = [agent.mode, other.mode] == [MOVE_TO_GOAL; 2] && agent.wish.distance(other.wish) < 0.5 * touching;
    let behind = (agent.position - other.position).xz().length() < 1.6 * touching
        && left < agent.position.xz().distance(agent.wish);
    same_goal && behind && (other.speed_m_s < 0.1 || left < touching)
}

fn pressing_on(way: Vec2, swerved: Vec2) -> Vec2 {
    let ahead = swerved.dot(way).max(PRESS_ON_SHARE);
    let widest = STEEPEST_SIDESTEP * ahead;
    way * ahead + way.perp() * swerved.dot(way.perp()).clamp(-widest, widest)
}

fn steered(all: &[Agent], index: usize, terrain: Option<&Terrain>) -> Agent {
    let agent = Agent { previous: all[index].position, ..all[index] };
    if agent.mode <= MOVE_BY_ROOT {
        return agent;
    }
    let wish = wished_velocity(&agent);
    let others = all.iter().enumerate().filter(|&(at, other)| at != index && considers(&agent, other));
    let waits = others.clone().any(|(_, other)| queues_behind(&agent, other));
    let responses = others.map(|(at, other)| response(&agent, wish.normalize_or_zero(), other, index < at));
    let mut way = wish.normalize_or_zero();
    let mut push = Vec2::ZERO;
    for (swerve, separation) in responses {
        way += swerve;
        push += separation;
    }
    let way = if agent.mode == MOVE_TO_GOAL { pressing_on(wish.normalize_or_zero(), way) } else { way };
    let mut turn = 0.0;
    let mut speed = 0.0;
    if !waits && way.length() > 1e-6 {
        // From z towards x, which is clockwise in (x, z).
        let angle = way.angle_to(agent.heading);
        let most = agent.top_turn_rad_s * TICK_S;
        turn = (TURN_SHARE * if angle.cos() > 0.0 { angle.sin() } else { angle.signum() }).clamp(-most, most);
        speed = wish.length() * way.length().min(1.0) * (0.3 + 0.7 * angle.cos().max(0.0));
    }
    let change = agent.acceleration_m_s2 * TICK_S;
    let heading = Vec2::from_angle(-turn).rotate(agent.heading);
    let speed_m_s = speed.clamp(agent.speed_m_s - change, agent.speed_m_s + change);
    let place = agent.position.xz() + heading * speed_m_s * TICK_S + push.clamp_length_max(0.5) * agent.radius_m;
    let position = vec3(place.x, terrain.map_or(agent.position.y, |terrain| terrain.at(place).0), place.y);
    Agent { position, heading, speed_m_s, turn_rad_s: turn / TICK_S, ..agent }
}

/// Every agent a tick later.
pub(crate) fn tick(all: &[Agent], terrain: Option<&Terrain>) -> Vec<Agent> {
    (0..all.len()).map(|index| steered(all, index, terrain)).collect()
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    fn walker(position: Vec3, wish: Vec2) -> Agent {
        Agent {
            position,
            wish,
            mode: MOVE_AT_VELOCITY,
            heading: Vec2::Y,
            top_speed_m_s: 1.0,
            acceleration_m_s2: 6.0,
            top_turn_rad_s: 3.0,
            radius_m: 0.5,
            ..Agent::default()
        }
    }

    #[test]
    fn a_tick_turns_and_speeds_up_within_the_limits() {
        let [agent] = tick(&[walker(Vec3::ZERO, Vec2::X)], None)[..] else { unreachable!() };
        assert!(
            agent.heading.abs_diff_eq(Vec2::new(0.05f32.sin(), 0.05f32.cos()), 1e-6)
                && (agent.speed_m_s - 0.1).abs() < 1e-6
        );
        assert!(agent.position.xz().abs_diff_eq(agent.heading / 600.0, 1e-7));
    }

    #[test]
    fn each_gives_way_by_its_share_of_an_overlap() {
        let pair = tick(&[walker(Vec3::ZERO, Vec2::ZERO), walker(Vec3::X * 0.9, Vec2::ZERO)], None);
        assert!((pair[0].position.x + 0.04).abs() < 1e-6 && (pair[1].position.x - 0.94).abs() < 1e-6);
    }
}
