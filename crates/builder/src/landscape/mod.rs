//! A world under construction.

mod standard_models;

use std::collections::BTreeMap;

use footfall_physics::records::{
    Building, Info, Mesh, Placed, Recipe, Region, Room, RoomShape, Setup, Terrain,
};
use footfall_physics::{CellId, EPSILON, Frame, LandblockId, ModelId, ObjectId, Position, Vec3};

use crate::house::House;
use crate::plan::Plan;
use crate::room::ConvexRoom;
use crate::solid::Solid;
use crate::terrain::{self, Ground, HEIGHT_STEP};
use crate::{HOME, models, outdoors_in};

/// The first id of each kind of record that is numbered as it is added.
const FIRST_MESH: u32 = 0x0100_0001;
const FIRST_SETUP: u32 = 0x0201_0000;
const FIRST_ENVIRONMENT: u32 = 0x0D00_0001;
const FIRST_SCENE: u32 = 0x1200_0000;
const FIRST_ROOM: u16 = 0x0100;
/// Terrain types and scenery selectors are five bits each.
const SELECTORS: u32 = 32;
/// The thickness of [`Landscape::wall`], in metres.
const WALL_THICKNESS: f32 = 0.4;

/// A world in memory, and a `records::Source`.
///
/// Coordinates are those of the *current* landblock, at first [`HOME`]. Outdoors they may lie
/// beyond it: an object goes to the landblock under its origin.
#[derive(Clone, Debug)]
pub struct Landscape {
    current: LandblockId,
    pub(crate) region: Region,
    pub(crate) terrain: BTreeMap<LandblockId, Terrain>,
    pub(crate) info: BTreeMap<LandblockId, Info>,
    pub(crate) rooms: BTreeMap<CellId, Room>,
    pub(crate) environments: BTreeMap<u32, RoomShape>,
    pub(crate) meshes: BTreeMap<u32, Mesh>,
    pub(crate) setups: BTreeMap<u32, Setup>,
    pub(crate) poses: BTreeMap<u32, Vec<Frame>>,
    pub(crate) scenes: BTreeMap<u32, Vec<Recipe>>,
}

impl Landscape {
    /// The standard [`models`], and no land at all.
    pub fn empty() -> Self {
        let mut land = Self {
            current: HOME,
            region: Region {
                heights: std::array::from_fn(|index| index as f32 * HEIGHT_STEP),
                terrain_types: vec![(0..SELECTORS).collect(); SELECTORS as usize],
                scene_groups: vec![Vec::new(); SELECTORS as usize],
            },
            terrain: BTreeMap::new(),
            info: BTreeMap::new(),
            rooms: BTreeMap::new(),
            environments: BTreeMap::new(),
            meshes: BTreeMap::new(),
            setups: BTreeMap::new(),
            poses: BTreeMap::new(),
            scenes: BTreeMap::new(),
        };
        standard_models::install(&mut land);
        land
    }

    /// Level ground at z = 0, in [`HOME`] and for two landblocks around it.
    pub fn flat() -> Self {
        Self::shaped(|_, _| 0.0)
    }

    /// As [`flat`](Self::flat), but with the height or [`Ground`] that `ground` gives for x and y.
    pub fn shaped<G: Into<Ground>>(ground: impl Fn(f32, f32) -> G) -> Self {
        Self::empty().land(2, ground)
    }

    /// Makes another landblock the current one.
    #[must_use]
    pub fn in_landblock(self, current: LandblockId) -> Self {
        Self { current, ..self }
    }

    /// Lays terrain in the current landblock and `rings` rings around it, as far as the map goes.
    /// `ground` is asked for the x and y of each vertex; they are 24 m apart.
    #[must_use]
    pub fn land<G: Into<Ground>>(mut self, rings: i32, ground: impl Fn(f32, f32) -> G) -> Self {
        let centre = self.current;
        for (east, north) in (-rings..=rings).flat_map(|x| (-rings..=rings).map(move |y| (x, y))) {
            if let Some(id) = LandblockId::new(centre.x() + east, centre.y() + north) {
                let record = terrain::sample(centre.offset_to(id), |x, y| ground(x, y).into());
                self.terrain.insert(id, record);
            }
        }
        self
    }

    /// Says what grows around the vertices whose [`Ground::scenery`] is `selector`.
    #[must_use]
    pub fn scenery(mut self, selector: u8, recipes: Vec<Recipe>) -> Self {
        let id = FIRST_SCENE + u32::from(selector);
        self.region.scene_groups[usize::from(selector)] = vec![id];
        self.scenes.insert(id, recipes);
        self
    }

    /// Stands a static object outdoors.
    #[must_use]
    pub fn object(mut self, model: ModelId, frame: Frame) -> Self {
        let Position { cell, origin, .. } = outdoors_in(self.current, frame.origin);
        self.info_of(cell).objects.push(Placed { model, frame: Frame { origin, ..frame } });
        self
    }

    /// Makes a static outdoor object of a shape, with its origin under the middle of the shape.
    #[must_use]
    pub fn solid(mut self, solid: Solid) -> Self {
        let bounds = solid.bounds();
        let origin = ((bounds.min + bounds.max) * 0.5).with_z(bounds.min.z);
        let model = self.add_mesh(solid.moved(Frame::at(-origin)).mesh());
        self.object(model, Frame::at(origin))
    }

    /// A box between two opposite corners.
    #[must_use]
    pub fn block(self, a: impl Into<Vec3>, b: impl Into<Vec3>) -> Self {
        self.solid(Solid::cuboid(a, b))
    }

