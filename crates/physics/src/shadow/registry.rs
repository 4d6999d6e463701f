//! The spawned objects that are shadowed in one landblock of one instance.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::ShadowList;
use crate::Vec3;
use crate::footprint::MoverFootprint;
use crate::ids::{CellId, LandblockId, ObjectId};
use crate::obstacle::Obstacle;
use crate::rules::Rules;

/// Which spawned objects can be hit from each cell of a landblock.
///
/// It holds its own copy of each, so an object that overhangs a border can be met from here without
/// looking at the landblock that it stands in.
#[derive(Clone, Debug)]
pub struct Registry {
    landblock: LandblockId,
    /// A slot whose `cells` is empty is free, and keeps its buffers for the next object.
    slots: Vec<Slot>,
    free: Vec<u32>,
    slot_of: FxHashMap<ObjectId, u32>,
    /// Slot numbers, by [`CellId::slot`].
    lists: Vec<ShadowList<u32>>,
}

#[derive(Clone, Debug)]
struct Slot {
    obstacle: Obstacle,
    cells: SmallVec<[CellId; 4]>,
}

impl Registry {
    /// A registry with nothing in it.
    pub fn new(landblock: LandblockId) -> Self {
        let (slots, free, slot_of, lists) = Default::default();
        Self { landblock, slots, free, slot_of, lists }
    }

    /// Takes the object out of its cells here, and makes it the newest entry of each of `cells`
    /// that lies in this landblock.
    pub fn register(&mut self, obstacle: &Obstacle, cells: &[CellId], rules: &Rules) {
        let landblock = self.landblock;
        let mut own = cells.iter().filter(|cell| cell.landblock() == landblock).peekable();
        if own.peek().is_none() {
            return self.remove(obstacle.profile().id, rules);
        }
        let index = self.slot_for(obstacle);
        self.unlist(index, rules);
        let footprint = obstacle.footprint(landblock);
        for &cell in own {
            self.slots[index as usize].cells.push(cell);
            self.list_mut(cell).push(index, footprint);
        }
    }

    /// Replaces the copy of an object that is shadowed here, leaving its cells and its order.
    pub fn update(&mut self, obstacle: &Obstacle) {
        let Some(&index) = self.slot_of.get(&obstacle.profile().id) else { return };
        let slot = &mut self.slots[index as usize];
        slot.obstacle.copy_from(obstacle);
        for cell in &slot.cells {
            self.lists[cell.slot()].set_footprint(&index, obstacle.footprint(self.landblock));
        }
    }

    /// Takes an object out of every cell here.
    pub fn remove(&mut self, id: ObjectId, rules: &Rules) {
        if let Some(index) = self.slot_of.remove(&id) {
            self.unlist(index, rules);
            self.free.push(index);
        }
    }

    /// Takes an object out of every cell here, and leaves the others in their order.
    pub fn withdraw(&mut self, id: ObjectId) {
        self.remove(id, &Rules { oldest_obstacle_first: false, ..Rules::RETAIL });
    }

    /// Replaces the list of a cell of this landblock, which lets a saved registry be rebuilt in its
    /// exact order.
    pub fn set_shadows(&mut self, cell: CellId, obstacles: &[Obstacle]) {
        for &index in std::mem::take(self.list_mut(cell)).entries() {
            let slot = &mut self.slots[index as usize];
            slot.cells.retain(|own| *own != cell);
            if slot.cells.is_empty() {
                self.slot_of.remove(&slot.obstacle.profile().id);
                self.free.push(index);
            }
        }
        for obstacle in obstacles {
            let index = self.slot_for(obstacle);
            if !self.slots[index as usize].cells.contains(&cell) {
                self.slots[index as usize].cells.push(cell);
                self.list_mut(cell).push(index, obstacle.footprint(cell.landblock()));
            }
        }
    }

