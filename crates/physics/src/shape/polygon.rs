//! A convex polygon against a sphere.

use glam::Vec3;

use crate::math::{Bounds, EPSILON, Plane, Sphere};

/// A convex loop with its plane and edges worked out.
#[derive(Debug)]
pub struct Polygon {
    pub(crate) plane: Plane,
    /// The closing edge comes first; the order decides some answers.
    edges: Box<[Edge]>,
}

#[derive(Debug)]
struct Edge {
    start: Vec3,
    /// In the polygon's plane, pointing inwards, as long as the edge.
    inward: Vec3,
    along: Vec3,
}

impl Edge {
    /// Negative when `point` is outside the edge.
    #[inline]
    fn depth(&self, point: Vec3) -> f32 {
        (point - self.start).dot(self.inward)
    }

    #[inline]
    fn out_of_reach(&self, depth: f32, reach_squared: f32) -> bool {
        self.inward.length_squared() * reach_squared < depth * depth
    }

    #[inline]
    fn alongside(&self, point: Vec3) -> bool {
        (0.0..=self.along.length_squared()).contains(&(point - self.start).dot(self.along))
    }

    #[inline]
    fn near_start(&self, point: Vec3, reach_squared: f32) -> bool {
        (point - self.start).length_squared() <= reach_squared
    }
}

impl Polygon {
    pub(crate) fn new(corners: &[Vec3]) -> Self {
        let plane = Plane::of_polygon(corners);
        let starts = corners.last().into_iter().chain(corners);
        let edges = starts.zip(corners).map(|(&start, &end)| {
            let along = end - start;
            Edge { start, inward: plane.normal.cross(along), along }
        });
        Self { plane, edges: edges.collect() }
    }

    /// The corners, anticlockwise seen from the front.
    pub fn corners(&self) -> impl Iterator<Item = Vec3> + '_ {
        self.edges.iter().cycle().skip(1).take(self.edges.len()).map(|edge| edge.start)
    }

    /// The plane, which faces open space.
    pub fn plane(&self) -> Plane {
        self.plane
    }

    /// Whether it has an area. One that has none touches nothing.
    pub(crate) fn has_area(&self) -> bool {
        self.plane.normal.is_finite()
    }

    /// A box that every sphere which touches it meets. `None` if it has no area.
    pub(crate) fn bounds(&self) -> Option<Bounds> {
        /// Metres: far more than the rounding of a touch.
        const MARGIN: f32 = 0.005;
        let bounds = Bounds::around(self.corners()).filter(|_| self.has_area())?;
        let warp =
            self.corners().map(|corner| self.plane.distance(corner).abs()).fold(0.0, f32::max);
        let margin = MARGIN + 2.0 * warp;
        Some(Bounds { min: bounds.min - margin, max: bounds.max + margin })
    }

    /// Exact overlap, from either side. The sphere is shrunk by ε so that a resting one is clear.
    #[inline(always)]
    pub(crate) fn touches(&self, sphere: &Sphere) -> bool {
        let distance = self.plane.distance(sphere.centre);
        let radius = sphere.radius - EPSILON;
        distance.abs() <= radius && {
            let point = sphere.centre - self.plane.normal * distance;
            self.within_reach(point, radius * radius - distance * distance)
        }
    }

    #[inline(never)]
    fn within_reach(&self, point: Vec3, reach_squared: f32) -> bool {
        let mut inside = true;
        let mut near_a_corner = false;
        for edge in &self.edges {
            let depth = edge.depth(point);
            if depth < 0.0 {
                if near_a_corner {
                    return true;
                }
                inside = false;
                if edge.out_of_reach(depth, reach_squared) {
                    return false;
                }
                if edge.alongside(point) {
                    return true;
                }
            }
            near_a_corner |= edge.near_start(point, reach_squared);
        }
        inside || near_a_corner
    }

    /// Whether the sphere touches it and it is flatter than `allowance`, the least `up · normal`.
    #[inline]
    pub(crate) fn walkable_touch(&self, sphere: &Sphere, up: Vec3, allowance: f32) -> bool {
        up.dot(self.plane.normal) > allowance && self.touches(sphere)
    }

    /// The centre dropped along `up` onto the plane; `slope` is `normal · up`.
    #[inline]
    fn foot(&self, centre: Vec3, up: Vec3, slope: f32) -> Vec3 {
        centre - up * (self.plane.distance(centre) / slope)
    }

    /// Whether the sphere's centre is over the polygon, or within half a radius of it.
    pub(crate) fn supports(&self, sphere: &Sphere, up: Vec3, by_corners: bool) -> bool {
        let slope = self.plane.normal.dot(up);
        if (if by_corners { slope.abs() } else { slope }) < EPSILON {
            return false;
        }
        let reach_squared = (sphere.radius * sphere.radius) * 0.25;
        let foot = self.foot(sphere.centre, up, slope);
        let mut inside = true;
        for edge in &self.edges {
            let depth = edge.depth(foot);
            if depth < 0.0 {
                if edge.out_of_reach(depth, reach_squared) {
                    return false;
                }
                let alongside = edge.alongside(foot);
                if alongside || !by_corners {
                    return alongside;
                }
                inside = false;
            }
            if edge.near_start(foot, reach_squared) {
                return true;
            }
        }
        inside
    }

    /// The inward unit normal of the first edge that `centre` has passed over.
    pub(crate) fn crossed_edge(&self, centre: Vec3, up: Vec3) -> Option<Vec3> {
        let slope = self.plane.normal.dot(up);
        if slope.abs() < EPSILON {
            return None;
        }
        let foot = self.foot(centre, up, slope);
        let edge = self.edges.iter().find(|edge| edge.depth(foot) < 0.0)?;
        Some(edge.inward * (1.0 / edge.inward.length()))
    }

    /// Backs the sphere up along `movement` until it rests on the plane, and takes the share given
    /// back off `interpolation`. Changes nothing, and is false, if that would go too far.
    #[inline]
    pub(crate) fn rest(
        &self,
        sphere: &mut Sphere,
        movement: Vec3,
        interpolation: &mut f32,
    ) -> bool {
        /// A polygon may give back half as much again as the whole movement.
        const OVERSHOOT: f32 = -0.5;
        let approach = movement.dot(self.plane.normal);
        let distance = self.plane.distance(sphere.centre);
        let share = if approach < -EPSILON {
            (distance - sphere.radius) / approach
        } else if approach > EPSILON {
            (-sphere.radius - distance) / approach
        } else {
            return false;
        };
        let left = (1.0 - share) * *interpolation;
        if left >= *interpolation || left < OVERSHOOT {
            return false;
        }
        sphere.centre -= movement * share;
        *interpolation = left;
        true
    }

    /// The share of `movement` after which a sphere that starts as `start` reaches the plane.
    pub(crate) fn time_to_reach(&self, start: &Sphere, movement: Vec3) -> f32 {
        let distance = self.plane.distance(start.centre);
        let approach = movement.dot(self.plane.normal);
        if distance.abs() < start.radius {
            1.0
        } else if approach.abs() < EPSILON {
            0.0
        } else {
            (start.radius.copysign(distance) - distance) / approach
        }
    }
}
