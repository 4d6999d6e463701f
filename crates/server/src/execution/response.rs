//! The replies of one response, kept within what its caller can receive and the server can hold.

use footfall_engine::host::Refusal;
use footfall_wire::pb;
use footfall_wire::pb::reply::Answer;
use prost::Message;
use prost::encoding::encoded_len_varint;

use super::mover_queues::Late;
use crate::admission::{ByteAccount, Caller, Charge, REPLY_SLOT_BYTES};

/// The largest message that gRPC's clients accept unless they are told otherwise.
pub(crate) const STOCK_CLIENT_BYTES: usize = 4 << 20;
/// The header by which a caller says that it accepts more.
pub(crate) const MAX_RESPONSE: &str = "x-footfall-max-response-bytes";
/// Room that a command needs before it may change anything: far more than any resolution or judgement.
const REPLY_BYTES: usize = 1024;
/// Left free for the response's own fields, and for a mover that has met a whole crowd.
const SPARE_BYTES: usize = 32 << 10;
/// A stream ends a response past this, and goes on in the next.
const STREAMED_BYTES: usize = 256 << 10;
/// A stream takes a resolution to be this large, which saves measuring it.
const RESOLUTION_BYTES: usize = 200;
/// Replies that a call may gather whatever its caller holds.
const FEW_REPLIES: usize = 1024;
/// While it is encoded, a response is in memory twice.
const COPIES: usize = 2;

pub(crate) struct Response {
    pub(super) replies: Vec<pb::Reply>,
    /// The replies that had to wait, each with its command's place among all.
    late: Vec<(usize, pb::Reply)>,
    bytes: usize,
    /// What the caller can receive.
    most: usize,
    /// If all the commands must be answered in it: the least that those still to come will take.
    reserved: Option<usize>,
    /// The operator's limit on one `Execute`, past which its moves and queries are refused.
    response_bytes: usize,
    /// Why a question's answer found no room. No later question is then worked out.
    overflow: Option<Refusal>,
    account: ByteAccount,
    charge: Charge,
    /// For the replies of a whole response, which all wait for the last.
    _slots: Option<Charge>,
}

/// The size of a refusal that gives only its reason.
fn bare_bytes(id: u64) -> usize {
    encoded_len_varint(id) + 8
}

fn framed_bytes(reply: &pb::Reply) -> usize {
    let length = reply.encoded_len();
    1 + encoded_len_varint(length as u64) + length
}

impl Response {
    /// One of a stream's, which holds as many replies as it has room for.
    pub(crate) fn streamed(most: usize, account: &ByteAccount) -> Self {
        let (replies, late, bytes, reserved, overflow) = Default::default();
        let (account, charge) = (account.clone(), account.charge(0));
        Self {
            replies,
            late,
            bytes,
            most,
            reserved,
            response_bytes: usize::MAX,
            overflow,
            account,
            charge,
            _slots: None,
        }
    }

    /// One that must answer all of `commands`. They are refused together if even refusals would not fit,
    /// in the response or in memory.
    pub(crate) fn whole(
        commands: &[pb::Command],
        most: usize,
        response_bytes: usize,
        caller: &Caller,
    ) -> Result<Self, Refusal> {
        let reserved = commands.iter().map(|command| bare_bytes(command.id)).sum();
        let slots = match commands.len() {
            ..=FEW_REPLIES => None,
            many if many * REPLY_SLOT_BYTES > caller.replies.room() => {
                return Err(caller.replies.refusal());
            }
            many => Some(caller.replies.charge(many * REPLY_SLOT_BYTES)),
        };
        let response = Self {
            replies: Vec::with_capacity(commands.len()),
            reserved: Some(reserved),
            response_bytes,
            _slots: slots,
            ..Self::streamed(most, &caller.responses)
        };
        if response.has_room_for(1) { Ok(response) } else { Err(too_large(response.most)) }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.replies.is_empty()
    }

    /// About how large it will be.
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Whether a stream should send it before it runs another command.
    #[inline]
    pub(super) fn is_due(&self) -> bool {
        self.reserved.is_none() && self.bytes >= STREAMED_BYTES
    }

    /// Whether commands that wait must be answered before it is known that another has room.
    #[inline]
    pub(super) fn must_wait_for(&self, waiting: usize) -> bool {
        self.reserved.is_some() && waiting > 0 && !self.has_room_for(waiting + 1)
    }

