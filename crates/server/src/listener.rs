//! Accepts connections, up to a limit, and does their TLS handshakes.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use crate::connection::{Connection, Socket};
use crate::state::State;

/// How long a caller may take to send its first byte, and to shake hands.
const HANDSHAKE: Duration = Duration::from_secs(10);
/// A connection that carries nothing for between one and two times this is closed. It is above the
/// time between gRPC's pings, and between the usual scrapes.
const IDLE: Duration = Duration::from_secs(90);
/// The pause after the system fails to accept, as when it has run out of descriptors.
const RETRY: Duration = Duration::from_millis(100);

pub(crate) struct Listener {
    listener: TcpListener,
    tls: Option<TlsAcceptor>,
    permits: Arc<Semaphore>,
    state: Arc<State>,
    /// The connections so far.
    count: u64,
    /// Whether the last caller was turned away, so that a flood is logged once.
    is_full: bool,
    handshakes: JoinSet<Option<(Connection, SocketAddr)>>,
}

impl Listener {
    pub(crate) fn new(listener: TcpListener, tls: Option<TlsAcceptor>, state: &Arc<State>) -> Self {
        Self {
            listener,
            tls,
            permits: Arc::new(Semaphore::new(state.config.limits.connections.get().into())),
            state: state.clone(),
            count: 0,
            is_full: false,
            handshakes: JoinSet::new(),
        }
    }

    /// The next connection. A slow handshake holds up no other, and cancelling this loses nothing.
    pub(crate) async fn next(&mut self) -> (Connection, SocketAddr) {
        loop {
            tokio::select! {
                Some(shaken) = self.handshakes.join_next() => {
                    if let Ok(Some(connection)) = shaken {
                        return connection;
                    }
                }
                accepted = self.listener.accept() => match accepted {
                    Ok((socket, peer)) => self.admit(socket, peer),
                    Err(error) => {
                        tracing::warn!(%error, "cannot accept a connection");
                        sleep(RETRY).await;
                    }
                },
            }
        }
    }

    fn admit(&mut self, socket: TcpStream, peer: SocketAddr) {
        let permit = self.permits.clone().try_acquire_owned();
        let was_full = std::mem::replace(&mut self.is_full, permit.is_err());
        let Ok(permit) = permit else {
            if !was_full {
                tracing::warn!(%peer, "the limit connections is reached; closing new ones");
            }
            return self.state.metrics.admission.refused_connections.increment(1);
        };
        self.count += 1;
        let caller = self.state.bytes.caller(self.count);
        let handshake = timeout(HANDSHAKE, handshake(socket, self.tls.clone()));
        self.handshakes.spawn(async move {
            let shaken = handshake.await.unwrap_or_else(|late| Err(late.into()));
            let socket = shaken.inspect_err(|error| tracing::debug!(%peer, %error, "no greeting"));
            Some((Connection::new(socket.ok()?, permit, caller, IDLE), peer))
        });
    }
}

async fn handshake(socket: TcpStream, tls: Option<TlsAcceptor>) -> io::Result<Box<dyn Socket>> {
    // Without this, small replies stall for 40 ms.
    socket.set_nodelay(true)?;
    socket.peek(&mut [0]).await?;
    Ok(match tls {
        Some(tls) => Box::new(tls.accept(socket).await?),
        None => Box::new(socket),
    })
}

impl axum::serve::Listener for Listener {
    type Io = Connection;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Connection, SocketAddr) {
        self.next().await
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }
}