    /// A wall 0.4 m thick that stands on z = 0, centred on the line between two points.
    #[must_use]
    pub fn wall(self, [x0, y0]: [f32; 2], [x1, y1]: [f32; 2], height: f32) -> Self {
        self.solid(Solid::wall([x0, y0, 0.0], [x1, y1, 0.0], WALL_THICKNESS, height))
    }

    /// A static cylinder that stands on `base`.
    #[must_use]
    pub fn post(mut self, base: impl Into<Vec3>, radius: f32, height: f32) -> Self {
        let model = self.add_setup(models::of_cylinder(radius, height));
        self.object(model, Frame::at(base.into()))
    }

    /// Builds a house in the current landblock. As in the game, it is met only from the land cell
    /// under its origin, so keep it within that 24 m square, and one to a square.
    #[must_use]
    pub fn house(self, house: &House, frame: Frame) -> Self {
        let rooms = house.plan.rooms(frame, self.next_room());
        self.building(&house.shell, frame, rooms)
    }

    /// Builds any shell around any rooms. Each opening to the outdoors becomes an entrance.
    #[must_use]
    pub fn building(mut self, shell: &Solid, frame: Frame, rooms: Vec<ConvexRoom>) -> Self {
        let shell = Placed { model: self.add_mesh(shell.mesh()), frame };
        let entrances = rooms.iter().flat_map(ConvexRoom::entrances).collect();
        self.info.entry(self.current).or_default().buildings.push(Building { shell, entrances });
        self.convex_rooms(rooms)
    }

    /// Adds rooms without a shell to the current landblock, numbered after those that it has.
    #[must_use]
    pub fn dungeon(self, plan: &Plan, frame: Frame) -> Self {
        let rooms = plan.rooms(frame, self.next_room());
        self.convex_rooms(rooms)
    }

    /// Adds rooms to the current landblock under their own numbers.
    #[must_use]
    pub fn convex_rooms(mut self, rooms: Vec<ConvexRoom>) -> Self {
        for room in rooms {
            let cell = self.current.cell(room.number).expect("a room's number is 0x0100 or more");
            let environment = next_id(&self.environments, FIRST_ENVIRONMENT);
            let (room, shape) = room.into_records(environment);
            self.environments.insert(environment, shape);
            self.rooms.insert(cell, room);
            self.info_of(cell).room_count += 1;
        }
        self
    }

    /// Puts the land cell under a point behind the barrier of `house`.
    #[must_use]
    pub fn barrier(mut self, [x, y]: [f32; 2], house: ObjectId) -> Self {
        let cell = outdoors_in(self.current, Vec3::new(x, y, 0.0)).cell;
        self.info_of(cell).restrictions.push((cell.raw(), house));
        self
    }

    /// Loses a room's record, leaving a hole where others name it.
    #[must_use]
    pub fn without_room(mut self, cell: CellId) -> Self {
        self.rooms.remove(&cell);
        self
    }

    /// Adds a mesh under a new id, which can serve as a model or as a part.
    pub fn add_mesh(&mut self, mesh: Mesh) -> ModelId {
        let id = next_id(&self.meshes, FIRST_MESH);
        self.meshes.insert(id, mesh);
        ModelId(id)
    }

    /// Adds a setup under a new id.
    pub fn add_setup(&mut self, setup: Setup) -> ModelId {
        let id = ModelId(next_id(&self.setups, FIRST_SETUP));
        self.define_setup(id, setup);
        id
    }

    /// Adds or replaces a setup. One without parts, which physics would ignore, is given a part of
    /// its own size that is only drawn.
    pub fn define_setup(&mut self, id: ModelId, mut setup: Setup) {
        if setup.parts.is_empty() {
            let Setup { radius, height, .. } = setup;
            let body = Solid::cuboid([-radius, -radius, 0.0], [radius, radius, height]);
            setup.parts = vec![(self.add_mesh(body.visual_mesh()), Vec3::ONE)];
            setup.pose = vec![Frame::default()];
        }
        self.setups.insert(id.0, setup);
    }

    /// The position of a point: in the first room that holds it, or else outdoors.
    pub fn locate(&self, point: impl Into<Vec3>) -> Position {
        let point = point.into();
        let holds = |room: &Room| {
            let local = room.frame.rotation.axes().unrotate(point - room.frame.origin);
            let hull = &self.environments[&room.environment].bounding_planes;
            hull.iter().all(|plane| plane.distance(local) >= -EPSILON)
        };
        match self.rooms_of(self.current).find(|(_, room)| holds(room)) {
            Some((cell, _)) => Position::new(cell, point),
            None => outdoors_in(self.current, point),
        }
    }

    /// Where a [`models::HUMAN`] is when it stands on this point of a level floor, indoors or out.
    pub fn stand(&self, floor: impl Into<Vec3>) -> Position {
        self.locate(floor.into() + Vec3::Z * models::HUMAN_CLEARANCE)
    }

    /// As [`locate`](Self::locate), for a whole frame.
    pub fn position(&self, frame: Frame) -> Position {
        Position { rotation: frame.rotation, ..self.locate(frame.origin) }
    }

    pub(crate) fn rooms_of(&self, id: LandblockId) -> impl Iterator<Item = (CellId, &Room)> {
        let rooms = self.rooms.range(id.land_cell(0, 0)..).map(|(&cell, room)| (cell, room));
        rooms.take_while(move |(cell, _)| cell.landblock() == id)
    }

    fn next_room(&self) -> u16 {
        self.rooms_of(self.current).last().map_or(FIRST_ROOM, |(cell, _)| cell.number() + 1)
    }

    fn info_of(&mut self, cell: CellId) -> &mut Info {
        self.info.entry(cell.landblock()).or_default()
    }
}

fn next_id<T>(records: &BTreeMap<u32, T>, first: u32) -> u32 {
    records.last_key_value().map_or(first, |(last, _)| first.max(last + 1))
}
