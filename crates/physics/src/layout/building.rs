//! A building: a shell that stands on one land cell, with entrances to rooms.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::room::Walls;
use crate::footprint::Footprint;
use crate::ids::CellId;
use crate::model::Model;
use crate::position::Position;
use crate::records::Entrance;
use crate::resolution::Surface;
use crate::shape::{Pose, Tree};

/// It is tested, and its rooms are found, only through the land cell under its origin.
#[derive(Debug)]
pub struct Building {
    position: Position,
    model: Arc<Model>,
    pose: Pose,
    pub(crate) footprint: Footprint,
    /// Each room behind an enabled entrance, and the index of the matching portal in it.
    pub(crate) entrances: Box<[(CellId, usize)]>,
    /// Those rooms, each once. Their walls are filled in when they have been loaded.
    pub(crate) rooms: Box<[(CellId, Walls)]>,
}

impl Building {
    pub(crate) fn new(position: Position, model: Arc<Model>, entrances: &[Entrance]) -> Self {
        let landblock = position.cell.landblock();
        let scale = model.parts.first().map_or(1.0, |part| part.scale);
        let entrances = entrances.iter().filter_map(|entrance| {
            let room = landblock.cell(entrance.room).filter(|cell| cell.is_room())?;
            Some((room, usize::from(entrance.portal?)))
        });
        let pose = Pose::new(landblock, position.frame(), scale);
        let shell = model.parts.first().and_then(|part| part.mesh.tree.as_ref());
        let footprint =
            shell.map(|tree| Footprint::of_tree(tree, &pose, landblock)).into_iter().collect();
        let entrances: Box<[_]> = entrances.collect();
        let mut seen = FxHashSet::default();
        let rooms = entrances
            .iter()
            .map(|&(room, _)| room)
            .filter(|&room| seen.insert(room))
            .map(|room| (room, Walls::unknown()))
            .collect();
        Self { position, model, pose, footprint, entrances, rooms }
    }

    /// The rooms into which it lets a mover from outdoors.
    pub fn entrance_rooms(&self) -> impl Iterator<Item = CellId> {
        self.entrances.iter().map(|&(room, _)| room)
    }

    /// The shell. Only the model's first part collides, at the building's own frame.
    #[inline]
    pub fn tree(&self) -> Option<&Tree> {
        self.model.parts.first()?.mesh.tree.as_ref()
    }

    /// Where the shell stands.
    #[inline]
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// How a result names it.
    pub fn surface(&self) -> Surface {
        Surface::Building { cell: self.position.cell, model: self.model.id }
    }
}
