//! One thread of a server at half of what it can carry, then at twice that, and then at half again.

use std::time::{Duration, Instant};

use footfall_client::{Call, Stream, proto};
use footfall_physics::{Position, Rotation, Vec3};
use tokio::time::sleep;

use crate::harness::*;
use crate::pacer::{Batch, Pacer};

const MOVERS: u64 = 500;
const MAX_WAIT_MS: u64 = 10;
const SPELL: Duration = Duration::from_secs(10);
/// A mover of another game server's, in the same process.
const BYSTANDER: u64 = MOVERS + 1;

/// Each mover goes round a small ring beside a road, so a move is short however many were shed.
fn spot(id: u64, turn: u8) -> Position {
    let (rank, file) = ((id / 5) as f32, (id % 5) as f32);
    let ring = Rotation::from_heading(f32::from(turn) * 45.0).rotate(Vec3::Y * 0.25);
    road(rank * 1.3 - 65.0).offset(Vec3::X * (file * 1.6 - 3.2) + ring)
}

pub(crate) async fn run() {
    println!("| Stream | Load | Carried | Shed | p50 | p99 | Another's p99 | Memory |");
    println!("| --- | --: | --: | --: | --: | --: | --: | --: |");
    measure(&format!("Sheds after {MAX_WAIT_MS} ms"), Some(MAX_WAIT_MS)).await;
    measure("Sheds nothing", None).await;
}

async fn measure(name: &str, max_wait_ms: Option<u64>) {
    let mut command = serve(&[]);
    command.env("FOOTFALL_THREADS", "1");
    let service = Service::run(command).await;
    for id in 1..=BYSTANDER {
        enter(&service.client, id, spot(id, 0)).await;
    }
    let tick = |turn| (1..=MOVERS).map(move |id| move_to(id, spot(id, turn)).into_command());
    let round: Vec<_> = (0..8).map(|turn| Batch::of(&tick(turn).collect::<Vec<_>>())).collect();
    let each = time_for_a_batch(&service, &round).await;
    let mut pacer = Pacer::open(&service.grpc, round, max_wait_ms).await;
    let mut bystander = service.client.stream().await.unwrap();
    for load in [0.5, 2.0, 0.5] {
        let (apart, mut trips) = (each.div_f64(load), Vec::new());
        let count = SPELL.div_duration_f64(apart) as usize;
        let mut spell = tokio::select! {
            spell = pacer.play(count, apart) => spell,
            () = look_in(&mut bystander, &mut trips) => unreachable!(),
        };
        // The look that was cut short may yet be answered.
        bystander = service.client.stream().await.unwrap();
        println!(
            "| {name} | {load} | {:.2} | {:.0}% | {:.1?} | {:.1?} | {:.1?} | {:.0} MB |",
            (each * spell.accepted.len() as u32).div_duration_f64(spell.lasted),
            100.0 * spell.shed as f64 / count as f64,
            percentile(&mut spell.accepted, 50),
            percentile(&mut spell.accepted, 99),
            percentile(&mut trips, 99),
            service.metric("process_resident_memory_bytes").await / 1e6,
        );
    }
    eprintln!("a load of 1 was {:.0} moves a second", MOVERS as f64 / each.as_secs_f64());
}

/// With the next batch always waiting, in the fastest of several turns.
async fn time_for_a_batch(service: &Service, round: &[Batch]) -> Duration {
    const BATCHES: u32 = 1000;
    let mut pacer = Pacer::open(&service.grpc, round.to_vec(), None).await;
    let mut fastest = Duration::MAX;
    for _ in 0..8 {
        fastest = fastest.min(pacer.play(BATCHES as usize, Duration::ZERO).await.lasted / BATCHES);
    }
    fastest
}

/// Times a lone move on another connection, a hundred times a second.
async fn look_in(stream: &mut Stream, trips: &mut Vec<Duration>) {
    for turn in (0..8).cycle() {
        let (command, began) = (move_to(BYSTANDER, spot(BYSTANDER, turn)), Instant::now());
        let reply = stream.exchange(vec![command.into_command()]).await.unwrap().remove(0);
        trips.push(began.elapsed());
        proto::Move::output(reply).unwrap();
        sleep(Duration::from_millis(10)).await;
    }
}

fn percentile(times: &mut [Duration], percent: usize) -> Duration {
    times.sort_unstable();
    times.get(times.len() * percent / 100).copied().unwrap_or(Duration::MAX)
}
