//! Shapes to bump into: boxes, ramps, stairs and prisms.

use footfall_physics::records::Mesh;
use footfall_physics::{Bounds, Frame, Rotation, Vec3, cross};

use crate::Polygon;
use crate::bsp::{solid_tree, sphere_around};
use crate::face::{Face, Side, between};

/// The surface of one or more lumps of matter.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Solid {
    /// They face outwards.
    pub polygons: Vec<Polygon>,
}

impl Solid {
    /// The box between two opposite corners.
    pub fn cuboid(a: impl Into<Vec3>, b: impl Into<Vec3>) -> Self {
        let bounds = between(a, b);
        Self { polygons: Side::ALL.map(|side| Face::of(bounds, side).polygon()).into() }
    }

    /// A wedge that fills half the box between two corners, and is highest at the side `top`.
    pub fn ramp(a: impl Into<Vec3>, b: impl Into<Vec3>, top: Side) -> Self {
        Self::extruded(&[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]]).fitted(between(a, b), top)
    }

    /// A roof that fills half the box between two corners, with a gable at the side `gable`.
    pub fn roof(a: impl Into<Vec3>, b: impl Into<Vec3>, gable: Side) -> Self {
        let eaves =
            if matches!(gable, Side::North | Side::South) { Side::East } else { Side::North };
        Self::extruded(&[[0.0, 0.0], [1.0, 0.0], [0.5, 1.0]]).fitted(between(a, b), eaves)
    }

    /// A flight of equal steps in the box between two corners, highest at the side `top`.
    pub fn stairs(a: impl Into<Vec3>, b: impl Into<Vec3>, top: Side, steps: u16) -> Self {
        let unit = between(Vec3::ZERO, Vec3::ONE);
        let mut faces = vec![Face::of(unit, Side::Down), Face::of(unit, Side::North)];
        for step in 0..steps {
            let [near, far] = [step, step + 1].map(|edge| f32::from(edge) / f32::from(steps));
            let column = between([0.0, near, 0.0], [1.0, far, far]);
            faces.extend([Side::Up, Side::East, Side::West].map(|side| Face::of(column, side)));
            faces.push(Face::of(between([0.0, near, near], [1.0, far, far]), Side::South));
        }
        Self { polygons: faces.iter().map(Face::polygon).collect() }.fitted(between(a, b), top)
    }

    /// An upright prism over a convex outline that runs anticlockwise.
    pub fn prism(outline: &[[f32; 2]], bottom: f32, top: f32) -> Self {
        let ring = |z: f32| outline.iter().map(move |&[x, y]| Vec3::new(x, y, z));
        Self::joining(ring(bottom).collect(), ring(top).collect())
    }

    /// An upright prism with equal sides, whose corners are `radius` from the z axis.
    pub fn column(sides: u16, radius: f32, bottom: f32, top: f32) -> Self {
        let corner = |index: u16| {
            let turn = f32::from(index) / f32::from(sides);
            let (sin, cos) = libm::sincosf(turn * std::f32::consts::TAU);
            [radius * cos, radius * sin]
        };
        Self::prism(&(0..sides).map(corner).collect::<Vec<_>>(), bottom, top)
    }

    /// A wall whose centre line at the foot runs between two points of the same height.
    pub fn wall(from: impl Into<Vec3>, to: impl Into<Vec3>, thickness: f32, height: f32) -> Self {
        let (from, to) = (from.into(), to.into());
        let left = cross(Vec3::Z, to - from).normalize() * (thickness * 0.5);
        let foot = vec![from - left, to - left, to + left, from + left];
        let top = foot.iter().map(|&corner| corner + Vec3::Z * height).collect();
        Self::joining(foot, top)
    }

    /// Both shapes as one. They may touch or overlap.
    #[must_use]
    pub fn and(mut self, other: Self) -> Self {
        self.polygons.extend(other.polygons);
        self
    }

    /// The shape carried out through `frame`.
    #[must_use]
    pub fn moved(self, frame: Frame) -> Self {
        if frame.rotation == Rotation::IDENTITY {
            return self.mapped(|corner| corner + frame.origin);
        }
        self.mapped(|corner| frame.map_out(corner))
    }

    /// The box around the shape.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.corners()).unwrap_or_default()
    }

    /// A mesh that collides.
    pub fn mesh(&self) -> Mesh {
        Mesh { tree: Some(solid_tree(self.polygons.clone())), ..self.visual_mesh() }
    }

    /// A mesh that is only drawn.
    pub fn visual_mesh(&self) -> Mesh {
        let drawing_sphere = Some(sphere_around(self.corners()));
        Mesh { tree: None, drawing_sphere, bounds: self.bounds(), faces_camera: false }
    }

    fn corners(&self) -> impl Iterator<Item = Vec3> + Clone {
        self.polygons.iter().flatten().copied()
    }

    fn mapped(mut self, map: impl Fn(Vec3) -> Vec3) -> Self {
        self.polygons.iter_mut().flatten().for_each(|corner| *corner = map(*corner));
        self
    }

    /// The prism between two matching rings, which run anticlockwise seen from beyond `far`.
    fn joining(mut near: Polygon, far: Polygon) -> Self {
        let side = |i: usize| {
            let next = (i + 1) % near.len();
            vec![near[i], near[next], far[next], far[i]]
        };
        let mut polygons: Vec<Polygon> = (0..near.len()).map(side).collect();
        near.reverse();
        polygons.extend([near, far]);
        Self { polygons }
    }

    /// A convex profile in y and z, drawn out from x = 0 to 1.
    fn extruded(profile: &[[f32; 2]]) -> Self {
        let ring = |x: f32| profile.iter().map(|&[y, z]| Vec3::new(x, y, z)).collect();
        Self::joining(ring(0.0), ring(1.0))
    }

    /// A shape in the unit cube, turned so that its north is at `side`, and stretched to `bounds`.
    fn fitted(self, bounds: Bounds, side: Side) -> Self {
        self.mapped(|corner| {
            let [x, y, z] = corner.to_array();
            let turned = match side {
                Side::North => Vec3::new(x, y, z),
                Side::East => Vec3::new(y, 1.0 - x, z),
                Side::South => Vec3::new(1.0 - x, 1.0 - y, z),
                Side::West => Vec3::new(1.0 - y, x, z),
                Side::Up | Side::Down => panic!("a slope rises towards a point of the compass"),
            };
            // In this form the ends come out exactly, so a top step is flush with its landing.
            bounds.min * (Vec3::ONE - turned) + bounds.max * turned
        })
    }
}
