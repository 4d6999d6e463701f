//! The geometry and the objects around what is being explained.

use std::collections::BTreeSet;

use footfall_engine::host::{Request, Session, Snapshot};
use footfall_physics::{
    Block, Bounds, LandblockId, ObjectId, Obstacle, Position, Scene, State, Surface,
    land_cell_under,
};

use crate::solid::DrawnSolid;
use crate::words::NamedSurface;

/// How far beyond a path another landblock is still taken, in metres.
const MARGIN: f32 = 30.0;
/// The most landblocks taken. A warp across the map needs only those at its two ends.
const MOST_LANDBLOCKS: usize = 36;

pub(crate) struct Neighbourhood {
    landblocks: Vec<LandblockId>,
    snapshot: Option<Snapshot>,
}

impl Neighbourhood {
    /// The landblocks at and near `start` and `others`, as they are now.
    pub(crate) fn of<'a>(
        session: &mut Session,
        request: &Request,
        start: &'a Position,
        others: impl Iterator<Item = &'a Position>,
    ) -> Self {
        let mut wanted = BTreeSet::new();
        for at in [start].into_iter().chain(others) {
            let home = at.cell.landblock();
            let around = Bounds { min: at.origin - MARGIN, max: at.origin + MARGIN }.corners();
            let near = around.into_iter().filter_map(|corner| land_cell_under(home, corner));
            if wanted.len() < MOST_LANDBLOCKS {
                wanted.extend(near.map(|(cell, _)| cell.landblock()).chain([home]));
            }
        }
        let landblocks: Vec<_> = wanted.into_iter().collect();
        let snapshot = session.snapshot(request.instance, &landblocks).ok();
        Self { landblocks, snapshot }
    }

    fn blocks(&self) -> impl Iterator<Item = Block<'_>> {
        self.landblocks.iter().filter_map(|&id| self.snapshot.as_ref()?.block(id))
    }

    fn object(&self, surface: Surface) -> Option<&Obstacle> {
        let Surface::Object(id) = surface else { return None };
        self.blocks().find_map(|block| block.registry.get(id))
    }

    pub(crate) fn named_surface(&self, surface: Surface) -> NamedSurface {
        NamedSurface::new(surface, self.object(surface).map(Obstacle::profile))
    }

    pub(crate) fn is_ethereal(&self, surface: Surface) -> bool {
        self.object(surface).is_some_and(|it| it.profile().state.contains(State::ETHEREAL))
    }

    /// Whether a position is in a room with no buildings above it, where terrain means nothing.
    pub(super) fn is_in_dungeon(&self, at: &Position) -> bool {
        let block = self.snapshot.as_ref().and_then(|all| all.block(at.cell.landblock()));
        at.cell.is_room() && block.is_some_and(|it| it.landblock.layout().buildings().count() == 0)
    }

    /// All that can be hit but `mover`, in the coordinates of `within`.
    pub(super) fn solids(&self, within: LandblockId, mover: Option<ObjectId>) -> Vec<DrawnSolid> {
        let mut solids = Vec::new();
        let mut seen: BTreeSet<_> = mover.into_iter().collect();
        for block in self.blocks() {
            let layout = block.landblock.layout();
            let cells = layout.id().land_cells();
            solids.extend(cells.filter_map(|cell| DrawnSolid::terrain(layout, cell, within)));
            solids
                .extend(layout.buildings().map(|building| DrawnSolid::building(building, within)));
            solids.extend(layout.rooms().map(|room| DrawnSolid::room(room, within)));
            let spawned = block.registry.obstacles().filter(|it| seen.insert(it.profile().id));
            solids.extend(
                layout.obstacles().chain(spawned).map(|it| DrawnSolid::obstacle(it, within)),
            );
        }
        solids
    }
}

/// Whether two boxes share a point.
pub(super) fn meet(a: &Bounds, b: &Bounds) -> bool {
    a.min.cmple(b.max).all() && b.min.cmple(a.max).all()
}
