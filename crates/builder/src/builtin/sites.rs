//! Named places in the built-in world.

use footfall_physics::Position;

use super::dungeon::LOWER_FLOOR;
use super::island::{CENTRE, CRAG};
use super::village::{PLOTS, WALL_THICKNESS, WALL_Y, on_ground};
use super::{DUNGEON, VILLAGE_HEIGHT};
use crate::{House, Landscape};

macro_rules! sites {
    ($($(#[$doc:meta])+ $name:ident,)*) => {
        /// Places where a human can stand, each exactly on the ground and facing north.
        #[derive(Clone, Debug, PartialEq)]
        pub struct Sites {
            $($(#[$doc])+ pub $name: Position,)*
        }

        impl Sites {
            /// Every site, with the name of its field.
            pub fn named(&self) -> Vec<(&'static str, Position)> {
                vec![$((stringify!($name), self.$name)),*]
            }
        }
    };
}

sites! {
    /// The middle of the village. The roads are clear for 70 m in all four directions.
    crossroads,
    /// 3 m south of the inn's door.
    outside_door,
    /// 1.9 m north of the inn's door. The landings of both stairs lie due east and west.
    inside_door,
    /// The middle of the inn's hall.
    hall,
    /// The foot of the inn's stairs, which lead due north.
    stairs_foot,
    /// The top of those stairs, 3.4 m higher.
    stairs_top,
    /// The inn's upper floor, due west of the top of the stairs.
    upstairs,
    /// The top of the cellar stairs, which lead due north.
    cellar_stairs_top,
    /// The foot of those stairs, 3.4 m lower.
    cellar_stairs_foot,
    /// The cellar, due east of the foot of its stairs.
    cellar,
    /// 1 m south of the town wall, which runs on eastwards.
    wall_start,
    /// 1 m south of the town wall, 44 m east of `wall_start`.
    wall_end,
    /// Inside the paddock, whose fence is 1.2 m high and has a gap due north of here.
    paddock,
    /// The top of the stage, 1.5 m up. Steps lead down to the north and a ramp to the west.
    stage,
    /// The foot of the crag, whose face to the east is too steep to climb.
    crag_foot,
    /// The dungeon's first room. A straight corridor leads north, down the ramp and to the vault.
    dungeon_entrance,
    /// The south-west corner of the dungeon's ring of corridors.
    dungeon_corridor,
    /// The top of the dungeon's ramp.
    dungeon_ramp_top,
    /// The foot of that ramp, 6 m lower, in the pillared hall.
    dungeon_ramp_foot,
    /// 3 m south of the vault's door.
    dungeon_outside_door,
    /// The vault, north of its door.
    dungeon_vault,
}

impl Sites {
    pub(super) fn of(world: Landscape) -> Self {
        let below = world.clone().in_landblock(DUNGEON);
        let outdoors = |x, y| world.stand(on_ground([x, y]));
        let inn = |local| world.stand(PLOTS[0].frame().origin + local);
        let by_wall = WALL_Y - WALL_THICKNESS / 2.0 - 1.0;
        Self {
            // Exactly on a cell's border, a placement that may not slide can be refused.
            crossroads: outdoors(CENTRE + 1.0, CENTRE + 1.0),
            outside_door: inn([0.0, -3.0, 0.0].into()),
            inside_door: inn(House::STAIRS_FOOT.with_x(0.0)),
            hall: inn([0.0, 7.0, 0.0].into()),
            stairs_foot: inn(House::STAIRS_FOOT),
            stairs_top: inn(House::STAIRS_TOP),
            upstairs: inn(House::STAIRS_TOP.with_x(0.0)),
            cellar_stairs_top: inn(House::CELLAR_STAIRS_TOP),
            cellar_stairs_foot: inn(House::CELLAR_STAIRS_FOOT),
            cellar: inn(House::CELLAR_STAIRS_FOOT.with_x(0.0)),
            wall_start: outdoors(111.0, by_wall),
            wall_end: outdoors(155.0, by_wall),
            paddock: outdoors(138.5, 70.0),
            stage: world.stand([111.0, 79.0, VILLAGE_HEIGHT + 1.5]),
            crag_foot: outdoors(CRAG[0] - 30.0, CRAG[1] + 12.0),
            dungeon_entrance: below.stand([60.0, 35.0, 0.0]),
            dungeon_corridor: below.stand([42.0, 48.0, 0.0]),
            dungeon_ramp_top: below.stand([60.0, 72.0, 0.0]),
            dungeon_ramp_foot: below.stand([60.0, 92.0, LOWER_FLOOR]),
            dungeon_outside_door: below.stand([60.0, 107.3, LOWER_FLOOR]),
            dungeon_vault: below.stand([60.0, 115.0, LOWER_FLOOR]),
        }
    }
}
