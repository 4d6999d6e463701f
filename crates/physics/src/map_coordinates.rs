//! The coordinates that the game's map and radar show, such as `42.1N, 33.6E`.

use std::fmt;

use crate::{LANDBLOCK_SIDE, LandblockId, Position, Vec3};

/// Metres in one unit.
const UNIT: f32 = 240.0;
/// The units from the world's south-west corner to where the coordinates are 0.
const MIDDLE: f32 = 101.95;

/// A place outdoors, in units north and east of the middle of the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MapCoordinates {
    north: f32,
    east: f32,
}

impl MapCoordinates {
    /// `None` indoors.
    pub fn of(at: &Position) -> Option<Self> {
        let landblock = at.cell.landblock();
        let units =
            |index: i32, metres: f32| (index as f32 * LANDBLOCK_SIDE + metres) / UNIT - MIDDLE;
        let (north, east) = (units(landblock.y(), at.origin.y), units(landblock.x(), at.origin.x));
        (!at.cell.is_room()).then_some(Self { north, east })
    }

    /// Reads the two in either order and any letter case, with a point or a comma before the decimals.
    pub fn parse(text: &str) -> Option<Self> {
        let (mut north, mut east) = (None, None);
        let text = text.trim().to_ascii_lowercase();
        for part in text.split_inclusive(['n', 's', 'e', 'w']) {
            let (digits, side) = part.split_at_checked(part.len() - 1)?;
            let digits = digits.trim_matches(|c: char| c == ',' || c.is_whitespace());
            let units = digits
                .replace(',', ".")
                .parse::<f32>()
                .ok()
                .filter(|it| (0.0..1e3).contains(it))?;
            let earlier = match side {
                "n" | "s" => north.replace(if side == "n" { units } else { -units }),
                "e" | "w" => east.replace(if side == "e" { units } else { -units }),
                _ => return None,
            };
            earlier.is_none().then_some(())?;
        }
        Some(Self { north: north?, east: east? })
    }

    /// The place, at height 0. `None` if it is off the map.
    pub fn position(self) -> Option<Position> {
        let [x, y] = [self.east, self.north].map(|units| (units + MIDDLE) * UNIT);
        let [column, row] = [x, y].map(|metres| (metres / LANDBLOCK_SIDE).floor() as i32);
        let origin = Vec3::new(x, y, 0.0).rem_euclid(Vec3::splat(LANDBLOCK_SIDE));
        Position::new(LandblockId::new(column, row)?.land_cell(0, 0), origin).outdoors()
    }
}

impl fmt::Display for MapCoordinates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |units: f32, above, below| if units < 0.0 { below } else { above };
        let Self { north, east } = *self;
        write!(f, "{:.1}{}, ", north.abs(), side(north, 'N', 'S'))?;
        write!(f, "{:.1}{}", east.abs(), side(east, 'E', 'W'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Loc;

    #[test]
    fn holtburg_is_where_players_know_it() {
        let at = "0xA9B40019 [84 7.1 94]".parse::<Loc>().unwrap().position;
        assert_eq!(MapCoordinates::of(&at).unwrap().to_string(), "42.1N, 33.6E");
        for text in ["42.1N, 33.6E", "33.6e 42.1n", " 42,1 N,33,6 E ", "42.1N33.6E"] {
            let found = MapCoordinates::parse(text).unwrap().position().unwrap();
            assert_eq!(found.cell, at.cell, "{text}");
        }
    }

    #[test]
    fn south_and_west_count_down_and_the_map_has_an_edge() {
        let at = MapCoordinates::parse("33.5S, 72.8W").unwrap().position().unwrap();
        assert_eq!(MapCoordinates::of(&at).unwrap().to_string(), "33.5S, 72.8W");
        assert_eq!(MapCoordinates::parse("150N 3E").unwrap().position(), None);
        for text in ["", "42.1N", "1N 2S", "Asheron", "1N 2Eé", "nan N 1E"] {
            assert_eq!(MapCoordinates::parse(text), None, "{text}");
        }
    }
}
