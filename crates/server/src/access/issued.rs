//! Game clients' tokens, which a game server has issued.
//!
//! One says what it allows, and is signed with its issuer's secret. So nothing is stored, any node
//! with that secret accepts it, and changing the secret revokes it.

use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use footfall_engine::host::InstanceId;
use footfall_physics::ObjectId;
use ring::hmac;

use super::{Grant, Mover, Role};

const FORMAT: &str = "footfall1";

impl Grant {
    /// A token for the client of one mover, or `None` if this grant has no secret to sign with.
    pub(crate) fn issue(&self, world: &str, mover: Mover, life: Duration) -> Option<String> {
        let expires = (SystemTime::now() + life).duration_since(UNIX_EPOCH).ok()?.as_millis();
        let (InstanceId(instance), ObjectId(id)) = mover;
        let claims = format!("{FORMAT}~{}~{world}~{instance}~{id}~{expires}", self.name);
        let signature = hmac::sign(self.signer.as_ref()?, claims.as_bytes());
        Some(format!("{claims}~{}", BASE64.encode(signature)))
    }
}

/// What `token` allows, if one of `issuers` signed it and may still do so.
pub(super) fn verify<'a>(
    token: &str,
    mut issuers: impl Iterator<Item = &'a Arc<Grant>>,
) -> Option<Grant> {
    let (claims, signature) = token.rsplit_once('~')?;
    let [FORMAT, name, world, instance, id, expires] = *claims.split('~').collect::<Vec<_>>()
    else {
        return None;
    };
    let issuer = issuers.find(|issuer| issuer.name == name && issuer.reaches(world))?;
    let signature = BASE64.decode(signature).ok()?;
    hmac::verify(issuer.signer.as_ref()?, claims.as_bytes(), &signature).ok()?;
    Some(Grant {
        name: name.into(),
        role: Role::Client((InstanceId(instance.parse().ok()?), ObjectId(id.parse().ok()?))),
        worlds: vec![world.into()],
        expires: Some(UNIX_EPOCH.checked_add(Duration::from_millis(expires.parse().ok()?))?),
        signer: None,
    })
}
