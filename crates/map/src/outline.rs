//! Shapes as they look from above, in numbers short enough to send.

use footfall_explain::solid::{DrawnFace, DrawnShape, DrawnSolid};
use footfall_physics::{Vec3, WALKABLE_Z, cross};
use serde::Serialize;

/// A face whose normal's z is above this can be seen from above.
pub(crate) const SEEN_FROM_ABOVE: f32 = 0.05;

/// Metres, to the centimetre.
pub(crate) fn rounded(metres: f32) -> f32 {
    (metres * 100.0).round() / 100.0
}

/// x, y, x, y and so on.
pub(crate) fn flattened(corners: impl IntoIterator<Item = Vec3>) -> Vec<f32> {
    corners.into_iter().flat_map(|corner| [corner.x, corner.y]).map(rounded).collect()
}

/// A face that looks up.
#[derive(Serialize)]
pub(crate) struct ShadedPolygon {
    corners: Vec<f32>,
    /// How much more of a light in the north-west it catches than level ground, from -1 to 1.
    light: f32,
    /// Whether it is too steep to stand on.
    steep: bool,
}

impl ShadedPolygon {
    pub(crate) fn of(face: &DrawnFace) -> Self {
        const LIGHT: Vec3 = Vec3::new(-0.5, 0.5, std::f32::consts::FRAC_1_SQRT_2);
        Self {
            corners: flattened(face.corners.iter().copied()),
            light: rounded((face.normal.dot(LIGHT) - LIGHT.z).max(-1.0)),
            steep: face.normal.z < WALKABLE_Z,
        }
    }
}

/// Objects' collision shapes.
#[derive(Default, Serialize)]
pub(crate) struct TopView {
    /// From the lowest to the highest within each object.
    tops: Vec<ShadedPolygon>,
    /// x, y and radius.
    discs: Vec<[f32; 3]>,
}

impl TopView {
    pub(crate) fn add(&mut self, solid: &DrawnSolid) {
        let mut tops: Vec<_> = solid.faces().filter(|it| it.normal.z > SEEN_FROM_ABOVE).collect();
        tops.sort_by(|a, b| a.bounds().max.z.total_cmp(&b.bounds().max.z));
        // A fence can be a single upright polygon, which is drawn as a line.
        if tops.is_empty() {
            tops.extend(solid.faces());
        }
        self.tops.extend(tops.into_iter().map(ShadedPolygon::of));
        self.discs.extend(solid.pieces.iter().filter_map(|(_, form)| match form {
            DrawnShape::Face(_) => None,
            DrawnShape::Ball(ball) => {
                Some([ball.centre.x, ball.centre.y, ball.radius].map(rounded))
            }
            DrawnShape::Post(post) => Some([post.base.x, post.base.y, post.radius].map(rounded)),
        }));
    }
}

/// The corners of the convex hull of a solid's polygons, seen from above (Andrew's chain).
pub(crate) fn hull(solid: &DrawnSolid) -> Vec<Vec3> {
    let mut points: Vec<_> = solid.faces().flat_map(|face| face.corners.iter().copied()).collect();
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull = chain(points.iter().copied());
    hull.extend(chain(points.into_iter().rev()));
    hull
}

/// One half of a hull, without its last corner.
fn chain(points: impl Iterator<Item = Vec3>) -> Vec<Vec3> {
    let mut chain = Vec::<Vec3>::new();
    for point in points {
        while matches!(chain[..], [.., a, b] if cross(b - a, point - a).z <= 0.0) {
            chain.pop();
        }
        chain.push(point);
    }
    chain.pop();
    chain
}
