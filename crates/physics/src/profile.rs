//! What the game says about an object, apart from its shape and its place.

use bitflags::bitflags;

use crate::ids::ObjectId;

bitflags! {
    /// The game's physics state, with the bits of its protocol. Bits without a comment have no
    /// effect on physics, and are only carried.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct State: u32 {
        /// Never moves. As an obstacle it counts as environment.
        const STATIC = 0x1;
        /// Passes through, and is passed through by, bodies that are not static. An open door.
        const ETHEREAL = 0x4;
        /// Is told of its collisions.
        const REPORT_COLLISIONS = 0x8;
        /// Others are not told of hitting it. It is still solid, unless it is also ethereal.
        const IGNORE_COLLISIONS = 0x10;
        /// Not drawn.
        const NO_DRAW = 0x20;
        /// Stops at its first hit, does not follow the ground, and ignores most bodies.
        const MISSILE = 0x40;
        /// Can be pushed, which no rule uses.
        const PUSHABLE = 0x80;
        /// Faces along its travel.
        const ALIGN_PATH = 0x100;
        /// Set on missiles; it is `MISSILE` that clips the path.
        const PATH_CLIPPED = 0x200;
        /// Falls.
        const GRAVITY = 0x400;
        /// Casts light.
        const LIGHTING_ON = 0x800;
        /// Is registered in no cell.
        const PARTICLE_EMITTER = 0x1000;
        /// Does not move by its velocity.
        const HIDDEN = 0x4000;
        /// Plays a script when hit.
        const SCRIPTED_COLLISION = 0x8000;
        /// As an obstacle it is its parts' physics trees, and nothing else.
        const HAS_PHYSICS_BSP = 0x1_0000;
        /// Stops instead of bouncing.
        const INELASTIC = 0x2_0000;
        /// Plays an animation.
        const HAS_DEFAULT_ANIM = 0x4_0000;
        /// Plays a script.
        const HAS_DEFAULT_SCRIPT = 0x8_0000;
        /// Invisible staff.
        const CLOAKED = 0x10_0000;
        /// Hitting it is reported as hitting the environment.
        const REPORT_COLLISIONS_AS_ENVIRONMENT = 0x20_0000;
        /// Does not walk off edges.
        const EDGE_SLIDE = 0x40_0000;
        /// Keeps its speed on the ground, and bounces there.
        const SLEDDING = 0x80_0000;
        /// Time does not advance it.
        const FROZEN = 0x100_0000;

        /// What the game gives players and creatures.
        const WALKER = Self::REPORT_COLLISIONS.bits() | Self::GRAVITY.bits() | Self::EDGE_SLIDE.bits();
    }
}

/// What an object is to the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Anything else.
    #[default]
    Object,
    /// Collides as any object does. It is open while it is ethereal.
    Door,
    /// Its spheres cannot be stood on, and cameras pass through it.
    Creature,
    /// A creature that house barriers stop, and that other players mostly pass through.
    Player,
    /// Placed without a collision test.
    Corpse,
    /// A storage chest, placed without a collision test.
    Storage,
}

impl Kind {
    /// Whether it is a creature, as players are too.
    pub fn is_creature(self) -> bool {
        matches!(self, Self::Creature | Self::Player)
    }
}

/// A player's killer status. Two players collide only if both are `Pk`, both are `PkLite`, or
/// either is `Free`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Pk {
    /// Not a player killer.
    #[default]
    Npk,
    /// A player killer.
    Pk,
    /// A player killer without the penalties.
    PkLite,
    /// Solid to every player.
    Free,
}

/// An object's identity and settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Profile {
    /// A mover ignores the obstacle that has its id.
    pub id: ObjectId,
    /// What it is.
    pub kind: Kind,
    /// Its killer status, if it is a player.
    pub pk: Pk,
    /// The whole physics state, taken literally: nothing is inferred from the model.
    pub state: State,
    /// Multiplies its shapes and step heights.
    pub scale: f32,
    /// What a missile is aimed at.
    pub target: Option<ObjectId>,
    /// The share of its speed that it loses in a second on the ground, 0 to 1.
    pub friction: f32,
    /// The share of its speed that it keeps in a bounce. The game caps it at 0.1.
    pub elasticity: f32,
    /// Whether house barriers let it pass, as they do staff.
    pub ignores_barriers: bool,
}

impl Profile {
    /// The game's default friction.
    pub const FRICTION: f32 = 0.95;
    /// The game's default elasticity.
    pub const ELASTICITY: f32 = 0.05;

    /// A profile with the game's defaults for the rest.
    pub fn new(id: ObjectId, kind: Kind, state: State) -> Self {
        Self {
            id,
            kind,
            pk: Pk::Npk,
            state,
            scale: 1.0,
            target: None,
            friction: Self::FRICTION,
            elasticity: Self::ELASTICITY,
            ignores_barriers: false,
        }
    }
}
