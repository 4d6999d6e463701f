use footfall_capture::{Score, request_line, result_json};
use footfall_engine::host::{Command, Reply, Request};
use footfall_physics::{Outcome, Resolution};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{entry, replay};

const AT: &str = r#"{"cell":"0xA9B40029","origin":[132.6,-0.0,1e-7]}"#;
const BODY: &str = concat!(
    r#"{"cell":"0xA9B40100","origin":[1,2,3],"rotation":{"w":0,"x":0,"y":0,"z":1},"#,
    r#""flags":["stationary_stop","contact","on_walkable","sliding","water_contact"],"#,
    r#""contact_plane":[0,0,1,-3],"contact_cell":"0x00000000","sliding_normal":[0,0,0],"#,
    r#""velocity":[0,-0.0,0],"omega":[0,0,2],"touching_environment":true}"#
);
const OBJECT: &str = concat!(
    r#"{"id":"0x1000000050000001","kind":"player","pk":"pk_lite","state":["gravity","frozen"],"#,
    r#""scale":1.5,"target":"0x00000007","friction":0,"elasticity":0.1,"ignores_barriers":true,"#,
    r#""setup":"0x02000001","motion_table":"0x09000001","access":{"guests":["0x00000009"]}}"#
);

/// A line of every op, with every field that it can have, in the order that they are written.
const EVERY_OP: &[&str] = &[
    r#""spawn","object":OBJECT,"at":BODY,"replace":true,"t":1766650000.123,"instance":"0x00000002""#,
    r#""set_state","id":ID,"state":[]"#,
    r#""update","id":ID,"at":AT,"state":["static"],"setup":"0x01000001","motion_table":"0x00000000","scale":2,"pk":"npk","ignores_barriers":false,"access":{"open":true}"#,
    r#""despawn","id":ID"#,
    r#""get","id":ID"#,
    r#""load_landblock","landblock":"0xA9B4FFFF","objects":[{"object":OBJECT,"at":AT}],"replace":true"#,
    r#""unload_landblock","landblock":"0xA9B4FFFF""#,
    r#""restore","landblock":"0xA9B4FFFF","replace":true,"objects":[{"object":OBJECT,"at":BODY,"cells":["0xA9B40029"],"sliding_on":{"house":ID,"admission":"refused"}}],"gone":[ID],"absent":[ID],"cells":[{"cell":"0xA9B40029","ids":[ID]}]"#,
    r#""move_object","id":ID,"to":AT,"velocity":[0,0,0]"#,
    r#""place_object","id":ID,"at":AT,"slide":true,"entering_world":true,"scatter":{"radius":[1,2],"tries":20,"seed":18446744073709551615,"always":true}"#,
    r#""step_object","id":ID,"dt":0.033333335,"velocity":[1,2,3]"#,
    r#""move","object":OBJECT,"from":BODY,"to":AT"#,
    r#""step","object":OBJECT,"from":BODY,"dt":0.1"#,
    r#""place","object":OBJECT,"at":{"cell":"0xFFFF0000","origin":[0,0,0]}"#,
    r#""sweep","from":AT,"to":AT,"radius":0.3,"mode":["viewer","perfect_clip"]"#,
    r#""camera","from":AT,"to":AT,"viewer":ID"#,
    r#""line_of_sight","looker":ID,"target":ID"#,
    r#""cells","object":OBJECT,"at":AT"#,
    r#""ground","landblock":"0xA9B4FFFF","point":[0,191.5]"#,
    r#""statics","landblock":"0x0000FFFF""#,
    r#""walk","object":OBJECT,"from":BODY,"to":AT,"speed":2"#,
    r#""order","id":ID,"do":"launch","velocity":[0,0,1]"#,
    r#""order","id":ID,"do":"walk","to":AT,"speed":2"#,
    r#""order","id":ID,"do":"follow","target":ID,"distance":1.5,"persist":true"#,
    r#""order","id":ID,"do":"close""#,
    r#""tick","dt":0.1,"count":3"#,
    r#""teleport","id":ID,"to":AT,"teleport_stamp":2,"force_stamp":0,"resume":true,"object":OBJECT"#,
    r#""limits","id":ID,"run_speed":4,"jump_height":0.35"#,
    r#""report","id":ID,"kind":"move_state","at":AT,"contact":true,"jump_velocity":[0,0,1],"teleport_stamp":1,"force_stamp":2,"charging":true,"binding":true,"keys":[],"silence":0"#,
    r#""set_mirror","finished":true,"loaded_only":true"#,
    r#""set_policy","enforce":["door"],"exempt_players":[ID],"exempt_landblocks":["0xA9B4FFFF"]"#,
    r#""get_policy""#,
];

