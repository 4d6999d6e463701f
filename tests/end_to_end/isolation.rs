//! What one caller can cost the server and the others, in memory and in time.
//!
//! These need a quiet machine and an optimised server: `.ci/checks/isolation.sh` runs them one by one.

#![cfg(target_os = "linux")]

use std::time::{Duration, Instant};

use footfall_builder::builtin::VILLAGE;
use footfall_builder::models;
use footfall_client::proto::order::What;
use footfall_client::{Call, Client, proto};
use footfall_physics::{LandblockId, Position, State, Vec3};
use footfall_wire::ToProto;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use crate::harness::*;
use crate::unruly::{self, creatures, hopeless_walk, launch};

const SECOND: Duration = Duration::from_secs(1);

/// `$FOOTFALL`, on two threads and with at most 2 GB.
async fn capped(settings: &[(&str, &str)]) -> Service {
    let mut command =
        under_limit("-v 2000000", &std::env::var("FOOTFALL").expect("$FOOTFALL names a server"));
    command.env("FOOTFALL_THREADS", "2").env("FOOTFALL_LOG__LEVEL", "info");
    command.envs(settings.iter().copied());
    Service::run(command).await
}

impl Service {
    fn megabytes(&self, key: &str) -> u64 {
        self.process_status(key) / 1000
    }

    fn process_status(&self, key: &str) -> u64 {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", self.process.id().unwrap()))
                .unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix(key)).unwrap();
        line.trim().trim_end_matches(" kB").parse().unwrap()
    }

    #[track_caller]
    fn assert_peak_under(&self, megabytes: u64) {
        let peak = self.megabytes("VmHWM:");
        println!("peak: {peak} MB");
        assert!(peak < megabytes);
    }

    /// The cores that it uses over the next two seconds.
    async fn cores(&self) -> f64 {
        let before = self.metric("process_cpu_seconds_total").await;
        sleep(2 * SECOND).await;
        (self.metric("process_cpu_seconds_total").await - before) / 2.0
    }
}

#[tokio::test]
#[ignore = "needs a quiet machine"]
async fn reports_behind_a_search_share_their_copy_of_the_world() {
    let service = capped(&[]).await;
    let fixture = |id: u64| {
        let object = proto::Object {
            id,
            setup: models::CRATE.0,
            state: State::HAS_PHYSICS_BSP.bits(),
            ..Default::default()
        };
        at(0.0, 0, spawn(object, SITES.dungeon_vault.offset(Vec3::new(0.0, 0.0, 30.0 + id as f32))))
    };
    service.client.execute((1..=500).map(fixture).collect()).await.unwrap();
    set_the_scene_for_searches(&service.client).await;
    let standing = (1..=16_000).map(|id| at(62.0, id, report(PLAYER, SITES.dungeon_vault)));
    let replies = soon(service.client.execute(standing.collect())).await.unwrap();
    assert_eq!(
        replies.into_iter().filter_map(|reply| proto::Report::output(reply).ok()).count(),
        16_000
    );
    assert_eq!(service.metric("footfall_searches_total").await, 1.0);
    service.assert_peak_under(200);
}

/// A server on which each of [`large_questions`] has a large reply.
async fn with_large_replies() -> Service {
    let service = capped(&[]).await;
    let policy = proto::Policy { exempt_players: (1..=100_000).collect(), ..Default::default() };
    service.client.call(proto::SetPolicy { policy: Some(policy) }).await.unwrap();
    let access = Some(proto::HouseAccess { open: false, guests: (1..=10_000).collect() });
    service.client.call(spawn(proto::Object { access, ..human(7) }, road(0.0))).await.unwrap();
    service
}

fn large_questions() -> [proto::Command; 2] {
    [proto::GetPolicy {}.into_command(), proto::Get { id: 7 }.into_command()]
}

#[tokio::test]
#[ignore = "needs a quiet machine"]
async fn large_replies_to_small_commands_are_counted() {
    for command in large_questions() {
        let service = with_large_replies().await;
        let last = soon(service.client.execute(vec![command; 6000])).await.unwrap().pop();
        assert_eq!(refusal(proto::Get::output(last.unwrap())).reason(), proto::Reason::Limit);
        service.assert_peak_under(300);
    }
}

