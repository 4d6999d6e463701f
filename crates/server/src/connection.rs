//! A connection that holds one of the limited permits, and gives it up if it falls silent.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{Instant, Sleep, sleep};
use tonic::transport::server::Connected;

use crate::admission::Caller;

pub(crate) trait Socket: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Socket for T {}

/// A connection that is ready for HTTP.
pub(crate) struct Connection {
    socket: Box<dyn Socket>,
    _permit: OwnedSemaphorePermit,
    caller: Caller,
    /// Rings once in each `period`, so that no read or write need look at the clock.
    alarm: Pin<Box<Sleep>>,
    period: Duration,
    /// Whether any bytes have passed since it last rang.
    was_used: bool,
}

impl Connection {
    pub(crate) fn new(
        socket: Box<dyn Socket>,
        _permit: OwnedSemaphorePermit,
        caller: Caller,
        period: Duration,
    ) -> Self {
        Self { socket, _permit, caller, alarm: Box::pin(sleep(period)), period, was_used: false }
    }

    /// Passes on the outcome of a read or a write, unless it must wait and a whole period was silent.
    fn watch<T>(
        &mut self,
        task: &mut Context,
        outcome: Poll<io::Result<T>>,
    ) -> Poll<io::Result<T>> {
        self.was_used |= outcome.is_ready();
        while outcome.is_pending() && self.alarm.as_mut().poll(task).is_ready() {
            if !std::mem::take(&mut self.was_used) {
                return Poll::Ready(Err(io::ErrorKind::TimedOut.into()));
            }
            self.alarm.as_mut().reset(Instant::now() + self.period);
        }
        outcome
    }
}

impl Connected for Connection {
    type ConnectInfo = Caller;

    fn connect_info(&self) -> Caller {
        self.caller.clone()
    }
}

impl AsyncRead for Connection {
    fn poll_read(
        mut self: Pin<&mut Self>,
        task: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let read = Pin::new(&mut self.socket).poll_read(task, buffer);
        self.watch(task, read)
    }
}

impl AsyncWrite for Connection {
    fn poll_write(
        mut self: Pin<&mut Self>,
        task: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut self.socket).poll_write(task, bytes);
        self.watch(task, written)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        task: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut self.socket).poll_write_vectored(task, slices);
        self.watch(task, written)
    }

    fn is_write_vectored(&self) -> bool {
        self.socket.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_flush(task)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_shutdown(task)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tokio::io::{AsyncReadExt, AsyncWriteExt, duplex};
    use tokio::sync::Semaphore;

    use super::*;
    use crate::admission::BytePools;

    #[tokio::test(start_paused = true)]
    async fn it_lasts_while_it_is_used_and_fails_after_a_silent_period() {
        let ((near, mut far), period) = (duplex(64), Duration::from_secs(90));
        let permit = Arc::new(Semaphore::new(1)).try_acquire_owned().unwrap();
        let (mut connection, began) = (
            Connection::new(
                Box::new(near),
                permit,
                BytePools::new(&Default::default()).caller(0),
                period,
            ),
            Instant::now(),
        );
        let talk = async {
            for _ in 0..5 {
                sleep(Duration::from_secs(80)).await;
                far.write_u8(1).await.unwrap();
            }
        };
        let mut heard = Vec::new();
        let (ending, ()) = tokio::join!(connection.read_to_end(&mut heard), talk);
        assert_eq!((heard.len(), ending.unwrap_err().kind()), (5, io::ErrorKind::TimedOut));
        assert_eq!(began.elapsed(), 6 * period);
    }
}
