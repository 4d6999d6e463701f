//! What a setup holds, and what is at a position. Each displays as text, and serialises as JSON.

mod position;
mod setup;

pub use self::position::PositionInfo;
pub use self::setup::SetupInfo;
