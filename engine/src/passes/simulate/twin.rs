//! Steering on the CPU, written the plain way: each mover looks at every other. Twin of `simulate/steer.comp`.

use glam::{Vec2, Vec3Swizzles, vec3};
use throng_shaders::layout::{
    GIVE_WAY_SHARE, MOVE_AT_VELOCITY, MOVE_BY_ROOT, MOVE_TO_GOAL, Mover, PRESS_ON_SHARE, SETTLED_GIVE_WAY,
    SMALLEST_CLASS_M, STEEPEST_SIDESTEP, TICKS_PER_S, TURN_SHARE,
};

use crate::Terrain;
use crate::scene::size_class;

const TICK_S: f32 = 1.0 / TICKS_PER_S as f32;

fn wished_velocity(mover: &Mover) -> Vec2 {
    let to_goal = mover.wish - mover.position.xz();
    let left = (to_goal.length() - (0.5 * mover.radius_m).max(0.02)).max(0.0);
    let circling = if mover.top_turn_rad_s == 0.0 { f32::MAX } else { mover.top_turn_rad_s * to_goal.length() };
    let speed = mover.top_speed_m_s.min(circling).min((mover.acceleration_m_s2 * left).sqrt());
    if mover.mode == MOVE_AT_VELOCITY { mover.wish } else { to_goal.normalize_or_zero() * speed }
}

fn give_way_share(mover: &Mover, other: &Mover) -> f32 {
    let touching = mover.radius_m + other.radius_m;
    if [mover.mode, other.mode] != [MOVE_TO_GOAL; 2] || mover.wish.distance(other.wish) < 0.5 * touching {
        return GIVE_WAY_SHARE;
    }
    let left = |of: &Mover| (of.position.xz().distance(of.wish) / touching).min(4.0);
    GIVE_WAY_SHARE * (1.0 + SETTLED_GIVE_WAY * (left(other) - left(mover)).clamp(-1.0, 1.0))
}

/// A swerve from the unit vector `way`, and a push in radii.
fn response(mover: &Mover, way: Vec2, other: &Mover, is_earlier: bool) -> (Vec2, Vec2) {
    let (offset, touching) = ((mover.position - other.position).xz(), mover.radius_m + other.radius_m);
    let away = if offset.length() > 1e-6 {
        offset.normalize()
    } else {
        Vec2::new(0.6, 0.8) * if is_earlier { 1.0 } else { -1.0 }
    };
    let mut threat = (2.0 - offset.length() / touching).clamp(0.0, 1.0) * (-away.dot(way)).max(0.0);
    if mover.mode == MOVE_TO_GOAL {
        let beyond_goal_m = offset.length() - mover.wish.distance(mover.position.xz());
        threat *= (1.0 - beyond_goal_m / touching).clamp(0.0, 1.0);
    }
    let aside = way.perp() * if away.dot(way.perp()) > -0.5 { 1.5 } else { -0.8 };
    let push_m = (touching - offset.length()).max(0.0) * give_way_share(mover, other);
    (threat * (away + aside), away * (push_m / mover.radius_m).min(1.0))
}

fn heeds(mover: &Mover, other: &Mover) -> bool {
    let (class, distance) = (size_class(other.radius_m), (mover.position - other.position).xz().length());
    let in_range = distance < 4.0 * SMALLEST_CLASS_M * 2f32.powi(class as i32);
    other.mode != 0 && other.radius_m * mover.radius_m > 0.0 && class + 1 >= size_class(mover.radius_m) && in_range
}

fn queues_behind(mover: &Mover, other: &Mover) -> bool {
    let (touching, left) = (mover.radius_m + other.radius_m, other.position.xz().distance(mover.wish));
    let same_goal = [mover.mode, other.mode] == [MOVE_TO_GOAL; 2] && mover.wish.distance(other.wish) < 0.5 * touching;
    let behind = (mover.position - other.position).xz().length() < 1.6 * touching
        && left < mover.position.xz().distance(mover.wish);
    same_goal && behind && (other.speed_m_s < 0.1 || left < touching)
}

