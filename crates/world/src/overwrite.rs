//! Putting a landblock into a given state, bit for bit, with no test and no shadows worked out.

use std::collections::{BTreeMap, BTreeSet};

use footfall_physics::{CellId, LandblockId, ObjectId, Obstacle, Registry};

use crate::{Abort, Attachments, Former, Listing, Resident, Transaction};

/// The state of one landblock, or of a part of it. `T` is what is attached to an object.
pub struct Overwrite<'a, T> {
    /// The landblock.
    pub landblock: LandblockId,
    /// Whether this is all of it, so that anything else there goes.
    pub is_whole: bool,
    /// Objects that stand there, and others that reach into it.
    pub objects: BTreeMap<ObjectId, (Resident<T>, Listing)>,
    /// Objects that are no longer there.
    pub gone: &'a [ObjectId],
    /// Objects that are registered nowhere.
    pub absent: &'a [ObjectId],
    /// The whole list of each of these cells.
    pub cells: Vec<(CellId, Vec<Obstacle>)>,
    /// The former states of its objects, in place of those that it has.
    pub history: Option<Vec<Former>>,
}

impl<A: Attachments> Transaction<'_, '_, A> {
    /// Overwrites a landblock. No change is listed. Instead, what is attached to each locked landblock
    /// is reset.
    pub fn overwrite(&mut self, mut new: Overwrite<A::Object>) -> Result<(), Abort> {
        let leaving = self.leaving(&new)?;
        let directory = &self.landblocks.instance.directory;
        let homes: Vec<_> = new.objects.keys().filter_map(|&id| directory.home_of(id)).collect();
        homes.iter().try_for_each(|&home| self.landblocks.get(home).map(drop))?;
        self.store.count_objects(new.objects.len() - homes.len(), leaving.len())?;

        self.landblocks.changes.has_overwritten = true;
        for state in &mut self.landblocks.states {
            state.attached = Default::default();
            state.residents.retain(|id, _| !leaving.contains(id));
            if state.id == new.landblock {
                relist(&mut state.registry, &new);
                new.history.take().into_iter().for_each(|states| state.history.replace(states));
            }
        }
        for id in &leaving {
            directory.0.remove(id);
        }
        for (resident, listing) in new.objects.into_values() {
            self.put_back(new.landblock, resident, listing);
        }
        Ok(())
    }

    /// The registered objects that go, with the landblocks that they stand in locked.
    fn leaving(&self, new: &Overwrite<A::Object>) -> Result<BTreeSet<ObjectId>, Abort> {
        let residents = &self.landblocks.get(new.landblock)?.residents;
        let mut leaving: BTreeSet<_> = match new.is_whole {
            true => residents.keys().copied().collect(),
            false => new.gone.iter().copied().filter(|id| residents.contains_key(id)).collect(),
        };
        for &id in new.absent {
            if let Some(home) = self.landblocks.instance.directory.home_of(id) {
                self.landblocks.get(home)?;
                leaving.insert(id);
            }
        }
        leaving.retain(|id| !new.objects.contains_key(id));
        Ok(leaving)
    }

    /// Registers an object. One that only reaches into the `overwritten` landblock is given in outline,
    /// so it gives way to what its own landblock holds.
    fn put_back(
        &mut self,
        overwritten: LandblockId,
        resident: Resident<A::Object>,
        listing: Listing,
    ) {
        let (id, directory) = (resident.id(), &self.landblocks.instance.directory);
        let kept = directory
            .home_of(id)
            .filter(|&home| listing.home != overwritten && home != overwritten);
        let home = kept.unwrap_or(listing.home);
        directory.0.insert(id, Listing { home, ..listing });
        if kept.is_none() {
            self.landblocks.states.iter_mut().for_each(|state| drop(state.residents.remove(&id)));
            self.landblocks.put_in(home, Box::new(resident));
        }
    }
}

fn relist<T>(registry: &mut Registry, new: &Overwrite<T>) {
    if new.is_whole {
        *registry = Registry::new(new.landblock);
    }
    new.objects.keys().chain(new.gone).for_each(|&id| registry.withdraw(id));
    new.cells.iter().for_each(|(cell, obstacles)| registry.set_shadows(*cell, obstacles));
}
