//! Generates the API's code with protox, so that building needs no protoc.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use prost::Message;
use prost_types::FileDescriptorSet;
use prost_types::field_descriptor_proto::{Label, Type};

/// The oneof variants that are held inline. Every other is boxed, so that a batch of moves and of
/// their answers is compact and allocates nothing for each.
const INLINE: [&str; 6] = ["drive", "move", "step", "remove", "done", "resolution"];

fn main() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("..").join("..").join("proto");
    println!("cargo::rerun-if-changed={}", root.display());
    let mut files = protox::compile(["footfall/v1/service.proto"], [root])?;
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join("footfall.bin"), files.encode_to_vec())?;

    always_send_floats(&mut files);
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
    write_the_record_as_json(&files, &mut config);
    tonic_prost_build::configure()
        .codec_path("crate::codec::SliceCodec")
        .compile_fds_with_config(files, config)?;
    Ok(())
}

/// With the feature `serde`, the record's requests can be read from JSON, and its answers written.
fn write_the_record_as_json(files: &FileDescriptorSet, config: &mut tonic_prost_build::Config) {
    let with_serde = |attributes: &str| format!(r#"#[cfg_attr(feature = "serde", {attributes})]"#);
    let file = files.file.iter().filter(|file| file.name().ends_with("/record.proto"));
    for message in file.flat_map(|file| &file.message_type) {
        let path = format!(".footfall.v1.{}", message.name());
        let derive = match message.name().ends_with("Request") {
            true => "derive(serde::Deserialize), serde(default)",
            false => "derive(serde::Serialize)",
        };
        config.message_attribute(&path, with_serde(derive));
        for field in &message.field {
            let module = match (field.r#type(), field.name()) {
                (Type::Fixed64, _) => "hex",
                (Type::Uint64, "instance") => "decimal",
                (Type::Enum, _) => "review",
                _ => continue,
            };
            let with = with_serde(&format!(r#"serde(with = "crate::json::{module}")"#));
            config.field_attribute(format!("{path}.{}", field.name()), with);
        }
    }
}

/// prost leaves out a float that equals 0, which turns -0 into 0 and so changes an answer's bits.
/// It always writes a "required" one, and to any reader that is an ordinary proto3 field.
fn always_send_floats(files: &mut FileDescriptorSet) {
    let messages = files.file.iter_mut().flat_map(|file| &mut file.message_type);
    for field in messages.flat_map(|message| &mut message.field) {
        let is_plain = field.label() == Label::Optional && field.oneof_index.is_none();
        if is_plain && field.r#type() == Type::Float {
            field.set_label(Label::Required);
        }
    }
}
