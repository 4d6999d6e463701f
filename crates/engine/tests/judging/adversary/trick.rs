//! One report of the adversary's: every field is its own choice.

use footfall_builder::{HOME, outdoors};
use footfall_judge::{Keys, Report, ReportKind};
use footfall_physics::{LandblockId, Position, Vec3};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus as Dice;
use rand::seq::IndexedRandom;

use super::arena::{Arena, Saved, UNLOADED};

/// The cell that a claim names.
#[derive(Clone, Copy, Debug)]
enum Naming {
    True,
    Outdoors,
    /// This cell of the landblock, which may have no such room.
    Cell(u16),
    /// Likewise in the landblock that is not loaded.
    Unloaded(u16),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Trick {
    /// Seconds since the report before.
    pub(crate) after: f64,
    pub(crate) kind: ReportKind,
    contact: bool,
    silence: Option<f32>,
    keys: Option<Keys>,
    stamps: (u16, u16),
    naming: Naming,
    /// The most that it tries to move, from its last claim.
    pub(crate) step: Vec3,
    /// The height above its first floor that it claims instead, if any.
    pub(crate) level: Option<f32>,
}

impl Trick {
    /// Any trick. Its step is mostly along `towards`.
    pub(crate) fn any(dice: &mut Dice, arena: &Arena, towards: Vec3) -> Self {
        let mut wobble = || dice.random_range(-1.0..1.0_f32);
        let astray = Vec3::new(wobble(), wobble(), wobble());
        let mut pick = |choices: &[f32]| *choices.choose(dice).unwrap();
        let (run, jump) = (arena.limits.run_speed, arena.limits.jump_height);
        let direction = towards.normalize_or_zero() + astray * pick(&[0.0, 0.0, 0.3, 3.0]);
        let step =
            direction.normalize_or_zero() * pick(&[0.0, 0.1, 0.44, 1.0, 3.0, run, 8.0 * run]);
        let rise = pick(&[0.0, 0.0, 0.0, 0.0, -0.5, 0.2, 0.44, 0.84, jump + 0.45]);
        let after = pick(&[0.0, 0.05, 0.27, 0.54, 0.6, 1.0, 1.0, 2.0, 3.5, 16.0, 40.0]);
        let silence = [None, None, Some(0.0), Some(after)];
        let cell = *[0x100, 0x101, 0x7777, 1].choose(dice).unwrap();
        let namings = [Naming::Outdoors, Naming::Cell(cell), Naming::Unloaded(cell)];
        Self {
            after: after.into(),
            kind: *[ReportKind::Position, ReportKind::MoveState, ReportKind::Jump]
                .choose(dice)
                .unwrap(),
            contact: dice.random(),
            silence: *silence.choose(dice).unwrap(),
            keys: dice.random::<bool>().then(|| Keys::from_bits_truncate(dice.random())),
            stamps: if dice.random_bool(0.95) {
                (0, 0)
            } else {
                *[(1, 0), (0, 1), (u16::MAX, 0)].choose(dice).unwrap()
            },
            naming: if dice.random_bool(0.85) {
                Naming::True
            } else {
                *namings.choose(dice).unwrap()
            },
            step: step + Vec3::Z * rise,
            level: dice.random_bool(0.4).then_some(rise),
        }
    }

    fn report(&self, arena: &Arena, point: Vec3) -> Report {
        let named = |landblock: LandblockId, cell| {
            Position::new(landblock.cell(cell).unwrap(), outdoors(point).origin_in(landblock))
        };
        let at = match self.naming {
            Naming::True => arena.land.locate(point),
            Naming::Outdoors => outdoors(point),
            Naming::Cell(cell) => named(HOME, cell),
            Naming::Unloaded(cell) => named(UNLOADED, cell),
        };
        let Self { kind, contact, silence, keys, stamps: (teleport_stamp, force_stamp), .. } =
            *self;
        Report { kind, contact, silence, keys, teleport_stamp, force_stamp, ..Report::standing(at) }
    }

    /// Plays it with as much of its step as draws no reject, to within a 64th.
    pub(crate) fn play(
        &self,
        arena: &mut Arena,
        before: &Saved,
        may_search: bool,
    ) -> Option<Saved> {
        let (mut share, mut change, mut best) = (1.0, 0.5, None);
        for attempt in 0..7 {
            let point = before.claimed[0] + self.step * share;
            let point = self.level.map_or(point, |z| point.with_z(before.floor + z));
            let after = arena.send(
                before,
                self.after,
                self.report(arena, point),
                may_search && attempt == 0,
            );
            if after.is_some() && attempt == 0 || self.step == Vec3::ZERO {
                return after;
            }
            share += if after.is_some() { change } else { -change };
            (best, change) = (after.or(best), change / 2.0);
        }
        best
    }
}
