//! Saving a landblock, whole or in part.

use std::collections::BTreeSet;

use footfall_physics::{Body, CellId, ObjectId, Obstacle};
use footfall_world::{Directory, Former, Object};

use crate::command::{Restore, Saved, SavedFormer, Shadows};
use crate::state::LandblockState;

/// Everything that stands or is shadowed here.
pub(super) fn save(state: &LandblockState, directory: &Directory) -> Restore {
    let shadowed = state.registry.obstacles().map(|obstacle| obstacle.profile().id);
    let objects = state.residents.keys().copied().chain(shadowed).collect();
    let cells = state.registry.cells().into_iter().collect();
    Restore { replace: true, ..save_part(state, directory, &objects, &cells) }
}

/// Some objects and cells. Every cell here that one of the objects is in must be among them.
pub(crate) fn save_part(
    state: &LandblockState,
    directory: &Directory,
    objects: &BTreeSet<ObjectId>,
    cells: &BTreeSet<CellId>,
) -> Restore {
    let mut restore = Restore::nothing(state.id);
    for &id in objects {
        match save_object(state, directory, id) {
            Some(saved) => restore.objects.push(saved),
            None => restore.gone.push(id),
        }
    }
    restore.cells.extend(cells.iter().map(|&cell| Shadows {
        cell,
        ids: state.registry.shadows(cell).map(|obstacle| obstacle.profile().id).collect(),
    }));
    restore
}

/// The objects that `keep` picks, and their places on the cells' lists. No player's past is saved.
pub(crate) fn save_some(
    state: &LandblockState,
    directory: &Directory,
    keep: impl Fn(&Obstacle) -> bool,
) -> Restore {
    // A house may be shadowed nowhere, and still guard cells.
    let residents = state.residents.values().map(|resident| &resident.obstacle);
    let all =
        residents.filter(|one| !one.profile().kind.is_creature()).chain(state.registry.obstacles());
    let kept: BTreeSet<_> = all.filter(|one| keep(one)).map(|one| one.profile().id).collect();
    let mut saved =
        save_part(state, directory, &kept, &state.registry.cells().into_iter().collect());
    saved.objects.iter_mut().for_each(|other| other.player = None);
    saved.cells.iter_mut().for_each(|shadows| shadows.ids.retain(|id| kept.contains(id)));
    saved.cells.retain(|shadows| !shadows.ids.is_empty());
    saved
}

/// The former states of its objects.
pub(crate) fn save_history(state: &LandblockState) -> Vec<SavedFormer> {
    let save = |Former { obstacle, until }: &Former| SavedFormer {
        object: outline(obstacle).object,
        at: *obstacle.position(),
        until: *until,
    };
    state.history.states().map(save).collect()
}

fn save_object(state: &LandblockState, directory: &Directory, id: ObjectId) -> Option<Saved> {
    let mut saved = match state.residents.get(&id) {
        Some(resident) => Saved {
            at: resident.body,
            cells: resident.cells.to_vec(),
            sliding_on: resident.sliding_on,
            player: resident.attached.player.clone(),
            ..outline(&resident.obstacle)
        },
        None => outline(state.registry.get(id)?),
    };
    let listing = directory.get(id)?;
    saved.object.access = listing.access.as_deref().cloned();
    saved.solid_since = listing.solid_since;
    Some(saved)
}

/// As much of an object as others can meet.
pub(crate) fn outline(obstacle: &Obstacle) -> Saved {
    let (profile, model) = (*obstacle.profile(), obstacle.model());
    Saved {
        object: Object { motion_table: model.motion_table, ..Object::new(profile, model.id) },
        at: Body::at(*obstacle.position()),
        cells: Vec::new(),
        sliding_on: None,
        solid_since: 0.0,
        player: None,
    }
}
