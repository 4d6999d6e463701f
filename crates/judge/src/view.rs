//! The world as a lagging client may have seen it.

use footfall_physics::{Admission, Block, Kind, LandblockId, ObjectId, Profile, Scene};

/// A scene that knows its past.
pub trait Surroundings: Scene {
    /// When a registered object last appeared, moved or turned solid, or a house last changed whom
    /// it admits.
    fn solid_since(&self, id: ObjectId) -> f64;

    /// Whether the game server has registered the objects of a landblock.
    fn is_mirrored(&self, landblock: LandblockId) -> bool;
}

/// A scene without whatever a client may honestly have passed through.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) surroundings: &'a dyn Surroundings,
    /// What has turned solid after this time may have been open.
    pub(crate) since: f64,
    /// The doors that the player stands in, and the house whose grounds it is on.
    pub(crate) held: &'a [ObjectId],
    /// Whether every door is open and every barrier down.
    pub(crate) unlocked: bool,
}

impl View<'_> {
    fn excuses(&self, id: ObjectId) -> bool {
        self.held.contains(&id) || self.surroundings.solid_since(id) >= self.since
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
            Admission::Refused if !self.unlocked && !self.excuses(house) => Admission::Refused,
            _ => Admission::Admitted,
        }
    }

    /// A client sees creatures where they were, or where it guesses they will be.
    fn overlooks(&self, object: &Profile) -> bool {
        object.kind.is_creature()
            || self.unlocked && object.kind == Kind::Door
            || self.excuses(object.id)
    }
}
