//! The simulation as its callers meet it: orders and ticks in, positions and events out.

mod bodies;
mod crowds;
mod doors;
mod rescues;
mod stoops;
mod test_simulation;
mod threads;
mod walks;
mod watch;
