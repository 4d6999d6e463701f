//! Reads a call's messages, notes when each arrived, and refuses one that is too large to decode.
//!
//! A batch waits first for a thread and then behind earlier batches. The first wait is seen by
//! noting when the connection wakes this task, and the second by reading ahead.

use std::collections::VecDeque;
use std::io::Read;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::time::{Duration, Instant};

use axum::http::Uri;
use bytes::{Bytes, BytesMut};
use flate2::read::GzDecoder;
use footfall_engine::host::Refusal;
use futures_util::task::AtomicWaker;
use http_body::{Body as _, Frame};
use parking_lot::Mutex;
use tonic::Status;
use tonic::body::Body;

use super::{entries, status};
use crate::admission::{ByteAccount, Charge, ENTRY_BYTES};
use crate::state::{State, off_the_reactor};

/// gRPC's flag byte and length.
const PREFIX_BYTES: usize = 5;
/// That flag, for a compressed message.
const COMPRESSED: u8 = 1;
/// A message of up to this size is read whatever its caller holds.
const SMALL_BYTES: usize = 16 << 10;
/// What a place in the queue costs, so that empty messages count too.
const OVERHEAD_BYTES: usize = 64;

/// When the message that was last handed on arrived, and the memory that it holds.
#[derive(Clone)]
pub(super) struct LastMessage(Arc<Mutex<(Instant, Option<Charge>)>>);

impl LastMessage {
    pub(super) fn take(&self) -> (Instant, Option<Charge>) {
        let (arrived, memory) = &mut *self.0.lock();
        (*arrived, memory.take())
    }
}

/// How long work may wait for its turn, and the name of that limit.
#[derive(Clone, Copy)]
pub(super) struct WaitLimit {
    pub(super) name: &'static str,
    pub(super) most: Duration,
}

impl WaitLimit {
    /// Why work that has `waited` so long is shed, if it is.
    pub(super) fn too_late(self, waited: Duration) -> Option<Refusal> {
        let limit = self.most.as_millis() as u64;
        (waited > self.most).then_some(Refusal::Limit { name: self.name, limit })
    }

    /// Sheds a call that has been ready to run for too long. It waits once when its headers have
    /// come, and again if its message comes later.
    pub(super) fn check(self, state: &State, ready_since: Instant) -> Result<(), Status> {
        let Some(why) = self.too_late(ready_since.elapsed()) else { return Ok(()) };
        state.metrics.admission.shed.increment(1);
        Err(status::counted(state, why))
    }
}

/// How much of one call is held in memory, and for how long.
#[derive(Clone, Copy)]
pub(super) struct ReadLimits {
    /// The name and the value of the limit on one message's bytes.
    pub(super) message: (&'static str, usize),
    /// Past this, messages wait in HTTP/2's window, and then at the sender.
    pub(super) read_ahead_bytes: usize,
    /// `None` for a stream, which sheds single commands instead.
    pub(super) wait_limit: Option<WaitLimit>,
}

/// A request's body, in frames of one whole message each.
pub(super) struct MessageReader {
    state: Arc<State>,
    uri: Uri,
    body: Body,
    limits: ReadLimits,
    account: ByteAccount,
    pub(super) last_message: LastMessage,
    wake_timer: Arc<WakeTimer>,
    /// Wakes `wake_timer`.
    waker: Waker,
    /// The start of a message.
    partial: BytesMut,
    /// The memory for all of that message, once its length is known.
    partial_memory: Option<Charge>,
    queue: VecDeque<(Bytes, Instant, Option<Charge>)>,
    queued_bytes: usize,
    /// How the body ended, once it has.
    end: Option<Result<(), Status>>,
}

/// Passes a wake-up on to the task, and remembers when it came.
#[derive(Default)]
struct WakeTimer {
    task: AtomicWaker,
    woken: Mutex<Option<Instant>>,
}

impl Wake for WakeTimer {
    fn wake(self: Arc<Self>) {
        self.woken.lock().get_or_insert_with(Instant::now);
        self.task.wake();
    }
}

impl MessageReader {
    pub(super) fn new(
        state: Arc<State>,
        uri: Uri,
        body: Body,
        limits: ReadLimits,
        account: ByteAccount,
    ) -> Self {
        let wake_timer = Arc::<WakeTimer>::default();
        Self {
            state,
            uri,
            body,
            limits,
            account,
            last_message: LastMessage(Arc::new(Mutex::new((Instant::now(), None)))),
            waker: Waker::from(wake_timer.clone()),
            wake_timer,
            partial: BytesMut::new(),
            partial_memory: None,
            queue: VecDeque::new(),
            queued_bytes: 0,
            end: None,
        }
    }

    fn read_ahead(&mut self) {
        let mut woken = self.wake_timer.woken.lock().take();
        while self.end.is_none() && self.queued_bytes <= self.limits.read_ahead_bytes {
            match Pin::new(&mut self.body).poll_frame(&mut Context::from_waker(&self.waker)) {
                Poll::Ready(Some(Ok(frame))) => {
                    self.partial.extend_from_slice(&frame.into_data().unwrap_or_default());
                    self.end = self
                        .queue_whole_messages(*woken.get_or_insert_with(Instant::now))
                        .err()
                        .map(Err);
                }
                Poll::Ready(Some(Err(status))) => self.end = Some(Err(status)),
                Poll::Ready(None) if self.partial.is_empty() => self.end = Some(Ok(())),
                Poll::Ready(None) => {
                    self.end = Some(Err(Status::invalid_argument("the last message is cut off")));
                }
                Poll::Pending => break,
            }
        }
    }

