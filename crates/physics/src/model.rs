//! The shapes of a kind of object, held once however many there are of it.

use std::sync::Arc;

use crate::ids::ModelId;
use crate::math::{Bounds, Cylinder, Frame, Sphere};
use crate::position::Position;
use crate::records;
use crate::shape::{Pose, Tree};

/// A Setup or a bare GfxObj, in its resting pose.
#[derive(Debug)]
pub struct Model {
    /// The id that it was asked for by.
    pub id: ModelId,
    /// The MotionTable that it was asked for with.
    pub motion_table: Option<u32>,
    /// Its meshes. A model with none enters no cell and obstructs nothing.
    pub parts: Vec<Part>,
    /// Upright cylinders.
    pub cylinders: Vec<Cylinder>,
    /// Spheres. The first two are its shape when it moves.
    pub spheres: Vec<Sphere>,
    /// Bounds it, for finding the cells that it touches.
    pub sorting_sphere: Sphere,
    /// The height, in metres.
    pub height: f32,
    /// The radius, in metres.
    pub radius: f32,
    /// The tallest ledge that it walks up.
    pub step_up: f32,
    /// The deepest drop that it walks down without falling.
    pub step_down: f32,
    /// Whether it takes a new heading at once.
    pub free_heading: bool,
}

/// One mesh of a model.
#[derive(Debug)]
pub struct Part {
    /// The mesh.
    pub mesh: Arc<Mesh>,
    /// The z of its own scale, which collision uses for all three axes.
    pub scale: f32,
    /// Its place in the model, if the pose gives one.
    pub frame: Option<Frame>,
}

/// A GfxObj.
#[derive(Debug)]
pub struct Mesh {
    /// Its id.
    pub id: ModelId,
    /// What collides, if anything does.
    pub tree: Option<Tree>,
    /// The bounds of the physics tree, or else of the drawing tree.
    pub sphere: Option<Sphere>,
    /// The bounds of all its vertices.
    pub bounds: Bounds,
    /// Whether it is drawn turned towards the camera.
    pub faces_camera: bool,
}

/// The sphere of a mover whose model has none.
pub(crate) const STAND_IN_SPHERE: Sphere =
    Sphere { centre: crate::Vec3::new(0.0, 0.0, 0.1), radius: 0.1 };

impl Mesh {
    pub(crate) fn new(id: ModelId, record: &records::Mesh) -> Result<Self, &'static str> {
        let tree = record.tree.as_ref().map(Tree::new).transpose()?;
        let sphere = tree.as_ref().map(Tree::bounds).or(record.drawing_sphere);
        Ok(Self { id, tree, sphere, bounds: record.bounds, faces_camera: record.faces_camera })
    }
}

impl Model {
    /// `meshes` holds one mesh for each part of `setup`.
    pub(crate) fn from_setup(id: ModelId, setup: records::Setup, meshes: Vec<Arc<Mesh>>) -> Self {
        let parts = meshes.into_iter().zip(&setup.parts).enumerate().map(|(i, (mesh, part))| {
            Part { mesh, scale: part.1.z, frame: setup.pose.get(i).copied() }
        });
        Self {
            id,
            motion_table: None,
            parts: parts.collect(),
            cylinders: setup.cylinders,
            spheres: setup.spheres,
            sorting_sphere: setup.sorting_sphere,
            height: setup.height,
            radius: setup.radius,
            step_up: setup.step_up,
            step_down: setup.step_down,
            free_heading: setup.free_heading,
        }
    }

    pub(crate) fn from_mesh(mesh: Arc<Mesh>) -> Self {
        let setup = records::Setup {
            parts: vec![(mesh.id, crate::Vec3::ONE)],
            sorting_sphere: mesh.sphere.unwrap_or(STAND_IN_SPHERE),
            free_heading: true,
            ..records::Setup::default()
        };
        Self::from_setup(mesh.id, setup, vec![mesh])
    }

    /// Whether any part has a physics tree. The game then gives the object `HAS_PHYSICS_BSP`.
    pub fn has_tree(&self) -> bool {
        self.parts.iter().any(|part| part.mesh.tree.is_some())
    }

    /// Each part's pose for an object at `at`. `spread` scales the parts' origins and `scale` their
    /// geometry; the two differ for scenery, which the game scales after posing it.
    pub(crate) fn poses(
        &self,
        at: Position,
        spread: f32,
        scale: f32,
    ) -> impl Iterator<Item = Pose> {
        self.parts.iter().map(move |part| {
            let frame = match part.frame {
                Some(local) => Frame {
                    origin: at.frame().map_out(local.origin * spread),
                    rotation: at.rotation.times(local.rotation),
                },
                None if self.parts.len() == 1 => at.frame(),
                None => Frame::default(),
            };
            Pose::new(at.cell.landblock(), frame, part.scale * scale)
        })
    }
}
