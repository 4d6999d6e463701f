//! The places that a search has reached, and how well.
//!
//! A place in the air is worth reaching again on an arc that goes further from there, or that a slope
//! could throw higher.

use std::collections::hash_map::Entry;
use std::hash::{Hash, Hasher};

use footfall_physics::{CellId, LandblockId, Unresolved, Vec3};
use rustc_hash::FxHashMap;

use super::problem::ArcCause;
use crate::arc::Arc;
use crate::geometry::probe::Probe;
use crate::geometry::skyline::Skyline;

/// How much further an arc must go from a place to be worth following: a share, and metres.
const FURTHER: (f32, f32) = (1.15, 0.5);
/// Metres below a place at which arcs are compared a second time, as a flat arc overtakes a steep one.
const DEEP: f32 = 10.0;
/// Metres past a column of open air at which arcs are compared, and how much higher one must be there.
const AHEAD: [(f32, f32); 2] = [(5.0, 0.5), (15.0, 1.5)];
/// Metres by which a way must be shorter to count as that.
const SHORTER: f32 = 0.05;

/// A lattice point, in the cell through which it was reached, since rooms can overlap without meeting.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Spot {
    pub(super) cell: CellId,
    pub(super) point: [i16; 3],
    pub(super) is_on_foot: bool,
}

/// A search spends much of its time looking spots up, so each is hashed as one word.
impl Hash for Spot {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let [x, y, z] = self.point.map(|steps| u64::from(steps.cast_unsigned()));
        let place = u64::from(self.cell.raw()) << 1 | u64::from(self.is_on_foot);
        hasher.write_u64(place << 48 | z << 32 | y << 16 | x);
    }
}

/// An arc, and where on the lattice it began. Its ceiling at a place goes by the straight line from
/// there, and so does not depend on the way taken.
#[derive(Clone, Copy)]
pub(super) struct Launch {
    pub(super) from: Vec3,
    pub(super) arc: Arc,
    pub(super) arc_cause: ArcCause,
    /// Whether it only stands for a step up, and so goes no further than a stride.
    pub(super) is_step: bool,
    /// Whether the goal is under it, so that the way may need no other.
    pub(super) may_end: bool,
}

impl Launch {
    pub(super) fn arc_at(&self, offset: Vec3) -> Arc {
        self.arc.after(offset - self.from)
    }
}

/// The best that any way to a spot has been, in each respect.
#[derive(Clone, Copy)]
pub(super) struct Merit {
    length: f32,
    range: [f32; 2],
    /// In the open air, how high it goes here and `AHEAD`, in the least amounts that count.
    heights: [f32; 3],
    /// Above the spot.
    energy: f32,
    is_enough: bool,
    /// Whether it is held to the plane of a face.
    is_held: bool,
}

impl Merit {
    /// `length` counts only in a search for the shortest way.
    pub(super) fn on_foot(length: f32) -> Self {
        let (range, heights, energy, is_held) = Default::default();
        Self { length, range, heights, energy, is_enough: true, is_held }
    }

    /// Any flight through the same place does better.
    pub(super) fn of_step(length: f32) -> Self {
        Self { is_enough: false, is_held: true, ..Self::on_foot(length) }
    }

    /// `is_enough` says whether the arc's cause lets it end the way.
    pub(super) fn in_the_air(length: f32, arc: &Arc, z: f32, is_enough: bool) -> Self {
        Self {
            length,
            range: [arc.range(z), arc.range(z - DEEP)],
            heights: [0.0; 3],
            energy: arc.energy - z,
            is_enough,
            is_held: arc.face.is_some(),
        }
    }

