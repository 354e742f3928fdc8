//! The parts of a body that a joint map knows.

use std::fmt;

/// A side of the body, as its owner sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// +X, for a model that faces +Z with +Y up.
    Left,
    /// -X, for a model that faces +Z with +Y up.
    Right,
}

impl Side {
    /// The sign of X on this side, for a model that faces +Z with +Y up.
    pub(super) fn sign(self) -> f32 {
        if self == Self::Left { 1.0 } else { -1.0 }
    }
}

pub(super) const SIDES: [Side; 2] = [Side::Left, Side::Right];

/// A part of a humanoid, which stands for the joint at its upper end. The spine and the neck are whatever joints lie
/// between the hips and the head. Names are in kebab case, such as `hips` and `left-upper-arm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Bone {
    /// The joint that carries the legs and the spine. Required.
    Hips,
    /// The top of the neck.
    Head,
    /// The collarbone.
    Shoulder(Side),
    /// The shoulder joint. Required.
    UpperArm(Side),
    /// The elbow. Required.
    LowerArm(Side),
    /// The wrist.
    Hand(Side),
    /// The first joint of the thumb. The next two are found below it, as for each finger.
    Thumb(Side),
    /// The knuckle of the index finger.
    Index(Side),
    /// The knuckle of the middle finger, or of all four as one.
    Middle(Side),
    /// The knuckle of the ring finger.
    Ring(Side),
    /// The knuckle of the little finger.
    Little(Side),
    /// The hip joint. Required.
    UpperLeg(Side),
    /// The knee. Required.
    LowerLeg(Side),
    /// The ankle. Required.
    Foot(Side),
    /// The ball of the foot.
    Toes(Side),
}

impl Bone {
    /// Every bone, each after the one that it hangs from.
    pub fn all() -> impl Iterator<Item = Self> {
        let limbs = |side| [Self::Shoulder(side)].into_iter().chain(Self::arm(side)).chain(Self::fingers(side));
        let sided =
            SIDES.into_iter().flat_map(move |side| limbs(side).chain(Self::leg(side)).chain([Self::Toes(side)]));
        [Self::Hips, Self::Head].into_iter().chain(sided)
    }

    pub(super) fn arm(side: Side) -> [Self; 3] {
        [Self::UpperArm(side), Self::LowerArm(side), Self::Hand(side)]
    }

    pub(super) fn leg(side: Side) -> [Self; 3] {
        [Self::UpperLeg(side), Self::LowerLeg(side), Self::Foot(side)]
    }

    pub(super) fn fingers(side: Side) -> [Self; 5] {
        [Self::Thumb(side), Self::Index(side), Self::Middle(side), Self::Ring(side), Self::Little(side)]
    }

    pub(super) fn is_required(self) -> bool {
        use Bone::*;
        matches!(self, Hips | UpperArm(_) | LowerArm(_) | UpperLeg(_) | LowerLeg(_) | Foot(_))
    }

    /// The bone that it hangs from, unless that is the chest or nothing.
    pub(super) fn parent(self) -> Option<Self> {
        use Bone::*;
        Some(match self {
            Hips | Head | Shoulder(_) => return None,
            UpperArm(side) => Shoulder(side),
            LowerArm(side) => UpperArm(side),
            Hand(side) => LowerArm(side),
            Thumb(side) | Index(side) | Middle(side) | Ring(side) | Little(side) => Hand(side),
            UpperLeg(_) => Hips,
            LowerLeg(side) => UpperLeg(side),
            Foot(side) => LowerLeg(side),
            Toes(side) => Foot(side),
        })
    }

    pub(super) fn side(self) -> Option<Side> {
        self.name().0
    }

    /// What VRM calls it, the best name first. Version 0.x has no metacarpal in the thumb.
    pub(super) fn vrm_names(self) -> Vec<String> {
        let parts: &[&str] = match self {
            Self::Hips => &["hips"],
            Self::Head => &["head"],
            Self::Shoulder(_) => &["Shoulder"],
            Self::UpperArm(_) => &["UpperArm"],
            Self::LowerArm(_) => &["LowerArm"],
            Self::Hand(_) => &["Hand"],
            Self::Thumb(_) => &["ThumbMetacarpal", "ThumbProximal"],
            Self::Index(_) => &["IndexProximal"],
            Self::Middle(_) => &["MiddleProximal"],
            Self::Ring(_) => &["RingProximal"],
            Self::Little(_) => &["LittleProximal"],
            Self::UpperLeg(_) => &["UpperLeg"],
            Self::LowerLeg(_) => &["LowerLeg"],
            Self::Foot(_) => &["Foot"],
            Self::Toes(_) => &["Toes"],
        };
        let side = self.side().map_or("", |side| if side == Side::Left { "left" } else { "right" });
        parts.iter().map(|part| format!("{side}{part}")).collect()
    }

    fn name(self) -> (Option<Side>, &'static str) {
        match self {
            Self::Hips => (None, "hips"),
            Self::Head => (None, "head"),
            Self::Shoulder(side) => (Some(side), "shoulder"),
            Self::UpperArm(side) => (Some(side), "upper-arm"),
            Self::LowerArm(side) => (Some(side), "lower-arm"),
            Self::Hand(side) => (Some(side), "hand"),
            Self::Thumb(side) => (Some(side), "thumb"),
            Self::Index(side) => (Some(side), "index"),
            Self::Middle(side) => (Some(side), "middle"),
            Self::Ring(side) => (Some(side), "ring"),
            Self::Little(side) => (Some(side), "little"),
            Self::UpperLeg(side) => (Some(side), "upper-leg"),
            Self::LowerLeg(side) => (Some(side), "lower-leg"),
            Self::Foot(side) => (Some(side), "foot"),
            Self::Toes(side) => (Some(side), "toes"),
        }
    }
}

impl fmt::Display for Bone {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (side, part) = self.name();
        let side = side.map_or("", |side| if side == Side::Left { "left-" } else { "right-" });
        formatter.pad(&[side, part].concat())
    }
}
