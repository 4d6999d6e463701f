//! Trees, rocks and bushes, which are generated from the terrain exactly as the client does.

use std::num::Wrapping;

use crate::Vec3;

use super::{Assets, is_solid_model};
use crate::ids::{CELL_SIDE, CellId, LANDBLOCK_SIDE};
use crate::layout::Layout;
use crate::math::{Frame, heading_of};
use crate::model::Model;
use crate::position::{Position, land_cell_under};
use crate::records::{Hole, Recipe, Region, Terrain};
use crate::survey::{Static, StaticSource};

/// Each object in order of creation, or the cell in which something unreadable would stand.
pub(super) fn generate(
    layout: &Layout,
    terrain: &Terrain,
    assets: &dyn Assets,
) -> Vec<Result<Static, (CellId, Hole)>> {
    let mut found = Vec::new();
    for index in 0..81 {
        let vertex = Vertex::new(layout, index / 9, index % 9);
        let Some(scene) = vertex.scene(terrain.words[index], assets.source().region()) else {
            continue;
        };
        match assets.scene(scene) {
            Ok(recipes) => found.extend(recipes.iter().zip(0..).filter_map(|(recipe, k)| {
                let object = vertex.scatter(recipe, k, layout, terrain)?;
                keep_if_it_fits(object, assets).transpose()
            })),
            Err(hole) => found.extend(vertex.cells(layout).map(|cell| Err((cell, hole.clone())))),
        }
    }
    found
}

/// A terrain vertex, with its place on the map for the game's hashes.
struct Vertex {
    column: usize,
    row: usize,
    x: Wrapping<u32>,
    y: Wrapping<u32>,
}

/// What the per-object hash is being used for.
#[derive(Clone, Copy)]
enum Salt {
    Presence = 23_399,
    X = 45_773,
    Y = 72_719,
    Heading = 63_127,
    Scale = 32_593,
}

/// A hash as a number in 0..1. The game's constant is slightly less than 2⁻³².
fn fraction(hash: Wrapping<u32>) -> f64 {
    f64::from(hash.0) * 2.328_306_4e-10
}

impl Vertex {
    fn new(layout: &Layout, column: usize, row: usize) -> Self {
        let global = |block: i32, within: usize| Wrapping(8 * block as u32 + within as u32);
        Self { column, row, x: global(layout.id().x(), column), y: global(layout.id().y(), row) }
    }

    /// The linear terms that all the hashes share.
    fn base_hash(&self) -> Wrapping<u32> {
        Wrapping(1_813_693_831) * self.y - Wrapping(1_109_124_029) * self.x
    }

    fn scene_hash(&self) -> Wrapping<u32> {
        self.base_hash() + Wrapping(712_977_289) * self.x * self.y + Wrapping(2_139_937_281)
    }

    fn quadrant_hash(&self) -> Wrapping<u32> {
        self.base_hash() - Wrapping(1_870_387_557) * self.x * self.y - Wrapping(402_451_965)
    }

    fn object_hash(&self, k: u32, salt: Salt) -> Wrapping<u32> {
        let mixed = Wrapping(1_360_117_743) * self.x * self.y + Wrapping(1_888_038_839);
        self.base_hash() - (Wrapping(k) + Wrapping(salt as u32)) * mixed
    }

    fn scene(&self, word: u16, region: &Region) -> Option<u32> {
        let groups = region.terrain_types.get(usize::from(word >> 2 & 0x1F))?;
        let scenes = region.scene_groups.get(*groups.get(usize::from(word >> 11))? as usize)?;
        let index = (scenes.len() as f64 * fraction(self.scene_hash())) as usize;
        scenes.get(index).or(scenes.first()).copied()
    }

    /// The landblock's cells that meet at the vertex.
    fn cells(&self, layout: &Layout) -> impl Iterator<Item = CellId> {
        let beside = |vertex: usize| vertex.saturating_sub(1)..=vertex.min(7);
        let (id, rows) = (layout.id(), beside(self.row));
        beside(self.column).flat_map(move |x| rows.clone().map(move |y| id.land_cell(x, y)))
    }

