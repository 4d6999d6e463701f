//! Rows of text, printed in columns or as CSV.

use std::io::{self, Write};

use tabwriter::TabWriter;

/// Each row has a cell for each heading.
pub(crate) struct Table {
    pub(crate) headings: &'static [&'static str],
    pub(crate) rows: Vec<Vec<String>>,
}

impl Table {
    /// In columns. Nothing in a cell can end its line or steer a terminal.
    pub(crate) fn print(&self, out: impl Write) -> io::Result<()> {
        let mut out = TabWriter::new(out);
        writeln!(out, "{}", self.headings.join("\t").to_uppercase())?;
        for row in &self.rows {
            let cells: Vec<_> = row.iter().map(|it| it.replace(char::is_control, " ")).collect();
            writeln!(out, "{}", cells.join("\t"))?;
        }
        out.flush()
    }

    /// With a byte order mark, without which Excel does not read it as UTF-8.
    pub(crate) fn print_csv(&self, mut out: impl Write) -> io::Result<()> {
        let mut csv = csv::Writer::from_writer("\u{FEFF}".as_bytes().to_vec());
        csv.write_record(self.headings)?;
        for row in &self.rows {
            csv.write_record(row.iter().map(|cell| never_a_formula(cell)))?;
        }
        out.write_all(&csv.into_inner().map_err(|error| error.into_error())?)
    }
}

/// A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first.
fn never_a_formula(cell: &str) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{cell}") } else { cell.to_owned() }
}
