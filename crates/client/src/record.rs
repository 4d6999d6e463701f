//! The calls about a world's record. The `world` of each request is filled in.

use crate::{Client, Error, proto};

macro_rules! calls {
    ($($(#[$doc:meta])+ $name:ident($asked:ident) -> $told:ident;)*) => {$(
        $(#[$doc])+
        pub async fn $name(&self, request: proto::$asked) -> Result<proto::$told, Error> {
            let request = proto::$asked { world: self.world.clone(), ..request };
            Ok(self.stub.clone().$name(request).await?.into_inner())
        }
    )*};
}

impl Client {
    calls! {
        /// Lists the players in this world's record, the worst first.
        list_players(ListPlayersRequest) -> ListPlayersResponse;
        /// Lists the places where players fail, the likely faults first.
        list_places(ListPlacesRequest) -> ListPlacesResponse;
        /// Lists incidents, the newest first.
        list_incidents(ListIncidentsRequest) -> ListIncidentsResponse;
        /// Returns an incident, with the player's path.
        get_incident(GetIncidentRequest) -> GetIncidentResponse;
        /// Confirms, dismisses, annotates or pins an incident.
        review_incident(ReviewIncidentRequest) -> ReviewIncidentResponse;
        /// Says what enforcing would have done in a period.
        get_readiness(GetReadinessRequest) -> GetReadinessResponse;
        /// Returns what staff should be told, since the last call.
        list_alerts(ListAlertsRequest) -> ListAlertsResponse;
    }
}
