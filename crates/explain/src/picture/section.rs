//! The view from the side: a slice of the world along the path, laid out straight.

use footfall_physics::{Bounds, Vec3, cross};
use glam::Vec2;

use super::canvas::Canvas;
use super::{FigureRole, Picture};
use crate::solid::DrawnShape;

/// Metres shown around the paths.
const MARGIN: f32 = 2.0;
/// A path that strays further than this from a straight line, in metres, is followed round its bend.
const BEND: f32 = 0.3;
/// A path shorter than this, in metres, is shown along the wanted line whatever its bends.
const SHORT: f32 = 4.0;
/// What lies within this many metres of the slice counts as beside the path.
const BESIDE: f32 = 0.5;
/// Half the thickness of the slice, in metres. A thin one shows what the middle of the mover meets.
const SLICE: f32 = 0.02;

/// A straight stretch of the slice.
struct SliceSegment {
    start: Vec3,
    /// Level, and of unit length.
    forward: Vec3,
    length: f32,
    /// The length of the segments before it.
    offset: f32,
    /// The distances from `start` between which it is drawn. The ends of the slice run on.
    drawn: (f32, f32),
}

impl SliceSegment {
    fn project(&self, point: Vec3) -> Vec2 {
        Vec2::new(self.offset + (point - self.start).dot(self.forward), point.z)
    }

    fn side(&self) -> Vec3 {
        cross(self.forward, Vec3::Z)
    }

    fn is_beside(&self, point: Vec3) -> bool {
        (point - self.start).dot(self.side()).abs() <= BESIDE
    }

    fn distance(&self, point: Vec3) -> f32 {
        let along = (point - self.start).dot(self.forward).clamp(0.0, self.length);
        (self.start + self.forward * along - point).truncate().length()
    }
}

impl Picture {
    pub(super) fn section(&self) -> String {
        let segments = self.segments();
        let project = |point: Vec3| {
            let nearest =
                segments.iter().min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
            nearest.map_or(Vec2::ZERO, |segment| segment.project(point))
        };
        let mover_bounds = self.mover_bounds();
        let tall = |point: Vec3| {
            [mover_bounds.min.z, mover_bounds.max.z].map(|up| project(point + Vec3::Z * up))
        };
        let ground = self.ground_under_claim().map(project);
        let mut canvas = Canvas::showing(self.key_points().flat_map(tall).chain(ground), MARGIN);
        for segment in &segments {
            self.draw_slice(&mut canvas, segment);
        }
        canvas.grid();
        let is_near = |point: &&Vec3| segments.iter().any(|segment| segment.is_beside(**point));
        canvas.dots("covered", self.covered.iter().filter(is_near).map(|&point| project(point)));
        self.draw_paths(&mut canvas, &project);
        canvas.svg
    }

    /// A report from mid-air is shown with the ground below it, however far down that is.
    fn ground_under_claim(&self) -> Option<Vec3> {
        self.past.first()?;
        let faces = self.figures.iter().flat_map(|figure| figure.solid.faces());
        let heights = faces.filter_map(|face| face.height_at(self.wanted));
        let below = heights.filter(|&height| height <= self.wanted.z + MARGIN).reduce(f32::max);
        below.map(|height| self.wanted.with_z(height))
    }

    /// The real path without its small bends, and then on to the wanted place.
    fn segments(&self) -> Vec<SliceSegment> {
        let mut corners = vec![self.start.origin];
        let key_points: Vec<_> = self.key_points().collect();
        let winds = self.path.len() > 1 && self.end().distance(self.start.origin) > SHORT;
        add_corners(
            if winds { &key_points } else { &key_points[key_points.len() - 1..] },
            &mut corners,
        );
        let mut segments = Vec::<SliceSegment>::new();
        for pair in corners.windows(2) {
            let span = (pair[1] - pair[0]).with_z(0.0);
            let forward = span.try_normalize().unwrap_or_else(|| self.facing());
            let offset = segments.last().map_or(0.0, |last| last.offset + last.length);
            let length = span.length();
            segments.push(SliceSegment {
                start: pair[0],
                forward,
                length,
                offset,
                drawn: (0.0, length),
            });
        }
        if let Some(first) = segments.first_mut() {
            first.drawn.0 = f32::MIN;
        }
        if let Some(last) = segments.last_mut() {
            last.drawn.1 = f32::MAX;
        }
        segments
    }

