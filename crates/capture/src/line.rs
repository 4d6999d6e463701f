//! One line of a capture.

use footfall_engine::host::{InstanceId, Reply, Request};
use footfall_json::{Fault, Json, command_json, read, read_command, record, result_json, write};
use footfall_physics::RuleSet;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::label::Label;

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

record!(Header {
    world: Option<String>,
    rules: Option<RuleSet>,
    portal_sha256: Option<String>,
    cell_sha256: Option<String>,
    built_in: bool,
    footfall: Option<String>,
    capture: Option<Box<Label>>,
});
record!(written struct HeaderLine {
    op: &'static str,
    version: u32,
    #[serde(flatten)]
    header: Header,
});

impl Header {
    /// The line, without its line break.
    pub fn to_line(&self) -> String {
        write(&HeaderLine { op: "header", version: FORMAT_VERSION, header: self.clone() })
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

record!(
    struct Op {
        op: String,
    }
);
record!(
    struct Version {
        version: u32,
    }
);
record!(
    struct Gap {
        op: String,
        #[serde(default)]
        lost: u64,
    }
);
record!(
    /// What any command's line may have beside the command.
    struct Context {
        t: Option<f64>,
        instance: Option<InstanceId>,
    }
);
record!(
    /// What is recorded about a query.
    #[derive(Default)]
    struct Recorded {
        name: Option<String>,
        #[serde_with(skip_apply)]
        #[serde(skip_serializing_if = "Option::is_none")]
        result: Option<Box<RawValue>>,
        fragile: bool,
        #[serde_with(skip_apply)]
        #[serde(skip_serializing)]
        defect: Option<IgnoredAny>,
    }
);
record!(written struct Trailer {
    #[serde(flatten)]
    context: Context,
    #[serde(flatten)]
    recorded: Recorded,
});

impl Line {
    /// Reads a line that is a JSON object.
    pub(crate) fn read(number: u64, text: &str) -> Result<Self, Fault> {
        let op = read(text).map(|Op { op }| op.to_ascii_lowercase());
        match op.as_deref() {
            Ok("header") => return read_header(text).map(Self::Header),
            Ok("gap") => return read(text).map(|Gap { lost, .. }| Self::Gap { lost }),
            _ => {}
        }
        let Recorded { name, result, fragile, defect } = read(text)?;
        let request = match op.and_then(|op| read_request(&op, text)) {
            // Without the change that this line makes, the answers after it would mislead.
            Err(fault) if name.is_none() => return Err(fault),
            request => request,
        };
        let mark = match (defect, fragile) {
            (Some(_), _) => Mark::Defect,
            (None, true) => Mark::Fragile,
            (None, false) => Mark::Scored,
        };
        let result = result.map(|json| json.get().to_owned());
        Ok(Self::Entry(Entry { line: number, name, request, result, mark }))
    }
}

fn read_header(text: &str) -> Result<Header, Fault> {
    match read::<Version>(text)?.version {
        1..=FORMAT_VERSION => read(text),
        0 => Err(Fault::new("version", "there is no format 0")),
        newer => Err(Fault::new(
            "version",
            format!("format {newer} needs a newer footfall; this one reads up to {FORMAT_VERSION}"),
        )),
    }
}

fn read_request(op: &str, text: &str) -> Result<Request, Fault> {
    let (command, Context { t, instance }) = (read_command(op, text)?, read(text)?);
    Ok(Request { command, instance: instance.unwrap_or_default(), time: t.unwrap_or_default() })
}

/// A command's line, without its line break. A query has a name and its reply.
pub fn request_line(request: &Request, answered: Option<(&str, &Reply)>) -> String {
    let Request { instance, time, ref command } = *request;
    let context = Context {
        t: (time.to_bits() != 0).then_some(time),
        instance: (instance != InstanceId::default()).then_some(instance),
    };
    let recorded = answered.map(|(name, reply)| recorded(name, result_json(command, reply)));
    command_json(command, &Trailer { context, recorded: recorded.unwrap_or_default() })
}

/// The line that marks where `lost` commands were not recorded.
pub fn gap_line(lost: u64) -> String {
    write(&Gap { op: "gap".into(), lost })
}

/// A line of a file of answers, without its line break. `result` is JSON.
pub fn answer_line(name: &str, result: &str) -> String {
    write(&recorded(name, result.into()))
}

fn recorded(name: &str, result: String) -> Recorded {
    Recorded {
        name: Some(name.into()),
        result: RawValue::from_string(result).ok(),
        ..Recorded::default()
    }
}
