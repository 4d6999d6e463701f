//! The few steps that change objects. None can fail, and every landblock that one touches is locked.

use std::iter::Empty;
use std::sync::Arc;

use footfall_physics::{CellId, Kind, LandblockId, ObjectId, Obstacle, State};

use crate::{
    Attachments, Change, Former, History, HouseAccess, Listing, LockedLandblocks, Resident,
};

/// What becomes of an object's shadow when the object changes.
pub enum Shadow<I> {
    /// It stays in the same cells, in the same place on their lists.
    Stays,
    /// It leaves its cells, and becomes the newest entry in each of these.
    MovesTo(I),
}

impl<A: Attachments> LockedLandblocks<'_, A> {
    /// Registers an object whose id is not in use.
    pub(crate) fn insert(&mut self, resident: Resident<A::Object>, access: Option<HouseAccess>) {
        let (id, home) = (resident.id(), resident.body.position.cell.landblock());
        self.touch(id);
        let listing = Listing { home, access: access.map(Arc::new), solid_since: self.now };
        self.instance.directory.0.insert(id, listing);
        for state in &mut self.states {
            state.registry.register(&resident.obstacle, &resident.cells, self.rules);
        }
        if !resident.obstacle.profile().kind.is_creature() {
            self.count_fixture_change();
        }
        self.put_in(home, Box::new(resident));
        self.changes.events.push(Change::Added(id));
    }

    /// Removes an object and its shadows.
    pub(crate) fn remove(&mut self, id: ObjectId) {
        self.touch(id);
        self.remember(id);
        if self.standing(id).is_some_and(|one| !one.obstacle.profile().kind.is_creature()) {
            self.count_fixture_change();
        }
        self.instance.directory.0.remove(&id);
        for state in &mut self.states {
            if let Some(resident) = state.residents.remove(&id) {
                let flagged = resident.is_flagged.then_some(Change::Flagged(id));
                self.changes.events.extend(flagged);
                self.changes.events.push(Change::Removed(id, resident.attached));
            }
            state.registry.remove(id, self.rules);
        }
    }

    /// Has the next change of an object listed as [`Change::Flagged`], whatever it is.
    pub fn flag_next_change(&mut self, id: ObjectId) {
        let mut states = self.states.iter_mut();
        if let Some(resident) = states.find_map(|state| state.residents.get_mut(&id)) {
            resident.is_flagged = true;
        }
    }

    /// Changes an object that stays in its cells.
    pub fn change_in_place(&mut self, id: ObjectId, edit: impl FnOnce(&mut Resident<A::Object>)) {
        self.change(id, Shadow::<Empty<_>>::Stays, edit);
    }

    /// Changes an object, and then its copies, its cells and its home to match.
    #[inline]
    pub fn change(
        &mut self,
        id: ObjectId,
        shadow: Shadow<impl Iterator<Item = CellId>>,
        edit: impl FnOnce(&mut Resident<A::Object>),
    ) {
        self.touch(id);
        let (rules, directory) = (self.rules, &self.instance.directory.0);
        let last = self.states.len().saturating_sub(1);
        let index = self.states[..last].iter().position(|state| state.residents.contains_key(&id));
        let (before, rest) = self.states.split_at_mut(index.unwrap_or(last));
        let Some((own, after)) = rest.split_first_mut() else { return };
        let own = &mut **own;
        let Some(resident) = own.residents.get_mut(&id) else { return };
        let before_edit = resident.as_fixture();
        let is_kept = before_edit.is_some() && self.history_seconds > 0.0;
        let mut former =
            is_kept.then(|| Box::new((resident.obstacle.clone(), resident.cells.clone())));
        edit(resident);
        if resident.as_fixture() == before_edit {
            former = None;
        } else if let Some(mut listing) = directory.get_mut(&id) {
            former.take_if(|_| !History::has_lasted(listing.solid_since, self.now));
            if resident.as_fixture().is_some() {
                listing.solid_since = self.now;
            }
        }
        if std::mem::take(&mut resident.is_flagged) {
            self.changes.events.push(Change::Flagged(id));
        }

        let others = before.iter_mut().chain(after).map(|state| &mut state.registry);
        let registries = std::iter::once(&mut own.registry).chain(others);
        match shadow {
            Shadow::Stays => registries.for_each(|registry| registry.update(&resident.obstacle)),
            Shadow::MovesTo(cells) => {
                resident.cells.clear();
                cells.for_each(|cell| resident.cells.push(cell));
                registries.for_each(|r| r.register(&resident.obstacle, &resident.cells, rules));
            }
        }

        let (home, kind) =
            (resident.body.position.cell.landblock(), resident.obstacle.profile().kind);
        if let Some(leaving) = (home != own.id).then(|| own.residents.remove(&id)).flatten() {
            directory.alter(&id, |_, listing| Listing { home, ..listing });
            self.put_in(home, leaving);
        }
        if let Some(former) = former {
            self.keep(&former.0, &former.1);
        }
        if !kind.is_creature() {
            self.count_fixture_change();
        }
    }

    /// Keeps an object's state as it is now, before it goes or is put elsewhere. A player's is not
    /// kept.
    pub(crate) fn remember(&mut self, id: ObjectId) {
        let is_solid = |one: &&Resident<_>| {
            one.as_fixture().is_some() || one.obstacle.profile().kind == Kind::Creature
        };
        if let Some(resident) = self.standing(id).filter(is_solid)
            && self.history_seconds > 0.0
        {
            let (obstacle, cells) = (resident.obstacle.clone(), resident.cells.clone());
            self.keep(&obstacle, &cells);
        }
    }

    /// Adds a state to the history of each landblock that it was shadowed in.
    #[cold]
    fn keep(&mut self, obstacle: &Obstacle, cells: &[CellId]) {
        let is_missile = obstacle.profile().state.contains(State::MISSILE);
        for state in &mut self.states {
            if !is_missile && cells.iter().any(|cell| cell.landblock() == state.id) {
                let former = Former { obstacle: obstacle.clone(), until: self.now };
                state.history.push(former, self.history_seconds);
            }
        }
    }

    pub(crate) fn put_in(&mut self, home: LandblockId, resident: Box<Resident<A::Object>>) {
        let state = self.states.iter_mut().find(|state| state.id == home);
        let state = state.expect("a transaction locks the landblock that it puts an object in");
        state.residents.insert(resident.id(), resident);
    }

    #[cold]
    fn count_fixture_change(&mut self) {
        self.states.iter_mut().for_each(|state| state.fixture_changes += 1);
    }

    /// Notes that an object is about to change.
    #[inline]
    fn touch(&mut self, id: ObjectId) {
        self.changes.objects.push(id);
        if let Some(touched) = &mut self.changes.touched {
            touched.objects.push(id);
            let resident = self.states.iter().find_map(|state| state.residents.get(&id));
            touched.cells.extend(resident.iter().flat_map(|resident| &resident.cells));
        }
    }
}
