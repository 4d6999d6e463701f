//! Physics trees from loose polygons.
//!
//! Every polygon's plane becomes a split. Polygons are cut only to find out which leaves they
//! border: leaves list them whole, so that a mover meets no edge that the shape does not have.

use footfall_physics::records::{Node, Tree};
use footfall_physics::{Bounds, Plane, Sphere, Vec3, cross};

use crate::Polygon;

/// How near a plane a corner counts as on it, in metres: above rounding, well below `EPSILON`.
const ON_PLANE: f32 = 0.000_05;
/// How far from a face a leaf is sampled to see whether it is solid, in metres.
const SAMPLE_DEPTH: f32 = 0.001;
/// The most planes weighed for one split. More make the tree little better and the build quadratic.
const CANDIDATES: usize = 8;
/// How many pieces of imbalance between a split's sides are as bad as cutting one piece.
const CUT_COST: usize = 4;

/// The tree of an object: leaves inside the polygons are solid.
///
/// The polygons may be several closed meshes that overlap, and may have holes such as doorways.
pub fn solid_tree(polygons: Vec<Polygon>) -> Tree {
    build(polygons, true)
}

/// The tree of a room: as in the game's own, no leaf is solid.
pub fn hollow_tree(polygons: Vec<Polygon>) -> Tree {
    build(polygons, false)
}

fn build(polygons: Vec<Polygon>, has_inside: bool) -> Tree {
    let pieces: Vec<Piece> = (0..)
        .zip(&polygons)
        .map(|(polygon, corners)| Piece {
            polygon,
            plane: Plane::of_polygon(corners),
            corners: corners.clone(),
            has_split: false,
        })
        .filter(|piece| piece.plane.normal.is_finite())
        .collect();
    let mut builder = TreeBuilder { polygons: &polygons, has_inside, nodes: Vec::new() };
    let nodes = match best_splitter(&pieces) {
        Some(splitter) => {
            builder.split(splitter, pieces);
            builder.nodes
        }
        None => empty_nodes(),
    };
    Tree { polygons, nodes }
}

/// A split with nothing on either side, since ACE cannot use a tree whose root is a leaf.
fn empty_nodes() -> Vec<Node> {
    let bounds = Sphere::default();
    let leaf = Node::Leaf { solid: false, bounds, polygons: Vec::new() };
    let plane = Plane { normal: Vec3::Z, d: 0.0 };
    vec![Node::Split { plane, bounds, positive: 1, negative: 2 }, leaf.clone(), leaf]
}

/// The part of a polygon that lies within one node's space.
#[derive(Clone)]
struct Piece {
    polygon: u32,
    plane: Plane,
    corners: Polygon,
    /// Whether a node above already splits along this piece's plane.
    has_split: bool,
}

impl Piece {
    /// Whether any corner is in front of `plane`, and whether any is behind it.
    fn sides(&self, plane: &Plane) -> (bool, bool) {
        self.corners
            .iter()
            .map(|&corner| plane.distance(corner))
            .fold((false, false), |(front, back), distance| {
                (front || distance > ON_PLANE, back || distance < -ON_PLANE)
            })
    }

    /// What lies on the side of `plane` where distances have the given sign.
    fn clipped(&self, plane: &Plane, sign: f32) -> Self {
        let mut corners = Vec::with_capacity(self.corners.len() + 1);
        for (&from, &to) in self.corners.iter().zip(self.corners.iter().cycle().skip(1)) {
            let (a, b) = (sign * plane.distance(from), sign * plane.distance(to));
            if a >= -ON_PLANE {
                corners.push(from);
            }
            if a.max(b) > ON_PLANE && a.min(b) < -ON_PLANE {
                corners.push(from + (to - from) * (a / (a - b)));
            }
        }
        Self { corners, ..*self }
    }

    fn centre(&self) -> Vec3 {
        self.corners.iter().sum::<Vec3>() / self.corners.len() as f32
    }
}

/// The piece whose plane divides the rest most evenly and cuts fewest, if any has yet to split.
fn best_splitter(pieces: &[Piece]) -> Option<Piece> {
    let open: Vec<&Piece> = pieces.iter().filter(|piece| !piece.has_split).collect();
    let cost = |splitter: &&&Piece| {
        let (mut front, mut back, mut cut) = (0_usize, 0, 0);
        for piece in &open {
            match piece.sides(&splitter.plane) {
                (true, true) => cut += 1,
                (true, false) => front += 1,
                (false, true) => back += 1,
                (false, false) => {}
            }
        }
        CUT_COST * cut + front.abs_diff(back)
    };
    let stride = open.len().div_ceil(CANDIDATES).max(1);
    open.iter().step_by(stride).min_by_key(cost).map(|&piece| piece.clone())
}