    /// Of a column of open air, from the z of the `skyline` up to the arc's highest `layer`. Two arcs that
    /// go about as far at its foot may differ in which roofs they reach, so their heights count too.
    pub(super) fn in_open_air(
        length: f32,
        arc: &Arc,
        skyline: f32,
        layer: f32,
        is_enough: bool,
    ) -> Self {
        let [near, far] = AHEAD
            .map(|(metres, higher)| arc.after(Vec3::X * metres).ceiling().max(skyline) / higher);
        Self { heights: [layer, near, far], ..Self::in_the_air(length, arc, skyline, is_enough) }
    }

    fn beats(&self, best: &Self) -> bool {
        let exceeds = |own: f32, best: f32| own > best * FURTHER.0 + FURTHER.1;
        self.length < best.length - SHORTER
            || exceeds(self.range[0], best.range[0])
            || exceeds(self.range[1], best.range[1])
            || self.heights.iter().zip(best.heights).any(|(&own, best)| own >= best + 1.0)
            || exceeds(self.energy, best.energy)
            || self.is_enough && !best.is_enough
    }

    fn merge(&mut self, other: &Self) {
        self.length = self.length.min(other.length);
        self.range = [0, 1].map(|depth| self.range[depth].max(other.range[depth]));
        self.heights = [0, 1, 2].map(|place| self.heights[place].max(other.heights[place]));
        self.energy = self.energy.max(other.energy);
        self.is_enough |= other.is_enough;
    }
}

/// The best of all ways to a spot, and of those that are held to no face. One that is held may go
/// higher than a free one, and yet not where that can.
struct Best {
    of_all: Merit,
    of_free: Option<Merit>,
}

impl Best {
    fn is_beaten_by(&self, merit: &Merit) -> bool {
        let rival = if merit.is_held { Some(&self.of_all) } else { self.of_free.as_ref() };
        rival.is_none_or(|best| merit.beats(best))
    }

    fn merge(&mut self, merit: &Merit) {
        self.of_all.merge(merit);
        if !merit.is_held {
            self.of_free.get_or_insert(*merit).merge(merit);
        }
    }
}

pub(super) struct Explored {
    best: FxHashMap<Spot, Best>,
    pub(super) launches: Vec<Launch>,
    nodes: u32,
    skyline: Skyline,
    /// The skyline's top at each column of points.
    tops: FxHashMap<[i16; 2], f32>,
    /// Whether a move has run into a hole in the data, beyond which anything may lie.
    pub(super) met_hole: bool,
}

impl Explored {
    pub(super) fn new(landblock: LandblockId) -> Self {
        let (best, launches, nodes, tops, met_hole) = Default::default();
        Self { best, launches, nodes, skyline: Skyline::new(landblock), tops, met_hole }
    }

    /// The z above which no step from the column of `point`, which is `at`, can meet anything outdoors.
    pub(super) fn top(
        &mut self,
        probe: &Probe,
        [x, y, _]: [i16; 3],
        at: Vec3,
    ) -> Result<f32, Unresolved> {
        let step = probe.shapes.spacing() * std::f32::consts::SQRT_2;
        Ok(*match self.tops.entry([x, y]) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(self.skyline.top(probe, at, step)?),
        })
    }

    pub(super) fn has(&self, spot: &Spot) -> bool {
        self.best.contains_key(spot)
    }

    /// Whether reaching a spot so well would be news. If not, the move can be spared.
    pub(super) fn is_news(&self, spot: &Spot, merit: &Merit) -> bool {
        self.best.get(spot).is_none_or(|best| best.is_beaten_by(merit))
    }

    /// Notes a way to a spot. Returns a new node's number, if it is news.
    pub(super) fn reach(&mut self, spot: Spot, merit: Merit) -> Option<u32> {
        match self.best.entry(spot) {
            Entry::Occupied(known) if !known.get().is_beaten_by(&merit) => return None,
            entry => entry.or_insert(Best { of_all: merit, of_free: None }).merge(&merit),
        }
        Some(self.next_number())
    }

    pub(super) fn next_number(&mut self) -> u32 {
        self.nodes += 1;
        self.nodes
    }
}
