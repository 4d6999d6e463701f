//! Positions as ACE's `@loc` prints them: the cell, `[x y z]`, then the rotation's `w x y z`.

use std::fmt;
use std::str::FromStr;

use crate::Vec3;

use crate::ids::{CELL_SIDE, CellId, LandblockId};
use crate::math::Rotation;
use crate::position::Position;

/// The longest text read, in bytes. A chat line holds a quarter of this.
const LONGEST: usize = 1024;
/// How far from 1 a rotation's length may be. Typing two digits of each part stays within it.
const ROTATION_TOLERANCE: f32 = 0.02;

/// `{}` gives `0x7F0401AD [12.319900 -28.482000 0.005000] 1.000000 0.000000 0.000000 0.000000`.
/// `{:#}` leaves the rotation out, and a precision such as `{:#.2}` sets the decimals. `@teleloc`
/// takes all of these.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([x, y, z], digits) = (self.origin.to_array(), f.precision().unwrap_or(6));
        write!(f, "{} [{x:.digits$} {y:.digits$} {z:.digits$}]", self.cell)?;
        if f.alternate() {
            return Ok(());
        }
        let Rotation { w, x, y, z } = self.rotation;
        write!(f, " {w:.digits$} {x:.digits$} {y:.digits$} {z:.digits$}")
    }
}

/// A position as a person pastes it.
///
/// Words may stand before and after it. `0x`, the brackets and the rotation may be missing, and
/// commas may part the numbers or mark their decimals.
///
/// ```
/// let loc: footfall_physics::Loc = "@teleloc a9b40019 84 7.1 94".parse().unwrap();
/// assert_eq!(format!("{:#.1}", loc.position), "0xA9B40019 [84.0 7.1 94.0]");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Loc {
    /// The position, facing north if no rotation was given.
    pub position: Position,
    /// The instance that some forks of ACE add, as a last number or as `v:N`.
    pub instance: Option<u64>,
}

/// Why a text is no position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotALoc {
    /// It is far longer than any position.
    #[error("a position is at most {LONGEST} bytes long")]
    TooLong,
    /// Nothing in it looks like a cell and a number.
    #[error("expected a position as @loc prints it, such as 0xA9B40019 [84 7.1 94] 1 0 0 0")]
    NoCell,
    /// The id is not one that a cell can have.
    #[error("0x{0:08X} is no cell: one ends in 0001 to 0040 outdoors, or 0100 and up indoors")]
    BadCell(u32),
    /// There are too few numbers, or too many.
    #[error("expected x y z after the cell, then w x y z or nothing; found {0} of those 7 numbers")]
    Count(usize),
    /// A number is infinite, or not a number.
    #[error("{0} is not a finite number")]
    NotFinite(String),
    /// The rotation is not a unit quaternion.
    #[error("the rotation w x y z must have length 1")]
    BadRotation,
}

impl FromStr for Loc {
    type Err = NotALoc;

    fn from_str(text: &str) -> Result<Self, NotALoc> {
        if text.len() > LONGEST {
            return Err(NotALoc::TooLong);
        }
        // Word processors and chat programs turn a hyphen into a minus sign or a dash.
        let text = text.replace(['\u{2212}', '\u{2013}'], "-").to_ascii_lowercase();
        let commas_part = read(&text);
        if text.contains('.') && commas_part.is_ok() {
            return commas_part;
        }
        read(&with_decimal_points(&text)).or(commas_part)
    }
}

/// Reads `12,5` as `12.5`.
fn with_decimal_points(text: &str) -> String {
    let mend = |word: &str| match word.trim_end_matches(',').split_once(',') {
        Some((whole, decimals)) if !decimals.contains(',') && !whole.starts_with("0x") => {
            format!("{whole}.{decimals}")
        }
        _ => word.to_owned(),
    };
    text.split_whitespace().map(mend).collect::<Vec<_>>().join(" ")
}

fn read(text: &str) -> Result<Loc, NotALoc> {
    let parts_words = |c: char| !(c.is_alphanumeric() || matches!(c, '.' | '-' | '+'));
    let words: Vec<_> = (text.split(parts_words).map(|word| word.trim_end_matches('.')))
        .filter(|word| !word.is_empty())
        .collect();
    // Other ids may stand before the cell's, such as the player's.
    let mut readings = (0..words.len()).filter_map(|index| {
        let (cell, rest) = (hex_id(words[index])?, &words[index + 1..]);
        rest.first()?.parse::<f32>().is_ok().then(|| read_after(cell, rest))
    });
    let first = readings.next().unwrap_or(Err(NotALoc::NoCell));
    first.or_else(|error| readings.find(Result::is_ok).unwrap_or(Err(error)))
}

/// Without `0x`, an id must be long enough to hold a landblock, and must not be a word like "faced".
fn hex_id(word: &str) -> Option<u32> {
    let bare = || (word.len() > 4 && word.contains(|c: char| c.is_ascii_digit())).then_some(word);
    u32::from_str_radix(word.strip_prefix("0x").or_else(bare)?, 16).ok()
}

