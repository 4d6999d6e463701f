//! What a transition borrows: landblocks, and the objects spawned in them.

use crate::cells::{Layouts, NotLoaded};
use crate::ids::{LandblockId, ObjectId};
use crate::landblock::Landblock;
use crate::layout::Layout;
use crate::profile::Profile;
use crate::shadow::Registry;

/// Some part of a world, which does not change while it is borrowed.
pub trait Scene {
    /// A landblock, if the scene holds it. Otherwise the transition answers
    /// [`Needs`](crate::Unresolved::Needs).
    fn block(&self, id: LandblockId) -> Option<Block<'_>>;

    /// Whether a house lets a player through its barrier.
    fn admission(&self, house: ObjectId, player: ObjectId) -> Admission;

    /// Whether movers pass through this object as if it were not there.
    fn overlooks(&self, _: &Profile) -> bool {
        false
    }
}

/// A scene without some of its objects.
pub(crate) struct Without<'a, F>(pub(crate) &'a dyn Scene, pub(crate) F);

impl<F: Fn(&Profile) -> bool> Scene for Without<'_, F> {
    fn block(&self, id: LandblockId) -> Option<Block<'_>> {
        self.0.block(id)
    }

    fn admission(&self, house: ObjectId, player: ObjectId) -> Admission {
        self.0.admission(house, player)
    }

    fn overlooks(&self, object: &Profile) -> bool {
        self.1(object) || self.0.overlooks(object)
    }
}

/// A landblock's geometry, and the objects spawned in it.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    /// What the data puts there.
    pub landblock: &'a Landblock,
    /// What the game server has put there.
    pub registry: &'a Registry,
}

/// A house's answer to a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Admission {
    /// The player may enter.
    Admitted,
    /// The player may not.
    Refused,
    /// The house has not been spawned, so nobody may.
    NoSuchHouse,
}

/// A scene that remembers the landblock last asked for, which is nearly always the next one too.
pub(crate) struct SceneCursor<'a> {
    pub(crate) scene: &'a dyn Scene,
    id: LandblockId,
    block: Block<'a>,
    layout: &'a Layout,
}

impl<'a> SceneCursor<'a> {
    #[inline]
    pub(crate) fn new(scene: &'a dyn Scene, id: LandblockId) -> Result<Self, NotLoaded> {
        let block = scene.block(id).ok_or(NotLoaded(id))?;
        Ok(Self { scene, id, block, layout: block.landblock.layout() })
    }

    #[inline(always)]
    pub(crate) fn block(&mut self, id: LandblockId) -> Result<Block<'a>, NotLoaded> {
        if id == self.id || self.switch_to(id) { Ok(self.block) } else { Err(NotLoaded(id)) }
    }

    #[cold]
    #[inline(never)]
    fn switch_to(&mut self, id: LandblockId) -> bool {
        Self::new(self.scene, id).map(|there| *self = there).is_ok()
    }
}

impl<'a> Layouts<'a> for SceneCursor<'a> {
    #[inline(always)]
    fn layout(&mut self, id: LandblockId) -> Result<&'a Layout, NotLoaded> {
        self.block(id).map(|_| self.layout)
    }
}
