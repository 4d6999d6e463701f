//! Explanations of scenes in the built-in world, and of the reference vectors.

mod captures;
mod harness;
mod inspection;
mod moves;
mod reports;
mod vectors;
mod walks;
