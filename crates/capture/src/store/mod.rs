//! A server's folder of captures: those that an operator records, and those of rejected reports.

mod folder;
mod queue;
mod segments;
mod violations;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use footfall_engine::host::{Recording, Scope, World};
use footfall_physics::{RuleSet, Rules};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use self::folder::Folder;
pub use self::folder::{Info, Part};
use self::queue::Queue;
pub use self::violations::{Evidence, Violations};
use crate::Header;
pub use crate::label::{Label, Violation};

/// The `[capture]` section of the configuration, whose file explains each key.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The folder, made on first use. Empty means a temporary one, removed at exit.
    pub dir: PathBuf,
    /// The size at which a recording moves on to a new file.
    pub file_bytes: u64,
    /// How many of a recording's newest files are kept.
    pub files: usize,
    /// About how much memory a recording's unwritten commands may take.
    pub queue_bytes: u64,
    /// How many recordings may run at once.
    pub running: usize,
    /// How many recordings are kept, besides those that run.
    pub recordings: usize,
    /// How many captures of rejected reports are kept for each world; 0 saves none.
    pub violations: usize,
    /// How many of those are saved in a second for each world, on average.
    pub violations_per_second: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            dir: "captures".into(),
            file_bytes: 64 << 20,
            files: 8,
            queue_bytes: 64 << 20,
            running: 4,
            recordings: 16,
            violations: 1000,
            violations_per_second: 20,
        }
    }
}

impl Settings {
    /// Refuses values with which no recording could work, naming the key.
    pub fn check(&self) -> Result<(), String> {
        /// Room for the state of a quiet landblock, and some commands.
        const LEAST_BYTES: u64 = 1 << 16;
        let least = [
            ("file_bytes", self.file_bytes, LEAST_BYTES),
            ("queue_bytes", self.queue_bytes, LEAST_BYTES),
            ("files", self.files as u64, 1),
            ("recordings", self.recordings as u64, 1),
        ];
        match least.iter().find(|(_, value, least)| value < least) {
            Some((key, _, least)) => Err(format!("capture.{key}: must be at least {least}")),
            None => Ok(()),
        }
    }
}

/// Why a capture could not be started, stopped or read.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// There is none with this id.
    #[error("id: there is no capture {0:?}")]
    Unknown(String),
    /// It has no such file, or no longer has.
    #[error("file: the capture has no file {0}")]
    UnknownFile(u64),
    /// As many recordings run as may.
    #[error("the limit capture.running = {0} is reached; stop a capture first")]
    TooMany(usize),
    /// The folder cannot be used.
    #[error("capture.dir: cannot use {}: {cause}", path.display())]
    Io {
        /// The folder, or the file in it.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

/// Gives the fields of a header that say what the data is. It may block, and is only ever called
/// from a thread that writes.
pub type DescribeData = dyn Fn() -> Header + Send + Sync;

/// The captures of one server. Its calls touch the disk, so they may block.
pub struct Captures {
    folder: Arc<Folder>,
    violations: Violations,
    running: Mutex<BTreeMap<String, Running>>,
}

struct Running {
    queue: Arc<Queue>,
    writer: JoinHandle<()>,
}

impl Running {
    fn finish(self) {
        self.queue.close();
        // A writer that panicked has said so already.
        let _ = self.writer.join();
    }
}

impl Captures {
    /// Finds the captures that earlier runs left in the folder. The server's `port` tells its own from
    /// those of others.
    pub fn open(settings: Settings, port: u16, data: Box<DescribeData>) -> Self {
        let folder = Arc::new(Folder::open(settings, port, data));
        let violations = Violations::new(Arc::clone(&folder));
        Self { folder, violations, running: Mutex::default() }
    }

    /// What saves rejected reports.
    pub fn violations(&self) -> &Violations {
        &self.violations
    }

    /// Records a world from now until [`Self::stop`], or until the world is dropped.
    pub fn start(&self, world: &Arc<World>, scope: Scope) -> Result<Info, StoreError> {
        let settings = &self.folder.settings;
        let mut running = self.running.lock();
        running.retain(|_, recording| !recording.writer.is_finished());
        if running.len() >= settings.running {
            return Err(StoreError::TooMany(settings.running));
        }
        let info =
            self.folder.own(Info { running: true, ..Info::new(world, Label::new(scope, None)) })?;
        let segments = segments::Segments::create(Arc::clone(&self.folder), info.clone())?;
        let queue = Arc::new(Queue::new(settings));
        let recording = Recording::start(world, scope, queue.clone());
        let (world, queued) = (Arc::clone(world), Arc::clone(&queue));
        let writer = thread::Builder::new()
            .name("capture".into())
            .spawn(move || segments.write_until_closed(&queued, &world, recording))
            .map_err(|cause| StoreError::Io { path: settings.dir.clone(), cause })?;
        running.insert(info.label.id.clone(), Running { queue, writer });
        tracing::info!(id = info.label.id, world = info.world, "capture started");
        Ok(info)
    }

    /// Ends a recording, if it has not ended, and waits until all of it is written.
    pub fn stop(&self, id: &str) -> Result<Info, StoreError> {
        let running = self.running.lock().remove(id);
        running.into_iter().for_each(Running::finish);
        self.find(id)
    }

    /// Ends every recording, and writes all that waits.
    pub fn stop_all(&self) {
        std::mem::take(&mut *self.running.lock()).into_values().for_each(Running::finish);
        self.violations.finish();
    }

    /// Every capture that is kept, oldest first.
    pub fn list(&self) -> Vec<Info> {
        self.folder.list()
    }

    /// The capture with this id.
    pub fn find(&self, id: &str) -> Result<Info, StoreError> {
        self.folder.find(id).ok_or_else(|| StoreError::Unknown(id.to_owned()))
    }

    /// All of a capture that has one file, as a violation's has.
    pub fn whole(&self, id: &str) -> Result<Vec<u8>, StoreError> {
        self.read(id, 1, 0, u64::MAX)
    }

    /// At `most` so many bytes of the whole lines of a capture's file, from `offset` on.
    pub fn read(&self, id: &str, file: u64, offset: u64, most: u64) -> Result<Vec<u8>, StoreError> {
        let part = self.find(id)?.files.into_iter().find(|part| part.number == file);
        let length = part.ok_or(StoreError::UnknownFile(file))?.bytes;
        let (path, start) = (self.folder.path(id, file)?, offset.min(length));
        let read = || {
            let (mut file, mut bytes) = (File::open(&path)?, Vec::new());
            file.seek(SeekFrom::Start(start))?;
            file.take(most.min(length - start)).read_to_end(&mut bytes)?;
            Ok(bytes)
        };
        read().map_err(|cause| StoreError::Io { path: path.clone(), cause })
    }
}

impl Drop for Captures {
    fn drop(&mut self) {
        self.stop_all();
    }
}

fn rule_set(rules: &Rules) -> Option<RuleSet> {
    [RuleSet::Retail, RuleSet::Ace].into_iter().find(|&set| Rules::from(set) == *rules)
}
