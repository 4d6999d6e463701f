//! A registered object.

use footfall_physics::{Admission, Body, CellId, ModelId, ObjectId, Obstacle, Pk, Position, State};
use smallvec::SmallVec;

use crate::{HouseAccess, Object, Registered};

/// The cells of a shadow. A walker's fit inline.
pub type Cells = SmallVec<[CellId; 6]>;

/// A registered object, with a `T` attached.
pub struct Resident<T> {
    /// The original, of which each registry that it is shadowed in has a copy.
    pub obstacle: Obstacle,
    /// The MotionTable whose resting pose its parts take, if not the setup's own.
    pub motion_table: Option<u32>,
    /// Its place and motion.
    pub body: Body,
    /// The cells of its shadow.
    pub cells: Cells,
    /// What `body.sliding_normal` came from, if that is something that can change.
    pub sliding_on: Option<Blocker>,
    /// The user's own.
    pub attached: T,
    /// Whether its next change is to be listed.
    pub(crate) is_flagged: bool,
}

/// Something that blocked a mover, as it was at the time.
///
/// The pipeline remembers a slide and will not push that way again, even once the door has opened.
/// So a mover's slide is forgotten when its blocker is no longer as it was.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are those of the object or the house")]
pub enum Blocker {
    Object { id: ObjectId, position: Position, state: State, setup: ModelId, scale: f32, pk: Pk },
    Barrier { house: ObjectId, admission: Admission },
}

impl Blocker {
    pub(crate) fn object(obstacle: &Obstacle) -> Self {
        let (profile, position) = (obstacle.profile(), *obstacle.position());
        let (id, state, scale, pk) = (profile.id, profile.state, profile.scale, profile.pk);
        Self::Object { id, position, state, setup: obstacle.model().id, scale, pk }
    }
}

impl<T: Default> Resident<T> {
    /// One that slides along nothing, and has nothing attached.
    pub fn new(obstacle: Obstacle, motion_table: Option<u32>, body: Body, cells: Cells) -> Self {
        let (sliding_on, attached, is_flagged) = Default::default();
        Self { obstacle, motion_table, body, cells, sliding_on, attached, is_flagged }
    }

    /// Its id.
    pub fn id(&self) -> ObjectId {
        self.obstacle.profile().id
    }

    /// How it stands in a player's way, if it is solid and no creature.
    #[inline]
    pub(crate) fn as_fixture(&self) -> Option<Blocker> {
        let profile = self.obstacle.profile();
        let is_ghostly = profile.state & (State::ETHEREAL | State::STATIC) == State::ETHEREAL;
        (!profile.kind.is_creature() && !is_ghostly).then(|| Blocker::object(&self.obstacle))
    }

    /// It as a caller would describe it, apart from its place.
    pub fn object(&self, access: Option<HouseAccess>) -> Object {
        let (profile, setup) = (*self.obstacle.profile(), self.obstacle.model().id);
        Object { profile, setup, motion_table: self.motion_table, access }
    }

    pub(crate) fn describe(&self, access: Option<HouseAccess>) -> Registered {
        Registered { object: self.object(access), body: self.body, cells: self.cells.to_vec() }
    }
}
