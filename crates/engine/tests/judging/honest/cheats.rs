//! The same client, altered: it obeys corrections after a delay, and gains nothing.

use footfall_builder::Landscape;
use footfall_engine::host::{Check, Keys, Spawn};
use footfall_physics::Body;

use super::game::Game;
use crate::test_world::*;

const RUNNING: Keys = Keys::RUN.union(Keys::FORWARD);
const STRAFING: Keys = RUNNING.union(Keys::RIGHT);
const EAST: f32 = 90.0;
const WEST: f32 = 270.0;

/// The player has just arrived, and faces north.
fn game(land: Landscape, objects: &[Spawn], start: [f32; 3]) -> Game {
    let start = land.stand(start);
    let mut game = Game::new(TestWorld::empty(land), objects, (start, 1.0), LIMITS);
    game.play(2.0, Keys::RUN);
    game
}

/// The client does not see the door.
fn at_the_door() -> Game {
    game(cottage(), &[door_of(&cottage())], OUTSIDE)
}

#[test]
fn strafing_and_hopping_flat_out_are_honest() {
    let mut game = game(Landscape::flat(), &[], START);
    for lap in 0..60 {
        game.client.face(if lap % 10 < 5 { EAST } else { WEST });
        game.stall(3.0);
        for _ in 0..3 {
            if lap >= 20 {
                game.client.jump(0.0);
            }
            game.play(if lap < 40 { 1.05 } else { 0.75 }, STRAFING);
        }
    }
    assert_eq!(game.corrections().first().map(|judgement| &judgement.reason), None);
}

#[test]
fn a_door_blinker_never_gets_past_the_door() {
    let door = door_of(&cottage()).at.position.origin.y;
    for (delay, frame) in [(0.02, 1.0 / 60.0), (0.4, 1.0 / 30.0), (0.2, 0.2)] {
        let mut game = at_the_door();
        (game.delay, game.frame) = (delay, frame);
        for attempt in 0..12 {
            game.stall(f64::from(attempt % 4));
            game.play(1.0, if attempt % 3 == 2 { STRAFING } else { RUNNING });
            game.play(0.5, Keys::RUN);
        }
        let mut followed = game.log.iter().filter(|(_, _, judgement)| !judgement.discard);
        assert!(
            followed.all(|(_, report, _)| !report.at.cell.is_room() || report.at.origin.y < door)
        );
        assert!(game.corrections().iter().any(|judgement| judgement.check == Some(Check::Door)));
    }
}

#[test]
fn one_offence_draws_one_correction() {
    let offences: [fn(&mut Game); 3] = [
        |game| game.client.body.position = cottage().stand(INSIDE),
        |game| {
            game.client.body =
                Body { position: cottage().stand([160.0, 20.0, 0.0]), ..game.client.body }
        },
        |game| game.client.limits.jump_height = 9.0,
    ];
    for (offence, stall) in
        offences.into_iter().flat_map(|one| [0.0, 3.0, 15.0].map(|stall| (one, stall)))
    {
        let mut game = at_the_door();
        game.stall(stall);
        offence(&mut game);
        game.client.face(WEST);
        game.client.jump(1.0);
        game.client.limits = LIMITS;
        game.play(30.0, RUNNING);
        assert_eq!(game.corrections().len(), 1, "{:?}", game.corrections());
        game.play(2.0, Keys::RUN);
        assert!(apart(&game.position, &game.client.body.position) < 0.01);
    }
}

#[test]
fn a_speed_hack_is_held_to_the_limit() {
    let mut game = game(Landscape::flat(), &[], START);
    let start = game.position;
    game.client.limits.run_speed *= 2.0;
    game.client.face(EAST);
    game.play(30.0, RUNNING);
    let gained = apart(&start, &game.position);
    assert!(gained <= LIMITS.top_speed(1.0) * 34.0 + 4.0, "{gained} m");
    assert!(game.corrections().iter().all(|judgement| judgement.check == Some(Check::Speed)));
}
