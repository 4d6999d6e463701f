//! The places in which movers live, as the server describes them.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use footfall_client::Client;
use footfall_engine::host::{Locale, Setting};
use footfall_physics::{Bounds, LANDBLOCK_SIDE, Position, Vec3};
use footfall_wire::{Numbered, each, pb};

use crate::Options;
use crate::target::with_timeout;

/// A first survey reads all of the terrain, which on a cold disk can take a minute.
const SURVEY_TIMEOUT: Duration = Duration::from_secs(300);

/// One landblock's part of a setting.
pub(crate) struct SpawnArea {
    pub(crate) setting: Setting,
    pub(crate) locale: Locale,
    /// Where movers turn back, in the landblock's coordinates.
    range: Bounds,
}

/// How a setting is populated.
struct Density {
    /// Standing room for each mover, in square metres, at a crowding of 1.
    room: f64,
    /// Another landblock is asked for with each this many movers, up to `landblocks`.
    movers_in_one: u32,
    landblocks: u32,
    /// How far beyond the outermost spots movers go, in metres.
    margin: f32,
}

fn density(setting: Setting) -> Density {
    match setting {
        Setting::Country => Density { room: 150., movers_in_one: 25, landblocks: 64, margin: 60. },
        Setting::Town => Density { room: 40., movers_in_one: 500, landblocks: 16, margin: 6. },
        Setting::Dungeon => Density { room: 25., movers_in_one: 200, landblocks: 16, margin: 6. },
    }
}

impl SpawnArea {
    /// Asks for enough places of a setting to hold `movers`. There may be fewer, or none.
    pub(crate) async fn survey(
        client: &Client,
        options: &Options,
        setting: Setting,
        movers: u32,
    ) -> anyhow::Result<Vec<Arc<Self>>> {
        let density = density(setting);
        let landblocks = movers.div_ceil(density.movers_in_one).min(density.landblocks);
        let request = pb::SurveyRequest {
            setting: setting.number(),
            setup: options.mover_setup.0,
            landblocks,
            spots: (16_384 / landblocks.max(1)).min(1024),
            seed: options.seed,
            ..Default::default()
        };
        let locales = with_timeout(SURVEY_TIMEOUT.max(options.timeout()), client.survey(request));
        let locales = locales.await.context("asking where movers can stand")?;
        let locales = each("locales", &locales)?.into_iter();
        Ok(locales.map(|locale| Arc::new(Self::new(setting, locale))).collect())
    }

    fn new(setting: Setting, mut locale: Locale) -> Self {
        /// Metres kept from a border beyond which there may be no data: more than a leap.
        const BORDER_MARGIN: f32 = 36.0;
        let points = locale.spots.iter().map(|spot| spot.origin_in(locale.landblock));
        let Bounds { min, max } = Bounds::around(points).unwrap_or_default();
        let margin = density(setting).margin;
        let mut range = Bounds { min: min - margin, max: max + margin };
        if setting != Setting::Dungeon && !locale.surrounded {
            range.min = range.min.max(Vec3::splat(BORDER_MARGIN));
            range.max = range.max.min(Vec3::splat(LANDBLOCK_SIDE - BORDER_MARGIN));
            let is_safe = |spot: &Position| holds(&range, spot.origin_in(locale.landblock));
            let safe: Vec<_> = locale.spots.iter().copied().filter(is_safe).collect();
            // With no safe spot it has no area, and so is used only if there is nowhere else.
            locale.area *= safe.len() as f32 / locale.spots.len() as f32;
            if !safe.is_empty() {
                locale.spots = safe;
            }
        }
        Self { setting, locale, range }
    }

    /// How many movers it holds at a crowding of 1. Never 0.
    pub(crate) fn capacity(&self) -> f64 {
        (f64::from(self.locale.area) / density(self.setting).room).max(0.001)
    }

    /// A position in the coordinates of its landblock.
    #[inline]
    pub(crate) fn local(&self, position: &Position) -> Vec3 {
        position.origin_in(self.locale.landblock)
    }

    #[inline]
    pub(crate) fn is_in_range(&self, local: Vec3) -> bool {
        holds(&self.range, local)
    }
}

#[inline]
fn holds(Bounds { min, max }: &Bounds, point: Vec3) -> bool {
    (min.x..=max.x).contains(&point.x) && (min.y..=max.y).contains(&point.y)
}
