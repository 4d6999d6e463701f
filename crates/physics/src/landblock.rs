//! A landblock's fixed geometry. It is immutable, and shared by every world and instance.

use std::sync::Arc;

use crate::cells::{self, CellList, NotLoaded};
use crate::ids::{CELL_SIDE, CellId, LANDBLOCK_SIDE, LandblockId};
use crate::layout::{Layout, StaticObstacle};
use crate::obstacle::Obstacle;
use crate::rules::Rules;
use crate::shadow::ShadowList;

/// A layout, with the shadows of the data's own objects in each of its cells.
///
/// Those follow from the data alone, neighbours' overhangs included, so what was loaded when never
/// changes an answer.
#[derive(Debug)]
pub struct Landblock {
    layout: Arc<Layout>,
    /// By [`CellId::slot`].
    shadows: Vec<ShadowList<Arc<Obstacle>>>,
}

type LayoutOf<'a> = dyn Fn(LandblockId) -> Arc<Layout> + 'a;

impl Landblock {
    pub(crate) fn new(id: LandblockId, rules: &Rules, layout_of: &LayoutOf) -> Self {
        let around = Surroundings { layout_of, centre: id, layouts: Default::default() };
        let mut shadows = Vec::<ShadowList<_>>::new();
        let mut list = CellList::default();
        let layouts = [id].into_iter().chain(id.neighbours()).filter_map(|id| around.get(id));
        for object in layouts.flat_map(Layout::static_obstacles).filter(|f| f.may_reach(id)) {
            // An object that reaches beyond the surroundings keeps the cells found within them.
            let _ = cells::of_static(&mut list, &mut &around, &object.obstacle, 1.0, rules);
            let footprint = object.obstacle.footprint(id);
            for cell in list.cells().filter(|cell| cell.landblock() == id) {
                shadows.resize_with(shadows.len().max(cell.slot() + 1), ShadowList::default);
                shadows[cell.slot()].push(Arc::clone(&object.obstacle), footprint);
            }
        }
        shadows.iter_mut().for_each(ShadowList::shrink_to_fit);
        shadows.shrink_to_fit();
        Self { layout: layout_of(id), shadows }
    }

    /// Its terrain, buildings and rooms.
    #[inline]
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The data's own objects that can be hit from a cell, oldest first.
    pub fn shadows(&self, cell: CellId) -> impl Iterator<Item = &Obstacle> {
        self.list(cell).entries().iter().map(Arc::as_ref)
    }

    #[inline]
    pub(crate) fn list(&self, cell: CellId) -> &ShadowList<Arc<Obstacle>> {
        static EMPTY: ShadowList<Arc<Obstacle>> = ShadowList::new();
        self.shadows.get(cell.slot()).unwrap_or(&EMPTY)
    }
}

impl StaticObstacle {
    /// Whether it could be shadowed in `landblock`: a generous bound that saves registering all of
    /// eight neighbours' objects.
    fn may_reach(&self, landblock: LandblockId) -> bool {
        let at = self.obstacle.position();
        let from_centre = (at.origin_in(landblock) - LANDBLOCK_SIDE / 2.0).truncate().abs();
        // Each part repeats the whole object's rectangle of cells around its own cell.
        let reach = 3.0 * self.radius + 2.0 * CELL_SIDE;
        at.cell.landblock() == landblock || from_centre.max_element() < LANDBLOCK_SIDE / 2.0 + reach
    }
}

/// The 5 × 5 layouts around a landblock, each fetched when first asked for.
struct Surroundings<'a> {
    layout_of: &'a LayoutOf<'a>,
    centre: LandblockId,
    layouts: [[std::cell::OnceCell<Arc<Layout>>; 5]; 5],
}

impl Surroundings<'_> {
    fn get(&self, id: LandblockId) -> Option<&Layout> {
        let column = self.layouts.get(usize::try_from(id.x() - self.centre.x() + 2).ok()?)?;
        let layout = column.get(usize::try_from(id.y() - self.centre.y() + 2).ok()?)?;
        Some(layout.get_or_init(|| (self.layout_of)(id)))
    }
}

impl<'a> cells::Layouts<'a> for &'a Surroundings<'_> {
    fn layout(&mut self, id: LandblockId) -> Result<&'a Layout, NotLoaded> {
        self.get(id).ok_or(NotLoaded(id))
    }
}
