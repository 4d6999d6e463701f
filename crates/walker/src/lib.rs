//! Bodies that walk to a goal by themselves.
//!
//! Internal to footfall; its API may change in any release. Like the physics it is pure: time and
//! the scene are arguments, and planning is measured in moves of the pipeline, never in seconds.
//!
//! Each tick a [`Walker`] may [`plan`](Walker::plan), and then proposes a [`Step`]. Its owner
//! commits that to the world, and tells the walker with [`accept`](Walker::accept).

mod crowd;
mod ending;
mod follow;
mod goal;
mod lane;
mod plan;
mod route;
mod steer;
mod stepper;
mod turns;
mod walker;

pub use crate::ending::{ARRIVAL_RADIUS, Cause, Ending};
pub use crate::follow::{Step, WalkProgress};
pub use crate::goal::{Goal, Target};
pub use crate::plan::SharedRoutes;
pub use crate::stepper::{is_supported, object_radius};
pub use crate::turns::take_turns;
pub use crate::walker::Walker;
