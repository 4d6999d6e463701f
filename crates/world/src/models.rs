//! Finding the model that a command names.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use footfall_physics::records::RecordKind;
use footfall_physics::{Atlas, Model, ModelId};
use rustc_hash::FxHashMap;

use crate::{Object, Refusal, check};

/// The models that a connection has used, so that it need not take the atlas's lock for them again.
#[derive(Default)]
pub struct Models(FxHashMap<(ModelId, Option<u32>), Arc<Model>>);

/// Past this many a connection forgets them all, so that it does not keep idle ones in memory.
const REMEMBERED: usize = 256;

impl Models {
    /// Checks a command's `object`, and finds its model.
    pub fn of(&mut self, atlas: &Atlas, object: &Object) -> Result<&Arc<Model>, Refusal> {
        check::object(object)
            .and_then(|()| self.get(atlas, object.setup, object.motion_table))
            .map_err(|why| why.within("object"))
    }

    /// A setup or motion table that does not exist is the caller's mistake. Any other record that
    /// cannot be read is a hole.
    pub fn get(
        &mut self,
        atlas: &Atlas,
        setup: ModelId,
        motion_table: Option<u32>,
    ) -> Result<&Arc<Model>, Refusal> {
        if self.0.len() > REMEMBERED {
            self.0.clear();
        }
        let vacant = match self.0.entry((setup, motion_table)) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(vacant) => vacant,
        };
        match atlas.model(setup, motion_table) {
            Ok(model) => Ok(vacant.insert(model)),
            Err(hole) if hole.damage.is_some() => Err(Refusal::Hole(hole)),
            Err(hole) if hole.kind == RecordKind::MotionTable => {
                Err(Refusal::invalid("motion_table", hole))
            }
            Err(hole) if hole.record == setup.0 => Err(Refusal::invalid("setup", hole)),
            Err(hole) => Err(Refusal::Hole(hole)),
        }
    }
}
