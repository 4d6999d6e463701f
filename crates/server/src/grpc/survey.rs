//! The call that finds places to stand.

use footfall_wire::{ToDomain, ToProto, pb};
use tonic::Status;

use super::Service;

impl Service {
    pub(super) async fn find_places(
        &self,
        asked: pb::SurveyRequest,
    ) -> Result<pb::SurveyResponse, Status> {
        let (world, state) = (self.hosted(&asked.world)?.world.clone(), self.state.clone());
        let survey = move || state.worlds.universe.survey(&world, &asked.to_domain()?);
        let locales = tokio::task::spawn_blocking(survey)
            .await
            .map_err(|error| Status::internal(error.to_string()))?
            .map_err(|refusal| self.refuse(refusal))?;
        Ok(pb::SurveyResponse { locales: locales.iter().map(ToProto::to_proto).collect() })
    }
}
