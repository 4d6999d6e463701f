//! Tests that start the real binary, and talk gRPC and HTTP to it.

mod access;
mod captures;
mod command_line;
mod failover;
mod harness;
mod isolation;
mod limits;
mod movers;
mod operation;
mod panics;
mod players;
mod record;
mod refusals;
mod simulation;
mod sizes;
mod streams;
mod tls;
mod unary;
#[cfg(target_os = "linux")]
mod unruly;
mod worlds;
