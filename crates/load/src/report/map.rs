//! Movers' paths from above, over the spots on which the server said they could stand.

use footfall_engine::host::Setting;
use footfall_physics::{Bounds, LANDBLOCK_SIDE, LandblockId, Position, Vec3};

use crate::AuditFinding;
use crate::actors::TracedPath;
use crate::population::name;
use crate::trial::TrialResult;

/// The side of a map, in its own units.
const SIDE: f32 = 400.0;
/// The most spots drawn on one.
const MOST_SPOTS: usize = 4000;
/// How many colours the paths take in turn.
const COLOURS: usize = 6;

/// A map for each setting that had movers.
pub(super) fn all(trial: &TrialResult, findings: &[AuditFinding]) -> String {
    let settings = [Setting::Country, Setting::Town, Setting::Dungeon];
    settings.into_iter().filter_map(|setting| one(trial, setting, findings)).collect()
}

/// A square of the world.
struct MapView {
    landblock: LandblockId,
    south_west: Vec3,
    /// Metres.
    side: f32,
}

impl MapView {
    fn around<'a>(mut points: impl Iterator<Item = &'a Position> + Clone) -> Option<Self> {
        /// The least side, in metres, and the share of the side that is margin.
        const LEAST: f32 = 40.0;
        const MARGIN: f32 = 0.08;
        let all = points.clone();
        let landblock = points.next()?.cell.landblock();
        let Bounds { min, max } = Bounds::around(all.map(|point| point.origin_in(landblock)))?;
        let side = (max - min).truncate().max_element().max(LEAST) * (1.0 + MARGIN);
        Some(Self { landblock, south_west: min.midpoint(max) - side / 2.0, side })
    }

    fn project(&self, local: Vec3) -> [f32; 2] {
        let on_map = (local - self.south_west) * (SIDE / self.side);
        [on_map.x, SIDE - on_map.y]
    }

    /// Round dots of a class on those of `positions` that are in view.
    fn dots<'a>(&self, class: &str, positions: impl Iterator<Item = &'a Position>) -> String {
        let dots = positions.map(|at| self.project(at.origin_in(self.landblock)));
        let dots: Vec<_> = dots.filter(|dot| dot.iter().all(|v| (0.0..SIDE).contains(v))).collect();
        let dots = dots.iter().step_by(dots.len().div_ceil(MOST_SPOTS).max(1));
        let path: String = dots.map(|[x, y]| format!("M{x:.0} {y:.0}h0")).collect();
        format!("<path class={class} d='{path}'/>")
    }

    fn path(&self, (number, traced_path): (usize, &&TracedPath)) -> String {
        let points = traced_path.points.iter().map(|at| self.project(at.origin_in(self.landblock)));
        let points: String = points.map(|[x, y]| format!("{x:.1},{y:.1} ")).collect();
        format!("<polyline class=c{} points='{points}'/>", number % COLOURS)
    }

    fn borders(&self) -> String {
        let first = (self.south_west / LANDBLOCK_SIDE).ceil() * LANDBLOCK_SIDE;
        let count = (self.side / LANDBLOCK_SIDE).ceil().min(SIDE) as u16;
        let corners = (0..count).map(|n| self.project(first + f32::from(n) * LANDBLOCK_SIDE));
        let path: String =
            corners.map(|[x, y]| format!("M{x:.1} 0V{SIDE}M0 {y:.1}H{SIDE}")).collect();
        format!("<path class=border d='{path}'/>")
    }
}

fn one(trial: &TrialResult, setting: Setting, findings: &[AuditFinding]) -> Option<String> {
    let traced_paths: Vec<_> =
        trial.traced_paths.iter().filter(|traced_path| traced_path.setting == setting).collect();
    let view = MapView::around(traced_paths.iter().flat_map(|traced_path| &traced_path.points))?;
    let spawn_areas =
        trial.areas_used.spawn_areas.iter().filter(|spawn_area| spawn_area.setting == setting);
    let doorways = spawn_areas.clone().flat_map(|spawn_area| &spawn_area.locale.doorways);
    let drawing = [
        view.dots("spot", spawn_areas.flat_map(|spawn_area| &spawn_area.locale.spots)),
        view.borders(),
        traced_paths.iter().enumerate().map(|traced_path| view.path(traced_path)).collect(),
        view.dots("doorway", doorways.map(|doorway| &doorway.at)),
        view.dots("finding", findings.iter().map(|finding| &finding.at)),
    ];
    let (place, paths, drawing) = (name(setting), traced_paths.len(), drawing.concat());
    Some(format!(
        "<figure><figcaption>Paths: {place} <small>{paths} movers at {}, {:.0} m across</small></figcaption>\
         <svg viewBox='0 0 {SIDE} {SIDE}' role=img aria-label='Paths: {place}'>{drawing}</svg>\
         <div class=legend><span><u class=spot></u>standing room</span><span><u class=doorway></u>doorway</span>\
         <span><u class=finding></u>stuck or escaped</span></div></figure>\n",
        view.landblock, view.side,
    ))
}
