//! An object as other bodies meet it.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::Vec3;
use crate::footprint::Footprint;
use crate::ids::{LandblockId, ObjectId};
use crate::math::{Cylinder, Sphere};
use crate::model::Model;
use crate::position::Position;
use crate::profile::{Kind, Profile, State};
use crate::resolution::Surface;
use crate::shape::{Pose, Tree};

/// A model, placed and posed.
#[derive(Clone, Debug)]
pub struct Obstacle {
    profile: Profile,
    position: Position,
    model: Arc<Model>,
    /// One for each part, if it collides by its parts.
    poses: Vec<Pose>,
    /// The base of each cylinder, and then the centre of each sphere, in its own landblock.
    points: SmallVec<[Vec3; 2]>,
}

/// The one kind of shape by which an object collides. The others are ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// The physics trees of its parts.
    Parts,
    /// Its cylinders.
    Cylinders,
    /// Its spheres, if it has any.
    Spheres,
}

impl Obstacle {
    /// Poses `model` at `position`.
    pub fn new(profile: Profile, model: Arc<Model>, position: Position) -> Self {
        Self::spread_by(profile.scale, profile, model, position)
    }

    /// As `new`, with the parts' origins scaled by `spread` instead of the object's scale.
    pub(crate) fn spread_by(
        spread: f32,
        profile: Profile,
        model: Arc<Model>,
        at: Position,
    ) -> Self {
        let mut obstacle =
            Self { profile, position: at, model, poses: Vec::new(), points: SmallVec::new() };
        obstacle.pose(spread);
        obstacle
    }

    #[inline]
    fn pose(&mut self, spread: f32) {
        self.poses.clear();
        if self.shape() == Shape::Parts {
            self.poses.extend(self.model.poses(self.position, spread, self.profile.scale));
        }
        let bases = self.model.cylinders.iter().map(|cylinder| cylinder.base);
        let points = bases.chain(self.model.spheres.iter().map(|sphere| sphere.centre));
        self.points.clear();
        points.for_each(|local| {
            self.points.push(self.position.frame().map_out(local * self.profile.scale))
        });
    }

    /// Moves it and changes its settings, without allocating.
    #[inline]
    pub fn set(&mut self, profile: Profile, position: Position) {
        (self.profile, self.position) = (profile, position);
        self.pose(profile.scale);
    }

    /// Becomes a copy of `other`. Threads share models, so the count is left alone if it can be.
    #[inline]
    pub(crate) fn copy_from(&mut self, other: &Self) {
        (self.profile, self.position) = (other.profile, other.position);
        if !Arc::ptr_eq(&self.model, &other.model) {
            self.model = Arc::clone(&other.model);
        }
        self.poses.clone_from(&other.poses);
        self.points.clear();
        self.points.extend_from_slice(&other.points);
    }

    /// Its identity and settings.
    #[inline]
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Where it stands.
    #[inline]
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Its model.
    #[inline]
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// How a result names it.
    pub fn surface(&self) -> Surface {
        match self.profile.id {
            ObjectId::SCENERY => {
                Surface::Scenery { cell: self.position.cell, model: self.model.id }
            }
            id => Surface::Object(id),
        }
    }

    /// The kind of shape by which it collides.
    #[inline]
    pub fn shape(&self) -> Shape {
        if self.profile.state.contains(State::HAS_PHYSICS_BSP) {
            Shape::Parts
        } else if self.model.cylinders.is_empty() {
            Shape::Spheres
        } else {
            Shape::Cylinders
        }
    }

    /// Whether a move or a placement leaves it shadowed in that transition's own cell list, as it
    /// does most bodies. The others' cells come from [`Pipeline::find_shadow`](crate::Pipeline).
    #[inline]
    pub fn shadow_follows_move(&self) -> bool {
        !self.profile.state.intersects(State::HAS_PHYSICS_BSP | State::PARTICLE_EMITTER)
            && !matches!(self.profile.kind, Kind::Corpse | Kind::Storage)
            && !self.model.parts.is_empty()
    }

    /// The index, tree and pose of each part that collides.
    #[inline]
    pub fn trees(&self) -> impl Iterator<Item = (usize, &Tree, &Pose)> {
        let parts = self.model.parts.iter().zip(&self.poses).enumerate();
        parts.filter_map(|(index, (part, pose))| Some((index, part.mesh.tree.as_ref()?, pose)))
    }

    /// Its cylinders, scaled, in the coordinates of `landblock`.
    #[inline]
    pub fn cylinders(&self, landblock: LandblockId) -> impl Iterator<Item = Cylinder> {
        let (scale, offset) =
            (self.profile.scale, landblock.offset_to(self.position.cell.landblock()));
        self.model.cylinders.iter().zip(&self.points).map(move |(cylinder, &base)| Cylinder {
            base: offset + base,
            radius: cylinder.radius * scale,
            height: cylinder.height * scale,
        })
    }

    /// Its spheres, scaled, in the coordinates of `landblock`.
    #[inline]
    pub fn spheres(&self, landblock: LandblockId) -> impl Iterator<Item = Sphere> {
        let (scale, offset) =
            (self.profile.scale, landblock.offset_to(self.position.cell.landblock()));
        let centres = &self.points[self.model.cylinders.len()..];
        self.model.spheres.iter().zip(centres).map(move |(sphere, &centre)| Sphere {
            centre: offset + centre,
            radius: sphere.radius * scale,
        })
    }

    /// The ground that its colliding shapes cover, in the coordinates of `landblock`.
    pub(crate) fn footprint(&self, landblock: LandblockId) -> Footprint {
        match self.shape() {
            Shape::Parts => self
                .trees()
                .map(|(_, tree, pose)| Footprint::of_tree(tree, pose, landblock))
                .collect(),
            Shape::Cylinders => {
                self.cylinders(landblock).map(|c| Footprint::around(c.base, c.radius)).collect()
            }
            Shape::Spheres => {
                self.spheres(landblock).map(|s| Footprint::around(s.centre, s.radius)).collect()
            }
        }
    }
}
