//! Every question of the console and the command line, asked of a record with a million incidents.

use std::time::Instant;

use footfall_physics::{CellId, ObjectId, Position, Vec3};
use footfall_proto::v1 as pb;
use footfall_record::{Blocker, Finding, Judged, Record, RecordError, Settings, now};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const INCIDENTS: u32 = 1_000_000;
const PLAYERS: u64 = 20_000;
const DAYS: u32 = 80;
const WORLD: &str = "live";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let record = Record::new(Settings::default(), folder.path(), Box::new(|_, _| {}));
    let began = Instant::now();
    fill(&record);
    let bytes = folder.path().join("record.sqlite").metadata()?.len();
    println!("{INCIDENTS} incidents: {:.0?} to write, {} MB", began.elapsed(), bytes >> 20);

    let world = || WORLD.to_owned();
    let players = pb::ListPlayersRequest { world: world(), ..Default::default() };
    let incidents = || pb::ListIncidentsRequest { world: world(), ..Default::default() };
    let (open, dismissed) = (pb::Review::Open.into(), pb::Review::Dismissed.into());
    time("players", || record.players(&players))?;
    let asked = pb::ListPlayersRequest { offset: PLAYERS as u32 - 50, ..players.clone() };
    time("players, the last page", || record.players(&asked))?;
    time("a name", || {
        record.players(&pb::ListPlayersRequest { search: "r 77".into(), ..players })
    })?;
    time("places", || {
        record.places(&pb::ListPlacesRequest { world: world(), ..Default::default() })
    })?;
    for (name, asked) in [
        ("incidents", incidents()),
        ("incidents of a player", pb::ListIncidentsRequest { player: 7, ..incidents() }),
        ("incidents at a place", pb::ListIncidentsRequest { place: 1, ..incidents() }),
        (
            "incidents of a rare check",
            pb::ListIncidentsRequest { check: "doubt".into(), ..incidents() },
        ),
        ("open incidents", pb::ListIncidentsRequest { review: open, ..incidents() }),
        ("dismissed incidents", pb::ListIncidentsRequest { review: dismissed, ..incidents() }),
    ] {
        time(name, || record.incidents(&asked))?;
    }
    time("an incident", || record.incident(&pb::GetIncidentRequest { world: world(), id: 500 }))?;
    let asked = pb::ReviewIncidentRequest {
        world: world(),
        id: 500,
        review: dismissed,
        ..Default::default()
    };
    time("a review", || record.review(&asked, "", &|_| None))?;
    for days in [7, 90] {
        let asked = pb::GetReadinessRequest { world: world(), hours: 24 * days };
        time(&format!("readiness over {days} days"), || record.readiness(&asked))?;
    }
    Ok(())
}

fn time<T>(name: &str, ask: impl FnOnce() -> Result<T, RecordError>) -> Result<(), RecordError> {
    let began = Instant::now();
    ask()?;
    println!("{name:28} {:7.1} ms", began.elapsed().as_secs_f64() * 1e3);
    Ok(())
}

/// Each is one reject: for speed, or at one of 2,000 doors, of which one is mirrored wrongly.
fn fill(record: &Record) {
    let (intake, mut rng) = (record.intake(WORLD, true), ChaCha8Rng::seed_from_u64(1));
    let period = f64::from(DAYS * 86_400);
    let start = now() - period;
    for player in 1..=PLAYERS {
        intake.name(ObjectId(player), &format!("Player {player}"), &format!("{player}"), start);
    }
    for index in 0..INCIDENTS {
        let (clock, door) =
            (period * f64::from(index) / f64::from(INCIDENTS), rng.random_range(0..4000));
        let cell = CellId::new(0x8000_0001 | (door % 200) << 16).expect("a land cell");
        let (at, player) =
            (Position::new(cell, Vec3::ONE), ObjectId(rng.random_range(1..=PLAYERS)));
        let id = ObjectId(0x7000_0000 + u64::from(door));
        let blocker = Blocker {
            id,
            name: format!("door {id}"),
            at,
            solid_since: clock - 60.0,
            has_opened: door > 0,
        };
        let blocker = (door < 2000).then_some(blocker);
        let finding = Finding {
            is_reject: true,
            check: if blocker.is_some() { "door" } else { "speed" },
            has_place: blocker.is_some(),
            reason: "it went 31.5 m in 2.0 s, and may run 6.0 m a second".into(),
            is_corrected: false,
            blocker,
            before: (1..=8).map(|ago| (clock - f64::from(ago), at)).collect(),
        };
        intake.found(
            &Judged {
                player,
                instance: 0,
                at,
                epoch: u64::from(index / 100_000),
                clock,
                time: start + clock,
            },
            finding,
        );
        if index % 20_000 == 0 {
            record.flush(now());
        }
    }
    record.flush(now());
}
