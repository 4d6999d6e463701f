//! What a store's user keeps in it.

/// The user's own data beside each object, landblock and instance.
///
/// The store creates, locks, moves and drops each with its owner, and never reads it.
pub trait Attachments: 'static {
    /// Beside each registered object.
    type Object: Default + Send;
    /// Beside each landblock of an instance. It is reset when the landblock is overwritten.
    type Landblock: Default + Send;
    /// Beside each instance.
    type Instance: Default + Send + Sync;
}