    /// A copy that has only the objects that are `wanted`, in their order.
    #[must_use]
    pub fn only(&self, wanted: impl Fn(&Obstacle) -> bool) -> Self {
        let mut copy = Self::new(self.landblock);
        let slots = self.slots.iter().filter(|slot| wanted(&slot.obstacle));
        let mut cells: Vec<_> = slots.flat_map(|slot| &slot.cells).copied().collect();
        cells.sort_unstable();
        cells.dedup();
        for cell in cells {
            let kept: Vec<_> = self.shadows(cell).filter(|one| wanted(one)).cloned().collect();
            copy.set_shadows(cell, &kept);
        }
        copy
    }

    /// The cells here in which an object is shadowed.
    pub fn cells_of(&self, id: ObjectId) -> &[CellId] {
        self.slot_of.get(&id).map_or(&[], |&index| &self.slots[index as usize].cells)
    }

    /// The object with this id, if it is shadowed here.
    #[inline]
    pub fn get(&self, id: ObjectId) -> Option<&Obstacle> {
        self.slot_of.get(&id).map(|&index| self.obstacle(index))
    }

    /// Starts to fetch its copy of an object that is about to move.
    #[inline]
    pub fn prefetch(&self, id: ObjectId) {
        if let Some(&index) = self.slot_of.get(&id) {
            crate::prefetch(&self.slots[index as usize]);
        }
    }

    /// Every object that is shadowed here, in no particular order.
    pub fn obstacles(&self) -> impl Iterator<Item = &Obstacle> {
        self.slots.iter().filter(|slot| !slot.cells.is_empty()).map(|slot| &slot.obstacle)
    }

    /// The objects shadowed in a cell, oldest first.
    pub fn shadows(&self, cell: CellId) -> impl Iterator<Item = &Obstacle> {
        let list = (cell.landblock() == self.landblock).then(|| self.list(cell));
        list.into_iter().flat_map(ShadowList::entries).map(|&index| self.obstacle(index))
    }

    /// Those of them that may come within `radius` of a point, seen from above.
    #[inline]
    pub fn shadows_near(
        &self,
        cell: CellId,
        point: Vec3,
        radius: f32,
    ) -> impl Iterator<Item = &Obstacle> {
        let (list, mover) = (self.list(cell), MoverFootprint::around(point, radius));
        let mut rest = 0..list.entries().len();
        std::iter::from_fn(move || Some(self.obstacle(*list.next_near(&mut rest, mover, true)?)))
    }

    /// The cells that hold any shadow, in ascending order.
    pub fn cells(&self) -> Vec<CellId> {
        let mut cells: Vec<_> = self.slots.iter().flat_map(|slot| &slot.cells).copied().collect();
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// The entries on all its lists.
    pub fn shadow_count(&self) -> usize {
        self.lists.iter().map(|list| list.entries().len()).sum()
    }

    /// Whether no object is shadowed here.
    pub fn is_empty(&self) -> bool {
        self.slot_of.is_empty()
    }

    #[inline]
    pub(crate) fn list(&self, cell: CellId) -> &ShadowList<u32> {
        static EMPTY: ShadowList<u32> = ShadowList::new();
        self.lists.get(cell.slot()).unwrap_or(&EMPTY)
    }

    #[inline]
    pub(crate) fn obstacle(&self, index: u32) -> &Obstacle {
        &self.slots[index as usize].obstacle
    }

    #[inline]
    fn list_mut(&mut self, cell: CellId) -> &mut ShadowList<u32> {
        if self.lists.len() <= cell.slot() {
            self.lists.resize_with(cell.slot() + 1, ShadowList::default);
        }
        &mut self.lists[cell.slot()]
    }

    /// The object's slot, with an up-to-date copy in it.
    fn slot_for(&mut self, obstacle: &Obstacle) -> u32 {
        let index = *self.slot_of.entry(obstacle.profile().id).or_insert_with(|| {
            self.free.pop().unwrap_or_else(|| {
                self.slots.push(Slot { obstacle: obstacle.clone(), cells: SmallVec::new() });
                self.slots.len() as u32 - 1
            })
        });
        self.slots[index as usize].obstacle.copy_from(obstacle);
        index
    }

    fn unlist(&mut self, index: u32, rules: &Rules) {
        let cells = &mut self.slots[index as usize].cells;
        for cell in cells.iter() {
            self.lists[cell.slot()].remove(&index, rules.oldest_obstacle_first);
        }
        cells.clear();
    }
}
