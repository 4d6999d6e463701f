//! Carrying out commands: at once, behind a mover's search, or on the service's clock.

mod executor;
mod faults;
mod mover_queues;
mod response;
pub(crate) mod ticker;
mod verdicts;

pub(crate) use self::executor::{Executor, LongCommand, Pause};
pub(crate) use self::faults::contain_panic;
pub(crate) use self::response::{MAX_RESPONSE, Response, STOCK_CLIENT_BYTES, too_large};
