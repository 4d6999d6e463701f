//! The answer to a move, a step or a placement.

use crate::Vec3;
use smallvec::SmallVec;

use crate::body::Body;
use crate::ids::{CellId, LandblockId, ModelId, ObjectId};
use crate::profile::State;
use crate::records::Hole;

/// Where a body ended, and what it met. Meeting a wall is an answer, not an error.
#[derive(Clone, Debug, PartialEq)]
pub struct Resolution {
    /// Whether the pipeline gave a new position.
    pub outcome: Outcome,
    /// The body afterwards. Unless the outcome is `Ok` it is where it was, though a step still
    /// changes its velocity and rotation.
    pub body: Body,
    /// The last obstacle's normal. Not always of unit length; straight up if a sub-step was refused
    /// without one.
    pub collision_normal: Option<Vec3>,
    /// The last thing that stopped or turned the body.
    pub hit: Option<Surface>,
    /// Whether fixed geometry was hit while in the air. Walking into a wall does not set it.
    pub hit_environment: bool,
    /// The objects touched that are not static, ethereal ones included, in order of first touch.
    pub collided: Collided,
    /// The state that the mover lost: a missile that hits something stops being one.
    pub state_cleared: State,
}

/// Object ids, held inline up to more than one move touches outside a packed crowd.
pub type Collided = SmallVec<[ObjectId; 8]>;

impl Resolution {
    /// An answer in which nothing was met.
    pub fn untouched(outcome: Outcome, body: Body) -> Self {
        Self {
            outcome,
            body,
            collision_normal: None,
            hit: None,
            hit_environment: false,
            collided: Collided::new(),
            state_cleared: State::empty(),
        }
    }
}

/// How a move, a step or a placement ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// There is a result, which may be short of the destination.
    Ok,
    /// The pipeline gave no result, usually because the whole move pushes straight into the
    /// obstacle that the body was already sliding on.
    NotFound,
    /// It would have ended in no cell.
    NoCell,
    /// A step too small to try, or of a model without spheres.
    Still,
    /// A placement found no room.
    NoValidPosition,
    /// A placement found no room, and a collision was reported to the game.
    Collided,
}

/// Something that can stop a mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Surface {
    /// The ground of a land cell, or the open sea.
    Terrain(CellId),
    /// A room's floor, walls or ceiling.
    Room(CellId),
    /// A building's shell.
    Building {
        /// The land cell that owns it.
        cell: CellId,
        /// Its model.
        model: ModelId,
    },
    /// A tree, a rock, furniture or anything else from the data files.
    Scenery {
        /// The cell that it stands in.
        cell: CellId,
        /// Its model.
        model: ModelId,
    },
    /// A spawned object.
    Object(ObjectId),
    /// A house's barrier.
    Barrier {
        /// The guarded cell.
        cell: CellId,
        /// The house.
        house: ObjectId,
    },
    /// A ledge or a steep descent that the mover would not walk off.
    Edge,
}

/// Why a transition has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unresolved {
    /// It reached a landblock that the scene does not hold. Add that, and ask again.
    #[error("landblock {0} is not loaded")]
    Needs(LandblockId),
    /// It touched a missing or damaged record.
    #[error(transparent)]
    Hole(Box<Hole>),
}

impl From<Hole> for Unresolved {
    fn from(hole: Hole) -> Self {
        Self::Hole(Box::new(hole))
    }
}
