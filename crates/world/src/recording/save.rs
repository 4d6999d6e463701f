//! Saving a zone, whole or in part.

use std::collections::BTreeSet;

use footfall_physics::{Body, CellId, ObjectId, Obstacle};

use super::{Restore, Saved, SavedFormer, Shadows};
use crate::Object;
use crate::history::Former;
use crate::instance::Instance;
use crate::zone::Zone;

impl Zone {
    /// Everything that stands or is shadowed here.
    pub(super) fn save(&self, instance: &Instance) -> Restore {
        let shadowed = self.registry.obstacles().map(|obstacle| obstacle.profile().id);
        let objects = self.residents.keys().copied().chain(shadowed).collect();
        let cells = self.registry.cells().into_iter().collect();
        Restore { replace: true, ..self.save_part(instance, &objects, &cells) }
    }

    /// Some objects and cells. Every cell here that one of the objects is in must be among them.
    pub(crate) fn save_part(
        &self,
        instance: &Instance,
        objects: &BTreeSet<ObjectId>,
        cells: &BTreeSet<CellId>,
    ) -> Restore {
        let mut restore = Restore::nothing(self.id);
        for &id in objects {
            match self.save_object(instance, id) {
                Some(saved) => restore.objects.push(saved),
                None => restore.gone.push(id),
            }
        }
        restore.cells.extend(cells.iter().map(|&cell| Shadows {
            cell,
            ids: self.registry.shadows(cell).map(|obstacle| obstacle.profile().id).collect(),
        }));
        restore
    }

    /// The former states of its objects.
    pub(crate) fn save_history(&self) -> Vec<SavedFormer> {
        let save = |Former { obstacle, until }: &Former| SavedFormer {
            object: Saved::seen(obstacle).object,
            at: *obstacle.position(),
            until: *until,
        };
        self.history.states().map(save).collect()
    }

    fn save_object(&self, instance: &Instance, id: ObjectId) -> Option<Saved> {
        let mut saved = match self.residents.get(&id) {
            Some(resident) => Saved {
                at: resident.body,
                cells: resident.cells.to_vec(),
                sliding_on: resident.sliding_on,
                player: resident.player.clone(),
                ..Saved::seen(&resident.obstacle)
            },
            None => Saved::seen(self.registry.get(id)?),
        };
        let listing = instance.directory.get(&id)?;
        saved.object.access = listing.access.as_deref().cloned();
        saved.solid_since = listing.solid_since;
        Some(saved)
    }
}

impl Saved {
    /// As much of an object as others can meet.
    fn seen(obstacle: &Obstacle) -> Self {
        let (profile, model) = (*obstacle.profile(), obstacle.model());
        Self {
            object: Object { motion_table: model.motion_table, ..Object::new(profile, model.id) },
            at: Body::at(*obstacle.position()),
            cells: Vec::new(),
            sliding_on: None,
            solid_since: 0.0,
            player: None,
        }
    }
}
