//! Checks goals, and turns them into the tables that the device reads.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec2, Vec3};
use throng_shaders::layout::{
    IK_CHAIN, IK_FEET, IK_LOOK_AT, IK_TWO_BONE, IkAim, IkHeader, IkJoint, IkLink, IkSolver, MAX_IK_JOINTS, NONE,
};

use super::error::{IkDefect, IkError};
use super::goal::{Chain, Goal, JointLimit, Kind};
use crate::Model;
use crate::animation::rotation::{across, any_across, unit_or};
use crate::animation::{Pose, Reach};
use crate::block::Block;
use crate::model::ClipId;

const MAX_GOALS: usize = 32;

type Result<T> = std::result::Result<T, IkDefect>;

/// A checked set of goals. The solver holds only the joints that the goals involve, and a joint's *place* is its index
/// among those.
pub(crate) struct Tables {
    /// Tells the ids of these goals from those of every other set.
    pub serial: u64,
    pub model: Model,
    pub names: Vec<String>,
    pub solvers: Vec<IkSolver>,
    pub joints: Vec<IkJoint>,
    pub links: Vec<IkLink>,
    /// The place of each of the model's joints, or [`NONE`] if no goal involves it.
    places: Vec<u32>,
}

struct Compiler<'a> {
    model: &'a Model,
    rest: Vec<Affine3A>,
    levers: Vec<f32>,
    tables: Tables,
}

/// A limb's measurements in the rest pose.
struct LimbSize {
    length: f32,
    /// The horizontal distance from the model's origin to the limb's first joint.
    offset: f32,
}

fn ensure(holds: bool, defect: IkDefect) -> Result<()> {
    if holds { Ok(()) } else { Err(defect) }
}

/// An angle limit as the solver takes it: the cosine and sine of half the angle.
fn limit_of(max_rad: f32) -> Vec2 {
    Vec2::from_angle(0.5 * max_rad.min(PI)).max(Vec2::ZERO)
}

pub(super) fn compile<'a>(
    model: &Model,
    goals: impl Iterator<Item = (&'a str, Goal)>,
) -> std::result::Result<Tables, IkError> {
    let tables = Tables {
        serial: crate::handle::reserve_serials(1),
        model: model.clone(),
        names: Vec::new(),
        solvers: Vec::new(),
        joints: Vec::new(),
        links: Vec::new(),
        places: vec![NONE; model.joints().len()],
    };
    let mut compiler = Compiler {
        model,
        rest: Pose::sample(model, None, 0.0).model_from_joint,
        levers: Reach::new(model).levers(),
        tables,
    };
    for (name, goal) in goals {
        compiler.add(name, &goal).map_err(|defect| IkError { goal: name.to_owned(), defect })?;
    }
    Ok(compiler.tables)
}

