//! prost's encoding, on plain slices.
//!
//! tonic's own codec has prost read and write through its buffers, which costs a call for each byte
//! of a tag. A batch of moves is mostly tags and floats, so copying it once is much cheaper.

use std::marker::PhantomData;

use prost::Message;
use prost::bytes::{Buf, BufMut};
use tonic::Status;
use tonic::codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder};

/// Bytes of buffer that a stream keeps between messages: enough for a thousand answers.
const KEPT_BYTES: usize = 256 * 1024;

/// Sends `T` and receives `U`.
pub(crate) struct SliceCodec<T, U> {
    buffer: Vec<u8>,
    messages: PhantomData<fn(T) -> U>,
}

impl<T, U> Default for SliceCodec<T, U> {
    fn default() -> Self {
        Self { buffer: Vec::new(), messages: PhantomData }
    }
}

impl<T: Message + 'static, U: Message + Default + 'static> Codec for SliceCodec<T, U> {
    type Encode = T;
    type Decode = U;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        Self::default()
    }

    fn decoder(&mut self) -> Self {
        Self::default()
    }
}

impl<T: Message, U> Encoder for SliceCodec<T, U> {
    type Item = T;
    type Error = Status;

    fn encode(&mut self, message: T, out: &mut EncodeBuf<'_>) -> Result<(), Status> {
        // Neither growing the buffer nor keeping the message may make a third copy of a large one.
        self.buffer.reserve_exact(message.encoded_len());
        message.encode_raw(&mut self.buffer);
        drop(message);
        out.put_slice(&self.buffer);
        self.buffer.clear();
        self.buffer.shrink_to(KEPT_BYTES);
        Ok(())
    }
}

impl<T, U: Message + Default> Decoder for SliceCodec<T, U> {
    type Item = U;
    type Error = Status;

    fn decode(&mut self, bytes: &mut DecodeBuf<'_>) -> Result<Option<U>, Status> {
        let bytes = bytes.copy_to_bytes(bytes.remaining());
        U::decode(&bytes[..]).map(Some).map_err(|error| Status::internal(error.to_string()))
    }
}
