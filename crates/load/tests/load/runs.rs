//! Runs against a sound server.

use std::time::Duration;

use footfall_builder::{Ground, Landscape, builtin};
use footfall_client::Client;
use footfall_wire::pb;
use footfall_wire::pb::command::Action;

use crate::faulty_proxy::FaultyProxy;
use crate::{load, options, serve};

#[tokio::test(flavor = "multi_thread")]
async fn movers_turn_jump_go_indoors_cross_borders_and_come_and_go_while_doors_swing() {
    let server = serve(builtin::world()).await;

    let report = load(server.grpc_address(), "--movers 400 --hz 5 --seconds 6 --streams 3").await;

    let summary = report.unwrap().summary;
    let counts = summary.counts;
    let activity =
        [counts.turns, counts.jumps, counts.entries, counts.crossings, counts.door_swings];
    assert!(activity.iter().all(|&count| count > 0) && counts.spawned > 400, "{summary}");
    assert!((counts.moves + counts.missed).abs_diff(400 * 5 * 6) < 60, "{summary}");
    assert!(summary.passed && summary.streams == 3, "{summary}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_seed_repeats_who_is_spawned_where() {
    let server = serve(builtin::world()).await;
    let spawns = async |seed: u32| {
        let proxy = FaultyProxy::before(&server, |_| Duration::ZERO).await;
        load(proxy.address, &format!("--movers 30 --seconds 0.01 --seed {seed}")).await.unwrap();
        let mut commands = proxy.commands.lock().clone();
        commands.retain(|action| matches!(action, Action::Spawn(_)));
        commands[..30].to_vec()
    };

    let first = spawns(7).await;

    assert_eq!(first, spawns(7).await);
    assert_ne!(first, spawns(8).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn more_movers_than_a_place_holds_fill_further_instances_of_it() {
    let server = serve(builtin::world()).await;
    let instances = async |crowding: f32| {
        let flags = format!("--scenario dungeon --movers 200 --seconds 0.01 --crowding {crowding}");
        load(server.grpc_address(), &flags).await.unwrap().summary.instances
    };

    assert!(instances(1.0).await > 2);
    assert_eq!(instances(5.0).await, 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_mix_uses_what_a_world_has_and_keeps_away_from_where_its_data_ends() {
    let server = serve(Landscape::empty().land(0, |_, _| Ground::from(0.0))).await;

    let summary =
        load(server.grpc_address(), "--movers 80 --hz 5 --seconds 4").await.unwrap().summary;
    let refused = load(server.grpc_address(), "--scenario town").await.err().unwrap();

    assert!(summary.passed && summary.to_string().contains("has no dungeon"), "{summary}");
    assert!(format!("{refused:#}").contains("has no town"), "{refused:#}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_ramp_whose_budget_no_server_could_meet_finds_no_capacity() {
    let server = serve(builtin::world()).await;
    let flags = "--ramp --movers 8 --seconds 0.2 --scenario dungeon --budget-ms";

    let easy = load(server.grpc_address(), &format!("{flags} 100000")).await.unwrap().summary;
    let hard = load(server.grpc_address(), &format!("{flags} 0.001")).await.unwrap().summary;

    assert_eq!((easy.capacity, easy.passed), (Some(8), true), "{easy}");
    assert_eq!((hard.capacity, hard.passed), (Some(0), false), "{hard}");
}

#[tokio::test(flavor = "multi_thread")]
async fn cheats_are_caught_and_honest_players_are_not() {
    let server = serve(builtin::world()).await;

    let flags = "--scenario players --movers 30 --cheats 0.3 --hz 15 --seconds 5";
    let summary = load(server.grpc_address(), flags).await.unwrap().summary;

    let counts = summary.counts;
    assert!(counts.cheats >= 9 && counts.cheats_caught >= 3 && counts.reports > 100, "{summary}");
    assert!(summary.passed && counts.wrongly_rejected == 0, "{summary}");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_load_of_an_ace_server_is_only_reports_and_is_counted_in_players() {
    let server = serve(builtin::world()).await;

    let flags = "--scenario reports --players 60 --cheats 0.1 --seconds 6";
    let summary = load(server.grpc_address(), flags).await.unwrap().summary;

    let counts = summary.counts;
    assert!(
        counts.moves == 0 && (counts.judged + counts.missed).abs_diff(60 * 2 * 6) < 100,
        "{summary}"
    );
    assert!(counts.cheats == 6 && counts.cheats_caught >= 2, "{summary}");
    assert!(summary.to_string().starts_with("Passed: the server held 60 players"), "{summary}");
}

#[tokio::test(flavor = "multi_thread")]
async fn players_in_anothers_world_are_judged_and_leave_no_record_or_the_run_does_not_begin() {
    let server = serve(builtin::world()).await;
    let flags = "--world default --scenario reports --players 9 --cheats 1 --seconds 3";

    let refused = load(server.grpc_address(), flags).await.err().unwrap();
    assert!(format!("{refused:#}").contains("would not judge"), "{refused:#}");

    let client = Client::connect(server.grpc_address().to_string()).await.unwrap();
    client.call(pb::SetMirror { finished: true, loaded_only: false }).await.unwrap();
    let summary = load(server.grpc_address(), flags).await.unwrap().summary;
    assert!(summary.counts.cheats_caught > 0, "{summary}");
    assert_eq!(client.get_readiness(Default::default()).await.unwrap().judged, 0);
    assert_eq!(client.captures().await.unwrap(), []);
}

#[tokio::test(flavor = "multi_thread")]
async fn walkers_arrive_without_counting_as_moves() {
    let server = serve(builtin::world()).await;

    let flags = "--scenario dungeon --movers 1 --hz 1 --walkers 30 --seconds 8";
    let summary = load(server.grpc_address(), flags).await.unwrap().summary;

    assert!(summary.counts.walks >= 30 && summary.counts.walks_arrived > 0, "{summary}");
    assert!(summary.passed && summary.counts.moves <= 8, "{summary}");
}

#[test]
fn flags_that_make_no_sense_are_refused_by_name() {
    for (flags, words) in [
        ("--movers 100001", "--movers"),
        ("--hz nan", "give a number from"),
        ("--seconds 0", "give a number from"),
        ("--threshold p98_ms<3", "p99_ms"),
        ("--threshold p99_ms<3ms", "plain number"),
        ("--budget-ms 0", "give a number from"),
    ] {
        let error = options(flags).unwrap_err().to_string();
        assert!(error.contains(words), "{flags}: {error}");
    }
}
