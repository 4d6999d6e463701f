//! Writes the sample DAT files into the folder that is its argument, for tests in other languages.

use std::io;

fn main() -> io::Result<()> {
    let dir = std::env::args_os().nth(1).ok_or_else(|| io::Error::other("name a folder"))?;
    footfall_dat_testkit::Pair::sample().write(dir.as_ref())
}
