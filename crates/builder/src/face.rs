//! The rectangular faces of axis-aligned boxes, and holes in them.

use footfall_physics::{Bounds, EPSILON, Vec3};

use crate::Polygon;

/// A side of a box, or the direction in which that side faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// +x.
    East,
    /// −x.
    West,
    /// +y.
    North,
    /// −y.
    South,
    /// +z.
    Up,
    /// −z.
    Down,
}

impl Side {
    pub(crate) const ALL: [Self; 6] =
        [Self::Down, Self::Up, Self::East, Self::West, Self::North, Self::South];

    pub(crate) fn opposite(self) -> Self {
        match self {
            Self::East => Self::West,
            Self::West => Self::East,
            Self::North => Self::South,
            Self::South => Self::North,
            Self::Up => Self::Down,
            Self::Down => Self::Up,
        }
    }

    fn axis(self) -> usize {
        match self {
            Self::East | Self::West => 0,
            Self::North | Self::South => 1,
            Self::Up | Self::Down => 2,
        }
    }

    /// The two axes along this side, in right-handed order.
    fn along(self) -> [usize; 2] {
        [(self.axis() + 1) % 3, (self.axis() + 2) % 3]
    }

    fn is_high(self) -> bool {
        matches!(self, Self::East | Self::North | Self::Up)
    }
}

/// A rectangle that faces along an axis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    extent: Bounds,
    facing: Side,
}

impl Face {
    /// One side of a box, facing outwards.
    pub(crate) fn of(mut extent: Bounds, facing: Side) -> Self {
        let axis = facing.axis();
        let level = if facing.is_high() { extent.max[axis] } else { extent.min[axis] };
        (extent.min[axis], extent.max[axis]) = (level, level);
        Self { extent, facing }
    }

    pub(crate) fn reversed(self) -> Self {
        Self { facing: self.facing.opposite(), ..self }
    }

    /// The area shared with a face in the same plane, if there is any.
    pub(crate) fn overlap(&self, other: &Self) -> Option<Self> {
        let axis = self.facing.axis();
        let (min, max) =
            (self.extent.min.max(other.extent.min), self.extent.max.min(other.extent.max));
        let shared = Self { extent: Bounds { min, max }, ..*self };
        let coplanar = other.facing.axis() == axis && min[axis] - max[axis] < EPSILON;
        (coplanar && shared.has_area()).then_some(shared)
    }

    fn has_area(&self) -> bool {
        let size = self.extent.max - self.extent.min;
        self.facing.along().iter().all(|&axis| size[axis] > EPSILON)
    }

    /// The rectangles that are left when the holes are cut out.
    pub(crate) fn without(self, holes: &[Self]) -> Vec<Self> {
        holes.iter().fold(vec![self], |left, hole| {
            left.into_iter().flat_map(|face| face.around(hole)).collect()
        })
    }

    fn around(mut self, hole: &Self) -> Vec<Self> {
        let Some(Self { extent: hole, .. }) = self.overlap(hole) else { return vec![self] };
        let mut strips = Vec::new();
        // Strips beside the hole come first, so that a wall has no level seam beside a doorway.
        let mut axes = self.facing.along();
        axes.sort_unstable();
        for axis in axes {
            let (mut before, mut after) = (self, self);
            (before.extent.max[axis], after.extent.min[axis]) = (hole.min[axis], hole.max[axis]);
            (self.extent.min[axis], self.extent.max[axis]) = (hole.min[axis], hole.max[axis]);
            strips.extend([before, after].into_iter().filter(Self::has_area));
        }
        strips
    }

    pub(crate) fn polygon(&self) -> Polygon {
        let Bounds { min, max } = self.extent;
        let [u, v] = self.facing.along();
        let corner = |along_u: Vec3, along_v: Vec3| {
            let mut corner = min;
            (corner[u], corner[v]) = (along_u[u], along_v[v]);
            corner
        };
        let mut corners =
            vec![corner(min, min), corner(max, min), corner(max, max), corner(min, max)];
        if !self.facing.is_high() {
            corners.reverse();
        }
        corners
    }
}

/// The box that has these two points as opposite corners.
pub(crate) fn between(a: impl Into<Vec3>, b: impl Into<Vec3>) -> Bounds {
    let (a, b) = (a.into(), b.into());
    Bounds { min: a.min(b), max: a.max(b) }
}
