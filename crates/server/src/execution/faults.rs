//! What follows a panic.

use std::panic::{AssertUnwindSafe, catch_unwind};

use footfall_wire::pb;

use crate::state::State;
use crate::worlds::HostedWorld;

/// Runs `work`, or gives `None` if it panics. A world that the panic may have left half changed is
/// emptied under a new epoch, which has its game server send everything again.
#[inline]
pub(crate) fn contain_panic<T>(
    state: &State,
    hosted: &HostedWorld,
    work: impl FnOnce() -> T,
) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).inspect_err(|_| recover(state, hosted)).ok()
}

#[cold]
fn recover(state: &State, hosted: &HostedWorld) {
    state.metrics.admission.panics.increment(1);
    if hosted.world.is_damaged() && state.worlds.reset(hosted) {
        tracing::error!(
            world = hosted.name,
            "a panic left the world half changed, so it was emptied"
        );
    }
}

/// The reply to a command that panicked.
pub(super) fn internal_fault(id: u64) -> pb::Reply {
    let refusal = pb::Refusal {
        reason: pb::Reason::Internal.into(),
        field: String::new(),
        message: "footfall failed on this command; its log has the details".into(),
    };
    pb::Reply { id, answer: Some(pb::reply::Answer::Refusal(Box::new(refusal))) }
}
