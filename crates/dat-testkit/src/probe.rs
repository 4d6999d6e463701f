//! Asks a source for everything that the sample holds.

use std::fmt::Debug;

use footfall_physics::records::{Node, Source, Tree};
use footfall_physics::{LandblockId, ModelId};

use crate::{ENVIRONMENT, LANDBLOCK, MESH, MOTION_TABLE, SCENE, SETUP, SPRITE};

/// Shows `visit` each answer that `source` gives about the sample's records, hole or not. Recipes
/// that place nothing are left out.
///
/// # Panics
///
/// If a tree is not one that physics could follow.
pub fn read_everything(source: &dyn Source, mut visit: impl FnMut(&dyn Debug)) {
    visit(source.region());
    visit(&source.landblocks());
    let landblock = LandblockId::of(LANDBLOCK).expect("the sample is on the map");
    visit(&source.terrain(landblock));
    visit(&source.info(landblock));
    visit(&source.rooms(landblock));
    for room in source.rooms(landblock).unwrap_or_default() {
        visit(&source.room(room));
    }
    for id in [MESH, SPRITE] {
        visit(&source.mesh(ModelId(id)).inspect(|mesh| mesh.tree.iter().for_each(assert_sound)));
    }
    let shapes = source.environment(ENVIRONMENT);
    shapes.iter().flatten().for_each(|shape| assert_sound(&shape.tree));
    visit(&shapes);
    visit(&source.setup(ModelId(SETUP)));
    visit(&source.resting_pose(MOTION_TABLE));
    visit(&source.scene(SCENE).map(|mut recipes| {
        recipes.retain(|recipe| recipe.model.0 != 0 && !recipe.is_spawn_point);
        recipes
    }));
}

fn assert_sound(tree: &Tree) {
    let mut parents = vec![0; tree.nodes.len()];
    for (index, node) in tree.nodes.iter().enumerate() {
        match node {
            Node::Split { positive, negative, .. } => {
                for child in [*positive as usize, *negative as usize] {
                    assert!(child > index, "a child comes after its parent");
                    parents[child] += 1;
                }
            }
            Node::Leaf { polygons, .. } => {
                assert!(polygons.iter().all(|&polygon| (polygon as usize) < tree.polygons.len()));
            }
        }
    }
    assert!(parents[1..].iter().all(|&count| count == 1), "each node has one parent");
    assert!(tree.polygons.iter().flatten().all(|corner| corner.is_finite()));
}
