//! A player as an ACE server knows one: it runs up and down a route, and only its reports are sent.

use footfall_engine::host::Object;
use footfall_physics::{Body, Kind, ModelId, Profile, State};
use footfall_wire::pb;
use rand::RngExt;

use super::reporter::{ClientFrame, Reporter};
use super::{ActorBase, Behaviour, Outbox, Purpose};
use crate::measurements::Measurements;
use crate::route::{Route, STRIDE};
use crate::scenario::REPORT_RATE;

/// Seconds for a stride. A report comes after one to three of them.
const STRIDE_TIME: f64 = 0.5 / REPORT_RATE;
/// Metres a second. A stride up a slope is a fifth longer than on the level.
const RUN_SPEED: f32 = 1.2 * STRIDE / STRIDE_TIME as f32;
const TAKE_OFF_SPEED: f32 = 5.0;

pub(crate) struct RoutePlayer {
    pub(super) base: ActorBase,
    pub(super) reporter: Reporter,
    object: Object,
    route: Route,
    /// Counts on through the way back.
    strides: usize,
}

impl RoutePlayer {
    pub(crate) fn new(
        mut base: ActorBase,
        setup: ModelId,
        route: Route,
        behaviour: Behaviour,
    ) -> Self {
        let object = Object::new(Profile::new(base.id, Kind::Player, State::WALKER), setup);
        let strides = base.rng.random_range(0..2 * route.len());
        Self { base, reporter: Reporter::new(behaviour), object, route, strides }
    }

    pub(super) fn register(&mut self, out: &mut Outbox, measured: &mut Measurements) -> f64 {
        measured.counts.spawned += 1;
        measured.counts.cheats += u64::from(self.reporter.behaviour != Behaviour::Honest);
        let body = self.body();
        self.reporter.log_in(0.0, &frame(&self.object, &body), &mut self.base, out);
        self.base.rng.random::<f64>() / REPORT_RATE
    }

    /// A cheat's reports wait for its own searches, so only honest ones are timed.
    pub(super) fn act(&mut self, now: f64, out: &mut Outbox) -> f64 {
        let is_honest = self.reporter.behaviour == Behaviour::Honest;
        let (body, purpose) =
            (self.body(), if is_honest { Purpose::TimedReport } else { Purpose::Report });
        let report = self.reporter.report(
            pb::ReportKind::Position,
            &frame(&self.object, &body),
            &mut self.base,
        );
        out.push(&self.base, purpose, report);
        let strides = self.base.rng.random_range(1..=3);
        self.strides += strides;
        now + strides as f64 * STRIDE_TIME
    }

    fn body(&self) -> Body {
        let lap = self.strides % (2 * self.route.len());
        self.route[lap.min(2 * self.route.len() - 1 - lap)]
    }
}

fn frame<'a>(object: &'a Object, body: &'a Body) -> ClientFrame<'a> {
    ClientFrame {
        object,
        body,
        speed: RUN_SPEED,
        take_off_speed: TAKE_OFF_SPEED,
        turned_at: 0.0,
        jump: None,
    }
}
