//! The table of the service's methods.

use std::borrow::Borrow;

use footfall_wire::pb;
use footfall_wire::pb::command::Action;
use footfall_wire::pb::footfall_service_server::FootfallService;
use footfall_wire::pb::reply::Answer;
use tonic::{Request, Response, Status, Streaming};

use super::{Methods, stream, watch};
use crate::admission::Need;

/// Implements the service. Each of the `calls` names the role that it needs, and its handler. Each
/// of the `commands` wraps one action, which is checked as it would be in a batch,
/// and puts the answer named in braces, if any, in its response.
macro_rules! methods {
    (
        calls { $($call:ident($asked:ident) -> $told:ident = $need:ident, $handler:ident;)* }
        commands { $($method:ident($request:ident: $action:ident) -> $response:ident $({ $answer:ident })?;)* }
    ) => {
        #[tonic::async_trait]
        impl FootfallService for Methods {
            type StreamStream = stream::Responses;

            async fn stream(
                &self,
                request: Request<Streaming<pb::StreamRequest>>,
            ) -> Result<Response<stream::Responses>, Status> {
                let (service, requests) = self.admit(request, Need::AnyRole)?;
                Ok(Response::new(stream::serve(service, requests)))
            }

            type WatchStream = watch::Responses;

            async fn watch(
                &self,
                request: Request<pb::WatchRequest>,
            ) -> Result<Response<watch::Responses>, Status> {
                let (service, asked) = self.admit(request, Need::AnyRole)?;
                watch::serve(service, &asked).map(Response::new)
            }

            $(async fn $call(&self, request: Request<pb::$asked>) -> Result<Response<pb::$told>, Status> {
                let (service, asked) = self.admit(request, Need::$need)?;
                service.$handler(asked).await.map(Response::new)
            })*

            $(async fn $method(&self, request: Request<pb::$request>) -> Result<Response<pb::$response>, Status> {
                let (service, pb::$request { scope, command }) = self.admit(request, Need::AnyRole)?;
                let action = command.map(|command| Action::$action(command.into()));
                let _answer = service.run_one(scope, action).await?;
                Ok(Response::new(pb::$response {
                    $(result: match &_answer {
                        Some(Answer::$answer(answer)) => Some(pb::$answer::clone(answer.borrow())),
                        _ => return Err(Status::internal("the answer does not fit the command")),
                    })?
                }))
            })*
        }
    };
}

methods! {
    calls {
        execute(ExecuteRequest) -> ExecuteResponse = AnyRole, run_batch;
        describe(DescribeRequest) -> DescribeResponse = AnyRole, description;
        create_world(CreateWorldRequest) -> CreateWorldResponse = Change, create;
        drop_world(DropWorldRequest) -> DropWorldResponse = Change, discard;
        list_worlds(ListWorldsRequest) -> ListWorldsResponse = Look, list;
        issue_token(IssueTokenRequest) -> IssueTokenResponse = Change, sign_token;
        survey(SurveyRequest) -> SurveyResponse = Look, find_places;
        start_capture(StartCaptureRequest) -> StartCaptureResponse = Change, start_recording;
        stop_capture(StopCaptureRequest) -> StopCaptureResponse = Change, stop_recording;
        list_captures(ListCapturesRequest) -> ListCapturesResponse = Look, captures;
        read_capture(ReadCaptureRequest) -> ReadCaptureResponse = Look, capture_bytes;
        list_players(ListPlayersRequest) -> ListPlayersResponse = Look, players;
        list_places(ListPlacesRequest) -> ListPlacesResponse = Look, places;
        list_incidents(ListIncidentsRequest) -> ListIncidentsResponse = Look, incidents;
        get_incident(GetIncidentRequest) -> GetIncidentResponse = Look, incident;
        review_incident(ReviewIncidentRequest) -> ReviewIncidentResponse = Review, review;
        get_readiness(GetReadinessRequest) -> GetReadinessResponse = Look, readiness;
        list_alerts(ListAlertsRequest) -> ListAlertsResponse = Look, alerts;
    }
    commands {
        drive(DriveRequest: Drive) -> DriveResponse { Resolution };
        r#move(MoveRequest: Move) -> MoveResponse { Resolution };
        step(StepRequest: Step) -> StepResponse { Resolution };
        place(PlaceRequest: Place) -> PlaceResponse { Resolution };
        spawn(SpawnRequest: Spawn) -> SpawnResponse;
        update(UpdateRequest: Update) -> UpdateResponse;
        remove(RemoveRequest: Remove) -> RemoveResponse;
        get(GetRequest: Get) -> GetResponse { Registered };
        load_landblock(LoadLandblockRequest: LoadLandblock) -> LoadLandblockResponse;
        unload_landblock(UnloadLandblockRequest: UnloadLandblock) -> UnloadLandblockResponse;
        order(OrderRequest: Order) -> OrderResponse;
        tick(TickRequest: Tick) -> TickResponse { Ticked };
        query_walk(QueryWalkRequest: QueryWalk) -> QueryWalkResponse { Trip };
        query_move(QueryMoveRequest: QueryMove) -> QueryMoveResponse { Resolution };
        query_step(QueryStepRequest: QueryStep) -> QueryStepResponse { Resolution };
        query_place(QueryPlaceRequest: QueryPlace) -> QueryPlaceResponse { Resolution };
        query_sweep(QuerySweepRequest: QuerySweep) -> QuerySweepResponse { Resolution };
        query_camera(QueryCameraRequest: QueryCamera) -> QueryCameraResponse { Resolution };
        query_sight(QuerySightRequest: QuerySight) -> QuerySightResponse { Sight };
        query_cells(QueryCellsRequest: QueryCells) -> QueryCellsResponse { Cells };
        query_ground(QueryGroundRequest: QueryGround) -> QueryGroundResponse { Ground };
        query_statics(QueryStaticsRequest: QueryStatics) -> QueryStaticsResponse { Statics };
        report(ReportRequest: Report) -> ReportResponse { Judgement };
        teleport(TeleportRequest: Teleport) -> TeleportResponse;
        set_limits(SetLimitsRequest: SetLimits) -> SetLimitsResponse;
        set_mirror(SetMirrorRequest: SetMirror) -> SetMirrorResponse;
        set_policy(SetPolicyRequest: SetPolicy) -> SetPolicyResponse;
        get_policy(GetPolicyRequest: GetPolicy) -> GetPolicyResponse { Policy };
    }
}
