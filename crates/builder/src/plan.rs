//! Interiors made of boxes.

use footfall_physics::records::Placed;
use footfall_physics::{Bounds, Frame, ModelId, ObjectId, Plane, Vec3};

use crate::Polygon;
use crate::face::{Face, Side, between};
use crate::nest;
use crate::room::{ConvexRoom, Opening};
use crate::solid::Solid;

/// Box-shaped rooms. Wherever two touch they are open to each other, so a wall is a gap between
/// boxes, and a doorway is a small box that bridges it.
///
/// Rooms are numbered in the order given, and each is in the visible list of all the others.
///
/// ```
/// use footfall_builder::{Plan, Side, Solid};
///
/// let hall_and_gallery = Plan::new()
///     .room([0.0, 0.0, 0.0], [4.0, 10.0, 6.0])
///     .with(Solid::ramp([0.0, 4.0, 0.0], [4.0, 10.0, 3.0], Side::North))
///     .room([0.0, 10.0, 3.0], [4.0, 14.0, 6.0]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Plan {
    rooms: Vec<BoxRoom>,
    marks: Vec<(char, Vec3)>,
    restriction: Option<ObjectId>,
}

#[derive(Clone, Debug, Default)]
struct BoxRoom {
    bounds: Bounds,
    exits: Vec<Side>,
    built_in: Vec<Polygon>,
    furniture: Vec<Placed>,
}

impl Plan {
    /// No rooms yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A room for each character of a drawing but `#` and space, `tile` metres square and `height`
    /// high. The last row is the southernmost, and starts at the origin.
    ///
    /// ```
    /// let maze = footfall_builder::Plan::from_map(&["a..", "##.", "b.."], 4.0, 3.0);
    /// assert_eq!(maze.mark('a').to_array(), [2.0, 10.0, 0.0]);
    /// ```
    pub fn from_map(rows: &[&str], tile: f32, height: f32) -> Self {
        let mut plan = Self::new();
        for (y, row) in rows.iter().rev().enumerate() {
            for (x, mark) in row.chars().enumerate().filter(|(_, c)| !matches!(c, '#' | ' ')) {
                let at = |part: f32| Vec3::new(x as f32 + part, y as f32 + part, 0.0) * tile;
                plan = plan.room(at(0.0), at(1.0).with_z(height));
                plan.marks.push((mark, at(0.5)));
            }
        }
        plan
    }

    /// The middle of the floor of the first tile drawn with this character.
    pub fn mark(&self, mark: char) -> Vec3 {
        let found = self.marks.iter().find(|(drawn, _)| *drawn == mark);
        found.expect("the map has a tile with this mark").1
    }

    /// Adds the room between two opposite corners.
    #[must_use]
    pub fn room(mut self, a: impl Into<Vec3>, b: impl Into<Vec3>) -> Self {
        self.rooms.push(BoxRoom { bounds: between(a, b), ..BoxRoom::default() });
        self
    }

    /// Opens one whole side of the latest room to the outdoors.
    #[must_use]
    pub fn exit(mut self, side: Side) -> Self {
        self.latest().exits.push(side);
        self
    }

    /// Builds a ramp, stairs or the like into the latest room. It must lie within that room.
    #[must_use]
    pub fn with(mut self, solid: Solid) -> Self {
        self.latest().built_in.extend(solid.polygons);
        self
    }

    /// Stands a static object in the latest room.
    #[must_use]
    pub fn furnished(mut self, model: ModelId, frame: Frame) -> Self {
        self.latest().furniture.push(Placed { model, frame });
        self
    }

    /// Puts every room behind the barrier of `house`.
    #[must_use]
    pub fn guarded_by(self, house: ObjectId) -> Self {
        Self { restriction: Some(house), ..self }
    }

    fn latest(&mut self) -> &mut BoxRoom {
        self.rooms.last_mut().expect("the plan has a room")
    }

    /// The openings to the outdoors.
    pub(crate) fn exits(&self) -> Vec<Face> {
        let sides = |room: &BoxRoom| -> Vec<Face> {
            room.exits.iter().map(|&side| Face::of(room.bounds, side)).collect()
        };
        self.rooms.iter().flat_map(sides).collect()
    }

    /// The rooms, placed at `frame` and numbered from `first`.
    pub fn rooms(&self, frame: Frame, first: u16) -> Vec<ConvexRoom> {
        let numbered = || (first..).zip(&self.rooms);
        let sees_outdoors = !self.exits().is_empty();
        let place = |(number, room): (u16, &BoxRoom)| {
            let others = || numbered().filter(|&(other, _)| other != number);
            let furniture = |item: &Placed| Placed { frame: nest(frame, item.frame), ..*item };
            ConvexRoom {
                number,
                frame,
                visible: others().map(|(other, _)| other).collect(),
                objects: room.furniture.iter().map(furniture).collect(),
                sees_outdoors,
                restriction: self.restriction,
                ..room
                    .shape(&others().map(|(other, room)| (other, room.bounds)).collect::<Vec<_>>())
            }
        };
        numbered().map(place).collect()
    }
}

impl BoxRoom {
    /// The hull, walls and openings that the room has among these others.
    fn shape(&self, others: &[(u16, Bounds)]) -> ConvexRoom {
        let mut room = ConvexRoom::default();
        for side in Side::ALL {
            let face = Face::of(self.bounds, side).reversed();
            let shared = |&(number, bounds): &(u16, Bounds)| {
                Some((face.overlap(&Face::of(bounds, side.opposite()))?, Some(number)))
            };
            let (holes, beyond): (Vec<Face>, Vec<Option<u16>>) = if self.exits.contains(&side) {
                (vec![face], vec![None])
            } else {
                others.iter().filter_map(shared).unzip()
            };
            room.hull.push(Plane::of_polygon(&face.polygon()));
            room.polygons.extend(face.without(&holes).iter().map(Face::polygon));
            room.openings.extend(holes.iter().zip(beyond).map(|(hole, beyond)| Opening {
                polygon: hole.polygon(),
                faces_room: true,
                beyond,
            }));
        }
        room.polygons.extend_from_slice(&self.built_in);
        room
    }
}
