//! The questions that the checks ask of the world.

pub(crate) mod cells;
pub(crate) mod faces;
pub(crate) mod placement;
pub(crate) mod probe;
pub(crate) mod shapes;
pub(crate) mod skyline;
pub(crate) mod support;
pub(crate) mod view;
