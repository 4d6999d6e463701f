//! Bytes to lines, however the file was saved: gzipped or not, in UTF-8 or in UTF-16 with its BOM,
//! with any line break.

use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

type Bytes = Box<dyn Read + Send>;

const GZIP_MAGIC: [u8; 2] = [0x1F, 0x8B];

/// How a line ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LineEnd {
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
    pub(crate) fn new(mut bytes: Bytes) -> io::Result<Self> {
        let mut start = Vec::new();
        bytes.by_ref().take(GZIP_MAGIC.len() as u64).read_to_end(&mut start)?;
        let is_gzipped = start == GZIP_MAGIC;
        let bytes = Cursor::new(start).chain(bytes);
        let bytes: Bytes =
            if is_gzipped { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) };
        let mut decoding = DecodeReaderBytesBuilder::new();
        decoding.utf8_passthru(true).strip_bom(true);
        Ok(Self { text: BufReader::new(Box::new(decoding.build(bytes))), after_return: false })
    }

    /// Replaces `line` with the next one, which is held to `limit` bytes.
    pub(crate) fn read(&mut self, line: &mut Vec<u8>, limit: usize) -> io::Result<LineEnd> {
        line.clear();
        loop {
            let available = match self.text.fill_buf() {
                Ok([]) => return Ok(LineEnd::End),
                Ok(available) => available,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(LineEnd::Cut),
                Err(error) => return Err(error),
            };
            if std::mem::take(&mut self.after_return) && available[0] == b'\n' {
                self.text.consume(1);
                continue;
            }
            let end = available.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(available.len());
            if line.len() + length > limit {
                return Ok(LineEnd::TooLong);
            }
            line.extend_from_slice(&available[..length]);
            self.after_return = available.get(length) == Some(&b'\r');
            self.text.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(LineEnd::Break);
            }
        }
    }
}
