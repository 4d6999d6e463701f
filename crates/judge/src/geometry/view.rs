//! The world as a lagging client may have seen it.

use footfall_physics::{Admission, Block, Kind, LandblockId, ObjectId, Obstacle, Profile, Scene};

/// A scene that knows its recent past.
pub trait Surroundings: Scene {
    /// When a registered object last appeared, moved, changed shape or turned solid, or a house last
    /// shut someone out. For a creature, only when it appeared or changed shape or rights.
    fn changed_at(&self, id: ObjectId) -> f64;

    /// The solid objects of a landblock as they were before each change after `since`.
    fn former_objects(&self, landblock: LandblockId, since: f64) -> Vec<&Obstacle>;

    /// Whether the game server has said that it has registered all its objects.
    fn is_mirror_finished(&self) -> bool;

    /// Whether it has, and they include those of this landblock.
    fn is_mirrored(&self, landblock: LandblockId) -> bool;
}

/// Seconds by which a change can be later than a report that is judged after it. One that is later
/// still was timed by the service, before the caller began to give times of its own.
const LATEST_CHANGE: f64 = 60.0;

/// A scene without whatever a client may honestly have passed through.
#[derive(Clone)]
pub(crate) struct View<'a> {
    pub(crate) surroundings: &'a dyn Surroundings,
    /// When the report arrived.
    pub(crate) time: f64,
    /// The client may not know of changes after this.
    pub(crate) since: f64,
    /// The objects that the player stands in, and the house whose grounds it is on.
    pub(crate) occupied: Vec<ObjectId>,
    /// Whether every door is open and every barrier down.
    pub(crate) unlocked: bool,
}

impl<'a> View<'a> {
    pub(crate) fn new(surroundings: &'a dyn Surroundings, time: f64, since: f64) -> Self {
        Self { surroundings, time, since, occupied: Vec::new(), unlocked: false }
    }

    pub(crate) fn has_changed_since(&self, id: ObjectId, since: f64) -> bool {
        let changed = self.surroundings.changed_at(id);
        since < changed && changed <= self.time + LATEST_CHANGE
    }

    /// Whether the client may have had the object, or a house's barrier, out of its way.
    pub(crate) fn is_uncertain(&self, id: ObjectId) -> bool {
        self.occupied.contains(&id) || self.has_changed_since(id, self.since)
    }
}

impl Scene for View<'_> {
    #[inline]
    fn block(&self, id: LandblockId) -> Option<Block<'_>> {
        self.surroundings.block(id)
    }

    /// A house that is not registered is missing data, which never counts against a player.
    fn admission(&self, house: ObjectId, player: ObjectId) -> Admission {
        match self.surroundings.admission(house, player) {
            Admission::Refused if !self.unlocked && !self.is_uncertain(house) => Admission::Refused,
            _ => Admission::Admitted,
        }
    }

    /// A client sees creatures where they were, or where it guesses they will be.
    fn overlooks(&self, object: &Profile) -> bool {
        object.kind.is_creature()
            || self.unlocked && object.kind == Kind::Door
            || self.is_uncertain(object.id)
    }
}
