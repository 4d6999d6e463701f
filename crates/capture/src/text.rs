//! Bytes to lines, however the file was saved: gzipped or not, in UTF-8 or UTF-16, with any line
//! break.

use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

type Bytes = Box<dyn Read + Send>;

const GZIP_MAGIC: [u8; 2] = [0x1F, 0x8B];

/// How a line ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    /// With a line break.
    Break,
    /// With the file.
    End,
    /// With the file, in the middle of its compressed stream.
    Cut,
    /// It did not, within the limit.
    TooLong,
}

pub(crate) struct Lines {
    text: BufReader<Bytes>,
    /// Whether the last line ended with CR, so that an LF now is part of the same break.
    after_return: bool,
}

impl Lines {
    pub(crate) fn new(bytes: Bytes) -> io::Result<Self> {
        let (mut start, mut bytes) = peek(bytes)?;
        if start == GZIP_MAGIC {
            (start, bytes) = peek(Box::new(MultiGzDecoder::new(bytes)))?;
        }
        // JSON starts with an ASCII character, so its zero half gives away UTF-16 without a BOM.
        let encoding = match start[..] {
            [1..=0x7F, 0] => Some(UTF_16LE),
            [0, 1..=0x7F] => Some(UTF_16BE),
            _ => None,
        };
        let mut decoding = DecodeReaderBytesBuilder::new();
        decoding.encoding(encoding).utf8_passthru(true).strip_bom(true);
        Ok(Self { text: BufReader::new(Box::new(decoding.build(bytes))), after_return: false })
    }

    /// Replaces `line` with the next one, which is held to `limit` bytes.
    pub(crate) fn read(&mut self, line: &mut Vec<u8>, limit: usize) -> io::Result<Ending> {
        line.clear();
        loop {
            let available = match self.text.fill_buf() {
                Ok([]) => return Ok(Ending::End),
                Ok(available) => available,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(Ending::Cut),
                Err(error) => return Err(error),
            };
            if std::mem::take(&mut self.after_return) && available[0] == b'\n' {
                self.text.consume(1);
                continue;
            }
            let end = available.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(available.len());
            if line.len() + length > limit {
                return Ok(Ending::TooLong);
            }
            line.extend_from_slice(&available[..length]);
            self.after_return = available.get(length) == Some(&b'\r');
            self.text.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(Ending::Break);
            }
        }
    }
}

/// The first two bytes, and the stream with them put back.
fn peek(mut bytes: Bytes) -> io::Result<(Vec<u8>, Bytes)> {
    let mut start = Vec::new();
    bytes.by_ref().take(2).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(bytes))))
}
