//! One line of a capture.

use footfall_engine::host::{Reply, Request};
use footfall_physics::RuleSet;

use crate::json::{Fault, Fields, Out, Record, record};
use crate::ops::{read_command, write_command};
use crate::results::write_result;
use crate::store::Label;

/// The format that is written, and the newest that is read. New ops and fields do not change it.
pub const FORMAT_VERSION: u32 = 1;

/// What a line says.
#[derive(Clone, Debug, PartialEq)]
pub enum Line {
    /// The start of a capture. Where captures are joined end to end, the world starts afresh.
    Header(Header),
    /// Commands were lost here. The lines that follow restore what they changed.
    Gap {
        /// How many.
        lost: u64,
    },
    /// A command.
    Entry(Entry),
}

/// What a capture was recorded on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header {
    /// The world's name, for people.
    pub world: Option<String>,
    /// The world's rules.
    pub rules: Option<RuleSet>,
    /// The SHA-256 of the portal file, in hex.
    pub portal_sha256: Option<String>,
    /// The SHA-256 of the cell file, in hex.
    pub cell_sha256: Option<String>,
    /// The version of footfall that recorded it, if footfall did.
    pub footfall: Option<String>,
    /// Whether it was recorded on the built-in world.
    pub built_in: bool,
    /// What it is of, if a server recorded it.
    pub capture: Option<Box<Label>>,
}

record!(Header { world?, rules?, portal_sha256?, cell_sha256?, built_in = false, footfall?, capture? });

impl Header {
    /// The line, without its line break.
    pub fn to_line(&self) -> String {
        Out::text(|out| {
            out.put("op", "header").put("version", &FORMAT_VERSION).flatten(self);
        })
    }

    /// A warning, if the header names other data than the files with these digests.
    pub fn other_data(&self, portal_sha256: &str, cell_sha256: &str) -> Option<String> {
        let differs = |recorded: &Option<String>, actual: &str| {
            recorded.as_ref().is_some_and(|recorded| !recorded.eq_ignore_ascii_case(actual))
        };
        if self.built_in {
            return Some("it was recorded on the built-in world, not on DAT files".to_owned());
        }
        let portal = differs(&self.portal_sha256, portal_sha256);
        let files = match (portal, differs(&self.cell_sha256, cell_sha256)) {
            (false, false) => return None,
            (true, false) => "portal file differs",
            (false, true) => "cell file differs",
            (true, true) => "portal and cell files differ",
        };
        Some(format!("it was recorded on other data (the {files}), so results may not match"))
    }
}

/// A command, and what was recorded about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The number of its line, from 1.
    pub line: u64,
    /// A query's name. A line without one gets no answer.
    pub name: Option<String>,
    /// The command. Only a line with a name can be at fault here: it is answered `refused`.
    pub request: Result<Request, Fault>,
    /// The recorded result, as JSON.
    pub result: Option<String>,
    /// How far that result is to be trusted.
    pub mark: Mark,
}

/// How far a recorded result is to be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// An engine should give it.
    Scored,
    /// It is on a knife edge, where rounding decides.
    Fragile,
    /// It is physically wrong.
    Defect,
}

impl Line {
    pub(crate) fn read(number: u64, fields: &Fields) -> Result<Self, Fault> {
        let op = fields.required::<String>("op").map(|op| op.to_ascii_lowercase());
        match op.as_deref() {
            Ok("header") => return read_header(fields).map(Self::Header),
            Ok("gap") => return Ok(Self::Gap { lost: fields.or_default("lost")? }),
            _ => {}
        }
        let name: Option<String> = fields.optional("name")?;
        let request = match op.and_then(|op| read_request(&op, fields)) {
            // Without the change that this line makes, the answers after it would mislead.
            Err(fault) if name.is_none() => return Err(fault),
            request => request,
        };
        let mark = match (fields.raw("defect"), fields.or_default("fragile")?) {
            (Some(_), _) => Mark::Defect,
            (None, true) => Mark::Fragile,
            (None, false) => Mark::Scored,
        };
        let result = fields.raw("result").map(|json| json.get().to_owned());
        Ok(Self::Entry(Entry { line: number, name, request, result, mark }))
    }
}

fn read_header(fields: &Fields) -> Result<Header, Fault> {
    match fields.required("version")? {
        1..=FORMAT_VERSION => Header::read(fields),
        0 => Err(Fault::new("version", "there is no format 0")),
        newer => Err(Fault::new(
            "version",
            format!("format {newer} needs a newer footfall; this one reads up to {FORMAT_VERSION}"),
        )),
    }
}

fn read_request(op: &str, fields: &Fields) -> Result<Request, Fault> {
    Ok(Request {
        command: read_command(op, fields)?,
        instance: fields.or_default("instance")?,
        time: fields.or_default("t")?,
    })
}

/// A command's line, without its line break. A query has a name and its reply.
pub fn request_line(request: &Request, answered: Option<(&str, &Reply)>) -> String {
    Out::text(|out| {
        write_command(&request.command, out);
        out.unless_default("t", &request.time).unless_default("instance", &request.instance);
        if let Some((name, reply)) = answered {
            out.put("name", name).nest("result", |out| write_result(&request.command, reply, out));
        }
    })
}

/// The line that marks where `lost` commands were not recorded.
pub fn gap_line(lost: u64) -> String {
    Out::text(|out| {
        out.put("op", "gap").put("lost", &lost);
    })
}

/// A line of a file of answers, without its line break. `result` is JSON.
pub fn answer_line(name: &str, result: &str) -> String {
    Out::text(|out| {
        out.put("name", name).raw("result", result);
    })
}
