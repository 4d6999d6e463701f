//! Geometry, made from records on demand and held once.

use std::hash::Hash;
use std::sync::Arc;

use parking_lot::RwLock;
use rustc_hash::FxHashMap;

use crate::ids::{LandblockId, ModelId};
use crate::landblock::Landblock;
use crate::layout::{Assets, Layout, RoomShape};
use crate::model::{Mesh, Model};
use crate::records::{self, Hole, Recipe, RecordKind, Source};
use crate::rules::Rules;

/// The shared geometry of one set of data. Whatever is not yet held is read from the source, so any
/// call may block for as long as that takes.
pub struct Atlas {
    source: Arc<dyn Source>,
    landblocks: Cache<(LandblockId, Rules), Landblock>,
    layouts: Cache<(LandblockId, bool), Layout>,
    models: Cache<(ModelId, Option<u32>), Model>,
    meshes: Cache<ModelId, Mesh>,
    environments: Cache<u32, Vec<Arc<RoomShape>>>,
    scenes: Cache<u32, Vec<Recipe>>,
}

impl Atlas {
    /// An atlas that holds nothing yet.
    pub fn new(source: Arc<dyn Source>) -> Self {
        let (landblocks, layouts, models, meshes, environments, scenes) = Default::default();
        Self { source, landblocks, layouts, models, meshes, environments, scenes }
    }

    /// Where its records come from.
    pub fn source(&self) -> &dyn Source {
        &*self.source
    }

    /// A landblock with its static shadows, which depend on the rules.
    pub fn landblock(&self, id: LandblockId, rules: &Rules) -> Arc<Landblock> {
        self.landblocks.get_or_make((id, *rules), || {
            Landblock::new(id, rules, &|id| self.layout_under(id, rules))
        })
    }

    /// The landblock, if it can be had without reading anything.
    pub fn held_landblock(&self, id: LandblockId, rules: &Rules) -> Option<Arc<Landblock>> {
        self.landblocks.get(&(id, *rules))
    }

    /// A landblock's terrain, buildings and rooms, with its scenery as players see it.
    pub fn layout(&self, id: LandblockId) -> Arc<Layout> {
        self.layout_under(id, &Rules::RETAIL)
    }

    /// The same, with tilted scenery standing as these rules have it.
    pub fn layout_under(&self, id: LandblockId, rules: &Rules) -> Arc<Layout> {
        let keeps_pitch = rules.scenery_keeps_pitch;
        self.layouts.get_or_make((id, keeps_pitch), || Layout::load(self, id, keeps_pitch))
    }

    /// A Setup or a GfxObj, resting as `motion_table` has it, or else in its own pose.
    pub fn model(&self, id: ModelId, motion_table: Option<u32>) -> Result<Arc<Model>, Hole> {
        self.models.get_or_try((id, motion_table), || match id.0 >> 24 {
            1 => Ok(Model::from_mesh(self.mesh(id)?)),
            2 => self.setup(id, motion_table),
            _ => Err(Hole::missing(RecordKind::Setup, id.0)),
        })
    }

    /// Lets go of all that nobody else holds.
    pub fn release_unused(&self) {
        self.landblocks.retain(is_shared);
        self.layouts.retain(is_shared);
        self.models.retain(is_shared);
        self.meshes.retain(is_shared);
        self.environments.retain(|shapes| shapes.iter().any(is_shared));
        self.scenes.retain(|_| false);
    }

    /// The landblocks that it holds, once for each rule set in use.
    pub fn held_landblocks(&self) -> Vec<Arc<Landblock>> {
        self.landblocks.0.read().values().cloned().collect()
    }

    fn setup(&self, id: ModelId, motion_table: Option<u32>) -> Result<Model, Hole> {
        let mut setup = self.source.setup(id)?;
        if let Some(table) = motion_table
            && let Some(mut pose) = self.source.resting_pose(table)?
        {
            // Parts that the table's pose leaves out stay where they were.
            pose.extend(setup.pose.iter().skip(pose.len()));
            setup.pose = pose;
        }
        let meshes =
            setup.parts.iter().map(|&(mesh, _)| self.mesh(mesh)).collect::<Result<_, _>>()?;
        Ok(Model { motion_table, ..Model::from_setup(id, setup, meshes) })
    }

    fn mesh(&self, id: ModelId) -> Result<Arc<Mesh>, Hole> {
        self.meshes.get_or_try(id, || {
            // Id 0 is how a setup says that a part has no mesh.
            let record = if id.0 == 0 { records::Mesh::default() } else { self.source.mesh(id)? };
            Mesh::new(id, &record).map_err(|why| Hole::damaged(RecordKind::GfxObj, id.0, why))
        })
    }
}

impl Assets for Atlas {
    fn source(&self) -> &dyn Source {
        &*self.source
    }

    fn static_model(&self, id: ModelId) -> Result<Arc<Model>, Hole> {
        self.model(id, None)
    }

    fn room_shape(&self, room: &records::Room) -> Result<Arc<RoomShape>, Hole> {
        let damaged = |why: &str| Hole::damaged(RecordKind::Environment, room.environment, why);
        let shapes = self.environments.get_or_try(room.environment, || {
            let records = self.source.environment(room.environment)?.into_iter();
            records.map(|record| RoomShape::new(record).map(Arc::new).map_err(damaged)).collect()
        })?;
        let shape = shapes.iter().find(|shape| shape.id == room.shape).cloned();
        shape.ok_or_else(|| damaged(&format!("it has no room shape {}", room.shape)))
    }

    fn scene(&self, id: u32) -> Result<Arc<Vec<Recipe>>, Hole> {
        self.scenes.get_or_try(id, || self.source.scene(id))
    }
}

/// Shared values by key. A value is made with no lock held; if two threads race, one's is kept.
struct Cache<K, V>(RwLock<FxHashMap<K, Arc<V>>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

fn is_shared<V>(value: &Arc<V>) -> bool {
    Arc::strong_count(value) > 1
}

impl<K: Eq + Hash, V> Cache<K, V> {
    fn get(&self, key: &K) -> Option<Arc<V>> {
        self.0.read().get(key).cloned()
    }

    fn get_or_try<E>(&self, key: K, make: impl FnOnce() -> Result<V, E>) -> Result<Arc<V>, E> {
        if let Some(value) = self.get(&key) {
            return Ok(value);
        }
        let value = Arc::new(make()?);
        Ok(Arc::clone(self.0.write().entry(key).or_insert(value)))
    }

    fn get_or_make(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let Ok(value) = self.get_or_try(key, || Ok::<_, std::convert::Infallible>(make()));
        value
    }

    fn retain(&self, keep: impl Fn(&Arc<V>) -> bool) {
        self.0.write().retain(|_, value| keep(value));
    }
}
