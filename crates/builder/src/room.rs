//! Any convex room, described by its polygons.

use footfall_physics::records::{Entrance, Placed, Portal, Room, RoomShape};
use footfall_physics::{Frame, ObjectId, Plane};

use crate::Polygon;
use crate::bsp::hollow_tree;

/// A room of any convex shape. A [`Plan`](crate::Plan) makes these from boxes.
#[derive(Clone, Debug, Default)]
pub struct ConvexRoom {
    /// The cell number, from `0x0100`.
    pub number: u16,
    /// From the room's space to the landblock's.
    pub frame: Frame,
    /// All that collides: floor, walls, ceiling and anything built in.
    pub polygons: Vec<Polygon>,
    /// The planes that bound the room, facing inwards.
    pub hull: Vec<Plane>,
    /// The ways out.
    pub openings: Vec<Opening>,
    /// The numbers of the rooms that can be seen from here.
    pub visible: Vec<u16>,
    /// Furniture, in landblock coordinates.
    pub objects: Vec<Placed>,
    /// Whether the outdoors can be seen from here.
    pub sees_outdoors: bool,
    /// The house that decides who may enter.
    pub restriction: Option<ObjectId>,
}

/// A way out of a room.
#[derive(Clone, Debug)]
pub struct Opening {
    /// Its outline, in the room's space.
    pub polygon: Polygon,
    /// Whether the polygon faces into the room.
    pub faces_room: bool,
    /// The number of the room beyond, or `None` for the outdoors.
    pub beyond: Option<u16>,
}

impl ConvexRoom {
    /// The ways in from outdoors, as a building lists them.
    pub(crate) fn entrances(&self) -> impl Iterator<Item = Entrance> {
        let exits = (0..).zip(&self.openings).filter(|(_, opening)| opening.beyond.is_none());
        exits.map(|(portal, _)| Entrance { room: self.number, portal: Some(portal) })
    }

    /// The room's record, and the one shape of the Environment that it names.
    pub(crate) fn into_records(self, environment: u32) -> (Room, RoomShape) {
        let portal = |(polygon, opening): (u16, &Opening)| Portal {
            polygon,
            faces_room: opening.faces_room,
            beyond: opening.beyond,
        };
        let portals: Vec<Portal> = (0..).zip(&self.openings).map(portal).collect();
        let shape = RoomShape {
            id: 0,
            bounding_planes: self.hull,
            tree: hollow_tree(self.polygons),
            drawn: (0..).zip(self.openings.into_iter().map(|opening| opening.polygon)).collect(),
            portal_polygons: portals.iter().map(|portal| portal.polygon).collect(),
        };
        let room = Room {
            environment,
            shape: shape.id,
            frame: self.frame,
            portals,
            visible: self.visible,
            objects: self.objects,
            sees_outdoors: self.sees_outdoors,
            restriction: self.restriction,
        };
        (room, shape)
    }
}
