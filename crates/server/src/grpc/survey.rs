//! The call that finds places to stand.

use footfall_engine::host::Pacer;
use footfall_wire::{ToDomain, ToProto, pb};
use prost::Message;
use tonic::Status;

use super::{Service, status};
use crate::execution::{contain_panic, too_large};
use crate::scheduler::{Share, WorkKind};

impl Service {
    pub(super) async fn find_places(
        &self,
        asked: pb::SurveyRequest,
    ) -> Result<pb::SurveyResponse, Status> {
        let (hosted, state) = (self.hosted(&asked.world)?, self.state.clone());
        let share =
            Share { world: hosted.epoch, kind: WorkKind::Request, owner: self.admitted.caller.id };
        let survey = move |pacer: &dyn Pacer| {
            contain_panic(&state, &hosted, || {
                state.worlds.universe.survey(&hosted.world, &asked.to_domain()?, pacer)
            })
        };
        let locales =
            self.state.scheduler.run(share, survey).await.flatten().ok_or_else(status::failed)?;
        let locales = locales.map_err(|refusal| self.refuse(refusal))?;
        let response =
            pb::SurveyResponse { locales: locales.iter().map(ToProto::to_proto).collect() };
        let (most, account) = (self.admitted.response_bytes, &self.admitted.caller.responses);
        match response.encoded_len() {
            bytes if bytes > most => Err(self.refuse(too_large(most))),
            bytes if bytes > account.room() => Err(self.refuse(account.refusal())),
            _ => Ok(response),
        }
    }
}
