//! A minute or two of random play, among changing objects and on a bad link.

use std::collections::BTreeMap;
use std::fmt::Write;

use footfall_builder::models;
use footfall_engine::host::{Check, Keys, Object, PlayerLimits, Spawn, Verdict};
use footfall_physics::{Body, Kind, ModelId, ObjectId, Position, Profile, Rotation, State, Vec3};
use rand::rngs::Xoshiro256PlusPlus as Dice;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

use super::client::Message;
use super::game::Game;
use crate::maps::Map;
use crate::test_world::{CLOSED, TestWorld};

const TURNS: usize = 40;

struct Play<'m> {
    map: &'m Map,
    game: Game,
    dice: Dice,
    /// As the server has them.
    objects: BTreeMap<ObjectId, Spawn>,
    /// What the server has done, and when.
    events: Vec<(f64, String)>,
}

/// Plays one seed. Returns how many reports were judged, or tells of the first that was wronged.
pub(crate) fn play(map: &Map, seed: u64) -> Result<usize, String> {
    let mut dice = Dice::seed_from_u64(seed);
    let (start, (scale, limits)) =
        (map.sites[seed as usize % map.sites.len()], some_body(&mut dice));
    let mut game = Game::new(TestWorld::on(&map.universe), &map.objects, (start, scale), limits);
    let objects: BTreeMap<_, _> =
        map.objects.iter().map(|it| (it.object.profile.id, it.clone())).collect();
    objects
        .iter()
        .for_each(|(&id, object)| game.client.receive(Message::Object(id, Some(object.clone()))));
    game.frame = 1.0 / [5.0, 10.0, 15.0, 30.0, 60.0, 144.0].choose(&mut dice).unwrap();
    (game.delay, game.tells_silence) = (dice.random_range(0.02..0.4), dice.random());
    let events =
        vec![(60.0, format!("seed {seed}: scale {scale}, {limits:?}, frames of {}", game.frame))];
    let mut play = Play { map, game, dice, objects, events };
    for _ in 0..TURNS {
        play.change_something();
        play.press_keys();
        if let Some(account) = play.first_wrong() {
            return Err(account);
        }
    }
    Ok(play.game.log.len())
}

fn some_body(dice: &mut Dice) -> (f32, PlayerLimits) {
    let scale = *[0.6, 0.9, 1.0, 1.0, 1.2, 1.5].choose(dice).unwrap();
    let run_speed = scale * [4.0, 7.7, 10.6, 12.8, 18.0].choose(dice).unwrap();
    (scale, PlayerLimits { run_speed, jump_height: dice.random_range(0.35..8.5) })
}

