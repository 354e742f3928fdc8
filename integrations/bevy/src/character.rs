//! Ties one character to an entity.

use bevy::prelude::*;
use throng::CharacterId;

use crate::convert::{ToBevy, ToThrong};
use crate::crowd::CrowdMembers;
use crate::error::ThrongError;
use crate::placer::Placer;
use crate::scene::{Owners, ThrongScene};

/// Names a character. A `CharacterId` converts to it, and so does a pair of a crowd's entity and an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Who {
    /// A member of a crowd, which need not have been spawned yet, and may be spawned again.
    Member {
        /// The entity with the [`Crowd`](crate::Crowd).
        crowd: Entity,
        /// Its place among the members, from 0.
        index: usize,
    },
    /// Any character of the scene.
    Id(CharacterId),
}

impl From<(Entity, usize)> for Who {
    fn from((crowd, index): (Entity, usize)) -> Self {
        Self::Member { crowd, index }
    }
}

impl From<CharacterId> for Who {
    fn from(id: CharacterId) -> Self {
        Self::Id(id)
    }
}

/// Gives one character an entity, which then gets its picks and is named in its events. Hiding the entity hides the
/// character. Despawning either leaves the other.
#[derive(Clone, Component, Debug)]
#[require(Transform, Visibility)]
pub struct Character {
    who: Who,
    is_driven: bool,
    id: Option<CharacterId>,
    /// Whether it has hidden the character.
    hides: bool,
    /// Where the character was last put, if it is driven.
    pub(crate) driven_to: Option<GlobalTransform>,
}

impl Character {
    /// The character goes where the entity is, in the same frame.
    pub fn driving(who: impl Into<Who>) -> Self {
        Self { who: who.into(), is_driven: true, id: None, hides: false, driven_to: None }
    }

    /// The entity goes where the character is. For one that the device moves, that is where the last finished frame drew it.
    pub fn following(who: impl Into<Who>) -> Self {
        Self { is_driven: false, ..Self::driving(who) }
    }

    /// Its handle in the [`ThrongScene`]. `None` until it has been spawned, and once it is gone.
    pub fn id(&self) -> Option<CharacterId> {
        self.id
    }
}

pub(crate) fn link_characters(
    mut characters: Query<(Entity, &mut Character)>,
    crowds: Query<&CrowdMembers>,
    mut placer: Placer,
    mut scene: ResMut<ThrongScene>,
    mut owners: ResMut<Owners>,
    mut errors: MessageWriter<ThrongError>,
) {
    owners.entity_of_character.clear();
    for (entity, mut character) in &mut characters {
        let found = find(character.who, &crowds).unwrap_or_else(|cause| {
            errors.write(ThrongError::of(entity, cause));
            None
        });
        let id = found.filter(|&id| scene.contains(id));
        if character.id != id {
            character.id = id;
            character.driven_to = None;
        }
        let Some(id) = id else { continue };
        owners.entity_of_character.insert(id, entity);
        let outcome = if !character.is_driven {
            scene.transform(id).map(|transform| placer.set(entity, transform.to_bevy().into()))
        } else if let Some(place) = placer.get(entity).filter(|&place| character.driven_to != Some(place)) {
            character.bypass_change_detection().driven_to = Some(place);
            scene.set_transform(id, place.compute_transform().to_throng())
        } else {
            Ok(())
        };
        if let Err(cause) = outcome {
            errors.write(ThrongError::of(entity, cause));
        }
    }
}

/// It comes after the crowds' visibility has been applied, so that showing a crowd does not show a character that is hidden.
pub(crate) fn hide_characters(
    mut characters: Query<(&mut Character, &InheritedVisibility)>,
    mut scene: ResMut<ThrongScene>,
) {
    for (mut character, visibility) in &mut characters {
        let hides = !visibility.get();
        if let Some(id) = character.id
            && (hides || character.hides)
        {
            character.bypass_change_detection().hides = hides;
            if scene.is_hidden(id).is_ok_and(|is_hidden| is_hidden != hides) {
                // This fails only for one that is gone.
                scene.set_hidden(id, hides).ok();
            }
        }
    }
}

/// `None` while its crowd has no characters.
fn find(who: Who, crowds: &Query<&CrowdMembers>) -> Result<Option<CharacterId>, String> {
    match who {
        Who::Id(id) => Ok(Some(id)),
        Who::Member { crowd, index } => {
            let Ok(members) = crowds.get(crowd).map(CrowdMembers::characters) else { return Ok(None) };
            let missing = || format!("it names member {index} of crowd {crowd}, which has only {}", members.len());
            members.get(index).copied().ok_or_else(missing).map(Some)
        }
    }
}
