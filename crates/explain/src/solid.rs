//! Collision geometry as plain shapes in one landblock's coordinates, for drawing.

use footfall_physics::trace::Feature;
use footfall_physics::{
    Bounds, Building, CellId, Cylinder, LandblockId, Layout, Obstacle, Pose, Room, Shape, Sphere,
    Surface, Tree, Vec3, cross,
};

/// Something that can be hit.
#[derive(Clone, Debug)]
pub struct DrawnSolid {
    /// How a result names it.
    pub surface: Surface,
    /// The shapes by which it collides.
    pub pieces: Vec<(Feature, DrawnShape)>,
}

/// One shape.
#[derive(Clone, Debug)]
pub enum DrawnShape {
    /// A convex polygon.
    Face(DrawnFace),
    /// A sphere.
    Ball(Sphere),
    /// An upright cylinder.
    Post(Cylinder),
}

/// A convex polygon.
#[derive(Clone, Debug)]
pub struct DrawnFace {
    /// Anticlockwise, seen from the front.
    pub corners: Vec<Vec3>,
    /// Of unit length, towards open space.
    pub normal: Vec3,
}

impl DrawnSolid {
    /// The two triangles of a land cell, unless the terrain is a hole.
    pub fn terrain(layout: &Layout, cell: CellId, within: LandblockId) -> Option<Self> {
        let offset = within.offset_to(layout.id());
        let triangles = layout.square(cell)?.triangles();
        let faces =
            triangles.into_iter().filter_map(|t| DrawnFace::new(t.map(|c| c + offset).into()));
        let pieces = faces.map(|face| (Feature::Triangle, DrawnShape::Face(face))).collect();
        Some(Self { surface: Surface::Terrain(cell), pieces })
    }

    /// A room's floor, walls and ceiling.
    pub fn room(room: &Room, within: LandblockId) -> Self {
        let pieces = polygons(0, room.tree(), room.pose(), within).collect();
        Self { surface: Surface::Room(room.id()), pieces }
    }

    /// A building's shell.
    pub fn building(building: &Building, within: LandblockId) -> Self {
        let trees = building.tree().into_iter();
        let pieces = trees.flat_map(|tree| polygons(0, tree, building.pose(), within)).collect();
        Self { surface: building.surface(), pieces }
    }

    /// An object, by the one kind of shape with which it collides.
    pub fn obstacle(obstacle: &Obstacle, within: LandblockId) -> Self {
        let pieces = match obstacle.shape() {
            Shape::Parts => (obstacle.trees())
                .flat_map(|(part, tree, pose)| polygons(part, tree, pose, within))
                .collect(),
            Shape::Cylinders => (obstacle.cylinders(within).enumerate())
                .map(|(index, post)| (Feature::Cylinder(index), DrawnShape::Post(post)))
                .collect(),
            Shape::Spheres => (obstacle.spheres(within).enumerate())
                .map(|(index, ball)| (Feature::Sphere(index), DrawnShape::Ball(ball)))
                .collect(),
        };
        Self { surface: obstacle.surface(), pieces }
    }

    /// Its polygons.
    pub fn faces(&self) -> impl Iterator<Item = &DrawnFace> {
        self.pieces.iter().filter_map(|(_, form)| match form {
            DrawnShape::Face(face) => Some(face),
            DrawnShape::Ball(_) | DrawnShape::Post(_) => None,
        })
    }

    /// The box around it, if it has any shape.
    pub fn bounds(&self) -> Option<Bounds> {
        self.pieces.iter().map(|(_, form)| form.bounds()).reduce(Bounds::union)
    }
}

fn polygons<'a>(
    part: usize,
    tree: &'a Tree,
    pose: &'a Pose,
    within: LandblockId,
) -> impl Iterator<Item = (Feature, DrawnShape)> + 'a {
    tree.polygons().iter().enumerate().filter_map(move |(index, polygon)| {
        let face = DrawnFace::new(polygon.corners().map(|c| pose.to_world(within, c)).collect())?;
        Some((Feature::Polygon { part, polygon: index }, DrawnShape::Face(face)))
    })
}

impl DrawnShape {
    /// The box around it.
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Face(face) => face.bounds(),
            Self::Ball(Sphere { centre, radius }) => {
                Bounds { min: centre - radius, max: centre + radius }
            }
            Self::Post(Cylinder { base, radius, height }) => Bounds {
                min: base - Vec3::new(*radius, *radius, 0.0),
                max: base + Vec3::new(*radius, *radius, *height),
            },
        }
    }

    /// A point of it close to `point`: near enough to the nearest to mark a hit.
    pub(crate) fn near(&self, point: Vec3) -> Vec3 {
        match self {
            Self::Face(face) => {
                let Bounds { min, max } = face.bounds();
                (point - face.normal * face.normal.dot(point - face.corners[0])).max(min).min(max)
            }
            Self::Ball(ball) => ball.centre + (point - ball.centre).clamp_length_max(ball.radius),
            Self::Post(post) => {
                let away = point - post.base;
                let across = away.with_z(0.0).clamp_length_max(post.radius);
                post.base + across.with_z(away.z.min(post.height).max(0.0))
            }
        }
    }
}

impl DrawnFace {
    /// `None` if it has no area.
    fn new(corners: Vec<Vec3>) -> Option<Self> {
        let normal = doubled_area(&corners).try_normalize()?;
        Some(Self { corners, normal })
    }

    /// The box around it.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.corners.iter().copied()).unwrap_or_default()
    }

    /// Its z straight above or below a point, if it faces up and reaches there.
    pub(crate) fn height_at(&self, point: Vec3) -> Option<f32> {
        let mut edges = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        let spans = self.normal.z > 0.01 && edges.all(|(&a, &b)| cross(b - a, point - a).z >= 0.0);
        spans.then(|| point.z - self.normal.dot(point - self.corners[0]) / self.normal.z)
    }

    /// In square metres.
    pub fn area(&self) -> f32 {
        doubled_area(&self.corners).length() / 2.0
    }

    /// The part whose distance along `axis` lies between `low` and `high`, if any does.
    pub fn between(&self, axis: Vec3, low: f32, high: f32) -> Option<Self> {
        let above = keep(&self.corners, |corner| corner.dot(axis) - low);
        let corners = keep(&above, |corner| high - corner.dot(axis));
        (corners.len() > 2).then_some(Self { corners, normal: self.normal })
    }
}

fn doubled_area(corners: &[Vec3]) -> Vec3 {
    corners.windows(2).map(|pair| cross(pair[0] - corners[0], pair[1] - corners[0])).sum()
}

/// Cuts away the part of a convex loop where `depth` is negative.
fn keep(corners: &[Vec3], depth: impl Fn(Vec3) -> f32) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (here, there) = (depth(from), depth(to));
        if here >= 0.0 {
            kept.push(from);
        }
        if (here >= 0.0) != (there >= 0.0) {
            kept.push(from.lerp(to, here / (here - there)));
        }
    }
    kept
}