    /// Refuses a command whose reply might not be sent. One that `can_be_spared` is also refused when
    /// the caller holds too much.
    #[inline]
    pub(super) fn admit(&self, can_be_spared: impl FnOnce() -> bool) -> Result<(), Refusal> {
        if self.reserved.is_none() {
            return Ok(());
        }
        let limit = Refusal::Limit { name: "response_bytes", limit: self.response_bytes as u64 };
        let full =
            (self.bytes > self.response_bytes).then_some(limit).or_else(|| self.overflow.clone());
        match full.filter(|_| can_be_spared()) {
            None if self.has_room_for(1) => Ok(()),
            why => Err(why.unwrap_or_else(|| too_large(self.most))),
        }
    }

    /// Adds a reply, cut down if it does not fit. Only a `question`'s can be too large to be of any use,
    /// and so be refused after all.
    #[inline]
    pub(super) fn push(&mut self, mut reply: pb::Reply, is_question: bool) {
        if let Some(reserved) = &mut self.reserved {
            *reserved -= bare_bytes(reply.id);
        }
        self.bytes += match (&reply.answer, self.reserved) {
            (Some(Answer::Resolution(_)), None) => RESOLUTION_BYTES,
            _ => self.fit(&mut reply, is_question),
        };
        self.replies.push(reply);
    }

    pub(crate) fn push_late(&mut self, Late { index, reply, is_question }: Late) {
        self.push(reply, is_question);
        self.late.extend(self.replies.pop().map(|reply| (index, reply)));
    }

    /// Its replies. In a whole response they are in the order of their commands.
    pub(crate) fn into_replies(mut self) -> Vec<pb::Reply> {
        if self.late.is_empty() {
            return self.replies;
        }
        let count = self.replies.len() + self.late.len();
        self.late.sort_unstable_by_key(|&(index, _)| index);
        let (mut prompt, mut all) = (self.replies.into_iter(), Vec::with_capacity(count));
        for (index, reply) in self.late {
            all.extend(prompt.by_ref().take(index - all.len()));
            all.push(reply);
        }
        all.extend(prompt);
        all
    }

    /// Counts what it holds against its caller, and refuses further questions if that is too much.
    pub(super) fn count_against_caller(&mut self) {
        self.charge.set(COPIES * self.bytes);
        if self.account.room() == 0 {
            self.overflow = Some(self.account.refusal());
        }
    }

    /// Returns the size that it then has.
    fn fit(&mut self, reply: &mut pb::Reply, is_question: bool) -> usize {
        let (room, mut bytes) = (self.room(), framed_bytes(reply));
        if is_question && bytes > REPLY_BYTES {
            self.charge.set(COPIES * self.bytes);
            let why = if bytes > room {
                Some(too_large(self.most))
            } else {
                (COPIES * bytes > self.account.room()).then(|| self.account.refusal())
            };
            if let Some(why) = why {
                *reply = footfall_wire::reply(reply.id, &Err(self.overflow.insert(why).clone()));
                bytes = framed_bytes(reply);
            }
        }
        if bytes <= room {
            return bytes;
        }
        match &mut reply.answer {
            Some(Answer::Refusal(refusal)) => (refusal.field, refusal.message) = Default::default(),
            Some(Answer::Ticked(ticked)) => {
                while bytes > room
                    && let Some(event) = ticked.events.pop()
                {
                    bytes -= event.encoded_len();
                    ticked.missed_events += 1;
                }
            }
            _ => {}
        }
        framed_bytes(reply)
    }

    fn room(&self) -> usize {
        self.most.saturating_sub(self.bytes + self.reserved.unwrap_or(0) + SPARE_BYTES)
    }

    fn has_room_for(&self, replies: usize) -> bool {
        self.room() >= replies * REPLY_BYTES
    }
}

/// The refusal of what does not fit in the `most` bytes that a caller can receive.
pub(crate) fn too_large(most: usize) -> Refusal {
    Refusal::Limit { name: MAX_RESPONSE, limit: most as u64 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::admission::BytePools;
    use crate::config::Limits;

    #[test]
    fn large_calls_are_refused_once_their_replies_fill_a_caller_and_leave_its_searches_their_room()
    {
        let limits = Limits::default();
        let caller = BytePools::new(&limits).caller(1);
        let commands = vec![pb::Command::default(); limits.batch_entries];
        let begin = |count| Response::whole(&commands[..count], usize::MAX, usize::MAX, &caller);
        let for_searches = caller.waiting.room();

        let held: Vec<_> = (0..100).map_while(|_| begin(commands.len()).ok()).collect();
        assert!(!held.is_empty());
        let refusal = begin(commands.len()).err();
        assert!(matches!(refusal, Some(Refusal::Limit { name: "buffered_bytes", .. })));
        assert!(begin(FEW_REPLIES).is_ok());
        assert_eq!(caller.waiting.room(), for_searches);
        drop(held);
        assert!(begin(commands.len()).is_ok());
    }
}
