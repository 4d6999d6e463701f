//! The game's geometry as Rapier's colliders.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;

use footfall_explain::solid::{DrawnFace, DrawnShape, DrawnSolid};
use footfall_physics::{LandblockId, Layout, ObjectId, Obstacle, Scene as _, State, Surface, Vec3};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::prelude::{
    Collider, ColliderBuilder, Group, InteractionGroups, PhysicsWorld, TriMeshFlags, Vector,
};

use super::vector;
use crate::scenes::Scene;

/// The terrain's collision group.
pub(super) const TERRAIN: Group = Group::GROUP_1;

/// The `user_data` of an object's colliders. That of fixed geometry is 0.
pub(super) fn tag(id: ObjectId) -> u128 {
    u128::from(id.0) + 1
}

/// Each landblock's fixed colliders, in the coordinates of each landblock that has needed them.
#[derive(Default)]
pub(super) struct Colliders(BTreeMap<(LandblockId, LandblockId), Vec<Collider>>);

impl Colliders {
    /// A world of just those colliders that meet one of `paths`, which spares Rapier some search.
    pub(super) fn world(&mut self, scene: &Scene, paths: &[Aabb]) -> PhysicsWorld {
        let (mut world, within) = (PhysicsWorld::new(), scene.landblocks[0]);
        let mut add = |collider: &Collider| {
            let bounds = collider.compute_aabb();
            if paths.iter().any(|path| path.intersects(&bounds)) {
                world.insert_collider(collider.clone(), None);
            }
        };
        let mut objects = BTreeMap::new();
        for block in scene.landblocks.iter().filter_map(|&id| scene.snapshot.block(id)) {
            let layout = block.landblock.layout();
            let known = self.0.entry((layout.id(), within));
            known.or_insert_with(|| fixed(layout, within)).iter().for_each(&mut add);
            objects.extend(block.registry.obstacles().map(|it| (it.profile().id, it)));
        }
        for object in objects.into_values().filter(is_solid) {
            of_solid(&DrawnSolid::obstacle(object, within)).for_each(|collider| add(&collider));
        }
        world.step();
        world
    }
}

fn is_solid(obstacle: &&Obstacle) -> bool {
    !obstacle.profile().state.intersects(State::ETHEREAL | State::MISSILE)
}

/// One mesh for the terrain, and colliders for each building, room and piece of scenery.
fn fixed(layout: &Layout, within: LandblockId) -> Vec<Collider> {
    let squares =
        layout.id().land_cells().filter_map(|cell| DrawnSolid::terrain(layout, cell, within));
    let squares: Vec<_> = squares.collect();
    let terrain = mesh(squares.iter().flat_map(DrawnSolid::faces))
        .map(|mesh| mesh.collision_groups(InteractionGroups::all().with_memberships(TERRAIN)));
    let solids: Vec<_> =
        (layout.buildings().map(|building| DrawnSolid::building(building, within)))
            .chain(layout.rooms().map(|room| DrawnSolid::room(room, within)))
            .chain(layout.obstacles().filter(is_solid).map(|it| DrawnSolid::obstacle(it, within)))
            .collect();
    solids.iter().flat_map(of_solid).chain(terrain.map(|mesh| mesh.build())).collect()
}

fn of_solid(solid: &DrawnSolid) -> impl Iterator<Item = Collider> {
    let round = solid.pieces.iter().filter_map(|(_, form)| match form {
        DrawnShape::Face(_) => None,
        DrawnShape::Ball(ball) => {
            Some(ColliderBuilder::ball(ball.radius).translation(vector(ball.centre)))
        }
        DrawnShape::Post(post) => Some(
            ColliderBuilder::cylinder(post.height / 2.0, post.radius)
                .rotation(Vector::X * FRAC_PI_2)
                .translation(vector(post.base + Vec3::Z * post.height / 2.0)),
        ),
    });
    let owner = if let Surface::Object(id) = solid.surface { tag(id) } else { 0 };
    round.chain(mesh(solid.faces())).map(move |builder| builder.user_data(owner).build())
}

/// `None` if there are no faces.
fn mesh<'a>(faces: impl Iterator<Item = &'a DrawnFace>) -> Option<ColliderBuilder> {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for face in faces {
        let first = vertices.len() as u32;
        vertices.extend(face.corners.iter().copied().map(vector));
        triangles.extend((first + 2..vertices.len() as u32).map(|last| [first, last - 1, last]));
    }
    ColliderBuilder::trimesh_with_flags(vertices, triangles, TriMeshFlags::FIX_INTERNAL_EDGES).ok()
}
