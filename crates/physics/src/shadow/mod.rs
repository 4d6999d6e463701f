//! Shadows: an object can be hit only from the cells on whose lists it stands.

mod footprint;
mod list;
mod registry;

pub(crate) use footprint::{Footprint, Probe};
pub(crate) use list::ShadowList;
pub use registry::Registry;
