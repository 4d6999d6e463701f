//! Whether a world is being judged, and why not.

use footfall_engine::host::Check;
use footfall_map::WorldStatus;

use crate::state::State;
use crate::worlds::HostedWorld;

/// Seconds within which a report counts as recent. A player who moves sends one every second.
const RECENT: f64 = 60.0;

pub(super) fn of(state: &State, world: &str) -> WorldStatus {
    let hosted = state.worlds.get(world).ok();
    let why_not = match &hosted {
        Some(hosted) => why_not_judging(hosted),
        None => Some("the world does not exist now, as no game server has made it".into()),
    };
    let enforced = hosted.as_ref().map(|hosted| hosted.world.enforced_checks()).unwrap_or_default();
    let lost = state.record.lost();
    let record_problem = match hosted {
        Some(hosted) if !hosted.intake.is_kept() => {
            Some("the worlds of load and replay have no record".into())
        }
        _ => state.record.problem().or((lost > 0).then(|| {
            format!("{lost} entries were left out of the record, because the disk was behind")
        })),
    };
    WorldStatus {
        why_not_judging: why_not,
        enforced: enforced.into_iter().map(Check::name).collect(),
        record_problem,
    }
}

fn why_not_judging(hosted: &HostedWorld) -> Option<String> {
    let (activity, now) = (hosted.intake.activity(), footfall_record::now());
    let is_recent = |time: Option<f64>| time.is_some_and(|time| now - time <= RECENT);
    // A caller that uses only unary calls has no stream, so its reports are what shows it.
    let is_connected = hosted.game_servers.are_connected()
        || activity.last_report > hosted.game_servers.left_at() && is_recent(activity.last_report);
    match () {
        () if !is_connected => Some("no game server is connected".into()),
        () if !hosted.world.is_mirror_finished() => {
            Some("the game server has not finished sending its world".into())
        }
        () if is_recent(activity.last_judged) => None,
        () if is_recent(activity.last_report) => Some(activity.why_unjudged),
        () => Some("no player has moved in the last minute".into()),
    }
}
