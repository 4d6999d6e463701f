//! Clients in a closed loop, with every check enforced.

mod cheats;
mod client;
mod game;
mod play;

use std::collections::BTreeSet;

use crate::maps::{Map, seeds};

/// Plays the `usual` number of seeds, and the `hard` ones.
fn assert_nobody_is_wronged(map: &Map, usual: u64, hard: &[u64]) {
    let (mut wronged, mut reports) = (0, 0);
    let seeds: BTreeSet<u64> = seeds(usual).chain(hard.iter().copied()).collect();
    for &seed in &seeds {
        match play::play(map, seed) {
            Ok(count) => reports += count,
            Err(account) => {
                println!("{account}");
                wronged += 1;
            }
        }
    }
    println!("{} players, {reports} reports", seeds.len());
    assert_eq!(wronged, 0);
    assert!(reports > 40 * seeds.len());
}

#[test]
fn no_honest_player_is_wronged_in_the_built_in_world() {
    assert_nobody_is_wronged(&Map::built_in(), 100, &[]);
}

#[test]
#[ignore = "needs the reference data in $SHARED"]
fn no_honest_player_is_wronged_on_the_proving_ground() {
    // These grow in tight places, are wedged in new objects, and go deep into scaled ones.
    let hard = [401, 2037, 3441, 4249, 6802, 12176, 12189, 12216, 13709, 14418, 14779];
    assert_nobody_is_wronged(&Map::proving_ground(), 250, &hard);
}
