//! Where a run's random choices come from.

/// Small, quick, and the same on every platform.
pub(crate) type ActorRng = rand::rngs::Xoshiro128PlusPlus;
