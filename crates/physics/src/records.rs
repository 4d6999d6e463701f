//! What physics needs of the game's data, as plain values, and the [`Source`] that supplies them.
//!
//! The DAT reader and the world builder both implement [`Source`]. Everything derived from these
//! records (planes, scenery, shadows) is made here, so both get the same treatment.

use std::fmt;

use crate::Vec3;

use crate::ids::{CellId, LandblockId, ModelId, ObjectId};
use crate::math::{Bounds, Cylinder, Frame, Plane, Sphere};

/// A supply of records. Each is read when asked for; callers cache what they keep.
pub trait Source: Send + Sync {
    /// The height table and the scenery tables.
    fn region(&self) -> &Region;
    /// The landblocks that have terrain, in ascending order. May read a whole directory.
    fn landblocks(&self) -> Vec<LandblockId>;
    /// A landblock's terrain.
    fn terrain(&self, id: LandblockId) -> Result<Terrain, Hole>;
    /// A landblock's buildings and objects; `None` if it has no such record.
    fn info(&self, id: LandblockId) -> Result<Option<Info>, Hole>;
    /// Every room that the directory lists under a landblock, in ascending order.
    fn rooms(&self, id: LandblockId) -> Result<Vec<CellId>, Hole>;
    /// One room.
    fn room(&self, id: CellId) -> Result<Room, Hole>;
    /// The room shapes of an Environment (`0x0D…`).
    fn environment(&self, id: u32) -> Result<Vec<RoomShape>, Hole>;
    /// A GfxObj (`0x01…`).
    fn mesh(&self, id: ModelId) -> Result<Mesh, Hole>;
    /// A Setup (`0x02…`), with its resting pose already chosen.
    fn setup(&self, id: ModelId) -> Result<Setup, Hole>;
    /// The pose in which a MotionTable (`0x09…`) rests: one frame for each part. `None` if the
    /// table names no clip for its default stance and command.
    fn resting_pose(&self, motion_table: u32) -> Result<Option<Vec<Frame>>, Hole>;
    /// The scenery recipes of a Scene (`0x12…`), including those that place nothing.
    fn scene(&self, id: u32) -> Result<Vec<Recipe>, Hole>;
}

/// A record that is missing or damaged. It is never taken for empty space.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind} 0x{record:08X} {}", .damage.as_ref().map_or("is missing".into(), |why| format!("is damaged: {why}")))]
pub struct Hole {
    /// What sort of record it is.
    pub kind: RecordKind,
    /// The record's id.
    pub record: u32,
    /// What is wrong with it, or `None` if it does not exist.
    pub damage: Option<String>,
}

impl Hole {
    /// A record that does not exist.
    pub fn missing(kind: RecordKind, record: u32) -> Self {
        Self { kind, record, damage: None }
    }

    /// A record that cannot be used.
    pub fn damaged(kind: RecordKind, record: u32, why: impl fmt::Display) -> Self {
        Self { kind, record, damage: Some(why.to_string()) }
    }
}

/// The kinds of record that physics reads, by the names that the game's tools use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names are the game's")]
pub enum RecordKind {
    LandBlock,
    LandBlockInfo,
    EnvCell,
    Environment,
    GfxObj,
    GfxObjDegradeInfo,
    Setup,
    Animation,
    MotionTable,
    Scene,
    Region,
}

impl fmt::Display for RecordKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// The tables that apply to the whole map.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    /// Metres for each height byte.
    pub heights: [f32; 256],
    /// For each terrain type, the scene group that each scenery selector picks.
    pub terrain_types: Vec<Vec<u32>>,
    /// Each group's Scene ids.
    pub scene_groups: Vec<Vec<u32>>,
}

/// A landblock's 9 × 9 vertices. Vertex `(x, y)` has index `9x + y`.
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    /// Whether to read the landblock's [`Info`].
    pub has_info: bool,
    /// Bits 0–1: road. 2–6: terrain type, of which 16 to 20 are water. 11–15: scenery selector.
    pub words: [u16; 81],
    /// Indices into [`Region::heights`].
    pub heights: [u8; 81],
}

impl Terrain {
    /// Whether the vertex with this index is of a water type.
    pub fn is_water(&self, vertex: usize) -> bool {
        (16..=20).contains(&(self.words[vertex] >> 2 & 0x1F))
    }
}

/// What stands on a landblock.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Info {
    /// The nominal number of rooms, which can be too low.
    pub room_count: u32,
    /// Static outdoor objects.
    pub objects: Vec<Placed>,
    /// Buildings.
    pub buildings: Vec<Building>,
    /// Raw cell ids, and the house that guards each. Only land cells have any effect.
    pub restrictions: Vec<(u32, ObjectId)>,
}

/// A model at a frame in landblock coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placed {
    /// The model.
    pub model: ModelId,
    /// Where it stands.
    pub frame: Frame,
}

/// An outer shell, and the ways from it into rooms.
#[derive(Clone, Debug, PartialEq)]
pub struct Building {
    /// The shell. The building belongs to the one land cell under its origin.
    pub shell: Placed,
    /// Doorways and windows.
    pub entrances: Vec<Entrance>,
}

