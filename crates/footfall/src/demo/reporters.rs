//! Game clients for `demo --watch`, who report where they are: honest ones, cheats, and the victims
//! of a door that the game server has failed to mirror.

use std::convert::Infallible;
use std::time::Duration;

use anyhow::{Context, Result};
use footfall_builder::builtin::{self, Door};
use footfall_client::{Client, proto};
use footfall_physics::{ObjectId, Position, Vec3};
use footfall_wire::ToProto;
use tokio::task::JoinSet;
use tokio::time::sleep;

/// The house whose door never opens.
pub(super) const LOCKED: &str = "cottage";
/// The one whose door is open to the players, while footfall has been told that it is shut.
pub(super) const MIRRORED_WRONGLY: &str = "smithy";
const FIRST_ID: u64 = 0x5000_0666;
/// Metres a second.
const RUN_SPEED: f32 = 6.0;
/// Metres past a door at each report. By the crossing, it has been shut for longer than lag could explain.
const THROUGH_A_DOOR: [f32; 11] =
    [-16.0, -13.5, -11.0, -8.5, -6.0, -3.5, -1.0, -1.0, 2.5, 4.0, 5.5];

/// A character, and the positions that it reports over and over, a second apart.
struct Reporter {
    name: &'static str,
    path: Vec<Position>,
    /// Seconds before its first round, and between two. More than 30 make each an incident of its own.
    delay: u64,
    rest: u64,
}

/// Runs until something fails.
pub(super) async fn play(client: &Client) -> Result<Infallible> {
    let (world, doors, crossroads) =
        (builtin::world(), builtin::doors(), builtin::sites().crossroads);
    let through = |house: &str| {
        let Door { position, .. } = doors.iter().find(|it| it.name == house).context("no door")?;
        let spot = |metres| world.stand(position.frame().map_out(Vec3::Y * metres));
        anyhow::Ok(THROUGH_A_DOOR.map(spot).to_vec())
    };
    let along_the_road = |direction: Vec3, speed: f32| {
        let metres = (0..).map(|second| second as f32 * speed - 60.0).take_while(|&it| it <= 60.0);
        metres.map(|metres| world.stand(crossroads.origin + direction * metres)).collect()
    };
    let reporters = [
        ("Sly Blinker", through(LOCKED)?, 0, 23),
        ("Fleet Fennick", along_the_road(Vec3::X, 2.5 * RUN_SPEED), 2, 90),
        ("Aldith the Baker", through(MIRRORED_WRONGLY)?, 1, 120),
        ("Brother Osric", through(MIRRORED_WRONGLY)?, 2, 150),
        ("Mara Greenleaf", through(MIRRORED_WRONGLY)?, 3, 180),
        ("Tobin Longstride", along_the_road(Vec3::Y, RUN_SPEED), 0, 1),
        ("Wren of Rithwic", along_the_road(-Vec3::X, RUN_SPEED), 0, 1),
    ];
    client.call(proto::SetMirror { finished: true, loaded_only: false }).await?;
    let mut playing = JoinSet::new();
    for (id, (name, path, delay, rest)) in (FIRST_ID..).zip(reporters) {
        playing.spawn(Reporter { name, path, delay, rest }.play(client.clone(), id));
    }
    playing.join_next().await.context("nobody plays")??
}

impl Reporter {
    async fn play(self, client: Client, id: u64) -> Result<Infallible> {
        sleep(Duration::from_secs(self.delay)).await;
        loop {
            let (player_name, account) =
                (self.name.into(), self.name.to_lowercase().replace(' ', ""));
            let to = self.path.first().map(ToProto::to_proto);
            client
                .call(proto::Teleport { id, to, player_name, account, ..Default::default() })
                .await?;
            client
                .call(proto::SetLimits { id, run_speed: RUN_SPEED, jump_height: 1.0, skills: None })
                .await?;
            let mut reason = None;
            for at in &self.path {
                sleep(Duration::from_secs(1)).await;
                let at = Some(at.to_proto());
                let judged = client
                    .call(proto::Report { id, at, contact: true, ..Default::default() })
                    .await?;
                if judged.verdict() == proto::Verdict::Reject {
                    reason.get_or_insert(judged.reason);
                }
            }
            if let Some(reason) = reason {
                say!("  {} ({}) drew a reject: {reason}.", self.name, ObjectId(id));
            }
            sleep(Duration::from_secs(self.rest)).await;
        }
    }
}
