//! Sends alerts to a Discord webhook. Its address is a secret, so no message here holds it.

use std::time::Duration;

use axum::http::{Request, Response, StatusCode, Uri, header};
use bytes::Bytes;
use http_body_util::{BodyExt, Full, Limited};
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};

/// Alerts that may wait. Later ones are only in the log.
const WAITING: usize = 256;
/// Discord's limit on a message, in UTF-16 units.
const MESSAGE_LENGTH: usize = 2000;
/// Keeps within the 30 messages a minute that a channel takes from webhooks.
const PAUSE: Duration = Duration::from_secs(2);
const TIMEOUT: Duration = Duration::from_secs(10);
/// A message is tried this often, each time after twice as long, unless Discord says when.
const TRIES: u32 = 6;
/// Seconds. No wait that Discord asks for is taken to be longer.
const LONGEST_WAIT: f64 = 3600.0;
/// The flag of a message whose links get no previews.
const SUPPRESS_EMBEDS: u32 = 4;

/// Takes alerts, and never waits.
pub(crate) struct Outbox(mpsc::Sender<String>);

/// Sends them, one message at a time.
pub(crate) struct Webhook {
    address: Uri,
    alerts: mpsc::Receiver<String>,
}

enum Delivery {
    Sent {
        wait: Duration,
    },
    Throttled {
        wait: Duration,
    },
    Failed(String),
    /// The address is wrong, or has been revoked. Discord bans those who go on using such a one.
    Refused(StatusCode),
}

pub(crate) fn webhook(address: Uri) -> (Outbox, Webhook) {
    let (sender, alerts) = mpsc::channel(WAITING);
    (Outbox(sender), Webhook { address, alerts })
}

impl Outbox {
    pub(crate) fn send(&self, world: Option<&str>, text: &str) {
        let line = world.map_or(text.into(), |world| format!("[{world}] {text}"));
        // The alert is in the log whatever becomes of it here.
        let _ = self.0.try_send(as_plain_text(&line));
    }
}

/// Text that Discord shows as it is, and that fits in a message.
fn as_plain_text(text: &str) -> String {
    /// No character takes more than two units, with its escape.
    const CHARACTERS: usize = MESSAGE_LENGTH / 2;
    let mut plain = String::new();
    for letter in text.chars().take(CHARACTERS) {
        match letter {
            '@' => plain.push_str("@\u{200B}"),
            '\\' | '*' | '_' | '~' | '`' | '|' | '<' | '>' | '[' | ']' | '#' | ':' => {
                plain.extend(['\\', letter])
            }
            _ => plain.push(letter),
        }
    }
    plain
}

impl Webhook {
    /// Runs until the outbox is dropped, or the address is refused.
    pub(crate) async fn run(mut self) {
        let client = match client() {
            Ok(client) => client,
            Err(why) => return tracing::error!(%why, "alerts cannot be sent to Discord"),
        };
        let mut next = None;
        while let Some(mut message) =
            if next.is_some() { next.take() } else { self.alerts.recv().await }
        {
            while let Ok(line) = self.alerts.try_recv() {
                if [&message, "\n", &line].concat().encode_utf16().count() > MESSAGE_LENGTH {
                    next = Some(line);
                    break;
                }
                message.extend(["\n", &line]);
            }
            if let Err(status) = self.deliver(&client, &message).await {
                return tracing::error!(%status, "Discord refuses alerts.discord_webhook, so no more are sent");
            }
        }
    }

    async fn deliver(&self, client: &HttpClient, message: &str) -> Result<(), StatusCode> {
        let mut failures = 0;
        while failures < TRIES {
            let posted = timeout(TIMEOUT, self.post(client, message)).await;
            match posted
                .unwrap_or_else(|_| Err("there was no answer".into()))
                .unwrap_or_else(Delivery::Failed)
            {
                Delivery::Sent { wait } => {
                    sleep(wait.max(PAUSE)).await;
                    return Ok(());
                }
                Delivery::Throttled { wait } => sleep(wait.max(PAUSE)).await,
                Delivery::Refused(status) => return Err(status),
                Delivery::Failed(why) => {
                    tracing::warn!(why, "an alert has not reached Discord");
                    sleep(PAUSE * (1 << failures)).await;
                    failures += 1;
                }
            }
        }
        tracing::error!("an alert could not be sent to Discord, and is only in this log");
        Ok(())
    }

    async fn post(&self, client: &HttpClient, message: &str) -> Result<Delivery, String> {
        let body = serde_json::json!({
            "content": message, "allowed_mentions": { "parse": [] }, "flags": SUPPRESS_EMBEDS
        });
        let request = Request::post(&self.address)
            .header(header::CONTENT_TYPE, "application/json")
            .header(header::USER_AGENT, concat!("footfall/", env!("CARGO_PKG_VERSION")))
            .body(Full::from(body.to_string()));
        let response = client.request(request.map_err(|why| why.to_string())?).await;
        let (head, body) = response.map_err(|why| why.to_string())?.into_parts();
        let body = Limited::new(body, 1 << 16).collect().await.map(|it| it.to_bytes());
        Ok(delivery(&Response::from_parts(head, body.unwrap_or_default())))
    }
}

fn delivery(response: &Response<Bytes>) -> Delivery {
    let number = |name| response.headers().get(name)?.to_str().ok()?.parse::<f64>().ok();
    let wait = |seconds: Option<f64>| {
        Duration::try_from_secs_f64(seconds.unwrap_or(0.0).min(LONGEST_WAIT)).unwrap_or_default()
    };
    match response.status() {
        StatusCode::TOO_MANY_REQUESTS => {
            let body =
                serde_json::from_slice::<serde_json::Value>(response.body()).unwrap_or_default();
            Delivery::Throttled {
                wait: wait(body["retry_after"].as_f64().or(number("retry-after"))),
            }
        }
        status if status.is_success() => {
            let is_spent = number("x-ratelimit-remaining") == Some(0.0);
            Delivery::Sent { wait: wait(number("x-ratelimit-reset-after").filter(|_| is_spent)) }
        }
        status @ (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN | StatusCode::NOT_FOUND) => {
            Delivery::Refused(status)
        }
        status => Delivery::Failed(format!("it answered {status}")),
    }
}

type HttpClient = Client<HttpsConnector<HttpConnector>, Full<Bytes>>;

fn client() -> std::io::Result<HttpClient> {
    let tls = HttpsConnectorBuilder::new().with_provider_and_native_roots(crate::tls::provider())?;
    Ok(Client::builder(TokioExecutor::new()).build(tls.https_or_http().enable_http1().build()))
}
