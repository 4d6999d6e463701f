//! Surveys, and the places that they find.

use footfall_engine::host::{Doorway, Locale, Refusal, Setting, Survey};
use footfall_physics::ModelId;

use crate::geometry::landblock;
use crate::{Numbered, ToDomain, ToProto, each, numbered, pb, required};

/// The setup of a survey that names none.
const HUMAN: u32 = 0x0200_0001;

numbered!(Setting => pb::Setting { Country => Country, Town => Town, Dungeon => Dungeon });

impl ToDomain for pb::SurveyRequest {
    type Domain = Survey;

    fn to_domain(&self) -> Result<Survey, Refusal> {
        Ok(Survey {
            setting: Setting::from_number("setting", self.setting)?,
            setup: ModelId(if self.setup == 0 { HUMAN } else { self.setup }),
            landblocks: self.landblocks as usize,
            spots: self.spots as usize,
            seed: self.seed,
        })
    }
}

impl ToProto for Locale {
    type Proto = pb::Locale;

    fn to_proto(&self) -> pb::Locale {
        let doorway = |&Doorway { at, width, entrance }: &Doorway| pb::Doorway {
            at: Some(at.to_proto()),
            width,
            entrance,
        };
        pb::Locale {
            landblock: self.landblock.raw(),
            area: self.area,
            surrounded: self.surrounded,
            spots: self.spots.iter().map(ToProto::to_proto).collect(),
            doorways: self.doorways.iter().map(doorway).collect(),
        }
    }
}

impl ToDomain for pb::Locale {
    type Domain = Locale;

    fn to_domain(&self) -> Result<Locale, Refusal> {
        if self.spots.is_empty() {
            return Err(crate::missing("spots"));
        }
        Ok(Locale {
            landblock: landblock(self.landblock)?,
            area: self.area,
            surrounded: self.surrounded,
            spots: each("spots", &self.spots)?,
            doorways: each("doorways", &self.doorways)?,
        })
    }
}

impl ToDomain for pb::Doorway {
    type Domain = Doorway;

    fn to_domain(&self) -> Result<Doorway, Refusal> {
        Ok(Doorway { at: required("at", &self.at)?, width: self.width, entrance: self.entrance })
    }
}
