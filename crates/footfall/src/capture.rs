//! `footfall capture`: starts, stops, lists and fetches a running server's captures.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail, ensure};
use footfall_client::{Client, proto};
use footfall_physics::{LandblockId, Loc, ObjectId};
use indicatif::{HumanBytes, HumanDuration};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The server's gRPC address.
    #[arg(long, global = true, value_name = "ADDR", default_value = "127.0.0.1:7420")]
    server: String,
    #[command(flatten)]
    connection: crate::connection::Connection,
    /// The world.
    #[arg(long, global = true, value_name = "NAME", default_value = "default")]
    world: String,
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Start recording, and print the capture's id. Without options it records everything.
    Start {
        /// Only the commands about this object: 0x50000001.
        #[arg(long, value_name = "ID", value_parser = hex)]
        object: Option<u64>,
        /// Only the commands that touch this landblock: 0xA9B4, any of its cells, or @loc text.
        #[arg(long, value_name = "ID", value_parser = landblock)]
        landblock: Option<LandblockId>,
        /// Only the commands in this instance.
        #[arg(long, value_name = "N")]
        instance: Option<u64>,
    },
    /// Stop a recording.
    Stop {
        /// Its id [default: every recording of the world].
        id: Option<String>,
    },
    /// List the recordings, and the captures of rejected reports.
    List,
    /// Fetch a capture, for `replay` and `explain`.
    Get {
        /// Its id.
        id: String,
        /// Where to put it; `-` for standard output [default: ID.jsonl].
        #[arg(long, short, value_name = "FILE")]
        out: Option<PathBuf>,
        /// Only the file with this number [default: all that are kept, joined].
        #[arg(long, value_name = "N")]
        file: Option<u64>,
    },
}

/// The game writes ids in hex, with or without `0x`.
fn hex(text: &str) -> Result<u64, String> {
    let digits = text.trim().to_ascii_lowercase();
    u64::from_str_radix(digits.strip_prefix("0x").unwrap_or(&digits), 16)
        .map_err(|_| "expected an id in hex, like 0x50000001".to_owned())
}

fn landblock(text: &str) -> Result<LandblockId, String> {
    let found = match hex(text).ok().and_then(|id| u32::try_from(id).ok()) {
        Some(short) if text.trim().len() <= "0xA9B4".len() && short <= 0xFFFF => {
            LandblockId::of(short << 16)
        }
        Some(cell) => LandblockId::of(cell),
        None => text.parse::<Loc>().ok().map(|loc| loc.position.cell.landblock()),
    };
    found.ok_or_else(|| "expected a landblock of the map, like 0xA9B4, or @loc text".to_owned())
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let client = args.connection.to(&args.server)?.connect().await?.in_world(&args.world);
        act(&client, args.action).await
    })?;
    Ok(ExitCode::SUCCESS)
}

async fn act(client: &Client, action: Action) -> Result<()> {
    match action {
        Action::Start { object, landblock, instance } => {
            let landblock = landblock.map(LandblockId::raw);
            let filter = proto::CaptureFilter { instance, landblock, object };
            let started = client.start_capture(filter).await?;
            writeln!(io::stdout(), "{}", started.id)?;
            Ok(())
        }
        Action::Stop { id: Some(id) } => show(&[client.stop_capture(&id).await?]),
        Action::Stop { id: None } => {
            let mut stopped = Vec::new();
            for capture in client.captures().await?.iter().filter(|capture| capture.running) {
                stopped.push(client.stop_capture(&capture.id).await?);
            }
            ensure!(!stopped.is_empty(), "nothing is being recorded in this world");
            show(&stopped)
        }
        Action::List => show(&client.captures().await?),
        Action::Get { id, out, file } => get(client, &id, out, file).await,
    }
}

fn show(captures: &[proto::Capture]) -> Result<()> {
    let mut out = io::stdout().lock();
    if captures.is_empty() {
        eprintln!("this world has no captures");
    }
    for capture in captures {
        let now = SystemTime::UNIX_EPOCH.elapsed()?.as_secs_f64();
        let age = Duration::try_from_secs_f64(now - capture.started).unwrap_or_default();
        let size = HumanBytes(capture.files.iter().map(|file| file.size).sum()).to_string();
        let (id, age) = (&capture.id, format!("{:#} ago", HumanDuration(age)));
        writeln!(out, "{id}  {age:>7}  {size:>10}  {}: {}", subject(capture), status(capture))?;
    }
    Ok(())
}

fn subject(capture: &proto::Capture) -> String {
    let proto::CaptureFilter { instance, landblock, object } = capture.filter.unwrap_or_default();
    let conditions = [
        object.map(|id| format!("object {}", ObjectId(id))),
        landblock.map(|id| format!("landblock {id:#010X}")),
        instance.map(|id| format!("instance {id}")),
    ];
    let conditions: Vec<_> = conditions.into_iter().flatten().collect();
    if conditions.is_empty() { "everything".to_owned() } else { conditions.join(", ") }
}

fn status(capture: &proto::Capture) -> String {
    if let Some(violation) = &capture.violation {
        return format!("{}: {}", violation.check, violation.reason);
    }
    let mut parts = vec![match (capture.running, capture.error.as_str()) {
        (true, _) => "recording".to_owned(),
        (false, "") => "stopped".to_owned(),
        (false, error) => format!("failed ({error})"),
    }];
    let counts = [(capture.commands, "commands"), (capture.lost, "lost")];
    parts.extend(counts.iter().filter(|(n, _)| *n > 0).map(|(n, what)| format!("{n} {what}")));
    if let [first, .., last] = &capture.files[..] {
        parts.push(format!("files {} to {}", first.number, last.number));
    }
    parts.join(", ")
}

async fn get(client: &Client, id: &str, out: Option<PathBuf>, file: Option<u64>) -> Result<()> {
    let Some(mut capture) = client.captures().await?.into_iter().find(|one| one.id == id) else {
        bail!("this world has no capture {id:?}; see `footfall capture list` and --world");
    };
    capture.files.retain(|kept| file.is_none_or(|number| kept.number == number));
    ensure!(!capture.files.is_empty(), "the capture has no such file");
    let path = out.unwrap_or_else(|| format!("{id}.jsonl").into());
    if path == Path::new("-") {
        return download(client, &capture, &mut io::stdout()).await;
    }
    let cannot_write = || format!("cannot create {}", path.display());
    let mut out = File::create_new(&path).with_context(cannot_write)?;
    if let Err(error) = download(client, &capture, &mut out).await {
        drop(out);
        std::fs::remove_file(&path)?;
        return Err(error);
    }
    writeln!(io::stdout(), "{}", path.display())?;
    Ok(())
}

/// Writes the files as they were when they were listed, though a recording may still grow.
async fn download(client: &Client, capture: &proto::Capture, out: &mut impl Write) -> Result<()> {
    for file in &capture.files {
        let mut offset = 0;
        while offset < file.size {
            let read = client.read_capture(&capture.id, file.number, offset).await;
            let mut data = read.with_context(|| format!("cannot fetch file {}", file.number))?;
            ensure!(!data.is_empty(), "file {} has shrunk on the server", file.number);
            data.truncate(usize::try_from(file.size - offset).unwrap_or(usize::MAX));
            out.write_all(&data)?;
            offset += data.len() as u64;
        }
    }
    Ok(out.flush()?)
}
