//! The few steps that change a world. None can fail, and every zone that one touches is locked.

use footfall_physics::{
    Body, CellId, Kind, LandblockId, ObjectId, Obstacle, Profile, Rules, State,
};

use crate::HouseAccess;
use crate::area::Zones;
use crate::history::{Former, History};
use crate::instance::Listing;
use crate::resident::{Blocker, Resident};

/// What becomes of an object's shadow when the object changes.
pub(crate) enum Shadow<I> {
    /// It stays in the same cells, in the same place on their lists.
    Stays,
    /// It leaves its cells, and becomes the newest entry in each of these.
    MovesTo(I),
}

impl Zones<'_> {
    /// Registers an object whose id is not in use.
    pub(crate) fn admit(&mut self, resident: Resident, access: Option<HouseAccess>, rules: &Rules) {
        let (id, home) = (resident.id(), resident.body.position.cell.landblock());
        self.touch(id);
        let listing = Listing { home, access: access.map(Box::new), solid_since: self.now };
        self.instance.directory.insert(id, listing);
        for zone in &mut self.locked {
            zone.registry.register(&resident.obstacle, &resident.cells, rules);
        }
        self.house(home, Box::new(resident));
        self.instance.simulation.intrude(id, false);
    }

    /// Removes an object and its shadows.
    pub(crate) fn evict(&mut self, id: ObjectId, rules: &Rules) {
        self.touch(id);
        self.remember(id);
        self.instance.directory.remove(&id);
        for zone in &mut self.locked {
            if let Some(resident) = zone.residents.remove(&id) {
                self.instance.simulation.forget(id, resident.attention);
            }
            zone.registry.remove(id, rules);
        }
    }

    /// Gives an object a new body and profile.
    #[inline]
    pub(crate) fn relocate(
        &mut self,
        profile: Profile,
        body: &Body,
        sliding_on: Option<Blocker>,
        shadow: Shadow<impl Iterator<Item = CellId>>,
        rules: &Rules,
    ) {
        self.change(profile.id, shadow, rules, |resident| {
            resident.obstacle.set(profile, body.position);
            (resident.body, resident.sliding_on) = (*body, sliding_on);
        });
    }

    /// Changes an object, and then its copies, its cells and its home to match.
    #[inline]
    pub(crate) fn change(
        &mut self,
        id: ObjectId,
        shadow: Shadow<impl Iterator<Item = CellId>>,
        rules: &Rules,
        edit: impl FnOnce(&mut Resident),
    ) {
        self.touch(id);
        let last = self.locked.len().saturating_sub(1);
        let index = self.locked[..last].iter().position(|zone| zone.residents.contains_key(&id));
        let (before, rest) = self.locked.split_at_mut(index.unwrap_or(last));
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
        } else if let Some(mut listing) = self.instance.directory.get_mut(&id) {
            former.take_if(|_| !History::has_lasted(listing.solid_since, self.now));
            if resident.as_fixture().is_some() {
                listing.solid_since = self.now;
            }
        }
        if std::mem::take(&mut resident.attention.heeded) {
            self.instance.simulation.stir(id);
        }

        let others = before.iter_mut().chain(after).map(|zone| &mut zone.registry);
        let registries = std::iter::once(&mut own.registry).chain(others);
        match shadow {
            Shadow::Stays => registries.for_each(|registry| registry.update(&resident.obstacle)),
            Shadow::MovesTo(cells) => {
                resident.cells.clear();
                cells.for_each(|cell| resident.cells.push(cell));
                registries.for_each(|r| r.register(&resident.obstacle, &resident.cells, rules));
            }
        }

        let home = resident.body.position.cell.landblock();
        if let Some(leaving) = (home != own.id).then(|| own.residents.remove(&id)).flatten() {
            self.instance.directory.alter(&id, |_, listing| Listing { home, ..listing });
            self.house(home, leaving);
        }
        if let Some(former) = former {
            self.keep(&former.0, &former.1);
        }
    }

    /// Keeps an object's state as it is now, before it goes or is put elsewhere. A player's is not
    /// kept.
    pub(crate) fn remember(&mut self, id: ObjectId) {
        let resident = self.locked.iter().find_map(|zone| zone.residents.get(&id));
        let is_solid = |one: &&Resident| {
            one.as_fixture().is_some() || one.obstacle.profile().kind == Kind::Creature
        };
        if let Some(resident) =
            resident.map(|one| &**one).filter(is_solid).filter(|_| self.history_seconds > 0.0)
        {
            let (obstacle, cells) = (resident.obstacle.clone(), resident.cells.clone());
            self.keep(&obstacle, &cells);
        }
    }

    /// Adds a state to the history of each landblock that it was shadowed in.
    #[cold]
    fn keep(&mut self, obstacle: &Obstacle, cells: &[CellId]) {
        let is_missile = obstacle.profile().state.contains(State::MISSILE);
        for zone in &mut self.locked {
            if !is_missile && cells.iter().any(|cell| cell.landblock() == zone.id) {
                let former = Former { obstacle: obstacle.clone(), until: self.now };
                zone.history.push(former, self.history_seconds);
            }
        }
    }

    pub(crate) fn house(&mut self, home: LandblockId, resident: Box<Resident>) {
        let zone = self.locked.iter_mut().find(|zone| zone.id == home);
        let zone = zone.expect("a command locks the landblock that it puts an object in");
        zone.residents.insert(resident.id(), resident);
    }
}
