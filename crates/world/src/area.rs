//! The zones that one command has locked.
//!
//! A command first does all that can fail, changing nothing, and only then commits. So when it turns
//! out to need another landblock, it can let go of everything and start again with that one too.

use footfall_physics::trace::Observer;
use footfall_physics::{
    Admission, Block, CellId, LandblockId, Layout, ObjectId, Pipeline, Scene, Scratch, Unresolved,
};
use parking_lot::MutexGuard;
use smallvec::SmallVec;

use crate::instance::Instance;
use crate::models::Models;
use crate::recording::Tap;
use crate::resident::Resident;
use crate::zone::Zone;
use crate::{Refusal, World};

/// Why an attempt at a command stopped. Nothing has been changed.
pub(crate) enum Stop {
    /// Lock this landblock too, or load its geometry, and try again.
    Needs(LandblockId),
    Refused(Box<Refusal>),
}

impl Stop {
    /// The same, for a value that lies within `parent`.
    pub(crate) fn within(self, parent: impl std::fmt::Display) -> Self {
        match self {
            Self::Refused(refusal) => refusal.within(parent).into(),
            needs => needs,
        }
    }
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(Box::new(refusal))
    }
}

impl From<Unresolved> for Stop {
    fn from(unresolved: Unresolved) -> Self {
        match unresolved {
            Unresolved::Needs(id) => Self::Needs(id),
            Unresolved::Hole(hole) => Refusal::Hole(*hole).into(),
        }
    }
}

/// What a command works with.
pub(crate) struct Area<'a, 'o> {
    pub(crate) world: &'a World,
    pub(crate) zones: Zones<'a>,
    pub(crate) tools: &'a mut Tools,
    pub(crate) observer: Option<&'a mut (dyn Observer + 'o)>,
}

/// What a session keeps from one command to the next.
#[derive(Default)]
pub(crate) struct Tools {
    pub(crate) scratch: Scratch,
    pub(crate) models: Models,
    /// The time of the command in hand.
    pub(crate) now: f64,
}

/// Locked zones, in ascending order.
pub(crate) struct Zones<'a> {
    pub(crate) instance: &'a Instance,
    pub(crate) locked: SmallVec<[MutexGuard<'a, Zone>; 4]>,
    /// The time of the command in hand.
    pub(crate) now: f64,
    /// Seconds for which a former state of an object is kept.
    pub(crate) history_seconds: f64,
    /// Present while the world is being recorded.
    pub(crate) tap: Option<Box<Tap>>,
}

impl<'a> Area<'a, '_> {
    /// The pipeline over the locked zones, and those zones to look into meanwhile.
    #[inline]
    pub(crate) fn pipeline(&mut self) -> (Pipeline<'_>, &Zones<'a>) {
        let pipeline = Pipeline::new(&self.zones, &self.world.rules, &mut self.tools.scratch);
        match &mut self.observer {
            Some(observer) => (pipeline.observed_by(&mut **observer), &self.zones),
            None => (pipeline, &self.zones),
        }
    }
}

impl Zones<'_> {
    #[inline]
    pub(crate) fn zone(&self, id: LandblockId) -> Result<&Zone, Stop> {
        self.locked.iter().find(|zone| zone.id == id).map(|zone| &**zone).ok_or(Stop::Needs(id))
    }

    pub(crate) fn layout(&self, id: LandblockId) -> Result<&Layout, Stop> {
        Ok(self.block(id).ok_or(Stop::Needs(id))?.landblock.layout())
    }

    /// Refuses a cell that the data does not have.
    #[inline]
    pub(crate) fn require_cell(&self, field: &str, cell: CellId) -> Result<(), Stop> {
        let layout = self.layout(cell.landblock())?;
        match (!layout.has_cell(cell)).then(|| layout.hole_in(cell)).flatten() {
            Some(hole) => {
                Err(Refusal::invalid(field, format!("there is no cell {cell}: {hole}")).into())
            }
            None => Ok(()),
        }
    }

    /// An object, if it is registered, with every zone that it is shadowed in locked.
    #[inline]
    pub(crate) fn find(&self, id: ObjectId) -> Result<Option<&Resident>, Stop> {
        let Some(resident) = self.locked.iter().find_map(|zone| zone.residents.get(&id)) else {
            return self.instance.home_of(id).map_or(Ok(None), |home| Err(Stop::Needs(home)));
        };
        resident.cells.iter().try_for_each(|cell| self.zone(cell.landblock()).map(drop))?;
        Ok(Some(resident))
    }

    /// As [`Self::find`], for an object that the command's `field` says is there.
    #[inline]
    pub(crate) fn resident(&self, field: &'static str, id: ObjectId) -> Result<&Resident, Stop> {
        self.find(id)?.ok_or_else(|| Refusal::UnknownObject { field, id }.into())
    }
}

impl Scene for Zones<'_> {
    #[inline]
    fn block(&self, id: LandblockId) -> Option<Block<'_>> {
        let zone = self.zone(id).ok()?;
        Some(Block { landblock: zone.geometry.as_deref()?, registry: &zone.registry })
    }

    fn admission(&self, house: ObjectId, player: ObjectId) -> Admission {
        self.instance.admission(house, player)
    }
}
