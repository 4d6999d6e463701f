//! Where a mover has been, for the report's map.

use footfall_engine::host::Setting;
use footfall_physics::Position;

/// Metres between the points kept, and the most that are: together, a quarter of a minute's run.
const SPACING: f32 = 1.0;
const MOST_POINTS: usize = 160;

/// The start of one mover's path.
#[derive(Clone)]
pub(crate) struct TracedPath {
    pub(crate) setting: Setting,
    pub(crate) points: Vec<Position>,
    /// The mover has left, and another has its place.
    pub(super) ended: bool,
}

impl TracedPath {
    pub(super) fn new(setting: Setting) -> Self {
        Self { setting, points: Vec::new(), ended: false }
    }

    pub(super) fn pass(&mut self, at: Position) {
        let spacing = if self.setting == Setting::Country { 4.0 * SPACING } else { SPACING };
        let is_new = self.points.last().is_none_or(|p| p.displacement_to(&at).length() >= spacing);
        if is_new && !self.ended && self.points.len() < MOST_POINTS {
            self.points.push(at);
        }
    }
}
