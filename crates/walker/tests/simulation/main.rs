//! The simulation as its callers meet it: orders and ticks in, positions and events out.

mod bodies;
mod crowds;
mod doors;
mod rescues;
mod stage;
mod stoops;
mod threads;
mod trips;
mod walks;
mod watch;
