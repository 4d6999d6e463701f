//! The call that gives a game client its token.

use std::time::Duration;

use footfall_engine::host::{InstanceId, Refusal};
use footfall_physics::ObjectId;
use footfall_wire::pb;
use tonic::Status;

use super::Service;

/// Seconds: longer than an evening's play.
const USUAL_LIFE: u32 = 24 * 60 * 60;
/// Seconds. A token cannot be revoked alone, so it must not last for ever.
const LONGEST_LIFE: u32 = 7 * USUAL_LIFE;

impl Service {
    pub(super) async fn sign_token(
        &self,
        asked: pb::IssueTokenRequest,
    ) -> Result<pb::IssueTokenResponse, Status> {
        let world = self.world_name("world", &asked.world)?;
        let life = match asked.seconds {
            0 => USUAL_LIFE,
            seconds @ ..=LONGEST_LIFE => seconds,
            _ => {
                let why = format!("must be at most {LONGEST_LIFE}");
                return Err(self.refuse(Refusal::invalid("seconds", why)));
            }
        };
        let mover = (InstanceId(asked.instance), ObjectId(asked.mover));
        let token = self.grant.issue(world, mover, Duration::from_secs(life.into()));
        let unsigned = || Status::failed_precondition("this server has no tokens, and needs none");
        Ok(pb::IssueTokenResponse { token: token.ok_or_else(unsigned)? })
    }
}
