//! What a setup holds, and which of it collides.

use std::fmt;

use footfall_physics::records::Hole;
use footfall_physics::{Atlas, Model, ModelId, Part, Vec3};
use serde::Serialize;

use crate::words::{AsText, vector};

/// A Setup or a bare GfxObj, at scale 1. Lengths are in metres.
#[derive(Serialize)]
pub struct SetupInfo {
    setup: AsText<ModelId>,
    height: f32,
    radius: f32,
    step_up: f32,
    step_down: f32,
    /// `parts`, `cylinders`, `spheres` or `nothing`, given the state that the game gives it.
    collides_by: &'static str,
    parts: Vec<PartInfo>,
    cylinders: Vec<RoundShapeInfo>,
    spheres: Vec<RoundShapeInfo>,
}

#[derive(Serialize)]
struct PartInfo {
    mesh: AsText<ModelId>,
    origin: Vec3,
    /// Of the box around its vertices, in its own axes.
    size: Vec3,
    /// Those of its physics tree.
    polygons: usize,
    collides: bool,
}

#[derive(Serialize)]
struct RoundShapeInfo {
    /// For a cylinder, that of its base.
    centre: Vec3,
    radius: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    height: Option<f32>,
    collides: bool,
    /// Whether it is the object's own shape when that moves.
    moves: bool,
}

impl SetupInfo {
    /// Reads a model, resting as `motion_table` has it or else in its own pose.
    pub fn read(atlas: &Atlas, id: ModelId, motion_table: Option<u32>) -> Result<Self, Hole> {
        let model = atlas.model(id, motion_table)?;
        let collides_by = collides_by(&model);
        let cylinders = model.cylinders.iter().map(|it| RoundShapeInfo {
            centre: it.base,
            radius: it.radius,
            height: Some(it.height),
            collides: collides_by == "cylinders",
            moves: false,
        });
        let spheres = model.spheres.iter().enumerate().map(|(index, it)| RoundShapeInfo {
            centre: it.centre,
            radius: it.radius,
            height: None,
            collides: collides_by == "spheres",
            moves: index < 2,
        });
        Ok(Self {
            setup: AsText(id),
            height: model.height,
            radius: model.radius,
            step_up: model.step_up,
            step_down: model.step_down,
            collides_by,
            parts: model.parts.iter().map(PartInfo::of).collect(),
            cylinders: cylinders.collect(),
            spheres: spheres.collect(),
        })
    }
}

fn collides_by(model: &Model) -> &'static str {
    match (&model.cylinders[..], &model.spheres[..]) {
        _ if model.has_tree() => "parts",
        // A model without parts enters no cell.
        ([_, ..], _) if !model.parts.is_empty() => "cylinders",
        (_, [_, ..]) if !model.parts.is_empty() => "spheres",
        _ => "nothing",
    }
}

impl PartInfo {
    fn of(part: &Part) -> Self {
        let (mesh, tree) = (&part.mesh, part.mesh.tree.as_ref());
        Self {
            mesh: AsText(mesh.id),
            origin: part.frame.unwrap_or_default().origin,
            size: (mesh.bounds.max - mesh.bounds.min) * part.scale,
            polygons: tree.map_or(0, |tree| tree.polygons().len()),
            collides: tree.is_some(),
        }
    }
}

impl fmt::Display for SetupInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { setup, height, radius, step_up, step_down, .. } = self;
        match self.collides_by {
            "nothing" => writeln!(f, "Nothing collides with {setup}.")?,
            "parts" => writeln!(
                f,
                "{setup} collides by its parts' polygons, as long as its state has has_physics_bsp."
            )?,
            shapes => writeln!(f, "{setup} collides by its {shapes}.")?,
        }
        writeln!(
            f,
            "Height {height:.3} m, radius {radius:.3} m. It steps up {step_up:.3} m and down \
             {step_down:.3} m.\n"
        )?;
        for (index, part) in self.parts.iter().enumerate() {
            let ([x, y, z], origin) = (part.size.to_array(), vector(part.origin));
            write!(
                f,
                "part {index}: mesh {}, {x:.3} x {y:.3} x {z:.3} m at {origin}: ",
                part.mesh
            )?;
            if part.collides {
                writeln!(f, "collides, by {} polygons", part.polygons)?;
            } else {
                writeln!(f, "only drawn")?;
            }
        }
        for (shape, all) in [("cylinder", &self.cylinders), ("sphere", &self.spheres)] {
            for (index, round) in all.iter().enumerate() {
                writeln!(f, "{shape} {index}: {round}")?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for RoundShapeInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "radius {:.3} m", self.radius)?;
        if let Some(height) = self.height {
            write!(f, ", height {height:.3} m")?;
        }
        let role = match (self.collides, self.moves) {
            (true, true) => "collides, and is its shape when it moves",
            (true, false) => "collides",
            (false, true) => "obstructs nothing, but is its shape when it moves",
            (false, false) => "ignored",
        };
        write!(f, " at {}: {role}", vector(self.centre))
    }
}
