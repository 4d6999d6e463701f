//! Clients that obey corrections after a delay, with every check enforced.

use std::sync::Arc;

use footfall_builder::{Landscape, builtin, models};
use footfall_physics::{Body, Kind, Position, Profile, Rotation, Vec3};
use footfall_world::players::{Check, PlayerLimits};
use footfall_world::{Object, Spawn};
use rand::rngs::Xoshiro256PlusPlus as Dice;
use rand::{RngExt, SeedableRng};

use crate::client::Keys;
use crate::game::Game;
use crate::test_world::*;

/// Wanderers in a usual run. `WANDERERS=5000` makes a thorough one.
const WANDERERS: u64 = 120;

fn on_the_flat() -> Game {
    let land = Arc::new(Landscape::flat());
    Game::new(land.clone(), &[], (land.stand([20.0, 20.0, 0.0]), 1.0), LIMITS)
}

fn at_the_door() -> Game {
    let land = Arc::new(cottage());
    Game::new(land.clone(), &[door_of(&land)], (land.stand(OUTSIDE), 1.0), LIMITS)
}

/// A minute or so of random keys, stalls, freezes and charges.
fn wander(land: &Arc<Landscape>, doors: &[Spawn], start: Position, dice: &mut Dice) -> Game {
    let scale = [0.5, 0.8, 1.0, 1.0, 1.2, 1.5][dice.random_range(0..6)];
    let run_speed = scale * [4.0, 7.7, 10.6, 12.8, 18.0][dice.random_range(0..5)];
    let limits = PlayerLimits { run_speed, jump_height: dice.random_range(0.35..8.5) };
    let mut game = Game::new(land.clone(), doors, (start, scale), limits);
    doors.iter().for_each(|door| game.client.see(door));
    game.frame = 1.0 / [5.0, 10.0, 15.0, 30.0, 60.0, 144.0][dice.random_range(0..6)];
    game.delay = dice.random_range(0.02..0.4);
    for _ in 0..40 {
        let facing = Rotation::from_heading(dice.random_range(0.0..360.0)).axes().y;
        let ahead = if dice.random_bool(0.9) { facing } else { Vec3::ZERO };
        let (strafe, jump) = (dice.random_bool(0.3), dice.random_bool(0.25));
        let keys = Keys { ahead, strafe, jump, charge: !jump && dice.random_bool(0.1) };
        match dice.random_range(0..10) {
            0 => game.stall(3.0),
            1 => game.pass(dice.random_range(0.5..2.0), keys),
            _ => {}
        }
        game.play(dice.random_range(0.1..3.0), keys);
    }
    game.play(4.0, Keys::default());
    game
}

#[test]
fn honest_players_are_never_corrected() {
    let (land, sites) = (Arc::new(builtin::world()), builtin::sites().named());
    let hang = |door: builtin::Door| Spawn {
        object: Object::new(Profile::new(door.id, Kind::Door, CLOSED), models::DOOR),
        at: Body::at(door.position),
    };
    let doors: Vec<_> = builtin::doors().into_iter().map(hang).collect();
    let wanderers = std::env::var("WANDERERS").map_or(WANDERERS, |count| count.parse().unwrap());
    let (mut wronged, mut followed) = (Vec::new(), 0);
    for seed in 0..wanderers {
        let (_, start) = sites[seed as usize % sites.len()];
        let game = wander(&land, &doors, start, &mut Dice::seed_from_u64(seed));
        followed += game.followed.len() as u64;
        wronged.extend(game.corrections.first().map(|judgement| {
            let before = &judgement.evidence.as_ref().unwrap().before;
            let (scale, from) = (game.client.profile.scale, before.body().position);
            let frame = game.frame;
            format!(
                "seed {seed} (scale {scale}, frame {frame}) from {from:#.2}: {}",
                judgement.reason
            )
        }));
    }
    assert!(wronged.is_empty(), "{}", wronged.join("\n"));
    assert!(followed > 40 * wanderers);
}

#[test]
fn strafing_hopping_and_charging_flat_out_are_honest() {
    let running = Keys::running(Vec3::X);
    let mut game = on_the_flat();
    for lap in 0..60 {
        let ahead = if lap % 10 < 5 { Vec3::X } else { Vec3::NEG_X };
        game.stall(3.0);
        match lap / 20 {
            0 => game.play(3.2, Keys { ahead, strafe: true, ..running }),
            1 => game.play(3.2, Keys { ahead, charge: true, ..running }),
            _ => (0..3).for_each(|_| {
                game.client.limits.jump_height = 0.35;
                game.pass(game.frame, Keys { ahead, strafe: true, jump: true, ..running });
                game.play(1.05, Keys { ahead, strafe: true, ..running });
            }),
        }
    }
    assert_eq!(game.corrections.first().map(|judgement| &judgement.reason), None);
}

#[test]
fn a_door_blinker_never_gets_past_the_door() {
    for (delay, frame) in [(0.02, 1.0 / 60.0), (0.4, 1.0 / 30.0), (0.2, 0.2)] {
        let mut game = at_the_door();
        (game.delay, game.frame) = (delay, frame);
        for attempt in 0..12 {
            game.stall(f64::from(attempt % 4));
            game.play(1.0, Keys { strafe: attempt % 3 == 2, ..Keys::running(Vec3::Y) });
            game.play(0.5, Keys::default());
        }
        let door = door_of(&cottage()).at.position.origin.y;
        assert!(game.followed.iter().all(|at| !at.cell.is_room() || at.origin.y < door));
        assert!(game.corrections.iter().any(|judgement| judgement.check == Some(Check::Door)));
    }
}

#[test]
fn one_offence_draws_one_correction() {
    let offences: [fn(&mut Game); 3] = [
        |game| game.client.body = Body::at(cottage().stand(INSIDE)),
        |game| game.client.body.position = cottage().stand([160.0, 20.0, 0.0]),
        |game| game.client.limits.jump_height = 9.0,
    ];
    for (offence, stall) in offences.into_iter().flat_map(|one| [(one, 0.0), (one, 3.0)]) {
        let mut game = at_the_door();
        game.play(2.0, Keys::default());
        game.stall(stall);
        offence(&mut game);
        game.play(0.2, Keys { jump: true, ..Keys::running(Vec3::X) });
        game.client.limits = LIMITS;
        game.play(30.0, Keys::running(Vec3::NEG_X));
        assert_eq!(game.corrections.len(), 1, "{:?}", game.corrections);
        game.play(2.0, Keys::default());
        assert!(apart(game.followed.last().unwrap(), &game.client.body.position) < 0.01);
    }
}

#[test]
fn after_a_ten_second_outage_an_honest_player_draws_one_correction_at_most() {
    for jump in [false, true] {
        let (mut game, keys) = (on_the_flat(), Keys { jump, ..Keys::running(Vec3::X) });
        game.play(3.0, keys);
        game.stall(10.0);
        game.play(25.0, keys);
        assert!(game.corrections.len() <= 1, "{:?}", game.corrections);
        game.play(3.0, Keys::default());
        assert!(apart(game.followed.last().unwrap(), &game.client.body.position) < 1.0);
    }
}

#[test]
fn a_speed_hack_is_held_to_the_limit() {
    let mut game = on_the_flat();
    game.client.limits.run_speed *= 2.0;
    game.play(30.0, Keys::running(Vec3::X));
    let gained = apart(&game.followed[0], game.followed.last().unwrap());
    assert!(gained <= LIMITS.top_speed(1.0) * 34.0 + 4.0, "{gained} m");
    assert!(game.corrections.iter().all(|judgement| judgement.check == Some(Check::Speed)));
}
