//! `footfall inspect`: what a setup holds, and what is at a position.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use footfall_engine::host::Data;
use footfall_explain::inspect::{PositionInfo, SetupInfo};
use footfall_physics::{Atlas, Loc, ModelId, RuleSet};

use crate::offline::print;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    subject: Subject,
    /// The folder of the DAT files [default: the built-in world].
    #[arg(long, value_name = "DIR", global = true)]
    dat: Option<PathBuf>,
    /// Print JSON instead of text.
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Subject {
    /// Show a setup's parts, shapes and sizes, and which of them collide.
    Setup {
        /// A Setup or a GfxObj: 0x020019FF, 020019FF, or 33561087 as ACE's database has it.
        #[arg(value_parser = record_id)]
        id: u32,
        /// Pose the parts as this MotionTable rests, as a door's are.
        #[arg(long, value_name = "ID", value_parser = record_id)]
        motion_table: Option<u32>,
    },
    /// Show the cell, the ground and the shadows at a position.
    At {
        /// The position, as @loc prints it. Quote it, or leave out the brackets.
        #[arg(required = true, allow_negative_numbers = true)]
        loc: Vec<String>,
        /// `retail` or `ace`. They differ in the cells that an object is shadowed in.
        #[arg(long, default_value_t)]
        rules: RuleSet,
    },
}

/// Ids in the portal file begin with a zero in hex, which a decimal number never does.
fn record_id(text: &str) -> Result<u32, &'static str> {
    let text = text.trim().to_ascii_lowercase();
    let is_hex = text.starts_with('0') || text.len() < 8 || text.contains(char::is_alphabetic);
    u32::from_str_radix(text.trim_start_matches("0x"), if is_hex { 16 } else { 10 })
        .map_err(|_| "expected an id such as 0x020019FF")
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let atlas = Arc::new(Atlas::new(Data::open(args.dat.as_deref())?.source));
    match args.subject {
        Subject::Setup { id, motion_table } => {
            print(&SetupInfo::read(&atlas, ModelId(id), motion_table)?, args.json)?;
        }
        Subject::At { loc, rules } => {
            let Loc { position, .. } = loc.join(" ").parse()?;
            print(&PositionInfo::survey(&atlas, &rules.into(), position)?, args.json)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
