//! A copy of the world that belongs to one client.

use std::sync::Arc;

use footfall_engine::host::{Geometry, Snapshot, Spawn};
use footfall_physics::{Atlas, Obstacle, Pipeline, Rules, Scratch, Unresolved};

pub(crate) struct PrivateScene {
    pub(crate) atlas: Arc<Atlas>,
    pub(crate) snapshot: Snapshot,
    pub(crate) scratch: Scratch,
}

fn empty(atlas: &Arc<Atlas>) -> Snapshot {
    Snapshot::new(Geometry::new(atlas.clone()), Rules::RETAIL)
}

impl PrivateScene {
    pub(crate) fn new(atlas: Arc<Atlas>) -> Self {
        Self { snapshot: empty(&atlas), atlas, scratch: Scratch::default() }
    }

    /// Asks the pipeline, and loads the landblocks that it needs.
    pub(crate) fn ask<T>(&mut self, ask: impl Fn(&mut Pipeline) -> Result<T, Unresolved>) -> T {
        loop {
            match ask(&mut Pipeline::new(&self.snapshot, &Rules::RETAIL, &mut self.scratch)) {
                Err(Unresolved::Needs(id)) => self.snapshot.add_empty(id),
                answer => return answer.unwrap(),
            }
        }
    }

    pub(crate) fn obstacle(&self, Spawn { object, at }: &Spawn) -> Obstacle {
        let model = self.atlas.model(object.setup, object.motion_table).unwrap();
        Obstacle::new(object.profile, model, at.position)
    }

    /// Makes these the only objects.
    pub(crate) fn furnish<'a>(&mut self, objects: impl IntoIterator<Item = &'a Spawn>) {
        self.snapshot = empty(&self.atlas);
        for object in objects {
            let obstacle = self.obstacle(object);
            let cells: Vec<_> = self.ask(|pipeline| {
                pipeline.find_shadow(&obstacle).map(|()| pipeline.cells().collect())
            });
            self.snapshot.register(&obstacle, &cells);
        }
    }
}
