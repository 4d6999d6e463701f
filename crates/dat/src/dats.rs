//! Finding and opening the pair of files.

use std::fmt;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use footfall_physics::records::Region;

use crate::container::Container;
use crate::decode;
use crate::error::{OpenError, Refusal};
use crate::ids::REGION;
use crate::role::Role;

/// An open pair of DAT files: a [`Source`](footfall_physics::records::Source) of records.
pub struct Dats {
    pub(crate) portal: Container,
    pub(crate) cell: Container,
    pub(crate) region: Region,
    pub(crate) region_number: u32,
    fingerprints: OnceLock<Result<Fingerprints, OpenError>>,
}

/// The SHA-256 of each whole file in lower-case hex, as `sha256sum` prints it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fingerprints {
    /// That of `client_portal.dat`.
    pub portal: String,
    /// That of `client_cell_1.dat`.
    pub cell: String,
}

impl Dats {
    /// Opens the two files in `dir`, whatever the case of their names. Reads only their headers,
    /// the roots of their directories and the Region.
    pub fn open(dir: &Path) -> Result<Self, OpenError> {
        let paths = list(dir).map_err(|why| why.of(dir))?;
        let open = |role| open_file(locate(dir, &paths, role)?, role);
        Self::new(open(Role::Portal)?, open(Role::Cell)?)
    }

    /// The same for files that are already in memory.
    pub fn from_bytes(portal: Vec<u8>, cell: Vec<u8>) -> Result<Self, OpenError> {
        let open = |bytes: Vec<u8>, role: Role| {
            let length = bytes.len() as u64;
            Container::open(Box::new(bytes), length, role.file_name().into(), role)
        };
        Self::new(open(portal, Role::Portal)?, open(cell, Role::Cell)?)
    }

    fn new(portal: Container, cell: Container) -> Result<Self, OpenError> {
        let refuse = |why| portal.refuse(format_args!("its Region record cannot be read: {why}"));
        let bytes = portal.record(REGION).map_err(refuse)?;
        let bytes = bytes.ok_or_else(|| Refusal::NoRegion.of(&portal.path))?;
        let (region_number, region) = decode::region::region(&bytes).map_err(refuse)?;
        Ok(Self { portal, cell, region, region_number, fingerprints: OnceLock::new() })
    }

    /// Identifies the files. The first call reads both from end to end, which takes seconds on the
    /// game's own, so make it from a thread that may block. Later calls give the same answer at once.
    pub fn fingerprints(&self) -> Result<Fingerprints, OpenError> {
        let hash = |file: &Container| file.sha256().map_err(|e| Refusal::from(e).of(&file.path));
        let both = || Ok(Fingerprints { portal: hash(&self.portal)?, cell: hash(&self.cell)? });
        self.fingerprints.get_or_init(both).clone()
    }

    /// The undecoded bytes of a record of any kind; `None` if it is missing or cannot be read.
    pub fn raw_record(&self, role: Role, id: u32) -> Option<Vec<u8>> {
        self.file(role).record(id).ok().flatten()
    }

    pub(crate) fn file(&self, role: Role) -> &Container {
        match role {
            Role::Portal => &self.portal,
            Role::Cell => &self.cell,
        }
    }
}

impl fmt::Debug for Dats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Dats").field(&self.portal.path).field(&self.cell.path).finish()
    }
}

/// What a folder holds, in descending order, which puts a name in lower case before its twins.
fn list(dir: &Path) -> Result<Vec<PathBuf>, Refusal> {
    if !fs::metadata(dir)?.is_dir() {
        return Err(Refusal::NotAFolder);
    }
    let entries = fs::read_dir(dir)?.map(|entry| entry.map(|entry| entry.path()));
    let mut paths = entries.collect::<Result<Vec<_>, _>>()?;
    paths.sort_unstable_by(|a, b| b.cmp(a));
    Ok(paths)
}

fn locate(dir: &Path, paths: &[PathBuf], role: Role) -> Result<PathBuf, OpenError> {
    let named = |name: &str| {
        paths.iter().find(|path| path.file_name().is_some_and(|n| n.eq_ignore_ascii_case(name)))
    };
    if let Some(path) = named(role.file_name()) {
        return Ok(path.clone());
    }
    let name_before_2005 = if role == Role::Portal { "portal.dat" } else { "cell.dat" };
    let old_file = named(name_before_2005).and_then(|path| open_file(path.clone(), role).err());
    Err(old_file
        .filter(|error| error.refusal == Refusal::WrongEra)
        .unwrap_or_else(|| Refusal::Missing.of(&dir.join(role.file_name()))))
}

fn open_file(path: PathBuf, role: Role) -> Result<Container, OpenError> {
    let open = || {
        // Asked first, because opening a pipe would wait for a writer.
        if !fs::metadata(&path)?.is_file() {
            return Err(Refusal::NotAFile);
        }
        let file = File::open(&path)?;
        Ok((file.metadata()?.len(), file))
    };
    let (length, file) = open().map_err(|why| why.of(&path))?;
    Container::open(Box::new(file), length, path, role)
}
