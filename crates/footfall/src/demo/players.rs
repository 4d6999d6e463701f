//! The judge's scenes: a client that only says where it is, about once a second.

use anyhow::bail;
use footfall_builder::builtin;
use footfall_client::Client;
use footfall_engine::host::{
    Check, Command, Identity, Judgement, PlayerLimits, PlayerReport, Policy, Reply, Report,
    Request, Teleport, Verdict,
};
use footfall_physics::{ObjectId, Position, Vec3};
use footfall_wire::{ToProto, reply_to_domain};

const PLAYER: ObjectId = ObjectId(0x5000_0002);
/// The demo's own clock begins here, in seconds, so that the doors have long been shut.
const LATER: f64 = 3600.0;

/// Plays the scenes, and has `report_line` say of each line whether it is as it should be.
pub(super) async fn play(
    client: &Client,
    mut report_line: impl FnMut(bool, String),
) -> anyhow::Result<()> {
    let (sites, mut game) = (builtin::sites(), GameServer { client, time: LATER });
    game.send(Command::MIRRORED).await?;
    game.send(Command::from(Policy::enforcing())).await?;

    say!(
        "\nA game client reports from one side of the town wall, and a second later from the other."
    );
    let start = sites.wall_start.offset(Vec3::X);
    game.arrive(start).await?;
    let detour = game.report(start.offset(Vec3::Y * 3.0)).await?;
    let line = format!("Accepted: there is a way round its end, found in {} moves.", detour.work);
    report_line(detour.verdict == Verdict::Accept, line);

    say!("\nIt reports from before the vault's closed door, and then from inside the vault.");
    game.arrive(sites.dungeon_outside_door).await?;
    let blink = game.report(sites.dungeon_vault).await?;
    report_line(blink.check == Some(Check::Door), format!("Rejected: {}.", blink.reason));
    let back = blink.correction.map_or("nowhere".into(), |back| format!("{back:#.2}"));
    report_line(blink.correction.is_some(), format!("The cheat is put back to {back}."));
    game.send(Command::Remove(PLAYER)).await?;
    game.send(Command::from(Policy::default())).await.map(drop)
}

/// The game server's part.
struct GameServer<'a> {
    client: &'a Client,
    time: f64,
}

impl GameServer<'_> {
    async fn send(&mut self, command: impl Into<Command>) -> anyhow::Result<Reply> {
        let request = Request { time: self.time, ..command.into().into() };
        let commands = vec![request.to_proto()];
        let replies = self.client.execute(commands).await?;
        reply_to_domain(&replies[0]).map_err(|refusal| anyhow::anyhow!(refusal.message))
    }

    async fn arrive(&mut self, at: Position) -> anyhow::Result<()> {
        let limits = PlayerLimits { run_speed: 10.0, jump_height: 1.0 };
        self.send(Command::Teleport {
            id: PLAYER,
            teleport: Teleport::to(at),
            object: None,
            identity: Some(Box::new(Identity {
                player_name: Some("Vault Robber".into()),
                account: Some("robber".into()),
            })),
        })
        .await?;
        self.send(Command::SetLimits { id: PLAYER, limits }).await?;
        self.report(at).await.map(drop)
    }

    async fn report(&mut self, at: Position) -> anyhow::Result<Judgement> {
        self.time += 1.0;
        let at = if at.cell.is_room() { at } else { at.outdoors().unwrap_or(at) };
        let claim = PlayerReport { id: PLAYER, report: Report::standing(at), explain: false };
        match self.send(claim).await? {
            Reply::Judgement(judgement) => Ok(*judgement),
            _ => bail!("the reply is not a judgement"),
        }
    }
}
