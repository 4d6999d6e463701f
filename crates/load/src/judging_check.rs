//! Finds out, before a run with players, whether somebody else's world would judge them.

use anyhow::{Context, bail};
use footfall_client::{Call, Client};
use footfall_physics::ObjectId;
use footfall_wire::{ToProto, pb};

use crate::Options;
use crate::spawn_area::SpawnArea;
use crate::target::with_timeout;

/// Has the player `id` stand in a spawn area for one report.
pub(crate) async fn ensure_judged(
    client: &Client,
    options: &Options,
    area: &SpawnArea,
    ObjectId(id): ObjectId,
) -> anyhow::Result<()> {
    let at = Some(area.locale.spots[0].to_proto());
    let object = pb::Object {
        setup: options.mover_setup.0,
        kind: pb::Kind::Player.into(),
        ..Default::default()
    };
    let commands = vec![
        pb::Teleport { id, to: at, object: Some(object), ..Default::default() }.into_command(),
        pb::SetLimits { id, run_speed: 4.0, jump_height: 1.0, skills: None }.into_command(),
        pb::Report { id, at, contact: true, ..Default::default() }.into_command(),
        pb::Remove { id }.into_command(),
    ];
    let replies = with_timeout(options.timeout(), client.execute(commands)).await?;
    let judgement = pb::Report::output(replies.into_iter().nth(2).context("a reply is missing")?)?;
    if judgement.verdict() == pb::Verdict::Unknown || judgement.exempt {
        let why = if judgement.exempt { "the landblock is exempt" } else { &judgement.reason };
        bail!(
            "that world would not judge the players in {}: {why}. Leave out --world, and the run \
             makes a world that does",
            area.locale.landblock
        );
    }
    Ok(())
}
