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

/// The fields of a message that are lists of messages, or that have such lists somewhere inside.
#[derive(Default)]
struct Lists(Vec<Field>);

struct Field {
    number: u32,
    is_list: bool,
    inside: Lists,
}

/// Those of each method's request, by the method's path.
static REQUESTS: LazyLock<HashMap<String, Lists>> = LazyLock::new(|| {
    let set = FileDescriptorSet::decode(footfall_proto::FILE_DESCRIPTOR_SET);
    let files = set.expect("the build wrote it").file;
    let (mut messages, mut requests) = (HashMap::new(), HashMap::new());
    for file in &files {
        name_all(&format!(".{}", file.package()), &file.message_type, &mut messages);
    }
    for file in &files {
        for service in &file.service {
            for method in &service.method {
                let path = format!("/{}.{}/{}", file.package(), service.name(), method.name());
                requests.insert(path, Lists::of(method.input_type(), &messages));
            }
        }
    }
    requests
});

/// The messages in the lists of `request`, sent to the method at `path`. It stops once past `most`.
pub(super) fn count(path: &str, request: &[u8], most: usize) -> usize {
    let mut entries = 0;
    if let Some(lists) = REQUESTS.get(path) {
        lists.count(request, &mut entries, most);
    }
    entries
}

/// Adds these messages and those declared in them, by their full names.
fn name_all<'d>(
    scope: &str,
    messages: &'d [DescriptorProto],
    named: &mut HashMap<String, &'d DescriptorProto>,
) {
    for message in messages {
        let name = format!("{scope}.{}", message.name());
        name_all(&name, &message.nested_type, named);
        named.insert(name, message);
    }
}

impl Lists {
    /// No request of the API can hold a message of its own kind, so this ends.
    fn of(name: &str, messages: &HashMap<String, &DescriptorProto>) -> Self {
        let nested = messages[name].field.iter().filter(|field| field.r#type() == Type::Message);
        let fields = nested.map(|field| Field {
            number: field.number().unsigned_abs(),
            is_list: field.label() == Label::Repeated,
            inside: Self::of(field.type_name(), messages),
        });
        Self(fields.filter(|field| field.is_list || !field.inside.0.is_empty()).collect())
    }

    /// `None` where the bytes stop making sense, which is where decoding them will stop too.
    fn count(&self, mut bytes: &[u8], entries: &mut usize, most: usize) -> Option<()> {
        while !self.0.is_empty() && !bytes.is_empty() && *entries <= most {
            let (number, wire_type) = decode_key(&mut bytes).ok()?;
            match self.0.iter().find(|field| field.number == number) {
                Some(field) if wire_type == WireType::LengthDelimited => {
                    let length = decode_varint(&mut bytes).ok()?.try_into().ok()?;
                    *entries += usize::from(field.is_list);
                    field.inside.count(bytes.split_off(..length)?, entries, most)?;
                }
                _ => skip_field(wire_type, number, &mut bytes, DecodeContext::default()).ok()?,
            }
        }
        Some(())
    }
}
