//! Who is calling, what they may do, and how much of the server they may hold.

mod budgets;
mod bytes;
mod guard;
mod issued;
mod nearby;
mod permits;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::SystemTime;

use axum::http::{HeaderMap, header};
use footfall_engine::host::{InstanceId, Refusal};
use footfall_physics::ObjectId;
use ring::digest;

pub(crate) use self::budgets::Budgets;
pub(crate) use self::bytes::{
    ByteAccount, BytePools, Caller, Charge, ENTRY_BYTES, REPLY_SLOT_BYTES,
};
pub(crate) use self::guard::Guard;
use self::issued::SigningKey;
pub(crate) use self::permits::{CallKind, CallPermit, CallPermits};
use crate::config::{self, Access};

/// What a token allows.
pub(crate) struct Grant {
    /// The name of the token, or of the one that issued it.
    pub(crate) name: String,
    pub(crate) role: Role,
    worlds: Vec<String>,
    expires: Option<SystemTime>,
    /// Signs the tokens that it issues. Only a game server's has one.
    signer: Option<SigningKey>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Server,
    Client(Mover),
    /// It may also review incidents if it is a moderator.
    Viewer {
        is_moderator: bool,
    },
}

pub(crate) type Mover = (InstanceId, ObjectId);

/// What a call, a command or a page asks of a role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    /// Nothing that tells where anyone is, or else commands, which are each checked.
    AnyRole,
    Look,
    Review,
    Change,
}

/// Why a caller is not believed. It never quotes what was sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum BadToken {
    #[error("this server needs a token, sent as `authorization: Bearer TOKEN`")]
    NoToken,
    #[error("the token is not known to this server")]
    Unknown,
    #[error("the token has expired")]
    Expired,
}

/// The tokens that a server accepts.
pub(crate) struct TokenTable {
    /// By the hash of the secret, so that the time of a look-up tells nothing about any secret.
    grants: HashMap<Vec<u8>, Arc<Grant>>,
    /// What everyone may do, if there are no tokens.
    open: Option<Arc<Grant>>,
}

impl TokenTable {
    pub(crate) fn new(access: &Access) -> Self {
        let entry = |(name, token): (&String, &config::Token)| {
            (hash(&token.secret.0), Arc::new(Grant::of(name, token, access)))
        };
        let everything = || Grant { worlds: vec!["*".into()], role: Role::Server, ..Grant::none() };
        Self {
            grants: access.tokens.iter().map(entry).collect(),
            open: access.tokens.is_empty().then(|| Arc::new(everything())),
        }
    }

    /// Whether callers need no token.
    pub(crate) fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub(crate) fn identify(&self, headers: &HeaderMap) -> Result<Arc<Grant>, BadToken> {
        if let Some(everything) = &self.open {
            return Ok(everything.clone());
        }
        let token = bearer(headers).ok_or(BadToken::NoToken)?;
        let grant = match self.grants.get(&hash(token)) {
            Some(grant) => grant.clone(),
            None => Arc::new(issued::verify(token, self.grants.values()).ok_or(BadToken::Unknown)?),
        };
        grant.still_holds().map(|()| grant)
    }
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

fn hash(secret: &str) -> Vec<u8> {
    digest::digest(&digest::SHA256, secret.as_bytes()).as_ref().to_vec()
}

impl Grant {
    /// One that reaches no world.
    pub(crate) fn none() -> Self {
        let (name, worlds) = Default::default();
        Self {
            name,
            role: Role::Viewer { is_moderator: false },
            worlds,
            expires: None,
            signer: None,
        }
    }

    fn of(name: &str, token: &config::Token, access: &Access) -> Self {
        let mover = (InstanceId(token.instance), ObjectId(token.mover.unwrap_or_default()));
        let role = match token.role {
            config::Role::Server => Role::Server,
            config::Role::Client => Role::Client(mover),
            config::Role::Moderator => Role::Viewer { is_moderator: true },
            config::Role::Viewer => Role::Viewer { is_moderator: false },
        };
        let signer = (role == Role::Server)
            .then(|| SigningKey::new(name, &token.secret, access.token_key.as_ref()));
        Self { name: name.into(), role, worlds: token.worlds.clone(), expires: None, signer }
    }

    pub(crate) fn still_holds(&self) -> Result<(), BadToken> {
        match self.expires {
            Some(moment) if moment <= SystemTime::now() => Err(BadToken::Expired),
            _ => Ok(()),
        }
    }

    pub(crate) fn reaches(&self, world: &str) -> bool {
        self.worlds.iter().any(|name| match name.strip_suffix('*') {
            Some(stem) => world.starts_with(stem),
            None => world == name,
        })
    }

    pub(crate) fn require_world(&self, world: &str) -> Result<(), Refusal> {
        let why = || Refusal::Denied(format!("the token is not for the world {world:?}"));
        self.reaches(world).then_some(()).ok_or_else(why)
    }

    pub(crate) fn require(&self, need: Need) -> Result<(), Refusal> {
        let why = match (self.role, need) {
            (Role::Server, _) | (_, Need::AnyRole) | (Role::Viewer { .. }, Need::Look) => {
                return Ok(());
            }
            (Role::Viewer { is_moderator: true }, Need::Review) => return Ok(()),
            (Role::Viewer { is_moderator: true }, _) => {
                "a moderator may only look, and review incidents"
            }
            (Role::Viewer { is_moderator: false }, _) => "a viewer may only look",
            (Role::Client(_), _) => {
                "a game client may only move or report its own mover, and look near it"
            }
        };
        Err(Refusal::Denied(why.into()))
    }

    /// Whether it changes no world, and so keeps none from expiring.
    pub(crate) fn only_looks(&self) -> bool {
        matches!(self.role, Role::Viewer { .. })
    }

    /// The mover, if it is a game client's.
    pub(crate) fn mover(&self) -> Option<Mover> {
        if let Role::Client(mover) = self.role { Some(mover) } else { None }
    }

    /// What tells one game client from all others, or `None` for another role.
    pub(crate) fn game_client(&self) -> Option<(String, Mover)> {
        self.mover().map(|mover| (self.worlds.join(","), mover))
    }
}
