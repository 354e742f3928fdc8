//! The handles of what a scene holds.

use crate::handle::public_handle;

public_handle! {
    /// A character of a [`Scene`](crate::Scene). After its despawn the handle is an error, never another character.
    CharacterId
}

public_handle! {
    /// A model of a [`Scene`](crate::Scene).
    ModelId
}

public_handle! {
    /// An emitter of a [`Scene`](crate::Scene).
    EmitterId
}

public_handle! {
    /// A light of a [`Scene`](crate::Scene).
    LightId
}

public_handle! {
    /// A mark of a [`Scene`](crate::Scene).
    MarkId
}

public_handle! {
    /// A destination of a [`Scene`](crate::Scene)'s level.
    DestinationId
}

public_handle! {
    /// A group of the walkers of a [`Scene`](crate::Scene)'s level.
    GroupId
}

public_handle! {
    /// An obstacle of a [`Scene`](crate::Scene)'s level.
    ObstacleId
}

public_handle! {
    /// A source of a [`Scene`](crate::Scene)'s level.
    SourceId
}
