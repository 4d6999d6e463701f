//! A registered object.

use footfall_physics::{Admission, Body, CellId, ModelId, ObjectId, Obstacle, Pk, Position, State};
use smallvec::SmallVec;

use crate::{HouseAccess, Object, Registered};

/// The cells of a shadow. A walker's fit inline.
pub(crate) type Cells = SmallVec<[CellId; 6]>;

#[derive(Clone)]
pub(crate) struct Resident {
    /// The original, of which each registry that it is shadowed in has a copy.
    pub(crate) obstacle: Obstacle,
    pub(crate) motion_table: Option<u32>,
    pub(crate) body: Body,
    pub(crate) cells: Cells,
    /// What `body.sliding_normal` came from, if that is something that can change.
    pub(crate) sliding_on: Option<Blocker>,
    pub(crate) attention: crate::sim::Attention,
    /// What the judge remembers of it, once it has been teleported or given limits.
    pub(crate) player: Option<Box<crate::players::Player>>,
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

impl Resident {
    pub(crate) fn id(&self) -> ObjectId {
        self.obstacle.profile().id
    }

    /// How it stands in a player's way, if it is solid and no creature.
    #[inline]
    pub(crate) fn as_fixture(&self) -> Option<Blocker> {
        let profile = self.obstacle.profile();
        let is_ghostly = profile.state & (State::ETHEREAL | State::STATIC) == State::ETHEREAL;
        (!profile.kind.is_creature() && !is_ghostly).then(|| Blocker::object(&self.obstacle))
    }

    pub(crate) fn object(&self, access: Option<HouseAccess>) -> Object {
        let (profile, setup) = (*self.obstacle.profile(), self.obstacle.model().id);
        Object { profile, setup, motion_table: self.motion_table, access }
    }

    pub(crate) fn describe(&self, access: Option<HouseAccess>) -> Registered {
        Registered { object: self.object(access), body: self.body, cells: self.cells.to_vec() }
    }
}
