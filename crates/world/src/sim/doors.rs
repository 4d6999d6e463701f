//! Things that turn solid or appear: doors that wait to close, and whoever is in the way.

use footfall_physics::{Kind, ObjectId, Obstacle, Position, Profile, State};

use super::roster::Roster;
use super::tick::Tick;
use super::{Happening, Ids};
use crate::area::{Area, Stop, Zones};
use crate::commit::Shadow;
use crate::resident::Resident;

/// Metres from a door's origin within which a route may be through it. The game's are 2 to 4 wide.
const DOORWAY: f32 = 2.5;

impl Tick<'_> {
    pub(super) fn close_doors(&mut self, roster: &mut Roster) {
        for id in roster.closing.clone() {
            match self.near(id, |area| area.try_to_close(id)) {
                Ok(None) => continue,
                Ok(Some(position)) => {
                    self.tell(id, position, Happening::Closed);
                    self.reroute_past(roster, &position);
                }
                Err(_) => {}
            }
            roster.closing.remove(&id);
        }
    }

    /// Wakes the simulated bodies that an object has been put on, itself included, to be freed.
    pub(super) fn make_way_for(&mut self, roster: &mut Roster, id: ObjectId) {
        let found = self.near(id, |area| {
            let intruder = area.zones.resident("id", id)?;
            let (obstacle, profile) = (&intruder.obstacle, intruder.obstacle.profile());
            let shuts = profile.kind == Kind::Door && !profile.state.contains(State::ETHEREAL);
            let door = shuts.then_some(*obstacle.position());
            let mut inside = area.occupants(id, *profile)?;
            inside.push(id);
            let mut simulated = Ids::new();
            for body in inside {
                simulated
                    .extend(area.zones.resident("id", body)?.attention.simulated.then_some(body));
            }
            Ok((simulated, door))
        });
        let Ok((bodies, door)) = found else { return };
        for body in bodies {
            roster.wake(body);
        }
        if let Some(door) = door {
            self.reroute_past(roster, &door);
        }
    }

    /// Has the walkers whose routes pass a door that has shut plan again.
    fn reroute_past(&mut self, roster: &mut Roster, door: &Position) {
        for agent in roster.awake.values_mut() {
            if agent.walk.as_mut().is_some_and(|walk| walk.doubt_route_near(door, DOORWAY)) {
                agent.content = false;
            }
        }
    }
}

impl Area<'_, '_> {
    /// Turns a door solid unless it is occupied. Returns where it is if it now is solid.
    fn try_to_close(&mut self, id: ObjectId) -> Result<Option<Position>, Stop> {
        let door = &self.zones.resident("id", id)?.obstacle;
        let (open, position) = (*door.profile(), *door.position());
        let closed = Profile { state: open.state - State::ETHEREAL, ..open };
        if closed != open && !self.occupants(id, closed)?.is_empty() {
            return Ok(None);
        }
        self.zones.change(id, Shadow::<std::iter::Empty<_>>::Stays, &self.world.rules, |door| {
            door.obstacle.set(closed, position);
        });
        Ok(Some(position))
    }

    /// The bodies that an object would overlap if it had this profile.
    fn occupants(&mut self, id: ObjectId, profile: Profile) -> Result<Ids, Stop> {
        let (mut pipeline, zones) = self.pipeline();
        let resident = zones.resident("id", id)?;
        let mut solid = resident.obstacle.clone();
        solid.set(profile, resident.body.position);
        let mut inside = Ids::new();
        for other in zones.neighbours_of(resident) {
            let (other_id, state) = (other.profile().id, other.profile().state);
            if !state.contains(State::STATIC)
                && !inside.contains(&other_id)
                && pipeline.overlaps(other.into(), other.position(), &solid)?
            {
                inside.push(other_id);
            }
        }
        Ok(inside)
    }
}

impl Zones<'_> {
    /// The other spawned objects that share a cell with one. Some may come more than once.
    pub(super) fn neighbours_of<'z>(
        &'z self,
        resident: &'z Resident,
    ) -> impl Iterator<Item = &'z Obstacle> {
        let cells = resident.cells.iter();
        let zones = cells.filter_map(|&cell| Some((self.zone(cell.landblock()).ok()?, cell)));
        let all = zones.flat_map(|(zone, cell)| zone.registry.shadows(cell));
        all.filter(|other| other.profile().id != resident.id())
    }
}
