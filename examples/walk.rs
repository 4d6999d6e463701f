//! Walks a player into the town wall of the built-in world. Start `footfall serve`, then:
//!
//! ```sh
//! cargo run -p footfall-client --example walk [ADDRESS]
//! ```

use footfall_client::proto::{self, StateBit};
use footfall_client::{Client, Error};

const PLAYER: u64 = 0x5000_0001;
const HUMAN: u32 = 0x0200_0001;
const CELL: u32 = 0x8080_0027;

#[tokio::main]
async fn main() -> Result<(), Error> {
    let address = std::env::args().nth(1).unwrap_or_else(|| "127.0.0.1:7420".into());
    let client = Client::connect(address).await?;
    let origin = |y| Some(proto::Vec3 { x: 111.0, y, z: 20.005 });
    let position = |y| Some(proto::Position { cell: CELL, origin: origin(y), rotation: None });

    let object = Some(proto::Object {
        id: PLAYER,
        setup: HUMAN,
        kind: proto::Kind::Player.into(),
        state: StateBit::Gravity as u32 | StateBit::EdgeSlide as u32,
        ..Default::default()
    });
    let at = Some(proto::Body { cell: CELL, origin: origin(152.0), ..Default::default() });
    client.call(proto::Spawn { object, at, replace: true }).await?;
    let placement = Some(proto::Placement { at: position(152.0), ..Default::default() });
    client.call(proto::Place { id: PLAYER, placement }).await?;

    let end = client.call(proto::Move { id: PLAYER, to: position(160.0), velocity: None }).await?;
    let y = end.body.and_then(|body| body.origin).unwrap_or_default().y;
    println!("y = {y:.2}, against {:?}", end.hit.unwrap_or_default().kind());
    client.call(proto::Remove { id: PLAYER }).await?;
    Ok(())
}
