//! Shadows: an object can be hit only from the cells on whose lists it stands.

mod list;
mod registry;

pub(crate) use list::ShadowList;
pub use registry::Registry;