#[tokio::test]
#[ignore = "needs a quiet machine"]
async fn large_replies_that_nobody_reads_are_counted() {
    for command in large_questions() {
        let service = with_large_replies().await;
        let (deaf, mut unread) = (Client::connect(&service.grpc).await.unwrap(), Vec::new());
        for _ in 0..100 {
            unread.push(soon(deaf.stream()).await.unwrap().split());
        }
        for (sender, _) in &unread {
            soon(sender.send(vec![command.clone(); 60])).await.unwrap();
        }
        sleep(2 * SECOND).await;
        assert!(service.metric(r#"footfall_buffered_bytes{use="responses"}"#).await > 1e6);
        assert!(soon(service.client.call(proto::GetPolicy {})).await.is_ok());
        service.assert_peak_under(300);
    }
}

#[tokio::test]
#[ignore = "needs a quiet machine"]
async fn work_stops_when_its_caller_leaves() {
    let service = capped(&[]).await;
    let (caller, mut calls) = (Client::connect(&service.grpc).await.unwrap(), JoinSet::new());
    for client in std::iter::repeat_n(caller, 600) {
        calls.spawn(async move { client.call(hopeless_walk()).await.map(drop) });
    }
    until(async || service.metric("footfall_scheduled_jobs").await > 300.0).await;
    assert_eq!(timeout(SECOND, service.get("/healthz")).await.unwrap().0, 200);
    assert!(service.process_status("Threads:") < 30);

    calls.shutdown().await;
    sleep(SECOND).await;
    assert_eq!(service.metric("footfall_scheduled_jobs").await, 0.0);
    assert!(service.cores().await < 0.05);
}

#[tokio::test]
#[ignore = "needs a quiet machine"]
async fn an_honest_search_is_not_kept_waiting_by_those_of_cheats() {
    let service = capped(&[]).await;
    set_the_scene_for_searches(&service.client).await;
    let (mut stream, players) = (service.client.stream().await.unwrap(), 100..=110);
    let [inside, outside] = [SITES.dungeon_vault, SITES.dungeon_outside_door];
    for id in players.clone() {
        let teleport = proto::Teleport { id, to: Some(outside.to_proto()), ..Default::default() };
        let limits = proto::SetLimits { id, run_speed: 10.0, jump_height: 3.0, skills: None };
        stream
            .exchange(vec![
                at(100.0, 1, teleport),
                at(100.0, 2, limits),
                at(101.0, 3, report(id, outside)),
            ])
            .await
            .unwrap();
    }
    let (sender, mut receiver) = stream.split();
    let cheats = async {
        for round in 0.. {
            let (time, to) = (110.0 + f64::from(round), [inside, outside][round as usize % 2]);
            sender.send((100..110).map(|id| at(time, 0, report(id, to))).collect()).await.unwrap();
            sleep(SECOND / 4).await;
        }
    };
    let honest = async {
        let _ = timeout(5 * SECOND, async { while receiver.receive().await.is_ok() {} }).await;
        let searches = service.metric("footfall_report_work_count").await
            + service.metric("footfall_searches_waiting").await;
        let asked = Instant::now();
        sender.send(vec![at(131.0, 1, report(PLAYER, SITES.dungeon_vault))]).await.unwrap();
        while receiver.receive().await.unwrap().unwrap().iter().all(|reply| reply.id != 1) {}
        (asked.elapsed(), searches)
    };
    let (waited, searches) =
        tokio::select! { () = cheats => unreachable!(), done = soon(honest) => done };
    println!("waited {waited:?} after {searches} reports of cheats that searched or waited");
    assert!(searches >= 20.0 && waited < SECOND);
}

#[tokio::test]
#[ignore = "needs a quiet machine"]
async fn a_pile_of_bodies_slows_no_other_world() {
    let service = capped(&[]).await;
    for world in ["a", "b", "c"] {
        let pile = service.client.in_world(world);
        pile.create_world(proto::Rules::Retail).await.unwrap();
        let commands = [creatures(2000, |_| Vec3::ZERO).into_command()].into_iter();
        pile.execute(commands.chain((1..=2000).map(launch)).collect()).await.unwrap();
    }
    enter(&service.client, 1, road(0.0)).await;
    let walk = proto::Walk { to: Some(road(50.0).to_proto()), speed: 2.0 };
    service.client.order(1, What::Walk(walk)).await.unwrap();
    let began = Instant::now();
    sleep(4 * SECOND).await;
    let speed = gap(service.client.call(proto::Get { id: 1 }).await.unwrap().body, road(0.0))
        / began.elapsed().as_secs_f32();
    println!("{speed} m/s beside {} awake bodies", service.metric("footfall_awake_bodies").await);
    assert!(speed > 1.85);
}

#[tokio::test]
#[ignore = "needs a quiet machine"]
async fn watchers_cost_what_changes() {
    let service = capped(&[]).await;
    let spot = |id: u64| Vec3::new((id % 150) as f32 - 75.0, (id / 150) as f32 - 75.0, 0.0);
    service.client.call(creatures(20_000, spot)).await.unwrap();
    let mut watches = Vec::new();
    for count in [100, 256] {
        while watches.len() < count {
            let mut watch = service.client.watch(&[VILLAGE.raw()]).await.unwrap();
            while soon(watch.next()).await.unwrap().unwrap().continued {}
            watches.push(watch);
        }
        let cores = service.cores().await;
        println!("{count} idle watchers of 20,000 objects take {cores} cores");
        assert!(cores < count as f64 / 1000.0);
    }
    service.client.call(proto::Remove { id: 7 }).await.unwrap();
    assert_eq!(soon(watches[9].next()).await.unwrap().unwrap().gone, [7]);
    service.assert_peak_under(400);
}

#[tokio::test]
#[ignore = "needs a quiet machine"]
async fn memory_goes_back_when_landblocks_and_instances_have_gone() {
    let service = capped(&[("FOOTFALL_GEOMETRY_IDLE_SECONDS", "1")]).await;
    let mut stream = service.client.stream().await.unwrap();
    stream
        .exchange(vec![proto::SetMirror { finished: true, loaded_only: false }.into_command()])
        .await
        .unwrap();
    let around: Vec<_> = VILLAGE.neighbours().chain([VILLAGE]).map(LandblockId::raw).collect();
    let (mut after, mut peaks) = (Vec::new(), Vec::new());
    for round in 0..8 {
        let come_and_go = |instance| {
            let load = creatures(2, |_| Vec3::ZERO).into_command();
            let unload = |&landblock| proto::UnloadLandblock { landblock }.into_command();
            let commands = [load].into_iter().chain(around.iter().map(unload));
            commands.map(|command| proto::Command { instance, ..command }).collect::<Vec<_>>()
        };
        for instances in Vec::from_iter(1 + round * 10_000..=(round + 1) * 10_000).chunks(1000) {
            let replies =
                stream.exchange(instances.iter().copied().flat_map(come_and_go).collect());
            for reply in replies.await.unwrap() {
                proto::Remove::output(reply).unwrap();
            }
        }
        // An instance is kept while a lagging client may still see what was in it.
        let later = 2e9 + 1000.0 * round as f64;
        stream.exchange(vec![at(later, 0, proto::GetPolicy {})]).await.unwrap();
        sleep(4 * SECOND).await;
        after.push(service.megabytes("VmRSS:"));
        peaks.push(service.megabytes("VmHWM:"));
    }
    println!("MB after each 10,000 instances: {after:?}, and the peak by then: {peaks:?}");
    // The allocator gives pages back when it is next used, so not after every round.
    assert!(peaks[7] < peaks[1] + 60 && after.iter().any(|&left| left < peaks[7] * 3 / 4));
}

#[tokio::test]
#[ignore = "needs a quiet machine"]
async fn memory_does_not_climb_as_landblocks_come_and_go() {
    let plain =
        std::env::var("SHARED").expect("$SHARED names the reference data") + "/worlds/plain";
    let service = capped(&[("FOOTFALL_DAT", &plain)]).await;
    // The data has 32 by 32, which get a creature each.
    let all = || (0..32_u32).flat_map(|x| (0..32).map(move |y| (x, y)));
    let landblock = |(x, y): (u32, u32)| (0x70 + x) << 24 | (0x70 + y) << 16 | 0xFFFF;
    let load = |(x, y): (u32, u32)| {
        let cell = LandblockId::of(landblock((x, y))).unwrap().land_cell(4, 4);
        let id = u64::from(1 + 32 * x + y);
        let proto::Spawn { object, at, .. } =
            spawn(human(id), Position::new(cell, Vec3::new(100.0, 100.0, 0.0)));
        let (landblock, objects) = (landblock((x, y)), vec![proto::Resident { object, at }]);
        proto::LoadLandblock { landblock, objects, replace: true }.into_command()
    };
    let unload = |place| proto::UnloadLandblock { landblock: landblock(place) }.into_command();
    let mut after = Vec::new();
    for _ in 0..60 {
        for commands in [all().map(load).collect(), all().map(unload).collect()] {
            for reply in soon(service.client.execute(commands)).await.unwrap() {
                proto::Remove::output(reply).unwrap();
            }
        }
        after.push(service.megabytes("VmRSS:"));
    }
    println!("MB after each round of 1,024 landblocks: {after:?}");
    assert!(after[59] < after[0] + 25);
}

#[tokio::test]
#[ignore = "needs a quiet machine"]
async fn a_tiny_player_holds_up_nobody() {
    let service = capped(&[]).await;
    set_the_scene(&service.client).await;
    let object = Some(proto::Object { scale: Some(0.01), ..human(PLAYER) });
    let teleport = proto::Teleport {
        id: PLAYER,
        to: Some(road(0.0).to_proto()),
        object,
        ..Default::default()
    };
    let limits =
        proto::SetLimits { id: PLAYER, run_speed: 1000.0, jump_height: 1000.0, skills: None };
    let (sender, mut receiver) = service.client.stream().await.unwrap().split();
    let (far, began) = (report(PLAYER, road(70.0).offset(Vec3::Z * 5.0)), Instant::now());
    let other = report(OTHER, SITES.dungeon_outside_door);
    sender
        .send(vec![
            at(100.0, 0, teleport),
            at(100.0, 0, limits),
            at(200.0, 0, far),
            at(200.0, 1, other),
        ])
        .await
        .unwrap();
    while receiver.receive().await.unwrap().unwrap().iter().all(|reply| reply.id != 1) {}
    println!("the next player waited {:?}", began.elapsed());
    assert!(began.elapsed() < SECOND / 4);
}

#[tokio::test]
#[ignore = "needs a quiet machine"]
async fn a_calm_caller_gets_the_same_answers_among_unruly_ones() {
    let service = capped(&[]).await;
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    println!("SEED={seed}");
    let (alone, _) = unruly::behave(&service.grpc, 300).await;
    let mut callers = unruly::start(&service, seed).await;
    let (crowded, _) = unruly::behave(&service.grpc, 300).await;
    assert!(callers.try_join_next().is_none() && alone == crowded);
    assert!(
        alone.iter().all(|reply| !matches!(reply.answer, Some(proto::reply::Answer::Refusal(_))))
    );
    assert_eq!(service.metric("footfall_panics_total").await, 0.0);
    service.assert_peak_under(600);
}

#[tokio::test]
#[ignore = "needs a quiet machine"]
async fn idle_streams_do_not_keep_the_memory_of_their_largest_replies() {
    for command in large_questions() {
        let (service, mut idle) = (with_large_replies().await, Vec::new());
        let caller = Client::connect(&service.grpc).await.unwrap();
        for _ in 0..600 {
            let (sender, mut replies) = soon(caller.stream()).await.unwrap().split();
            soon(sender.send(vec![command.clone()])).await.unwrap();
            assert_eq!(soon(replies.receive()).await.unwrap().unwrap().len(), 1);
            idle.push((sender, replies));
        }
        assert!(service.metric(r#"footfall_buffered_bytes{use="streams"}"#).await > 1e6);
        service.assert_peak_under(300);
    }
}
