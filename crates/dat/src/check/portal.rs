//! Checks the records of the portal file.

use footfall_physics::Plane;
use footfall_physics::records::{Hole, Node, RecordKind, RoomShape, Tree};

use super::{Checker, Name, Problem};
use crate::container::Entry;
use crate::decode::motion::{self, Clip};
use crate::decode::{geometry, region, setup};
use crate::ids::kind_of;
use crate::role::Role;

impl Checker<'_> {
    pub(super) fn check_portal_file(&mut self) {
        self.dats.portal.walk(0..=u32::MAX, |entry| {
            if let Ok(entry) = entry
                && let Some(kind) = kind_of(Role::Portal, entry.id)
            {
                self.check_portal_record(kind, &entry);
            }
        });
    }

    /// `None` if the record is damaged, or has nothing more to check.
    fn check_portal_record(&mut self, kind: RecordKind, entry: &Entry) -> Option<()> {
        let (file, record, name) = (&self.dats.portal, (kind, entry), Name(kind, entry.id));
        match kind {
            RecordKind::GfxObj => {
                let tree = self.read(file, record, geometry::mesh)?.0.tree?;
                self.check_tree(&tree, name);
            }
            RecordKind::GfxObjDegradeInfo => _ = self.read(file, record, geometry::faces_camera)?,
            RecordKind::Setup => {
                let (setup, animation) = self.read(file, record, setup::setup)?;
                // A part with id 0 has no shape.
                for (mesh, _) in setup.parts.into_iter().filter(|(mesh, _)| mesh.0 != 0) {
                    self.require(Name(RecordKind::GfxObj, mesh.0), name);
                }
                self.check_clip(Clip::whole(animation?), name);
            }
            RecordKind::Animation => self.read(file, record, |c| motion::poses(c).map(drop))?,
            RecordKind::MotionTable => {
                let clip = self.read(file, record, motion::resting_clip)??;
                self.check_clip(clip, name);
            }
            RecordKind::Environment => {
                let shapes = self.read(file, record, geometry::environment)?;
                self.check_shapes(&shapes, name);
            }
            RecordKind::Scene => {
                let recipes = self.read(file, record, region::scene)?;
                for recipe in recipes.into_iter().filter(region::places_something) {
                    self.require_model(recipe.model, name);
                }
            }
            RecordKind::Region => self.check_region(name),
            RecordKind::LandBlock | RecordKind::LandBlockInfo | RecordKind::EnvCell => {}
        }
        Some(())
    }

    /// The Region itself was read on opening.
    fn check_region(&mut self, name: Name) {
        self.advance();
        for &scene in self.dats.region.scene_groups.iter().flatten() {
            self.require(Name(RecordKind::Scene, scene), name);
        }
    }

    fn check_clip(&mut self, clip: Clip, needed_by: Name) {
        match self.dats.starting_pose(clip) {
            Ok(_) => {}
            Err(Hole { kind, record, damage: None }) => self.missing(Name(kind, record), needed_by),
            Err(hole) => self.damaged(&Hole::damaged(needed_by.0, needed_by.1, hole)),
        }
    }

    fn check_shapes(&mut self, shapes: &[RoomShape], name: Name) {
        for shape in shapes {
            self.check_tree(&shape.tree, name);
        }
        let drawn = |shape: &RoomShape| (shape.id, shape.drawn.iter().map(|&(id, _)| id).collect());
        self.shapes.insert(name.1, shapes.iter().map(drawn).collect());
    }

    fn check_tree(&mut self, tree: &Tree, name: Name) {
        let mut in_a_leaf = vec![false; tree.polygons.len()];
        for node in &tree.nodes {
            if let Node::Leaf { polygons, .. } = node {
                polygons.iter().for_each(|&polygon| in_a_leaf[polygon as usize] = true);
            }
        }
        for (index, corners) in tree.polygons.iter().enumerate() {
            let case = format_args!("{name}, polygon {index}");
            if !in_a_leaf[index] {
                self.findings.note(Problem::UnusedPolygon, case);
            } else if !Plane::of_polygon(corners).normal.is_finite() {
                self.findings.note(Problem::FlatPolygon, case);
            }
        }
    }
}