impl Play<'_> {
    fn press_keys(&mut self) {
        let Self { game, dice, .. } = self;
        let mut keys = Keys::RUN;
        let chances = [
            (Keys::FORWARD, 0.75),
            (Keys::BACK, 0.05),
            (Keys::LEFT, 0.15),
            (Keys::RIGHT, 0.15),
            (Keys::TURN_LEFT, 0.1),
        ];
        chances.into_iter().for_each(|(key, chance)| keys.set(key, dice.random_bool(chance)));
        game.client.face(dice.random_range(0.0..360.0));
        let is_frozen = dice.random_bool(0.05);
        game.pass(if is_frozen { dice.random_range(0.5..2.2) } else { game.frame }, keys);
        for _ in 0..dice.random_range(1..3) {
            if dice.random_bool(0.2) {
                game.client.jump(dice.random_range(0.0..1.3_f32).min(1.0));
            }
            game.play(dice.random_range(0.1..2.0), keys);
        }
        if dice.random_bool(0.05) {
            game.play(dice.random_range(2.0..40.0), Keys::RUN);
        }
    }

    fn change_something(&mut self) {
        let event = match self.dice.random_range(0..20) {
            0 | 1 => {
                let seconds = *[3.0, 3.0, 7.0, 15.0].choose(&mut self.dice).unwrap();
                if !self.game.stall(seconds) {
                    return;
                }
                format!("stall of {seconds} s")
            }
            2 => {
                let (scale, limits) = some_body(&mut self.dice);
                self.game.set_body(scale, limits);
                format!("scale {scale}, {limits:?}")
            }
            3 => {
                let site = *self.map.sites.choose(&mut self.dice).unwrap();
                let rise = *[0.0, 0.0, 0.3, -0.3, 40.0].choose(&mut self.dice).unwrap();
                let to = if site.cell.is_room() {
                    site
                } else {
                    self.near(&site, 9.0).offset(Vec3::Z * rise)
                };
                self.game.teleport(to, *[0.0, 2.0].choose(&mut self.dice).unwrap());
                format!("teleport to {to:#.2}")
            }
            4..=6 => {
                self.spawn(Kind::Object, *self.map.fixtures.choose(&mut self.dice.clone()).unwrap())
                    .1
            }
            7 => {
                let (target, event) = self.spawn(Kind::Creature, models::HUMAN);
                self.game.swing_at(target);
                format!("swing at {event}")
            }
            8..=12 => self.change_an_object(),
            13 if self.dice.random_bool(0.3) => {
                let seconds = self.dice.random_range(0.1..5.0);
                self.game.lose_footfall(seconds);
                format!("footfall is away for {seconds:.1} s")
            }
            _ => return,
        };
        self.events.push((self.game.world.time, event));
    }

    fn near(&mut self, at: &Position, metres: f32) -> Position {
        let mut any = || self.dice.random_range(-metres..metres);
        let near =
            at.offset(Vec3::new(any(), any(), 0.0) * if at.cell.is_room() { 0.2 } else { 1.0 });
        let near = Position {
            rotation: Rotation::from_heading(self.dice.random_range(0.0..360.0)),
            ..near
        };
        if at.cell.is_room() { near } else { near.outdoors().unwrap() }
    }

    fn spawn(&mut self, kind: Kind, setup: ModelId) -> (ObjectId, String) {
        let id = ObjectId(0x8000_0000 + self.events.len() as u64);
        let profile = match kind {
            Kind::Object => Profile {
                scale: self.dice.random_range(1.0..3.0),
                ..Profile::new(id, kind, CLOSED)
            },
            _ => Profile::new(id, kind, State::WALKER),
        };
        let at = Body::at(self.near(&self.game.position.clone(), 2.8));
        self.set_object(Spawn { object: Object::new(profile, setup), at });
        (id, format!("{id}, a {setup} of scale {:.1} at {:#.2}", profile.scale, at.position))
    }

    /// Opens or shuts a door near the player, or moves, removes or softens something else there.
    fn change_an_object(&mut self) -> String {
        let is_near =
            |it: &&Spawn| self.game.position.displacement_to(&it.at.position).length() < 12.0;
        let Some(mut spawn) = self.objects.values().filter(is_near).choose(&mut self.dice).cloned()
        else {
            return "nothing".into();
        };
        let Profile { id, kind, .. } = spawn.object.profile;
        match self.dice.random_range(0..3) {
            0 if kind != Kind::Door => {
                self.objects.remove(&id);
                self.game.remove_object(id);
                return format!("{id} goes");
            }
            1 if kind != Kind::Door => {
                spawn.at.position = self.near(&self.game.position.clone(), 2.8)
            }
            _ => spawn.object.profile.state.toggle(State::ETHEREAL),
        }
        let event =
            format!("{id} is {:?} at {:#.2}", spawn.object.profile.state, spawn.at.position);
        self.set_object(spawn);
        event
    }

    fn set_object(&mut self, spawn: Spawn) {
        self.objects.insert(spawn.object.profile.id, spawn.clone());
        self.game.set_object(spawn);
    }

    /// The first reject or `speed` suspect, with what led up to it.
    fn first_wrong(&self) -> Option<String> {
        let log = &self.game.log;
        let wronged = log.iter().position(|(_, _, judgement)| {
            judgement.verdict == Verdict::Reject || judgement.check == Some(Check::Speed)
        })?;
        let (end, mut lines) = (log[wronged].0, self.events.clone());
        lines.retain(|&(time, _)| time <= end);
        for (time, report, judgement) in &log[wronged.saturating_sub(20)..=wronged] {
            let line = format!(
                "  {:?} {:#.2} contact {} keys {:?} silence {:.1?} stamp {}: {:?} {}",
                report.kind,
                report.at,
                report.contact,
                report.keys.map(|keys| keys.bits()),
                report.silence,
                report.teleport_stamp,
                judgement.verdict,
                judgement.reason
            );
            lines.push((*time, line));
        }
        lines.sort_by(|a, b| a.0.total_cmp(&b.0));
        Some(lines.iter().fold(String::new(), |mut text, (time, line)| {
            writeln!(text, "{time:7.2} {line}").unwrap();
            text
        }))
    }
}
