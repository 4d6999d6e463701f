//! The simulation as its callers meet it: orders and ticks in, positions and events out.

mod bodies;
mod crowds;
mod doors;
mod followers;
mod rescues;
mod stoops;
mod test_simulation;
mod threads;
mod turns;
mod walks;
mod watch;
