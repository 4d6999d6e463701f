//! The memory that an idle stream holds. tonic keeps a buffer for each direction, as large as the
//! largest message that has passed, and frees it only when the stream ends.

use footfall_engine::host::Refusal;

use crate::admission::{ByteAccount, Charge};

/// A buffer of up to this size is not counted, so a stream of small messages is never ended.
const SMALL_BYTES: usize = 16 << 10;

pub(super) struct StreamBuffers {
    account: ByteAccount,
    request: Charge,
    response: Charge,
    /// Whether one has grown by more than its caller had room for.
    is_too_large: bool,
}

impl StreamBuffers {
    pub(super) fn new(account: &ByteAccount) -> Self {
        let (request, response) = (account.charge(0), account.charge(0));
        Self { account: account.clone(), request, response, is_too_large: false }
    }

    pub(super) fn note_request(&mut self, bytes: usize) {
        self.is_too_large |= !grow(&self.account, &mut self.request, bytes);
    }

    pub(super) fn note_response(&mut self, bytes: usize) {
        self.is_too_large |= !grow(&self.account, &mut self.response, bytes);
    }

    /// Why the stream must end once it has answered what it has taken, if it must.
    pub(super) fn refusal(&self) -> Option<Refusal> {
        self.is_too_large.then(|| self.account.refusal())
    }
}

/// Returns whether there was room.
fn grow(account: &ByteAccount, buffer: &mut Charge, bytes: usize) -> bool {
    if bytes <= buffer.bytes().max(SMALL_BYTES) {
        return true;
    }
    let has_room = bytes - buffer.bytes() <= account.room();
    buffer.set(bytes);
    has_room
}
