//! A fault in footfall itself, provoked by data that panics when it is read.

use std::sync::Arc;

use footfall_builder::builtin::{self, VILLAGE};
use footfall_builder::{Landscape, models, outdoors};
use footfall_client::{Call, Client, proto};
use footfall_physics::records::{
    Hole, Info, Mesh, Recipe, Region, Room, RoomShape, Setup, Source, Terrain,
};
use footfall_physics::{CellId, Frame, LandblockId, ModelId};
use footfall_server::{Config, Data, Server};
use footfall_wire::ToProto;

use crate::harness::*;

const PANICKING_SETUP: ModelId = ModelId(0x0200_0666);

struct Panicking(Landscape);

macro_rules! pass_on {
    ($($name:ident($($argument:ident: $kind:ty)?) -> $result:ty;)*) => {
        $(fn $name(&self $(, $argument: $kind)?) -> $result { Source::$name(&self.0 $(, $argument)?) })*
    };
}

impl Source for Panicking {
    fn setup(&self, id: ModelId) -> Result<Setup, Hole> {
        assert_ne!(id, PANICKING_SETUP, "this panic is the test's own");
        Source::setup(&self.0, id)
    }

    fn terrain(&self, id: LandblockId) -> Result<Terrain, Hole> {
        assert_ne!(id.x(), VILLAGE.x() + 3, "this panic is the test's own");
        Source::terrain(&self.0, id)
    }

    pass_on! {
        region() -> &Region;
        landblocks() -> Vec<LandblockId>;
        info(id: LandblockId) -> Result<Option<Info>, Hole>;
        rooms(id: LandblockId) -> Result<Vec<CellId>, Hole>;
        room(id: CellId) -> Result<Room, Hole>;
        environment(id: u32) -> Result<Vec<RoomShape>, Hole>;
        mesh(id: ModelId) -> Result<Mesh, Hole>;
        resting_pose(id: u32) -> Result<Option<Vec<Frame>>, Hole>;
        scene(id: u32) -> Result<Vec<Recipe>, Hole>;
    }
}

#[tokio::test]
async fn a_panic_is_counted_fails_only_its_command_and_leaves_nothing_half_done() {
    let data = Data::built(Arc::new(Panicking(builtin::world())));
    let server = Server::start_with(&Config::on_free_ports(), data).await.unwrap();
    let client = Client::connect(server.grpc_address().to_string()).await.unwrap();
    enter(&client, PLAYER, road(1.0)).await;

    let resident = |id, setup: ModelId| {
        let proto::Spawn { object, at, .. } =
            spawn(proto::Object { setup: setup.0, ..human(id) }, road(9.0));
        proto::Resident { object, at }
    };
    let objects = vec![resident(1, models::HUMAN), resident(2, PANICKING_SETUP)];
    let batch = vec![
        proto::LoadLandblock { landblock: VILLAGE.raw(), objects, replace: true }.into_command(),
        proto::Get { id: 1 }.into_command(),
        move_to(PLAYER, road(2.0)).into_command(),
    ];
    let replies = client.stream().await.unwrap().exchange(batch).await.unwrap();
    let [loaded, newcomer, moved] = replies.try_into().unwrap();
    assert_eq!(refusal(proto::LoadLandblock::output(loaded)).reason(), proto::Reason::Internal);
    assert_eq!(refusal(proto::Get::output(newcomer)).reason(), proto::Reason::UnknownObject);
    assert!(gap(proto::Move::output(moved).unwrap().body, road(2.0)) < 0.01);
    enter(&client, 3, road(9.0)).await;

    let (_, page) = fetch(&server.http_address().to_string(), "/metrics", "").await;
    assert!(page.contains("footfall_panics_total 1\n") && page.contains("footfall_objects 2\n"));
}

#[tokio::test]
async fn a_tick_that_panics_empties_its_world_under_a_new_epoch() {
    let data = Data::built(Arc::new(Panicking(Landscape::flat().land(4, |_, _| 0.0))));
    let server = Server::start_with(&Config::on_free_ports(), data).await.unwrap();
    let client = Client::connect(server.grpc_address().to_string()).await.unwrap();
    let other = client.in_world("other");
    other.create_world(proto::Rules::Retail).await.unwrap();
    for world in [&client, &other] {
        enter(world, PLAYER, outdoors([185.0, 96.0, 0.0])).await;
    }
    let mut stream = client.stream().await.unwrap();
    let walk = proto::Walk { to: Some(outdoors([420.0, 96.0, 0.0]).to_proto()), speed: 40.0 };
    client.order(PLAYER, proto::order::What::Walk(walk)).await.unwrap();

    until(async || client.stream().await.is_ok_and(|new| new.epoch() != stream.epoch())).await;
    assert!(stream.exchange(vec![proto::Get { id: PLAYER }.into_command()]).await.is_err());
    assert_eq!(
        refusal(client.call(proto::Get { id: PLAYER }).await).reason(),
        proto::Reason::UnknownObject
    );
    assert!(other.call(proto::Get { id: PLAYER }).await.is_ok());
}
