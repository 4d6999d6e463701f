//! Buildings: a shell around a plan.

use footfall_physics::{Frame, Vec3};

use crate::face::{Face, Side, between};
use crate::plan::Plan;
use crate::solid::Solid;
use crate::{frame, models, nest};

/// How far a shell reaches below the ground, in metres, so that no mover touches its underside.
const FOUNDATION: f32 = 0.5;
/// A roof's rise over its whole span: a pitch of 31°, which can be walked on.
const ROOF_RISE: f32 = 0.3;
/// How far a door stands out from its wall, in metres. ACE finds the room behind a door only if the
/// slab crosses the plane of the doorway.
const DOOR_PROUD: f32 = 0.05;

/// A shell and the rooms in it.
///
/// In the ready-made houses the origin is the middle of the front doorstep, on the outer face of
/// the wall, and +y leads indoors.
#[derive(Clone, Debug)]
pub struct House {
    /// What is met from outside.
    pub shell: Solid,
    /// What is met inside.
    pub plan: Plan,
}

impl House {
    /// The thickness of the ready-made walls, and so the depth of a doorway, in metres.
    pub const WALL: f32 = 0.4;
    /// The width of a doorway, in metres: a little less than the slab of [`models::DOOR`].
    pub const DOORWAY_WIDTH: f32 = 1.9;
    /// The height of a doorway, in metres.
    pub const DOORWAY_HEIGHT: f32 = 2.5;

    /// In the inn, the landing before the first step up. The stairs run along +y.
    pub const STAIRS_FOOT: Vec3 = Vec3::new(6.3, 1.9, 0.0);
    /// In the inn, the landing after the last step up.
    pub const STAIRS_TOP: Vec3 = Vec3::new(6.3, 12.1, 3.4);
    /// In the inn, the landing before the first step down. The stairs run along +y.
    pub const CELLAR_STAIRS_TOP: Vec3 = Vec3::new(-6.3, 1.9, 0.0);
    /// In the inn, the landing after the last step down.
    pub const CELLAR_STAIRS_FOOT: Vec3 = Vec3::new(-6.3, 12.1, -3.4);

    /// Walls around `plan`, from y = 0 to `depth` and centred on x = 0, under a pitched roof. They
    /// have a hole wherever an exit of the plan lies in one.
    pub fn around(plan: Plan, width: f32, depth: f32, eaves: f32) -> Self {
        let walls = between([-width / 2.0, 0.0, -FOUNDATION], [width / 2.0, depth, eaves]);
        let exits = plan.exits();
        let sides = Side::ALL.into_iter().filter(|&side| side != Side::Up);
        let faces = sides.flat_map(|side| Face::of(walls, side).without(&exits));
        let gable = if width < depth { Side::South } else { Side::East };
        let ridge = eaves + ROOF_RISE * width.min(depth);
        let mut shell = Solid::roof(walls.min.with_z(eaves), walls.max.with_z(ridge), gable);
        shell.polygons.retain(|polygon| polygon.iter().any(|corner| corner.z > eaves));
        shell.polygons.extend(faces.map(|face| face.polygon()));
        Self { shell, plan }
    }

    /// A plan that so far has only the front doorway.
    pub fn doorway() -> Plan {
        let half = Self::DOORWAY_WIDTH / 2.0;
        Plan::new()
            .room([-half, 0.0, 0.0], [half, Self::WALL, Self::DOORWAY_HEIGHT])
            .exit(Side::South)
    }

    /// Where [`models::DOOR`] closes the front doorway of a house that stands at `house`.
    pub fn door(house: Frame) -> Frame {
        nest(house, Frame::at(Vec3::new(0.0, -DOOR_PROUD, 0.0)))
    }

    /// One empty room, 3 m high, behind a doorway. The sizes are the outer ones.
    pub fn one_room(width: f32, depth: f32) -> Self {
        let half = width / 2.0 - Self::WALL;
        let plan = Self::doorway().room([-half, Self::WALL, 0.0], [half, depth - Self::WALL, 3.0]);
        Self::around(plan, width, depth, 3.4)
    }

    /// One room in a house 10 m wide and 8 m deep.
    pub fn cottage() -> Self {
        Self::one_room(10.0, 8.0)
    }

    /// A house 16 m wide and 14 m deep. From the front of its hall, stairs on the right lead to an
    /// upper floor at z = 3.4, and stairs on the left to a cellar at z = −3.4.
    pub fn inn() -> Self {
        const STEPS: u16 = 12;
        let hall = Self::doorway()
            .room([-4.6, 0.4, 0.0], [4.6, 13.6, 3.0])
            .furnished(models::TABLE, frame([-2.8, 8.0, 0.0], 90.0))
            .furnished(models::TABLE, frame([2.8, 10.5, 0.0], 90.0));
        let with_upper_floor = hall
            .room([4.6, 0.4, 0.0], [7.6, 3.4, 3.0])
            .room([5.0, 3.4, 0.0], [7.6, 10.6, 6.4])
            .with(Solid::stairs([5.0, 3.4, 0.0], [7.6, 10.6, 3.4], Side::North, STEPS))
            .room([4.6, 10.6, 3.4], [7.6, 13.6, 6.4])
            .room([-7.6, 0.4, 3.4], [4.6, 13.6, 6.4]);
        let with_cellar = with_upper_floor
            .room([-7.6, 0.4, 0.0], [-4.6, 3.4, 3.0])
            .room([-7.6, 3.4, -3.4], [-5.0, 10.6, 3.0])
            .with(Solid::stairs([-7.6, 3.4, -3.4], [-5.0, 10.6, 0.0], Side::South, STEPS))
            .room([-7.6, 10.6, -3.4], [-4.6, 13.6, -0.4])
            .room([-4.6, 4.0, -3.4], [4.6, 13.6, -0.4])
            .furnished(models::CRATE, frame([3.5, 5.2, -3.4], 0.0))
            .furnished(models::CRATE, frame([2.1, 5.1, -3.4], 20.0));
        Self::around(with_cellar, 16.0, 14.0, 6.8)
    }
}
