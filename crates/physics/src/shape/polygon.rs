//! A convex polygon against a sphere.

use glam::Vec4;

use super::four::Four;
use crate::Vec3;
use crate::math::{Bounds, EPSILON, Plane, Sphere, cross};

/// A convex loop with its plane and edges worked out.
#[derive(Debug)]
pub struct Polygon {
    pub(crate) plane: Plane,
    /// Every sphere that touches it meets this box.
    pub(super) bounds: Bounds,
    /// The closing edge comes first, and the last is repeated to fill its group. The order decides
    /// some answers.
    edges: Box<[FourEdges]>,
    corner_count: usize,
}

#[derive(Debug)]
struct FourEdges {
    start: Four,
    /// In the polygon's plane, pointing inwards, as long as the edge.
    inward: Four,
    along: Four,
}

/// Where a point in the plane lies from four edges, with a bit for each.
struct Sides {
    outside: u32,
    /// Outside, and further from the edge's line than the reach.
    out_of_reach: u32,
    /// Outside, and level with the edge.
    alongside: u32,
    near_start: u32,
}

impl FourEdges {
    #[inline(always)]
    fn outside(&self, point: Vec3) -> u32 {
        self.start.towards(point).dot(&self.inward).cmplt(Vec4::ZERO).bitmask()
    }

    #[inline(always)]
    fn sides(&self, point: Vec3, reach_squared: f32) -> Sides {
        let offset = self.start.towards(point);
        let (depth, along) = (offset.dot(&self.inward), offset.dot(&self.along));
        let outside = self.outside(point);
        let too_far = (self.inward.dot(&self.inward) * reach_squared).cmplt(depth * depth);
        let level = along.cmpge(Vec4::ZERO) & along.cmple(self.along.dot(&self.along));
        Sides {
            outside,
            out_of_reach: outside & too_far.bitmask(),
            alongside: outside & level.bitmask(),
            near_start: offset.dot(&offset).cmple(Vec4::splat(reach_squared)).bitmask(),
        }
    }
}

/// The bit of the first edge in a set, if there is one.
#[inline(always)]
fn first(edges: u32) -> Option<u32> {
    (edges != 0).then_some(edges & edges.wrapping_neg())
}

impl Polygon {
    pub(crate) fn new(corners: &[Vec3]) -> Self {
        /// Metres: far more than the rounding of a touch.
        const MARGIN: f32 = 0.005;
        let (plane, count) = (Plane::of_polygon(corners), corners.len());
        let edges = (0..count).step_by(4).map(|first| {
            let ends = [0, 1, 2, 3].map(|lane| (first + lane).min(count - 1));
            let start = |end: usize| corners[(end + count - 1) % count];
            let along = ends.map(|end| corners[end] - start(end));
            FourEdges {
                start: Four::new(ends.map(start)),
                inward: Four::new(along.map(|along| cross(plane.normal, along))),
                along: Four::new(along),
            }
        });
        let warp = corners.iter().map(|&corner| plane.distance(corner).abs()).fold(0.0, f32::max);
        let Bounds { min, max } = Bounds::around(corners.iter().copied()).unwrap_or_default();
        let bounds = Bounds { min: min - (MARGIN + 2.0 * warp), max: max + (MARGIN + 2.0 * warp) };
        Self { plane, bounds, edges: edges.collect(), corner_count: count }
    }

    /// The corners, anticlockwise seen from the front.
    pub fn corners(&self) -> impl Iterator<Item = Vec3> + '_ {
        let edges = (1..=self.corner_count).map(|edge| edge % self.corner_count);
        edges.map(|edge| self.edges[edge / 4].start.get(edge % 4))
    }

    /// The plane, which faces open space.
    pub fn plane(&self) -> Plane {
        self.plane
    }

    /// Whether it has an area. One that has none touches nothing.
    pub(crate) fn has_area(&self) -> bool {
        self.plane.normal.is_finite()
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

    #[inline(always)]
    fn surrounds(&self, point: Vec3) -> bool {
        self.edges.iter().all(|edges| edges.outside(point) == 0)
    }

    /// Whether a point of the plane is inside, or within reach of an edge or a corner.
    #[inline(never)]
    fn within_reach(&self, point: Vec3, reach_squared: f32) -> bool {
        self.surrounds(point) || self.near_outline(point, reach_squared)
    }

    #[inline]
    fn near_outline(&self, point: Vec3, reach_squared: f32) -> bool {
        let decide = |edges: &FourEdges| {
            let sides = edges.sides(point, reach_squared);
            let edge = first(sides.out_of_reach | sides.alongside | sides.near_start)?;
            Some(edge & sides.out_of_reach == 0)
        };
        self.edges.iter().find_map(decide).unwrap_or(false)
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
        // In ACE the first edge that the foot is outside decides, so most corners give no support.
        let decide = |edges: &FourEdges| {
            let sides = edges.sides(foot, reach_squared);
            let refusing = sides.outside & !sides.alongside | sides.out_of_reach;
            Some(first(sides.outside | sides.near_start)? & refusing == 0)
        };
        self.surrounds(foot)
            || if by_corners {
                self.near_outline(foot, reach_squared)
            } else {
                self.edges.iter().find_map(decide).unwrap_or(true)
            }
    }

    /// The inward unit normal of the first edge that `centre` has passed over.
    pub(crate) fn crossed_edge(&self, centre: Vec3, up: Vec3) -> Option<Vec3> {
        let slope = self.plane.normal.dot(up);
        if slope.abs() < EPSILON {
            return None;
        }
        let foot = self.foot(centre, up, slope);
        let crossed = |edges: &FourEdges| {
            Some(edges.inward.get(first(edges.outside(foot))?.ilog2() as usize))
        };
        self.edges.iter().find_map(crossed).map(|inward| inward * (1.0 / inward.length()))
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
