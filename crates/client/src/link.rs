//! A stream that outlives its server.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use tokio::time::{Instant, sleep_until, timeout};
use tonic::Code;

use crate::proto::reply::Answer;
use crate::{Client, Error, Stream, proto};

/// The pause after a first failure. Each further one doubles it.
const FIRST_PAUSE: Duration = Duration::from_millis(25);
/// The longest pause, so that a server that returns is found again within half a second.
const LONGEST_PAUSE: Duration = Duration::from_millis(500);
/// How often it checks that new calls still reach the copy of the world that its stream does.
const CHECK_EVERY: Duration = Duration::from_secs(1);
/// How long a server may take to open a stream or to answer that check.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(5);
/// Commands of a resent world in one batch: far below the server's limits, even if each is a town.
const RESEND_BATCH: usize = 64;

/// A game server's stream to its world, which reconnects and resends the world when it must.
///
/// The link owns the world: each time it connects, it replaces whatever the server has under that
/// name. So nothing is left of an earlier visit to the same node.
///
/// ```no_run
/// use footfall_client::{Client, Error, proto};
///
/// # fn every_object() -> Vec<proto::Command> { vec![] }
/// # fn this_tick() -> Vec<proto::Command> { vec![] }
/// # async fn play() -> Result<(), Error> {
/// let client = Client::builder("127.0.0.1:7420").connect_lazily()?;
/// let mut link = client.in_world("thistledown").link(proto::Rules::Retail);
/// loop {
///     match link.exchange(this_tick(), every_object).await {
///         Ok(replies) => println!("{replies:?}"),
///         Err(Error::Interrupted(cause)) => eprintln!("a tick was lost: {cause}"),
///         Err(error) => return Err(error),
///     }
/// }
/// # }
/// ```
#[derive(Debug)]
pub struct Link {
    client: Client,
    rules: proto::Rules,
    is_shared: bool,
    stream: Option<Stream>,
    next_check: Instant,
    next_attempt: Instant,
    pause: Duration,
}

impl Client {
    /// A [`Link`] to the world that this client is aimed at. It connects when it is first used.
    pub fn link(&self, rules: proto::Rules) -> Link {
        let now = Instant::now();
        Link {
            client: self.clone(),
            rules,
            is_shared: false,
            stream: None,
            next_check: now,
            next_attempt: now,
            pause: FIRST_PAUSE,
        }
    }
}

impl Link {
    /// Joins the world instead of replacing it, for when each instance is a shard with a link of
    /// its own. The resent commands must then clear what is stale, as `LoadLandblock` can.
    #[must_use]
    pub fn shared(self) -> Self {
        Self { is_shared: true, ..self }
    }

    /// The epoch of the world, while the link is connected.
    pub fn epoch(&self) -> Option<u64> {
        self.stream.as_ref().map(Stream::epoch)
    }

    /// Sends a batch and returns its replies, as [`Stream::exchange`] does.
    ///
    /// If there is no stream it first waits for one, trying again with back-off, and sends the
    /// commands that `world` gives: those that build the world as it is just before this batch.
    ///
    /// [`Error::Interrupted`] means that this batch was lost, and the next call reconnects. So does
    /// the next after one that was cancelled. Any other error will not pass by trying again.
    pub async fn exchange(
        &mut self,
        commands: Vec<proto::Command>,
        mut world: impl FnMut() -> Vec<proto::Command>,
    ) -> Result<Vec<proto::Reply>, Error> {
        let mut stream = match self.current_stream().await {
            Some(stream) => stream,
            None => self.reconnect(&mut world).await?,
        };
        match stream.exchange(commands).await {
            Ok(replies) => {
                (self.stream, self.pause) = (Some(stream), FIRST_PAUSE);
                Ok(replies)
            }
            Err(error) if may_pass(&error) => Err(Error::Interrupted(Box::new(error))),
            Err(error) => Err(error),
        }
    }

    /// The stream, unless a proxy has begun to send the shard's new calls to another node.
    async fn current_stream(&mut self) -> Option<Stream> {
        let stream = self.stream.take()?;
        if Instant::now() < self.next_check {
            return Some(stream);
        }
        let epoch = timeout(ANSWER_TIMEOUT, self.client.epoch()).await;
        self.next_check = Instant::now() + CHECK_EVERY;
        match epoch {
            Ok(Ok(epoch)) if epoch != stream.epoch() => None,
            Ok(Err(Error::Status(status))) if status.code() == Code::NotFound => None,
            _ => Some(stream),
        }
    }

    async fn reconnect(
        &mut self,
        world: &mut impl FnMut() -> Vec<proto::Command>,
    ) -> Result<Stream, Error> {
        loop {
            sleep_until(self.next_attempt).await;
            let attempt = match timeout(ANSWER_TIMEOUT, self.open()).await {
                Ok(Ok(stream)) => resend(stream, world()).await,
                Ok(Err(error)) => Err(error),
                Err(_) => Err(Error::Closed),
            };
            self.back_off();
            match attempt {
                Err(error) if may_pass(&error) || is_busy(&error) => {}
                outcome => return outcome,
            }
        }
    }

    async fn open(&self) -> Result<Stream, Error> {
        if self.is_shared {
            self.client.ensure_world(self.rules).await?;
        } else {
            self.client.replace_world(self.rules).await?;
        }
        self.client.stream().await
    }

    /// Up to half of the pause is left out at random, so that many links do not return at once.
    fn back_off(&mut self) {
        let share = 0.5 + f64::from(RandomState::new().hash_one(()) as u8) / 512.0;
        self.next_attempt = Instant::now() + self.pause.mul_f64(share);
        self.pause = LONGEST_PAUSE.min(2 * self.pause);
    }
}

async fn resend(mut stream: Stream, world: Vec<proto::Command>) -> Result<Stream, Error> {
    let mut commands = world.into_iter();
    while commands.len() > 0 {
        for reply in stream.exchange(commands.by_ref().take(RESEND_BATCH).collect()).await? {
            if let Some(Answer::Refusal(refusal)) = reply.answer {
                return Err(Error::Refused(*refusal));
            }
        }
    }
    Ok(stream)
}

/// Whether it is what a lost connection, a lost node or a lost world gives.
fn may_pass(error: &Error) -> bool {
    use Code::{Aborted, Cancelled, DeadlineExceeded, Internal, NotFound, Unavailable, Unknown};
    match error {
        Error::Status(status) => matches!(
            status.code(),
            Unavailable | Cancelled | Unknown | Internal | NotFound | Aborted | DeadlineExceeded
        ),
        Error::Refused(refusal) => refusal.reason() == proto::Reason::UnknownWorld,
        other => matches!(other, Error::Closed),
    }
}

/// Whether the server has no room just now, as opposed to never having room for such a request.
fn is_busy(error: &Error) -> bool {
    use tonic_types::StatusExt;
    let Error::Status(status) = error else { return false };
    let limit = status.get_details_error_info().and_then(|mut info| info.metadata.remove("field"));
    matches!(
        limit.as_deref(),
        Some("calls" | "streams" | "call_wait_ms" | "x-footfall-max-wait-ms")
    )
}
