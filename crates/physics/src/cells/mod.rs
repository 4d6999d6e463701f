//! Which cells a body touches.

mod boxes;
mod list;
mod spheres;

pub(crate) use list::{CellList, Slot};
pub(crate) use spheres::Reach;

use self::boxes::Boxes;
use crate::ids::LandblockId;
use crate::layout::Layout;
use crate::math::Sphere;
use crate::obstacle::{Obstacle, Shape};
use crate::resolution::Unresolved;
use crate::rules::Rules;

/// Finds the layouts that a list of cells spreads into.
pub(crate) trait Layouts<'a> {
    fn layout(&mut self, id: LandblockId) -> Result<&'a Layout, NotLoaded>;
}

/// A landblock that is needed and is not there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NotLoaded(pub(crate) LandblockId);

impl From<NotLoaded> for Unresolved {
    fn from(NotLoaded(id): NotLoaded) -> Self {
        Self::Needs(id)
    }
}

/// The game finds an object's cells from no more than this many of its cylinders.
const CYLINDERS_USED: usize = 10;

/// Lists the cells of a static object, whose parts' origins are scaled by `spread`.
///
/// Here and in [`of_dynamic`] the game does not scale the shapes themselves, so an enlarged object
/// can stick out into cells from which it cannot be hit.
pub(crate) fn of_static<'a>(
    list: &mut CellList,
    layouts: &mut impl Layouts<'a>,
    obstacle: &Obstacle,
    spread: f32,
    rules: &Rules,
) -> Result<(), NotLoaded> {
    list.clear();
    if obstacle.shape() != Shape::Cylinders {
        return Boxes::of_static(obstacle, spread, rules).add_to(list, layouts);
    }
    let reach = Reach { home: obstacle.position().cell, spheres: &round_shapes(obstacle) };
    reach.expand(list, layouts)?;
    reach.prune(list, layouts)
}

/// Lists the cells of an object that has been put somewhere without a move or a placement.
pub(crate) fn of_dynamic<'a>(
    list: &mut CellList,
    layouts: &mut impl Layouts<'a>,
    obstacle: &Obstacle,
    rules: &Rules,
) -> Result<(), NotLoaded> {
    list.clear();
    if obstacle.shape() == Shape::Parts {
        return Boxes::of_dynamic(obstacle, rules).add_to(list, layouts);
    }
    let reach = Reach { home: obstacle.position().cell, spheres: &round_shapes(obstacle) };
    reach.expand(list, layouts).map(drop)
}

/// A sphere at the base of each cylinder, or else the sorting sphere.
fn round_shapes(obstacle: &Obstacle) -> [Sphere; CYLINDERS_USED] {
    let (model, frame) = (obstacle.model(), obstacle.position().frame());
    let sphere = |centre, radius| Sphere { centre: frame.map_out(centre), radius };
    let mut spheres =
        [sphere(model.sorting_sphere.centre, model.sorting_sphere.radius); CYLINDERS_USED];
    for (index, cylinder) in model.cylinders.iter().take(CYLINDERS_USED).enumerate() {
        spheres[index..].fill(sphere(cylinder.base, cylinder.radius));
    }
    spheres
}
