//! Why a file is refused, and why a part of one cannot be read.

use std::io;
use std::path::{Path, PathBuf};

use crate::role::Role;

/// A folder or file that cannot be used at all.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} {refusal}", path.display())]
pub struct OpenError {
    /// The file or folder at fault.
    pub path: PathBuf,
    /// What is wrong with it.
    pub refusal: Refusal,
}

/// What is wrong with a file. Each displays as the rest of a sentence that begins with its name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message is the description")]
pub enum Refusal {
    #[error("is missing")]
    Missing,
    #[error("is not a folder; name the folder that holds client_portal.dat and client_cell_1.dat")]
    NotAFolder,
    #[error("is not a file")]
    NotAFile,
    #[error("cannot be read: {0}")]
    Unreadable(String),
    #[error("is empty")]
    Empty,
    #[error("is cut off or is not a DAT file: its {0} bytes are too few for a header")]
    TooShort(u64),
    #[error("is not a DAT file")]
    NotADat,
    #[error("is from before Throne of Destiny (June 2005), whose format footfall does not read")]
    WrongEra,
    #[error("is cut off: it has {actual} of its {expected} bytes; copy or download it again")]
    CutOff { actual: u64, expected: u32 },
    #[error("is a language file (client_local_English.dat), which holds no world")]
    Language,
    #[error("is the high-resolution texture file (client_highres.dat), which holds no world")]
    HighResolution,
    #[error("holds the data of {}: the files are swapped or misnamed", .0.file_name())]
    Swapped(Role),
    #[error("holds data set {0}, which is neither the portal file's (1) nor the cell file's (2)")]
    UnknownDataSet(u32),
    #[error("is not a world: it has no Region record (0x13000000)")]
    NoRegion,
    #[error("is damaged: {0}")]
    Damaged(String),
}

impl Refusal {
    pub(crate) fn of(self, path: &Path) -> OpenError {
        OpenError { path: path.to_owned(), refusal: self }
    }
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::Missing,
            _ => Self::Unreadable(error.to_string()),
        }
    }
}

/// What is wrong with one record or directory node.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Damage(pub(crate) String);

impl From<io::Error> for Damage {
    fn from(error: io::Error) -> Self {
        Self(format!("reading it failed: {error}"))
    }
}

/// Makes a [`Damage`] from the arguments of `format!`.
macro_rules! damage {
    ($($arguments:tt)*) => { $crate::error::Damage(format!($($arguments)*)) };
}
pub(crate) use damage;
