//! The files of the captures, and the bounds on how many are kept.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use footfall_engine::host::World;
use footfall_physics::RuleSet;
use parking_lot::Mutex;
use tempfile::TempDir;

use super::{DescribeData, Label, Settings, StoreError, rule_set};
use crate::{Header, Line, Reader};

/// A capture, as it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Info {
    /// What it is of.
    pub label: Label,
    /// The world's name.
    pub world: String,
    /// The world's rules.
    pub rules: Option<RuleSet>,
    /// Whether it is still recording.
    pub running: bool,
    /// Why it ended early, if it did.
    pub error: Option<String>,
    /// Commands written since this server started.
    pub commands: u64,
    /// Commands that found no room in the queue, likewise.
    pub lost: u64,
    /// The files that are kept, oldest first.
    pub files: Vec<Part>,
}

/// One file of a capture. It replays alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    /// From 1.
    pub number: u64,
    /// Its length.
    pub bytes: u64,
}

impl Info {
    pub(super) fn new(world: &World, label: Label) -> Self {
        Self::ended(label, world.name().to_owned(), rule_set(world.rules()))
    }

    fn ended(label: Label, world: String, rules: Option<RuleSet>) -> Self {
        let (running, error, commands, lost, files) = Default::default();
        Self { label, world, rules, running, error, commands, lost, files }
    }
}

/// One more than the highest port.
const PORTS: u32 = 1 << 16;

pub(super) struct Folder {
    pub(super) settings: Settings,
    port: u16,
    data: Box<DescribeData>,
    temporary: Mutex<Option<TempDir>>,
    /// This server's number among those that share the folder, and the locked file that keeps it.
    number: Mutex<Option<(u32, File)>>,
    captures: Mutex<BTreeMap<String, Info>>,
}

impl Folder {
    pub(super) fn open(settings: Settings, port: u16, data: Box<DescribeData>) -> Self {
        let mut captures = BTreeMap::<String, Info>::new();
        let entries = fs::read_dir(&settings.dir).into_iter().flatten().flatten();
        for (info, part) in entries.filter_map(|entry| recognise(&entry.path())) {
            captures.entry(info.label.id.clone()).or_insert(info).files.push(part);
        }
        captures.values_mut().for_each(|info| info.files.sort_by_key(|part| part.number));
        let (temporary, number) = Default::default();
        let folder =
            Self { settings, port, data, temporary, number, captures: Mutex::new(captures) };
        if !folder.captures.lock().is_empty() {
            // Takes back its number before a server on the same port can. A failure shows at the first capture.
            let _ = folder.server_number();
        }
        folder
    }

    /// A new capture of this server's.
    pub(super) fn own(&self, mut info: Info) -> Result<Info, StoreError> {
        info.label.server = Some(self.server_number()?);
        Ok(info)
    }

    /// Its port, which a restart does not change, or else the next number above the ports that no
    /// running server has.
    fn server_number(&self) -> Result<u32, StoreError> {
        let (mut held, mut number) = (self.number.lock(), u32::from(self.port));
        while held.is_none() {
            let path = self.dir()?.join(format!("server-{number}.lock"));
            let lock = || -> io::Result<Option<File>> {
                path.parent().map(fs::create_dir_all).transpose()?;
                let file = File::options().create(true).append(true).read(true).open(&path)?;
                match file.try_lock() {
                    Err(TryLockError::WouldBlock) => Ok(None),
                    locked => Ok(locked.map(|()| Some(file))?),
                }
            };
            let file = lock().map_err(|cause| StoreError::Io { path: path.clone(), cause })?;
            (*held, number) = (file.map(|file| (number, file)), number + PORTS);
        }
        Ok(held.as_ref().map_or(0, |&(number, _)| number))
    }

    /// Tells this server's captures from those of others. One with no number is nobody's, and so is kept.
    fn is_own(&self) -> impl Fn(&Info) -> bool {
        let own = self.number.lock().as_ref().map(|&(number, _)| number);
        move |info| own.is_some() && info.label.server == own
    }

    pub(super) fn list(&self) -> Vec<Info> {
        let mut all: Vec<_> = self.captures.lock().values().cloned().collect();
        all.sort_by(|a, b| a.label.started.total_cmp(&b.label.started));
        all
    }

    pub(super) fn find(&self, id: &str) -> Option<Info> {
        self.captures.lock().get(id).cloned()
    }

    /// Lists a capture, in place of what was known of it.
    pub(super) fn publish(&self, info: &Info) {
        self.captures.lock().insert(info.label.id.clone(), info.clone());
    }

    /// The first line of each of a capture's files, with its line break.
    pub(super) fn header(&self, info: &Info) -> String {
        let header = Header {
            world: Some(info.world.clone()),
            rules: info.rules,
            footfall: Some(env!("CARGO_PKG_VERSION").to_owned()),
            capture: Some(Box::new(info.label.clone())),
            ..(self.data)()
        };
        header.to_line() + "\n"
    }