fn filled(template: &str) -> String {
    let line = format!(r#"{{"op":{template}}}"#).replace("ID", r#""0x50000001""#);
    line.replace("OBJECT", OBJECT).replace("BODY", BODY).replace("AT", AT)
}

fn request(template: &str) -> Request {
    entry(&filled(template)).request.unwrap()
}

fn fault(template: &str) -> String {
    entry(&filled(&format!(r#"{template},"name":"q""#))).request.unwrap_err().to_string()
}

#[test]
fn every_op_is_written_as_it_was_read() {
    for template in EVERY_OP {
        assert_eq!(request_line(&request(template), None), filled(template));
    }
}

/// The files were recorded by footfall 0.1.0. They stand for the captures that users keep, so they
/// must never be edited or recorded again: a new field, of the judge's saved state too, needs a
/// default, and a later format gets files of its own.
#[test]
fn stored_captures_of_format_1_still_replay() {
    assert_eq!(replay(include_bytes!("format-1.jsonl"), Score::new(false)), 14);
    let violations: [&[u8]; 4] = [
        include_bytes!("format-1-violation.jsonl"),
        include_bytes!("format-1-violation-in-flight.jsonl"),
        include_bytes!("format-1-violation-on-arrival.jsonl"),
        include_bytes!("format-1-violation-by-stamps.jsonl"),
    ];
    for violation in violations {
        assert_eq!(replay(violation, Score::new(false)), 1);
    }
}

#[test]
fn a_destination_needs_only_its_landblock() {
    let to = r#""move_object","id":ID,"to":{"cell":"0xA9B40000","origin":[200,0,0]}"#;
    let Command::Move { to, .. } = request(to).command else { panic!() };
    assert_eq!((to.cell.landblock().raw(), to.origin.x), (0xA9B4_FFFF, 200.0));
}

#[test]
fn a_fault_names_its_field() {
    assert_eq!(fault(r#""step","object":OBJECT,"from":BODY"#), "dt: is missing");
    assert_eq!(
        fault(r#""cells","object":OBJECT,"at":{"cell":"0xA9B40001","origin":[1,"2",3]}"#),
        r#"at.origin[1]: invalid type: string "2", expected f32"#
    );
    assert_eq!(
        fault(r#""cells","object":OBJECT,"at":{"cell":"0xA9B40041","origin":[1,2,3]}"#),
        r#"at.cell: expected a cell of the map, like "0xA9B40029", found "0xA9B40041""#
    );
    assert_eq!(
        fault(r#""set_state","id":ID,"state":["walker"]"#),
        r#"state: unknown flag "walker""#
    );
    assert!(fault(r#""step_object","id":ID,"dt":1e99"#).starts_with("dt: number out of range"));
    let long = fault(&format!(r#""step_object","id":ID,"dt":"{}""#, "x".repeat(9000)));
    assert!(long.starts_with("dt: invalid type") && long.len() < 300);
    assert_eq!(fault(r#""fly""#), r#"op: unknown op "fly""#);
}

#[test]
fn a_failed_move_has_only_its_outcome_but_a_step_keeps_its_body() {
    let step = request(r#""step","object":OBJECT,"from":AT,"dt":0.1"#).command;
    let Command::QueryStep(query) = &step else { panic!() };
    let from = query.from;
    let reply = Reply::Resolution(Resolution::untouched(Outcome::NotFound, from));
    let walk = request(r#""move","object":OBJECT,"from":AT,"to":AT"#).command;
    assert_eq!(result_json(&walk, &reply), r#"{"outcome":"not_found"}"#);
    assert_eq!(result_json(&step, &reply), AT.replace('{', r#"{"outcome":"not_found","#));
}

fn reread(dt: f32) -> u32 {
    let command = Command::Step { id: Default::default(), dt, velocity: None };
    match entry(&request_line(&command.into(), None)).request.unwrap().command {
        Command::Step { dt, .. } => dt.to_bits(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_number_that_an_f64_would_round_twice_keeps_its_bits() {
    let awkward = 7.038_531e-26_f32;
    assert_ne!("7.038531e-26".parse::<f64>().unwrap() as f32, awkward);
    assert_eq!(reread(awkward), awkward.to_bits());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(2000)
    })]

    #[test]
    fn every_finite_number_keeps_its_bits(bits: u32) {
        prop_assume!(f32::from_bits(bits).is_finite());
        prop_assert_eq!(reread(f32::from_bits(bits)), bits);
    }
}
