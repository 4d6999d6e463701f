//! The calls that read the record, and review its incidents. It outlasts its world, so that need not exist.

use footfall_engine::host::Refusal;
use footfall_record::RecordError;
use footfall_wire::pb;
use tonic::Status;

use super::{Service, status};
use crate::state::State;

/// Defines the handlers that only hand a request to the method of `Record` that they are named after.
macro_rules! questions {
    ($($name:ident($asked:ident) -> $told:ident;)*) => {$(
        pub(super) async fn $name(&self, mut asked: pb::$asked) -> Result<pb::$told, Status> {
            asked.world = self.world_name("world", &asked.world)?.into();
            let world = asked.world.clone();
            let known = move |state: &State| match state.worlds.get(&asked.world) {
                Err(_) if !state.record.worlds()?.contains(&asked.world) => Ok(None),
                _ => state.record.$name(&asked).map(Some),
            };
            self.in_the_record(known).await?.ok_or_else(|| self.refuse(Refusal::UnknownWorld(world.into())))
        }
    )*};
}

impl Service {
    questions! {
        players(ListPlayersRequest) -> ListPlayersResponse;
        places(ListPlacesRequest) -> ListPlacesResponse;
        incidents(ListIncidentsRequest) -> ListIncidentsResponse;
        incident(GetIncidentRequest) -> GetIncidentResponse;
        readiness(GetReadinessRequest) -> GetReadinessResponse;
    }

    pub(super) async fn review(
        &self,
        mut asked: pb::ReviewIncidentRequest,
    ) -> Result<pb::ReviewIncidentResponse, Status> {
        asked.world = self.world_name("world", &asked.world)?.into();
        let grant = self.grant.clone();
        self.in_the_record(move |state| {
            state.record.review(&asked, &grant.name, &|id| state.captures.whole(id).ok())
        })
        .await
    }

    pub(super) async fn alerts(
        &self,
        mut asked: pb::ListAlertsRequest,
    ) -> Result<pb::ListAlertsResponse, Status> {
        asked.world = self.world_name("world", &asked.world)?.into();
        Ok(self.state.record.alerts(&asked))
    }

    /// Calls wait for their turns with no thread, so that one whose caller leaves costs nothing.
    async fn in_the_record<T: Send + 'static>(
        &self,
        work: impl FnOnce(&State) -> Result<T, RecordError> + Send + 'static,
    ) -> Result<T, Status> {
        self.wait_for_reader().await;
        let (state, turn) = (self.state.clone(), self.state.record_turn.clone().lock_owned().await);
        let done = tokio::task::spawn_blocking(move || (work(&state), turn).0).await;
        done.map_err(|_| status::failed())?.map_err(|error| match error {
            RecordError::Invalid { field, why } => self.refuse(Refusal::invalid(field, why)),
            RecordError::UnknownIncident(_) => Status::not_found(error.to_string()),
            _ => Status::failed_precondition(error.to_string()),
        })
    }
}
