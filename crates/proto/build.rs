//! Generates the API's code with protox, so that building needs no protoc.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use prost::Message;

/// The oneof variants that are held inline. Every other is boxed, so that a batch of moves and of
/// their answers is compact and allocates nothing for each.
const INLINE: [&str; 5] = ["move", "step", "remove", "done", "resolution"];

fn main() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("..").join("..").join("proto");
    println!("cargo::rerun-if-changed={}", root.display());
    let files = protox::compile(["footfall/v1/service.proto"], [root])?;
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("footfall.bin"), files.encode_to_vec())?;

    let mut config = tonic_prost_build::Config::new();
    config.enum_attribute(".", "#[non_exhaustive]");
    let messages = files.file.iter().flat_map(|file| &file.message_type);
    for message in messages.filter(|message| matches!(message.name(), "Command" | "Reply")) {
        for field in &message.field {
            let Some(index) = field.oneof_index else { continue };
            if !field.proto3_optional() && !INLINE.contains(&field.name()) {
                let oneof = message.oneof_decl[index as usize].name();
                config.boxed(format!(".footfall.v1.{}.{oneof}.{}", message.name(), field.name()));
            }
        }
    }
    tonic_prost_build::configure().compile_fds_with_config(files, config)?;
    Ok(())
}
