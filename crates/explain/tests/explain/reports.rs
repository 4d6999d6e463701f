use footfall_engine::host::{Command, PlayerLimits, PlayerReport, Report, Request, Teleport};
use footfall_explain::{Explanation, explain};
use footfall_physics::{Position, Vec3};

use crate::harness::*;

/// A player has stood at `from` for a minute, and a second later claims to be at `to`.
fn claim(from: Position, to: Position) -> Explanation {
    let mut village = TestVillage::new();
    village.run(Command::MIRRORED);
    village.run(Command::Teleport {
        id: PLAYER,
        teleport: Teleport::to(from),
        object: None,
        identity: None,
    });
    village.run(Command::SetLimits {
        id: PLAYER,
        limits: PlayerLimits { run_speed: 6.0, jump_height: 1.0 },
    });
    let report = |time, at| {
        let claim = PlayerReport { id: PLAYER, report: Report::standing(at), explain: false };
        Request { time, ..Command::from(claim).into() }
    };
    village.0.execute(&report(60.0, from)).unwrap();
    explain(&mut village.0, "claim", &report(61.0, to))
}

#[test]
fn a_blink_through_a_door_shows_the_door_and_the_ground_searched() {
    let explanation = claim(SITES.dungeon_outside_door, SITES.dungeon_vault);
    assert_says(explanation.summary(), "was rejected by the door check");
    let text = explanation.to_string();
    assert_says(&text, "In the way  the slab of closed door 0x7000000A");
    assert_says(&text, "Earlier      -1.00 s");
    let covered = json(&explanation)["covered"].as_array().unwrap().len();
    assert_says(&text, &format!("Searched    {covered} places"));
    let svg = explanation.svg();
    assert!(drawn(&svg, "covered") > 3 && drawn(&svg, "culprit") > 0);
}

#[test]
fn a_warp_shows_its_distance_against_the_allowance() {
    let explanation =
        claim(SITES.crossroads, SITES.crossroads.offset(Vec3::X * 65.0).outdoors().unwrap());
    assert_says(&explanation.to_string(), "Measured    65.00 m, against ");
}

#[test]
fn an_honest_report_is_said_to_be_so() {
    let explanation = claim(SITES.crossroads, SITES.crossroads.offset(Vec3::X * 5.0));
    assert_says(explanation.summary(), "was accepted");
    assert_eq!(drawn(&explanation.svg(), "culprit"), 0);
}
