//! Game clients' tokens, which a game server has issued: JSON Web Tokens, signed with HS256.
//!
//! One says what it allows. So nothing is stored, any node with the same settings accepts it, and
//! changing its issuer's secret revokes it.

use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use argon2::Argon2;
use footfall_engine::host::InstanceId;
use footfall_physics::ObjectId;
use jsonwebtoken::{DecodingKey, EncodingKey, Header, Validation};
use serde::{Deserialize, Serialize};

use super::{Grant, Mover, Role};
use crate::config::Secret;

/// What one game server's tokens are signed with.
pub(super) struct SigningKey([u8; 32]);

#[derive(Serialize, Deserialize)]
struct Claims {
    world: String,
    instance: u64,
    mover: u64,
    /// Seconds since 1970.
    exp: f64,
}

impl SigningKey {
    /// A player can test a guess at the key against its own token. Argon2id makes each guess at the
    /// secret cost 19 MB and tens of milliseconds, and with a `token_key` no guess can be tested at all.
    pub(super) fn new(name: &str, secret: &Secret, token_key: Option<&Secret>) -> Self {
        let salt = format!("footfall/{name}/{}", token_key.map_or("", |key| &key.0));
        let mut key = [0; 32];
        let derived =
            Argon2::default().hash_password_into(secret.0.as_bytes(), salt.as_bytes(), &mut key);
        derived.expect("the salt has at least 8 bytes");
        Self(key)
    }
}

impl Grant {
    /// A token for the client of one mover, or `None` if this grant has no secret to sign with.
    pub(crate) fn issue(&self, world: &str, mover: Mover, life: Duration) -> Option<String> {
        let exp = (SystemTime::now() + life).duration_since(UNIX_EPOCH).ok()?.as_secs_f64();
        let (InstanceId(instance), ObjectId(mover)) = mover;
        let header = Header { kid: Some(self.name.clone()), ..Header::default() };
        let key = EncodingKey::from_secret(&self.signer.as_ref()?.0);
        jsonwebtoken::encode(&header, &Claims { world: world.into(), instance, mover, exp }, &key)
            .ok()
    }
}

/// What `token` allows, if one of `issuers` signed it and may still do so. It may have expired.
pub(super) fn verify<'a>(
    token: &str,
    mut issuers: impl Iterator<Item = &'a Arc<Grant>>,
) -> Option<Grant> {
    let name = jsonwebtoken::decode_header(token).ok()?.kid?;
    let issuer = issuers.find(|issuer| issuer.name == name)?;
    let (key, mut validation) =
        (DecodingKey::from_secret(&issuer.signer.as_ref()?.0), Validation::default());
    validation.validate_exp = false;
    let Claims { world, instance, mover, exp } =
        jsonwebtoken::decode(token, &key, &validation).ok()?.claims;
    let expires = UNIX_EPOCH.checked_add(Duration::try_from_secs_f64(exp).ok()?)?;
    let role = Role::Client((InstanceId(instance), ObjectId(mover)));
    issuer.reaches(&world).then(|| Grant {
        name,
        role,
        worlds: vec![world],
        expires: Some(expires),
        signer: None,
    })
}