/// The pieces in front of the splitter and those behind. One in its plane goes where its back is.
fn divide(pieces: Vec<Piece>, splitter: &Piece) -> (Vec<Piece>, Vec<Piece>) {
    let plane = &splitter.plane;
    let (mut front, mut back) = (Vec::new(), Vec::new());
    for piece in pieces {
        let is_splitter = piece.polygon == splitter.polygon;
        match if is_splitter { (false, false) } else { piece.sides(plane) } {
            (true, true) => {
                front.push(piece.clipped(plane, 1.0));
                back.push(piece.clipped(plane, -1.0));
            }
            (true, false) => front.push(piece),
            (false, true) => back.push(piece),
            (false, false) => {
                let agrees = piece.plane.normal.dot(plane.normal) > 0.0;
                if agrees { &mut back } else { &mut front }
                    .push(Piece { has_split: true, ..piece });
            }
        }
    }
    (front, back)
}

struct TreeBuilder<'a> {
    polygons: &'a [Polygon],
    has_inside: bool,
    nodes: Vec<Node>,
}

impl TreeBuilder<'_> {
    /// Adds a split and all below it, and returns the polygons listed there.
    fn split(&mut self, splitter: Piece, pieces: Vec<Piece>) -> Vec<u32> {
        let index = self.nodes.len();
        let (plane, bounds) = (splitter.plane, Sphere::default());
        self.nodes.push(Node::Split { plane, bounds, positive: 0, negative: 0 });
        let (front, back) = divide(pieces, &splitter);
        let positive = self.nodes.len() as u32;
        let mut listed = self.child(front, &splitter, 1.0);
        let negative = self.nodes.len() as u32;
        listed.extend(self.child(back, &splitter, -1.0));
        listed.sort_unstable();
        listed.dedup();
        self.nodes[index] = Node::Split { plane, bounds: self.bounds(&listed), positive, negative };
        listed
    }

    fn child(&mut self, pieces: Vec<Piece>, parent: &Piece, side: f32) -> Vec<u32> {
        if let Some(splitter) = best_splitter(&pieces) {
            return self.split(splitter, pieces);
        }
        let sample = parent.centre() + parent.plane.normal * (side * SAMPLE_DEPTH);
        let solid = self.has_inside && winding_number(self.polygons, sample) > 0.5;
        let mut polygons: Vec<u32> = pieces.iter().map(|piece| piece.polygon).collect();
        if solid && polygons.is_empty() {
            // Physics takes a leaf without polygons for open space, whatever its flag says.
            polygons.push(parent.polygon);
        }
        let bounds = self.bounds(&polygons);
        self.nodes.push(Node::Leaf { solid, bounds, polygons: polygons.clone() });
        polygons
    }

    fn bounds(&self, listed: &[u32]) -> Sphere {
        sphere_around(listed.iter().flat_map(|&index| &self.polygons[index as usize]).copied())
    }
}

/// A sphere that holds every point, centred on their box.
pub(crate) fn sphere_around(points: impl Iterator<Item = Vec3> + Clone) -> Sphere {
    let Bounds { min, max } = Bounds::around(points.clone()).unwrap_or_default();
    let centre = (min + max) * 0.5;
    Sphere { centre, radius: points.map(|point| point.distance(centre)).fold(0.0, f32::max) }
}

/// How many times the polygons wrap `point`: near 1 inside a mesh, even one with holes, and near 0
/// outside. It sums the solid angles of triangles (Van Oosterom and Strackee's formula).
fn winding_number(polygons: &[Polygon], point: Vec3) -> f32 {
    let mut half_angles = 0.0;
    for corners in polygons {
        for pair in corners.windows(2).skip(1) {
            let [a, b, c] = [corners[0], pair[0], pair[1]].map(|corner| corner - point);
            let [la, lb, lc] = [a, b, c].map(Vec3::length);
            let spread = la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb;
            half_angles += libm::atan2f(a.dot(cross(b, c)), spread);
        }
    }
    half_angles / std::f32::consts::TAU
}
