//! Clients in a closed loop, with every check enforced.

mod cheats;
mod client;
mod game;
mod play;

use crate::maps::{Map, seeds};

fn assert_nobody_is_wronged(map: &Map, usual: u64) {
    let (mut wronged, mut reports) = (0, 0);
    for seed in seeds(usual) {
        match play::play(map, seed) {
            Ok(count) => reports += count,
            Err(account) => {
                println!("{account}");
                wronged += 1;
            }
        }
    }
    println!("{} players, {reports} reports", seeds(usual).count());
    assert_eq!(wronged, 0);
    assert!(reports > 40 * seeds(usual).count());
}

#[test]
fn no_honest_player_is_wronged_in_the_built_in_world() {
    assert_nobody_is_wronged(&Map::built_in(), 100);
}

#[test]
#[ignore = "needs the reference data in $SHARED"]
fn no_honest_player_is_wronged_on_the_proving_ground() {
    assert_nobody_is_wronged(&Map::proving_ground(), 250);
}
