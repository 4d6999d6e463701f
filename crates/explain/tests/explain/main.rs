//! Explanations of scenes in the built-in world, and of the reference vectors.

mod captures;
mod inspection;
mod moves;
mod reports;
mod stage;
mod vectors;
mod walks;
