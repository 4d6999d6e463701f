//! The call that finds places to stand.

use footfall_wire::{ToDomain, ToProto, pb};
use tonic::Status;

use super::Service;

impl Service {
    pub(super) async fn find_places(
        &self,
        asked: pb::SurveyRequest,
    ) -> Result<pb::SurveyResponse, Status> {
        let world = self.tenant(&asked.world)?.world.clone();
        let locales = tokio::task::spawn_blocking(move || world.survey(&asked.to_domain()?))
            .await
            .map_err(|error| Status::internal(error.to_string()))?
            .map_err(|refusal| self.refuse(refusal))?;
        Ok(pb::SurveyResponse { locales: locales.iter().map(ToProto::to_proto).collect() })
    }
}
