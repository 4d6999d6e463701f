//! What is counted of a player from one report to the next. None of it looks at geometry.

pub(crate) mod doubts;
pub(crate) mod glide;
pub(crate) mod keys;
pub(crate) mod link;
pub(crate) mod stamps;
pub(crate) mod time;
