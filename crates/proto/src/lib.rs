//! The messages and gRPC stubs of footfall's API, generated from `proto/footfall/v1`.
//!
//! Later releases add fields, enum values and commands. To keep compiling, end each message literal
//! with `..Default::default()`.

mod codec;
#[cfg(feature = "serde")]
mod json;

/// Version 1 of the API.
#[allow(missing_docs, clippy::all, reason = "generated")]
pub mod v1 {
    tonic::include_proto!("footfall.v1");
}

/// The API as an encoded `FileDescriptorSet`, comments included, for gRPC reflection.
pub const FILE_DESCRIPTOR_SET: &[u8] = tonic::include_file_descriptor_set!("footfall");
