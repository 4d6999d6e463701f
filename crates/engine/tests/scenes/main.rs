//! The game's rules as scenes, on geometry that each test builds for itself.

mod borders;
mod bounded;
mod camera;
mod doors;
mod driving;
mod edge_traps;
mod holtburg;
mod instances;
mod island;
mod obstacles;
mod properties;
mod recording;
mod rooms;
mod switches;
mod test_scene;
mod threads;
