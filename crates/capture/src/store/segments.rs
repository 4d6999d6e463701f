//! The thread that writes a recording: each segment to a file of its own.

use std::sync::Arc;

use footfall_engine::host::{Command, Recording, Reply, World};

use super::StoreError;
use super::folder::{Folder, Info, Part};
use super::queue::{Queue, QueuedCommand};
use crate::{gap_line, request_line};

/// Commands written at once. Their room in the queue is freed as soon as they are.
const CHUNK: usize = 1024;

pub(super) struct Segments {
    folder: Arc<Folder>,
    info: Info,
    /// The lines that have a name so far. The count is the name.
    queries: u64,
}

impl Segments {
    /// Tries the first file, so that a folder that cannot be written is found out at once.
    pub(super) fn create(folder: Arc<Folder>, info: Info) -> Result<Self, StoreError> {
        folder.append(&info.label.id, 1, "").1?;
        folder.publish(&info);
        Ok(Self { folder, info, queries: 0 })
    }

    pub(super) fn write_until_closed(mut self, queue: &Queue, world: &World, recording: Recording) {
        let written = self.write_all(queue, world);
        queue.close();
        drop(recording);
        let Info { label, commands, lost, .. } = &self.info;
        match &written {
            Ok(()) => tracing::info!(id = label.id, commands, lost, "capture ended"),
            Err(error) => tracing::error!(id = label.id, %error, "capture failed"),
        }
        (self.info.running, self.info.error) = (false, written.err().map(|e| e.to_string()));
        self.folder.publish(&self.info);
        self.folder.prune_recordings();
    }

    fn write_all(&mut self, queue: &Queue, world: &World) -> Result<(), StoreError> {
        queue.written(1, 0, self.append(1, "", &[])?);
        loop {
            if world.is_closed() {
                queue.close();
            }
            let collection = queue.collect();
            let by_segment = collection.commands.chunk_by(|a, b| a.segment == b.segment);
            for commands in by_segment.flat_map(|commands| commands.chunks(CHUNK)) {
                let (segment, (text, ends)) = (commands[0].segment, self.lines(commands));
                let weight = commands.iter().map(|command| command.weight).sum();
                queue.written(segment, weight, self.append(segment, &text, &ends)?);
            }
            if collection.is_last {
                let gap = self.gap(queue.lost_at_the_end());
                let last = self.info.files.last().map_or(1, |part| part.number);
                return self.append(last, &gap, &[]).map(drop);
            }
        }
    }

    /// Their lines, and the offset at which each that counts as a command ends.
    fn lines(&mut self, commands: &[QueuedCommand]) -> (String, Vec<usize>) {
        let (mut text, mut ends) = (String::new(), Vec::new());
        for QueuedCommand { request, reply, lost, .. } in commands {
            text += &self.gap(*lost);
            text += &if *reply == Reply::Done {
                request_line(request, None)
            } else {
                self.queries += 1;
                request_line(request, Some((&self.queries.to_string(), reply)))
            };
            text.push('\n');
            if !matches!(request.command, Command::Restore(_)) {
                ends.push(text.len());
            }
        }
        (text, ends)
    }

    fn gap(&mut self, lost: u64) -> String {
        self.info.lost += lost;
        if lost > 0 { gap_line(lost) + "\n" } else { String::new() }
    }

    /// Adds text to a segment's file, and returns by how much that has grown. A command that began just
    /// before a change of segment ends after it, so this need not be the newest.
    fn append(&mut self, segment: u64, text: &str, ends: &[usize]) -> Result<u64, StoreError> {
        let newest = self.info.files.last().map_or(segment, |part| part.number.max(segment));
        let kept = self.folder.settings.files as u64;
        if segment + kept <= newest {
            self.info.commands += ends.len() as u64;
            return Ok(0);
        }
        let found = self.info.files.binary_search_by_key(&segment, |part| part.number);
        let header = if found.is_err() { self.folder.header(&self.info) } else { String::new() };
        let (Info { label, files, commands, .. }, start) = (&mut self.info, header.len());
        let (bytes, appended) = self.folder.append(&label.id, segment, &(header + text));
        *commands += ends.partition_point(|end| (start + end) as u64 <= bytes) as u64;
        match found {
            Ok(index) => files[index].bytes += bytes,
            Err(index) if bytes > 0 => files.insert(index, Part { number: segment, bytes }),
            Err(_) => {}
        }
        appended?;
        let old = files.extract_if(.., |part| part.number + kept <= newest);
        old.for_each(|part| self.folder.delete(&label.id, part));
        self.folder.publish(&self.info);
        Ok(bytes)
    }
}