    fn queue_whole_messages(&mut self, arrived: Instant) -> Result<(), Status> {
        while let Some(&[_, length @ ..]) = self.partial.first_chunk::<PREFIX_BYTES>() {
            let length = u32::from_be_bytes(length) as usize;
            if self.partial_memory.is_none() {
                self.partial_memory = Some(self.charge(length)?);
            }
            if self.partial.len() < PREFIX_BYTES + length {
                break;
            }
            let message = self.partial.split_to(PREFIX_BYTES + length).freeze();
            if length > SMALL_BYTES {
                // What is left would otherwise keep the whole of a large buffer.
                self.partial = self.partial[..].into();
            }
            self.queued_bytes += message.len() + OVERHEAD_BYTES;
            self.queue.push_back((message, arrived, self.partial_memory.take()));
        }
        Ok(())
    }

    /// Takes the memory for a message, or refuses the call.
    fn charge(&self, length: usize) -> Result<Charge, Status> {
        match self.limits.message {
            (name, most) if length > most => Err(self.refuse(name, most)),
            _ => self.check_room(length).map(|()| self.account.charge(length)),
        }
    }

    fn check_room(&self, bytes: usize) -> Result<(), Status> {
        if bytes > SMALL_BYTES && bytes > self.account.room() {
            return Err(status::counted(&self.state, self.account.refusal()));
        }
        Ok(())
    }

    /// A gzipped message as a plain one. Its last four bytes give its length, which is charged first.
    fn unpack(&self, message: &[u8]) -> Result<(Bytes, Charge), Status> {
        let packed = &message[PREFIX_BYTES..];
        let length = packed.last_chunk().map_or(0, |&length| u32::from_le_bytes(length));
        let memory = self.charge(length as usize)?;
        let mut plain = vec![0; PREFIX_BYTES + length as usize];
        plain[1..PREFIX_BYTES].copy_from_slice(&length.to_be_bytes());
        let mut gzip = GzDecoder::new(packed);
        let mut inflate =
            || gzip.read_exact(&mut plain[PREFIX_BYTES..]).and_then(|()| gzip.read(&mut [0]));
        let is_small = length as usize <= SMALL_BYTES;
        let why = match if is_small { inflate() } else { off_the_reactor(inflate) } {
            Ok(0) => return Ok((plain.into(), memory)),
            Ok(_) => "it is longer than it says".to_owned(),
            Err(why) => why.to_string(),
        };
        Err(Status::invalid_argument(format!("the message is not gzip: {why}")))
    }

    /// The memory that a message takes once it is decoded, or the refusal of the call.
    fn decoded_bytes(&self, message: &[u8]) -> Result<usize, Status> {
        /// Counting takes time, so it is left out if the most that there can be is this small a
        /// part of the caller's room.
        const NEGLIGIBLE: usize = 64;
        let (most, possible) = (self.state.config.limits.batch_entries, message.len() / 2);
        if possible <= most && possible * ENTRY_BYTES <= self.account.room() / NEGLIGIBLE {
            return Ok(possible * ENTRY_BYTES);
        }
        match entries::count(self.uri.path(), message, most) {
            entries if entries > most => Err(self.refuse("batch_entries", most)),
            entries => self.check_room(entries * ENTRY_BYTES).map(|()| entries * ENTRY_BYTES),
        }
    }

    fn hand_on(
        &mut self,
        mut message: Bytes,
        arrived: Instant,
        mut memory: Option<Charge>,
    ) -> Result<Frame<Bytes>, Status> {
        self.queued_bytes -= message.len() + OVERHEAD_BYTES;
        self.limits
            .wait_limit
            .map_or(Ok(()), |wait_limit| wait_limit.check(&self.state, arrived))?;
        if message[0] == COMPRESSED {
            (message, memory) =
                self.unpack(&message).map(|(plain, memory)| (plain, Some(memory)))?;
        }
        let decoded = self.decoded_bytes(&message[PREFIX_BYTES..])?;
        if let Some(memory) = &mut memory {
            memory.set(memory.bytes() + decoded);
        }
        *self.last_message.0.lock() = (arrived, memory);
        Ok(Frame::data(message))
    }

    fn refuse(&self, name: &'static str, limit: usize) -> Status {
        status::counted(&self.state, Refusal::Limit { name, limit: limit as u64 })
    }
}

impl http_body::Body for MessageReader {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        task: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        self.wake_timer.task.register(task.waker());
        self.read_ahead();
        match (self.queue.pop_front(), &self.end) {
            (Some((message, arrived, memory)), _) => {
                Poll::Ready(Some(self.hand_on(message, arrived, memory)))
            }
            (None, Some(end)) => Poll::Ready(end.clone().err().map(Err)),
            (None, None) => Poll::Pending,
        }
    }
}
