//! A convex polygon against a sphere.

use glam::Vec4;

use super::four::{Four, FourPlanes};
use crate::Vec3;
use crate::math::{Bounds, EPSILON, Plane, Sphere, cross};

/// Metres: far more than the rounding of a touch.
const MARGIN: f32 = 0.005;
/// Metres by which a corner of a regular polygon may stray from where it should be.
pub(super) const TOLERANCE: f32 = 0.000_5;
/// Metres from a tree's origin within which rounding is well below that.
pub(super) const FARTHEST: f32 = 256.0;

/// Bounds the work of checking that a polygon is convex.
const MOST_REGULAR_CORNERS: usize = 32;

/// A convex loop with its plane and edges worked out.
#[derive(Debug)]
pub struct Polygon {
    pub(crate) plane: Plane,
    /// Upright on the first four edges, facing inwards. Blank unless it [is regular](is_regular).
    borders: FourPlanes,
    /// A point this many metres within the borders is over it. Infinite if it has more edges.
    border_width: f32,
    /// Every sphere that touches it meets this box.
    pub(super) bounds: Bounds,
    /// The closing edge comes first, and the last is repeated to fill its group. The order decides
    /// some answers.
    edges: Box<[FourEdges]>,
    corner_count: usize,
    pub(super) regular: bool,
    /// Whether its tree lists it wherever it lies: see [`super::coverage`].
    pub(super) covered: bool,
}

#[derive(Debug)]
struct FourEdges {
    start: Four,
    /// In the polygon's plane, pointing inwards, as long as the edge.
    inward: Four,
    along: Four,
    inward_squared: Vec4,
    along_squared: Vec4,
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
        let too_far = (self.inward_squared * reach_squared).cmplt(depth * depth);
        let level = along.cmpge(Vec4::ZERO) & along.cmple(self.along_squared);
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

/// Where a sphere's centre is, seen along a polygon's normal.
pub(super) enum Proximity {
    Over,
    /// Near enough to the outline that only the exact test can tell.
    AtEdge,
    OutOfReach,
}

/// The plane that stands on each edge, facing inwards.
fn borders(corners: &[Vec3], plane: &Plane) -> Vec<Plane> {
    let border = |(&from, &to): (&Vec3, &Vec3)| {
        let normal = cross(plane.normal, to - from).normalize();
        Plane { normal, d: -normal.dot(from) }
    };
    corners.iter().zip(corners.iter().cycle().skip(1)).map(border).collect()
}

/// Whether it is flat, convex and no sliver, so that the exact tests find it where it is. The game's
/// data promises none of that.
fn is_regular(corners: &[Vec3], plane: &Plane) -> bool {
    if corners.len() > MOST_REGULAR_CORNERS {
        return false;
    }
    let spokes = || corners.iter().map(|&corner| corner - corners[0]);
    let area =
        spokes().zip(spokes().skip(1)).map(|(a, b)| cross(a, b)).sum::<Vec3>().length() / 2.0;
    let borders = borders(corners, plane);
    area > spokes().map(Vec3::length_squared).fold(0.0, f32::max) / 200.0
        && corners.iter().all(|&corner| {
            corner.length() < FARTHEST
                && plane.distance(corner).abs() < TOLERANCE
                && borders.iter().all(|border| border.distance(corner) > -TOLERANCE)
        })
}

impl Polygon {
    pub(crate) fn new(corners: &[Vec3]) -> Self {
        let (plane, count) = (Plane::of_polygon(corners), corners.len());
        let edges = (0..count).step_by(4).map(|first| {
            let ends = [0, 1, 2, 3].map(|lane| (first + lane).min(count - 1));
            let start = |end: usize| corners[(end + count - 1) % count];
            let along = ends.map(|end| corners[end] - start(end));
            let inward = Four::new(along.map(|along| cross(plane.normal, along)));
            let along = Four::new(along);
            FourEdges {
                start: Four::new(ends.map(start)),
                inward,
                along,
                inward_squared: inward.dot(&inward),
                along_squared: along.dot(&along),
            }
        });
        let warp = corners.iter().map(|&corner| plane.distance(corner).abs()).fold(0.0, f32::max);
        let Bounds { min, max } = Bounds::around(corners.iter().copied()).unwrap_or_default();
        let bounds = Bounds { min: min - (MARGIN + 2.0 * warp), max: max + (MARGIN + 2.0 * warp) };
        let regular = is_regular(corners, &plane);
        let borders = if regular { borders(corners, &plane) } else { vec![Plane::default()] };
        let border_width = if borders.len() <= 4 { MARGIN } else { f32::INFINITY };
        let borders = FourPlanes::new(&borders);
        Self {
            plane,
            borders,
            border_width,
            regular,
            bounds,
            edges: edges.collect(),
            corner_count: count,
            covered: false,
        }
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

    #[inline(always)]
    pub(super) fn proximity(&self, sphere: &Sphere) -> Proximity {
        let depths = self.borders.distances(sphere.centre);
        if depths.cmplt(Vec4::splat(-(sphere.radius + MARGIN))).any() {
            Proximity::OutOfReach
        } else if depths.cmpgt(Vec4::splat(self.border_width)).all() {
            Proximity::Over
        } else {
            let (reach, height) = (sphere.radius + MARGIN, self.plane.distance(sphere.centre));
            let outside = depths.min(Vec4::ZERO);
            let too_far = (outside * outside).cmpgt(Vec4::splat(reach * reach - height * height));
            if too_far.any() { Proximity::OutOfReach } else { Proximity::AtEdge }
        }
    }

    /// As [`Self::touches`], which alone can find a sliver far beyond its tip.
    #[inline(never)]
    pub(super) fn touches_within_bounds(&self, centre: Vec3, radius: f32) -> bool {
        let sphere = Sphere { centre, radius };
        self.bounds.meets(&sphere.bounds()) && self.touches(&sphere)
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
    #[inline(always)]
    fn within_reach(&self, point: Vec3, reach_squared: f32) -> bool {
        let (mut inside, mut near_outline) = (true, None);
        for edges in &self.edges {
            let sides = edges.sides(point, reach_squared);
            let deciding = first(sides.out_of_reach | sides.alongside | sides.near_start);
            near_outline = near_outline.or(deciding.map(|edge| edge & sides.out_of_reach == 0));
            inside &= sides.outside == 0;
        }
        inside || near_outline == Some(true)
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
                self.within_reach(foot, reach_squared)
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

    /// The centre of a sphere backed up along `movement` until it rests on the plane, and what is
    /// left of `interpolation` without the share given back. `None` if that would go too far.
    #[inline(always)]
    pub(crate) fn rest(
        &self,
        sphere: &Sphere,
        movement: Vec3,
        interpolation: f32,
    ) -> Option<(Vec3, f32)> {
        /// A polygon may give back half as much again as the whole movement.
        const OVERSHOOT: f32 = -0.5;
        let approach = movement.dot(self.plane.normal);
        let distance = self.plane.distance(sphere.centre);
        let share = if approach < -EPSILON {
            (distance - sphere.radius) / approach
        } else if approach > EPSILON {
            (-sphere.radius - distance) / approach
        } else {
            return None;
        };
        let left = (1.0 - share) * interpolation;
        if left >= interpolation || left < OVERSHOOT {
            return None;
        }
        Some((sphere.centre - movement * share, left))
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