impl Compiler<'_> {
    fn add(&mut self, name: &str, Goal(kind): &Goal) -> Result<()> {
        ensure(self.tables.names.iter().all(|known| known != name), IkDefect::DuplicateName)?;
        ensure(self.tables.names.len() < MAX_GOALS, IkDefect::TooManyGoals(MAX_GOALS))?;
        let first_link = self.tables.links.len();
        let mut solver = match kind {
            Kind::TwoBone(joints) => {
                self.limb(joints)?;
                IkSolver { kind: IK_TWO_BONE, ..IkSolver::default() }
            }
            Kind::Chain(chain) => self.chain(chain)?,
            Kind::LookAt { joint, forward, max_rad } => self.look(joint, *forward, *max_rad)?,
            Kind::Feet { pelvis, legs } => self.feet(pelvis, legs)?,
        };
        if solver.kind != IK_FEET {
            let first = self.tables.joints[self.tables.links[first_link].place as usize].joint as usize;
            let max_turn_rad = if let Kind::LookAt { max_rad, .. } = kind { max_rad.min(PI) } else { PI };
            solver.swing = self.levers[first] * max_turn_rad;
        }
        let link_count = (self.tables.links.len() - first_link) as u32;
        let joints = self.tables.joints.len();
        self.tables.solvers.push(IkSolver { first_link: first_link as u32, link_count, ..solver });
        self.tables.names.push(name.to_owned());
        let limit = MAX_IK_JOINTS as usize;
        ensure(joints <= limit, IkDefect::TooManyJoints { count: joints, limit })
    }

    fn joint(&self, name: &str) -> Result<usize> {
        Ok(self.model.joint(name)?.index())
    }

    /// The joints from a root down to `joint`.
    fn lineage(&self, joint: usize) -> Vec<usize> {
        let mut joints: Vec<_> = self.model.lineage(joint).collect();
        joints.reverse();
        joints
    }

    /// The joints from `upper` down to `lower`, including both.
    fn between(&self, upper: &str, lower: &str) -> Result<Vec<usize>> {
        let (first, joints) = (self.joint(upper)?, self.lineage(self.joint(lower)?));
        let joints: Vec<_> = joints.into_iter().skip_while(|&joint| joint != first).collect();
        ensure(joints.len() > 1, IkDefect::NotBelow { upper: upper.to_owned(), lower: lower.to_owned() })?;
        Ok(joints)
    }

    /// Appends a link for `joint`, and gives a place to the joint and to each ancestor that has none yet.
    fn link(&mut self, joint: usize, link: IkLink) {
        let mut place = NONE;
        for joint in self.lineage(joint) {
            if self.tables.places[joint] == NONE {
                self.tables.places[joint] = self.tables.joints.len() as u32;
                self.tables.joints.push(IkJoint { joint: joint as u32, parent: place });
            }
            place = self.tables.places[joint];
        }
        self.tables.links.push(IkLink { place, ..link });
    }

    /// Converts a direction in the rest pose from model space to a joint's space.
    fn local(&self, joint: usize, direction: Vec3) -> Result<Vec3> {
        let local = self.rest[joint].inverse().transform_vector3(direction).try_normalize();
        local.ok_or(IkDefect::Direction(direction))
    }

    /// The direction in which the model's clips bend a limb, in the rest pose. One that never bends folds back, as a knee.
    fn fold(&self, joints: [usize; 3]) -> Vec3 {
        let bones = |pose: &[Affine3A]| {
            [0, 1].map(|at| {
                Vec3::from(pose[joints[at + 1]].translation - pose[joints[at]].translation).normalize_or_zero()
            })
        };
        let fold_in = |pose: &[Affine3A]| {
            let [upper, lower] = bones(pose);
            Some((self.rest[joints[0]] * pose[joints[0]].inverse()).transform_vector3(across(lower, upper)))
                .filter(|fold| fold.is_finite())
        };
        let poses =
            (0..self.model.clips().len().min(32)).flat_map(|clip| Pose::through(self.model, ClipId::new(clip), 4));
        let sum: Vec3 = poses.filter_map(|pose| fold_in(&pose.model_from_joint)).chain(fold_in(&self.rest)).sum();
        let along = unit_or(bones(&self.rest)[0], Vec3::Y);
        unit_or(across(sum + 1e-3 * Vec3::NEG_Z, along), any_across(along))
    }

    /// Appends the three links of a two-bone limb.
    fn limb(&mut self, [upper, middle, tip]: &[String; 3]) -> Result<LimbSize> {
        self.between(upper, middle)?;
        self.between(middle, tip)?;
        let joints = [self.joint(upper)?, self.joint(middle)?, self.joint(tip)?];
        let [a, b, c] = joints.map(|joint| self.rest[joint].translation);
        ensure(a != b && b != c, IkDefect::ZeroLengthBone)?;
        self.link(joints[0], IkLink::default());
        self.link(joints[1], IkLink { axis: self.local(joints[1], self.fold(joints))?, ..IkLink::default() });
        self.link(joints[2], IkLink { height: c.y, ..IkLink::default() });
        Ok(LimbSize { length: a.distance(b) + b.distance(c), offset: a.with_y(0.0).length() })
    }

    fn chain(&mut self, Chain { ends, limits, tolerance_m, steps }: &Chain) -> Result<IkSolver> {
        ensure(*tolerance_m >= 0.0 && (1..=256).contains(steps), IkDefect::Convergence)?;
        let joints = self.between(&ends[0], &ends[1])?;
        let free = |&joint: &usize| IkLink {
            neutral: self.model.joints()[joint].rest.rotation.into(),
            limit: limit_of(PI),
            ..IkLink::default()
        };
        let mut links: Vec<_> = joints.iter().map(free).collect();
        for JointLimit { joint: name, hinge_axis: axis, range_rad: [min_rad, max_rad] } in limits {
            let joint = self.joint(name)?;
            let turning = &joints[..joints.len() - 1];
            let Some(at) = turning.iter().position(|&other| other == joint) else {
                let turning = turning.iter().map(|&joint| self.model.joints()[joint].name.clone()).collect();
                return Err(IkDefect::NotInChain { joint: name.clone(), turning });
            };
            if !(min_rad <= max_rad && (max_rad - min_rad).is_finite()) {
                return Err(IkDefect::LimitRange { joint: name.clone(), min_rad: *min_rad, max_rad: *max_rad });
            }
            // An axis of rotation keeps its direction in a mirror, where a vector would flip.
            let axis = axis.map_or(Ok(Vec3::ZERO), |axis| {
                self.local(joint, axis * self.rest[joint].matrix3.determinant().signum())
            })?;
            let neutral =
                self.model.joints()[joint].rest.rotation * Quat::from_scaled_axis(axis * min_rad.midpoint(*max_rad));
            links[at] =
                IkLink { neutral: neutral.into(), axis, limit: limit_of(0.5 * (max_rad - min_rad)), ..links[at] };
        }
        joints.into_iter().zip(links).for_each(|(joint, link)| self.link(joint, link));
        Ok(IkSolver { kind: IK_CHAIN, steps: *steps, distance: *tolerance_m, ..IkSolver::default() })
    }

    fn look(&mut self, joint: &str, forward: Vec3, max_rad: f32) -> Result<IkSolver> {
        ensure(max_rad >= 0.0, IkDefect::LookAngle(max_rad))?;
        let joint = self.joint(joint)?;
        self.link(joint, IkLink { axis: self.local(joint, forward)?, limit: limit_of(max_rad), ..IkLink::default() });
        Ok(IkSolver { kind: IK_LOOK_AT, ..IkSolver::default() })
    }

    fn feet(&mut self, pelvis: &str, legs: &[[String; 3]]) -> Result<IkSolver> {
        ensure(!legs.is_empty(), IkDefect::NoLegs)?;
        self.link(self.joint(pelvis)?, IkLink::default());
        let mut solver = IkSolver { kind: IK_FEET, ..IkSolver::default() };
        for leg in legs {
            self.between(pelvis, &leg[0])?;
            let LimbSize { length, offset } = self.limb(leg)?;
            solver.distance = solver.distance.max(0.45 * length);
            solver.swing = solver.swing.max(offset + 0.75 * length);
        }
        Ok(solver)
    }
}