    pub(super) fn path(&self, id: &str, number: u64) -> Result<PathBuf, StoreError> {
        Ok(self.dir()?.join(file_name(id, number)))
    }

    fn dir(&self) -> Result<PathBuf, StoreError> {
        if !self.settings.dir.as_os_str().is_empty() {
            return Ok(self.settings.dir.clone());
        }
        let mut temporary = self.temporary.lock();
        let dir = match &mut *temporary {
            Some(dir) => dir,
            none => none.insert(
                TempDir::with_prefix("footfall-captures-")
                    .map_err(|cause| StoreError::Io { path: std::env::temp_dir(), cause })?,
            ),
        };
        Ok(dir.path().into())
    }

    /// Adds lines to a file of a capture, which is made if need be. Returns how many of their bytes it
    /// now has. If the disk takes only some, the whole lines among those stay, and no empty file does.
    pub(super) fn append(
        &self,
        id: &str,
        number: u64,
        text: &str,
    ) -> (u64, Result<(), StoreError>) {
        let path = match self.path(id, number) {
            Ok(path) => path,
            Err(error) => return (0, Err(error)),
        };
        let mut kept = 0;
        let mut append = || -> io::Result<()> {
            path.parent().map(fs::create_dir_all).transpose()?;
            let mut file = File::options().create(true).write(true).truncate(false).open(&path)?;
            let before = file.seek(SeekFrom::End(0))?;
            let written = file.write_all(text.as_bytes());
            let taken = &text.as_bytes()[..(file.stream_position()? - before) as usize];
            kept = taken.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end as u64 + 1);
            match (&written, before + kept) {
                (_, 0) => fs::remove_file(&path)?,
                (Err(_), length) => file.set_len(length)?,
                (Ok(()), _) => {}
            }
            written
        };
        let appended = append().map_err(|cause| StoreError::Io { path: path.clone(), cause });
        (kept, appended)
    }

    pub(super) fn delete(&self, id: &str, part: Part) {
        if let Ok(path) = self.path(id, part.number)
            && let Err(error) = fs::remove_file(&path)
            && error.kind() != io::ErrorKind::NotFound
        {
            tracing::warn!(path = %path.display(), %error, "cannot delete an old capture");
        }
    }

    /// Deletes the oldest recordings past the limit.
    pub(super) fn prune_recordings(&self) {
        let (mut ended, is_own) = (self.list(), self.is_own());
        ended.retain(|info| is_own(info) && !info.running && info.label.violation.is_none());
        // One that could write nothing must not push out one that did.
        let (empty, written): (Vec<_>, Vec<_>) =
            ended.iter().partition(|info| info.files.is_empty());
        for kind in [empty, written] {
            let excess = kind.len().saturating_sub(self.settings.recordings);
            kind[..excess].iter().for_each(|info| self.forget(&info.label.id));
        }
    }

    /// Deletes a world's violations past the limit: each time the oldest of the player who has the most, so
    /// that no player can push out the evidence about another.
    pub(super) fn prune_violations(&self, world: &str) {
        while let Some(id) = self.spare_violation(world) {
            self.forget(&id);
        }
    }

    fn spare_violation(&self, world: &str) -> Option<String> {
        let is_own = self.is_own();
        let captures = self.captures.lock();
        let violations = || {
            captures.values().filter(|info| {
                is_own(info) && info.label.violation.is_some() && info.world == world
            })
        };
        if violations().count() <= self.settings.violations {
            return None;
        }
        let mut counts = BTreeMap::<_, usize>::new();
        violations().for_each(|v| *counts.entry(v.label.scope.object).or_default() += 1);
        let rank = |v: &&Info| (Reverse(counts[&v.label.scope.object]), v.label.started.to_bits());
        violations().min_by_key(rank).map(|info| info.label.id.clone())
    }

    fn forget(&self, id: &str) {
        let forgotten = self.captures.lock().remove(id);
        forgotten.iter().flat_map(|info| &info.files).for_each(|&part| self.delete(id, part));
    }
}

fn file_name(id: &str, number: u64) -> String {
    format!("{id}.{number:04}.jsonl")
}

/// The capture that a file is part of, if it has the very name that a server gave it. Any other file
/// is someone else's, and is never listed or deleted.
fn recognise(path: &Path) -> Option<(Info, Part)> {
    let name = path.file_name()?.to_str()?;
    let number = name.strip_suffix(".jsonl")?.rsplit_once('.')?.1.parse().ok()?;
    let Line::Header(header) = Reader::open(path).ok()?.next()?.ok()? else { return None };
    let label = *header.capture.filter(|label| file_name(&label.id, number) == name)?;
    let part = Part { number, bytes: path.metadata().ok()?.len() };
    Some((Info::ended(label, header.world?, header.rules), part))
}