fn read_after(cell: u32, words: &[&str]) -> Result<Loc, NotALoc> {
    let numbers: Vec<f32> = words.iter().map_while(|word| word.parse().ok()).collect();
    if let Some(index) = numbers.iter().position(|number| !number.is_finite()) {
        return Err(NotALoc::NotFinite(words[index].to_owned()));
    }
    let (origin, rotation) = match numbers[..] {
        [x, y, z] => (Vec3::new(x, y, z), Rotation::IDENTITY),
        [east, north, up, w, x, y, z] | [east, north, up, w, x, y, z, _] => {
            (Vec3::new(east, north, up), Rotation { w, x, y, z })
        }
        _ => return Err(NotALoc::Count(numbers.len())),
    };
    let instance = match (numbers.len(), &words[numbers.len()..]) {
        (8, _) => Some(words[7].parse().map_err(|_| NotALoc::Count(8))?),
        (_, ["v" | "variation" | "instance", number, ..]) => number.parse().ok(),
        _ => None,
    };
    if (rotation.length() - 1.0).abs() > ROTATION_TOLERANCE {
        return Err(NotALoc::BadRotation);
    }
    // ACE's world database leaves many cells to be found from the point, and writes 0000 for those.
    let [column, row] =
        [origin.x, origin.y].map(|metres| (metres / CELL_SIDE).clamp(0.0, 7.0) as usize);
    let under =
        LandblockId::of(cell).filter(|_| cell & 0xFFFF == 0).map(|it| it.land_cell(column, row));
    let cell = CellId::new(cell).or(under).ok_or(NotALoc::BadCell(cell))?;
    Ok(Loc { position: Position { cell, origin, rotation }, instance })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_of_0000_is_the_one_under_the_point() {
        let cell = |text: &str| text.parse::<Loc>().unwrap().position.cell.raw();
        assert_eq!(cell("0xA9B40000 [84 7.1 94]"), 0xA9B4_0019);
        assert_eq!(cell("0x01D90000 [70 -3.95 0]") >> 16, 0x01D9);
    }

    const PRINTED: &str =
        "0x7F0401AD [12.319900 -28.482000 0.005000] -0.338946 0.000000 0.000000 -0.940806";

    fn parse(text: &str) -> Result<Loc, NotALoc> {
        text.parse()
    }

    #[test]
    fn a_position_is_found_in_whatever_was_pasted_with_it() {
        for text in [
            PRINTED.to_owned(),
            format!("Your location is: {PRINTED}\r\n"),
            format!("\u{FEFF}[12:34:56] Your location is: {PRINTED}."),
            format!("/* @teleloc {PRINTED} */"),
            format!("`{PRINTED}`, v:"),
            format!("Asheron (0x50000001) at {PRINTED}, v:null"),
            PRINTED.replace('-', "\u{2212}").replace(' ', "\u{A0}"),
            PRINTED.replace('.', ","),
            PRINTED.replace(' ', ", "),
            PRINTED.replace(' ', ","),
            "7f0401ad 12.3199 -28.482 .005 -0.338946 0 0 -0.940806".to_owned(),
        ] {
            let loc = parse(&text).unwrap_or_else(|error| panic!("{text}: {error}"));
            assert_eq!(
                (loc.position.to_string().as_str(), loc.instance),
                (PRINTED, None),
                "{text}"
            );
        }
    }

    #[test]
    fn without_a_rotation_it_faces_north() {
        let expected = Position::new(CellId::new(0x007F_0101).unwrap(), Vec3::new(10.0, 20.0, 6.0));
        for text in ["0x007F0101 [10 20 6]", "7F0101 10 20 6", "0X7F0101,10,20,6", "7f0101 10,20,6"]
        {
            assert_eq!(parse(text).map(|loc| loc.position), Ok(expected), "{text}");
        }
    }

    #[test]
    fn a_fork_names_its_instance_at_the_end() {
        let instance = |suffix: &str| parse(&format!("{PRINTED}{suffix}")).unwrap().instance;
        assert_eq!(instance(", v:2"), Some(2));
        assert_eq!(instance(" 2147549185"), Some(2_147_549_185));
    }

    #[test]
    fn what_is_wrong_is_named() {
        assert_eq!(parse("42.1N, 33.6E"), Err(NotALoc::NoCell));
        assert_eq!(parse("0xA9B4FFFF [1 2 3]"), Err(NotALoc::BadCell(0xA9B4_FFFF)));
        assert_eq!(parse("0xA9B40019 [1 2]"), Err(NotALoc::Count(2)));
        assert_eq!(parse("0xA9B40019 [1 2 3] 1 0"), Err(NotALoc::Count(5)));
        assert_eq!(parse("0xA9B40019 [1 2 1e99]"), Err(NotALoc::NotFinite("1e99".into())));
        assert_eq!(parse("0xA9B40019 [1 2 3] 0 0 0 0"), Err(NotALoc::BadRotation));
        assert_eq!(parse(&"0".repeat(2000)), Err(NotALoc::TooLong));
    }
}
