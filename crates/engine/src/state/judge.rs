//! The terms on which a world judges, and how much of the game's world it mirrors.

use std::sync::Arc;

use footfall_judge::Policy;
use footfall_physics::LandblockId;
use footfall_world::{InstanceId, Refusal, check};
use parking_lot::RwLock;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::command::{Judging, Terms};

/// Exemptions in one policy. They are for staff and for broken places, so hundreds are many.
const EXEMPTIONS: usize = 100_000;

/// Its lock is held only to read or write it, with nothing taken inside.
#[derive(Default)]
pub(crate) struct JudgeState(RwLock<Inner>);

#[derive(Default)]
struct Inner {
    terms: Arc<Terms>,
    finished: bool,
    loaded_only: bool,
    /// Landblocks that have been loaded, and those unloaded while that made them an exception.
    marks: FxHashMap<(InstanceId, LandblockId), bool>,
    /// Counts changes, so that a recording can tell when it must save them.
    revision: u64,
}

impl JudgeState {
    fn edit(&self, edit: impl FnOnce(&mut Inner)) {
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

    pub(crate) fn set_terms(&self, terms: Terms) {
        self.edit(|state| state.terms = Arc::new(terms));
    }

    pub(crate) fn set_policy(&self, policy: &Policy) -> Result<(), Refusal> {
        let exemptions = policy.exempt_players.len() + policy.exempt_landblocks.len();
        check::room_for("exemptions", exemptions, EXEMPTIONS)?;
        self.edit(|state| Arc::make_mut(&mut state.terms).policy.clone_from(policy));
        Ok(())
    }

    pub(crate) fn set_mirror(&self, finished: bool, loaded_only: bool) {
        self.edit(|state| (state.finished, state.loaded_only) = (finished, loaded_only));
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.0.read().finished
    }

    pub(crate) fn is_mirrored(&self, instance: InstanceId, landblock: LandblockId) -> bool {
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

    /// Forgets which landblocks were unloaded in the instances that are gone, which begin afresh.
    pub(crate) fn forget_unloaded(&self, is_gone: impl Fn(InstanceId) -> bool) {
        let marked: FxHashSet<_> =
            self.0.read().marks.keys().map(|&(instance, _)| instance).collect();
        let gone: FxHashSet<_> = marked.into_iter().filter(|&instance| is_gone(instance)).collect();
        if !gone.is_empty() {
            self.edit(|state| {
                state.marks.retain(|(instance, _), &mut loaded| loaded || !gone.contains(instance));
                state.marks.shrink_to_fit();
            });
        }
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
