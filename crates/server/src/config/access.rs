//! The `[access]` and `[tls]` sections.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::world_name::checked;

/// The shortest secret: 64 bits even if it is written in hex, and too many to guess over a network.
const SECRET_LENGTH: usize = 16;

/// Who may call.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Access {
    /// Whether to serve other machines without tokens.
    pub open: bool,
    /// Host names by which the pages may be asked for without a token, beside `localhost`.
    #[serde(deserialize_with = "one_or_many")]
    pub hosts: Vec<String>,
    /// Mixed into the signatures of issued tokens.
    pub token_key: Option<Secret>,
    /// The tokens by name. Once there is one, every caller needs one.
    pub tokens: BTreeMap<String, Token>,
}

/// A secret, and what its bearer may do.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Token {
    /// What the caller sends.
    pub secret: Secret,
    /// What it may do.
    pub role: Role,
    /// Where. A name that ends in `*` stands for all that start so.
    #[serde(deserialize_with = "one_or_many")]
    pub worlds: Vec<String>,
    /// A game client's mover.
    pub mover: Option<u64>,
    /// The instance of that mover.
    #[serde(default)]
    pub instance: u64,
}

/// What the bearer of a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// A game server, which may do anything in its worlds.
    #[serde(alias = "Server", alias = "SERVER")]
    Server,
    /// A game client, which may move and report its own mover.
    #[serde(alias = "Client", alias = "CLIENT")]
    Client,
    /// Someone who may look, and review incidents.
    #[serde(alias = "Moderator", alias = "MODERATOR")]
    Moderator,
    /// Someone who may only look.
    #[serde(alias = "Viewer", alias = "VIEWER")]
    Viewer,
}

/// Text that is never printed.
#[derive(Clone, PartialEq, Eq, Deserialize, Serialize)]
#[serde(transparent)]
pub struct Secret(pub(crate) String);

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("(secret)")
    }
}

impl Access {
    pub(super) fn check(&self) -> Result<(), String> {
        if self.open && !self.tokens.is_empty() {
            return Err("access.open: there are tokens too; remove them, or this".into());
        }
        if self.token_key.as_ref().is_some_and(|key| key.0.len() < SECRET_LENGTH) {
            return Err(format!("access.token_key: must be at least {SECRET_LENGTH} characters"));
        }
        for (index, (name, token)) in self.tokens.iter().enumerate() {
            checked("access.tokens", name).map_err(|why| format!("the name in {why}"))?;
            token.check().map_err(|why| format!("access.tokens.{name}.{why}"))?;
            let mut earlier = self.tokens.iter().take(index);
            if let Some((twin, _)) = earlier.find(|(_, other)| other.secret == token.secret) {
                return Err(format!("access.tokens.{name}.secret: it is also that of {twin}"));
            }
        }
        Ok(())
    }
}

impl Token {
    fn check(&self) -> Result<(), String> {
        let secret = self.secret.0.as_bytes();
        if secret.len() < SECRET_LENGTH || !secret.iter().all(u8::is_ascii_graphic) {
            return Err(format!(
                "secret: must be at least {SECRET_LENGTH} ASCII characters, without spaces"
            ));
        }
        if self.worlds.is_empty() || self.worlds.iter().any(String::is_empty) {
            return Err(
                "worlds: must name its worlds, such as ['default'], or ['*'] for all".into()
            );
        }
        for world in &self.worlds {
            let stem = world.strip_suffix('*').unwrap_or(world);
            checked("worlds", stem).map_err(|why| why.to_string())?;
        }
        match (self.role, self.mover) {
            (Role::Client, None) => Err("mover: a client's token must name its mover".into()),
            (Role::Server | Role::Moderator | Role::Viewer, Some(_)) => {
                Err("mover: only a client has one".into())
            }
            _ => Ok(()),
        }
    }
}

/// A list, or names with commas between, which is easier to write in a variable.
pub(super) fn one_or_many<'de, D, T>(deserializer: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Names {
        Joined(String),
        Listed(Vec<String>),
    }
    let names = match Names::deserialize(deserializer) {
        Ok(Names::Joined(names)) => names.split(',').map(|name| name.trim().into()).collect(),
        Ok(Names::Listed(names)) => names,
        Err(_) => return Err(de::Error::custom("must be a list of names")),
    };
    names.into_iter().map(|name| T::deserialize(de::value::StringDeserializer::new(name))).collect()
}

/// The server's certificate. Without one it speaks plain HTTP.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tls {
    /// A PEM file: the certificate, and then any intermediate ones.
    pub certificate: Option<PathBuf>,
    /// A PEM file: its private key.
    pub key: Option<PathBuf>,
    /// Whether the pages use it too, and not only gRPC.
    pub pages: bool,
}

impl Default for Tls {
    fn default() -> Self {
        Self { certificate: None, key: None, pages: true }
    }
}
