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

pub(crate) struct Tables {
    /// Tells the ids of these goals from those of every other set.
    pub serial: u64,
    pub model: Model,
    pub names: Vec<String>,
    pub solvers: Vec<IkSolver>,
    pub joints: Vec<IkJoint>,
    pub links: Vec<IkLink>,
    /// For each of the model's joints.
    places: Vec<u32>,
}

struct Compiler<'a> {
    model: &'a Model,
    rest: Vec<Affine3A>,
    levers: Vec<f32>,
    tables: Tables,
}

fn ensure(holds: bool, defect: IkDefect) -> Result<()> {
    if holds { Ok(()) } else { Err(defect) }
}

fn limit_of(most_rad: f32) -> Vec2 {
    Vec2::from_angle(0.5 * most_rad.min(PI)).max(Vec2::ZERO)
}

pub(super) fn compile<'a>(
    model: &Model,
    goals: impl Iterator<Item = (&'a str, Goal)>,
) -> std::result::Result<Tables, IkError> {
    let (names, solvers, joints, links) = Default::default();
    let tables = Tables {
        serial: crate::handle::reserve_serials(1),
        model: model.clone(),
        names,
        solvers,
        joints,
        links,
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
                self.limb(joints).map(|_| IkSolver { kind: IK_TWO_BONE, ..IkSolver::default() })?
            }
            Kind::Chain(chain) => self.chain(chain)?,
            Kind::LookAt { joint, forward, most_rad } => self.look(joint, *forward, *most_rad)?,
            Kind::Feet { pelvis, legs } => self.feet(pelvis, legs)?,
        };
        if solver.kind != IK_FEET {
            let first = self.tables.joints[self.tables.links[first_link].place as usize].joint as usize;
            solver.swing =
                self.levers[first] * if let Kind::LookAt { most_rad, .. } = kind { most_rad.min(PI) } else { PI };
        }
        let (link_count, joints) = ((self.tables.links.len() - first_link) as u32, self.tables.joints.len());
        self.tables.solvers.push(IkSolver { first_link: first_link as u32, link_count, ..solver });
        self.tables.names.push(name.to_owned());
        let limit = MAX_IK_JOINTS as usize;
        ensure(joints <= limit, IkDefect::TooManyJoints { count: joints, limit })
    }

    fn joint(&self, name: &str) -> Result<usize> {
        Ok(self.model.joint(name)?.index())
    }

    /// From a root down to the joint.
    fn lineage(&self, joint: usize) -> Vec<usize> {
        let mut joints: Vec<_> = self.model.lineage(joint).collect();
        joints.reverse();
        joints
    }

    /// From `upper` down to `lower`.
    fn between(&self, upper: &str, lower: &str) -> Result<Vec<usize>> {
        let (first, joints) = (self.joint(upper)?, self.lineage(self.joint(lower)?));
        let joints: Vec<_> = joints.into_iter().skip_while(|&joint| joint != first).collect();
        ensure(joints.len() > 1, IkDefect::NotBelow { upper: upper.to_owned(), lower: lower.to_owned() })?;
        Ok(joints)
    }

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

    /// A direction at rest, in a joint's space.
    fn local(&self, joint: usize, direction: Vec3) -> Result<Vec3> {
        let local = self.rest[joint].inverse().transform_vector3(direction).try_normalize();
        local.ok_or(IkDefect::Direction(direction))
    }

    /// The way that a limb folds in the model's clips, at rest. One that never does folds back, as a knee.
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

    /// Returns its length, and how far aside it starts.
    fn limb(&mut self, [upper, middle, tip]: &[String; 3]) -> Result<(f32, f32)> {
        self.between(upper, middle).and(self.between(middle, tip))?;
        let joints = [self.joint(upper)?, self.joint(middle)?, self.joint(tip)?];
        let [a, b, c] = joints.map(|joint| self.rest[joint].translation);
        ensure(a != b && b != c, IkDefect::ZeroLengthBone)?;
        self.link(joints[0], IkLink::default());
        self.link(joints[1], IkLink { axis: self.local(joints[1], self.fold(joints))?, ..IkLink::default() });
        self.link(joints[2], IkLink { height: c.y, ..IkLink::default() });
        Ok((a.distance(b) + b.distance(c), a.with_y(0.0).length()))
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
        for JointLimit { joint: name, hinge_axis: axis, range_rad: [least, most] } in limits {
            let joint = self.joint(name)?;
            let turning = &joints[..joints.len() - 1];
            let Some(at) = turning.iter().position(|&other| other == joint) else {
                let turning = turning.iter().map(|&joint| self.model.joints()[joint].name.clone()).collect();
                return Err(IkDefect::NotInChain { joint: name.clone(), turning });
            };
            if !(least <= most && (most - least).is_finite()) {
                return Err(IkDefect::LimitRange { joint: name.clone(), min_rad: *least, max_rad: *most });
            }
            // An axis of rotation keeps its direction in a mirror, where a vector would flip.
            let axis = axis.map_or(Ok(Vec3::ZERO), |axis| {
                self.local(joint, axis * self.rest[joint].matrix3.determinant().signum())
            })?;
            let neutral =
                self.model.joints()[joint].rest.rotation * Quat::from_scaled_axis(axis * least.midpoint(*most));
            links[at] = IkLink { neutral: neutral.into(), axis, limit: limit_of(0.5 * (most - least)), ..links[at] };
        }
        joints.into_iter().zip(links).for_each(|(joint, link)| self.link(joint, link));
        Ok(IkSolver { kind: IK_CHAIN, steps: *steps, distance: *tolerance_m, ..IkSolver::default() })
    }

    fn look(&mut self, joint: &str, forward: Vec3, most_rad: f32) -> Result<IkSolver> {
        ensure(most_rad >= 0.0, IkDefect::LookAngle(most_rad))?;
        let joint = self.joint(joint)?;
        self.link(joint, IkLink { axis: self.local(joint, forward)?, limit: limit_of(most_rad), ..IkLink::default() });
        Ok(IkSolver { kind: IK_LOOK_AT, ..IkSolver::default() })
    }

    fn feet(&mut self, pelvis: &str, legs: &[[String; 3]]) -> Result<IkSolver> {
        ensure(!legs.is_empty(), IkDefect::NoLegs)?;
        self.link(self.joint(pelvis)?, IkLink::default());
        let mut solver = IkSolver { kind: IK_FEET, ..IkSolver::default() };
        for leg in legs {
            let (length, aside) = self.between(pelvis, &leg[0]).and_then(|_| self.limb(leg))?;
            (solver.distance, solver.swing) =
                (solver.distance.max(0.45 * length), solver.swing.max(aside + 0.75 * length));
        }
        Ok(solver)
    }
}

impl Tables {
    /// As a block at `base`, with what each level errs by for lack of [`turned`](Self::turned) joints.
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

    pub fn first_aims(&self) -> Vec<IkAim> {
        self.solvers
            .iter()
            .map(|solver| IkAim { weight: (solver.kind == IK_FEET).into(), ..IkAim::default() })
            .collect()
    }
}
