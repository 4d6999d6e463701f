//! The checks, one to a module.

pub(crate) mod doors;
pub(crate) mod doubt;
pub(crate) mod height;
pub(crate) mod solid;
pub(crate) mod speed;
pub(crate) mod stamps;
pub(crate) mod way;
