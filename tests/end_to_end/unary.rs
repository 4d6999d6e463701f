use footfall_builder::builtin::{VILLAGE, VILLAGE_HEIGHT};
use footfall_client::proto;
use footfall_client::proto::footfall_service_client::FootfallServiceClient;
use footfall_physics::{Body, Vec3};
use footfall_wire::ToProto;
use tonic::Code;
use tonic_types::StatusExt;

use crate::harness::*;

/// Makes a unary call with one command, in the default scope.
macro_rules! call {
    ($stub:ident.$method:ident($request:ident, $command:expr)) => {
        $stub.$method(proto::$request { scope: None, command: Some($command) }).await
    };
}

/// The same, and gives its result.
macro_rules! ask {
    ($($call:tt)*) => { call!($($call)*).unwrap().into_inner().result.unwrap() };
}

#[tokio::test]
async fn queries_see_the_world_and_leave_it_alone() {
    let service = Service::start().await;
    let mut stub = FootfallServiceClient::new(service.channel().await);
    call!(stub.spawn(SpawnRequest, inn_door())).unwrap();
    let object = || Some(human(PLAYER));

    let placement = place(PLAYER, SITES.outside_door).placement;
    let query = proto::QueryPlace { object: object(), placement };
    let standing = ask!(stub.query_place(QueryPlaceRequest, query));
    assert_eq!(standing.footing(), proto::Footing::Walkable);

    let to = Some(SITES.inside_door.to_proto());
    let query = proto::QueryMove { object: object(), from: standing.body, to };
    assert_eq!(ask!(stub.query_move(QueryMoveRequest, query)).hit.unwrap().object, DOOR);

    let from = Some(Body::at(road(1.0).offset(Vec3::Z * 5.0)).to_proto());
    let query = proto::QueryStep { object: object(), from, dt: 0.1 };
    let falling = ask!(stub.query_step(QueryStepRequest, query)).body.unwrap();
    assert!((falling.velocity.unwrap().z + 0.98).abs() < 0.001);

    let query = proto::QueryCells { object: object(), at: Some(SITES.hall.to_proto()) };
    assert!(
        ask!(stub.query_cells(QueryCellsRequest, query)).cells.contains(&SITES.hall.cell.raw())
    );

    let query = proto::QueryGround { landblock: VILLAGE.raw(), x: 97.0, y: 99.0 };
    assert!(
        (ask!(stub.query_ground(QueryGroundRequest, query)).height - VILLAGE_HEIGHT).abs() < 0.001
    );

    let query = proto::QueryStatics { landblock: VILLAGE.raw() };
    let statics = ask!(stub.query_statics(QueryStaticsRequest, query)).statics;
    assert!(statics.iter().any(|found| found.source() == proto::StaticSource::Building));

    assert_eq!(service.metric("footfall_objects").await, 1.0);
}

#[tokio::test]
async fn a_closed_door_stops_the_camera_a_sphere_and_a_line_of_sight() {
    let service = Service::start().await;
    let mut stub = FootfallServiceClient::new(service.channel().await);
    call!(stub.spawn(SpawnRequest, inn_door())).unwrap();
    enter(&service.client, PLAYER, SITES.outside_door).await;
    enter(&service.client, 2, SITES.inside_door).await;
    let [head, eye] = [SITES.outside_door, SITES.inside_door].map(|at| at.offset(Vec3::Z * 1.5));
    let (from, to) = (Some(head.to_proto()), Some(eye.to_proto()));

    let camera = proto::QueryCamera { from, to, viewer: PLAYER };
    assert_eq!(ask!(stub.query_camera(QueryCameraRequest, camera)).hit.unwrap().object, DOOR);
    let (radius, viewer, path_clipped) = (0.1, true, true);
    let sweep = proto::QuerySweep { from, to, radius, viewer, path_clipped, ..Default::default() };
    assert_eq!(ask!(stub.query_sweep(QuerySweepRequest, sweep)).hit.unwrap().object, DOOR);
    let sight = proto::QuerySight { looker: PLAYER, target: 2 };
    assert!(!ask!(stub.query_sight(QuerySightRequest, sight)).visible);

    call!(stub.update(UpdateRequest, open_door())).unwrap();
    assert!(gap(ask!(stub.query_camera(QueryCameraRequest, camera)).body, eye) < 0.01);
    assert!(ask!(stub.query_sight(QuerySightRequest, sight)).visible);
}

#[tokio::test]
async fn a_refusal_is_a_status_whose_details_name_the_field() {
    let service = Service::start().await;
    let mut stub = FootfallServiceClient::new(service.channel().await);

    let unknown = call!(stub.r#move(MoveRequest, move_to(PLAYER, road(1.0)))).unwrap_err();
    let details = unknown.get_details_error_info().unwrap();
    assert_eq!(unknown.code(), Code::NotFound);
    assert_eq!((&*details.reason, &*details.metadata["field"]), ("REASON_UNKNOWN_OBJECT", "id"));

    call!(stub.spawn(SpawnRequest, inn_door())).unwrap();
    assert_eq!(
        call!(stub.spawn(SpawnRequest, inn_door())).unwrap_err().code(),
        Code::AlreadyExists
    );

    let empty = stub.r#move(proto::MoveRequest::default()).await.unwrap_err();
    assert_eq!((empty.code(), empty.message()), (Code::InvalidArgument, "command: is required"));
}
