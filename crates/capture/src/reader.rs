//! Reads a capture a line at a time.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use footfall_json::brief;
use serde::de::IgnoredAny;

use crate::line::Line;
use crate::text::{LineEnd, Lines};

/// The default limit on a line, in bytes. A landblock of 10,000 objects takes about 3 MB.
pub const MAX_LINE_BYTES: usize = 32 << 20;

/// Why a capture cannot be read any further. Displays as `file:line: field: cause`.
#[derive(Debug, thiserror::Error)]
#[error("{file}{}: {why}", line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct ReadError {
    file: String,
    line: Option<u64>,
    why: String,
}

impl ReadError {
    fn opening(file: &str, error: &io::Error) -> Self {
        let why = match error.kind() {
            ErrorKind::UnexpectedEof => "is cut off before its first line".to_owned(),
            _ => error.to_string(),
        };
        Self { file: file.to_owned(), line: None, why }
    }
}

/// The lines of a capture, in order. It ends after the first error.
pub struct Reader {
    file: String,
    lines: Lines,
    max_line_bytes: usize,
    buffer: Vec<u8>,
    /// The number of the line in `buffer`.
    number: u64,
    /// The number of the last line that was read whole.
    last_whole: Option<u64>,
    finished: bool,
    cut_off: bool,
}

impl Reader {
    /// Opens a file, plain or gzipped whatever its name. `-` is standard input.
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        if path == Path::new("-") {
            return Self::new("standard input", io::stdin());
        }
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| ReadError::opening(&name, &error))?;
        Self::new(&name, file)
    }

    /// Reads from anything. `file` is what messages call it.
    pub fn new(file: &str, bytes: impl Read + Send + 'static) -> Result<Self, ReadError> {
        Ok(Self {
            file: file.to_owned(),
            lines: Lines::new(Box::new(bytes)).map_err(|error| ReadError::opening(file, &error))?,
            max_line_bytes: MAX_LINE_BYTES,
            buffer: Vec::new(),
            number: 0,
            last_whole: None,
            finished: false,
            cut_off: false,
        })
    }

    /// Sets the limit on a line's length.
    #[must_use]
    pub fn max_line_bytes(self, max_line_bytes: usize) -> Self {
        Self { max_line_bytes, ..self }
    }

    /// What messages call the file.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Once it has ended: a warning, if the file stopped short, as after a crash.
    pub fn cut_off(&self) -> Option<String> {
        let last = self.last_whole.filter(|_| self.cut_off)?;
        Some(format!("{}: cut off after line {last}; read up to there", self.file))
    }

    fn next_line(&mut self) -> Result<Option<Line>, String> {
        while !self.finished {
            self.number += 1;
            let limit = self.max_line_bytes;
            let ending = self.lines.read(&mut self.buffer, limit).map_err(|e| e.to_string())?;
            if ending == LineEnd::TooLong {
                return Err(format!("the line is longer than the limit max-line-bytes = {limit}"));
            }
            self.finished = ending != LineEnd::Break;
            self.cut_off = ending == LineEnd::Cut;
            if let Some(line) = self.decode()? {
                self.last_whole = Some(self.number);
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    /// The line in the buffer, unless it is blank or is the stump of the last.
    fn decode(&mut self) -> Result<Option<Line>, String> {
        let text = match str::from_utf8(&self.buffer) {
            Ok(text) => text,
            Err(error) if self.finished && error.error_len().is_none() => return Ok(self.stump()),
            Err(_) => return Err("not UTF-8 or UTF-16 text".to_owned()),
        };
        // A BOM starts each of several files that were joined; a crash can leave zeros at the end.
        let padding = |c: char| c.is_whitespace() || matches!(c, '\u{FEFF}' | '\0' | '\u{1A}');
        let text = text.trim_matches(padding);
        // UTF-16 that is cut inside a character decodes with a replacement for it.
        let text = if self.finished { text.trim_end_matches('\u{FFFD}') } else { text };
        if text.is_empty() {
            return Ok(None);
        }
        if !text.starts_with('{') {
            return Err(format!(
                "expected a JSON object on each line, found {:?}",
                brief(text, 40)
            ));
        }
        match serde_json::from_str(text) {
            Ok(IgnoredAny) => {
                Line::read(self.number, text).map(Some).map_err(|fault| fault.to_string())
            }
            Err(error) if self.finished && is_unfinished(text, &error) => Ok(self.stump()),
            Err(error) => Err(not_json(&error)),
        }
    }

    fn stump(&mut self) -> Option<Line> {
        self.cut_off = true;
        None
    }
}

/// Whether the text was sound until it ran out. The parser calls half a number invalid.
fn is_unfinished(text: &str, error: &serde_json::Error) -> bool {
    let in_number = error.column() >= text.len() && text.ends_with(['-', '+', '.', 'e', 'E']);
    error.is_eof() || in_number
}

fn not_json(error: &serde_json::Error) -> String {
    if error.is_eof() {
        return "the object does not end on its line; a capture has one on each".to_owned();
    }
    format!("not JSON: {}", error.to_string().replace("at line 1 column", "at column"))
}

impl Iterator for Reader {
    type Item = Result<Line, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.finished {
            return None;
        }
        let (line, why) = match self.next_line() {
            Ok(Some(line)) => return Some(Ok(line)),
            Ok(None) if self.last_whole.is_some() => return None,
            Ok(None) if self.cut_off => (None, "is cut off within its first line".to_owned()),
            Ok(None) => (None, "is empty".to_owned()),
            Err(why) => (Some(self.number), why),
        };
        self.finished = true;
        Some(Err(ReadError { file: self.file.clone(), line, why }))
    }
}