/// An opening in a building's shell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entrance {
    /// The number of the room behind it.
    pub room: u16,
    /// The index of the matching portal in that room, unchecked. `None` disables the entrance.
    pub portal: Option<u16>,
}

/// A convex room: a shared shape, placed in a landblock.
#[derive(Clone, Debug, PartialEq)]
pub struct Room {
    /// The Environment that holds the shape, as a whole id (`0x0D…`).
    pub environment: u32,
    /// The [`RoomShape::id`] within it.
    pub shape: u32,
    /// From the shape's space to the landblock's.
    pub frame: Frame,
    /// Openings, in order.
    pub portals: Vec<Portal>,
    /// The numbers of the rooms that can be seen from here. Neighbours are found only through it.
    pub visible: Vec<u16>,
    /// Furniture, in landblock coordinates.
    pub objects: Vec<Placed>,
    /// Whether the outdoors can be seen from here.
    pub sees_outdoors: bool,
    /// The house that decides who may enter.
    pub restriction: Option<ObjectId>,
}

/// An opening from a room.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Portal {
    /// The id of one of [`RoomShape::drawn`].
    pub polygon: u16,
    /// Whether the room lies on the polygon's positive side (flag `0x2`).
    pub faces_room: bool,
    /// The number of the room beyond, or `None` for the outdoors.
    pub beyond: Option<u16>,
}

/// The shape of a room: a CellStruct.
#[derive(Clone, Debug, PartialEq)]
pub struct RoomShape {
    /// What [`Room::shape`] names.
    pub id: u32,
    /// The planes of the cell tree's positive chain. They face inwards.
    pub bounding_planes: Vec<Plane>,
    /// Floor, walls and ceiling.
    pub tree: Tree,
    /// The drawing polygons, by id. Physics uses only the planes of those that are portals.
    pub drawn: Vec<(u16, Vec<Vec3>)>,
    /// The ids of the drawing polygons that are openings, in stored order.
    pub portal_polygons: Vec<u16>,
}

/// One rigid mesh: a GfxObj.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// What collides. `None` if there are no physics polygons.
    pub tree: Option<Tree>,
    /// The bounds of the drawing tree's root, if it has any.
    pub drawing_sphere: Option<Sphere>,
    /// The bounds of all vertices, drawn or not; the origin alone if there are none.
    pub bounds: Bounds,
    /// Whether it is drawn turned towards the camera: its first degrade mode is not 1.
    pub faces_camera: bool,
}

/// A physics BSP tree.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree {
    /// Convex loops, anticlockwise seen from open space.
    pub polygons: Vec<Vec<Vec3>>,
    /// The root first. A child always comes after its parent, and has no other parent.
    pub nodes: Vec<Node>,
}

/// A node of a physics tree.
#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// Divides space in two. A child that the file leaves out is given as a leaf with no polygons.
    Split {
        /// The dividing plane.
        plane: Plane,
        /// Bounds the polygons below.
        bounds: Sphere,
        /// The index in [`Tree::nodes`] of the child on the plane's positive side.
        positive: u32,
        /// The index of the other child.
        negative: u32,
    },
    /// A convex piece of space.
    Leaf {
        /// Whether it is inside matter. Its polygons collide either way.
        solid: bool,
        /// Bounds its polygons; junk if it has none.
        bounds: Sphere,
        /// Indices into [`Tree::polygons`], in stored order.
        polygons: Vec<u32>,
    },
}

/// An object made of meshes, with its simple collision shapes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    /// Each part's mesh and own scale.
    pub parts: Vec<(ModelId, Vec3)>,
    /// A frame for each part: frame 0 of the default animation, else placement 101, else
    /// placement 0. Empty if there is none; it may be shorter or longer than `parts`.
    pub pose: Vec<Frame>,
    /// Upright cylinders.
    pub cylinders: Vec<Cylinder>,
    /// Spheres. The first two are the object's shape when it moves.
    pub spheres: Vec<Sphere>,
    /// Bounds the object; used to find the cells that it touches.
    pub sorting_sphere: Sphere,
    /// The height, in metres.
    pub height: f32,
    /// The radius, in metres.
    pub radius: f32,
    /// The tallest ledge that it walks up.
    pub step_up: f32,
    /// The deepest drop that it walks down without falling.
    pub step_down: f32,
    /// Whether it takes a new heading at once (flag `0x4`).
    pub free_heading: bool,
}

/// How one kind of scenery is scattered around a terrain vertex: an ObjectDesc.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    /// The model; id 0 places nothing.
    pub model: ModelId,
    /// The offset from the vertex, and the rotation, before scattering.
    pub base: Frame,
    /// The chance of appearing, 0 to 1.
    pub frequency: f32,
    /// The greatest scatter in x and y; 0 or less means none.
    pub displacement: [f32; 2],
    /// The least and greatest scale.
    pub scale: [f32; 2],
    /// The greatest heading, in degrees.
    pub max_rotation: f32,
    /// The least and greatest z of the ground's normal.
    pub slope: [f32; 2],
    /// Whether it faces uphill rather than at random.
    pub align: bool,
    /// Whether it is a server's spawn point, which places nothing.
    pub is_spawn_point: bool,
}
