//! Bytes that many threads can read by position.
//!
//! Files are read, not mapped: a mapped file that is replaced or cut while in use kills the process.

use std::fs::File;
use std::io;

pub(crate) trait Storage: Send + Sync {
    /// Fills `buffer` from `offset`, or fails.
    fn fill(&self, buffer: &mut [u8], offset: u64) -> io::Result<()>;
}

impl Storage for File {
    #[cfg(unix)]
    fn fill(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        std::os::unix::fs::FileExt::read_exact_at(self, buffer, offset)
    }

    #[cfg(windows)]
    fn fill(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        use std::os::windows::fs::FileExt;

        let mut filled = 0;
        while filled < buffer.len() {
            match self.seek_read(&mut buffer[filled..], offset + filled as u64)? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                count => filled += count,
            }
        }
        Ok(())
    }
}

impl Storage for Vec<u8> {
    fn fill(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        let rest = usize::try_from(offset).ok().and_then(|offset| self.get(offset..));
        io::Read::read_exact(&mut rest.unwrap_or_default(), buffer)
    }
}
