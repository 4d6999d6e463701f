//! What a setup holds, and what is at a position. Each displays as text, and serialises as JSON.

mod position;
mod setup;

pub use self::position::Site;
pub use self::setup::Setup;
