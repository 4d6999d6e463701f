//! Bounds on what a store holds and does.

/// A transaction that would pass one is refused, naming it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StoreLimits {
    /// The longest move or sweep, in metres.
    pub move_length: f32,
    /// Instances.
    pub instances: usize,
    /// Objects, over all instances.
    pub objects: usize,
}
