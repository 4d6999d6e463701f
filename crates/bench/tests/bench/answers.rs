//! Hashes of results, to the bit. One that changes means that the physics has changed.

use std::sync::Arc;

use footfall_bench::Crowd;
use footfall_builder::builtin;
use footfall_capture::{Line, Reader};
use footfall_engine::host::{InstanceId, Limits, Reply, Session, Universe};
use footfall_physics::{Resolution, RuleSet};
use sha2::{Digest, Sha256};

use crate::reference;

fn hex(hash: Sha256) -> String {
    hash.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The two zeros are the same answer.
fn add(hash: &mut Sha256, value: impl std::fmt::Debug) {
    hash.update(
        format!("{value:?}")
            .replace("Vec3A", "Vec3")
            .replace("-0.0,", "0.0,")
            .replace("-0.0)", "0.0)")
            .replace("-0.0 ", "0.0 "),
    );
}

fn vectors_hash(rules: RuleSet) -> String {
    let universe = reference::universe().unwrap();
    let mut hash = Sha256::new();
    for name in reference::MOVE_FILES.into_iter().chain(["camera", "placement", "cells", "statics"])
    {
        let mut session = Session::new(universe.create_world(name, rules).unwrap());
        for line in Reader::open(&reference::vectors(name)).unwrap() {
            let Line::Entry(entry) = line.unwrap() else { continue };
            match session.execute(&entry.request.unwrap()).unwrap() {
                Reply::Resolution(Resolution {
                    outcome,
                    body,
                    collision_normal,
                    hit_environment,
                    collided,
                    state_cleared,
                    ..
                }) => {
                    add(
                        &mut hash,
                        (outcome, body, collision_normal, hit_environment, collided, state_cleared),
                    );
                }
                other => add(&mut hash, other),
            }
        }
    }
    hex(hash)
}

#[test]
#[ignore = "needs the reference data"]
fn the_answers_to_the_reference_vectors_are_pinned() {
    assert_eq!(
        [RuleSet::Ace, RuleSet::Retail].map(vectors_hash),
        ["01acd3a7470d1577", "de66ac1fe25b6910"]
    );
}

#[test]
fn a_crowd_in_the_village_ends_on_the_same_bits_on_every_platform() {
    let universe = Universe::new(Arc::new(builtin::world()), Limits::default());
    let hashes = [RuleSet::Ace, RuleSet::Retail].map(|rules| {
        let world = universe.create_world(&rules.to_string(), rules).unwrap();
        let mut crowd = Crowd::gather(&world, InstanceId(0), builtin::VILLAGE, 200, 90.0).unwrap();
        (0..200).for_each(|_| crowd.tick().unwrap());
        let mut hash = Sha256::new();
        crowd.positions().for_each(|position| add(&mut hash, position));
        hex(hash)
    });
    assert_eq!(hashes, ["081afe90a4ff9ae7", "541a0f4fcc73aff8"]);
}
