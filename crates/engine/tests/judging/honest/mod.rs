//! Clients in a closed loop, with every check enforced.

mod cheats;
mod client;
mod game;
mod play;

use crate::maps::{Map, seeds};

/// Plays the `usual` number of seeds, and the `hard` ones, unless others are asked for.
fn assert_nobody_is_wronged(map: &Map, usual: u64, hard: &[u64]) {
    let (mut wronged, mut reports) = (0, 0);
    let hard = hard.iter().copied().filter(|_| seeds(usual) == (0..usual));
    let seeds: Vec<u64> = seeds(usual).chain(hard).collect();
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
    let hard = [
        15008, 17168, 17738, 21886, 38213, 44970, 54470, 55790, 56122, 57027,
        // These shrink while wedged, step up from a creature's side, and land unreported where a table appears.
        203801, 205329, 302731,
    ];
    assert_nobody_is_wronged(&Map::built_in(), 100, &hard);
}

#[test]
#[ignore = "needs the reference data in $SHARED"]
fn no_honest_player_is_wronged_on_the_proving_ground() {
    // These grow in tight places, are wedged in new objects, and go deep into scaled ones.
    let hard = [
        401, 2037, 3441, 4249, 6802, 12176, 12189, 12216, 13709, 14418, 14779, 16361, 17500, 23172,
        // These are resized twice, fail to teleport, stick up cliffs, and are stopped or thrown by seams.
        7976, 8307, 9356, 11413, 23775, 34849, 37121, 37236, 37841, 37863, 39554, 40156, 42830,
        45341, 50101, 52217, 55475,
        // These climb steps under a low roof, glide on a slope in a stall, and are drawn onto a roof.
        62702, 53958, 70610,
    ];
    assert_nobody_is_wronged(&Map::proving_ground(), 250, &hard);
}
