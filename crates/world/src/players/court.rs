//! The terms on which a world judges, and how much of the game's world it mirrors.

use std::sync::Arc;

use footfall_physics::LandblockId;
use parking_lot::RwLock;
use rustc_hash::FxHashMap;

use super::{Policy, Tolerances, Witness};
use crate::{InstanceId, Refusal, World, check};

/// Exemptions in one policy. They are for staff and for broken places, so hundreds are many.
const EXEMPTIONS: usize = 100_000;

/// What a world forgives, and what it does about the rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Terms {
    /// What is forgiven.
    pub tolerances: Tolerances,
    /// What is done about rejects.
    pub policy: Policy,
}

/// What a saved landblock's reports are judged by.
#[derive(Clone, Debug, PartialEq)]
pub struct Judging {
    /// The world's terms.
    pub terms: Arc<Terms>,
    /// Whether the landblock is mirrored.
    pub mirrored: bool,
    /// Whether the mirror as a whole is finished.
    pub finished: bool,
}

/// Its lock is held only to read or write it, with nothing taken inside.
#[derive(Default)]
pub(crate) struct Court(RwLock<State>);

#[derive(Default)]
struct State {
    terms: Arc<Terms>,
    finished: bool,
    loaded_only: bool,
    /// Landblocks that have been loaded, and those unloaded while that made them an exception.
    marks: FxHashMap<(InstanceId, LandblockId), bool>,
    /// Counts changes, so that a recording can tell when it must save them.
    revision: u64,
    witness: Option<Arc<dyn Witness>>,
}

impl World {
    /// Replaces the terms on which it judges.
    pub fn set_terms(&self, terms: Terms) {
        self.court.edit(|state| state.terms = Arc::new(terms));
        self.keep_history_for_judging();
    }

    /// Has the store keep as much of its past as verdicts need, from when they can first be given.
    pub(crate) fn keep_history_for_judging(&self) {
        if self.court.is_finished() {
            self.history_seconds.set(self.court.terms().tolerances.history_seconds());
        }
    }

    /// Has `witness` told of its rejects.
    pub fn set_witness(&self, witness: Arc<dyn Witness>) {
        self.court.0.write().witness = Some(witness);
    }
}

impl Court {
    fn edit(&self, edit: impl FnOnce(&mut State)) {
        let mut state = self.0.write();
        edit(&mut state);
        state.revision += 1;
    }

    pub(crate) fn terms(&self) -> Arc<Terms> {
        Arc::clone(&self.0.read().terms)
    }

    pub(crate) fn revision(&self) -> u64 {
        self.0.read().revision
    }

    pub(super) fn witness(&self) -> Option<Arc<dyn Witness>> {
        self.0.read().witness.clone()
    }

    pub(super) fn set_policy(&self, policy: &Policy) -> Result<(), Refusal> {
        let exemptions = policy.exempt_players.len() + policy.exempt_landblocks.len();
        check::room_for("exemptions", exemptions, EXEMPTIONS)?;
        self.edit(|state| Arc::make_mut(&mut state.terms).policy.clone_from(policy));
        Ok(())
    }

    pub(super) fn set_mirror(&self, finished: bool, loaded_only: bool) {
        self.edit(|state| (state.finished, state.loaded_only) = (finished, loaded_only));
    }

    pub(super) fn is_finished(&self) -> bool {
        self.0.read().finished
    }

    pub(super) fn is_mirrored(&self, instance: InstanceId, landblock: LandblockId) -> bool {
        let state = self.0.read();
        state.finished && *state.marks.get(&(instance, landblock)).unwrap_or(&!state.loaded_only)
    }

    /// Notes that a landblock has been loaded or unloaded.
    pub(crate) fn mark(&self, instance: InstanceId, landblock: LandblockId, loaded: bool) {
        self.edit(|state| {
            if loaded || state.finished && !state.loaded_only {
                state.marks.insert((instance, landblock), loaded);
            } else {
                state.marks.remove(&(instance, landblock));
            }
        });
    }

    pub(crate) fn save(&self, instance: InstanceId, landblock: LandblockId) -> Judging {
        let (mirrored, finished) = (self.is_mirrored(instance, landblock), self.is_finished());
        Judging { terms: self.terms(), mirrored, finished }
    }

    pub(crate) fn restore(&self, instance: InstanceId, landblock: LandblockId, saved: &Judging) {
        self.edit(|state| {
            (state.terms, state.finished) = (Arc::clone(&saved.terms), saved.finished);
            state.marks.insert((instance, landblock), saved.mirrored);
        });
    }
}
