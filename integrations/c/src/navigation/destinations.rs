//! Destinations

use throng::navigation::Destination;

use crate::boundary::prelude::*;

/// What a destination is.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum ThrongDestinationKind {
    /// A point on a floor. Those who cannot get to it gather round.
    Point,
    /// Whichever of some zones is the quickest to reach.
    Zones,
    /// A character, wherever it goes.
    Character,
    /// The nearest member of a team.
    Team,
}

/// Of `point`, `zones`, `character` and `team`, only the one that `kind` names is read.
#[repr(C)]
pub struct ThrongDestinationDesc {
    pub struct_size: usize,
    pub kind: Raw<ThrongDestinationKind>,
    pub point: ThrongVec3,
    pub zones: In<ThrongZone>,
    pub zone_count: usize,
    pub character: ThrongCharacter,
    pub team: u32,
    /// How near counts as having arrived. Default 0.2 for a point, 1.5 for a character and 1 for a team.
    pub within_m: f32,
    /// Whoever arrives vanishes, and is despawned a second later.
    pub leaving: Raw<bool>,
}

impl ThrongDestinationDesc {
    fn get(&self) -> Result<Destination> {
        use ThrongDestinationKind::*;
        let destination = match self.kind.among("kind", [Point, Zones, Character, Team])? {
            Point => Destination::point(self.point.into()),
            Zones => Destination::zones(self.zones.slice(self.zone_count, "zones")?.iter().map(|&zone| zone.into())),
            Character => Destination::character(self.character.into()),
            Team => Destination::team(self.team),
        };
        let destination = self.within_m.apply(destination, Destination::within);
        Ok(if self.leaving.get() { destination.leaving() } else { destination })
    }
}

/// Adds a destination to the scene's level. It has one flow field, however many go there.
#[unsafe(no_mangle)]
pub extern "C" fn throng_destination_add(
    scene: ThrongScene,
    desc: In<ThrongDestinationDesc>,
    out_destination: Out<ThrongDestination>,
) -> ThrongResult {
    call(|| {
        let (destination, out) = (desc.desc("desc")?.get()?, out_destination.one("out_destination")?);
        out.set(scene.with(|scene| scene.add_destination(destination))?.into())
    })
}

/// Moves a destination, or makes it another. Walkers keep to their old routes until the new ones are solved.
#[unsafe(no_mangle)]
pub extern "C" fn throng_destination_set(
    scene: ThrongScene,
    destination: ThrongDestination,
    desc: In<ThrongDestinationDesc>,
) -> ThrongResult {
    call(|| {
        let changed = desc.desc("desc")?.get()?;
        scene.with(|scene| scene.set_destination(destination.into(), changed))
    })
}

/// Removes a destination. The groups whose orders name it stand.
#[unsafe(no_mangle)]
pub extern "C" fn throng_destination_remove(scene: ThrongScene, destination: ThrongDestination) -> ThrongResult {
    call(|| scene.with(|scene| scene.remove_destination(destination.into())))
}

/// Whether any floor joins a place to a destination, were every gate open and no obstacle there.
#[unsafe(no_mangle)]
pub extern "C" fn throng_can_reach(
    scene: ThrongScene,
    from: ThrongVec3,
    destination: ThrongDestination,
    out_can_reach: Out<bool>,
) -> ThrongResult {
    call(|| {
        out_can_reach.one("out_can_reach")?.set(scene.with(|scene| scene.can_reach(from.into(), destination.into()))?)
    })
}
