//! An object as callers describe it, and changes to it.

use std::collections::BTreeSet;

use footfall_physics::{Body, CellId, ModelId, ObjectId, Pk, Profile, State};

/// An object, apart from its place.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// Its identity and settings.
    pub profile: Profile,
    /// Its Setup or GfxObj.
    pub setup: ModelId,
    /// The MotionTable whose resting pose its parts take, if not the setup's own.
    pub motion_table: Option<u32>,
    /// Whom it admits, if it is a house. Any other object that guards a cell admits everyone.
    pub access: Option<HouseAccess>,
}

impl Object {
    /// An object in its setup's own pose, which is no house.
    pub fn new(profile: Profile, setup: ModelId) -> Self {
        Self { profile, setup, motion_table: None, access: None }
    }
}

/// Whom a house's barrier lets in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HouseAccess {
    /// Everyone, as when it is open or has no owner.
    pub open: bool,
    /// Otherwise these players: the owner and the guests.
    pub guests: Vec<ObjectId>,
}

impl HouseAccess {
    /// Whether it refuses anyone whom the house admitted `before`.
    pub(crate) fn shuts_out_any_of(&self, before: Option<&Self>) -> bool {
        let guests: BTreeSet<_> = self.guests.iter().collect();
        let is_kept =
            |before: &Self| !before.open && before.guests.iter().all(|id| guests.contains(id));
        !self.open && !before.is_some_and(is_kept)
    }
}

/// An object and its place.
#[derive(Clone, Debug, PartialEq)]
pub struct Spawn {
    /// The object.
    pub object: Object,
    /// Its position, usually with nothing else: [`Body::at`].
    pub at: Body,
}

/// Changes to a registered object. What is `None` stays as it is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Update {
    /// The object.
    pub id: ObjectId,
    /// Puts it there untested, with this footing and velocity. Its shadow follows.
    pub at: Option<Body>,
    /// The whole physics state. The object stays in the same cells.
    pub state: Option<State>,
    /// A new model.
    pub setup: Option<ModelId>,
    /// A new motion table, or none.
    pub motion_table: Option<Option<u32>>,
    /// A new scale.
    pub scale: Option<f32>,
    /// A new killer status.
    pub pk: Option<Pk>,
    /// Whether barriers let it pass.
    pub ignores_barriers: Option<bool>,
    /// Whom it admits.
    pub access: Option<HouseAccess>,
}

/// An object as the world holds it.
#[derive(Clone, Debug, PartialEq)]
pub struct Registered {
    /// The object.
    pub object: Object,
    /// Its place and motion.
    pub body: Body,
    /// The cells in which it is shadowed.
    pub cells: Vec<CellId>,
}
