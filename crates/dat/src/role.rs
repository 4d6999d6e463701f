//! The two files.

/// Which of the two files is meant. Each has ids of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Models, room shapes and the tables for the whole map.
    Portal,
    /// Terrain, and where rooms and buildings stand.
    Cell,
}

impl Role {
    /// The name that the game gives the file.
    pub const fn file_name(self) -> &'static str {
        match self {
            Self::Portal => "client_portal.dat",
            Self::Cell => "client_cell_1.dat",
        }
    }
}
