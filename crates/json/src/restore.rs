//! The saved state of a landblock.

use std::collections::BTreeSet;
use std::sync::Arc;

use footfall_engine::host::{
    Blocker, Check, Judging, Object, Player, Policy, Restore, Saved, SavedFormer, Shadows, Terms,
    Tolerances,
};
use footfall_physics::{
    Admission, Body, CellId, LandblockId, ModelId, ObjectId, Pk, Position, State,
};

use crate::form::{as_they_are, converted, is_default, is_zero};
use crate::{Json, record};

// The judge describes its own state.
as_they_are!(Player, Tolerances);

record!(Restore {
    landblock: LandblockId,
    replace: bool,
    objects: Vec<Saved>,
    gone: Vec<ObjectId>,
    absent: Vec<ObjectId>,
    cells: Vec<Shadows>,
    judging: Option<Judging>,
    history: Option<Vec<SavedFormer>>,
});
record!(Saved {
    object: Object,
    at: Body,
    cells: Vec<CellId>,
    sliding_on: Option<Blocker>,
    #[serde(default, skip_serializing_if = "is_zero")]
    solid_since: f64,
    player: Option<Box<Player>>,
});
record!(SavedFormer { object: Object, at: Position, until: f64 });
record!(Shadows { cell: CellId, ids: Vec<ObjectId> });

record!(
    struct JudgingFields {
        mirrored: Option<bool>,
        /// Absent means that it is.
        finished: Option<bool>,
        #[serde(default)]
        tolerances: Tolerances,
        enforce: BTreeSet<Check>,
        exempt_players: BTreeSet<ObjectId>,
        exempt_landblocks: BTreeSet<LandblockId>,
    }
);
converted!(
    Judging as JudgingFields,
    |judging| {
        let Policy { enforce, exempt_players, exempt_landblocks } = judging.terms.policy.clone();
        let (mirrored, finished) = (Some(judging.mirrored), (!judging.finished).then_some(false));
        let tolerances = judging.terms.tolerances;
        JudgingFields { mirrored, finished, tolerances, enforce, exempt_players, exempt_landblocks }
    },
    |JudgingFields {
         mirrored,
         finished,
         tolerances,
         enforce,
         exempt_players,
         exempt_landblocks,
     }| {
        tolerances.validate().map_err(|why| format!("tolerances: {why}"))?;
        let policy = Policy { enforce, exempt_players, exempt_landblocks };
        let (mirrored, finished) =
            (mirrored.ok_or("missing field `mirrored`")?, finished.unwrap_or(true));
        Ok(Judging { terms: Arc::new(Terms { tolerances, policy }), mirrored, finished })
    },
);

record!(
    /// Those of a barrier, or those of an object.
    #[derive(Default)]
    struct BlockerFields {
        house: Option<ObjectId>,
        admission: Option<Admission>,
        id: Option<ObjectId>,
        at: Option<Position>,
        #[serde(default, skip_serializing_if = "is_default")]
        state: State,
        setup: Option<ModelId>,
        scale: Option<f32>,
        #[serde(default, skip_serializing_if = "is_default")]
        pk: Pk,
    }
);
converted!(
    Blocker as BlockerFields,
    |blocker| match *blocker {
        Blocker::Barrier { house, admission } => {
            BlockerFields { house: Some(house), admission: Some(admission), ..Default::default() }
        }
        Blocker::Object { id, position, state, setup, scale, pk } => {
            let (id, at, setup, scale) =
                (Some(id), Some(position), Some(setup), (scale != 1.0).then_some(scale));
            BlockerFields { id, at, state, setup, scale, pk, ..Default::default() }
        }
    },
    |fields| match fields {
        BlockerFields { house: Some(house), admission: Some(admission), .. } => {
            Ok(Blocker::Barrier { house, admission })
        }
        BlockerFields {
            id: Some(id),
            at: Some(position),
            setup: Some(setup),
            state,
            scale,
            pk,
            ..
        } => {
            Ok(Blocker::Object { id, position, state, setup, scale: scale.unwrap_or(1.0), pk })
        }
        _ => Err("it needs house and admission, or id, at and setup".into()),
    },
);
