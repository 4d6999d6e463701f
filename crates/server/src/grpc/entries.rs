//! Counts the entries of a request's lists before it is decoded.
//!
//! An empty entry takes two bytes on the wire and hundreds in memory, so a limit on bytes alone
//! would let one message take gigabytes.

use std::collections::HashMap;
use std::sync::LazyLock;

use prost::Message;
use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};
use prost_types::field_descriptor_proto::{Label, Type};
use prost_types::{DescriptorProto, FileDescriptorSet};

/// As deep as prost itself decodes.
const DEEPEST: u32 = 100;

/// A field that holds a message.
struct Field {
    number: u32,
    is_list: bool,
    message: String,
}

#[derive(Default)]
struct Schema {
    /// Each method's request, by the method's path.
    requests: HashMap<String, String>,
    /// By the full name of their message.
    fields: HashMap<String, Vec<Field>>,
}

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let set = FileDescriptorSet::decode(footfall_proto::FILE_DESCRIPTOR_SET);
    let mut schema = Schema::default();
    for file in set.expect("the build wrote it").file {
        let package = file.package();
        schema.learn(&format!(".{package}"), &file.message_type);
        for service in &file.service {
            for method in &service.method {
                let path = format!("/{package}.{}/{}", service.name(), method.name());
                schema.requests.insert(path, method.input_type().into());
            }
        }
    }
    schema
});

/// The messages in the lists of `request`, sent to the method at `path`. It stops once past `most`.
pub(super) fn count(path: &str, request: &[u8], most: usize) -> usize {
    let mut entries = 0;
    if let Some(message) = SCHEMA.requests.get(path) {
        SCHEMA.count(message, request, DEEPEST, &mut entries, most);
    }
    entries
}

impl Schema {
    fn learn(&mut self, scope: &str, messages: &[DescriptorProto]) {
        for message in messages {
            let name = format!("{scope}.{}", message.name());
            let nested = message.field.iter().filter(|field| field.r#type() == Type::Message);
            let fields = nested.map(|field| Field {
                number: field.number().unsigned_abs(),
                is_list: field.label() == Label::Repeated,
                message: field.type_name().into(),
            });
            self.learn(&name, &message.nested_type);
            self.fields.insert(name, fields.collect());
        }
    }

    /// `None` where the bytes stop making sense, which is where decoding them will stop too.
    fn count(
        &self,
        message: &str,
        mut bytes: &[u8],
        depth: u32,
        entries: &mut usize,
        most: usize,
    ) -> Option<()> {
        let fields = self.fields.get(message).map_or(&[][..], Vec::as_slice);
        while !bytes.is_empty() && *entries <= most {
            let (number, wire_type) = decode_key(&mut bytes).ok()?;
            match fields.iter().find(|field| field.number == number) {
                Some(field) if wire_type == WireType::LengthDelimited => {
                    let length = decode_varint(&mut bytes).ok()?.try_into().ok()?;
                    let inner = bytes.split_off(..length)?;
                    *entries += usize::from(field.is_list);
                    self.count(&field.message, inner, depth.checked_sub(1)?, entries, most)?;
                }
                _ => skip_field(wire_type, number, &mut bytes, DecodeContext::default()).ok()?,
            }
        }
        Some(())
    }
}
