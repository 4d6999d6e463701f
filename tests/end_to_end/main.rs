//! Tests that start the real binary, and talk gRPC and HTTP to it.

mod captures;
mod command_line;
mod harness;
mod movers;
mod operation;
mod players;
mod refusals;
mod simulation;
mod streams;
mod unary;
mod worlds;
