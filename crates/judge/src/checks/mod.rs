//! The checks that look at a stride. Each returns what it has found, and changes nothing.

pub(crate) mod height;
pub(crate) mod solid;
pub(crate) mod speed;
pub(crate) mod way;