    /// The `k`th object of the vertex's scene, if it appears on suitable ground in this landblock.
    fn scatter(
        &self,
        recipe: &Recipe,
        k: u32,
        layout: &Layout,
        terrain: &Terrain,
    ) -> Option<Static> {
        let random = |salt| fraction(self.object_hash(k, salt));
        if random(Salt::Presence) >= f64::from(recipe.frequency) || recipe.is_spawn_point {
            return None;
        }
        let (x, y) = self.location(recipe, k);
        let within = 0.0..LANDBLOCK_SIDE;
        if !within.contains(&x) || !within.contains(&y) || on_road(terrain, x, y) {
            return None;
        }
        let (cell, point) = land_cell_under(layout.id(), Vec3::new(x, y, 0.0))?;
        let land = layout.land_cell(cell).filter(|land| land.building.is_none())?;
        let plane = land.square.plane_under(point)?;
        if !(recipe.slope[0]..=recipe.slope[1]).contains(&plane.normal.z) {
            return None;
        }

        let base = recipe.base.rotation;
        let turned_to = |heading| {
            if layout.keeps_pitch {
                base.turned_with_pitch(heading)
            } else {
                base.turned_to(heading)
            }
        };
        let rotation = if recipe.align {
            turned_to(heading_of(-plane.normal))
        } else if recipe.max_rotation > 0.0 {
            turned_to((random(Salt::Heading) * f64::from(recipe.max_rotation)) as f32)
        } else {
            base
        };
        let [least, most] = recipe.scale;
        let growth = if least == most {
            1.0
        } else {
            libm::pow(f64::from(most / least), random(Salt::Scale))
        };
        let origin = point.with_z(plane.height_at(point.x, point.y));
        Some(Static {
            source: StaticSource::Scenery,
            model: recipe.model,
            position: Position { cell, origin, rotation },
            scale: (growth * f64::from(least)) as f32,
        })
    }

    fn location(&self, recipe: &Recipe, k: u32) -> (f32, f32) {
        let displace = |base: f32, range: f32, salt| {
            let by = fraction(self.object_hash(k, salt)) * f64::from(range.max(0.0));
            (by + f64::from(base)) as f32
        };
        let x = displace(recipe.base.origin.x, recipe.displacement[0], Salt::X);
        let y = displace(recipe.base.origin.y, recipe.displacement[1], Salt::Y);
        let (x, y) = match fraction(self.quadrant_hash()) {
            0.75.. => (y, -x),
            0.5.. => (-x, -y),
            0.25.. => (-y, x),
            _ => (x, y),
        };
        (CELL_SIDE * self.column as f32 + x, CELL_SIDE * self.row as f32 + y)
    }
}

fn on_road(terrain: &Terrain, x: f32, y: f32) -> bool {
    /// Metres from a road's centre line to its edge.
    const NEAR: f32 = 5.0;
    const FAR: f32 = CELL_SIDE - NEAR;
    let (column, row) = (((x / CELL_SIDE) as usize).min(7), ((y / CELL_SIDE) as usize).min(7));
    let (u, v) = (x - CELL_SIDE * column as f32, y - CELL_SIDE * row as f32);
    let [sw, nw, se, ne] =
        [0, 1, 9, 10].map(|step| terrain.words[9 * column + row + step] & 3 != 0);
    match (sw, nw, se, ne) {
        (true, true, true, true) => true,
        (true, false, false, false) => u + v < NEAR,
        (false, true, false, false) => (CELL_SIDE + u) - v < NEAR,
        (false, false, true, false) => (CELL_SIDE - u) + v < NEAR,
        (false, false, false, true) => (2.0 * CELL_SIDE - u) - v < NEAR,
        (true, false, false, true) => (u - v).abs() < NEAR,
        (false, true, true, false) => ((u + v) - CELL_SIDE).abs() < NEAR,
        // Otherwise roads run along each side that has both its corners.
        _ => {
            sw && nw && u < NEAR
                || se && ne && u > FAR
                || sw && se && v < NEAR
                || nw && ne && v > FAR
        }
    }
}

/// Scenery is kept inside its landblock, judged at scale 1.
fn keep_if_it_fits(object: Static, assets: &dyn Assets) -> Result<Option<Static>, (CellId, Hole)> {
    if !is_solid_model(object.model) {
        return Ok(Some(object));
    }
    let model = assets.static_model(object.model).map_err(|hole| (object.position.cell, hole))?;
    Ok(fits(&model, &object.position.frame()).then_some(object))
}

fn fits(model: &Model, frame: &Frame) -> bool {
    let disc_fits = |centre: Vec3, radius: f32| {
        let (at, within) = (frame.map_out(centre), radius..LANDBLOCK_SIDE - radius);
        within.contains(&at.x) && within.contains(&at.y)
    };
    if !model.has_tree() && !model.cylinders.is_empty() {
        model.cylinders.iter().all(|cylinder| disc_fits(cylinder.base, cylinder.radius))
    } else if model.has_tree() || !model.spheres.is_empty() {
        disc_fits(model.sorting_sphere.centre, model.sorting_sphere.radius)
    } else {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hashes_are_the_games() {
        let vertex = Vertex { column: 0, row: 0, x: Wrapping(1352), y: Wrapping(1440) };
        assert_eq!(vertex.scene_hash().0, 1_260_785_721);
        assert_eq!(vertex.quadrant_hash().0, 2_854_879_803);
        let salts = [Salt::Presence, Salt::X, Salt::Y, Salt::Heading, Salt::Scale];
        assert_eq!(
            salts.map(|salt| vertex.object_hash(3, salt).0),
            [3_840_646_258, 74_868_360, 3_628_487_770, 1_007_078_690, 3_083_701_292]
        );
    }
}
