//! The view from above, cut like a floor plan at the height of the mover.

use footfall_physics::{Bounds, Vec3, WALKABLE_Z};
use glam::Vec2;

use super::canvas::Canvas;
use super::{FigureRole, Picture};
use crate::solid::{DrawnFace, DrawnShape};

/// Metres shown around the paths.
const MARGIN: f32 = 3.0;
/// Searched ground and earlier reports widen the view by up to this many metres.
const CONTEXT: f32 = 10.0;
/// Floors further below the mover than this, in metres, are left out.
const DEPTH: f32 = 2.5;
/// Walls lower than this above the mover's feet, in metres, are only kerbs.
const KERB: f32 = 0.15;
/// The cut is at least this high above the mover's origin, in metres, however small the mover.
const LEAST_HEADROOM: f32 = 0.5;

impl Picture {
    pub(super) fn plan(&self) -> String {
        let passed = Bounds::around(self.key_points()).unwrap_or_default();
        let nearby = Bounds { min: passed.min - CONTEXT, max: passed.max + CONTEXT };
        let context =
            self.covered.iter().chain(&self.past).map(|it| it.clamp(nearby.min, nearby.max));
        let points = self.key_points().chain(context).map(Vec3::truncate);
        let mut canvas = Canvas::showing(points, MARGIN + self.mover_bounds().max.x);
        self.draw_floors(&mut canvas);
        canvas.grid();
        canvas.dots("covered", self.covered.iter().map(|point| point.truncate()));
        self.draw_walls(&mut canvas);
        canvas.line("past", self.past.iter().map(|point| point.truncate()));
        canvas.dots("earlier", self.past.iter().map(|point| point.truncate()));
        self.draw_paths(&mut canvas, &Vec3::truncate);
        canvas.svg
    }

    /// The heights of the mover's feet and head where it passes nearest to a box. A long walk is
    /// thus cut at its own height everywhere.
    fn cut_near(&self, bounds: &Bounds) -> (f32, f32) {
        /// Points of the path this much further off, in metres, count as equally near.
        const TIE: f32 = 1.5;
        let away =
            |point: Vec3| (point.max(bounds.min).min(bounds.max) - point).truncate().length();
        let least = self.key_points().map(away).fold(f32::MAX, f32::min);
        let near = Bounds::around(self.key_points().filter(|&point| away(point) <= least + TIE));
        let (near, mover_bounds) = (near.unwrap_or_default(), self.mover_bounds());
        (near.min.z + mover_bounds.min.z, near.max.z + mover_bounds.max.z.max(LEAST_HEADROOM))
    }

    /// Terrain, and over it each face that looks up, from the lowest to the highest.
    fn draw_floors(&self, canvas: &mut Canvas) {
        let mut floors = Vec::new();
        for (role, hit_shape, form) in self.forms_in(prism(canvas)) {
            let DrawnShape::Face(face) = form else { continue };
            let steep = if face.normal.z < WALKABLE_Z { " steep" } else { "" };
            let class = format!("{} floor{steep}", role.class());
            if role == FigureRole::Terrain {
                // A cell's two triangles go by one name, so only a steep one is picked out.
                let hit_shape = if hit_shape && !steep.is_empty() { " struck" } else { "" };
                canvas.polygon(&(class + hit_shape), outline(face));
            } else if face.normal.z > 0.1 {
                let (feet, head) = self.cut_near(&face.bounds());
                floors.extend(face.between(Vec3::Z, feet - DEPTH, head).map(|face| (class, face)));
            }
        }
        floors.sort_by(|(_, a), (_, b)| a.bounds().max.z.total_cmp(&b.bounds().max.z));
        for (class, face) in &floors {
            canvas.polygon(class, outline(face));
        }
    }

    fn draw_walls(&self, canvas: &mut Canvas) {
        let mut last = Vec::new();
        for (role, hit_shape, form) in self.forms_in(prism(canvas)) {
            let (class, bounds) = (role.class(), form.bounds());
            let (feet, head) = self.cut_near(&bounds);
            let in_reach =
                role == FigureRole::Blocker || bounds.min.z <= head && bounds.max.z >= feet;
            match form {
                DrawnShape::Face(_) if role == FigureRole::Terrain => {}
                DrawnShape::Face(face) if hit_shape => last.push(face),
                // An object is drawn whole, so that a door is a slab and not four lines.
                DrawnShape::Face(face) if role >= FigureRole::Ethereal && in_reach => {
                    canvas.polygon(class, outline(face));
                }
                DrawnShape::Face(face) if face.normal.z.abs() < WALKABLE_Z => {
                    if let Some(cut) = face.between(Vec3::Z, feet + KERB, head) {
                        canvas.polygon(&format!("{class} wall"), outline(&cut));
                    }
                }
                DrawnShape::Ball(ball) if in_reach => {
                    canvas.circle(class, ball.centre.truncate(), ball.radius);
                }
                DrawnShape::Post(post) if in_reach => {
                    canvas.circle(class, post.base.truncate(), post.radius);
                }
                _ => {}
            }
        }
        last.into_iter().for_each(|face| canvas.polygon("struck", outline(face)));
    }
}

/// The space that the panel shows, at any height.
fn prism(canvas: &Canvas) -> Bounds {
    let (min, max) = canvas.view();
    Bounds { min: min.extend(f32::MIN).to_vec3a(), max: max.extend(f32::MAX).to_vec3a() }
}

fn outline(face: &DrawnFace) -> impl Iterator<Item = Vec2> {
    face.corners.iter().map(|corner| corner.truncate())
}
