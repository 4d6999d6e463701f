//! Accepts connections, up to a limit, and does their TLS handshakes.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use metrics::Counter;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use crate::connection::{Connection, Socket};
use crate::state::State;

/// How long a caller may take to send its first byte, and to shake hands.
const GREETING: Duration = Duration::from_secs(10);
/// A connection that carries nothing for between one and two times this is closed. It is above the
/// time between gRPC's pings, and between the usual scrapes.
const IDLE: Duration = Duration::from_secs(90);
/// The pause after the system fails to accept, as when it has run out of descriptors.
const RETRY: Duration = Duration::from_millis(100);

pub(crate) struct Door {
    listener: TcpListener,
    tls: Option<TlsAcceptor>,
    places: Arc<Semaphore>,
    turned_away: Counter,
    /// Whether the last caller was turned away, so that a flood is logged once.
    is_full: bool,
    greetings: JoinSet<Option<(Connection, SocketAddr)>>,
}

impl Door {
    pub(crate) fn new(listener: TcpListener, tls: Option<TlsAcceptor>, state: &State) -> Self {
        Self {
            listener,
            tls,
            places: Arc::new(Semaphore::new(state.config.limits.connections.get().into())),
            turned_away: state.metrics.admission.connections_turned_away.clone(),
            is_full: false,
            greetings: JoinSet::new(),
        }
    }

    /// The next connection. A slow handshake holds up no other, and cancelling this loses nothing.
    pub(crate) async fn next(&mut self) -> (Connection, SocketAddr) {
        loop {
            tokio::select! {
                Some(greeted) = self.greetings.join_next() => {
                    if let Ok(Some(connection)) = greeted {
                        return connection;
                    }
                }
                accepted = self.listener.accept() => match accepted {
                    Ok((socket, peer)) => self.let_in(socket, peer),
                    Err(error) => {
                        tracing::warn!(%error, "cannot accept a connection");
                        sleep(RETRY).await;
                    }
                },
            }
        }
    }

    fn let_in(&mut self, socket: TcpStream, peer: SocketAddr) {
        let place = self.places.clone().try_acquire_owned();
        let was_full = std::mem::replace(&mut self.is_full, place.is_err());
        let Ok(place) = place else {
            if !was_full {
                tracing::warn!(%peer, "the limit connections is reached; closing new ones");
            }
            return self.turned_away.increment(1);
        };
        let greeting = timeout(GREETING, greet(socket, self.tls.clone()));
        self.greetings.spawn(async move {
            let greeted = greeting.await.unwrap_or_else(|late| Err(late.into()));
            let socket = greeted.inspect_err(|error| tracing::debug!(%peer, %error, "no greeting"));
            Some((Connection::new(socket.ok()?, place, IDLE), peer))
        });
    }
}

async fn greet(socket: TcpStream, tls: Option<TlsAcceptor>) -> io::Result<Box<dyn Socket>> {
    // Without this, small replies stall for 40 ms.
    socket.set_nodelay(true)?;
    socket.peek(&mut [0]).await?;
    Ok(match tls {
        Some(tls) => Box::new(tls.accept(socket).await?),
        None => Box::new(socket),
    })
}

impl axum::serve::Listener for Door {
    type Io = Connection;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Connection, SocketAddr) {
        self.next().await
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }
}
