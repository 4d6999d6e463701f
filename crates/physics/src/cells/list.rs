//! An ordered set of cells, with the order that ACE's has after removals.

use crate::ids::CellId;

/// The cells to test, in order.
///
/// A removal leaves its slot vacant, and a new entry takes the slot most recently vacated. The order
/// decides which of two objecting cells is heard, so that is kept.
#[derive(Debug, Default)]
pub(crate) struct CellList {
    slots: Vec<Slot>,
    vacant: Vec<usize>,
}

/// A cell's id, or a mark that no cell has. One word, so that the list is searched quickly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot(u32);

impl Slot {
    const VACANT: Self = Self(0xFF00_0000);

    #[inline]
    fn of(cell: CellId) -> Self {
        Self(cell.raw())
    }

    /// Holds a place for the room of this number, which is out of sight. It is never tested.
    fn unknown(number: u16) -> Self {
        Self(0xFFFF_0000 | u32::from(number))
    }

    #[inline]
    pub(crate) fn cell(self) -> Option<CellId> {
        CellId::known_valid(self.0).filter(|_| self.0 < Self::VACANT.0)
    }
}

impl CellList {
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.slots.clear();
        self.vacant.clear();
    }

    #[inline]
    pub(crate) fn contains(&self, cell: CellId) -> bool {
        self.slots.contains(&Slot::of(cell))
    }

    #[inline]
    pub(crate) fn add(&mut self, cell: CellId) {
        if !self.contains(cell) {
            self.insert(Slot::of(cell));
        }
    }

    pub(crate) fn add_unknown(&mut self, number: u16) {
        if !self.slots.contains(&Slot::unknown(number)) {
            self.insert(Slot::unknown(number));
        }
    }

    #[inline]
    fn insert(&mut self, slot: Slot) {
        match self.vacant.pop() {
            Some(index) => self.slots[index] = slot,
            None => self.slots.push(slot),
        }
    }

    /// Whether it holds nothing but, at most, this cell.
    #[inline]
    pub(crate) fn has_only(&self, cell: CellId) -> bool {
        self.slots.is_empty() || self.slots == [Slot::of(cell)]
    }

    #[inline]
    pub(crate) fn starts_with(&self, cell: CellId) -> bool {
        self.slots.first() == Some(&Slot::of(cell))
    }

    /// Makes this cell the only entry.
    #[inline]
    pub(crate) fn set_only(&mut self, cell: CellId) {
        self.clear();
        self.slots.push(Slot::of(cell));
    }

    /// Whether a walk over it visits every entry that is added meanwhile.
    #[inline]
    pub(crate) fn is_packed(&self) -> bool {
        self.vacant.is_empty()
    }

    /// Its slots, unless some are vacant.
    pub(crate) fn packed(&self) -> Option<&[Slot]> {
        self.is_packed().then_some(&self.slots)
    }

    /// The `n`th occupied slot. Walks count through these, since the list may change under them.
    #[inline]
    pub(crate) fn nth(&self, n: usize) -> Option<Slot> {
        if self.vacant.is_empty() {
            return self.slots.get(n).copied();
        }
        self.nth_among_vacancies(n)
    }

    #[cold]
    fn nth_among_vacancies(&self, n: usize) -> Option<Slot> {
        self.slots.iter().copied().filter(|&slot| slot != Slot::VACANT).nth(n)
    }

    #[inline]
    pub(crate) fn cells(&self) -> impl Iterator<Item = CellId> {
        self.slots.iter().filter_map(|slot| slot.cell())
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(CellId) -> bool) {
        for (index, slot) in self.slots.iter_mut().enumerate() {
            if slot.cell().is_some_and(|cell| !keep(cell)) {
                *slot = Slot::VACANT;
                self.vacant.push(index);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_cell_takes_the_slot_most_recently_vacated() {
        let mut list = CellList::default();
        let add = |list: &mut CellList, n| list.add(CellId::new(n).unwrap());
        (1..=5).for_each(|n| add(&mut list, n));
        list.retain(|cell| cell.raw() % 2 == 1);
        (5..=8).for_each(|n| add(&mut list, n));
        assert_eq!(list.cells().map(CellId::raw).collect::<Vec<_>>(), [1, 7, 3, 6, 5, 8]);
    }
}
