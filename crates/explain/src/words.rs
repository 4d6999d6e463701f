//! What things are called, in sentences and in JSON.

use std::fmt::{self, Display};

use footfall_physics::trace::Feature;
use footfall_physics::{
    Body, CellId, Footing, Kind, ModelId, ObjectId, Position, Profile, State, Surface, Vec3,
    WALKABLE_Z,
};
use serde::{Serialize, Serializer};

/// A value that JSON holds as the text that it displays, as it does ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AsText<T>(pub T);

impl<T: Display> Serialize for AsText<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<T: Display> Display for AsText<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A surface: its name for people, and the fields by which a capture names it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct NamedSurface {
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<AsText<ObjectId>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<AsText<CellId>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    setup: Option<AsText<ModelId>>,
    pub(crate) name: String,
    #[serde(skip)]
    pub(crate) surface: Surface,
    #[serde(skip)]
    is_door: bool,
}

impl NamedSurface {
    /// `profile` is that of the object, if the surface is one that is known.
    pub(crate) fn new(surface: Surface, profile: Option<&Profile>) -> Self {
        let (kind, id, cell, setup) = match surface {
            Surface::Terrain(cell) => ("terrain", None, Some(cell), None),
            Surface::Room(cell) => ("room", None, Some(cell), None),
            Surface::Building { cell, model } => ("building", None, Some(cell), Some(model)),
            Surface::Scenery { cell, model } => ("scenery", None, Some(cell), Some(model)),
            Surface::Object(id) => ("object", Some(id), None, None),
            Surface::Barrier { cell, house } => ("barrier", Some(house), Some(cell), None),
            Surface::Edge => ("edge", None, None, None),
        };
        let name = match surface {
            Surface::Terrain(cell) => format!("the terrain of {cell}"),
            Surface::Room(cell) => format!("room {cell}"),
            Surface::Building { cell, model } => format!("building {model} in {cell}"),
            Surface::Scenery { cell, model } => format!("scenery {model} in {cell}"),
            Surface::Object(id) => profile.map_or_else(|| format!("object {id}"), object),
            Surface::Barrier { cell, house } => format!("the barrier of house {house} at {cell}"),
            Surface::Edge => "an edge that it will not walk off".to_owned(),
        };
        let is_door = profile.is_some_and(|profile| profile.kind == Kind::Door);
        let (id, cell, setup) = (id.map(AsText), cell.map(AsText), setup.map(AsText));
        Self { kind, id, cell, setup, name, surface, is_door }
    }

    /// The side of it that has this normal: "a wall of room 0x…", "the slab of closed door 0x…".
    pub(crate) fn side(&self, feature: Feature, normal: Vec3) -> String {
        /// A face whose normal's z is within this of 0 is called a wall.
        const UPRIGHT: f32 = 0.1;
        let side = match (self.surface, feature) {
            (_, Feature::Polygon { .. }) if self.is_door => "the slab of ",
            (Surface::Room(_), _) if normal.z >= WALKABLE_Z => "the floor of ",
            (Surface::Room(_), _) if normal.z < -UPRIGHT => "the ceiling of ",
            (Surface::Room(_) | Surface::Building { .. }, _) if normal.z.abs() <= UPRIGHT => {
                "a wall of "
            }
            _ if normal.z > UPRIGHT && normal.z < WALKABLE_Z && is_flat(feature) => {
                "a slope too steep to walk on, of "
            }
            _ => "",
        };
        let shape = match feature {
            Feature::Polygon { part, polygon } => format!(" (part {part}, polygon {polygon})"),
            Feature::Sphere(index) => format!(" (sphere {index})"),
            Feature::Cylinder(index) => format!(" (cylinder {index})"),
            Feature::Triangle => String::new(),
        };
        format!("{side}{}{shape}", self.name)
    }
}

fn is_flat(feature: Feature) -> bool {
    matches!(feature, Feature::Polygon { .. } | Feature::Triangle)
}

/// "closed door 0x70000001", "player 0x50000001".
pub fn object(profile: &Profile) -> String {
    format!("{} {}", kind(profile), profile.id)
}

/// "closed door", "player".
pub fn kind(profile: &Profile) -> &'static str {
    match profile.kind {
        Kind::Door if profile.state.contains(State::ETHEREAL) => "open door",
        Kind::Door => "closed door",
        Kind::Creature => "creature",
        Kind::Player => "player",
        Kind::Corpse => "corpse",
        Kind::Storage => "storage chest",
        Kind::Object if profile.state.contains(State::MISSILE) => "missile",
        Kind::Object => "object",
    }
}

/// How a body stands: "on the ground".
pub fn footing(body: &Body) -> &'static str {
    match body.footing() {
        Footing::Walkable => "on the ground",
        Footing::Steep => "on ground too steep to stand on",
        Footing::Airborne => "in the air",
    }
}

/// A position short enough for a sentence, which `@teleloc` still takes.
pub(crate) fn place(position: &Position) -> String {
    format!("{position:#.2}")
}

/// `[0.000 -1.000 0.000]`.
pub fn vector(v: Vec3) -> String {
    // Adding zero turns the -0 that rounding leaves into 0.
    let [x, y, z] = v.to_array().map(|part| (part * 1000.0).round() / 1000.0 + 0.0);
    format!("[{x:.3} {y:.3} {z:.3}]")
}

/// The text with its first letter in upper case.
pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A user's text with nothing in it that a terminal would obey, or XML refuse.
pub fn printable(text: &str) -> String {
    let is_bad = |c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}');
    text.replace(is_bad, "\u{FFFD}")
}

/// The length of a path, in metres.
pub(crate) fn length(path: &[Position]) -> f32 {
    path.windows(2).fold(0.0, |sum, pair| sum + pair[0].displacement_to(&pair[1]).length())
}

/// A line for a path's start, for each cell that it enters, and for its end.
pub(crate) fn itinerary(path: &[Position]) -> String {
    let entries = path.chunk_by(|a, b| a.cell == b.cell).map(|stay| &stay[0]);
    let mut lines: Vec<_> = entries.chain(path.last()).map(place).collect();
    lines.dedup();
    lines.join("\n")
}

/// The items, parted by commas.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