    /// The way to look when the mover wants to go nowhere: towards what it met, or else east.
    fn facing(&self) -> Vec3 {
        let towards = self.blocker.as_ref().map_or(self.end(), |(_, point)| *point);
        (towards - self.start.origin).with_z(0.0).try_normalize().unwrap_or(Vec3::X)
    }

    fn draw_slice(&self, canvas: &mut Canvas, segment: &SliceSegment) {
        let (min, max) = canvas.view();
        let (near, far) = (
            segment.drawn.0.max(min.x - segment.offset),
            segment.drawn.1.min(max.x - segment.offset),
        );
        let (along, across) =
            (segment.start.dot(segment.forward), segment.start.dot(segment.side()));
        let ends = Bounds::around([near, far].map(|at| segment.start + segment.forward * at));
        let (ends, reach) = (ends.unwrap_or_default(), self.mover_bounds().max.x + BESIDE);
        let view = Bounds {
            min: (ends.min - reach).with_z(f32::MIN),
            max: (ends.max + reach).with_z(max.y),
        };
        for (role, hit_shape, form) in self.forms_in(view) {
            // What was hit is shown even if it lies to one side of the slice.
            let shown = hit_shape && role != FigureRole::Terrain || role == FigureRole::Blocker;
            let half = if shown { reach } else { SLICE };
            let class = if hit_shape && shown {
                "struck".to_owned()
            } else {
                format!("{} wall", role.class())
            };
            let is_cut = |centre: Vec3, radius: f32| {
                let forward = centre.dot(segment.forward) - along;
                (centre.dot(segment.side()) - across).abs() <= radius + half
                    && (near - radius..=far + radius).contains(&forward)
            };
            match form {
                DrawnShape::Face(face) => {
                    let cut = (face.between(segment.side(), across - half, across + half))
                        .and_then(|cut| cut.between(segment.forward, along + near, along + far));
                    let Some(cut) = cut else { continue };
                    let corners: Vec<_> =
                        cut.corners.iter().map(|&it| segment.project(it)).collect();
                    if role == FigureRole::Terrain {
                        draw_earth(canvas, &corners);
                    }
                    canvas.polygon(&class, corners);
                }
                DrawnShape::Ball(ball) if is_cut(ball.centre, ball.radius) => {
                    canvas.circle(role.class(), segment.project(ball.centre), ball.radius);
                }
                DrawnShape::Post(post) if is_cut(post.base, post.radius) => {
                    let (base, r, h) = (segment.project(post.base), post.radius, post.height);
                    let corners = [[-r, 0.0], [r, 0.0], [r, h], [-r, h]];
                    canvas.polygon(role.class(), corners.map(|it| base + Vec2::from(it)));
                }
                DrawnShape::Ball(_) | DrawnShape::Post(_) => {}
            }
        }
    }
}

/// Fills the panel below a stretch of terrain.
fn draw_earth(canvas: &mut Canvas, surface: &[Vec2]) {
    let by_x = |a: &&Vec2, b: &&Vec2| a.x.total_cmp(&b.x);
    if let Some((&left, &right)) = surface.iter().min_by(by_x).zip(surface.iter().max_by(by_x)) {
        let bottom = canvas.view().0.y.min(left.y).min(right.y);
        canvas.polygon("earth", [left, right, right.with_y(bottom), left.with_y(bottom)]);
    }
}

/// Adds the points at which a path turns, after its first, and its last (Douglas and Peucker).
fn add_corners(path: &[Vec3], corners: &mut Vec<Vec3>) {
    let [first, .., last] = *path else { return corners.extend(path) };
    let span = (last - first).with_z(0.0);
    let (forward, length) = (span.normalize_or_zero(), span.length());
    let chord = SliceSegment { start: first, forward, length, offset: 0.0, drawn: (0.0, length) };
    let strays = path.iter().map(|&point| chord.distance(point)).enumerate();
    match strays.max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((index, stray)) if stray > BEND && (1..path.len() - 1).contains(&index) => {
            add_corners(&path[..=index], corners);
            add_corners(&path[index..], corners);
        }
        _ => corners.push(last),
    }
}