fn pressing_on(way: Vec2, swerved: Vec2) -> Vec2 {
    let ahead = swerved.dot(way).max(PRESS_ON_SHARE);
    let widest = STEEPEST_SIDESTEP * ahead;
    way * ahead + way.perp() * swerved.dot(way.perp()).clamp(-widest, widest)
}

fn steered(all: &[Mover], index: usize, terrain: Option<&Terrain>) -> Mover {
    let mover = Mover { previous: all[index].position, ..all[index] };
    if mover.mode <= MOVE_BY_ROOT {
        return mover;
    }
    let wish = wished_velocity(&mover);
    let others = all.iter().enumerate().filter(|&(at, other)| at != index && heeds(&mover, other));
    let waits = others.clone().any(|(_, other)| queues_behind(&mover, other));
    let responses = others.map(|(at, other)| response(&mover, wish.normalize_or_zero(), other, index < at));
    let (way, push) =
        responses.fold((wish.normalize_or_zero(), Vec2::ZERO), |sum, next| (sum.0 + next.0, sum.1 + next.1));
    let way = if mover.mode == MOVE_TO_GOAL { pressing_on(wish.normalize_or_zero(), way) } else { way };
    let (mut turn, mut speed) = (0.0, 0.0);
    if !waits && way.length() > 1e-6 {
        // From z towards x, which is clockwise in (x, z).
        let (angle, most) = (way.angle_to(mover.heading), mover.top_turn_rad_s * TICK_S);
        turn = (TURN_SHARE * if angle.cos() > 0.0 { angle.sin() } else { angle.signum() }).clamp(-most, most);
        speed = wish.length() * way.length().min(1.0) * (0.3 + 0.7 * angle.cos().max(0.0));
    }
    let (change, heading) = (mover.acceleration_m_s2 * TICK_S, Vec2::from_angle(-turn).rotate(mover.heading));
    let speed_m_s = speed.clamp(mover.speed_m_s - change, mover.speed_m_s + change);
    let place = mover.position.xz() + heading * speed_m_s * TICK_S + push.clamp_length_max(0.5) * mover.radius_m;
    let position = vec3(place.x, terrain.map_or(mover.position.y, |terrain| terrain.at(place).0), place.y);
    Mover { position, heading, speed_m_s, turn_rad_s: turn / TICK_S, ..mover }
}

/// Every mover a tick later.
pub(crate) fn tick(all: &[Mover], terrain: Option<&Terrain>) -> Vec<Mover> {
    (0..all.len()).map(|index| steered(all, index, terrain)).collect()
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    fn walker(position: Vec3, wish: Vec2) -> Mover {
        let (top_speed_m_s, acceleration_m_s2, top_turn_rad_s, radius_m) = (1.0, 6.0, 3.0, 0.5);
        Mover {
            position,
            wish,
            mode: MOVE_AT_VELOCITY,
            heading: Vec2::Y,
            top_speed_m_s,
            acceleration_m_s2,
            top_turn_rad_s,
            radius_m,
            ..Mover::default()
        }
    }

    #[test]
    fn a_tick_turns_and_speeds_up_within_the_limits() {
        let [mover] = tick(&[walker(Vec3::ZERO, Vec2::X)], None)[..] else { unreachable!() };
        assert!(
            mover.heading.abs_diff_eq(Vec2::new(0.05f32.sin(), 0.05f32.cos()), 1e-6)
                && (mover.speed_m_s - 0.1).abs() < 1e-6
        );
        assert!(mover.position.xz().abs_diff_eq(mover.heading / 600.0, 1e-7));
    }

    #[test]
    fn each_gives_way_by_its_share_of_an_overlap() {
        let pair = tick(&[walker(Vec3::ZERO, Vec2::ZERO), walker(Vec3::X * 0.9, Vec2::ZERO)], None);
        assert!((pair[0].position.x + 0.04).abs() < 1e-6 && (pair[1].position.x - 0.94).abs() < 1e-6);
    }
}
