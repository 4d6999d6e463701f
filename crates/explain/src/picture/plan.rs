//! The view from above, cut like a floor plan at the height of the mover.

use footfall_physics::{Bounds, Vec3, WALKABLE_Z};
use glam::Vec2;

use super::canvas::Canvas;
use super::{Picture, Role};
use crate::solid::{Face, Form};

/// Metres shown around the paths.
const MARGIN: f32 = 3.0;
/// Floors further below the mover than this, in metres, are left out.
const DEPTH: f32 = 2.5;
/// Walls lower than this above the mover's feet, in metres, are only kerbs.
const KERB: f32 = 0.15;
/// The cut is at least this high above the mover's origin, in metres, however small the mover.
const LEAST_HEADROOM: f32 = 0.5;

impl Picture {
    pub(super) fn plan(&self) -> String {
        let girth = self.girth();
        let points = self.story().chain(self.covered.iter().copied()).map(Vec3::truncate);
        let mut canvas = Canvas::showing(points, MARGIN + girth.max.x);
        let passed = Bounds::around(self.story()).unwrap_or_default();
        let feet = passed.min.z + girth.min.z;
        let head = passed.max.z + girth.max.z.max(LEAST_HEADROOM);
        self.draw_floors(&mut canvas, feet - DEPTH, head);
        canvas.grid();
        for &point in &self.covered {
            canvas.dot("covered", point.truncate(), 2.2);
        }
        self.draw_walls(&mut canvas, feet + KERB, head);
        self.draw_story(&mut canvas, &Vec3::truncate);
        canvas.svg
    }

    /// Terrain, and over it each face that looks up, from the lowest to the highest.
    fn draw_floors(&self, canvas: &mut Canvas, low: f32, high: f32) {
        let mut floors = Vec::new();
        for (role, struck, form) in self.forms_in(prism(canvas, f32::MIN, f32::MAX)) {
            let Form::Face(face) = form else { continue };
            let steep = if face.normal.z < WALKABLE_Z { " steep" } else { "" };
            let class = format!("{} floor{steep}", role.class());
            if role == Role::Terrain {
                // A cell's two triangles go by one name, so only a steep one is picked out.
                let struck = if struck && !steep.is_empty() { " struck" } else { "" };
                canvas.polygon(&(class + struck), outline(face));
            } else if face.normal.z > 0.1 {
                floors.extend(face.between(Vec3::Z, low, high).map(|face| (class, face)));
            }
        }
        floors.sort_by(|(_, a), (_, b)| a.bounds().max.z.total_cmp(&b.bounds().max.z));
        for (class, face) in &floors {
            canvas.polygon(class, outline(face));
        }
    }

    fn draw_walls(&self, canvas: &mut Canvas, low: f32, high: f32) {
        let mut last = Vec::new();
        for (role, struck, form) in self.forms_in(prism(canvas, low - DEPTH, high + DEPTH)) {
            let (class, bounds) = (role.class(), form.bounds());
            let in_reach =
                role == Role::Culprit || bounds.min.z <= high && bounds.max.z >= low - KERB;
            match form {
                Form::Face(_) if role == Role::Terrain => {}
                Form::Face(face) if struck => last.push(face),
                // An object is drawn whole, so that a door is a slab and not four lines.
                Form::Face(face) if role >= Role::Ethereal && in_reach => {
                    canvas.polygon(class, outline(face));
                }
                Form::Face(face) if face.normal.z.abs() < WALKABLE_Z => {
                    if let Some(cut) = face.between(Vec3::Z, low, high) {
                        canvas.polygon(&format!("{class} wall"), outline(&cut));
                    }
                }
                Form::Ball(ball) if in_reach => {
                    canvas.circle(class, ball.centre.truncate(), ball.radius);
                }
                Form::Post(post) if in_reach => {
                    canvas.circle(class, post.base.truncate(), post.radius);
                }
                _ => {}
            }
        }
        last.into_iter().for_each(|face| canvas.polygon("struck", outline(face)));
    }
}

/// The space that the panel shows, between two heights.
fn prism(canvas: &Canvas, low: f32, high: f32) -> Bounds {
    let (min, max) = canvas.view();
    Bounds { min: min.extend(low).to_vec3a(), max: max.extend(high).to_vec3a() }
}

fn outline(face: &Face) -> impl Iterator<Item = Vec2> {
    face.corners.iter().map(|corner| corner.truncate())
}
