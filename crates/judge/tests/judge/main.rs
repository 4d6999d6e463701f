//! The judge in live worlds under the retail rules: single reports, and clients in a closed loop.

mod checks;
mod client;
mod closed_loop;
mod court;
mod game;
mod loopholes;
mod policy;
mod repeatable;
