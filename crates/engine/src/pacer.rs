//! Letting a host share out the time of long work, and end it early.

use footfall_world::Refusal;

/// Asked between short pieces of a search, a walk or a tick, with no landblock locked.
pub trait Pacer {
    /// Whether the work is still wanted. It may block while other work has its turn.
    fn proceed(&self) -> bool;
}

/// Lets the work run to its end.
pub struct Unpaced;

impl Pacer for Unpaced {
    fn proceed(&self) -> bool {
        true
    }
}

/// Ends the work unless it is still wanted. Nobody is left to read the refusal.
pub(crate) fn proceed(pacer: &dyn Pacer) -> Result<(), Refusal> {
    pacer.proceed().then_some(()).ok_or_else(|| Refusal::Denied("its caller has gone".into()))
}
