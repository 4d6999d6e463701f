//! The objects shadowed in one cell, in the order that decides which is met first.

use std::ops::Range;

use crate::footprint::{Footprint, MoverFootprint};

/// Entries, oldest first. Their footprints lie apart, so that a crowd is scanned from a few lines
/// of cache.
#[derive(Clone, Debug)]
pub(crate) struct ShadowList<T> {
    footprints: Vec<Footprint>,
    entries: Vec<T>,
}

impl<T> Default for ShadowList<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> ShadowList<T> {
    pub(crate) const fn new() -> Self {
        Self { footprints: Vec::new(), entries: Vec::new() }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.footprints.is_empty()
    }

    #[inline]
    pub(crate) fn any_near(&self, mover: MoverFootprint) -> bool {
        self.footprints.iter().any(|&footprint| mover.overlaps(footprint))
    }

    #[inline]
    pub(crate) fn entries(&self) -> &[T] {
        &self.entries
    }

    #[inline]
    pub(crate) fn push(&mut self, entry: T, footprint: Footprint) {
        self.entries.push(entry);
        self.footprints.push(footprint);
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.entries.shrink_to_fit();
        self.footprints.shrink_to_fit();
    }

    /// Takes entries off one end of `rest` up to the first that `mover` overlaps, and returns that.
    #[inline]
    pub(crate) fn next_near(
        &self,
        rest: &mut Range<usize>,
        mover: MoverFootprint,
        oldest_first: bool,
    ) -> Option<&T> {
        let mut footprints = self.footprints[rest.clone()].iter();
        let index = if oldest_first {
            rest.start += footprints.position(|&footprint| mover.overlaps(footprint))? + 1;
            rest.start - 1
        } else {
            rest.end = rest.start + footprints.rposition(|&footprint| mover.overlaps(footprint))?;
            rest.end
        };
        self.entries.get(index)
    }
}

impl<T: PartialEq> ShadowList<T> {
    #[inline]
    fn index_of(&self, entry: &T) -> Option<usize> {
        self.entries.iter().position(|own| own == entry)
    }

    /// Removes an entry, either moving the last into its place or keeping the order of the rest.
    #[inline]
    pub(crate) fn remove(&mut self, entry: &T, swap: bool) {
        let Some(index) = self.index_of(entry) else { return };
        if swap {
            self.entries.swap_remove(index);
            self.footprints.swap_remove(index);
        } else {
            self.entries.remove(index);
            self.footprints.remove(index);
        }
    }

    pub(crate) fn set_footprint(&mut self, entry: &T, footprint: Footprint) {
        if let Some(index) = self.index_of(entry) {
            self.footprints[index] = footprint;
        }
    }
}
