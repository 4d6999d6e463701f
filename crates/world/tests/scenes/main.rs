//! The game's rules as scenes, on geometry that each test builds for itself.

mod borders;
mod bounded;
mod camera;
mod doors;
mod holtburg;
mod instances;
mod island;
mod obstacles;
mod perches;
mod properties;
mod recording;
mod rooms;
mod stage;
mod switches;
mod threads;