impl Tables {
    /// The tables as a block of words that starts at `base`. `lod_errors` is each LOD's error from the
    /// [`turned`](Self::turned) joints that it lacks.
    pub fn words(&self, base: u32, lod_errors: &[f32]) -> Vec<u32> {
        let mut block = Block::new::<IkHeader>(base);
        let header = IkHeader {
            solver_count: self.solvers.len() as u32,
            joint_count: self.joints.len() as u32,
            solvers: block.add(&self.solvers),
            joints: block.add(&self.joints),
            links: block.add(&self.links),
            places: block.add(&self.places),
            lod_errors: block.add(lod_errors),
        };
        block.finish(header)
    }

    /// The joints that a target can turn far from their animation.
    pub fn turned(&self) -> Vec<usize> {
        let solvers = self.solvers.iter().filter(|solver| solver.kind != IK_FEET);
        let links = solvers
            .flat_map(|solver| &self.links[solver.first_link as usize..][..(solver.link_count as usize - 1).max(1)]);
        links.map(|link| self.joints[link.place as usize].joint as usize).collect()
    }

    /// The aims that a character starts with: feet at full weight, and every other goal off.
    pub fn first_aims(&self) -> Vec<IkAim> {
        self.solvers
            .iter()
            .map(|solver| IkAim { weight: (solver.kind == IK_FEET).into(), ..IkAim::default() })
            .collect()
    }
}
